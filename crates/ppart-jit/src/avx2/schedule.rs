//! Orders the steps so that few have to wait for the one before, and few values are alive at once.

#![forbid(unsafe_code)]

use std::collections::VecDeque;

use super::trace::{Id, Place, Step};

/// How many waiting steps are looked at for one that can start sooner than the first.
const WINDOW: usize = 96;

/// No step is brought forward to add to this many live values, of the 16 that the registers hold.
const MOST_ALIVE: usize = 12;

/// A value that has lain unread for this many steps has likely been spilled, and holds no register.
const STALE: usize = 16;

/// Vector instructions that start in one cycle.
const PACE: f32 = 3.0;

/// The steps that take an instruction and whose results are used.
pub(super) fn schedule(steps: &[Step]) -> Vec<Id> {
    let mut reads_left = vec![0_usize; steps.len()];
    let mut waiting = VecDeque::new();
    for (id, step) in steps.iter().enumerate().rev() {
        if !step.is_given() && (reads_left[id] > 0 || matches!(step, Step::Write(..))) {
            step.operands().iter().for_each(|&operand| reads_left[operand] += 1);
            waiting.push_front(id);
        }
    }

    let mut ready_at: Vec<f32> =
        steps.iter().map(|step| if step.is_given() { 0.0 } else { f32::INFINITY }).collect();
    let mut last_used = vec![0_usize; steps.len()];
    let mut alive: Vec<Id> = Vec::new();
    let (mut order, mut cycle) = (Vec::with_capacity(waiting.len()), 0.0_f32);
    while !waiting.is_empty() {
        alive.retain(|&value| reads_left[value] > 0 && order.len() - last_used[value] < STALE);
        let start =
            |id: Id| steps[id].operands().iter().fold(cycle, |start, &operand| start.max(ready_at[operand]));
        let frees = |id: Id| {
            steps[id].operands().iter().any(|operand| reads_left[*operand] == 1 && alive.contains(operand))
        };
        let (mut best, mut earliest) = (0, start(waiting[0]));
        let mut is_behind_record = false;
        for (place, &id) in waiting.iter().enumerate().take(WINDOW) {
            if earliest <= cycle {
                break;
            } else if matches!(steps[id], Step::Write(Place::Record { .. }, _))
                && std::mem::replace(&mut is_behind_record, true)
            {
                continue;
            } else if start(id) < earliest && (alive.len() < MOST_ALIVE || frees(id)) {
                (best, earliest) = (place, start(id));
            }
        }
        let id = waiting.remove(best).expect("it was found there");
        for &operand in steps[id].operands() {
            reads_left[operand] -= 1;
            last_used[operand] = order.len();
        }
        if !matches!(steps[id], Step::Write(..)) {
            ready_at[id] =
                earliest + if let Step::Compute(opcode, _) = steps[id] { opcode.latency.into() } else { 0.0 };
            last_used[id] = order.len();
            alive.push(id);
        }
        cycle = earliest + 1.0 / PACE;
        order.push(id);
    }
    order
}
