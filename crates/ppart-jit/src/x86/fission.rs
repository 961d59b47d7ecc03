//! Cuts a loop that draws in two where its time goes to one long chain of steps that each wait for the one before.
//!
//! A CPU hides such waits by starting on the next vector, but it sees only so many instructions ahead. A short first loop that does
//! just the start of the chain has several vectors under way at once, and leaves the second a shorter chain.

#![forbid(unsafe_code)]

use ppart_ir::Column;

use super::{
    branch::{self, Piece},
    trace::{Id, Place, Step},
};

/// A chain of fewer cycles is not worth a second call.
const SHORTEST_CHAIN: usize = 80;

/// A loop with more steps than this for each cycle of its longest chain keeps the CPU busy as it is.
const BUSY: f32 = 2.2;

/// Loops to run one after another. The first leaves values for any second in registers.
pub(super) struct Loops {
    /// They have the same numbering. What one of them does not write is dead there.
    pub loops: Vec<Vec<Step>>,
    /// How many registers that takes.
    pub handed: usize,
}

/// `free_register` is the first that the stage does not use.
pub(super) fn split(mut steps: Vec<Step>, free_register: usize) -> Loops {
    let Some(crossing) = values_at_cut(&steps) else { return Loops { loops: vec![steps], handed: 0 } };
    let unless_a_write =
        |step: &Step| if matches!(step, Step::Write(..)) { Step::Const(0) } else { step.clone() };
    let mut first: Vec<Step> = steps.iter().map(unless_a_write).collect();
    for (register, &id) in (free_register..).zip(&crossing) {
        let place = Place::Column(Column::Register(register as u32));
        first.push(Step::Write(place, id));
        steps[id] = Step::Read(place);
    }
    Loops { loops: vec![first, steps], handed: crossing.len() }
}

/// The values that a first loop would hand to a second. There are none if one loop is as quick.
fn values_at_cut(steps: &[Step]) -> Option<Vec<Id>> {
    // Only drawing was measured to gain. Births come a few at a time, and a tick that bounces got slower.
    steps.iter().find(|step| matches!(step, Step::Write(Place::Record { .. }, _)))?;
    // A cut could part costly steps from the condition that lets a vector jump over them.
    let [Piece::Steps(used)] = &branch::plan(steps)[..] else { return None };
    let mut varies = vec![false; steps.len()];
    for (id, step) in steps.iter().enumerate() {
        varies[id] = matches!(step, Step::Read(_)) || step.operands().iter().any(|&operand| varies[operand]);
    }
    let used: Vec<Id> = used.iter().copied().filter(|&id| varies[id]).collect();

    // A step's height is the cycles from its start to the end of the longest chain through it.
    let (mut height, mut lowest_reader) = (vec![0; steps.len()], vec![usize::MAX; steps.len()]);
    for &id in used.iter().rev() {
        if let Step::Compute(opcode, _) = steps[id] {
            height[id] += usize::from(opcode.latency);
        }
        for &operand in steps[id].operands() {
            height[operand] = height[operand].max(height[id]);
            lowest_reader[operand] = lowest_reader[operand].min(height[id]);
        }
    }
    let chain = used.iter().map(|&id| height[id]).max()?;
    if chain < SHORTEST_CHAIN || used.len() as f32 > BUSY * chain as f32 {
        return None;
    }

    // The first loop gets the steps above some height, near the middle, at which the fewest values cross.
    let crosses = |id: Id, cut: usize| height[id] > cut && lowest_reader[id] <= cut;
    let cuts = (chain * 3 / 10..=chain * 6 / 10).step_by(chain.div_ceil(256));
    let cut = cuts.min_by_key(|&cut| used.iter().filter(|&&id| crosses(id, cut)).count())?;
    Some(used.into_iter().filter(|&id| crosses(id, cut)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::x86::opcode::Opcode;

    /// Squares a column this many times over.
    fn chain(length: usize) -> Vec<Step> {
        let squares = (0..length).map(|id| Step::Compute(Opcode::MUL, [id, id].into_iter().collect()));
        let write = Step::Write(Place::Record { kind: 0, word: 0 }, length);
        [Step::Read(Place::Column(Column::Stored(0)))].into_iter().chain(squares).chain([write]).collect()
    }

    #[test]
    fn only_a_long_chain_is_cut_and_its_halves_meet_in_a_free_register() {
        assert_eq!(split(chain(5), 1).loops, [chain(5)]);

        let Loops { loops, handed } = split(chain(60), 1);
        let [first, second] = &loops[..] else { panic!("there are {} loops", loops.len()) };
        let Some(&Step::Write(place, value)) = first.last() else { panic!("the first hands nothing on") };
        assert_eq!((handed, place), (1, Place::Column(Column::Register(1))));
        assert!((20..=45).contains(&value) && second[value] == Step::Read(place));
    }
}
