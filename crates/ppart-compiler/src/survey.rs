//! A profile's whole graph with the range of each value, on any emitter. Lints and an editor's hovers read it.

use ppart_asset::Param;
use ppart_ir::{BirthInput, FrameInput, Graph, Input, Range, Roots, Timing, Value, analyze};

use crate::{
    check::{Keys, Scope, Site, Typed},
    language::Key,
};

/// What has to be followed into the finished graph, beside its roots.
pub(crate) struct Marks {
    pub sites: Vec<Site>,
    /// The parts of each key that the file gives.
    pub keys: Vec<(Key, Vec<Value>)>,
    pub notes: Vec<(ppart_syntax::Span, Typed)>,
}

impl Marks {
    pub fn take(keys: &Keys, scope: &mut Scope<'_>) -> Self {
        let given = Key::ALL
            .iter()
            .map(|&key| (key, keys.get(key)))
            .filter(|(_, setting)| setting.span.is_some() && !setting.broken);
        Self {
            sites: std::mem::take(&mut scope.sites),
            keys: given.map(|(key, setting)| (key, setting.parts.clone())).collect(),
            notes: scope.notes.take().unwrap_or_default(),
        }
    }

    pub fn all_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        let sites =
            self.sites.iter_mut().flat_map(|site| [&mut site.critical, &mut site.other, &mut site.result]);
        let notes = self.notes.iter_mut().flat_map(|(_, value)| match value {
            Typed::Numbers(parts) => &mut parts[..],
            Typed::Bool(truth) => std::slice::from_mut(truth),
        });
        sites.chain(self.keys.iter_mut().flat_map(|(_, parts)| parts)).chain(notes)
    }
}

pub(crate) struct Survey<'a> {
    pub graph: &'a Graph<Input>,
    pub roots: &'a Roots,
    pub marks: &'a Marks,
    pub params: &'a [Param],
    ranges: Vec<Range>,
}

impl<'a> Survey<'a> {
    pub fn new(
        graph: &'a Graph<Input>,
        roots: &'a Roots,
        marks: &'a Marks,
        params: &'a [Param],
        timing: &Timing,
    ) -> Self {
        let declared = |param: &Param| {
            vec![param.range.map_or(Range::FINITE, |[low, high]| Range::new(low, high)); param.default.len()]
        };
        let slots: Vec<Range> = params.iter().flat_map(declared).collect();
        let (mut ranges, upwards) = (Vec::new(), |low| Range::new(low, f32::MAX));
        let carried = |slot: u16| match roots.carried[usize::from(slot)].role {
            ppart_ir::Role::Delay => Range::new(0.0, timing.delay_max),
            ppart_ir::Role::Lifetime => Range::new(timing.lifetime_min, timing.lifetime_max),
            _ => Range::FINITE,
        };
        let read = |input| match input {
            Input::Life => Range::new(0.0, (timing.lifetime_max + timing.delay_max).min(f32::MAX)),
            Input::Frame(FrameInput::Time | FrameInput::Dt | FrameInput::Ahead) => upwards(0.0),
            Input::Birth(
                BirthInput::Time | BirthInput::Slot | BirthInput::BurstIndex | BirthInput::Cycle,
            ) => upwards(0.0),
            Input::Birth(BirthInput::Number | BirthInput::Seed) => Range::WHOLE,
            Input::Birth(BirthInput::BurstCount) => upwards(1.0),
            Input::Birth(BirthInput::Budget) => upwards(2.0),
            Input::Birth(BirthInput::Kept(_)) => Range::EMPTY,
            Input::Carried(slot) => carried(slot),
            _ => Range::FINITE,
        };
        analyze(graph, read, (&slots, Range::FINITE), &mut ranges);
        Self { graph, roots, marks, params, ranges }
    }

    pub fn range(&self, value: Value) -> Range {
        self.ranges[value.index()]
    }

    /// The range of each part of a key, if the file gives it.
    pub fn key(&self, key: Key) -> Option<Vec<Range>> {
        let (_, parts) = self.marks.keys.iter().find(|(known, _)| *known == key)?;
        Some(parts.iter().map(|&part| self.range(part)).collect())
    }
}
