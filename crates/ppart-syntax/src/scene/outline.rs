//! Cuts a file into tags and the entries between them, without judging either.

use std::collections::HashSet;

use super::tag::{Tag, TagKind};
use crate::{
    Span,
    lexer::{Lexeme, Lexer, Mode, Token},
    source::indent_at,
};

#[derive(Clone, Copy, Debug)]
pub(super) enum Part<'s> {
    Tag(Tag<'s>),
    /// An entry, or text that should be one.
    Entry(Span),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Piece<'s> {
    pub part: Part<'s>,
    /// That of the line that it starts on.
    pub indent: usize,
}

/// An entry whose end has not been seen yet.
struct OpenEntry<'s> {
    span: Span,
    indent: usize,
    last: Lexeme<'s>,
    /// How many `(` and `[` are open outside tables.
    brackets: usize,
    braces: usize,
}

#[derive(Default)]
pub(super) struct Outline<'s> {
    pub pieces: Vec<Piece<'s>>,
    pub comments: Vec<Span>,
    pub terminal_codes: Vec<Span>,
}

pub(super) fn read(text: &str, mode: Mode) -> Outline<'_> {
    let closing_tags = text.match_indices("[/").filter_map(|(start, _)| Tag::read(text, start));
    let closed_names: HashSet<&str> = closing_tags.map(|tag| tag.name.text).collect();

    let Outline { mut pieces, mut comments, mut terminal_codes } = Outline::default();
    let mut lexer = Lexer::new(text, (0..text.len()).into(), mode);
    let mut entry: Option<OpenEntry<'_>> = None;
    let (mut at_line_start, mut indent) = (true, 0);
    while let Some(lexeme @ Lexeme { token, span }) = lexer.next() {
        if token == Token::TerminalCode {
            terminal_codes.push(span);
            continue;
        }
        if token.is_blank() {
            at_line_start |= token == Token::Newline;
            comments.extend((token == Token::Comment).then_some(span));
            continue;
        }
        let starts_line = std::mem::take(&mut at_line_start);
        if starts_line {
            indent = indent_at(text, span.start);
        }
        if mode == Mode::Perro
            && token == Token::Comma
            && entry.as_ref().is_some_and(OpenEntry::is_complete)
            && starts_piece(text, span.end)
        {
            // Perro passes over a comma between entries.
            pieces.extend(entry.take().map(OpenEntry::into_piece));
            lexer.restart_at(span.end);
            continue;
        }
        let tag = (token == Token::OpenSquare).then(|| Tag::read(text, span.start)).flatten().filter(|tag| {
            let is_closed = closed_names.contains(tag.name.text);
            entry.as_ref().is_none_or(|entry| entry.ends_at_tag(text, tag, starts_line, is_closed))
        });
        let may_be_tag = starts_line && entry.as_ref().is_none_or(OpenEntry::is_complete);
        let tag = may_be_tag.then(|| Tag::read_misspelt(text, span.start)).flatten().or(tag);
        let ended = entry.take_if(|entry| tag.is_some() || entry.ends_before(text, lexeme, starts_line));
        pieces.extend(ended.map(OpenEntry::into_piece));
        if let Some(tag) = tag {
            pieces.push(Piece { part: Part::Tag(tag), indent });
            lexer.restart_at(tag.span.end);
        } else {
            entry
                .get_or_insert(OpenEntry { span, indent, last: lexeme, brackets: 0, braces: 0 })
                .push(lexeme);
        }
    }
    pieces.extend(entry.map(OpenEntry::into_piece));
    Outline { pieces, comments, terminal_codes }
}

/// Whether the text after a word makes a key of it.
fn is_followed_by_equals(after: &str) -> bool {
    let after = after.trim_start_matches([' ', '\t']);
    after.starts_with('=') && !after.starts_with("==")
}

/// Whether an entry, a tag or the end of the line comes next.
fn starts_piece(text: &str, offset: usize) -> bool {
    let rest = text[offset..].trim_start_matches([' ', '\t']);
    let after_word =
        rest.trim_start_matches(|letter: char| letter.is_alphanumeric() || "_$".contains(letter));
    match rest.chars().next() {
        None | Some('\r' | '\n' | '#') => true,
        Some('[') => Tag::read(text, text.len() - rest.len()).is_some(),
        Some(_) => rest.starts_with("//") || is_followed_by_equals(after_word),
    }
}

impl<'s> OpenEntry<'s> {
    fn push(&mut self, lexeme: Lexeme<'s>) {
        (self.span, self.last) = (self.span.to(lexeme.span), lexeme);
        match lexeme.token {
            Token::Other('{') => self.braces += 1,
            Token::Other('}') => self.braces = self.braces.saturating_sub(1),
            token if self.braces == 0 && token.opens() => self.brackets += 1,
            token if self.braces == 0 && token.closes() => self.brackets = self.brackets.saturating_sub(1),
            _ => {}
        }
    }

    fn into_piece(self) -> Piece<'s> {
        Piece { part: Part::Entry(self.span), indent: self.indent }
    }

    fn is_complete(&self) -> bool {
        self.brackets + self.braces == 0 && !self.last.token.wants_value()
    }

    fn ends_before(&self, text: &str, next: Lexeme<'_>, starts_line: bool) -> bool {
        let is_key = matches!(next.token, Token::Name(_)) && is_followed_by_equals(&text[next.span.end..]);
        if starts_line {
            self.is_complete() || is_key && self.braces == 0
        } else {
            // Perro lets entries share a line.
            let has_value = self.last.span.start > self.span.start && !self.last.span.touches(next.span);
            is_key && has_value && self.is_complete()
        }
    }

    /// Whether `tag` is one, and not a list or an index in this entry. `is_closed` says that the file has its
    /// closing tag somewhere, which a list would not.
    fn ends_at_tag(&self, text: &str, tag: &Tag<'_>, starts_line: bool, is_closed: bool) -> bool {
        if tag.kind != TagKind::Open {
            return tag.is_well_formed || starts_line && tag.kind == TagKind::Close;
        }
        if starts_line {
            let is_item = text[tag.span.end..].trim_start().starts_with([',', ']', ')', '}']);
            return self.is_complete() || is_closed && tag.is_well_formed && !is_item;
        }
        let is_index = self.last.span.touches(tag.span) && matches!(self.last.token, Token::Name(_));
        // Such as an indent of Latin-1's non-breaking spaces.
        let is_undecoded = self.last.token == Token::Other(char::REPLACEMENT_CHARACTER);
        is_closed
            && !is_index
            && (self.last.token.ends_value() || is_undecoded)
            && self.last.token != Token::Name("params")
    }
}
