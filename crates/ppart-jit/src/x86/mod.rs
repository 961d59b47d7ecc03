//! Machine code with the 256-bit vectors of AVX2, or the 512-bit ones of AVX-512.
//!
//! A stage is straight-line arithmetic on one kind of register, so a few short passes do:
//!
//! 1. `trace` lists its instructions.
//! 2. `hoist` takes out those that need run only once.
//! 3. `pipeline` may overlap those of two vectors.
//! 4. `branch` finds those that a vector may jump over.
//! 5. `schedule` orders them.
//! 6. `emit` gives them registers, and `encode` writes their bytes.

mod addresses;
mod branch;
mod code;
mod emit;
mod encode;
mod extension;
mod hoist;
mod opcode;
mod order;
mod pipeline;
mod program;
mod records;
mod schedule;
mod table;
mod trace;

use extension::Extension;
use ppart_ir::{Kernel, Stage};
use ppart_simd::{Isa, Level};

use crate::JitError;

pub(crate) fn kernel(stage: &Stage, level: Level) -> Result<Box<dyn Kernel>, JitError> {
    let isa = Isa::widest(Some(level));
    let extension = match isa.level() {
        Level::Avx2 => Extension::Avx2,
        Level::Avx512 => Extension::Avx512,
        _ => return Err(JitError::Unsupported("it lacks AVX2".into())),
    };
    let program = program::Program::new(trace::trace(stage, extension)?, stage, extension);
    Ok(isa.dispatch(code::Load { program, stage })?)
}
