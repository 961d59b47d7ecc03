//! All of an emitter that does not depend on where its particles are.

use std::sync::Arc;

use glam::Vec3;
use ppart_asset::{EmitterSettings, Flow, Param, Sort, expected_rate};

use crate::{
    appearance::{Appearance, is_white},
    behavior::Behavior,
    clock::{Births, Link, MAX_TIME, Phase, Ramp, Schedule, Timeline},
    error::{EmitterError, non_negative},
    event::Listeners,
    feed::{Inputs, Uniforms},
    frame::Style,
    path::{EmitterPath, Motion, Pose},
    points::Points,
    settings,
};

/// What an emitter needs to know of the others in its effect.
#[derive(Clone, Copy, Debug)]
pub(crate) struct EffectRole {
    /// Nothing that is born longer ago than this has any bearing on the present, here or in its sub-emitters.
    pub lookback: f64,
    /// Its births in round numbers, with those that others cause.
    pub flow: Flow,
    /// Its effect may have more particles than the effect's `max_particles` lets it.
    pub is_crowded: bool,
}

#[derive(educe::Educe)]
#[educe(Clone)]
pub(crate) struct State {
    pub behavior: Arc<Behavior>,
    pub settings: EmitterSettings,
    pub timeline: Timeline,
    pub births: Births,
    pub motion: Motion,
    pub uniforms: Uniforms,
    pub points: Points,
    pub appearance: Appearance,
    pub role: EffectRole,
    pub listeners: Option<Box<Listeners>>,
    /// The game has set the bounds, so they no longer follow an effect.
    pub has_own_bounds: bool,
    /// It has taken only frames of no length, so its particles could still be made again with a velocity to inherit.
    pub awaits_velocity: bool,
    /// Whether its frames can take the short way through `step::simple`. Any call that needs more clears it for good.
    pub is_simple: bool,
}

impl State {
    /// That of an emitter on its own, at the origin. Fails if a setting is out of range.
    pub fn new(behavior: Arc<Behavior>, mut settings: EmitterSettings) -> Result<Self, EmitterError> {
        settings::check(&settings)?;
        settings.params.extend(Param::defaults(&behavior.facts.params).skip(settings.params.len()));
        let timing = &behavior.facts.timing;
        let schedule = Schedule::new(
            expected_rate(&settings, settings.spawn_rate),
            timing.span(),
            settings.max_particles,
            settings.skip_when_full,
        )?;
        let flow = Flow::scheduled(&settings, timing);
        if !settings.bursts.is_empty()
            && !settings.skip_when_full
            && flow.peak(timing) > settings.max_particles.into()
        {
            return Err(EmitterError::BadSetting {
                reason: "the bursts need more than max_particles; raise that, or set skip_when_full",
            });
        }
        let mut births = Births::new(schedule, &settings);
        if settings.spawn_per_distance > 0.0 {
            births.follow(Ramp::new(&settings), timing.span().into());
        }
        Ok(Self {
            timeline: Timeline::new(&settings, timing),
            births,
            points: Points::default(),
            motion: Motion::STILL,
            uniforms: Uniforms::new(&behavior),
            appearance: Appearance::default(),
            role: EffectRole { lookback: behavior.memory(), flow, is_crowded: false },
            listeners: behavior.facts.features.watched.then(Box::default),
            has_own_bounds: false,
            awaits_velocity: false,
            is_simple: behavior.is_simple && are_simple(&settings),
            behavior,
            settings,
        })
    }

    /// Goes back to before the first frame. What the game has set stays, apart from a stop or a fade.
    pub fn restart(&mut self) {
        self.timeline.restart();
        self.motion.set_rested(false);
        self.births.restart();
        self.appearance.cancel_fade();
        self.listeners.iter_mut().for_each(|listeners| listeners.clear());
    }

    /// The same, before a jump to `time`. A stop or a fade stays if the jump lands after it.
    pub fn restart_for(&mut self, time: f64) {
        let (stopped_at, appearance) = (self.births.last_clock(), self.appearance);
        let (stays_stopped, head_start) =
            (time + self.timeline.head_start() >= stopped_at, self.timeline.head_start());
        self.restart();
        if stays_stopped {
            self.births.stop_at(stopped_at + (self.timeline.head_start() - head_start));
        }
        if appearance.has_begun_to_fade(time) {
            self.appearance = appearance;
        }
    }

    /// Goes back to before a first frame that had no length, with all that the game has asked for since it began.
    pub fn rewind(&mut self) {
        let requests = std::mem::take(&mut self.births.queue().first_requests);
        self.restart_for(0.0);
        requests.into_iter().for_each(|(count, pose)| self.births.request(self.settings.start, count, pose));
    }

    /// Stops its births at the time when another's were stopped, if they were.
    pub fn stop_with(&mut self, other: &Self) {
        let lead = self.timeline.head_start() - other.timeline.head_start();
        self.births.stop_at(other.births.last_clock() + lead);
    }

    /// Queues the game's own burst, where the emitter was last put.
    pub fn burst(&mut self, count: u32) {
        let pose = self.pose();
        self.is_simple = false;
        self.births.request(self.timeline.time.max(self.settings.start), count, pose);
        if self.timeline.time == 0.0 && self.births.queue().first_requests.len() < EmitterSettings::MAX_BURSTS
        {
            self.births.queue().first_requests.push((count, pose));
        } else if self.timeline.time == 0.0 {
            self.awaits_velocity = false;
        }
    }

    /// The clock that its particles can be brought to by `time`, and whether they vanish there.
    #[inline]
    pub fn goal(&self, time: f64) -> (f64, bool) {
        let (head_start, faded_at) = (self.timeline.head_start(), self.appearance.faded_at());
        let end = self.settings.end.map_or(f64::INFINITY, |end| end + (self.settings.start + head_start));
        let last = end.min(faded_at + head_start);
        (last.min(time + head_start), last <= time + head_start)
    }

    /// The clock at the end of its slice, if that is cut short at `time`.
    pub fn slice_end(&self, time: f64) -> f64 {
        let goal = self.goal(time).0;
        if self.behavior.is_ticked() { goal.min(self.timeline.tick().clock) } else { goal }
    }

    /// The time of its next birth, if that is in such a slice.
    pub fn next_birth_by(&mut self, time: f64) -> Option<f64> {
        self.births.sort_queue();
        let (clock, until) = (self.births.upcoming(self.timeline.head_start()), self.slice_end(time));
        let is_open = self.settings.active && !self.births.has_ended() && until >= self.timeline.progress;
        (is_open && clock <= until).then(|| self.timeline.first_time_at(clock))
    }

    #[inline]
    pub fn inputs(&self) -> Inputs<'_> {
        Inputs {
            behavior: &self.behavior,
            settings: &self.settings,
            params: self.points.or(&self.settings.params),
            timeline: &self.timeline,
            bounds_follow: self.bounds_follow(),
            uniforms: self.uniforms.words(),
        }
    }

    /// Brings the uniforms up to date for a frame that ends in `pose`. `values` is working memory.
    #[inline]
    pub fn refresh_uniforms(&mut self, pose: &Pose, values: &mut Vec<u32>) {
        let (bounds_follow, moment) =
            (self.bounds_follow(), self.timeline.moment(self.timeline.clock(), pose));
        let Self { behavior, settings, timeline, uniforms, points, .. } = self;
        uniforms.refresh(
            Inputs {
                behavior,
                settings,
                params: points.or(&settings.params),
                timeline,
                bounds_follow,
                uniforms: &[],
            },
            &moment,
            values,
        );
    }

    /// Whether its bounds move with an effect.
    #[inline]
    pub fn bounds_follow(&self) -> bool {
        self.motion.pose_in_effect().is_some() && !self.has_own_bounds
    }

    /// Where it was last put. One on its own is not mirrored yet.
    #[inline]
    pub fn pose(&self) -> Pose {
        self.motion.pose_in_effect().copied().unwrap_or_else(|| self.behavior.posing.alone(self.motion.to()))
    }

    /// Makes its own path of that of whatever the game moves. `values` is working memory.
    #[inline]
    pub fn aim(&self, path: &mut EmitterPath<'_>, values: &mut Vec<u32>) {
        let (posing, mirrored) = (self.behavior.posing, self.appearance.is_mirrored());
        path.prepare(posing, mirrored, self.timeline.head_start(), self.motion.in_effect(), values);
    }

    /// The same, as a copy.
    pub fn own_path<'a>(&self, mut path: EmitterPath<'a>, values: &mut Vec<u32>) -> EmitterPath<'a> {
        self.aim(&mut path, values);
        path
    }

    /// Moves all that it knows of the world.
    pub fn shift_origin(&mut self, offset: Vec3) {
        self.motion.shift(offset);
        self.timeline.shift_origin(offset);
        self.births.shift_origin(offset);
        self.uniforms.invalidate();
        if let Some(bounds) = &mut self.settings.bounds {
            bounds.min += offset;
            bounds.max += offset;
        }
    }

    pub fn style(&self) -> Style<'_> {
        Style::of(&self.behavior, &self.settings, &self.appearance, self.motion.to().position[2])
    }

    /// Its triggers.
    #[inline]
    pub fn links(&mut self) -> &mut [Link] {
        self.listeners.as_deref_mut().map_or(&mut [], |listeners| &mut listeners.links)
    }

    #[inline]
    pub fn has_started(&self) -> bool {
        self.timeline.phase != Phase::Ready
    }

    /// Refuses a time that the clock cannot reach, from where it is or after it `restarts`.
    #[inline]
    pub fn check_time(&self, time: f64, restarts: bool) -> Result<(), EmitterError> {
        let limit =
            if restarts { self.births.schedule().restarted().limit() } else { self.births.time_limit() };
        // Where the rate sets the limit, the births of any prewarming count towards it.
        let limit = if limit < MAX_TIME { limit - self.timeline.head_start().max(0.0) } else { limit };
        let limit = match self.births.ramp().filter(|ramp| ramp.has_formula()) {
            Some(_) => limit.min(
                Ramp::LONGEST_JUMP
                    + if restarts || !self.has_started() {
                        -self.timeline.head_start()
                    } else {
                        self.timeline.time
                    },
            ),
            None => limit,
        };
        if time > limit { Err(EmitterError::TooLate { time, limit }) } else { Ok(()) }
    }

    /// The schedule for a spawn rate and an emission scale, if the settings allow it.
    pub fn schedule_for(&self, spawn_rate: f32, scale: f32) -> Result<Schedule, EmitterError> {
        non_negative("the emission scale", scale.into())?;
        non_negative("spawn_rate", spawn_rate.into())?;
        let EmitterSettings { max_particles, skip_when_full, .. } = self.settings;
        Schedule::new(
            expected_rate(&self.settings, spawn_rate) * scale,
            self.behavior.facts.timing.span(),
            max_particles,
            skip_when_full,
        )
    }

    /// Changes the rate from now on. `schedule` is what [`schedule_for`](Self::schedule_for) gave for these numbers.
    pub fn set_emission(&mut self, spawn_rate: f32, scale: f32, schedule: Schedule) {
        self.settings.spawn_rate = spawn_rate;
        self.births.set_emission(
            spawn_rate,
            schedule,
            scale,
            self.has_started().then(|| self.timeline.clock()),
        );
        self.estimate_flow();
    }

    /// The clock up to which its births have been made.
    pub fn births_made_until(&self) -> f64 {
        if self.has_started() { self.timeline.clock() } else { f64::NEG_INFINITY }
    }

    /// Changes the count of each of its bursts from now on.
    pub fn set_burst_counts(&mut self, counts: impl Iterator<Item = u32>) {
        let clock = self.births_made_until();
        for (index, (burst, count)) in self.settings.bursts.iter_mut().zip(counts).enumerate() {
            burst.count = count;
            self.births.set_burst_count(index, count, clock);
        }
        self.estimate_flow();
    }

    fn estimate_flow(&mut self) {
        if !self.behavior.facts.features.triggered {
            self.role.flow = self.scheduled_flow();
        }
    }

    /// The births that it schedules itself, in round numbers.
    pub fn scheduled_flow(&self) -> Flow {
        Flow::scheduled(&self.settings, &self.behavior.facts.timing)
            .scaled(self.births.emission_scale().into())
    }

    /// Whether its instances may be drawn in another order than that of their births.
    #[inline]
    pub fn is_reordered(&self) -> bool {
        self.settings.sort != Sort::None || self.behavior.facts.look.ribbon
    }

    /// Whether its instances are neither tinted nor mirrored.
    #[inline]
    pub fn looks_as_computed(&self) -> bool {
        is_white(self.settings.tint) && self.appearance.is_neutral()
    }

    /// Whether a frame's instances are just what the kernels give: none is hidden, sorted, tinted or mirrored, and there
    /// are no channels. Such a frame can be drawn straight into a shared buffer, in a block with other emitters.
    #[inline]
    pub fn is_drawn_as_computed(&self) -> bool {
        let (behavior, settings) = (&*self.behavior, &self.settings);
        self.is_simple
            || behavior.side_vectors() == 0
                && !behavior.facts.look.ribbon
                && behavior.delay_column.is_none()
                && !behavior.facts.features.editable
                && settings.sort == Sort::None
                && self.looks_as_computed()
                && self.timeline.time >= settings.start
    }
}

/// Whether these settings ask only for a steady stream, with its instances as they are computed.
fn are_simple(settings: &EmitterSettings) -> bool {
    let has_timing =
        settings.start > 0.0 || settings.duration.or(settings.end).is_some() || !settings.bursts.is_empty();
    !has_timing
        && settings.spawn_per_distance == 0.0
        && !settings.skip_when_full
        && settings.sort == Sort::None
        && settings.tint == [1.0; 4]
}
