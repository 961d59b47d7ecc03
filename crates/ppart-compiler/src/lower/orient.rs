//! How a quad, a mesh or a ribbon lies in the world, where it does not simply face the camera.

use ppart_ir::{Builder, Op, Value};

use super::{
    algebra::{Num, Vector},
    place::Place,
};
use crate::{
    check::Keys,
    language::Key,
    library::{cross, normalize},
};

/// A particle's X, Y and Z in the emitter's frame, each with a length of 1.
type Basis<'a> = [Vector<'a>; 3];

/// What a particle's [axes](ppart_asset::Extras::axes) are made from.
pub(super) struct Orientation<'a> {
    pub b: &'a Builder,
    pub keys: &'a Keys,
    pub place: &'a Place<'a>,
    /// Its width, height and depth.
    pub size: [Value; 3],
    pub roll: Value,
    /// The direction in the world that a mesh is aligned to.
    pub heading: Option<[Value; 3]>,
}

impl<'a> Orientation<'a> {
    pub fn axes(&self) -> Vec<[Value; 3]> {
        let (b, place, is_mesh) = (self.b, self.place, self.keys.mesh.is_some());
        let facing = self.keys.given(Key::Facing).map(|parts| [parts[0], parts[1], parts[2]]);
        let basis = match (facing, self.keys.turn(), self.heading) {
            _ if self.keys.is_on(Key::Ribbon) => {
                return Vec::from_iter(
                    facing.map(|normal| self.unit(place.normal_to_world(normal)).values()),
                );
            }
            (Some(normal), ..) => self.rolled(self.facing(normal, 2)),
            (_, Some(turn), _) => self.turned(turn),
            (_, _, Some(heading)) => {
                let [right, down, ahead] = self.rolled(self.facing(place.undo(heading), 1));
                [right, ahead, down.map(|part| -part)]
            }
            _ if is_mesh => self.rolled([0, 1, 2].map(|axis| self.axis(axis))),
            _ => return Vec::new(),
        };
        let edge = |(axis, size): (Vector<'_>, Value)| {
            place.to_world(
                (axis.through(|axis| axis.map(|part| self.bounded(part))) * Num::new(b, size)).values(),
            )
        };
        basis.into_iter().zip(self.size).take(if is_mesh { 3 } else { 2 }).map(edge).collect()
    }

    fn bounded(&self, part: Value) -> Value {
        if self.b.constant(part).is_some() { part } else { self.b.within(part, -1.0, 1.0) }
    }

    fn axis(&self, axis: usize) -> Vector<'a> {
        Vector([0, 1, 2].map(|part| Num::constant(self.b, f32::from(part == axis))))
    }

    fn unit(&self, vector: [Value; 3]) -> Vector<'a> {
        let parts = normalize(self.b, &vector);
        Vector::new(self.b, [parts[0], parts[1], parts[2]])
    }

    /// The basis whose Z is along a vector, or for a zero one along the axis `otherwise`. Its X is level.
    fn facing(&self, vector: [Value; 3], otherwise: usize) -> Basis<'a> {
        let (unit, zero) = (self.unit(vector), Num::constant(self.b, 0.0));
        let normal = zero.lift(0.5).less(unit.dot(unit)).pick_vector(unit, self.axis(otherwise));
        let level = Vector([normal.0[2], zero, -normal.0[0]]);
        let length = level.length();
        let right = zero.lift(1e-6).less(length).pick_vector(level * (zero.lift(1.0) / length), self.axis(0));
        [right, Vector::new(self.b, cross(self.b, normal.values(), right.values())), normal]
    }

    /// A basis after the roll about its Z.
    fn rolled(&self, [right, up, normal]: Basis<'a>) -> Basis<'a> {
        let [sin, cos] = [Op::Sin, Op::Cos].map(|op| Num::new(self.b, self.roll).unary(op));
        [right * cos + up * sin, up * cos - right * sin, normal]
    }

    /// The basis after a turn about a vector by its length, by Rodrigues' formula.
    fn turned(&self, turn: [Value; 3]) -> Basis<'a> {
        let (about, angle) = (self.unit(turn), Vector::new(self.b, turn).length());
        let [sin, cos] = [Op::Sin, Op::Cos].map(|op| angle.unary(op));
        let (kept, [x, y, z], zero) = (about * (cos.lift(1.0) - cos), (about * sin).0, cos.lift(0.0));
        let swings = [[zero, z, -y], [-z, zero, x], [y, -x, zero]];
        [0, 1, 2].map(|axis| kept * about.0[axis] + self.axis(axis) * cos + Vector(swings[axis]))
    }
}
