//! Compares an emitter's tables.

use super::{Change, Tolerance, and_more};
use crate::{
    Trial,
    snapshot::{Column, Label, Section, Statistic, number},
};

/// One emitter, before and after.
pub(super) struct Tables<'a> {
    pub old: &'a Section,
    pub new: &'a Section,
    pub tolerance: Tolerance,
}

impl Tables<'_> {
    /// Each column's largest move, outside the trials.
    pub fn moves(&self) -> Vec<Change> {
        self.moves_under(&self.plain_labels().cloned().collect::<Vec<_>>())
    }

    /// Each column's largest move in some trials.
    pub fn moves_in(&self, trials: &[&Trial]) -> Vec<Change> {
        self.moves_under(&trials.iter().map(|&trial| Label::Trial(trial.clone())).collect::<Vec<_>>())
    }

    /// A sample that another has replaced. Under a tolerance, noise may have done that.
    pub fn lost_sample(&self) -> Option<Change> {
        self.plain_labels().find_map(|label| match label {
            Label::Sample(time, id)
                if self.tolerance == Tolerance::NONE && self.new.values(label).is_none() =>
            {
                Some(Change {
                    what: format!("particle #{id}"),
                    how: format!("is no longer a sample at {time} s"),
                })
            }
            _ => None,
        })
    }

    /// The labels of the old rows that belong to no trial.
    fn plain_labels(&self) -> impl Iterator<Item = &Label> {
        self.old.rows.iter().map(|row| &row.label).filter(|label| !matches!(label, Label::Trial(_)))
    }

    fn moves_under(&self, labels: &[Label]) -> Vec<Change> {
        Column::ALL.into_iter().filter_map(|column| self.largest_move(column, labels)).collect()
    }

    /// The greatest magnitude that a column had under a label.
    fn magnitude(&self, column: Column, label: &Label) -> f64 {
        // The parts of a vector share their noise, and a trail's comes from positions.
        let kin: &[Column] = match column {
            _ if Column::POSITION.contains(&column) || Column::TRAIL.contains(&column) => &Column::POSITION,
            _ if Column::VELOCITY.contains(&column) => &Column::VELOCITY,
            _ if Column::AXES.as_flattened().contains(&column) => Column::AXES.as_flattened(),
            _ => &[column],
        };
        let values = self.old.values(label).copied().unwrap_or_default();
        kin.iter().map(|&column| values[column].abs()).fold(0.0, f64::max)
    }

    fn largest_move(&self, column: Column, labels: &[Label]) -> Option<Change> {
        let plain_scale = self.plain_labels().map(|label| self.magnitude(column, label)).fold(0.0, f64::max);
        let grain = if Column::COLOR.contains(&column) { 1.0 } else { 0.0 };
        let has_moved = |&(label, old, new): &(&Label, f64, f64)| {
            // A trial that goes far loosens the tolerance of its own row only.
            let scale = plain_scale.max(self.magnitude(column, label));
            !self.tolerance.admits(old, new, scale, grain)
        };
        // Where there are no particles, only their count means anything.
        let counts = |label: &&Label| {
            !label.omits(column)
                && (column == Column::Count
                    || has_particles(self.old, label) && has_particles(self.new, label))
        };
        let pairs = labels.iter().filter(counts).filter_map(|label| {
            Some((label, self.old.values(label)?[column], self.new.values(label)?[column]))
        });
        let moves: Vec<_> = pairs.filter(has_moved).collect();
        let distance = |&(_, old, new): &(&Label, f64, f64)| (new - old).abs();
        let &(label, old, new) = moves.iter().min_by(|a, b| distance(b).total_cmp(&distance(a)))?;

        let place = match label {
            Label::Sweep(statistic) => format!("in the sweep's {}", statistic.word()),
            Label::Mean(time) if column == Column::Count => format!("at {time} s"),
            Label::Mean(time) => format!("in the mean at {time} s"),
            Label::Sample(time, id) => format!("in particle #{id} at {time} s"),
            Label::Trial(trial) => format!("in the mean {}", trial.circumstances()),
        };
        let others =
            if moves.len() > 1 { format!(", {}", and_more(moves.len() - 1, "row")) } else { String::new() };
        let (sign, by) = (if new > old { "+" } else { "-" }, number((new - old).abs()));
        let how = format!("{} -> {} ({sign}{by}) {place}{others}", number(old), number(new));
        Some(Change { what: column.word().into(), how })
    }
}

fn has_particles(section: &Section, label: &Label) -> bool {
    let counted = match label {
        Label::Sweep(_) => &Label::Sweep(Statistic::Max),
        Label::Mean(time) | Label::Sample(time, _) => &Label::Mean(*time),
        Label::Trial(_) => label,
    };
    section.values(counted).is_some_and(|values| values[Column::Count] > 0.0)
}
