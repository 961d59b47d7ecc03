//! The code on the book's page "Using it in a game".

use std::{fs, path::Path};

use ppart::{Asset, Compiler, Effect, Error, EventKind, Player, Playing, glam::Vec3};

// ANCHOR: events
fn play_impact_sounds(player: &Player, mut play_sound: impl FnMut(Vec3, f32)) {
    for (_emitter_name, event) in player.events() {
        if event.kind == EventKind::Collision {
            let speed_into_surface = -event.velocity_before.dot(event.normal);
            play_sound(event.position, speed_into_surface);
        }
    }
}
// ANCHOR_END: events

#[test]
fn a_particle_that_strikes_the_floor_makes_one_sound() -> Result<(), Error> {
    let text = "
        [Drop]
            [ParticleEmitter3D]
                burst = { count = 1 }
                collide = plane((0, 1, 0), 0)
                events = true
                profile = { lifetime = 0.75, origin = (0, 1, 0), velocity = (0, -2, 0) }
            [/ParticleEmitter3D]
        [/Drop]";
    let mut player = Compiler::new().compile_effect("drop.peffect", text)?.play()?;
    let mut sounds = Vec::new();
    while !player.is_finished() {
        player.advance(1.0 / 60.0)?;
        play_impact_sounds(&player, |place, volume| sounds.push((place, volume)));
    }
    let [(place, volume)] = sounds[..] else { panic!("{sounds:?}") };
    assert!(place.length() < 0.01 && (volume - 2.0).abs() < 0.01, "{sounds:?}");
    Ok(())
}

// ANCHOR: reload
/// Call this when the file has been saved. If the edit has a mistake, the old version plays on.
fn reload(playing: &mut Playing, path: &Path) -> Result<(), Error> {
    playing.set_asset(&Asset::load(path)?)?;
    Ok(())
}
// ANCHOR_END: reload

#[test]
fn a_reload_changes_live_particles_and_a_broken_one_does_not() -> Result<(), Error> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("dot.ppart");
    fs::write(&path, "width = 4").unwrap();
    let mut playing = Asset::load(&path)?.play()?;
    playing.advance(0.1)?;

    for (text, is_valid) in [("width = 9", true), ("width = (", false)] {
        fs::write(&path, text).unwrap();
        assert_eq!(reload(&mut playing, &path).is_ok(), is_valid);
        playing.advance(0.1)?;
        assert_eq!(playing.frames().next().unwrap().instances[0].width, 9.0);
    }
    Ok(())
}

#[test]
fn the_forecast_says_whether_to_draw() -> Result<(), Error> {
    let effect = Effect::load("gallery/smoke.peffect")?;
    for (eye, is_drawn) in [(Vec3::Y, true), (Vec3::splat(1000.0), false)] {
        let camera_sees = |bounds: ppart::Bounds| bounds.contains(eye);
        let (mut player, world_per_pixel, dt) = (effect.play()?, 0.01, 0.5);
        // ANCHOR: cull
        let forecast = player.forecast(world_per_pixel); // once

        // In each frame. An effect that has no box counts as seen.
        if forecast.bounds.is_none_or(camera_sees) {
            player.advance(dt)?;
        } else {
            player.advance_unseen(dt)?;
        }
        // ANCHOR_END: cull
        assert_eq!(player.frames().any(|frame| !frame.instances.is_empty()), is_drawn);
    }
    Ok(())
}
