//! The two sets of vector instructions that the generator writes.

#![forbid(unsafe_code)]

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Extension {
    Avx2,
    /// With its F and DQ parts.
    Avx512,
}

impl Extension {
    /// The lanes of a vector.
    pub fn width(self) -> usize {
        match self {
            Self::Avx2 => 8,
            Self::Avx512 => 16,
        }
    }

    /// The size of a vector.
    pub fn bytes(self) -> usize {
        self.width() * size_of::<u32>()
    }

    /// How many vector registers there are.
    pub fn registers(self) -> u8 {
        match self {
            Self::Avx2 => 16,
            Self::Avx512 => 32,
        }
    }
}
