//! What holds of any file.

use ppart_syntax::{Diagnostics, Dialect, Source, format_bytes, parse, parse_scene};
use proptest::{
    collection::vec,
    prelude::*,
    sample::{Index, select},
    test_runner::RngSeed,
};

use crate::{EFFECT, PROFILE, formatted, generated};

/// A file's tree without its spans, and its comments. Nothing if it has errors.
fn meaning(text: &str, dialect: Option<Dialect>) -> Option<(String, Vec<String>)> {
    let (source, mut out) = (Source::decode(text.as_bytes()), Diagnostics::default());
    let (tree, comments) = match dialect {
        None => {
            let tree = parse(&source, &mut out);
            (format!("{tree:?}"), tree.comments)
        }
        Some(dialect) => {
            let root = parse_scene(&source, dialect, &mut out);
            (format!("{root:?}"), root.comments)
        }
    };
    let tree = tree.split("Span { start").map(|piece| piece.split_once('}').map_or(piece, |(_, rest)| rest));
    let comments = comments.iter().map(|&span| source.text()[span].trim_end_matches([' ', '\t']).into());
    (out.errors() == 0).then(|| (tree.collect(), comments.collect()))
}

#[track_caller]
pub fn assert_faithful(before: &str, after: &str, dialect: Option<Dialect>) {
    assert!(meaning(before, dialect).is_some(), "it has errors:\n{before}");
    assert_eq!(meaning(before, dialect), meaning(after, dialect), "{before}\nbecame\n{after}");
    assert_eq!(formatted(after, dialect).as_deref(), Ok(after), "from\n{before}");
    assert!(!after.lines().any(|line| line.ends_with([' ', '\t'])), "{after}");
}

fn marked_file() -> impl Strategy<Value = (String, Option<Dialect>)> {
    prop_oneof![(generated::profile(), Just(PROFILE)), (generated::effect(), Just(EFFECT))]
}

fn choices() -> impl Strategy<Value = Vec<u8>> {
    vec(any::<u8>(), 1..200)
}

const FILES: &[(&str, Option<Dialect>)] = &[
    (include_str!("../files/fireworks.peffect"), EFFECT),
    (include_str!("../files/ember.ppart"), PROFILE),
    // Edits to these land close together.
    ("param a = (1, 2) in 0 .. 5", PROFILE),
    ("[A] a = { b = [1, c], d = @A } [/A]", EFFECT),
];

const FRAGMENTS: &[&str] = &[
    " ", "\t", "\u{a0}", "\n", "\n\n", "\r", "\r\n", "#", "# a\n", "#a\n", "#ff8800", "//", ",", ".", "..",
    ".x", "-", "+", "1", "a", "e", "(", ")", "()", "[A]", "[/A]", "[A/]", "{}", "\"", "@", "$", "=", "let ",
    "é", "\u{fffd}",
];

fn mutated_file() -> impl Strategy<Value = (Vec<u8>, Option<Dialect>)> {
    let insertion = prop_oneof![
        8 => select(FRAGMENTS).prop_map(Vec::from),
        1 => vec(any::<u8>(), 0..3),
    ];
    let edit = (any::<Index>(), select(&[0, 0, 0, 0, 1, 4][..]), insertion);
    (select(FILES), vec(edit, 1..4)).prop_map(|((file, dialect), edits)| {
        let mut bytes = Vec::from(file);
        for (place, length, new) in edits {
            let start = place.index(bytes.len() + 1);
            bytes.splice(start..bytes.len().min(start + length), new);
        }
        (bytes, dialect)
    })
}

fn config(cases: u32) -> ProptestConfig {
    let default = ProptestConfig::default();
    ProptestConfig {
        cases: default.cases.max(cases),
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..default
    }
}

proptest! {
    #![proptest_config(config(1500))]

    #[test]
    fn spacing_makes_no_difference((marked, dialect) in marked_file(), first in choices(), second in choices()) {
        let [first, second] = [first, second].map(|choices| generated::spell(&marked, &choices, false));
        let after = formatted(&first, dialect);
        prop_assert_eq!(&after, &formatted(&second, dialect), "{}\nand\n{}", first, second);
        prop_assert!(after.is_ok(), "{after:?} for\n{first}");
        assert_faithful(&first, &after.unwrap(), dialect);
    }

    #[test]
    fn comments_may_stand_anywhere((marked, dialect) in marked_file(), choices in choices()) {
        let before = generated::spell(&marked, &choices, true);
        match formatted(&before, dialect) {
            Ok(after) => assert_faithful(&before, &after, dialect),
            // `#note` is a bad colour where a value is wanted.
            Err(codes) => prop_assert!(meaning(&before, dialect).is_none(), "{codes:?} for\n{before}"),
        }
    }
}

proptest! {
    #![proptest_config(config(20_000))]

    #[test]
    fn a_damaged_file_is_refused_or_keeps_its_meaning((before, dialect) in mutated_file()) {
        let text = |bytes| Source::decode(bytes).text().to_owned();
        match format_bytes(&before, dialect) {
            Ok(after) => {
                assert_faithful(&text(&before), &text(&after), dialect);
                let invalid = |bytes: &[u8]| -> Vec<u8> {
                    bytes.utf8_chunks().flat_map(|chunk| chunk.invalid()).copied().collect()
                };
                prop_assert_eq!(invalid(&before), invalid(&after));
            }
            Err(errors) => {
                let codes = crate::codes(errors);
                prop_assert!(!codes.contains(&ppart_syntax::Code::TooComplex), "{:?}", text(&before));
            }
        }
    }
}
