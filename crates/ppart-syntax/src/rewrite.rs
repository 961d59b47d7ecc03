//! Makes fixes in a file's bytes. Every byte outside their edits stays as it is, whether or not it can be decoded.

use encoding_rs::{Encoding, UTF_8, UTF_16BE};

use crate::{Edit, Fix, Source};

/// A file after one round of fixes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rewritten {
    /// In the encoding that it had, with any byte-order mark.
    pub bytes: Vec<u8>,
    /// How many fixes were made.
    pub fixes: usize,
}

/// Makes those of `fixes` that keep clear of each other. Checking the result offers the rest again.
///
/// Their spans must be in the text that `bytes` decode to.
pub fn apply_fixes<'f>(bytes: &[u8], fixes: impl IntoIterator<Item = &'f Fix>) -> Rewritten {
    let source = Source::decode(bytes);
    let mut fixes: Vec<&Fix> = fixes.into_iter().filter(|fix| source.accepts(fix)).collect();
    fixes.sort_by_key(|fix| (fix.extent().start, usize::MAX - fix.extent().end));
    // Even fixes that only touch could run two words into one.
    fixes.dedup_by(|later, earlier| later.extent().start <= earlier.extent().end);

    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    let (mut rewritten, mut rest, mut done) = (bytes[..mark].to_vec(), &bytes[mark..], 0);
    for Edit { span, text } in fixes.iter().flat_map(|fix| &fix.edits) {
        let kept = stored_length(&source.text()[done..span.start], rest, encoding);
        let dropped = stored_length(&source.text()[*span], &rest[kept..], encoding);
        rewritten.extend(&rest[..kept]);
        rewritten.extend(encode(text, encoding));
        (rest, done) = (&rest[kept + dropped..], span.end);
    }
    rewritten.extend(rest);
    Rewritten { bytes: rewritten, fixes: fixes.len() }
}

/// How many bytes at the start of `stored` decode to `text`.
fn stored_length(text: &str, stored: &[u8], encoding: &'static Encoding) -> usize {
    if encoding != UTF_8 {
        // Half a unit at the very end decodes to a whole one.
        return (2 * text.encode_utf16().count()).min(stored.len() & !1);
    }
    text.chars().fold(0, |length, character| {
        let next = &stored[length..stored.len().min(length + 4)];
        let invalid = next.utf8_chunks().next().filter(|chunk| chunk.valid().is_empty());
        length + invalid.map_or(character.len_utf8(), |chunk| chunk.invalid().len())
    })
}

/// `encoding_rs` has no encoder for UTF-16.
fn encode(text: &str, encoding: &'static Encoding) -> Vec<u8> {
    if encoding == UTF_8 {
        return text.into();
    }
    text.encode_utf16()
        .flat_map(if encoding == UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes })
        .collect()
}
