//! What does not fit a device is split up or refused.

use ppart::{
    CpuReason, EmitterError, EmitterSettings, Playing, SimMode,
    gpu::{GpuError, Simulator},
};
use wgpu::Limits;

use crate::{agreement::Twins, device, emitter, modest_device, simulator};

#[test]
fn a_dispatch_that_is_too_long_for_the_device_is_split() {
    let Some((device, queue)) =
        device(Limits { max_compute_workgroups_per_dimension: 41, ..Limits::downlevel_defaults() })
    else {
        return;
    };
    let mut simulator = simulator(&device, &queue);
    // More workgroups than `scan` has threads, too.
    let crowd = emitter(
        "lifetime = random(0.2, 1)\naccel = (1, 0, 0) - pos",
        EmitterSettings::default().spawn_rate(100_000.0),
    );
    let mut twins = Twins::new(Playing::Profile(crowd.into()), &mut simulator);
    twins.both(|playing| playing.seek(1.5).unwrap());
    twins.play(2);
    assert!(twins.compare("a crowd") > 55_000);
}

#[test]
fn a_long_replay_is_cut_into_batches() {
    let Some((device, queue)) = modest_device() else { return };
    let mut simulator = simulator(&device, &queue);
    let text = "lifetime = forever\nvelocity = (1 + rand, cycle, 0)\nrecycle = pos.x > 7";
    let settings = EmitterSettings::default().spawn_rate(0.05);
    let mut twins = Twins::new(Playing::Profile(emitter(text, settings).into()), &mut simulator);
    twins.both(|playing| playing.seek(900.3).unwrap());
    assert_eq!(twins.compare("a quarter of an hour"), 46);
}

/// How many times the queue has been given work. wgpu numbers its submissions, and shows that only in `Debug`.
fn submissions(queue: &wgpu::Queue) -> u64 {
    format!("{:?}", queue.submit([])).replace(|letter: char| !letter.is_ascii_digit(), "").parse().unwrap()
}

#[test]
fn long_work_is_submitted_in_parts_and_a_steady_frame_at_once() {
    let Some((device, queue)) = modest_device() else { return };
    let mut simulator = simulator(&device, &queue);
    let text = "lifetime = 3\naccel = ((abs(pos.x) + rand) ^ 0.7, 0, 0) - pos";
    // One has too much work for a single dispatch. The others have little each, and too much together.
    for (copies, rate) in [(1, 10_000.0), (30, 300.0)] {
        let one = emitter(text, EmitterSettings::default().spawn_rate(rate));
        let mut twins = Twins::new(one.into(), &mut simulator);
        twins.both(|playing| playing.seek(3.0).unwrap());
        let mut others = vec![twins.gpu.clone(); copies - 1];
        let mut count_a_run = |dt: f32| {
            twins.both(|playing| playing.advance(dt).unwrap());
            others.iter_mut().for_each(|playing| playing.advance(dt).unwrap());
            let before = submissions(&queue);
            twins.simulator.run(others.iter_mut().chain([&mut twins.gpu]));
            submissions(&queue) - before - 1
        };
        let counts = [0.0, 0.01].map(&mut count_a_run);
        assert!(matches!(counts, [2..=9, 1]), "{copies} copies took {counts:?}");
        assert!(twins.compare("a long replay") >= 3 * rate as usize);
    }
}

#[test]
fn what_the_buffers_cannot_hold_is_refused() {
    let Some((device, queue)) =
        device(Limits { max_storage_buffer_binding_size: 1 << 23, ..Limits::downlevel_defaults() })
    else {
        return;
    };
    let mut simulator = simulator(&device, &queue);
    let mut large = emitter("lifetime = 1", EmitterSettings::default().spawn_rate(1e6));
    simulator.adopt(&mut large, SimMode::Gpu).unwrap();
    let Some(CpuReason::TooLarge { needed: 1_000_002, room, .. }) = large.cpu_reason() else {
        panic!("{large:?}")
    };

    let mut small = emitter("lifetime = 1", EmitterSettings::default().spawn_rate(0.0));
    simulator.adopt(&mut small, SimMode::Gpu).unwrap();
    assert!(matches!(small.set_spawn_rate(1e6), Err(EmitterError::TooLargeForGpu { .. })));
    small.burst(1_000_000);
    small.advance(0.1).unwrap();
    simulator.read_back(&mut small).unwrap();
    assert_eq!((small.instances().len(), small.stats().skipped_births as usize), (room, 1_000_000 - room));
}

#[test]
fn a_device_without_compute_shaders_is_refused() {
    let Some((device, queue)) = device(Limits::downlevel_webgl2_defaults()) else { return };
    assert!(matches!(Simulator::new(&device, &queue), Err(GpuError::NoCompute { found: 0, .. })));
}
