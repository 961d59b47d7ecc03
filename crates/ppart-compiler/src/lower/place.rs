//! The emitter's frame, as a particle sees it.

use std::array;

use ppart_ir::{Axis, BirthInput, Builder, Feature, FrameInput, Input, Op, PosePart, Role, Value, When};

use crate::{
    carrier::Carrier,
    library::{cross, frozen},
};

type Vector = [Value; 3];

/// The emitter's present pose in local space, and its pose at the particle's birth in world space.
pub(super) struct Place<'a> {
    b: &'a Builder,
    /// How many axes there are.
    pub axes: usize,
    local: When,
    /// The emitters whose stretch can have a skew.
    skewed: When,
    pub position: Vector,
    rotation: [Value; 4],
    /// The rows of the stretch, and of its inverse if it has a skew.
    stretch: [Vector; 3],
    inverse: [Vector; 3],
    /// One over each part of the scale.
    shrink: Vector,
    width: Value,
}

impl<'a> Place<'a> {
    pub fn new(b: &'a Builder, two_d: bool, carrier: &mut Carrier) -> Self {
        let [local, triggered, skewed] =
            [Feature::Local, Feature::Triggered, Feature::Skewed].map(|feature| b.feature(feature));
        let (axes, zero) = (if two_d { 2 } else { 3 }, b.float(0.0));
        let now = |part| b.input(Input::Frame(FrameInput::Pose(part)));
        let born = |part| b.input(Input::Birth(BirthInput::Pose(part)));
        let own = |part| b.choose(local, now(part), born(part));
        let stretch: [Vector; 3] = array::from_fn(|row| {
            array::from_fn(|column| match row.max(column) < axes {
                true => own(PosePart::of_stretch(row, column)),
                false => b.float(f32::from(row == column)),
            })
        });
        let mut place = Self {
            b,
            axes,
            local,
            skewed,
            position: [zero; 3],
            rotation: [0, 1, 2, 3].map(|part| own(PosePart::Rotation(part))),
            stretch,
            inverse: inverse(b, stretch, axes),
            shrink: array::from_fn(|axis| reciprocal(b, stretch[axis][axis])),
            width: own(PosePart::Width),
        };

        let [now, born] = [&now as &dyn Fn(_) -> _, &born].map(|read| {
            Axis::ALL.map(|axis| if (axis as usize) < axes { read(PosePart::Position(axis)) } else { zero })
        });
        // A sub-emitter's particle in local space keeps the place in the emitter's frame that it was born at.
        let site = place.undo(array::from_fn(|axis| b.sub(born[axis], now[axis])));
        let site: Vec<Value> =
            site[..axes].iter().map(|&part| carrier.keep_when(b, b.both(local, triggered), part)).collect();
        let is_edited = b.both(b.both(local, triggered), b.feature(Feature::Editable));
        Axis::ALL
            .into_iter()
            .zip(&site)
            .for_each(|(axis, &part)| _ = carrier.add_when(b, is_edited, Role::Site(axis), part));
        // These images are the same for every particle, which leaves each with little to compute.
        let images =
            [0, 1, 2].map(|axis| place.to_world(array::from_fn(|part| b.float(f32::from(part == axis)))));
        for axis in 0..axes {
            let distance = dot(b, &images.map(|image| image[axis]), &site);
            let carried = b.choose(triggered, b.add(now[axis], distance), now[axis]);
            place.position[axis] = b.choose(local, carried, born[axis]);
        }
        place
    }

    /// A vector of the emitter's frame in world space.
    pub fn to_world(&self, vector: Vector) -> Vector {
        let [x, y, z, w] = self.rotation;
        let scale = array::from_fn(|axis| self.stretch[axis][axis]);
        self.rotate([x, y, z], w, self.apply(self.stretch, scale, vector))
    }

    /// A world-space vector in the emitter's frame.
    pub fn undo(&self, vector: Vector) -> Vector {
        self.flat(self.apply(self.inverse, self.shrink, self.rotate_back(vector)))
    }

    /// The same for a vector that does not change with age.
    pub fn to_local(&self, vector: [Option<Value>; 3]) -> [Option<Value>; 3] {
        let local = self.undo(vector.map(|part| part.unwrap_or_else(|| self.b.float(0.0))));
        array::from_fn(|axis| (axis < self.axes).then(|| self.settled(local[axis])))
    }

    /// The vector whose dot product with one in the emitter's frame is that vector's with `normal` in the world.
    pub fn normal_to_local(&self, normal: Vector) -> Vector {
        let transposed = array::from_fn(|row| self.stretch.map(|column| column[row]));
        let scale = array::from_fn(|axis| self.stretch[axis][axis]);
        self.flat(self.apply(transposed, scale, self.rotate_back(normal)))
    }

    /// The direction in the world of a normal in the emitter's frame. Its length is not 1.
    pub fn normal_to_world(&self, normal: Vector) -> Vector {
        let [x, y, z, w] = self.rotation;
        let transposed = array::from_fn(|row| self.inverse.map(|column| column[row]));
        self.rotate([x, y, z], w, self.apply(transposed, self.shrink, normal))
    }

    /// A value that follows the pose and not the age. In world space, it is worked out once at birth.
    pub fn settled(&self, value: Value) -> Value {
        self.b.choose(self.local, value, frozen(self.b, value))
    }

    /// A distance along an axis of the world in the emitter's units, as if the emitter were upright.
    pub fn unscaled(&self, axis: usize, distance: Value) -> Value {
        let (b, [x, y, ..]) = (self.b, self.rotation);
        let shrunk = b.mul(distance, self.shrink[axis]);
        if axis > 0 || self.axes > 2 {
            return shrunk;
        }
        // Mirroring is half a turn about Y.
        b.select(b.less(b.add(b.mul(x, x), b.mul(y, y)), b.float(0.5)), shrunk, b.unary(Op::Neg, shrunk))
    }

    /// -1 where the emitter flips its sprites, and otherwise 1.
    pub fn handedness(&self) -> Value {
        let b = self.b;
        b.select(b.less(self.width, b.float(0.0)), b.float(-1.0), b.float(1.0))
    }

    /// A vector times `matrix` for the emitters that can have a skew, and times `diagonal` for the rest.
    fn apply(&self, matrix: [Vector; 3], diagonal: Vector, vector: Vector) -> Vector {
        let b = self.b;
        array::from_fn(|row| match row < self.axes {
            true => {
                let whole = dot(b, &matrix[row], &vector[..self.axes]);
                b.choose(self.skewed, whole, b.mul(diagonal[row], vector[row]))
            }
            false => vector[row],
        })
    }

    fn flat(&self, [x, y, z]: Vector) -> Vector {
        [x, y, if self.axes > 2 { z } else { self.b.float(0.0) }]
    }

    fn rotate_back(&self, vector: Vector) -> Vector {
        let [x, y, z, w] = self.rotation;
        self.rotate([x, y, z], self.b.unary(Op::Neg, w), vector)
    }

    fn rotate(&self, axis: Vector, w: Value, vector: Vector) -> Vector {
        let b = self.b;
        let twist = cross(b, axis, vector).map(|part| b.add(part, part));
        let swing = cross(b, axis, twist);
        // The sum would change a zero's sign. Without that, the code for an upright emitter folds away exactly.
        let is_upright = b.op(Op::Equal, &[dot(b, &axis, &axis), b.float(0.0)]);
        array::from_fn(|part| {
            b.select(is_upright, vector[part], b.add(b.add(vector[part], b.mul(w, twist[part])), swing[part]))
        })
    }
}

/// Over as many parts as the shorter has.
fn dot(b: &Builder, left: &[Value], right: &[Value]) -> Value {
    let terms = left.iter().zip(right).map(|(&left, &right)| b.mul(left, right));
    terms.reduce(|sum, term| b.add(sum, term)).unwrap_or_else(|| b.float(0.0))
}

/// One over a value, or 0 for what has been scaled to nothing.
fn reciprocal(b: &Builder, value: Value) -> Value {
    let is_nothing = b.less(b.unary(Op::Abs, value), b.float(f32::MIN_POSITIVE));
    b.select(is_nothing, b.float(0.0), b.div(b.float(1.0), value))
}

fn inverse(b: &Builder, rows: [Vector; 3], axes: usize) -> [Vector; 3] {
    let [[a, c, _], [d, e, _], last] = rows;
    let (adjugate, determinant) = if axes == 2 {
        let [minus_c, minus_d] = [c, d].map(|entry| b.unary(Op::Neg, entry));
        ([[e, minus_c, last[0]], [minus_d, a, last[0]], last], b.sub(b.mul(a, e), b.mul(c, d)))
    } else {
        let columns: [Vector; 3] = array::from_fn(|row| cross(b, rows[(row + 1) % 3], rows[(row + 2) % 3]));
        (array::from_fn(|row| columns.map(|column| column[row])), dot(b, &rows[0], &columns[0]))
    };
    let factor = reciprocal(b, determinant);
    adjugate.map(|row| row.map(|entry| b.mul(entry, factor)))
}
