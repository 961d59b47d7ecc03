//! Decides which values cross from one stage to the next, and cuts the graph there.

use std::collections::HashMap;

use super::{BirthFeed, Field, ParticleFeed, Stages, turn};
use crate::{
    BirthInput, Column, FrameInput, Graph, Input, Node, Output, Program, Rate, Source, Stage, Value,
    VerifyError, rate::dependencies,
};

/// The most values to hand from a slower stage to the particle stage. Past it they are recomputed there,
/// so that a long expression cannot multiply the memory that each particle takes.
const MAX_HOISTED: usize = 64;

impl Stages {
    /// Splits a program by rate.
    pub fn split(program: &Program) -> Result<Self, VerifyError> {
        let graph = program.graph();
        let depends = dependencies(graph);
        let rate = |value: Value| depends[value.index()].rate();
        let (drawn, lifetime) = (&program.outputs[..Output::DRAWN], program.outputs[Output::DRAWN]);
        let crossing = particle_boundary(graph, drawn, rate);

        let mut uniforms = Numbering::default();
        let mut stored = Numbering::default();
        stored.index_of(lifetime);

        let mut particle_feeds = Vec::new();
        let mut columns = HashMap::new();
        for &value in &crossing {
            let feed = match graph[value] {
                Node::Input(_, Input::Life) => ParticleFeed::Life,
                Node::Input(_, Input::Birth(BirthInput::Origin(axis))) => ParticleFeed::Origin(axis),
                Node::Input(_, Input::Frame(input)) => ParticleFeed::Frame(input),
                _ if rate(value) == Rate::Frame => ParticleFeed::Uniform(uniforms.index_of(value)),
                _ => {
                    columns.insert(value, Column::Stored(stored.index_of(value) as u32));
                    continue;
                }
            };
            columns.insert(value, feed_register(&mut particle_feeds, feed));
        }

        let rotation = particle_feeds.len();
        let first_output = rotation + 4;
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
        let turn = turn::build(&fields, rotation, particle.footprint().registers)?;

        let mut birth_feeds = Vec::new();
        // Births fall between frames, so each has an emitter time of its own.
        let is_uniform = |value: Value| rate(value) == Rate::Frame && !depends[value.index()].time;
        let is_fed = |value| is_uniform(value) || matches!(graph[value], Node::Input(..));
        let columns = boundary(graph, &stored.values, is_fed).into_iter().map(|value| {
            let feed = match graph[value] {
                Node::Input(_, Input::Birth(input)) => BirthFeed::Input(input),
                Node::Input(_, Input::Frame(FrameInput::Time)) => BirthFeed::EmitterTime,
                _ => BirthFeed::Uniform(uniforms.index_of(value)),
            };
            (value, feed_register(&mut birth_feeds, feed))
        });
        let (nodes, outputs) = cut(graph, &stored.values, &columns.collect());
        let birth = Stage::new(nodes, outputs, birth_feeds.len())?;

        let frame_inputs = graph.iter().filter_map(|(value, node)| match *node {
            Node::Input(_, Input::Frame(input)) => Some((value, input)),
            _ => None,
        });
        let (frame, uniforms) = cut(graph, &uniforms.values, &frame_inputs.collect());
        Ok(Self { frame, uniforms, birth_feeds, birth, particle_feeds, particle, fields, turn })
    }
}

/// The values that the particle stage reads instead of computing.
fn particle_boundary(graph: &Graph<Input>, drawn: &[Value], rate: impl Fn(Value) -> Rate) -> Vec<Value> {
    let must_cross = |value| match graph[value] {
        Node::Input(..) => true,
        Node::AtBirth(_) => rate(value) != Rate::Constant,
        _ => false,
    };
    let hoisted =
        boundary(graph, drawn, |value| must_cross(value) || matches!(rate(value), Rate::Frame | Rate::Birth));
    if hoisted.len() <= MAX_HOISTED { hoisted } else { boundary(graph, drawn, must_cross) }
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
    let index = feeds.iter().position(|known| *known == feed).unwrap_or_else(|| {
        feeds.push(feed);
        feeds.len() - 1
    });
    Column::Register(index as u32)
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
