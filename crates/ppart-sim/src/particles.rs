//! Where an emitter's particles are: with one executor or the other.

use crate::{
    cpu::{CpuExecutor, CpuMemory},
    frame::{Frame, Instance},
    gpu::GpuExecutor,
    scratch::StepScratch,
    state::State,
    step::Executor,
};

#[derive(Clone)]
#[allow(
    clippy::large_enum_variant,
    reason = "a box would cost each small emitter a cache miss in every frame"
)]
pub(crate) enum Particles {
    Cpu(CpuExecutor),
    Gpu(Box<GpuExecutor>),
}

impl Particles {
    #[inline]
    pub fn executor(&mut self) -> &mut dyn Executor {
        match self {
            Self::Cpu(cpu) => cpu,
            Self::Gpu(gpu) => &mut **gpu,
        }
    }

    #[inline]
    pub fn cpu(&self) -> Option<&CpuExecutor> {
        if let Self::Cpu(cpu) = self { Some(cpu) } else { None }
    }

    #[inline]
    pub fn cpu_mut(&mut self) -> Option<&mut CpuExecutor> {
        if let Self::Cpu(cpu) = self { Some(cpu) } else { None }
    }

    pub fn gpu(&self) -> Option<&GpuExecutor> {
        if let Self::Gpu(gpu) = self { Some(gpu) } else { None }
    }

    pub fn gpu_mut(&mut self) -> Option<&mut GpuExecutor> {
        if let Self::Gpu(gpu) = self { Some(gpu) } else { None }
    }

    /// How many are alive, or on a GPU may be.
    pub fn len(&self) -> usize {
        match self {
            Self::Cpu(cpu) => cpu.len(),
            Self::Gpu(gpu) => gpu.len(),
        }
    }

    /// How many the last frame left out as not finite.
    pub fn non_finite(&self) -> usize {
        match self {
            Self::Cpu(cpu) => cpu.non_finite(),
            Self::Gpu(gpu) => gpu.fetched().non_finite,
        }
    }

    /// Whether their frames can be left out. A GPU draws what it has, and an editable emitter compares each frame with the last.
    #[inline]
    pub fn can_go_unseen(&self) -> bool {
        self.cpu().is_some_and(|cpu| cpu.hooks().is_none())
    }

    /// Makes the frame that they have been taken to, or an empty one if nobody sees it.
    #[inline]
    pub fn draw_if(&mut self, is_seen: bool, state: &State, scratch: &mut StepScratch) {
        if is_seen || !self.can_go_unseen() {
            self.draw(state, scratch);
        } else if let Some(cpu) = self.cpu_mut() {
            cpu.clear_frame();
        }
    }

    /// Makes the frame that they have been taken to.
    pub fn draw(&mut self, state: &State, scratch: &mut StepScratch) {
        match self {
            Self::Cpu(cpu) => cpu.draw(state, scratch),
            Self::Gpu(gpu) => gpu.show(state),
        }
    }

    #[inline]
    pub fn instances(&self) -> &[Instance] {
        match self {
            Self::Cpu(cpu) => cpu.instances(),
            Self::Gpu(gpu) => &gpu.fetched().instances,
        }
    }

    pub fn frame<'a>(&'a self, state: &'a State) -> Frame<'a> {
        match self {
            Self::Cpu(cpu) => cpu.frame(state),
            Self::Gpu(gpu) => Frame {
                instances: self.instances(),
                channels: gpu.fetched().channels(),
                style: state.style(),
            },
        }
    }

    /// Removes them all, and empties the last frame.
    pub fn clear(&mut self) {
        self.executor().remove_all();
        match self {
            Self::Cpu(cpu) => cpu.clear_frame(),
            Self::Gpu(gpu) => gpu.clear_frame(),
        }
    }

    /// Removes them all, and gives up their memory.
    pub fn release(&mut self) -> CpuMemory {
        match self {
            Self::Cpu(cpu) => cpu.release(),
            Self::Gpu(gpu) => {
                gpu.release();
                CpuMemory::default()
            }
        }
    }
}
