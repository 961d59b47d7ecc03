//! Machine code with 256-bit vectors.
//!
//! A stage is straight-line arithmetic on one kind of register, so a few short passes do: `trace` lists its instructions,
//! `fission` may cut them into two loops, `hoist` takes out those that need run only once, `branch` finds those that a vector may jump over, `schedule` orders them, `emit`
//! gives them registers, and `encode` writes their bytes.

mod branch;
mod code;
mod emit;
mod encode;
mod fission;
mod hoist;
mod records;
mod schedule;
mod table;
mod trace;

use ppart_ir::{Kernel, Stage};

use crate::JitError;

/// The bytes and the lanes of a vector.
const VECTOR_BYTES: usize = 32;
const WIDTH: usize = VECTOR_BYTES / size_of::<u32>();

pub(crate) fn kernel(stage: &Stage) -> Result<Box<dyn Kernel>, JitError> {
    if !is_x86_feature_detected!("avx2") {
        return Err(JitError::Unsupported("it lacks AVX2".into()));
    }
    let fission::Loops { loops, handed } = fission::split(trace::trace(stage)?, stage.footprint().registers);
    let mut program = emit::Program::default();
    for steps in loops {
        program.add_function(&hoist::hoist(steps), stage);
    }
    Ok(Box::new(code::Code::load(program, stage, handed)?))
}
