//! What can be wrong with a compiled file.

use ppart_ir::VerifyError;

use super::{MAX_BYTES, MAX_WORK, VERSION};

/// Why some bytes are no compiled file, or why an asset cannot be one. `Display` gives the cause, and
/// [`help`](Self::help) the fix.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum Fault {
    #[error("it is not a compiled file")]
    NotCompiled,
    #[error("it is of version {0}, and this release reads up to {VERSION}")]
    Newer(u32),
    #[error("it uses something that this release does not have: {0}")]
    Unknown(String),
    #[error("it is cut short")]
    Truncated,
    #[error("it is damaged: {0}")]
    Damaged(String),
    #[error("it is past the limit of {} MiB, or of {MAX_WORK} operations", MAX_BYTES >> 20)]
    TooLarge,
}

impl Fault {
    /// What to do about it.
    pub fn help(&self) -> &'static str {
        match self {
            Self::NotCompiled => "make one with `ppartc build`",
            Self::Newer(_) | Self::Unknown(_) => "update ppart, or build it again with this release",
            Self::Truncated => "copy it or build it again",
            Self::Damaged(_) => "build it again, and keep it from being treated as text",
            Self::TooLarge => "split the effect, or simplify its profiles",
        }
    }

    /// For contents that do not have the form of their version.
    pub(super) fn unreadable() -> Self {
        Self::Damaged("its contents cannot be read".into())
    }

    /// For a part of a file that has a value which no compiler gives it.
    pub(super) fn impossible(part: &str) -> Self {
        Self::Damaged(format!("{part} cannot be right"))
    }
}

impl From<VerifyError> for Fault {
    fn from(cause: VerifyError) -> Self {
        Self::Damaged(cause.to_string())
    }
}
