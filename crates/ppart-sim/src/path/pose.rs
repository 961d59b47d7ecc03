//! All that an emitter's place does to its particles.

use bytemuck::{Pod, Zeroable};
use ppart_asset::{
    Stretch,
    quaternion::{self, UPRIGHT},
};
use ppart_ir::{Op, PosePart, Posture};

use super::place::Place;

/// Half a turn about the Y axis, which swaps left and right.
const MIRROR: [f32; 4] = [0.0, 1.0, 0.0, 0.0];

/// The least that an axis is stretched by where it has to be undone, as a share of the longest axis.
const THINNEST: f32 = 1e-6;

/// The value of each of [`PosePart::ALL`], in that order.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Pose {
    pub position: [f32; 3],
    pub rotation: [f32; 4],
    angle: f32,
    scale: [f32; 3],
    size: [f32; 2],
    skew: [f32; 6],
}

/// What an emitter's profile makes of a place.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Posing {
    pub two_d: bool,
    /// See `Facts::follows_scale`.
    pub follows_scale: bool,
    /// Its ticks bring gravity into the emitter's frame, which a scale of zero would make impossible.
    pub undoes_scale: bool,
}

impl Posing {
    /// The pose of an emitter that the game has put in `place`.
    #[inline]
    pub fn alone(self, place: &Place) -> Pose {
        let pose = Pose { position: place.position, rotation: place.rotation, ..Pose::IDENTITY };
        let is_plain = place.scale == [1.0; 3] && (!self.two_d || pose.is_upright());
        if is_plain {
            pose
        } else {
            self.stretched(pose, place.scale.into(), (place.rotation, place.scale.into()))
        }
    }

    /// An unscaled pose with a stretch, whose sprites follow the rotation and the stretch in `sprites`.
    pub fn stretched(self, mut pose: Pose, stretch: Stretch, sprites: ([f32; 4], Stretch)) -> Pose {
        (pose.scale, pose.skew) = (stretch.scale, stretch.skew);
        if !self.follows_scale {
            return pose;
        }
        if self.two_d {
            pose.scale[2] = 1.0;
        }
        if self.undoes_scale {
            let longest =
                pose.scale[..3 - usize::from(self.two_d)].iter().fold(0.0, |most, part| part.abs().max(most));
            let least = THINNEST * if longest > 0.0 { longest } else { 1.0 };
            pose.scale = pose.scale.map(|part| part.abs().max(least).copysign(part));
        }
        let (rotation, stretch) = sprites;
        if stretch == Stretch::NONE && (!self.two_d || rotation[..3] == [0.0; 3]) {
            return pose;
        }
        let [right, up, forward] = [stretch.image(0), stretch.image(1), stretch.image(2)];
        if self.two_d {
            let is_turned_over = rotation[0] * rotation[0] + rotation[1] * rotation[1] >= 0.5;
            let is_flipped = (right[0].signum() * up[1].signum() * (right[0] * up[1]).abs()
                < right[1] * up[0])
                != is_turned_over;
            let side = if is_flipped { -1.0 } else { 1.0 };
            let [x, y, _] = quaternion::rotate(rotation, right);
            let [x, y] = [x * side + 0.0, y * side + 0.0];
            pose.angle = f32::from_bits(Op::Atan2.evaluate([y, x, y, x].map(f32::to_bits)));
            pose.size = [side * length(right), length(up)];
        } else {
            // A sprite faces the camera, so no axis is its own. The middle one leaves it alone when one axis is flattened or
            // drawn out.
            let [a, b, c] = [length(right), length(up), length(forward)];
            pose.size = [a.min(b).max(a.max(b).min(c)); 2];
        }
        pose
    }
}

fn length([x, y, z]: [f32; 3]) -> f32 {
    (quaternion::dot([x, y, z, 0.0], [x, y, z, 0.0]).sqrt() as f32).min(f32::MAX)
}

impl Pose {
    pub const IDENTITY: Self = Self {
        position: [0.0; 3],
        rotation: UPRIGHT,
        angle: 0.0,
        scale: [1.0; 3],
        size: [1.0; 2],
        skew: [0.0; 6],
    };

    /// At a position and a rotation, with nothing done to its sprites yet.
    #[inline]
    pub fn unscaled(position: [f32; 3], rotation: [f32; 4]) -> Self {
        Self { position, rotation, ..Self::IDENTITY }
    }

    /// The same with its offsets scaled, and not its sprites.
    #[inline]
    pub fn scaled(self, scale: [f32; 3]) -> Self {
        Self { scale, ..self }
    }

    /// The same with one factor on all its offsets and its sprites, in place of any that it has.
    pub fn enlarged(self, factor: f32) -> Self {
        Self { scale: [factor; 3], size: [factor; 2], skew: [0.0; 6], ..self }
    }

    /// The same pose somewhere else.
    #[inline]
    pub fn at(self, position: [f32; 3]) -> Self {
        Self { position, ..self }
    }

    /// A rotation with left and right swapped.
    pub fn mirror(rotation: [f32; 4]) -> [f32; 4] {
        quaternion::compose(rotation, MIRROR)
    }

    /// The same pose with left and right swapped about its own Y axis.
    pub fn mirrored(self) -> Self {
        Self { rotation: Self::mirror(self.rotation), ..self }.flipped()
    }

    /// The same with only its sprites flipped.
    pub fn flipped(self) -> Self {
        Self { size: [-self.size[0], self.size[1]], ..self }
    }

    #[inline]
    fn is_upright(&self) -> bool {
        self.rotation[..3] == [0.0; 3]
    }

    #[inline]
    pub fn posture(&self) -> Posture {
        match self.parts_that_differ(&Self::IDENTITY, [0.0; 3]) {
            parts if parts <= Posture::Upright.free_parts() => Posture::Upright,
            parts if parts <= Posture::Turned.free_parts() => Posture::Turned,
            _ => Posture::Stretched,
        }
    }

    /// Where any bit differs, in four parts from this one on.
    #[inline(always)]
    fn difference(&self, other: &Self, first: usize) -> u128 {
        let bits = |pose: &Self| {
            bytemuck::pod_read_unaligned::<u128>(bytemuck::cast_slice(&pose.parts()[first..first + 4]))
        };
        bits(self) ^ bits(other)
    }

    #[inline]
    pub fn parts(&self) -> &[f32; PosePart::ALL.len()] {
        bytemuck::cast_ref(self)
    }

    #[inline]
    pub fn part(&self, part: PosePart) -> f32 {
        self.parts()[part.index()]
    }

    /// How many of its parts, from the first, include all those that differ in `other` at this `position`. They are counted up to
    /// the end of the position, the rotation, the angle, the size or the skew.
    #[inline(always)]
    pub fn parts_that_differ(&self, other: &Self, position: [f32; 3]) -> usize {
        let [rotation, angle, scale, skew] = [
            PosePart::Rotation(0).index(),
            PosePart::Angle.index(),
            Posture::Turned.free_parts(),
            PosePart::Skew(0).index(),
        ];
        let (all, differs) = (PosePart::ALL.len(), |first| self.difference(other, first));
        if differs(angle) | differs(angle + 4) | differs(all - 4) != 0 {
            if differs(skew) | differs(all - 4) != 0 {
                all
            } else if differs(scale) | differs(skew - 4) != 0 {
                skew
            } else {
                scale
            }
        } else if differs(rotation) != 0 {
            angle
        } else if self.position != position {
            rotation
        } else {
            0
        }
    }

    #[inline]
    pub fn stretch(&self) -> Stretch {
        Stretch { scale: self.scale, skew: self.skew }
    }

    /// A vector of the emitter's frame in the world.
    #[inline]
    pub fn to_world(self, vector: [f32; 3]) -> [f32; 3] {
        quaternion::rotate(self.rotation, self.stretch().apply(vector))
    }
}
