//! Whole generated profiles, through the simulation.

use std::{convert::Infallible, sync::Arc};

use ppart::glam::{Quat, Vec3};
use ppart_compiler::Options;
use ppart_ir::{Program, Stages};
use ppart_sim::{Behavior, Emitter, EmitterSettings, InstanceBuffer, Lifetimes, Transform, advance_all};
use ppart_syntax::{Diagnostics, Source};
use proptest::prelude::*;

use crate::{
    Runner,
    generate::{config, profile},
};

/// The bits of every frame of a few emitters: one alone, and some small enough to share blocks.
fn play(program: &Program, lifetimes: Lifetimes, runner: Runner, rate: f32) -> Vec<Vec<u32>> {
    let kernel = |stage: &_| Ok::<_, Infallible>(runner.kernel(stage));
    let Ok(behavior) = Behavior::new(Stages::split(program).unwrap(), lifetimes, runner.isa(), kernel);
    let behavior = Arc::new(behavior);
    let mut emitters = [rate, 9.0, 31.0].map(|rate| {
        let settings = EmitterSettings::default().spawn_rate(rate).seed(rate as u32).params([
            rate / 64.0,
            -0.0,
            3e38,
            2.0,
        ]);
        Emitter::new(behavior.clone(), settings).unwrap()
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
    }
    frames
}

proptest! {
    #![proptest_config(config(120))]

    #[test]
    fn generated_profiles_agree(text in profile(), two_d: bool, rate in 1.0..500.0_f32) {
        let mut diagnostics = Diagnostics::default();
        let lowered = ppart_compiler::compile(&Source::decode(text.as_bytes()), Options { two_d, portable: false }, &mut diagnostics);
        let lowered = lowered.unwrap_or_else(|| panic!("{:?}", diagnostics.into_sorted()));
        let lifetimes = Lifetimes { min: lowered.lifetime_min, max: lowered.lifetime_max };

        let expected = play(&lowered.program, lifetimes, Runner::Reference, rate);
        for (optimized, program) in [(true, &lowered.program.optimized().unwrap()), (false, &lowered.program)] {
            for runner in Runner::all() {
                prop_assert!(play(program, lifetimes, runner, rate) == expected, "{runner:?}, optimised: {optimized}");
            }
        }
    }
}
