//! Turns runs of births into particles, a block at a time.

use std::ops::Range;

use arrayvec::ArrayVec;
use ppart_ir::{BLOCK, Io, Role, Table};

use super::{
    edit::{ParticleMut, SpawnHook},
    report::Reporter,
    tick::tick_newborns,
};
use crate::{
    clock::{Run, RunKind},
    feed::{self, BirthContext},
    step::Context,
    store::{Extra, InBurst, LOOK_AHEAD, Newborn, Store},
};

/// Adds particles to one store.
///
/// Births wait in a queue until they fill a block, so that many small runs share one run of the birth kernel.
/// [`flush`](Self::flush) adds those that are left.
pub(super) struct Spawner<'a, 'c> {
    pub store: &'a mut Store,
    pub context: &'a mut Context<'c>,
    pub hook: Option<&'a SpawnHook>,
}

impl Spawner<'_, '_> {
    #[inline]
    pub fn spawn(&mut self, Run { first_id, count, kind }: Run) {
        let id_step = self.context.births.id_step();
        let id = move |index: u32| first_id.wrapping_add(u64::from(index) * id_step);
        match kind {
            RunKind::Steady { first_number } => {
                if first_id != first_number || id_step != 1 {
                    self.store.store_ids();
                }
                let behavior = self.context.inputs.behavior;
                if self.context.path.is_still() || !behavior.births_read_pose {
                    self.spawn_in_one_place(first_id, first_number, count as usize);
                } else {
                    self.spawn_along_path(id, first_number, count);
                }
            }
            RunKind::Burst { clock, size, source, .. } => {
                self.store.store_bursts();
                let first = self.context.newborn(first_id, clock).asked_by(
                    source.as_ref(),
                    self.context.births,
                    self.context.path,
                );
                self.queue((0..count).map(|index| Newborn {
                    id: id(index),
                    burst: Some(InBurst { index, size }),
                    ..first
                }));
            }
        }
    }

    /// Adds steady births that differ only in their ids and times. Where the profile allows, it computes some that are not
    /// due yet, and later calls only have to admit them.
    #[inline]
    fn spawn_in_one_place(&mut self, mut id: u64, mut number: u64, mut count: usize) {
        self.flush();
        while count > 0 {
            let prepared = match self.store.prepared_from(id) {
                0 => self.prepare_steady(id, number, count),
                prepared => prepared,
            };
            let admitted = count.min(prepared);
            self.admit(admitted, None);
            id = id.wrapping_add(admitted as u64 * self.context.births.id_step());
            number += admitted as u64;
            count -= admitted;
        }
    }

    /// Prepares about `due` steady births, and returns how many.
    #[inline(never)]
    fn prepare_steady(&mut self, first_id: u64, first_number: u64, due: usize) -> usize {
        let fewest = if self.context.inputs.behavior.births_are_foreseeable { LOOK_AHEAD } else { 1 };
        let (schedule, id_step) = (self.context.births.schedule(), self.context.births.id_step());
        let mut clocks = [0.0; BLOCK];
        let clocks = &mut clocks[..due.clamp(fewest, BLOCK)];
        (first_number..).zip(&mut *clocks).for_each(|(number, clock)| *clock = schedule.birth_time(number));
        let first = self.context.newborn(first_id, clocks[0]);
        let newborn = |(index, &clock): (usize, &f64)| Newborn {
            id: first_id.wrapping_add(index as u64 * id_step),
            clock,
            burst: None,
            reborn: None,
            ..first
        };
        self.prepare(clocks.iter().enumerate().map(newborn));
        clocks.len()
    }

    #[inline(never)]
    fn spawn_along_path(&mut self, id: impl Fn(u32) -> u64, first_number: u64, count: u32) {
        for index in 0..count {
            let clock = self.context.births.schedule().birth_time(first_number + u64::from(index));
            let newborn = self.context.newborn(id(index), clock);
            self.queue([newborn].into_iter());
        }
    }

    #[inline]
    fn queue(&mut self, mut newborns: impl ExactSizeIterator<Item = Newborn>) {
        while newborns.len() > 0 {
            let queue = &mut self.context.scratch.newborns;
            queue.extend(newborns.by_ref().take(BLOCK - queue.len()));
            if queue.len() == BLOCK {
                self.flush();
            }
        }
    }

    /// Adds the births that are waiting in the queue.
    #[inline]
    pub fn flush(&mut self) {
        if !self.context.scratch.newborns.is_empty() {
            self.add_queued(None);
        }
    }

    /// Adds one particle at `clock`, which the game then edits.
    pub fn add_one(&mut self, id: u64, clock: f64, edit: &mut dyn FnMut(&mut ParticleMut<'_>)) {
        let newborn = self.context.newborn(id, clock);
        self.context.scratch.newborns.push(newborn);
        self.add_queued(Some(edit));
        self.report_newborns(self.store.len() - 1..self.store.len(), clock);
    }

    /// Starts the next cycle of each particle that the present tick has recycled, at the clock `start` of that tick.
    /// None of those is recycled again before the next tick, so that cannot go on for ever.
    pub fn recycle(&mut self, start: f64) {
        let (behavior, len) = (self.context.inputs.behavior, self.store.len());
        let fates = behavior.stages.column(Role::Fate);
        for mut block in (0..len).step_by(BLOCK).map(|first| first..len.min(first + BLOCK)) {
            let mut recycled = ArrayVec::<usize, BLOCK>::new();
            while let Some(index) = self.store.find(&mut block, fates, Role::RECYCLED) {
                recycled.extend((!self.store.is_dead(index, start)).then_some(index));
            }
            for &index in &recycled {
                let mut newborn = Newborn {
                    cycle: self.store.extra(Extra::Cycle, index).wrapping_add(1),
                    reborn: Some(index),
                    ..self.context.newborn(self.store.id(index), start)
                };
                if behavior.facts.features.triggered {
                    newborn.site = self.store.birthplace(index).position;
                }
                self.context.scratch.newborns.push(newborn);
            }
            self.flush();
            self.report_newborns(len..len + recycled.len(), start);
            self.store.move_last_to(&recycled);
        }
    }

    fn report_newborns(&mut self, newborns: Range<usize>, clock: f64) {
        if let Some(reporter) = Reporter::new(self.store, self.context) {
            reporter.appearances(newborns, clock);
        }
    }

    #[inline(never)]
    fn add_queued(&mut self, edit: Option<&mut dyn FnMut(&mut ParticleMut<'_>)>) {
        let mut newborns = std::mem::take(&mut self.context.scratch.newborns);
        self.prepare(newborns.iter().copied());
        let count = newborns.len();
        newborns.clear();
        self.context.scratch.newborns = newborns;
        self.admit(count, edit);
    }

    /// Computes every column of up to a block of births.
    #[inline]
    fn prepare(&mut self, newborns: impl ExactSizeIterator<Item = Newborn> + Clone) {
        let Context { inputs, births, role, limit, .. } = *self.context;
        let (behavior, lanes) = (inputs.behavior, newborns.len());
        self.store.prepare(newborns.clone(), (role.flow.peak(&behavior.facts.timing) as usize).min(limit));

        let registers = self.context.scratch.registers.at_least(behavior.registers);
        let (budget, queued_params) = (births.schedule().budget, births.queued_params());
        feed::births(BirthContext { inputs, store: self.store, budget, queued_params }, newborns, registers);
        behavior.birth.run(Io {
            lanes,
            stored: Table::default(),
            registers,
            params: &inputs.settings.params,
        });
        let stage = &behavior.stages.birth;
        self.store.set_kernel_columns(&registers[stage.first_output()..][..stage.outputs().len()]);
    }

    /// Makes prepared births live, lets the game edit them, and brings them to the present tick.
    #[inline]
    fn admit(&mut self, count: usize, mut edit: Option<&mut dyn FnMut(&mut ParticleMut<'_>)>) {
        let (added, behavior) = (self.store.admit(count), self.context.inputs.behavior);
        if self.hook.is_some() || edit.is_some() {
            for index in added.clone() {
                let mut particle = ParticleMut::at_birth(behavior, self.store, index);
                self.hook.iter().for_each(|hook| hook(&mut particle));
                edit.iter_mut().for_each(|edit| edit(&mut particle));
            }
        }
        if behavior.is_ticked() {
            tick_newborns(self.store, self.context, added);
        }
    }
}
