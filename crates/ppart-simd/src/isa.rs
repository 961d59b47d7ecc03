//! Finds out what the CPU has, and dispatches to it.

use std::{fmt, str::FromStr};

use ppart_ir::math::Scalar;

use crate::Simd;
#[cfg(target_arch = "aarch64")]
use crate::neon::Neon;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
use crate::simd128::Simd128;
#[cfg(target_arch = "x86_64")]
use crate::{avx2::Avx2, avx512::Avx512, sse2::Sse2};

/// The name of an instruction set, whether or not this CPU has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// One lane, in plain Rust.
    Scalar,
    /// Any x86-64.
    Sse2,
    /// 64-bit Arm.
    Neon,
    /// WebAssembly.
    Simd128,
    /// Most x86-64.
    Avx2,
    /// Some x86-64.
    Avx512,
}

impl Level {
    const ALL: [Self; 6] = [Self::Scalar, Self::Sse2, Self::Neon, Self::Simd128, Self::Avx2, Self::Avx512];

    /// How many 32-bit lanes its vectors have.
    pub fn width(self) -> usize {
        match self {
            Self::Scalar => 1,
            Self::Sse2 | Self::Neon | Self::Simd128 => 4,
            Self::Avx2 => 8,
            Self::Avx512 => 16,
        }
    }

    /// Its name as `PPART_SIMD` spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Scalar => "scalar",
            Self::Sse2 => "sse2",
            Self::Neon => "neon",
            Self::Simd128 => "simd128",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
        }
    }
}

impl FromStr for Level {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::ALL.into_iter().find(|level| level.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
            format!("{name:?} is not an instruction set; use one of {}", Self::ALL.map(Self::name).join(", "))
        })
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// Work that is written once and compiled for each instruction set.
pub trait Task {
    /// What the work gives back.
    type Output;

    /// Does the work. Mark it `#[inline(always)]`.
    fn run<S: Simd>(self, simd: S) -> Self::Output;
}

/// An instruction set that this CPU has.
#[derive(Clone, Copy, Debug)]
pub struct Isa(Token);

#[derive(Clone, Copy, Debug)]
enum Token {
    Scalar,
    #[cfg(target_arch = "x86_64")]
    Sse2(Sse2),
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(Neon),
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    Simd128(Simd128),
}

impl Isa {
    /// Every set that this CPU has, narrowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let tokens = [
            Some(Token::Scalar),
            #[cfg(target_arch = "x86_64")]
            Some(Token::Sse2(Sse2)),
            #[cfg(target_arch = "x86_64")]
            Avx2::detect().map(Token::Avx2),
            #[cfg(target_arch = "x86_64")]
            Avx512::detect().map(Token::Avx512),
            #[cfg(target_arch = "aarch64")]
            Neon::detect().map(Token::Neon),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Some(Token::Simd128(Simd128)),
        ];
        tokens.into_iter().flatten().map(Self)
    }

    /// The widest set that this CPU has and that is no wider than `cap`.
    pub fn widest(cap: Option<Level>) -> Self {
        let allowed = |isa: &Self| cap.is_none_or(|cap| isa.level().width() <= cap.width());
        Self::available().filter(allowed).last().unwrap_or(Self(Token::Scalar))
    }

    /// Its name.
    pub fn level(self) -> Level {
        match self.0 {
            Token::Scalar => Level::Scalar,
            #[cfg(target_arch = "x86_64")]
            Token::Sse2(_) => Level::Sse2,
            #[cfg(target_arch = "x86_64")]
            Token::Avx2(_) => Level::Avx2,
            #[cfg(target_arch = "x86_64")]
            Token::Avx512(_) => Level::Avx512,
            #[cfg(target_arch = "aarch64")]
            Token::Neon(_) => Level::Neon,
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Token::Simd128(_) => Level::Simd128,
        }
    }

    /// Runs the copy of `task` that was compiled for this set.
    #[inline]
    pub fn dispatch<T: Task>(self, task: T) -> T::Output {
        #[inline(always)]
        fn run<S: Simd, T: Task>(simd: S, task: T) -> T::Output {
            simd.enter(
                #[inline(always)]
                || task.run(simd),
            )
        }
        match self.0 {
            Token::Scalar => run(Scalar, task),
            #[cfg(target_arch = "x86_64")]
            Token::Sse2(simd) => run(simd, task),
            #[cfg(target_arch = "x86_64")]
            Token::Avx2(simd) => run(simd, task),
            #[cfg(target_arch = "x86_64")]
            Token::Avx512(simd) => run(simd, task),
            #[cfg(target_arch = "aarch64")]
            Token::Neon(simd) => run(simd, task),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Token::Simd128(simd) => run(simd, task),
        }
    }
}
