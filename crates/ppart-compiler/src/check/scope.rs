//! The names that an expression can read at one point in a file.

use std::{
    collections::{HashMap, HashSet},
    rc::Rc,
};

use ppart_asset::Param;
use ppart_ir::{BirthInput, Builder, Input, Rate, Value};
use ppart_syntax::{Entry, Role, Span};

use super::{
    sites::Site,
    types::{Parts, Typed},
};
use crate::{
    Options,
    carrier::Carrier,
    language::{EmitterKey, Key, Variable},
};

/// Where an expression stands, which decides the advice for its mistakes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place {
    /// In a profile that is compiled on its own.
    Alone,
    /// In a profile's file that an effect names.
    Named,
    /// In a profile that is written inside an effect.
    Inline,
    /// In an effect, where there is no particle.
    Effect,
    /// In a trigger's `params`, which read the parent particle.
    Trigger,
}

pub(crate) struct Scope<'s> {
    /// The `let`s and `param`s so far. One whose value has a mistake has no type.
    pub(super) declared: HashMap<&'s str, Option<Typed>>,
    /// Where the file first declares each name, above or below.
    pub(super) first_declared: HashMap<&'s str, Span>,
    /// Names that the file assigns without `let`. That is one mistake, however often they are read.
    pub(super) invented: HashSet<&'s str>,
    /// Where each unknown name was first taken for a declared one. The slip may be in the declaration, so it is told once.
    pub(super) misspelt: HashMap<String, Span>,
    /// How many entries so far had each name, which keeps their random streams apart.
    pub(super) occurrences: HashMap<&'s str, u32>,
    /// Parts that `at_birth` has been asked to store.
    pub(super) frozen: usize,
    /// A limit has been passed and reported.
    pub(super) exhausted: bool,
    /// The slots that whatever causes a birth may fill, each with its value once it has been read.
    pub(super) own_params: Vec<(u16, Option<Value>)>,
    pub carrier: Carrier,
    pub sites: Vec<Site>,
    /// Its emitter has triggers or draws points, so a particle with no colour or size still has a use.
    pub may_hide: bool,
    /// The value of every expression, if an editor has asked.
    pub notes: Option<Vec<(Span, Typed)>>,
    pub place: Place,
    /// The text that holds the entries.
    pub extent: Span,
    /// The `let`s and `param`s of the effect around a profile, which the profile cannot read.
    pub outer: Rc<HashSet<&'s str>>,
    /// Whether `forever` has been read.
    pub reads_forever: bool,
    pub params: Vec<Param>,
    /// Where the file first reads `params[i]`.
    pub first_index: Option<Span>,
    /// The inputs that have been read. They depend on keys that may be further down, so they are placeholders.
    pub inputs: Vec<(Variable, Parts)>,
}

impl<'s> Scope<'s> {
    pub fn new(entries: &[Entry<'s>]) -> Self {
        let declarations = entries.iter().rev().filter(|entry| entry.role != Role::Key);
        let keys = || entries.iter().filter(|entry| entry.role == Role::Key);
        let unknown = keys().filter(|entry| Key::written(entry.key.text).is_none());
        let recycles = keys().any(|entry| Key::written(entry.key.text) == Some(Key::Recycle));
        Self {
            declared: HashMap::new(),
            first_declared: declarations.map(|entry| (entry.key.text, entry.key.span)).collect(),
            invented: unknown.filter_map(|entry| entry.key.text.split_whitespace().next_back()).collect(),
            misspelt: HashMap::new(),
            occurrences: HashMap::new(),
            frozen: 0,
            sites: Vec::new(),
            may_hide: false,
            notes: None,
            exhausted: false,
            own_params: Vec::new(),
            carrier: Carrier { recycles, ..Carrier::default() },
            place: Place::Alone,
            extent: (0..usize::MAX).into(),
            outer: Rc::default(),
            reads_forever: false,
            params: Vec::new(),
            first_index: None,
            inputs: Vec::new(),
        }
    }

    pub fn of_effect(entries: &[Entry<'s>]) -> Self {
        let keys = entries.iter().filter(|entry| entry.role == Role::Key).map(|entry| entry.key.text);
        // Only a key that is reported may silence the lines that read it.
        let strays = keys.filter(|key| !key.starts_with('$') && *key != EmitterKey::MaxParticles.name());
        let invented = strays.filter_map(|key| key.split_whitespace().next_back()).collect();
        let scope = Self::new(entries);
        let outer = Rc::new(scope.first_declared.keys().copied().collect());
        Self { place: Place::Effect, invented, outer, carrier: Carrier::default(), ..scope }
    }

    /// Notes a name whose declaration has been reported, so that reading it is no second mistake.
    pub fn excuse(&mut self, name: &'s str) {
        self.invented.insert(name);
    }

    pub(super) fn note(&mut self, span: Span, value: Option<&Typed>) {
        if let Some((notes, value)) = self.notes.as_mut().zip(value) {
            notes.push((span, value.clone()));
        }
    }

    /// The param at an index.
    pub(super) fn param(&mut self, b: &Builder, index: Value) -> Value {
        // Not `floor`: LLVM calls it even on the unset half of a `None`, which valgrind reports.
        let constant = b.constant(index);
        let names = |slot: f32| constant.is_some_and(|index| (slot..slot + 1.0).contains(&index));
        match self.own_params.iter_mut().find(|(own, _)| names(f32::from(*own))) {
            Some((slot, value)) => *value
                .get_or_insert_with(|| self.carrier.keep(b, b.input(Input::Birth(BirthInput::Param(*slot))))),
            None => b.param(index),
        }
    }

    pub(super) fn input(&mut self, b: &Builder, options: Options, variable: Variable) -> Parts {
        if let Some((_, parts)) = self.inputs.iter().find(|(known, _)| *known == variable) {
            return parts.clone();
        }
        let follows_emitter = options.features.local
            && match variable {
                Variable::EmitterZ => !options.two_d,
                other => matches!(other, Variable::EmitterX | Variable::EmitterY),
            };
        let rate = if follows_emitter { Rate::Frame } else { variable.rate() };
        let parts: Parts = (0..variable.parts()).map(|_| b.placeholder(rate, variable.range())).collect();
        self.inputs.push((variable, parts.clone()));
        parts
    }
}
