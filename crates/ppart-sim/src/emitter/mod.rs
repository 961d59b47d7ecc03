//! One playing copy of a profile: its state and its particles, put together.

mod control;
mod editing;
mod frames;
mod reloading;

use std::sync::Arc;

use ppart_asset::{EmitterSettings, Transform};

pub(crate) use self::frames::Step;
use crate::{
    appearance::Appearance,
    backlog::Backlog,
    behavior::Behavior,
    clock::Phase,
    cpu::CpuExecutor,
    error::EmitterError,
    event::Event,
    forecast::{Forecast, Roaming, Subject},
    frame::{Extent, Frame, Instance, Particle},
    gpu::{CpuReason, GpuExecutor, Offer, Placement},
    particles::Particles,
    state::State,
    stats::Stats,
    step::{Executor, Member},
};

/// One emitter. `ppart::Emitter` documents what each call does.
#[derive(educe::Educe)]
#[educe(Clone)]
pub struct Emitter {
    pub(crate) state: State,
    pub(crate) particles: Particles,
    /// The last GPU that it was offered.
    placement: Option<Box<Placement>>,
    /// It is used only on its own. In an effect, the player has one.
    backlog: Backlog,
}

/// An [`Emitter`], or a type that holds one.
pub trait AsEmitter {
    /// The emitter.
    fn as_emitter(&self) -> &Emitter;

    /// The emitter, to change.
    fn as_emitter_mut(&mut self) -> &mut Emitter;
}

impl AsEmitter for Emitter {
    fn as_emitter(&self) -> &Emitter {
        self
    }

    fn as_emitter_mut(&mut self) -> &mut Emitter {
        self
    }
}

impl<M: AsEmitter> Member for M {
    #[inline]
    fn parts(&mut self) -> (&mut State, &mut dyn Executor) {
        let Emitter { state, particles, .. } = self.as_emitter_mut();
        (state, particles.executor())
    }
}

#[allow(missing_docs)]
impl Emitter {
    pub fn new(behavior: Arc<Behavior>, settings: EmitterSettings) -> Result<Self, EmitterError> {
        let state = State::new(behavior, settings)?;
        Ok(Self {
            particles: Particles::Cpu(CpuExecutor::new(&state)),
            state,
            placement: None,
            backlog: Backlog::default(),
        })
    }

    // The GPU.

    /// Notes an offer, and says whether [`place`](Self::place) would then move the emitter.
    pub fn consider(&mut self, offer: Offer) -> bool {
        self.catch_up();
        let choice = offer.choice.or_else(|| self.placement.as_ref()?.offer().choice);
        let placement =
            self.placement.insert(Box::new(Placement::new(Offer { choice, ..offer }, &self.state)));
        placement.site() != self.particles.gpu().map(GpuExecutor::site)
    }

    /// Puts an emitter that has not started where the last offer says.
    pub fn place(&mut self) {
        if let Some(site) = self.placement.as_deref().and_then(Placement::site) {
            self.state.is_simple = false;
            self.particles = Particles::Gpu(Box::new(GpuExecutor::new(site)));
        } else if self.particles.cpu().is_none() {
            self.particles = Particles::Cpu(CpuExecutor::new(&self.state));
        }
    }

    /// Why it is on the CPU, if it was to run on the GPU.
    pub fn cpu_reason(&self) -> Option<CpuReason> {
        self.placement.as_ref()?.refusal()
    }

    pub fn gpu(&self) -> Option<&GpuExecutor> {
        self.particles.gpu()
    }

    pub fn gpu_mut(&mut self) -> Option<&mut GpuExecutor> {
        self.particles.gpu_mut()
    }

    /// About the most places that it takes on a GPU at its present rate.
    pub fn expected_places(&self) -> usize {
        let State { behavior, settings, role, .. } = &self.state;
        let most = if behavior.memory().is_finite() {
            role.flow.within(behavior.memory())
        } else {
            role.flow.peak(&behavior.facts.timing)
        };
        (most as usize).min(settings.max_particles as usize)
    }

    // Reading.

    pub fn frame(&self) -> Frame<'_> {
        self.particles.frame(&self.state)
    }

    #[inline]
    pub fn instances(&self) -> &[Instance] {
        self.particles.instances()
    }

    pub fn particles(&self) -> impl Iterator<Item = Particle> {
        let computed = self.particles.cpu().into_iter().flat_map(|cpu| cpu.particles(&self.state));
        computed.chain(self.gpu().into_iter().flat_map(|gpu| gpu.fetched().particles.iter().copied()))
    }

    pub fn events(&self) -> &[Event] {
        self.state.listeners.as_ref().map_or(&[], |listeners| &listeners.events)
    }

    pub fn stats(&self) -> Stats {
        Stats {
            live: self.particles.len(),
            non_finite: self.particles.non_finite(),
            births: self.state.births.total(),
            skipped_births: self.state.births.skipped(),
        }
    }

    pub fn forecast(&self, world_per_pixel: f32) -> Forecast {
        self.forecast_subject().forecast(world_per_pixel)
    }

    pub fn reach(&self, roaming: Roaming) -> Option<Extent> {
        self.forecast_subject().reach(roaming)
    }

    pub(crate) fn forecast_subject(&self) -> Subject<'_> {
        let columns = self.particles.cpu().map_or(0, |cpu| cpu.store().column_count());
        Subject { state: &self.state, bytes_a_particle: CpuExecutor::bytes_a_particle(&self.state, columns) }
    }

    pub fn behavior(&self) -> &Arc<Behavior> {
        &self.state.behavior
    }

    pub fn settings(&self) -> &EmitterSettings {
        &self.state.settings
    }

    pub fn appearance(&self) -> &Appearance {
        &self.state.appearance
    }

    pub fn transform(&self) -> Transform {
        self.state.motion.transform()
    }

    pub fn time(&self) -> f64 {
        self.backlog.time().unwrap_or(self.state.timeline.time)
    }

    pub fn has_started(&self) -> bool {
        self.state.has_started()
    }

    pub fn is_finished(&self) -> bool {
        self.state.timeline.phase.is_finished()
    }

    pub fn just_finished(&self) -> bool {
        self.state.timeline.phase == Phase::JustFinished
    }
}
