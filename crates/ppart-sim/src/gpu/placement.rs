//! Decides whether an emitter runs on a GPU.

use ppart_asset::{SimMode, Sort};
use ppart_ir::{Node, Op, Role, ShaderSize};

use crate::{behavior::Behavior, frame::Instance, state::State};

/// A GPU that an emitter may use.
#[derive(Clone, Copy, Debug)]
pub struct Offer {
    /// The game's choice, which is in place of the emitter's own `sim_mode` unless it is the default. `None` repeats the last.
    pub choice: Option<SimMode>,
    /// The number of the simulator that makes the offer.
    pub simulator: usize,
    /// The most bytes that the device binds at once, or why it cannot simulate at all.
    pub largest_buffer: Result<u64, CpuReason>,
}

/// Where an emitter is on a GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site {
    /// The number of the simulator that has its buffers.
    pub simulator: usize,
    /// The most particles that those can hold.
    pub room: usize,
}

/// The last offer that an emitter had, which a reload carries over, and what came of it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placement {
    offer: Offer,
    /// `None` if the emitter does not want the GPU.
    verdict: Option<Result<usize, CpuReason>>,
}

/// Why an emitter cannot run on the GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CpuReason {
    /// It has the `editable` setting.
    #[error("it is `editable`, and hooks and edits run on the CPU")]
    Editable,
    /// It has `collide = world`.
    #[error("it has `collide = world`, and the game's query runs on the CPU")]
    World,
    /// It has the `events` setting.
    #[error("it reports `events`, which the GPU would have to send back")]
    Events,
    /// It has sub-emitters, or is one.
    #[error("it has sub-emitters or is one, and their events pass through the CPU")]
    SubEmitters,
    /// It has `sort = depth` or `sort = together`.
    #[error("it has a `sort`, and sorting runs on the CPU")]
    Sorted,
    /// It has `ribbon = true`.
    #[error("it is a ribbon, whose points are joined on the CPU")]
    Ribbon,
    /// Its `max_particles`, or its effect's, decides which births happen.
    #[error("it can fill `max_particles`, and only the CPU knows when a death makes room")]
    FixedPool,
    /// Its particles can die, but at no age that is known.
    #[error("its particles can die but have no longest life, and only the CPU knows when they are gone")]
    NoLongestLife,
    /// Its program is too long for a shader.
    #[error(
        "its shader would have more than {} operations; use fewer colliders, or less of `^`, `exp`, `log` and `hash`",
        ShaderSize::MAX
    )]
    TooLong,
    /// It needs larger buffers than the device has.
    #[error(
        "it needs room for {needed} particles, and this device's buffers hold {room}; lower the rate, or ask for a device with higher limits"
    )]
    #[non_exhaustive]
    TooLarge {
        /// How many it may have alive.
        needed: usize,
        /// How many fit.
        room: usize,
    },
    /// The device has no compute shaders, or too weak ones.
    #[error("this device has no compute shaders, or too weak ones")]
    NoCompute,
    /// The device cannot take the number of particles to draw from a buffer.
    #[error("this device has no indirect draws, and only the GPU would know how many particles to draw")]
    NoIndirectDraws,
}

impl Placement {
    /// Decides on an offer.
    pub fn new(offer: Offer, state: &State) -> Self {
        let mode = match offer.choice {
            Some(SimMode::Default) => state.settings.sim_mode,
            choice => choice.unwrap_or(SimMode::Cpu),
        };
        Self { offer, verdict: matches!(mode, SimMode::Gpu | SimMode::Hybrid).then(|| room_on(offer, state)) }
    }

    pub fn offer(&self) -> Offer {
        self.offer
    }

    /// Its site, if the emitter is to be on the GPU.
    pub fn site(&self) -> Option<Site> {
        Some(Site { simulator: self.offer.simulator, room: self.verdict?.ok()? })
    }

    /// Why the emitter is on the CPU, if it was to run on the GPU.
    pub fn refusal(&self) -> Option<CpuReason> {
        self.verdict?.err()
    }

    /// What would keep an emitter off a GPU of any size.
    fn needs_cpu(State { behavior, settings, role, .. }: &State) -> Option<CpuReason> {
        let (features, timing, memory) = (behavior.facts.features, &behavior.facts.timing, behavior.memory());
        let can_die = timing.lifetime_min.is_finite() || kills(behavior);
        let overflows = role.flow.within(memory).floor() > settings.max_particles.into() || role.is_crowded;
        let reasons = [
            (features.editable, CpuReason::Editable),
            (behavior.meets_world(), CpuReason::World),
            (settings.events, CpuReason::Events),
            (features.watched || features.triggered, CpuReason::SubEmitters),
            (settings.sort != Sort::None, CpuReason::Sorted),
            (behavior.facts.look.ribbon, CpuReason::Ribbon),
            (can_die && memory.is_infinite(), CpuReason::NoLongestLife),
            (can_die && overflows, CpuReason::FixedPool),
            (ShaderSize::of(&behavior.stages, timing).total() > ShaderSize::MAX, CpuReason::TooLong),
        ];
        reasons.into_iter().find_map(|(holds, reason)| holds.then_some(reason))
    }
}

/// How many of an emitter's particles fit on a GPU, or why it cannot go there.
fn room_on(offer: Offer, state: &State) -> Result<usize, CpuReason> {
    let widest = size_of::<Instance>().max(4 * state.behavior.gpu_words());
    let texels = size_of_val(&*state.behavior.facts.texels) as u64;
    let room = (offer.largest_buffer?.saturating_sub(texels) / widest as u64) as usize;
    let births = state.role.flow.within(state.behavior.memory());
    let needed = (births as usize).min(state.settings.max_particles as usize);
    // Particles that pile up without end stop at the limit, whichever that is.
    let too_large = (needed > room && births.is_finite()).then_some(CpuReason::TooLarge { needed, room });
    Placement::needs_cpu(state).or(too_large).map_or(Ok(room), Err)
}

/// Whether a tick can kill a particle, and not merely recycle it.
fn kills(behavior: &Behavior) -> bool {
    let (graph, carried) = (behavior.program().graph(), &behavior.program().roots().carried);
    let mut fates: Vec<_> =
        carried.iter().filter(|carried| carried.role == Role::Fate).flat_map(|fate| fate.judged).collect();
    // A fate is a few selects among constants. Anything else is taken to kill.
    for _ in 0..16 {
        match fates.pop().map(|fate| graph[fate]) {
            None => return false,
            Some(Node::Op(Op::Select, [_, yes, no, _])) => fates.extend([yes, no]),
            Some(Node::Const(_, bits)) if bits != Role::KILLED.to_bits() => {}
            Some(_) => break,
        }
    }
    true
}
