//! What works here but not in Perro, which silently falls back to a default for whatever it cannot read.

use ppart_syntax::{Code, Entry, Expr, ExprKind, Span, Tree};

use crate::{
    context::Context,
    keys::Keys,
    language::{Key, Preset, Shape},
};

pub(super) fn check(cx: &mut Context<'_>, tree: &Tree<'_>, keys: &Keys) {
    storage(cx);
    for entry in tree.entries.iter().filter(|entry| entry.as_written) {
        let Some(key) = Key::written(entry.key.text) else { continue };
        let setting = keys.get(key);
        if setting.broken && setting.span == Some(entry.value.span) {
            continue;
        }
        if is_on_one_line(cx, entry, &tree.comments) {
            match key.shape() {
                Shape::Preset => {}
                Shape::Expression => expression(cx, key, &entry.value),
                Shape::Number(_) => number(cx, keys, key, &entry.value),
                Shape::Vector | Shape::Rgb | Shape::Rgba(_) => tuple(cx, keys, key, &entry.value),
            }
        }
    }
    if cx.options.two_d
        && !matches!(keys.preset, Preset::None | Preset::OrbitY)
        && let Some(span) = keys.get(Key::Preset).span
        && (keys.get(Key::X).span.is_some() || keys.get(Key::Y).span.is_some())
    {
        let message = "in 2D, Perro switches the preset off when there is an `x` or a `y`";
        report(cx, span, message, "delete the preset, and write its motion into the expressions");
    }
}

fn report(cx: &mut Context<'_>, span: Span, message: impl Into<String>, help: impl Into<String>) {
    cx.out.report(Code::NotPortable, span, message, help);
}

fn storage(cx: &mut Context<'_>) {
    const HELP: &str = "save the file as UTF-8 without a byte-order mark";
    let text = cx.source.text();
    if let Some(encoding) = cx.source.marked_encoding {
        report(cx, Span::default(), format!("Perro cannot read {encoding} with a byte-order mark"), HELP);
    } else if let Some((at, bad)) =
        text.match_indices(char::REPLACEMENT_CHARACTER).next().filter(|_| cx.source.malformed)
    {
        report(cx, (at..at + bad.len()).into(), "Perro cannot read a file that is not valid UTF-8", HELP);
    }
    if let Some((at, _)) =
        text.match_indices('\r').find(|&(at, _)| !matches!(text.as_bytes().get(at + 1), None | Some(b'\n')))
    {
        report(
            cx,
            (at..at).into(),
            "Perro does not take a lone carriage return as the end of a line",
            "save the file with LF or CRLF line endings",
        );
    }
}

/// Checks how an entry is laid out. Nothing more is said about one that is spread over several lines.
fn is_on_one_line(cx: &mut Context<'_>, entry: &Entry<'_>, comments: &[Span]) -> bool {
    let span = entry.key.span.to(entry.value.span);
    let line = cx.source.line_of(span.start);
    if cx.source.line_of(span.end) != line {
        report(cx, entry.key.span, "Perro reads only the first line of this entry", "put it all on one line");
        return false;
    }
    let next_comment = comments.get(comments.partition_point(|comment| comment.start < span.end));
    if let Some(&comment) = next_comment.filter(|comment| cx.source.line_of(comment.start) == line) {
        report(
            cx,
            comment,
            "Perro reads a comment after a value as part of that value",
            "move it to a line of its own",
        );
    }
    let mut characters = cx.source.text()[span].char_indices();
    if let Some((at, space)) =
        characters.find(|(_, character)| character.is_whitespace() && !character.is_ascii())
    {
        let message = format!("Perro may not read U+{:04X} as a space", u32::from(space));
        report(
            cx,
            (span.start + at..span.start + at + space.len_utf8()).into(),
            message,
            "type a plain space",
        );
    }
    true
}

/// A number, with a sign only if that touches it.
fn is_literal(expr: &Expr<'_>) -> bool {
    match &expr.kind {
        ExprKind::Signed(_, inner) => {
            matches!(inner.kind, ExprKind::Number(_)) && inner.span.start == expr.span.start + 1
        }
        kind => matches!(kind, ExprKind::Number(_)),
    }
}

/// The fix for a constant key: its value as literals. For an entry that a later one replaces, there is no value.
fn write_out(cx: &Context<'_>, keys: &Keys, key: Key, value: &Expr<'_>) -> String {
    let setting = keys.get(key);
    let numbers = setting.parts.iter().filter_map(|&part| cx.b.constant(part));
    match &numbers.map(|number| format!("{number:?}")).collect::<Vec<_>>()[..] {
        _ if setting.span != Some(value.span) => "delete this line, which a later one replaces".into(),
        [number] => format!("write `{number}`"),
        numbers => format!("write `({})`", numbers.join(", ")),
    }
}

fn number(cx: &mut Context<'_>, keys: &Keys, key: Key, value: &Expr<'_>) {
    if !is_literal(value) {
        report(
            cx,
            value.span,
            format!("Perro takes only a plain number for `{}`", key.name()),
            write_out(cx, keys, key, value),
        );
    }
}

fn tuple(cx: &mut Context<'_>, keys: &Keys, key: Key, value: &Expr<'_>) {
    let wanted = key.shape().default_parts().len();
    let is_portable = match &value.kind {
        ExprKind::Tuple(parts) => {
            let has_all = parts.len() == wanted || key == Key::Force && cx.options.two_d;
            let commas = cx.source.text()[value.span].matches(',').count();
            has_all && commas + 1 == parts.len() && parts.iter().all(is_literal)
        }
        _ => false,
    };
    if !is_portable {
        let message = format!("Perro takes only a tuple of {wanted} plain numbers for `{}`", key.name());
        report(cx, value.span, message, write_out(cx, keys, key, value));
    }
}

fn expression(cx: &mut Context<'_>, key: Key, value: &Expr<'_>) {
    let text = cx.source.text();
    value.walk(&mut |expr| match &expr.kind {
        ExprKind::Number(number) if text[expr.span].contains(['e', 'E']) => {
            report(
                cx,
                expr.span,
                "Perro cannot read an exponent inside an expression",
                format!("write `{number}`"),
            );
        }
        ExprKind::Call(..) | ExprKind::Group(_)
            if text[expr.span].strip_suffix(')').is_some_and(|inside| inside.trim_end().ends_with(',')) =>
        {
            report(
                cx,
                expr.span,
                "Perro cannot read a comma before a closing bracket",
                "delete the last comma",
            );
        }
        ExprKind::Name(name @ ("prev_x" | "prev_y")) if cx.options.two_d && key != Key::Z => {
            report(
                cx,
                expr.span,
                format!("in 2D, Perro's `{name}` is always 0"),
                "write the expression without it",
            );
        }
        _ => {}
    });
}
