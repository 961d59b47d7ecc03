//! Compiles a stage to one loop of vector code, with the maths inline. This crate's API is unstable;
//! games use `ppart`.
//!
//! Cranelift's vectors are 128 bits wide, so for AVX2 and AVX-512 there is a small code generator of our own.

mod cranelift;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use cranelift::clif;
use ppart_ir::{Kernel, Stage};
use ppart_simd::Level;

/// The most instructions in one kernel, which keeps compiling to a fraction of a second.
const MAX_INSTRUCTIONS: usize = 100_000;

/// Why the JIT cannot run a stage.
#[derive(Debug, thiserror::Error)]
pub enum JitError {
    /// Cranelift has no vector code for this CPU, or the instruction set was capped below it.
    #[error("it has no vector code for this CPU ({0})")]
    Unsupported(String),
    /// The kernel would take too long to compile.
    #[error("the profile needs more than {MAX_INSTRUCTIONS} machine operations")]
    TooLarge,
    /// The system refused executable memory.
    #[error("{0}")]
    Memory(#[from] std::io::Error),
    /// Cranelift failed, or was refused executable memory.
    #[error("{0}")]
    Codegen(#[from] Box<cranelift_module::ModuleError>),
}

/// Compiles a stage to machine code that uses no instructions past `level`.
pub fn kernel(stage: &Stage, level: Level) -> Result<Box<dyn Kernel>, JitError> {
    // Only Cranelift looks up texels, or params by a computed index, which few profiles do.
    #[cfg(target_arch = "x86_64")]
    if level.width() >= Level::Avx2.width() && !stage.reads_params() && !stage.reads_texels() {
        return x86::kernel(stage, level);
    }
    cranelift::kernel(stage, level)
}
