//! Text to a [`Profile`] or an [`Effect`].

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use ppart_asset::{ProfileTemplate, Variant};
use ppart_compiler::{
    Budget, FileText, Lowered, LoweredEffect, Options, Request, compile_effect, compile_profile,
};
use ppart_syntax::{Code, Diagnostics, Dialect, Levels, Severity, Source, Span};

use crate::{
    Asset, Backend, Dimension, Effect, Error, Profile, Report,
    asset::read,
    drawable::Verdicts,
    files::{Disk, FileKind, Files},
    resolver::FileResolver,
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

    /// Says which folder `res://` means. Otherwise [`Files::res_folder`] says, and on the disk that is the nearest
    /// `res` folder around the file.
    pub fn root(self, folder: impl Into<PathBuf>) -> Self {
        Self { root: Some(folder.into()), ..self }
    }

    /// Leaves one kind of warning out of every report. `code` is a [`Diagnostic::code`](crate::Diagnostic::code), such
    /// as `no-effect`. Fails if no warning has that code.
    pub fn allow(mut self, code: &str) -> Result<Self, Error> {
        self.levels.allowed.push(warning_named(code)?);
        Ok(self)
    }

    /// Makes reports show and count one kind of warning as an error, for a build that must fail on it. A file that has
    /// only such warnings still loads. Fails if no warning has that code.
    pub fn deny(mut self, code: &str) -> Result<Self, Error> {
        self.levels.denied.push(warning_named(code)?);
        Ok(self)
    }

    /// Makes an error of a file that would have more than `max_particles` alive at once.
    ///
    /// An effect says its own rates. A profile on its own is taken to make `spawn_rate` births a second.
    pub fn particle_budget(self, max_particles: u32, spawn_rate: f32) -> Self {
        Self { budget: Some(Budget { max_particles, spawn_rate }), ..self }
    }

    /// Reads and compiles a profile. Like each of these calls, it takes a `.ppartb` too.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Profile, Error> {
        self.compile(&path, read(path.as_ref())?)
    }

    /// Compiles a profile's text or bytes. Reports call it `name`, and a `texture` is found from there.
    pub fn compile(&self, name: impl AsRef<Path>, source: impl AsRef<[u8]>) -> Result<Profile, Error> {
        self.profile_from(name.as_ref(), source.as_ref(), self.resolver(&Disk))
    }

    fn profile_from(&self, path: &Path, bytes: &[u8], resolver: FileResolver<'_>) -> Result<Profile, Error> {
        if FileKind::Compiled.matches(path) {
            return Asset::from_compiled(path, bytes, self.backend)?.into_profile(path);
        } else if Dialect::of_file(path).is_some() {
            return Err(Error::WrongKind { path: path.into(), is_effect: true });
        }
        match self.lower(path, bytes, &resolver) {
            (Some(lowered), warnings) => {
                let text = Arc::new(FileText { path: path.into(), bytes: bytes.into() });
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
        self.effect_from(name.as_ref(), source.as_ref(), self.resolver(&Disk))
    }

    fn effect_from(&self, path: &Path, bytes: &[u8], resolver: FileResolver<'_>) -> Result<Effect, Error> {
        if FileKind::Compiled.matches(path) {
            return Asset::from_compiled(path, bytes, self.backend)?.into_effect(path);
        } else if FileKind::Profile.matches(path) {
            return Err(Error::WrongKind { path: path.into(), is_effect: false });
        }
        let (lowered, report) = self.lower_effect(path, bytes, &resolver);
        let Some(LoweredEffect { plan, profiles }) = lowered else { return Err(Error::Invalid(report)) };
        let profiles = profiles.into_iter().map(|(text, lowered)| {
            let warnings = report.about(&text.path);
            self.build(text, lowered, warnings)
        });
        let profiles = profiles.collect::<Result<_, Error>>()?;
        Ok(Effect::new(path, resolver.texts(), plan, profiles).with_warnings(report))
    }

    /// Reads and compiles a file of any kind.
    pub fn load_asset(&self, path: impl AsRef<Path>) -> Result<Asset, Error> {
        self.compile_from(&Disk, &path, read(path.as_ref())?)
    }

    /// Like [`load_asset`](Self::load_asset), but the file and all that it names come from `files`.
    pub fn load_from(&self, files: &dyn Files, path: impl AsRef<Path>) -> Result<Asset, Error> {
        let path = path.as_ref();
        let bytes = files.read(path).map_err(|cause| Error::Read { path: path.into(), cause })?;
        self.compile_from(files, path, bytes)
    }

    /// Compiles the text or bytes of a file of any kind. All that it names comes from `files`.
    ///
    /// The extension of `name` says which [kind](FileKind) it is. One that is not known makes it a profile.
    pub fn compile_from(
        &self,
        files: &dyn Files,
        name: impl AsRef<Path>,
        source: impl AsRef<[u8]>,
    ) -> Result<Asset, Error> {
        let (path, bytes) = (name.as_ref(), source.as_ref());
        match FileKind::of(path) {
            Some(FileKind::Compiled) => Asset::from_compiled(path, bytes, self.backend),
            Some(FileKind::Effect | FileKind::Scene) => {
                self.effect_from(path, bytes, self.resolver(files)).map(Asset::Effect)
            }
            _ => self.profile_from(path, bytes, self.resolver(files)).map(Asset::Profile),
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
        self.check_from(&Disk, name, source)
    }

    /// Like [`check`](Self::check), but all that the file names comes from `files`.
    pub fn check_from(&self, files: &dyn Files, name: impl AsRef<Path>, source: impl AsRef<[u8]>) -> Report {
        let (path, bytes) = (name.as_ref(), source.as_ref());
        let resolver = self.resolver(files).checking_images(self.image_verdicts.clone());
        if FileKind::Compiled.matches(path) {
            let mut diagnostics = Diagnostics::default();
            match Asset::from_compiled(path, bytes, Backend::Reference) {
                Ok(asset) => resolver.check_looks(asset.looks(), &mut diagnostics),
                Err(Error::Compiled { reason, help, .. }) => {
                    diagnostics.report(Code::BadCompiledFile, Span::default(), reason, help);
                }
                Err(_) => {}
            }
            Report::new(path, &Source::decode(&[]), diagnostics)
        } else if Dialect::of_file(path).is_some() {
            self.lower_effect(path, bytes, &resolver).1
        } else {
            self.lower(path, bytes, &resolver).1
        }
    }

    fn build(&self, text: Arc<FileText>, lowered: Lowered, warnings: Report) -> Result<Profile, Error> {
        let Lowered { template, program, facts, prelude, .. } = lowered;
        let templates = vec![ProfileTemplate::for_any_emitter(template, facts.clone())];
        let profile = Profile::new(&text.path, Variant { program, facts }, templates, self.backend)?;
        Ok(profile.with_source(text, prelude, warnings))
    }

    fn resolver<'a>(&'a self, files: &'a dyn Files) -> FileResolver<'a> {
        FileResolver::new(files, self.root.as_deref())
    }

    fn request<'a>(&self, path: &'a Path, bytes: &'a [u8], resolver: &'a FileResolver<'_>) -> Request<'a> {
        Request { path, bytes, resolver, levels: self.levels.clone(), budget: self.budget }
    }

    fn lower(&self, path: &Path, bytes: &[u8], resolver: &FileResolver<'_>) -> (Option<Lowered>, Report) {
        let options = Options::new(self.dimension, self.portable);
        let mut outcome = compile_profile(&self.request(path, bytes, resolver), options);
        let looks = outcome.lowered.iter().map(|lowered| &lowered.facts.look);
        resolver.check_looks(looks, &mut outcome.own.diagnostics);
        (outcome.lowered, Report::of_files(outcome.own, outcome.named))
    }

    fn lower_effect(
        &self,
        path: &Path,
        bytes: &[u8],
        resolver: &FileResolver<'_>,
    ) -> (Option<LoweredEffect>, Report) {
        let dialect = Dialect::of_file(path).unwrap_or(Dialect::Effect);
        let mut outcome = compile_effect(&self.request(path, bytes, resolver), dialect, self.portable);
        let profiles = outcome.lowered.iter().flat_map(|effect| &effect.profiles);
        resolver.check_looks(profiles.map(|(_, lowered)| &lowered.facts.look), &mut outcome.own.diagnostics);
        (outcome.lowered, Report::of_files(outcome.own, outcome.named))
    }
}

fn warning_named(name: &str) -> Result<Code, Error> {
    let code = Code::named(name).filter(|code| code.severity() == Severity::Warning);
    code.ok_or_else(|| Error::UnknownWarning { code: name.into() })
}

pub(crate) fn no_warnings(path: &Path) -> Report {
    Report::new(path, &Source::decode(&[]), Diagnostics::default())
}
