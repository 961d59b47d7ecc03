//! A whole frame on the GPU, from `advance` until the device has written the instances.

use divan::{Bencher, counter::ItemsCount};
use ppart::{Backend, SimMode, gpu::Simulator};
use ppart_bench::{DT, Workload};

fn main() {
    divan::main();
}

#[divan::bench(args = Workload::ALL, consts = [100_000, 10_000_000], max_time = 5)]
fn gpu<const PARTICLES: usize>(bencher: Bencher, workload: Workload) {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let fastest = wgpu::RequestAdapterOptions {
        power_preference: wgpu::PowerPreference::HighPerformance,
        ..Default::default()
    };
    let adapter = pollster::block_on(instance.request_adapter(&fastest)).expect("there is a GPU adapter");
    let descriptor = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
    let mut simulator = Simulator::new(&device, &queue).unwrap().compile_in_background(false);
    let info = adapter.get_info();

    let mut emitter = workload.emitters(Backend::Vm, PARTICLES, 1).remove(0);
    simulator.adopt(&mut emitter, SimMode::Gpu).unwrap();
    if let Some(reason) = emitter.cpu_reason() {
        return eprintln!("\nskipped on {}: {reason}", info.name);
    } else if info.device_type == wgpu::DeviceType::Cpu {
        eprintln!("\n{} is a software driver, so this says nothing of a GPU", info.name);
    }
    let mut frame = || {
        emitter.advance(DT).unwrap();
        simulator.run([&mut emitter]);
        device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    };
    (0..5).for_each(|_| frame());
    bencher.counter(ItemsCount::new(PARTICLES)).bench_local(frame);
}
