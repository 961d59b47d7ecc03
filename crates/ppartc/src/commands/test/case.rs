//! Tests one asset, or stores its snapshot.

use std::{
    fmt, fs, io,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use ppart::{Compiler, EmitterError};
use ppart_snapshot::{Column, Overgrown, Plan, Setup, Snapshot, differences, record};

use super::{
    Args,
    assets::{picture_of, snapshot_of},
    pictures,
};
use crate::{flags::NoEmitters, output::save, playing::Playing};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Unchanged,
    Stored,
    Changed,
    Missing,
    Orphaned,
    Failed,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Unchanged => "unchanged",
            Self::Stored => "stored",
            Self::Changed => "changed",
            Self::Missing => "missing",
            Self::Orphaned => "orphaned",
            Self::Failed => "failed",
        })
    }
}

pub struct Outcome {
    pub verdict: Verdict,
    pub details: Vec<String>,
    pub warnings: Vec<String>,
}

impl Outcome {
    pub fn new(verdict: Verdict) -> Self {
        Self { verdict, details: Vec::new(), warnings: Vec::new() }
    }

    pub fn saying(mut self, detail: impl Into<String>) -> Self {
        self.details.push(detail.into());
        self
    }
}

pub struct Case<'a> {
    pub args: &'a Args,
    pub file: &'a Path,
    /// What its pictures are called.
    pub short_name: PathBuf,
}

impl Case<'_> {
    /// There is no outcome for a scene that has nothing to test.
    pub fn run(&self) -> Result<Option<Outcome>> {
        let stored = ppart_snapshot::load(&snapshot_of(self.file))?;
        let stored_flags = stored.as_ref().map_or(&[][..], |stored| &stored.flags);
        let for_profile = !Compiler::is_effect(self.file);
        let given_flags = self.args.emitter.setup.words(for_profile);
        let flags =
            self.args.emitter.quietly_with(Setup::from_words(stored_flags.iter().chain(&given_flags))?);

        let mut playing = match flags.play(self.file) {
            Ok(playing) => playing,
            Err(error) if error.is::<NoEmitters>() => {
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

        let flags = flags.setup.words(for_profile);
        Ok(Some(match stored {
            _ if self.args.update => self.update(&mut playing, flags, stored.as_ref())?,
            Some(stored) => self.test(&mut playing, flags, &stored)?,
            None => Outcome::new(Verdict::Missing).saying("it has no snapshot; store one with --update"),
        }))
    }

    fn test(&self, playing: &mut Playing, flags: Vec<String>, stored: &Snapshot) -> Result<Outcome> {
        let plan = Plan::of(stored, playing);
        let details = match record(playing, flags, &plan, &read_image) {
            Ok(fresh) => differences(stored, &fresh, self.args.tolerance),
            Err(error) => {
                return Ok(Outcome::new(Verdict::Changed).saying(error.downcast::<Overgrown>()?.to_string()));
            }
        };
        if details.is_empty() {
            return Ok(Outcome::new(Verdict::Unchanged));
        }
        let mut outcome = Outcome { details, ..Outcome::new(Verdict::Changed) };
        if let Some(folder) = &self.args.pictures {
            self.illustrate(playing, stored, &folder.join(&self.short_name), &mut outcome)?;
        }
        Ok(outcome)
    }

    /// Writes the kept picture and a new one, with names that start with `stem`.
    fn illustrate(
        &self,
        playing: &mut Playing,
        stored: &Snapshot,
        stem: &Path,
        outcome: &mut Outcome,
    ) -> Result<()> {
        let mut write = |which: &str, bytes: &[u8]| {
            let (path, folder) =
                (stem.with_added_extension(format!("{which}.png")), stem.parent().unwrap_or(stem));
            fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
            outcome.details.push(format!("{which}: {}", path.display()));
            save(&path, bytes)
        };
        let kept = picture_of(self.file);
        if kept.is_file() {
            write("before", &fs::read(&kept).with_context(|| format!("cannot read {}", kept.display()))?)?;
        } else {
            outcome.warnings.push(
                "no before picture was kept; `--update --keep-pictures` keeps one for next time".into(),
            );
        }
        match pictures::draw(playing, stored) {
            Ok(bytes) => write("after", &bytes)?,
            Err(error) => outcome.warnings.push(format!("cannot draw it: {error:#}")),
        }
        Ok(())
    }

    fn update(
        &self,
        playing: &mut Playing,
        flags: Vec<String>,
        stored: Option<&Snapshot>,
    ) -> Result<Outcome> {
        let plan = Plan::survey(playing)?;
        let fresh = record(playing, flags, &plan, &read_image)?;
        let still_good = stored.filter(|stored| {
            Plan::of(stored, playing).has_times_of(&plan)
                && differences(stored, &fresh, self.args.tolerance).is_empty()
        });

        let picture = picture_of(self.file);
        let needs_picture = if picture.exists() { still_good.is_none() } else { self.args.keep_pictures };
        if needs_picture {
            // It goes first, so that a failure cannot leave an old picture beside a new snapshot.
            let bytes = pictures::draw(playing, still_good.unwrap_or(&fresh));
            save(&picture, &bytes.with_context(|| format!("cannot draw {}", picture.display()))?)?;
        }
        if still_good.is_none() {
            save(&snapshot_of(self.file), fresh.to_string().as_bytes())?;
        }

        let is_stored = needs_picture || still_good.is_none();
        let mut outcome = Outcome::new(if is_stored { Verdict::Stored } else { Verdict::Unchanged });
        if is_stored && fresh.emitters.iter().all(|section| section.largest(Column::Count) == 0.0) {
            outcome.warnings.push("it showed no particle, so its snapshot tests little".into());
        }
        if is_stored && plan.is_cut_short {
            let length = plan.sweep.times().last().unwrap_or_default();
            outcome
                .warnings
                .push(format!("it is so heavy that its snapshot covers only the first {length} s"));
        }
        Ok(outcome)
    }
}

fn read_image(path: &Path) -> io::Result<Vec<u8>> {
    ppart_asset::images::read(path).map_err(io::Error::other)
}
