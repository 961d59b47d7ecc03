//! What checking has learnt so far from a file's entries. Each part has one concern, and none checks anything itself.

mod borrowed;
mod definitions;
mod images;
mod inputs;
mod names;
mod notes;
mod params;
mod recovery;
mod shelf;
mod surroundings;

use std::rc::Rc;

use ppart_syntax::{Dialect, Entry, Expr, ExprKind, Role, Tree};

pub(crate) use self::{
    borrowed::Borrowed,
    definitions::{Definition, DefinitionId, Home, MAX_DEPTH, MAX_TERMS},
    images::ImagesRead,
    inputs::InputsRead,
    names::{Binding, Bindings, Names},
    notes::Notes,
    params::{PARAMS, Params},
    recovery::Recovery,
    shelf::{Exports, Shelf},
    surroundings::{Place, Surroundings},
};
use crate::{
    carrier::Carrier,
    language::{EmitterKey, Key},
    library::StreamNames,
};

pub(crate) struct Scope<'s> {
    pub shelf: Rc<Shelf<'s>>,
    pub home: Home<'s>,
    pub surroundings: Surroundings,
    /// It is for the body of a function where that is defined, so no name has a value.
    pub is_trial: bool,
    pub borrowed: Borrowed,
    pub names: Names<'s>,
    pub recovery: Recovery<'s>,
    pub params: Params,
    pub inputs: InputsRead,
    pub images: ImagesRead,
    /// The profile has `filter = nearest`, on any line.
    pub reads_nearest: bool,
    pub streams: StreamNames<'s>,
    pub carrier: Carrier,
    /// How many numbers `at_birth` and `keep` have been asked to store in each particle.
    pub frozen_numbers: usize,
    pub notes: Notes,
}

impl<'s> Scope<'s> {
    /// The scope before the first of a profile's entries.
    pub fn of_profile(
        shelf: &Rc<Shelf<'s>>,
        home: Home<'s>,
        entries: &[Entry<'s>],
        surroundings: Surroundings,
    ) -> Self {
        let recycles = keys(entries).any(|key| Key::written(key) == Some(Key::Recycle));
        let filter = entries
            .iter()
            .rfind(|entry| entry.role == Role::Key && Key::written(entry.key.text) == Some(Key::Filter));
        Self {
            shelf: shelf.clone(),
            home,
            is_trial: false,
            borrowed: Borrowed::default(),
            surroundings,
            names: Names::of(entries),
            recovery: Recovery::excusing(keys(entries).filter(|key| Key::written(key).is_none())),
            params: Params::default(),
            inputs: InputsRead::default(),
            images: ImagesRead::default(),
            reads_nearest: filter.is_some_and(|entry| is_nearest(&entry.value)),
            streams: StreamNames::default(),
            carrier: Carrier { recycles, ..Carrier::default() },
            frozen_numbers: 0,
            notes: Notes::default(),
        }
    }

    /// The scope before the first of the entries that stand outside every block of an effect or a scene.
    pub fn of_effect(shelf: &Rc<Shelf<'s>>, home: Home<'s>, entries: &[Entry<'s>], dialect: Dialect) -> Self {
        let is_unknown = |key: &&str| !key.starts_with('$') && *key != EmitterKey::MaxParticles.name();
        let (place, names) = match dialect {
            Dialect::Effect => (Place::Effect, Names::of(entries)),
            // A scene's `let` and `param` lines are not read.
            Dialect::PerroScene => (Place::Scene, Names::default()),
        };
        Self {
            names,
            recovery: Recovery::excusing(keys(entries).filter(is_unknown)),
            ..Self::of_profile(shelf, home, &[], Surroundings::at(place))
        }
    }

    /// Whether its file has `let`s and no keys, and so is there for others to import.
    pub fn is_library(&self, tree: &Tree<'_>) -> bool {
        let has = |role| tree.entries.iter().any(|entry| entry.role == role);
        self.surroundings.place == Place::Alone && has(Role::Let) && !has(Role::Key)
    }

    /// An empty scope in the same file.
    pub fn blank(&self, place: Place) -> Self {
        Self::of_profile(&self.shelf, self.home, &[], Surroundings::at(place))
    }

    /// The definitions from elsewhere that it has used, as the lines of a profile.
    pub fn prelude(&self) -> String {
        let is_own = |definition: &Definition<'_>| {
            std::ptr::eq(definition.home.source, self.home.source)
                && (self.surroundings.extent.start..self.surroundings.extent.end)
                    .contains(&definition.entry.key.span.start)
        };
        let used = self.borrowed.values.keys().map(|&id| self.shelf.definitions.get(id));
        used.filter(|definition| !is_own(definition)).map(|definition| definition.line()).collect()
    }
}

fn is_nearest(value: &Expr<'_>) -> bool {
    matches!(value.kind, ExprKind::Name(word) | ExprKind::Text(word) if word.eq_ignore_ascii_case("nearest"))
}

fn keys<'s>(entries: &[Entry<'s>]) -> impl Iterator<Item = &'s str> {
    entries.iter().filter(|entry| entry.role == Role::Key).map(|entry| entry.key.text)
}
