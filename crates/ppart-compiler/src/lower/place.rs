//! The emitter's frame, as a particle sees it.

use std::array;

use ppart_ir::{Axis, BirthInput, Builder, FrameInput, Input, Op, Value};

use super::{Sparse, dense};
use crate::{
    Options,
    carrier::Carrier,
    library::{cross, frozen},
};

/// The emitter's present pose in local space, and its pose at the particle's birth in world space.
pub(super) struct Place<'a> {
    b: &'a Builder,
    options: Options,
    pub position: [Value; 3],
    rotation: [Value; 4],
}

impl<'a> Place<'a> {
    pub fn new(b: &'a Builder, options: Options, carrier: &mut Carrier) -> Self {
        let features = options.features;
        let position = Axis::ALL.map(|axis| {
            let (now, born) =
                (Input::Frame(FrameInput::Position(axis)), Input::Birth(BirthInput::Origin(axis)));
            match (features.local, features.triggered) {
                _ if options.two_d && axis == Axis::Z => b.float(0.0),
                (false, _) => b.input(born),
                (true, false) => b.input(now),
                (true, true) => b.add(b.input(now), carrier.keep(b, b.sub(b.input(born), b.input(now)))),
            }
        });
        let rotation = [0, 1, 2, 3].map(|part| {
            b.input(match features.local {
                true => Input::Frame(FrameInput::Rotation(part)),
                false => Input::Birth(BirthInput::Rotation(part)),
            })
        });
        Self { b, options, position, rotation }
    }

    /// A vector of the emitter's frame in world space.
    pub fn to_world(&self, offset: [Value; 3]) -> [Value; 3] {
        let [x, y, z, w] = self.rotation;
        self.rotate([x, y, z], w, offset)
    }

    /// A world-space vector that does not change with age, in the emitter's frame.
    pub fn to_local(&self, vector: Sparse) -> Sparse {
        let (b, [x, y, z, w]) = (self.b, self.rotation);
        if vector == [None; 3] {
            return vector;
        }
        let local = self.rotate([x, y, z], b.unary(Op::Neg, w), dense(b, vector));
        let settled = |part| if self.options.features.local { part } else { frozen(b, part) };
        array::from_fn(|axis| (axis < 2 || !self.options.two_d).then(|| settled(local[axis])))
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
