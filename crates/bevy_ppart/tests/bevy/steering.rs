//! Tints, pauses, params, bursts and access to the player.

use bevy::prelude::*;
use bevy_ppart::{
    ParticleParams, ParticlePlayer, ParticleTint, Particles3d, Playback, ProfileSettings, ToPlace,
    ppart::EmitterSettings,
};

use crate::{Game, effect};

const WHITE: &str = "lifetime = 9, color = #ffffff";

/// A profile and an effect whose particles are white.
fn white_files() -> Game {
    Game::new(&[
        ("a.ppart", &WHITE.replace(", ", "\n")),
        ("a.peffect", &effect(3, &format!("profile = {{ {WHITE} }}"))),
    ])
}

#[test]
fn a_tint_colours_live_particles_and_removes_none() {
    let mut game = white_files();
    for name in ["a.ppart", "a.peffect"] {
        let entity = game.start((Particles3d(game.load(name)), ParticleTint(Color::srgb_u8(255, 128, 0))));
        assert_eq!(game.colors(entity), [[255, 128, 0, 255]], "{name}");
        game.frames(10);
        let mut after = |change: &dyn Fn(&mut EntityWorldMut<'_>)| {
            let before = game.player(entity).stats().live;
            change(&mut game.app.world_mut().entity_mut(entity));
            game.frames(1);
            assert!(game.player(entity).stats().live > before, "{name}");
            game.colors(entity)[0]
        };
        let no_red = ProfileSettings(EmitterSettings::default().tint([0.0, 1.0, 1.0, 1.0]));
        assert_eq!(after(&|entity| _ = entity.insert(no_red.clone())), [0, 128, 0, 255], "{name}");
        assert_eq!(after(&|entity| _ = entity.remove::<ParticleTint>()), [0, 255, 255, 255], "{name}");
        assert_eq!(after(&|entity| entity.get_mut::<ProfileSettings>().unwrap().tint = [1.0; 4]), [255; 4]);

        let through_the_player = |entity: &mut EntityWorldMut<'_>| {
            let mut player = entity.get_mut::<ParticlePlayer>().unwrap();
            player.playing_mut().unwrap().set_tint([0.0, 0.0, 1.0, 1.0]).unwrap();
            entity.insert(Playback::default());
        };
        assert_eq!(after(&through_the_player), [0, 0, 255, 255], "{name}");
    }
}

#[test]
fn it_can_start_paused() {
    let mut game = white_files();
    let entity = game.start((Particles3d(game.load("a.peffect")), Playback::default().paused(true)));
    let time = |game: &Game| game.player(entity).playing().unwrap().time();
    game.frames(5);
    assert_eq!(time(&game), 0.0);
    game.insert(entity, Playback::default());
    game.frames(1);
    assert_eq!(time(&game), 0.05);
}

#[test]
fn a_colour_in_any_space_is_a_param() {
    let mut game = Game::new(&[("a.ppart", "param team = #ffffff\nlifetime = 9\ncolor = team")]);
    let color = Color::srgba_u8(200, 100, 32, 128);
    let params = ParticleParams::default;
    for params in [
        params().with("team", color),
        params().with("team", color.to_linear()),
        params().with("team", Oklcha::from(color)),
    ] {
        let entity = game.start((Particles3d(game.load("a.ppart")), params));
        assert_eq!(game.colors(entity), [[200, 100, 32, 128]]);
    }
}

#[test]
fn a_burst_waits_for_the_file_and_is_at_this_frames_place() {
    let mut game = Game::new(&[("a.peffect", &effect(3, "spawn_rate = 0\nprofile = { lifetime = 9 }"))]);
    let entity = game.spawn((Particles3d(game.load("a.peffect")), Transform::from_translation(Vec3::X)));
    game.player_mut(entity).burst(2);
    game.until(|game| game.player(entity).is_playing());
    game.player_mut(entity).burst(1);
    game.insert(entity, Transform::from_translation(Vec3::Y));
    game.frames(1);
    assert_eq!(game.positions(entity), [Vec3::X, Vec3::X, Vec3::Y]);
}

#[test]
fn a_bevy_transform_is_a_place() {
    let mut game = Game::new(&[("a.ppart", "lifetime = 9\nx = 1")]);
    let silent = ProfileSettings(EmitterSettings::default().spawn_rate(0.0));
    let entity = game.start((Particles3d(game.load("a.ppart")), silent));
    let transform =
        Transform::from_xyz(0.0, 0.0, 5.0).with_rotation(Quat::from_rotation_z(90_f32.to_radians()));
    for place in [transform.to_place(), GlobalTransform::from(transform).to_place()] {
        let emitter = game.player_mut(entity).into_inner().emitter_mut().unwrap();
        emitter.teleport(place).unwrap();
        emitter.burst(1);
    }
    game.frames(1);
    let positions = game.positions(entity);
    assert!(
        positions.len() == 2 && positions.iter().all(|at| at.abs_diff_eq(Vec3::new(0.0, 1.0, 5.0), 1e-5))
    );
}

#[test]
fn the_player_can_be_read_without_changing_it() {
    let mut game = white_files();
    let [profile, effect] = ["a.ppart", "a.peffect"].map(|name| game.start(Particles3d(game.load(name))));
    let [profile, effect] = [profile, effect].map(|entity| game.player(entity));
    assert!(profile.effect().is_none() && effect.emitter().is_none());
    assert_eq!(profile.emitter().unwrap().settings().spawn_rate, 256.0);
    assert_eq!(effect.effect().unwrap().emitter("A").unwrap().name(), "A");
}
