//! Compiles a stage to one loop of vector code, with the maths inline. This crate's API is unstable;
//! games use `ppart`.
//!
//! Cranelift's vectors are 128 bits wide, so this beats the VM only where the VM's are too.

mod code;
mod emitter;
mod target;
mod translate;

use ppart_ir::{Kernel, Stage};
use ppart_simd::Level;

/// The most Cranelift instructions in one kernel, which keeps compiling to a fraction of a second.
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
    /// Cranelift failed, or the system refused executable memory.
    #[error("{0}")]
    Codegen(#[from] Box<cranelift_module::ModuleError>),
}

/// Compiles a stage to machine code that uses no instructions past `level`.
pub fn kernel(stage: &Stage, level: Level) -> Result<Box<dyn Kernel>, JitError> {
    let isa = target::host(level)?;
    let function = translate::translate(stage, &*isa)?;
    Ok(Box::new(code::Code::compile(function, isa, stage.footprint())?))
}

/// The Cranelift IR that [`kernel`] compiles.
pub fn clif(stage: &Stage, level: Level) -> Result<String, JitError> {
    Ok(translate::translate(stage, &*target::host(level)?)?.to_string())
}
