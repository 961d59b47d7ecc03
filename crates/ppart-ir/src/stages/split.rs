//! Decides which values cross from one stage to the next, and cuts the graph there.

use std::collections::HashMap;

use super::{BirthFeed, Field, ParticleFeed, Pass, Stages, Turning, Update, tailor::index_in, turn};
use crate::{
    BirthInput, Carried, Column, FrameInput, Graph, Input, Node, Output, Program, Rate, Source, Stage, Value,
    VerifyError,
    rate::{Depends, dependencies},
};

/// The most values to hand from slower stages to one over live particles. Past it they are recomputed there,
/// so that a long expression cannot multiply the memory that each particle takes.
const MAX_HOISTED: usize = 64;

/// The most feeds that all the particles of one kernel share. Drawing joins two stages.
pub const MAX_SHARED: usize = 2 * MAX_HOISTED + FrameInput::ALL.len();

impl Stages {
    /// Splits a program by rate.
    pub fn split(program: &Program, turning: Turning) -> Result<Self, VerifyError> {
        let Program { graph, roots } = program;
        let mut splitter = Splitter {
            graph,
            depends: dependencies(graph),
            uniforms: Numbering::default(),
            stored: Numbering::default(),
        };
        let drawn = &roots.outputs[..Output::DRAWN];
        splitter.stored.index_of(roots.outputs[Output::DRAWN]);
        // A tick may replace these, so no other value can share their columns.
        splitter.stored.values.extend(roots.carried.iter().map(|carried| carried.first));

        let (particle_feeds, columns) = splitter.connect(drawn, Moment::Frame);
        let pose = turning.parts();
        let first_output = particle_feeds.len() + pose.len();
        let mut computed = Numbering::default();
        let fields = std::array::from_fn(|index| match (drawn[index], graph[drawn[index]]) {
            (_, Node::Const(_, 0)) => Field::Zero,
            (value, _) => Field::In(match columns.get(&value) {
                Some(&column) => column,
                None => Column::Register((first_output + computed.index_of(value)) as u32),
            }),
        });
        let (nodes, outputs) = cut(graph, &computed.values, &columns);
        let particle = Stage::new(nodes, outputs, first_output)?;
        let turn = turn::build(&fields, &pose, particle_feeds.len(), particle.footprint().registers)?;

        let mover = splitter.update(&roots.carried, |carried| carried.moved)?;
        let judge = splitter.update(&roots.carried, |carried| carried.judged)?;
        let in_tick = |half: Option<&Update>, is_whole| {
            half.map(|half| Ok(Update { pass: half.pass.in_tick(is_whole)?, columns: half.columns.clone() }))
                .transpose()
        };
        let first_mover =
            in_tick(mover.as_ref().filter(|mover| mover.pass.reads(FrameInput::WholeTick)), false)?;
        let (mover, judge) = (in_tick(mover.as_ref(), true)?, in_tick(judge.as_ref(), true)?);
        let probe = splitter.pass(&roots.probes, Moment::Between)?;
        let sides = splitter.pass(&roots.sides, Moment::Frame)?;
        let (birth_feeds, birth) = splitter.birth()?;

        let frame_inputs = graph.iter().filter_map(|(value, node)| match *node {
            Node::Input(_, Input::Frame(input)) => Some((value, input)),
            _ => None,
        });
        let (frame, uniforms) = cut(graph, &splitter.uniforms.values, &frame_inputs.collect());
        let roles = roots.carried.iter().map(|carried| carried.role).collect();
        Ok(Self {
            frame,
            uniforms,
            birth_feeds,
            birth,
            particle_feeds,
            particle,
            fields,
            turn,
            roles,
            mover,
            first_mover,
            judge,
            probe,
            sides,
        })
    }
}

/// When a stage runs.
#[derive(Clone, Copy, PartialEq)]
enum Moment {
    /// At the moment that the uniforms were computed for.
    Frame,
    /// At any other, so it cannot use a uniform that depends on the moment.
    Between,
}

/// Gathers what the later stages want from the earlier ones.
struct Splitter<'p> {
    graph: &'p Graph<Input>,
    depends: Vec<Depends>,
    uniforms: Numbering,
    stored: Numbering,
}

impl Splitter<'_> {
    fn is_uniform(&self, value: Value, moment: Moment) -> bool {
        let depends = self.depends[value.index()];
        depends.rate() == Rate::Frame && (moment == Moment::Frame || !depends.momentary)
    }

    /// Chooses what a stage over live particles reads instead of computing, and where it finds each.
    fn connect(&mut self, roots: &[Value], moment: Moment) -> (Vec<ParticleFeed>, HashMap<Value, Column>) {
        let (graph, rate) = (self.graph, |value: Value| self.depends[value.index()].rate());
        let must_cross = |value| match graph[value] {
            Node::Input(..) => true,
            Node::AtBirth(_) => rate(value) != Rate::Constant,
            _ => false,
        };
        let mut crossing = boundary(graph, roots, |value| {
            let is_stored = rate(value) == Rate::Birth && self.depends[value.index()].is_fixed();
            must_cross(value) || is_stored || self.is_uniform(value, moment)
        });
        if crossing.len() > MAX_HOISTED {
            crossing = boundary(graph, roots, must_cross);
        }
        let mut feeds = Vec::new();
        let columns = crossing.into_iter().map(|value| {
            let feed = match graph[value] {
                Node::Input(_, Input::Life) => ParticleFeed::Life,
                Node::Input(_, Input::Birth(BirthInput::Pose(part))) => ParticleFeed::Pose(part),
                Node::Input(_, Input::Frame(input)) => ParticleFeed::Frame(input),
                Node::Input(_, Input::Carried(slot)) => {
                    return (value, Column::Stored(Stages::carried_column(slot.into()) as u32));
                }
                _ if self.is_uniform(value, moment) => ParticleFeed::Uniform(self.uniforms.index_of(value)),
                _ => return (value, Column::Stored(self.stored.index_of(value) as u32)),
            };
            (value, feed_register(&mut feeds, feed))
        });
        let columns = columns.collect();
        (feeds, columns)
    }

    fn pass(&mut self, roots: &[Value], moment: Moment) -> Result<Option<Pass>, VerifyError> {
        if roots.is_empty() {
            return Ok(None);
        }
        let (feeds, columns) = self.connect(roots, moment);
        let (nodes, outputs) = cut(self.graph, roots, &columns);
        Ok(Some(Pass { stage: Stage::new(nodes, outputs, feeds.len())?, feeds }))
    }

    fn update(
        &mut self,
        carried: &[Carried],
        next: fn(&Carried) -> Option<Value>,
    ) -> Result<Option<Update>, VerifyError> {
        let changed = carried
            .iter()
            .enumerate()
            .filter_map(|(slot, carried)| Some((Stages::carried_column(slot), next(carried)?)));
        let (columns, roots): (Vec<usize>, Vec<Value>) = changed.unzip();
        Ok(self.pass(&roots, Moment::Between)?.map(|pass| Update { pass, columns }))
    }

    /// The stage that computes everything that the others have asked to be stored.
    fn birth(&mut self) -> Result<(Vec<BirthFeed>, Stage), VerifyError> {
        let (graph, mut feeds) = (self.graph, Vec::new());
        // Nothing else remembers what a birth was handed, and a reload may have to compute from it again.
        let is_handed = |value| {
            matches!(
                graph[value],
                Node::Input(_, Input::Birth(BirthInput::Velocity(_) | BirthInput::Param(_)))
            )
        };
        for handed in boundary(graph, &self.stored.values, is_handed) {
            self.stored.index_of(handed);
        }
        let is_fed =
            |value| self.is_uniform(value, Moment::Between) || matches!(graph[value], Node::Input(..));
        let columns = boundary(graph, &self.stored.values, is_fed).into_iter().map(|value| {
            let feed = match graph[value] {
                Node::Input(_, Input::Birth(input)) => BirthFeed::Input(input),
                Node::Input(_, Input::Frame(input)) if input.is_momentary() => BirthFeed::Frame(input),
                _ => BirthFeed::Uniform(self.uniforms.index_of(value)),
            };
            (value, feed_register(&mut feeds, feed))
        });
        let columns = columns.collect();
        let (nodes, outputs) = cut(graph, &self.stored.values, &columns);
        let first_output = feeds.len();
        Ok((feeds, Stage::new(nodes, outputs, first_output)?))
    }
}

/// The values where a walk back from `roots` stops.
fn boundary(graph: &Graph<Input>, roots: &[Value], stop: impl Fn(Value) -> bool) -> Vec<Value> {
    let needed = graph.needed(roots, &stop);
    graph.iter().map(|(value, _)| value).filter(|&value| needed[value.index()] && stop(value)).collect()
}

/// Copies what `roots` need, reading the values in `sources` instead of computing them.
/// Every input that the walk reaches must be among those.
fn cut<S: Source>(
    graph: &Graph<Input>,
    roots: &[Value],
    sources: &HashMap<Value, S>,
) -> (Graph<S>, Vec<Value>) {
    let needed = graph.needed(roots, |value| sources.contains_key(&value));
    let mut part = Graph::default();
    let mut moved: Vec<Value> = graph.iter().map(|(value, _)| value).collect();
    for (value, node) in graph.iter().filter(|(value, _)| needed[value.index()]) {
        let ty = graph.type_of(value);
        moved[value.index()] = match (sources.get(&value), *node) {
            (Some(&source), _) => part.push(Node::Input(ty, source)),
            // Only the birth stage gets this far, and it runs at the very moment to be frozen.
            (None, Node::AtBirth(operand)) => moved[operand.index()],
            (None, node) => part.push(node.map(|operand| moved[operand.index()], |_| sources[&value])),
        };
    }
    let roots = roots.iter().map(|root| moved[root.index()]).collect();
    (part, roots)
}

/// The register that holds `feed`, which is added to `feeds` if it is new.
fn feed_register<F: PartialEq>(feeds: &mut Vec<F>, feed: F) -> Column {
    Column::Register(index_in(feeds, feed) as u32)
}

/// Numbers distinct values in the order they are first met.
#[derive(Default)]
struct Numbering {
    values: Vec<Value>,
    indices: HashMap<Value, usize>,
}

impl Numbering {
    fn index_of(&mut self, value: Value) -> usize {
        *self.indices.entry(value).or_insert_with(|| {
            self.values.push(value);
            self.values.len() - 1
        })
    }
}
