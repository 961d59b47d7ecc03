//! Files that are missing, broken or given to the wrong component.

use bevy_ppart::{
    DespawnWhenFinished, Particles2d, Particles3d, ParticlesFinished, ProfileSettings, ppart::EmitterSettings,
};

use crate::{Game, effect, log};

#[test]
fn an_entity_that_cannot_start_finishes_once_and_says_why() {
    let mut game = Game::new(&[
        ("broken.ppart", "x = ("),
        ("lacking.peffect", &effect(3, "profile = \"absent.ppart\"")),
        ("good.ppart", ""),
    ]);
    game.record::<ParticlesFinished>();
    for (name, rate, reason) in [
        ("missing.peffect", 1.0, "not found"),
        ("broken.ppart", 1.0, "has errors"),
        ("lacking.peffect", 1.0, "cannot find"),
        ("good.ppart", -1.0, "zero or more"),
    ] {
        let bundle =
            (Particles3d(game.load(name)), ProfileSettings(EmitterSettings::default().spawn_rate(rate)));
        let (kept, gone) = (game.spawn(bundle.clone()), game.spawn((bundle, DespawnWhenFinished)));
        game.until(|game| !game.exists(gone));
        game.frames(5);
        let error = game.player(kept).error().unwrap();
        assert!(game.player(kept).is_finished() && error.contains(reason), "{name}: {error}");
        let finishes = game.take::<ParticlesFinished>();
        assert_eq!(finishes.len(), 2, "{name}");
        for entity in [kept, gone] {
            assert!(finishes.iter().any(|finish| finish.entity == entity && finish.failed), "{name}");
        }
    }
}

#[test]
fn mending_the_file_clears_the_failure_and_breaking_it_again_despawns_nothing() {
    let mut game = Game::new(&[("mended.ppart", "x = (")]);
    let entity = game.spawn(Particles3d(game.load("mended.ppart")));
    game.until(|game| game.player(entity).error().is_some());
    game.save("mended.ppart", "x = 1");
    game.until(|game| game.player(entity).is_playing());
    game.insert(entity, DespawnWhenFinished);
    game.save("mended.ppart", "x = oops");
    game.until(|_| !log::about("`oops`").is_empty());
    game.frames(3);
    assert!(game.player(entity).error().is_none() && !game.player(entity).is_finished());
}

#[test]
fn an_effect_for_the_other_kind_of_camera_is_warned_of_once() {
    let [solid, flat] = [3, 2].map(|dimensions| effect(dimensions, "profile = {}"));
    let mut game = Game::new(&[("solid.peffect", &solid), ("flat.peffect", &flat), ("either.ppart", "")]);
    let [solid, flat, either] = ["solid.peffect", "flat.peffect", "either.ppart"].map(|name| game.load(name));
    game.start(Particles3d(solid.clone()));
    game.start(Particles2d(flat.clone()));
    assert!(log::about("solid.peffect").is_empty() && log::about("flat.peffect").is_empty());
    for _ in 0..2 {
        game.start(Particles2d(solid.clone()));
        game.start(Particles3d(flat.clone()));
        game.start(Particles2d(either.clone()));
        game.start(Particles3d(either.clone()));
    }
    for (file, advice) in [("solid.peffect", "use `Particles3d`"), ("flat.peffect", "use `Particles2d`")] {
        let lines = log::about(file);
        assert!(lines.len() == 1 && lines[0].contains("WARN") && lines[0].ends_with(advice), "{lines:?}");
    }
    assert!(log::about("either.ppart").is_empty());
}

#[test]
fn settings_that_an_effect_cannot_take_are_warned_of() {
    let mut game = Game::new(&[("ignoring.peffect", &effect(3, "profile = {}"))]);
    let settings = EmitterSettings::default().tint([1.0, 0.0, 0.0, 1.0]);
    let entity = game.start((Particles3d(game.load("ignoring.peffect")), ProfileSettings(settings.clone())));
    assert!(log::about("ignoring.peffect").is_empty());
    game.insert(entity, ProfileSettings(settings.spawn_rate(5.0)));
    game.frames(3);
    let lines = log::about("ignoring.peffect");
    assert!(lines.len() == 1 && lines[0].contains("takes only `tint`"), "{lines:?}");
}
