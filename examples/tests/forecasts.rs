//! No effect of the gallery leaves its forecast, whatever its params are set to.

use ppart::{
    Effect, Transform,
    glam::{Quat, Vec3},
};
use ppart_gallery::GALLERY;

#[test]
fn no_effect_leaves_its_forecast() {
    let mut unbounded = Vec::new();
    for entry in GALLERY {
        let effect = Effect::load(format!("gallery/{}.peffect", entry.name)).unwrap();
        let mut player = effect.play().unwrap();
        player.teleport(Transform::new(Vec3::new(40.0, -3.0, 0.0), Quat::from_rotation_z(0.1))).unwrap();
        player.set_mirrored(true);
        let forecast = player.forecast(1.0);
        unbounded.extend(forecast.bounds.is_none().then_some(entry.name));
        for frame in 0..600 {
            for (param, range) in effect.params().iter().filter_map(|param| Some((param, param.range?))) {
                player.set_named_param(&param.name, range[frame / 150 % 2]).unwrap();
            }
            player.advance(0.023).unwrap();
            if let Some((allowed, seen)) = forecast.bounds.zip(player.bounds(1.0)) {
                assert!(
                    allowed.contains(seen.min) && allowed.contains(seen.max),
                    "{}: {seen:?}, {allowed:?}",
                    entry.name
                );
            }
            assert!(player.stats().live as u64 <= forecast.particles, "{}", entry.name);
        }
    }
    assert_eq!(unbounded, ["clouds", "leaves", "coins", "finale"]);
}
