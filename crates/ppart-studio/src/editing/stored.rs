//! Between a file's bytes and the text that is edited, whose lines all end in `\n`.
//!
//! Only what has changed is written anew, so a byte-order mark, UTF-16, line endings and stray bytes all survive.

use std::time::Duration;

use anyhow::{Result, ensure};
use ppart_syntax::{Edit, Fix, MAX_FILE_BYTES, Safety, Source, Span, apply_fixes, line_break_at};
use similar::{DiffTag, TextDiff};

/// After this long a diff settles for larger hunks, which give the same text.
const DIFF_PATIENCE: Duration = Duration::from_millis(500);

pub fn with_plain_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

pub fn decode(bytes: &[u8]) -> String {
    with_plain_line_ends(Source::decode(bytes).text())
}

/// The bytes of `text`, stored the way that `original` is.
pub fn encode(text: &str, original: &[u8]) -> Result<Vec<u8>> {
    let source = Source::decode(original);
    let raw = source.text();
    let ending = line_break_at(raw, 0).replace([' ', '\t'], "");
    // Where each `\r\n` is in the plain text, in which it is a byte shorter.
    let pairs: Vec<usize> =
        raw.match_indices("\r\n").enumerate().map(|(before, (at, _))| at - before).collect();
    let in_raw = |offset| offset + pairs.partition_point(|&pair| pair < offset);
    let edits = changes(&with_plain_line_ends(raw), text).into_iter().map(|Edit { span, text }| {
        Edit::replace((in_raw(span.start)..in_raw(span.end)).into(), text.replace('\n', &ending))
    });

    let bytes = if source.malformed && !text.contains(char::REPLACEMENT_CHARACTER) {
        // Every stray byte has been deleted on purpose, so there are none to keep.
        let mark = source.marked_encoding.map_or(0, |encoding| if encoding == "UTF-8" { 3 } else { 2 });
        rewrite(&rewrite(&original[..mark], vec![Edit::insert(0, raw)]), edits.collect())
    } else {
        rewrite(original, edits.collect())
    };
    ensure!(bytes.len() <= MAX_FILE_BYTES, "it would be over 1 MiB, which is the most that a file may be");
    ensure!(
        decode(&bytes) == text,
        "that would damage bytes that could not be decoded; retype each character that shows as \u{fffd}"
    );
    Ok(bytes)
}

fn rewrite(bytes: &[u8], edits: Vec<Edit>) -> Vec<u8> {
    apply_fixes(bytes, [&Fix { title: String::new(), edits, safety: Safety::Safe }]).bytes
}

/// Small edits that turn `old` into `new`, in file order.
fn changes(old: &str, new: &str) -> Vec<Edit> {
    let starts = |text: &str| -> Vec<usize> {
        let ends = text.split_inclusive('\n').scan(0, |end, line| {
            *end += line.len();
            Some(*end)
        });
        [0].into_iter().chain(ends).collect()
    };
    let (old_starts, new_starts, mut edits) = (starts(old), starts(new), Vec::new());
    let diff = TextDiff::configure().timeout(DIFF_PATIENCE).diff_lines(old, new);
    // Counted here, because a diff's own indices are only good on the side that has lines.
    let (mut from, mut to) = (0, 0);
    for op in diff.ops() {
        let (removed, added) = (op.old_range().len(), op.new_range().len());
        let hunks = if removed == added { vec![(1, 1); added] } else { vec![(removed, added)] };
        for (removed, added) in hunks {
            if op.tag() != DiffTag::Equal {
                let start = old_starts[from];
                let Edit { span, text } = difference(
                    &old[start..old_starts[from + removed]],
                    &new[new_starts[to]..new_starts[to + added]],
                );
                edits.push(Edit::replace((start + span.start..start + span.end).into(), text));
            }
            (from, to) = (from + removed, to + added);
        }
    }
    edits
}

/// The one edit that turns `old` into `new`, and leaves out all that they start and end with.
pub fn difference(old: &str, new: &str) -> Edit {
    let start = old.floor_char_boundary(old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count());
    let shared =
        old[start..].bytes().rev().zip(new[start..].bytes().rev()).take_while(|(a, b)| a == b).count();
    let end = old.ceil_char_boundary(old.len() - shared);
    Edit::replace(Span { start, end }, &new[start..new.len() - (old.len() - end)])
}
