//! Takes the steps that give every lane the same result out of the loop.

#![forbid(unsafe_code)]

use super::trace::{Place, Step};

/// Two lists with the same numbering. What one of them does not write is dead there.
pub(super) struct Parts {
    pub before: Vec<Step>,
    pub repeated: Vec<Step>,
    /// How many values the first hands to the second.
    pub hoisted: usize,
}

pub(super) fn hoist(steps: Vec<Step>) -> Parts {
    let (mut varies, mut is_handed_on) = (vec![false; steps.len()], vec![false; steps.len()]);
    for (id, step) in steps.iter().enumerate() {
        varies[id] = matches!(step, Step::Read(_) | Step::Write(..))
            || step.operands().iter().any(|&operand| varies[operand]);
        for &operand in step.operands() {
            is_handed_on[operand] |= varies[id] && !varies[operand] && !steps[operand].is_given();
        }
    }
    let unused = Step::Const(0);
    let before =
        steps.iter().zip(varies).map(|(step, varies)| if varies { unused.clone() } else { step.clone() });
    let mut parts = Parts { before: before.collect(), repeated: steps, hoisted: 0 };
    for id in (0..is_handed_on.len()).filter(|&id| is_handed_on[id]) {
        parts.before.push(Step::Write(Place::Hoisted(parts.hoisted), id));
        parts.repeated[id] = Step::Read(Place::Hoisted(parts.hoisted));
        parts.hoisted += 1;
    }
    parts
}
