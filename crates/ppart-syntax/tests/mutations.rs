//! No damage to a file makes the parser panic, point outside the text, or send a terminal a control character.

use ppart_syntax::{
    Block, Diagnostics, Dialect, Entry, ExprKind, Source, Span, apply_fixes, parse, parse_scene,
};
use proptest::{
    prelude::*,
    sample::{Index, select},
    test_runner::RngSeed,
};

const FILES: &[&str] = &[
    include_str!("files/fireworks.peffect"),
    include_str!("files/camp.scn"),
    include_str!("files/ember.ppart"),
    // Edits to these land close together.
    "param a = 1 in 0..5",
    "a = { b = [1] }",
    "",
];

const FRAGMENTS: &[&str] = &[
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    "[A]",
    "[/A]",
    "[A/]",
    "[/",
    "\"",
    "'",
    "“",
    "\\",
    "#",
    "#ff8800",
    "//",
    "/*",
    "*/",
    "@",
    "@A",
    "$",
    "$a",
    ",",
    ";",
    ":",
    "=",
    "==",
    "<-",
    ">",
    ".",
    "..",
    ".x",
    "-",
    "+",
    "*",
    "%",
    "^",
    "\n",
    "\r",
    " ",
    "\t",
    "a",
    "a = ",
    "a.png",
    "res://",
    "1",
    "1e99",
    "00ff00",
    " m/s",
    "²",
    "π",
    "４",
    "（",
    "é",
    "\u{200b}",
    "\x1b",
    "\x1b[0m",
    "\x07",
    "let ",
    "param ",
    " in ",
    "if ",
    " then ",
    " else ",
    " elif ",
    "not ",
    "spiral",
    "parent = ",
    "texture = ",
    "[ParticleEmitter2D]",
];

#[derive(Clone, Debug)]
enum Edit {
    Insert(&'static str),
    Delete(usize),
    Repeat(usize),
    /// It may leave the file invalid as UTF-8.
    InsertByte(u8),
}

fn mutated() -> impl Strategy<Value = Vec<u8>> {
    let edit = prop_oneof![
        12 => select(FRAGMENTS).prop_map(Edit::Insert),
        4 => (1..12_usize).prop_map(Edit::Delete),
        1 => (1..200_usize).prop_map(Edit::Repeat),
        1 => any::<u8>().prop_map(Edit::InsertByte),
    ];
    (select(FILES), prop::collection::vec((any::<Index>(), edit), 1..16)).prop_map(|(file, edits)| {
        let mut bytes = file.as_bytes().to_vec();
        for (place, edit) in edits {
            let start = place.index(bytes.len() + 1);
            let next = |length: usize| start..bytes.len().min(start + length);
            let (old, new) = match edit {
                Edit::Insert(fragment) => (next(0), fragment.into()),
                Edit::Delete(length) => (next(length), Vec::new()),
                Edit::Repeat(length) => (next(0), bytes[next(length)].to_vec()),
                Edit::InsertByte(byte) => (next(0), vec![byte]),
            };
            bytes.splice(old, new);
        }
        bytes
    })
}

fn assert_inside(text: &str, span: Span) {
    assert!(text.get(span.start..span.end).is_some(), "{span:?} in {text:?}");
}

/// Returns whether any value is broken.
fn check_entries(text: &str, entries: &[Entry<'_>]) -> bool {
    let mut is_broken = false;
    for entry in entries {
        assert_inside(text, entry.key.span);
        for value in entry.range.iter().flat_map(|ends| ends.iter()).chain([&entry.value]) {
            value.walk(&mut |expr| {
                assert_inside(text, expr.span);
                is_broken |= matches!(expr.kind, ExprKind::Broken(_));
            });
        }
    }
    is_broken
}

fn check_block(text: &str, block: &Block<'_>) -> bool {
    assert_inside(text, block.name.span);
    let inner = block.blocks.iter().filter(|inner| check_block(text, inner)).count();
    check_entries(text, &block.entries) || inner > 0
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: ProptestConfig::default().cases.max(20_000),
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_file_gives_a_tree_and_printable_errors(bytes in mutated()) {
        let source = Source::decode(&bytes);
        let text = source.text();
        for dialect in [None, Some(Dialect::Effect), Some(Dialect::PerroScene)] {
            let mut out = Diagnostics::default();
            let is_broken = match dialect {
                None => check_entries(text, &parse(&source, &mut out).entries),
                Some(dialect) => check_block(text, &parse_scene(&source, dialect, &mut out)),
            };
            // Only a Perro node's transform may be broken in silence.
            prop_assert!(!is_broken || out.errors() > 0 || dialect == Some(Dialect::PerroScene), "{text:?}");
            for diagnostic in out.into_sorted() {
                assert_inside(text, diagnostic.span);
                let said = diagnostic.message + &diagnostic.help;
                prop_assert!(!said.contains(char::is_control), "{said:?} for {text:?}");
            }
        }
    }

    #[test]
    fn the_fixes_of_any_file_settle(mut bytes in mutated(), is_effect: bool) {
        let has_settled = (0..20).any(|_| {
            let (source, mut out) = (Source::decode(&bytes), Diagnostics::default());
            if is_effect {
                parse_scene(&source, Dialect::Effect, &mut out);
            } else {
                parse(&source, &mut out);
            }
            let round = apply_fixes(&bytes, out.into_sorted().iter().filter_map(|found| found.fix.as_ref()));
            bytes = round.bytes;
            round.fixes == 0
        });
        prop_assert!(has_settled, "{:?}", String::from_utf8_lossy(&bytes));
    }
}
