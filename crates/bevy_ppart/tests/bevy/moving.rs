//! Teleports, and the place that an entity's matrix gives its emitter.

use bevy::{math::Affine3A, prelude::*};
use bevy_ppart::{Particles2d, Particles3d, Teleported, ppart};

use crate::Game;

fn place(game: &Game, entity: Entity) -> ppart::Transform {
    game.player(entity).playing().unwrap().transform()
}

fn matrix(place: ppart::Transform) -> Affine3A {
    Affine3A::from_scale_rotation_translation(place.scale, place.rotation, place.position)
}

#[test]
fn a_teleport_of_the_entity_or_an_ancestor_leaves_nothing_along_the_way() {
    let mut game = Game::new(&[("a.ppart", "lifetime = 9")]);
    let root = game.spawn(Transform::default());
    let parent = game.spawn((Transform::default(), ChildOf(root)));
    let entity = game.start((Particles3d(game.load("a.ppart")), ChildOf(parent)));
    let between = |game: &Game| game.positions(entity).iter().filter(|at| at.x % 10.0 != 0.0).count();
    for moved in [entity, root] {
        game.insert(moved, (Transform::from_xyz(10.0, 0.0, 0.0), Teleported));
        game.frames(1);
        assert!(between(&game) == 0 && game.app.world().get::<Teleported>(moved).is_none());
    }
    assert_eq!(game.positions(entity).last().unwrap().x, 20.0);
    game.insert(root, Transform::default());
    game.frames(1);
    assert!(between(&game) > 10, "an ordinary move spreads its births");
}

#[test]
fn the_emitter_has_its_entitys_matrix_whatever_is_mirrored_or_scaled_to_nothing() {
    let mut game = Game::new(&[("a.ppart", "lifetime = 0.01")]);
    let entity = game.start(Particles3d(game.load("a.ppart")));
    let rotation = Quat::from_euler(EulerRot::XYZ, 0.4, 1.9, -0.8);
    let factors = [2.0, -3.0, 0.0];
    for scale in (0..27).map(|case| Vec3::from([1, 3, 9].map(|step| factors[case / step % 3]))) {
        let transform = Transform {
            translation: Vec3::ONE,
            rotation: rotation * rotation * Quat::from_rotation_x(scale.y),
            scale,
        };
        game.insert(entity, transform);
        game.frames(1);
        assert!(matrix(place(&game, entity)).abs_diff_eq(transform.compute_affine(), 1e-4), "{scale}");
    }
    for scale in [Vec3::ONE, Vec3::splat(0.3)] {
        game.insert(entity, Transform::from_rotation(rotation).with_scale(scale));
        game.frames(1);
        let found = place(&game, entity).scale;
        assert!(found == Vec3::splat(found.x) && (found.x == 1.0) == (scale.x == 1.0), "{found}");
    }
}

#[test]
fn a_flip_does_not_turn_the_emitter() {
    let mut game = Game::new(&[("a.ppart", "lifetime = 0.01")]);
    let aim = Transform::from_rotation(Quat::from_rotation_z(2.0));
    let entity = game.start((Particles2d(game.load("a.ppart")), aim));
    for scale in [[1.0, -1.0, 1.0], [1.0; 3], [-1.0, 1.0, 1.0], [1.0; 3], [2.0, -2.0, 0.0], [1.0, 1.0, -1.0]]
    {
        game.insert(entity, aim.with_scale(scale.into()));
        game.frames(1);
        let place = place(&game, entity);
        assert!(place.rotation.dot(aim.rotation).abs() > 0.9999, "{scale:?}");
        assert!(place.scale.xy().abs_diff_eq(Vec3::from(scale).xy(), 1e-5), "{scale:?}");
    }
}

#[test]
fn in_2d_a_half_turn_about_y_is_a_mirror() {
    let mut game = Game::new(&[("a.ppart", "lifetime = 0.01")]);
    let turned = Transform::from_rotation(Quat::from_rotation_y(std::f32::consts::PI));
    let entity = game.start((Particles2d(game.load("a.ppart")), turned));
    let place = place(&game, entity);
    assert_eq!((place.scale, place.rotation), (Vec3::new(-1.0, 1.0, 1.0), Quat::IDENTITY));
}
