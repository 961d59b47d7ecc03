//! Describes this CPU to Cranelift.

#![forbid(unsafe_code)]

use cranelift_codegen::{
    isa::OwnedTargetIsa,
    settings::{self, Configurable},
};
use ppart_simd::Level;

use crate::JitError;

pub(crate) fn host(level: Level) -> Result<OwnedTargetIsa, JitError> {
    fn unsupported(reason: impl ToString) -> JitError {
        JitError::Unsupported(reason.to_string())
    }

    if level == Level::Scalar {
        return Err(unsupported("the instruction set is scalar"));
    }
    let mut flags = settings::builder();
    for (name, value) in [
        // The IR is optimised already. Cranelift's passes would only hoist constants and then spill them.
        ("opt_level", "none"),
        ("enable_verifier", if cfg!(debug_assertions) { "true" } else { "false" }),
        ("unwind_info", "false"),
        // A kernel with many spills must not step over the stack's guard page.
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
    ] {
        flags.set(name, value).map_err(unsupported)?;
    }
    let mut cpu = cranelift_native::builder_with_options(level != Level::Sse2).map_err(unsupported)?;
    if level == Level::Avx2 {
        for feature in ["has_avx512f", "has_avx512vl", "has_avx512dq", "has_avx512vbmi", "has_avx512bitalg"] {
            cpu.set(feature, "false").map_err(unsupported)?;
        }
    }
    cpu.finish(settings::Flags::new(flags)).map_err(unsupported)
}
