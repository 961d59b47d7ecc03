//! The executor that keeps particles in memory and runs their kernels on the CPU.

mod batch;
mod changes;
mod draw;
mod edit;
mod executor;
mod kernels;
mod report;
mod spawn;
mod tick;
mod write;

#[cfg(feature = "rayon")]
pub(crate) use self::draw::Drawing;
pub(crate) use self::{batch::Batch, edit::Hooks, executor::CpuExecutor};
pub use self::{
    changes::Change,
    edit::{ParticleMut, SpawnHook, TickHook},
};
