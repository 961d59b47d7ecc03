//! Tells the game of collisions, deaths and finished effects.

use std::{collections::HashSet, mem, sync::Arc};

use bevy::prelude::*;
use ppart::EventKind;

use crate::{DespawnWhenFinished, ParticlePlayer};

/// A particle struck a collider. Only an emitter that has `events = true` reports this.
#[derive(Message, Clone, Debug, Deref, PartialEq)]
#[non_exhaustive]
pub struct ParticleCollided {
    /// The entity that is playing. It may have been despawned by the time that this is read.
    pub entity: Entity,
    /// The name of the emitter's block, which is empty for a lone profile.
    pub emitter: Arc<str>,
    /// Where, when and how fast. Its fields can be read through the message.
    #[deref]
    pub event: ppart::Event,
}

/// A particle expired, was killed or left the bounds. Only an emitter that has `events = true` reports this.
#[derive(Message, Clone, Debug, Deref, PartialEq)]
#[non_exhaustive]
pub struct ParticleDied {
    /// The entity that is playing. It may have been despawned by the time that this is read.
    pub entity: Entity,
    /// The name of the emitter's block, which is empty for a lone profile.
    pub emitter: Arc<str>,
    /// Where, when and how fast. Its fields can be read through the message.
    #[deref]
    pub event: ppart::Event,
}

/// An entity's last particle has died and no more are due, or it could not start. It is triggered on the entity before
/// any despawning, and is also written as a message.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParticlesFinished {
    /// The entity that was playing.
    pub entity: Entity,
    /// Whether it could not start. [`ParticlePlayer::error`] says why.
    pub failed: bool,
}

pub(crate) fn report_events(
    players: Query<(Entity, &ParticlePlayer)>,
    mut collisions: MessageWriter<ParticleCollided>,
    mut deaths: MessageWriter<ParticleDied>,
    // Messages share each name, so that writing one allocates nothing.
    mut names: Local<HashSet<Arc<str>>>,
) {
    for (entity, player) in &players {
        let Some(active) = player.active.as_ref().filter(|active| active.has_advanced) else { continue };
        for (name, emitter) in active.playing.emitters().filter(|(_, emitter)| !emitter.events().is_empty()) {
            let name = names.get(name).cloned().unwrap_or_else(|| name.into());
            for &event in emitter.events() {
                let emitter = name.clone();
                match event.kind {
                    EventKind::Collision => _ = collisions.write(ParticleCollided { entity, emitter, event }),
                    EventKind::Death => _ = deaths.write(ParticleDied { entity, emitter, event }),
                    _ => {}
                }
            }
            names.insert(name);
        }
    }
}

pub(crate) fn report_finished(
    mut commands: Commands,
    mut messages: MessageWriter<ParticlesFinished>,
    mut players: Query<(Entity, &mut ParticlePlayer, Has<DespawnWhenFinished>)>,
) {
    for (entity, mut player, despawns) in &mut players {
        let failed = mem::take(&mut player.bypass_change_detection().has_just_failed);
        if failed
            || player
                .active
                .as_ref()
                .is_some_and(|active| active.has_advanced && active.playing.just_finished())
        {
            messages.write(ParticlesFinished { entity, failed });
            commands.trigger(ParticlesFinished { entity, failed });
        }
        if despawns && player.is_finished() {
            // An observer may have started it again.
            commands.entity(entity).queue_silenced(|entity: EntityWorldMut<'_>| {
                if entity.get::<ParticlePlayer>().is_some_and(ParticlePlayer::is_finished) {
                    entity.despawn();
                }
            });
        }
    }
}
