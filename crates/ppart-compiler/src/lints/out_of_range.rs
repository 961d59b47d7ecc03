//! Values that are corrected before use. The commonest cause is the wrong unit.

use ppart_syntax::{Code, Span};

use crate::{context::Context, keys::Keys, language::Key, lower::held_range};

pub(super) fn check(cx: &mut Context<'_>, keys: &Keys) {
    for &key in Key::ALL {
        below_floor(cx, keys, key);
        reversed_range(cx, keys, key);
    }
    wide_spread(cx, keys);
    negative_parameters(cx, keys);
    for key in [Key::ColorStart, Key::ColorEnd] {
        color(cx, keys, key);
    }
}

/// The constants that the file gives a key, and where.
fn written(cx: &Context<'_>, keys: &Keys, key: Key) -> Option<(Vec<f32>, Span)> {
    let setting = keys.get(key);
    let span = setting.span.filter(|_| !setting.broken)?;
    Some((setting.parts.iter().map(|&part| cx.b.constant(part)).collect::<Option<_>>()?, span))
}

fn below_floor(cx: &mut Context<'_>, keys: &Keys, key: Key) {
    let Some(floor) = key.floor() else { return };
    let Some((parts, span)) = written(cx, keys, key).filter(|(parts, _)| parts[0] < floor) else { return };
    let unit = if key == Key::Size { "; it is a width in screen pixels" } else { "" };
    let message = format!("`{}` is {:?}, so it is raised to {floor}", key.name(), parts[0]);
    cx.out.report(Code::OutOfRange, span, message, format!("write {floor} or more{unit}"));
}

fn reversed_range(cx: &mut Context<'_>, keys: &Keys, min: Key) {
    let Some(max) = min.upper_end().filter(|&max| !keys.get(min).broken && !keys.get(max).broken) else {
        return;
    };
    let [low, _] = held_range(cx.b, keys, min);
    let (Some(low), Some(high)) = (cx.b.constant(low), cx.b.constant(keys.number(max))) else { return };
    let (min_span, max_span) = (keys.get(min).span, keys.get(max).span);
    let Some(span) = max_span.max(min_span).filter(|_| high < low) else { return };
    let (min, max) = (min.name(), max.name());
    let (message, help) = match (min_span, max_span) {
        (Some(_), None) => {
            (format!("`{min}` is above the default `{max}` of {high:?}"), format!("set `{max}` too"))
        }
        (None, _) => (format!("`{max}` is below the default `{min}` of {low:?}"), format!("set `{min}` too")),
        _ => (format!("`{max}` is {high:?}, below the `{min}` of {low:?}"), "swap the two values".into()),
    };
    cx.out.report(Code::OutOfRange, span, format!("{message}, so both become {low:?}"), help);
}

fn wide_spread(cx: &mut Context<'_>, keys: &Keys) {
    let widest = Key::widest_spread(cx.options.two_d);
    let Some((parts, span)) = written(cx, keys, Key::Spread) else { return };
    let spread = parts[0];
    // `3.1416` is pi as people type it.
    if spread > widest * 1.001 {
        let help = format!("if that is in degrees, write `{:?}`", spread.to_radians());
        cx.out.report(
            Code::OutOfRange,
            span,
            format!("`spread_radians` is {spread:?}, so it is lowered to {widest}"),
            help,
        );
    }
}

fn negative_parameters(cx: &mut Context<'_>, keys: &Keys) {
    for (key, parameter) in [Key::PresetParamA, Key::PresetParamB].into_iter().zip(keys.preset.parameters()) {
        if let Some((parts, span)) =
            written(cx, keys, key).filter(|(parts, _)| parts[0] < 0.0 && !parameter.is_signed())
        {
            let message = format!("`{}` is the {}, so its sign is dropped", key.name(), parameter.name());
            cx.out.report(Code::OutOfRange, span, message, format!("write `{:?}`", -parts[0]));
        }
    }
}

fn color(cx: &mut Context<'_>, keys: &Keys, key: Key) {
    let Some((parts, span)) = written(cx, keys, key) else { return };
    if parts.iter().all(|part| (0.0..=1.0).contains(part)) {
        return;
    }
    let are_bytes =
        parts.iter().any(|&part| part > 10.0) && parts.iter().all(|part| (0.0..=255.0).contains(part));
    let help = if are_bytes {
        // An alpha of 1 or less beside three bytes is how CSS writes it.
        let unit = |(index, &part): (usize, &f32)| {
            if index == 3 && part <= 1.0 { part } else { (part / 0.255).round() / 1000.0 }
        };
        let fixed: Vec<String> = parts.iter().enumerate().map(|part| unit(part).to_string()).collect();
        format!("if these are out of 255, write `({})`", fixed.join(", "))
    } else {
        "keep each part between 0 and 1, not 0 and 255; for a glow, use `emissive`".into()
    };
    cx.out.report(
        Code::OutOfRange,
        span,
        format!("`{}` has parts outside 0..1, so they are held to it", key.name()),
        help,
    );
}
