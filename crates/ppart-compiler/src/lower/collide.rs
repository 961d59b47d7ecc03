//! Bouncing off planes and spheres.

use std::array;

use ppart_ir::{Builder, Op, Value};

use super::{held, non_zero};
use crate::{
    check::{Collider, Keys},
    language::Key,
    library::{in_3d, length, normalize},
};

/// Whether a collision can change a particle's position or velocity along an axis.
pub(super) fn is_affected(b: &Builder, keys: &Keys, axis: usize) -> bool {
    keys.colliders.iter().any(|collider| match collider {
        Collider::Plane { normal, .. } => {
            non_zero(b, normal[axis]).or(non_zero(b, held(b, keys, Key::Friction))).is_some()
        }
        Collider::Sphere { .. } => true,
    })
}

/// Puts a particle that is inside a collider back on its surface, and bounces it.
/// Returns whether it touched any, unless there are none.
pub(super) fn collide(
    b: &Builder,
    keys: &Keys,
    position: &mut [Value; 3],
    velocity: &mut [Value; 3],
) -> Option<Value> {
    let zero = b.float(0.0);
    let along = |normal: [Option<Value>; 3], vector: &[Value; 3]| {
        let terms = normal.iter().zip(vector).filter_map(|(normal, &part)| Some(b.mul((*normal)?, part)));
        terms.reduce(|sum, term| b.add(sum, term)).unwrap_or(zero)
    };
    let touches = keys.colliders.iter().map(|&collider| {
        let (normal, height) = match collider {
            Collider::Plane { normal, offset } => {
                let normal = normal.map(|part| non_zero(b, part));
                (normal, b.sub(along(normal, position), offset))
            }
            Collider::Sphere { centre, radius } => {
                let away: [Value; 3] = array::from_fn(|axis| b.sub(position[axis], centre[axis]));
                (in_3d(b, &normalize(b, &away)).map(Some), b.sub(length(b, &away), radius))
            }
        };
        let (inside, approach) = (b.less(height, zero), along(normal, velocity));
        let bounces = b.op(Op::Both, &[inside, b.less(approach, zero)]);
        let (bounce, grip) = (held(b, keys, Key::Bounce), b.sub(b.float(1.0), held(b, keys, Key::Friction)));
        let rebound = b.mul(approach, b.add(grip, bounce));
        let is_square = normal.iter().flatten().count() == 1;
        for axis in (0..3).filter(|&axis| normal[axis].is_some() || b.constant(grip) != Some(1.0)) {
            let (place, slid) = (position[axis], b.mul(velocity[axis], grip));
            let mut bounced = slid;
            if let Some(normal) = normal[axis] {
                (position[axis], bounced) = match (collider, b.constant(normal)) {
                    // A floor or a wall needs less arithmetic, which range analysis can also follow.
                    (Collider::Plane { offset, .. }, Some(side)) if is_square => (
                        b.op(
                            if side > 0.0 { Op::Max } else { Op::Min },
                            &[place, b.scale(offset, side.signum())],
                        ),
                        b.mul(velocity[axis], b.unary(Op::Neg, bounce)),
                    ),
                    _ => (
                        b.select(inside, b.sub(place, b.mul(normal, height)), place),
                        b.sub(slid, b.mul(normal, rebound)),
                    ),
                };
            }
            velocity[axis] = b.select(bounces, bounced, velocity[axis]);
        }
        inside
    });
    touches.reduce(|earlier, touches| b.op(Op::Either, &[earlier, touches]))
}
