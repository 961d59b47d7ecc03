//! One playing copy of an effect.

mod prototype;
mod spares;

use std::sync::Arc;

use glam::Vec3;
use ppart_asset::{Burst, EffectPlan, Param, ParamValue, Part, Transform, replay};
use ppart_ir::Op;

pub use self::prototype::Prototype;
use self::spares::Spares;
use crate::{
    backlog::Backlog,
    clock::{IdSource, Link, Pace, Phase, Ramp},
    emitter::{AsEmitter, Emitter},
    error::{EmitterError, non_negative},
    forecast::{self, Forecast, Roaming},
    frame::Extent,
    path::{EmitterPath, InEffect, Motion, Waypoint},
    reload,
    scratch::with_scratch,
    settings::assign_param,
    state::{EffectRole, State},
    step::{Ensemble, StepPlan, take_frame},
    world::{self, World, WorldQuery},
};

/// What a game lends for one call, if anything.
pub type Query<'a, 'q> = Option<&'a mut (dyn WorldQuery + 'q)>;
/// Any waypoints of a frame, and the world that it meets.
type Way<'a> = (&'a [Waypoint], World<'a>);

/// The state of one effect. `ppart::Player` documents what each call does.
#[derive(Clone)]
pub struct Player<M> {
    plan: Arc<EffectPlan>,
    /// One for each of the plan's parts.
    members: Vec<M>,
    params: Vec<f32>,
    motion: Motion,
    seed: u32,
    time: f64,
    phase: Phase,
    /// That of the last frame, unless its emitters may have been changed since.
    last_plan: Option<StepPlan>,
    backlog: Backlog,
    spares: Spares,
    /// How its time follows the game's.
    pub pace: Pace,
    /// Whether `collide = world` meets a floor at y = 0 where no query is lent.
    pub has_floor: bool,
}

#[allow(missing_docs)]
impl<M: AsEmitter> Player<M> {
    pub fn new(plan: Arc<EffectPlan>, members: Vec<M>) -> Self {
        let params = Param::defaults(&plan.params).collect();
        let mut player = Self {
            plan,
            members,
            params,
            motion: Motion::STILL,
            seed: 0,
            time: 0.0,
            phase: Phase::Ready,
            last_plan: None,
            backlog: Backlog::default(),
            spares: Spares::default(),
            pace: Pace::default(),
            has_floor: false,
        };
        player.connect_members();
        player.set_seed(0);
        player.place_members();
        player
    }

    fn states(&self) -> impl Iterator<Item = &State> {
        self.members.iter().map(|member| &member.as_emitter().state)
    }

    /// Gives each emitter its triggers, and what it needs to know of the others.
    fn connect_members(&mut self) {
        let plan = self.plan.clone();
        let timings: Vec<_> = self.states().map(|state| state.behavior.facts.timing).collect();
        let flows = plan.flows(&timings);
        let places = self.states().zip(&flows).map(|(state, flow)| flow.within(state.behavior.memory()));
        let is_crowded = plan.max_particles.is_some_and(|most| places.sum::<f64>() > most.into());

        // An emitter's own births are its first source of ids, if it has any, and each trigger that aims at it is another.
        let mut sources_given: Vec<u64> = plan.parts.iter().map(|part| has_own_births(part).into()).collect();
        let mut sources = sources_given.clone();
        plan.parts.iter().flat_map(|part| &part.triggers).for_each(|trigger| sources[trigger.target] += 1);

        let children = replay::lookbacks_of_children(&plan, |index| {
            self.members[index].as_emitter().state.behavior.memory()
        });
        for &index in plan.step_order.iter().rev() {
            let state = &mut self.members[index].as_emitter_mut().state;
            let triggers = plan.parts[index].triggers.iter().filter(|trigger| trigger.count > 0);
            let lookback = state.behavior.memory() + children[index];
            for trigger in triggers {
                let source =
                    IdSource { index: sources_given[trigger.target], count: sources[trigger.target] };
                sources_given[trigger.target] += 1;
                state.listeners.get_or_insert_default().links.push(Link::new(
                    trigger.clone(),
                    source,
                    &timings[index],
                ));
            }
            if plan.parts[index].has_ramp() || state.births.ramp().is_some() {
                let mut ramp = Ramp::new(&state.settings);
                ramp.follow(&plan, index, &self.params);
                state.births.follow(ramp, timings[index].span().into());
            }
            state.is_simple = false;
            state.role = EffectRole { lookback, flow: flows[index], is_crowded };
            state.births.set_id_step(sources[index].max(1));
            state.timeline.prewarm_longer(&state.settings, &timings[index], children[index]);
        }
    }

    /// Puts the emitters in their places, for a game that bursts or adds particles before the next frame.
    pub fn place_members(&mut self) {
        self.last_plan = None;
        self.place(false);
    }

    /// The same, which has less to do if it `keeps_params` that they were last placed with.
    fn place(&mut self, keeps_params: bool) {
        let mut path = EmitterPath::new(&self.motion, self.time..self.time);
        with_scratch(|scratch| {
            for (member, part) in self.members.iter_mut().zip(&self.plan.parts) {
                let state = &mut member.as_emitter_mut().state;
                if !keeps_params {
                    state.motion.forget_placing();
                }
                path.set_in_effect(Some(InEffect { part, params: &self.params }));
                state.aim(&mut path, &mut scratch.step.values);
                state.motion.place_in_effect(path.at_end());
            }
        });
    }

    pub fn advance(&mut self, dt: f64, query: Query<'_, '_>) -> Result<(), EmitterError> {
        let dt = self.pace.apply(non_negative("dt", dt)?);
        self.catch_up();
        world::lend(query, self.has_floor, |world| self.step(self.time + dt, dt, (&[], world), true))
    }

    pub fn advance_unseen(&mut self, dt: f64, query: Query<'_, '_>) -> Result<(), EmitterError> {
        let dt = self.pace.apply(non_negative("dt", dt)?);
        let is_added = self.backlog.add(dt, &self.motion);
        if is_added && self.backlog.can_wait() {
            return Ok(());
        }
        let has_moved = self.motion.has_moved();
        self.take_backlog()?;
        if !is_added {
            world::lend(query, self.has_floor, |world| self.step(self.time + dt, dt, (&[], world), false))?;
        }
        self.backlog.open(self.members.iter().map(M::as_emitter), self.time, self.phase, has_moved);
        Ok(())
    }

    pub fn reveal(&mut self) {
        self.catch_up();
        self.members.iter_mut().for_each(|member| member.as_emitter_mut().reveal());
    }

    /// Takes any steps that have been put off. Whatever changes the particles' future must call it first.
    #[inline]
    pub fn catch_up(&mut self) {
        if self.backlog.is_open() {
            // Only a want of memory can refuse it, and then the next step reports that.
            _ = self.take_backlog();
        }
    }

    fn take_backlog(&mut self) -> Result<(), EmitterError> {
        let Some(long) = self.backlog.take(&mut self.motion) else { return Ok(()) };
        let outcome = self.step(long.time, long.last_dt, (&long.waypoints, None), false);
        if self.backlog.give_back(long, &mut self.motion) {
            self.place(true);
        }
        outcome
    }

    /// Takes a step to `time`, of which the last `dt` is one of the game's frames.
    fn step(&mut self, time: f64, dt: f64, way: Way<'_>, is_seen: bool) -> Result<(), EmitterError> {
        let plan = self.plan_frame(time, false)?;
        for member in &mut self.members {
            let State { timeline, settings, .. } = &mut member.as_emitter_mut().state;
            timeline.note_step(dt, settings.fixed_dt);
        }
        self.take_frame(&plan, way, is_seen);
        Ok(())
    }

    pub fn seek(&mut self, time: f64, query: Query<'_, '_>) -> Result<(), EmitterError> {
        self.catch_up();
        // Adding zero turns -0 into 0.
        let (plan, before) = (self.plan_frame(non_negative("time", time)? + 0.0, true)?, self.phase);
        self.phase = Phase::Ready;
        self.members.iter_mut().for_each(|member| member.as_emitter_mut().restart_for(plan.end()));
        // The frame has no length, so nothing in it moves along a path or counts as an event.
        self.time = plan.end();
        world::lend(query, self.has_floor, |world| self.take_frame(&plan, (&[], world), true));
        self.phase = self.phase.after(before);
        Ok(())
    }

    #[inline(always)]
    fn plan_frame(&mut self, time: f64, restarts: bool) -> Result<StepPlan, EmitterError> {
        self.states().try_for_each(|state| state.check_time(time, restarts))?;
        if let Some(plan) =
            self.last_plan.as_ref().filter(|_| !restarts).and_then(|last| last.followed_by(time))
        {
            return Ok(plan);
        }
        StepPlan::new(&mut self.members, Ensemble::of_effect(&self.plan, &self.params), time, restarts)
    }

    fn take_frame(&mut self, plan: &StepPlan, (waypoints, world): Way<'_>, is_seen: bool) {
        if self.phase == Phase::Ready {
            self.spares.give_to(&mut self.members);
            let inherits = self.states().any(|state| state.settings.inherit_velocity != 0.0);
            self.motion.start(inherits);
        }
        let (ensemble, mut path) = (
            Ensemble::of_effect(&self.plan, &self.params),
            EmitterPath::new(&self.motion, self.time..plan.end()).by_way_of(waypoints, 0.0),
        );
        path.world = world;
        with_scratch(|scratch| {
            // One with no particles may be about to finish, and to give up its memory first.
            let is_drawn_early =
                |emitter: &Emitter| emitter.particles.cpu().is_some_and(|cpu| !cpu.store().is_empty());
            let is_over =
                take_frame(&mut self.members, ensemble, plan, path, &mut scratch.step, |member, scratch| {
                    let emitter = member.as_emitter_mut();
                    if is_drawn_early(emitter) {
                        emitter.particles.draw_if(is_seen, &emitter.state, scratch);
                    }
                });
            self.phase = self.phase.next(is_over);
            if self.phase == Phase::JustFinished {
                self.spares.take_from(&mut self.members);
            }
            for emitter in
                self.members.iter_mut().map(M::as_emitter_mut).filter(|emitter| emitter.settings().active)
            {
                emitter.state.timeline.phase = self.phase;
                if !is_drawn_early(emitter) {
                    emitter.particles.draw_if(is_seen, &emitter.state, &mut scratch.step);
                }
            }
        });
        self.motion.follow(&path);
        self.time = plan.end();
        self.last_plan = Some(*plan);
    }

    /// Makes `count` births now in each emitter that no other triggers.
    pub fn burst(&mut self, count: u32) {
        self.catch_up();
        self.spares.give_to(&mut self.members);
        self.last_plan = None;
        let triggers = self.plan.parts.iter().flat_map(|part| &part.triggers);
        for (index, member) in self.members.iter_mut().enumerate() {
            if triggers.clone().all(|trigger| trigger.target != index) {
                member.as_emitter_mut().burst(count);
            }
        }
    }

    pub fn restart(&mut self) {
        self.catch_up();
        self.time = 0.0;
        self.phase = Phase::Ready;
        self.members.iter_mut().for_each(|member| member.as_emitter_mut().restart());
        // A node that moves with time goes back to its start, where a burst before the next step must find it.
        self.place_members();
    }

    /// 0 leaves each emitter with the seed that its block gives it.
    pub fn set_seed(&mut self, seed: u32) {
        self.catch_up();
        self.seed = seed;
        let (parts, scramble) = (&self.plan.parts, |word: u32| Op::Scramble.evaluate([word; 4]));
        for (member, part) in self.members.iter_mut().zip(parts) {
            member.as_emitter_mut().set_seed(part.settings.seed.wrapping_add(seed.wrapping_mul(0x9E37_79B9)));
        }
        for &index in &self.plan.step_order {
            // Children take after their parents' names and seeds, so that two families with the same ids differ.
            let own = self.members[index].as_emitter().settings().seed;
            let family = parts[index].name.bytes().fold(own, |state, byte| scramble(state ^ u32::from(byte)));
            for trigger in &parts[index].triggers {
                let child = self.members[trigger.target].as_emitter_mut();
                child.set_seed(child.settings().seed.wrapping_add(family));
            }
        }
    }

    pub fn set_named_param(&mut self, name: &str, value: ParamValue) -> Result<(), EmitterError> {
        let mut params =
            arrayvec::ArrayVec::<f32, { Param::MAX_SLOTS }>::from_iter(self.params.iter().copied());
        assign_param(&self.plan.params, &mut params, name, value)?;
        self.catch_up();
        with_scratch(|scratch| {
            let values = &mut scratch.step.values;
            let mut rate = |part: &Part| part.rate_with(&params, values);
            // Every rate is checked first, so that a call that fails changes nothing.
            for (member, part) in self.members.iter_mut().zip(&self.plan.parts) {
                rate(part).map_or(Ok(()), |rate| member.as_emitter_mut().check_spawn_rate(rate))?;
            }
            for (member, part) in self.members.iter_mut().zip(&self.plan.parts) {
                rate(part).map_or(Ok(()), |rate| member.as_emitter_mut().set_expected_rate(rate))?;
            }
            for (index, (member, part)) in self.members.iter_mut().zip(&self.plan.parts).enumerate() {
                let emitter = member.as_emitter_mut();
                emitter.state.births.steer(emitter.state.births_made_until(), |ramp| {
                    ramp.follow(&self.plan, index, &params);
                    params[..] != self.params
                });
                if let Some(counts) = &part.burst_counts {
                    emitter
                        .state
                        .set_burst_counts(counts.evaluate(&params, 0.0, values).map(Burst::count_for));
                }
                part.gravity
                    .iter()
                    .for_each(|gravity| emitter.set_gravity(gravity.numbers(&params, values).into()));
                part.tint.iter().try_for_each(|tint| emitter.set_tint(tint.numbers(&params, values)))?;
                let (slots, formula) = &part.params;
                slots
                    .iter()
                    .zip(formula.evaluate(&params, 0.0, values))
                    .try_for_each(|(&slot, value)| member.as_emitter_mut().set_param(slot, value))?;
            }
            Ok(())
        })?;
        self.params.copy_from_slice(&params);
        self.place_members();
        Ok(())
    }

    pub fn move_to(&mut self, transform: Transform) -> Result<(), EmitterError> {
        let (before, place) = (*self.motion.to(), Motion::place_of(transform)?);
        self.motion.end_at(place);
        if before.position != place.position || !before.is_turned_as(&place) {
            self.place(true);
        }
        Ok(())
    }

    pub fn teleport(&mut self, transform: Transform) -> Result<(), EmitterError> {
        self.catch_up();
        self.motion.teleport(transform).map(|()| self.place(true))
    }

    pub fn shift_origin(&mut self, offset: Vec3) -> Result<(), EmitterError> {
        if !(self.motion.can_shift(offset) && self.states().all(|state| state.motion.can_shift(offset))) {
            return Err(EmitterError::BadTransform);
        }
        self.catch_up();
        self.motion.shift(offset);
        self.members.iter_mut().try_for_each(|member| member.as_emitter_mut().shift_origin(offset))
    }

    pub fn set_view(&mut self, direction: Vec3) -> Result<(), EmitterError> {
        let mut emitters = self.members.iter_mut().map(M::as_emitter_mut);
        emitters.try_for_each(|emitter| emitter.set_view(direction))
    }

    pub fn transform(&self) -> Transform {
        self.motion.transform()
    }

    /// That of the whole effect, and of each of its members.
    pub fn forecast(&self, world_per_pixel: f32) -> (Forecast, Vec<Forecast>) {
        let members: Vec<_> =
            self.members.iter().map(|member| member.as_emitter().forecast_subject()).collect();
        let each = forecast::of_effect(&members, &self.plan, &self.params, &self.motion, world_per_pixel);
        let active = each
            .iter()
            .zip(members)
            .filter(|(_, member)| member.state.settings.active)
            .map(|(forecast, _)| *forecast);
        (Forecast::sum(active, self.plan.max_particles), each)
    }

    pub fn reach(&self, roaming: Roaming) -> Option<Extent> {
        let members: Vec<_> =
            self.members.iter().map(|member| member.as_emitter().forecast_subject()).collect();
        forecast::reach_of_effect(&members, &self.plan, &self.params, &self.motion, roaming)
    }

    pub fn seed(&self) -> u32 {
        self.seed
    }

    pub fn has_started(&self) -> bool {
        self.phase != Phase::Ready
    }

    /// Goes on from where `old` has got to. Each emitter that keeps its name keeps its particles, and each new one joins in.
    /// `old` is then fit only to be dropped.
    pub fn succeed(&mut self, old: &mut Self) {
        (self.motion, self.time, self.phase, self.pace) = (old.motion.clone(), old.time, old.phase, old.pace);
        self.has_floor = old.has_floor;
        let mut path = EmitterPath::new(&self.motion, self.time..self.time).before_moving();
        path.world = world::preview(self.has_floor);
        let model = old.members.first().map(|member| member.as_emitter().state.clone());
        with_scratch(|scratch| {
            for (member, part) in self.members.iter_mut().zip(&self.plan.parts) {
                let (new, path) =
                    (member.as_emitter_mut(), path.in_effect(Some(InEffect { part, params: &self.params })));
                match (old.plan.parts.iter().position(|known| known.name == part.name), &model) {
                    (Some(index), _) => {
                        reload::hand_over(new, old.members[index].as_emitter_mut(), path, &mut scratch.step)
                    }
                    (None, Some(model)) => reload::join(new, model, path, &mut scratch.step),
                    (None, None) => {}
                }
            }
        });
        if self.is_finished() && self.members.iter().any(|member| member.as_emitter().particles.len() > 0) {
            self.phase = Phase::Playing;
        }
        self.place_members();
    }

    /// Starts at `time` as if it had been playing, and stopped when `model` was.
    pub fn join(&mut self, model: &Emitter, time: f64) {
        let path = EmitterPath::new(&self.motion, time..time);
        with_scratch(|scratch| {
            for (member, part) in self.members.iter_mut().zip(&self.plan.parts) {
                let path = path.in_effect(Some(InEffect { part, params: &self.params }));
                reload::join(member.as_emitter_mut(), &model.state, path, &mut scratch.step);
            }
        });
        (self.time, self.last_plan) = (time, None);
        if self.states().any(State::has_started) {
            let is_over =
                self.states().all(|state| !state.settings.active || state.timeline.phase.is_finished());
            self.phase = Phase::Playing.next(is_over).after(model.state.timeline.phase);
        }
    }

    pub fn params(&self) -> &[f32] {
        &self.params
    }

    pub fn members(&self) -> &[M] {
        &self.members
    }

    pub fn members_mut(&mut self) -> &mut [M] {
        self.catch_up();
        self.last_plan = None;
        &mut self.members
    }

    pub fn time(&self) -> f64 {
        self.backlog.time().unwrap_or(self.time)
    }

    pub fn is_finished(&self) -> bool {
        self.phase.is_finished()
    }

    pub fn just_finished(&self) -> bool {
        self.phase == Phase::JustFinished
    }
}

/// Whether an emitter has births that no trigger causes.
fn has_own_births(Part { settings, spawn_rate, .. }: &Part) -> bool {
    settings.spawn_rate > 0.0
        || settings.spawn_per_distance > 0.0
        || spawn_rate.is_some()
        || !settings.bursts.is_empty()
        || settings.editable
}
