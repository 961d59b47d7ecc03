//! Makes a full emitter's instances: draws the pool, hides, sorts and tints, and adds velocities and trails.

use glam::Vec3;
use ppart_asset::Sort;
use ppart_simd::{Row, Simd, Task};

use super::{Full, moment::blocks};
use crate::{
    Emitter, Instance,
    buffer::{OwnBuffer, is_finite},
    scratch::StepScratch,
};

/// What the game has chosen about how an emitter looks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dress {
    pub mirrored: bool,
    pub opacity: f32,
    /// Its effect's tint, which is on top of its own.
    pub tint: [f32; 4],
    /// The time when a fade began, and its length.
    pub fade: Option<(f64, f64)>,
    /// The direction that depth is measured along.
    pub view: Vec3,
    /// The game has set the bounds, so they no longer follow an effect.
    pub has_own_bounds: bool,
}

impl Default for Dress {
    fn default() -> Self {
        Self {
            mirrored: false,
            opacity: 1.0,
            tint: [1.0; 4],
            fade: None,
            view: Vec3::NEG_Z,
            has_own_bounds: false,
        }
    }
}

impl Dress {
    /// The time when nothing is left of a fade, or infinity.
    pub fn faded_at(&self) -> f64 {
        self.fade.map_or(f64::INFINITY, |(start, seconds)| start + seconds)
    }

    /// The whole factor on an emitter's colours now.
    pub fn tint_of(&self, emitter: &Emitter) -> [f32; 4] {
        let mut tint: [f32; 4] = std::array::from_fn(|part| emitter.settings.tint[part] * self.tint[part]);
        tint[3] *= self.opacity_at(emitter.time);
        tint
    }

    fn opacity_at(&self, time: f64) -> f32 {
        self.opacity
            * self
                .fade
                .map_or(1.0, |(_, seconds)| ((self.faded_at() - time) / seconds).clamp(0.0, 1.0) as f32)
    }
}

/// Draws the whole pool, and gathers its side vectors. It says whether every row is finite.
struct Draw<'a>(&'a Emitter, &'a Full, &'a mut [Row], &'a mut StepScratch);

impl Task for Draw<'_> {
    type Output = bool;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> bool {
        let Self(emitter, full, rows, scratch) = self;
        scratch.sides.clear();
        if let Some(sides) = emitter.behavior.sides() {
            for block in blocks(0..rows.len()) {
                let registers = scratch.births.at_least(emitter.behavior.registers);
                let outputs = emitter
                    .run_pass(simd, sides, block.clone(), (&full.moment, false), registers)
                    .as_chunks::<3>()
                    .0;
                for lane in 0..block.len() {
                    scratch.sides.extend(
                        outputs
                            .iter()
                            .map(|vector| vector.each_ref().map(|part| f32::from_bits(part.0[lane]))),
                    );
                }
            }
        }
        emitter.draw(simd, 0, rows, &mut scratch.births)
    }
}

impl Emitter {
    pub(super) fn show(&mut self, scratch: &mut StepScratch) {
        self.clear_instances();
        // A prewarmed emitter has particles before its `start`.
        let has_started = self.time >= self.settings.start;
        self.remote.iter_mut().for_each(|remote| remote.is_shown = has_started && remote.len() > 0);
        if let Some(full) = self.full.as_deref().filter(|_| has_started && !self.pool.is_empty()) {
            let (dress, mut own) = (full.dress, self.own.take().unwrap_or_default());
            let rows = own.begin(self.pool.len(), self.pool.capacity());
            let finite = self.behavior.isa.dispatch(Draw(self, full, rows, scratch));
            if !finite || self.settings.sort == Sort::Depth || self.behavior.delay_column.is_some() {
                self.choose_rows(&mut own, dress.view, scratch);
            }
            self.apply_dress(own.instances_mut(), &dress);
            self.keep_sides(&own, &scratch.sides);
            self.own = Some(own);
        }
        if self.behavior.facts.features.editable {
            self.take_footprints();
        }
    }

    /// Leaves out the particles that cannot be drawn, and sorts the rest.
    fn choose_rows(&mut self, own: &mut OwnBuffer, view: Vec3, scratch: &mut StepScratch) {
        let (clock, mut non_finite) = (self.clock(), 0);
        own.choose(|index, row| {
            let has_appeared = (clock - self.birth_time(index)) as f32 >= self.delay(index);
            non_finite += usize::from(has_appeared && !is_finite(row));
            has_appeared && is_finite(row)
        });
        self.non_finite = non_finite;
        if self.settings.sort == Sort::Depth {
            // Adding zero makes a tie of 0 and -0.
            let depth = |[x, y, z]: [f32; 3]| x * view.x + y * view.y + z * view.z + 0.0;
            scratch.depths.clear();
            scratch.depths.extend(own.indices().zip(own.instances()).map(|(index, &instance)| {
                (depth(instance.position), self.birth_number(index), index as u32, instance)
            }));
            scratch.depths.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
            own.replace(scratch.depths.iter().map(|&(.., index, instance)| (index, instance)));
        }
    }

    fn apply_dress(&self, instances: &mut [Instance], dress: &Dress) {
        let tint = dress.tint_of(self);
        if tint != [1.0; 4] {
            for instance in &mut *instances {
                instance.color =
                    std::array::from_fn(|part| (f32::from(instance.color[part]) * tint[part] + 0.5) as u8);
            }
        }
        if dress.mirrored {
            instances.iter_mut().for_each(|instance| instance.rotation = -instance.rotation);
        }
    }

    /// Copies the side vectors of the particles that are drawn, in their order. `all` has every particle's.
    fn keep_sides(&mut self, own: &OwnBuffer, all: &[[f32; 3]]) {
        let (each, points, most) =
            (all.len() / self.pool.len(), self.behavior.facts.timing.trail_points, self.pool.capacity());
        let Full { velocities, trails, .. } = self.full_mut();
        velocities.reserve((each - points) * most);
        trails.reserve(points * most);
        for (index, instance) in own.indices().zip(own.instances()).filter(|_| each > 0) {
            let (velocity, trail) = all[index * each..][..each].split_at(each - points);
            velocities.extend(velocity);
            trails.extend(
                trail
                    .iter()
                    .map(|&point| if Vec3::from(point).is_finite() { point } else { instance.position }),
            );
        }
    }
}
