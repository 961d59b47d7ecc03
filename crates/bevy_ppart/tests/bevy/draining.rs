//! Particles that outlive their entity.

use bevy::prelude::*;
use bevy_ppart::{
    DrainWhenDespawned, Draining, ParticleParams, ParticleTint, Particles3d, ParticlesFinished, Playback,
};

use crate::{Game, effect};

pub fn heirs(game: &mut Game) -> Vec<(Entity, Entity)> {
    let world = game.app.world_mut();
    world.query::<(Entity, &Draining)>().iter(world).map(|(heir, draining)| (heir, draining.source)).collect()
}

#[test]
fn smoke_outlives_its_rocket_as_if_it_had_been_stopped() {
    let smoke = "param lift = 0\nlifetime = 1\ncolor = #ffffff\nx = rand\ny = lift * life";
    let mut game = Game::new(&[("smoke.ppart", smoke)]);
    game.record::<ParticlesFinished>();
    let rockets = [(); 2].map(|()| game.spawn(Transform::from_xyz(5.0, 0.0, 0.0)));
    let handle = game.load("smoke.ppart");
    let [drained, stopped] = rockets.map(|rocket| {
        let look = (ParticleParams::default().with("lift", 2.0), ParticleTint(Color::srgb(1.0, 0.0, 0.0)));
        game.app.insert_resource(bevy_ppart::NextVariation(9));
        game.spawn((Particles3d(handle.clone()), look, DrainWhenDespawned, ChildOf(rocket)))
    });
    drop(handle);
    game.until(|game| game.player(drained).is_playing());
    game.frames(10);

    game.app.world_mut().despawn(rockets[0]);
    game.player_mut(stopped).stop();
    game.frames(1);
    let [(heir, source)] = heirs(&mut game)[..] else { panic!("there should be one") };
    assert!(source == drained && !game.exists(drained) && game.positions(heir).len() > 100);
    while game.exists(heir) {
        assert_eq!(
            (game.positions(heir), game.colors(heir)),
            (game.positions(stopped), game.colors(stopped))
        );
        assert!(!game.player(stopped).is_finished());
        game.frames(1);
    }
    assert!(game.take::<ParticlesFinished>().iter().any(|finish| finish.entity == heir && !finish.failed));
}

#[test]
fn what_would_never_end_is_drained_too() {
    let endless = effect(3, "burst = { count = 3 }\nprofile = { lifetime = forever }");
    let mut game = Game::new(&[("endless.peffect", &endless), ("a.ppart", "lifetime = 0.5")]);
    let playback = Playback::default();
    for (name, playback) in [("endless.peffect", playback), ("a.ppart", playback.paused(true).speed(0.0))] {
        let entity = game.start((Particles3d(game.load(name)), playback, DrainWhenDespawned));
        game.app.world_mut().despawn(entity);
        game.frames(2);
        assert_eq!(heirs(&mut game).len(), 1, "{name}");
        game.frames(25);
        assert_eq!(heirs(&mut game), [], "{name}");
    }
}

#[test]
fn nothing_is_left_by_one_that_has_finished_or_never_started() {
    let mut game =
        Game::new(&[("a.peffect", &effect(3, "burst = { count = 1 }\nprofile = { lifetime = 0.01 }"))]);
    let finished = game.start((Particles3d(game.load("a.peffect")), DrainWhenDespawned));
    game.frames(2);
    let unstarted = game.spawn((Particles3d(game.load("a.peffect")), DrainWhenDespawned));
    let bare = game.spawn(DrainWhenDespawned);
    for entity in [finished, unstarted, bare] {
        game.app.world_mut().despawn(entity);
        assert_eq!(heirs(&mut game), []);
    }
}
