//! A profile's kernels, each tailored to the postures that its emitters can be in.

use std::{ops::Range, sync::Arc};

use ppart_asset::Facts;
use ppart_ir::{
    BirthFeed, Column, FrameInput, Graph, Kernel, Node, ParticleFeed, Pass, Posture, Records, Role, Stage,
    Stages, Tailoring, Update, Value, VerifyError, world,
};

use crate::behavior::channel_vectors;

/// A kernel, and how to connect it.
pub(crate) struct Routine<F = ParticleFeed> {
    pub kernel: Box<dyn Kernel>,
    /// What its first registers stand for.
    pub feeds: Box<[F]>,
    /// The registers of its results.
    pub outputs: Range<usize>,
    /// The stored columns that it reads.
    pub reads: Box<[usize]>,
}

/// Half of a tick, with the stored column that each output replaces.
pub(crate) struct Half {
    pub routine: Routine,
    pub columns: Box<[usize]>,
}

/// The kernel that makes instances and channels.
pub(crate) struct Draw {
    pub routine: Routine,
    pub records: Records,
}

/// What computes the uniforms.
pub(crate) struct FrameGraph {
    pub graph: Graph<FrameInput>,
    pub uniforms: Vec<Value>,
    /// What it reads beside params.
    pub inputs: Box<[FrameInput]>,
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
    /// All of one in which no trail takes a point.
    Quiet,
}

/// One version for each posture. Those that come out alike are shared.
type Versions<T> = [Arc<T>; Posture::ALL.len()];

pub(crate) struct Kernels {
    frame: Versions<FrameGraph>,
    birth: Versions<Routine<BirthFeed>>,
    draw: Versions<Draw>,
    mover: Option<Versions<Half>>,
    first_mover: Option<Versions<Half>>,
    /// The same two for particles that have met the game's world, whose lanes are gathered one by one. The first two are then for
    /// those that have not.
    rebounds: [Option<Versions<Half>>; 2],
    judge: Option<Versions<Half>>,
    quiet_judge: Option<Versions<Half>>,
    probe: Option<Versions<Routine>>,
    /// Registers enough for any of them.
    pub registers: usize,
}

/// Compiles a stage, given its name and the posture that it is tailored to.
pub(crate) type Backend<'a, E> = &'a mut dyn FnMut(&str, Posture, &Stage) -> Result<Box<dyn Kernel>, E>;

impl Kernels {
    pub fn new<E>(stages: &Stages, facts: &Facts, backend: Backend<'_, E>) -> Result<Self, E> {
        let mut maker = Maker { backend, texels: &facts.texels, registers: 0 };
        let all =
            Posture::ALL.map(|posture| (posture, Tailoring::new(stages, posture, !facts.features.local)));
        // Only drawing does enough with a scale to be worth a third version.
        let ends = [&all[0], &all[2]];
        let birth =
            versions(&ends, Tailoring::births, |posture, pass| maker.routine("birth", posture, pass))?;
        let drawing = |known: &Tailoring<'_>| known.drawing(channel_vectors(stages, facts));
        let draw = versions(&all.each_ref(), drawing, |posture, pass| {
            Ok(Draw { routine: maker.routine("draw", posture, pass)?, records: pass.stage.records().clone() })
        })?;
        let frame = versions(
            &ends,
            |known| Ok(known.frame()),
            |_, (graph, uniforms)| {
                let inputs = graph.iter().filter_map(|(_, node)| {
                    if let Node::Input(_, input) = *node { Some(input) } else { None }
                });
                Ok(FrameGraph { graph: graph.clone(), uniforms: uniforms.clone(), inputs: inputs.collect() })
            },
        )?;
        let is_hit = stages.column(Role::World(world::IS_HIT));
        let mut half = |name, update: Option<&Update>, quiet, is_rebound: bool| {
            let compile = |posture, Update { pass, columns }: &Update| {
                Ok(Half { routine: maker.routine(name, posture, pass)?, columns: columns[..].into() })
            };
            let tailor = |known: &Tailoring<'_>, update: &Update| match is_hit {
                Some(column) if is_rebound => Ok(Update {
                    pass: known.knowing(column, 1.0).probe(&update.pass)?,
                    columns: update.columns.clone(),
                }),
                Some(column) => known.knowing(column, 0.0).update(update, quiet),
                None => known.update(update, quiet),
            };
            let update = update.filter(|_| !is_rebound || is_hit.is_some());
            update.map(|update| versions(&ends, |known| tailor(known, update), compile)).transpose()
        };
        let has_trail = stages.roles.contains(&Role::Trail);
        Ok(Self {
            mover: half("move", stages.mover.as_ref(), false, false)?,
            first_mover: half("first move", stages.first_mover.as_ref(), false, false)?,
            rebounds: [
                half("rebound", stages.mover.as_ref(), false, true)?,
                half("first rebound", stages.first_mover.as_ref(), false, true)?,
            ],
            judge: half("judge", stages.judge.as_ref(), false, false)?,
            quiet_judge: half("quiet judge", stages.judge.as_ref().filter(|_| has_trail), true, false)?,
            probe: (stages.probe.as_ref())
                .map(|probe| {
                    versions(
                        &ends,
                        |known| known.probe(probe),
                        |posture, pass| maker.routine("probe", posture, pass),
                    )
                })
                .transpose()?,
            frame,
            birth,
            draw,
            registers: maker.registers,
        })
    }

    #[inline]
    pub fn frame(&self, posture: Posture) -> &FrameGraph {
        &self.frame[posture as usize]
    }

    #[inline]
    pub fn birth(&self, posture: Posture) -> &Routine<BirthFeed> {
        &self.birth[posture as usize]
    }

    #[inline]
    pub fn draw(&self, posture: Posture) -> &Draw {
        &self.draw[posture as usize]
    }

    /// The halves of a tick that particles of this age go through, in order.
    #[inline]
    pub fn tick(&self, age: TickAge, posture: Posture) -> [Option<&Half>; 2] {
        let (mover, judge) = (self.mover.as_ref(), self.judge.as_ref());
        let (mover, judge) = match age {
            TickAge::Zero | TickAge::Unmoved => (None, judge),
            TickAge::Part => (self.first_mover.as_ref().or(mover), judge),
            TickAge::Whole => (mover, judge),
            TickAge::Quiet => (mover, self.quiet_judge.as_ref().or(judge)),
        };
        [version_with_work(mover, posture), version_with_work(judge, posture)]
    }

    /// The first half for those of them that have met the game's world.
    pub fn rebound(&self, age: TickAge, posture: Posture) -> Option<&Half> {
        let [whole, first] = &self.rebounds;
        version_with_work(first.as_ref().filter(|_| age == TickAge::Part).or(whole.as_ref()), posture)
    }

    #[inline]
    pub fn probe(&self, posture: Posture) -> Option<&Routine> {
        Some(&self.probe.as_ref()?[posture as usize])
    }
}

#[inline]
fn version_with_work(half: Option<&Versions<Half>>, posture: Posture) -> Option<&Half> {
    Some(&*half?[posture as usize]).filter(|half| !half.columns.is_empty())
}

/// Tailors and compiles a stage for some postures, in order. Each serves those below it that have no version of their own.
fn versions<'a, P: PartialEq, T, E>(
    postures: &[&(Posture, Tailoring<'a>)],
    tailor: impl Fn(&Tailoring<'a>) -> Result<P, VerifyError>,
    mut compile: impl FnMut(Posture, &P) -> Result<T, E>,
) -> Result<Versions<T>, E> {
    let mut made: Vec<(Posture, P, Arc<T>)> = Vec::new();
    for (posture, known) in postures {
        let pass = tailor(known).expect("tailoring keeps a stage valid");
        let version = match made.last() {
            Some((_, earlier, version)) if *earlier == pass => version.clone(),
            _ => Arc::new(compile(*posture, &pass)?),
        };
        made.push((*posture, pass, version));
    }
    Ok(Posture::ALL
        .map(|posture| made.iter().find(|(own, ..)| *own >= posture).expect("the last covers all").2.clone()))
}

struct Maker<'a, E> {
    backend: Backend<'a, E>,
    texels: &'a Arc<[u32]>,
    registers: usize,
}

impl<E> Maker<'_, E> {
    fn routine<F: Copy>(
        &mut self,
        name: &str,
        posture: Posture,
        Pass { feeds, stage }: &Pass<F>,
    ) -> Result<Routine<F>, E> {
        let kernel = (self.backend)(name, posture, &stage.clone().with_texels(self.texels.clone()))?;
        self.registers = self.registers.max(kernel.footprint().registers);
        let reads = stage.graph().iter().filter_map(|(_, node)| match *node {
            Node::Input(_, Column::Stored(column)) => Some(column as usize),
            _ => None,
        });
        Ok(Routine {
            kernel,
            feeds: feeds[..].into(),
            outputs: stage.first_output()..stage.first_output() + stage.outputs().len(),
            reads: reads.collect(),
        })
    }
}
