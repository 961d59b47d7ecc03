//! The tokens.

use logos::Logos;

use crate::{Span, tables::TableId};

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
    /// `.x`, `.rgb` and the like: the letters.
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
    Text(Quoted<'s>),
    /// `@Name`: the name.
    Reference(&'s str),
    /// A whole `{ … }`, once `tables` has lifted it out.
    Table(TableId),
    /// A call, an index, a group or a tuple, once `grammar` has parsed it: its place among the others.
    Atom(usize),
    /// A number with full-width digits in it.
    #[regex(r"([0-9]+\.?)?[０-９][0-9０-９]*([.．][0-9０-９]+)?|[0-9]+．[0-9０-９]+")]
    WideNumber,
    /// An ANSI escape sequence, as itself or as editors show it.
    #[regex(r"(␛|\^\[|\\e|\\033|\\x1[bB])\[[0-9;?]*[mKHJ]")]
    #[regex(r"\x1b(\[[0-9:;?]*[A-Za-z]|\(B|\][^\x07\x1b\r\n]*(\x07|\x1b\\)?)")]
    TerminalCode,
    Other(char),
    /// A value whose mistake has been reported.
    Reported,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Quoted<'s> {
    /// What stands between the quotes.
    pub inner: &'s str,
    pub quotes: Quotes,
}

/// How a text is marked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quotes {
    Plain,
    /// Single or curly.
    Foreign,
    Unclosed,
    /// Not at all, but it is plainly a path.
    Missing,
}

impl Token<'_> {
    pub fn is_blank(self) -> bool {
        matches!(self, Self::Newline | Self::Comment)
    }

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
        self.is_value() || self.closes() || matches!(self, Self::Field(_))
    }

    pub fn starts_value(self) -> bool {
        self.is_value() || self == Self::OpenParen
    }

    fn is_value(self) -> bool {
        matches!(
            self,
            Self::Number(_)
                | Self::Name(_)
                | Self::Color(_)
                | Self::Text(_)
                | Self::Reference(_)
                | Self::Table(_)
                | Self::Reported
        )
    }
}

/// A token, and where it stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Lexeme<'s> {
    pub token: Token<'s>,
    pub span: Span,
}

/// For each opening bracket, the index of the one that closes it, of whatever kind.
pub(crate) fn partners(lexemes: &[Lexeme<'_>]) -> Vec<Option<usize>> {
    let (mut closers, mut open) = (vec![None; lexemes.len()], Vec::new());
    for (index, lexeme) in lexemes.iter().enumerate() {
        if lexeme.token.opens() {
            open.push(index);
        } else if let Some(start) = open.pop_if(|_| lexeme.token.closes()) {
            closers[start] = Some(index);
        }
    }
    closers
}

/// A whole number takes a point after it, as in `4.`, unless that starts a `..`.
fn number<'s>(lexer: &mut logos::Lexer<'s, Token<'s>>) -> Option<f32> {
    let (rest, is_whole) = (lexer.remainder(), lexer.slice().bytes().all(|byte| byte.is_ascii_digit()));
    if is_whole && rest.starts_with('.') && !rest.starts_with("..") {
        lexer.bump(1);
    }
    lexer.slice().parse().ok()
}
