//! Brackets that do not pair, are of the wrong kind, or nest too deeply.

use crate::{
    Code, Diagnostics, MAX_NESTING,
    lexer::{Lexeme, Token},
};

struct OpenBracket {
    index: usize,
    /// The depth outside the signs before it.
    outside: usize,
    is_list: bool,
}

/// Turns `{1, 2}` into a tuple, and `[1, 2]` too where no list can stand. Returns false after reporting anything
/// that it cannot mend. `depth` counts the brackets around the entry.
pub(super) fn mend(
    text: &str,
    value: &mut [Lexeme<'_>],
    mut depth: usize,
    takes_lists: bool,
    out: &mut Diagnostics,
) -> bool {
    let mut open: Vec<OpenBracket> = Vec::new();
    let mut signs = 0;
    for index in 0..value.len() {
        let Lexeme { token, span } = value[index];
        let follows_value = index > 0 && value[index - 1].token.ends_value();
        let follows_else = index > 0 && value[index - 1].token == Token::Keyword("else");
        if token.opens() {
            let starts_item = index == 0
                || matches!(value[index - 1].token, Token::OpenSquare | Token::CloseSquare | Token::Comma);
            let is_list = token == Token::OpenSquare
                && starts_item
                && open.last().map_or(takes_lists, |outer| outer.is_list);
            open.push(OpenBracket { index, outside: depth, is_list });
            (depth, signs) = (depth + signs + 1, 0);
        } else if token.closes() {
            let Some(OpenBracket { index: start, outside, is_list }) = open.pop() else {
                let opening = match token {
                    Token::CloseParen => '(',
                    Token::CloseSquare => '[',
                    _ => '{',
                };
                let help = format!("delete it, or add the `{opening}` that it should close");
                out.report(Code::BadBracket, span, format!("this `{}` closes nothing", &text[span]), help);
                return false;
            };
            let ends_list = is_list && token == Token::CloseSquare;
            if !ends_list && !pair_up(text, value, start, index, out) {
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
        if depth + signs + usize::from(matches!(token, Token::Table(_))) > MAX_NESTING {
            let message = format!("brackets, signs and conditions nest more than {MAX_NESTING} deep here");
            let span =
                if matches!(token, Token::Table(_)) { (span.start..span.start + 1).into() } else { span };
            out.report(Code::TooDeep, span, message, "write the expression with fewer levels");
            return false;
        }
    }
    if let Some(unclosed) = open.last() {
        let Lexeme { token, span } = value[unclosed.index];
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
