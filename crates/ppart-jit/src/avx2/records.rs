//! Turns the columns of a stage that draws into records, eight words at a time, as soon as those have been computed.

#![forbid(unsafe_code)]

use std::array;

use ppart_ir::{Records, Stage, math::Lanes};

use super::{
    WIDTH,
    encode::Opcode,
    trace::{Id, Place, Step, Tracer},
};

pub(super) struct RecordWriter<'a> {
    records: &'a Records,
    /// Each of the stage's outputs that has been computed.
    outputs: Vec<Option<Id>>,
    /// The kind and the first word of each group that is still to be written.
    groups: Vec<(usize, usize)>,
    sum: Option<Id>,
}

impl<'a> RecordWriter<'a> {
    /// There is none for a stage that does not draw.
    pub fn new(stage: &'a Stage) -> Option<Self> {
        let records = stage.records();
        // A long record's last group overlaps the one before it. A short record's runs into the next, which is written later.
        let groups = records.words.iter().enumerate().flat_map(|(kind, words)| {
            (0..words.len())
                .step_by(WIDTH)
                .map(move |first| (kind, first.min(words.len().saturating_sub(WIDTH))))
        });
        let writer =
            Self { records, outputs: vec![None; stage.outputs().len()], groups: groups.collect(), sum: None };
        (!writer.groups.is_empty()).then_some(writer)
    }

    pub fn put(&mut self, tracer: &Tracer, output: usize, value: Id) {
        self.outputs[output] = Some(value);
        if self.records.checked.contains(&output) {
            self.sum = Some(self.sum.map_or(value, |sum| tracer.add(sum, value)));
        }
        self.groups.retain(|&(kind, first)| {
            let words = &self.records.words[kind];
            // Past a short record's end, repeating its first four words saves the most shuffles.
            let word =
                |index: usize| words.get(first + index).unwrap_or(&words[(index % 4).min(words.len() - 1)]);
            let columns = (0..WIDTH)
                .map(|index| word(index).map_or(Some(tracer.splat(0)), |output| self.outputs[output]));
            let Some(columns) = columns.collect::<Option<Vec<Id>>>() else { return true };
            let [front, back] =
                [0, 4].map(|start| transpose_halves(tracer, array::from_fn(|index| columns[start + index])));
            for lane in 0..WIDTH {
                let join = if lane < 4 { Opcode::JOIN_LOW_HALVES } else { Opcode::JOIN_HIGH_HALVES };
                let row = tracer.compute(join, [front[lane % 4], back[lane % 4]]);
                tracer.push(Step::Write(Place::Record { kind, word: lane * words.len() + first }, row));
            }
            false
        });
    }

    /// That of the checked outputs.
    pub fn sum(&self, tracer: &Tracer) -> Id {
        self.sum.unwrap_or_else(|| tracer.splat(0))
    }
}

/// Transposes the four low halves, and the four high ones.
fn transpose_halves(tracer: &Tracer, [a, b, c, d]: [Id; 4]) -> [Id; 4] {
    let sides = [Opcode::INTERLEAVE_LOW, Opcode::INTERLEAVE_HIGH];
    array::from_fn(|lane| {
        let pairs = [[a, b], [c, d]].map(|pair| tracer.compute(sides[lane / 2], pair));
        tracer.compute(sides[lane % 2].double(), pairs)
    })
}
