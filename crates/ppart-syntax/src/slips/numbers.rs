//! Numbers with something stuck to them.

use crate::{
    Code, Diagnostics, excerpt,
    lexer::{Lexeme, Token},
};

pub(super) fn mend<'s>(text: &str, value: &[Lexeme<'s>], out: &mut Diagnostics) -> Vec<Lexeme<'s>> {
    let mut mended = Vec::with_capacity(value.len());
    let mut rest = value;
    while let [first, tail @ ..] = rest {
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
                format!("to multiply, write `{left} * {right}`"),
            );
            mended.push(Lexeme { token: Token::Star, span: (next.span.start..next.span.start).into() });
        }
    }
    mended
}

/// How many of the lexemes after a number are part of the same mistake, and the fix.
fn malformed(text: &str, number: f32, lexeme: &Lexeme<'_>, after: &[Lexeme<'_>]) -> Option<(usize, String)> {
    if !number.is_finite() {
        return Some((0, format!("the largest is about {:.1e}", f32::MAX)));
    }
    let next = after.first()?;
    let (digits, suffix, touching) =
        (excerpt(&text[lexeme.span]), &text[next.span], lexeme.span.touches(next.span));
    let is_remainder = after.get(1).is_some_and(|operand| operand.token.starts_value());
    let help = match (next.token, suffix.get(..8).unwrap_or(suffix).to_ascii_lowercase().as_str()) {
        (_, "f" | "d" | "f32" | "f64" | "_f32" | "_f64" | "u" | "i" | "l" | "u32" | "i32") if touching => {
            format!("write `{digits}`, with no suffix")
        }
        (_, "°" | "deg" | "degree" | "degrees") => {
            format!("angles are in radians: write `{}`", number.to_radians())
        }
        (_, "ms") => format!("times are in seconds: write `{}`", number / 1000.0),
        (_, "%") if !is_remainder => format!("write `{}`", number / 100.0),
        (
            _,
            "s" | "sec" | "secs" | "second" | "seconds" | "px" | "pixel" | "pixels" | "m" | "rad" | "radians",
        ) => {
            format!("write `{digits}`, with no unit")
        }
        (_, "e") if touching => "an exponent needs digits, as in `1e-3`".into(),
        (Token::Name(name), _) if touching && name.starts_with('_') => {
            format!("write `{digits}{}`, with no `_`", excerpt(&name.replace('_', "")))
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
    let stuck_on = after.windows(2).take_while(|pair| {
        pair[0].span.touches(pair[1].span)
            && matches!(pair[1].token, Token::Number(_) | Token::Name(_) | Token::Other('.'))
    });
    Some((1 + stuck_on.count(), help))
}
