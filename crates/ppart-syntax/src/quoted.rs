//! A formula that is written in quotes, as in an inline profile of Perro's.

use std::cell::RefCell;

use crate::{
    Diagnostics, Entry, Expr, ExprKind, Source, Span, grammar,
    lexer::{Lexeme, Lexer, Token},
    slips::{self, Setting},
};

/// Parses what stands between the quotes of an entry's value, which must be an [`ExprKind::Text`].
pub fn parse_quoted<'s>(source: &'s Source<'_>, entry: &Entry<'s>, out: &mut Diagnostics) -> Expr<'s> {
    let (text, span) = (source.text(), entry.value.span);
    let ExprKind::Text(inside) = entry.value.kind else { return entry.value.clone() };
    let start = span.start + text[span].find(inside).unwrap_or(0);
    let head = [(Token::Name(entry.key.text), entry.key.span), (Token::Equals, Span { end: start, ..span })];
    let value = Lexer::for_value(text, (start..start + inside.len()).into())
        .filter(|lexeme| !lexeme.token.is_blank());
    let line: Vec<_> = head.into_iter().map(|(token, span)| Lexeme { token, span }).chain(value).collect();
    let mended = Vec::from_iter(slips::mend(text, &line, Setting::Profile, out));
    let parsed = grammar::entries(text, &mended, &RefCell::default(), out).pop();
    parsed.map_or(Expr { kind: ExprKind::Broken(Vec::new()), span }, |entry| entry.value)
}
