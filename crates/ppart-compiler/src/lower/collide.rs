//! Bouncing off planes and spheres.

use std::array;

use ppart_ir::{Builder, Op, Value};

use super::held;
use crate::{
    check::{Collider, Keys},
    language::Key,
    library::{dot, in_3d, length, normalize},
};

/// Puts a particle that is inside a collider back on its surface, and bounces it.
/// Returns whether it touched any, unless there are none.
pub(super) fn collide(
    b: &Builder,
    keys: &Keys,
    position: &mut [Value; 3],
    velocity: &mut [Value; 3],
) -> Option<Value> {
    let zero = b.float(0.0);
    let touches = keys.colliders.iter().map(|&collider| {
        let (normal, height) = match collider {
            Collider::Plane { normal, offset } => (normal, b.sub(dot(b, &normal, position), offset)),
            Collider::Sphere { centre, radius } => {
                let away: [Value; 3] = array::from_fn(|axis| b.sub(position[axis], centre[axis]));
                (in_3d(b, &normalize(b, &away)), b.sub(length(b, &away), radius))
            }
        };
        let (inside, approach) = (b.less(height, zero), dot(b, &normal, velocity));
        let bounces = b.op(Op::Both, &[inside, b.less(approach, zero)]);
        let (bounce, grip) = (held(b, keys, Key::Bounce), b.sub(b.float(1.0), held(b, keys, Key::Friction)));
        for axis in 0..3 {
            let inward = b.mul(normal[axis], approach);
            let bounced = b.sub(b.mul(b.sub(velocity[axis], inward), grip), b.mul(inward, bounce));
            velocity[axis] = b.select(bounces, bounced, velocity[axis]);
            position[axis] =
                b.select(inside, b.sub(position[axis], b.mul(normal[axis], height)), position[axis]);
        }
        inside
    });
    touches.reduce(|earlier, touches| b.op(Op::Either, &[earlier, touches]))
}
