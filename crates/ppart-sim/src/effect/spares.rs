//! Hands the memory of an effect's finished players on to its next ones.

use std::{
    mem,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use crate::{
    clock::BirthQueue,
    cpu::CpuMemory,
    emitter::{AsEmitter, Emitter},
};

/// An effect keeps this much however few of its players are playing. Past it, it keeps the memory of as many as are.
const ALWAYS_KEPT: usize = 2 << 20;

/// One player's share in the spare memory of its effect.
#[derive(Clone, Default)]
pub(super) struct Spares {
    stacks: Arc<Mutex<Stacks>>,
    /// The player is one of those that are counted as playing.
    is_playing: bool,
}

/// Each player's memory is pushed in the order of its emitters and their triggers, and popped in the opposite one.
#[derive(Default)]
struct Stacks {
    emitters: Vec<(CpuMemory, Option<Box<BirthQueue>>)>,
    outboxes: Vec<BirthQueue>,
    /// For each player's, what the stacks came to once it was pushed.
    heights: Vec<Height>,
    /// The most that each emitter has had. Moving takes more, and any memory may go to a player that moves.
    most_columns: Vec<usize>,
    /// About how many players are playing. A copy of one is not counted.
    playing: usize,
}

#[derive(Clone, Copy, Default)]
struct Height {
    emitters: usize,
    outboxes: usize,
    bytes: usize,
}

impl Stacks {
    fn height(&self) -> Height {
        self.heights.last().copied().unwrap_or_default()
    }

    /// Frees all but what is worth keeping.
    fn trim(&mut self) {
        while self.heights.len() > self.playing && self.height().bytes > ALWAYS_KEPT {
            self.heights.pop();
        }
        self.emitters.truncate(self.height().emitters);
        self.outboxes.truncate(self.height().outboxes);
    }
}

fn lock(stacks: &Mutex<Stacks>) -> MutexGuard<'_, Stacks> {
    stacks.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Spares {
    /// Removes every particle of the player's emitters, and keeps their memory for another.
    #[cold]
    pub fn take_from(&mut self, members: &mut [impl AsEmitter]) {
        let stacks = &mut *lock(&self.stacks);
        stacks.playing = stacks.playing.saturating_sub(mem::take(&mut self.is_playing).into());
        let mut bytes = stacks.height().bytes;
        stacks.most_columns.resize(members.len(), 0);
        for (member, most_columns) in members.iter_mut().zip(&mut stacks.most_columns) {
            let Emitter { state, particles, .. } = member.as_emitter_mut();
            let (memory, queue) = (particles.release(), state.births.release());
            *most_columns = memory.most_columns().max(*most_columns);
            bytes += memory.bytes() + queue.as_deref().map_or(0, BirthQueue::bytes);
            stacks.emitters.push((memory, queue));
            for outbox in state.links().iter_mut().map(|link| link.outbox()) {
                outbox.clear();
                bytes += outbox.bytes();
                stacks.outboxes.push(mem::take(outbox));
            }
        }
        if bytes > stacks.height().bytes {
            stacks.heights.push(Height {
                emitters: stacks.emitters.len(),
                outboxes: stacks.outboxes.len(),
                bytes,
            });
        }
        stacks.trim();
    }

    /// Gives the player's emitters the memory that was last taken, if they are on the CPU and have none.
    #[cold]
    pub fn give_to(&mut self, members: &mut [impl AsEmitter]) {
        let is_bare =
            |emitter: &Emitter| emitter.particles.cpu().is_some_and(|cpu| cpu.store().capacity() == 0);
        if self.is_playing || !members.iter().map(AsEmitter::as_emitter).all(is_bare) {
            return;
        }
        let stacks = &mut *lock(&self.stacks);
        (self.is_playing, stacks.playing) = (true, stacks.playing + 1);
        if stacks.heights.pop().is_none() {
            return;
        }
        for (member, &most_columns) in members.iter_mut().zip(&stacks.most_columns).rev() {
            let Emitter { state, particles, .. } = member.as_emitter_mut();
            if let Some(((memory, queue), cpu)) = stacks.emitters.pop().zip(particles.cpu_mut()) {
                cpu.reuse(memory, most_columns);
                state.births.reuse(queue);
            }
            for link in state.links().iter_mut().rev() {
                let mut outbox = stacks.outboxes.pop().unwrap_or_default();
                outbox.append(link.outbox());
                *link.outbox() = outbox;
            }
        }
    }
}
