//! The final order of a list of steps, and when each value is read in it.

#![forbid(unsafe_code)]

use std::cmp::Reverse;

use super::{
    branch::{self, Piece},
    extension::Extension,
    schedule::schedule,
    trace::{Id, Place, Step},
};

/// One step may need this many registers for what it loads.
const LOADED_AT_ONCE: usize = 3;

pub(super) struct Order {
    pub pieces: Vec<Piece>,
    /// The places at which each step's result is read, the first one last. Each step and each jump has a place.
    pub reads: Vec<Vec<usize>>,
    /// The most computed values that are waiting to be read at any one place.
    most_alive: usize,
}

impl Order {
    pub fn new(steps: &[Step], extension: Extension) -> Self {
        let (mut pieces, mut reads) = (branch::plan(steps), vec![Vec::new(); steps.len()]);
        schedule(steps, &mut pieces, extension.registers().into());
        // For each place, whether it makes a value, and what it reads.
        let mut places: Vec<(bool, &[Id])> = Vec::new();
        for piece in &pieces {
            match piece {
                Piece::Steps(ids) => places.extend(
                    ids.iter().map(|&id| (!matches!(steps[id], Step::Write(..)), steps[id].operands())),
                ),
                Piece::Jump(mask) => places.push((false, std::slice::from_ref(mask))),
                Piece::Landing => {}
            }
        }
        let (mut alive, mut most_alive) = (0, 0);
        for (place, (makes_a_value, operands)) in places.into_iter().enumerate().rev() {
            alive -= usize::from(makes_a_value);
            for &operand in operands {
                alive += usize::from(reads[operand].is_empty() && !steps[operand].is_in_memory());
                reads[operand].push(place);
            }
            most_alive = most_alive.max(alive);
        }
        Self { pieces, reads, most_alive }
    }

    /// The values that stay in registers through every turn of a loop, where there are some to spare. A CPU loads only two vectors in
    /// a cycle, so those are the most read of the values that never change.
    pub fn residents(&self, steps: &[Step], extension: Extension) -> Vec<Id> {
        let is_fixed =
            |&id: &Id| matches!(steps[id], Step::Const(_) | Step::Indices(_) | Step::Read(Place::Hoisted(_)));
        let mut fixed: Vec<Id> =
            (0..steps.len()).filter(|&id| !self.reads[id].is_empty()).filter(is_fixed).collect();
        fixed.sort_by_key(|&id| Reverse(self.reads[id].len()));
        fixed.truncate(usize::from(extension.registers()).saturating_sub(self.most_alive + LOADED_AT_ONCE));
        fixed
    }
}
