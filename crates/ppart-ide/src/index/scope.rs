//! The names that can be read at one point in a file.

use std::{
    collections::{HashMap, HashSet},
    rc::Rc,
};

use ppart_compiler::language::Variable;
use ppart_syntax::{Entry, Role};

use super::{Declaration, Kind};

type Names = HashMap<String, Rc<Declaration>>;

/// The `let`s and `param`s of a profile, or those at the top of an effect. Each table has the latest of each name.
#[derive(Default)]
pub struct Scope {
    pub values: Names,
    pub functions: Names,
    /// A param can be set even where a `let` hides it.
    pub params: Names,
    /// The effect that an inline profile stands in.
    effect: Option<Rc<Scope>>,
    /// The params of that profile, which hide the effect's names on every line.
    own_params: HashSet<String>,
}

impl Scope {
    /// The scope before the first `entries` of an inline profile.
    pub fn inside(effect: &Rc<Self>, entries: &[Entry<'_>]) -> Self {
        let params = entries.iter().filter(|entry| entry.role == Role::Param);
        let own_params = params.map(|entry| entry.key.text.into()).collect();
        Self { effect: Some(effect.clone()), own_params, ..Self::default() }
    }

    pub fn value(&self, name: &str) -> Option<&Rc<Declaration>> {
        let effect = self
            .effect
            .as_ref()
            .filter(|_| Variable::named(name).is_none() && !self.own_params.contains(name));
        self.values.get(name).or_else(|| effect?.values.get(name))
    }

    pub fn function(&self, name: &str) -> Option<&Rc<Declaration>> {
        self.functions.get(name).or_else(|| self.effect.as_ref()?.functions.get(name))
    }

    /// Its own values and functions, in no order.
    pub fn declarations(&self) -> impl Iterator<Item = &Rc<Declaration>> {
        self.values.values().chain(self.functions.values())
    }

    /// Adds a name, and returns what it meant before.
    pub fn add(&mut self, declaration: &Rc<Declaration>) -> Option<Rc<Declaration>> {
        if declaration.kind == Kind::Param {
            self.params.insert(declaration.name().into(), declaration.clone());
        }
        let names = if declaration.kind == Kind::Function { &mut self.functions } else { &mut self.values };
        names.insert(declaration.name().into(), declaration.clone())
    }
}
