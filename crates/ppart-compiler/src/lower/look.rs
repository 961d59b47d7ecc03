//! A particle's size, angle, colour and sprite frame.

use ppart_ir::{Builder, Op, Value};

use crate::{check::Keys, language::Key};

/// The width and the height, given the size that the base format's keys give.
pub(super) fn extent(b: &Builder, keys: &Keys, size: Value) -> [Value; 2] {
    let width = keys.given(Key::Width).map_or(size, |width| width[0]);
    let sides = [width, keys.given(Key::Height).map_or(width, |height| height[0])];
    keys.given(Key::Scale).map_or(sides, |scale| [0, 1].map(|side| b.mul(sides[side], scale[side])))
}

/// The sprite's angle, given what `spin` adds to it.
pub(super) fn rotation(b: &Builder, keys: &Keys, spun: Option<Value>) -> Value {
    let angles = keys.given(Key::Rotation).map(|angle| angle[0]).into_iter().chain(spun);
    angles.reduce(|left, right| b.add(left, right)).unwrap_or_else(|| b.float(0.0))
}

pub(super) fn color(b: &Builder, keys: &Keys, t: Value) -> Value {
    let byte = |key, part: usize| b.scale(b.clamp(keys.get(key).parts[part], 0.0, 1.0), 255.0);
    let mut bytes = [0, 1, 2, 3].map(|part| match keys.given(Key::Color) {
        Some(color) => b.scale(color[part], 255.0),
        None => b.mix(byte(Key::ColorStart, part), byte(Key::ColorEnd, part), t),
    });
    if let Some(alpha) = keys.given(Key::Alpha) {
        bytes[3] = b.mul(bytes[3], alpha[0]);
    }
    b.op(Op::PackColor, &bytes)
}

pub(super) fn frame(b: &Builder, keys: &Keys) -> Value {
    keys.given(Key::Frame).map_or_else(
        || b.int(0),
        |frame| b.unary(Op::ToWhole, b.unary(Op::Floor, b.max(frame[0], b.float(0.0)))),
    )
}
