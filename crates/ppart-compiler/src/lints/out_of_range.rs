//! Values that are corrected before use. The commonest cause is the wrong unit.

use ppart_syntax::{Code, Help, Safety, Span};

use crate::{check::Keys, context::Context, language::Key, lower::held_range};

pub(super) fn check(cx: &mut Context<'_>, keys: &Keys) {
    for &key in Key::ALL {
        below_floor(cx, keys, key);
        above_ceiling(cx, keys, key);
        reversed_range(cx, keys, key);
    }
    wide_spread(cx, keys);
    negative_parameters(cx, keys);
    for key in [Key::ColorStart, Key::ColorEnd, Key::Color, Key::Core, Key::Emissive] {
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
    let Some(floor) = keys.floor(key) else { return };
    let Some((parts, span)) = written(cx, keys, key).filter(|(parts, _)| parts[0] < floor) else { return };
    let unit = if key == Key::Size {
        "; it is a width in screen pixels, unless there is `size_unit = world`"
    } else {
        ""
    };
    let message = format!("`{}` is {:?}, so it is raised to {floor}", key.name(), parts[0]);
    cx.out.report(Code::OutOfRange, span, message, format!("write {floor} or more{unit}"));
}

fn above_ceiling(cx: &mut Context<'_>, keys: &Keys, key: Key) {
    let Some(ceiling) = key.ceiling() else { return };
    let Some((parts, span)) = written(cx, keys, key).filter(|(parts, _)| parts[0] > ceiling) else { return };
    let message = format!("`{}` is {:?}, so it is lowered to {ceiling}", key.name(), parts[0]);
    cx.out.report(Code::OutOfRange, span, message, format!("write {ceiling} or less"));
}

fn reversed_range(cx: &mut Context<'_>, keys: &Keys, min: Key) {
    let Some(max) = min.upper_end().filter(|&max| !keys.get(min).broken && !keys.get(max).broken) else {
        return;
    };
    // A misspelt key may be the missing end, and beside `lifetime` the upper end is a cap.
    if keys.has_unknown || min == Key::LifetimeMin && keys.get(Key::Lifetime).span.is_some() {
        return;
    }
    let [low, _] = held_range(cx.b, keys, min);
    let (Some(low), Some(high)) = (cx.b.constant(low), cx.b.constant(keys.number(max))) else { return };
    let (min_span, max_span) = (keys.get(min).span, keys.get(max).span);
    let Some(span) = max_span.max(min_span).filter(|_| high < low) else { return };
    let (min_key, min, max) = (min, min.name(), max.name());
    let (message, help) = match (min_span, max_span) {
        (Some(_), None) => {
            (format!("`{min}` is above the default `{max}` of {high:?}"), format!("set `{max}` too"))
        }
        (None, _) => (format!("`{max}` is below the default `{min}` of {low:?}"), format!("set `{min}` too")),
        _ if cx.b.constant(keys.number(min_key)) <= Some(high) => {
            (format!("`{max}` is {high:?}, below the least `{min}`"), format!("write {low} or more"))
        }
        _ => (format!("`{max}` is {high:?}, below the `{min}` of {low:?}"), "swap the two values".into()),
    };
    cx.out.report(Code::OutOfRange, span, format!("{message}, so both become {low:?}"), help);
}

fn wide_spread(cx: &mut Context<'_>, keys: &Keys) {
    let widest = Key::widest_spread(cx.options.dimension);
    let Some((parts, span)) = written(cx, keys, Key::Spread) else { return };
    let spread = parts[0];
    // `3.1416` is pi as people type it.
    if spread > widest * 1.001 {
        let help = if spread < 7.0 {
            "that already covers every direction; write `pi` in 3D and `tau` in 2D".into()
        } else {
            let radians = format!("{:?}", spread.to_radians());
            Help::from(format!("if that is in degrees, write `{radians}`")).replacing(Safety::Guess, radians)
        };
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
            cx.out.report(
                Code::OutOfRange,
                span,
                message,
                Help::write(Safety::Guess, &format!("{:?}", -parts[0])),
            );
        }
    }
}

fn color(cx: &mut Context<'_>, keys: &Keys, key: Key) {
    let Some((parts, span)) = written(cx, keys, key) else { return };
    // A glow may be brighter than white, within reason.
    let allowed = if key == Key::Emissive { f32::MIN..=32.0 } else { 0.0..=1.0 };
    if parts.iter().all(|part| allowed.contains(part)) {
        return;
    }
    let are_bytes =
        parts.iter().any(|&part| part > 10.0) && parts.iter().all(|part| (0.0..=255.0).contains(part));
    let help = if are_bytes {
        // Alpha may be in either unit, whichever the other three are in.
        let is_byte = |index: usize| {
            if index == 3 { parts[3] > 1.0 } else { parts[..3].iter().any(|&part| part > 1.0) }
        };
        let unit = |(index, &part): (usize, &f32)| {
            if is_byte(index) { (part / 0.255).round() / 1000.0 } else { part }
        };
        let fixed: Vec<String> = parts.iter().enumerate().map(|part| unit(part).to_string()).collect();
        let tuple = format!("({})", fixed.join(", "));
        Help::from(format!("if these are out of 255, write `{tuple}`")).replacing(Safety::Guess, tuple)
    } else {
        "keep each part between 0 and 1, not 0 and 255; for a glow, use `emissive`".into()
    };
    cx.out.report(
        Code::OutOfRange,
        span,
        format!(
            "`{}` has parts outside 0..1, {}",
            key.name(),
            if key == Key::Emissive { "where 1 is already full" } else { "so they are held to it" }
        ),
        help,
    );
}
