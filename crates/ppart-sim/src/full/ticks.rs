//! The fixed ticks of a profile with step keys.
//!
//! Ticks run ahead: as soon as the clock passes one, the next is computed, and frames look back from there. So a
//! particle is never drawn inside a collider or where `kill` holds, and what a tick decides takes effect at its start.

use std::ops::Range;

use ppart_ir::Role;
use ppart_simd::{Simd, Task};

use super::{Moment, ParticleMut, moment::blocks, step::Stepper};
use crate::{Emitter, behavior::TickAge, pool::LIFETIME, scratch::Registers};

/// Takes some particles through a tick.
struct Update<'a> {
    emitter: &'a mut Emitter,
    particles: Range<usize>,
    moment: &'a Moment,
    age: TickAge,
    registers: &'a mut Registers,
}

impl Task for Update<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Self { emitter, particles, moment, age, registers } = self;
        let behavior = emitter.behavior.clone();
        let registers = registers.at_least(behavior.registers);
        for block in emitter.pool.blocks(particles) {
            for (update, kernel) in behavior.tick(age) {
                let outputs = emitter.run_pass(
                    simd,
                    (&update.pass, kernel),
                    block.clone(),
                    (moment, age == TickAge::Zero),
                    registers,
                );
                for (&column, output) in update.columns.iter().zip(outputs) {
                    store(simd, &mut emitter.pool.column_mut(column)[block.clone()], &output.0);
                }
            }
        }
    }
}

/// Fills `lanes` from the start of a register. At this size it is faster than a call to `memcpy`.
#[inline(always)]
fn store<S: Simd>(simd: S, lanes: &mut [u32], register: &[u32]) {
    let (whole, rest) = lanes.split_at_mut(lanes.len() / (4 * S::WIDTH) * (4 * S::WIDTH));
    for (to, from) in whole.chunks_exact_mut(4 * S::WIDTH).zip(register.chunks_exact(4 * S::WIDTH)) {
        let words = [0, 1, 2, 3].map(|vector| simd.load(&from[vector * S::WIDTH..]));
        for (vector, word) in words.into_iter().enumerate() {
            simd.store(&mut to[vector * S::WIDTH..], word);
        }
    }
    if !rest.is_empty() {
        rest.copy_from_slice(&register[whole.len()..][..rest.len()]);
    }
}

impl Stepper<'_> {
    fn tick_rate(&self) -> f64 {
        self.emitter.behavior.facts.timing.tick_rate.into()
    }

    /// The first tick that is not before `clock`.
    pub fn tick_at(&self, clock: f64) -> i64 {
        let estimate = (clock * self.tick_rate()).floor() as i64 - 1;
        (estimate..estimate + 4).find(|&tick| tick as f64 / self.tick_rate() >= clock).unwrap_or(estimate)
    }

    /// The emitter's pose after the tick is not known yet, so the tick reads the one at `known`.
    pub fn set_tick(&mut self, tick: i64, known: f64) {
        let (clock, pose) = (tick as f64 / self.tick_rate(), self.pose(known - self.emitter.head_start));
        self.full.tick = Moment { tick, ahead: 0.0, ..self.moment(clock, pose) };
    }

    /// For an empty pool, which has nothing to tick on the way.
    pub fn jump_to_tick(&mut self, clock: f64) {
        self.set_tick(self.tick_at(clock), clock);
    }

    /// Takes every particle from the tick that the clock has reached to the next.
    pub fn tick(&mut self) {
        let (now, all) = (self.full.tick.clock, 0..self.emitter.pool.len());
        if let Some(hook) = &self.full.hooks.1 {
            let (seconds, moment) = (self.tick_rate().recip() as f32, self.full.tick);
            all.clone()
                .for_each(|index| hook(&mut ParticleMut::new(self.emitter, index, Some(&moment)), seconds));
        }
        self.set_tick(self.full.tick.tick + 1, now);
        self.update(all.clone(), TickAge::Whole);
        self.settle(all.clone(), now);
        if self.emitter.behavior.facts.timing.recycles {
            self.recycle(all, now);
        }
    }

    /// Takes newborns to the tick that the others are at. None is recycled before the next, so that cannot go on for ever.
    pub fn first_tick(&mut self, added: Range<usize>) {
        // Those that are born on the tick have no way to go.
        let is_early = |&index: &usize| self.emitter.birth_time(index) < self.full.tick.clock;
        let on_tick = added.clone().rfind(is_early).map_or(added.start, |last| last + 1);
        let has_trail = self.emitter.behavior.facts.timing.trail_points > 0;
        self.update(if has_trail { added.start } else { on_tick }..added.end, TickAge::Zero);
        self.update(added.start..on_tick, TickAge::Part);
        self.settle(added, f64::NEG_INFINITY);
    }

    fn update(&mut self, particles: Range<usize>, age: TickAge) {
        if particles.is_empty() {
            return;
        }
        let (isa, registers) = (self.emitter.behavior.isa, &mut self.scratch.births);
        isa.dispatch(Update { emitter: self.emitter, particles, moment: &self.full.tick, age, registers });
    }

    /// The next of `particles` whose carried value with this role is `wanted`.
    pub fn find(&self, particles: &mut Range<usize>, role: Role, wanted: f32) -> Option<usize> {
        let column = self.emitter.pool.table().column(self.emitter.behavior.stages.column(role)?);
        // Looking at a run at a time lets the compiler use vectors.
        let has = |run: &[u32]| run.iter().fold(false, |found, &word| found | (word == wanted.to_bits()));
        let run = particles.start + 16 * column[particles.clone()].chunks(16).position(has)?;
        let index = (run..particles.end).find(|&index| column[index] == wanted.to_bits())?;
        particles.start = index + 1;
        Some(index)
    }

    /// Acts on the collisions and kills of a tick that began at `start`, or at each particle's birth if that is later.
    fn settle(&mut self, mut particles: Range<usize>, start: f64) {
        self.report_collisions(particles.clone(), start);
        while let Some(index) = self.find(&mut particles, Role::Fate, Role::KILLED) {
            let age = ((start - self.emitter.birth_time(index)) as f32).max(self.emitter.delay(index));
            let pool = &mut self.emitter.pool;
            pool.set(LIFETIME, index, pool.number(LIFETIME, index).min(age.next_down()).to_bits());
        }
    }

    fn recycle(&mut self, all: Range<usize>, now: f64) {
        for mut block in blocks(all) {
            let mut slots = arrayvec::ArrayVec::<usize, { ppart_ir::BLOCK }>::new();
            while let Some(index) = self.find(&mut block, Role::Fate, Role::RECYCLED) {
                slots.extend((!self.is_dead(index, now)).then_some(index));
            }
            let first = self.emitter.pool.len();
            for &index in &slots {
                let mut newborn = self.newborn(now, None);
                (newborn.id, newborn.reborn) = (self.emitter.birth_number(index), Some(index));
                if self.emitter.behavior.facts.features.triggered {
                    newborn.site = [0, 1, 2].map(|axis| f32::from_bits(self.emitter.pose_word(axis, index)));
                }
                self.scratch.newborns.push(newborn);
            }
            self.flush_newborns(None);
            self.report(first..first + slots.len(), f64::NEG_INFINITY, now, false);
            self.emitter.pool.move_last_to(&slots);
        }
    }
}
