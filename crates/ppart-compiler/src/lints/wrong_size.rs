//! Sizes are in screen pixels unless there is `size_unit = world`. A size that is meant for the other unit is a speck, or
//! fills the screen.

use ppart_asset::SizeUnit;
use ppart_ir::{Axis, Output};
use ppart_syntax::Code;

use crate::{analysis::Analysis, check::Keys, context::Context, language::Key};

/// A particle of this many world units is taller than a house.
const HUGE: f32 = 10.0;

/// Nobody wants even the smallest particle to be this many times its `size`.
const LARGE_FACTOR: f32 = 3.0;

/// No pivot is this many sprites away from its own.
const FAR_ANCHOR: f32 = 8.0;

pub(super) fn check(cx: &mut Context<'_>, keys: &Keys, analysis: &Analysis<'_>) {
    if analysis.marks.may_hide {
        return;
    }
    let longest_side = analysis.output(Output::Width).or(analysis.output(Output::Height)).magnitude();
    match keys.size_unit() {
        // A mesh has no other unit, and a mark on the ground may well be large.
        SizeUnit::World if keys.has(Key::Mesh) || keys.has(Key::Facing) && keys.has(Key::Width) => {}
        SizeUnit::World if cx.options.is_2d() => {}
        SizeUnit::World => too_large(cx, keys, analysis, longest_side),
        _ => too_small(cx, keys, analysis, longest_side),
    }
    sizes_as_factors(cx, keys, analysis);
    anchor_in_pixels(cx, keys, analysis);
}

fn too_small(cx: &mut Context<'_>, keys: &Keys, analysis: &Analysis<'_>, longest_side: f32) {
    // A `width` of exactly 1 is a pixel, but one that only gets that far, as `1 - t` does, is meant for the world.
    let only_reaches_one =
        analysis.key(Key::Width).is_some_and(|width| width[0].low < 0.99 && width[0].high < 1.01);
    let is_speck = longest_side < 0.99 || longest_side < 1.01 && only_reaches_one;
    // A `size` below 1 is raised to 1. If it is a constant, that has a warning of its own.
    let is_raised = analysis.key(Key::Size).is_some_and(|size| size[0].high < 1.0);
    let culprit = if is_raised {
        keys.get(Key::Size).span.filter(|_| cx.b.constant(keys.number(Key::Size)).is_none())
    } else {
        // A particle of no size at all has a warning of its own too.
        let given = [Key::Width, Key::Scale, Key::SizeMax].into_iter().find_map(|key| keys.get(key).span);
        given.filter(|_| is_speck && longest_side > 0.0)
    };
    if let Some(span) = culprit {
        let message = "sizes are in screen pixels, so every particle is a speck";
        let help = "if this is in world units, add `size_unit = world`; otherwise make it larger";
        cx.out.report(Code::WrongUnit, span, message, help);
    }
}

fn too_large(cx: &mut Context<'_>, keys: &Keys, analysis: &Analysis<'_>, longest_side: f32) {
    let given = [Key::Width, Key::Size].into_iter().find_map(|key| keys.get(key).span);
    if given.is_none() && ![Key::Scale, Key::SizeMax].into_iter().any(|key| keys.has(key)) {
        let message = "the default `size` of 6 is meant for pixels, and here it is 6 world units";
        let span = keys.get(Key::SizeUnit).span.unwrap_or_default();
        return cx.out.report(Code::WrongUnit, span, message, "add a line such as `width = 0.2`");
    }
    // A param's range may be far wider than any value that it is given.
    let width = if analysis.params.is_empty() { longest_side } else { analysis.output(Output::Width).low };
    // Where particles go further than they are wide, the world's unit is a small one.
    let reach = Axis::ALL
        .map(|axis| analysis.output(Output::Offset(axis)).magnitude())
        .into_iter()
        .fold(0.0, f32::max);
    if let Some(span) = given.filter(|_| (HUGE..1e6).contains(&width) && width > reach) {
        let message =
            format!("with `size_unit = world`, this makes particles up to {width:.0} world units wide");
        cx.out.report(Code::WrongUnit, span, message, "if it is in pixels, delete the `size_unit` line");
    }
}

fn sizes_as_factors(cx: &mut Context<'_>, keys: &Keys, analysis: &Analysis<'_>) {
    let is_large = analysis.key(Key::SizeMin).is_some_and(|factor| factor[0].low >= LARGE_FACTOR);
    if let Some(span) = keys.get(Key::SizeMin).span.filter(|_| is_large && !keys.has(Key::Size)) {
        let message = "`size_min` and `size_max` are factors on `size`, which is 6 by default";
        cx.out.report(Code::WrongUnit, span, message, "if they are the sizes themselves, add `size = 1`");
    }
}

fn anchor_in_pixels(cx: &mut Context<'_>, keys: &Keys, analysis: &Analysis<'_>) {
    let is_far = analysis
        .key(Key::Anchor)
        .is_some_and(|parts| parts.iter().any(|part| part.magnitude() >= FAR_ANCHOR));
    if let Some(span) = keys.get(Key::Anchor).span.filter(|_| is_far) {
        let message = "`anchor` goes from 0 to 1 across the sprite, so this is far outside it";
        cx.out.report(Code::WrongUnit, span, message, "if it is in pixels, divide it by the sprite's size");
    }
}
