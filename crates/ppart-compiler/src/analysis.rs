//! A profile's whole graph with the range of each value, on any emitter. Lints and an editor's hovers read it.

use std::borrow::Cow;

use ppart_asset::Param;
use ppart_ir::{
    Axis, BirthInput, FrameInput, Graph, Input, Node, Output, Range, Roots, Timing, Type, Value, analyze,
};

use crate::{
    check::{Keys, Place, Scope, Site, Typed},
    language::{Key, Variable},
};

/// What has to be followed into the finished graph, beside its roots.
pub(crate) struct Marks {
    pub sites: Vec<Site>,
    /// The parts of each key that the file gives.
    pub keys: Vec<(Key, Vec<Value>)>,
    /// Values that an emitter's gravity or inherited velocity would change. Only a profile that an effect plays has any.
    pub adrift: Vec<Value>,
    /// An effect plays it, and so may have only a few births in a short time.
    pub is_in_effect: bool,
    /// It reads `pos`, `motion` or `collided`, which an emitter's gravity or colliders would change.
    pub reads_position: bool,
    /// Its particles have a use even if they cannot be seen.
    pub may_hide: bool,
    pub notes: Vec<(ppart_syntax::Span, Typed)>,
}

impl Marks {
    pub fn take(keys: &Keys, scope: &mut Scope<'_>) -> Self {
        let given = Key::ALL
            .iter()
            .map(|&key| (key, keys.get(key)))
            .filter(|(_, setting)| setting.span.is_some() && !setting.broken);
        let (is_in_effect, is_integrated) = (
            scope.surroundings.place != Place::Alone,
            Key::INTEGRATED.iter().any(|&key| keys.get(key).span.is_some()),
        );
        // An integrated `pos` is known only at birth, where neither has had any effect.
        let drifts = |variable| {
            is_in_effect && (variable == Variable::Motion || variable == Variable::Pos && !is_integrated)
        };
        Self {
            adrift: scope
                .inputs
                .iter()
                .filter(|(variable, _)| drifts(*variable))
                .flat_map(|(_, parts)| parts.clone())
                .collect(),
            is_in_effect,
            reads_position: scope
                .inputs
                .iter()
                .any(|(input, _)| matches!(input, Variable::Pos | Variable::Motion | Variable::Collided)),
            may_hide: scope.surroundings.may_hide,
            sites: std::mem::take(&mut scope.notes.sites),
            keys: given.map(|(key, setting)| (key, setting.parts.clone())).collect(),
            notes: std::mem::take(&mut scope.notes.expressions),
        }
    }

    pub fn all_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        let sites =
            self.sites.iter_mut().flat_map(|site| [&mut site.critical, &mut site.other, &mut site.result]);
        let notes = self.notes.iter_mut().flat_map(|(_, value)| match value {
            Typed::Numbers(parts) => &mut parts[..],
            Typed::Bool(truth) => std::slice::from_mut(truth),
        });
        sites.chain(self.keys.iter_mut().flat_map(|(_, parts)| parts)).chain(notes).chain(&mut self.adrift)
    }

    /// The graph with something unknown in place of each value that is adrift.
    pub fn loosened<'g>(&self, graph: &'g Graph<Input>) -> Cow<'g, Graph<Input>> {
        if self.adrift.is_empty() {
            return Cow::Borrowed(graph);
        }
        let (mut loose, unknown) =
            (Graph::default(), Node::Input(Type::F32, Input::Frame(FrameInput::Gravity(Axis::Y))));
        graph.iter().for_each(|(value, &node)| {
            _ = loose.push(if self.adrift.contains(&value) { unknown } else { node })
        });
        Cow::Owned(loose)
    }
}

pub(crate) struct Analysis<'a> {
    pub graph: &'a Graph<Input>,
    pub roots: &'a Roots,
    pub marks: &'a Marks,
    pub params: &'a [Param],
    ranges: Vec<Range>,
}

impl<'a> Analysis<'a> {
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

    pub fn output(&self, wanted: Output) -> Range {
        let index = Output::ALL.iter().position(|&output| output == wanted).expect("every output is listed");
        self.range(self.roots.outputs[index])
    }

    /// The range of each part of a key, if the file gives it.
    pub fn key(&self, key: Key) -> Option<Vec<Range>> {
        let (_, parts) = self.marks.keys.iter().find(|(known, _)| *known == key)?;
        Some(parts.iter().map(|&part| self.range(part)).collect())
    }
}
