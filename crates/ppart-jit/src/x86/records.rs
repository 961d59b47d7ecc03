//! Turns the columns of a stage that draws into records, a vector's worth of words at a time, as soon as those have been computed.

#![forbid(unsafe_code)]

use std::{array, ops::Range};

use ppart_ir::{Records, Stage, math::Lanes};

use super::{
    extension::Extension,
    opcode::Opcode,
    trace::{Id, Place, Step, Tracer},
};

pub(super) struct RecordWriter<'a> {
    records: &'a Records,
    /// Each of the stage's outputs that has been computed.
    outputs: Vec<Option<Id>>,
    /// The kind and the words of each group that is still to be written.
    groups: Vec<(usize, Range<usize>)>,
    sum: Option<Id>,
}

impl<'a> RecordWriter<'a> {
    /// There is none for a stage that does not draw.
    pub fn new(stage: &'a Stage, extension: Extension) -> Option<Self> {
        let (records, width) = (stage.records(), extension.width());
        // A long record's last group overlaps the one before it. A short record's runs into the next, which is written later.
        let groups = records.words.iter().enumerate().flat_map(|(kind, words)| {
            (0..words.len()).step_by(width).map(move |first| {
                let end = words.len().min(first + width);
                (kind, end.saturating_sub(width)..end)
            })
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
        self.groups.retain(|&(kind, ref group)| {
            let words = &self.records.words[kind];
            let columns = words[group.clone()]
                .iter()
                .map(|word| word.map_or(Some(tracer.splat(0)), |output| self.outputs[output]));
            let Some(columns) = columns.collect::<Option<Vec<Id>>>() else { return true };
            let write = |particle: usize, vector: Id| {
                tracer.push(Step::Write(
                    Place::Record { kind, word: particle * words.len() + group.start },
                    vector,
                ));
            };
            match tracer.extension {
                Extension::Avx2 => transpose(tracer, &columns, write),
                Extension::Avx512 => {
                    for first in (0..16).step_by(particles_in_vector(&columns)) {
                        write(first, pack(tracer, &columns, first));
                    }
                }
            }
            false
        });
    }

    /// That of the checked outputs.
    pub fn sum(&self, tracer: &Tracer) -> Id {
        self.sum.unwrap_or_else(|| tracer.splat(0))
    }
}

/// With AVX2, turns up to eight columns into one vector for each particle.
fn transpose(tracer: &Tracer, columns: &[Id], write: impl Fn(usize, Id)) {
    // Past a short record's end, repeating its first four words saves the most shuffles.
    let column = |index: usize| *columns.get(index).unwrap_or(&columns[(index % 4).min(columns.len() - 1)]);
    let [front, back] =
        [0, 4].map(|start| transpose_halves(tracer, array::from_fn(|index| column(start + index))));
    let joins = [Opcode::join_low_halves(tracer.extension), Opcode::join_high_halves(tracer.extension)];
    for particle in 0..8 {
        write(particle, tracer.compute(joins[particle / 4], [front[particle % 4], back[particle % 4]]));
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

/// How many particles [`pack`] puts in one vector.
fn particles_in_vector(columns: &[Id]) -> usize {
    16 / columns.len().next_power_of_two()
}

/// With AVX-512, the vector that has one particle's words of up to 16 columns, between those of its neighbours.
///
/// It is one permute of two such vectors with fewer columns and more particles, which the neighbouring vectors share.
fn pack(tracer: &Tracer, columns: &[Id], particle: usize) -> Id {
    if let [only] = *columns {
        return only;
    }
    let (left, right) = columns.split_at(columns.len().next_power_of_two() / 2);
    let count = particles_in_vector(columns);
    let index = |lane: usize| {
        let own = particle - particle % count + lane / columns.len() % count;
        let start_in = |part: &[Id]| own % particles_in_vector(part) * part.len();
        let word = lane % columns.len();
        if word < left.len() { start_in(left) + word } else { 16 + start_in(right) + word - left.len() }
    };
    let indices = tracer.push(Step::Indices(array::from_fn(|lane| index(lane) as u8)));
    tracer.compute(Opcode::PERMUTE, [pack(tracer, left, particle), pack(tracer, right, particle), indices])
}
