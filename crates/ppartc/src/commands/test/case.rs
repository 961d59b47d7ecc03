//! Tests one asset, or makes its new snapshot. Nothing here writes a file.

use std::{
    cell::RefCell,
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use ppart::EmitterError;
use ppart_asset::{compiled, images};
use ppart_files::Replace;
use ppart_snapshot::{Differences, ReadFile, Recording, Setup, Snapshot, Stored, Subject, VERSION};

use super::{
    Args,
    assets::{picture_of, snapshot_of},
    outcome::{Outcome, Output, Verdict},
    pictures,
};
use crate::kinds::is_effect;

const UNJUDGED: &str = "its source has changed, and --tolerance can only judge the values that are sampled; \
    if the change is meant, store it with --update and no tolerance";

pub struct Case<'a> {
    pub args: &'a Args,
    pub file: &'a Path,
    /// What its pictures are called.
    pub short_name: PathBuf,
}

/// What running a case gave.
pub struct Finding {
    /// There is none for a scene that has nothing to test.
    pub outcome: Result<Option<Outcome>>,
    /// The files that it depends on, as far as they were found before any error.
    pub inputs: Vec<PathBuf>,
}

impl Case<'_> {
    pub fn run(&self) -> Finding {
        let inputs = RefCell::new(vec![self.file.into()]);
        let read = |path: &Path| {
            inputs.borrow_mut().push(path.into());
            images::read(path).map_err(io::Error::other)
        };
        let outcome = self.run_with(&read);
        inputs.borrow_mut().extend(Some(snapshot_of(self.file)).filter(|snapshot| snapshot.exists()));
        Finding { outcome, inputs: inputs.take() }
    }

    fn run_with(&self, read: ReadFile<'_>) -> Result<Option<Outcome>> {
        let stored = ppart_snapshot::load(&snapshot_of(self.file));
        let stored_flags = match &stored {
            Ok(Some(stored)) => stored.snapshot.flags.clone(),
            _ => Vec::new(),
        };
        let given_flags = self.args.emitter.setup.words(!is_effect(self.file));
        let flags =
            self.args.emitter.quietly_with(Setup::from_words(stored_flags.iter().chain(&given_flags))?);
        // It is compiled even beside a damaged snapshot, so that no other asset's output can replace one of its inputs.
        let subject = Subject::load(&flags.compiler(), self.file, &self.bytes()?, &flags.setup, read);
        let stored = stored?;

        let subject = match subject {
            Ok(Some(subject)) => subject,
            Ok(None) => {
                let advice = format!("it has no emitters now; delete {}", snapshot_of(self.file).display());
                return Ok(stored.map(|_| Outcome::new(Verdict::Orphaned).saying(advice)));
            }
            Err(error) if error.is::<EmitterError>() && !stored_flags.is_empty() => {
                let stored_flags = stored_flags.join(" ");
                return Err(error
                    .context(format!("its snapshot stores `{stored_flags}` (delete it to start afresh)")));
            }
            Err(error) => return Err(error),
        };
        Ok(Some(match stored {
            _ if self.args.update => self.update(&subject, stored)?,
            Some(stored) => self.test(&subject, &stored.snapshot)?,
            None => Outcome::new(Verdict::Missing).saying("it has no snapshot; store one with --update"),
        }))
    }

    /// The asset's bytes, up to one past the largest that any kind of asset may have.
    fn bytes(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        File::open(self.file)
            .and_then(|file| file.take(compiled::MAX_BYTES as u64 + 1).read_to_end(&mut bytes))
            .with_context(|| format!("cannot read {}", self.file.display()))?;
        Ok(bytes)
    }

    fn test(&self, subject: &Subject<'_>, stored: &Snapshot) -> Result<Outcome> {
        let differences = subject.compare(stored, self.args.tolerance)?;
        let mut outcome = Outcome::new(Verdict::Unchanged);
        outcome.is_outdated = stored.version < VERSION;
        if differences.are_acceptable(self.args.tolerance) {
            outcome.warnings.extend((!differences.lines.is_empty()).then(|| UNJUDGED.into()));
            return Ok(outcome);
        }
        outcome.verdict = Verdict::Changed;
        outcome.details = differences.lines;
        if let Some(folder) = self.args.pictures.as_ref().filter(|_| differences.is_playable) {
            self.illustrate(subject, stored, &folder.join(&self.short_name), &mut outcome)?;
        }
        Ok(outcome)
    }

    /// Adds the kept picture and a new one, with names that start with `stem`.
    fn illustrate(
        &self,
        subject: &Subject<'_>,
        stored: &Snapshot,
        stem: &Path,
        outcome: &mut Outcome,
    ) -> Result<()> {
        let picture = |caption: &'static str, bytes| Output {
            path: stem.with_added_extension(format!("{caption}.png")),
            bytes,
            replace: Replace::Anything,
            caption: Some(caption),
        };
        let kept = picture_of(self.file);
        if kept.is_file() {
            let bytes = fs::read(&kept).with_context(|| format!("cannot read {}", kept.display()))?;
            outcome.outputs.push(picture("before", bytes));
        } else {
            outcome.warnings.push(
                "no before picture was kept; `--update --keep-pictures` keeps one for next time".into(),
            );
        }
        match pictures::draw(subject.playing(), stored) {
            Ok(bytes) => outcome.outputs.push(picture("after", bytes)),
            Err(error) => outcome.warnings.push(format!("cannot draw it: {error:#}")),
        }
        Ok(())
    }

    fn update(&self, subject: &Subject<'_>, stored: Option<Stored>) -> Result<Outcome> {
        let Recording { snapshot: fresh, gaps } = subject.record()?;
        let mut outcome = Outcome::new(Verdict::Unchanged);
        let mut still_good = None;
        if let Some(old) = stored.as_ref().map(|stored| &stored.snapshot) {
            let differences = Differences::between(old, &fresh, self.args.tolerance);
            if old.is_planned_like(&fresh) && differences.are_acceptable(self.args.tolerance) {
                still_good = Some(old);
                outcome.warnings.extend((!differences.lines.is_empty()).then(|| UNJUDGED.into()));
            } else if old.version < VERSION {
                outcome.details.push(format!("upgraded from version {} to {VERSION}", old.version));
            }
        }

        let picture = picture_of(self.file);
        let needs_picture = if picture.exists() { still_good.is_none() } else { self.args.keep_pictures };
        if needs_picture {
            let bytes = pictures::draw(subject.playing(), still_good.unwrap_or(&fresh))
                .with_context(|| format!("cannot draw {}", picture.display()))?;
            outcome.outputs.push(Output { path: picture, bytes, replace: Replace::Anything, caption: None });
        }
        if still_good.is_none() {
            outcome.outputs.push(Output {
                path: snapshot_of(self.file),
                bytes: fresh.to_string().into(),
                replace: stored.map_or(Replace::Nothing, |stored| Replace::Only(stored.bytes)),
                caption: None,
            });
        }
        if !outcome.outputs.is_empty() {
            outcome.verdict = Verdict::Stored;
            outcome.warnings.extend(gaps);
        }
        Ok(outcome)
    }
}
