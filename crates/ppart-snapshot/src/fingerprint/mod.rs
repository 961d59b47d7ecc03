//! Hashes of an asset's source, which notice a change that no sample reaches.
//!
//! A stored fingerprint must match in every later release, so the canonical form below is part of the file format.
//! `book/src/snapshots.md` states it, and `fixtures/snapshots/v2` pins it. New syntax may add a label. It must never
//! change the hash of a file that does not use it.
//!
//! A key may be left out of a fingerprint only if `interface` records it. So a key that this module has not heard of
//! is always in.

mod effect;
mod form;
mod libraries;
mod profile;

use std::{collections::HashMap, path::PathBuf};

use ppart::{Playing, files::Files};
use ppart_syntax::{Diagnostics, Dialect, Source};

pub use self::form::Digest;
use self::{effect::Blocks, form::Scope, libraries::Libraries};

/// An effect or a scene that the compiler has accepted.
pub struct EffectText {
    pub path: PathBuf,
    pub dialect: Dialect,
    pub bytes: Vec<u8>,
}

/// The fingerprints of one asset.
pub struct Fingerprints {
    /// Of whatever belongs to no single emitter, if there is any such thing.
    pub whole: Option<Digest>,
    /// In draw order.
    pub emitters: Vec<EmitterFingerprints>,
}

#[derive(Clone, Copy, Default)]
pub struct EmitterFingerprints {
    pub profile: Option<Digest>,
    /// Of its block's triggers and formulas, if it has any.
    pub block: Option<Digest>,
}

impl Fingerprints {
    /// A compiled file has no source, so its bytes stand in for one.
    pub fn of_compiled(bytes: &[u8], playing: &Playing) -> Self {
        let emitters = playing.emitters().map(|_| EmitterFingerprints::default()).collect();
        Self { whole: Some(Digest::of(bytes)), emitters }
    }

    /// `effects` has the asset's own text if it is an effect or a scene, and the text of each one that it includes.
    pub fn of_source(effects: &[EffectText], playing: &Playing, files: &dyn Files) -> Self {
        let mut emitters = Vec::new();
        let mut scopes = Vec::new();
        // An included file's emitter is named `Host/Block`.
        let mut by_block_name: HashMap<&str, Vec<usize>> = HashMap::new();
        for (index, (name, emitter)) in playing.emitters().enumerate() {
            let mut scope = Scope::default();
            let profile = emitter
                .profile()
                .source()
                .map(|bytes| profile::digest(emitter.profile().prelude(), bytes, &mut scope));
            emitters.push(EmitterFingerprints { profile, block: None });
            scopes.push(scope);
            by_block_name.entry(name.rsplit('/').next().unwrap_or(name)).or_default().push(index);
        }

        let (mut leftovers, mut libraries) = (Vec::new(), Libraries::new(files));
        for text in effects {
            let source = Source::decode(&text.bytes);
            let root = ppart_syntax::parse_scene(&source, text.dialect, &mut Diagnostics::default());
            let mut blocks = Blocks::new(&root, text.dialect, libraries.scope_of(&root.entries, &text.path));
            leftovers.extend(blocks.top_level());
            for node in &root.blocks {
                leftovers.extend(blocks.nested(node));
                let players = by_block_name.get(node.name.text).map_or(&[][..], Vec::as_slice);
                let scope = players.first().map(|&index| &scopes[index]);
                let Some(digest) = blocks.emitter(node, scope) else { continue };
                match *players {
                    [index] if emitters[index].block.is_none() => emitters[index].block = Some(digest),
                    _ => leftovers.push(Digest::node(&format!("block {}", node.name.text), [digest])),
                }
            }
        }
        // The order in which the compiler reads included files is no part of the format.
        leftovers.sort();
        let whole = (!leftovers.is_empty()).then(|| Digest::node("effect", leftovers));
        Self { whole, emitters }
    }
}
