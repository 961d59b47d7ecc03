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
                Extension::Avx512 => pack(tracer, &columns, write),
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

/// How many particles have their words of some columns in one vector of AVX-512.
fn particles_in_vector(columns: &[Id]) -> usize {
    16 / columns.len().next_power_of_two()
}

/// With AVX-512, turns up to 16 columns into one vector for every few particles.
fn pack(tracer: &Tracer, columns: &[Id], write: impl Fn(usize, Id)) {
    let (words, count) = (columns.len(), particles_in_vector(columns));
    for first in (0..16).step_by(count) {
        write(first, merge(tracer, columns, first, |lane| (lane % words, lane / words % count)));
    }
}

/// A vector with words of some columns, for the few particles around one. `layout` gives each lane's column, and which of those particles it has.
///
/// It is one shuffle of two such vectors with half the columns and twice the particles, which the next few particles share.
fn merge(tracer: &Tracer, columns: &[Id], particle: usize, layout: impl Fn(usize) -> (usize, usize)) -> Id {
    if let [only] = *columns {
        return only;
    }
    let (left, right) = columns.split_at(columns.len().next_power_of_two() / 2);
    let first = particle - particle % particles_in_vector(columns);
    let indices = array::from_fn(|lane| {
        let (column, own) = layout(lane);
        let (start, part, column) =
            if column < left.len() { (0, left, column) } else { (16, right, column - left.len()) };
        let count = particles_in_vector(part);
        (start + column * count + (first + own) % count) as u8
    });
    tracer.shuffle([left, right].map(|part| by_column(tracer, part, particle)), indices)
}

/// A [`merge`] that has one column after another. So it mostly moves whole quarters of a vector, which is the cheaper shuffle.
fn by_column(tracer: &Tracer, columns: &[Id], particle: usize) -> Id {
    let count = particles_in_vector(columns);
    merge(tracer, columns, particle, |lane| ((lane / count).min(columns.len() - 1), lane % count))
}
