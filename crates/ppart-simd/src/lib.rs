//! The instruction sets that ppart's VM and simulation run on, chosen at run time.
//! This crate's API is unstable; games use `ppart`.
//!
//! Each set is a token type that exists only once the CPU is known to have it, which makes its methods safe.
//! They are fast only when inlined into [`Simd::enter`], so mark everything on the way `#[inline(always)]`.

/// Defines methods whose bodies are single intrinsics of the implementing token's instruction set.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! intrinsics {
    ($($name:ident($($operand:ident: $ty:ty),+) -> $result:ty = $body:expr;)+) => {$(
        #[inline(always)]
        fn $name(self, $($operand: $ty),+) -> $result {
            // SAFETY: `self` proves that the CPU has these instructions, and none of them touches memory.
            unsafe { $body }
        }
    )+};
}

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod columns;
mod isa;
mod memory;
#[cfg(target_arch = "aarch64")]
mod neon;
mod simd;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod simd128;
#[cfg(target_arch = "x86_64")]
mod sse2;

pub use columns::{shift_columns, write_columns, write_rows};
pub use isa::{Isa, Level, Task};
pub use memory::{Stream, prefetch, prefetch_columns};
pub use simd::{Divisor, MAX_WIDTH, Row, Simd};
