//! Habits from other languages.

use std::cell::LazyCell;

use super::{spaced, span_of};
use crate::{
    Code, Diagnostics, Edit, Help, Safety,
    lexer::{Lexeme, Token},
};

pub(super) fn mend<'s>(text: &'s str, value: &[Lexeme<'s>], out: &mut Diagnostics) -> Vec<Lexeme<'s>> {
    // `flat disk` or `sin t`: what was meant depends on the words, which the compiler knows.
    if value.len() > 1 && value.iter().all(|lexeme| matches!(lexeme.token, Token::Name(_))) {
        return vec![one_name(text, value)];
    }

    let mut mended = Vec::with_capacity(value.len());
    let (mut rest, mut semicolons_reported) = (value, false);
    let plain_power = LazyCell::new(|| has_plain_power(value));
    while let [first, ..] = rest {
        if let Some(operator) = mend_operator(text, rest, &plain_power, out) {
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
                    Help::write(Safety::Safe, "else if"),
                );
                mended.push(Lexeme { token: Token::Keyword("else"), ..*first });
                (Lexeme { token: Token::Keyword("if"), ..*first }, 1)
            }
            (Token::Other(';'), _) => {
                if !std::mem::replace(&mut semicolons_reported, true) {
                    out.report(
                        Code::ForeignSyntax,
                        first.span,
                        "`;` does not separate values",
                        help_for_semicolons(value),
                    );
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
fn mend_operator(
    text: &str,
    lexemes: &[Lexeme<'_>],
    plain_power: &LazyCell<bool, impl FnOnce() -> bool>,
    out: &mut Diagnostics,
) -> Option<Lexeme<'static>> {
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
    let (safety, operator) = match token {
        Token::Keyword(word) => (Safety::Safe, spaced(text, span, word)),
        // `~=` is also "about equal".
        Token::Comparison(sign) => (Safety::safe_if(&text[span] != "~="), sign.into()),
        _ => (Safety::safe_if(**plain_power), "^".into()),
    };
    let help = Help::from(format!("write {ours}")).replacing(safety, operator);
    out.report(Code::ForeignSyntax, span, format!("`{}` is not an operator", &text[span]), help);
    Some(Lexeme { token, span })
}

/// Whether `^` is sure to mean what `**` does elsewhere. It does not after a sign, or beside another power.
fn has_plain_power(value: &[Lexeme<'_>]) -> bool {
    let pairs = || value.windows(2).map(|pair| (pair[0].token, pair[1].token));
    let powers =
        pairs().filter(|pair| matches!(pair, (Token::Star, Token::Star) | (_, Token::Caret))).count();
    let has_sign = value[0].token == Token::Minus
        || pairs().any(|(before, token)| token == Token::Minus && !before.ends_value());
    powers == 1 && !has_sign
}

fn help_for_semicolons(value: &[Lexeme<'_>]) -> Help {
    let semicolons = value.iter().filter(|lexeme| lexeme.token == Token::Other(';'));
    // In `(0,5; 1)` the comma is a decimal point.
    let safety = Safety::safe_if(value.iter().all(|lexeme| lexeme.token != Token::Comma));
    Help::from("write `,`").editing(
        safety,
        "Write `,`",
        semicolons.map(|found| Edit::replace(found.span, ",")),
    )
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
            let help = if is_last {
                Help::from("delete it").replacing(Safety::Safe, "")
            } else {
                "start a comment with `#` or `//`".into()
            };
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
    name.len() <= 4
        && ["xyzw", "rgba"].iter().any(|letters| name.chars().all(|letter| letters.contains(letter)))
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
