//! The code on the book's page "Single particles and hooks".

use ppart::{Emitter, EmitterSettings, Error, Profile, glam::Vec3};

// ANCHOR: single
#[test]
fn the_game_adds_edits_and_removes_particles() -> Result<(), Error> {
    const STORM: u32 = 1; // a tag of the game's own choosing

    let profile: Profile = "lifetime = forever".parse()?;
    let mut sky = profile.emitter(EmitterSettings::default().spawn_rate(0.0).editable(true))?;

    // `add` returns a handle, which names the particle for as long as it lives.
    let cloud = sky.add(|cloud| cloud.set_position(Vec3::new(0.0, 8.0, 0.0)))?;
    let storm = sky.add(|storm| storm.set_tag(STORM))?;

    if let Some(mut cloud) = sky.edit(cloud) {
        cloud.set_velocity(Vec3::X);
    }
    sky.advance(2.0)?;
    assert!(sky.instances()[0].position[0] > 1.99);

    assert!(sky.tagged(STORM).eq([storm]));
    sky.remove(storm);
    sky.advance(1.0 / 60.0)?;
    assert_eq!(sky.instances().len(), 1);
    Ok(())
}
// ANCHOR_END: single

// ANCHOR: hooks
/// Snow that starts over the roof of a house, and that the game's wind blows about.
fn snow(roof: Vec3, wind_at: fn(Vec3) -> Vec3) -> Result<Emitter, Error> {
    let profile: Profile = "lifetime = 4\norigin = disk(2)\nvelocity = (0, -1, 0)".parse()?;
    let mut snow = profile.emitter(EmitterSettings::default().spawn_rate(50.0).editable(true))?;

    // This runs once for each new particle, after the profile has given it its values.
    snow.set_spawn_hook(move |flake| flake.set_world_position(flake.world_position() + roof))?;

    // This runs for each particle before each tick. `dt` is the tick's length in seconds.
    snow.set_tick_hook(move |flake, dt| {
        let push = wind_at(flake.world_position());
        flake.set_world_velocity(flake.world_velocity() + push * dt);
    })?;
    Ok(snow)
}
// ANCHOR_END: hooks

#[test]
fn the_hooks_lift_the_snow_and_blow_it_along() -> Result<(), Error> {
    let oldest_flake = |roof, wind_at| {
        let mut snow = snow(roof, wind_at)?;
        snow.advance(2.0)?;
        Ok::<_, Error>(Vec3::from(snow.instances()[0].position))
    };
    let moved = oldest_flake(Vec3::Y * 6.0, |_| Vec3::X)? - oldest_flake(Vec3::ZERO, |_| Vec3::ZERO)?;
    // An acceleration of 1 for two seconds moves it by 2.
    assert!(moved.abs_diff_eq(Vec3::new(2.0, 6.0, 0.0), 0.05), "{moved}");
    Ok(())
}
