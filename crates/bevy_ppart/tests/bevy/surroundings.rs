//! The game's own world and meshes, and files that name others.

use bevy::{
    ecs::system::SystemParam,
    mesh::{
        VertexAttributeValues,
        skinning::{SkinnedMesh, SkinnedMeshInverseBindposes},
    },
    prelude::*,
};
use bevy_ppart::{
    ParticleCollided, ParticleSource, ParticleWorldPlugin, Particles3d,
    ppart::{Hit, Segment, WorldQuery},
};

use crate::{Game, effect};

/// It stands across x.
#[derive(Component)]
struct Wall;

#[derive(SystemParam)]
struct Walls<'w, 's>(Query<'w, 's, (Entity, &'static GlobalTransform), With<Wall>>);

impl WorldQuery for Walls<'_, '_> {
    fn cast(&mut self, segments: &[Segment], hits: &mut [Option<Hit>]) {
        for (Segment { from, to }, hit) in segments.iter().zip(hits) {
            let mut walls = self.0.iter().map(|(entity, place)| (entity, place.translation().x));
            *hit = walls.find(|&(_, x)| from.x <= x && x < to.x).map(|(entity, x)| Hit {
                position: from.with_x(x),
                normal: Vec3::X,
                id: entity.to_bits(),
            });
        }
    }
}

#[test]
fn particles_bounce_off_the_games_world_and_say_what_they_struck() {
    let sparks = effect(
        3,
        "burst = { count = 2 }\ncollide = world\nevents = true\nprofile = { lifetime = 9, velocity = (4, 0, 0), bounce = 1 }",
    );
    let plain = effect(3, "burst = { count = 1 }\nprofile = { lifetime = 9, velocity = (4, 0, 0) }");
    let mut game = Game::with(&[("a.peffect", &sparks), ("b.peffect", &plain)], |app, assets| {
        app.add_plugins((MinimalPlugins, TransformPlugin, assets, ParticleWorldPlugin::<Walls>::default()));
    });
    game.record::<ParticleCollided>();
    let wall = game.spawn((Wall, Transform::from_xyz(6.0, 0.0, 0.0)));
    let sparks = game.start((Particles3d(game.load("a.peffect")), Transform::from_xyz(5.0, 0.0, 0.0)));
    game.frames(20);
    assert!((game.positions(sparks)[0].x - 3.0).abs() < 0.01, "{:?}", game.positions(sparks));
    let hits: Vec<_> = game.take::<ParticleCollided>().iter().map(|hit| (hit.surface, hit.normal)).collect();
    assert_eq!(hits, [(Some(wall.to_bits()), Vec3::NEG_X); 2]);

    let plain = game.start(Particles3d(game.load("b.peffect")));
    game.frames(20);
    assert!((game.positions(plain)[0].x - 4.0).abs() < 0.01);
}

const FROM_SOURCE: &str = "spawn_rate = 4000\nprofile = { source = game, lifetime = 0.04, origin = source_position + source_normal }";

fn with_mesh(mesh: Mesh) -> (Game, Handle<Mesh>) {
    let mut game = Game::with(&[("a.peffect", &effect(3, FROM_SOURCE))], |app, assets| {
        app.add_plugins((MinimalPlugins, TransformPlugin, assets))
            .init_asset::<Mesh>()
            .init_asset::<SkinnedMeshInverseBindposes>();
    });
    let mesh = game.app.world_mut().add_asset(mesh);
    (game, mesh)
}

#[track_caller]
fn assert_all(game: &mut Game, entity: Entity, holds: impl Fn(Vec3) -> bool) {
    game.frames(3);
    let places = game.positions(entity);
    assert!(places.len() > 100 && places.iter().all(|&place| holds(place)), "{places:?}");
}

#[test]
fn births_follow_a_mesh_through_its_changes_and_a_reload() {
    let (mut game, mesh) = with_mesh(Sphere::new(2.0).into());
    let entity = game.start((Particles3d(game.load("a.peffect")), ParticleSource(mesh.clone())));
    assert_all(&mut game, entity, |place| (place.length() - 3.0).abs() < 0.02);
    assert!(game.positions(entity).iter().sum::<Vec3>().length() < 100.0, "they are all around");

    game.app.world_mut().resource_mut::<Assets<Mesh>>().insert(&mesh, Sphere::new(4.0).into()).unwrap();
    assert_all(&mut game, entity, |place| (place.length() - 5.0).abs() < 0.04);
    game.save("a.peffect", effect(3, &FROM_SOURCE.replace('+', "-")));
    game.until(|game| game.positions(entity)[0].length() < 4.0);
    assert_all(&mut game, entity, |place| (place.length() - 3.0).abs() < 0.04);
    game.app.world_mut().entity_mut(entity).remove::<ParticleSource>();
    assert_all(&mut game, entity, |place| place == Vec3::NEG_Z);
}

#[test]
fn the_points_of_a_skinned_mesh_follow_its_joints() {
    let (mut game, mesh) = with_mesh(
        Mesh::from(Rectangle::new(1.0, 1.0))
            .with_inserted_attribute(
                Mesh::ATTRIBUTE_JOINT_INDEX,
                VertexAttributeValues::Uint16x4(vec![[0; 4]; 4]),
            )
            .with_inserted_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, vec![[1.0, 0.0, 0.0, 0.0]; 4]),
    );
    let joint = game.spawn(Transform::default());
    let inverse_bindposes =
        game.app.world_mut().add_asset(SkinnedMeshInverseBindposes::from(vec![Mat4::IDENTITY]));
    let body = game
        .spawn((SkinnedMesh { inverse_bindposes, joints: vec![joint] }, Transform::from_xyz(0.0, 9.0, 0.0)));
    let entity = game.start((Particles3d(game.load("a.peffect")), ParticleSource(mesh), ChildOf(body)));
    game.insert(
        joint,
        Transform::from_xyz(5.0, 0.0, 0.0).with_rotation(Quat::from_rotation_y(std::f32::consts::FRAC_PI_2)),
    );
    assert_all(&mut game, entity, |place| (place.x - 6.0).abs() < 1e-4 && place.y.abs() < 0.501);
}

#[test]
fn saving_a_file_that_a_nested_effect_imports_reloads_the_outer_one() {
    let inner = format!("import \"../lib/a.ppart\"\n{}", effect(3, "profile = { y = height() }"));
    let mut game = Game::new(&[
        ("a.peffect", "[In]\n[Effect]\nfile = \"parts/b.peffect\"\n[/Effect]\n[/In]"),
        ("parts/b.peffect", &inner),
        ("lib/a.ppart", "let height() = 2"),
    ]);
    let entity = game.start(Particles3d(game.load("a.peffect")));
    game.until(|game| game.positions(entity).last().is_some_and(|place| place.y == 2.0));
    game.save("lib/a.ppart", "let height() = 7");
    game.until(|game| game.positions(entity).last().is_some_and(|place| place.y == 7.0));
}
