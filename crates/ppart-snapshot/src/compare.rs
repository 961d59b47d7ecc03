//! What moved between two snapshots, and by how much.

use std::collections::HashSet;

use crate::snapshot::{
    Column, Label, Section, Snapshot, Statistic, Topic, number, numbers_in, precision, quoted,
};

/// How many emitters' differences are spelled out.
const MOST_EMITTERS: usize = 12;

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

/// Lines for a person to read. There are none if the snapshots, which were taken at the same times, agree.
pub fn differences(before: &Snapshot, after: &Snapshot, tolerance: f64) -> Vec<String> {
    let mut lines = Vec::new();
    if before.flags != after.flags {
        let [old, new] = [before, after].map(|snapshot| snapshot.flags.join(" "));
        lines.push(format!("flags: `{old}` -> `{new}`"));
    }
    let names = after.emitters.iter().map(|section| section.name.as_str());
    let partners: Vec<Option<usize>> = counterparts(names, &before.emitters).collect();
    if !partners.iter().flatten().is_sorted() {
        let order = |snapshot: &Snapshot| {
            snapshot.emitters.iter().map(|section| quoted(&section.name)).collect::<Vec<_>>()
        };
        lines.push(format!("draw order: {} -> {}", order(before).join(", "), order(after).join(", ")));
    }

    let gone = before.emitters.iter().enumerate().filter(|(index, _)| !partners.contains(&Some(*index)));
    let mut emitters: Vec<_> =
        gone.map(|(_, old)| vec![format!("emitter {} is gone", quoted(&old.name))]).collect();
    for (new, partner) in after.emitters.iter().zip(&partners) {
        let Some(old) = partner.map(|index| &before.emitters[index]) else {
            emitters.push(vec![format!("emitter {} is new", quoted(&new.name))]);
            continue;
        };
        let changes = Pair { old, new, tolerance }.changes();
        if !changes.is_empty() {
            emitters.push(under_heading(&new.name, &changes));
        }
    }
    lines.extend(emitters.iter().take(MOST_EMITTERS).flatten().cloned());
    if emitters.len() > MOST_EMITTERS {
        lines.push(and_more(emitters.len() - MOST_EMITTERS, "emitter"));
    }
    lines
}

fn and_more(number: usize, noun: &str) -> String {
    format!("and {number} more {noun}{}", if number == 1 { "" } else { "s" })
}

fn under_heading(emitter: &str, changes: &[Change]) -> Vec<String> {
    let heading = (!emitter.is_empty()).then(|| format!("emitter {}", quoted(emitter)));
    let indent = if heading.is_some() { "  " } else { "" };
    let width = changes.iter().map(|change| change.what.len()).fold(0, usize::max);
    let lines = changes.iter().map(|Change { what, how }| format!("{indent}{what:width$}  {how}"));
    heading.into_iter().chain(lines).collect()
}

struct Change {
    what: String,
    how: String,
}

/// One emitter, before and after.
struct Pair<'a> {
    old: &'a Section,
    new: &'a Section,
    tolerance: f64,
}

impl Pair<'_> {
    fn changes(&self) -> Vec<Change> {
        let mut changes = self.changed_keys();
        changes.extend(Column::ALL.into_iter().filter_map(|column| self.largest_move(column)));
        if changes.is_empty() {
            changes.extend(self.lost_sample());
        }
        changes
    }

    /// `scale` is what the tolerance is a share of. Noise can always tip the last digit, or a coarser `grain`.
    fn agree(&self, old: f64, new: f64, scale: f64, grain: f64) -> bool {
        let allowed = self.tolerance * scale + grain + 1.5 * precision(old).1.max(precision(new).1);
        old == new || self.tolerance > 0.0 && (new - old).abs() <= allowed
    }

    fn changed_keys(&self) -> Vec<Change> {
        let (old, new) = (named_keys(self.old), named_keys(self.new));
        let value = |keys: &[(String, &str)], name: &str| {
            keys.iter().find(|(key, _)| key == name).map_or("none", |(_, value)| value).to_owned()
        };
        let mut seen = HashSet::new();
        let names = old.iter().chain(&new).map(|(name, _)| name).filter(|name| seen.insert(*name));
        let changes = names.filter_map(|name| {
            let (old, new) = (value(&old, name), value(&new, name));
            let are_close = numbers_in(&old).zip(numbers_in(&new)).is_some_and(|(old, new)| {
                old.len() == new.len()
                    && old.iter().zip(new).all(|(&old, new)| self.agree(old, new, old.abs(), 0.0))
            });
            (old != new && !are_close).then(|| Change { what: name.clone(), how: format!("{old} -> {new}") })
        });
        changes.collect()
    }

    fn largest_move(&self, column: Column) -> Option<Change> {
        // The parts of a vector share their noise, and a trail's comes from positions.
        let kin: &[Column] = match column {
            _ if Column::POSITION.contains(&column) || Column::TRAIL.contains(&column) => &Column::POSITION,
            _ if Column::VELOCITY.contains(&column) => &Column::VELOCITY,
            _ => &[column],
        };
        let scale = kin.iter().map(|&column| self.old.largest(column)).fold(0.0, f64::max);
        let grain = if Column::COLOR.contains(&column) { 1.0 } else { 0.0 };

        let pairs = self
            .old
            .rows
            .iter()
            .filter_map(|row| Some((row.label, row.values[column], self.new.values(row.label)?[column])));
        // Where there are no particles, only their count means anything.
        let moves: Vec<_> = pairs
            .filter(|&(label, ..)| {
                column == Column::Count || has_particles(self.old, label) && has_particles(self.new, label)
            })
            .filter(|&(_, old, new)| !self.agree(old, new, scale, grain))
            .collect();
        let distance = |&(_, old, new): &(Label, f64, f64)| (new - old).abs();
        let &(label, old, new) = moves.iter().min_by(|a, b| distance(b).total_cmp(&distance(a)))?;

        let place = match label {
            Label::Sweep(statistic) => format!("in the sweep's {}", statistic.word()),
            Label::Mean(time) if column == Column::Count => format!("at {time} s"),
            Label::Mean(time) => format!("in the mean at {time} s"),
            Label::Sample(time, id) => format!("in particle #{id} at {time} s"),
        };
        let others =
            if moves.len() > 1 { format!(", {}", and_more(moves.len() - 1, "row")) } else { String::new() };
        let (sign, by) = (if new > old { "+" } else { "-" }, number((new - old).abs()));
        let how = format!("{} -> {} ({sign}{by}) {place}{others}", number(old), number(new));
        Some(Change { what: column.word().into(), how })
    }

    /// A sample that another has replaced. Under a tolerance, noise may have done that.
    fn lost_sample(&self) -> Option<Change> {
        self.old.rows.iter().find_map(|row| match row.label {
            Label::Sample(time, id) if self.tolerance == 0.0 && self.new.values(row.label).is_none() => {
                Some(Change {
                    what: format!("particle #{id}"),
                    how: format!("is no longer a sample at {time} s"),
                })
            }
            _ => None,
        })
    }
}

fn has_particles(section: &Section, label: Label) -> bool {
    let counted = match label {
        Label::Sweep(_) => Label::Sweep(Statistic::Max),
        Label::Mean(time) | Label::Sample(time, _) => Label::Mean(time),
    };
    section.values(counted).is_some_and(|values| values[Column::Count] > 0.0)
}

/// Each key under a name of its own, such as `blend`, `texture name` or `burst 2 count`.
fn named_keys(section: &Section) -> Vec<(String, &str)> {
    let (mut keys, mut bursts) = (Vec::new(), 0);
    for line in &section.keys {
        let prefix = match line.topic {
            Topic::Draw | Topic::Play => String::new(),
            Topic::Texture => "texture ".into(),
            Topic::Burst => {
                bursts += 1;
                format!("burst {bursts} ")
            }
        };
        keys.extend(line.pairs.iter().map(|(key, value)| (format!("{prefix}{key}"), value.as_str())));
    }
    keys
}
