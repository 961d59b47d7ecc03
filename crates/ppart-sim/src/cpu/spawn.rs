//! Turns runs of births into particles, a block at a time.

use std::ops::Range;

use arrayvec::ArrayVec;
use ppart_ir::{BLOCK, Posture, Register, Role};
use ppart_simd::{Simd, Task};

use super::{
    edit::{ParticleMut, SpawnHook},
    report::Reporter,
    tick::tick_newborns,
};
use crate::{
    clock::{Run, RunKind},
    feed::{self, BirthContext},
    path::EmitterPath,
    scratch::StepScratch,
    step::Context,
    store::{Birth, Extra, InBurst, LOOK_AHEAD, Newborn, Store},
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
                if first_id != first_number || id_step != 1 || self.context.births.ramp().is_some() {
                    self.store.store_ids();
                }
                let behavior = self.context.inputs.behavior;
                if self.context.path.is_still() || !behavior.births_read_pose {
                    self.spawn_alike(first_id, first_number, count as usize);
                } else {
                    self.spawn_along_path(first_id, first_number, count as usize);
                }
            }
            RunKind::Burst { clock, due, size, source } => {
                self.store.store_bursts();
                let first = self.context.late_newborn(first_id, clock, due).asked_by(
                    source.as_ref(),
                    self.context.births,
                    self.context.path,
                );
                self.expect(&first);
                for index in 0..count {
                    self.queue(Newborn { id: id(index), burst: Some(InBurst { index, size }), ..first });
                }
            }
        }
    }

    /// Adds steady births that the birth kernel tells apart only by their ids and times. Where the profile allows, it computes some that are not
    /// due yet, and later calls only have to admit them.
    #[inline]
    fn spawn_alike(&mut self, mut id: u64, mut number: u64, mut count: usize) {
        self.flush();
        while count > 0 {
            let prepared = match self.store.prepared_from(id) {
                0 => self.prepare_steady(id, number, count),
                prepared => prepared,
            };
            let admitted = count.min(prepared);
            let added = self.store.admit(admitted);
            self.place(added.clone(), number);
            self.welcome(added, None);
            id = id.wrapping_add(admitted as u64 * self.context.births.id_step());
            number += admitted as u64;
            count -= admitted;
        }
    }

    /// Gives steady births their poses, from this number in the schedule on.
    #[inline]
    fn place(&mut self, added: Range<usize>, first_number: u64) {
        let Context { inputs, births, path, .. } = *self.context;
        let clock = |index: usize| births.schedule().birth_time(first_number + (index - added.start) as u64);
        if path.is_still() {
            self.store.set_birthplace(added.clone(), path.end_pose(), || clock(added.end - 1));
        } else if inputs.behavior.leaves_particles_behind {
            for first in added.clone().step_by(EmitterPath::SAMPLES) {
                let clocks: ArrayVec<f64, { EmitterPath::SAMPLES }> =
                    (first..added.end).take(EmitterPath::SAMPLES).map(clock).collect();
                let mut index = first;
                path.sample(
                    &clocks,
                    false,
                    inputs.behavior.isa,
                    &mut self.context.scratch.values,
                    |clock, pose, _| {
                        self.store.set_birthplace(index..index + 1, &pose, || clock);
                        index += 1;
                    },
                );
            }
        }
    }

    /// Prepares about `due` steady births, and returns how many.
    #[inline(never)]
    fn prepare_steady(&mut self, first_id: u64, first_number: u64, due: usize) -> usize {
        let fewest =
            if self.context.inputs.behavior.births_are_foreseeable && self.context.births.ramp().is_none() {
                LOOK_AHEAD
            } else {
                1
            };
        let (schedule, id_step) = (self.context.births.schedule(), self.context.births.id_step());
        let count = due.clamp(fewest, BLOCK);
        let clocks: ArrayVec<f64, BLOCK> =
            (first_number..).take(count).map(|number| schedule.birth_time(number)).collect();
        let rest = &match self.context.inputs.behavior.births_read_pose {
            true => self.context.newborn(first_id, clocks[0]),
            false => Newborn::new(first_id, clocks[0], *self.store.pose(), [0.0; 3]),
        };
        let birth = |(index, &clock): (usize, &f64)| Birth {
            id: first_id.wrapping_add(index as u64 * id_step),
            clock,
            rest,
        };
        self.prepare(clocks.iter().enumerate().map(birth), rest.pose.posture());
        count
    }

    #[inline(never)]
    fn spawn_along_path(&mut self, mut id: u64, first_number: u64, count: usize) {
        let Context { inputs, births, path, .. } = *self.context;
        let (share, end) = (inputs.settings.inherit_velocity, first_number + count as u64);
        for first in (first_number..end).step_by(EmitterPath::SAMPLES) {
            let clocks: ArrayVec<f64, { EmitterPath::SAMPLES }> = (first..end)
                .take(EmitterPath::SAMPLES)
                .map(|number| births.schedule().birth_time(number))
                .collect();
            if self.context.scratch.newborns.len() + clocks.len() > BLOCK {
                self.flush();
            }
            let StepScratch { newborns, values, .. } = self.context.scratch;
            let first = newborns.len();
            path.sample(&clocks, share != 0.0, inputs.behavior.isa, values, |clock, pose, velocity| {
                let inherited = if share == 0.0 { velocity } else { velocity.map(|part| part * share) };
                newborns.push(Newborn::new(id, clock, pose, inherited));
                id = id.wrapping_add(births.id_step());
            });
            for newborn in &newborns[first..] {
                self.store.expect(newborn);
            }
            self.context.scratch.posture = self.context.scratch.posture.max(Some(path.posture()));
        }
        if self.context.scratch.newborns.len() == BLOCK {
            self.flush();
        }
    }

    #[inline(always)]
    fn queue(&mut self, newborn: Newborn) {
        self.context.scratch.newborns.push(newborn);
        if self.context.scratch.newborns.len() == BLOCK {
            let posture = self.context.scratch.posture;
            self.flush();
            // The rest of its run may follow.
            self.context.scratch.posture = posture;
        }
    }

    /// Gets ready for births with the pose and the site of this one, before they are queued.
    #[inline(always)]
    fn expect(&mut self, newborn: &Newborn) {
        self.store.expect(newborn);
        self.context.scratch.posture = self.context.scratch.posture.max(Some(newborn.pose.posture()));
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
        self.expect(&newborn);
        self.context.scratch.newborns.push(newborn);
        self.add_queued(Some(edit));
        self.report_newborns(self.store.len() - 1..self.store.len(), clock);
    }

    /// Starts the next cycle of each particle that the present tick has recycled, at the clock `start` of that tick.
    /// None of those is recycled again before the next tick, so that cannot go on for ever.
    pub fn recycle(&mut self, start: f64) {
        let (behavior, len) = (self.context.inputs.behavior, self.store.len());
        for mut block in (0..len).step_by(BLOCK).map(|first| first..len.min(first + BLOCK)) {
            let mut recycled = ArrayVec::<usize, BLOCK>::new();
            while let Some(index) =
                self.store.find(behavior.isa, &mut block, behavior.fate_column, Role::RECYCLED)
            {
                recycled.extend((!self.store.is_dead(index, start)).then_some(index));
            }
            if recycled.is_empty() {
                continue;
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
                self.expect(&newborn);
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
        let posture = self.context.scratch.posture.take().unwrap_or(Posture::Stretched);
        self.prepare(newborns.iter().map(Newborn::birth), posture);
        let count = newborns.len();
        newborns.clear();
        self.context.scratch.newborns = newborns;
        let added = self.store.admit(count);
        self.welcome(added, edit);
    }

    /// Computes every column of up to a block of births.
    #[inline]
    fn prepare<'b>(&mut self, newborns: impl ExactSizeIterator<Item = Birth<'b>> + Clone, posture: Posture) {
        struct Keep<'a>(&'a mut Store, &'a [Register]);

        impl Task for Keep<'_> {
            type Output = ();

            #[inline(always)]
            fn run<S: Simd>(self, simd: S) {
                self.0.set_kernel_columns(simd, self.1);
            }
        }

        let Context { inputs, births, role, limit, .. } = *self.context;
        let behavior = inputs.behavior;
        self.store.prepare(newborns.clone(), (role.flow.peak(&behavior.facts.timing) as usize).min(limit));
        let registers = self.context.scratch.registers.at_least(behavior.kernels.registers);
        let (budget, queued_params) = (births.schedule().budget, births.queued_params());
        let context = BirthContext { inputs, store: self.store, budget, queued_params };
        let outputs = feed::births(context, newborns, posture, registers);
        behavior.isa.dispatch(Keep(self.store, outputs));
    }

    /// Lets the game edit newborns, and brings them to the present tick.
    #[inline]
    fn welcome(&mut self, added: Range<usize>, mut edit: Option<&mut dyn FnMut(&mut ParticleMut<'_>)>) {
        let behavior = self.context.inputs.behavior;
        if self.hook.is_some() || edit.is_some() {
            for index in added.clone() {
                let pose = self
                    .context
                    .path
                    .pose_on_clock(self.store.birth_time(index), &mut self.context.scratch.values);
                let mut particle = ParticleMut::at_birth(behavior, self.store, index, &pose);
                self.hook.iter().for_each(|hook| hook(&mut particle));
                edit.iter_mut().for_each(|edit| edit(&mut particle));
            }
        }
        if behavior.is_ticked() {
            tick_newborns(self.store, self.context, added);
        }
    }
}
