//! Machine code from Cranelift, with 128-bit vectors, for any CPU that it knows.

mod code;
mod emitter;
mod target;
mod translate;

use ppart_ir::{Kernel, Stage};
use ppart_simd::Level;

use crate::JitError;

pub(crate) fn kernel(stage: &Stage, level: Level) -> Result<Box<dyn Kernel>, JitError> {
    let isa = target::host(level)?;
    let function = translate::translate(stage, &*isa)?;
    Ok(Box::new(code::Code::compile(function, isa, stage)?))
}

/// A stage as Cranelift IR.
pub fn clif(stage: &Stage, level: Level) -> Result<String, JitError> {
    Ok(translate::translate(stage, &*target::host(level)?)?.to_string())
}
