//! Text to a snapshot.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::UTF_8;
use ppart::ParamValue;

use crate::{
    Setup, Trial,
    param_flag::numbers,
    snapshot::{
        Column, KeyLine, Label, Millis, Row, Section, Snapshot, Statistic, Sweep, Topic, VERSION, Values,
    },
    trial::{MAX_TRIALS, is_param_name},
};

/// These bound the work that a file can ask for, far above what is ever written.
const MAX_BYTES: u64 = 64 << 20;
const MAX_LINE_BYTES: usize = 4 << 20;
const MAX_FRAMES: u32 = 1000;
const MAX_ROWS: usize = 100;

/// A snapshot that is damaged, or too new.
#[derive(Debug, thiserror::Error)]
#[error("{}:{line}: {message}", path.display())]
pub struct Unreadable {
    path: PathBuf,
    line: usize,
    message: String,
}

/// A snapshot's file.
pub struct Stored {
    /// What it says.
    pub snapshot: Snapshot,
    /// What was read from it.
    pub bytes: Vec<u8>,
}

/// The snapshot at `path`, if there is one.
pub fn load(path: &Path) -> Result<Option<Stored>> {
    if !path.exists() {
        return Ok(None);
    }
    let read = || {
        let metadata = fs::metadata(path)?;
        ensure!(
            metadata.is_file() && metadata.len() <= MAX_BYTES,
            "it is not a plain file of at most 64 MiB"
        );
        Ok(fs::read(path)?)
    };
    let bytes = read().with_context(|| format!("cannot read {}", path.display()))?;
    Ok(Some(Stored { snapshot: Snapshot::parse(path, &bytes)?, bytes }))
}

impl Snapshot {
    /// Reads the bytes of the file at `path`.
    pub fn parse(path: &Path, bytes: &[u8]) -> Result<Self, Unreadable> {
        parse(bytes).map_err(|(line, message)| Unreadable { path: path.into(), line, message })
    }
}

/// Fails with a line number and what is wrong there.
fn parse(bytes: &[u8]) -> Result<Snapshot, (usize, String)> {
    let text = UTF_8.decode(bytes).0;
    // Each line ending is made one character, so that lines are counted rightly whichever a file has.
    let text = text.replace("\r\n", "\n");
    let mut lines = (1..).zip(text.split(['\n', '\r']).map(str::trim)).filter(|(_, line)| !line.is_empty());
    if let Some((number, _)) = lines.clone().find(|(_, line)| line.starts_with("<<<<<<<")) {
        return Err((number, "this is a merge conflict; keep either side, and then run --update".into()));
    }
    let damaged =
        |number, error| (number, format!("{error}; restore the file, or delete it and run --update"));

    let (mut last, first) = lines.next().unwrap_or((1, ""));
    let version = version(first).map_err(|error| damaged(last, error))?;
    if version > VERSION {
        let message = format!(
            "this snapshot has version {version}, and this ppartc reads up to {VERSION}; install a newer ppartc"
        );
        return Err((last, message));
    }
    let mut reader = Reader { version, ..Reader::default() };
    for (number, line) in lines {
        reader.line(line).map_err(|error| damaged(number, error))?;
        last = number;
    }
    reader.finish().map_err(|error| damaged(last, error))
}

fn version(line: &str) -> Result<u32> {
    ensure!(!line.contains('\0'), "this has zero bytes, as UTF-32 does, or UTF-16 without a byte-order mark");
    let version = match line.split_whitespace().take(4).collect::<Vec<_>>()[..] {
        ["ppart", "snapshot", version] => version.parse().ok(),
        _ => None,
    };
    version.filter(|&version| version > 0).context("expected `ppart snapshot` and a version")
}

#[derive(Default)]
struct Reader {
    version: u32,
    flags: Option<Vec<String>>,
    sweep: Option<Sweep>,
    trials: Vec<Trial>,
    keys: Vec<KeyLine>,
    emitters: Vec<Section>,
    /// Those of the last emitter's table, once its heading has been read.
    columns: Option<Vec<Column>>,
    has_ended: bool,
}

impl Reader {
    fn line(&mut self, line: &str) -> Result<()> {
        ensure!(!self.has_ended, "expected nothing after `end`");
        ensure!(line.len() <= MAX_LINE_BYTES, "a line has at most 4 MiB");
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let rest = rest.trim_start();
        match (word, self.emitters.last_mut(), &self.columns) {
            ("flags", None, _) if self.flags.is_none() => self.flags = Some(flags(rest)?),
            ("sweep", None, _) if self.sweep.is_none() => self.sweep = Some(sweep(rest)?),
            ("emitter", ..) if self.sweep.is_some() => {
                self.close_section()?;
                let name = if rest.is_empty() { Ok(String::new()) } else { serde_json::from_str(rest) };
                let name = name.ok().context("expected a name in double quotes")?;
                self.emitters.push(Section { name, ..Section::default() });
            }
            ("end", Some(_), _) if rest.is_empty() => {
                self.close_section()?;
                self.has_ended = true;
            }
            (_, None, _) if self.sweep.is_none() => bail!("expected `sweep`"),
            (_, None, _) if self.version == 1 => bail!("expected `emitter`"),
            ("try", None, _) => {
                let trial = trial(rest)?;
                let is_repeated = self.trials.iter().any(|other| other.to_string() == trial.to_string());
                ensure!(!is_repeated, "this trial is repeated");
                ensure!(self.trials.len() < MAX_TRIALS, "a snapshot has at most {MAX_TRIALS} trials");
                self.trials.push(trial);
            }
            (_, None, _) => {
                let topic = Topic::from_word(word).context("expected `try`, a line of keys or `emitter`")?;
                self.keys.push(KeyLine { topic, pairs: pairs(rest)? });
            }
            ("time", Some(_), None) => self.columns = Some(columns(rest)?),
            (_, Some(section), None) => {
                let topic = Topic::from_word(word).context("expected a line of keys or a table's heading")?;
                section.keys.push(KeyLine { topic, pairs: pairs(rest)? });
            }
            (_, Some(section), Some(columns)) => {
                let row = row(word, rest, columns, &self.trials)?;
                ensure!(section.rows.iter().all(|other| other.label != row.label), "this row is repeated");
                ensure!(section.rows.len() < MAX_ROWS, "a table has at most {MAX_ROWS} rows");
                if let Label::Sample(time, _) = row.label {
                    ensure!(
                        section.values(&Label::Mean(time)).is_some(),
                        "the `mean` row of this moment is missing"
                    );
                }
                section.rows.push(row);
            }
        }
        Ok(())
    }

    fn close_section(&mut self) -> Result<()> {
        self.columns = None;
        let Some(section) = self.emitters.last() else { return Ok(()) };
        for statistic in Statistic::ALL {
            let is_there = section.values(&Label::Sweep(statistic)).is_some();
            ensure!(is_there, "the emitter above has no `sweep {}` row", statistic.word());
        }
        Ok(())
    }

    fn finish(self) -> Result<Snapshot> {
        let sweep =
            self.sweep.filter(|_| self.has_ended).context("the file stops here, before its `end` line")?;
        let Self { version, flags, trials, keys, emitters, .. } = self;
        Ok(Snapshot { version, flags: flags.unwrap_or_default(), sweep, trials, keys, emitters })
    }
}

fn flags(text: &str) -> Result<Vec<String>> {
    let words: Vec<String> = text.split_whitespace().map(String::from).collect();
    // A flag that is repeated comes back as one word.
    let known = Setup::from_words(&words).ok().map(|flags| flags.words(true));
    known
        .filter(|known| known.len() == words.len())
        .context("expected emitter flags, each once, such as `--2d --rate=40`")
}

fn sweep(text: &str) -> Result<Sweep> {
    let read = || {
        let (frames, every) = text.strip_prefix("frames=")?.split_once(char::is_whitespace)?;
        Some(Sweep { frames: frames.parse().ok()?, every: time(every.trim_start().strip_prefix("every=")?)? })
    };
    let sweep = read().context("expected a sweep such as `frames=120 every=0.025`")?;
    let fits = (1..=MAX_FRAMES).contains(&sweep.frames)
        && (1..=Millis::LATEST.0).contains(&(sweep.frames * sweep.every.0));
    ensure!(fits, "a sweep has 1 to {MAX_FRAMES} frames, within {} s", Millis::LATEST);
    Ok(sweep)
}

fn trial(text: &str) -> Result<Trial> {
    let param = || {
        let (name, value) = text.split_once('=').filter(|(name, _)| is_param_name(name))?;
        Some(Trial::Param(name.into(), ParamValue::from_slice(&numbers(value).ok()?.0)?))
    };
    match text.split_once(char::is_whitespace) {
        Some(("late", rest)) => sweep(rest.trim_start()).map(Trial::Late),
        _ if text == "moving" => Ok(Trial::Moving),
        _ => param().context("expected a trial such as `moving`, `heat=2` or `late frames=40 every=15`"),
    }
}

fn time(text: &str) -> Option<Millis> {
    text.parse()
        .ok()
        .filter(|seconds| (0.0..=Millis::LATEST.seconds()).contains(seconds))
        .map(Millis::from_seconds)
}

fn pairs(mut text: &str) -> Result<Vec<(String, String)>> {
    let mut pairs = Vec::new();
    while !text.is_empty() {
        let is_name = |key: &str| key.chars().all(|letter| letter.is_ascii_lowercase() || letter == '_');
        let (key, rest) =
            text.split_once('=').filter(|(key, _)| is_name(key)).context("expected `key=value`")?;
        let length = if rest.starts_with('"') {
            let mut strings = serde_json::Deserializer::from_str(rest).into_iter::<String>();
            strings.next().and_then(Result::ok).context("expected text in double quotes")?;
            strings.byte_offset()
        } else {
            rest.find(char::is_whitespace).unwrap_or(rest.len())
        };
        let value = &rest[..length];
        ensure!(!value.is_empty() && !value.contains(|letter| letter < ' '), "expected a value for `{key}`");
        pairs.push((key.into(), value.into()));
        text = rest[length..].trim_start();
    }
    Ok(pairs)
}

fn columns(text: &str) -> Result<Vec<Column>> {
    let mut words = text.split_whitespace();
    ensure!(words.next() == Some("of"), "expected a heading that starts with `time of`");
    let mut columns = Vec::new();
    for word in words {
        let column = Column::from_word(word).filter(|column| !columns.contains(column));
        columns.push(column.with_context(|| format!("the column {word:?} is unknown or repeated"))?);
    }
    Ok(columns)
}

fn row(when: &str, rest: &str, columns: &[Column], trials: &[Trial]) -> Result<Row> {
    let mut words = rest.split_whitespace();
    let label = words.next().and_then(|of| match (when, of) {
        ("sweep", _) => Statistic::from_word(of).map(Label::Sweep),
        (_, "mean") => {
            let trial = || trials.iter().find(|trial| trial.to_string() == when).cloned();
            time(when).map(Label::Mean).or_else(|| trial().map(Label::Trial))
        }
        _ => Some(Label::Sample(time(when)?, of.strip_prefix('#')?.parse().ok()?)),
    });
    let label = label.context(
        "expected a row that starts like `sweep max`, `0.25 mean` or `0.25 #7`, or with a trial from the top",
    )?;
    let found = words.clone().count();
    ensure!(found == columns.len(), "expected {} values, but found {found}", columns.len());
    let mut values = Values::default();
    for (&column, word) in columns.iter().zip(words) {
        if word != "-" || !label.omits(column) {
            let value = word.parse().ok().filter(|value: &f64| value.is_finite());
            values[column] = value
                .with_context(|| format!("expected a number for `{}`, but found {word:?}", column.word()))?;
        }
    }
    Ok(Row { label, values })
}
