//! What stands between two tokens.

use super::tokens::{Atom, Kind};
use crate::lexer::Token;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Joint {
    Touching,
    Space,
    /// A space before an operator. Inside a bracket, it may be a line end.
    Operator(Binding),
}

/// How tightly an operator binds. A long part is broken at its loosest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Binding {
    Else,
    Then,
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Power,
}

impl Joint {
    pub fn space(self) -> &'static str {
        if self == Self::Touching { "" } else { " " }
    }

    pub fn binding(self) -> Option<Binding> {
        if let Self::Operator(binding) = self { Some(binding) } else { None }
    }
}

/// Follows the tokens of a file, apart from its comments and line ends.
pub(super) struct Spacer<'s> {
    last: Token<'s>,
    last_text: &'s str,
    /// The last token is a sign or a `..`, which the next one touches.
    clings: bool,
}

impl<'s> Spacer<'s> {
    pub fn new() -> Self {
        Self { last: Token::Newline, last_text: "", clings: false }
    }

    pub fn last(&self) -> Token<'s> {
        self.last
    }

    /// Takes in a token, and says how it meets the one before. `ahead` is all that follows it.
    pub fn pass(&mut self, token: Token<'s>, text: &'s str, ahead: &[Atom<'s>]) -> Joint {
        let is_sign = |token| matches!(token, Token::Plus | Token::Minus);
        let starts_with_point = |atom: &Atom<'_>| {
            matches!(atom.kind, Kind::Token(Token::Number(_))) && atom.text.starts_with('.')
        };
        // `0. .. 5` and `0 .. .5` would both close up to `0...5`.
        let is_tight_range = token == Token::Range
            && !self.last_text.ends_with('.')
            && !ahead.first().is_some_and(starts_with_point);
        let joint = match (self.last, token) {
            // `--x` looks like a decrement.
            (last, _) if is_sign(last) && is_sign(token) => Joint::Space,
            _ if self.clings || is_tight_range => Joint::Touching,
            // `1.x` would start with the number `1.`.
            (Token::Number(_), Token::Other('.')) => Joint::Space,
            (_, Token::Other('.')) | (Token::Other('.'), _) => Joint::Touching,
            (Token::Name(_), Token::OpenParen | Token::OpenSquare) => Joint::Touching,
            (last, _) => binding(token).filter(|_| last.ends_value()).map_or(Joint::Space, Joint::Operator),
        };
        let clings = is_tight_range || is_sign(token) && !self.last.ends_value();
        *self = Self { last: token, last_text: text, clings };
        joint
    }
}

fn binding(token: Token<'_>) -> Option<Binding> {
    Some(match token {
        Token::Keyword("else") => Binding::Else,
        Token::Keyword("then") => Binding::Then,
        Token::Keyword("or") => Binding::Or,
        Token::Keyword("and") => Binding::And,
        Token::Comparison(_) => Binding::Comparison,
        Token::Plus | Token::Minus => Binding::Sum,
        Token::Star | Token::Slash | Token::Percent => Binding::Product,
        Token::Caret => Binding::Power,
        _ => return None,
    })
}
