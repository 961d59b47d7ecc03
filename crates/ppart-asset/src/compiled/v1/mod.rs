//! Version 1, which the first release wrote: a [`Contents`] in postcard.
//!
//! Postcard stores fields and variants by position, so the wire types in this folder must never change. Only their
//! conversions follow the live types. A draw key or a setting that came later gets its default.

/// Declares a wire enum whose variants hold nothing, and its conversion to a live enum that has the same names.
macro_rules! same_names {
    ($wire:ident for $live:ty: $($variant:ident),+) => {
        #[derive(Clone, Copy, serde::Deserialize)]
        enum $wire {
            $($variant),+
        }

        impl From<$wire> for $live {
            fn from(wire: $wire) -> Self {
                match wire {
                    $($wire::$variant => Self::$variant),+
                }
            }
        }
    };
}

mod effect;
mod facts;
mod program;

use std::sync::Arc;

use ppart_ir::{Template, TemplateRoots};
use serde::Deserialize;

use super::{Compiled, Fault, check_work, work_of};
use crate::{Facts, ProfileTemplate};

#[derive(Deserialize)]
struct Contents {
    plan: Option<effect::Plan>,
    /// The nodes of all the programs: one for each emitter of an effect, or for each mix of a profile's features.
    graph: program::Graph,
    /// The roots of each program.
    roots: Vec<program::Roots>,
    /// The facts of the programs that differ in more than their features and timing.
    facts: Vec<facts::Facts>,
    /// For each program, which of those it has, and what it has of its own.
    variations: Vec<(u32, facts::Features, facts::Timing)>,
}

pub(super) fn read(bytes: &[u8]) -> Result<Compiled, Fault> {
    let contents: Contents = postcard::from_bytes(bytes).map_err(|_| Fault::unreadable())?;
    let graph = Arc::new(ppart_ir::Graph::from(contents.graph));
    let roots: Vec<TemplateRoots> = convert(contents.roots);
    let shared_facts: Vec<Facts> = convert(contents.facts);

    let all_roots: usize = roots.iter().map(|roots| roots.all().len()).sum();
    let largest_facts = shared_facts.iter().map(work_of).max().unwrap_or(0);
    check_work((graph.size() + all_roots + largest_facts).saturating_mul(roots.len()))?;

    let mut profiles = Vec::new();
    for (roots, (index, features, timing)) in roots.into_iter().zip(contents.variations) {
        let shared =
            shared_facts.get(index as usize).ok_or_else(|| Fault::impossible("a profile's number"))?;
        profiles.push(ProfileTemplate {
            program: Template::new(graph.clone(), roots)?,
            facts: Facts { features: features.into(), timing: timing.into(), ..shared.clone() },
            open: ppart_ir::Features::default(),
        });
    }
    Ok(Compiled { plan: contents.plan.map(Into::into), profiles })
}

fn convert<W: Into<L>, L>(all: Vec<W>) -> Vec<L> {
    all.into_iter().map(Into::into).collect()
}
