//! The canonical form of a profile.

use std::collections::{BTreeMap, HashSet};

use ppart_syntax::{Diagnostics, ExprKind, Source};

use super::form::{Digest, Form, Scope};

/// The interface has the word that each of these keys is given.
const RECORDED_WORDS: [&str; 4] = ["blend", "shape", "size_unit", "align"];

/// The interface has the contents of the images and the mesh, and the cells, which stay the same when a folder moves.
const RECORDED_FILES: [&str; 3] = ["texture", "frames", "mesh"];

/// `force` sets all three of these.
const FORCE_PARTS: [&str; 3] = ["force_x", "force_y", "force_z"];

/// Hashes a profile's keys, and leaves its `let`s and `param`s in `scope`. `prelude` has those that it uses from elsewhere.
pub(super) fn digest(prelude: &str, bytes: &[u8], scope: &mut Scope) -> Digest {
    let source = Source::decode(bytes);
    let tree = ppart_syntax::parse(&source, &mut Diagnostics::default());
    let mut keys: BTreeMap<String, Form> = BTreeMap::new();
    let prelude = Source::decode(prelude.as_bytes());
    let (mut names, mut hidden) = (HashSet::new(), Vec::new());
    for entry in &ppart_syntax::parse(&prelude, &mut Diagnostics::default()).entries {
        // Two files may use one name, and the profile may mean either.
        if !names.insert((entry.key.text, entry.parameters.is_some())) {
            hidden.push(scope.meaning(entry));
        }
        scope.declare(entry);
    }
    keys.extend((!hidden.is_empty()).then(|| ("import".into(), Form::node("list", &hidden))));
    for entry in &tree.entries {
        if scope.declare(entry) {
            continue;
        }
        let key = entry.key.text.to_ascii_lowercase();
        let word = match entry.value.kind {
            ExprKind::Name(word) | ExprKind::Text(word) => Some(word.to_ascii_lowercase()),
            _ => None,
        };
        let form = match &word {
            Some(word) if key == "preset" => Form::leaf(&format!("word {word}")),
            _ => scope.entry(&key, &entry.value),
        };
        if key == "force" {
            keys.retain(|key, _| !FORCE_PARTS.contains(&key.as_str()));
        }
        if RECORDED_FILES.contains(&key.as_str()) || word.is_some() && RECORDED_WORDS.contains(&key.as_str())
        {
            keys.remove(&key);
        } else {
            keys.insert(key, form);
        }
    }
    Form::table(keys).digest
}
