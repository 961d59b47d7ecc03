//! Deep input fits a small stack, and long input takes time in proportion.

use std::{
    thread,
    time::{Duration, Instant},
};

use ppart_syntax::{Code, MAX_FILE_BYTES, MAX_NESTING};

use crate::{EFFECT, formatted};

/// What Rust gives a spawned thread.
const STACK_BYTES: usize = 2 << 20;

fn nested([open, close]: [&str; 2], depth: usize, inner: &str) -> String {
    format!("{}{inner}{}", open.repeat(depth), close.repeat(depth))
}

#[test]
fn the_deepest_file_fits_a_small_stack() {
    for level in [
        ["(", ")"],
        ["[", "]"],
        ["{ a = ", " }"],
        ["f( # a\n", ")"],
        ["- ", ""],
        ["if a then ", " else 0"],
        ["a or b and 1 < 2 + 3 * 4 ^ min(5, ", ").x"],
    ] {
        let text =
            nested(["[A]\n", "[/A]\n"], MAX_NESTING, &format!("w = {}\n", nested(level, MAX_NESTING, "t")));
        let format_twice = move || {
            let once = formatted(&text, EFFECT).unwrap();
            assert_eq!(formatted(&once, EFFECT), Ok(once), "{level:?}");
        };
        thread::Builder::new().stack_size(STACK_BYTES).spawn(format_twice).unwrap().join().unwrap();
    }
}

#[test]
fn indentation_cannot_run_away() {
    let text = format!("w = {}", nested(["[", "]"], MAX_NESTING, &"1,".repeat(100_000)));
    assert_eq!(formatted(&text, EFFECT), Err(vec![Code::FileTooLarge]));
}

const REPEATED: &[[&str; 3]] = &[
    ["", "w=1\n", ""],
    ["", "[A]\nw=1\n[/A]\n", ""],
    ["w=", "t+", "1"],
    ["w=", "f()+", "1"],
    ["w=", "sin(t)*", "1"],
    ["x=", "sin(t)*", "1"],
    ["w=(", "t*2+", "1)"],
    ["w=f(", "1,", ")"],
    ["w=f(1", "#a\n", ",2)"],
    ["w=f(", "1# a\n,", ")"],
    ["w=[", "{a=1},", "]"],
    ["w={", "let a=1,", "}"],
];

#[test]
fn a_long_run_of_anything_is_formatted() {
    for [start, piece, end] in REPEATED {
        let text = format!("{start}{}{end}", piece.repeat(MAX_FILE_BYTES / 4 / piece.len()));
        assert_eq!(formatted(&text, EFFECT).err(), None, "{piece:?}");
    }
}

#[test]
#[ignore = "a measurement, for a quiet machine"]
fn time_is_linear() {
    const FACTOR: u32 = 16;

    for [start, piece, end] in REPEATED {
        // Laid out, the long one comes near the largest size.
        let [short, long] = [1, FACTOR as usize].map(|times| {
            let pieces = times * MAX_FILE_BYTES / 4 / FACTOR as usize / piece.len();
            format!("{start}{}{end}", piece.repeat(pieces))
        });
        let time = |text: &str| {
            let start = Instant::now();
            assert_eq!(formatted(text, EFFECT).err(), None, "{piece:?}");
            start.elapsed()
        };
        // A busy machine makes one try slow, and quadratic work makes all of them so.
        let is_linear = || time(&long) < 4 * FACTOR * time(&short) + Duration::from_millis(2);
        assert!((0..5).any(|_| is_linear()), "{start:?}, then {piece:?}");
    }
}
