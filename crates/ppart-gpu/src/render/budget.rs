//! Keeps a frame's vertices within the memory that a device has for them.

use wgpu::Device;

use crate::GpuError;

/// Arm's PCI id.
const ARM: u32 = 0x13B5;

/// Arm's Mali GPUs have 180 MB for the vertices of a render pass, and are lost if those need more. A third is left to the game.
const MALI_BYTES: u64 = 120_000_000;

pub(super) struct VertexBudget {
    pub limit: Option<u64>,
    spent: u64,
}

impl VertexBudget {
    pub fn new(device: &Device) -> Self {
        Self { limit: (device.adapter_info().vendor == ARM).then_some(MALI_BYTES), spent: 0 }
    }

    pub fn clear(&mut self) {
        self.spent = 0;
    }

    /// Takes some bytes for this frame, or none if they do not all fit.
    pub fn spend(&mut self, bytes: impl FnOnce() -> u64) -> Result<(), GpuError> {
        let Some(limit) = self.limit else { return Ok(()) };
        let total = self.spent.saturating_add(bytes());
        if total > limit {
            return Err(GpuError::TooManyVertices { limit });
        }
        self.spent = total;
        Ok(())
    }
}
