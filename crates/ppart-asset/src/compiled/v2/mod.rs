//! Version 2: a [`Contents`] in MessagePack, with every field and variant stored by its name.
//!
//! - A field that has its default is left out. So an earlier release reads any file that does not use a later field.
//! - A name that this release does not know is an error. So no file plays without something that it needs.
//! - A name, a wire type and a default never change once they are released.

#[macro_use]
mod wire;

mod effect;
mod graph;
mod look;
mod profile;

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use self::wire::Wire;
use super::{Compiled, Fault, check_work, work_of};
use crate::ProfileTemplate;

/// The most characters of an unknown name's description that a message quotes.
const MAX_QUOTED: usize = 80;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Contents {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    plan: Option<effect::Plan>,
    /// The profiles that differ from each other.
    profiles: Vec<profile::Profile>,
    /// Which of those each of [`Compiled::profiles`] is.
    uses: Vec<u32>,
}

pub(super) fn write(compiled: &Compiled) -> Result<Vec<u8>, Fault> {
    let mut contents = Contents { plan: Wire::store(&compiled.plan), profiles: Vec::new(), uses: Vec::new() };
    let mut indices = HashMap::new();
    let mut work = 0;
    for profile in &compiled.profiles {
        let pruned = ProfileTemplate { program: profile.program.pruned(), ..profile.clone() };
        work += work_to_load(&pruned);
        check_work(work)?;
        let stored = profile::Profile::store(&pruned);
        let index = *indices.entry(wire::to_bytes(&stored)).or_insert_with(|| {
            contents.profiles.push(stored);
            contents.profiles.len() as u32 - 1
        });
        contents.uses.push(index);
    }
    Ok(wire::to_bytes(&contents))
}

pub(super) fn read(bytes: &[u8]) -> Result<Compiled, Fault> {
    let contents: Contents = rmp_serde::from_slice(bytes).map_err(fault)?;
    let distinct: Vec<ProfileTemplate> = contents.profiles.load()?;
    if contents.uses.len() > crate::EffectPlan::MAX_PARTS {
        return Err(Fault::impossible("the number of profiles"));
    }
    let mut profiles = Vec::new();
    let mut work = 0;
    for index in contents.uses {
        let profile = distinct.get(index as usize).ok_or_else(|| Fault::impossible("a profile's number"))?;
        work += work_to_load(profile);
        check_work(work)?;
        profiles.push(profile.clone());
    }
    Ok(Compiled { plan: contents.plan.load()?, profiles })
}

fn work_to_load(ProfileTemplate { program, facts, .. }: &ProfileTemplate) -> usize {
    program.graph().size() + program.roots().all().len() + work_of(facts)
}

/// Serde tells of a name that it does not know only in words: "unknown field `x`, expected" and all that it knows.
fn fault(error: rmp_serde::decode::Error) -> Fault {
    match error {
        rmp_serde::decode::Error::Syntax(message) if message.starts_with("unknown ") => {
            let name = message.split(", expected").next().unwrap_or_default();
            Fault::Unknown(name.chars().take(MAX_QUOTED).flat_map(char::escape_debug).collect())
        }
        _ => Fault::unreadable(),
    }
}
