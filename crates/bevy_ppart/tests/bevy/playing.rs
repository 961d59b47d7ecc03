//! Loading, reloading, time, transforms and finishing.

use bevy::{ecs::reflect::AppTypeRegistry, prelude::*, reflect::GetPath};
use bevy_ppart::{
    DespawnWhenFinished, ParticleAsset, ParticleParams, ParticlePlayer, Particles2d, Particles3d,
    ParticlesFinished, Playback, ProfileSettings,
    ppart::{Asset, Dimension, EmitterSettings},
};

use crate::{Game, LEAF, effect};

const FLASH: &str = "burst = { count = 5 }\nprofile = { lifetime = 0.02 }";

fn error(game: &Game, handle: &Handle<ParticleAsset>) -> Option<String> {
    Some(game.app.world().resource::<Assets<ParticleAsset>>().get(handle)?.error(Dimension::Three)?.into())
}

#[test]
fn each_kind_of_file_loads_with_what_it_names() {
    let mut game = Game::new(&[
        ("fx/parts/leaf.ppart", "texture = \"../../art/leaf #1.png\"\nx = 1\nz = 2"),
        ("fx/fall.peffect", &effect(3, "profile = \"res://fx/parts/leaf.ppart\"")),
    ]);
    game.save("art/leaf #1.png", LEAF);
    let [text, compiled] = ["fx/parts/leaf.ppart", "leaf.ppartb"].map(|name| game.folder.path().join(name));
    game.save("leaf.ppartb", Asset::load(text).unwrap().to_compiled(compiled).unwrap());
    for name in ["fx/parts/leaf.ppart", "fx/fall.peffect", "leaf.ppartb"] {
        let entity = game.start(Particles3d(game.load(name)));
        assert_eq!(game.positions(entity), [Vec3::new(1.0, 0.0, 2.0)], "{name}");
    }
    let flat = game.start(Particles2d(game.load("fx/parts/leaf.ppart")));
    assert_eq!(game.positions(flat), [Vec3::X]);
}

#[test]
fn saving_updates_what_plays_and_a_broken_edit_keeps_the_last_good_version() {
    let mut game = Game::new(&[
        ("a.peffect", &effect(3, "profile = \"b.ppart\"")),
        ("b.ppart", "param lift = 0\nx = 1\ny = lift"),
    ]);
    let handle = game.load("a.peffect");
    let entity = game.start((Particles3d(handle.clone()), ParticleParams::default()));
    game.frames(40);
    let births = game.player(entity).stats().births;

    game.save("b.ppart", "x = 2");
    game.until(|game| game.positions(entity)[0].x == 2.0);
    assert!(game.player(entity).stats().births > births, "it goes on from where it was");

    game.save("b.ppart", "x = 3\nlifetime_mn = 1");
    game.until(|game| error(game, &handle).is_some());
    assert!(error(&game, &handle).unwrap().contains("did you mean `lifetime_min`"));
    let later = game.start(Particles3d(handle.clone()));
    assert_eq!([entity, later].map(|entity| game.positions(entity)[0].x), [2.0; 2]);

    game.save("b.ppart", "x = 4");
    game.until(|game| game.positions(later)[0].x == 4.0);
    assert_eq!((game.positions(entity)[0].x, error(&game, &handle)), (4.0, None));
}

#[test]
fn an_effect_that_was_broken_from_the_start_plays_once_its_profile_is_mended() {
    let mut game = Game::new(&[("a.peffect", &effect(3, "profile = \"b.ppart\"")), ("b.ppart", "x = (")]);
    let handle = game.load("a.peffect");
    let entity = game.spawn(Particles3d(handle.clone()));
    game.until(|game| error(game, &handle).is_some());
    assert!(!game.player(entity).is_playing());
    game.save("b.ppart", "x = 1");
    game.until(|game| game.player(entity).is_playing());
}

#[test]
fn a_file_cannot_name_one_outside_the_assets() {
    let mut game = Game::new(&[("b.ppart", "x = 1")]);
    let outside = game.folder.path().join("b.ppart").display().to_string().replace('\\', "/");
    game.save("a.peffect", effect(3, &format!("profile = \"{outside}\"")));
    let handle = game.load("a.peffect");
    game.until(|game| error(game, &handle).is_some_and(|error| error.contains("cannot find")));
}

#[derive(Resource, Default)]
struct Finishes(Vec<Entity>);

#[test]
fn a_one_shot_that_is_spawned_before_its_file_loads_fires_in_place_and_finishes_once() {
    let mut game = Game::new(&[("flash.peffect", &effect(3, FLASH))]);
    game.app.init_resource::<Finishes>();
    game.app.add_observer(|finished: On<ParticlesFinished>, mut all: ResMut<Finishes>| {
        all.0.push(finished.entity)
    });
    let parent = game.spawn(Transform::from_xyz(10.0, 0.0, 0.0).with_scale(Vec3::splat(2.0)));
    let place = (Transform::from_xyz(0.0, 1.0, 0.0), ChildOf(parent));
    let kept = game.start((Particles3d(game.load("flash.peffect")), place.clone()));
    assert_eq!(game.positions(kept), [Vec3::new(10.0, 2.0, 0.0); 5]);

    // Now the file is there, so this one's very first frame has births.
    let gone = game.spawn((Particles3d(game.load("flash.peffect")), place, DespawnWhenFinished));
    game.frames(1);
    assert_eq!(game.positions(gone), [Vec3::new(10.0, 2.0, 0.0); 5]);
    game.frames(1);
    let messages = game.app.world().resource::<Messages<ParticlesFinished>>();
    assert_eq!(messages.iter_current_update_messages().last().map(|message| message.entity), Some(gone));
    game.frames(5);
    assert_eq!(game.app.world().resource::<Finishes>().0, [kept, gone]);
    assert!(game.player(kept).is_finished() && game.app.world().get_entity(gone).is_err());

    game.app.world_mut().get_mut::<ParticlePlayer>(kept).unwrap().restart();
    game.frames(1);
    assert_eq!(game.positions(kept).len(), 5);
    let mut player = game.app.world_mut().get_mut::<ParticlePlayer>(kept).unwrap();
    assert!(player.emitter_mut().is_none());
    player.effect_mut().unwrap().clear();
    assert!(game.positions(kept).is_empty());
}

#[test]
fn one_that_is_stopped_before_its_file_loads_finishes() {
    let mut game = Game::new(&[("a.ppart", "")]);
    let entity = game.spawn((Particles3d(game.load("a.ppart")), DespawnWhenFinished));
    game.app.world_mut().get_mut::<ParticlePlayer>(entity).unwrap().stop();
    game.until(|game| game.app.world().get_entity(entity).is_err());
}

#[test]
fn it_follows_virtual_time_and_its_components() {
    let mut game =
        Game::new(&[("a.ppart", "param lift = 1\nlifetime = 99\nx = life\ny = lift"), ("b.ppart", "z = 7")]);
    let settings = ProfileSettings(EmitterSettings::default().spawn_rate(0.01));
    let entity = game.start((
        Particles3d(game.load("a.ppart")),
        settings,
        ParticleParams::default().with("lift", 2.0),
    ));
    let mut after = |change: &dyn Fn(&mut World)| {
        change(game.app.world_mut());
        game.frames(10);
        let positions = game.positions(entity);
        (positions.len(), (positions[0] * 100.0).round() / 100.0)
    };
    assert_eq!(after(&|_| {}), (1, Vec3::new(0.5, 2.0, 0.0)));
    assert_eq!(after(&|world| world.resource_mut::<Time<Virtual>>().set_relative_speed(2.0)).1.x, 1.5);
    assert_eq!(after(&|world| world.get_mut::<Playback>(entity).unwrap().speed = 0.25).1.x, 1.75);
    assert_eq!(after(&|world| world.resource_mut::<Time<Virtual>>().pause()).1.x, 1.75);
    // A name that the file lacks is logged, and the others still apply.
    let params = ParticleParams::default().with("a_typo", 1.0).with("lift", 5.0);
    assert_eq!(
        after(&|world| _ = world.entity_mut(entity).insert(params.clone())).1,
        Vec3::new(1.75, 5.0, 0.0)
    );
    assert_eq!(after(&|world| world.resource_mut::<Time<Virtual>>().unpause()).1.x, 2.0);
    assert_eq!(
        after(&|world| world.get_mut::<ProfileSettings>(entity).unwrap().spawn_rate = 42.0),
        (11, Vec3::new(2.25, 5.0, 0.0))
    );

    assert_eq!(after(&|world| _ = world.entity_mut(entity).insert(ParticleParams::default())).1.y, 1.0);

    let other = Particles3d(game.load("b.ppart"));
    game.app.world_mut().entity_mut(entity).insert(other);
    game.until(|game| game.positions(entity) == [Vec3::Z * 7.0]);
    game.app.world_mut().entity_mut(entity).remove::<Particles3d>();
    game.frames(1);
    assert!(!game.player(entity).is_playing());
}

#[test]
fn a_transform_that_is_scaled_to_nothing_or_not_finite_does_no_harm() {
    let mut game = Game::new(&[("a.ppart", "lifetime = 0.01")]);
    let entity = game.start((
        Particles3d(game.load("a.ppart")),
        Transform::from_xyz(1.0, 2.0, 3.0).with_scale(Vec3::ZERO),
    ));
    game.app.world_mut().entity_mut(entity).insert(Transform::from_xyz(f32::NAN, 0.0, 0.0));
    game.frames(2);
    assert_eq!(game.positions(entity)[0], Vec3::new(1.0, 2.0, 3.0));
}

#[test]
fn components_can_be_edited_through_reflection() {
    let mut game = Game::new(&[("a.ppart", "")]);
    let entity = game.start(Particles3d(game.load("a.ppart")));
    let registry = game.app.world().resource::<AppTypeRegistry>().clone();
    let registry = registry.read();
    let component =
        |name| registry.get_with_short_type_path(name).unwrap().data::<ReflectComponent>().unwrap();
    for name in ["Particles3d", "ParticleParams"] {
        assert!(component(name).contains(game.app.world().entity(entity)));
    }
    let mut playback = component("Playback").reflect_mut(game.app.world_mut().entity_mut(entity)).unwrap();
    *playback.path_mut("paused").unwrap() = true;
    game.frames(3);
    assert_eq!(game.positions(entity).len(), 1);
}
