//! The space that particles cover when they are drawn.

use glam::{Vec2, Vec3};
use ppart_asset::{Bounds, SizeUnit};

use super::Handle;
use crate::{Emitter, Instance};

/// A particle that looks different from the frame before.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Change {
    /// Which particle.
    pub handle: Handle,
    /// What it covered in the frame before, unless it is new.
    pub before: Option<Bounds>,
    /// What it covers now, unless it is gone.
    pub after: Option<Bounds>,
}

/// One particle as it was drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Footprint {
    id: u64,
    instance: Instance,
    mirrored: bool,
    /// The box around its position and its trail's points, if it has a trail.
    path: Option<Bounds>,
}

#[allow(missing_docs)]
impl Emitter {
    fn footprint(&self, row: usize, id: u64) -> Footprint {
        let (instance, points) = (self.instances()[row], self.behavior.facts.timing.trail_points);
        let point = |point: [f32; 3]| Bounds::new(point.into(), point.into());
        let trail = self.trails().get(row * points..(row + 1) * points).filter(|_| points > 0);
        let path =
            trail.map(|trail| trail.iter().copied().map(point).fold(point(instance.position), Bounds::union));
        Footprint { id, instance, mirrored: self.is_mirrored(), path }
    }

    pub(super) fn take_footprints(&mut self) {
        let [now, before] = &mut self.full_mut().footprints;
        std::mem::swap(now, before);
        let mut now = std::mem::take(now);
        now.clear();
        now.extend(self.particles().enumerate().map(|(row, particle)| self.footprint(row, particle.id)));
        now.sort_unstable_by_key(|footprint| footprint.id);
        self.full_mut().footprints[0] = now;
    }

    fn cover(&self, Footprint { instance, mirrored, path, .. }: &Footprint, world_per_pixel: f32) -> Bounds {
        let (facts, position) = (&self.behavior.facts, Vec3::from(instance.position));
        let unit = if facts.look.size_unit == SizeUnit::World { 1.0 } else { world_per_pixel };
        let size =
            Vec2::new(if *mirrored { -instance.width } else { instance.width }, instance.height) * unit;
        let centre = (0.5 - Vec2::from(facts.look.anchor)) * size;
        let half = size.abs() / 2.0 * facts.look.core.map_or(1.0, |_| facts.look.core_scale.max(1.0));
        // In 3D the sprite faces a camera that could be anywhere.
        let (middle, reach, depth) = if facts.two_d {
            let turn = Vec2::from_angle(instance.rotation);
            (
                position + turn.rotate(centre).extend(0.0),
                (turn.abs() * half.x + turn.perp().abs() * half.y).extend(0.0),
                0.0,
            )
        } else {
            (position, Vec3::splat((centre.abs() + half).length()), 1.0)
        };
        let (sprite, girth) =
            (Bounds::new(middle - reach, middle + reach), Vec3::new(1.0, 1.0, depth) * half.max_element());
        let Bounds { min, max } =
            path.map_or(sprite, |path| sprite.union(Bounds::new(path.min - girth, path.max + girth)));
        // What has overflowed, or is not a number, reaches as far as an `f32` can.
        let held = |corner: Vec3, far| Vec3::select(corner.is_finite_mask(), corner, far);
        Bounds { min: held(min, Vec3::MIN), max: held(max, Vec3::MAX) }
    }

    pub fn bounds(&self, world_per_pixel: f32) -> Option<Bounds> {
        (0..self.instances().len())
            .map(|row| self.cover(&self.footprint(row, 0), world_per_pixel))
            .reduce(Bounds::union)
    }

    pub fn changes(&self, world_per_pixel: f32) -> impl Iterator<Item = Change> {
        let [now, before] =
            self.full.as_ref().map_or([&[][..]; 2], |full| full.footprints.each_ref().map(Vec::as_slice));
        let find = |among: &[Footprint], id| {
            among.binary_search_by_key(&id, |footprint| footprint.id).ok().map(|index| among[index])
        };
        let drawn = now.iter().map(move |&after| (after.id, find(before, after.id), Some(after)));
        let gone = before
            .iter()
            .filter(move |before| find(now, before.id).is_none())
            .map(|&before| (before.id, Some(before), None));
        drawn.chain(gone).filter(|(_, before, after)| before != after).map(move |(id, before, after)| {
            let [before, after] =
                [before, after].map(|footprint| Some(self.cover(&footprint?, world_per_pixel)));
            Change { handle: Handle::from_id(id), before, after }
        })
    }
}
