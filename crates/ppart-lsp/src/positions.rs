//! Converts byte offsets to the protocol's positions and back, with the line index of [`Source`].

use std::{cell::Cell, time::Duration};

use gen_lsp_types::{Position, Range, TextEdit};
use ppart_ide::Document;
use ppart_syntax::{Edit, Source, Span};
use similar::{DiffTag, TextDiff};

/// After this long, a diff gives up on being the shortest possible.
const DIFF_TIMEOUT: Duration = Duration::from_millis(200);

/// What a client counts columns in.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
}

impl Encoding {
    /// How many columns some text takes.
    fn width(self, text: &str) -> usize {
        match self {
            Self::Utf8 => text.len(),
            Self::Utf16 => text.encode_utf16().count(),
        }
    }
}

/// The positions in one version of a document.
pub struct Positions<'d> {
    source: Source<'d>,
    encoding: Encoding,
    /// The width of any byte-order mark. The client counts it in the first line, but it is no part of the source.
    mark_width: usize,
    /// The last offset that was converted. Counting on from it keeps many offsets on one long line linear in time.
    last: Cell<Counted>,
}

/// An offset, and the width of the text before it on its line.
#[derive(Clone, Copy, Default)]
struct Counted {
    offset: usize,
    width: usize,
}

impl<'d> Positions<'d> {
    pub fn new(document: &'d Document, encoding: Encoding) -> Self {
        let mark = &document.contents()[..document.contents().len() - document.text().len()];
        Self { source: document.source(), encoding, mark_width: encoding.width(mark), last: Cell::default() }
    }

    /// Whether the document is too large to compile. It then has no lines, and every offset is 0.
    pub fn is_too_large(&self) -> bool {
        self.source.too_large
    }

    /// The columns before the source's text on a line, which is counted from 1.
    fn margin(&self, line: usize) -> usize {
        if line == 1 { self.mark_width } else { 0 }
    }

    fn position(&self, offset: usize) -> Position {
        let line = self.source.line_of(offset);
        let line_start = self.source.line_span(line).start;
        let mut from = self.last.get();
        if !(line_start..=offset).contains(&from.offset) {
            from = Counted { offset: line_start, width: 0 };
        }
        let width = from.width + self.encoding.width(&self.source.text()[from.offset..offset]);
        self.last.set(Counted { offset, width });
        Position { line: line as u32 - 1, character: (self.margin(line) + width) as u32 }
    }

    /// A position past a line or the text means its end, and one inside a character means that character's start.
    pub fn offset(&self, position: Position) -> usize {
        let line = (position.line as usize).saturating_add(1);
        let span = self.source.line_span(line);
        let mut column = self.margin(line);
        for (offset, character) in self.source.text()[span].char_indices() {
            column += self.encoding.width(character.encode_utf8(&mut [0; 4]));
            if column > position.character as usize {
                return span.start + offset;
            }
        }
        span.end
    }

    pub fn span(&self, range: Range) -> Span {
        let [start, end] = [range.start, range.end].map(|position| self.offset(position));
        Span { start: start.min(end), end: start.max(end) }
    }

    pub fn range(&self, span: Span) -> Range {
        Range { start: self.position(span.start), end: self.position(span.end) }
    }

    pub fn edit(&self, edit: &Edit) -> TextEdit {
        TextEdit { range: self.range(edit.span), new_text: edit.text.clone() }
    }

    /// Edits that turn the text into `new`. They touch only the lines that differ, so cursors and marks stay put.
    pub fn edits_to(&self, new: &str) -> Vec<TextEdit> {
        let diff = TextDiff::configure().timeout(DIFF_TIMEOUT).diff_lines(self.source.text(), new);
        let mut edits = Vec::new();
        let mut end = 0;
        for (tag, old, new) in diff.ops().iter().map(|op| op.as_tag_tuple()) {
            let start = end;
            end += diff.old_slices()[old].iter().map(|line| line.len()).sum::<usize>();
            if tag != DiffTag::Equal {
                edits.push(self.edit(&Edit::replace((start..end).into(), diff.new_slices()[new].concat())));
            }
        }
        edits
    }
}
