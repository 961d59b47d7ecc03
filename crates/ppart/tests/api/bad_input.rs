//! Whatever comes in, the answer is particles or an error.

use ppart::{
    EmitterError, Transform,
    glam::{Quat, Vec3},
};
use proptest::{collection::vec, prelude::*, sample::select};

use crate::*;

fn codes(source: impl AsRef<[u8]>) -> Vec<&'static str> {
    Compiler::new().check("test", source).diagnostics().iter().map(|diagnostic| diagnostic.code).collect()
}

#[test]
fn bad_arguments_are_refused_and_change_nothing() {
    let mut emitter = emitter(BUSY, settings());
    emitter.advance(0.5).unwrap();
    let mut untouched = emitter.clone();
    for bad in [f32::NAN, f32::INFINITY, -1.0, 1e15] {
        assert!(
            emitter.advance(bad).is_err()
                && emitter.seek(bad).is_err()
                && emitter.set_spawn_rate(bad).is_err(),
            "{bad}"
        );
        assert!(emitter.profile().emitter(settings().spawn_rate(bad)).is_err());
    }
    assert!(emitter.set_params(&[1.0, f32::NAN]).is_err() && emitter.set_param(usize::MAX, 1.0).is_err());
    assert!(emitter.move_to(Vec3::NAN).is_err());
    assert!(emitter.teleport(Transform::new(Vec3::X, Quat::from_array([0.0; 4]))).is_err());
    advance_each([&mut emitter, &mut untouched], 0.1);
    assert_same_frame(&emitter, &untouched);
}

#[test]
fn more_particles_than_the_limit_must_be_asked_for() {
    let profile: Profile = STILL.parse().unwrap();
    let error = profile.emitter(settings().spawn_rate(5e6)).unwrap_err();
    assert!(matches!(error, EmitterError::TooManyParticles { .. }) && error.to_string().contains("4194304"));
    assert!(profile.emitter(settings().spawn_rate(5e6).max_particles(5_000_002)).is_ok());
}

#[test]
fn an_emitter_at_exactly_its_limit_skips_nothing() {
    let mut emitter = emitter(STILL, settings().spawn_rate(100.0).max_particles(102));
    for step in [0.01, 0.5, 3.0, 0.0101].repeat(50) {
        emitter.advance(step).unwrap();
    }
    assert_eq!((emitter.stats().skipped_births, emitter.stats().live), (0, 100));
}

#[test]
fn a_file_may_fill_the_size_limit_and_no_more() {
    let mut sum = format!("x = t{}", "+t".repeat((1 << 19) - 3));
    sum.push(' ');
    assert_eq!(sum.len(), 1 << 20);
    let mut emitter = emitter(&sum, settings().spawn_rate(1.0));
    emitter.advance(0.1).unwrap();
    assert!(emitter.instances()[0].position[0] > 10_000.0);
    assert_eq!(codes(sum + " "), ["file-too-large"]);
}

#[test]
fn nesting_may_reach_the_limit_and_no_more() {
    for (open, close) in [("(", ")"), ("sin(", ")"), ("params[", "]"), ("-", ""), ("1 + 2 * 3 ^ (", ")")] {
        let nested = |depth: usize| format!("x = {}t{}", open.repeat(depth), close.repeat(depth));
        assert!(nested(128).parse::<Profile>().is_ok(), "{open}");
        assert_eq!([codes(nested(129)), codes(nested(50_000))], [["too-deep"]; 2], "{open}");
    }
}

#[test]
fn a_file_full_of_errors_prints_the_first_hundred() {
    let report = Compiler::new().check("test", "sizee = 1\n$\n".repeat(5000));
    assert_eq!(report.error_count(), 10_000);
    assert!(report.diagnostics().iter().map(|diagnostic| diagnostic.line).eq(1..=100));
    assert!(report.to_string().ends_with("test: 9900 more not shown\n"));
}

#[test]
fn a_report_stays_short_and_holds_no_control_characters() {
    let one_long_line = Compiler::new().check("test", format!("x = {}1", "lfie + ".repeat(100_000)));
    assert!(one_long_line.to_string().len() < 20_000);
    let escapes = Compiler::new().check("a\u{1b}[2Jb", "size\u{1b}[2J = 1 # \u{7}\u{2028}");
    assert!(!escapes.is_empty() && !escapes.to_string().contains(['\u{1b}', '\u{7}', '\u{2028}']));
}

#[test]
fn a_message_that_quotes_a_name_holds_no_control_characters() {
    let report = Compiler::new().check("a.scn", "[A][Partic\u{1}eEmitter3D][/Partic\u{1}eEmitter3D][/A]");
    assert!(report.diagnostics().iter().any(|found| found.message.contains("`Partic\u{fffd}eEmitter3D`")));
    assert!(!report.to_string().contains('\u{1}'));
}

#[test]
fn a_file_that_is_not_text_is_one_error() {
    assert_eq!(
        codes("size = 5\nx = t\n".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()),
        ["bad-encoding"]
    );
    assert_eq!(codes(b"x = t \x96 1"), ["bad-encoding"]);
}

const FRAGMENTS: &[&str] = &[
    "x",
    "size",
    "force",
    "color_end",
    "preset",
    "spiral",
    "t",
    "sin",
    "clamp",
    "params",
    "f",
    "e",
    "deg",
    "é",
    "0",
    "1",
    "2.5",
    "1e40",
    " ",
    " ",
    "=",
    "=",
    " = ",
    "\n",
    "\n",
    "\r",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    ",",
    ",",
    "+",
    "-",
    "*",
    "/",
    "^",
    ":",
    ";",
    ".",
    "#",
    "#ff8800",
    "//",
    "/*",
    "*/",
    "\"",
    "%",
    "°",
    "−",
    "²",
    "π",
    "＝",
    "\u{a0}",
    "\u{200b}",
    "\u{fffd}",
    "😀",
    "\t",
    "\nx = ",
    "\nsize = ",
    "\nforce = (",
];

proptest! {
    #![proptest_config(config(20_000))]

    #[test]
    fn any_text_compiles_or_is_explained(fragments in vec(select(FRAGMENTS), 0..14), start in select(&["", "x = ", "size = ", "force = "][..]), portable: bool) {
        let text = start.to_string() + &fragments.concat();
        let compiler = Compiler::new().backend(ppart::Backend::Vm).portable(portable);
        let report = compiler.check("test", &text);
        prop_assert_eq!(report.to_string().is_empty(), report.is_empty());
        prop_assert_eq!(compiler.compile("test", &text).is_ok(), report.error_count() == 0);
    }
}
