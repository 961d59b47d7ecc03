//! Collisions and deaths as messages.

use bevy::prelude::*;
use bevy_ppart::{
    DespawnWhenFinished, ParticleCollided, ParticleDied, Particles3d, Playback, ProfileSettings,
    ppart::{Burst, EmitterSettings},
};

use crate::{Game, effect};

const DROPS: &str = "burst = { count = 3 }
profile = { lifetime = 0.8, origin = (0, 1, 0), velocity = (0, -4, 0), collide = plane((0, 1, 0), 0), bounce = 1 }";

#[test]
fn each_collision_and_death_is_written_once_with_its_entity_and_emitter() {
    let text = effect(3, &format!("events = true\n{DROPS}")).replace("A]", "Drops]") + &effect(3, DROPS);
    let mut game = Game::new(&[("a.peffect", &text)]);
    game.record::<ParticleCollided>();
    game.record::<ParticleDied>();
    let place = Transform::from_xyz(7.0, 0.0, 0.0);
    let entity = game.start((Particles3d(game.load("a.peffect")), place, DespawnWhenFinished));
    game.until(|game| game.player(entity).playing().unwrap().events().count() > 0);
    game.insert(entity, Playback::default().paused(true));
    game.frames(3);
    game.insert(entity, Playback::default());
    game.until(|game| !game.exists(entity));

    let (collisions, deaths) = (game.take::<ParticleCollided>(), game.take::<ParticleDied>());
    assert_eq!((collisions.len(), deaths.len()), (3, 3));
    for hit in collisions {
        assert_eq!((hit.entity, &*hit.emitter), (entity, "Drops"));
        assert!(hit.position.abs_diff_eq(Vec3::X * 7.0, 0.1) && hit.velocity.y > 0.0, "{hit:?}");
    }
    assert!(deaths.iter().all(|death| death.entity == entity && (death.time - 0.8).abs() < 1e-3));
}

#[test]
fn a_lone_profile_reports_through_its_settings() {
    let mut game = Game::new(&[("a.ppart", "lifetime = 0.1")]);
    game.record::<ParticleDied>();
    let settings = ProfileSettings(EmitterSettings::bursting([Burst::new(2)]).events(true));
    game.start((Particles3d(game.load("a.ppart")), settings));
    game.frames(10);
    let deaths = game.take::<ParticleDied>();
    assert_eq!(deaths.iter().map(|death| &*death.emitter).collect::<Vec<_>>(), ["", ""]);
}
