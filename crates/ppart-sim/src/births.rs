//! Adds the particles that a step brings.

use std::ops::Range;

use ppart_ir::{BLOCK, BirthFeed, BirthInput, FrameInput, Io, Register, Table};

use crate::{
    Emitter,
    pool::{LOOK_AHEAD, Remembered},
    scratch::Registers,
};

impl Emitter {
    /// Adds the particles born during a step from `step.start` to `step.end` on the clock.
    pub(crate) fn add_births(&mut self, step: Range<f64>, registers: &mut Registers) {
        let due = self.schedule.first_after(step.end).min(self.last_number());

        // A long step skips those who would be dead by its end.
        let horizon = step.end - self.behavior.memory();
        if self.next_birth < horizon {
            self.next_number = self.schedule.first_after(horizon).min(due);
            self.pool.discard_prepared();
        }

        let room = (self.settings.max_particles as usize).saturating_sub(self.pool.len());
        let admitted = due.min(self.next_number + room as u64);
        while self.next_number < admitted {
            let wanted = (admitted - self.next_number) as usize;
            if self.pool.prepared() == 0 {
                let foreseeable = self.behavior.births_are_foreseeable && !self.is_laying_trail();
                self.prepare(wanted.clamp(if foreseeable { LOOK_AHEAD } else { 1 }, BLOCK), &step, registers);
            }
            let count = wanted.min(self.pool.prepared());
            self.pool.admit(count);
            self.next_number += count as u64;
        }
        if admitted < due {
            self.skipped_births += due - admitted;
            self.next_number = due;
            self.pool.discard_prepared();
        }
        self.next_birth = self.upcoming_birth();
    }

    /// The number of the first steady birth that never happens. The schedule must not be silent.
    #[inline]
    pub(crate) fn last_number(&self) -> u64 {
        match (self.settings.looping, self.settings.duration) {
            (true, _) => u64::MAX,
            (false, None) => self.schedule.budget.into(),
            (false, Some(duration)) => self.schedule.first_after(duration.min(self.time_limit).next_down()),
        }
    }

    /// When the next steady birth is, or infinity if there will be none.
    #[inline]
    pub(crate) fn upcoming_birth(&self) -> f64 {
        if self.schedule.is_silent() || self.next_number >= self.last_number() {
            f64::INFINITY
        } else {
            self.schedule.birth_time(self.next_number)
        }
    }

    /// Computes the next `count` births into the pool's prepared lanes.
    fn prepare(&mut self, count: usize, step: &Range<f64>, registers: &mut Registers) {
        self.pool.prepare(count, self.schedule.budget as usize);
        let mut times = [0.0; BLOCK];
        let times = &mut times[..count];
        fill(times, |lane| self.schedule.birth_time(self.next_number + lane as u64));
        if self.pool.remembered() >= Remembered::Time {
            (self.pool.len()..).zip(&*times).for_each(|(index, &time)| self.pool.set_birth_time(index, time));
        }
        let (numbers, first_number) = (self.pool.number_column(), self.next_number as u32);
        fill(self.pool.prepared_mut(numbers), |lane| first_number.wrapping_add(lane as u32));
        self.prepare_poses(times, step);

        let registers = registers.at_least(self.behavior.registers);
        self.feed_births(times, registers);
        self.run_birth_stage(count, registers);
    }

    /// Runs the birth kernel on registers that have been fed, and stores its outputs in the prepared lanes.
    pub(crate) fn run_birth_stage(&mut self, count: usize, registers: &mut [Register]) {
        let behavior = &*self.behavior;
        behavior.birth.run(Io {
            lanes: count,
            stored: Table::default(),
            registers,
            params: &self.settings.params,
        });
        let stage = &behavior.stages.birth;
        for (column, register) in
            registers[stage.first_output()..][..stage.outputs().len()].iter().enumerate()
        {
            self.pool.prepared_mut(column).copy_from_slice(&register.0[..count]);
        }
    }

    /// Spreads the births along the emitter's path.
    fn prepare_poses(&mut self, times: &[f64], step: &Range<f64>) {
        let (from, to) = (self.motion.from, self.motion.to);
        let columns = self.pool.pose_columns();
        if from == to || step.is_empty() || columns.is_empty() {
            columns.zip(to.words()).for_each(|(column, word)| self.pool.prepared_mut(column).fill(word));
            return;
        }
        let mut poses = [[0; 7]; BLOCK];
        let poses = &mut poses[..times.len()];
        fill(poses, |lane| {
            from.towards(&to, ((times[lane] - step.start) / (step.end - step.start)) as f32).words()
        });
        for (part, column) in columns.enumerate() {
            fill(self.pool.prepared_mut(column), |lane| poses[lane][part]);
        }
    }

    fn feed_births(&self, times: &[f64], registers: &mut [Register]) {
        let budget = self.schedule.budget;
        let prepared = |column| &self.pool.table().column(column)[self.pool.len()..][..times.len()];
        for (feed, register) in self.behavior.stages.birth_feeds.iter().zip(registers) {
            let lanes = &mut register.0[..times.len()];
            match *feed {
                BirthFeed::Uniform(index) => lanes.fill(self.uniforms[index]),
                BirthFeed::Input(BirthInput::Number) => {
                    lanes.copy_from_slice(prepared(self.pool.number_column()))
                }
                BirthFeed::Frame(FrameInput::Time) => {
                    fill(lanes, |lane| ((times[lane] - self.head_start) as f32).to_bits())
                }
                BirthFeed::Input(BirthInput::Seed) => lanes.fill(self.settings.seed),
                BirthFeed::Input(BirthInput::Budget) => lanes.fill((budget as f32).to_bits()),
                BirthFeed::Input(BirthInput::Time) => fill(lanes, |lane| (times[lane] as f32).to_bits()),
                BirthFeed::Input(BirthInput::Slot) => {
                    let slots =
                        ((self.next_number % u64::from(budget)) as u32..budget).chain((0..budget).cycle());
                    lanes.iter_mut().zip(slots).for_each(|(lane, slot)| *lane = (slot as f32).to_bits());
                }
                BirthFeed::Input(BirthInput::Origin(axis)) => {
                    match self.pool.pose_columns().nth(axis as usize) {
                        Some(column) => lanes.copy_from_slice(prepared(column)),
                        None => lanes.fill(self.motion.to.position[axis as usize].to_bits()),
                    }
                }
                BirthFeed::Frame(_) | BirthFeed::Input(_) => {
                    unreachable!("only a full emitter reads {feed:?}")
                }
            }
        }
    }
}

#[inline]
fn fill<T>(lanes: &mut [T], value: impl Fn(usize) -> T) {
    lanes.iter_mut().enumerate().for_each(|(index, lane)| *lane = value(index));
}
