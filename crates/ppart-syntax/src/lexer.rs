//! Text to tokens. Lexing never fails: what the language lacks becomes [`Token::Other`], for `slips` to explain.

use logos::Logos;

use crate::Span;

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(skip r"[ \t\u{a0}\u{2000}-\u{200a}\u{202f}\u{3000}]+")]
pub(crate) enum Token<'s> {
    #[regex(r"([0-9]+(\.[0-9]+)?|\.[0-9]+)([eE][+-]?[0-9]+)?|[0-9]+\.[eE][+-]?[0-9]+", number)]
    Number(f32),
    #[regex(r"[A-Za-z_][A-Za-z0-9_\u{c0}-\u{d6}\u{d8}-\u{f6}\u{f8}-\u{17f}]*")]
    Name(&'s str),
    #[regex("if|then|else|and|or|not|in", priority = 5)]
    Keyword(&'s str),
    #[regex("<|<=|>|>=|==|!=")]
    Comparison(&'s str),
    #[token("%")]
    Percent,
    #[token("..")]
    Range,
    /// `.x` and the like: the letter.
    Field(&'s str),
    #[token("+")]
    Plus,
    #[token("-")]
    Minus,
    #[token("*")]
    Star,
    #[token("/")]
    Slash,
    #[token("^")]
    Caret,
    #[token("(")]
    OpenParen,
    #[token(")")]
    CloseParen,
    #[token("[")]
    OpenSquare,
    #[token("]")]
    CloseSquare,
    #[token(",")]
    Comma,
    #[token("=")]
    Equals,
    #[regex(r"\r\n|\r|\n")]
    Newline,
    #[token("#")]
    #[token("//")]
    Comment,
    #[token("/*")]
    BlockComment,
    /// The letters and digits after a `#` that stands where a value is wanted.
    Hex(&'s str),
    Color([u8; 4]),
    Other(char),
    /// A value whose mistake has been reported.
    Reported,
}

impl Token<'_> {
    pub fn is_operator(self) -> bool {
        matches!(self, Self::Plus | Self::Minus | Self::Star | Self::Slash | Self::Percent | Self::Caret)
    }

    pub fn opens(self) -> bool {
        matches!(self, Self::OpenParen | Self::OpenSquare | Self::Other('{'))
    }

    pub fn closes(self) -> bool {
        matches!(self, Self::CloseParen | Self::CloseSquare | Self::Other('}'))
    }

    pub fn wants_value(self) -> bool {
        self.is_operator()
            || self.opens()
            || matches!(
                self,
                Self::Comma
                    | Self::Equals
                    | Self::Other(':')
                    | Self::Keyword(_)
                    | Self::Comparison(_)
                    | Self::Range
            )
    }

    pub fn ends_value(self) -> bool {
        self.closes()
            || matches!(
                self,
                Self::Field(_) | Self::Number(_) | Self::Name(_) | Self::Color(_) | Self::Reported
            )
    }

    pub fn starts_value(self) -> bool {
        matches!(self, Self::Number(_) | Self::Name(_) | Self::Color(_) | Self::Reported | Self::OpenParen)
    }
}

/// A token, and where it stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Lexeme<'s> {
    pub token: Token<'s>,
    pub span: Span,
}

pub(crate) fn lex(text: &str) -> Vec<Lexeme<'_>> {
    let mut lexemes: Vec<Lexeme<'_>> = Vec::new();
    let mut lexer = Token::lexer(text);
    let last_block_end = text.rfind("*/").unwrap_or(0);
    while let Some(token) = lexer.next() {
        let (start, rest) = (lexer.span().start, lexer.remainder());
        let length_until = |stop: fn(char) -> bool| rest.find(stop).unwrap_or(rest.len());
        let rest_of_line = || length_until(|character| matches!(character, '\r' | '\n'));
        let token = match token {
            Ok(Token::Comment) => {
                let word = &rest[..length_until(|character| !character.is_ascii_alphanumeric())];
                let wanted = lexemes.last().is_some_and(|last| last.token.wants_value());
                if wanted && lexer.slice() == "#" && !word.is_empty() {
                    lexer.bump(word.len());
                    color(word).map_or(Token::Hex(word), Token::Color)
                } else {
                    lexer.bump(rest_of_line());
                    Token::Comment
                }
            }
            Ok(Token::BlockComment) => {
                let end = if start < last_block_end { rest.find("*/") } else { None };
                lexer.bump(end.map_or_else(rest_of_line, |end| end + 2));
                Token::BlockComment
            }
            Ok(token) => token,
            Err(()) => Token::Other(text[start..].chars().next().unwrap_or(char::REPLACEMENT_CHARACTER)),
        };
        lexemes.push(Lexeme { token, span: lexer.span().into() });
    }
    lexemes
}

/// A whole number takes a point after it, as in `4.`, unless that starts a `..`.
fn number<'s>(lexer: &mut logos::Lexer<'s, Token<'s>>) -> Option<f32> {
    let (rest, is_whole) = (lexer.remainder(), lexer.slice().bytes().all(|byte| byte.is_ascii_digit()));
    if is_whole && rest.starts_with('.') && !rest.starts_with("..") {
        lexer.bump(1);
    }
    lexer.slice().parse().ok()
}

fn color(digits: &str) -> Option<[u8; 4]> {
    let value = u32::from_str_radix(digits, 16).ok()?;
    match digits.len() {
        6 => Some((value << 8 | 0xFF).to_be_bytes()),
        8 => Some(value.to_be_bytes()),
        _ => None,
    }
}
