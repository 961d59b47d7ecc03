//! The values and the functions that an expression can name at one point in a file.

use std::{
    collections::{HashMap, HashSet},
    rc::Rc,
};

use ppart_syntax::{Entry, Role, Span};

use super::definitions::DefinitionId;
use crate::{check::types::Typed, language::Variable};

/// What the name of a value stands for.
#[derive(Clone)]
pub(crate) enum Binding {
    /// One that has been lowered. It is `None` if its declaration has a mistake.
    Value(Option<Typed>),
    /// One from elsewhere, which is lowered when it is first read.
    Defined(DefinitionId),
}

/// Some names. A value and a function may have the same one.
#[derive(Clone, Default)]
pub(crate) struct Bindings<'s> {
    pub values: HashMap<&'s str, Binding>,
    pub functions: HashMap<&'s str, DefinitionId>,
}

impl<'s> Bindings<'s> {
    /// Each name that stands for a definition.
    pub fn defined(&self) -> impl Iterator<Item = (&'s str, DefinitionId)> {
        let values = self.values.iter().filter_map(|(&name, binding)| match binding {
            Binding::Defined(id) => Some((name, *id)),
            Binding::Value(_) => None,
        });
        values.chain(self.functions.iter().map(|(&name, &id)| (name, id)))
    }

    pub fn definitions(&self) -> impl Iterator<Item = DefinitionId> {
        self.defined().map(|(_, id)| id)
    }

    /// Makes an entry's name stand for its definition.
    pub fn define(&mut self, entry: &Entry<'s>, id: DefinitionId) {
        match entry.parameters {
            Some(_) => _ = self.functions.insert(entry.key.text, id),
            None => _ = self.values.insert(entry.key.text, Binding::Defined(id)),
        }
    }
}

#[derive(Default)]
pub(crate) struct Names<'s> {
    /// Those that have been declared or imported so far.
    pub own: Bindings<'s>,
    /// Where the file first declares each name, above or below this point.
    first_declared: HashMap<&'s str, Span>,
    /// Where its last `import` is.
    pub last_import: Option<Span>,
    /// The names of all its `param`s.
    params: HashSet<&'s str>,
    /// Those of the effect that the file stands in. An input or one of its own `param`s hides one.
    of_effect: Rc<Bindings<'s>>,
}

impl<'s> From<Bindings<'s>> for Names<'s> {
    fn from(own: Bindings<'s>) -> Self {
        Self { own, ..Self::default() }
    }
}

impl<'s> Names<'s> {
    /// The names before the first of `entries`, where none has a value yet.
    pub fn of(entries: &[Entry<'s>]) -> Self {
        let declarations = entries.iter().rev().filter(|entry| entry.role.declares());
        Self {
            first_declared: declarations.clone().map(|entry| (entry.key.text, entry.key.span)).collect(),
            last_import: entries.iter().rfind(|entry| entry.role == Role::Import).map(|entry| entry.key.span),
            params: declarations
                .filter(|entry| entry.role == Role::Param)
                .map(|entry| entry.key.text)
                .collect(),
            ..Self::default()
        }
    }

    /// Says which effect this profile stands in.
    pub fn nest_in(&mut self, effect: &Rc<Bindings<'s>>) {
        self.of_effect = effect.clone();
    }

    /// A copy of the values so far, for trying out an expression that is not in the file.
    pub fn values_only(&self) -> Self {
        Self { own: self.own.clone(), of_effect: self.of_effect.clone(), ..Self::default() }
    }

    /// Gives a name its value for the lines below.
    pub fn declare(&mut self, name: &'s str, value: Option<Typed>) {
        self.own.values.insert(name, Binding::Value(value));
    }

    pub fn value(&self, name: &str) -> Option<&Binding> {
        let is_visible = |_: &&Binding| Variable::named(name).is_none() && !self.params.contains(name);
        self.own.values.get(name).or_else(|| self.of_effect.values.get(name).filter(is_visible))
    }

    pub fn function(&self, name: &str) -> Option<DefinitionId> {
        self.own.functions.get(name).or(self.of_effect.functions.get(name)).copied()
    }

    /// Whether a name is that of a value here.
    pub fn is_declared(&self, name: &str) -> bool {
        self.value(name).is_some()
    }

    /// The names of those values, in alphabetical order.
    pub fn sorted(&self) -> Vec<&'s str> {
        sorted(
            self.own.values.keys().chain(self.of_effect.values.keys()).filter(|name| self.is_declared(name)),
        )
    }

    /// The same for functions.
    pub fn sorted_functions(&self) -> Vec<&'s str> {
        sorted(self.own.functions.keys().chain(self.of_effect.functions.keys()))
    }

    /// Where the file first declares a name, which may be further down.
    pub fn first_declaration(&self, name: &str) -> Option<Span> {
        self.first_declared.get(name).copied()
    }

    /// Whether the file declares a `param` of this name, on any line.
    pub fn has_param(&self, name: &str) -> bool {
        self.params.contains(name)
    }
}

fn sorted<'n, 's: 'n>(names: impl Iterator<Item = &'n &'s str>) -> Vec<&'s str> {
    let mut names: Vec<&str> = names.copied().collect();
    names.sort_unstable();
    names
}
