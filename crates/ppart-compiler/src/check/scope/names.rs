//! The `let`s and `param`s that an expression can read at one point in a file.

use std::{
    collections::{HashMap, HashSet},
    rc::Rc,
};

use ppart_syntax::{Entry, Role, Span};

use crate::check::types::Typed;

#[derive(Default)]
pub(crate) struct Names<'s> {
    /// The value of each name that has been declared so far. It is `None` if that declaration has a mistake.
    values: HashMap<&'s str, Option<Typed>>,
    /// Where the file first declares each name, above or below this point.
    first_declared: HashMap<&'s str, Span>,
    /// The names that the effect around a profile declares. The profile cannot read them.
    of_effect: Rc<HashSet<&'s str>>,
}

impl<'s> Names<'s> {
    /// The names before the first of `entries`, where none has a value yet.
    pub fn of(entries: &[Entry<'s>]) -> Self {
        let declarations = entries.iter().rev().filter(|entry| entry.role != Role::Key);
        let first_declared = declarations.map(|entry| (entry.key.text, entry.key.span)).collect();
        Self { first_declared, ..Self::default() }
    }

    /// Makes these the names of an effect, for its profiles to be [nested in](Self::nest_in).
    pub fn around_profiles(self) -> Self {
        Self { of_effect: Rc::new(self.first_declared.keys().copied().collect()), ..self }
    }

    /// Says which effect this profile stands in.
    pub fn nest_in(&mut self, effect: &Self) {
        self.of_effect = effect.of_effect.clone();
    }

    /// A copy of the values so far, for trying out an expression that is not in the file.
    pub fn values_only(&self) -> Self {
        Self { values: self.values.clone(), ..Self::default() }
    }

    /// Gives a name its value for the lines below.
    pub fn declare(&mut self, name: &'s str, value: Option<Typed>) {
        self.values.insert(name, value);
    }

    /// The value of a name that is declared above. The inner `None` is for a declaration with a mistake.
    pub fn value(&self, name: &str) -> Option<Option<&Typed>> {
        self.values.get(name).map(Option::as_ref)
    }

    pub fn is_declared(&self, name: &str) -> bool {
        self.values.contains_key(name)
    }

    /// The names that are declared above, in alphabetical order.
    pub fn sorted(&self) -> Vec<&'s str> {
        let mut names: Vec<&str> = self.values.keys().copied().collect();
        names.sort_unstable();
        names
    }

    /// Where the file first declares a name, which may be further down.
    pub fn first_declaration(&self, name: &str) -> Option<Span> {
        self.first_declared.get(name).copied()
    }

    /// The name as the effect around this profile declares it, if it does.
    pub fn in_effect(&self, name: &str) -> Option<&'s str> {
        self.of_effect.get(name).copied()
    }
}
