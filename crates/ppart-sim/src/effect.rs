//! One playing copy of an effect.

use std::sync::Arc;

use glam::Vec3;
use ppart_asset::{EffectPlan, Param, ParamValue, Part, Transform, replay};
use ppart_ir::Op;

use crate::{
    clock::{IdSource, Link, Pace, Phase},
    emitter::{AsEmitter, Emitter},
    error::{EmitterError, non_negative},
    forecast::{self, Forecast},
    path::{EmitterPath, InEffect, Motion},
    reload,
    scratch::with_scratch,
    settings::assign_param,
    state::{EffectRole, State},
    step::{Ensemble, StepPlan, take_frame},
};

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
    /// How its time follows the game's.
    pub pace: Pace,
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
            pace: Pace::default(),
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
            state.is_simple = false;
            state.role = EffectRole { lookback, flow: flows[index], is_crowded };
            state.births.set_id_step(sources[index].max(1));
            state.timeline.prewarm_longer(&state.settings, &timings[index], children[index]);
        }
    }

    /// Puts the emitters in their places, for a game that bursts or adds particles before the next frame.
    pub fn place_members(&mut self) {
        let path = EmitterPath::new(&self.motion, self.time..self.time);
        with_scratch(|scratch| {
            for (member, part) in self.members.iter_mut().zip(&self.plan.parts) {
                let state = &mut member.as_emitter_mut().state;
                let path = state.posed(path.in_effect(Some(InEffect { part, params: &self.params })));
                state.motion.place_in_effect(path.pose(self.time, &mut scratch.step.values));
            }
        });
    }

    pub fn advance(&mut self, dt: f64) -> Result<(), EmitterError> {
        let dt = self.pace.apply(non_negative("dt", dt)?);
        let plan = self.plan_frame(self.time + dt, false)?;
        for member in &mut self.members {
            let State { timeline, settings, .. } = &mut member.as_emitter_mut().state;
            timeline.note_step(dt, settings.fixed_dt);
        }
        self.take_and_draw(&plan);
        Ok(())
    }

    pub fn seek(&mut self, time: f64) -> Result<(), EmitterError> {
        // Adding zero turns -0 into 0.
        let (plan, before) = (self.plan_frame(non_negative("time", time)? + 0.0, true)?, self.phase);
        self.phase = Phase::Ready;
        self.members.iter_mut().for_each(|member| member.as_emitter_mut().restart_for(plan.end()));
        // The frame has no length, so nothing in it moves along a path or counts as an event.
        self.time = plan.end();
        self.take_and_draw(&plan);
        self.phase = self.phase.after(before);
        Ok(())
    }

    fn plan_frame(&mut self, time: f64, restarts: bool) -> Result<StepPlan, EmitterError> {
        self.states().try_for_each(|state| state.check_time(time, restarts))?;
        StepPlan::new(&mut self.members, Ensemble::of_effect(&self.plan, &self.params), time, restarts)
    }

    fn take_and_draw(&mut self, plan: &StepPlan) {
        if self.phase == Phase::Ready {
            let inherits = self.states().any(|state| state.settings.inherit_velocity != 0.0);
            self.motion.start(inherits);
        }
        let (ensemble, path) = (
            Ensemble::of_effect(&self.plan, &self.params),
            EmitterPath::new(&self.motion, self.time..plan.end()),
        );
        with_scratch(|scratch| {
            self.phase =
                self.phase.next(take_frame(&mut self.members, ensemble, plan, path, &mut scratch.step));
            for emitter in
                self.members.iter_mut().map(M::as_emitter_mut).filter(|emitter| emitter.settings().active)
            {
                emitter.enter_phase(self.phase);
                emitter.particles.draw(&emitter.state, &mut scratch.step);
            }
        });
        self.motion.follow(&path);
        self.time = plan.end();
    }

    pub fn restart(&mut self) {
        self.time = 0.0;
        self.phase = Phase::Ready;
        self.members.iter_mut().for_each(|member| member.as_emitter_mut().restart());
    }

    /// 0 leaves each emitter with the seed that its block gives it.
    pub fn set_seed(&mut self, seed: u32) {
        self.seed = seed;
        let scramble = |word: u32| Op::Scramble.evaluate([word; 4]);
        let mut seeds: Vec<u32> = self
            .plan
            .parts
            .iter()
            .map(|part| part.settings.seed.wrapping_add(seed.wrapping_mul(0x9E37_79B9)))
            .collect();
        for &index in &self.plan.step_order {
            // Children take after their parents' names and seeds, so that two families with the same ids differ.
            let family = self.plan.parts[index]
                .name
                .bytes()
                .fold(seeds[index], |state, byte| scramble(state ^ u32::from(byte)));
            self.plan.parts[index]
                .triggers
                .iter()
                .for_each(|trigger| seeds[trigger.target] = seeds[trigger.target].wrapping_add(family));
            self.members[index].as_emitter_mut().set_seed(seeds[index]);
        }
    }

    pub fn set_named_param(&mut self, name: &str, value: ParamValue) -> Result<(), EmitterError> {
        let mut params =
            arrayvec::ArrayVec::<f32, { Param::MAX_SLOTS }>::from_iter(self.params.iter().copied());
        assign_param(&self.plan.params, &mut params, name, value)?;
        with_scratch(|scratch| {
            let values = &mut scratch.step.values;
            let mut rate =
                |part: &Part| Some(part.spawn_rate.as_ref()?.evaluate(&params, 0.0, values).next()?.max(0.0));
            // Every rate is checked first, so that a call that fails changes nothing.
            for (member, part) in self.members.iter_mut().zip(&self.plan.parts) {
                rate(part).map_or(Ok(()), |rate| member.as_emitter_mut().check_spawn_rate(rate))?;
            }
            for (member, part) in self.members.iter_mut().zip(&self.plan.parts) {
                rate(part).map_or(Ok(()), |rate| member.as_emitter_mut().set_spawn_rate(rate))?;
            }
            for (member, part) in self.members.iter_mut().zip(&self.plan.parts) {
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
        self.motion.move_to(transform).map(|()| self.place_members())
    }

    pub fn teleport(&mut self, transform: Transform) -> Result<(), EmitterError> {
        self.motion.teleport(transform).map(|()| self.place_members())
    }

    pub fn shift_origin(&mut self, offset: Vec3) -> Result<(), EmitterError> {
        if !(self.motion.can_shift(offset) && self.states().all(|state| state.motion.can_shift(offset))) {
            return Err(EmitterError::BadTransform);
        }
        self.motion.shift(offset);
        self.members.iter_mut().try_for_each(|member| member.as_emitter_mut().shift_origin(offset))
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
        let path = EmitterPath::new(&self.motion, self.time..self.time).before_moving();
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
        self.time = time;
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
        &mut self.members
    }

    pub fn time(&self) -> f64 {
        self.time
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
    settings.spawn_rate > 0.0 || spawn_rate.is_some() || !settings.bursts.is_empty() || settings.editable
}
