//! Text to a [`Profile`] or an [`Effect`].

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use ppart_asset::{ProfileTemplate, Variant, compiled};
use ppart_compiler::{
    Lowered, Options,
    effect::{self, Budget, Files, LoweredEffect, ProfileText, Request},
};
use ppart_syntax::{Code, Diagnostics, Dialect, Levels, Source, Span};

use crate::{
    Asset, Backend, Dimension, Effect, Error, Profile, Report,
    asset::read,
    drawable::{ImageCheck, Verdicts},
    files::{Disk, Lookup},
};

/// Compiles and checks profiles and effects. The default is for 3D, on [`Backend::Auto`].
///
/// ```
/// use ppart::{Compiler, Dimension};
///
/// let profile = Compiler::new().dimension(Dimension::Two).compile("sparks.ppart", "preset = ballistic")?;
/// # Ok::<(), ppart::Error>(())
/// ```
///
/// The environment variable `PPART_SIMD` (`scalar`, `sse2`, `neon`, `simd128`, `avx2` or `avx512`) caps the instruction set.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Compiler {
    dimension: Dimension,
    backend: Backend,
    portable: bool,
    root: Option<PathBuf>,
    levels: Levels,
    budget: Option<Budget>,
    image_verdicts: Verdicts,
}

impl Compiler {
    /// The same as [`Compiler::default`].
    pub fn new() -> Self {
        Self::default()
    }

    /// Compiles profiles for this kind of emitter. In an effect, each block says its own.
    pub fn dimension(self, dimension: Dimension) -> Self {
        Self { dimension, ..self }
    }

    /// Compiles for this backend. One that cannot run is an error, and nothing takes its place.
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// Makes an error of whatever the Perro engine would reject or silently misread.
    pub fn portable(self, portable: bool) -> Self {
        Self { portable, ..self }
    }

    /// Says which folder `res://` means. Otherwise it is the nearest `res` folder around the file.
    pub fn root(self, folder: impl Into<PathBuf>) -> Self {
        Self { root: Some(folder.into()), ..self }
    }

    /// Sets what a project asks of its files. For ppart's own tools, and no part of the stable API.
    #[doc(hidden)]
    pub fn rules(self, levels: Levels, budget: Option<Budget>) -> Self {
        Self { levels, budget, ..self }
    }

    /// Whether a file is an effect or a scene, going by its extension: `.peffect` or `.scn`. For a `.ppartb`, it looks inside.
    #[doc(hidden)]
    pub fn is_effect(path: impl AsRef<Path>) -> bool {
        let path = path.as_ref();
        dialect(path).is_some()
            || Asset::is_compiled(path) && read(path).is_ok_and(|bytes| compiled::is_effect(&bytes))
    }

    /// Reads and compiles a profile. Like each of these calls, it takes a `.ppartb` too.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Profile, Error> {
        self.compile(&path, read(path.as_ref())?)
    }

    /// Compiles a profile's text or bytes. Reports call it `name`, and a `texture` is found from there.
    pub fn compile(&self, name: impl AsRef<Path>, source: impl AsRef<[u8]>) -> Result<Profile, Error> {
        self.profile_from(name.as_ref(), source.as_ref(), self.disk())
    }

    fn profile_from(&self, path: &Path, bytes: &[u8], disk: Disk<'_>) -> Result<Profile, Error> {
        if Asset::is_compiled(path) {
            return Asset::from_compiled(path, bytes, self.backend)?.into_profile(path);
        } else if Self::is_effect(path) {
            return Err(Error::WrongKind { path: path.into(), is_effect: true });
        }
        match self.lower(path, bytes, &disk) {
            (Some(lowered), warnings) => {
                let text = Arc::new(ProfileText { path: path.into(), bytes: bytes.into() });
                self.build(text, lowered, warnings)
            }
            (None, report) => Err(Error::Invalid(report)),
        }
    }

    /// Reads and compiles an effect or a Perro scene, with the profiles that it names.
    pub fn load_effect(&self, path: impl AsRef<Path>) -> Result<Effect, Error> {
        self.compile_effect(&path, read(path.as_ref())?)
    }

    /// Compiles an effect's text or bytes. Reports call it `name`, and the files that it names are found from there.
    /// A name that ends in `.scn` makes it a Perro scene.
    pub fn compile_effect(&self, name: impl AsRef<Path>, source: impl AsRef<[u8]>) -> Result<Effect, Error> {
        self.effect_from(name.as_ref(), source.as_ref(), self.disk())
    }

    fn effect_from(&self, path: &Path, bytes: &[u8], disk: Disk<'_>) -> Result<Effect, Error> {
        if Asset::is_compiled(path) {
            return Asset::from_compiled(path, bytes, self.backend)?.into_effect(path);
        } else if has_extension(path, "ppart") {
            return Err(Error::WrongKind { path: path.into(), is_effect: false });
        }
        let (lowered, report) = self.lower_effect(path, bytes, &disk);
        let Some(LoweredEffect { plan, profiles }) = lowered else { return Err(Error::Invalid(report)) };
        let profiles = profiles.into_iter().map(|(text, lowered)| {
            let warnings = report.about(&text.path);
            self.build(text, lowered, warnings)
        });
        let profiles = profiles.collect::<Result<_, Error>>()?;
        Ok(Effect::new(path, disk.texts(), plan, profiles).with_warnings(report))
    }

    /// Reads and compiles a file of either kind.
    pub fn load_asset(&self, path: impl AsRef<Path>) -> Result<Asset, Error> {
        if Self::is_effect(&path) {
            self.load_effect(path).map(Asset::Effect)
        } else {
            self.load(path).map(Asset::Profile)
        }
    }

    /// Compiles a file of any kind. `lookup` is asked for each profile and image that it names, and the disk only has
    /// the rest if it `may_read_disk`. For ppart's own tools, and no part of the stable API.
    #[doc(hidden)]
    pub fn compile_with(
        &self,
        path: &Path,
        bytes: &[u8],
        lookup: Lookup<'_>,
        may_read_disk: bool,
    ) -> Result<Asset, Error> {
        let mut disk = self.disk();
        (disk.lookup, disk.is_readable) = (lookup, may_read_disk);
        if Asset::is_compiled(path) {
            Asset::from_compiled(path, bytes, self.backend)
        } else if Self::is_effect(path) {
            self.effect_from(path, bytes, disk).map(Asset::Effect)
        } else {
            self.profile_from(path, bytes, disk).map(Asset::Profile)
        }
    }

    /// Reads a profile, an effect or a scene, and reports its errors and warnings. It fails only if the file cannot be read.
    pub fn check_file(&self, path: impl AsRef<Path>) -> Result<Report, Error> {
        Ok(self.check(&path, read(path.as_ref())?))
    }

    /// Reports the errors and warnings in text or a file's bytes, without building a backend.
    /// The extension of `name` tells an effect from a profile.
    ///
    /// Unlike loading, it decodes each image, and reports one that the renderers would refuse.
    pub fn check(&self, name: impl AsRef<Path>, source: impl AsRef<[u8]>) -> Report {
        self.check_with(name.as_ref(), source.as_ref(), &|_| None)
    }

    /// Like [`check`](Self::check), but `lookup` is told of each file that is named, and may give its unsaved text.
    /// For ppart's own tools, and no part of the stable API.
    #[doc(hidden)]
    pub fn check_with(&self, path: &Path, bytes: &[u8], lookup: Lookup<'_>) -> Report {
        let mut disk = self.disk();
        disk.lookup = lookup;
        disk.image_check = Some(ImageCheck::new(self.image_verdicts.clone()).into());
        if Asset::is_compiled(path) {
            let mut diagnostics = Diagnostics::default();
            match Asset::from_compiled(path, bytes, Backend::Reference) {
                Ok(asset) => disk.check_looks(asset.looks(), &mut diagnostics),
                Err(Error::Compiled { reason, help, .. }) => {
                    diagnostics.report(Code::BadCompiledFile, Span::default(), reason, help);
                }
                Err(_) => {}
            }
            Report::new(path, &Source::decode(&[]), diagnostics)
        } else if Self::is_effect(path) {
            self.lower_effect(path, bytes, &disk).1
        } else {
            self.lower(path, bytes, &disk).1
        }
    }

    fn build(&self, text: Arc<ProfileText>, lowered: Lowered, warnings: Report) -> Result<Profile, Error> {
        let Lowered { template, program, facts, .. } = lowered;
        let templates = vec![ProfileTemplate::for_any_emitter(template, facts.clone())];
        let profile = Profile::new(&text.path, Variant { program, facts }, templates, self.backend)?;
        Ok(profile.with_source(text, warnings))
    }

    fn disk(&self) -> Disk<'_> {
        Disk::new(self.root.as_deref())
    }

    fn lower(&self, path: &Path, bytes: &[u8], disk: &Disk<'_>) -> (Option<Lowered>, Report) {
        let (source, mut diagnostics) = (Source::decode(bytes), Diagnostics::new(self.levels.clone()));
        let options = Options::new(self.dimension == Dimension::Two, self.portable);
        let lowered =
            ppart_compiler::compile(&source, options, &|written| disk.image(written, path), &mut diagnostics);
        if let (Some(budget), Some(lowered)) = (self.budget, &lowered) {
            budget.check_profile(&source, lowered, &mut diagnostics);
        }
        disk.check_looks(lowered.iter().map(|lowered| &lowered.facts.look), &mut diagnostics);
        (lowered.filter(|_| diagnostics.errors() == 0), Report::new(path, &source, diagnostics))
    }

    fn lower_effect(&self, path: &Path, bytes: &[u8], disk: &Disk<'_>) -> (Option<LoweredEffect>, Report) {
        let (source, mut diagnostics) = (Source::decode(bytes), Diagnostics::new(self.levels.clone()));
        let dialect = dialect(path).unwrap_or(Dialect::Effect);
        let outcome = effect::compile(
            Request {
                source: &source,
                path,
                dialect,
                portable: self.portable,
                budget: self.budget,
                files: disk,
            },
            &mut diagnostics,
        );
        let profiles = outcome.effect.iter().flat_map(|effect| &effect.profiles);
        disk.check_looks(profiles.map(|(_, lowered)| &lowered.facts.look), &mut diagnostics);
        let mut report = Report::new(path, &source, diagnostics);
        for (text, diagnostics) in outcome.checked {
            report.merge(Report::new(&text.path, &Source::decode(&text.bytes), diagnostics));
        }
        (outcome.effect, report)
    }
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

fn dialect(path: &Path) -> Option<Dialect> {
    let kinds = [("peffect", Dialect::Effect), ("scn", Dialect::PerroScene)];
    kinds.into_iter().find(|(extension, _)| has_extension(path, extension)).map(|(_, dialect)| dialect)
}

pub(crate) fn no_warnings(path: &Path) -> Report {
    Report::new(path, &Source::decode(&[]), Diagnostics::default())
}
