//! Prints each operation as a WGSL function, from the same formulas as the other backends compile.

use std::{cell::RefCell, f64::consts::FRAC_PI_2, fmt};

use ppart_ir::{
    MAX_OPERANDS, Op,
    math::{Lanes, PRECISE_SINE},
};

/// A function `op_NAME` over `u32`s for each of `ops`, with all that those call. The shader must set `zero` first.
pub fn maths(ops: impl IntoIterator<Item = Op>) -> String {
    let mut used = vec![false; Op::ALL.len()];
    ops.into_iter().for_each(|op| used[op as usize] = true);
    let functions = Op::ALL.iter().filter(|&&op| used[op as usize]).map(|&op| function(op));
    let fixed = [include_str!("wgsl/primitives.wgsl"), include_str!("wgsl/integers.wgsl")].map(String::from);
    functions.chain(fixed).chain([sine_coefficients()]).collect::<Vec<_>>().join("\n")
}

fn function(op: Op) -> String {
    let lines = RefCell::default();
    let operands: [Name; MAX_OPERANDS] = std::array::from_fn(Name::Operand);
    let result = op.apply(Printer(&lines), operands);
    let signature: Vec<String> =
        operands[..op.operands().len()].iter().map(|name| format!("{name}: u32")).collect();
    format!(
        "fn op_{}({}) -> u32 {{\n{}    return {result};\n}}\n",
        op.name(),
        signature.join(", "),
        lines.take().concat()
    )
}

/// The sizes of the sine's coefficients for an angle in quarter turns, with 63 bits after the point. Their signs alternate.
fn sine_coefficients() -> String {
    let fixed = (0..).zip(PRECISE_SINE).map(|(term, coefficient)| {
        let fixed = (coefficient.abs() * FRAC_PI_2.powi(2 * term + 1) * (1u64 << 63) as f64) as u64;
        format!("const SINE_{term} = vec2({:#x}u, {:#x}u);\n", fixed as u32, fixed >> 32)
    });
    fixed.collect()
}

/// How a function's body refers to a value.
#[derive(Clone, Copy)]
enum Name {
    Operand(usize),
    Local(usize),
    Bits(u32),
    /// Two `f32`s, whose sum stands for an `f64`.
    Pair(f32, f32),
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Operand(index) => write!(f, "a{index}"),
            Self::Local(index) => write!(f, "t{index}"),
            Self::Bits(bits) => write!(f, "{bits:#x}u"),
            Self::Pair(high, low) => write!(f, "vec2({:#x}u, {:#x}u)", high.to_bits(), low.to_bits()),
        }
    }
}

/// Adds a line for each primitive.
#[derive(Clone, Copy)]
struct Printer<'a>(&'a RefCell<Vec<String>>);

impl Printer<'_> {
    fn line(self, expression: fmt::Arguments<'_>) -> Name {
        let mut lines = self.0.borrow_mut();
        let name = Name::Local(lines.len());
        lines.push(format!("    let {name} = {expression};\n"));
        name
    }
}

macro_rules! printed {
    ($($name:ident($($operand:ident: $ty:ty),+) = $expression:literal;)+) => {$(
        fn $name(self, $($operand: $ty),+) -> Name {
            self.line(format_args!($expression, $($operand = $operand),+))
        }
    )+};
}

impl Lanes for Printer<'_> {
    type Word = Name;
    type Wide = Name;

    fn splat(self, bits: u32) -> Name {
        Name::Bits(bits)
    }

    fn wide_splat(self, value: f64) -> Name {
        Name::Pair(value as f32, (value - f64::from(value as f32)) as f32)
    }

    fn wide_negate_if_odd(self, _: Name, _: Name) -> Name {
        unreachable!("only `precise_sin` needs this, and WGSL has its own")
    }

    printed! {
        add(a: Name, b: Name) = "add({a}, {b})";
        sub(a: Name, b: Name) = "sub({a}, {b})";
        mul(a: Name, b: Name) = "mul({a}, {b})";
        div(a: Name, b: Name) = "div({a}, {b})";
        sqrt(a: Name) = "root({a})";
        floor(a: Name) = "bits(floor(number({a})))";
        lesser(a: Name, b: Name) = "select({b}, {a}, is_less({a}, {b}))";
        greater(a: Name, b: Name) = "select({b}, {a}, is_less({b}, {a}))";
        less(a: Name, b: Name) = "mask(is_less({a}, {b}))";
        equal(a: Name, b: Name) = "mask(is_equal({a}, {b}))";
        select(mask: Name, a: Name, b: Name) = "select({b}, {a}, {mask} != 0u)";
        and(a: Name, b: Name) = "{a} & {b}";
        or(a: Name, b: Name) = "{a} | {b}";
        xor(a: Name, b: Name) = "{a} ^ {b}";
        int_add(a: Name, b: Name) = "{a} + {b}";
        int_mul(a: Name, b: Name) = "{a} * {b}";
        shift_left(a: Name, count: u32) = "{a} << {count}u";
        shift_right(a: Name, count: u32) = "{a} >> {count}u";
        shift_right_each(a: Name, counts: Name) = "{a} >> {counts}";
        signed_to_float(a: Name) = "bits(f32(bitcast<i32>({a})))";
        precise_sin(a: Name) = "precise_sin({a})";
        widen(a: Name) = "vec2({a}, 0u)";
        narrow(a: Name) = "{a}.x";
        wide_add(a: Name, b: Name) = "wide_add({a}, {b})";
        wide_sub(a: Name, b: Name) = "wide_add({a}, {b} ^ vec2(SIGN))";
        wide_mul(a: Name, b: Name) = "wide_mul({a}, {b})";
        wide_div(a: Name, b: Name) = "wide_div({a}, {b})";
    }
}
