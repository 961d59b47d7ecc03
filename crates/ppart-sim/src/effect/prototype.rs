//! Makes new players of an effect out of those that have been dropped.

use std::{
    mem,
    sync::{Mutex, MutexGuard, PoisonError},
};

use super::Player;
use crate::{backlog::Backlog, emitter::AsEmitter};

/// The most dropped players that one effect keeps, at about a kibibyte an emitter.
const MOST_IDLE: usize = 64;

/// The events that each of their emitters keeps room for.
const KEPT_EVENTS: usize = 256;

/// A player that never plays, and that each new one is a copy of.
pub struct Prototype<M> {
    player: Player<M>,
    idle: Mutex<Vec<Parts<M>>>,
}

/// All that a player has allocated.
struct Parts<M> {
    members: Vec<M>,
    params: Vec<f32>,
    backlog: Backlog,
}

impl<M: AsEmitter + Clone> Prototype<M> {
    /// `player` must be new.
    pub fn new(player: Player<M>) -> Self {
        Self { player, idle: Mutex::default() }
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Parts<M>>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A new player. It allocates nothing if one has been taken back.
    pub fn play(&self) -> Player<M> {
        let Some(Parts { members, params, backlog }) = self.idle().pop() else { return self.player.clone() };
        let Player { plan, spares, motion, .. } = &self.player;
        Player {
            members,
            params,
            backlog,
            plan: plan.clone(),
            spares: spares.clone(),
            motion: motion.clone(),
            ..self.player
        }
    }

    /// Takes the parts of a player of its own that is being dropped.
    pub fn take_back(&self, player: &mut Player<M>) {
        player.spares.take_from(&mut player.members);
        // Every type on the way has the `clone_from` of `educe`, which keeps its fields' allocations.
        player.members.clone_from(&self.player.members);
        player.params.clone_from(&self.player.params);
        player.backlog.clear();
        for member in &mut player.members {
            let listeners = member.as_emitter_mut().state.listeners.iter_mut();
            listeners.for_each(|listeners| listeners.events.shrink_to(KEPT_EVENTS));
        }
        let mut idle = self.idle();
        if idle.len() < MOST_IDLE {
            idle.push(Parts {
                members: mem::take(&mut player.members),
                params: mem::take(&mut player.params),
                backlog: mem::take(&mut player.backlog),
            });
        }
    }
}
