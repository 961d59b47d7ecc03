//! The values in an effect's blocks that are not constants.

use std::sync::OnceLock;

use bytemuck::{Pod, Zeroable};
use ppart_ir::{
    FrameInput, Graph, Input, Node, Range, TimePart, Value, analyze, evaluate, evaluate_lanes,
    formula_for_long_runs, math::Lanes,
};

use crate::Param;

/// Some numbers that follow an effect's params, and perhaps an emitter's time.
#[derive(Clone, Debug, Default)]
pub struct Formula {
    /// Its only input is the time.
    pub graph: Graph<Input>,
    /// The numbers.
    pub outputs: Vec<Value>,
    /// The same two for times after the first hour, if it reads the time. They are made when it is first evaluated, since
    /// a loaded graph has been verified by then.
    late: OnceLock<Option<(Graph<Input>, Vec<Value>)>>,
}

impl Formula {
    /// The formula that gives these values of a graph.
    pub fn new(graph: Graph<Input>, outputs: Vec<Value>) -> Self {
        Self { graph, outputs, late: OnceLock::new() }
    }

    /// Whether it reads the time.
    #[inline]
    pub fn follows_time(&self) -> bool {
        self.graph.iter().any(|(_, node)| matches!(node, Node::Input(..)))
    }

    /// The numbers, with 0 for any that is not finite. `scratch` is working memory.
    pub fn evaluate(&self, params: &[f32], time: f64, scratch: &mut Vec<u32>) -> impl Iterator<Item = f32> {
        let (graph, outputs) = self.code_at(time, 1, scratch);
        evaluate(graph, |input| read(input, time), params, scratch);
        outputs.iter().map(|output| finite(scratch[output.index()]))
    }

    /// The first `N` numbers of one that does not read the time.
    pub fn numbers<const N: usize>(&self, params: &[f32], scratch: &mut Vec<u32>) -> [f32; N] {
        let mut numbers = self.evaluate(params, 0.0, scratch);
        std::array::from_fn(|_| numbers.next().unwrap_or(0.0))
    }

    /// Bounds on the numbers at some `times`, while each of the effect's `params` stays in its declared range. One without a
    /// range may be anything.
    pub fn ranges(&self, params: &[Param], times: Range) -> Vec<Range> {
        let slots = params.iter().flat_map(|param| {
            let declared = param.range.map_or(Range::FINITE, |[low, high]| Range::new(low, high));
            param.default.iter().map(move |&default| declared.or(Range::only(default)))
        });
        let mut ranges = Vec::new();
        analyze(&self.graph, |_| times, (&slots.collect::<Vec<_>>(), Range::only(0.0)), &mut ranges);
        self.outputs.iter().map(|output| ranges[output.index()]).collect()
    }

    /// The first `N` of those numbers at each of some `times`, a vector of them at once.
    #[inline(always)]
    pub fn evaluate_each<L: Lanes<Word: Pod>, const N: usize>(
        &self,
        lanes: L,
        params: &[f32],
        mut times: &[f64],
        mut numbers: &mut [[f32; N]],
        scratch: &mut Vec<u32>,
    ) {
        let width = size_of::<L::Word>() / size_of::<u32>();
        while let Some(&first) = times.first() {
            let count = times.iter().take(width).take_while(|&&time| is_late(time) == is_late(first)).count();
            let (graph, outputs) = self.code_at(first, width, scratch);
            let read_each = |input| {
                let mut word = [L::Word::zeroed()];
                let lanes: &mut [u32] = bytemuck::cast_slice_mut(&mut word);
                lanes.iter_mut().zip(times).for_each(|(lane, &time)| *lane = read(input, time));
                word[0]
            };
            evaluate_lanes(lanes, graph, read_each, (params, &[]), scratch);
            for (part, output) in outputs.iter().take(N).enumerate() {
                let lanes = &scratch[output.index() * width..][..count];
                numbers.iter_mut().zip(lanes).for_each(|(numbers, &bits)| numbers[part] = finite(bits));
            }
            (times, numbers) = (&times[count..], &mut numbers[count..]);
        }
    }

    /// The graph and the outputs for a time. It makes room in `scratch` to evaluate them in this many lanes.
    fn code_at(&self, time: f64, width: usize, scratch: &mut Vec<u32>) -> (&Graph<Input>, &[Value]) {
        let late = self.late.get_or_init(|| {
            let mut outputs = self.outputs.clone();
            self.follows_time().then(|| (formula_for_long_runs(&self.graph, &mut outputs), outputs))
        });
        // There is room for either from the start, so that no later frame allocates.
        let size = late.as_ref().map_or(0, |(graph, _)| graph.size()).max(self.graph.size());
        scratch.resize((size * width).max(scratch.len()), 0);
        match late {
            Some((graph, outputs)) if is_late(time) => (graph, outputs),
            _ => (&self.graph, &self.outputs),
        }
    }
}

#[inline]
fn is_late(time: f64) -> bool {
    time as f32 > TimePart::FIRST_HOUR
}

#[inline]
fn read(input: Input, time: f64) -> u32 {
    match input {
        Input::Frame(FrameInput::TimePart(part)) => part.of(time),
        _ => (time as f32).to_bits(),
    }
}

#[inline]
fn finite(bits: u32) -> f32 {
    Some(f32::from_bits(bits)).filter(|number| number.is_finite()).unwrap_or(0.0)
}

impl PartialEq for Formula {
    fn eq(&self, other: &Self) -> bool {
        self.graph == other.graph && self.outputs == other.outputs
    }
}
