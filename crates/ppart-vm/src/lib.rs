//! A register bytecode VM whose registers are blocks of particles. This crate's API is unstable; games use `ppart`.
//!
//! Each instruction is one vector loop over a block, so the cost of interpreting it is shared by 256 particles.

mod allocate;
mod bodies;
mod bytecode;
mod machine;
mod paint;
mod select;

pub use bytecode::Bytecode;
pub use machine::kernel;
pub use paint::PaintProgram;
