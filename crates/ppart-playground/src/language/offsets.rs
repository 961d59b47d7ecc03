//! Converts between the compiler's byte offsets and JavaScript's, which count UTF-16 units.

use ppart_ide::Document;
use ppart_syntax::Span;

/// The JavaScript offset of each byte of a document's text, and then of its end.
pub struct Offsets(Vec<u32>);

impl Offsets {
    pub fn of(document: &Document) -> Self {
        // The editor counts a byte-order mark, and the compiler does not.
        let mut units = u32::from(document.contents().len() > document.text().len());
        let mut table = Vec::with_capacity(document.text().len() + 1);
        for character in document.text().chars() {
            table.extend(std::iter::repeat_n(units, character.len_utf8()));
            units += character.len_utf16() as u32;
        }
        table.push(units);
        Self(table)
    }

    pub fn range(&self, span: Span) -> [u32; 2] {
        [span.start, span.end].map(|byte| self.0[byte.min(self.0.len() - 1)])
    }

    pub fn byte(&self, offset: u32) -> usize {
        self.0.partition_point(|&units| units < offset)
    }
}
