//! Takes the emitters of an ensemble through a frame together.

use std::mem;

use super::{
    executor::Member,
    plan::{Ensemble, StepPlan},
    stepper::Stepper,
};
use crate::{path::EmitterPath, scratch::StepScratch};

/// While a pool may be full, a trigger hands on this many times what its target could hold in one slice, and as many again
/// as [`SPARE_FIRINGS`]. The target then picks the earliest, so the limit only guards against absurd rates.
const OVERSUPPLY: u64 = 16;
const SPARE_FIRINGS: u64 = 1 << 16;

/// Some emitters in the middle of a frame.
pub(super) struct Stage<'a, M> {
    pub members: &'a mut [M],
    pub ensemble: Ensemble<'a>,
    plan: &'a StepPlan,
    path: EmitterPath<'a>,
    pub scratch: &'a mut StepScratch,
}

/// Takes a frame along the `path` of whatever the game moves. Says whether every emitter has run out of particles and
/// of births. `done` gets each active one as soon as it is through, while its particles are still in the cache.
#[inline(always)]
pub(crate) fn take_frame<M: Member>(
    members: &mut [M],
    ensemble: Ensemble<'_>,
    plan: &StepPlan,
    path: EmitterPath<'_>,
    scratch: &mut StepScratch,
    done: impl FnMut(&mut M, &mut StepScratch),
) -> bool {
    let mut stage = Stage { members, ensemble, plan, path, scratch };
    if stage.path.is_first_move() {
        stage.rewind_for_velocity();
    } else if plan.is_ordinary() {
        return stage.run_each_through(done);
    }
    stage.run_in_stretches(done)
}

impl<M: Member> Stage<'_, M> {
    /// There is none for an inactive emitter.
    #[inline(always)]
    pub fn stepper(&mut self, index: usize) -> Option<Stepper<'_>> {
        self.path.set_in_effect(self.ensemble.place_of(index));
        let (state, particles) = self.members[index].parts();
        state.settings.active.then(|| Stepper::new(state, particles, &mut self.path, self.scratch))
    }

    /// Takes a frame of one stretch, in which no emitter has to wait for another that comes after it.
    fn run_each_through(&mut self, mut done: impl FnMut(&mut M, &mut StepScratch)) -> bool {
        let (plan, mut is_over) = (self.plan, true);
        for &index in self.ensemble.order() {
            self.aim_links(index, false);
            if let Some(stepper) = &mut self.stepper(index) {
                stepper.begin(f64::NEG_INFINITY);
                stepper.run_to(plan.end());
                is_over &= stepper.finish();
                done(&mut self.members[index], self.scratch);
            }
            deliver(self.members, index);
        }
        is_over
    }

    /// Takes any other frame.
    #[inline(never)]
    fn run_in_stretches(&mut self, mut done: impl FnMut(&mut M, &mut StepScratch)) -> bool {
        let plan = self.plan;
        let (mut time, mut has_pool) = (plan.end(), self.ensemble.max_particles().is_some());
        for index in 0..self.members.len() {
            let state = self.members[index].parts().0;
            has_pool |= state.settings.skip_when_full;
            let horizon = plan.horizon(state);
            time = self.stepper(index).map_or(time, |mut stepper| time.min(stepper.begin(horizon)));
        }

        loop {
            let (from, to) = (time, plan.stretch_from(time));
            if !(has_pool && self.run_pool(from, to)) {
                self.run_to(to);
            }
            time = to;
            if time >= plan.end() {
                break;
            }
        }
        let mut is_over = true;
        for index in 0..self.members.len() {
            if let Some(has_run_out) = self.stepper(index).as_mut().map(Stepper::finish) {
                is_over &= has_run_out;
                done(&mut self.members[index], self.scratch);
            }
        }
        is_over
    }

    /// Takes each emitter to `time` in turn, parents first.
    fn run_to(&mut self, time: f64) {
        for &index in self.ensemble.order() {
            self.aim_links(index, false);
            if let Some(mut stepper) = self.stepper(index) {
                stepper.run_to(time);
            }
            deliver(self.members, index);
        }
    }

    /// Takes them from one time to another together if a pool may be full on the way, and says whether it may.
    fn run_pool(&mut self, from: f64, to: f64) -> bool {
        let mut ledger = mem::take(&mut self.scratch.ledger);
        let may_fill = ledger.may_fill(self, from, to);
        if may_fill {
            ledger.run_to(self, to);
        }
        self.scratch.ledger = ledger;
        may_fill
    }

    /// A first frame of no length cannot know what velocity its particles inherit. They have not moved yet, so the frame
    /// that does know makes them again.
    #[cold]
    fn rewind_for_velocity(&mut self) {
        let (mut inherits, mut can_rewind) = (false, true);
        for (state, _) in
            self.members.iter_mut().map(Member::parts).filter(|(state, _)| state.settings.active)
        {
            inherits |= state.settings.inherit_velocity != 0.0;
            can_rewind &= state.awaits_velocity;
        }
        for (state, particles) in
            self.members.iter_mut().map(Member::parts).filter(|_| inherits && can_rewind)
        {
            state.rewind();
            particles.restart(state);
        }
    }

    /// Tells an emitter's triggers which births their targets have a use for.
    #[inline]
    pub fn aim_links(&mut self, index: usize, is_pooled: bool) {
        for link in 0..self.members[index].parts().0.links().len() {
            let target = self.members[index].parts().0.links()[link].trigger().target;
            let target = self.members.get_mut(target).map(|target| target.parts().0);
            let (room, horizon) = target.filter(|target| target.settings.active).map_or((0, 0.0), |target| {
                let room = u64::from(self.ensemble.room_of(target));
                (if is_pooled { room * OVERSUPPLY + SPARE_FIRINGS } else { room }, self.plan.horizon(target))
            });
            self.members[index].parts().0.links()[link].aim(room, horizon);
        }
    }
}

/// Hands the births that an emitter's particles have caused to its sub-emitters.
#[inline]
pub(super) fn deliver(members: &mut [impl Member], index: usize) {
    let Some(mut listeners) = members[index].parts().0.listeners.take() else { return };
    for link in &mut listeners.links {
        let target = members.get_mut(link.trigger().target).map(|target| target.parts().0);
        match target.filter(|target| target.settings.active) {
            Some(target) => target.births.queue().append(link.outbox()),
            None => link.outbox().clear(),
        }
    }
    members[index].parts().0.listeners = Some(listeners);
}
