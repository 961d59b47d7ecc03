//! Whole generated profiles, through the simulation.

use std::{convert::Infallible, path::Path, sync::Arc};

use ppart::{
    Bounds, Burst, Dimension, EmitterSettings, Sort, Space, Transform,
    glam::{Quat, Vec3},
};
use ppart_asset::{Facts, features_for};
use ppart_compiler::{Options, Request, compile_profile};
use ppart_ir::{Program, Stages};
use ppart_sim::{Behavior, Emitter, InstanceBuffer, advance_all};
use proptest::prelude::*;

use crate::{
    Runner,
    generate::{AnyImage, config, profile, without_conflicts},
};

/// The bits of every frame of a few emitters: one alone, and some small enough to share blocks.
fn play(program: &Program, facts: &Facts, runner: Runner, settings: &EmitterSettings) -> Vec<Vec<u32>> {
    let kernel = |stage: &_| Ok::<_, Infallible>(runner.kernel(stage));
    let Ok(behavior) = Behavior::new(
        program.clone(),
        Stages::split(program, facts.turning()).unwrap(),
        facts.clone(),
        runner.isa(),
        kernel,
    );
    let behavior = Arc::new(behavior);
    let mut emitters = [settings.spawn_rate, 9.0, 31.0].map(|rate| {
        let params = [rate / 64.0, -0.0, 3e38, 2.0];
        Emitter::new(behavior.clone(), settings.clone().spawn_rate(rate).seed(rate as u32).params(params))
            .unwrap()
    });
    let (mut frames, mut buffer) = (Vec::new(), InstanceBuffer::new());
    for (frame, dt) in [0.7, 0.016, 0.3, 0.25, 4.0].into_iter().enumerate() {
        if frame == 2 {
            let place = Transform::new(Vec3::new(3.0, -1.0, 2.0), Quat::from_xyzw(0.2, 0.5, -0.1, 0.8));
            emitters[..2].iter_mut().for_each(|emitter| emitter.move_to(place).unwrap());
            emitters[2].set_spawn_rate(50.0).unwrap();
        }
        advance_all(&mut emitters.iter_mut(), dt, &mut buffer).unwrap();
        frames.push(bytemuck::cast_slice(buffer.instances()).to_vec());
        frames.push(buffer.ranges().map(|range| range.end as u32).collect());
        for emitter in &emitters {
            let events =
                emitter.events().iter().flat_map(|event| [event.position, event.velocity].map(Into::into));
            let channels = emitter.frame().channels;
            let vectors = channels.velocities.iter().chain(channels.trails).copied().chain(events);
            frames.push(
                vectors
                    .flatten()
                    .chain([channels.extras, channels.along].concat())
                    .map(f32::to_bits)
                    .collect(),
            );
        }
    }
    frames
}

fn assert_runners_agree(text: &str, two_d: bool, settings: &EmitterSettings) {
    let options = Options {
        dimension: if two_d { Dimension::Two } else { Dimension::Three },
        portable: false,
        features: features_for(settings, two_d),
    };
    let text = without_conflicts(text, options.dimension);
    let outcome = compile_profile(&Request::new(Path::new("a.ppart"), text.as_bytes(), &AnyImage), options);
    let lowered = outcome.lowered.unwrap_or_else(|| panic!("{:?}", outcome.own.diagnostics.into_sorted()));
    let expected = play(&lowered.program, &lowered.facts, Runner::Reference, settings);
    for (optimized, program) in [(true, &lowered.program.optimized().unwrap()), (false, &lowered.program)] {
        for runner in Runner::all() {
            assert!(
                play(program, &lowered.facts, runner, settings) == expected,
                "{runner:?}, optimised: {optimized}"
            );
        }
    }
}

/// Any mix of the settings that change what is compiled.
pub fn busy_settings() -> impl Strategy<Value = EmitterSettings> {
    (any::<[bool; 7]>(), 1.0..150.0_f32).prop_map(
        |([local, falls, inherits, bounded, events, editable, sorts], rate)| {
            let mut settings = EmitterSettings::default().spawn_rate(rate).bursts([Burst::new(11).at(0.9)]);
            settings.bounds = bounded.then(|| Bounds::new(Vec3::splat(-5.0), Vec3::splat(6.0)));
            settings
                .space(if local { Space::Local } else { Space::World })
                .gravity(Vec3::new(1.0, -4.0, 0.5) * f32::from(falls))
                .inherit_velocity(0.5 * f32::from(inherits))
                .events(events)
                .editable(editable)
                .sort(if sorts { Sort::Depth } else { Sort::None })
        },
    )
}

/// The JIT packs each length of record in its own way, and overlaps two vectors where a long chain of steps leads to one.
#[test]
fn records_of_every_length_agree_after_short_and_long_chains() {
    let paint = |values: usize| {
        let terms = Vec::from_iter((0..values).map(|value| format!("sin(uv.x + life * {value}.5)")));
        format!("paint = (1, 1, 1, {})", terms.join(" * "))
    };
    let mut looks = Vec::from_iter((1..=16).map(paint));
    looks.extend((2..=12).map(|points| format!("trail = {points}")));
    looks.extend(["", "facing = motion", "rotation = sphere(3) * life + sphere(3)"].map(String::from));
    for look in looks {
        for chain in ["x = life", "x = sin(cos(sqrt(life + rand)) * 9) / (1 + life)"] {
            let text = format!("lifetime = 2\nvelocity = sphere(3)\nsize_unit = world\n{chain}\n{look}");
            assert_runners_agree(&text, false, &EmitterSettings::default().spawn_rate(170.0));
        }
    }
}

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn closed_form_profiles_agree(text in profile(true), two_d: bool, rate in 1.0..500.0_f32) {
        assert_runners_agree(&text, two_d, &EmitterSettings::default().spawn_rate(rate));
    }

    #[test]
    fn stepped_profiles_agree(text in profile(false), two_d: bool, settings in busy_settings()) {
        assert_runners_agree(&text, two_d, &settings);
    }
}
