//! Compares lines of keys.

use std::collections::{HashMap, HashSet};

use super::{Change, Tolerance};
use crate::snapshot::{KeyLine, Topic, numbers_in};

/// These numbers name something, so a near one is no better than a far one.
const IDENTIFIERS: [&str; 3] = ["seed", "slot", "order"];

/// One key of a line.
struct Key<'a> {
    /// A name of its own, such as `blend`, `texture name` or `burst 2 count`.
    full_name: String,
    name: &'a str,
    value: &'a str,
    /// The name of the param that it describes, if it does.
    param: Option<&'a str>,
}

/// The settings and the params that differ.
pub(super) fn changes(old: &[KeyLine], new: &[KeyLine], tolerance: Tolerance) -> Vec<Change> {
    let (old, new) = (keys(old), keys(new));
    let [old_values, new_values] = [&old, &new]
        .map(|keys| keys.iter().map(|key| (key.full_name.as_str(), key.value)).collect::<HashMap<_, _>>());
    let [old_params, new_params] =
        [&old, &new].map(|keys| keys.iter().filter_map(|key| key.param).collect::<HashSet<_>>());

    let mut changes = Vec::new();
    let mut seen = HashSet::new();
    for key in old.iter().chain(&new).filter(|key| seen.insert(&key.full_name)) {
        if let Some(param) =
            key.param.filter(|param| old_params.contains(param) != new_params.contains(param))
        {
            let how = if old_params.contains(param) { "is gone" } else { "is new" };
            changes.extend(
                (key.name == "name").then(|| Change { what: format!("param {param}"), how: how.into() }),
            );
            continue;
        }
        let [old, new] = [&old_values, &new_values]
            .map(|values| values.get(key.full_name.as_str()).copied().unwrap_or("none"));
        let tolerance = if IDENTIFIERS.contains(&key.name) { Tolerance::NONE } else { tolerance };
        if !agree(old, new, tolerance) {
            changes.push(Change { what: key.full_name.clone(), how: format!("{old} -> {new}") });
        }
    }
    changes
}

/// Says so if a fingerprint differs. It is for a caller that has found no other change.
pub(super) fn changed_source(old: &[KeyLine], new: &[KeyLine], tolerance: Tolerance) -> Option<Change> {
    let (old, new) = (fingerprints(old), fingerprints(new));
    let differs = |key: &&&str| old.get(**key) != new.get(**key);
    let mut changed: Vec<&str> = old.keys().chain(new.keys()).filter(differs).copied().collect();
    changed.sort_unstable();
    changed.dedup();
    let beyond = if tolerance == Tolerance::NONE { "" } else { " by more than the tolerance" };
    let how = format!(
        "something in its {} changed, though no sampled value did{beyond}",
        changed.join(" and its ")
    );
    (!changed.is_empty()).then(|| Change { what: "source".into(), how })
}

fn fingerprints(lines: &[KeyLine]) -> HashMap<&str, &str> {
    let pairs = lines.iter().filter(|line| line.topic == Topic::Source).flat_map(|line| &line.pairs);
    pairs.map(|(key, value)| (key.as_str(), value.as_str())).collect()
}

fn agree(old: &str, new: &str, tolerance: Tolerance) -> bool {
    old == new
        || numbers_in(old).zip(numbers_in(new)).is_some_and(|(old, new)| {
            old.len() == new.len()
                && old.iter().zip(new).all(|(&old, new)| tolerance.admits(old, new, old.abs(), 0.0))
        })
}

/// Every key but the fingerprints.
fn keys(lines: &[KeyLine]) -> Vec<Key<'_>> {
    let mut keys = Vec::new();
    let mut bursts = 0;
    for line in lines {
        let name = line.pairs.iter().find(|(key, _)| key == "name").map(|(_, name)| name.as_str());
        let param = name.filter(|_| line.topic == Topic::Param);
        let prefix = match line.topic {
            Topic::Source => continue,
            Topic::Draw | Topic::Play | Topic::Emit | Topic::Place => String::new(),
            Topic::Texture => "texture ".into(),
            Topic::Param => format!("param {} ", param.unwrap_or_default()),
            Topic::Burst => {
                bursts += 1;
                format!("burst {bursts} ")
            }
        };
        keys.extend(line.pairs.iter().map(|(name, value)| Key {
            full_name: format!("{prefix}{name}"),
            name,
            value,
            param,
        }));
    }
    keys
}
