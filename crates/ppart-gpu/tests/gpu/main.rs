//! The GPU against the CPU, on whatever adapter the machine has.

mod agreement;
mod compiling;
mod controls;
mod devices;
mod limits;
mod maths;
mod pictures;
mod shaders;
mod sizes;
mod vertices;

use std::{
    env, fs,
    io::{self, Write},
    path::{Path, PathBuf},
    sync::LazyLock,
};

use ppart::{Asset, EmitterSettings, Playing, Profile, gpu::Simulator};
use wgpu::{Adapter, Device, Limits, Queue};

/// A new device with these limits. Without an adapter the test is skipped, which in CI is a failure.
fn device(required_limits: Limits) -> Option<(Device, Queue)> {
    static ADAPTER: LazyLock<Option<Adapter>> = LazyLock::new(|| {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        pollster::block_on(instance.request_adapter(&Default::default())).ok()
    });
    let Some(adapter) = &*ADAPTER else {
        assert!(env::var_os("CI").is_none(), "there is no GPU adapter");
        // Not `eprintln`, which the test runner hides.
        writeln!(io::stderr(), "SKIPPED {}: there is no GPU adapter", std::thread::current().name()?).ok()?;
        return None;
    };
    let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
    Some(pollster::block_on(adapter.request_device(&descriptor)).unwrap())
}

/// The least that a device with compute shaders has.
fn modest_device() -> Option<(Device, Queue)> {
    device(Limits::downlevel_defaults())
}

/// One that waits for its shaders, so that each frame takes the same path in every run.
fn simulator(device: &Device, queue: &Queue) -> Simulator {
    Simulator::new(device, queue).unwrap().compile_in_background(false)
}

fn examples() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples")
}

/// Every effect and profile of the gallery, by its name.
fn gallery() -> Vec<(String, Playing)> {
    let files =
        [examples(), examples().join("gallery")].into_iter().flat_map(|folder| fs::read_dir(folder).unwrap());
    let mut paths: Vec<PathBuf> = files.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| {
        path.extension().is_some_and(|extension| extension == "ppart" || extension == "peffect")
    });
    paths.sort();
    assert!(paths.len() >= 19);
    let play = |path: &PathBuf| match Asset::load(path).unwrap() {
        Asset::Profile(profile) => {
            Playing::Profile(profile.emitter(EmitterSettings::default()).unwrap().into())
        }
        Asset::Effect(effect) => Playing::Effect(effect.play().unwrap().into()),
    };
    paths.iter().map(|path| (path.file_name().unwrap().to_str().unwrap().into(), play(path))).collect()
}

fn emitter(text: &str, settings: EmitterSettings) -> ppart::Emitter {
    text.parse::<Profile>().unwrap().emitter(settings).unwrap()
}

/// An effect whose images are the gallery's.
fn effect(text: &str) -> Playing {
    let effect =
        ppart::Compiler::new().compile_effect(examples().join("gallery/test.peffect"), text).unwrap();
    Playing::Effect(effect.play().unwrap().into())
}

fn download(device: &Device, queue: &Queue, buffer: &wgpu::Buffer) -> Vec<u8> {
    let (sender, receiver) = std::sync::mpsc::channel();
    wgpu::util::DownloadBuffer::read_buffer(device, queue, &buffer.slice(..), move |bytes| {
        sender.send(bytes.unwrap().to_vec()).unwrap();
    });
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    receiver.recv().unwrap()
}
