//! Sparks bounce off the level's own meshes, and each hit leaves a mark that lies flat on the surface.

use bevy::{
    core_pipeline::tonemapping::Tonemapping, ecs::system::SystemParam,
    picking::mesh_picking::ray_cast::RayCastVisibility, post_process::bloom::Bloom, prelude::*,
};
use bevy_ppart::{
    DespawnWhenFinished, ParticleAsset, ParticleCollided, ParticleWorldPlugin, Particles3d, PpartPlugin,
    ppart::{Hit, Segment, WorldQuery},
};

// ANCHOR: world
#[derive(SystemParam)]
struct Level<'w, 's>(MeshRayCast<'w, 's>);

impl WorldQuery for Level<'_, '_> {
    fn cast(&mut self, segments: &[Segment], hits: &mut [Option<Hit>]) {
        let settings = MeshRayCastSettings::default().with_visibility(RayCastVisibility::Visible);
        for (segment, hit) in segments.iter().zip(hits) {
            let Ok((direction, length)) = Dir3::new_and_length(segment.to - segment.from) else { continue };
            let nearest = self.0.cast_ray(Ray3d::new(segment.from, direction), &settings).first();
            *hit = nearest.filter(|(_, met)| met.distance <= length).map(|(entity, met)| Hit {
                position: met.point,
                normal: met.normal,
                id: entity.to_bits(),
            });
        }
    }
}
// ANCHOR_END: world

#[derive(Component)]
struct Grinder;

#[derive(Resource)]
struct Scorch(Handle<ParticleAsset>);

fn main() -> AppExit {
    let assets = AssetPlugin { file_path: "../../examples".into(), ..default() };
    App::new()
        .add_plugins((DefaultPlugins.set(assets), PpartPlugin, ParticleWorldPlugin::<Level>::default()))
        .insert_resource(ClearColor(Color::srgb(0.05, 0.06, 0.09)))
        .add_systems(Startup, build_level)
        .add_systems(Update, (sweep, mark))
        .run()
}

fn build_level(
    mut commands: Commands,
    assets: Res<AssetServer>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    commands.spawn((
        Camera3d::default(),
        Tonemapping::AcesFitted,
        Bloom::NATURAL,
        Transform::from_xyz(-1.5, 3.0, 5.0).looking_at(Vec3::new(0.5, 0.6, 0.0), Vec3::Y),
    ));
    commands.spawn((
        DirectionalLight { illuminance: 1500.0, ..default() },
        Transform::from_xyz(-1.0, 3.0, 2.0).looking_at(Vec3::ZERO, Vec3::Y),
    ));
    let level = [
        (meshes.add(Plane3d::new(Vec3::Y, Vec2::splat(20.0))), Transform::default()),
        (meshes.add(Sphere::new(0.7).mesh().uv(24, 12)), Transform::from_xyz(1.0, 0.5, 1.1)),
        (
            meshes.add(Cuboid::new(0.3, 2.4, 2.0)),
            Transform::from_xyz(1.6, 0.8, -1.0).with_rotation(Quat::from_euler(
                EulerRot::YZX,
                0.5,
                -0.5,
                0.0,
            )),
        ),
    ];
    for ((mesh, place), hue) in level.into_iter().zip([220.0, 150.0, 20.0]) {
        commands.spawn((Mesh3d(mesh), MeshMaterial3d(materials.add(Color::hsl(hue, 0.25, 0.6))), place));
    }
    commands.insert_resource(Scorch(assets.load("scenes/scorch.peffect")));
    commands.spawn((
        Grinder,
        Particles3d(assets.load("scenes/grinder.peffect")),
        Transform::from_xyz(-1.5, 1.4, 0.0),
    ));
}

fn sweep(mut grinder: Single<&mut Transform, With<Grinder>>, time: Res<Time>) {
    grinder.rotation = Quat::from_rotation_y((time.elapsed_secs() * 1.3).sin() * 0.5);
}

fn mark(mut commands: Commands, mut hits: MessageReader<ParticleCollided>, scorch: Res<Scorch>) {
    for hit in hits.read() {
        let flat = Transform::from_translation(hit.position)
            .with_rotation(Quat::from_rotation_arc(Vec3::Y, hit.normal));
        commands.spawn((Particles3d(scorch.0.clone()), flat, DespawnWhenFinished));
    }
}
