//! Text to a [`Profile`].

use std::{fs::File, io::Read, path::Path};

use ppart_compiler::{Lowered, Options};
use ppart_syntax::{Diagnostics, MAX_FILE_BYTES, Source};
use serde::{Deserialize, Serialize};

use crate::{Backend, Error, Profile, Report};

/// Which kind of emitter a profile is compiled for. Presets and random values differ between the two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Dimension {
    /// Particles follow the emitter's present transform, and z is 0.
    #[serde(rename = "2d")]
    Two,
    /// Particles stay where the emitter was at their birth.
    #[default]
    #[serde(rename = "3d")]
    Three,
}

/// Compiles and checks profiles. The default is for 3D, on [`Backend::Auto`].
///
/// ```
/// use ppart::{Compiler, Dimension};
///
/// let profile = Compiler::new().dimension(Dimension::Two).compile("sparks.ppart", "preset = ballistic")?;
/// # Ok::<(), ppart::Error>(())
/// ```
///
/// The environment variable `PPART_SIMD` (`scalar`, `sse2`, `neon`, `avx2` or `avx512`) caps the instruction set.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Compiler {
    dimension: Dimension,
    backend: Backend,
    portable: bool,
}

impl Compiler {
    /// The same as [`Compiler::default`].
    pub fn new() -> Self {
        Self::default()
    }

    /// Compiles for this kind of emitter.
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

    /// Reads and compiles a file.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Profile, Error> {
        self.compile(&path.as_ref().to_string_lossy(), read(path.as_ref())?)
    }

    /// Compiles text or a file's bytes. Reports call it `name`.
    pub fn compile(&self, name: &str, source: impl AsRef<[u8]>) -> Result<Profile, Error> {
        match self.lower(name, source.as_ref()) {
            (Some(lowered), warnings) => Profile::new(&lowered, warnings, self.dimension, self.backend),
            (None, report) => Err(Error::Invalid(report)),
        }
    }

    /// Reads a file and reports its errors and warnings. It fails only if the file cannot be read.
    pub fn check_file(&self, path: impl AsRef<Path>) -> Result<Report, Error> {
        Ok(self.check(&path.as_ref().to_string_lossy(), read(path.as_ref())?))
    }

    /// Reports the errors and warnings in text or a file's bytes, without building a backend.
    pub fn check(&self, name: &str, source: impl AsRef<[u8]>) -> Report {
        self.lower(name, source.as_ref()).1
    }

    fn lower(&self, name: &str, bytes: &[u8]) -> (Option<Lowered>, Report) {
        let source = Source::decode(bytes);
        let options = Options { two_d: self.dimension == Dimension::Two, portable: self.portable };
        let mut diagnostics = Diagnostics::default();
        let lowered = ppart_compiler::compile(&source, options, &mut diagnostics);
        (lowered, Report::new(name, &source, diagnostics))
    }
}

/// Reads one byte past the limit at most, which is enough for the parser to refuse a file of any size.
fn read(path: &Path) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::with_capacity(4096);
    match File::open(path).and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)) {
        Ok(_) => Ok(bytes),
        Err(cause) => Err(Error::Read { path: path.into(), cause }),
    }
}
