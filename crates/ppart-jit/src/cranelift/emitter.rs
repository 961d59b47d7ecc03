//! The shared maths' primitives, as Cranelift instructions on four lanes.

#![forbid(unsafe_code)]

use std::cell::{Cell, RefCell, RefMut};

use cranelift_codegen::ir::{
    ConstantData, Endianness, InstBuilder, MemFlagsData, Type, Value,
    condcodes::FloatCC,
    types::{F32X4, F64X2, I8X16, I32, I32X4, I64X2},
};
use cranelift_frontend::FunctionBuilder;
use ppart_ir::math::{self, Lanes};

/// Lanes in a Cranelift vector.
pub(crate) const WIDTH: usize = 4;

pub(crate) struct Emitter<'f> {
    builder: RefCell<FunctionBuilder<'f>>,
    /// Without a rounding instruction, Cranelift's `floor` would call libm.
    has_round: bool,
    /// The unrolled copies of an operation come one after another, so they can share its constant.
    last_splat: Cell<Option<(u32, Type, Value)>>,
}

/// Four lanes. A constant stays abstract until it is used: Cranelift would keep one in a register from its first
/// use to its last, and spill values that matter more.
#[derive(Clone, Copy)]
pub(crate) enum Word {
    Splat(u32),
    Vector(Value),
}

impl<'f> Emitter<'f> {
    pub fn new(builder: FunctionBuilder<'f>, has_round: bool) -> Self {
        Self { builder: RefCell::new(builder), has_round, last_splat: Cell::new(None) }
    }

    pub fn builder(&self) -> RefMut<'_, FunctionBuilder<'f>> {
        self.builder.borrow_mut()
    }

    pub fn into_builder(self) -> FunctionBuilder<'f> {
        self.builder.into_inner()
    }

    /// A word as a vector of type `ty`.
    pub fn vector(&self, word: Word, ty: Type) -> Value {
        match word {
            Word::Splat(bits) => {
                let last = self.last_splat.get().filter(|last| (last.0, last.1) == (bits, ty));
                let value =
                    last.map_or_else(|| self.constant(ty, &bits.to_le_bytes().repeat(WIDTH)), |last| last.2);
                self.last_splat.set(Some((bits, ty, value)));
                value
            }
            Word::Vector(value) => self.cast(value, ty),
        }
    }

    fn constant(&self, ty: Type, bytes: &[u8]) -> Value {
        let mut builder = self.builder();
        let constant = builder.func.dfg.constants.insert(ConstantData::from(bytes));
        builder.ins().vconst(ty, constant)
    }

    fn cast(&self, value: Value, ty: Type) -> Value {
        let mut builder = self.builder();
        if builder.func.dfg.value_type(value) == ty {
            return value;
        }
        builder.ins().bitcast(ty, MemFlagsData::new().with_endianness(Endianness::Little), value)
    }

    /// The type to do bitwise work in, so that it needs no cast.
    fn type_of(&self, word: Word) -> Type {
        match word {
            Word::Splat(_) => I32X4,
            Word::Vector(value) => self.builder().func.dfg.value_type(value),
        }
    }

    /// `if left < right { a } else { b }`, in the form that Cranelift turns into one x86 instruction.
    fn pick_if_less(&self, left: Value, right: Value, a: Value, b: Value) -> Word {
        let mask = self.builder().ins().fcmp(FloatCC::LessThan, left, right);
        let mask = self.cast(mask, F32X4);
        Word::Vector(self.builder().ins().bitselect(mask, a, b))
    }

    /// The upper or lower eight bytes of `a`, then the same of `b`.
    fn join_halves(&self, a: Value, b: Value, upper: bool) -> Value {
        let first = if upper { 8 } else { 0 };
        let order: Vec<u8> = (first..first + 8).chain(first + 16..first + 24).collect();
        let (a, b) = (self.cast(a, I8X16), self.cast(b, I8X16));
        let order = self.builder().func.dfg.immediates.push(ConstantData::from(order));
        let joined = self.builder().ins().shuffle(a, b, order);
        self.cast(joined, F32X4)
    }
}

macro_rules! instructions {
    ($($name:ident($first:ident $(, $operand:ident)*) = $instruction:ident($($condition:path)?) on $ty:expr;)+) => {$(
        fn $name(self, $first: Word $(, $operand: Word)*) -> Word {
            let ty = $ty.unwrap_or_else(|| self.type_of($first));
            let $first = self.vector($first, ty);
            $(let $operand = self.vector($operand, ty);)*
            Word::Vector(self.builder().ins().$instruction($($condition,)? $first $(, $operand)*))
        }
    )+};
}

macro_rules! wide_instructions {
    ($($name:ident = $instruction:ident;)+) => {$(
        fn $name(self, a: [Value; 2], b: [Value; 2]) -> [Value; 2] {
            [0, 1].map(|half| self.builder().ins().$instruction(a[half], b[half]))
        }
    )+};
}

const FLOATS: Option<Type> = Some(F32X4);
const INTEGERS: Option<Type> = Some(I32X4);
const EITHER: Option<Type> = None;

impl Lanes for &Emitter<'_> {
    type Word = Word;
    type Wide = [Value; 2];

    instructions! {
        add(a, b) = fadd() on FLOATS;
        sub(a, b) = fsub() on FLOATS;
        mul(a, b) = fmul() on FLOATS;
        div(a, b) = fdiv() on FLOATS;
        sqrt(a) = sqrt() on FLOATS;
        less(a, b) = fcmp(FloatCC::LessThan) on FLOATS;
        equal(a, b) = fcmp(FloatCC::Equal) on FLOATS;
        select(mask, a, b) = bitselect() on FLOATS;
        and(a, b) = band() on EITHER;
        or(a, b) = bor() on EITHER;
        xor(a, b) = bxor() on EITHER;
        int_add(a, b) = iadd() on INTEGERS;
        int_mul(a, b) = imul() on INTEGERS;
    }

    wide_instructions! {
        wide_add = fadd;
        wide_sub = fsub;
        wide_mul = fmul;
        wide_div = fdiv;
    }

    fn splat(self, bits: u32) -> Word {
        Word::Splat(bits)
    }

    fn floor(self, a: Word) -> Word {
        if !self.has_round {
            return math::floor_by_addition(self, a);
        }
        let a = self.vector(a, F32X4);
        Word::Vector(self.builder().ins().floor(a))
    }

    fn lesser(self, a: Word, b: Word) -> Word {
        let (a, b) = (self.vector(a, F32X4), self.vector(b, F32X4));
        self.pick_if_less(a, b, a, b)
    }

    fn greater(self, a: Word, b: Word) -> Word {
        let (a, b) = (self.vector(a, F32X4), self.vector(b, F32X4));
        self.pick_if_less(b, a, a, b)
    }

    fn shift_left(self, a: Word, count: u32) -> Word {
        let a = self.vector(a, I32X4);
        let count = self.builder().ins().iconst(I32, i64::from(count));
        Word::Vector(self.builder().ins().ishl(a, count))
    }

    fn shift_right(self, a: Word, count: u32) -> Word {
        let a = self.vector(a, I32X4);
        let count = self.builder().ins().iconst(I32, i64::from(count));
        Word::Vector(self.builder().ins().ushr(a, count))
    }

    fn signed_to_float(self, a: Word) -> Word {
        let a = self.vector(a, I32X4);
        Word::Vector(self.builder().ins().fcvt_from_sint(F32X4, a))
    }

    fn wide_splat(self, value: f64) -> [Value; 2] {
        [self.constant(F64X2, &value.to_le_bytes().repeat(2)); 2]
    }

    fn widen(self, a: Word) -> [Value; 2] {
        let low = self.vector(a, F32X4);
        [low, self.join_halves(low, low, true)].map(|half| self.builder().ins().fvpromote_low(half))
    }

    fn narrow(self, a: [Value; 2]) -> Word {
        let [low, high] = a.map(|half| self.builder().ins().fvdemote(half));
        Word::Vector(self.join_halves(low, high, false))
    }

    fn wide_negate_if_odd(self, a: [Value; 2], parity: [Value; 2]) -> [Value; 2] {
        [0, 1].map(|half| {
            let bits = self.cast(parity[half], I64X2);
            let count = self.builder().ins().iconst(I32, 63);
            let sign = self.builder().ins().ishl(bits, count);
            let sign = self.cast(sign, F64X2);
            self.builder().ins().bxor(a[half], sign)
        })
    }
}
