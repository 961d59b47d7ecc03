//! A snapshot as text.

use std::{fmt, iter};

use crate::{
    Trial,
    snapshot::{Column, KeyLine, Label, Row, Section, Snapshot, Sweep, number, quoted},
};

impl fmt::Display for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "ppart snapshot {}", self.version)?;
        if !self.flags.is_empty() {
            writeln!(f, "flags {}", self.flags.join(" "))?;
        }
        writeln!(f, "sweep {}", self.sweep)?;
        for trial in &self.trials {
            match trial {
                Trial::Late(sweep) => writeln!(f, "try {trial} {sweep}")?,
                _ => writeln!(f, "try {trial}")?,
            }
        }
        self.keys.iter().try_for_each(|line| writeln!(f, "{line}"))?;
        self.emitters.iter().try_for_each(|section| write!(f, "\n{section}"))?;
        writeln!(f, "\nend")
    }
}

impl fmt::Display for Sweep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "frames={} every={}", self.frames, self.every)
    }
}

impl fmt::Display for KeyLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.topic.word())?;
        self.pairs.iter().try_for_each(|(key, value)| write!(f, " {key}={value}"))
    }
}

impl fmt::Display for Section {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name.as_str() {
            "" => writeln!(f, "emitter")?,
            name => writeln!(f, "emitter {}", quoted(name))?,
        }
        self.keys.iter().try_for_each(|line| writeln!(f, "  {line}"))?;

        let is_used = |&column: &Column| column == Column::Count || self.shows(column);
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
    let label = match &row.label {
        Label::Sweep(statistic) => ["sweep".into(), statistic.word().into()],
        Label::Mean(time) => [time.to_string(), "mean".into()],
        Label::Sample(time, id) => [time.to_string(), format!("#{id}")],
        Label::Trial(trial) => [trial.to_string(), "mean".into()],
    };
    let values = columns
        .iter()
        .map(|&column| if row.label.omits(column) { "-".into() } else { number(row.values[column]) });
    label.into_iter().chain(values).collect()
}
