//! Other tools take angles in degrees and colours in 0..255. Such a number is legal here, and looks nothing like what was meant.

use ppart_syntax::{Code, Edit, Expr, ExprKind, Help, Safety, Span};

use crate::context::Context;

/// No angle in radians is likely to be a whole number this large, and no colour part in 0..1.
const LARGE: f32 = 10.0;

pub(super) fn check(cx: &mut Context<'_>, key: &str, value: &Expr<'_>) {
    if key.eq_ignore_ascii_case("rotation") {
        degrees(cx, std::slice::from_ref(value));
    } else if key.eq_ignore_ascii_case("spin") {
        degrees_a_second(cx, value);
    } else if key.eq_ignore_ascii_case("alpha")
        && candidates(value).iter().filter_map(literal).any(|alpha| alpha > LARGE)
    {
        report(cx, value.span, "1 is already opaque", "write a factor in 0..1");
    } else if key == "tint" {
        bytes(cx, [value].into_iter());
    }
    value.walk(&mut |expr| {
        let ExprKind::Call(name, arguments) = &expr.kind else { return };
        match (name.text, &arguments[..]) {
            ("cone", [_, _]) => degrees(cx, &arguments[1..]),
            ("arc", [_, _]) => degrees(cx, arguments),
            ("gradient", [_, points @ ..]) => {
                bytes(cx, points.iter().filter_map(|point| parts(point)?.get(1)))
            }
            ("rgb", [_, _, _, ..]) => fractions(cx, &arguments[..3], expr.span),
            _ => {}
        }
    });
}

fn report(cx: &mut Context<'_>, span: Span, message: &str, help: impl Into<Help>) {
    cx.out.report(Code::WrongUnit, span, message, help);
}

/// The size of a plain number, whatever its sign.
fn literal(expr: &Expr<'_>) -> Option<f32> {
    match &expr.kind {
        ExprKind::Number(number) => Some(*number),
        ExprKind::Signed(_, inner) => literal(inner),
        _ => None,
    }
}

fn parts<'e, 's>(expr: &'e Expr<'s>) -> Option<&'e [Expr<'s>]> {
    if let ExprKind::Tuple(parts) = &expr.kind { Some(parts) } else { None }
}

/// The values that an angle is drawn from, or its parts about each axis.
fn candidates<'e, 's>(angle: &'e Expr<'s>) -> &'e [Expr<'s>] {
    match &angle.kind {
        ExprKind::Call(name, ends) if matches!(name.text, "random" | "pick") => ends,
        _ => parts(angle).unwrap_or(std::slice::from_ref(angle)),
    }
}

fn degrees(cx: &mut Context<'_>, angles: &[Expr<'_>]) {
    let is_degrees = |angle: &&Expr<'_>| {
        literal(angle).is_some_and(|size| (LARGE..=360.0).contains(&size) && size.fract() == 0.0)
    };
    if let Some(angle) = angles.iter().flat_map(candidates).find(is_degrees) {
        let help = format!("if it is in degrees, write `deg({})`", cx.quote(angle.span));
        let help = Help::from(help).editing(
            Safety::Guess,
            "Read it as degrees",
            Edit::wrap("deg(", angle.span, ")"),
        );
        report(cx, angle.span, "angles are in radians, so this is more than a whole turn", help);
    }
}

/// A fast spin is plausible, so only the angles that people think of in degrees are suspect.
fn degrees_a_second(cx: &mut Context<'_>, spin: &Expr<'_>) {
    let is_degrees = |speed: &f32| *speed >= 45.0 && speed % 15.0 == 0.0;
    let Some(speed) = candidates(spin).iter().filter_map(literal).find(is_degrees) else { return };
    // A plain number, because Perro has no `deg`.
    let help = format!("if {speed} is in degrees, write `{}`", speed.to_radians());
    let turns = speed / std::f32::consts::TAU;
    report(
        cx,
        spin.span,
        &format!("`spin` is in radians a second, so this is {turns:.0} turns a second"),
        help,
    );
}

fn bytes<'e, 's: 'e>(cx: &mut Context<'_>, colors: impl Iterator<Item = &'e Expr<'s>>) {
    let is_large = |part: &Expr<'_>| literal(part).is_some_and(|size| size > LARGE);
    let in_bytes =
        |color: &&Expr<'_>| parts(color).is_some_and(|parts| parts.len() > 2 && parts.iter().any(is_large));
    let spans: Vec<Span> = colors.filter(in_bytes).map(|color| color.span).collect();
    if let Some(&first) = spans.first() {
        let edits = spans.iter().map(|span| Edit::insert(span.start, "rgb"));
        let help = Help::from("if these are out of 255, write `rgb(r, g, b)`").editing(
            Safety::Guess,
            "Write `rgb`",
            edits,
        );
        report(cx, first, "the parts of a colour are in 0..1", help);
    }
}

fn fractions(cx: &mut Context<'_>, parts: &[Expr<'_>], call: Span) {
    let Some(parts) = parts.iter().map(literal).collect::<Option<Vec<f32>>>() else { return };
    if parts.iter().all(|&part| part <= 1.0) && parts.iter().any(|&part| part > 0.0) {
        let name = (call.start..call.start + "rgb".len()).into();
        let help = Help::from("for parts in 0..1, write the tuple without `rgb`").editing(
            Safety::Guess,
            "Delete `rgb`",
            [Edit::replace(name, "")],
        );
        report(cx, call, "`rgb` takes parts in 0..255, so this is all but black", help);
    }
}
