//! An asset under test.

use std::{
    cell::RefCell,
    collections::BTreeMap,
    io,
    path::{Path, PathBuf},
};

use anyhow::Result;
use ppart::{
    Asset, Compiler, Effect, EmitterSettings, Playing, Transform,
    files::{FileKind, Overlay},
};
use ppart_syntax::Dialect;

use crate::{
    Differences, Setup, Trial,
    fingerprint::{EffectText, Fingerprints},
    interface::{self, Interface},
    plan::Plan,
    record::{Samples, sample},
    run::{BUDGET, Overgrown},
    snapshot::{Column, KeyLine, Section, Snapshot, Sweep, Topic, VERSION},
    trial::{LATE, MAX_TRIALS},
};

/// The work at which a comparison gives up. An asset stays well within it at times that were planned for it.
const MOST_WORK: f64 = 5.0 * BUDGET;

/// The most work that a late trial is planned for. A heavy asset is followed for less than ten minutes.
const LATE_BUDGET: f64 = BUDGET / 20.0;

/// Gives the bytes of a file that an asset names. It is asked for every one, whether or not that exists.
pub type ReadFile<'a> = &'a dyn Fn(&Path) -> io::Result<Vec<u8>>;

/// An asset that has been compiled and set up. Each run plays a copy of it.
pub struct Subject<'a> {
    playing: Playing,
    flags: Vec<String>,
    fingerprints: Fingerprints,
    read: ReadFile<'a>,
}

/// A new snapshot.
pub struct Recording {
    /// What to store.
    pub snapshot: Snapshot,
    /// What its samples do not cover, for a person to read.
    pub gaps: Vec<String>,
}

impl<'a> Subject<'a> {
    /// Compiles the `bytes` of the file at `path`. There is no subject in a scene that has no emitters.
    pub fn load(
        compiler: &Compiler,
        path: &Path,
        bytes: &[u8],
        setup: &Setup,
        read: ReadFile<'a>,
    ) -> Result<Option<Self>> {
        let effects: RefCell<BTreeMap<PathBuf, EffectText>> = RefCell::default();
        let keep = |path: &Path, bytes: &[u8]| {
            if let Some(dialect) = Dialect::of_file(path) {
                effects
                    .borrow_mut()
                    .insert(path.into(), EffectText { path: path.into(), dialect, bytes: bytes.into() });
            }
        };
        keep(path, bytes);
        // The compiler looks for a file that cannot be read once more, in order to say what is wrong.
        let files = Overlay::new(|path| read(path).ok().inspect(|bytes| keep(path, bytes)));
        let (playing, for_profile) = match compiler.compile_from(&files, path, bytes)? {
            Asset::Profile(profile) => {
                (Playing::Profile(setup.emitter(&profile, setup.settings())?.into()), true)
            }
            Asset::Effect(effect) if effect.names().len() == 0 => return Ok(None),
            Asset::Effect(effect) => {
                setup.suits_effect()?;
                (Playing::Effect(setup.player(&effect, 0)?.into()), false)
            }
        };
        let fingerprints = if FileKind::Compiled.matches(path) {
            Fingerprints::of_compiled(bytes, &playing)
        } else {
            Fingerprints::of_source(&effects.take().into_values().collect::<Vec<_>>(), &playing, &files)
        };
        Ok(Some(Self { playing, flags: setup.words(for_profile), fingerprints, read }))
    }

    /// A copy of it that has not started.
    pub fn playing(&self) -> Playing {
        self.playing.clone()
    }

    /// Takes a snapshot of the newest version, at times and in trials that suit the asset as it is now.
    pub fn record(&self) -> Result<Recording> {
        let plan = Plan::survey(&self.playing)?;
        let samples = sample(&self.playing, &plan, MOST_WORK)?;
        let work = samples.work;
        let mut snapshot = self.snapshot(VERSION, plan.sweep, samples)?;
        let mut gaps = Vec::new();
        if plan.is_cut_short {
            gaps.push(format!(
                "it is so heavy that its sampling covers only the first {} s",
                plan.sweep.end()
            ));
        }

        let mut budget = BUDGET;
        if !plan.finishes && !plan.is_cut_short {
            budget -= self.try_late(&mut snapshot);
        }
        let mut untried = Vec::new();
        for trial in [Trial::Moving].into_iter().chain(self.param_trials()) {
            // No trial may use up all that is left for the others.
            let allowance = budget / 2.0;
            if work > allowance || snapshot.trials.len() == MAX_TRIALS {
                untried.push(trial);
                continue;
            }
            let outcome = trial.run(&self.playing, plan.sweep, allowance);
            budget -= outcome.work;
            match outcome.failure {
                None => snapshot.add_trial(trial, outcome.means),
                Some(error) if error.is::<Overgrown>() => untried.push(trial),
                Some(error) => gaps.push(format!("it cannot be played {}: {error}", trial.circumstances())),
            }
        }
        if let Some(first) = untried.first() {
            let others = if untried.len() > 1 {
                format!(", or in {} more ways", untried.len() - 1)
            } else {
                "".into()
            };
            gaps.push(format!("it would take too long to sample it {}{others}", first.circumstances()));
        }
        if !snapshot.emitters.iter().any(|section| section.shows(Column::Count)) {
            gaps.push("it showed no particle, so its snapshot has no samples".into());
        }
        Ok(Recording { snapshot, gaps })
    }

    /// Adds a late trial of as many frames as are affordable, unless those end within the sweep. Returns the work.
    fn try_late(&self, snapshot: &mut Snapshot) -> f64 {
        if snapshot.sweep.end() >= LATE.end() {
            return 0.0;
        }
        let outcome = Trial::Late(LATE).run(&self.playing, snapshot.sweep, LATE_BUDGET);
        let reached = Sweep { frames: outcome.frames, ..LATE };
        if reached.end() > snapshot.sweep.end() {
            snapshot.add_trial(Trial::Late(reached), outcome.means);
        }
        outcome.work
    }

    fn param_trials(&self) -> Vec<Trial> {
        let params = match &self.playing {
            Playing::Profile(emitter) => emitter.profile().params(),
            Playing::Effect(player) => player.effect().params(),
        };
        params.iter().flat_map(Trial::of_param).collect()
    }

    /// Plays it as a stored snapshot was played, and says what differs by more than a share `tolerance`.
    pub fn compare(&self, stored: &Snapshot, tolerance: f64) -> Result<Differences> {
        let samples = match sample(&self.playing, &Plan::of(stored, &self.playing), MOST_WORK) {
            Ok(samples) => samples,
            Err(error) => return Ok(Differences::failure(error.downcast::<Overgrown>()?.to_string())),
        };
        let mut fresh = self.snapshot(stored.version, stored.sweep, samples)?;
        let mut failures = Vec::new();
        let mut budget = MOST_WORK;
        for trial in &stored.trials {
            let outcome = trial.run(&self.playing, stored.sweep, budget);
            budget -= outcome.work;
            match outcome.failure {
                None => fresh.add_trial(trial.clone(), outcome.means),
                Some(error) => failures.push(format!("{}: {error}", trial.circumstances())),
            }
            if budget <= 0.0 {
                break;
            }
        }
        Ok(Differences::between(stored, &fresh, tolerance).or_failures(failures))
    }

    /// Puts the interface and the fingerprints beside some samples.
    fn snapshot(&self, version: u32, sweep: Sweep, samples: Samples) -> Result<Snapshot> {
        let mut emitters = Vec::new();
        let parts = samples.played.emitters().zip(samples.rows).zip(self.declarations());
        for ((((name, emitter), rows), (settings, transform)), fingerprints) in
            parts.zip(&self.fingerprints.emitters)
        {
            let mut keys = Interface { version, emitter, settings, transform }.lines(self.read)?;
            if version >= 2 {
                let digests = [("profile", fingerprints.profile), ("block", fingerprints.block)];
                let pairs = digests.map(|(key, digest)| (key, digest.map(|digest| digest.to_string())));
                keys.push(KeyLine::new(Topic::Source, pairs));
            }
            keys.retain(|line| !line.pairs.is_empty());
            emitters.push(Section { name: name.into(), keys, rows });
        }

        let mut keys = Vec::new();
        if version >= 2 {
            keys.extend(self.effect().into_iter().flat_map(interface::of_effect));
            let whole = self.fingerprints.whole.map(|digest| digest.to_string());
            keys.push(KeyLine::new(Topic::Source, [("file", whole)]));
            keys.retain(|line| !line.pairs.is_empty());
        }
        Ok(Snapshot { version, flags: self.flags.clone(), sweep, trials: Vec::new(), keys, emitters })
    }

    /// Each emitter's settings and its place in the effect, as they were given.
    fn declarations(&self) -> Vec<(&EmitterSettings, Transform)> {
        match &self.playing {
            Playing::Profile(emitter) => vec![(emitter.settings(), Transform::IDENTITY)],
            Playing::Effect(player) => player.effect().settings().zip(player.effect().transforms()).collect(),
        }
    }

    fn effect(&self) -> Option<&Effect> {
        match &self.playing {
            Playing::Profile(_) => None,
            Playing::Effect(player) => Some(player.effect()),
        }
    }
}
