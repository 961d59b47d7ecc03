//! Gives each entity the `Aabb` that Bevy culls it by.

use bevy::{
    camera::{
        primitives::Aabb,
        visibility::{NoCpuCulling, NoFrustumCulling, VisibilityClass},
    },
    math::Affine3A,
    prelude::*,
};
use ppart::{Bounds, Emitter, Extent};

use crate::{ParticlePlayer, player::Active};

/// A box that no camera leaves out, and whose diagonal is still finite.
const EVERYWHERE: Aabb = Aabb { center: Vec3A::ZERO, half_extents: Vec3A::splat(1e15) };

/// Whether a transform scales some axis to nothing. No box in its frame can then hold the particles left in the world.
pub(crate) fn is_collapsed(place: &Affine3A) -> bool {
    !place.matrix3.determinant().is_normal()
}

/// How much of the world one pixel of a camera takes.
pub(crate) struct Lens {
    position: Vec3,
    /// At a distance of 1, if it has perspective.
    pixel: f32,
    has_perspective: bool,
}

impl Lens {
    fn new((camera, place): (&Camera, &GlobalTransform)) -> Option<Self> {
        let (projection, height) = (camera.clip_from_view(), camera.logical_viewport_size()?.y);
        let has_perspective = projection.w_axis.w == 0.0;
        let zoom = if has_perspective { 1.0 } else { place.affine().matrix3.y_axis.length() };
        let pixel = 2.0 * zoom / (projection.y_axis.y.abs() * height);
        camera.is_active.then_some(Self { position: place.translation(), pixel, has_perspective })
    }

    fn largest_pixel_in(&self, Bounds { min, max }: Bounds) -> f32 {
        let farthest = (min - self.position).abs().max((max - self.position).abs()).length();
        self.pixel * if self.has_perspective { farthest } else { 1.0 }
    }
}

impl Active {
    fn aabb(&mut self, place: &Affine3A, lenses: &[Lens]) -> Aabb {
        let emitters = || self.playing.emitters().map(|(_, emitter)| emitter);
        let whole = if emitters().any(Emitter::is_on_gpu) {
            self.foresight.forecast(&self.playing)
        } else if self.is_unseen {
            self.foresight.known_extent()
        } else {
            emitters().filter_map(|emitter| emitter.frame().extent()).reduce(Extent::union)
        };
        if whole.is_none() && (self.is_unseen || emitters().any(Emitter::is_on_gpu)) {
            return EVERYWHERE;
        }
        let Some(Extent { mut bounds, pixels, .. }) = whole else { return Aabb::default() };
        let is_flat = emitters().any(|emitter| emitter.profile().dimension() == ppart::Dimension::Two);
        if is_flat {
            bounds = bounds.union(Bounds::new(
                bounds.min.with_z(place.translation.z),
                bounds.max.with_z(place.translation.z),
            ));
        }
        let pixel = lenses.iter().map(|lens| lens.largest_pixel_in(bounds)).fold(0.0, f32::max);
        // A 2D camera's sizes follow its zoom.
        let unit = if is_flat { pixel.max(1.0) } else { pixel };
        let half = Vec3A::from((bounds.max - bounds.min) / 2.0 + pixels * unit + pixel);
        // Bevy wants it in the entity's own frame.
        if is_collapsed(place) {
            return EVERYWHERE;
        }
        let inverse = place.inverse();
        let center = inverse.transform_point3a(bounds.min.midpoint(bounds.max).into());
        let half_extents = inverse.matrix3.abs() * half;
        if center.is_finite() && half_extents.length().is_finite() {
            Aabb { center, half_extents }
        } else {
            EVERYWHERE
        }
    }
}

type Culled =
    (&'static mut ParticlePlayer, &'static mut Aabb, &'static GlobalTransform, &'static VisibilityClass);

pub(crate) fn set_bounds(
    mut players: Query<Culled, (Without<NoFrustumCulling>, Without<NoCpuCulling>)>,
    cameras: Query<(&Camera, &GlobalTransform)>,
    mut lenses: Local<Vec<Lens>>,
) {
    lenses.clear();
    lenses.extend(cameras.iter().filter_map(Lens::new));
    players.par_iter_mut().for_each(|(mut player, mut aabb, place, classes)| {
        // A mesh or a sprite on the same entity is culled by the same box.
        if classes.len() > 1 {
            aabb.set_if_neq(EVERYWHERE);
            return;
        }
        let active = player.bypass_change_detection().active.as_mut();
        aabb.set_if_neq(active.map_or_else(Aabb::default, |active| active.aabb(&place.affine(), &lenses)));
    });
}
