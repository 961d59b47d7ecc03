//! A rotation and a stretch that follow the effect's params or the time.

use std::array;

use ppart_asset::{Part, Stretch};
use ppart_ir::{Builder, PosePart, Value};

use crate::lower::algebra::{Num, Vector};

#[derive(Clone, Copy)]
pub(super) struct Turn {
    /// A quaternion whose length is 1.
    pub rotation: [Value; 4],
    /// Where the stretch takes the X, Y and Z axes.
    pub images: [[Value; 3]; 3],
}

impl Turn {
    pub fn constant(b: &Builder, rotation: [f32; 4], stretch: &Stretch) -> Self {
        Self {
            rotation: rotation.map(|part| b.float(part)),
            images: array::from_fn(|axis| stretch.image(axis).map(|part| b.float(part))),
        }
    }

    /// The numbers of [`Part::turn`].
    pub fn numbers(&self) -> Vec<Value> {
        let entries = [(0, 0), (1, 1), (2, 2)].into_iter().chain(PosePart::SKEWS);
        self.rotation.into_iter().chain(entries.map(|(row, column)| self.images[column][row])).collect()
    }

    /// The one that has those numbers.
    pub fn from_numbers(numbers: [Value; Part::TURN_NUMBERS]) -> Self {
        let mut images = [[numbers[0]; 3]; 3];
        let entries = [(0, 0), (1, 1), (2, 2)].into_iter().chain(PosePart::SKEWS);
        entries.zip(&numbers[4..]).for_each(|((row, column), &entry)| images[column][row] = entry);
        Self { rotation: array::from_fn(|part| numbers[part]), images }
    }

    /// The same with this scale, and no skew.
    pub fn scaled(self, b: &Builder, scale: [Value; 3]) -> Self {
        Self {
            images: array::from_fn(|axis| {
                array::from_fn(|part| if part == axis { scale[axis] } else { b.float(0.0) })
            }),
            ..self
        }
    }

    fn is_upright(&self, b: &Builder) -> bool {
        self.rotation[..3].iter().all(|&part| b.constant(part) == Some(0.0))
    }

    fn has_skew(&self, b: &Builder) -> bool {
        PosePart::SKEWS.iter().any(|&(row, column)| b.constant(self.images[column][row]) != Some(0.0))
    }

    /// Whether it has a skew, or would have one if the game scaled the effect unevenly.
    pub fn can_skew(&self, b: &Builder) -> bool {
        !self.is_upright(b) || self.has_skew(b)
    }

    fn stretch<'b>(&self, b: &'b Builder, vector: Vector<'b>) -> Vector<'b> {
        let [x, y, z] = array::from_fn(|axis| Vector::new(b, self.images[axis]) * vector.0[axis]);
        x + y + z
    }

    /// A vector after the stretch and then the rotation.
    pub fn apply<'b>(&self, b: &'b Builder, vector: Vector<'b>) -> Vector<'b> {
        Quaternion::new(b, self.rotation).rotate(self.stretch(b, vector))
    }

    /// That of a child which has this one of its own, under `parent`.
    pub fn within(self, b: &Builder, parent: &Self) -> Self {
        let own = Quaternion::new(b, self.rotation);
        let [x, y, z] = array::from_fn(|axis| parent.images[axis][axis]);
        let are_same = |one: Value, other: Value| {
            one == other || b.constant(one).is_some() && b.constant(one) == b.constant(other)
        };
        let is_flat = own.axis.0[0].is_zero() && own.axis.0[1].is_zero();
        // Where the two commute there is no need to turn, which would round.
        let commutes =
            self.is_upright(b) || !parent.has_skew(b) && are_same(x, y) && (are_same(y, z) || is_flat);
        let back = Quaternion { w: -own.w, ..own };
        let images = self.images.map(|image| match (commutes, Vector::new(b, image)) {
            (true, image) => parent.stretch(b, image).values(),
            (false, image) => back.rotate(parent.stretch(b, own.rotate(image))).values(),
        });
        Self { rotation: Quaternion::new(b, parent.rotation).after(own).values(), images }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Quaternion<'b> {
    axis: Vector<'b>,
    w: Num<'b>,
}

impl<'b> Quaternion<'b> {
    pub fn new(b: &'b Builder, [x, y, z, w]: [Value; 4]) -> Self {
        Self { axis: Vector::new(b, [x, y, z]), w: Num::new(b, w) }
    }

    /// A turn about the axis with this index.
    pub fn about(b: &'b Builder, axis: usize, angle: Value) -> Self {
        let (sin, cos) = b.sin_cos(b.scale(angle, 0.5));
        Self::new(
            b,
            array::from_fn(|part| {
                if part == 3 {
                    cos
                } else if part == axis {
                    sin
                } else {
                    b.float(0.0)
                }
            }),
        )
    }

    pub fn values(self) -> [Value; 4] {
        let [x, y, z] = self.axis.values();
        [x, y, z, self.w.value]
    }

    /// The turn that `first` and then this one make.
    pub fn after(self, first: Self) -> Self {
        Self {
            axis: first.axis * self.w + self.axis * first.w + cross(self.axis, first.axis),
            w: self.w * first.w - self.axis.dot(first.axis),
        }
    }

    fn rotate(self, vector: Vector<'b>) -> Vector<'b> {
        let twist = cross(self.axis, vector).map(|part| part + part);
        vector + twist * self.w + cross(self.axis, twist)
    }
}

fn cross<'b>(Vector(left): Vector<'b>, Vector(right): Vector<'b>) -> Vector<'b> {
    Vector([(1, 2), (2, 0), (0, 1)].map(|(i, j)| left[i] * right[j] - left[j] * right[i]))
}
