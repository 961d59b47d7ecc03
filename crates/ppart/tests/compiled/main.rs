//! Compiled files. These tests also run without the `compiler` feature.

mod checksum;
mod frozen;

use std::fs;

use ppart::{Asset, Backend, Effect, EmitterSettings, Error, Profile, Space, glam::Vec3};
use ppart_asset::compiled::{seal, unseal};

fn fixture(name: &str) -> String {
    format!("{}/../../fixtures/compiled/{name}", env!("CARGO_MANIFEST_DIR"))
}

fn busy_settings() -> EmitterSettings {
    EmitterSettings::default().spawn_rate(4.0).gravity(Vec3::NEG_Y).space(Space::Local).events(true)
}

/// A frame of an asset, and whatever else a game can read of it.
fn play(asset: &Asset, time: f64) -> Result<String, Error> {
    Ok(match asset {
        Asset::Effect(effect) => {
            let mut player = effect.play()?;
            (0..3).try_for_each(|_| player.advance(time / 3.0))?;
            let rest = player.emitters().map(|emitter| {
                let mut look = emitter.look().clone();
                look.images
                    .iter_mut()
                    .for_each(|image| *image = image.file_name().unwrap_or_default().into());
                format!(
                    "\n{:?}\n{look:?}\n{:?} {:?}\n",
                    emitter.settings(),
                    emitter.trails().first(),
                    emitter.events().first()
                )
            });
            player.snapshot() + &rest.collect::<String>()
        }
        Asset::Profile(profile) => {
            let frame = |settings| {
                profile
                    .emitter(settings)
                    .and_then(|mut emitter| emitter.seek(time).map(|()| emitter.snapshot()))
            };
            frame(EmitterSettings::default().spawn_rate(4.0))? + &frame(busy_settings())?
        }
    })
}

/// These files were written by the first release, and are never to be made again.
#[test]
fn files_of_version_1_play_as_they_did() {
    let effect = Effect::load(fixture("everything.v1.ppartb")).unwrap();
    assert!(effect.play().unwrap().emitter("Parent").unwrap().look().images[0].is_file());
    insta::assert_snapshot!("effect", play(&Asset::Effect(effect), 1.2).unwrap());
    insta::assert_snapshot!(
        "profile",
        play(&Asset::Profile(Profile::load(fixture("torch.v1.ppartb")).unwrap()), 1.2).unwrap()
    );
    assert!(matches!(Profile::load(fixture("everything.v1.ppartb")), Err(Error::WrongKind { .. })));
}

fn refusal(bytes: &[u8]) -> String {
    Asset::from_compiled("a.ppartb", bytes, Backend::Vm).unwrap_err().to_string()
}

#[test]
fn a_short_or_damaged_or_newer_file_is_a_clear_error() {
    let bytes = fs::read(fixture("everything.v1.ppartb")).unwrap();
    assert!((0..bytes.len()).step_by(7).all(|length| refusal(&bytes[..length]).contains("cut short")));
    for index in 16..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[index] ^= 1 << (index % 8);
        assert!(refusal(&damaged).contains("checksum"), "{index}");
    }
    assert!(refusal(&[&bytes[..8], &[2], &bytes[9..]].concat()).contains("version 2"));
    assert!(refusal(&[&bytes[..4], &bytes[5..]].concat()).contains("line endings"));
    assert!(refusal(b"size = 4").contains("not a compiled file"));
}

#[test]
fn a_forged_file_plays_or_is_refused() {
    let (mut state, mut played) = (1_u32, 0);
    let mut draw = |below: usize| {
        state = state.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
        (state >> 8) as usize % below
    };
    for (name, cases) in [("everything.v1.ppartb", 4000), ("torch.v1.ppartb", 150)] {
        let bytes = fs::read(fixture(name)).unwrap();
        for case in 0..cases {
            let mut contents = unseal(&bytes).unwrap().to_vec();
            // The plan is at the start, and the facts are at the end.
            let index = [draw(contents.len()), draw(500), contents.len() - 1 - draw(400)][case % 3];
            contents[index] = [0, 1, 127, 255, contents[index].wrapping_add(1), draw(256) as u8][draw(6)];
            let backend = if case % 100 == 0 && cfg!(feature = "jit") { Backend::Jit } else { Backend::Vm };
            played += usize::from(
                Asset::from_compiled(name, &seal(true, &contents), backend)
                    .and_then(|asset| play(&asset, 0.7))
                    .is_ok(),
            );
        }
    }
    assert!((500..3500).contains(&played), "{played}");
}

#[cfg(feature = "compiler")]
#[test]
fn a_compiled_file_plays_as_its_text_does() {
    for name in [
        "everything.peffect",
        "../bench/vortex.ppart",
        "../bench/attractor.ppart",
        "../../examples/gallery/fireworks.peffect",
    ] {
        let (asset, elsewhere) = (Asset::load(fixture(name)).unwrap(), fixture("../out/a.ppartb"));
        let bytes = asset.to_compiled(&elsewhere).unwrap();
        let loaded = Asset::from_compiled(&elsewhere, &bytes, Backend::Auto).unwrap();
        assert_eq!(play(&asset, 1.9).unwrap(), play(&loaded, 1.9).unwrap());
        assert!(
            loaded.to_compiled(&elsewhere).unwrap() == bytes && bytes.len() < 40_000,
            "{name}: {}",
            bytes.len()
        );
    }
}
