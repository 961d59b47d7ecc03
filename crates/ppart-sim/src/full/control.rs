//! The calls that make an emitter a full one, and those that read what only a full one has.

use glam::Vec3;
use ppart_asset::Bounds;

use super::{
    Event,
    arrivals::{Arrival, Source},
};
use crate::{
    Emitter, EmitterError,
    error::{finite, non_negative},
};

#[allow(missing_docs)]
impl Emitter {
    pub fn burst(&mut self, count: u32) {
        let (time, is_active) = (self.time.max(self.settings.start), self.settings.active);
        let source = Source::Game(self.motion.to);
        let full = self.full_mut();
        if is_active && !full.ended {
            full.inbox.arrivals.push(Arrival { time, count, source });
        }
    }

    pub fn stop(&mut self) {
        self.full_mut().stopped = true;
    }

    pub fn clear(&mut self) {
        if let Some(full) = &mut self.full {
            full.inbox.clear();
        }
        self.remove_particles();
        self.clear_instances();
    }

    pub fn fade_out(&mut self, seconds: f64) -> Result<(), EmitterError> {
        let fade = (self.time, non_negative("the length of a fade", seconds)?);
        self.full_mut().dress.fade.get_or_insert(fade);
        Ok(())
    }

    pub fn set_tint(&mut self, tint: [f32; 4]) -> Result<(), EmitterError> {
        finite("tint", &tint)?;
        if std::mem::replace(&mut self.settings.tint, tint) != tint {
            self.full_mut();
        }
        Ok(())
    }

    pub fn set_effect_tint(&mut self, tint: [f32; 4]) -> Result<(), EmitterError> {
        finite("tint", &tint).map(|()| self.full_mut().dress.tint = tint)
    }

    pub fn set_opacity(&mut self, opacity: f32) -> Result<(), EmitterError> {
        if non_negative("opacity", opacity.into())? != 1.0 || self.full.is_some() {
            self.full_mut().dress.opacity = opacity;
        }
        Ok(())
    }

    pub fn set_mirrored(&mut self, mirrored: bool) {
        if mirrored != self.is_mirrored() {
            self.full_mut().dress.mirrored = mirrored;
        }
    }

    pub fn is_mirrored(&self) -> bool {
        self.full.as_ref().is_some_and(|full| full.dress.mirrored)
    }

    pub fn set_view(&mut self, direction: Vec3) -> Result<(), EmitterError> {
        finite("the view direction", &direction.to_array())?;
        if let Some(full) = &mut self.full {
            full.dress.view = direction;
        }
        Ok(())
    }

    pub fn set_bounds(&mut self, bounds: Bounds) -> Result<(), EmitterError> {
        crate::settings::check_bounds(&bounds)?;
        *self.settings.bounds.as_mut().ok_or(EmitterError::NotEnabled { setting: "bounds" })? = bounds;
        self.full_mut().dress.has_own_bounds = true;
        Ok(())
    }

    pub fn events(&self) -> &[Event] {
        self.full.as_ref().map_or(&[], |full| &full.events)
    }

    pub fn velocities(&self) -> &[[f32; 3]] {
        self.remote
            .as_ref()
            .map(|remote| &remote.fetched.velocities)
            .or(self.full.as_ref().map(|full| &full.velocities))
            .map_or(&[], |all| all)
    }

    pub fn trails(&self) -> &[[f32; 3]] {
        self.remote
            .as_ref()
            .map(|remote| &remote.fetched.trails)
            .or(self.full.as_ref().map(|full| &full.trails))
            .map_or(&[], |all| all)
    }

    /// Takes over all that the game has set on `old`, apart from its settings and its time.
    pub fn take_over_from(&mut self, old: &Self) -> Result<(), EmitterError> {
        (self.pace, self.dt, self.motion) = (old.pace, old.dt, old.motion.clone());
        self.set_emission_scale(old.emission_scale)?;
        if self.settings.bounds.is_some() && old.full.as_ref().is_some_and(|full| full.dress.has_own_bounds) {
            self.settings.bounds = old.settings.bounds.or(self.settings.bounds);
        }
        if let Some(old) = &old.full {
            let (editable, full) = (self.settings.editable, self.full_mut());
            (full.dress, full.hooks) = (old.dress, if editable { old.hooks.clone() } else { (None, None) });
        }
        self.placement.clone_from(&old.placement);
        self.place();
        Ok(())
    }

    /// Goes on with any stop or fade of `old`'s, which a seek has undone.
    pub fn resume_ending_of(&mut self, old: &Self) {
        let before = old.phase;
        if let Some(old) = &old.full {
            let full = self.full_mut();
            (full.stopped, full.dress.fade) = (full.stopped || old.stopped, old.dress.fade);
            // One that was stopped and has drained would otherwise be full again.
            if old.stopped && before.is_finished() {
                self.clear();
                self.phase = before;
            }
        }
        self.phase = self.phase.after(before);
    }
}
