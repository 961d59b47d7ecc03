//! Orders the steps so that few have to wait for the one before, and few values are alive at once.

#![forbid(unsafe_code)]

use std::collections::VecDeque;

use ppart_ir::RECORD_KINDS;

use super::{
    branch::Piece,
    trace::{Id, Place, Step},
};

/// How many waiting steps are looked at for one that can start sooner than the first.
const WINDOW: usize = 96;

/// No step is brought forward to take one of this many last registers.
const SPARE: usize = 4;

/// Vector instructions that start in one cycle.
const PACE: f32 = 3.0;

/// Puts the steps of each piece in order.
pub(super) fn schedule(steps: &[Step], pieces: &mut [Piece], registers: usize) {
    let mut reads_left = vec![0_usize; steps.len()];
    for piece in &*pieces {
        let Piece::Steps(ids) = piece else { continue };
        ids.iter().flat_map(|&id| steps[id].operands()).for_each(|&operand| reads_left[operand] += 1);
    }
    let mut scheduler = Scheduler {
        steps,
        registers,
        reads_left,
        ready_at: steps.iter().map(|step| if step.is_given() { 0.0 } else { f32::INFINITY }).collect(),
        last_used: vec![0; steps.len()],
        alive: Vec::new(),
        count: 0,
        cycle: 0.0,
    };
    for piece in pieces {
        if let Piece::Steps(ids) = piece {
            let mut waiting = VecDeque::from(std::mem::take(ids));
            while !waiting.is_empty() {
                ids.push(scheduler.take_next(&mut waiting));
            }
        }
    }
}

struct Scheduler<'a> {
    steps: &'a [Step],
    registers: usize,
    reads_left: Vec<usize>,
    /// The cycle in which each result is ready.
    ready_at: Vec<f32>,
    /// The `count` at which each was last made or read.
    last_used: Vec<usize>,
    alive: Vec<Id>,
    /// How many steps have their place, and the cycle in which the next can start.
    count: usize,
    cycle: f32,
}

impl Scheduler<'_> {
    fn take_next(&mut self, waiting: &mut VecDeque<Id>) -> Id {
        let Self {
            steps,
            registers,
            ref mut reads_left,
            ref mut ready_at,
            ref mut last_used,
            ref mut alive,
            count,
            cycle,
        } = *self;
        // A value that has lain unread for as many steps as there are registers has likely been spilled.
        alive.retain(|&value| reads_left[value] > 0 && count - last_used[value] < registers);
        let start =
            |id: Id| steps[id].operands().iter().fold(cycle, |start, &operand| start.max(ready_at[operand]));
        let frees = |id: Id| {
            steps[id].operands().iter().any(|operand| reads_left[*operand] == 1 && alive.contains(operand))
        };
        let (mut best, mut earliest) = (0, start(waiting[0]));
        let mut is_behind_record = [false; RECORD_KINDS];
        for (place, &id) in waiting.iter().enumerate().take(WINDOW) {
            if earliest <= cycle {
                break;
            } else if let Step::Write(Place::Record { kind, .. }, _) = steps[id]
                && std::mem::replace(&mut is_behind_record[kind], true)
            {
                continue;
            } else if start(id) < earliest && (alive.len() + SPARE < registers || frees(id)) {
                (best, earliest) = (place, start(id));
            }
        }
        let id = waiting.remove(best).expect("it was found there");
        for &operand in steps[id].operands() {
            reads_left[operand] -= 1;
            last_used[operand] = count;
        }
        if !matches!(steps[id], Step::Write(..)) {
            ready_at[id] =
                earliest + if let Step::Compute(opcode, _) = steps[id] { opcode.latency.into() } else { 0.0 };
            last_used[id] = count;
            alive.push(id);
        }
        self.cycle = earliest + 1.0 / PACE;
        self.count += 1;
        id
    }
}
