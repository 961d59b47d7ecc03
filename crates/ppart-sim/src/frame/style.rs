//! How to draw a frame, and how far its sprites reach.

use glam::{Mat3, Vec2, Vec3};
use ppart_asset::{Blend, Bounds, Dimension, EmitterSettings, Look, RenderMode, SizeUnit, Sort};

use super::instance::Instance;
use crate::{appearance::Appearance, behavior::Behavior};

/// All that a renderer needs to know of an emitter, from its profile, its settings and the game's calls.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Style<'a> {
    /// The profile's draw keys.
    pub look: &'a Look,
    /// In 2D, sprites lie in the XY plane. In 3D, they face the camera unless the look says otherwise.
    pub dimension: Dimension,
    /// Whether to flip each sprite and its anchor left to right. Positions and rotations are drawn as they are given.
    pub mirrored: bool,
    /// Whether each particle is a single pixel, without image, core or trail.
    pub points: bool,
    /// A box in world space. In 2D, drawing is cut off at its x and y. In 3D, particles whose position is outside it are
    /// left out, with their trails.
    pub clip: Option<Bounds>,
    /// The z to draw a 2D frame at, since its instances all have 0. It is 0 in 3D.
    pub z: f32,
    /// Whether the frame has velocities to align its sprites to.
    pub has_velocity: bool,
    /// How many points each instance's trail has.
    pub trail_points: usize,
    /// With `sort = together`, the direction that its instances are sorted along; see [`in_draw_order`](super::in_draw_order).
    pub depth_axis: Option<Vec3>,
}

impl<'a> Style<'a> {
    /// Plain sprites with this look: no channels and no clip, and not mirrored.
    pub fn new(look: &'a Look, dimension: Dimension) -> Self {
        Self {
            look,
            dimension,
            mirrored: false,
            points: false,
            clip: None,
            z: 0.0,
            has_velocity: false,
            trail_points: 0,
            depth_axis: None,
        }
    }

    /// The style of an emitter whose own z is `z`.
    pub(crate) fn of(
        behavior: &'a Behavior,
        settings: &EmitterSettings,
        appearance: &Appearance,
        z: f32,
    ) -> Self {
        let (facts, trail_points) = (&behavior.facts, behavior.facts.timing.trail_points);
        Self {
            look: &facts.look,
            dimension: if facts.two_d { Dimension::Two } else { Dimension::Three },
            mirrored: appearance.is_mirrored(),
            points: !facts.two_d && settings.render_mode == RenderMode::Point,
            clip: settings.bounds.filter(|_| settings.clip),
            z: if facts.two_d { z } else { 0.0 },
            has_velocity: behavior.channel_vectors[0] > 0,
            trail_points,
            depth_axis: (settings.sort == Sort::Together && !facts.two_d && !facts.look.ribbon)
                .then(|| appearance.view()),
        }
    }

    /// An instance's width and height, each negative if the sprite is flipped that way.
    pub fn signed_size(&self, instance: &Instance) -> Vec2 {
        Vec2::new(if self.mirrored { -instance.width } else { instance.width }, instance.height)
    }

    /// Whether its particles hide what is behind them by depth. Draw such frames before any that blend.
    pub fn writes_depth(&self) -> bool {
        self.look.blend == Blend::Opaque && self.dimension == Dimension::Three
    }

    /// How many times larger than a sprite the sprite and its core are together.
    pub fn core_factor(&self) -> f32 {
        self.look.core.map_or(1.0, |_| self.look.core_scale.abs().max(1.0))
    }

    /// The factor that turns an instance's width and height into the units of positions.
    pub fn unit(&self, world_per_pixel: f32) -> f32 {
        if self.look.size_unit == SizeUnit::World { 1.0 } else { world_per_pixel }
    }

    /// From an instance's position to the middle of its sprite, before any rotation, as a share of its size.
    fn middle(&self) -> Vec2 {
        0.5 - Vec2::from(self.look.anchor)
    }

    /// From an instance's position to the furthest corner of its sprite and core, as a share of its size.
    pub(crate) fn far_corner(&self) -> Vec2 {
        // At a sharp joint, a ribbon is up to twice as wide.
        if self.look.ribbon { Vec2::X } else { self.middle().abs() + self.core_factor() / 2.0 }
    }

    /// The same for a quad or a mesh that is oriented, as a share of each of its axes.
    pub(crate) fn far_share(&self) -> Vec3 {
        self.look.mesh.as_ref().map_or(self.far_corner().extend(0.0), |mesh| mesh.reach())
    }

    /// 1 on each axis that sprites can reach along.
    pub(crate) fn axes(&self) -> Vec3 {
        if self.dimension == Dimension::Two { Vec3::ONE.with_z(0.0) } else { Vec3::ONE }
    }

    /// The box that one instance with these axes covers. `trail` is the box around its position and its trail's points, if it has any.
    pub(crate) fn cover(
        &self,
        instance: &Instance,
        axes: [Vec3; 3],
        trail: Option<Bounds>,
        world_per_pixel: f32,
    ) -> Bounds {
        let (position, size) =
            (Vec3::from(instance.position), self.signed_size(instance) * self.unit(world_per_pixel));
        let (middle, half) = (self.middle() * size, size.abs() / 2.0 * self.core_factor());
        let (middle, reach) = if self.look.is_oriented() {
            let axes = Mat3::from_cols(axes[0], axes[1], axes[2]) * self.unit(world_per_pixel);
            let half =
                self.look.mesh.as_ref().map_or(Vec3::splat(self.core_factor() / 2.0), |mesh| mesh.reach());
            (position + axes * self.middle().extend(0.0), axes.abs() * half)
        } else if self.look.ribbon {
            (position, self.axes() * size.x.abs())
        } else if self.dimension == Dimension::Two {
            let turn = Vec2::from_angle(instance.rotation);
            (
                position + turn.rotate(middle).extend(0.0),
                (turn.abs() * half.x + turn.perp().abs() * half.y).extend(0.0),
            )
        } else {
            // The sprite faces a camera that could be anywhere.
            (position, Vec3::splat((middle.abs() + half).length()))
        };
        let (sprite, girth) = (Bounds::new(middle - reach, middle + reach), self.axes() * half.max_element());
        let Bounds { min, max } =
            trail.map_or(sprite, |trail| sprite.union(Bounds::new(trail.min - girth, trail.max + girth)));
        // What has overflowed, or is not a number, reaches as far as an `f32` can.
        let held = |corner: Vec3, far| Vec3::select(corner.is_finite_mask(), corner, far);
        Bounds { min: held(min, Vec3::MIN), max: held(max, Vec3::MAX) }
    }
}
