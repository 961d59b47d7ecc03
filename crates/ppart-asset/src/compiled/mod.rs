//! The `.ppartb` file: a header, and then a `Contents` in postcard.
//!
//! | bytes | what |
//! | --- | --- |
//! | 7 | [`MAGIC`] |
//! | 1 | 0 for a profile, 1 for an effect |
//! | 4 | the version, little-endian like the rest |
//! | 4 | the length of what follows the header |
//! | 4 | the CRC-32 of the first 16 bytes and of what follows the header |
//!
//! Postcard stores fields and variants by position. So a change to any type that `Contents` reaches, other than a new last
//! variant, needs a new version and a copy of the old types to read this one with. `fixtures/compiled` notices such a change.

mod verify;

use ppart_ir::{Family, Features, Program, Timing};
use serde::{Deserialize, Serialize};

use crate::{EffectPlan, Facts};

/// No text file starts so, and one whose line endings have been converted no longer does.
pub const MAGIC: [u8; 7] = *b"\x89PPB\r\n\0";

/// The version that is written.
pub const VERSION: u32 = 1;

/// The largest file that is read or written.
pub const MAX_BYTES: usize = 32 << 20;

/// The most nodes that loading may have to look at.
const MAX_WORK: usize = 16_000_000;

const HEADER: usize = 20;

/// A profile, compiled for one kind of emitter.
#[derive(Clone, Debug)]
pub struct Blueprint {
    /// The whole particle, not yet optimised.
    pub program: Program,
    /// The rest.
    pub facts: Facts,
}

/// What a compiled file holds.
#[derive(Clone, Debug)]
pub struct Compiled {
    /// An effect's emitters, or `None` for a profile.
    pub plan: Option<EffectPlan>,
    /// Each emitter's profile, or else the one profile for each mix of features with the default first.
    pub blueprints: Vec<Blueprint>,
}

#[derive(Serialize, Deserialize)]
struct Contents {
    plan: Option<EffectPlan>,
    programs: Family,
    /// The blueprints that differ in more than their features.
    facts: Vec<Facts>,
    /// For each program, which of those it has, and what it has of its own.
    variations: Vec<(u32, Features, Timing)>,
}

/// Why some bytes are no compiled file, or why an asset cannot be one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum Fault {
    #[error("it is not a compiled file; make one with `ppartc build`")]
    NotCompiled,
    #[error(
        "it is of version {0}, and this release reads up to {VERSION}; update ppart, or build it again with this release"
    )]
    Newer(u32),
    #[error("it is cut short; copy it or build it again")]
    Truncated,
    #[error("it is damaged: {0}; build it again, and keep it from being treated as text")]
    Damaged(String),
    #[error("it is past the limit of {} MiB, or of {MAX_WORK} operations; split the effect, or simplify its profiles", MAX_BYTES >> 20)]
    TooLarge,
}

/// Whether the start of a file is that of a compiled effect.
pub fn is_effect(header: &[u8]) -> bool {
    header.strip_prefix(&MAGIC).is_some_and(|rest| rest.first() == Some(&1))
}

/// Puts the header on some contents.
pub fn seal(is_effect: bool, contents: &[u8]) -> Vec<u8> {
    let start =
        [&MAGIC[..], &[is_effect.into()], &VERSION.to_le_bytes(), &(contents.len() as u32).to_le_bytes()]
            .concat();
    [&start[..], &checksum(&start, contents).to_le_bytes(), contents].concat()
}

fn checksum(start: &[u8], contents: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    [start, contents].into_iter().for_each(|bytes| hasher.update(bytes));
    hasher.finalize()
}

/// Checks a file's header, and returns its contents.
pub fn unseal(bytes: &[u8]) -> Result<&[u8], Fault> {
    let damaged = |reason: &str| Err(Fault::Damaged(reason.into()));
    if !bytes.starts_with(&MAGIC[..bytes.len().min(4)]) {
        return Err(Fault::NotCompiled);
    }
    let (header, contents) = bytes.split_first_chunk::<HEADER>().ok_or(Fault::Truncated)?;
    let [version, length, stored] = [2, 3, 4].map(|word| u32::from_le_bytes(header.as_chunks().0[word]));
    match version {
        _ if !header.starts_with(&MAGIC) => damaged("its line endings have been converted"),
        _ if version > VERSION => Err(Fault::Newer(version)),
        _ if bytes.len() > MAX_BYTES => Err(Fault::TooLarge),
        _ if contents.len() < length as usize => Err(Fault::Truncated),
        _ if checksum(&header[..HEADER - 4], contents) != stored => damaged("its checksum is wrong"),
        _ => Ok(contents),
    }
}

impl Contents {
    fn check_size(&self) -> Result<(), Fault> {
        let cells = self
            .facts
            .iter()
            .map(|facts| facts.look.frames.len() + facts.look.images.len() + facts.params.len())
            .max();
        let work = (self.programs.size() + cells.unwrap_or(0)).saturating_mul(self.programs.programs().len());
        if work > MAX_WORK { Err(Fault::TooLarge) } else { Ok(()) }
    }
}

impl Compiled {
    /// The file's bytes.
    pub fn encode(&self) -> Result<Vec<u8>, Fault> {
        let mut facts: Vec<Facts> = Vec::new();
        let variations = self.blueprints.iter().map(|Blueprint { facts: own, .. }| {
            let is_same = |known: &Facts| {
                (known.two_d, &known.look, &known.params) == (own.two_d, &own.look, &own.params)
            };
            let index = facts.iter().position(is_same).unwrap_or(facts.len());
            facts.extend((index == facts.len()).then(|| own.clone()));
            (index as u32, own.features, own.timing)
        });
        let variations = variations.collect();
        let programs = Family::of(self.blueprints.iter().map(|blueprint| &blueprint.program));
        let contents = Contents { plan: self.plan.clone(), programs, facts, variations };
        contents.check_size()?;
        let bytes = postcard::to_stdvec(&contents).map_err(|cause| Fault::Damaged(cause.to_string()))?;
        if HEADER + bytes.len() > MAX_BYTES {
            Err(Fault::TooLarge)
        } else {
            Ok(seal(self.plan.is_some(), &bytes))
        }
    }

    /// Reads a file, and verifies all that the simulation and the backends rely on.
    pub fn decode(bytes: &[u8]) -> Result<Self, Fault> {
        let contents: Contents = postcard::from_bytes(unseal(bytes)?)
            .map_err(|_| Fault::Damaged("its contents cannot be read".into()))?;
        contents.check_size()?;
        let blueprints = contents.programs.programs().zip(&contents.variations).map(
            |(program, &(index, features, timing))| {
                let shared = contents.facts.get(index as usize).ok_or("a profile is missing".to_string())?;
                Ok(Blueprint {
                    program: program.map_err(|cause| cause.to_string())?,
                    facts: Facts { features, timing, ..shared.clone() },
                })
            },
        );
        let blueprints = blueprints.collect::<Result<_, String>>().map_err(Fault::Damaged)?;
        let compiled = Self { plan: contents.plan, blueprints };
        verify::compiled(&compiled).map_err(|what| Fault::Damaged(format!("{what} cannot be right")))?;
        Ok(compiled)
    }
}
