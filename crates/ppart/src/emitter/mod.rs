//! One playing copy of a profile.

mod control;
mod edit;

use std::{fmt, sync::Arc};

pub(crate) use control::changed_params;

use crate::{
    Bounds, CpuReason, EmitterError, EmitterSettings, Event, Extent, Forecast, Frame, Instance,
    InstanceBuffer, Look, Particle, Profile, Roaming, Stats, Transform,
};

/// Plays a [`Profile`]. Make one with [`Profile::emitter`].
///
/// Each frame, move it if it has moved, [`advance`](Self::advance) it, and draw its
/// [`instances`](Self::instances). Whatever is changed between frames shows at the next one.
/// A call that fails changes nothing, and a steady frame allocates nothing.
#[derive(educe::Educe)]
#[educe(Clone)]
pub struct Emitter {
    pub(crate) state: ppart_sim::Emitter,
    pub(crate) profile: Profile,
    /// The name of its block, if it is in an effect.
    pub(crate) name: Option<Arc<str>>,
}

/// Advances many emitters, and replaces the contents of `buffer` with all their instances.
///
/// The particles are the same as [`Emitter::advance`] gives, but they may be written only to `buffer`, leaving an
/// emitter's own [`instances`](Emitter::instances) empty. It is much faster for small emitters, because neighbours
/// that share a profile are computed together.
///
/// An emitter at a limit is drawn as it is; the others advance, and its error is returned.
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
    ppart_sim::par_advance_all(emitters, dt.into(), buffer)
}

impl Emitter {
    /// Moves time on by `dt` seconds and computes the frame.
    ///
    /// With fixed settings, the frame depends on the time reached and not on the steps that led there, and a long
    /// step costs no more than a seek. Fails if `dt` is negative or not finite.
    pub fn advance(&mut self, dt: impl Into<f64>) -> Result<(), EmitterError> {
        self.state.advance(dt.into())
    }

    /// Moves time on for an emitter that no camera sees, and leaves its frame empty.
    ///
    /// Its particles, its events and the frame in which it finishes are those that [`advance`](Self::advance) gives. While
    /// nothing about it is changed, it puts off up to two seconds of steps and takes them as one, so its
    /// [`stats`](Self::stats) lag by that much. An emitter that is editable or on a GPU advances as usual.
    pub fn advance_unseen(&mut self, dt: impl Into<f64>) -> Result<(), EmitterError> {
        self.state.advance_unseen(dt.into())
    }

    /// Computes the frame that [`advance_unseen`](Self::advance_unseen) left out, for a game that finds out only afterwards
    /// that it is in view. The next `advance` needs no such call.
    pub fn reveal(&mut self) {
        self.state.reveal();
    }

    /// Jumps forwards or backwards to `time`, as if the present settings and transform had always held.
    ///
    /// The cost depends on how many particles are alive then, not on the distance. With step keys, one lifetime is
    /// replayed. With `forever`, `recycle` or `editable` everything is, and too much of that is an error.
    pub fn seek(&mut self, time: impl Into<f64>) -> Result<(), EmitterError> {
        self.state.seek(time.into())
    }

    /// Removes every particle and goes back to time 0.
    pub fn restart(&mut self) {
        self.state.restart();
    }

    /// The last frame, with all that it takes to draw it.
    ///
    /// After [`advance_all`], give it this emitter's range of the buffer with [`Frame::with_instances`].
    pub fn frame(&self) -> Frame<'_> {
        self.state.frame()
    }

    /// The particles to draw, oldest first unless they are sorted by depth.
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

    /// How to draw its instances.
    pub fn look(&self) -> &Look {
        self.profile.look()
    }

    /// Each instance's velocity in world space, for a 3D profile with `align = velocity`. Otherwise it is empty.
    pub fn velocities(&self) -> &[[f32; 3]] {
        self.frame().channels.velocities
    }

    /// Where each instance has been, for a profile with a `trail`: the same number of points for each in turn, evenly
    /// spaced in time, from lately to longest ago. Otherwise it is empty.
    pub fn trails(&self) -> &[[f32; 3]] {
        self.frame().channels.trails
    }

    /// Whether a renderer should flip each sprite left to right.
    pub fn is_mirrored(&self) -> bool {
        self.state.appearance().is_mirrored()
    }

    /// The box that holds every instance with its size and its trail, unless there are none.
    ///
    /// `world_per_pixel` turns sizes in pixels into the units of positions. It is 1 for an unzoomed 2D camera, and it
    /// is not read for `size_unit = world`.
    pub fn bounds(&self, world_per_pixel: f32) -> Option<Bounds> {
        self.frame().bounds(world_per_pixel)
    }

    /// Its greatest extent, count and memory, by range analysis and without simulating. That can take milliseconds for a
    /// profile with step keys, so ask once. For an emitter that moves, see [`reach`](Self::reach).
    /// `world_per_pixel` is as for [`bounds`](Self::bounds).
    pub fn forecast(&self, world_per_pixel: f32) -> Forecast {
        self.state.forecast(world_per_pixel)
    }

    /// The forecast's box for an emitter that moves and turns, as offsets from where it has been. Add them to the box of its
    /// positions within its [longest stay](Self::longest_stay), and no sprite is outside. It is `None` where that cannot be proved.
    pub fn reach(&self, roaming: Roaming) -> Option<Extent> {
        self.state.reach(roaming)
    }

    /// The deaths and collisions of the last step, earliest first, if its settings have
    /// [`events`](field@EmitterSettings::events). A step so long that it passes over a particle's whole life may not
    /// report that particle, and a seek reports none.
    pub fn events(&self) -> &[Event] {
        self.state.events()
    }

    /// Whether its last particle has died and no more are due: it is a one-shot, or it was stopped, faded or ended.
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

    /// Whether a `gpu::Simulator` has its particles. Its [`instances`](Self::instances) are then empty, and it counts each
    /// particle as alive until the longest lifetime is up.
    pub fn is_on_gpu(&self) -> bool {
        self.state.gpu().is_some()
    }

    /// The most seconds from a particle's birth to its death, any `delay` included. It is infinite if particles are
    /// recycled, live `forever` or can be edited.
    pub fn longest_stay(&self) -> f64 {
        self.state.behavior().memory()
    }

    /// Why it is on the CPU although it was to run on the GPU.
    pub fn cpu_reason(&self) -> Option<CpuReason> {
        self.state.cpu_reason()
    }

    /// The name of its block in an effect. It is empty for an emitter on its own.
    pub fn name(&self) -> &str {
        self.name.as_deref().unwrap_or_default()
    }

    /// The profile that it plays.
    pub fn profile(&self) -> &Profile {
        &self.profile
    }
}

impl ppart_sim::AsEmitter for Emitter {
    fn as_emitter(&self) -> &ppart_sim::Emitter {
        &self.state
    }

    fn as_emitter_mut(&mut self) -> &mut ppart_sim::Emitter {
        &mut self.state
    }
}

impl fmt::Debug for Emitter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut emitter = f.debug_struct("Emitter");
        emitter.field("profile", &self.profile).field("settings", self.settings());
        emitter.field("time", &self.time()).field("stats", &self.stats()).finish_non_exhaustive()
    }
}
