//! A profile's compiled kernels, shared by all its emitters.

use ppart_asset::{Facts, replay};
use ppart_ir::{
    BirthFeed, BirthInput, FrameInput, Kernel, Node, ParticleFeed, Pass, PosePart, Program, Role, Stage,
    Stages, Update,
};
use ppart_simd::Isa;

use crate::path::Posing;

/// Everything that an emitter needs from its profile.
pub struct Behavior {
    /// As it was lowered, with the facts that range analysis needs and the optimiser drops.
    pub(crate) program: Program,
    pub(crate) stages: Stages,
    pub(crate) facts: Facts,
    pub(crate) birth: Box<dyn Kernel>,
    pub(crate) particle: Box<dyn Kernel>,
    pub(crate) turn: Box<dyn Kernel>,
    mover: Option<Box<dyn Kernel>>,
    first_mover: Option<Box<dyn Kernel>>,
    judge: Option<Box<dyn Kernel>>,
    probe: Option<Box<dyn Kernel>>,
    sides: Option<Box<dyn Kernel>>,
    pub(crate) isa: Isa,
    /// Registers enough for any of the kernels.
    pub(crate) registers: usize,
    /// The operations that take one particle through a tick, if it has any.
    pub(crate) tick_operations: Option<usize>,
    pub(crate) delay_column: Option<usize>,
    /// The column of `Role::Impact`.
    pub(crate) impact_column: Option<usize>,
    pub(crate) posing: Posing,
    kept_pose: Vec<PosePart>,
    /// Its particles carry nothing from tick to tick, all die, and read no more at birth than a steady stream in one
    /// place has. See `step::simple`.
    pub(crate) is_simple: bool,
    /// Particles stay where they were born (world space) instead of following the emitter.
    pub(crate) leaves_particles_behind: bool,
    /// The uniforms depend on more than params, so each frame evaluates them.
    pub(crate) uniforms_follow_frame: bool,
    /// Steady births read nothing that only their own frame knows, so they can be computed before they are due.
    pub(crate) births_are_foreseeable: bool,
    /// A change of params spoils the births that were computed early.
    pub(crate) births_read_params: bool,
    /// A move spoils them too.
    pub(crate) births_read_pose: bool,
    /// One run of the particle kernel can serve several emitters.
    pub(crate) can_share_block: bool,
}

/// How much of a tick some particles have lived through.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum TickAge {
    /// None, because they are born on it.
    Zero,
    /// They have been through it, and are only judged again.
    Unmoved,
    Part,
    Whole,
}

impl Behavior {
    /// Compiles each stage with `backend`. The simulation's own loops use `isa`.
    pub fn new<E>(
        program: Program,
        stages: Stages,
        facts: Facts,
        isa: Isa,
        backend: impl Fn(&Stage) -> Result<Box<dyn Kernel>, E>,
    ) -> Result<Self, E> {
        let (birth, particle, turn) =
            (backend(&stages.birth)?, backend(&stages.particle)?, backend(&stages.turn.stage)?);
        let pass = |pass: Option<&Pass>| pass.map(|pass| backend(&pass.stage)).transpose();
        let half = |half: &Option<Update>| pass(half.as_ref().map(|half| &half.pass));
        let (mover, first_mover, judge) =
            (half(&stages.mover)?, half(&stages.first_mover)?, half(&stages.judge)?);
        let (probe, sides) = (pass(stages.probe.as_ref())?, pass(stages.sides.as_ref())?);
        let kernels = [&birth, &particle, &turn]
            .into_iter()
            .chain([&mover, &first_mover, &judge, &probe, &sides].into_iter().flatten());
        let uniforms_follow_frame = stages.frame.iter().any(|(_, node)| matches!(node, Node::Input(..)));
        let births_read_uniforms =
            stages.birth_feeds.iter().any(|feed| matches!(feed, BirthFeed::Uniform(_)));
        let is_closed_form = stages.roles.is_empty()
            && stages.passes().next().is_none()
            && facts.timing.lifetime_max.is_finite();
        let feeds = stages.passes().flat_map(|(_, pass)| &pass.feeds);
        let feeds = feeds.chain(&stages.particle_feeds).chain(&stages.turn.feeds).collect::<Vec<_>>();
        let is_kept = |&part: &PosePart| !facts.features.local && feeds.contains(&&ParticleFeed::Pose(part));
        Ok(Self {
            posing: Posing {
                two_d: facts.two_d,
                follows_scale: facts.follows_scale,
                undoes_scale: mover.is_some() || judge.is_some(),
            },
            kept_pose: PosePart::ALL.into_iter().filter(is_kept).collect(),
            registers: kernels.fold(0, |most, kernel| kernel.footprint().registers.max(most)),
            tick_operations: replay::tick_operations(&stages),
            is_simple: is_closed_form && stages.birth_feeds.iter().all(is_simple),
            impact_column: stages.column(Role::Impact),
            delay_column: stages.column(Role::Delay),
            leaves_particles_behind: !facts.features.local,
            uniforms_follow_frame,
            births_are_foreseeable: !(births_read_uniforms && uniforms_follow_frame)
                && stages.birth_feeds.iter().all(is_foreseeable),
            births_read_params: births_read_uniforms
                || stages.birth.reads_params()
                || stages
                    .birth_feeds
                    .iter()
                    .any(|feed| matches!(feed, BirthFeed::Input(BirthInput::Param(_)))),
            births_read_pose: !facts.features.local || stages.birth_feeds.iter().any(follows_pose),
            can_share_block: !stages.particle.reads_params(),
            program,
            stages,
            facts,
            birth,
            particle,
            turn,
            mover,
            first_mover,
            judge,
            probe,
            sides,
            isa,
        })
    }

    /// The whole particle, before it was optimised.
    pub fn program(&self) -> &Program {
        &self.program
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

    /// The halves of a tick that particles of this age go through, in order.
    #[inline]
    pub(crate) fn tick(&self, age: TickAge) -> impl Iterator<Item = (&Update, &dyn Kernel)> {
        let mover = self.stages.mover.as_ref().zip(self.mover.as_deref());
        let mover = match age {
            TickAge::Zero | TickAge::Unmoved => None,
            TickAge::Part => self.stages.first_mover.as_ref().zip(self.first_mover.as_deref()).or(mover),
            TickAge::Whole => mover,
        };
        mover.into_iter().chain(self.stages.judge.as_ref().zip(self.judge.as_deref()))
    }

    pub(crate) fn probe(&self) -> Option<(&Pass, &dyn Kernel)> {
        self.stages.probe.as_ref().zip(self.probe.as_deref())
    }

    /// How many vectors a renderer needs beside each instance: any velocity, and then any trail.
    pub fn side_vectors(&self) -> usize {
        self.stages.sides.as_ref().map_or(0, |sides| sides.stage.outputs().len() / 3)
    }

    /// The parts of a particle's pose at birth that anything reads later. There are none in local space.
    pub fn kept_pose(&self) -> &[PosePart] {
        &self.kept_pose
    }

    /// The columns that each particle takes on a GPU: the birth stage's, then the birth time in two halves, the id, the
    /// cycle, its place in any burst, and its [kept pose](Self::kept_pose).
    pub fn gpu_columns(&self) -> usize {
        self.stages.birth.outputs().len() + 5 + self.kept_pose.len()
    }

    /// The same with its side vectors, which are in the same buffer.
    pub fn gpu_words(&self) -> usize {
        self.gpu_columns() + 3 * self.side_vectors()
    }

    /// Ticks a second.
    pub(crate) fn tick_rate(&self) -> f64 {
        self.facts.timing.tick_rate.into()
    }

    #[inline]
    pub(crate) fn sides(&self) -> Option<(&Pass, &dyn Kernel)> {
        self.stages.sides.as_ref().zip(self.sides.as_deref())
    }

    /// Whether its particles move in ticks.
    #[inline]
    pub fn is_ticked(&self) -> bool {
        self.mover.is_some() || self.judge.is_some()
    }

    /// Whether a particle can be gone before the shortest lifetime is up.
    pub(crate) fn may_die_young(&self) -> bool {
        self.facts.features.editable || self.stages.column(Role::Fate).is_some()
    }

    /// How long ago a particle that is still alive can have been born.
    #[inline]
    pub fn memory(&self) -> f64 {
        replay::memory(&self.facts)
    }
}

fn is_simple(feed: &BirthFeed) -> bool {
    use BirthInput::{Budget, Number, Pose, Seed, Slot, Time, TimePart};
    matches!(
        feed,
        BirthFeed::Uniform(_)
            | BirthFeed::Frame(FrameInput::Time | FrameInput::TimePart(_))
            | BirthFeed::Input(
                Number | Seed | Slot | Budget | Time | TimePart(_) | Pose(PosePart::Position(_))
            )
    )
}

fn is_foreseeable(feed: &BirthFeed) -> bool {
    use FrameInput::{Pose, Time, TimePart};
    matches!(
        feed,
        BirthFeed::Uniform(_) | BirthFeed::Input(_) | BirthFeed::Frame(Time | TimePart(_) | Pose(_))
    )
}

fn follows_pose(feed: &BirthFeed) -> bool {
    matches!(
        feed,
        BirthFeed::Input(BirthInput::Pose(_) | BirthInput::Velocity(_))
            | BirthFeed::Frame(FrameInput::Pose(_))
    )
}
