//! A profile's compiled kernels, shared by all its emitters.

use ppart_asset::Facts;
use ppart_ir::{BirthFeed, BirthInput, FrameInput, Kernel, Node, Pass, Role, Stage, Stages, Update};
use ppart_simd::Isa;

/// Everything that an emitter needs from its profile.
pub struct Behavior {
    pub(crate) stages: Stages,
    pub(crate) facts: Facts,
    pub(crate) birth: Box<dyn Kernel>,
    pub(crate) particle: Box<dyn Kernel>,
    pub(crate) turn: Box<dyn Kernel>,
    /// The two halves of a tick.
    halves: [Option<Box<dyn Kernel>>; 2],
    probe: Option<Box<dyn Kernel>>,
    sides: Option<Box<dyn Kernel>>,
    pub(crate) isa: Isa,
    /// Registers enough for any of the kernels.
    pub(crate) registers: usize,
    pub(crate) delay_column: Option<usize>,
    /// A plain emitter can supply all that it reads.
    pub(crate) is_plain: bool,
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
        facts: Facts,
        isa: Isa,
        backend: impl Fn(&Stage) -> Result<Box<dyn Kernel>, E>,
    ) -> Result<Self, E> {
        let (birth, particle, turn) =
            (backend(&stages.birth)?, backend(&stages.particle)?, backend(&stages.turn.stage)?);
        let pass = |pass: Option<&Pass>| pass.map(|pass| backend(&pass.stage)).transpose();
        let [mover, judge] =
            [&stages.mover, &stages.judge].map(|half| pass(half.as_ref().map(|half| &half.pass)));
        let (halves, probe, sides) =
            ([mover?, judge?], pass(stages.probe.as_ref())?, pass(stages.sides.as_ref())?);
        let kernels =
            [&birth, &particle, &turn].into_iter().chain(halves.iter().chain([&probe, &sides]).flatten());

        let uniforms_follow_frame = stages.frame.iter().any(|(_, node)| matches!(node, Node::Input(..)));
        let births_read_uniforms =
            stages.birth_feeds.iter().any(|feed| matches!(feed, BirthFeed::Uniform(_)));
        let is_closed_form = stages.roles.is_empty()
            && stages.passes().next().is_none()
            && facts.timing.lifetime_max.is_finite();
        Ok(Self {
            registers: kernels.fold(0, |most, kernel| kernel.footprint().registers.max(most)),
            is_plain: is_closed_form && stages.birth_feeds.iter().all(is_plain),
            delay_column: stages.column(Role::Delay),
            leaves_particles_behind: !facts.features.local,
            uniforms_follow_frame,
            births_are_foreseeable: !(births_read_uniforms && uniforms_follow_frame),
            births_read_params: births_read_uniforms || stages.birth.reads_params(),
            can_share_block: !stages.particle.reads_params(),
            stages,
            facts,
            birth,
            particle,
            turn,
            halves,
            probe,
            sides,
            isa,
        })
    }

    /// The IR that was compiled.
    pub fn stages(&self) -> &Stages {
        &self.stages
    }

    /// What else is known of the profile.
    pub fn facts(&self) -> &Facts {
        &self.facts
    }

    /// The instruction set of the simulation's own loops.
    pub fn isa(&self) -> Isa {
        self.isa
    }

    /// Half 0 moves particles, and half 1 judges them.
    #[inline]
    pub(crate) fn half_tick(&self, half: usize) -> Option<(&Update, &dyn Kernel)> {
        [&self.stages.mover, &self.stages.judge][half].as_ref().zip(self.halves[half].as_deref())
    }

    pub(crate) fn probe(&self) -> Option<(&Pass, &dyn Kernel)> {
        self.stages.probe.as_ref().zip(self.probe.as_deref())
    }

    pub(crate) fn sides(&self) -> Option<(&Pass, &dyn Kernel)> {
        self.stages.sides.as_ref().zip(self.sides.as_deref())
    }

    pub(crate) fn is_ticked(&self) -> bool {
        self.halves.iter().any(Option::is_some)
    }

    /// Whether a particle can be gone before the shortest lifetime is up.
    pub(crate) fn may_die_young(&self) -> bool {
        self.facts.features.editable || self.stages.column(Role::Fate).is_some()
    }

    /// How long ago a particle that is still alive can have been born.
    pub(crate) fn memory(&self) -> f64 {
        let timing = &self.facts.timing;
        // The margin covers the rounding of ages.
        let longest = (f64::from(timing.lifetime_max) + f64::from(timing.delay_max))
            * (1.0 + 4.0 * f64::from(f32::EPSILON));
        if timing.recycles || self.facts.features.editable { f64::INFINITY } else { longest }
    }
}

fn is_plain(feed: &BirthFeed) -> bool {
    use BirthInput::{Budget, Number, Origin, Seed, Slot, Time};
    matches!(
        feed,
        BirthFeed::Uniform(_)
            | BirthFeed::Frame(FrameInput::Time)
            | BirthFeed::Input(Number | Seed | Slot | Budget | Time | Origin(_))
    )
}
