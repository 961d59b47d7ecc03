//! `ppartc test`
//!
//! [`assets`] finds what to test, and [`case`] tests one of them with `ppart_snapshot`. The files that they ask for are
//! written at the end, all together.

mod assets;
mod case;
mod outcome;
mod pictures;

use std::{
    collections::BTreeMap,
    mem,
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
use ppart::EmitterError;
use ppart_files::Transaction;
use ppart_snapshot::{Unreadable, VERSION};
use rayon::prelude::*;

use self::{
    assets::{Assets, picture_of},
    case::{Case, Finding},
    outcome::{Outcome, Verdict},
};
use crate::{
    Status,
    flags::EmitterFlags,
    kinds::is_effect,
    output::{count, print},
};

#[derive(clap::Args)]
#[command(after_help = "--update stores the emitter flags, except --backend and --root, in each snapshot. \
    Later runs reuse them.")]
pub struct Args {
    /// Files, and folders to search for .ppart, .peffect and .scn files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Store a snapshot of each asset beside it, as NAME.psnap
    #[arg(long)]
    update: bool,
    /// Store a picture beside each snapshot too, as the "before" of --pictures; later updates keep it current
    #[arg(long, requires = "update")]
    keep_pictures: bool,
    /// Write before and after PNGs of each asset that differs into this folder
    #[arg(long, value_name = "DIR", conflicts_with = "update")]
    pictures: Option<PathBuf>,
    /// Let a value move by this share of the largest in its column; 0.001 absorbs rounding noise
    #[arg(long, value_name = "SHARE", default_value_t = 0.0, allow_hyphen_values = true, value_parser = share)]
    tolerance: f64,
    #[command(flatten)]
    emitter: EmitterFlags,
}

fn share(text: &str) -> Result<f64, &'static str> {
    let share = text.parse().ok().filter(|share| (0.0..1.0).contains(share));
    share.ok_or("expected a share from 0 up to 1, such as 0.001")
}

pub fn run(args: &Args) -> Result<Status> {
    ensure!(
        !args.emitter.wants_gpu(),
        "snapshots hold the CPU's exact bits, and a GPU only comes close; choose another backend"
    );
    let assets = Assets::find(&args.paths, &args.emitter.compiler());
    let flags = |for_profile| args.emitter.setup.words(for_profile);
    if let Some(flag) = flags(true).iter().find(|flag| *flag != "--2d" && !flags(false).contains(flag)) {
        ensure!(
            assets.files.is_empty() || !assets.files.iter().all(|file| is_effect(file)),
            "{flag} is for a profile; in an effect, each emitter's block sets that"
        );
    }
    let mut findings: Vec<Finding> = assets
        .files
        .par_iter()
        .map(|file| Case { args, file, short_name: assets.short_name(file) }.run())
        .collect();
    let written = write(args, &assets, &mut findings);

    let mut tally = Tally { status: Status::Fine, verdicts: BTreeMap::new(), outdated: 0 };
    for error in &assets.unreadable {
        tally.fail(error, Status::Unusable);
    }
    for (file, finding) in assets.files.iter().zip(findings) {
        match finding.outcome {
            Ok(Some(outcome)) => tally.report(file, &outcome)?,
            Ok(None) => {}
            Err(error) => {
                let status = blame(&error, !flags(true).is_empty());
                tally.fail(&error.context(format!("cannot test {}", file.display())), status);
            }
        }
    }
    for snapshot in &assets.orphans {
        let advice = "its asset is gone; delete it, or move it to where the asset is now";
        tally.report(snapshot, &Outcome::new(Verdict::Orphaned).saying(advice))?;
    }
    tally.sum_up();
    written.map(|()| tally.status)
}

/// Writes every asset's outputs, or none of them.
fn write(args: &Args, assets: &Assets, findings: &mut [Finding]) -> Result<()> {
    let mut files = Transaction::default();
    let mut outcomes = Vec::new();
    let mut inputs = Vec::new();
    for finding in findings {
        inputs.append(&mut finding.inputs);
        outcomes.extend(finding.outcome.iter_mut().flatten());
    }
    if outcomes.iter().all(|outcome| outcome.outputs.is_empty()) {
        return Ok(());
    }
    if !args.update {
        inputs.extend(assets.files.iter().map(|file| picture_of(file)));
    }
    for output in outcomes.iter_mut().flat_map(|outcome| &mut outcome.outputs) {
        files.add(&output.path, mem::take(&mut output.bytes), output.replace.clone());
    }
    let written = files.protect(inputs).commit();
    if written.is_err() {
        outcomes.into_iter().for_each(Outcome::forget_outputs);
    }
    Ok(written?)
}

/// Whether an error is the fault of the files, or of how the command was called.
fn blame(error: &anyhow::Error, has_flags: bool) -> Status {
    let in_files = matches!(error.downcast_ref(), Some(ppart::Error::Invalid(_)))
        || error.is::<Unreadable>()
        || error.is::<EmitterError>() && !has_flags;
    if in_files { Status::AssetErrors } else { Status::Unusable }
}

/// Prints what became of each asset, and keeps count.
struct Tally {
    status: Status,
    verdicts: BTreeMap<Verdict, usize>,
    /// How many snapshots of an earlier version were compared.
    outdated: usize,
}

impl Tally {
    fn count(&mut self, verdict: Verdict, status: Status) {
        *self.verdicts.entry(verdict).or_default() += 1;
        self.status = self.status.max(status);
    }

    fn fail(&mut self, error: &anyhow::Error, status: Status) {
        match error.downcast_ref() {
            Some(ppart::Error::Invalid(report)) => eprint!("{}", report.colored()),
            _ => eprintln!("error: {error:#}"),
        }
        self.count(Verdict::Failed, status);
    }

    fn report(&mut self, file: &Path, outcome: &Outcome) -> Result<()> {
        let is_fine = matches!(outcome.verdict, Verdict::Unchanged | Verdict::Stored);
        self.count(outcome.verdict, if is_fine { Status::Fine } else { Status::AssetErrors });
        self.outdated += usize::from(outcome.is_outdated);
        if outcome.verdict != Verdict::Unchanged {
            print(|out| {
                writeln!(out, "{}: {}", outcome.verdict, file.display())?;
                outcome.details.iter().try_for_each(|line| writeln!(out, "  {line}"))?;
                let mut listed =
                    outcome.outputs.iter().filter_map(|output| Some((output.caption?, &output.path)));
                listed.try_for_each(|(caption, path)| writeln!(out, "  {caption}: {}", path.display()))
            })?;
        }
        outcome.warnings.iter().for_each(|warning| eprintln!("warning: {}: {warning}", file.display()));
        Ok(())
    }

    fn sum_up(&self) {
        if self.verdicts.is_empty() {
            return eprintln!(
                "warning: found nothing to test; hidden files and those in .gitignore or .ignore are passed over unless they are named"
            );
        }
        if self.outdated > 0 {
            eprintln!(
                "note: compared {} of version 1, which misses changes to params, to settings and to what happens late; \
                --update upgrades to version {VERSION}",
                count(self.outdated, "snapshot")
            );
        }
        let parts: Vec<_> =
            self.verdicts.iter().map(|(verdict, number)| format!("{number} {verdict}")).collect();
        eprintln!("tested {}: {}", count(self.verdicts.values().sum(), "asset"), parts.join(", "));
        if self.verdicts.contains_key(&Verdict::Changed) {
            eprintln!("if the changes are meant, accept them with --update");
        }
    }
}
