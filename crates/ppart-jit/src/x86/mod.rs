//! Machine code with the 256-bit vectors of AVX2, or the 512-bit ones of AVX-512.
//!
//! A stage is straight-line arithmetic on one kind of register, so a few short passes do:
//!
//! 1. `trace` lists its instructions.
//! 2. `fission` may cut them into two loops.
//! 3. `hoist` takes out those that need run only once.
//! 4. `branch` finds those that a vector may jump over.
//! 5. `schedule` orders them.
//! 6. `emit` gives them registers, and `encode` writes their bytes.

mod branch;
mod code;
mod emit;
mod encode;
mod extension;
mod fission;
mod hoist;
mod opcode;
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
    let fission::Loops { loops, handed } =
        fission::split(trace::trace(stage, extension)?, stage.footprint().registers);
    let mut program = emit::Program::new(extension);
    for steps in loops {
        program.add_function(&hoist::hoist(steps), stage);
    }
    Ok(isa.dispatch(code::Load { program, stage, handed })?)
}
