//! Devices that are lost, replaced, or unable to simulate.

use ppart::{
    CpuReason, EmitterSettings, Playing, SimMode,
    glam::Vec3,
    gpu::{GpuError, Images, Simulator},
};
use wgpu::{Device, Limits, Queue};

use crate::{
    agreement::Twins,
    device, effect, emitter, modest_device,
    pictures::{Stage, perspective},
};

/// One emitter is left to its `sim_mode`, which is the CPU.
const PAIR: &str = "
[A]
[ParticleEmitter3D]
sim_mode = gpu
profile = { velocity = sphere(1), accel = -pos, trail = 0.1 }
[/ParticleEmitter3D]
[/A]
[B]
[ParticleEmitter3D]
profile = { velocity = sphere(1) }
[/ParticleEmitter3D]
[/B]";

fn simulator((device, queue): &(Device, Queue)) -> Simulator {
    Simulator::for_any_device(device, queue).compile_in_background(false)
}

fn on_gpu(playing: &Playing) -> Vec<bool> {
    playing.emitters().map(|(_, emitter)| emitter.is_on_gpu()).collect()
}

#[test]
fn players_go_on_after_their_device_is_lost() {
    let Some((lost, next)) = modest_device().zip(modest_device()) else { return };
    let (mut first, mut second) = (simulator(&lost), simulator(&next));
    let lone =
        || emitter("velocity = sphere(1)\naccel = -pos", EmitterSettings::default().sim_mode(SimMode::Gpu));
    let mut all: Vec<_> = [effect(PAIR), lone().into(), effect(PAIR), lone().into()]
        .map(|mut cpu| {
            cpu.teleport(Vec3::new(0.3, 0.0, -1.5)).unwrap();
            let mut gpu = cpu.clone();
            first.adopt(&mut gpu, SimMode::Default).unwrap();
            (cpu, gpu)
        })
        .into();
    let mut old_stage = Stage::new(lost.clone());
    for frame in 0..20 {
        // A game takes some frames to notice.
        if frame == 5 {
            lost.0.destroy();
        }
        old_stage.renderer.clear();
        for (cpu, gpu) in &mut all {
            cpu.advance(0.02).and(gpu.advance(0.02)).unwrap();
            first.run([&mut *gpu]);
            old_stage.renderer.add(gpu, &Images::default()).unwrap();
        }
    }

    let mut stage = Stage::new(next);
    for (index, (cpu, mut gpu)) in all.into_iter().enumerate() {
        assert_eq!(stage.renderer.add(&gpu, &Images::default()), Err(GpuError::OtherDevice));
        let before = on_gpu(&gpu);
        // The others are only run.
        if index < 2 {
            second.adopt(&mut gpu, SimMode::Default).unwrap();
        }
        let mut twins = Twins { cpu, gpu, simulator: &mut second };
        twins.play(3);
        assert_eq!(on_gpu(&twins.gpu), before);
        stage.shoot(&twins.gpu, &perspective());
        assert!(stage.calls > 0 && twins.compare("on the next device") > 100);
    }
}

/// A player that was on a GPU comes back to the CPU, and so does a new one. Both say why.
fn assert_falls_back(weak: (Device, Queue), reason: CpuReason) {
    let Some(strong) = modest_device() else { return };
    let mut cpu = effect(PAIR);
    let (mut moved, mut new) = (cpu.clone(), cpu.clone());
    let (mut first, mut second) = (simulator(&strong), simulator(&weak));
    first.adopt(&mut moved, SimMode::Default).unwrap();
    second.adopt(&mut new, SimMode::Default).unwrap();
    [&mut cpu, &mut moved, &mut new].into_iter().for_each(|playing| playing.advance(0.5).unwrap());
    first.run([&mut moved]);
    second.run([&mut moved, &mut new]);
    let mut stage = Stage::new(weak);
    for playing in [moved, new] {
        let reasons: Vec<_> = playing.emitters().map(|(_, emitter)| emitter.cpu_reason()).collect();
        assert_eq!(reasons, [Some(reason), None]);
        for ((_, found), (_, wanted)) in playing.emitters().zip(cpu.emitters()) {
            assert!(found.instances().len() > 100 && found.instances() == wanted.instances());
        }
        stage.shoot(&playing, &perspective());
        assert_eq!(stage.calls, 3);
    }
}

#[test]
fn without_compute_shaders_emitters_are_on_the_cpu() {
    let Some(weak) = device(Limits::downlevel_webgl2_defaults()) else { return };
    assert_falls_back(weak, CpuReason::NoCompute);
}

/// The machine's own Vulkan adapter, with that one flag taken away, stands for an old iPhone or the iOS simulator.
#[cfg(any(target_os = "linux", windows))]
#[test]
#[allow(unsafe_code)]
fn without_indirect_draws_emitters_are_on_the_cpu() {
    use wgpu::hal::{Instance, api::Vulkan};
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    // SAFETY: The instance is only asked for its adapters, and outlives that call.
    let adapters = unsafe { instance.as_hal::<Vulkan>().map(|vulkan| vulkan.enumerate_adapters(None)) };
    let Some(mut exposed) = adapters.into_iter().flatten().next() else {
        return assert!(std::env::var_os("CI").is_none(), "there is no Vulkan adapter");
    };
    exposed.capabilities.downlevel.flags.remove(wgpu::DownlevelFlags::INDIRECT_EXECUTION);
    // SAFETY: The adapter is this instance's, and claims less than it can do.
    let adapter = unsafe { instance.create_adapter_from_hal(exposed) };
    let weak = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
    assert!(Simulator::new(&weak.0, &weak.1).is_ok());
    assert_falls_back(weak, CpuReason::NoIndirectDraws);
}
