//! A profile's compiled kernels, shared by all its emitters.

use std::convert::Infallible;

use ppart_asset::{Facts, replay};
use ppart_ir::{
    BirthFeed, BirthInput, FrameInput, Kernel, ParticleFeed, PosePart, Posture, Program, Reference, Role,
    Stage, Stages, world,
};
use ppart_simd::Isa;

use crate::{kernels::Kernels, path::Posing};

/// Everything that an emitter needs from its profile.
pub struct Behavior {
    /// As it was lowered, with the facts that range analysis needs and the optimiser drops.
    pub(crate) program: Program,
    pub(crate) stages: Stages,
    pub(crate) facts: Facts,
    pub(crate) kernels: Kernels,
    pub(crate) isa: Isa,
    is_ticked: bool,
    /// The seconds of ticks that its carried values depend on. That is finite where they are only a trail.
    pub(crate) tick_memory: f64,
    /// The vectors that each particle has in the channels of velocities, extras and trails.
    pub(crate) channel_vectors: [usize; 3],
    /// The columns of `Role::Fate` and `Role::Contact`.
    pub(crate) fate_column: Option<usize>,
    pub(crate) contact_column: Option<usize>,
    /// The operations that take one particle through a tick, if it has any.
    pub(crate) tick_operations: Option<usize>,
    pub(crate) delay_column: Option<usize>,
    /// The column of `Role::Impact`.
    pub(crate) impact_column: Option<usize>,
    /// That of each part of `Role::World`.
    pub(crate) world_columns: Option<[usize; world::PARTS as usize]>,
    pub(crate) posing: Posing,
    kept_pose: Vec<PosePart>,
    /// Its particles carry nothing from tick to tick, all die, and read no more at birth than a steady stream in one
    /// place has. See `step::simple`.
    pub(crate) is_simple: bool,
    /// Particles stay where they were born (world space) instead of following the emitter.
    pub(crate) leaves_particles_behind: bool,
    /// Steady births read nothing that only their own frame knows, so they can be computed before they are due.
    pub(crate) births_are_foreseeable: bool,
    /// A change of params spoils the births that were computed early.
    pub(crate) births_read_params: bool,
    /// A move spoils them too. Otherwise each is only given its place when it is due.
    pub(crate) births_read_pose: bool,
    /// One run of the particle kernel can serve several emitters.
    pub(crate) can_share_block: bool,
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
        let kernels = Kernels::new(&stages, &facts, &mut |_, _, stage| backend(stage))?;
        let is_ticked = stages.mover.is_some() || stages.judge.is_some();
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
                undoes_scale: is_ticked,
            },
            kept_pose: PosePart::ALL.into_iter().filter(is_kept).collect(),
            contact_column: stages.column(Role::Contact),
            is_ticked,
            tick_memory: tick_memory(&stages, &facts),
            channel_vectors: channel_vectors(&stages, &facts),
            fate_column: stages.column(Role::Fate),
            tick_operations: replay::tick_operations(&stages),
            is_simple: is_closed_form && !facts.look.ribbon && stages.birth_feeds.iter().all(is_simple),
            impact_column: stages.column(Role::Impact),
            delay_column: stages.column(Role::Delay),
            world_columns: (0..world::PARTS)
                .map(|part| stages.column(Role::World(part)))
                .collect::<Option<Vec<_>>>()
                .and_then(|columns| columns.try_into().ok()),
            leaves_particles_behind: !facts.features.local,
            births_are_foreseeable: stages.birth_feeds.iter().all(is_foreseeable),
            births_read_params: births_read_uniforms
                || stages.birth.reads_params()
                || stages
                    .birth_feeds
                    .iter()
                    .any(|feed| matches!(feed, BirthFeed::Input(BirthInput::Param(_)))),
            births_read_pose: stages.birth_feeds.iter().any(follows_pose),
            can_share_block: !stages.particle.reads_params()
                && kernels.draw(Posture::Upright).routine.kernel.mixes_emitters(),
            kernels,
            program,
            stages,
            facts,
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

    /// Each stage that a CPU runs, as it is tailored, with its name.
    pub fn tailored_stages(&self) -> Vec<(String, Stage)> {
        let mut all = Vec::new();
        let Ok(_) = Kernels::new::<Infallible>(&self.stages, &self.facts, &mut |name, posture, stage| {
            let suffix = match posture {
                Posture::Upright => "",
                Posture::Turned => ", turned",
                Posture::Stretched => ", turned or scaled",
            };
            all.push((format!("{name}{suffix}"), stage.clone()));
            Ok(Box::new(Reference::new(stage)))
        });
        all
    }

    /// How many vectors a renderer needs beside each instance: any velocity, any extras, and then any trail.
    #[inline]
    pub fn side_vectors(&self) -> usize {
        self.channel_vectors.iter().sum()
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
    #[inline]
    pub(crate) fn tick_rate(&self) -> f64 {
        self.facts.timing.tick_rate.into()
    }

    /// Whether its particles move in ticks.
    #[inline]
    pub fn is_ticked(&self) -> bool {
        self.is_ticked
    }

    /// Whether its particles collide with the game's own world.
    #[inline]
    pub fn meets_world(&self) -> bool {
        self.world_columns.is_some()
    }

    /// Whether a particle can be gone before the shortest lifetime is up.
    #[inline]
    pub(crate) fn may_die_young(&self) -> bool {
        self.facts.features.editable || self.fate_column.is_some()
    }

    /// The least lifetime that a birth gives, if particles are in the order of their births and only a kill shortens that.
    #[inline]
    pub(crate) fn shortest_life(&self) -> Option<f32> {
        let timing = &self.facts.timing;
        let is_disordered =
            self.facts.features.editable || timing.recycles && timing.lifetime_min.is_finite();
        (!is_disordered).then_some(timing.lifetime_min)
    }

    /// How long ago a particle that is still alive can have been born.
    #[inline]
    pub fn memory(&self) -> f64 {
        replay::memory(&self.facts)
    }
}

pub(crate) fn channel_vectors(stages: &Stages, facts: &Facts) -> [usize; 3] {
    let all = stages.sides.as_ref().map_or(0, |sides| sides.stage.outputs().len() / 3);
    let [extras, points] = [facts.look.extras.stride() / 3, facts.timing.trail_points];
    [all - extras - points, extras, points]
}

fn tick_memory(stages: &Stages, facts: &Facts) -> f64 {
    let is_trail = |&column: &usize| stages.roles[column - Stages::carried_column(0)] == Role::Trail;
    let only_trails =
        stages.mover.is_none() && stages.judge.iter().flat_map(|judge| &judge.columns).all(is_trail);
    // A trail keeps one point more than it shows, and the newest may belong to the coming tick.
    let ticks = (facts.timing.trail_points + 3) as f64 * f64::from(facts.timing.trail_ticks);
    if only_trails && !facts.features.editable {
        ticks / f64::from(facts.timing.tick_rate)
    } else {
        f64::INFINITY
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
