//! Software pipelining, for a loop that draws and whose time goes to one long chain of steps that each wait for the one before.
//!
//! A CPU hides such waits by starting on the next vector, but it sees only so many instructions ahead. So the steps are cut into a head
//! and a tail, and each turn of the loop mixes the tail of one vector with the head of the next.

#![forbid(unsafe_code)]

use rustc_hash::FxHashMap;

use super::{
    branch::{self, Piece},
    extension::Extension,
    trace::{Id, Place, Step},
};

/// A chain of fewer cycles is not worth the longer code.
const SHORTEST_CHAIN: usize = 50;

/// A loop with more steps than this for each cycle of its longest chain keeps the CPU busy as it is.
const BUSY: f32 = 3.5;

pub(super) struct Pipeline {
    /// It runs once, for the first vector.
    pub head: Vec<Step>,
    /// It runs for every vector but the last.
    pub mixed: Vec<Step>,
    /// It runs once, for the last vector.
    pub tail: Vec<Step>,
}

impl Pipeline {
    /// There is none where a plain loop is as quick.
    pub fn new(steps: &[Step], extension: Extension) -> Option<Self> {
        let crossing =
            values_at_cut(steps).filter(|values| values.len() <= usize::from(extension.registers()) / 2)?;
        let unless_a_write =
            |step: &Step| if matches!(step, Step::Write(..)) { Step::Const(0) } else { step.clone() };
        let (mut head, mut tail) = (Vec::from_iter(steps.iter().map(unless_a_write)), steps.to_vec());
        for (register, &id) in (0..).zip(&crossing) {
            let place = Place::Handed(register);
            head.push(Step::Write(place, id));
            tail[id] = Step::Read(place);
        }
        Some(Self { mixed: mix(&tail, &head), head, tail })
    }
}

/// One list with the steps of a tail, and spread evenly among them those of the next vector's head.
fn mix(tail: &[Step], head: &[Step]) -> Vec<Step> {
    let [of_tail, of_head] = [tail, head].map(branch::used);
    let spread = |ids: &[Id], others: usize, is_head: bool| {
        Vec::from_iter(ids.iter().enumerate().map(|(place, &id)| (place * others, is_head, id)))
    };
    let mut order = [spread(&of_tail, of_head.len(), false), spread(&of_head, of_tail.len(), true)].concat();
    order.sort_unstable();

    // The two parts share their constants.
    let (mut mixed, mut known) = (Vec::new(), FxHashMap::default());
    let mut new_ids = [vec![0; tail.len()], vec![0; head.len()]];
    for (_, is_head, id) in order {
        let new_ids = &mut new_ids[usize::from(is_head)];
        let step = match if is_head { &head[id] } else { &tail[id] } {
            &Step::Read(Place::Column(column)) if is_head => Step::Read(Place::Next(column)),
            &Step::Write(place, value) => Step::Write(place, new_ids[value]),
            Step::Compute(opcode, operands) => {
                Step::Compute(*opcode, operands.iter().map(|&operand| new_ids[operand]).collect())
            }
            same => same.clone(),
        };
        new_ids[id] = *known.entry(step).or_insert_with_key(|step| {
            mixed.push(step.clone());
            mixed.len() - 1
        });
    }
    mixed
}

/// The values that a head would hand to its tail. There are none if a plain loop is as quick.
fn values_at_cut(steps: &[Step]) -> Option<Vec<Id>> {
    // Only drawing was measured to gain. Births come a few at a time, and a tick that bounces got slower.
    steps.iter().find(|step| matches!(step, Step::Write(Place::Record { .. }, _)))?;
    // A cut could part costly steps from the condition that lets a vector jump over them.
    let [Piece::Steps(used)] = &branch::plan(steps)[..] else { return None };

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

    // The head gets the steps above some height, near the middle, at which the fewest values cross.
    let crosses = |id: Id, cut: usize| height[id] > cut && lowest_reader[id] <= cut;
    let cuts = (chain * 3 / 10..=chain * 6 / 10).step_by(chain.div_ceil(256));
    let cut = cuts.min_by_key(|&cut| used.iter().filter(|&&id| crosses(id, cut)).count())?;
    Some(used.iter().copied().filter(|&id| crosses(id, cut)).collect())
}

#[cfg(test)]
mod tests {
    use ppart_ir::Column;

    use super::*;
    use crate::x86::opcode::Opcode;

    const COLUMN: Column = Column::Stored(0);

    /// Squares a column this many times over.
    fn chain(length: usize) -> Vec<Step> {
        let squares = (0..length).map(|id| Step::Compute(Opcode::MUL, [id, id].into_iter().collect()));
        let write = Step::Write(Place::Record { kind: 0, word: 0 }, length);
        [Step::Read(Place::Column(COLUMN))].into_iter().chain(squares).chain([write]).collect()
    }

    #[test]
    fn only_a_long_chain_is_cut_and_its_halves_meet_in_a_register() {
        assert!(Pipeline::new(&chain(5), Extension::Avx2).is_none());

        let Pipeline { head, mixed, tail } = Pipeline::new(&chain(60), Extension::Avx2).unwrap();
        let Some(&Step::Write(place, value)) = head.last() else { panic!("the head hands nothing on") };
        assert_eq!(place, Place::Handed(0));
        assert!((20..=45).contains(&value) && tail[value] == Step::Read(place));
        assert_eq!(mixed[..2], [Step::Read(place), Step::Read(Place::Next(COLUMN))]);
        assert_eq!(mixed.iter().filter(|step| matches!(step, Step::Compute(..))).count(), 60);
    }
}
