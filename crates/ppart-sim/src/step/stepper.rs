//! Takes one emitter through a stretch, a tick at a time.

use std::iter;

use super::executor::{Context, Executor, Slice};
use crate::{
    clock::{Phase, Run, RunKind, first_tick_from},
    path::EmitterPath,
    scratch::StepScratch,
    state::State,
};

/// An emitter in the middle of a frame.
pub(crate) struct Stepper<'a> {
    state: &'a mut State,
    particles: &'a mut dyn Executor,
    path: EmitterPath<'a>,
    scratch: &'a mut StepScratch,
    /// The most particles that it may have alive.
    limit: usize,
}

impl<'a> Stepper<'a> {
    pub fn new(
        state: &'a mut State,
        particles: &'a mut dyn Executor,
        path: EmitterPath<'a>,
        scratch: &'a mut StepScratch,
    ) -> Self {
        let path = state.own_path(path, &mut scratch.values);
        let limit = particles.room().min(state.settings.max_particles as usize);
        Self { state, particles, path, scratch, limit }
    }

    /// Makes one call of the executor.
    #[inline]
    fn execute(&mut self, call: impl FnOnce(&mut dyn Executor, &mut Context<'_>)) {
        call(self.particles, &mut Context::new(self.state, &self.path, self.limit, self.scratch));
    }

    /// Starts the frame, and forgets every particle and birth before the time `horizon`.
    /// Returns the time that the emitter has to be taken from.
    pub fn begin(&mut self, horizon: f64) -> f64 {
        let (state, end) = (&mut *self.state, self.path.end());
        let pose = self.path.pose(end, &mut self.scratch.values);
        if state.timeline.phase == Phase::Ready {
            state.timeline.phase = Phase::Playing;
        }
        if self.path.is_in_effect() {
            state.motion.place_in_effect(pose);
        }
        if let Some((bounds, margin)) = self.path.bounds().filter(|_| !state.has_own_bounds) {
            state.settings.bounds = Some(bounds);
            state.settings.bounds_margin = margin;
        }
        state.timeline.set_out(self.path.departure().into(), self.path.base(end).position.into());
        state.timeline.time = end;
        state.listeners.iter_mut().for_each(|listeners| listeners.events.clear());
        if state.uniforms.is_stale() {
            state.refresh_uniforms(
                &state.timeline.moment(state.timeline.clock(), pose),
                &mut self.scratch.values,
            );
        }
        self.execute(|particles, context| particles.begin_frame(context, pose));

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

    /// Brings the particles to `time`, with no more than `room` of them alive.
    pub fn run_to(&mut self, time: f64, room: usize) {
        self.limit = self.limit.min(room);
        let State { settings, timeline, appearance, .. } = &*self.state;
        let (head_start, faded_at) = (timeline.head_start(), appearance.faded_at());
        let clock = time + head_start;
        let end = settings.end.map_or(f64::INFINITY, |end| end + (settings.start + head_start));
        let goal = clock.min(end).min(faded_at + head_start);
        if !self.state.births.has_ended() && goal >= timeline.progress {
            self.state.births.sort_queue();
            if self.state.behavior.is_ticked() { self.run_ticks(goal) } else { self.slice(goal, goal) }
        }
        if goal < clock || goal == end || time == faded_at {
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
            let tick = *self.state.timeline.tick();
            self.slice(tick.clock.min(goal), goal);
            if tick.clock >= goal {
                break;
            }
            self.execute(|particles, context| particles.before_tick(context));
            self.set_tick(tick.tick + 1, tick.clock);
            self.execute(|particles, context| particles.tick(context, tick.clock));
        }
    }

    /// Goes to the first tick from `clock` on. It is for an emitter with no particles, which has nothing to tick on the way.
    pub fn jump_to_tick(&mut self, clock: f64) {
        self.set_tick(first_tick_from(clock, self.state.behavior.tick_rate()), clock);
    }

    /// The emitter's pose at the tick is not known yet, so the tick reads the one at the clock `known`.
    fn set_tick(&mut self, tick: i64, known: f64) {
        let pose = self.path.pose_on_clock(known, &mut self.scratch.values);
        let home = self.path.base(known - self.state.timeline.head_start()).position;
        self.state.timeline.set_tick(tick, self.state.behavior.tick_rate(), pose, home.into());
    }

    /// Takes the particles to the clock `until`, which is not past their tick, in a stretch that ends at `goal`.
    fn slice(&mut self, until: f64, goal: f64) {
        let slice = Slice { since: self.state.timeline.progress, until, is_last: until >= goal };
        self.execute(|particles, context| particles.begin_slice(context, slice));
        let (room, head_start) =
            (self.limit.saturating_sub(self.particles.len()), self.state.timeline.head_start());
        let mut born = 0;
        while let Some(run) = self.state.births.next_run(until, room - born, head_start) {
            self.note_due(&run);
            born += run.count as usize;
            self.execute(|particles, context| particles.spawn(context, run));
        }
        self.execute(|particles, context| particles.end_slice(context, slice, born));
        self.scratch.dues.clear();
        self.state.timeline.progress = until;
    }

    /// Notes when a run's births are made, for the triggers that they may fire before the slice ends.
    fn note_due(&mut self, run: &Run) {
        if !self.state.links().is_empty() {
            let due = if let RunKind::Burst { due, .. } = run.kind { due } else { f64::NEG_INFINITY };
            self.scratch.dues.extend(iter::repeat_n(due, run.count as usize));
        }
    }

    /// Puts the emitter at the end of its path, and says whether it has run out of particles and of births.
    pub fn finish(&mut self) -> bool {
        let pose = self.path.pose(self.path.end(), &mut self.scratch.values);
        self.state.motion.follow(&self.path);
        self.execute(|particles, context| particles.end_frame(context, pose));

        let State { settings, timeline, births, listeners, .. } = self.state;
        listeners.iter_mut().for_each(|listeners| listeners.sort_events());
        let loops = settings.looping && !births.is_stopped();
        self.particles.len() == 0 && !loops && !births.upcoming(timeline.head_start()).is_finite()
    }
}
