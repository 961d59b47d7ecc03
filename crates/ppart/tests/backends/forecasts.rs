//! No particle of any generated profile leaves the box that range analysis gives.

use ppart::{
    Backend, Compiler, Dimension, Transform,
    glam::{Quat, Vec3},
};
use proptest::prelude::*;

use crate::{
    generate::{config, profile, without_conflicts},
    profiles::busy_settings,
};

#[test]
fn no_particle_leaves_its_forecast() {
    let name = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/gallery/test.ppart");
    let cases = (any::<bool>().prop_flat_map(profile), busy_settings(), any::<[bool; 4]>());
    let (all, proved) = (std::cell::Cell::new(0), std::cell::Cell::new(0));
    let outcome = proptest::test_runner::TestRunner::new(config(400)).run(
        &cases,
        |(text, settings, [two_d, turned, looping, prewarm])| {
            let dimension = if two_d { Dimension::Two } else { Dimension::Three };
            let (compiler, text) = (
                Compiler::new().backend(Backend::Vm).dimension(dimension),
                without_conflicts(&text, dimension),
            );
            let text = format!("param a = 1 in -2..3\n{}", text.replace("a.png", "leaf.png"));
            let settings =
                settings.editable(false).looping(looping).prewarm(prewarm).params([1.0, -0.0, 0.7, 2.0]);
            let mut emitter = compiler.compile(name, text).unwrap().emitter(settings).unwrap();
            if turned {
                let place = Transform::new(Vec3::new(3.0, -1.0, 2.0), Quat::from_xyzw(0.2, 0.5, -0.1, 0.8));
                emitter
                    .teleport(if two_d {
                        Transform::new_2d(place.position.truncate(), 2.0).with_scale(Vec3::splat(-1.5))
                    } else {
                        place
                    })
                    .unwrap();
            }
            let forecast = emitter.forecast(0.01);
            all.set(all.get() + 1);
            proved.set(proved.get() + usize::from(forecast.bounds.is_some()));
            for frame in 0..60_u8 {
                emitter.set_param(0, [-2.0, 3.0, 0.1][usize::from(frame / 4 % 3)]).unwrap();
                emitter.advance(if frame == 50 { 9.0 } else { 0.047 }).unwrap();
                if let Some((allowed, seen)) = forecast.bounds.zip(emitter.bounds(0.01)) {
                    prop_assert!(
                        allowed.contains(seen.min) && allowed.contains(seen.max),
                        "{seen:?} is outside {allowed:?}"
                    );
                }
                prop_assert!(emitter.stats().live as u64 <= forecast.particles);
            }
            Ok(())
        },
    );
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    assert!(proved.get() * 3 > all.get(), "only {} have a box", proved.get());
}
