//! Reads the lights and the fog that each 3D camera's particles are seen in, and gives the camera a depth to fade them against.

use std::f32::consts::PI;

use bevy::{
    camera::{Exposure, visibility::RenderLayers},
    core_pipeline::prepass::DepthPrepass,
    ecs::system::SystemParam,
    prelude::*,
};
use ppart::{
    Dimension, Lighting,
    gpu::{Falloff, Fog},
};

use crate::ParticleAsset;

type Placed<L> =
    (&'static L, &'static GlobalTransform, &'static InheritedVisibility, Option<&'static RenderLayers>);

type Settings = (
    &'static GlobalTransform,
    Option<&'static Exposure>,
    Option<&'static AmbientLight>,
    Option<&'static RenderLayers>,
);

#[derive(SystemParam)]
pub(super) struct Scene<'w, 's> {
    ambient: Option<Res<'w, GlobalAmbientLight>>,
    suns: Query<'w, 's, Placed<DirectionalLight>>,
    lamps: Query<'w, 's, Placed<PointLight>>,
    cameras: Query<'w, 's, Settings>,
    fogs: Query<'w, 's, &'static DistanceFog>,
}

/// Keeps `item` in place of the one in `kept` that counts least, if it counts more.
fn keep_best<T>(kept: &mut [T], item: T, worth: impl Fn(&T) -> f32) {
    let least = kept.iter_mut().min_by(|a, b| worth(a).total_cmp(&worth(b)));
    least
        .filter(|least| worth(least) < worth(&item))
        .into_iter()
        .zip([item])
        .for_each(|(least, item)| *least = item);
}

impl Scene<'_, '_> {
    /// The brightest suns, and the lamps that are brightest at the camera. They light a particle as they would a matt mesh.
    pub fn lighting(&self, camera: Entity) -> Lighting {
        let Ok((eye, exposure, ambient, own_layers)) = self.cameras.get(camera) else {
            return Lighting::default();
        };
        let exposed = |color: Color, amount: f32| {
            color.to_linear().to_vec3() * amount * exposure.copied().unwrap_or_default().exposure()
        };
        let shines = |visibility: &InheritedVisibility, layers: Option<&RenderLayers>| {
            visibility.get() && layers.unwrap_or_default().intersects(own_layers.unwrap_or_default())
        };
        let global = self.ambient.as_ref().map_or(Vec3::ZERO, |light| exposed(light.color, light.brightness));
        let mut lighting =
            Lighting::ambient(ambient.map_or(global, |light| exposed(light.color, light.brightness)));
        for (sun, place, ..) in
            self.suns.iter().filter(|&(_, _, visibility, layers)| shines(visibility, layers))
        {
            let sun = ppart::DirectionalLight {
                direction: *place.back(),
                color: exposed(sun.color, sun.illuminance / PI),
            };
            keep_best(&mut lighting.directional, sun, |sun| sun.color.element_sum());
        }
        for (lamp, place, ..) in
            self.lamps.iter().filter(|&(_, _, visibility, layers)| shines(visibility, layers))
        {
            let color = exposed(lamp.color, lamp.intensity / (4.0 * PI * PI));
            let lamp = ppart::PointLight { position: place.translation(), color, range: lamp.range };
            keep_best(&mut lighting.points, lamp, |lamp| {
                lamp.color.element_sum() / (1.0 + lamp.position.distance_squared(eye.translation()))
            });
        }
        lighting
    }

    pub fn fog(&self, camera: Entity) -> Option<Fog> {
        let fog = self.fogs.get(camera).ok()?;
        let falloff = match fog.falloff {
            FogFalloff::Linear { start, end } => Falloff::Linear(start, end),
            FogFalloff::Exponential { density } => Falloff::Exponential(density),
            FogFalloff::ExponentialSquared { density } => Falloff::ExponentialSquared(density),
            FogFalloff::Atmospheric { extinction, inscattering } => {
                Falloff::Atmospheric(extinction, inscattering)
            }
        };
        Some(Fog { color: fog.color.to_linear().to_vec4(), falloff })
    }
}

/// Gives every 3D camera a depth prepass, once a file with `soft_depth` has loaded.
pub(super) fn ask_for_depth(
    mut commands: Commands,
    mut events: MessageReader<AssetEvent<ParticleAsset>>,
    assets: Res<Assets<ParticleAsset>>,
    cameras: Query<Entity, (With<Camera3d>, Without<DepthPrepass>)>,
    mut is_needed: Local<bool>,
) {
    let loaded =
        events.read().filter_map(|event| ParticleAsset::loaded(event, &assets)?.get(Dimension::Three));
    *is_needed |= loaded.flat_map(ppart::Asset::looks).filter(|look| look.soft_depth > 0.0).count() > 0;
    for camera in cameras.iter().filter(|_| *is_needed) {
        commands.entity(camera).try_insert(DepthPrepass);
    }
}
