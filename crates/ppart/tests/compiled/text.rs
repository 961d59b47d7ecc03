//! What this release builds from text.

use std::{fs, path::PathBuf};

use ppart::{Asset, Compiler, Dimension, Effect, Profile};

use crate::{checksum, fixture, round_trip};

#[test]
fn a_compiled_file_plays_as_its_text_does() {
    let folders =
        ["", "../pins", "../../examples/gallery"].map(|folder| fs::read_dir(fixture(folder)).unwrap());
    let files: Vec<PathBuf> = folders.into_iter().flatten().map(|entry| entry.unwrap().path()).collect();
    for file in files {
        let dimensions: &[Dimension] = match file.extension().and_then(|extension| extension.to_str()) {
            Some("ppart") => &[Dimension::Two, Dimension::Three],
            Some("peffect") => &[Dimension::Three],
            _ => continue,
        };
        for &dimension in dimensions {
            let asset = Compiler::new().dimension(dimension).load_asset(&file).unwrap();
            let (loaded, bytes) = round_trip(&asset);
            assert_eq!(checksum::of(&asset).unwrap(), checksum::of(&loaded).unwrap(), "{file:?}");
            assert!(round_trip(&loaded).1 == bytes, "{file:?}");
            // A `source` brings its pixels along.
            let pixels = if file.ends_with("logo.peffect") { 384 * 128 * 4 } else { 0 };
            assert!(bytes.len() < 40_000 + pixels, "{file:?}: {}", bytes.len());
        }
    }
}

#[test]
fn a_long_profile_is_stored_for_any_settings() {
    let profile: Profile = format!("x = life{}", " + life * 0.001".repeat(10_000)).parse().unwrap();
    let Asset::Profile(loaded) = round_trip(&Asset::Profile(profile.clone())).0 else {
        panic!("it is a profile")
    };
    let [from_text, from_file] = [profile, loaded].map(|profile| {
        let mut emitter = profile.emitter(checksum::settings(0b01_0111)).unwrap();
        emitter.advance(0.3).unwrap();
        emitter.instances().to_vec()
    });
    assert!(!from_text.is_empty());
    assert_eq!(from_text, from_file);
}

#[test]
fn a_profile_that_many_emitters_play_is_stored_once() {
    let size = |emitters| {
        let block = |index| {
            let emitter = "[ParticleEmitter3D]\nprofile = { x = noise(life) }\n[/ParticleEmitter3D]";
            format!("[Copy{index}]\n{emitter}\n[/Copy{index}]\n")
        };
        let effect =
            Compiler::new().compile_effect("a.peffect", (0..emitters).map(block).collect::<String>());
        round_trip(&Asset::Effect(effect.unwrap())).1.len()
    };
    assert!(size(5) < 2 * size(1));
}

#[test]
fn the_profile_of_a_sub_emitter_plays_alone_as_its_own_text_does() {
    let effect = Effect::load(fixture("everything.peffect")).unwrap();
    let from_effect = effect.play().unwrap().emitter("Child").unwrap().profile().clone();
    let text = "param mark = 0.5\nlifetime = 0.5\nrecycle = life > 0.3 and cycle == 0\n\
                width = mark + keep(rand)\nshape = soft\nsize_unit = world";
    let alone = Compiler::new().dimension(Dimension::Two).compile("a.ppart", text).unwrap();
    let [from_effect, alone] =
        [from_effect, alone].map(|profile| checksum::of(&Asset::Profile(profile)).unwrap());
    assert_eq!(from_effect, alone);
}
