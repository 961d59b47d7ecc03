//! Runs bytecode. Each instruction is bound once to a loop compiled for its operation, its mix of
//! constants and columns, and the instruction set.

#![allow(unsafe_code)]

use std::{marker::PhantomData, sync::Arc};

use ppart_ir::{
    Column, Footprint, Formula, Io, Kernel, OpVisitor, Register, STRIP,
    math::{Lanes, Pair},
    param,
};
use ppart_simd::{Isa, Simd, Task};

use crate::{
    Bytecode,
    bodies::*,
    bytecode::{Code, Instruction, Operand},
};

/// Binds bytecode to an instruction set.
pub fn kernel(bytecode: &Bytecode, isa: Isa) -> Box<dyn Kernel> {
    struct Bind<'a>(&'a Bytecode);

    impl Task for Bind<'_> {
        type Output = Box<dyn Kernel>;

        fn run<S: Simd>(self, simd: S) -> Box<dyn Kernel> {
            let steps = self.0.instructions.iter().map(Step::new).collect();
            Box::new(Machine { simd, steps, footprint: self.0.footprint, texels: self.0.texels.clone() })
        }
    }
    isa.dispatch(Bind(bytecode))
}

struct Machine<S> {
    simd: S,
    steps: Vec<Step<S>>,
    footprint: Footprint,
    texels: Arc<[u32]>,
}

impl<S: Simd> Kernel for Machine<S> {
    fn footprint(&self) -> Footprint {
        self.footprint
    }

    fn run(&self, mut io: Io<'_>) {
        io.assert_holds(self.footprint);
        if io.lanes == 0 {
            return;
        }
        self.simd.enter(
            #[inline(always)]
            || io.fill_registers(),
        );
        let memory = Memory {
            bases: [io.registers.as_mut_ptr().cast(), io.stored.words.as_ptr().cast_mut()],
            strides: [size_of::<Register>() / size_of::<u32>(), io.stored.stride],
            lanes: io.lanes,
            tables: [io.params, bytemuck::cast_slice(&self.texels)],
        };
        for step in &self.steps {
            // SAFETY: `memory` holds the footprint, which covers every column that the bytecode names.
            unsafe { (step.sweep)(self.simd, step, &memory) }
        }
    }
}

/// The registers and the stored columns, which are only read, of one run of at least one lane.
struct Memory<'a> {
    bases: [*mut u32; 2],
    strides: [usize; 2],
    lanes: usize,
    /// The params and the texels.
    tables: [&'a [f32]; 2],
}

impl Memory<'_> {
    #[inline(always)]
    fn column(&self, slot: Slot) -> *mut u32 {
        let table = slot as usize & 1;
        self.bases[table].wrapping_add((slot as usize >> 1) * self.strides[table])
    }
}

/// A constant's bits, or a column's index above a bit that is set when the column is a stored one.
type Slot = u32;

/// Runs a step. The memory must hold its columns, up to a multiple of [`ppart_ir::STRIP`] lanes.
type Sweep<S> = unsafe fn(S, &Step<S>, &Memory<'_>);

struct Step<S> {
    sweep: Sweep<S>,
    results: [Slot; 2],
    operands: [Slot; MAX_SLOTS],
}

impl<S: Simd> Step<S> {
    fn new(instruction: &Instruction) -> Self {
        let mut results = [0; 2];
        results.iter_mut().zip(&instruction.results).for_each(|(slot, register)| *slot = register << 1);
        let mut operands = [0; MAX_SLOTS];
        let mut constants = 0;
        for (index, operand) in instruction.operands.iter().enumerate() {
            operands[index] = match *operand {
                Operand::Column(Column::Register(register)) => register << 1,
                Operand::Column(Column::Stored(column)) => column << 1 | 1,
                Operand::Const(_, bits) => {
                    constants |= 1 << index;
                    bits
                }
            };
        }
        let choose = Choose { constants, simd: PhantomData };
        let sweep = match instruction.code {
            Code::Op(op) => op.visit(choose),
            Code::Copy => choose.visit::<Identity>(),
            Code::MulAdd => choose.visit::<MulAdd>(),
            Code::MulSub => choose.visit::<MulSub>(),
            Code::SubMul => choose.visit::<SubMul>(),
            Code::AddMul => choose.visit::<AddMul>(),
            Code::ProductSum => choose.visit::<ProductSum>(),
            Code::ProductDifference => choose.visit::<ProductDifference>(),
            Code::DifferenceMul => choose.visit::<DifferenceMul>(),
            Code::MulDiv => choose.visit::<MulDiv>(),
            Code::MulDivAdd => choose.visit::<MulDivAdd>(),
            Code::MulAddRoot => choose.visit::<MulAddRoot>(),
            Code::SinCos => [sweep::<S, SinCos, 0>, sweep::<S, SinCos, 1>][constants],
            Code::Param => [look_up::<S, 0, false>, look_up::<S, 0, true>][constants],
            Code::Texel => [look_up::<S, 1, false>, look_up::<S, 1, true>][constants],
            Code::Fade => {
                assert_eq!(constants, FADE_CONSTANTS, "a fade is selected only with constant colours");
                sweep::<S, Fade, FADE_CONSTANTS>
            }
        };
        Self { sweep, results, operands }
    }
}

/// Picks the loop for a formula, given one bit for each operand that is a constant.
struct Choose<S> {
    constants: usize,
    simd: PhantomData<S>,
}

impl<S: Simd> OpVisitor for Choose<S> {
    type Output = Sweep<S>;

    fn visit<F: Formula>(self) -> Sweep<S> {
        macro_rules! among {
            ($($constants:literal)+) => { [$(sweep::<S, Plain<F>, $constants>),+][self.constants] };
        }
        match F::ARITY {
            1 => among!(0 1),
            2 => among!(0 1 2 3),
            3 => among!(0 1 2 3 4 5 6 7),
            _ => among!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15),
        }
    }
}

/// Computes a body over the block, a strip at a time where registers allow it.
unsafe fn sweep<S: Simd, B: Body, const CONSTANTS: usize>(simd: S, step: &Step<S>, memory: &Memory<'_>) {
    simd.enter(
        #[inline(always)]
        // SAFETY: the caller vouches for whole strips, and each arm's word divides a strip.
        move || unsafe {
            if const { 4 * S::WIDTH <= STRIP } {
                sweep_with::<_, S, B, CONSTANTS>(Pair(Pair(simd)), step, memory);
            } else {
                sweep_with::<_, S, B, CONSTANTS>(Pair(simd), step, memory);
            }
        },
    )
}

/// A word of `L` must be plain lanes, and the memory must hold a whole number of them.
#[inline(always)]
unsafe fn sweep_with<L: Lanes, S, B: Body, const CONSTANTS: usize>(
    lanes: L,
    step: &Step<S>,
    memory: &Memory<'_>,
) {
    let mut words = [lanes.splat(0); MAX_SLOTS];
    let mut sources = [std::ptr::null_mut(); MAX_SLOTS];
    for index in 0..B::OPERANDS {
        if CONSTANTS >> index & 1 == 1 {
            words[index] = lanes.splat(step.operands[index]);
        } else {
            sources[index] = memory.column(step.operands[index]);
        }
    }
    let targets = [memory.column(step.results[0]), memory.column(step.results[1])];
    let (mut lane, end) = (0, memory.lanes);
    loop {
        for index in 0..B::OPERANDS {
            if CONSTANTS >> index & 1 == 0 {
                // SAFETY: the word starts below the last lane, so the caller vouches for it.
                words[index] = unsafe { sources[index].add(lane).cast::<L::Word>().read_unaligned() };
            }
        }
        let results = B::compute(lanes, &words);
        for index in 0..B::RESULTS {
            // SAFETY: as above, and results are always registers, which the run borrows mutably.
            unsafe { targets[index].add(lane).cast::<L::Word>().write_unaligned(results[index]) };
        }
        lane += size_of::<L::Word>() / size_of::<u32>();
        if lane >= end {
            break;
        }
    }
}

unsafe fn look_up<S, const TABLE: usize, const CONSTANT: bool>(_: S, step: &Step<S>, memory: &Memory<'_>) {
    let target = memory.column(step.results[0]);
    for lane in 0..memory.lanes {
        // SAFETY: the caller vouches for these lanes of both columns.
        unsafe {
            let index =
                if CONSTANT { step.operands[0] } else { memory.column(step.operands[0]).add(lane).read() };
            target.add(lane).write(param(memory.tables[TABLE], f32::from_bits(index)).to_bits());
        }
    }
}
