//! Byte offsets to the protocol's positions, and back.

use gen_lsp_types::Position;

/// What a client counts columns in.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
}

/// Tables that make a position quick to find, even in a file of one long line.
#[derive(Debug)]
pub struct Lines {
    encoding: Encoding,
    starts: Vec<usize>,
    /// The end of each character that has more bytes than units, with how many more the text has up to there.
    surplus: Vec<(usize, usize)>,
}

impl Lines {
    pub fn new(text: &str, encoding: Encoding) -> Self {
        let (mut starts, mut surplus, mut total) = (vec![0], Vec::new(), 0);
        for (offset, character) in text.char_indices() {
            let end = offset + character.len_utf8();
            if character == '\n' || character == '\r' && !text[end..].starts_with('\n') {
                starts.push(end);
            } else if encoding == Encoding::Utf16 && !character.is_ascii() {
                total += character.len_utf8() - character.len_utf16();
                surplus.push((end, total));
            }
        }
        Self { encoding, starts, surplus }
    }

    pub fn encoding(&self) -> Encoding {
        self.encoding
    }

    fn units_before(&self, offset: usize) -> usize {
        let passed = &self.surplus[..self.surplus.partition_point(|&(end, _)| end <= offset)];
        offset - passed.last().map_or(0, |&(_, total)| total)
    }

    pub fn position(&self, offset: usize) -> Position {
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        let character = self.units_before(offset) - self.units_before(self.starts[line]);
        Position { line: line as u32, character: character as u32 }
    }

    /// A position past a line or the text means its end, and one inside a character means that character's start.
    pub fn offset(&self, text: &str, position: Position) -> usize {
        let Some(&start) = self.starts.get(position.line as usize) else { return text.len() };
        let wanted = self.units_before(start).saturating_add(position.character as usize);
        let mut characters =
            text[start..].char_indices().map(|(offset, character)| (start + offset, character));
        let found = characters.find(|&(offset, character)| {
            matches!(character, '\r' | '\n') || self.units_before(offset + character.len_utf8()) > wanted
        });
        found.map_or(text.len(), |(offset, _)| offset)
    }
}
