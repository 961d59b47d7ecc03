//! Draw keys that change nothing in the picture.

use ppart_asset::{Align, Filter, Outline};
use ppart_syntax::{BinaryOp, Code, Expr, ExprKind, Tree};

use super::{changed, report};
use crate::{
    check::{Keys, Scope},
    context::Context,
    language::{Function, Key, Variable},
};

/// The inputs that run smoothly from 0 to 1.
const FRACTIONS: [Variable; 7] = {
    use Variable::{Age01, Index01, Rand, Rand2, Rand3, RingU, T};
    [T, Age01, Rand, Rand2, Rand3, RingU, Index01]
};

/// The rules that hold whatever a game does to a particle.
pub(super) fn check_drawing(cx: &mut Context<'_>, keys: &Keys, scope: &Scope<'_>) {
    let has_outline =
        keys.sheet.images.is_empty() || keys.has(Key::Core) || changed(cx, keys, Key::Trail).is_some();
    if !has_outline {
        let help = "delete this line; the image's own transparency gives it its shape";
        report(cx, keys, Key::Shape, "the image is drawn in its place", help);
    }
    if cx.b.constant(keys.number(Key::CoreScale)) == Some(0.0) {
        report(cx, keys, Key::Core, "`core_scale` is 0", "raise that, or delete both lines");
    }
    if keys.is_on(Key::FrameBlend) && keys.sheet.frames.len() < 2 {
        report(
            cx,
            keys,
            Key::FrameBlend,
            "there are no cells to fade between",
            "add a `texture` and its `frames`, or delete this line",
        );
    }
    let has_images = !(keys.sheet.images.is_empty()
        && scope.images.sampled.is_empty()
        && scope.images.built_in.is_empty());
    if keys.choice(Key::Filter) == Some(Filter::Nearest) && !has_images {
        report(cx, keys, Key::Filter, "there is no image", "add a `texture`, or delete this line");
    }
    for key in [Key::Height, Key::Rotation, Key::Anchor].into_iter().filter(|_| keys.is_on(Key::Ribbon)) {
        report(cx, keys, key, "a ribbon's point has only a width", "delete this line");
    }
    match keys.sheet.frames.len() {
        0 => report(
            cx,
            keys,
            Key::Frame,
            "there is no sprite sheet",
            "add a `texture` and its `frames`, or delete this line",
        ),
        1 => {
            let help = "cut it into cells with a line such as `frames = (4, 4)`, or delete this one";
            report(cx, keys, Key::Frame, "the image is one cell", help);
        }
        _ => {}
    }
}

/// The rules that a game could overturn, by setting a particle's cell or size.
pub(super) fn check_animation(cx: &mut Context<'_>, tree: &Tree<'_>, keys: &Keys, scope: &Scope<'_>) {
    check_cells(cx, tree, keys, scope);
    if is_round(cx, keys) {
        let turns = [
            // Without a `shape`, the circle may be standing in for a texture, as it does in an imported profile.
            (Key::Rotation, keys.has(Key::Shape)),
            (Key::Spin, cx.options.is_2d()),
            (Key::Align, keys.choice(Key::Align) == Some(Align::Velocity)),
        ];
        for (key, _) in turns.into_iter().filter(|(_, turns)| *turns) {
            let help = "give it a `texture`, a `height` or `shape = square`, or delete this line";
            report(cx, keys, key, "a round particle looks the same at every angle", help);
        }
    }
}

fn check_cells(cx: &mut Context<'_>, tree: &Tree<'_>, keys: &Keys, scope: &Scope<'_>) {
    let cells = keys.sheet.frames.len();
    let Some(sheet) = keys.get(Key::Frames).span.filter(|_| cells > 1) else { return };
    let examples = format!(
        "`frame = t * {cells}` to play them over a life, or `frame = random(0, {cells})` for one at random"
    );
    let (Some(span), Some(&[frame])) = (keys.get(Key::Frame).span, keys.given(Key::Frame)) else {
        let message = format!("only the first of these {cells} cells is drawn, because there is no `frame`");
        return cx.out.report(Code::NoEffect, sheet, message, format!("add {examples}"));
    };
    let entry = tree.entries.iter().find(|entry| entry.value.span == span);
    let highest = cx.b.range(frame).high;
    let stays_in_first = match cx.b.constant(frame) {
        Some(cell) => cell > 0.0 && cell < 1.0,
        // Ranges leave a little room for rounding.
        None => highest < 1.0 || highest < 1.001 && entry.is_some_and(|entry| is_smooth(&entry.value, scope)),
    };
    if stays_in_first {
        let message =
            format!("`frame` counts cells and this does not pass 1, so only the first of {cells} is drawn");
        cx.out.report(Code::NoEffect, span, message, format!("write {examples}"));
    }
}

/// Whether a formula has no steps in it. One such as `pick(0, 1)` stays at the top of its range, and a smooth one does not.
fn is_smooth(value: &Expr<'_>, scope: &Scope<'_>) -> bool {
    let is_fraction =
        |name| scope.inputs.iter().any(|(input, _)| input.name() == name && FRACTIONS.contains(input));
    let mut is_smooth = true;
    value.walk(&mut |expr| {
        is_smooth &= match &expr.kind {
            ExprKind::Number(_) | ExprKind::Group(_) | ExprKind::Signed(..) => true,
            ExprKind::Name(name) => is_fraction(*name),
            ExprKind::Call(name, _) => name.text == Function::Random.name(),
            ExprKind::Chain(_, links) => links.iter().all(|link| link.op != BinaryOp::Remainder),
            _ => false,
        }
    });
    is_smooth
}

/// Whether each particle is a disc about its own position.
fn is_round(cx: &Context<'_>, keys: &Keys) -> bool {
    let is_square =
        keys.choice(Key::Shape).map_or(!cx.options.is_2d(), |shape: Outline| shape == Outline::Square);
    let is_stretched =
        keys.has(Key::Height) || keys.given(Key::Scale).is_some_and(|scale| scale[0] != scale[1]);
    let is_plain = ![Key::Paint, Key::Mesh].iter().any(|&key| keys.has(key))
        && keys.turn().is_none()
        && !keys.is_on(Key::Ribbon);
    keys.sheet.images.is_empty()
        && is_plain
        && !is_square
        && !is_stretched
        && changed(cx, keys, Key::Anchor).is_none()
}
