//! Takes full emitters through a frame together: one on its own, or all of an effect's.
//!
//! A long frame skips whatever can have no bearing on its end, and takes the rest in stretches, so that neither its
//! time nor its memory grows with the distance.

use ppart_asset::EffectPlan;

use super::{Course, arrivals::Arrival, step::Stepper};
use crate::{Emitter, EmitterError, playback::Phase, scratch::StepScratch};

/// The most ticks or stretches in one call: an hour at 60 a second.
const MAX_SLICES: f64 = 216_000.0;

/// The most that all the particles together may be ticked in one call.
const MAX_WORK: f64 = 2e9;

/// A tick of more operations than this counts as several.
const OPERATIONS_A_TICK: f64 = 500.0;

/// An emitter, and each of its triggers, costs as much as this many particles even while it has none.
const UPKEEP: f64 = 20.0;

/// The shortest stretch, and the one for a fixed pool, whose room depends on when it is counted.
const STRETCH: f64 = 0.25;
const POOL_STRETCH: f64 = 1.0 / 30.0;

/// A fixed pool that overflows depends on all its past. This much of that is replayed.
const POOL_LOOKBACK: f64 = 60.0;

/// An effect, and its params as they are now.
pub(crate) type Script<'a> = Option<(&'a EffectPlan, &'a [f32])>;

/// How a frame is to be taken.
#[derive(Clone, Copy)]
pub(crate) struct Route {
    end: f64,
    /// The time of the first birth that any prewarmed emitter makes.
    earliest: f64,
    stretch: f64,
    extra_lookback: f64,
}

impl Route {
    /// For a frame that ends at the time `end`, and starts afresh if it `restarts`. Fails if that is too much work,
    /// or needs memory that cannot be had.
    pub fn new<M: AsRef<Emitter>>(
        members: &[M],
        script: Script<'_>,
        end: f64,
        restarts: bool,
    ) -> Result<Self, EmitterError> {
        let fulls = || {
            members
                .iter()
                .map(M::as_ref)
                .filter(|emitter| emitter.settings.active)
                .filter_map(|emitter| Some((emitter, emitter.full.as_deref()?)))
        };
        let mut route = Self { end, earliest: 0.0, stretch: STRETCH, extra_lookback: 0.0 };
        let (mut overflows, mut total) = (false, 0.0);
        for (emitter, full) in fulls() {
            let (timing, peak) =
                (&emitter.behavior.facts.timing, full.role.flow.peak(&emitter.behavior.facts.timing));
            route.earliest = route.earliest.min(-emitter.head_start);
            let never_dies = timing.lifetime_min.is_infinite() && members.len() == 1;
            route.stretch =
                route.stretch.max(if never_dies { f64::INFINITY } else { f64::from(timing.span()) / 4.0 });
            overflows |= peak > emitter.settings.max_particles.into();
            total += peak;
        }
        let pool = script.and_then(|(plan, _)| plan.max_particles);
        if overflows || pool.is_some_and(|most| total > most.into()) {
            (route.stretch, route.extra_lookback) = (POOL_STRETCH, POOL_LOOKBACK);
        }
        let (mut work, mut bytes) = (0.0, 0.0);
        for (emitter, full) in fulls() {
            let (behavior, settings) = (&emitter.behavior, &emitter.settings);
            let reached = if restarts { f64::NEG_INFINITY } else { full.progress - emitter.head_start };
            let seconds = end.min(settings.end.map_or(end, |last| last + settings.start))
                - reached.max(route.horizon(full.role.lookback));
            let pace = route.stretch.recip().max(if behavior.is_ticked() {
                behavior.facts.timing.tick_rate.into()
            } else {
                0.0
            });
            let alive = full.role.flow.within(seconds.min(behavior.memory()))
                + if restarts { 0.0 } else { emitter.alive() as f64 };
            let room = f64::from(pool.unwrap_or(u32::MAX).min(settings.max_particles));
            let weight = (behavior.tick_operations as f64 / OPERATIONS_A_TICK).max(1.0);
            let upkeep = UPKEEP * (1 + full.role.links.len()) as f64;
            work += seconds.max(0.0) * pace * (alive.min(room) * weight + upkeep);
            // An ordinary frame is never refused for its work.
            if seconds > 1.0 && (seconds * pace > MAX_SLICES || work > MAX_WORK) {
                return Err(EmitterError::TooMuchToReplay { seconds });
            }

            let timing = &behavior.facts.timing;
            let piles_up = seconds > 1.0 && timing.lifetime_min.is_infinite() && !behavior.may_die_young();
            let held = full.role.flow.peak(timing).max(if piles_up { alive } else { 0.0 });
            let is_over = !restarts && (full.ended || emitter.is_finished());
            let growth = if is_over { 0 } else { emitter.bytes_to_hold(held.min(room) as u32) };
            if growth > 0 && behavior.facts.features.triggered {
                // Each birth is in an outbox and then in an inbox, and both grow by doubling.
                let arrivals = full.role.flow.within(route.stretch).min(room * full.role.sources as f64);
                bytes += arrivals * (3 * size_of::<Arrival>()) as f64;
            }
            bytes += growth as f64;
        }
        EmitterError::require_memory(bytes as u64)?;
        Ok(route)
    }

    /// Births before this time do not matter to an emitter with this lookback.
    fn horizon(&self, lookback: f64) -> f64 {
        (self.end - lookback - self.extra_lookback).max(self.earliest)
    }

    /// Takes the frame, and says whether every emitter has run out of particles and of births.
    pub fn take<M: AsMut<Emitter>>(
        &self,
        members: &mut [M],
        script: Script<'_>,
        course: Course<'_>,
        scratch: &mut StepScratch,
    ) -> bool {
        let course_of = |index: usize| Course {
            part: script.map(|(plan, params)| (&plan.parts[index], params)),
            ..course
        };
        let (order, most) =
            script.map_or((&[0][..], None), |(plan, _)| (&plan.step_order, plan.max_particles));
        let mut time = self.end;
        for (index, emitter) in
            members.iter_mut().map(M::as_mut).enumerate().filter(|(_, emitter)| emitter.settings.active)
        {
            time = time.min(emitter.stepping(course_of(index), scratch, |stepper| stepper.begin(self)));
        }
        let mut alive: usize = members.iter_mut().map(|member| member.as_mut().alive()).sum();
        loop {
            time = self.end.min(time + self.stretch);
            for &index in order {
                self.aim_links(members, index, most);
                let emitter = members[index].as_mut();
                let others = alive - emitter.alive();
                if emitter.settings.active {
                    emitter.stepping(course_of(index), scratch, |stepper| {
                        stepper.limit = stepper
                            .limit
                            .min(most.map_or(usize::MAX, |most| (most as usize).saturating_sub(others)));
                        stepper.run_to(time);
                    });
                }
                alive = others + emitter.alive();
                deliver(members, index);
            }
            if time >= self.end {
                break;
            }
        }
        let mut is_over = true;
        for (index, emitter) in
            members.iter_mut().map(M::as_mut).enumerate().filter(|(_, emitter)| emitter.settings.active)
        {
            is_over &= emitter.stepping(course_of(index), scratch, |stepper| stepper.finish());
            emitter.show(scratch);
        }
        is_over
    }

    /// Tells an emitter's links which births their targets have a use for.
    fn aim_links<M: AsMut<Emitter>>(&self, members: &mut [M], index: usize, most: Option<u32>) {
        for link in 0..members[index].as_mut().full_mut().role.links.len() {
            let target = members[index].as_mut().full_mut().role.links[link].trigger.target;
            let target = members.get_mut(target).map(M::as_mut).filter(|target| target.settings.active);
            let aim = target.map_or((0, 0.0), |target| {
                let room = target.settings.max_particles.min(most.unwrap_or(u32::MAX));
                (room.into(), self.horizon(target.full_mut().role.lookback))
            });
            let link = &mut members[index].as_mut().full_mut().role.links[link];
            (link.room, link.horizon) = aim;
        }
    }
}

/// Hands what an emitter's particles have caused to its sub-emitters.
fn deliver<M: AsMut<Emitter>>(members: &mut [M], index: usize) {
    let mut links = std::mem::take(&mut members[index].as_mut().full_mut().role.links);
    for link in &mut links {
        match members.get_mut(link.trigger.target).map(M::as_mut).filter(|target| target.settings.active) {
            Some(target) => target.full_mut().inbox.collect(&mut link.outbox),
            None => link.outbox.clear(),
        }
    }
    members[index].as_mut().full_mut().role.links = links;
}

impl Stepper<'_> {
    /// Gets ready for a frame, and returns the time that it has to be taken from.
    fn begin(&mut self, route: &Route) -> f64 {
        let (course, pose) = (self.course, self.pose(self.course.end));
        let emitter = &mut *self.emitter;
        if emitter.phase == Phase::Ready {
            (emitter.phase, emitter.next_birth) = (Phase::Playing, emitter.upcoming_birth());
        }
        if emitter.alive() == 0 {
            emitter.motion.shown = pose;
        }
        if let Some((part, _)) = course.part {
            emitter.motion.scale = std::array::from_fn(|axis| course.scale[axis] * part.scale[axis]);
            if !self.full.dress.has_own_bounds {
                emitter.settings.bounds = course.bounds();
            }
        }
        emitter.time = course.end;
        self.full.events.clear();
        self.full.moment = self.moment(self.emitter.clock(), pose);
        if self.emitter.uniforms_are_stale {
            self.emitter.evaluate_uniforms(&self.full.moment, &mut self.scratch.frame_values);
        }
        self.skip_to(route.horizon(self.full.role.lookback));
        if self.full.ended { route.end } else { self.full.progress - self.emitter.head_start }
    }

    /// Puts the emitter at the end of its course, and says whether it has run out of particles and of births.
    fn finish(&mut self) -> bool {
        let (pose, emitter) = (self.full.moment.pose, &mut *self.emitter);
        let needed = emitter.motion.shown.needed_beside(&pose);
        if emitter.behavior.leaves_particles_behind
            && !emitter.pool.is_empty()
            && emitter.pool.remembered() < needed
        {
            emitter.remember(needed);
        }
        if self.course.part.is_some() {
            emitter.motion.to = pose;
        }
        (emitter.motion.from, emitter.motion.shown) = (emitter.motion.to, pose);
        self.full.moment = self.moment(self.emitter.clock(), pose);
        if self.emitter.remote.is_some() {
            self.record_frame();
        }
        self.full
            .events
            .sort_unstable_by(|a, b| a.time.total_cmp(&b.time).then((a.id, a.kind).cmp(&(b.id, b.kind))));
        let may_emit = self.emitter.settings.looping && !self.full.stopped || self.upcoming().is_finite();
        self.emitter.alive() == 0 && !may_emit
    }
}

impl AsRef<Self> for Emitter {
    fn as_ref(&self) -> &Self {
        self
    }
}

impl AsMut<Self> for Emitter {
    fn as_mut(&mut self) -> &mut Self {
        self
    }
}

impl Emitter {
    /// Plans a frame of a full emitter that plays on its own.
    pub(crate) fn route(&self, end: f64, restarts: bool) -> Result<Route, EmitterError> {
        Route::new(std::slice::from_ref(self), None, end, restarts)
    }

    /// Takes a full emitter that plays on its own to `time`, and draws it into its own buffer.
    #[inline(never)]
    pub(crate) fn step_full(&mut self, time: f64, scratch: &mut StepScratch) {
        // Whoever chose the time has checked that it is not too far.
        let Some(route) = self.route(time, false).ok().filter(|_| self.settings.active) else { return };
        if self.phase == Phase::Ready {
            self.motion.start();
        }
        let course = Course::new(&self.motion, self.time, time);
        let is_over = route.take(std::slice::from_mut(self), None, course, scratch);
        self.phase = self.phase.next(is_over);
        if self.phase == Phase::JustFinished {
            self.release();
        }
    }
}
