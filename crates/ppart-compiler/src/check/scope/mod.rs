//! What checking has learnt so far from a file's entries. Each part has one concern, and none checks anything itself.

mod images;
mod inputs;
mod names;
mod notes;
mod params;
mod recovery;
mod surroundings;

use ppart_syntax::{Dialect, Entry, Expr, ExprKind, Role};

pub(crate) use self::{
    images::ImagesRead,
    inputs::InputsRead,
    names::Names,
    notes::Notes,
    params::{PARAMS, Params},
    recovery::Recovery,
    surroundings::{Place, Surroundings},
};
use crate::{
    carrier::Carrier,
    language::{EmitterKey, Key},
    library::StreamNames,
};

pub(crate) struct Scope<'s> {
    pub surroundings: Surroundings,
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
    pub fn of_profile(entries: &[Entry<'s>], surroundings: Surroundings) -> Self {
        let recycles = keys(entries).any(|key| Key::written(key) == Some(Key::Recycle));
        let filter = entries
            .iter()
            .rfind(|entry| entry.role == Role::Key && Key::written(entry.key.text) == Some(Key::Filter));
        Self {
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
    pub fn of_effect(entries: &[Entry<'s>], dialect: Dialect) -> Self {
        let is_unknown = |key: &&str| !key.starts_with('$') && *key != EmitterKey::MaxParticles.name();
        let (place, names) = match dialect {
            Dialect::Effect => (Place::Effect, Names::of(entries)),
            // A scene's `let` and `param` lines are not read.
            Dialect::PerroScene => (Place::Scene, Names::default()),
        };
        Self {
            names: names.around_profiles(),
            recovery: Recovery::excusing(keys(entries).filter(is_unknown)),
            ..Self::of_profile(&[], Surroundings::at(place))
        }
    }
}

fn is_nearest(value: &Expr<'_>) -> bool {
    matches!(value.kind, ExprKind::Name(word) | ExprKind::Text(word) if word.eq_ignore_ascii_case("nearest"))
}

fn keys<'s>(entries: &[Entry<'s>]) -> impl Iterator<Item = &'s str> {
    entries.iter().filter(|entry| entry.role == Role::Key).map(|entry| entry.key.text)
}
