//! A profile's compiled kernels, shared by all its emitters.

use ppart_ir::{BirthFeed, BirthInput, Kernel, Node, ParticleFeed, Stage, Stages};
use ppart_simd::Isa;

/// The range of a profile's lifetimes, in seconds.
#[derive(Clone, Copy, Debug)]
pub struct Lifetimes {
    /// No particle dies younger.
    pub min: f32,
    /// No particle gets older. Prewarming and the budget use it.
    pub max: f32,
}

/// Everything that an emitter needs from its profile.
pub struct Behavior {
    pub(crate) stages: Stages,
    pub(crate) birth: Box<dyn Kernel>,
    pub(crate) particle: Box<dyn Kernel>,
    pub(crate) turn: Box<dyn Kernel>,
    pub(crate) lifetimes: Lifetimes,
    pub(crate) isa: Isa,
    /// Registers enough for any of the kernels.
    pub(crate) registers: usize,
    /// Particles stay where they were born (world space) instead of following the emitter.
    pub(crate) leaves_particles_behind: bool,
    /// The uniforms depend on more than params, so each frame evaluates them.
    pub(crate) uniforms_follow_frame: bool,
    /// Births read nothing of the frame, so they can be computed before they are due.
    pub(crate) births_are_foreseeable: bool,
    /// A change of params spoils the births that were computed early.
    pub(crate) births_read_params: bool,
    /// One run of the particle kernel can serve several emitters.
    pub(crate) can_share_block: bool,
}

impl Behavior {
    /// Compiles each stage with `backend`. The simulation's own loops use `isa`.
    pub fn new<E>(
        stages: Stages,
        lifetimes: Lifetimes,
        isa: Isa,
        backend: impl Fn(&Stage) -> Result<Box<dyn Kernel>, E>,
    ) -> Result<Self, E> {
        let (birth, particle, turn) =
            (backend(&stages.birth)?, backend(&stages.particle)?, backend(&stages.turn.stage)?);
        let uniforms_follow_frame = stages.frame.iter().any(|(_, node)| matches!(node, Node::Input(..)));
        let births_read_uniforms =
            stages.birth_feeds.iter().any(|feed| matches!(feed, BirthFeed::Uniform(_)));
        Ok(Self {
            registers: [&birth, &particle, &turn]
                .iter()
                .fold(0, |most, kernel| kernel.footprint().registers.max(most)),
            leaves_particles_behind: stages
                .particle_feeds
                .iter()
                .any(|feed| matches!(feed, ParticleFeed::Origin(_)))
                || stages
                    .birth_feeds
                    .iter()
                    .any(|feed| matches!(feed, BirthFeed::Input(BirthInput::Origin(_)))),
            uniforms_follow_frame,
            births_are_foreseeable: !(births_read_uniforms && uniforms_follow_frame),
            births_read_params: births_read_uniforms || stages.birth.reads_params(),
            can_share_block: !stages.particle.reads_params(),
            stages,
            birth,
            particle,
            turn,
            lifetimes,
            isa,
        })
    }

    /// The IR that was compiled.
    pub fn stages(&self) -> &Stages {
        &self.stages
    }

    /// The range of lifetimes.
    pub fn lifetimes(&self) -> Lifetimes {
        self.lifetimes
    }

    /// The instruction set of the simulation's own loops.
    pub fn isa(&self) -> Isa {
        self.isa
    }
}
