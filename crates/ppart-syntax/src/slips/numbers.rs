//! Numbers with something stuck to them.

use std::f32::consts::TAU;

use super::is_bare_color;
use crate::{
    Code, Diagnostics, Edit, Help, Safety, Span, excerpt,
    lexer::{Lexeme, Token},
};

const SECONDS: [&str; 5] = ["s", "sec", "secs", "second", "seconds"];
/// Those that a number can simply do without.
const OTHER_UNITS: [&str; 13] = [
    "px", "pixel", "pixels", "m", "meter", "meters", "metre", "metres", "unit", "units", "rad", "radians",
    "hz",
];

pub(super) fn mend<'s>(text: &str, value: &[Lexeme<'s>], out: &mut Diagnostics) -> Vec<Lexeme<'s>> {
    let mut mended = Vec::with_capacity(value.len());
    let mut rest = value;
    while let [first, tail @ ..] = rest {
        if let Some(span) = bare_color(text, rest) {
            let help = Help::write(Safety::Guess, &format!("#{}", &text[span]));
            out.report(Code::BadColor, span, "a colour starts with `#`", help);
            mended.push(Lexeme { token: Token::Reported, span });
            rest = &rest[2..];
            continue;
        }
        if let Some(point) = point_for_comma(rest) {
            out.report(
                Code::BadNumber,
                point.span,
                "a `.` does not separate numbers",
                Help::write(Safety::Guess, ","),
            );
            mended.extend([
                Lexeme { token: Token::Reported, ..*first },
                Lexeme { token: Token::Comma, ..point },
            ]);
            rest = &rest[2..];
            continue;
        }
        rest = tail;
        if let Token::Number(number) = first.token
            && let Some((length, help)) = malformed(text, number, first, tail)
        {
            let span = tail[..length].last().map_or(first.span, |last| first.span.to(last.span));
            out.report(
                Code::BadNumber,
                span,
                format!("`{}` is not a number that a profile can use", excerpt(&text[span])),
                help,
            );
            mended.push(Lexeme { token: Token::Reported, span });
            rest = &tail[length..];
            continue;
        }
        mended.push(*first);
        if let [next, ..] = tail
            && matches!(first.token, Token::Number(_) | Token::CloseParen | Token::CloseSquare)
            && next.token.starts_value()
            && first.span.touches(next.span)
        {
            let (left, right) = (excerpt(&text[first.span]), excerpt(&text[next.span]));
            let message = format!("nothing joins `{left}` to `{right}`");
            out.report(
                Code::MissingOperator,
                first.span.to(next.span),
                message,
                Help::from(format!("to multiply, write `{left} * {right}`")).editing(
                    Safety::Guess,
                    "Write `*`",
                    [Edit::insert(next.span.start, " * ")],
                ),
            );
            mended.push(Lexeme { token: Token::Star, span: (next.span.start..next.span.start).into() });
            // A word that is stuck to a number may be a unit, so it is not called an unknown name as well.
            if matches!((first.token, next.token), (Token::Number(_), Token::Name(_)))
                && !tail.get(1).is_some_and(|after| after.token.opens())
            {
                mended.push(Lexeme { token: Token::Reported, ..*next });
                rest = &tail[1 + per_second(&tail[1..])..];
            }
        }
    }
    mended
}

/// The span of a colour such as `00ff00`, which reads as a number and a name.
fn bare_color(text: &str, lexemes: &[Lexeme<'_>]) -> Option<Span> {
    let [number, name, ..] = lexemes else { return None };
    let span = number.span.to(name.span);
    let is_cut = matches!((number.token, name.token), (Token::Number(_), Token::Name(word)) if !matches!(word, "f32" | "f64"));
    (is_cut && is_bare_color(&text[span])).then_some(span)
}

/// The second point of `1.0. 0.5`, whose key is next to the comma's.
fn point_for_comma<'s>(lexemes: &[Lexeme<'s>]) -> Option<Lexeme<'s>> {
    let [number, point, next, ..] = lexemes else { return None };
    let is_between = matches!(
        (number.token, point.token, next.token),
        (Token::Number(_), Token::Other('.'), Token::Number(_) | Token::Minus)
    );
    (is_between && !point.span.touches(next.span)).then_some(*point)
}

fn is_unit(word: &str) -> bool {
    SECONDS.iter().chain(&OTHER_UNITS).any(|unit| unit.eq_ignore_ascii_case(word))
}

/// How many lexemes at the start make up `/s` or `/s^2`.
fn per_second(lexemes: &[Lexeme<'_>]) -> usize {
    let token = |index: usize| lexemes.get(index).map(|lexeme| lexeme.token);
    match (token(0), token(1)) {
        (Some(Token::Slash | Token::Name("per")), Some(Token::Name(unit)))
            if SECONDS.contains(&unit.trim_end_matches('2')) =>
        {
            if (token(2), token(3)) == (Some(Token::Caret), Some(Token::Number(2.0))) { 4 } else { 2 }
        }
        _ => 0,
    }
}

/// How many lexemes at the start make up `(pixels)` or `(in seconds)`.
fn bracketed_unit(lexemes: &[Lexeme<'_>]) -> Option<usize> {
    let token = |index: usize| lexemes.get(index).map(|lexeme| lexeme.token);
    let word = 1 + usize::from(token(1)? == Token::Keyword("in"));
    let has_unit =
        token(0)? == Token::OpenParen && matches!(token(word)?, Token::Name(unit) if is_unit(unit));
    let close = word + 1 + per_second(lexemes.get(word + 1..)?);
    (has_unit && token(close)? == Token::CloseParen).then_some(close + 1)
}

/// How many of the lexemes after a number are part of the same mistake, and the fix.
fn malformed(text: &str, number: f32, lexeme: &Lexeme<'_>, after: &[Lexeme<'_>]) -> Option<(usize, Help)> {
    if !number.is_finite() {
        return Some((0, format!("the largest is about {:.1e}", f32::MAX).into()));
    }
    let next = after.first()?;
    let (digits, suffix, touching) =
        (excerpt(&text[lexeme.span]), &text[next.span], lexeme.span.touches(next.span));
    if let Some(length) = bracketed_unit(after) {
        let help = Help::from(format!("write `{digits}`, with no unit; a comment starts with `#`"));
        return Some((length, help.replacing(Safety::Guess, &text[lexeme.span])));
    }
    let stuck_on = after.windows(2).take_while(|pair| {
        pair[0].span.touches(pair[1].span)
            && matches!(pair[1].token, Token::Number(_) | Token::Name(_) | Token::Other('.'))
    });
    let word_length = 1 + stuck_on.count();
    let length = word_length + per_second(&after[word_length..]);
    let bare = |words: String, is_sure: bool| {
        Help::from(words).replacing(Safety::safe_if(is_sure && length == 1), &text[lexeme.span])
    };
    // A guess, because the key or the function may take the very unit that is written, as `rotation_deg` does.
    let converted = |reason: &str, value: f32| {
        Help::from(format!("{reason}write `{value}`")).replacing(Safety::Guess, value.to_string())
    };
    let is_remainder = after.get(1).is_some_and(|operand| {
        operand.token.starts_value() || matches!(operand.token, Token::Plus | Token::Minus)
    });
    let help = match (next.token, suffix.get(..8).unwrap_or(suffix).to_ascii_lowercase().as_str()) {
        (_, "f" | "d" | "f32" | "f64" | "_f32" | "_f64" | "u" | "i" | "l" | "u32" | "i32") if touching => {
            // `90d` may be degrees, and `1l` a slip for 11.
            bare(
                format!("write `{digits}`, with no suffix"),
                suffix.len() > 1 || suffix.eq_ignore_ascii_case("f"),
            )
        }
        (_, "°" | "deg" | "degree" | "degrees") => converted("angles are in radians: ", number.to_radians()),
        (_, "ms") => converted("times are in seconds: ", number / 1000.0),
        (_, "%") if !is_remainder => converted("", number / 100.0),
        (_, "rpm") => converted("turning is in radians a second: ", number / 60.0 * TAU),
        // A shorter word may be a `let` that lacks its `*`.
        (Token::Name(word), unit) if is_unit(word) => bare(
            format!("write `{digits}`, with no unit"),
            matches!(unit, "px" | "pixels" | "sec" | "secs" | "seconds" | "hz"),
        ),
        (_, "e") if touching => "an exponent needs digits, as in `1e-3`".into(),
        (Token::Name(name), _) if touching && name.starts_with('_') => {
            let joined = text[lexeme.span.to(after[length - 1].span)].replace('_', "");
            // `1_5` may be a slip for 1.5.
            let are_thousands = name.split('_').skip(1).all(|group| group.len() == 3);
            let safety = Safety::safe_if(are_thousands && joined.parse::<f32>().is_ok());
            Help::from(format!("write `{}`, with no `_`", excerpt(&joined))).replacing(safety, joined)
        }
        (Token::Name(name), _)
            if touching && digits == "0" && name.starts_with(['x', 'X']) && name.len() > 1 =>
        {
            "write numbers in decimal, and colours as `#rrggbb`".into()
        }
        (Token::Name(name), _) if touching && name.starts_with(['O', 'o']) && name.len() < 3 => {
            "it has the letter O in place of a zero".into()
        }
        (Token::Number(_) | Token::Other('.'), _) if touching => "a number has one point at most".into(),
        _ => return None,
    };
    Some((length, help))
}
