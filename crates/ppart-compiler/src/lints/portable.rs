//! What works here but not in Perro, which silently falls back to a default for whatever it cannot read.

use ppart_syntax::{
    BinaryOp, Code, Edit, Entry, Expr, ExprKind, Help, Role, Safety, Span, Tree, line_break_at,
};

use crate::{
    check::Keys,
    context::Context,
    language::{Function, Key, Preset, Shape, Variable},
};

pub(super) fn check(cx: &mut Context<'_>, tree: &Tree<'_>, keys: &Keys) {
    for entry in tree.entries.iter().filter(|entry| entry.as_written) {
        if entry.role != Role::Key {
            report(
                cx,
                entry.key.span,
                if entry.role == Role::Import {
                    "Perro has no `import`"
                } else {
                    "Perro has no `let` or `param`"
                },
                "write the value out where it is used, or read `params[i]`",
            );
            continue;
        }
        let Some(key) = Key::written(entry.key.text) else { continue };
        if !key.is_portable() {
            let others: Vec<String> =
                key.replaces().iter().map(|other| format!("`{}`", other.name())).collect();
            let help = if others.is_empty() {
                "delete this line".into()
            } else {
                format!("use {}", others.join(", "))
            };
            report(cx, entry.key.span, format!("Perro ignores `{}`", key.name()), help);
            continue;
        }
        let setting = keys.get(key);
        if setting.broken && setting.span == Some(entry.value.span) {
            continue;
        }
        if is_on_one_line(cx, entry, &tree.comments) {
            match key.shape() {
                Shape::Preset => {}
                _ if Key::POSITIONS.contains(&key) => expression(cx, key, &entry.value),
                Shape::Number => number(cx, keys, key, &entry.value),
                _ => tuple(cx, keys, key, &entry.value),
            }
        }
    }
    if cx.options.is_2d()
        && !matches!(keys.preset, Preset::None | Preset::OrbitY)
        && let Some(span) = keys.get(Key::Preset).span
        && (keys.get(Key::X).span.is_some() || keys.get(Key::Y).span.is_some())
    {
        let message = "in 2D, Perro switches the preset off when there is an `x` or a `y`";
        report(cx, span, message, "delete the preset, and write its motion into the expressions");
    }
}

fn report(cx: &mut Context<'_>, span: Span, message: impl Into<String>, help: impl Into<Help>) {
    cx.out.report(Code::NotPortable, span, message, help);
}

pub(crate) fn check_storage(cx: &mut Context<'_>) {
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
        let text = cx.source.text();
        let indent = cx.source.line(line).len() - cx.source.line(line).trim_start().len();
        let moved = format!("{}{}", &text[comment], line_break_at(text, comment.start));
        let edits = [
            Edit::insert(cx.source.line_span(line).start + indent, moved),
            Edit::replace((text[..comment.start].trim_end().len()..comment.end).into(), ""),
        ];
        report(
            cx,
            comment,
            "Perro reads a comment after a value as part of that value",
            Help::from("move it to a line of its own").editing(
                Safety::Safe,
                "Move it to the line above",
                edits,
            ),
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
            Help::from("type a plain space").replacing(Safety::Safe, " "),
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
fn write_out(cx: &Context<'_>, keys: &Keys, key: Key, value: &Expr<'_>) -> Help {
    let setting = keys.get(key);
    let numbers = setting.parts.iter().filter_map(|&part| cx.b.constant(part));
    match &numbers.map(|number| format!("{number:?}")).collect::<Vec<_>>()[..] {
        _ if setting.span != Some(value.span) => "delete this line, which a later one replaces".into(),
        numbers if numbers.len() < setting.parts.len() => {
            "in Perro, only `x`, `y` and `z` can read inputs and params".into()
        }
        // A guess, because the formula that is lost may be what the author wants to keep.
        [number] => Help::write(Safety::Guess, number),
        numbers => Help::write(Safety::Guess, &format!("({})", numbers.join(", "))),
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
    let wanted = key.default_parts().len();
    let is_portable = match &value.kind {
        ExprKind::Tuple(parts) => {
            let has_all = parts.len() == wanted || key == Key::Force && cx.options.is_2d();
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
    // What lies inside something that Perro lacks is part of the same mistake.
    let mut reported_until = 0;
    value.walk(&mut |expr| match &expr.kind {
        _ if expr.span.start < reported_until => {}
        _ if addition(expr).is_some() => {
            reported_until = expr.span.end;
            let message = format!("Perro has no {}", addition(expr).unwrap_or_default());
            report(
                cx,
                expr.span,
                message,
                "use only `+ - * / ^`, `sin`, `cos`, `tan`, `abs`, `sqrt`, `min`, `max`, `clamp` and `hash`",
            );
        }
        ExprKind::Number(number) if text[expr.span].contains(['e', 'E']) => {
            report(
                cx,
                expr.span,
                "Perro cannot read an exponent inside an expression",
                Help::write(Safety::Safe, &number.to_string()),
            );
        }
        ExprKind::Call(..) | ExprKind::Group(_)
            if text[expr.span].strip_suffix(')').is_some_and(|inside| inside.trim_end().ends_with(',')) =>
        {
            let comma = expr.span.start + text[expr.span].rfind(',').unwrap_or(0);
            let edit = Edit::replace((comma..comma + 1).into(), "");
            report(
                cx,
                expr.span,
                "Perro cannot read a comma before a closing bracket",
                Help::from("delete the last comma").editing(Safety::Safe, "Delete the last comma", [edit]),
            );
        }
        ExprKind::Name(name @ ("prev_x" | "prev_y")) if cx.options.is_2d() && key != Key::Z => {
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

/// Names the addition of ours that an expression is, if it is one.
fn addition(expr: &Expr<'_>) -> Option<String> {
    use BinaryOp::{Add, Divide, Multiply, Power, Subtract};
    Some(match &expr.kind {
        ExprKind::Call(name, _) if !Function::named(name.text)?.is_portable() => format!("`{}`", name.text),
        ExprKind::Name(name) if !Variable::named(name)?.is_portable() => format!("`{name}`"),
        ExprKind::Field(..) | ExprKind::Tuple(_) | ExprKind::Color(_) => "vectors in expressions".into(),
        ExprKind::If(..) | ExprKind::Not(_) => "conditions".into(),
        ExprKind::Chain(_, links)
            if links.iter().any(|link| !matches!(link.op, Add | Subtract | Multiply | Divide | Power)) =>
        {
            "`%` or comparisons".into()
        }
        _ => return None,
    })
}
