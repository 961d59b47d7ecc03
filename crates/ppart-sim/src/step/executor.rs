//! What stepping asks of whatever holds an emitter's particles.

use glam::Vec3;

use crate::{
    appearance::Appearance,
    behavior::Behavior,
    clock::{Births, Run},
    event::Listeners,
    feed::Inputs,
    path::EmitterPath,
    scratch::StepScratch,
    state::{EffectRole, State},
    store::Newborn,
};

/// Holds an emitter's particles, and carries out the births and the ticks that its clock gives.
///
/// A frame calls `begin_frame`, then any number of slices with a tick between each two, and then `end_frame`. A slice is
/// `begin_slice`, and if it has births, `spawn` for each run and `end_slice`. A tick is `before_tick`, and then `tick` once the timeline is at it.
pub(crate) trait Executor {
    /// How many particles are alive. An executor that cannot tell counts each until the longest lifetime is up.
    fn len(&self) -> usize;

    /// The most particles that it could ever hold.
    fn room(&self) -> usize;

    /// The work of one slice without its particles, in ticks of single particles on the CPU.
    fn upkeep(&self) -> f64 {
        ppart_asset::replay::Load::CPU_UPKEEP
    }

    /// Whether a slice may follow a jump to a later tick while it has particles.
    fn can_skip_ticks(&self) -> bool;

    /// About how many bytes it would have to allocate to hold and draw this many particles.
    fn bytes_to_hold(&self, state: &State, particles: usize) -> u64;

    /// Allocates those bytes, and says whether they could be had.
    fn try_reserve(&mut self, state: &State, particles: usize) -> bool;

    /// Removes every particle, which is no death.
    fn remove_all(&mut self);

    /// The same, for an emitter that has gone back to before its first birth.
    fn restart(&mut self, _state: &State) {
        self.remove_all();
    }

    /// A param or a setting that the uniforms follow has changed.
    fn uniforms_changed(&mut self, _behavior: &Behavior) {}

    /// Moves every particle.
    fn shift_origin(&mut self, offset: Vec3);

    /// It is left out for an emitter that is at rest.
    fn begin_frame(&mut self, context: &mut Context<'_>);

    /// Removes particles that die in the slice, to make room for its births.
    fn begin_slice(&mut self, context: &mut Context<'_>, slice: Slice);

    fn spawn(&mut self, context: &mut Context<'_>, run: Run);

    /// Ends a slice whose runs have brought `born` particles.
    fn end_slice(&mut self, context: &mut Context<'_>, slice: Slice, born: usize);

    /// The clock has reached the present tick, and the next is about to be computed.
    fn before_tick(&mut self, context: &mut Context<'_>);

    /// Takes every particle to the timeline's tick, from the one at the clock `start`.
    fn tick(&mut self, context: &mut Context<'_>, start: f64);

    fn end_frame(&mut self, context: &mut Context<'_>);
}

/// A span of the clock that has no tick inside it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slice {
    pub since: f64,
    pub until: f64,
    /// Whether it ends its stretch.
    pub is_last: bool,
    /// Whether a pool needs to know when each particle dies, in the scratch space's `deaths`.
    pub is_pooled: bool,
}

/// What an executor may read of its emitter, and the two things that it may write to.
pub(crate) struct Context<'a> {
    pub inputs: Inputs<'a>,
    pub births: &'a Births,
    pub appearance: &'a Appearance,
    pub role: &'a EffectRole,
    pub path: &'a EmitterPath<'a>,
    /// The most particles that the emitter may have alive now.
    pub limit: usize,
    pub listeners: Option<&'a mut Listeners>,
    pub scratch: &'a mut StepScratch,
}

impl<'a> Context<'a> {
    #[inline]
    pub fn new(
        state: &'a mut State,
        path: &'a EmitterPath<'a>,
        limit: usize,
        scratch: &'a mut StepScratch,
    ) -> Self {
        let bounds_follow = state.bounds_follow();
        let State {
            behavior, settings, timeline, births, uniforms, appearance, role, listeners, points, ..
        } = state;
        let inputs = Inputs {
            behavior,
            settings,
            params: points.or(&settings.params),
            timeline,
            bounds_follow,
            uniforms: uniforms.words(),
        };
        Self { inputs, births, appearance, role, path, limit, listeners: listeners.as_deref_mut(), scratch }
    }

    /// A birth at the emitter.
    #[inline]
    pub fn newborn(&mut self, id: u64, clock: f64) -> Newborn {
        self.late_newborn(id, clock, clock)
    }

    /// The same for one that is made at the clock `due`.
    #[inline]
    pub fn late_newborn(&mut self, id: u64, clock: f64, due: f64) -> Newborn {
        Newborn::on_path(
            id,
            clock,
            &self.path.leg(due, &mut self.scratch.values),
            self.inputs.settings.inherit_velocity,
            &mut self.scratch.values,
        )
    }
}

/// An emitter, as stepping sees it.
pub(crate) trait Member {
    fn parts(&mut self) -> (&mut State, &mut dyn Executor);
}
