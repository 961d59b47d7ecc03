//! Files that earlier releases wrote, which are never to be made again, play as they did.
//!
//! `UPDATE_PINS=1` writes their checksums again, for a change to the simulation that is meant to move particles.

use std::{env, fs};

use ppart::{Asset, Effect, Error, Profile};

use crate::{checksum, fixture, round_trip};

/// The path of each from `fixtures/compiled`.
fn names() -> Vec<String> {
    let mut names = Vec::new();
    for folder in ["", "v1/", "v2/"] {
        let files = fs::read_dir(fixture(folder)).unwrap().map(|entry| entry.unwrap().file_name());
        names.extend(files.map(|file| format!("{folder}{}", file.display())));
    }
    names.retain(|name| name.ends_with(".ppartb"));
    names.sort();
    names
}

#[test]
fn each_plays_as_it_did() {
    let line = |name: &String| {
        let asset = Asset::load(fixture(name)).unwrap();
        format!("{name} {:016x}\n", checksum::of(&asset).unwrap())
    };
    let fresh: String = names().iter().map(line).collect();
    if env::var_os("UPDATE_PINS").is_some() {
        return fs::write(fixture("pins.txt"), fresh).unwrap();
    }
    let stored = fs::read_to_string(fixture("pins.txt")).unwrap();
    let differing: Vec<_> = stored.lines().zip(fresh.lines()).filter(|(old, new)| old != new).collect();
    assert_eq!(differing, []);
    assert_eq!(stored.lines().count(), fresh.lines().count());
}

#[test]
fn each_can_be_saved_again() {
    for name in names() {
        let asset = Asset::load(fixture(&name)).unwrap();
        assert_eq!(checksum::of(&round_trip(&asset).0).unwrap(), checksum::of(&asset).unwrap(), "{name}");
    }
}

#[test]
fn an_effect_finds_its_images_and_is_no_profile() {
    for name in ["everything.v1.ppartb", "v2/everything.ppartb"] {
        let effect = Effect::load(fixture(name)).unwrap();
        assert!(effect.play().unwrap().emitter("Parent").unwrap().look().images[0].is_file());
        assert!(matches!(Profile::load(fixture(name)), Err(Error::WrongKind { .. })));
    }
}
