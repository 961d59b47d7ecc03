//! What moved between two snapshots, and by how much.

mod keys;
mod rows;

use std::collections::HashSet;

use self::rows::Tables;
use crate::{
    Trial,
    snapshot::{Section, Snapshot, precision, quoted},
};

/// How many emitters' differences are spelled out.
const MOST_EMITTERS: usize = 12;

/// How an asset differs from its snapshot.
#[derive(Debug)]
pub struct Differences {
    /// For a person to read. There are none if the two agree.
    pub lines: Vec<String>,
    /// Whether anything but a fingerprint differs.
    pub is_measured: bool,
    /// False if the asset has grown too heavy to be played at the snapshot's times.
    pub is_playable: bool,
}

impl Differences {
    /// Compares snapshots that were taken at the same times. A trial counts only if both have it.
    pub fn between(before: &Snapshot, after: &Snapshot, tolerance: f64) -> Self {
        let tolerance = Tolerance(tolerance);
        let mut lines = Vec::new();
        if before.flags != after.flags {
            let [old, new] = [before, after].map(|snapshot| snapshot.flags.join(" "));
            lines.push(format!("flags: `{old}` -> `{new}`"));
        }
        lines.extend(under_heading("", &keys::changes(&before.keys, &after.keys, tolerance)));
        let names = after.emitters.iter().map(|section| section.name.as_str());
        let partners: Vec<Option<usize>> = counterparts(names, &before.emitters).collect();
        if !partners.iter().flatten().is_sorted() {
            lines.push(format!("draw order: {} -> {}", draw_order(before), draw_order(after)));
        }

        let gone = before.emitters.iter().enumerate().filter(|(index, _)| !partners.contains(&Some(*index)));
        let mut emitters: Vec<_> =
            gone.map(|(_, old)| vec![format!("emitter {} is gone", quoted(&old.name))]).collect();
        let mut is_measured = !lines.is_empty() || !emitters.is_empty();
        let trials: Vec<&Trial> = before.trials.iter().filter(|trial| after.trials.contains(trial)).collect();
        for (new, partner) in after.emitters.iter().zip(&partners) {
            let Some(old) = partner.map(|index| &before.emitters[index]) else {
                emitters.push(vec![format!("emitter {} is new", quoted(&new.name))]);
                is_measured = true;
                continue;
            };
            let mut changes = measured_changes(old, new, &trials, tolerance);
            is_measured |= !changes.is_empty();
            if changes.is_empty() {
                changes.extend(keys::changed_source(&old.keys, &new.keys, tolerance));
            }
            if !changes.is_empty() {
                emitters.push(under_heading(&new.name, &changes));
            }
        }
        if !is_measured {
            let change = keys::changed_source(&before.keys, &after.keys, tolerance);
            lines.extend(under_heading("", change.as_slice()));
        }
        lines.extend(emitters.iter().take(MOST_EMITTERS).flatten().cloned());
        if emitters.len() > MOST_EMITTERS {
            lines.push(and_more(emitters.len() - MOST_EMITTERS, "emitter"));
        }
        Self { lines, is_measured, is_playable: true }
    }

    /// An asset that can no longer be played as its snapshot was.
    pub(crate) fn failure(reason: String) -> Self {
        Self { lines: vec![reason], is_measured: true, is_playable: false }
    }

    /// Adds the trials that can no longer be played, unless another change explains them, as a param that is gone does.
    pub(crate) fn or_failures(self, failures: Vec<String>) -> Self {
        if self.is_measured || failures.is_empty() {
            self
        } else {
            Self { lines: failures, is_measured: true, ..self }
        }
    }

    /// Whether a test with this tolerance passes. A tolerance is for edits that move values a little, and a hash cannot
    /// tell a little from a lot, so under one a fingerprint fails nothing.
    pub fn are_acceptable(&self, tolerance: f64) -> bool {
        self.lines.is_empty() || tolerance > 0.0 && !self.is_measured
    }
}

/// For each name, the index of its section. Names that are repeated pair up in order.
pub fn counterparts<'a>(
    names: impl Iterator<Item = &'a str>,
    sections: &[Section],
) -> impl Iterator<Item = Option<usize>> {
    let mut taken = HashSet::new();
    names.map(move |name| {
        (0..sections.len()).find(|&index| sections[index].name == name && taken.insert(index))
    })
}

/// The share of its scale by which a value may move.
#[derive(Clone, Copy, PartialEq)]
struct Tolerance(f64);

impl Tolerance {
    const NONE: Self = Self(0.0);

    /// Under any tolerance at all, noise may also tip the last digit, or a coarser `grain`.
    fn admits(self, old: f64, new: f64, scale: f64, grain: f64) -> bool {
        let allowed = self.0 * scale + grain + 1.5 * precision(old).1.max(precision(new).1);
        old == new || self != Self::NONE && (new - old).abs() <= allowed
    }
}

/// One line of a report.
struct Change {
    what: String,
    how: String,
}

/// What changed in one emitter. Its trials are only reported where they tell something new.
fn measured_changes(old: &Section, new: &Section, trials: &[&Trial], tolerance: Tolerance) -> Vec<Change> {
    let tables = Tables { old, new, tolerance };
    let mut changes = keys::changes(&old.keys, &new.keys, tolerance);
    changes.extend(tables.moves());
    if changes.is_empty() {
        changes.extend(tables.lost_sample());
    }
    if changes.is_empty() {
        changes.extend(tables.moves_in(trials));
    }
    changes
}

fn draw_order(snapshot: &Snapshot) -> String {
    snapshot.emitters.iter().map(|section| quoted(&section.name)).collect::<Vec<_>>().join(", ")
}

fn and_more(number: usize, noun: &str) -> String {
    format!("and {number} more {noun}{}", if number == 1 { "" } else { "s" })
}

fn under_heading(emitter: &str, changes: &[Change]) -> Vec<String> {
    let heading = (!emitter.is_empty()).then(|| format!("emitter {}", quoted(emitter)));
    let indent = if heading.is_some() { "  " } else { "" };
    // A damaged file can have a key that is longer than the formatter will pad to.
    let width = changes.iter().map(|change| change.what.chars().count()).fold(0, usize::max).min(80);
    let lines = changes.iter().map(|Change { what, how }| format!("{indent}{what:width$}  {how}"));
    heading.into_iter().chain(lines).collect()
}
