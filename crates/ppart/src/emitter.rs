//! One playing copy of a profile.

use std::fmt;

use crate::{EmitterError, EmitterSettings, Instance, InstanceBuffer, Particle, Profile, Stats, Transform};

/// Plays a [`Profile`]. Make one with [`Profile::emitter`].
///
/// Each frame, move it if it has moved, [`advance`](Self::advance) it, and draw its
/// [`instances`](Self::instances). Whatever is changed between frames shows at the next one.
/// A call that fails changes nothing, and a steady frame allocates nothing.
#[derive(Clone)]
pub struct Emitter {
    pub(crate) state: ppart_sim::Emitter,
    pub(crate) profile: Profile,
}

/// Advances many emitters, and replaces the contents of `buffer` with all their instances.
///
/// The particles are the same as [`Emitter::advance`] gives, but they are written only to `buffer`: each emitter's
/// own [`instances`](Emitter::instances) are left empty. It is much faster for small emitters, because neighbours
/// that share a profile are computed together.
///
/// An emitter at its time limit is drawn as it is; the others advance, and its error is returned.
pub fn advance_all<'e>(
    emitters: impl IntoIterator<Item = &'e mut Emitter>,
    dt: impl Into<f64>,
    buffer: &mut InstanceBuffer,
) -> Result<(), EmitterError> {
    ppart_sim::advance_all(&mut emitters.into_iter().map(|emitter| &mut emitter.state), dt.into(), buffer)
}

/// [`advance_all`] on the threads of the current rayon pool, with the same bits. Small emitters are shared out in
/// groups, and large ones in pieces.
#[cfg(feature = "rayon")]
pub fn par_advance_all(
    emitters: &mut [Emitter],
    dt: impl Into<f64>,
    buffer: &mut InstanceBuffer,
) -> Result<(), EmitterError> {
    ppart_sim::par_advance_all(emitters, |emitter| &mut emitter.state, dt.into(), buffer)
}

impl Emitter {
    /// Moves time on by `dt` seconds and computes the frame.
    ///
    /// With fixed settings, the frame depends on the time reached and not on the steps that led there, and a long
    /// step costs no more than a seek. Fails if `dt` is negative or not finite.
    pub fn advance(&mut self, dt: impl Into<f64>) -> Result<(), EmitterError> {
        self.state.advance(dt.into())
    }

    /// Jumps forwards or backwards to `time`, as if the present settings and transform had always held.
    ///
    /// The cost depends on how many particles are alive then, not on the distance.
    pub fn seek(&mut self, time: impl Into<f64>) -> Result<(), EmitterError> {
        self.state.seek(time.into())
    }

    /// Removes every particle and goes back to time 0.
    pub fn restart(&mut self) {
        self.state.restart();
    }

    /// The particles to draw, oldest first.
    #[inline]
    pub fn instances(&self) -> &[Instance] {
        self.state.instances()
    }

    /// The same particles as [`instances`](Self::instances), each with its id and age.
    pub fn particles(&self) -> impl Iterator<Item = Particle> {
        self.state.particles()
    }

    /// Moves the emitter during the next step, spreading that step's births along the way.
    /// Before the first frame, it simply places the emitter.
    pub fn move_to(&mut self, transform: impl Into<Transform>) -> Result<(), EmitterError> {
        self.state.move_to(transform.into())
    }

    /// Moves the emitter at once, leaving no particles along the way.
    pub fn teleport(&mut self, transform: impl Into<Transform>) -> Result<(), EmitterError> {
        self.state.teleport(transform.into())
    }

    /// Switching off removes every particle. Switching on again starts from time 0.
    pub fn set_active(&mut self, active: bool) {
        self.state.set_active(active);
    }

    /// Changes the births a second from now on. Live particles stay as they are, so 0 lets them die out.
    pub fn set_spawn_rate(&mut self, spawn_rate: f32) -> Result<(), EmitterError> {
        self.state.set_spawn_rate(spawn_rate)
    }

    /// Changes the seed of later births.
    pub fn set_seed(&mut self, seed: u32) {
        self.state.set_seed(seed);
    }

    /// Replaces every param. Live particles read the new values too.
    pub fn set_params(&mut self, params: &[f32]) -> Result<(), EmitterError> {
        self.state.set_params(params)
    }

    /// Changes `params[index]`. Any that were missing before it become 0.
    pub fn set_param(&mut self, index: usize, value: f32) -> Result<(), EmitterError> {
        self.state.set_param(index, value)
    }

    /// Whether it is a one-shot whose last particle has died. It stays so until it is restarted or sought back.
    pub fn is_finished(&self) -> bool {
        self.state.is_finished()
    }

    /// Whether it finished in the last frame. This is true once for each time it plays.
    pub fn just_finished(&self) -> bool {
        self.state.just_finished()
    }

    /// Seconds since it started.
    pub fn time(&self) -> f64 {
        self.state.time()
    }

    /// Where it was last put.
    pub fn transform(&self) -> Transform {
        self.state.transform()
    }

    /// Its settings as they are now.
    pub fn settings(&self) -> &EmitterSettings {
        self.state.settings()
    }

    /// Counts that describe the last frame.
    pub fn stats(&self) -> Stats {
        self.state.stats()
    }

    /// The profile that it plays.
    pub fn profile(&self) -> &Profile {
        &self.profile
    }
}

impl fmt::Debug for Emitter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut emitter = f.debug_struct("Emitter");
        emitter.field("profile", &self.profile).field("settings", self.settings());
        emitter.field("time", &self.time()).field("stats", &self.stats()).finish_non_exhaustive()
    }
}
