//! The library as a game uses it.

mod any_calls;
mod bad_input;
mod batches;
mod budgets;
mod calls;
mod changing;
mod collisions;
mod controls;
mod drawing;
mod editing;
mod effects;
mod either_kind;
mod files;
mod language;
mod loading;
mod long_runs;
mod looks;
mod moving;
mod pins;
mod playing;
mod reloading;
mod replays;
mod reuse;
mod rules;
mod scenes;
mod seeds;
mod stepping;
mod subemitters;
mod surroundings;
mod timing;
mod transforms;
mod unseen;
mod variations;

use ppart::{Burst, Compiler, Dimension, Emitter, EmitterSettings, Particle, Player, Profile, glam::Vec3};
use proptest::test_runner::{Config as ProptestConfig, RngSeed};

/// Reads every kind of input, so that a fault in any shows in the positions.
const BUSY: &str = "preset = flat_disk
force = (0.5, -2, 1)
spin = 2
x = sin(life * 9 + ring_u * tau) + prev_x * 0.1 + params[0]
y = hash(id + emitter_time) + spawn_time * 0.01 + emitter_y * 0.5
z = vel_z * t + index01";

/// Particles that stay where they are born for exactly one second.
const STILL: &str = "lifetime_min = 1\nlifetime_max = 1";

/// The same cases on every run.
fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn settings() -> EmitterSettings {
    EmitterSettings::default()
}

fn emitter(text: &str, settings: EmitterSettings) -> Emitter {
    text.parse::<Profile>().unwrap().emitter(settings).unwrap()
}

fn emitter_2d(text: &str, settings: EmitterSettings) -> Emitter {
    Compiler::new().dimension(Dimension::Two).compile("test", text).unwrap().emitter(settings).unwrap()
}

fn burst(count: u32) -> EmitterSettings {
    EmitterSettings::bursting([Burst::new(count)])
}

/// An effect's text, from each block's name and keys.
fn blocks(kind: &str, blocks: &[(&str, &str)]) -> String {
    let block = |(name, keys): &(&str, &str)| {
        format!("[{name}]\n[ParticleEmitter{kind}]\n{keys}\n[/ParticleEmitter{kind}]\n[/{name}]\n")
    };
    blocks.iter().map(block).collect()
}

fn player(text: &str) -> Player {
    let effect = Compiler::new().compile_effect("test.peffect", text).unwrap();
    assert!(effect.warnings().is_empty(), "{}", effect.warnings());
    effect.play().unwrap()
}

fn at(mut emitter: Emitter, time: f64) -> Emitter {
    emitter.seek(time).unwrap();
    emitter
}

fn positions(emitter: &Emitter) -> Vec<Vec3> {
    emitter.particles().map(|particle| particle.position()).collect()
}

#[track_caller]
fn assert_near(got: Vec3, expected: impl Into<Vec3>, tolerance: f32) {
    let expected = expected.into();
    assert!(got.abs_diff_eq(expected, tolerance), "{got} is not {expected}");
}

fn advance_each<const N: usize>(emitters: [&mut Emitter; N], dt: f64) {
    emitters.into_iter().for_each(|emitter| emitter.advance(dt).unwrap());
}

fn particles(emitter: &Emitter) -> Vec<Particle> {
    emitter.particles().collect()
}

#[track_caller]
fn assert_same_frame(a: &Emitter, b: &Emitter) {
    assert_eq!(particles(a), particles(b));
    assert!(bits(a.instances()) == bits(b.instances()));
}

fn bits(instances: &[ppart::Instance]) -> &[u32] {
    bytemuck::cast_slice(instances)
}
