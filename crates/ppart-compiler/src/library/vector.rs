//! Vectors and colours.

use std::array;

use ppart_asset::Dimension;
use ppart_ir::{Builder, Op, Value};

use super::{Parts, scalar::fract};

pub(crate) fn in_3d(b: &Builder, vector: &[Value]) -> [Value; 3] {
    array::from_fn(|axis| vector.get(axis).copied().unwrap_or_else(|| b.float(0.0)))
}

pub(crate) fn dot(b: &Builder, left: &[Value], right: &[Value]) -> Value {
    let products = left.iter().zip(right).map(|(&left, &right)| b.mul(left, right));
    products.reduce(|sum, product| b.add(sum, product)).unwrap_or_else(|| b.float(0.0))
}

pub(crate) fn cross(b: &Builder, left: [Value; 3], right: [Value; 3]) -> [Value; 3] {
    [(1, 2), (2, 0), (0, 1)].map(|(i, j)| b.sub(b.mul(left[i], right[j]), b.mul(left[j], right[i])))
}

pub(crate) fn length(b: &Builder, vector: &[Value]) -> Value {
    b.unary(Op::Sqrt, dot(b, vector, vector))
}

/// The zero vector stays zero.
pub(crate) fn normalize(b: &Builder, vector: &[Value]) -> Parts {
    let factor = b.div(b.float(1.0), b.max(length(b, vector), b.float(1e-30)));
    vector.iter().map(|&part| b.within(b.mul(part, factor), -1.0, 1.0)).collect()
}

/// A vector turned from +x towards the other axis of the flat plane.
pub(crate) fn rotate_flat(b: &Builder, vector: &[Value], angle: Value, dimension: Dimension) -> Parts {
    let (other, (sin, cos)) = (if dimension.is_2d() { 1 } else { vector.len() - 1 }, b.sin_cos(angle));
    let mut turned = vector.to_vec();
    turned[0] = b.sub(b.mul(vector[0], cos), b.mul(vector[other], sin));
    turned[other] = b.add(b.mul(vector[0], sin), b.mul(vector[other], cos));
    turned
}

/// A vector turned about an axis of any length. An axis of none leaves it as it is.
pub(crate) fn rotate_about(b: &Builder, vector: &[Value], axis: &[Value], angle: Value) -> Parts {
    let (vector, axis, (sin, cos)) = (in_3d(b, vector), in_3d(b, &normalize(b, axis)), b.sin_cos(angle));
    let across = cross(b, axis, vector);
    let (inwards, sag) = (cross(b, axis, across), b.sub(b.float(1.0), cos));
    (0..3)
        .map(|part| b.add(vector[part], b.add(b.mul(across[part], sin), b.mul(inwards[part], sag))))
        .collect()
}

fn with_alpha(b: &Builder, color: [Value; 3], arguments: &[Value]) -> Parts {
    color.into_iter().chain([arguments.get(3).copied().unwrap_or_else(|| b.float(1.0))]).collect()
}

pub(super) fn rgb(b: &Builder, arguments: &[Value]) -> Parts {
    with_alpha(b, array::from_fn(|part| b.div(arguments[part], b.float(255.0))), arguments)
}

pub(super) fn hsv(b: &Builder, arguments: &[Value]) -> Parts {
    let (turns, saturation, value) = (b.div(arguments[0], b.float(360.0)), arguments[1], arguments[2]);
    // Each of red, green and blue is a trapezoid over the hue, a third of a turn from the next.
    let color = [0.0, 2.0 / 3.0, 1.0 / 3.0].map(|offset| {
        let from_middle = b.unary(Op::Abs, b.shift(b.scale(fract(b, b.shift(turns, offset)), 6.0), -3.0));
        b.mul(value, b.mix(b.float(1.0), b.clamp(b.shift(from_middle, -1.0), 0.0, 1.0), saturation))
    });
    with_alpha(b, color, arguments)
}
