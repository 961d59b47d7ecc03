//! Stores formatted text the way that its file was stored.

use encoding_rs::{Encoding, UTF_8, UTF_16LE};

use super::{format, refusal, too_large};
use crate::{Code, Diagnostics, Dialect, MAX_FILE_BYTES, Source, Span};

const REPLACEMENT: &str = "\u{fffd}";

/// Does as [`format()`] does to a file's bytes, keeping its byte-order mark, its encoding, and any bytes that are not
/// UTF-8. It refuses damaged UTF-16.
pub fn format_bytes(bytes: &[u8], dialect: Option<Dialect>) -> Result<Vec<u8>, Diagnostics> {
    if dialect == Some(Dialect::PerroScene) {
        return Ok(bytes.into());
    }
    let source = Source::decode(bytes);
    let formatted = format(&source, dialect)?;
    let (encoding, mark_length) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    let (mark, body) = bytes.split_at(mark_length);
    let mut stored = mark.to_vec();
    if encoding == UTF_8 {
        // Formatting neither adds, drops nor reorders a U+FFFD, so each can be given back its own bytes.
        let mut originals = replaced(body);
        for piece in formatted.split(REPLACEMENT) {
            stored.extend(piece.as_bytes());
            stored.extend(originals.next().unwrap_or_default());
        }
    } else if source.malformed {
        let span =
            source.text().find(REPLACEMENT).map_or(Span::default(), |at| (at..at + REPLACEMENT.len()).into());
        let message = "this is not valid UTF-16, so it could not be written back as it is";
        return Err(refusal(Code::BadEncoding, span, message, "type it again, and save the file as UTF-8"));
    } else {
        let to_bytes = if encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
        stored.extend(formatted.encode_utf16().flat_map(to_bytes));
    }
    if stored.len() > MAX_FILE_BYTES { Err(too_large()) } else { Ok(stored) }
}

/// The bytes behind each U+FFFD in the decoded text. Some may really spell that character.
fn replaced(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.utf8_chunks().flat_map(|chunk| {
        let invalid = Some(chunk.invalid()).filter(|invalid| !invalid.is_empty());
        chunk.valid().matches(REPLACEMENT).map(str::as_bytes).chain(invalid)
    })
}
