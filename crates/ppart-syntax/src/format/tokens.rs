//! A whole file as one stream of tags and tokens.

use crate::{
    Dialect, Span,
    lexer::{Lexer, Mode, Token},
    scene::{self, TagKind},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind<'s> {
    Token(Token<'s>),
    Tag(TagKind),
}

/// Something whose spelling is kept.
#[derive(Clone, Copy, Debug)]
pub(super) struct Atom<'s> {
    pub kind: Kind<'s>,
    /// For a tag, only its name. For a comment, without the spaces after it.
    pub text: &'s str,
    pub span: Span,
}

impl Atom<'_> {
    /// Whether every layout has it. Commas and line ends come and go.
    pub fn is_fixed(&self) -> bool {
        !matches!(self.kind, Kind::Token(Token::Comma | Token::Newline))
    }
}

pub(super) fn atoms(text: &str, dialect: Option<Dialect>) -> Vec<Atom<'_>> {
    let mode = if dialect.is_some() { Mode::Effect } else { Mode::Profile };
    let tokens = |start: usize, end: usize| {
        Lexer::new(text, (start..end).into(), mode).map(|lexeme| Atom {
            kind: Kind::Token(lexeme.token),
            text: text[lexeme.span].trim_end_matches([' ', '\t']),
            span: lexeme.span,
        })
    };
    let (mut atoms, mut start) = (Vec::new(), 0);
    for tag in dialect.into_iter().flat_map(|_| scene::tags(text)) {
        atoms.extend(tokens(start, tag.span.start));
        atoms.push(Atom { kind: Kind::Tag(tag.kind), text: tag.name.text, span: tag.span });
        start = tag.span.end;
    }
    atoms.extend(tokens(start, text.len()));
    atoms
}

/// Where `before` first differs from `after` in more than its commas and line ends.
pub(super) fn first_difference<'s>(before: &[Atom<'s>], after: &[Atom<'s>]) -> Option<Span> {
    let is_fixed = |atom: &&Atom<'_>| atom.is_fixed();
    let mut after = after.iter().filter(is_fixed);
    let changed = before
        .iter()
        .filter(is_fixed)
        .find(|old| after.next().is_none_or(|new| (old.kind, old.text) != (new.kind, new.text)));
    changed.map(|atom| atom.span).or_else(|| after.next().map(|_| Span::default()))
}
