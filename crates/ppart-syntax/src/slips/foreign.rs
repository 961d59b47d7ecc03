//! Habits from other languages.

use super::span_of;
use crate::{
    Code, Diagnostics,
    lexer::{Lexeme, Token},
};

pub(super) fn mend<'s>(text: &'s str, value: &[Lexeme<'s>], out: &mut Diagnostics) -> Vec<Lexeme<'s>> {
    // `flat disk` or `sin t`: what was meant depends on the words, which the compiler knows.
    if value.len() > 1 && value.iter().all(|lexeme| matches!(lexeme.token, Token::Name(_))) {
        return vec![one_name(text, value)];
    }

    let mut mended = Vec::with_capacity(value.len());
    let (mut rest, mut semicolons_reported) = (value, false);
    while let [first, ..] = rest {
        if let Some(operator) = mend_operator(text, rest, out) {
            mended.push(operator);
            rest = &rest[2..];
            continue;
        }
        let follows_value = mended.last().is_some_and(|last| last.token.ends_value());
        let (lexeme, length) = match (first.token, rest.get(1).map(|second| second.token)) {
            (Token::Name(word @ ("elif" | "elsif" | "elseif")), _) if follows_value => {
                out.report(
                    Code::ForeignSyntax,
                    first.span,
                    format!("there is no `{word}`"),
                    "write `else if`",
                );
                mended.push(Lexeme { token: Token::Keyword("else"), ..*first });
                (Lexeme { token: Token::Keyword("if"), ..*first }, 1)
            }
            (Token::Other(';'), _) => {
                if !std::mem::replace(&mut semicolons_reported, true) {
                    out.report(Code::ForeignSyntax, first.span, "`;` does not separate values", "write `,`");
                }
                (Lexeme { token: Token::Comma, ..*first }, 1)
            }
            (Token::Other('.'), Some(Token::Name(letter))) if is_field(letter) => {
                (Lexeme { token: Token::Field(letter), span: span_of(&rest[..2]) }, 2)
            }
            (Token::Name(_), Some(Token::Other('.' | ':'))) => {
                let length = path_length(rest);
                (one_name(text, &rest[..length]), length)
            }
            _ => (*first, 1),
        };
        mended.push(lexeme);
        rest = &rest[length..];
    }
    mended
}

/// Our operator for the first two lexemes, if together they are another language's.
fn mend_operator(text: &str, lexemes: &[Lexeme<'_>], out: &mut Diagnostics) -> Option<Lexeme<'static>> {
    let [first, second, ..] = lexemes else { return None };
    let span = first.span.to(second.span);
    let (ours, token) = match &text[span] {
        "**" => ("`^` for a power", Token::Caret),
        "&&" => ("`and`", Token::Keyword("and")),
        "||" => ("`or`", Token::Keyword("or")),
        "=>" => ("`>=`", Token::Comparison(">=")),
        "=<" => ("`<=`", Token::Comparison("<=")),
        "===" => ("`==`", Token::Comparison("==")),
        "<>" | "~=" | "!==" => ("`!=`", Token::Comparison("!=")),
        _ => return None,
    };
    out.report(
        Code::ForeignSyntax,
        span,
        format!("`{}` is not an operator", &text[span]),
        format!("write {ours}"),
    );
    Some(Lexeme { token, span })
}

/// Drops a `,` at the end, or a `;` outside brackets and whatever follows it.
pub(super) fn without_terminator<'a, 's>(value: &'a [Lexeme<'s>], out: &mut Diagnostics) -> &'a [Lexeme<'s>] {
    let mut depth = 0;
    for (index, lexeme) in value.iter().enumerate() {
        depth += i32::from(lexeme.token.opens()) - i32::from(lexeme.token.closes());
        let (sign, is_last) =
            (if lexeme.token == Token::Comma { ',' } else { ';' }, index + 1 == value.len());
        if lexeme.token == Token::Other(';') && (depth <= 0 || is_last)
            || lexeme.token == Token::Comma && is_last && depth <= 0
        {
            let help = if is_last { "delete it" } else { "start a comment with `#` or `//`" };
            out.report(
                Code::ForeignSyntax,
                lexeme.span,
                format!("an entry does not end with `{sign}`"),
                help,
            );
            return &value[..index];
        }
    }
    value
}

fn is_field(name: &str) -> bool {
    matches!(name, "x" | "y" | "z" | "w" | "r" | "g" | "b" | "a")
}

/// How many lexemes make up `Math.PI` or `f32::consts::PI`.
fn path_length(lexemes: &[Lexeme<'_>]) -> usize {
    let mut length = 1;
    loop {
        let separators = lexemes[length..]
            .iter()
            .take(2)
            .take_while(|next| matches!(next.token, Token::Other('.' | ':')))
            .count();
        let is_path = |count| count == 2 || count == 1 && lexemes[length].token == Token::Other('.');
        match lexemes.get(length + separators) {
            Some(Lexeme { token: Token::Name(name), .. }) if is_path(separators) && !is_field(name) => {
                length += separators + 1
            }
            _ => return length,
        }
    }
}

/// Joins lexemes into a name that does not exist, so that the compiler reports it and suggests one that does.
fn one_name<'s>(text: &'s str, lexemes: &[Lexeme<'s>]) -> Lexeme<'s> {
    let span = span_of(lexemes);
    Lexeme { token: Token::Name(&text[span]), span }
}
