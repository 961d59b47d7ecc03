//! Why a profile or an effect could not be had.

use std::{
    fmt, io,
    path::{Path, PathBuf},
};

use ppart_asset::compiled::Fault;

use crate::{Backend, EmitterError};

/// Anything that can go wrong. Both `Display` and `Debug` print it in full, so `?` in `main` and `unwrap`
/// show a broken file's whole report.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file could not be read.
    #[error("cannot read {}: {cause}", path.display())]
    #[non_exhaustive]
    Read {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A profile was loaded as an effect, or an effect as a profile.
    #[error("{} is {}", path.display(), if *is_effect { "an effect, but a profile is wanted here" } else { "a profile, but an effect is wanted here" })]
    #[non_exhaustive]
    WrongKind {
        /// The file.
        path: PathBuf,
        /// Whether its extension is an effect's.
        is_effect: bool,
    },

    /// The file has errors, or one that it names has.
    #[cfg(feature = "compiler")]
    #[error("{0}")]
    Invalid(crate::Report),
    /// A `.ppartb` is cut short, damaged or from a later release, or an asset cannot be made into one.
    #[error("cannot use {}: {reason}; {help}", path.display())]
    #[non_exhaustive]
    Compiled {
        /// The file.
        path: PathBuf,
        /// Why not.
        reason: String,
        /// What to do about it.
        help: String,
    },
    /// The backend that was asked for by name cannot run here.
    #[error("the {backend} backend cannot run: {reason}; choose `auto` or `vm`")]
    #[non_exhaustive]
    BackendUnavailable {
        /// The backend.
        backend: Backend,
        /// Why not.
        reason: String,
    },
    /// `PPART_SIMD` names no instruction set.
    #[error("PPART_SIMD: {reason}")]
    #[non_exhaustive]
    SimdCap {
        /// What it holds, and what it may.
        reason: String,
    },
    /// A code that was to be allowed or denied is not that of a warning.
    #[error("no warning has the code `{code}`; `ppartc explain` lists the codes")]
    #[non_exhaustive]
    UnknownWarning {
        /// The code that was given.
        code: String,
    },
    /// An emitter refused a call.
    #[error(transparent)]
    Emitter(#[from] EmitterError),
}

impl Error {
    pub(crate) fn compiled(path: &Path, fault: Fault) -> Self {
        Self::Compiled { path: path.into(), reason: fault.to_string(), help: fault.help().into() }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            // Whoever prints this has put something before it, and the report's first line should not follow that.
            #[cfg(feature = "compiler")]
            Self::Invalid(report) => write!(f, "{} has errors\n{report}", report.file()),
            _ => fmt::Display::fmt(self, f),
        }
    }
}
