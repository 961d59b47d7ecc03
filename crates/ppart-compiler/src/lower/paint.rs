//! Takes `paint` out of the particle's graph, and finds what the particle must hand to its pixels.

use std::ops::Range;

use ppart_ir::{BirthInput, Builder, Input, Op, Paint, PaintSource, TooManyValues, Value};
use ppart_syntax::Code;

use crate::{
    check::{Keys, Scope},
    context::Context,
    language::{Key, Variable},
};

/// Numbers in 0..1 that have nothing to do with each other. They stand for a pixel's inputs in range analysis.
pub(super) fn any_numbers(b: &Builder, salts: Range<u32>) -> Vec<Value> {
    let seed = b.input(Input::Birth(BirthInput::Seed));
    salts.map(|salt| b.unary(Op::Draw2d, b.op(Op::Xor, &[seed, b.int(salt)]))).collect()
}

/// The pixels' program and the values that it is handed, if the file has a `paint` that fits.
pub(super) fn hoist(cx: &mut Context<'_>, keys: &Keys, scope: &Scope<'_>) -> Option<(Paint, Vec<Value>)> {
    let (b, samples) = (cx.b, &scope.images.samples[..]);
    let placeholders = samples.iter().flat_map(|(_, color)| color);
    placeholders
        .zip(any_numbers(b, 2..2 + 4 * samples.len() as u32))
        .for_each(|(&part, any)| b.define(part, any));

    let (color, span) = (keys.given(Key::Paint)?.try_into().ok()?, keys.get(Key::Paint).span?);
    let uv =
        scope.inputs.iter().find(|(input, _)| *input == Variable::Uv).map_or(&[][..], |(_, parts)| parts);
    let (message, help) =
        match (PaintSource { b, color, uv, samples, is_blended: keys.is_on(Key::Ribbon) }).hoist() {
            Ok((paint, _)) if paint.graph().size() > Paint::MAX_OPERATIONS => (
                format!(
                    "`paint` needs {} operations for each pixel, and may have {}",
                    paint.graph().size(),
                    Paint::MAX_OPERATIONS
                ),
                "use fewer calls of `noise` and `curl`, or draw the pattern in an image",
            ),
            Ok((paint, _)) if paint.shader_size() > Paint::MAX_SHADER_SIZE => (
                format!(
                    "the shader of this `paint` has {} operations, and may have {}",
                    paint.shader_size(),
                    Paint::MAX_SHADER_SIZE
                ),
                "use fewer calls of `hash`, `noise` and `curl`, or draw the pattern in an image",
            ),
            Ok(hoisted) => return Some(hoisted),
            Err(TooManyValues(count)) => (
                format!(
                    "`paint` needs {count} numbers from each particle, and can be handed {}",
                    Paint::MAX_HANDED
                ),
                "combine those that do not depend on `uv` before they meet it, or move colours to `color`",
            ),
        };
    cx.out.report(Code::TooComplex, span, message, help);
    None
}
