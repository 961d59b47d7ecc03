//! The `.ppartb` file: a [`Header`], and then contents in the format of its version.
//!
//! Each version has wire types of its own, so the types that the rest of ppart uses can change freely.
//! Version 1 is frozen and only read. Version 2 is written, and can gain fields.

mod fault;
mod header;
mod v1;
mod v2;
pub(crate) mod verify;

pub use self::{
    fault::Fault,
    header::{Header, MAGIC, is_effect},
};
use crate::{EffectPlan, Facts, ProfileTemplate};

/// The version that is written.
pub const VERSION: u32 = 2;

/// The largest file that is read or written.
pub const MAX_BYTES: usize = 32 << 20;

/// The most nodes, sprite cells and params that loading may have to look at.
const MAX_WORK: usize = 16_000_000;

/// What a compiled file holds.
#[derive(Clone, Debug)]
pub struct Compiled {
    /// An effect's emitters, or `None` for a profile.
    pub plan: Option<EffectPlan>,
    /// Each emitter's profile, or else the one profile. One that came from a version 1 file has a template for each mix
    /// of features, with the default first.
    pub profiles: Vec<ProfileTemplate>,
}

impl Compiled {
    /// The file's bytes.
    pub fn encode(&self) -> Result<Vec<u8>, Fault> {
        let header = Header { is_effect: self.plan.is_some(), version: VERSION };
        let bytes = header.seal(&v2::write(self)?);
        if bytes.len() > MAX_BYTES { Err(Fault::TooLarge) } else { Ok(bytes) }
    }

    /// Reads a file of any version, and verifies all that the simulation and the backends rely on.
    pub fn decode(bytes: &[u8]) -> Result<Self, Fault> {
        let (header, contents) = Header::unseal(bytes)?;
        let compiled = match header.version {
            1 => v1::read(contents)?,
            2 => v2::read(contents)?,
            other => return Err(Fault::Damaged(format!("there is no version {other}"))),
        };
        verify::compiled(&compiled)?;
        Ok(compiled)
    }
}

/// What copying some facts adds to the work of loading.
fn work_of(facts: &Facts) -> usize {
    let Facts { look, params, sources, .. } = facts;
    look.frames.len()
        + look.images.len()
        + params.len()
        + sources.len()
        + look.paint.as_ref().map_or(0, |paint| paint.graph().size())
}

fn check_work(work: usize) -> Result<(), Fault> {
    if work > MAX_WORK { Err(Fault::TooLarge) } else { Ok(()) }
}
