//! Finds the steps that matter only where a condition holds, so that a vector can jump over them if it holds in no lane.
//!
//! The IR has no branches: it computes both sides of a choice. So every particle would pay for a bounce in every tick.
//! A step that is jumped over leaves any bits as its result, and only choices that discard those read it.

#![forbid(unsafe_code)]

use std::cmp::Reverse;

use super::{
    opcode::Opcode,
    trace::{Id, Step},
};

/// The least sum of latencies that is worth a jump, which stores the live registers and may be mispredicted.
const WORTH_A_JUMP: usize = 120;

/// The most times that the steps under one condition are gathered. It bounds the time that planning takes.
const MOST_TRIES: u8 = 8;

/// One bit for each of the most used conditions.
type Conditions = u64;

/// A part of the loop's body.
pub(super) enum Piece {
    /// Steps that run straight through, each after its operands.
    Steps(Vec<Id>),
    /// Jumps to the matching [`Landing`](Self::Landing) if this mask has no bit set.
    Jump(Id),
    Landing,
}

/// The steps that write, and those that they need.
pub(super) fn used(steps: &[Step]) -> Vec<Id> {
    let mut is_used = vec![false; steps.len()];
    for (id, step) in steps.iter().enumerate().rev() {
        is_used[id] |= matches!(step, Step::Write(..));
        if is_used[id] {
            step.operands().iter().for_each(|&operand| is_used[operand] = true);
        }
    }
    (0..steps.len()).filter(|&id| is_used[id]).collect()
}

/// The steps that take an instruction and whose results are used, in pieces.
pub(super) fn plan(steps: &[Step]) -> Vec<Piece> {
    let mut used = used(steps);
    used.retain(|&id| !steps[id].is_given());
    let (conditions, needs) = analyse(steps, &used);
    let mut planner = Planner {
        steps,
        conditions,
        needs,
        tries: [0; _],
        status: steps.iter().map(|step| if step.is_given() { Status::Done } else { Status::Later }).collect(),
        pieces: Vec::new(),
    };
    planner.split(used, 0);
    planner.pieces
}

/// The conditions, and for each step those that must hold somewhere for it to matter.
fn analyse(steps: &[Step], used: &[Id]) -> (Vec<Id>, Vec<Conditions>) {
    // For each choice, its mask and the operand that it reads only where that is set.
    let mut choices = vec![None; steps.len()];
    let mut is_mask: Vec<bool> = steps.iter().map(|step| *step == Step::Const(u64::MAX)).collect();
    let mut uses = vec![0_usize; steps.len()];
    for &id in used {
        let Step::Compute(opcode, ref operands) = steps[id] else { continue };
        is_mask[id] =
            opcode.is_comparison() || opcode.is_bitwise() && operands.iter().all(|&own| is_mask[own]);
        choices[id] = match operands[..] {
            [_, yes, mask] if opcode.is_blend() => Some((mask, yes)),
            [a, b] if opcode == Opcode::AND => [(a.min(b), a.max(b)), (a.max(b), a.min(b))]
                .into_iter()
                .find(|&(mask, other)| is_mask[mask] && mask != other),
            _ => None,
        };
        if let Some((mask, _)) = choices[id] {
            uses[mask] += 1;
        }
    }
    let mut conditions: Vec<Id> = (0..steps.len()).filter(|&id| uses[id] > 0).collect();
    conditions.sort_by_key(|&id| Reverse(uses[id]));
    conditions.truncate(Conditions::BITS as usize);

    // Each mask is zero wherever one of these is.
    let mut implied: Vec<Conditions> = vec![0; steps.len()];
    conditions.iter().enumerate().for_each(|(bit, &id)| implied[id] = 1 << bit);
    for &id in used {
        if let Step::Compute(Opcode::AND, ref operands) = steps[id] {
            implied[id] |= implied[operands[0]] | implied[operands[1]];
        }
    }
    let mut needs = vec![Conditions::MAX; steps.len()];
    for &id in used.iter().rev() {
        if matches!(steps[id], Step::Write(..)) {
            needs[id] = 0;
        }
        let operands = steps[id].operands();
        for &operand in operands {
            let is_read_once = operands.iter().filter(|&&other| other == operand).count() == 1;
            let choice = choices[id].filter(|&(_, chosen)| chosen == operand && is_read_once);
            needs[operand] &= needs[id] | choice.map_or(0, |(mask, _)| implied[mask]);
        }
    }
    (conditions, needs)
}

/// Where a step goes, in relation to the jump that is being planned.
#[derive(Clone, Copy, PartialEq)]
enum Status {
    Done,
    Before,
    /// It could go on either side.
    Free,
    Inside,
    Later,
}

struct Planner<'a> {
    steps: &'a [Step],
    conditions: Vec<Id>,
    needs: Vec<Conditions>,
    tries: [u8; Conditions::BITS as usize],
    status: Vec<Status>,
    pieces: Vec<Piece>,
}

impl Planner<'_> {
    fn cost(&self, id: Id) -> usize {
        if let Step::Compute(opcode, _) = self.steps[id] { opcode.latency.into() } else { 0 }
    }

    /// Plans some steps, which run only if the `tested` conditions hold somewhere.
    fn split(&mut self, mut ids: Vec<Id>, tested: Conditions) {
        while let Some(bit) = self.best_condition(&ids, tested) {
            self.tries[bit] += 1;
            let [before, inside, later] = self.partition(&ids, bit);
            let jumps = inside.iter().map(|&id| self.cost(id)).sum::<usize>() >= WORTH_A_JUMP;
            self.split(before, tested | 1 << bit);
            self.pieces.extend(jumps.then_some(Piece::Jump(self.conditions[bit])));
            self.split(inside, tested | 1 << bit);
            self.pieces.extend(jumps.then_some(Piece::Landing));
            ids = later;
        }
        ids.iter().for_each(|&id| self.status[id] = Status::Done);
        match self.pieces.last_mut() {
            Some(Piece::Steps(earlier)) => earlier.append(&mut ids),
            _ => self.pieces.push(Piece::Steps(ids)),
        }
    }

    /// The condition that the most work among some steps waits on, if that is worth a jump.
    fn best_condition(&self, ids: &[Id], tested: Conditions) -> Option<usize> {
        let mut costs = [0; Conditions::BITS as usize];
        for &id in ids {
            let mut left = self.needs[id] & !tested;
            while left != 0 {
                costs[left.trailing_zeros() as usize] += self.cost(id);
                left &= left - 1;
            }
        }
        let is_at_hand = |mask: Id| self.status[mask] == Status::Done || ids.binary_search(&mask).is_ok();
        (0..self.conditions.len())
            .filter(|&bit| costs[bit] >= WORTH_A_JUMP && self.tries[bit] < MOST_TRIES)
            .filter(|&bit| is_at_hand(self.conditions[bit]))
            .max_by_key(|&bit| costs[bit])
    }

    /// Divides some steps into those before a jump on a condition, those that it passes over, and the rest.
    fn partition(&mut self, ids: &[Id], bit: usize) -> [Vec<Id>; 3] {
        for &id in ids {
            let reads =
                |wanted| self.steps[id].operands().iter().any(|&operand| self.status[operand] == wanted);
            self.status[id] = match (self.needs[id] >> bit & 1 == 1, reads(Status::Later)) {
                (true, false) => Status::Inside,
                (false, false) if !reads(Status::Inside) => Status::Free,
                _ => Status::Later,
            };
        }
        // Only what has to goes before the jump, which keeps few values alive across it and the writes in their order.
        self.bring_forward(self.conditions[bit]);
        for &id in ids.iter().rev() {
            if matches!(self.status[id], Status::Before | Status::Inside) {
                self.steps[id].operands().iter().for_each(|&operand| self.bring_forward(operand));
            }
        }
        let mut parts = [Vec::new(), Vec::new(), Vec::new()];
        for &id in ids {
            match std::mem::replace(&mut self.status[id], Status::Later) {
                Status::Before => parts[0].push(id),
                Status::Inside => parts[1].push(id),
                _ => parts[2].push(id),
            }
        }
        parts
    }

    fn bring_forward(&mut self, id: Id) {
        if self.status[id] == Status::Free {
            self.status[id] = Status::Before;
        }
    }
}
