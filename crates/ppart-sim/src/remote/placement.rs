//! Decides whether an emitter runs on a GPU.

use ppart_asset::{Flow, SimMode, Sort};
use ppart_ir::{Node, Op, Role};

use super::Remote;
use crate::{Behavior, Emitter, Instance};

/// A longer program can keep a driver's compiler busy for many seconds.
const MAX_OPERATIONS: usize = 4000;

/// A GPU that an emitter may use.
#[derive(Clone, Copy, Debug)]
pub struct Offer {
    /// The game's choice, which is in place of the emitter's own `sim_mode` unless it is the default.
    pub choice: SimMode,
    /// The most bytes that the device binds at once.
    pub largest_buffer: u64,
}

/// The last offer that an emitter had, which a reload carries over, and why it was turned down.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placement {
    offer: Offer,
    refusal: Option<CpuReason>,
}

/// Why an emitter cannot run on the GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CpuReason {
    /// It has the `editable` setting.
    #[error("it is `editable`, and hooks and edits run on the CPU")]
    Editable,
    /// It has the `events` setting.
    #[error("it reports `events`, which the GPU would have to send back")]
    Events,
    /// It has sub-emitters, or is one.
    #[error("it has sub-emitters or is one, and their events pass through the CPU")]
    SubEmitters,
    /// It has `sort = depth`.
    #[error("it has `sort = depth`, and sorting runs on the CPU")]
    Sorted,
    /// Its `max_particles`, or its effect's, decides which births happen.
    #[error("it can fill `max_particles`, and only the CPU knows when a death makes room")]
    FixedPool,
    /// Its particles can die, but at no age that is known.
    #[error("its particles can die but have no longest life, and only the CPU knows when they are gone")]
    NoLongestLife,
    /// Its program is too long for a shader.
    #[error("its profile has more than {MAX_OPERATIONS} operations")]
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
}

impl Behavior {
    /// Whether a tick can kill a particle, and not merely recycle it.
    fn kills(&self) -> bool {
        let (graph, carried) = (self.program().graph(), &self.program().roots().carried);
        let mut fates: Vec<_> = carried
            .iter()
            .filter(|carried| carried.role == Role::Fate)
            .flat_map(|fate| fate.judged)
            .collect();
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
}

impl Emitter {
    /// What would keep it off a GPU of any size.
    pub fn needs_cpu(&self) -> Option<CpuReason> {
        let (behavior, settings) = (&self.behavior, &self.settings);
        let (features, timing, memory) = (behavior.facts.features, &behavior.facts.timing, behavior.memory());
        let role = self.full.as_ref().map(|full| &full.role);
        let births = self.flow().within(memory);
        let can_die = timing.lifetime_min.is_finite() || behavior.kills();
        let overflows =
            births.floor() > settings.max_particles.into() || role.is_some_and(|role| role.is_crowded);
        let operations: usize = behavior.stages.kernels().map(|(_, stage)| stage.graph().size()).sum();
        let reasons = [
            (features.editable, CpuReason::Editable),
            (settings.events, CpuReason::Events),
            (features.watched || features.triggered, CpuReason::SubEmitters),
            (settings.sort == Sort::Depth, CpuReason::Sorted),
            (can_die && memory.is_infinite(), CpuReason::NoLongestLife),
            (can_die && overflows, CpuReason::FixedPool),
            (operations > MAX_OPERATIONS, CpuReason::TooLong),
        ];
        reasons.into_iter().find_map(|(holds, reason)| holds.then_some(reason))
    }

    /// How many particles fit on the GPU that it has been offered, if it wants that GPU.
    fn verdict(&self) -> Option<Result<usize, CpuReason>> {
        let Offer { choice, largest_buffer } = self.placement.as_ref()?.offer;
        let mode = if choice == SimMode::Default { self.settings.sim_mode } else { choice };
        matches!(mode, SimMode::Gpu | SimMode::Hybrid).then(|| {
            let widest = size_of::<Instance>().max(4 * self.behavior.remote_words());
            let room = (largest_buffer / widest as u64) as usize;
            let births = self.flow().within(self.behavior.memory());
            let needed = (births as usize).min(self.settings.max_particles as usize);
            // Particles that pile up without end stop at the limit, whichever that is.
            let too_large =
                (needed > room && births.is_finite()).then_some(CpuReason::TooLarge { needed, room });
            self.needs_cpu().or(too_large).map_or(Ok(room), Err)
        })
    }

    /// The room that it has if it is to be on the GPU. Any reason why not is noted.
    fn decide(&mut self) -> Option<usize> {
        let verdict = self.verdict();
        self.placement.as_mut()?.refusal = verdict.and_then(Result::err);
        verdict?.ok()
    }

    pub(super) fn flow(&self) -> Flow {
        let scheduled = || {
            Flow::scheduled(&self.settings, &self.behavior.facts.timing).scaled(self.emission_scale.into())
        };
        self.full.as_ref().map_or_else(scheduled, |full| full.role.flow)
    }

    /// Why it is on the CPU, if it was to run on the GPU.
    pub fn cpu_reason(&self) -> Option<CpuReason> {
        self.placement.as_ref()?.refusal
    }

    /// Notes an offer, and says whether [`place`](Self::place) would then move the emitter.
    pub fn consider(&mut self, offer: Offer) -> bool {
        self.placement = Some(Box::new(Placement { offer, refusal: None }));
        self.decide() != self.remote.as_ref().map(|remote| remote.room)
    }

    /// Puts an emitter that has not started where its offer says.
    pub fn place(&mut self) {
        self.remote = self.decide().map(|room| Box::new(Remote::new(room)));
        if self.remote.is_some() {
            self.full_mut();
        }
    }
}
