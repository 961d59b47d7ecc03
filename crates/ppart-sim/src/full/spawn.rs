//! Turns births into particles, a block at a time.

use std::ops::Range;

use ppart_ir::{BLOCK, BirthFeed, BirthInput, Stages};

use super::{ParticleMut, Raw, step::Stepper};
use crate::{
    motion::Pose,
    pool::{Pool, Remembered},
};

/// Everything about one birth.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Newborn {
    pub id: u64,
    pub clock: f64,
    /// The emitter's pose.
    pub pose: Pose,
    /// Where the particle is born: at the emitter, or at its parent.
    pub site: [f32; 3],
    pub velocity: [f32; 3],
    /// Its place in its burst, and the size of that.
    pub burst: Option<(u32, u32)>,
    /// The range of the inbox's params that its parent chose.
    pub params: (usize, usize),
    /// The index of the particle that it is the next cycle of.
    pub reborn: Option<usize>,
}

impl Newborn {
    fn birthplace(&self) -> Pose {
        Pose { position: self.site, ..self.pose }
    }
}

fn fill(pool: &mut Pool, column: usize, newborns: &[Newborn], word: impl Fn(&Newborn) -> u32) {
    pool.prepared_mut(column).iter_mut().zip(newborns).for_each(|(lane, newborn)| *lane = word(newborn));
}

/// The game's own edit of a particle that it adds.
pub(super) type FirstEdit<'a> = Option<&'a mut dyn FnMut(&mut ParticleMut<'_>)>;

impl Stepper<'_> {
    /// The emitter's own next birth. It is at `placed`, or else where the emitter is then.
    pub(super) fn newborn(&mut self, clock: f64, placed: Option<Pose>) -> Newborn {
        let (time, share) = (clock - self.emitter.head_start, self.emitter.settings.inherit_velocity);
        let pose = placed.unwrap_or_else(|| self.pose(time));
        let velocity = if share == 0.0 {
            [0.0; 3]
        } else {
            self.course.velocity(time, &mut self.scratch.frame_values).map(|part| part * share)
        };
        let id = self.full.own_births.wrapping_mul(self.full.role.sources);
        Newborn { id, clock, pose, site: pose.position, velocity, burst: None, params: (0, 0), reborn: None }
    }

    pub(super) fn queue_all(
        &mut self,
        newborns: impl IntoIterator<Item = Newborn, IntoIter: ExactSizeIterator>,
    ) {
        let mut newborns = newborns.into_iter();
        while newborns.len() > 0 {
            let queue = &mut self.scratch.newborns;
            queue.extend(newborns.by_ref().take(BLOCK - queue.len()));
            if queue.len() == BLOCK {
                self.flush_newborns(None);
            }
        }
    }

    /// Appends the queued births to the pool, and brings them to the present tick.
    pub(super) fn flush_newborns(&mut self, edit: FirstEdit<'_>) {
        if self.scratch.newborns.is_empty() {
            return;
        }
        let mut newborns = std::mem::take(&mut self.scratch.newborns);
        let added = self.emitter.pool.len()..self.emitter.pool.len() + newborns.len();
        self.prepare(&newborns);
        self.feed(&newborns);
        self.emitter.run_birth_stage(newborns.len(), self.scratch.births.at_least(0));
        self.emitter.pool.admit(newborns.len());
        newborns.clear();
        self.scratch.newborns = newborns;

        self.edit_newborns(added.clone(), edit);
        if self.emitter.behavior.is_ticked() {
            self.first_tick(added);
        }
    }

    /// Makes room, and fills in the columns that no kernel computes.
    fn prepare(&mut self, newborns: &[Newborn]) {
        let emitter = &mut *self.emitter;
        let left_behind = newborns.iter().filter(|_| emitter.behavior.leaves_particles_behind);
        let needed = left_behind.map(|newborn| emitter.motion.shown.needed_beside(&newborn.birthplace()));
        let wanted = needed.fold(Remembered::Time, Remembered::max);
        if emitter.pool.remembered() < wanted {
            emitter.remember(wanted);
        }
        let expected = self.full.role.flow.peak(&emitter.behavior.facts.timing).min(self.limit as f64);
        let pool = &mut emitter.pool;
        pool.prepare(newborns.len(), expected as usize);
        let [low, high] = pool.time_columns();
        fill(pool, low, newborns, |newborn| newborn.clock.to_bits() as u32);
        fill(pool, high, newborns, |newborn| (newborn.clock.to_bits() >> 32) as u32);
        fill(pool, pool.number_column(), newborns, |newborn| newborn.id as u32);
        fill(pool, pool.raw_column(Raw::IdHigh), newborns, |newborn| (newborn.id >> 32) as u32);
        for (part, column) in pool.pose_columns().enumerate() {
            fill(pool, column, newborns, |newborn| newborn.birthplace().words()[part]);
        }
        for column in pool.raw_column(Raw::Cycle)..pool.number_column() {
            let step = u32::from(column == pool.raw_column(Raw::Cycle));
            for (index, newborn) in (pool.len()..).zip(newborns) {
                pool.set(
                    column,
                    index,
                    newborn.reborn.map_or(0, |earlier| pool.get(column, earlier).wrapping_add(step)),
                );
            }
        }
    }

    fn feed(&mut self, newborns: &[Newborn]) {
        let mut registers = std::mem::take(&mut self.scratch.births);
        let behavior = &self.emitter.behavior;
        for (feed, register) in behavior.stages.birth_feeds.iter().zip(registers.at_least(behavior.registers))
        {
            let lanes = register.0.iter_mut().zip(newborns);
            match *feed {
                BirthFeed::Uniform(index) => lanes.for_each(|(lane, _)| *lane = self.emitter.uniforms[index]),
                BirthFeed::Frame(input) => lanes.for_each(|(lane, newborn)| {
                    *lane = self.emitter.input_at(&self.moment(newborn.clock, newborn.pose), input);
                }),
                BirthFeed::Input(input) => {
                    lanes.for_each(|(lane, newborn)| *lane = self.birth_input(newborn, input))
                }
            }
        }
        self.scratch.births = registers;
    }

    #[inline(always)]
    fn birth_input(&self, newborn: &Newborn, input: BirthInput) -> u32 {
        let (emitter, pool) = (&*self.emitter, &self.emitter.pool);
        let cycle = || {
            newborn.reborn.map_or(0, |earlier| pool.get(pool.raw_column(Raw::Cycle), earlier).wrapping_add(1))
        };
        let (budget, (index, count)) = (emitter.schedule.budget, newborn.burst.unwrap_or((0, 1)));
        f32::to_bits(match input {
            BirthInput::Number => return newborn.id as u32,
            BirthInput::Seed => {
                // A child's id is made from its parent's, so its high half tells particles apart too.
                let high =
                    if emitter.behavior.facts.features.triggered { (newborn.id >> 32) as u32 } else { 0 };
                return emitter.settings.seed
                    ^ high.wrapping_mul(0x9E37_79B1)
                    ^ cycle().wrapping_mul(0x85EB_CA6B);
            }
            // A burst is its own budget, so that `index01` and `flat_disk` spread over it.
            BirthInput::Slot => {
                newborn.burst.map_or_else(|| (newborn.id % u64::from(budget)) as f32, |_| index as f32)
            }
            BirthInput::Budget => newborn.burst.map_or(budget, |_| count.max(2)) as f32,
            BirthInput::Time => newborn.clock as f32,
            BirthInput::Origin(axis) => newborn.site[axis as usize],
            BirthInput::Rotation(part) => newborn.pose.rotation[usize::from(part)],
            BirthInput::Velocity(axis) => newborn.velocity[axis as usize],
            BirthInput::BurstIndex => index as f32,
            BirthInput::BurstCount => count as f32,
            BirthInput::Cycle => cycle() as f32,
            BirthInput::Kept(slot) => {
                return newborn
                    .reborn
                    .map_or(0, |earlier| pool.get(Stages::carried_column(slot.into()), earlier));
            }
            BirthInput::Param(slot) => {
                let chosen = self.full.inbox.params[newborn.params.0..newborn.params.1]
                    .iter()
                    .rfind(|(chosen, _)| *chosen == slot);
                chosen.map_or_else(
                    || ppart_ir::param(&emitter.settings.params, slot.into()),
                    |&(_, value)| value,
                )
            }
        })
    }

    fn edit_newborns(&mut self, added: Range<usize>, mut edit: FirstEdit<'_>) {
        if self.full.hooks.0.is_none() && edit.is_none() {
            return;
        }
        for index in added {
            let mut particle = ParticleMut::new(self.emitter, index, None);
            self.full.hooks.0.iter().for_each(|hook| hook(&mut particle));
            edit.iter_mut().for_each(|edit| edit(&mut particle));
        }
    }
}
