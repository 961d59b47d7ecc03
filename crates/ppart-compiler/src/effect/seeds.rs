//! Gives the blocks of an effect that have no `seed` draws of their own.
//!
//! A player adds to a block's seed a number for each trigger that aims at it, made from the parent's name. So two blocks
//! draw alike only if they have the same seed and the same parents, and read the same stream. The first keeps the default
//! seed, and the rest get one from their names.

use std::collections::{HashMap, HashSet};

use ppart_ir::{Node, Op, Program};

use super::emitter::Draft;
use crate::language::EmitterKey;

/// Random values that are the same in every profile that reads them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Stream {
    /// `rand` and the others behind the base format's ranges, which 2D and 3D draw with different operations.
    Base(Op),
    /// One call of a function such as `random`, by the number that its place in the profile gives it.
    Call(u32),
}

/// Changes the seed of each block that has no `seed` and would draw as another does. The triggers must be connected.
pub(super) fn separate(drafts: &mut [Draft<'_, '_>]) {
    let mut parents = vec![Vec::new(); drafts.len()];
    for (index, draft) in drafts.iter().enumerate() {
        draft.links.iter().for_each(|link| parents[link.trigger.target].push(index));
    }
    // Blocks that say their seed go first.
    let mut order: Vec<usize> = (0..drafts.len()).collect();
    order.sort_by_key(|&index| drafts[index].field(EmitterKey::Seed).is_none());

    let (mut of_programs, mut taken) = (HashMap::new(), HashMap::<_, HashSet<Stream>>::new());
    for index in order {
        let draft = &mut drafts[index];
        let Some(program) = draft.lowered().map(|lowered| &lowered.program) else { continue };
        let mut own =
            of_programs.entry(std::ptr::from_ref(program)).or_insert_with(|| streams(program)).clone();
        // A trigger may hand on values that the profile itself does not read.
        let base = Stream::Base(if draft.dimension.is_2d() { Op::Draw2d } else { Op::Draw3d });
        own.extend(draft.links.iter().any(|link| !link.assignments.is_empty()).then_some(base));

        let key = |seed| (seed, &parents[index]);
        let is_shared = taken.get(&key(draft.settings.seed)).is_some_and(|others| !others.is_disjoint(&own));
        if is_shared && draft.field(EmitterKey::Seed).is_none() {
            while taken.contains_key(&key(draft.settings.seed)) {
                draft.settings.seed = mixed_with_name(draft.settings.seed, &draft.name);
            }
        }
        taken.entry(key(draft.settings.seed)).or_default().extend(own);
    }
}

/// The streams that a program reads. Noise draws too, but from a sum that has no seed in it.
fn streams(program: &Program) -> HashSet<Stream> {
    let graph = program.graph();
    let needed = graph.needed(&program.roots().all(), |_| false);
    let draws = graph.iter().filter(|(value, _)| needed[value.index()]).filter_map(|(_, node)| {
        let Node::Op(op @ (Op::Draw2d | Op::Draw3d), [key, ..]) = *node else { return None };
        let Node::Op(Op::Xor, [_, second, ..]) = graph[key] else { return None };
        Some(if let Node::Const(_, site) = graph[second] { Stream::Call(site) } else { Stream::Base(op) })
    });
    draws.collect()
}

/// Every bit of the result depends on every byte, since nearby seeds only reorder the values of `rand`.
pub(super) fn mixed_with_name(seed: u32, name: &str) -> u32 {
    let scramble = |word: u32| Op::Scramble.evaluate([word; 4]);
    name.bytes().fold(scramble(seed), |state, byte| scramble(state ^ u32::from(byte)))
}
