//! Builds the whole particle as one program: birth randomness, preset, force, expressions, spin, size and colour.
//!
//! A term that a profile does not use is left out here. The optimiser could not remove it later, because
//! adding zero is not the identity in floating point.

mod birth;
mod inputs;
mod lifetime;
mod look;
mod presets;
mod travel;

pub(crate) use birth::held_range;
use ppart_ir::{Axis, Builder, Cycle, FrameInput, Input, Op, Output, Program, Value};
use ppart_syntax::Code;

use self::inputs::Inputs;
use crate::{
    Lowered,
    check::{Keys, Scope},
    context::Context,
    language::{Key, Variable},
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

/// Completes the graph that holds the file's expressions. Keys with mistakes have their defaults, so this can look
/// for its own kinds of mistake in any file.
pub(crate) fn particle(cx: &mut Context<'_>, keys: &Keys, scope: Scope<'_>) -> Option<Lowered> {
    let (b, two_d) = (cx.b, cx.options.two_d);
    let inputs = Inputs::new(cx, keys);
    for (variable, placeholders) in &scope.inputs {
        placeholders
            .iter()
            .zip(inputs.get(*variable))
            .for_each(|(&placeholder, value)| b.define(placeholder, value));
    }

    let local = sum(b, inputs.at(inputs.life), Key::POSITIONS.map(|key| Some(keys.given(key)?[0])));
    let spun = non_zero(b, keys.number(Key::Spin)).map(|spin| b.mul(spin, inputs.life));
    let offset = if two_d {
        let scaled =
            |axis: Axis| Some(b.mul(local[axis as usize]?, b.input(Input::Frame(FrameInput::Scale(axis)))));
        [scaled(Axis::X), scaled(Axis::Y), None]
    } else {
        spun.map_or(local, |angle| swing(b, local, angle))
    };
    let [width, height] = look::extent(b, keys, inputs.birth.size);
    let outputs = Output::ALL.map(|output| match output {
        Output::Offset(axis) => offset[axis as usize].unwrap_or_else(|| b.float(0.0)),
        Output::Anchor(axis) => inputs.emitter[axis as usize],
        Output::Width => width,
        Output::Height => height,
        Output::Rotation => look::rotation(b, keys, spun.filter(|_| two_d)),
        Output::Color => look::color(b, keys, inputs.t),
        Output::Frame => look::frame(b, keys),
        Output::Lifetime => inputs.birth.lifetime,
    });

    // The inputs are roots too, so that a cycle is found even where nothing is drawn from it.
    let mut roots: Vec<Value> =
        outputs.into_iter().chain(scope.inputs.iter().flat_map(|(_, parts)| parts.clone())).collect();
    let graph = b.finish(&mut roots).map_err(|cycle| report_cycle(cx, keys, &scope, cycle)).ok()?;
    let program =
        Program::new(graph, std::array::from_fn(|index| roots[index])).expect("lowering builds valid IR");
    let emissive = std::array::from_fn(|part| {
        b.constant(keys.get(Key::Emissive).parts[part]).filter(|_| !two_d).unwrap_or(0.0)
    });
    let lifetimes = inputs.birth.lifetimes;
    Some(Lowered {
        program,
        lifetime_min: lifetimes.low,
        lifetime_max: lifetimes.high,
        emissive,
        params: scope.params,
    })
}

fn report_cycle(cx: &mut Context<'_>, keys: &Keys, scope: &Scope<'_>, Cycle(placeholder): Cycle) {
    let variable = scope
        .inputs
        .iter()
        .find(|(_, parts)| parts.contains(&placeholder))
        .map_or(Variable::Speed, |input| input.0);
    let sources: &[Key] = match variable {
        Variable::Lifetime => &[Key::Lifetime, Key::LifetimeMin, Key::LifetimeMax],
        Variable::Origin => &[Key::Origin],
        _ => &[Key::Velocity, Key::SpeedMin, Key::SpeedMax, Key::Spread],
    };
    let changes = |key: &&Key| keys.get(**key).parts.iter().any(|&part| cx.b.constant(part).is_none());
    let (key, name) = (*sources.iter().find(changes).unwrap_or(&sources[0]), variable.name());
    let message = format!("`{}` needs `{name}`, which is worked out from `{0}` itself", key.name());
    cx.out.report(
        Code::Cycle,
        keys.get(key).span.unwrap_or_default(),
        message,
        "put what they share in a `let`, and have both read that",
    );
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
