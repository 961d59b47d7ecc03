//! Brackets that do not pair, are of the wrong kind, or nest too deeply.

use super::IF_FORM;
use crate::{
    Code, Diagnostics, Edit, Help, MAX_NESTING, Safety,
    lexer::{Lexeme, Token},
};

struct OpenBracket {
    index: usize,
    outside: Depth,
    is_list: bool,
}

/// The levels of the tree above a token.
#[derive(Clone, Copy, Default)]
struct Depth {
    /// Those up to and including the innermost bracket.
    bracket: usize,
    /// An `if` ends with no token of its own, so it counts until the next comma.
    ifs: usize,
    nots: usize,
    signs: usize,
}

impl Depth {
    fn inside(bracket: usize) -> Self {
        Self { bracket, ..Self::default() }
    }

    fn total(self) -> usize {
        self.bracket + self.ifs + self.nots + self.signs
    }

    /// Takes in a token that is not a bracket.
    fn pass(&mut self, token: Token<'_>, last: Token<'_>) {
        match token {
            Token::Comma => *self = Self::inside(self.bracket),
            Token::Keyword("if") => self.ifs += usize::from(last != Token::Keyword("else")),
            Token::Keyword("not") => self.nots += 1,
            Token::Keyword(_) => (self.nots, self.signs) = (0, 0),
            Token::Plus | Token::Minus if !last.ends_value() => self.signs += 1,
            _ if token.wants_value() => self.signs = 0,
            _ => {}
        }
    }
}

/// Turns `{1, 2}` into a tuple, and `[1, 2]` too where no list can stand. Returns false after reporting anything
/// that it cannot mend. `depth` counts the brackets around the entry.
pub(super) fn mend(
    text: &str,
    value: &mut [Lexeme<'_>],
    depth: usize,
    takes_lists: bool,
    out: &mut Diagnostics,
) -> bool {
    let mut open: Vec<OpenBracket> = Vec::new();
    let mut depth = Depth::inside(depth);
    for index in 0..value.len() {
        let Lexeme { token, span } = value[index];
        let last = index.checked_sub(1).map_or(Token::Equals, |last| value[last].token);
        if token.opens() {
            let starts_item =
                matches!(last, Token::Equals | Token::OpenSquare | Token::CloseSquare | Token::Comma);
            let is_list = token == Token::OpenSquare
                && starts_item
                && open.last().map_or(takes_lists, |outer| outer.is_list);
            open.push(OpenBracket { index, outside: depth, is_list });
            depth = Depth::inside(depth.total() + 1);
        } else if token.closes() {
            let Some(OpenBracket { index: start, outside, is_list }) = open.pop() else {
                let opening = match token {
                    Token::CloseParen => '(',
                    Token::CloseSquare => '[',
                    _ => '{',
                };
                let help = Help::from(format!("delete it, or add the `{opening}` that it should close"))
                    .replacing(Safety::Guess, "");
                out.report(Code::BadBracket, span, format!("this `{}` closes nothing", &text[span]), help);
                return false;
            };
            let ends_list = is_list && token == Token::CloseSquare;
            if !ends_list && !pair_up(text, value, start, index, out) {
                return false;
            }
            depth = outside;
        } else {
            depth.pass(token, last);
        }
        if depth.total() + usize::from(matches!(token, Token::Table(_))) > MAX_NESTING {
            let message = format!("brackets, signs and conditions nest more than {MAX_NESTING} deep here");
            let span =
                if matches!(token, Token::Table(_)) { (span.start..span.start + 1).into() } else { span };
            out.report(Code::TooDeep, span, message, "write the expression with fewer levels");
            return false;
        }
    }
    if let Some(unclosed) = open.last() {
        let Lexeme { token, span } = value[unclosed.index];
        let closers: String = open.iter().rev().map(|bracket| closing(value[bracket.index].token)).collect();
        let last = value[value.len() - 1];
        // A broken range or an unclosed table would swallow the new bracket too.
        let has_clear_end =
            last.token.ends_value() && !matches!(last.token, Token::Reported | Token::Table(_));
        let at_end = has_clear_end.then(|| Edit::insert(last.span.end, closers));
        let help = Help::from(format!("add `{}` where it should end", closing(token))).editing(
            Safety::Guess,
            "Close it at the end of the value",
            at_end,
        );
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
        (Token::Other('{'), _)
            if value[0].token == Token::Keyword("if") && value[start - 1].token.ends_value() =>
        {
            out.report(Code::ForeignSyntax, opening.span, "an `if` takes no braces", IF_FORM);
            return false;
        }
        (Token::OpenSquare, Token::CloseSquare) | (Token::Other('{'), Token::Other('}')) => {
            let message = format!("`{left}` and `{right}` do not group values");
            let edits = [Edit::replace(opening.span, "("), Edit::replace(found.span, ")")];
            // After a value, round brackets would make a call.
            let safety = Safety::safe_if(start == 0 || !value[start - 1].token.ends_value());
            let help = Help::from("write `(` and `)`").editing(safety, "Write `(` and `)`", edits);
            out.report(Code::ForeignSyntax, opening.span.to(found.span), message, help);
            (value[start].token, value[end].token) = (Token::OpenParen, Token::CloseParen);
        }
        _ => {
            let closer = closing(opening.token);
            let help = Help::from(format!("close it with `{closer}`")).replacing(Safety::Guess, closer);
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
