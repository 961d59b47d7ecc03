//! What a game changes while an emitter plays.

use glam::Vec3;
use ppart_asset::{Bounds, Param, ParamValue, SourcePoint, Transform};

use super::Emitter;
use crate::{
    appearance::Appearance,
    clock::{Pace, Schedule},
    error::{EmitterError, finite, non_negative},
    path::Motion,
    points::Points,
    settings::{assign_param, check_bounds, check_params},
    step::StepPlan,
};

#[allow(missing_docs)]
impl Emitter {
    // Starting and ending.

    pub fn restart(&mut self) {
        self.backlog.clear();
        self.state.restart();
        self.particles.clear();
        self.schedule_changed();
    }

    /// The same before a jump to `time`, which leaves a stop or a fade that it lands after.
    pub(crate) fn restart_for(&mut self, time: f64) {
        self.state.restart_for(time);
        self.particles.clear();
        self.schedule_changed();
    }

    pub fn set_active(&mut self, active: bool) {
        if active != self.state.settings.active {
            self.state.settings.active = active;
            self.restart();
            self.release();
        }
    }

    pub fn stop(&mut self) {
        self.catch_up();
        self.state.is_simple = false;
        self.state.births.stop_at(self.state.births_made_until());
    }

    pub fn clear(&mut self) {
        self.catch_up();
        self.state.awaits_velocity = false;
        self.state.births.clear_queue();
        self.particles.clear();
    }

    pub fn pace(&self) -> Pace {
        self.state.timeline.pace
    }

    pub fn pace_mut(&mut self) -> &mut Pace {
        &mut self.state.timeline.pace
    }

    pub fn set_fixed_dt(&mut self, dt: Option<f32>) -> Result<(), EmitterError> {
        self.catch_up();
        non_negative("fixed_dt", dt.unwrap_or(0.0).into())?;
        self.state.settings.fixed_dt = dt;
        self.state.timeline.dt = dt.unwrap_or(self.state.timeline.dt);
        Ok(())
    }

    // Births.

    pub fn burst(&mut self, count: u32) {
        self.catch_up();
        if self.state.settings.active {
            self.state.burst(count);
        }
    }

    pub fn set_spawn_rate(&mut self, spawn_rate: f32) -> Result<(), EmitterError> {
        self.set_expected_rate(spawn_rate)?;
        let clock = self.state.births_made_until();
        self.state.births.steer(clock, |ramp| ramp.steady.replace(spawn_rate).is_none());
        Ok(())
    }

    /// The same, except that a rate which follows the time goes on doing so. This is then about its highest.
    pub(crate) fn set_expected_rate(&mut self, spawn_rate: f32) -> Result<(), EmitterError> {
        self.set_emission(spawn_rate, self.state.births.emission_scale())
    }

    pub fn set_emission_scale(&mut self, scale: f32) -> Result<(), EmitterError> {
        self.set_emission(self.state.settings.spawn_rate, scale)
    }

    /// Fails just when `set_emission_scale` would, and changes no particle.
    pub fn check_emission_scale(&mut self, scale: f32) -> Result<(), EmitterError> {
        self.accept_emission(self.state.settings.spawn_rate, scale).map(drop)
    }

    pub(crate) fn check_spawn_rate(&mut self, spawn_rate: f32) -> Result<(), EmitterError> {
        self.accept_emission(spawn_rate, self.state.births.emission_scale()).map(drop)
    }

    /// The schedule for a rate and a scale, once there is sure to be room for its particles.
    fn accept_emission(&mut self, spawn_rate: f32, scale: f32) -> Result<Schedule, EmitterError> {
        let (schedule, executor) = (self.state.schedule_for(spawn_rate, scale)?, self.particles.executor());
        let (needed, room) =
            (schedule.budget.min(self.state.settings.max_particles) as usize, executor.room());
        if needed > room {
            return Err(EmitterError::TooLargeForGpu { needed, room });
        } else if self.state.has_started() {
            StepPlan::reserve_if_large(&self.state, executor, needed)?;
        }
        Ok(schedule)
    }

    fn set_emission(&mut self, spawn_rate: f32, scale: f32) -> Result<(), EmitterError> {
        self.catch_up();
        if (spawn_rate, scale) != (self.state.settings.spawn_rate, self.state.births.emission_scale()) {
            let schedule = self.accept_emission(spawn_rate, scale)?;
            self.state.set_emission(spawn_rate, scale, schedule);
            self.schedule_changed();
        }
        Ok(())
    }

    fn schedule_changed(&mut self) {
        if let Some(cpu) = self.particles.cpu_mut() {
            cpu.store_mut().set_schedule(*self.state.births.schedule());
        }
    }

    pub fn set_seed(&mut self, seed: u32) {
        self.catch_up();
        self.state.settings.seed = seed;
        self.discard_prepared_births();
    }

    fn discard_prepared_births(&mut self) {
        if let Some(cpu) = self.particles.cpu_mut() {
            cpu.store_mut().discard_prepared();
        }
    }

    // Params.

    pub fn set_params(&mut self, values: &[f32]) -> Result<(), EmitterError> {
        self.catch_up();
        check_params(0, values)?;
        let params = &mut self.state.settings.params;
        params.clear();
        params.extend_from_slice(values);
        params.extend(Param::defaults(&self.state.behavior.facts.params).skip(values.len()));
        self.params_changed();
        Ok(())
    }

    pub fn set_param(&mut self, index: usize, value: f32) -> Result<(), EmitterError> {
        self.catch_up();
        check_params(index, &[value])?;
        let params = &mut self.state.settings.params;
        params.resize(params.len().max(index + 1), 0.0);
        params[index] = value;
        self.params_changed();
        Ok(())
    }

    pub fn set_named_param(&mut self, name: &str, value: ParamValue) -> Result<(), EmitterError> {
        self.catch_up();
        assign_param(&self.state.behavior.facts.params, &mut self.state.settings.params, name, value)?;
        self.params_changed();
        Ok(())
    }

    pub fn set_source(&mut self, points: &[SourcePoint]) -> Result<(), EmitterError> {
        if !self.state.behavior.facts.has_source {
            return Err(EmitterError::BadSetting {
                reason: "its profile reads no point of a `source`; write `source = game` and `origin = source_position`",
            });
        }
        Points::check(points)?;
        self.catch_up();
        self.state.points.set(points, &self.state.settings.params);
        self.params_changed();
        Ok(())
    }

    /// Its code must have been made for gravity.
    pub(crate) fn set_gravity(&mut self, gravity: Vec3) {
        if std::mem::replace(&mut self.state.settings.gravity, gravity) != gravity {
            self.params_changed();
            self.discard_prepared_births();
        }
    }

    fn params_changed(&mut self) {
        self.state.points.set_params(&self.state.settings.params);
        self.state.uniforms.invalidate();
        if self.state.behavior.births_read_params {
            self.discard_prepared_births();
        }
    }

    // Place and appearance.

    pub fn move_to(&mut self, transform: Transform) -> Result<(), EmitterError> {
        Motion::place_of(transform).map(|place| self.state.motion.end_at(place))
    }

    pub fn teleport(&mut self, transform: Transform) -> Result<(), EmitterError> {
        self.catch_up();
        self.state.motion.teleport(transform)
    }

    pub fn shift_origin(&mut self, offset: Vec3) -> Result<(), EmitterError> {
        self.catch_up();
        if !self.state.motion.can_shift(offset) {
            return Err(EmitterError::BadTransform);
        }
        self.state.shift_origin(offset);
        self.particles.executor().shift_origin(offset);
        Ok(())
    }

    pub fn set_bounds(&mut self, bounds: Bounds) -> Result<(), EmitterError> {
        self.catch_up();
        check_bounds(&bounds)?;
        *self.state.settings.bounds.as_mut().ok_or(EmitterError::NotEnabled { setting: "bounds" })? = bounds;
        self.state.has_own_bounds = true;
        Ok(())
    }

    pub fn set_tint(&mut self, tint: [f32; 4]) -> Result<(), EmitterError> {
        finite("tint", &tint)?;
        self.state.settings.tint = tint;
        self.state.is_simple &= tint == [1.0; 4];
        Ok(())
    }

    pub fn set_view(&mut self, direction: Vec3) -> Result<(), EmitterError> {
        self.state.appearance.set_view(direction)
    }

    pub fn change_appearance<R>(&mut self, change: impl FnOnce(&mut Appearance) -> R) -> R {
        self.catch_up();
        let result = change(&mut self.state.appearance);
        self.state.is_simple &= self.state.appearance.is_neutral();
        result
    }
}
