//! The emitter's frame, as a particle sees it.

use std::array;

use ppart_ir::{Axis, BirthInput, Builder, Feature, FrameInput, Input, Op, Value, When};

use crate::{
    carrier::Carrier,
    library::{cross, frozen},
};

/// The emitter's present pose in local space, and its pose at the particle's birth in world space.
pub(super) struct Place<'a> {
    b: &'a Builder,
    two_d: bool,
    local: When,
    pub position: [Value; 3],
    rotation: [Value; 4],
}

impl<'a> Place<'a> {
    pub fn new(b: &'a Builder, two_d: bool, carrier: &mut Carrier) -> Self {
        let [local, triggered] = [Feature::Local, Feature::Triggered].map(|feature| b.feature(feature));
        let position = Axis::ALL.map(|axis| {
            if two_d && axis == Axis::Z {
                return b.float(0.0);
            }
            let now = || b.input(Input::Frame(FrameInput::Position(axis)));
            let born = || b.input(Input::Birth(BirthInput::Origin(axis)));
            // A sub-emitter's particle in local space stays as far from the emitter as it was born.
            let distance = carrier.keep_when(b, b.both(local, triggered), b.sub(born(), now()));
            b.choose(local, b.choose(triggered, b.add(now(), distance), now()), born())
        });
        let rotation = [0, 1, 2, 3].map(|part| {
            let now = b.input(Input::Frame(FrameInput::Rotation(part)));
            b.choose(local, now, b.input(Input::Birth(BirthInput::Rotation(part))))
        });
        Self { b, two_d, local, position, rotation }
    }

    /// A vector of the emitter's frame in world space.
    pub fn to_world(&self, offset: [Value; 3]) -> [Value; 3] {
        let [x, y, z, w] = self.rotation;
        self.rotate([x, y, z], w, offset)
    }

    /// A world-space vector that does not change with age, in the emitter's frame.
    pub fn to_local(&self, vector: [Option<Value>; 3]) -> [Option<Value>; 3] {
        let (b, [x, y, z, w]) = (self.b, self.rotation);
        let vector = vector.map(|part| part.unwrap_or_else(|| b.float(0.0)));
        let turned = self.rotate([x, y, z], b.unary(Op::Neg, w), vector);
        let settled = |part| b.choose(self.local, part, frozen(b, part));
        array::from_fn(|axis| (axis < 2 || !self.two_d).then(|| settled(turned[axis])))
    }

    /// -1 where a 2D emitter is mirrored, which is half a turn about Y, and otherwise 1.
    pub fn handedness(&self) -> Value {
        let (b, [x, y, ..]) = (self.b, self.rotation);
        b.select(b.less(b.add(b.mul(x, x), b.mul(y, y)), b.float(0.5)), b.float(1.0), b.float(-1.0))
    }

    fn rotate(&self, axis: [Value; 3], w: Value, vector: [Value; 3]) -> [Value; 3] {
        let b = self.b;
        let twist = cross(b, axis, vector).map(|part| b.add(part, part));
        let swing = cross(b, axis, twist);
        array::from_fn(|part| b.add(b.add(vector[part], b.mul(w, twist[part])), swing[part]))
    }
}
