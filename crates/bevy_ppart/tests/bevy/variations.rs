//! Which random values each entity plays.

use std::collections::HashSet;

use bevy::prelude::*;
use bevy_ppart::{
    NextVariation, Particles3d, Playback, ProfileSettings,
    ppart::{Asset, EmitterSettings, Playing},
};

use crate::{Game, effect};

fn game() -> Game {
    let effect = effect(3, "profile = \"a.ppart\"");
    Game::new(&[("a.ppart", "lifetime = 9\nx = rand"), ("a.peffect", &effect), ("a.scn", &effect)])
}

/// The values of `rand` in its first quarter of a second.
fn draws(playing: &Playing) -> Vec<u32> {
    let mut playing = playing.clone();
    playing.seek(0.249).unwrap();
    playing
        .frames()
        .flat_map(|frame| frame.instances)
        .map(|instance| instance.position[0].to_bits())
        .collect()
}

fn draws_of(game: &mut Game, name: &str, bundle: impl Bundle) -> Vec<u32> {
    let entity = game.start((Particles3d(game.load(name)), bundle));
    draws(game.player(entity).playing().unwrap())
}

#[test]
fn no_two_entities_share_a_draw() {
    let mut game = game();
    let all: Vec<u32> = ["a.ppart", "a.peffect"]
        .repeat(4)
        .into_iter()
        .flat_map(|name| draws_of(&mut game, name, ()))
        .collect();
    assert_eq!((all.len(), all.iter().collect::<HashSet<_>>().len()), (8 * 64, 8 * 64));
}

#[test]
fn the_same_spawns_give_the_same_variations_whichever_file_loads_first() {
    let names = ["a.ppart", "a.peffect", "a.ppart"];
    let mut in_turn = game();
    let expected = names.map(|name| draws_of(&mut in_turn, name, ()));

    let mut at_once = game();
    draws_of(&mut at_once, "a.peffect", ());
    at_once.app.insert_resource(NextVariation::default());
    let entities = names.map(|name| at_once.spawn(Particles3d(at_once.load(name))));
    at_once.until(|game| entities.iter().all(|&entity| game.player(entity).is_playing()));
    at_once.insert(entities[0], Playback::default().speed(2.0));
    at_once.frames(1);
    assert_eq!(entities.map(|entity| draws(at_once.player(entity).playing().unwrap())), expected);
}

#[test]
fn a_given_seed_and_a_perro_scene_play_as_they_do_outside_bevy() {
    let mut game = game();
    let [profile, effect, scene] =
        ["a.ppart", "a.peffect", "a.scn"].map(|name| Asset::load(game.folder.path().join(name)).unwrap());
    let own = Playback::default().seed(0);
    assert_eq!(draws_of(&mut game, "a.ppart", own), draws(&profile.play().unwrap()));
    assert_eq!(draws_of(&mut game, "a.peffect", own), draws(&effect.play().unwrap()));
    assert_eq!(draws_of(&mut game, "a.scn", ()), draws(&scene.play().unwrap()));

    let settings = EmitterSettings::default().seed(77);
    let expected = draws(&profile.play_with(settings.clone()).unwrap());
    assert_eq!(draws_of(&mut game, "a.ppart", ProfileSettings(settings)), expected);
    let mut seeded = effect.play().unwrap();
    seeded.set_seed(5);
    assert_eq!(draws_of(&mut game, "a.peffect", own.seed(5)), draws(&seeded));
}
