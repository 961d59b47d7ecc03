//! Turns Bevy's transforms into an emitter's position, rotation and scale.

use bevy::{math::Affine3A, prelude::*};

/// Lengths that differ by less than this share are taken to differ only by rounding.
const ROUNDING: f32 = 1e-6;

/// Converts a Bevy transform to the place that `ppart`'s `move_to` and `teleport` take.
pub trait ToPlace {
    /// The same position, rotation and scale.
    fn to_place(&self) -> ppart::Transform;
}

impl ToPlace for Transform {
    fn to_place(&self) -> ppart::Transform {
        ppart::Transform::new(self.translation, self.rotation).with_scale(self.scale)
    }
}

impl ToPlace for GlobalTransform {
    fn to_place(&self) -> ppart::Transform {
        decompose(self.affine(), Quat::IDENTITY)
    }
}

/// What a matrix does within the XY plane, which is all of it that a 2D camera shows.
pub(crate) fn flatten(affine: Affine3A) -> Affine3A {
    let Mat3A { x_axis, y_axis, .. } = affine.matrix3;
    Affine3A::from_cols(x_axis.with_z(0.0), y_axis.with_z(0.0), Vec3A::Z, affine.translation)
}

/// Splits a matrix into a position, a rotation and a scale, dropping any shear.
///
/// A mirror can be put on any axis, and a scale of 0 hides part of the rotation. Where the matrix leaves such a choice,
/// the rotation stays nearest to `previous`, so that a frame's births are not swept through a turn that never happened.
pub(crate) fn decompose(affine: Affine3A, previous: Quat) -> ppart::Transform {
    let columns = [0, 1, 2].map(|axis| Vec3::from(affine.matrix3.col(axis)));
    let directions = columns.map(Vec3::normalize_or_zero);
    let mut scale = without_rounding(Vec3::from(columns.map(Vec3::length)));
    let rotation = if directions[0].cross(directions[1]).dot(directions[2]) < 0.0 {
        let mirrored = [0, 1, 2].map(|axis| {
            let mut directions = directions;
            directions[axis] *= -1.0;
            (axis, rotation_along(directions, previous))
        });
        let nearness = |(_, rotation): (usize, Quat)| rotation.dot(previous).abs();
        let nearer = |best, other| if nearness(other) > nearness(best) { other } else { best };
        let (axis, rotation) = nearer(nearer(mirrored[0], mirrored[1]), mirrored[2]);
        scale[axis] *= -1.0;
        rotation
    } else {
        rotation_along(directions, previous)
    };
    ppart::Transform::new(affine.translation.into(), rotation).with_scale(scale)
}

/// A rotation makes a matrix's columns differ slightly in length, which would leave no scale quite 1 or quite uniform.
fn without_rounding(lengths: Vec3) -> Vec3 {
    let snap = |length: f32, to: f32| if (length - to).abs() <= ROUNDING * to { to } else { length };
    let x = snap(lengths.x, 1.0);
    Vec3::new(x, snap(snap(lengths.y, 1.0), x), snap(snap(lengths.z, 1.0), x))
}

/// The rotation that takes X, Y and Z to these directions, any of which may be zero.
fn rotation_along(directions: [Vec3; 3], previous: Quat) -> Quat {
    for first in 0..3 {
        let (second, third) = ((first + 1) % 3, (first + 2) % 3);
        if let Some(normal) = directions[first].cross(directions[second]).try_normalize() {
            let mut axes = directions;
            axes[second] = normal.cross(directions[first]);
            axes[third] = normal;
            return Quat::from_rotation_axes(axes[0], axes[1], axes[2]);
        }
    }
    match directions.iter().position(|direction| *direction != Vec3::ZERO) {
        Some(axis) => {
            Quat::from_rotation_arc((previous * Vec3::AXES[axis]).normalize(), directions[axis]) * previous
        }
        None => previous,
    }
}
