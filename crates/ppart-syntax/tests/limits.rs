//! Deep input fits a small stack or is refused, and long input takes time in proportion.
//!
//! Frames are largest without optimisation. To test that build, add
//! `--config profile.dev.package.ppart-syntax.opt-level=0`.

use std::{
    thread,
    time::{Duration, Instant},
};

use ppart_syntax::{Code, Diagnostics, Dialect, MAX_NESTING, Source, parse, parse_scene};

/// What Rust gives a spawned thread, such as one that loads assets.
const STACK_BYTES: usize = 2 << 20;

/// No dialect means a profile.
const READERS: [Option<Dialect>; 3] = [None, Some(Dialect::Effect), Some(Dialect::PerroScene)];

fn codes(text: &str, reader: Option<Dialect>) -> Vec<Code> {
    let (source, mut out) = (Source::decode(text.as_bytes()), Diagnostics::default());
    match reader {
        None => drop(parse(&source, &mut out)),
        Some(dialect) => drop(parse_scene(&source, dialect, &mut out)),
    }
    out.into_sorted().iter().map(|diagnostic| diagnostic.code).collect()
}

fn codes_on_small_stack(text: &str, reader: Option<Dialect>) -> Vec<Code> {
    let builder = thread::Builder::new().stack_size(STACK_BYTES);
    thread::scope(|scope| builder.spawn_scoped(scope, || codes(text, reader)).unwrap().join().unwrap())
}

fn nested([open, close]: [&str; 2], depth: usize, inner: &str) -> String {
    format!("{}{inner}{}", open.repeat(depth), close.repeat(depth))
}

fn assert_limit(reader: Option<Dialect>, file: impl Fn(usize) -> String) {
    assert_eq!(codes_on_small_stack(&file(MAX_NESTING), reader), [], "{}", file(2));
    for depth in [MAX_NESTING + 1, 20_000] {
        assert_eq!(codes_on_small_stack(&file(depth), reader), [Code::TooDeep], "{depth}: {}", file(2));
    }
}

const EXPRESSIONS: [[&str; 2]; 10] = [
    ["(", ")"],
    ["(1, ", ")"],
    ["sin(", ")"],
    ["params[", "]"],
    ["-", ""],
    ["not ", ""],
    ["if ", " then 1 else 0"],
    ["if a then ", " else 0"],
    ["a or b and 1 < 2 + 3 * 4 ^ min(5, ", ").x"],
    ["(", ").x ^ 2 * 3 + 4 < 5 and a or b"],
];

#[test]
fn expressions_nest_to_the_limit() {
    for level in EXPRESSIONS {
        assert_limit(None, |depth| format!("x = {}", nested(level, depth, "t")));
    }
}

#[test]
fn lists_and_tables_nest_to_the_limit() {
    for level in [["[", "]"], ["{ a = ", " }"], ["{\nb = 1\na = ", "\n}"]] {
        assert_limit(Some(Dialect::Effect), |depth| format!("x = {}", nested(level, depth, "1")));
    }
}

#[test]
fn tables_and_the_brackets_in_them_share_the_limit() {
    assert_limit(Some(Dialect::Effect), |depth| {
        format!("x = {}", nested(["[{ a = ", " }]"], 32, &nested(["(", ")"], depth - 64, "1")))
    });
}

#[test]
fn the_deepest_block_holds_the_deepest_value() {
    for (dialect, level) in [Dialect::Effect, Dialect::PerroScene].into_iter().zip(&EXPRESSIONS[8..]) {
        let entry = format!("x = {}\n", nested(*level, MAX_NESTING, "t"));
        let emitter = nested(["[ParticleEmitter2D]\n", "[/ParticleEmitter2D]\n"], 1, &entry);
        assert_limit(Some(dialect), |depth| nested(["[A]\n", "[/A]\n"], depth - 1, &emitter));
    }
}

#[test]
fn what_is_long_is_not_deep() {
    for [item, last] in [
        ["1 + ", "1"],
        ["-t * ", "t"],
        ["not a and ", "b"],
        ["if a then 1 else ", "0"],
        ["if not a then 1 else ", "0"],
        ["if a then 1 else 0, ", "0"],
    ] {
        assert_eq!(
            codes_on_small_stack(&format!("x = pick({}{last})", item.repeat(5000)), None),
            [],
            "{item}"
        );
    }
}

#[test]
fn a_mistake_at_the_bottom_is_one_error() {
    for level in EXPRESSIONS {
        let text = format!("x = {}", nested(level, MAX_NESTING, "t *"));
        assert_eq!(codes_on_small_stack(&text, None), [Code::MissingValue], "{level:?}");
    }
}

/// Text that makes some stage search ahead or behind.
const REPEATED: &[&str] = &[
    "(",
    "[",
    "{",
    ")",
    "]",
    "}",
    "\"",
    "'",
    "“",
    "\\\"",
    "/*",
    "#",
    "@a ",
    "$",
    ",",
    "=",
    ".",
    ":",
    "\n",
    " ",
    "a ",
    "a.",
    "a/",
    "a = 1 ",
    "a = 1\n",
    "a=1,",
    "1 ",
    "1 m/",
    "1.",
    "1a",
    "４",
    "- ",
    "+\n",
    "\\\n",
    "else\n",
    "[A]",
    "[A]\n",
    "[/A]\n",
    "[A/]",
    "[A\n",
    "[A]\n[/B]\n",
    "[/",
    "{a=1},",
    "{\n",
    "a = {\n",
    "a = \"\n",
    "\x1b[0m",
    "\x1b]",
    "parent = @A\n",
    "let a ",
    "(a ",
    "a:",
    " in ",
    "\n#",
];

#[test]
fn a_long_run_of_anything_is_read_with_a_bounded_report() {
    for (piece, start) in REPEATED.iter().flat_map(|piece| ["", "x = ", "x = { a = ("].map(|at| (piece, at)))
    {
        let text = start.to_owned() + &piece.repeat(96_000 / piece.len());
        for reader in READERS {
            assert!(
                codes(&text, reader).len() <= ppart_syntax::MAX_DIAGNOSTICS,
                "{start:?}, then {piece:?}, as {reader:?}"
            );
        }
    }
}

#[test]
#[ignore = "a measurement, for a quiet machine"]
fn time_is_linear() {
    const SHORT_BYTES: usize = 6000;
    const FACTOR: u32 = 16;

    for (piece, start) in REPEATED.iter().flat_map(|piece| ["", "x = ", "x = { a = ("].map(|at| (piece, at)))
    {
        let [short, long] = [1, FACTOR as usize]
            .map(|times| start.to_owned() + &piece.repeat(times * SHORT_BYTES / piece.len()));
        for reader in READERS {
            let time = |text: &str| {
                let start = Instant::now();
                codes(text, reader);
                start.elapsed()
            };
            // A busy machine makes one try slow, and quadratic work makes all of them so.
            let is_linear = || time(&long) < 4 * FACTOR * time(&short) + Duration::from_millis(2);
            assert!((0..5).any(|_| is_linear()), "{start:?}, then {piece:?}, as {reader:?}");
        }
    }
}
