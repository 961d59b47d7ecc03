//! Tokens for an editor, which must find its way in text that is too unfinished to parse.

use crate::{
    Span,
    lexer::{Lexeme, Lexer, Mode, Quotes, Token},
    scene::{self, TagKind},
};

/// A token, or a whole tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// A name or a key, but no keyword.
    Word,
    /// A number or a colour.
    Literal,
    /// Text in quotes.
    Text {
        /// Whether it has its closing quote.
        is_closed: bool,
    },
    /// `@Name`
    Reference,
    /// The name in `[Name]`.
    OpeningTag,
    /// The name in `[/Name]`.
    ClosingTag,
    /// A comment.
    Comment,
    /// The end of a line.
    Newline,
    /// A bracket, `,`, `=`, `.` or a stray character.
    Sign(char),
    /// Anything else, such as an operator or a keyword.
    Other,
}

/// The marks of a profile or an effect, in file order.
pub fn scan(text: &str, is_effect: bool) -> Vec<(Mark, Span)> {
    let mode = if is_effect { Mode::Effect } else { Mode::Profile };
    let between = |start, end| Lexer::new(text, Span { start, end }, mode).map(mark);
    let (mut marks, mut done) = (Vec::new(), 0);
    for tag in is_effect.then(|| scene::tags(text)).into_iter().flatten() {
        marks.extend(between(done, tag.span.start));
        marks.extend((tag.kind != TagKind::Close).then_some((Mark::OpeningTag, tag.name.span)));
        marks.extend((tag.kind != TagKind::Open).then_some((Mark::ClosingTag, tag.name.span)));
        done = tag.span.end;
    }
    marks.extend(between(done, text.len()));
    marks
}

fn mark(Lexeme { token, span }: Lexeme<'_>) -> (Mark, Span) {
    let mark = match token {
        Token::Name(_) => Mark::Word,
        Token::Number(_) | Token::Color(_) | Token::Hex(_) => Mark::Literal,
        Token::Text(text) if text.quotes == Quotes::Missing => Mark::Literal,
        Token::Text(text) => Mark::Text { is_closed: text.quotes != Quotes::Unclosed },
        Token::Reference(_) | Token::Other('@') => Mark::Reference,
        Token::Comment | Token::BlockComment => Mark::Comment,
        Token::Newline => Mark::Newline,
        Token::OpenParen => Mark::Sign('('),
        Token::CloseParen => Mark::Sign(')'),
        Token::OpenSquare => Mark::Sign('['),
        Token::CloseSquare => Mark::Sign(']'),
        Token::Comma => Mark::Sign(','),
        Token::Equals => Mark::Sign('='),
        Token::Other('"') => Mark::Text { is_closed: false },
        Token::Other(sign) => Mark::Sign(sign),
        _ => Mark::Other,
    };
    (mark, span)
}
