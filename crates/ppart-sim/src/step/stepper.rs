//! Takes one emitter through a stretch, a tick at a time.

use std::iter;

use super::executor::{Context, Executor, Slice};
use crate::{
    clock::{Moment, Phase, Ramp, Run, RunKind, first_tick_from},
    path::EmitterPath,
    scratch::StepScratch,
    state::State,
};

/// An emitter in the middle of a frame.
pub(crate) struct Stepper<'a> {
    state: &'a mut State,
    particles: &'a mut dyn Executor,
    path: &'a EmitterPath<'a>,
    scratch: &'a mut StepScratch,
    /// The most particles that it may have alive.
    limit: usize,
}

impl<'a> Stepper<'a> {
    #[inline]
    pub fn new<'p: 'a>(
        state: &'a mut State,
        particles: &'a mut dyn Executor,
        path: &'a mut EmitterPath<'p>,
        scratch: &'a mut StepScratch,
    ) -> Self {
        state.aim(path, &mut scratch.values);
        let limit = particles.room().min(state.settings.max_particles as usize);
        Self { state, particles, path, scratch, limit }
    }

    /// Makes one call of the executor.
    #[inline]
    fn execute(&mut self, call: impl FnOnce(&mut dyn Executor, &mut Context<'_>)) {
        call(self.particles, &mut Context::new(self.state, self.path, self.limit, self.scratch));
    }

    /// Starts the frame, and forgets every particle and birth before the time `horizon`.
    /// Returns the time that the emitter has to be taken from.
    #[inline]
    pub fn begin(&mut self, horizon: f64) -> f64 {
        let (state, end) = (&mut *self.state, self.path.end());
        state.awaits_velocity |= state.timeline.phase == Phase::Ready && !state.settings.editable;
        state.awaits_velocity &= end == 0.0;
        if state.timeline.phase == Phase::Ready {
            state.timeline.phase = Phase::Playing;
        }
        if !self.path.is_at_rest() {
            Self::set_out(state, self.path);
        }
        if state.births.ramp().is_some() {
            Self::steer(state, self.path, &mut self.scratch.values);
        }
        state.timeline.time = end;
        state.listeners.iter_mut().for_each(|listeners| listeners.events.clear());
        if state.uniforms.is_invalid() {
            self.particles.uniforms_changed(&state.behavior);
            state.refresh_uniforms(self.path.end_pose(), &mut self.scratch.values);
        }
        if !self.path.is_at_rest() {
            self.execute(|particles, context| particles.begin_frame(context));
        }

        let State { timeline, births, .. } = self.state;
        let clock = horizon + timeline.head_start();
        if timeline.progress < clock {
            self.particles.remove_all();
            births.pass_over(clock.next_down(), timeline.head_start());
            births.drop_spent_arrivals();
            timeline.progress = clock;
        }
        if births.has_ended() { end } else { timeline.progress - timeline.head_start() }
    }

    /// Tells a ramp how the emitter moves in this frame.
    #[inline(never)]
    fn steer(state: &mut State, path: &EmitterPath<'_>, values: &mut Vec<u32>) {
        let travel = state.births.ramp().is_some_and(Ramp::counts_distance).then(|| path.travel(values));
        let epoch = state.timeline.head_start() + state.settings.start;
        state.births.steer(travel.map_or(0.0, |(_, clock)| clock), |ramp| {
            ramp.epoch = epoch;
            travel.is_some_and(|(travel, clock)| ramp.set_travel(travel, clock))
        });
    }

    /// Puts the emitter and its bounds where the frame ends.
    fn set_out(state: &mut State, path: &EmitterPath<'_>) {
        if path.is_in_effect() {
            state.motion.place_in_effect(path.at_end());
        }
        if let Some((bounds, margin)) = path.bounds().filter(|_| !state.has_own_bounds) {
            state.settings.bounds = Some(bounds);
            if std::mem::replace(&mut state.settings.bounds_margin, margin) != margin {
                state.uniforms.invalidate();
            }
        }
        state.timeline.set_out(path.departure().into(), path.base(path.end()).position.into());
    }

    /// Brings the particles to `time`.
    #[inline]
    pub fn run_to(&mut self, time: f64) {
        let (goal, vanishes) = self.state.goal(time);
        if self.can_reach(goal) {
            self.state.births.sort_queue();
            if self.state.behavior.is_ticked() { self.run_ticks(goal) } else { self.slice(goal, goal) }
        }
        self.end_stretch(vanishes);
    }

    /// The same for an emitter with no particles, without the ticks on the way: each birth gets there in one step.
    pub fn leap_to(&mut self, time: f64) {
        let (goal, vanishes) = self.state.goal(time);
        if self.can_reach(goal) && !vanishes {
            self.jump_to_tick(goal);
            self.slice(goal, goal);
        }
        self.end_stretch(vanishes);
    }

    fn can_reach(&self, clock: f64) -> bool {
        !self.state.births.has_ended() && clock >= self.state.timeline.progress
    }

    #[inline]
    fn end_stretch(&mut self, vanishes: bool) {
        if vanishes {
            self.state.births.end();
            self.particles.remove_all();
        }
        self.state.births.drop_spent_arrivals();
    }

    /// Ticks run ahead: as soon as the clock passes one, the next is computed, and frames look back from there. So a
    /// particle is never drawn inside a collider or where `kill` holds, and what a tick decides takes effect at its start.
    fn run_ticks(&mut self, goal: f64) {
        loop {
            if self.particles.len() == 0 {
                let State { timeline, births, .. } = &*self.state;
                self.jump_to_tick(births.upcoming(timeline.head_start()).clamp(timeline.progress, goal));
            }
            let forgotten = goal - self.state.behavior.tick_memory;
            if forgotten > self.state.timeline.tick().clock && self.particles.can_skip_ticks() {
                self.skip_ticks(forgotten);
            }
            let tick = self.state.timeline.tick().clock;
            self.slice(tick.min(goal), goal);
            if tick >= goal {
                break;
            }
            self.next_tick();
        }
    }

    /// Takes the particles to the first tick from `clock` on in one slice. Later ticks must replace all that they carry.
    #[cold]
    fn skip_ticks(&mut self, clock: f64) {
        self.jump_to_tick(clock);
        let tick = self.state.timeline.tick().clock;
        self.slice(tick, tick);
    }

    #[inline(always)]
    fn next_tick(&mut self) {
        let Moment { tick, clock, .. } = self.state.timeline.tick();
        self.execute(|particles, context| particles.before_tick(context));
        self.set_tick(tick + 1);
        self.execute(|particles, context| particles.tick(context, clock));
    }

    /// Goes to the first tick from `clock` on. It is for an emitter with no particles, which has nothing to tick on the way.
    pub fn jump_to_tick(&mut self, clock: f64) {
        let tick = first_tick_from(clock, self.state.behavior.tick_rate());
        if tick != self.state.timeline.tick().tick {
            self.set_tick(tick);
        }
    }

    /// The same for one that has had no ticks so far, or others.
    pub fn align_ticks(&mut self, clock: f64) {
        let home = self.path.departure().into();
        self.state.timeline.set_out(home, home);
        self.state.timeline.forget_tick();
        self.jump_to_tick(clock);
    }

    /// The emitter's pose at the tick is not known yet, so the tick reads the one at its start.
    #[inline(always)]
    fn set_tick(&mut self, tick: i64) {
        let (rate, timeline) = (self.state.behavior.tick_rate(), &mut self.state.timeline);
        let start = (tick - 1) as f64 / rate - timeline.head_start();
        let path = self.path.leg(((tick - 1) as f64 / rate).next_up(), &mut self.scratch.values);
        timeline.set_tick(
            tick,
            rate,
            path.pose(start, &mut self.scratch.values),
            path.base(start).position.into(),
        );
    }

    /// Takes the particles to the clock `until`, which is not past their tick, in a stretch that ends at `goal`.
    #[inline(always)]
    fn slice(&mut self, until: f64, goal: f64) {
        let slice =
            Slice { since: self.state.timeline.progress, until, is_last: until >= goal, is_pooled: false };
        self.execute(|particles, context| particles.begin_slice(context, slice));
        if self.state.births.upcoming(self.state.timeline.head_start()) <= until {
            self.take_all_births(slice);
        }
        self.state.timeline.progress = until;
    }

    fn take_all_births(&mut self, slice: Slice) {
        let (room, head_start) =
            (self.limit.saturating_sub(self.particles.len()), self.state.timeline.head_start());
        let mut born = 0;
        while let Some(run) = self.state.births.next_run(slice.until, room - born, head_start) {
            self.note_due(&run);
            born += run.count as usize;
            self.execute(|particles, context| particles.spawn(context, run));
        }
        if born > 0 {
            self.execute(|particles, context| particles.end_slice(context, slice, born));
        }
        self.scratch.dues.clear();
    }

    /// The time up to `time` at which a pool has to end its slice for this emitter: where it next ticks or ends.
    pub fn next_cut(&mut self, time: f64) -> f64 {
        let progress = self.state.timeline.progress;
        if self.state.births.has_ended() || progress > self.state.goal(time).0 {
            return time;
        } else if self.state.behavior.is_ticked() && !self.state.timeline.has_tick_from(progress) {
            self.jump_to_tick(progress);
        }
        let (until, timeline) = (self.state.slice_end(time), &self.state.timeline);
        if until < time + timeline.head_start() { timeline.first_time_at(until) } else { time }
    }

    /// The slice that a pool has cut at `time`, if the emitter has a part in it.
    fn pooled_slice(&self, time: f64) -> Option<Slice> {
        let (since, until) = (self.state.timeline.progress, self.state.slice_end(time));
        self.can_reach(until).then_some(Slice { since, until, is_last: true, is_pooled: true })
    }

    /// Starts that slice.
    pub fn open_slice(&mut self, cut: f64) {
        if let Some(slice) = self.pooled_slice(cut) {
            self.execute(|particles, context| particles.begin_slice(context, slice));
        }
    }

    /// Makes up to `room` of its next births in that slice, or skips them if there is none, and returns how many it made.
    /// It goes past the first instant only as far as the time `before`.
    pub fn take_births(&mut self, cut: f64, before: f64, room: usize) -> usize {
        let Some(slice) = self.pooled_slice(cut) else { return 0 };
        let State { births, timeline, .. } = &mut *self.state;
        let first = births.upcoming(timeline.head_start());
        let goes_on = room == 0 || births.is_steady_next(timeline.head_start());
        let last = if goes_on { (before.next_down() + timeline.head_start()).next_down() } else { first };
        let room = room.min(self.limit.saturating_sub(self.particles.len()));
        let Some(run) = births.next_run(last.min(slice.until).max(first), room, timeline.head_start()) else {
            return 0;
        };
        let born = run.count as usize;
        self.note_due(&run);
        self.execute(|particles, context| particles.spawn(context, run));
        self.execute(|particles, context| particles.end_slice(context, slice, born));
        self.scratch.dues.clear();
        born
    }

    /// Ends that slice, and says whether the emitter has got as far as it can by `time`.
    pub fn close_slice(&mut self, cut: f64, time: f64) -> bool {
        let (goal, vanishes) = self.state.goal(time);
        if let Some(slice) = self.pooled_slice(cut) {
            self.state.timeline.progress = slice.until;
            if self.state.behavior.is_ticked()
                && slice.until == self.state.timeline.tick().clock
                && slice.until < goal
            {
                self.next_tick();
            }
        }
        let has_arrived = self.state.births.has_ended() || self.state.timeline.progress >= goal;
        self.end_stretch(vanishes && has_arrived);
        has_arrived
    }

    /// Notes when a run's births are made, for the triggers that they may fire before the slice ends.
    #[inline]
    fn note_due(&mut self, run: &Run) {
        if !self.state.links().is_empty() {
            let due = if let RunKind::Burst { due, .. } = run.kind { due } else { f64::NEG_INFINITY };
            self.scratch.dues.extend(iter::repeat_n(due, run.count as usize));
        }
    }

    /// Puts the emitter at the end of its path, and says whether it has run out of particles and of births.
    #[inline]
    pub fn finish(&mut self) -> bool {
        self.state.motion.follow(self.path);
        self.state.motion.set_rested(self.path.is_still());
        // Only now is it known how far ahead the last tick is.
        if self.state.uniforms.is_stale() {
            self.state.refresh_uniforms(self.path.end_pose(), &mut self.scratch.values);
        }
        self.execute(|particles, context| particles.end_frame(context));

        let State { settings, timeline, births, listeners, .. } = self.state;
        listeners.iter_mut().for_each(|listeners| listeners.sort_events());
        let loops = settings.looping && !births.is_stopped();
        self.particles.len() == 0 && !loops && !births.upcoming(timeline.head_start()).is_finite()
    }
}
