//! One playing copy of an effect.

use std::sync::Arc;

use ppart_asset::{EffectPlan, Param, ParamValue, Transform};
use ppart_ir::Op;

use crate::{
    Emitter, EmitterError,
    error::non_negative,
    forecast::{self, Forecast},
    full::{Casting, Course, Link, drive::Route},
    motion::Motion,
    playback::{Pace, Phase},
    scratch::with_scratch,
    settings::assign_param,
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
impl<M: AsRef<Emitter> + AsMut<Emitter>> Player<M> {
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
        player.cast();
        player.set_seed(0);
        player.place_members();
        player
    }

    /// Tells each emitter what it has to do with the others.
    fn cast(&mut self) {
        let (plan, members) = (&*self.plan, &mut self.members);
        let timings: Vec<_> = members.iter().map(|member| member.as_ref().behavior.facts.timing).collect();
        let has_own_births = |part: &ppart_asset::Part| {
            part.settings.spawn_rate > 0.0
                || part.spawn_rate.is_some()
                || !part.settings.bursts.is_empty()
                || part.settings.editable
        };
        let mut numbered: Vec<u64> = plan.parts.iter().map(|part| has_own_births(part).into()).collect();
        let mut sources = numbered.clone();
        plan.parts.iter().flat_map(|part| &part.triggers).for_each(|trigger| sources[trigger.target] += 1);
        let (flows, mut lookbacks) = (plan.flows(&timings), vec![0.0; members.len()]);
        let places =
            members.iter().zip(&flows).map(|(member, flow)| flow.within(member.as_ref().behavior.memory()));
        let is_crowded = plan.max_particles.is_some_and(|most| places.sum::<f64>() > most.into());
        for &index in plan.step_order.iter().rev() {
            let (emitter, triggers) = (members[index].as_mut(), &plan.parts[index].triggers);
            let triggers = triggers.iter().filter(|trigger| trigger.count > 0);
            let after = triggers.clone().map(|trigger| lookbacks[trigger.target]).fold(0.0, f64::max);
            lookbacks[index] = emitter.behavior.memory() + after;
            let links = triggers.map(|trigger| {
                numbered[trigger.target] += 1;
                Link::new(
                    trigger.clone(),
                    (numbered[trigger.target] - 1, sources[trigger.target]),
                    &timings[index],
                )
            });
            emitter.full_mut().role = Casting {
                links: links.collect(),
                sources: sources[index].max(1),
                lookback: lookbacks[index],
                flow: flows[index],
                is_crowded,
            };
            emitter.set_head_start(if after.is_finite() { after } else { 0.0 });
        }
    }

    /// Puts the emitters in their places, for a game that bursts or adds particles before the next frame.
    fn place_members(&mut self) {
        let mut course = Course::new(&self.motion, self.time, self.time);
        with_scratch(|scratch| {
            for (member, part) in self.members.iter_mut().map(M::as_mut).zip(&self.plan.parts) {
                (course.part, course.mirrored) = (Some((part, &self.params[..])), member.is_mirrored());
                member.motion.to = course.pose(self.time, &mut scratch.step.frame_values);
            }
        });
    }

    pub fn advance(&mut self, dt: f64) -> Result<(), EmitterError> {
        let dt = self.pace.apply(non_negative("dt", dt)?);
        let route = self.route(self.time + dt, false)?;
        self.members.iter_mut().for_each(|member| member.as_mut().note_step(dt));
        self.take(route, self.time + dt);
        Ok(())
    }

    pub fn seek(&mut self, time: f64) -> Result<(), EmitterError> {
        let (route, before) = (self.route(non_negative("time", time)?, true)?, self.phase);
        self.restart();
        // The frame has no length, so nothing in it moves along a path or counts as an event.
        self.time = time + 0.0;
        self.take(route, self.time);
        self.phase = self.phase.after(before);
        Ok(())
    }

    fn route(&self, time: f64, restarts: bool) -> Result<Route, EmitterError> {
        self.members.iter().try_for_each(|member| member.as_ref().check_time(time, restarts))?;
        Route::new(&self.members, Some((&self.plan, &self.params)), time, restarts)
    }

    fn take(&mut self, route: Route, time: f64) {
        if self.phase == Phase::Ready {
            self.motion.start();
        }
        let (script, course) =
            (Some((&*self.plan, &self.params[..])), Course::new(&self.motion, self.time, time));
        let is_over =
            with_scratch(|scratch| route.take(&mut self.members, script, course, &mut scratch.step));
        self.motion.settle();
        (self.time, self.phase) = (time, self.phase.next(is_over));
        for member in self.members.iter_mut().map(M::as_mut).filter(|member| member.settings.active) {
            member.phase = self.phase;
            if self.phase == Phase::JustFinished {
                member.release();
            }
        }
    }

    pub fn restart(&mut self) {
        (self.time, self.phase) = (0.0, Phase::Ready);
        self.members.iter_mut().for_each(|member| member.as_mut().restart());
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
            self.members[index].as_mut().set_seed(seeds[index]);
        }
    }

    pub fn set_named_param(&mut self, name: &str, value: ParamValue) -> Result<(), EmitterError> {
        let mut params =
            arrayvec::ArrayVec::<f32, { Param::MAX_SLOTS }>::from_iter(self.params.iter().copied());
        assign_param(&self.plan.params, &mut params, name, value)?;
        with_scratch(|scratch| {
            let values = &mut scratch.step.frame_values;
            let mut rate = |part: &ppart_asset::Part| {
                Some(part.spawn_rate.as_ref()?.evaluate(&params, 0.0, values).next()?.max(0.0))
            };
            // Every rate is checked first, so that a call that fails changes nothing.
            for (member, part) in self.members.iter().zip(&self.plan.parts) {
                rate(part).map_or(Ok(()), |rate| member.as_ref().check_spawn_rate(rate))?;
            }
            for (member, part) in self.members.iter_mut().zip(&self.plan.parts) {
                rate(part).map_or(Ok(()), |rate| member.as_mut().set_spawn_rate(rate))?;
            }
            for (member, part) in self.members.iter_mut().zip(&self.plan.parts) {
                let (slots, formula) = &part.params;
                slots
                    .iter()
                    .zip(formula.evaluate(&params, 0.0, values))
                    .try_for_each(|(&slot, value)| member.as_mut().set_param(slot, value))?;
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
        self.move_to(transform).map(|()| self.motion.skip_path())
    }

    pub fn transform(&self) -> Transform {
        self.motion.transform()
    }

    /// That of the whole effect, and of each of its members.
    pub fn forecast(&self, world_per_pixel: f32) -> (Forecast, Vec<Forecast>) {
        let members: Vec<&Emitter> = self.members.iter().map(M::as_ref).collect();
        let each = forecast::of_effect(&members, &self.plan, &self.params, &self.motion, world_per_pixel);
        let active = each
            .iter()
            .zip(members)
            .filter(|(_, member)| member.settings.active)
            .map(|(forecast, _)| *forecast);
        (Forecast::sum(active, self.plan.max_particles), each)
    }

    pub fn seed(&self) -> u32 {
        self.seed
    }

    pub fn has_started(&self) -> bool {
        self.phase != Phase::Ready
    }

    /// Keeps a player that takes over from a finished one from finishing again.
    pub fn keep_finished(&mut self, old: &Self) {
        self.phase = self.phase.after(old.phase);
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
