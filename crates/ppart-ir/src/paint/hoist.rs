//! Cuts what changes from pixel to pixel out of a particle's graph. All the rest stays with the particle.

use std::collections::HashMap;

use super::{Paint, PaintInput, Sample, flow::Network};
use crate::{Builder, Graph, Node, Op, Rate, Type, Value, optimize::optimize};

/// A colour for each pixel, in a graph that is being built. Its inputs are placeholders of [`Rate::Pixel`].
pub struct PaintSource<'a> {
    /// The graph.
    pub b: &'a Builder,
    /// The colour.
    pub color: [Value; 4],
    /// The placeholders of `uv`, if it has been read.
    pub uv: &'a [Value],
    /// Each sample, with the placeholders of its colour.
    pub samples: &'a [(Sample, [Value; 4])],
    /// The handed numbers are blended between particles, as along a ribbon. One that jumps, such as a cell of noise, would be
    /// wrong in between, so it is left to the pixels.
    pub is_blended: bool,
}

/// A particle would have to hand this many numbers to its pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooManyValues(pub usize);

/// The search for the fewest values gives up past this many.
const MOST_COUNTED: usize = 64;

/// What is known of one value.
#[derive(Clone, Copy)]
struct Facts {
    /// The first value that is computed in the same way.
    first: Value,
    /// A pixel could compute it from numbers.
    is_computable: bool,
    jumps: bool,
}

impl PaintSource<'_> {
    /// The pixels' program, and the values that it must be handed.
    ///
    /// It hoists all that it can. If that makes too many values, it hands on the fewest that the pixels can work those out from.
    pub fn hoist(&self) -> Result<(Paint, Vec<Value>), TooManyValues> {
        let facts = self.facts();
        let can_be_handed = |value: Value| {
            let Facts { is_computable, jumps, .. } = facts[value.index()];
            self.b.rate(value) != Rate::Pixel
                && self.b.type_of(value) == Type::F32
                && !(jumps && self.is_blended && is_computable)
        };
        self.cut(&facts, can_be_handed).or_else(|too_many| {
            let fewest = self.network(&facts, can_be_handed).cut(MOST_COUNTED).ok_or(too_many)?;
            self.cut(&facts, |value| fewest[facts[value.index()].first.index()])
        })
    }

    /// The paths from the colour, through operands, to what only a particle can compute.
    fn network(&self, facts: &[Facts], can_be_handed: impl Fn(Value) -> bool) -> Network {
        let (b, inputs, mut network) = (self.b, self.inputs(), Network::new(facts.len()));
        let first = |value: &Value| facts[value.index()].first.index();
        self.color.iter().for_each(|part| network.start_at(first(part)));
        for value in (0..facts.len() as u32).map(Value::at).filter(|value| first(value) == value.index()) {
            let node = b.node(value);
            let operands = match inputs.get(&value) {
                Some(&(Some(sample), _)) => Some(&self.samples[sample].0.at[..]),
                _ if b.constant(value).is_some() => Some(&[][..]),
                _ => (facts[value.index()].is_computable || b.rate(value) == Rate::Pixel)
                    .then(|| node.operands()),
            };
            network.pass(
                value.index(),
                can_be_handed(value),
                operands.map(|operands| operands.iter().map(first)),
            );
        }
        network
    }

    fn facts(&self) -> Vec<Facts> {
        let (b, mut seen) = (self.b, HashMap::new());
        let values = (0..=self.color.iter().max().map_or(0, |last| last.index()) as u32).map(Value::at);
        // Whether a pixel reads each, as it is or as an integer or a condition that is made from it.
        let mut is_exposed = vec![false; values.clone().count()];
        for value in values.clone().rev() {
            if b.rate(value) == Rate::Pixel || is_exposed[value.index()] && b.type_of(value) != Type::F32 {
                b.node(value).operands().iter().for_each(|operand| is_exposed[operand.index()] = true);
            }
        }
        let mut all: Vec<Facts> = Vec::new();
        for value in values {
            let (node, is_known) = (b.node(value), b.constant(value).is_some());
            let is_placeholder = matches!(node, Node::Const(..)) && !is_known;
            let shape = node.map(|operand| all[operand.index()].first, |input| input);
            let is_at_hand =
                |operand: &Value| b.type_of(*operand) == Type::F32 || all[operand.index()].is_computable;
            let jumps =
                matches!(node, Node::Op(Op::Floor, _)) && (b.follows_age(value) || is_exposed[value.index()]);
            all.push(Facts {
                first: if is_placeholder { value } else { *seen.entry(shape).or_insert(value) },
                is_computable: is_known
                    || matches!(node, Node::Op(..)) && node.operands().iter().all(is_at_hand),
                jumps: jumps || node.operands().iter().any(|operand| all[operand.index()].jumps),
            });
        }
        all
    }

    /// Each placeholder of a pixel, with the sample that it is a part of and which part.
    fn inputs(&self) -> HashMap<Value, (Option<usize>, u8)> {
        let uv = (0..).zip(self.uv).map(|(axis, &value)| (value, (None, axis)));
        let parts = self.samples.iter().enumerate().flat_map(|(sample, (_, color))| {
            (0..).zip(color).map(move |(part, &value)| (value, (Some(sample), part)))
        });
        uv.chain(parts).collect()
    }

    fn cut(
        &self,
        facts: &[Facts],
        is_handed: impl Fn(Value) -> bool,
    ) -> Result<(Paint, Vec<Value>), TooManyValues> {
        let (b, inputs) = (self.b, self.inputs());
        let (mut is_needed, mut used) = (vec![false; facts.len()], Vec::new());
        self.color.iter().for_each(|part| is_needed[part.index()] = true);
        for value in (0..facts.len() as u32).rev().map(Value::at) {
            if !is_needed[value.index()] || b.constant(value).is_some() || is_handed(value) {
                continue;
            } else if let Some(&(Some(sample), _)) = inputs.get(&value) {
                self.samples[sample].0.at.iter().for_each(|part| is_needed[part.index()] = true);
                used.push(sample);
            }
            b.node(value).operands().iter().for_each(|operand| is_needed[operand.index()] = true);
        }
        used.reverse();
        used.dedup();

        let (mut graph, mut moved) = (Graph::default(), vec![Value::at(0); facts.len()]);
        let mut handed = HashMap::new();
        for value in (0..facts.len() as u32).map(Value::at).filter(|value| is_needed[value.index()]) {
            let read = |input| Node::Input(Type::F32, input);
            moved[value.index()] = graph.push(match (b.constant(value), inputs.get(&value)) {
                (Some(number), _) => Node::Const(b.type_of(value), number.to_bits()),
                (_, Some(&(None, axis))) => read(PaintInput::Uv(axis)),
                (_, Some(&(Some(sample), part))) => {
                    read(PaintInput::Sampled(used.partition_point(|&other| other < sample) as u8, part))
                }
                _ if is_handed(value) => {
                    let next = handed.len();
                    read(PaintInput::Handed(*handed.entry(facts[value.index()].first).or_insert(next) as u8))
                }
                _ => b
                    .node(value)
                    .map(|operand| moved[operand.index()], |_| unreachable!("an input is handed on")),
            });
        }
        if handed.len() > Paint::MAX_HANDED {
            return Err(TooManyValues(handed.len()));
        }
        let mut values = vec![Value::at(0); handed.len()];
        handed.into_iter().for_each(|(value, index)| values[index] = value);

        let places = used.iter().flat_map(|&sample| self.samples[sample].0.at);
        let mut roots: Vec<Value> =
            self.color.into_iter().chain(places).map(|root| moved[root.index()]).collect();
        let graph = optimize(&graph, &mut roots);
        let (color, places) = roots.split_first_chunk().expect("the colour comes first");
        let samples = used
            .iter()
            .zip(places.as_chunks().0)
            .map(|(&sample, &at)| Sample { at, ..self.samples[sample].0 });
        Ok((Paint::new(graph, *color, samples.collect()).expect("the cut is valid"), values))
    }
}
