//! Chooses what runs a profile's kernels.

use std::{convert::Infallible, env, fmt, path::Path};

use ppart_asset::Variant;
use ppart_ir::{Kernel, Reference, Stage};
use ppart_sim::Behavior;
use ppart_simd::{Isa, Level};
use ppart_vm::Bytecode;
use serde::{Deserialize, Serialize};

use crate::Error;

/// What runs a profile. They all give the same bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Backend {
    /// The fastest that can run: the JIT, or the VM on Apple's systems and wherever the JIT cannot run.
    #[default]
    Auto,
    /// A plain scalar evaluator. It is slow, and exists to check the others against.
    Reference,
    /// A bytecode VM over blocks of particles, at the widest vectors that the CPU has.
    Vm,
    /// Machine code, with the vectors of AVX-512 or AVX2 where the CPU has them, and otherwise 128-bit ones. It needs the `jit` feature.
    ///
    /// Under Apple's hardened runtime it also needs the `com.apple.security.cs.allow-unsigned-executable-memory`
    /// entitlement, or the system kills the process.
    Jit,
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Auto => "auto",
            Self::Reference => "reference",
            Self::Vm => "vm",
            Self::Jit => "jit",
        })
    }
}

/// Optimises and compiles a program, and says which backend did. That is never `Auto`.
pub(crate) fn build(
    backend: Backend,
    Variant { program, facts }: Variant,
    path: &Path,
) -> Result<(Backend, Behavior), Error> {
    // Passes keep the compiler's own programs valid.
    let stages = facts.stages(&program).map_err(|cause| Error::compiled(path, cause.into()))?;
    let isa = Isa::widest(simd_cap()?);
    let with_jit = |stages| {
        Behavior::new(program.clone(), stages, facts.clone(), isa, |stage| jit::kernel(stage, isa.level()))
    };
    let backend = match backend {
        Backend::Jit => return Ok((backend, with_jit(stages)?)),
        Backend::Auto => match auto_tries_jit(isa.level(), cfg!(target_vendor = "apple"))
            .then(|| with_jit(stages.clone()))
        {
            Some(Ok(behavior)) => return Ok((Backend::Jit, behavior)),
            _ => Backend::Vm,
        },
        Backend::Reference | Backend::Vm => backend,
    };
    let Ok(behavior) = Behavior::new(program.clone(), stages, facts.clone(), isa, |stage| {
        Ok::<Box<dyn Kernel>, Infallible>(match backend {
            Backend::Reference => Box::new(Reference::new(stage)),
            _ => ppart_vm::kernel(&Bytecode::compile(stage), isa),
        })
    });
    Ok((backend, behavior))
}

/// The JIT beats the VM wherever it has vectors.
///
/// Under Apple's hardened runtime, making the code executable succeeds, and the first call into it kills the process.
/// There is no error to fall back from, so the JIT is never tried on an Apple target.
fn auto_tries_jit(level: Level, is_apple: bool) -> bool {
    level.width() > 1 && !is_apple
}

fn simd_cap() -> Result<Option<Level>, Error> {
    let name = env::var_os("PPART_SIMD").filter(|name| !name.is_empty());
    name.map(|name| name.to_string_lossy().parse().map_err(|reason| Error::SimdCap { reason })).transpose()
}

fn jit_unavailable(reason: impl ToString) -> Error {
    Error::BackendUnavailable { backend: Backend::Jit, reason: reason.to_string() }
}

#[cfg(all(feature = "jit", not(target_family = "wasm")))]
pub(crate) mod jit {
    use super::*;

    pub fn kernel(stage: &Stage, level: Level) -> Result<Box<dyn Kernel>, Error> {
        ppart_jit::kernel(stage, level).map_err(jit_unavailable)
    }

    pub fn clif(stage: &Stage, level: Level) -> Result<String, Error> {
        ppart_jit::clif(stage, level).map_err(jit_unavailable)
    }
}

#[cfg(any(not(feature = "jit"), target_family = "wasm"))]
pub(crate) mod jit {
    use super::*;

    const REASON: &str = if cfg!(target_family = "wasm") {
        "WebAssembly cannot run machine code"
    } else {
        "this build of ppart lacks the `jit` feature"
    };

    pub fn kernel(_: &Stage, _: Level) -> Result<Box<dyn Kernel>, Error> {
        Err(jit_unavailable(REASON))
    }

    pub fn clif(_: &Stage, _: Level) -> Result<String, Error> {
        Err(jit_unavailable(REASON))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn auto_never_tries_the_jit_on_an_apple_target() {
        for level in [Level::Sse2, Level::Avx2, Level::Neon] {
            assert!(auto_tries_jit(level, false) && !auto_tries_jit(level, true));
        }
    }
}
