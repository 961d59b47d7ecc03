//! How a quad, a mesh or a ribbon lies in the world, where it does not simply face the camera.

use std::f32::consts::{SQRT_2, TAU};

use ppart_ir::{Builder, Op, Value};

use super::{
    algebra::{Num, Vector},
    place::Place,
};
use crate::{check::Keys, language::Key, library::normalize};

/// A particle's X, Y and Z in the emitter's frame.
type Basis<'a> = [Vector<'a>; 3];

/// A shorter vector has no direction, since its square has lost its digits.
const SHORTEST: f32 = 1e-18;

/// The most factors that are looked for in a `rotation`.
const MOST_FACTORS: usize = 4;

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
        let edges = match (facing, self.keys.turn(), self.heading) {
            _ if self.keys.is_on(Key::Ribbon) => {
                return Vec::from_iter(
                    facing.map(|normal| self.unit(place.normal_to_world(normal)).values()),
                );
            }
            (Some(normal), ..) => self.sized(self.rolled(self.facing(normal, 2))),
            (_, Some(turn), _) => self.turned(turn),
            (_, _, Some(heading)) => {
                let [right, down, ahead] = self.rolled(self.facing(place.undo(heading), 1));
                self.sized([right, ahead, down.map(|part| -part)])
            }
            _ if is_mesh => self.sized(self.rolled([0, 1, 2].map(|axis| self.axis(axis)))),
            _ => return Vec::new(),
        };
        let in_world = |(edge, size): (Vector<'_>, Value)| {
            // Range analysis cannot see for itself that no part of an edge is longer than the whole.
            let length = Num::new(b, size).abs();
            place.to_world(
                edge.map(|part| if part.known().is_some() { part } else { part.within(-length, length) })
                    .values(),
            )
        };
        edges.into_iter().zip(self.size).take(if is_mesh { 3 } else { 2 }).map(in_world).collect()
    }

    /// A basis with the particle's width, height and depth as its lengths.
    fn sized(&self, basis: Basis<'a>) -> Basis<'a> {
        [0, 1, 2].map(|axis| basis[axis] * Num::new(self.b, self.size[axis]))
    }

    fn axis(&self, axis: usize) -> Vector<'a> {
        Vector([0, 1, 2].map(|part| Num::constant(self.b, f32::from(part == axis))))
    }

    fn unit(&self, vector: [Value; 3]) -> Vector<'a> {
        let parts = normalize(self.b, &vector);
        Vector::new(self.b, [parts[0], parts[1], parts[2]])
    }

    /// The unit basis whose Z is along a vector, or for a zero one along the axis `otherwise`. Its X is level.
    fn facing(&self, vector: [Value; 3], otherwise: usize) -> Basis<'a> {
        // Both directions come straight from the vector, so that neither waits for the other's square root.
        let ([x, y, z], zero) = (Vector::new(self.b, vector).0, Num::constant(self.b, 0.0));
        let level = Vector([z, zero, -x]);
        let (square, shortest) = (level.dot(level) + y * y, zero.lift(SHORTEST * SHORTEST));
        let unit = |vector: Vector<'a>, square: Num<'a>| vector * (zero.lift(1.0) / square.unary(Op::Sqrt));
        let normal = shortest.less(square).pick_vector(unit(Vector([x, y, z]), square), self.axis(otherwise));
        let is_tilted = (square * 1e-12).max(shortest).less(level.dot(level));
        let right = is_tilted.pick_vector(unit(level, level.dot(level)), self.axis(0));
        [right, normal.cross(right), normal]
    }

    /// A basis after the roll about its Z.
    fn rolled(&self, [right, up, normal]: Basis<'a>) -> Basis<'a> {
        let [sin, cos] = [Op::Sin, Op::Cos].map(|op| Num::new(self.b, self.roll).unary(op));
        [right * cos + up * sin, up * cos - right * sin, normal]
    }

    /// A turn such as `shell(1) * life * 6` keeps its axis. So the numbers that it is multiplied by go into the angle alone, and the
    /// axis and its length can be worked out at birth. The angle is in whole turns.
    fn axis_and_angle(&self, turn: [Value; 3], factors: usize) -> (Vector<'a>, Num<'a>) {
        let Some((rest, op, factor)) = self.common_factor(turn).filter(|_| factors > 0) else {
            return (self.unit(turn), Vector::new(self.b, turn).length() * TAU.recip());
        };
        let (about, angle) = self.axis_and_angle(rest, factors - 1);
        (about, angle.binary(op, Num::new(self.b, factor)))
    }

    /// The vector, the operation and the number of a vector that is another times or over one number.
    fn common_factor(&self, vector: [Value; 3]) -> Option<([Value; 3], Op, Value)> {
        [(Op::Mul, 1), (Op::Mul, 0), (Op::Div, 1)].into_iter().find_map(|(op, side)| {
            let [x, y, z] = vector.map(|part| self.b.operands_of(op, part));
            let parts = [x?, y?, z?];
            let factor = parts[0][side];
            parts
                .iter()
                .all(|part| part[side] == factor)
                .then(|| (parts.map(|part| part[1 - side]), op, factor))
        })
    }

    /// The sized basis after a turn about a vector by its length, by Rodrigues' formula.
    ///
    /// The size goes in first, and each product of two parts is written in one order, so the edges of a square share their work.
    fn turned(&self, turn: [Value; 3]) -> Basis<'a> {
        let (Vector(about), angle) = self.axis_and_angle(turn, MOST_FACTORS);
        let [half_sin, half_cos] = of_half_angle(angle);
        [0, 1, 2].map(|axis| {
            let size = Num::new(self.b, self.size[axis]);
            // These are the sine, 1 less the cosine, and the cosine, each times the size.
            let [sin, rest] = [half_cos, half_sin].map(|factor| half_sin * size * factor);
            let cos = size - rest;
            Vector([0, 1, 2].map(|part| {
                let kept = rest * about[axis.min(part)] * about[axis.max(part)];
                match (part + 3 - axis) % 3 {
                    0 => kept + cos,
                    1 => kept + sin * about[(axis + 2) % 3],
                    _ => kept - sin * about[(axis + 1) % 3],
                }
            }))
        })
    }
}

/// The sine and the cosine of half of an angle that is in whole turns. Both are times √2, within 1e-6, and may have the opposite sign.
///
/// Rodrigues' formula takes only their products, so this needs neither the signs nor the long reduction of `sin` and `cos`.
fn of_half_angle(turns: Num<'_>) -> [Num<'_>; 2] {
    // The polynomials are minimax fits to `√2 cos(π offset)` and `-√2 sin(π offset)`.
    let offset = turns - turns.unary(Op::Floor) - turns.lift(0.5);
    let square = offset * offset;
    // The terms are taken in pairs, so that fewer wait for each other.
    let cubic = |[a, b, c, d]: [f32; 4]| {
        (square * b + square.lift(a)) + square * square * (square * d + square.lift(c))
    };
    [
        square * cubic([-6.978_851, 5.739_461, -1.883_563, 0.310_698_2]) + square.lift(SQRT_2),
        offset * cubic([-4.442_868, 7.307_443_6, -3.594_788, 0.784_374]),
    ]
}
