//! The values in an effect's blocks that are not constants.

use std::sync::OnceLock;

use ppart_ir::{FrameInput, Graph, Input, Node, TimePart, Value, evaluate, formula_for_long_runs};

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
    pub fn follows_time(&self) -> bool {
        self.graph.iter().any(|(_, node)| matches!(node, Node::Input(..)))
    }

    /// The numbers, with 0 for any that is not finite. `scratch` is working memory.
    pub fn evaluate(&self, params: &[f32], time: f64, scratch: &mut Vec<u32>) -> impl Iterator<Item = f32> {
        let late = self.late.get_or_init(|| {
            let mut outputs = self.outputs.clone();
            self.follows_time().then(|| (formula_for_long_runs(&self.graph, &mut outputs), outputs))
        });
        // There is room for either from the start, so that no later frame allocates.
        let size = late.as_ref().map_or(0, |(graph, _)| graph.size()).max(self.graph.size());
        scratch.resize(size.max(scratch.len()), 0);
        let (graph, outputs) = match late {
            Some((graph, outputs)) if time as f32 > TimePart::FIRST_HOUR => (graph, outputs),
            _ => (&self.graph, &self.outputs),
        };
        let read = |input| match input {
            Input::Frame(FrameInput::TimePart(part)) => part.of(time),
            _ => (time as f32).to_bits(),
        };
        evaluate(graph, read, params, scratch);
        let numbers = outputs.iter().map(|output| f32::from_bits(scratch[output.index()]));
        numbers.map(|number| if number.is_finite() { number } else { 0.0 })
    }
}

impl PartialEq for Formula {
    fn eq(&self, other: &Self) -> bool {
        self.graph == other.graph && self.outputs == other.outputs
    }
}
