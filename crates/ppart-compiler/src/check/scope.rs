//! The names that an expression can read at one point in a file.

use std::collections::{HashMap, HashSet};

use ppart_ir::{Builder, Rate};
use ppart_syntax::{Role, Span, Tree};

use super::types::{Parts, Typed};
use crate::{
    Options, Param,
    language::{Key, Variable},
};

pub(crate) struct Scope<'s> {
    /// The `let`s and `param`s so far. One whose value has a mistake has no type.
    pub(super) declared: HashMap<&'s str, Option<Typed>>,
    /// Where the file first declares each name, above or below.
    pub(super) first_declared: HashMap<&'s str, Span>,
    /// Names that the file assigns without `let`. That is one mistake, however often they are read.
    pub(super) invented: HashSet<&'s str>,
    /// How many entries so far had each name, which keeps their random streams apart.
    pub(super) occurrences: HashMap<&'s str, u32>,
    /// Parts that `at_birth` has been asked to store.
    pub(super) frozen: usize,
    /// A limit has been passed and reported.
    pub(super) exhausted: bool,
    pub params: Vec<Param>,
    /// Where the file first reads `params[i]`.
    pub first_index: Option<Span>,
    /// The inputs that have been read. They depend on keys that may be further down, so they are placeholders.
    pub inputs: Vec<(Variable, Parts)>,
}

impl<'s> Scope<'s> {
    pub(super) fn new(tree: &Tree<'s>) -> Self {
        let declarations = tree.entries.iter().rev().filter(|entry| entry.role != Role::Key);
        let unknown = tree
            .entries
            .iter()
            .filter(|entry| entry.role == Role::Key && Key::written(entry.key.text).is_none());
        Self {
            declared: HashMap::new(),
            first_declared: declarations.map(|entry| (entry.key.text, entry.key.span)).collect(),
            invented: unknown.filter_map(|entry| entry.key.text.split_whitespace().next_back()).collect(),
            occurrences: HashMap::new(),
            frozen: 0,
            exhausted: false,
            params: Vec::new(),
            first_index: None,
            inputs: Vec::new(),
        }
    }

    pub(super) fn input(&mut self, b: &Builder, options: Options, variable: Variable) -> Parts {
        if let Some((_, parts)) = self.inputs.iter().find(|(known, _)| *known == variable) {
            return parts.clone();
        }
        let follows_emitter = options.two_d && matches!(variable, Variable::EmitterX | Variable::EmitterY);
        let rate = if follows_emitter { Rate::Frame } else { variable.rate() };
        let parts: Parts = (0..variable.parts()).map(|_| b.placeholder(rate, variable.range())).collect();
        self.inputs.push((variable, parts.clone()));
        parts
    }
}
