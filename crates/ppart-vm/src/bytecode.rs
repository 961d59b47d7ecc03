//! The instruction set.

use std::{fmt, sync::Arc};

use ppart_ir::{Column, Footprint, Op, Stage, Type};

use crate::{allocate::allocate, select::select};

/// What an instruction computes. The fused ones save passes over memory, and round as their parts would.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Code {
    /// One operation of the IR.
    Op(Op),
    /// `a`.
    Copy,
    /// `params[a]`.
    Param,
    /// The texel at `a`.
    Texel,
    /// `a * b + c`.
    MulAdd,
    /// `a * b - c`.
    MulSub,
    /// `c - a * b`.
    SubMul,
    /// `(a + b) * c`.
    AddMul,
    /// `a * b + c * d`.
    ProductSum,
    /// `a * b - c * d`.
    ProductDifference,
    /// `(a - b) * c`.
    DifferenceMul,
    /// `a * b / c`. A division is slow enough to hide what is fused with it, and so is a root.
    MulDiv,
    /// `a * b / c + d`.
    MulDivAdd,
    /// The square root of `a * b + c`.
    MulAddRoot,
    /// The sine and the cosine of `a`.
    SinCos,
    /// Packs a colour whose four parts are each `a * slope + start`. Those eight constants follow `a`.
    Fade,
}

/// What an instruction reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operand {
    Const(Type, u32),
    Column(Column),
}

/// One pass over a block. `R` and `O` are IR values until registers are allocated.
#[derive(Clone, Debug)]
pub(crate) struct Instruction<R = u32, O = Operand> {
    pub code: Code,
    pub results: Vec<R>,
    pub operands: Vec<O>,
}

/// A stage, compiled for the VM. It is the same for every instruction set.
#[derive(Clone, Debug)]
pub struct Bytecode {
    pub(crate) instructions: Vec<Instruction>,
    /// Covers every column that the instructions name.
    pub(crate) footprint: Footprint,
    pub(crate) texels: Arc<[u32]>,
}

impl Bytecode {
    /// Compiles a stage.
    pub fn compile(stage: &Stage) -> Self {
        allocate(stage, &select(stage))
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Op(op) => op.name(),
            Self::Copy => "copy",
            Self::Param => "param",
            Self::Texel => "texel",
            Self::MulAdd => "mul_add",
            Self::MulSub => "mul_sub",
            Self::SubMul => "sub_mul",
            Self::AddMul => "add_mul",
            Self::ProductSum => "product_sum",
            Self::ProductDifference => "product_difference",
            Self::DifferenceMul => "difference_mul",
            Self::MulDiv => "mul_div",
            Self::MulDivAdd => "mul_div_add",
            Self::MulAddRoot => "mul_add_root",
            Self::SinCos => "sin_cos",
            Self::Fade => "fade",
        })
    }
}

impl fmt::Display for Bytecode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Instruction { code, results, operands } in &self.instructions {
            f.write_str("    ")?;
            results.iter().try_for_each(|register| write!(f, "r{register} "))?;
            write!(f, "= {code}")?;
            operands.iter().try_for_each(|operand| match *operand {
                Operand::Const(Type::F32, bits) => write!(f, " {:?}", f32::from_bits(bits)),
                Operand::Const(_, bits) => write!(f, " {bits:#x}"),
                Operand::Column(column) => write!(f, " {column}"),
            })?;
            writeln!(f)?;
        }
        Ok(())
    }
}
