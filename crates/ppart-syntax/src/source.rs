//! A file's text, and places in it.

use std::{
    borrow::Cow,
    ops::{Index, Range},
};

use encoding_rs::{Encoding, UTF_8};

/// The largest file that is read.
pub const MAX_FILE_BYTES: usize = 1 << 20;

/// A range of bytes in a file's text, once that is decoded to UTF-8 and has no byte-order mark.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    /// The first byte.
    pub start: usize,
    /// One past the last byte.
    pub end: usize,
}

impl Span {
    /// From the start of this span to the end of a later one.
    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }

    /// Whether `next` starts where this span ends.
    pub fn touches(self, next: Span) -> bool {
        self.end == next.start
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self { start: range.start, end: range.end }
    }
}

impl Index<Span> for str {
    type Output = str;

    fn index(&self, span: Span) -> &str {
        &self[span.start..span.end]
    }
}

/// A line and a column in characters, both counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Place {
    pub line: usize,
    pub column: usize,
}

/// A file's text, and how it was stored.
#[derive(Clone, Debug)]
pub struct Source<'a> {
    text: Cow<'a, str>,
    line_starts: Vec<usize>,
    /// The encoding that a byte-order mark named, if the file had one.
    pub marked_encoding: Option<&'static str>,
    /// Some bytes were not valid, and stand in the text as U+FFFD.
    pub malformed: bool,
    /// The file was over [`MAX_FILE_BYTES`], so the text is empty.
    pub too_large: bool,
}

impl<'a> Source<'a> {
    /// Decodes UTF-8, or whatever a byte-order mark says.
    pub fn decode(bytes: &'a [u8]) -> Self {
        let too_large = bytes.len() > MAX_FILE_BYTES;
        let (text, _, malformed) = UTF_8.decode(if too_large { &[] } else { bytes });
        let ends_line = |&(index, byte): &(usize, u8)| {
            byte == b'\n' || byte == b'\r' && text.as_bytes().get(index + 1) != Some(&b'\n')
        };
        let later_starts = text.bytes().enumerate().filter(ends_line).map(|(index, _)| index + 1);
        let line_starts = [0].into_iter().chain(later_starts).collect();
        let marked_encoding = Encoding::for_bom(bytes).map(|(encoding, _)| encoding.name());
        Self { text, line_starts, marked_encoding, malformed, too_large }
    }

    /// The same, with a copy of any text that it borrows.
    pub fn into_owned(self) -> Source<'static> {
        let Self { text, line_starts, marked_encoding, malformed, too_large } = self;
        Source { text: text.into_owned().into(), line_starts, marked_encoding, malformed, too_large }
    }

    /// The decoded text, without any byte-order mark.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The line that holds a byte, counted from 1.
    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }

    /// The place of a byte.
    pub fn place(&self, offset: usize) -> Place {
        let line = self.line_of(offset);
        Place { line, column: self.text[self.line_starts[line - 1]..offset].chars().count() + 1 }
    }

    /// The same as [`place`](Self::place), but quicker where an earlier byte on the line has a known place.
    pub fn place_from(&self, (known, place): (usize, Place), offset: usize) -> Place {
        if self.line_of(offset) != place.line {
            return self.place(offset);
        }
        Place { column: place.column + self.text[known..offset].chars().count(), ..place }
    }

    /// A line without its ending.
    pub fn line(&self, line: usize) -> &str {
        &self.text()[self.line_span(line)]
    }

    /// Where a line is, without its ending. One past the last is empty.
    pub fn line_span(&self, line: usize) -> Span {
        let [start, end] =
            [line - 1, line].map(|index| self.line_starts.get(index).copied().unwrap_or(self.text.len()));
        (start..start + self.text[start..end].trim_end_matches(['\r', '\n']).len()).into()
    }
}

/// What starts a new line like the one that holds a byte: the same ending, and the same indentation.
pub fn line_break_at(text: &str, offset: usize) -> String {
    let start = text[..offset].rfind(['\r', '\n']).map_or(0, |end| end + 1);
    let ending = match text[offset..].find(['\r', '\n']) {
        Some(end) => ["\r\n", "\r"].into_iter().find(|ending| text[offset + end..].starts_with(ending)),
        None => ["\r\n", "\r"].into_iter().find(|ending| text[..start].ends_with(ending)),
    };
    let indent = text[start..].chars().take_while(|character| matches!(character, ' ' | '\t'));
    ending.unwrap_or("\n").chars().chain(indent).collect()
}

/// How many spaces and tabs stand directly before a byte. For the first thing on a line, that is its indentation.
pub(crate) fn indent_at(text: &str, offset: usize) -> usize {
    offset - text[..offset].trim_end_matches([' ', '\t']).len()
}
