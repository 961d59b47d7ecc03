//! Builds the whole particle as one program: birth randomness, preset, force, expressions, spin, size and colour.
//!
//! A term that a profile does not use is left out here. The optimiser could not remove it later, because
//! adding zero is not the identity in floating point.

mod birth;
mod inputs;
mod presets;

pub(crate) use birth::held_range;
pub(crate) use inputs::Inputs;
use ppart_ir::{Axis, Builder, FrameInput, Input, Op, Output, Program, Value};

use crate::{
    Lowered, Options,
    keys::Keys,
    language::{Function, Key},
};

/// A vector whose missing parts are zero.
type Sparse = [Option<Value>; 3];

fn sum(b: &Builder, left: Sparse, right: Sparse) -> Sparse {
    std::array::from_fn(|axis| match (left[axis], right[axis]) {
        (Some(left), Some(right)) => Some(b.add(left, right)),
        (left, right) => left.or(right),
    })
}

/// `value`, unless it is the constant zero.
fn non_zero(b: &Builder, value: Value) -> Option<Value> {
    (b.constant(value) != Some(0.0)).then_some(value)
}

fn clamp(b: &Builder, value: Value, low: f32, high: f32) -> Value {
    b.min(b.max(value, b.float(low)), b.float(high))
}

/// One of the language's functions, on as many arguments as it takes.
pub(crate) fn call(b: &Builder, function: Function, arguments: &[Value]) -> Value {
    let first = arguments[0];
    match function {
        Function::Sin => b.op(Op::Sin, arguments),
        Function::Cos => b.op(Op::Cos, arguments),
        Function::Tan => b.div(b.op(Op::Sin, arguments), b.op(Op::Cos, arguments)),
        Function::Abs => b.op(Op::Abs, arguments),
        Function::Sqrt => b.op(Op::Sqrt, &[b.max(first, b.float(0.0))]),
        Function::Min => b.op(Op::Min, arguments),
        Function::Max => b.op(Op::Max, arguments),
        Function::Clamp => {
            b.min(b.max(first, b.op(Op::Min, &arguments[1..])), b.op(Op::Max, &arguments[1..]))
        }
        Function::Hash => b.op(Op::Hash, arguments),
    }
}

/// Adds the outputs to a graph that already holds the inputs and the file's expressions.
pub(crate) fn finish(b: &Builder, keys: &Keys, inputs: &Inputs, options: Options) -> Lowered {
    let (zero, first_frame) = (b.float(0.0), b.int(0));
    let written = [Key::X, Key::Y, Key::Z].map(|key| keys.get(key).parts.first().copied());
    let local = sum(b, inputs.base, written);
    let spun = non_zero(b, keys.number(Key::Spin)).map(|spin| b.mul(spin, inputs.life));

    let (offset, rotation) = if options.two_d {
        let scaled = |axis: Axis| {
            local[axis as usize].map(|part| b.mul(part, b.input(Input::Frame(FrameInput::Scale(axis)))))
        };
        ([scaled(Axis::X), scaled(Axis::Y), None], spun)
    } else {
        (spun.map_or(local, |angle| swing(b, local, angle)), None)
    };
    let color = fade(b, keys, inputs.t);

    let constant = |value| b.constant(value).expect("only x, y and z can read inputs");
    let [lifetime_min, lifetime_max] = held_range(b, keys, Key::LifetimeMin).map(constant);
    let emissive =
        std::array::from_fn(
            |part| if options.two_d { 0.0 } else { constant(keys.get(Key::Emissive).parts[part]) },
        );
    let program = Program::new(b.finish(), |output| match output {
        Output::Offset(axis) => offset[axis as usize].unwrap_or(zero),
        Output::Anchor(axis) => inputs.emitter[axis as usize],
        Output::Width | Output::Height => inputs.birth.size,
        Output::Rotation => rotation.unwrap_or(zero),
        Output::Color => color,
        Output::Frame => first_frame,
        Output::Lifetime => inputs.birth.lifetime,
    });
    Lowered { program: program.expect("lowering builds valid IR"), lifetime_min, lifetime_max, emissive }
}

/// Turns a vector about the Y axis.
fn swing(b: &Builder, [x, y, z]: Sparse, angle: Value) -> Sparse {
    let (sin, cos) = b.sin_cos(angle);
    match (x, z) {
        (Some(x), Some(z)) => {
            [Some(b.sub(b.mul(x, cos), b.mul(z, sin))), y, Some(b.add(b.mul(x, sin), b.mul(z, cos)))]
        }
        (Some(x), None) => [Some(b.mul(x, cos)), y, Some(b.mul(x, sin))],
        (None, Some(z)) => [Some(b.op(Op::Neg, &[b.mul(z, sin)])), y, Some(b.mul(z, cos))],
        (None, None) => [None, y, None],
    }
}

fn fade(b: &Builder, keys: &Keys, t: Value) -> Value {
    let byte = |key, part: usize| b.scale(clamp(b, keys.get(key).parts[part], 0.0, 1.0), 255.0);
    b.op(
        Op::PackColor,
        &[0, 1, 2, 3].map(|part| b.mix(byte(Key::ColorStart, part), byte(Key::ColorEnd, part), t)),
    )
}
