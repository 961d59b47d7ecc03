//! Carries out what emitters on the GPU have ordered.

mod fetch;
mod program;
mod runner;
mod schedule;
mod store;
mod support;

use std::sync::atomic::{AtomicUsize, Ordering};

use ppart_asset::SimMode;
use ppart_sim::{
    EmitterError,
    gpu::{CpuReason, Offer},
};
use wgpu::{Device, Queue};

use self::runner::Runner;
pub(crate) use self::store::Store;
use crate::{Emitters, GpuError};

/// Simulates particles in compute shaders, on the game's own device and queue.
///
/// An emitter that it has [adopted](Self::adopt) takes every call as before, but only notes down its births and ticks.
/// [`run`](Self::run) then does that work. The particles stay on the GPU for a `Renderer`, so the emitter's own
/// `instances` are empty.
pub struct Simulator {
    /// It tells which emitters have their buffers here. Devices cannot: those of two `Instance`s may compare as equal.
    id: usize,
    largest_buffer: Result<u64, CpuReason>,
    /// There is none on a device that cannot simulate.
    runner: Option<Runner>,
}

impl Simulator {
    /// Fails if the device cannot run compute shaders. [`for_any_device`](Self::for_any_device) does not.
    pub fn new(device: &Device, queue: &Queue) -> Result<Self, GpuError> {
        support::check_compute(device).map(|()| Self::for_any_device(device, queue))
    }

    /// On a device that cannot simulate, this one leaves every emitter on the CPU, where its `cpu_reason` says why.
    pub fn for_any_device(device: &Device, queue: &Queue) -> Self {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        let largest_buffer = support::largest_buffer(device);
        let runner = largest_buffer.is_ok().then(|| Runner::new(device, queue));
        Self { id: COUNT.fetch_add(1, Ordering::Relaxed), largest_buffer, runner }
    }

    /// Chooses whether shaders compile on a thread of their own, as they do by default.
    ///
    /// There, an emitter plays on undrawn until its shader is ready, and then shows exactly the frame that it has reached.
    /// Otherwise the call that first needs a shader waits for it. That is always so on OpenGL and in a browser.
    #[must_use]
    pub fn compile_in_background(mut self, in_background: bool) -> Self {
        if let Some(runner) = &mut self.runner {
            runner.programs.compile_in_background(in_background);
        }
        self
    }

    /// Whether a shader is still compiling. A loading screen can stay up until none is.
    pub fn is_compiling(&self) -> bool {
        self.runner.as_ref().is_some_and(|runner| runner.programs.is_compiling())
    }

    /// Moves emitters onto the GPU. With [`SimMode::Default`] those go whose own `sim_mode` is `gpu` or `hybrid`, and any
    /// other `choice` is in place of that. The choice outlasts a reload.
    ///
    /// An emitter that needs the CPU stays there, and its `cpu_reason` says why. One that is playing, on the CPU or for
    /// another simulator, goes on from the frame that a seek gives. The first emitter of each profile starts to compile
    /// its shader, so adopt one while loading.
    pub fn adopt(&mut self, emitters: &mut impl Emitters, choice: SimMode) -> Result<(), EmitterError> {
        emitters.offer(self.offer(Some(choice)))?;
        emitters.each(&mut |emitter| {
            if let Some(runner) = self.runner.as_mut().filter(|_| emitter.gpu().is_some()) {
                runner.programs.of(emitter.behavior());
            }
        });
        Ok(())
    }

    fn offer(&self, choice: Option<SimMode>) -> Offer {
        Offer { choice, simulator: self.id, largest_buffer: self.largest_buffer }
    }

    /// Submits all that these emitters have ordered since their last turn, and does not wait for it. Call it each frame,
    /// between advancing and drawing. Emitters on the CPU are passed over.
    ///
    /// Emitters that another simulator has, such as that of a lost device, are first adopted with the choice that they had.
    pub fn run<'a, E: Emitters + 'a>(&mut self, all: impl IntoIterator<Item = &'a mut E>) {
        all.into_iter().for_each(|emitters| self.take_orders(emitters, false));
        self.submit();
    }

    fn take_orders(&mut self, emitters: &mut impl Emitters, waits: bool) {
        // An emitter that cannot be made again stays with its simulator, and a renderer reports it as not simulated.
        if !self.take_own_orders(emitters, waits) && emitters.offer(self.offer(None)).is_ok() {
            self.take_own_orders(emitters, waits);
        }
    }

    /// Says whether all those on a GPU were its own.
    fn take_own_orders(&mut self, emitters: &mut impl Emitters, waits: bool) -> bool {
        let mut are_own = true;
        emitters.each_mut(&mut |emitter| match (emitter.gpu(), &mut self.runner) {
            (None, _) => {}
            (Some(gpu), Some(runner)) if gpu.site().simulator == self.id => {
                runner.take_orders(emitter, waits)
            }
            (Some(_), _) => are_own = false,
        });
        are_own
    }

    fn submit(&mut self) {
        if let Some(runner) = &mut self.runner {
            runner.schedule.submit();
            // It comes last, so that the profiles of a reload can take over the shaders of those that it has dropped.
            runner.programs.sweep();
        }
    }

    /// Runs the emitters, waits for their shaders and for the GPU, and copies their frame back. Until they next advance,
    /// their `instances`, `particles`, `trails` and `snapshot` are then as on the CPU. It is for tests and tools, and too
    /// slow for a game.
    pub fn read_back(&mut self, emitters: &mut impl Emitters) -> Result<(), GpuError> {
        self.take_orders(emitters, true);
        self.submit();
        let mut outcome = Ok(());
        emitters.each_mut(&mut |emitter| outcome = outcome.clone().and_then(|()| fetch::fetch(emitter)));
        outcome
    }
}
