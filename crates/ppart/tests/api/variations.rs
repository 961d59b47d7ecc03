//! Numbered variations of a profile and of an effect.

use std::collections::HashSet;

use ppart::{Asset, Playing, variation_seed};

use crate::*;

const PROFILE: &str = "lifetime = 9\nx = rand";

fn both() -> [Asset; 2] {
    let effect = blocks("3D", &[("Only", &format!("profile = {{\n{PROFILE}\n}}"))]);
    [
        Asset::Profile(PROFILE.parse().unwrap()),
        Asset::Effect(Compiler::new().compile_effect("a.peffect", effect).unwrap()),
    ]
}

/// The values of `rand` in the first quarter of a second.
fn draws(mut playing: Playing) -> Vec<u32> {
    playing.advance(0.249).unwrap();
    playing
        .frames()
        .flat_map(|frame| frame.instances)
        .map(|instance| instance.position[0].to_bits())
        .collect()
}

#[test]
fn a_variation_repeats_and_the_first_is_the_files_own() {
    for asset in both() {
        let variation = |number| draws(asset.play_variation(number).unwrap());
        assert_eq!(variation(0), draws(asset.play().unwrap()));
        assert_eq!(variation(7), variation(7));
    }
}

#[test]
fn neighbouring_variations_share_no_draws() {
    for asset in both() {
        let all: Vec<u32> = (0..8).flat_map(|number| draws(asset.play_variation(number).unwrap())).collect();
        assert_eq!((all.len(), all.iter().collect::<HashSet<_>>().len()), (8 * 64, 8 * 64));
    }
    // Neighbouring seeds, by contrast, give the same values in another order.
    let seeded = |seed| HashSet::<u32>::from_iter(draws(emitter(PROFILE, settings().seed(seed)).into()));
    assert_eq!(seeded(1), seeded(2));
}

#[test]
fn a_profiles_variation_builds_on_the_seed_in_its_settings() {
    let profile: Profile = PROFILE.parse().unwrap();
    let emitter = profile.play_variation(settings().seed(40), 3).unwrap();
    assert_eq!(emitter.settings().seed, variation_seed(3).wrapping_add(40));
}
