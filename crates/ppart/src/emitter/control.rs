//! What a game can change while an emitter plays.

use glam::Vec3;

use crate::{Bounds, Emitter, EmitterError, Param, ParamValue, Profile, SourcePoint};

impl Emitter {
    /// Switching off removes every particle. Switching on again starts from time 0.
    pub fn set_active(&mut self, active: bool) {
        self.state.set_active(active);
    }

    /// While it is paused, advancing takes no time.
    pub fn set_paused(&mut self, paused: bool) {
        self.state.pace_mut().paused = paused;
    }

    /// Sets a factor on the length of each step.
    pub fn set_time_scale(&mut self, scale: f32) -> Result<(), EmitterError> {
        self.state.pace_mut().set_scale(scale)
    }

    /// Changes the births a second from now on. Live particles stay as they are, so 0 lets them die out.
    pub fn set_spawn_rate(&mut self, spawn_rate: f32) -> Result<(), EmitterError> {
        self.state.set_spawn_rate(spawn_rate)
    }

    /// Sets a factor on the spawn rate and on each scheduled burst, for a quality setting or a distant effect.
    pub fn set_emission_scale(&mut self, scale: f32) -> Result<(), EmitterError> {
        self.state.set_emission_scale(scale)
    }

    /// Makes exactly `count` births now, as far as `max_particles` allows. They start where the emitter was last put, so
    /// in world space one emitter can burst at several places in a frame. This makes a finished emitter play again, unless
    /// it has faded out or reached its `end`.
    pub fn burst(&mut self, count: u32) {
        self.state.burst(count);
    }

    /// Ends the steady births and the scheduled bursts until a restart. It finishes when its particles have died.
    pub fn stop(&mut self) {
        self.state.stop();
    }

    /// Removes every particle at once. Births go on.
    pub fn clear(&mut self) {
        self.state.clear();
    }

    /// Fades to nothing over `seconds`, and then finishes. A fade that has begun is left as it is.
    pub fn fade_out(&mut self, seconds: impl Into<f64>) -> Result<(), EmitterError> {
        let now = self.time();
        self.state.change_appearance(|appearance| appearance.fade_out(now, seconds.into()))
    }

    /// Changes [`fixed_dt`](field@crate::EmitterSettings::fixed_dt).
    pub fn set_fixed_dt(&mut self, dt: Option<f32>) -> Result<(), EmitterError> {
        self.state.set_fixed_dt(dt)
    }

    /// Changes the seed of later births.
    pub fn set_seed(&mut self, seed: u32) {
        self.state.set_seed(seed);
    }

    /// Sets a `param` by its name. Live particles read the new value too, except in keys that are read at birth.
    pub fn set_named_param(&mut self, name: &str, value: impl Into<ParamValue>) -> Result<(), EmitterError> {
        self.state.set_named_param(name, value.into())
    }

    /// Replaces every param, by slot. Those left out go back to their defaults.
    pub fn set_params(&mut self, params: &[f32]) -> Result<(), EmitterError> {
        self.state.set_params(params)
    }

    /// Changes `params[index]`. Any that were missing before it become 0.
    pub fn set_param(&mut self, index: usize, value: f32) -> Result<(), EmitterError> {
        self.state.set_param(index, value)
    }

    /// Sets a factor on each particle's red, green, blue and alpha.
    pub fn set_tint(&mut self, tint: [f32; 4]) -> Result<(), EmitterError> {
        self.state.set_tint(tint)
    }

    /// Sets a further factor on alpha.
    pub fn set_opacity(&mut self, opacity: f32) -> Result<(), EmitterError> {
        self.state.change_appearance(|appearance| appearance.set_opacity(opacity))
    }

    /// Swaps left and right, by turning the emitter half a turn about its Y axis and flipping its sprites. Particles in
    /// world space stay as they were born. A renderer needs [`Style::signed_size`](crate::Style::signed_size).
    pub fn set_mirrored(&mut self, mirrored: bool) {
        self.state.change_appearance(|appearance| appearance.set_mirrored(mirrored));
    }

    /// Sets the direction that the camera looks in, for [`Sort::Depth`](crate::Sort::Depth). At first it is -Z.
    pub fn set_view(&mut self, direction: Vec3) -> Result<(), EmitterError> {
        self.state.set_view(direction)
    }

    /// Moves the emitter by `offset` together with its live particles and its bounds, for a world that re-centres.
    /// Nothing on screen changes if the camera moves by as much, and no particle inherits the jump.
    pub fn shift_origin(&mut self, offset: impl Into<Vec3>) -> Result<(), EmitterError> {
        self.state.shift_origin(offset.into())
    }

    /// Moves the bounds of an emitter that was made with some, such as to follow a camera. They are in world space,
    /// so in an effect they no longer follow its position.
    pub fn set_bounds(&mut self, bounds: Bounds) -> Result<(), EmitterError> {
        self.state.set_bounds(bounds)
    }

    /// Plays another profile from the time that this one has reached, such as the same file after an edit.
    ///
    /// Everything that the game has set carries over; `param`s that it has changed do so by name. So do the live particles,
    /// which take on whatever the edit changes. Nothing is replayed, so it costs the same however long the emitter has played.
    pub fn set_profile(&mut self, profile: &Profile) -> Result<(), EmitterError> {
        self.state.catch_up();
        let (mut settings, declared) = (self.settings().clone(), self.profile.params());
        let has_other_params = declared != profile.params();
        if has_other_params && !declared.is_empty() {
            settings.params.clear();
        }
        let mut next = profile.emitter(settings)?;
        for (name, value) in
            changed_params(declared, &self.settings().params, profile.params()).filter(|_| has_other_params)
        {
            next.set_named_param(name, value)?;
        }
        next.state.take_over_from(&self.state)?;
        next.state.succeed(&mut self.state);
        next.name = self.name.take();
        *self = next;
        Ok(())
    }

    /// Supplies the points of its profile's `source`, in place of the file's. Each later birth takes one at random, and live
    /// particles keep theirs. With none, it goes back to the file.
    ///
    /// It copies them, and allocates only when there are more than ever before. It fails if the profile reads no point, if there are
    /// more than [`SourcePoint::MAX`], or if a number is not finite.
    pub fn set_source(&mut self, points: &[SourcePoint]) -> Result<(), EmitterError> {
        self.state.set_source(points)
    }
}

/// The `old` params whose `values` are not their defaults, and that have a namesake of their size among the `new`.
pub(crate) fn changed_params<'a>(
    old: &'a [Param],
    values: &'a [f32],
    new: &'a [Param],
) -> impl Iterator<Item = (&'a str, ParamValue)> {
    old.iter().filter_map(|param| {
        let value = values
            .get(param.slot..param.slot + param.default.len())
            .filter(|value| *value != param.default)?;
        new.iter().find(|other| other.name == param.name && other.default.len() == value.len())?;
        Some((param.name.as_str(), ParamValue::from_slice(value)?))
    })
}
