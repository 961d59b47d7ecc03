//! What a new emitter takes over from the one that it replaces.

use super::Emitter;
use crate::{cpu::CpuExecutor, error::EmitterError, path::EmitterPath, reload, scratch::with_scratch};

impl Emitter {
    /// Takes over all that the game has set on `old`, apart from its settings.
    pub fn take_over_from(&mut self, old: &Self) -> Result<(), EmitterError> {
        self.set_emission_scale(old.state.births.emission_scale())?;
        let state = &mut self.state;
        state.timeline.pace = old.state.timeline.pace;
        state.timeline.dt = old.state.timeline.dt;
        state.timeline.shift = old.state.timeline.shift;
        state.motion.continue_from(&old.state.motion);
        state.appearance = old.state.appearance;
        state.is_simple &= old.state.is_simple;
        if state.behavior.facts.has_source {
            state.points.clone_from(&old.state.points);
            state.points.set_params(&state.settings.params);
        }
        state.has_own_bounds = old.state.has_own_bounds;
        if state.has_own_bounds && state.settings.bounds.is_some() {
            state.settings.bounds = old.state.settings.bounds.or(state.settings.bounds);
        }
        if let Ok(hooks) = self.hooks_mut() {
            *hooks = old.particles.cpu().and_then(CpuExecutor::hooks).cloned().unwrap_or_default();
        }
        if let Some(placement) = &old.placement {
            self.consider(placement.offer());
        }
        self.place();
        Ok(())
    }

    /// Takes over the settings that the game has changed on `old`, an emitter of an effect that it found as `pristine`. Where
    /// the file has changed one too, the file counts.
    pub fn take_settings_from(&mut self, old: &Self, pristine: &Self) -> Result<(), EmitterError> {
        let (set, found) = (old.settings(), pristine.settings());
        if self.settings().spawn_rate == found.spawn_rate && set.spawn_rate != found.spawn_rate {
            self.set_spawn_rate(set.spawn_rate)?;
        }
        if self.settings().params == found.params
            && self.behavior().facts.params == old.behavior().facts.params
        {
            self.state.settings.params.clone_from(&set.params);
        }
        fn carry<T: PartialEq + Copy>(own: &mut T, set: T, found: T) {
            *own = if *own == found { set } else { *own };
        }
        let own = &mut self.state.settings;
        carry(&mut own.active, set.active, found.active);
        carry(&mut own.seed, set.seed, found.seed);
        carry(&mut own.fixed_dt, set.fixed_dt, found.fixed_dt);
        carry(&mut own.tint, set.tint, found.tint);
        // These have been moved to where the effect is.
        carry(&mut own.bounds, set.bounds, found.bounds);
        carry(&mut own.bounds_margin, set.bounds_margin, found.bounds_margin);
        Ok(())
    }

    /// Goes on from where `old` has got to, with its live particles. `old` is then fit only to be dropped.
    pub fn succeed(&mut self, old: &mut Self) {
        let path = EmitterPath::new(&old.state.motion, old.time()..old.time()).before_moving();
        with_scratch(|scratch| reload::hand_over(self, old, path, &mut scratch.step));
    }

    /// Starts at `time` as if it had been playing, and stopped when `model` was.
    pub fn join(&mut self, model: &Self, time: f64) {
        let path = EmitterPath::new(&self.state.motion, time..time);
        with_scratch(|scratch| reload::join(self, &model.state, path, &mut scratch.step));
    }
}
