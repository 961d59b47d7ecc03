//! The declarations that are lowered where they are used, and not where they stand: functions, what a file imports, and
//! what a profile takes from its effect.

use std::{cell::RefCell, collections::HashSet, path::Path, rc::Rc};

use ppart_syntax::{Entry, Expr, ExprKind, Role, Source};

use super::names::{Binding, Bindings};

/// The most terms that one file's functions and imported values may come to, once they are written out.
pub(crate) const MAX_TERMS: usize = 1_000_000;
/// The deepest that the expressions of a function may then nest. A call counts for [`CALL_DEPTH`] levels.
pub(crate) const MAX_DEPTH: usize = 256;
const CALL_DEPTH: usize = 4;

/// The file that some entries stand in.
#[derive(Clone, Copy)]
pub(crate) struct Home<'s> {
    pub source: &'s Source<'s>,
    pub path: &'s Path,
}

/// A definition's place in the [`Definitions`]. Each comes after all that it reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct DefinitionId(usize);

pub(crate) struct Definition<'s> {
    pub home: Home<'s>,
    pub entry: Entry<'s>,
    /// What the names in its value meant where it stands.
    pub captured: Bindings<'s>,
    /// The terms in its value and how deep they nest, with each function that it calls written out.
    pub terms: usize,
    pub depth: usize,
    /// It or something that it reads has a mistake, which has been reported.
    pub is_broken: bool,
    /// It stands at the top of an effect, and reads that effect's `params[i]`.
    pub reads_effect_slots: bool,
}

impl Definition<'_> {
    /// The definitions that it reads or calls.
    pub fn needs(&self) -> impl Iterator<Item = DefinitionId> {
        self.captured.definitions()
    }

    /// Its entry as a line of a profile.
    pub fn line(&self) -> String {
        let Entry { role, key, value, range, .. } = &self.entry;
        let last = range.as_ref().map_or(value.span, |range| range[1].span);
        format!(
            "{} {}\n",
            if *role == Role::Param { "param" } else { "let" },
            &self.home.source.text()[key.span.to(last)]
        )
    }

    /// Its name and its parameters, as a call has them.
    pub fn signature(&self) -> String {
        let names: Vec<&str> = self.entry.parameters.iter().flatten().map(|name| name.text).collect();
        format!("{}({})", self.entry.key.text, names.join(", "))
    }
}

/// Every definition of one compilation. They name each other by index, so that no chain of them is dropped recursively.
#[derive(Default)]
pub(crate) struct Definitions<'s>(RefCell<Vec<Rc<Definition<'s>>>>);

impl<'s> Definitions<'s> {
    pub fn get(&self, id: DefinitionId) -> Rc<Definition<'s>> {
        self.0.borrow()[id.0].clone()
    }

    pub fn add(&self, definition: Definition<'s>) -> DefinitionId {
        let mut all = self.0.borrow_mut();
        all.push(Rc::new(definition));
        DefinitionId(all.len() - 1)
    }

    /// The definition that an entry makes, given what each name means above it, as a `value` and as a `function`.
    pub fn capture<'b>(
        &self,
        home: Home<'s>,
        entry: &Entry<'s>,
        value: impl Fn(&str) -> Option<&'b Binding>,
        function: impl Fn(&str) -> Option<DefinitionId>,
    ) -> Definition<'s> {
        let parameters: HashSet<&str> = entry.parameters.iter().flatten().map(|name| name.text).collect();
        let (mut captured, mut terms) = (Bindings::default(), 0_usize);
        let (mut deepest_call, mut depth) = (0, 0);
        for part in entry.range.iter().flat_map(|ends| ends.iter()).chain([&entry.value]) {
            part.walk(&mut |expr| {
                terms = terms.saturating_add(1);
                match &expr.kind {
                    &ExprKind::Name(name) if !parameters.contains(name) => {
                        captured.values.extend(value(name).map(|binding| (name, binding.clone())));
                    }
                    ExprKind::Call(name, _) => {
                        if let Some(id) = function(name.text) {
                            captured.functions.insert(name.text, id);
                            terms = terms.saturating_add(self.get(id).terms);
                            deepest_call = deepest_call.max(self.get(id).depth + CALL_DEPTH);
                        }
                    }
                    _ => {}
                }
            });
            depth = depth.max(depth_of(part));
        }
        let is_broken = captured.definitions().any(|id| self.get(id).is_broken)
            || captured.values.values().any(|binding| matches!(binding, Binding::Value(None)));
        Definition {
            home,
            entry: entry.clone(),
            captured,
            terms,
            depth: depth + deepest_call,
            is_broken,
            reads_effect_slots: false,
        }
    }
}

/// How many levels an expression has. A walk comes to each part after the whole, and inside its span.
fn depth_of(expr: &Expr<'_>) -> usize {
    let (mut ends, mut deepest) = (Vec::new(), 0);
    expr.walk(&mut |inner| {
        while ends.pop_if(|end| *end <= inner.span.start).is_some() {}
        ends.push(inner.span.end);
        deepest = deepest.max(ends.len());
    });
    deepest
}
