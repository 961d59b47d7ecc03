//! Brackets that do not pair, are of the wrong kind, or nest too deeply.

use crate::{
    Code, Diagnostics, MAX_NESTING,
    lexer::{Lexeme, Token},
};

/// Turns `[1, 2]` and `{1, 2}` into tuples. Returns false after reporting anything that it cannot mend.
pub(super) fn mend(text: &str, value: &mut [Lexeme<'_>], out: &mut Diagnostics) -> bool {
    // Each open bracket, with the depth outside the signs before it.
    let mut open: Vec<(usize, usize)> = Vec::new();
    let (mut depth, mut signs) = (0, 0);
    for index in 0..value.len() {
        let Lexeme { token, span } = value[index];
        let follows_value = index > 0 && value[index - 1].token.ends_value();
        let follows_else = index > 0 && value[index - 1].token == Token::Keyword("else");
        if token.opens() {
            open.push((index, depth));
            (depth, signs) = (depth + signs + 1, 0);
        } else if token.closes() {
            let Some((start, outside)) = open.pop() else {
                let opening = if token == Token::CloseSquare { '[' } else { '(' };
                let help = format!("delete it, or add the `{opening}` that it should close");
                out.report(Code::BadBracket, span, format!("this `{}` closes nothing", &text[span]), help);
                return false;
            };
            if !pair_up(text, value, start, index, out) {
                return false;
            }
            (depth, signs) = (outside, 0);
        } else if token == Token::Keyword("not") || token == Token::Keyword("if") && !follows_else {
            // These end with no token of their own, so they count until the bracket around them closes.
            depth += 1;
        } else if matches!(token, Token::Plus | Token::Minus) && !follows_value {
            signs += 1;
        } else if token.wants_value() {
            signs = 0;
        }
        if depth + signs > MAX_NESTING {
            let message = format!("brackets, signs and conditions nest more than {MAX_NESTING} deep here");
            out.report(Code::TooDeep, span, message, "write the expression with fewer levels");
            return false;
        }
    }
    if let Some(&(start, _)) = open.last() {
        let Lexeme { token, span } = value[start];
        let help = format!("add `{}` where it should end", closing(token));
        out.report(Code::BadBracket, span, format!("this `{}` is never closed", &text[span]), help);
    }
    open.is_empty()
}

fn closing(opening: Token<'_>) -> char {
    match opening {
        Token::OpenParen => ')',
        Token::OpenSquare => ']',
        _ => '}',
    }
}

fn pair_up(text: &str, value: &mut [Lexeme<'_>], start: usize, end: usize, out: &mut Diagnostics) -> bool {
    let (opening, found) = (value[start], value[end]);
    let (left, right) = (&text[opening.span], &text[found.span]);
    let is_index = start > 0 && matches!(value[start - 1].token, Token::Name(_));
    match (opening.token, found.token) {
        (Token::OpenParen, Token::CloseParen) => {}
        (Token::OpenSquare, Token::CloseSquare) if is_index => {}
        (Token::OpenSquare, Token::CloseSquare) | (Token::Other('{'), Token::Other('}')) => {
            let message = format!("`{left}` and `{right}` do not group values");
            out.report(Code::ForeignSyntax, opening.span.to(found.span), message, "write `(` and `)`");
            (value[start].token, value[end].token) = (Token::OpenParen, Token::CloseParen);
        }
        _ => {
            let help = format!("close it with `{}`", closing(opening.token));
            out.report(
                Code::BadBracket,
                found.span,
                format!("this `{right}` does not match the `{left}` before it"),
                help,
            );
            return false;
        }
    }
    true
}
