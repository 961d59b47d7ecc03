//! Takes one full emitter through a stretch of time, a tick at a time.

use ppart_simd::{Simd, Task};

use super::{Course, Full, Moment};
use crate::{Emitter, motion::Pose, pool::LIFETIME, scratch::StepScratch};

/// Where nothing watches the dead, they may ride along for this many ticks before they are removed.
const TICKS_A_SWEEP: i64 = 8;

/// An emitter in the middle of a frame, with its full state set beside it.
pub(super) struct Stepper<'a> {
    pub emitter: &'a mut Emitter,
    pub full: &'a mut Full,
    pub course: Course<'a>,
    pub scratch: &'a mut StepScratch,
    /// The most particles that it may have alive.
    pub limit: usize,
    /// The clock at the end of the stretch.
    pub goal: f64,
    /// Its pose, if that is the same all through the frame.
    still_pose: Option<Pose>,
}

impl Emitter {
    pub(super) fn stepping<R>(
        &mut self,
        course: Course<'_>,
        scratch: &mut StepScratch,
        work: impl FnOnce(&mut Stepper<'_>) -> R,
    ) -> R {
        self.full_mut();
        let mut full = self.full.take().expect("it has just been made full");
        let course = Course { mirrored: full.dress.mirrored, ..course };
        let still_pose = course.is_still().then(|| course.pose(course.end, &mut scratch.frame_values));
        let room = self.remote.as_ref().map_or(usize::MAX, |remote| remote.room());
        let (limit, goal) = (room.min(self.settings.max_particles as usize), self.clock());
        let result =
            work(&mut Stepper { emitter: self, full: &mut full, course, scratch, limit, goal, still_pose });
        self.full = Some(full);
        result
    }
}

impl Stepper<'_> {
    pub fn pose(&mut self, time: f64) -> Pose {
        self.still_pose.unwrap_or_else(|| self.course.pose(time, &mut self.scratch.frame_values))
    }

    pub fn moment(&self, clock: f64, pose: Pose) -> Moment {
        let time = (clock - self.emitter.head_start - self.emitter.settings.start) as f32;
        Moment { clock, time, pose, tick: self.full.tick.tick, ahead: (self.full.tick.clock - clock) as f32 }
    }

    /// Forgets every particle and every birth before `time`.
    pub fn skip_to(&mut self, time: f64) {
        let clock = time + self.emitter.head_start;
        if self.full.progress < clock {
            self.emitter.remove_particles();
            self.goal = f64::INFINITY;
            self.pass_over(clock.next_down());
            self.full.inbox.keep_what_waits();
            self.full.progress = clock;
        }
    }

    /// Brings the particles to `time`.
    pub fn run_to(&mut self, time: f64) {
        let (emitter, clock) = (&*self.emitter, time + self.emitter.head_start);
        let end = emitter
            .settings
            .end
            .map_or(f64::INFINITY, |end| end + (emitter.settings.start + emitter.head_start));
        self.goal = clock.min(end).min(self.full.dress.faded_at() + emitter.head_start);
        if !self.full.ended && self.goal >= self.full.progress {
            self.full.inbox.sort();
            self.run_slices();
        }
        if self.goal < clock || self.goal == end || time == self.full.dress.faded_at() {
            (self.full.stopped, self.full.ended) = (true, true);
            self.emitter.remove_particles();
            self.full.inbox.clear();
        }
        self.full.inbox.keep_what_waits();
    }

    fn run_slices(&mut self) {
        if !self.emitter.behavior.is_ticked() {
            return self.slice(self.goal, true);
        }
        let (facts, settings) = (&self.emitter.behavior.facts, &self.emitter.settings);
        let is_strict = facts.features.watched
            || facts.features.editable
            || settings.skip_when_full
            || self.limit < settings.max_particles as usize;
        loop {
            if self.emitter.alive() == 0 {
                self.jump_to_tick(self.upcoming().clamp(self.full.progress, self.goal));
            }
            let Moment { clock, tick, .. } = self.full.tick;
            self.slice(clock.min(self.goal), is_strict || clock >= self.goal || tick % TICKS_A_SWEEP == 0);
            if clock >= self.goal {
                break;
            }
            if self.emitter.remote.is_some() { self.tick_remotely() } else { self.tick() }
        }
    }

    /// Takes the particles to `clock`, which is not past their tick. The dead stay unless it `sweeps`.
    fn slice(&mut self, clock: f64, sweeps: bool) {
        if self.emitter.remote.is_some() {
            return self.slice_remotely(clock);
        }
        if sweeps {
            self.report(0..self.emitter.pool.len(), self.full.progress, clock, true);
            self.remove_dead(clock);
        }
        let old = self.emitter.pool.len();
        self.admit(clock);
        let new = old..self.emitter.pool.len();
        self.report(new.clone(), f64::NEG_INFINITY, clock, true);
        let (behavior, oldest) = (&self.emitter.behavior, new.clone().next());
        let may_have_died = behavior.may_die_young()
            || oldest.is_some_and(|oldest| {
                (clock - self.emitter.birth_time(oldest)) as f32 >= behavior.facts.timing.lifetime_min
            });
        if sweeps && may_have_died && new.into_iter().any(|index| self.is_dead(index, clock)) {
            self.remove_dead(clock);
        }
        self.full.progress = clock;
    }

    pub fn is_dead(&self, index: usize, clock: f64) -> bool {
        self.emitter.pool.number(LIFETIME, index) < (clock - self.emitter.birth_time(index)) as f32
    }

    fn remove_dead(&mut self, clock: f64) {
        struct RemoveDead<'a>(&'a mut Emitter, f64);

        impl Task for RemoveDead<'_> {
            type Output = ();

            #[inline(always)]
            fn run<S: Simd>(self, simd: S) {
                let Self(emitter, clock) = self;
                let vectors = if emitter.behavior.may_die_young() {
                    emitter.pool.len().div_ceil(S::WIDTH)
                } else {
                    emitter.mortal_vectors(clock, S::WIDTH)
                };
                emitter.remove_dead_among(simd, clock, vectors);
            }
        }

        self.emitter.behavior.isa.dispatch(RemoveDead(self.emitter, clock));
    }
}
