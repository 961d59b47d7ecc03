//! `--backend gpu`, on the best adapter that the machine has.

use anyhow::{Context, Result, ensure};
use ppart::{Playing, SimMode, gpu::Simulator};

pub struct Gpu {
    simulator: Simulator,
    device: wgpu::Device,
    name: String,
}

impl Gpu {
    pub fn open() -> Result<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let fastest = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&fastest)).ok();
        let adapter = adapter.context(
            "the gpu backend cannot run: there is no adapter; install a graphics driver, or choose `auto`",
        )?;
        let descriptor = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) =
            pollster::block_on(adapter.request_device(&descriptor)).context("the gpu backend cannot run")?;
        let simulator = Simulator::new(&device, &queue)?.compile_in_background(false);
        Ok(Self { simulator, device, name: adapter.get_info().name })
    }

    pub fn name(&self) -> String {
        self.name.clone()
    }

    /// Moves every emitter that can go, and fails if none can. It names the others if it `warns`.
    pub fn adopt(&mut self, playing: &mut Playing, warns: bool) -> Result<()> {
        self.simulator.adopt(playing, SimMode::Gpu)?;
        let left_behind = playing.emitters().filter_map(|(name, emitter)| {
            let subject =
                if name.is_empty() { "the emitter".into() } else { format!("[{}]", name.escape_debug()) };
            Some(format!("{subject} needs the CPU: {}", emitter.cpu_reason()?))
        });
        let reasons: Vec<String> = left_behind.collect();
        ensure!(
            reasons.len() < playing.emitters().count(),
            "the gpu backend cannot run this file\n{}",
            reasons.join("\n")
        );
        reasons.iter().filter(|_| warns).for_each(|reason| eprintln!("warning: {reason}"));
        Ok(())
    }

    /// Returns when the GPU has done the work.
    pub fn run(&mut self, all: &mut [Playing]) -> Result<()> {
        self.simulator.run(all);
        Ok(self.device.poll(wgpu::PollType::wait_indefinitely()).map(drop)?)
    }

    pub fn read_back(&mut self, playing: &mut Playing) -> Result<()> {
        Ok(self.simulator.read_back(playing)?)
    }
}
