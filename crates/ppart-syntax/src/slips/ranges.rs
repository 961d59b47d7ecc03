//! A param's range that is not `in low..high`.

use super::span_of;
use crate::{
    Code, Diagnostics, Edit, Help, Safety, excerpt,
    lexer::{Lexeme, Token},
};

pub(super) fn mend(text: &str, value: &mut Vec<Lexeme<'_>>, out: &mut Diagnostics) {
    let position = |token| value.iter().position(|lexeme| lexeme.token == token);
    let Some(keyword) = position(Token::Keyword("in")) else {
        if let Some(dots) = position(Token::Range) {
            let help = "write `param name = default in low..high`";
            out.report(Code::BadEntry, value[dots].span, "a param's range follows `in`", help);
            *value = vec![Lexeme { token: Token::Reported, span: span_of(value) }];
        }
        return;
    };
    let range = &value[keyword + 1..];
    if is_well_formed(text, range) {
        return;
    }

    let span = span_of(if range.is_empty() { &value[keyword..] } else { range });
    let help = match ends(text, range) {
        Some([low, high]) => {
            // `ends` passes over whatever is not a number, such as the `* pi` of `0 - 2 * pi`.
            let is_filler = |token| {
                matches!(
                    token,
                    Token::Minus | Token::Comma | Token::Range | Token::Equals | Token::Name("to")
                )
            };
            let is_simple = range.iter().all(|&Lexeme { token, .. }| {
                matches!(token, Token::Number(_)) || is_filler(token) || token.opens() || token.closes()
            });
            // `0...5` may end at 5 or at 0.5.
            let has_loose_point = range.iter().any(|lexeme| {
                lexeme.token != Token::Range && text[lexeme.span].trim_matches('.') != &text[lexeme.span]
            });
            let gap = if value[keyword].span.touches(span) { " " } else { "" };
            let edit =
                is_simple.then(|| Edit::replace(span, format!("{gap}{}..{high}", low.trim_end_matches('.'))));
            Help::from(format!("write `in {}..{}`", excerpt(low), excerpt(high))).editing(
                Safety::safe_if(!has_loose_point),
                "Write the range with `..`",
                edit,
            )
        }
        None => "write `in low..high`".into(),
    };
    out.report(Code::BadEntry, span, "a range is two values with `..` between them", help);
    // The param keeps a range, so that nothing that needs one is reported as well.
    value.truncate(keyword + 1);
    value.extend([Token::Reported, Token::Range, Token::Reported].map(|token| Lexeme { token, span }));
}

fn is_well_formed(text: &str, range: &[Lexeme<'_>]) -> bool {
    let Some(dots) = range.iter().position(|lexeme| lexeme.token == Token::Range) else { return false };
    let (low, high) = (&range[..dots], &range[dots + 1..]);
    let is_bracketed = low.first().is_some_and(|first| first.token.opens())
        && high.last().is_some_and(|last| last.token.closes())
        && !low.iter().any(|lexeme| lexeme.token.closes());
    // `0...5` would silently end at 0.5.
    let has_third_sign = text[range[dots].span.end..].starts_with(['.', '=']);
    !(low.is_empty() || high.is_empty() || is_bracketed || has_third_sign)
}

/// The two numbers of `0-5`, `0 to 5`, `0...5`, `[-1, 1]` and the like.
fn ends<'s>(text: &'s str, range: &[Lexeme<'_>]) -> Option<[&'s str; 2]> {
    let numbers = range.iter().enumerate().filter(|(_, lexeme)| matches!(lexeme.token, Token::Number(_)));
    let ends = numbers.map(|(index, number)| match range[..index] {
        [.., dots] if dots.token == Token::Range => text[number.span].trim_start_matches('.'),
        [.., low, _] if matches!(low.token, Token::Number(_)) => &text[number.span],
        [.., sign] if sign.token == Token::Minus => &text[sign.span.to(number.span)],
        _ => &text[number.span],
    });
    ends.collect::<Vec<_>>().try_into().ok()
}
