//! A snapshot as text.

use std::{fmt, iter};

use crate::snapshot::{Column, Label, Row, Section, Snapshot, VERSION, number, quoted};

impl fmt::Display for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "ppart snapshot {VERSION}")?;
        if !self.flags.is_empty() {
            writeln!(f, "flags {}", self.flags.join(" "))?;
        }
        writeln!(f, "sweep frames={} every={}", self.sweep.frames, self.sweep.every)?;
        self.emitters.iter().try_for_each(|section| write!(f, "\n{section}"))?;
        writeln!(f, "\nend")
    }
}

impl fmt::Display for Section {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name.as_str() {
            "" => writeln!(f, "emitter")?,
            name => writeln!(f, "emitter {}", quoted(name))?,
        }
        for line in &self.keys {
            write!(f, "  {}", line.topic.word())?;
            line.pairs.iter().try_for_each(|(key, value)| write!(f, " {key}={value}"))?;
            writeln!(f)?;
        }

        let is_used = |&column: &Column| column == Column::Count || self.largest(column) > 0.0;
        let columns: Vec<Column> = Column::ALL.into_iter().filter(is_used).collect();
        let heading = ["time", "of"].into_iter().chain(columns.iter().map(|column| column.word()));
        let table: Vec<Vec<String>> = iter::once(heading.map(String::from).collect())
            .chain(self.rows.iter().map(|row| cells(row, &columns)))
            .collect();
        let widths: Vec<usize> = (0..table[0].len())
            .map(|index| table.iter().map(|line| line[index].len()).fold(0, usize::max))
            .collect();
        for line in &table {
            write!(f, "  {:<2$} {:<3$}", line[0], line[1], widths[0], widths[1])?;
            line.iter().zip(&widths).skip(2).try_for_each(|(cell, &width)| write!(f, " {cell:>width$}"))?;
            writeln!(f)?;
        }
        Ok(())
    }
}

fn cells(row: &Row, columns: &[Column]) -> Vec<String> {
    let label = match row.label {
        Label::Sweep(statistic) => ["sweep".into(), statistic.word().into()],
        Label::Mean(time) => [time.to_string(), "mean".into()],
        Label::Sample(time, id) => [time.to_string(), format!("#{id}")],
    };
    let values = columns.iter().map(|&column| match (row.label, column) {
        (Label::Sample(..), Column::Count) => "-".into(),
        _ => number(row.values[column]),
    });
    label.into_iter().chain(values).collect()
}
