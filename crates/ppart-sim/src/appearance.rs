//! What the game has chosen about how a playing emitter looks.

use glam::Vec3;

use crate::error::{EmitterError, finite, non_negative};

/// A fade to nothing.
#[derive(Clone, Copy, Debug)]
struct Fade {
    /// The time when nothing is left, which is infinite if there is no fade.
    end: f64,
    seconds: f64,
}

const NO_FADE: Fade = Fade { end: f64::INFINITY, seconds: 0.0 };

/// Whether a tint changes nothing. Its bits are compared all at once.
#[inline]
pub(crate) fn is_white(tint: [f32; 4]) -> bool {
    bytemuck::cast::<_, u128>(tint) == bytemuck::cast([1.0_f32; 4])
}

/// Colour factors, mirroring and the view. They change a frame's instances, and no particle.
#[derive(Clone, Copy, Debug)]
pub struct Appearance {
    mirrored: bool,
    opacity: f32,
    /// Its effect's tint, which is on top of the one in its settings.
    effect_tint: [f32; 4],
    fade: Fade,
    view: Vec3,
}

impl Default for Appearance {
    fn default() -> Self {
        Self { mirrored: false, opacity: 1.0, effect_tint: [1.0; 4], fade: NO_FADE, view: Vec3::NEG_Z }
    }
}

impl Appearance {
    /// Whether left and right are swapped.
    #[inline]
    pub fn is_mirrored(&self) -> bool {
        self.mirrored
    }

    /// Swaps left and right, or swaps them back.
    pub fn set_mirrored(&mut self, mirrored: bool) {
        self.mirrored = mirrored;
    }

    /// Sets a factor on alpha.
    pub fn set_opacity(&mut self, opacity: f32) -> Result<(), EmitterError> {
        non_negative("opacity", opacity.into()).map(|_| self.opacity = opacity)
    }

    /// Sets the tint of the emitter's effect.
    pub fn set_effect_tint(&mut self, tint: [f32; 4]) -> Result<(), EmitterError> {
        finite("tint", &tint).map(|()| self.effect_tint = tint)
    }

    /// Sets the direction that depth is measured along.
    pub fn set_view(&mut self, direction: Vec3) -> Result<(), EmitterError> {
        finite("the view direction", &direction.to_array()).map(|()| self.view = direction)
    }

    /// Starts a fade at the time `now`, unless one has begun.
    pub fn fade_out(&mut self, now: f64, seconds: f64) -> Result<(), EmitterError> {
        non_negative("the length of a fade", seconds)?;
        if !self.is_fading() {
            self.fade = Fade { end: now + seconds, seconds };
        }
        Ok(())
    }

    pub(crate) fn view(&self) -> Vec3 {
        self.view
    }

    pub(crate) fn cancel_fade(&mut self) {
        self.fade = NO_FADE;
    }

    /// Whether a fade has begun by `time`.
    pub(crate) fn has_begun_to_fade(&self, time: f64) -> bool {
        time + self.fade.seconds >= self.fade.end
    }

    #[inline]
    fn is_fading(&self) -> bool {
        self.fade.end != f64::INFINITY
    }

    /// The time when nothing is left of a fade, or infinity.
    pub(crate) fn faded_at(&self) -> f64 {
        self.fade.end
    }

    /// Whether it leaves every instance as the kernels made it.
    #[inline]
    pub(crate) fn is_neutral(&self) -> bool {
        !self.mirrored && self.opacity == 1.0 && is_white(self.effect_tint) && !self.is_fading()
    }

    /// The whole factor on each colour at `time`, given the tint in the emitter's settings.
    pub(crate) fn tint(&self, own: [f32; 4], time: f64) -> [f32; 4] {
        let left = if self.is_fading() {
            ((self.fade.end - time) / self.fade.seconds).clamp(0.0, 1.0) as f32
        } else {
            1.0
        };
        let mut tint: [f32; 4] = std::array::from_fn(|part| own[part] * self.effect_tint[part]);
        tint[3] *= self.opacity * left;
        tint
    }
}
