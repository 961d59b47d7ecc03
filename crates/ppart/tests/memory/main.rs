//! What emitters allocate. The counts are the whole process's, so this runs without the test harness's threads.

mod long_runs;

use std::alloc::System;

use ppart::{Backend, Compiler, Effect, Emitter, EmitterSettings, InstanceBuffer, Profile, glam::Vec3};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, Stats, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const TORCH: &str = include_str!("../../../../fixtures/bench/torch.ppart");
const DT: f64 = 1.0 / 60.0;

fn main() {
    for backend in [
        Backend::Reference,
        Backend::Vm,
        #[cfg(feature = "jit")]
        Backend::Jit,
    ] {
        let compile = |text: &str| Compiler::new().backend(backend).compile("test", text).unwrap();
        let torch = compile(TORCH);
        a_steady_frame_allocates_nothing(&torch);
        a_steady_frame_allocates_nothing(&compile("x = 1 / sqrt(rand - 0.01) + emitter_time * params[rand]"));
        a_particle_takes_at_most_96_bytes(&torch);
        an_idle_emitter_takes_little(&torch);
        for name in ["campfire", "fireworks", "leaves", "rain", "smoke", "sparks"] {
            let effect = Compiler::new().backend(backend).load_effect(gallery(name)).unwrap();
            a_steady_frame_of_an_effect_allocates_nothing(&effect);
            a_seeks_memory_does_not_grow_with_the_time(&effect);
        }
    }
    for name in ["debris", "explosion", "healing", "shockwave"] {
        let effect = Effect::load(gallery(name)).unwrap();
        spawning_one_shots_allocates_nothing(&effect);
        an_effect_keeps_little_of_its_dropped_players(&effect);
    }
    long_runs::reloads_leave_nothing_behind(Backend::Vm);
    #[cfg(feature = "jit")]
    long_runs::reloads_leave_nothing_behind(Backend::Jit);
    long_runs::short_lived_emitters_leave_nothing_behind();
}

fn gallery(name: &str) -> String {
    format!("{}/../../examples/gallery/{name}.peffect", env!("CARGO_MANIFEST_DIR"))
}

fn measure<T>(work: impl FnOnce() -> T) -> (T, Stats) {
    let region = Region::new(ALLOCATOR);
    (work(), region.change())
}

fn held(stats: Stats) -> usize {
    stats.bytes_allocated - stats.bytes_deallocated
}

fn running(rate: f32) -> EmitterSettings {
    EmitterSettings::default().spawn_rate(rate).prewarm(true).params([1.0])
}

/// Moving, changing params and wavering in rate all count as steady.
fn a_steady_frame_allocates_nothing(profile: &Profile) {
    let emitters = || [0.7, 25.0, 25.0, 3000.0].map(|rate| profile.emitter(running(rate)).unwrap());
    let (mut alone, mut together, mut buffer) = (emitters(), emitters(), InstanceBuffer::new());
    let mut play = |frames: u16| {
        for frame in 0..frames {
            for emitters in [&mut alone, &mut together] {
                emitters[1].move_to(Vec3::X * f32::from(frame.min(100))).unwrap();
                emitters[2].set_spawn_rate(25.0 - f32::from(frame % 7)).unwrap();
                emitters[3].set_param(0, frame.into()).unwrap();
            }
            alone.iter_mut().for_each(|emitter| emitter.advance(DT).unwrap());
            ppart::advance_all(&mut together, DT, &mut buffer).unwrap();
        }
    };
    play(3);
    let ((), stats) = measure(|| play(600));
    assert_eq!((stats.allocations, stats.reallocations), (0, 0));
}

fn a_steady_frame_of_an_effect_allocates_nothing(effect: &Effect) {
    let mut player = effect.play().unwrap();
    let mut play = |frames: u16| {
        for frame in 0..frames {
            player.move_to(Vec3::X * f32::from(frame % 9)).unwrap();
            player.advance(DT).unwrap();
        }
    };
    play(240);
    let ((), stats) = measure(|| play(600));
    assert_eq!((stats.allocations, stats.reallocations), (0, 0), "{effect:?}");
}

/// One is spawned in every fifth frame, and dropped when it has finished.
fn spawning_one_shots_allocates_nothing(effect: &Effect) {
    let mut players = Vec::new();
    let mut play = |frames: u16| {
        for frame in 0..frames {
            if frame % 5 == 0 {
                let mut player = effect.play_variation(7).unwrap();
                player.teleport(Vec3::X * f32::from(frame % 3)).unwrap();
                players.push(player);
            }
            players.iter_mut().for_each(|player| player.advance(DT).unwrap());
            players.retain(|player| !player.is_finished());
        }
    };
    play(900);
    let ((), stats) = measure(|| play(600));
    assert_eq!((stats.allocations, stats.reallocations), (0, 0), "{effect:?}");
}

fn an_effect_keeps_little_of_its_dropped_players(effect: &Effect) {
    let ((), stats) = measure(|| {
        let mut players: Vec<_> = (0..3000).map(|_| effect.play().unwrap()).collect();
        players.iter_mut().for_each(|player| player.advance(0.1).unwrap());
    });
    let kept = stats.bytes_allocated.saturating_sub(stats.bytes_deallocated);
    assert!(kept < 3 << 20, "{effect:?}: {kept} bytes");
}

fn a_seeks_memory_does_not_grow_with_the_time(effect: &Effect) {
    // Neither is dropped before the other has been made, which would hand its memory on.
    let _holder = effect.play().and_then(|mut player| player.advance(DT).map(|()| player));
    let sought = |time| effect.play().and_then(|mut player| player.seek(time).map(|()| player)).unwrap();
    let [near, far] =
        [10.0, 300.0].map(|time| measure(|| sought(time))).map(|(_, stats)| stats.bytes_allocated);
    assert!(far <= near + near / 4, "{effect:?}: {near} bytes, then {far}");
}

fn a_particle_takes_at_most_96_bytes(torch: &Profile) {
    let (emitter, stats) = measure(|| {
        let mut emitter = torch.emitter(running(12_000.0)).unwrap();
        emitter.teleport(Vec3::ONE).unwrap();
        (0..100).for_each(|_| emitter.advance(DT).unwrap());
        emitter
    });
    let each = held(stats) as f64 / emitter.instances().len() as f64;
    println!("{}: {each:.1} bytes a live particle", torch.backend());
    assert!(each <= 96.0);
}

fn an_idle_emitter_takes_little(torch: &Profile) {
    let idlers: [fn(&mut Emitter); 4] = [
        |_unstarted| (),
        |switched_off| switched_off.set_active(false),
        |drained| drained.set_spawn_rate(0.0).unwrap(),
        |_finished| (),
    ];
    for (index, fall_idle) in idlers.into_iter().enumerate() {
        let (_emitter, stats) = measure(|| {
            let mut emitter = Box::new(torch.emitter(running(5000.0).looping(index != 3)).unwrap());
            if index > 0 {
                emitter.advance(0.5).unwrap();
                fall_idle(&mut emitter);
                emitter.advance(5.0).unwrap();
            }
            emitter
        });
        println!("{}: {} bytes an idle emitter", torch.backend(), held(stats));
        assert!(held(stats) < 1400);
    }
}
