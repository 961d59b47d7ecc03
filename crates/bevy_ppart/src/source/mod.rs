//! Births from a mesh of the game's.

mod surface;

use std::{collections::HashMap, sync::Arc};

use bevy::{
    ecs::system::SystemParam,
    mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes},
    prelude::*,
};
use ppart::{EmitterError, Playing, SourcePoint};

pub(crate) use self::surface::Surface;
use crate::ParticlePlayer;

/// Gives each particle a point of this mesh, in place of its profile's `source`. The effect waits for the mesh to load.
///
/// If the entity or its parent has a `SkinnedMesh`, the points follow its joints.
#[derive(Component, Clone, Debug, Default, Deref, PartialEq, Reflect)]
#[reflect(Component, Default)]
pub struct ParticleSource(pub Handle<Mesh>);

/// A mesh's points, or why it has none.
type Found = Result<Arc<Surface>, &'static str>;

/// The points of each mesh that is in use.
#[derive(SystemParam)]
pub(crate) struct Surfaces<'w, 's> {
    meshes: Res<'w, Assets<Mesh>>,
    server: Res<'w, AssetServer>,
    changes: MessageReader<'w, 's, AssetEvent<Mesh>>,
    known: Local<'s, HashMap<AssetId<Mesh>, Found>>,
}

impl Surfaces<'_, '_> {
    fn forget_changed(&mut self) {
        for change in self.changes.read() {
            if let AssetEvent::Modified { id } | AssetEvent::Removed { id } = change {
                self.known.remove(id);
            }
        }
    }

    /// `None` while the mesh is loading.
    fn of(&mut self, id: AssetId<Mesh>) -> Option<Found> {
        match self.meshes.get(id) {
            Some(mesh) => {
                Some(self.known.entry(id).or_insert_with(|| Surface::of(mesh).map(Arc::new)).clone())
            }
            None if self.server.load_state(id).is_loading() => None,
            None => Some(Err("the mesh of its `ParticleSource` is missing")),
        }
    }
}

#[derive(SystemParam)]
pub(crate) struct Skins<'w, 's> {
    skins: Query<'w, 's, &'static SkinnedMesh>,
    parents: Query<'w, 's, &'static ChildOf>,
    places: Query<'w, 's, &'static GlobalTransform>,
    bindposes: Option<Res<'w, Assets<SkinnedMeshInverseBindposes>>>,
    joints: Local<'s, Vec<Mat4>>,
}

impl Skins<'_, '_> {
    /// What takes a skinned mesh's points into an entity's own frame, for each joint.
    fn joints_of(&mut self, entity: Entity) -> Option<&[Mat4]> {
        let skin = self
            .skins
            .get(entity)
            .ok()
            .or_else(|| self.skins.get(self.parents.get(entity).ok()?.parent()).ok())?;
        let bindposes = self.bindposes.as_ref()?.get(&skin.inverse_bindposes)?;
        let inward =
            Some(self.places.get(entity).ok()?.to_matrix().inverse()).filter(|matrix| matrix.is_finite())?;
        self.joints.clear();
        for (&joint, bindpose) in skin.joints.iter().zip(bindposes.iter()) {
            self.joints.push(inward * self.places.get(joint).ok()?.to_matrix() * *bindpose);
        }
        Some(&self.joints)
    }
}

pub(crate) fn supply(
    mut players: Query<(&mut ParticlePlayer, Option<&ParticleSource>)>,
    mut removed: RemovedComponents<ParticleSource>,
    sourced: Query<Entity, With<ParticleSource>>,
    (mut surfaces, mut skins): (Surfaces, Skins),
    mut posed: Local<Vec<SourcePoint>>,
) {
    surfaces.forget_changed();
    for entity in removed.read().chain(&sourced) {
        let Ok((mut player, source)) = players.get_mut(entity) else { continue };
        let Some(active) = &mut player.active else { continue };
        let found = source.map(|source| surfaces.of(source.id()));
        active.awaits_mesh = active.is_fresh && matches!(found, Some(None));
        let surface = match found {
            Some(None) => continue,
            Some(Some(Err(reason))) => {
                player.note(entity, Err(reason));
                continue;
            }
            Some(Some(Ok(surface))) => Some(surface),
            None => None,
        };
        let is_new = active.surface.as_ref().map(Arc::as_ptr) != surface.as_ref().map(Arc::as_ptr);
        active.surface.clone_from(&surface);
        let points = match surface.as_deref().zip(skins.joints_of(entity)) {
            Some((surface, joints)) => surface.posed(joints, &mut posed),
            None if is_new => surface.as_ref().map_or(&[][..], |surface| surface.points()),
            None => continue,
        };
        let outcome = player.playing_mut().map_or(Ok(()), |playing| set_source(playing, points));
        player.note(entity, outcome);
    }
}

fn set_source(playing: &mut Playing, points: &[SourcePoint]) -> Result<(), EmitterError> {
    match playing {
        Playing::Profile(emitter) => emitter.set_source(points),
        Playing::Effect(player) => player.set_source(points),
    }
}
