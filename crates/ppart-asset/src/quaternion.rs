//! Rotations as `[x, y, z, w]`. glam's own arithmetic takes a different order on each instruction set.

use ppart_ir::Op;

/// The rotation that changes nothing.
pub const UPRIGHT: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

/// The dot product, in `f64` so that it cannot overflow.
#[inline]
pub fn dot(a: [f32; 4], b: [f32; 4]) -> f64 {
    a.iter().zip(b).map(|(&a, b)| f64::from(a) * f64::from(b)).sum()
}

/// The same rotation with a length of 1, or NaNs if it has no length.
#[inline]
pub fn normalized(rotation: [f32; 4]) -> [f32; 4] {
    let length = dot(rotation, rotation).sqrt();
    rotation.map(|part| (f64::from(part) / length) as f32)
}

/// A turn of `angle` radians about the axis with this index.
pub fn about(axis: usize, angle: f32) -> [f32; 4] {
    // The kernels' own sine, because the platform's differs from one machine to the next.
    let [sin, cos] = [Op::Sin, Op::Cos].map(|op| f32::from_bits(op.evaluate([(angle / 2.0).to_bits(); 4])));
    let mut rotation = [0.0, 0.0, 0.0, cos];
    rotation[axis] = sin;
    rotation
}

/// `inner`, and then `outer`.
#[inline]
pub fn compose(outer: [f32; 4], inner: [f32; 4]) -> [f32; 4] {
    let ([a, b, c, d], [x, y, z, w]) = (outer, inner);
    [
        d * x + a * w + b * z - c * y,
        d * y - a * z + b * w + c * x,
        d * z + a * y - b * x + c * w,
        d * w - a * x - b * y - c * z,
    ]
}

/// A vector after a rotation.
#[inline]
pub fn rotate([x, y, z, w]: [f32; 4], vector: [f32; 3]) -> [f32; 3] {
    let cross = |[a, b, c]: [f32; 3]| [y * c - z * b, z * a - x * c, x * b - y * a];
    let [a, b, c] = cross(vector);
    let twist = [a + a, b + b, c + c];
    let swing = cross(twist);
    let turned = |axis: usize| vector[axis] + w * twist[axis] + swing[axis];
    [turned(0), turned(1), turned(2)]
}
