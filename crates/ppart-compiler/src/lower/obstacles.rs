//! A particle's colliders as it sees them from the emitter's frame, and how it is put outside them.

use ppart_ir::{Axis, Builder, FrameInput, Input, Op, Rate};

use super::{
    algebra::{Num, Vector},
    place::Place,
};
use crate::check::{Collider, Keys};

/// The plane that a particle meets a collider in.
#[derive(Clone, Copy)]
pub(super) struct Surface<'a> {
    /// Its dot product with a move is the height that the move gains.
    pub normal: Vector<'a>,
    /// The shortest move that gains one unit of height. It is the normal, unless a scale lies between the two frames.
    pub outward: Vector<'a>,
    /// How far the particle is above it.
    pub height: Num<'a>,
}

impl<'a> Surface<'a> {
    /// `self` if the condition holds, and otherwise `other`.
    pub fn or(self, condition: Num<'a>, other: Self) -> Self {
        Self {
            normal: condition.pick_vector(self.normal, other.normal),
            outward: condition.pick_vector(self.outward, other.outward),
            height: condition.pick(self.height, other.height),
        }
    }

    /// The shortest move that gains one unit of height, and none above `other`. There is none where the two are parallel,
    /// and the condition says whether there is.
    pub fn outward_along(&self, other: &Self) -> (Vector<'a>, Num<'a>) {
        let along = self.outward - other.outward * other.normal.dot(self.outward);
        let gain = self.normal.dot(along);
        let exists = gain.lift(1e-5).less(gain);
        (along * exists.pick(gain.lift(1.0) / gain, gain.lift(0.0)), exists)
    }
}

/// One collider.
#[derive(Clone, Copy)]
pub(super) enum Obstacle<'a> {
    Plane {
        normal: Vector<'a>,
        outward: Vector<'a>,
        offset: Num<'a>,
    },
    /// With a `place`, the centre is in the world's axes, from the emitter.
    Sphere {
        centre: Vector<'a>,
        radius: Num<'a>,
        place: Option<&'a Place<'a>>,
    },
}

impl<'a> Obstacle<'a> {
    /// The profile's colliders and then those of its block, all in the emitter's frame.
    pub fn all(b: &'a Builder, keys: &Keys, place: &'a Place<'a>) -> Vec<Self> {
        let own = keys.colliders.iter().map(|&collider| Self::new(b, collider));
        own.chain(keys.world_colliders.iter().map(|&collider| Self::from_world(b, collider, place))).collect()
    }

    /// Those of its block, in the world.
    pub fn in_world(b: &'a Builder, keys: &Keys, axes: usize) -> Vec<Self> {
        let placed = |&collider| Self::new(b, collider).moved(shift(b, collider, axes));
        keys.world_colliders.iter().map(placed).collect()
    }

    fn new(b: &'a Builder, collider: Collider) -> Self {
        match collider {
            Collider::Plane { normal, offset } => {
                let normal = Vector::new(b, normal);
                Self::Plane { normal, outward: normal, offset: Num::new(b, offset) }
            }
            Collider::Sphere { centre, radius } => {
                Self::Sphere { centre: Vector::new(b, centre), radius: Num::new(b, radius), place: None }
            }
        }
    }

    fn moved(self, by: Vector<'a>) -> Self {
        match self {
            Self::Plane { normal, outward, offset } => {
                Self::Plane { normal, outward, offset: offset + normal.dot(by) }
            }
            Self::Sphere { centre, radius, place } => Self::Sphere { centre: centre + by, radius, place },
        }
    }

    pub fn from_world(b: &'a Builder, collider: Collider, place: &'a Place<'a>) -> Self {
        // A shift moves a constant collider as far as it moves the particles, so the way from one to the other stays.
        let settled = |part: Num<'a>| {
            if is_constant(b, collider) { Num::new(b, place.settled(part.value)) } else { part }
        };
        match Self::new(b, collider).moved(shift(b, collider, place.axes) - Vector::new(b, place.position)) {
            Self::Plane { normal, offset, .. } => Self::Plane {
                normal: normal.through(|normal| place.normal_to_local(normal)),
                outward: normal.through(|normal| place.undo(normal)),
                offset: settled(offset),
            },
            Self::Sphere { centre, radius, .. } => {
                Self::Sphere { centre: centre.map(settled), radius, place: Some(place) }
            }
        }
    }

    /// Whether it can push a particle along this axis.
    pub fn pushes_along(&self, axis: usize) -> bool {
        !matches!(self, Self::Plane { outward, .. } if outward.0[axis].is_zero())
    }

    /// The axis that it faces along and 1 or -1 for the side, if it is a floor or a wall.
    pub fn facing(&self) -> Option<(usize, f32)> {
        let Self::Plane { normal, .. } = self else { return None };
        let mut axes = (0..3).filter(|&axis| !normal.0[axis].is_zero());
        let axis = axes.next().filter(|_| axes.next().is_none())?;
        Some((axis, normal.0[axis].known()?.signum()))
    }

    /// The surface for a particle at `position` that is about to go along `chord`. A sphere's touches it where the chord
    /// enters it, or else comes nearest.
    pub fn surface(&self, position: Vector<'a>, chord: Option<Vector<'a>>) -> Surface<'a> {
        let (centre, radius, place) = match *self {
            Self::Plane { normal, outward, offset } => {
                return Surface { normal, outward, height: normal.dot(position) - offset };
            }
            Self::Sphere { centre, radius, place } => (centre, radius, place),
        };
        let seen = |vector: Vector<'a>| {
            place.map_or(vector, |place| vector.through(|vector| place.to_world(vector)))
        };
        let (away, [zero, one]) = (seen(position) - centre, [0.0, 1.0].map(|number| radius.lift(number)));
        let mut nearest = chord.map(seen).map_or(away, |chord| {
            let squared = chord.dot(chord);
            let abreast = -away.dot(chord) / squared;
            let miss = away + chord * abreast;
            let entry = abreast - ((radius * radius - miss.dot(miss)) / squared).root();
            // Of NaN and 0, this is 0.
            away + chord * entry.max(zero).min(one)
        });
        // From the very centre, the way out is up.
        let distance = nearest.length();
        let is_central = distance.less(radius.lift(1e-18));
        nearest.0[1] = is_central.pick(one, nearest.0[1]);
        let normal = nearest * (one / is_central.pick(one, distance));
        let height = normal.dot(away) - radius;
        place.map_or(Surface { normal, outward: normal, height }, |place| Surface {
            normal: normal.through(|normal| place.normal_to_local(normal)),
            outward: normal.through(|normal| place.undo(normal)),
            height,
        })
    }
}

fn is_constant(b: &Builder, collider: Collider) -> bool {
    collider.numbers().iter().all(|&number| b.rate(number) == Rate::Constant)
}

/// How far a block's collider has gone with the world's origin. One that follows a param is the game's to move.
fn shift(b: &Builder, collider: Collider, axes: usize) -> Vector<'_> {
    let part = |axis: Axis| match (axis as usize) < axes && is_constant(b, collider) {
        true => b.input(Input::Frame(FrameInput::Shift(axis))),
        false => b.float(0.0),
    };
    Vector::new(b, Axis::ALL.map(part))
}

/// The nearest place to `position` that is outside all the obstacles.
pub(super) fn push_out<'a>(obstacles: &[Obstacle<'a>], mut position: Vector<'a>) -> Vector<'a> {
    let zero = position.0[0].lift(0.0);
    let are_square = obstacles.iter().all(|obstacle| obstacle.facing().is_some());
    // The surface that pushed it last. Nothing has while its normal is zero.
    let mut last = Surface { normal: position * zero, outward: position * zero, height: zero };
    let mut was_inside = zero.never();
    // In a sharp corner, one wall pushes it into the other, which then has to push it along the first.
    for round in 0..if are_square || obstacles.len() == 1 { 1 } else { 2 } {
        let (start, matters) = (position, was_inside);
        for obstacle in obstacles {
            let surface = obstacle.surface(position, None);
            let pushed = match (*obstacle, obstacle.facing()) {
                // A floor or a wall needs less arithmetic, which range analysis can also follow.
                (Obstacle::Plane { offset, .. }, Some((axis, side))) if round == 0 => {
                    let mut pushed = position;
                    pushed.0[axis] =
                        position.0[axis].binary(if side > 0.0 { Op::Max } else { Op::Min }, offset * side);
                    pushed
                }
                _ if round == 0 => position - surface.outward * surface.height.min(zero),
                _ => {
                    let (along, exists) = surface.outward_along(&last);
                    let is_sharp = exists & last.normal.dot(surface.outward).is_negative();
                    position - is_sharp.pick_vector(along, surface.outward) * surface.height.min(zero)
                }
            };
            (position, last) = (pushed, surface.or(surface.height.is_negative(), last));
            was_inside = was_inside | surface.height.is_negative();
        }
        if round > 0 {
            position = matters.pick_vector(position, start);
        }
    }
    position
}
