//! The formatter refuses a file that has errors, and changes nothing but the layout of any other.
#![no_main]

use ppart_syntax::{Code, Diagnostics, Dialect, Source, format_bytes, parse, parse_scene};

libfuzzer_sys::fuzz_target!(|before: &[u8]| {
    for dialect in [None, Some(Dialect::Effect)] {
        let after = match format_bytes(before, dialect) {
            Ok(after) => after,
            Err(errors) => {
                // That code is the formatter catching a mistake of its own.
                assert!(errors.into_sorted().iter().all(|error| error.code != Code::TooComplex));
                continue;
            }
        };
        let shown = String::from_utf8_lossy(&after);
        assert_eq!(
            Some(meaning(before, dialect).expect("it has errors")),
            meaning(&after, dialect),
            "{shown}"
        );
        assert!(
            format_bytes(&after, dialect).is_ok_and(|again| again == after),
            "it did not settle:\n{shown}"
        );
        assert!(is_utf16(before) || undecodable(before).eq(undecodable(&after)), "{shown}");
    }
});

fn is_utf16(bytes: &[u8]) -> bool {
    matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..])
}

fn undecodable(bytes: &[u8]) -> impl Iterator<Item = &u8> {
    bytes.utf8_chunks().flat_map(|chunk| chunk.invalid())
}

/// A file's tree without its spans, and its comments. Nothing if it has errors.
fn meaning(bytes: &[u8], dialect: Option<Dialect>) -> Option<(String, Vec<String>)> {
    let (source, mut out) = (Source::decode(bytes), Diagnostics::default());
    let (tree, comments) = match dialect {
        None => {
            let tree = parse(&source, &mut out);
            (out.errors() == 0).then(|| (format!("{tree:?}"), tree.comments))?
        }
        Some(dialect) => {
            let root = parse_scene(&source, dialect, &mut out);
            (out.errors() == 0).then(|| (format!("{root:?}"), root.comments))?
        }
    };
    let tree = tree.split("Span { start").map(|piece| piece.split_once('}').map_or(piece, |(_, rest)| rest));
    let comments = comments.iter().map(|&span| source.text()[span].trim_end_matches([' ', '\t']).into());
    Some((tree.collect(), comments.collect()))
}
