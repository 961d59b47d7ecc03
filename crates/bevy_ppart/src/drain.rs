//! Lets particles outlive their entity.

use bevy::{
    camera::visibility::{NoCpuCulling, NoFrustumCulling, RenderLayers, VisibilityRange},
    ecs::{lifecycle::HookContext, world::DeferredWorld},
    prelude::*,
};
use ppart::Playing;

use crate::{
    DespawnWhenFinished, ParticleParams, ParticlePlayer, ParticleTint, Particles2d, Particles3d, Playback,
    ProfileSettings,
};

/// How long it takes to fade out particles that might never die.
const FADE_SECONDS: f64 = 1.0;

/// Lets the live particles finish when the entity is despawned, alone or with a parent.
///
/// They move to a new entity that has [`Draining`]. It stays where the old one last was, has no more births, and despawns
/// when it has finished. So that it does finish, it is unpaused, and emitters whose particles are recycled, editable or
/// live `forever` fade out over a second.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Clone, Debug, Default)]
#[component(on_despawn = leave_particles)]
pub struct DrainWhenDespawned;

/// Marks an entity that plays out the particles of one that had [`DrainWhenDespawned`].
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Draining {
    /// The entity that was despawned.
    pub source: Entity,
}

fn leave_particles(mut world: DeferredWorld<'_>, HookContext { entity, .. }: HookContext) {
    let Some(mut player) = world.get_mut::<ParticlePlayer>(entity).filter(|player| !player.is_finished())
    else {
        return;
    };
    let mut player = std::mem::take(&mut *player);
    player.stop();
    let Some(playing) = player.playing_mut() else { return };
    fade_out_endless_emitters(playing);
    let place = playing.transform();
    let transform = Transform { translation: place.position, rotation: place.rotation, scale: place.scale };

    let source = world.entity(entity);
    let mut playback = source.get::<Playback>().copied().unwrap_or_default().paused(false);
    if playback.speed == 0.0 {
        playback.speed = 1.0;
    }
    let is_visible = source.get::<InheritedVisibility>().is_some_and(|visibility| visibility.get());
    let visibility = if is_visible { Visibility::Inherited } else { Visibility::Hidden };
    let copies = [
        copy::<Particles2d>(source),
        copy::<Particles3d>(source),
        copy::<ParticleParams>(source),
        copy::<ParticleTint>(source),
        copy::<ProfileSettings>(source),
        copy::<RenderLayers>(source),
        copy::<VisibilityRange>(source),
        source.contains::<NoCpuCulling>().then(|| insertion(NoCpuCulling)),
        source.contains::<NoFrustumCulling>().then(|| insertion(NoFrustumCulling)),
    ];
    world.commands().queue(move |world: &mut World| {
        let markers = (Draining { source: entity }, DespawnWhenFinished);
        let mut heir =
            world.spawn((player, playback, visibility, transform, GlobalTransform::from(transform), markers));
        copies.into_iter().flatten().for_each(|insert| insert(&mut heir));
    });
}

fn fade_out_endless_emitters(playing: &mut Playing) {
    let endless = playing.emitters().filter(|(_, emitter)| emitter.longest_stay().is_infinite());
    for name in endless.map(|(name, _)| name.to_owned()).collect::<Vec<_>>() {
        if let Some(emitter) = playing.emitter_mut(&name) {
            emitter.fade_out(FADE_SECONDS).expect("the length is valid");
        }
    }
}

/// Inserts a component into an entity that does not exist yet.
type Insertion = Box<dyn FnOnce(&mut EntityWorldMut<'_>) + Send>;

fn insertion(component: impl Component) -> Insertion {
    Box::new(|entity| _ = entity.insert(component))
}

fn copy<C: Component + Clone>(source: EntityRef<'_>) -> Option<Insertion> {
    source.get::<C>().cloned().map(insertion)
}
