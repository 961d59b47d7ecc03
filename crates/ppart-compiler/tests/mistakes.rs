//! Runs the cases in `fixtures/mistakes`, whose README gives their form.

use std::{fs, path::Path, thread};

use ppart_asset::Dimension;
use ppart_compiler::{
    FileText, Image, LoweredEffect, Missing, Options, Outcome, Request, Resolver, closest, compile_effect,
    compile_profile,
    language::{EmitterKey, Key},
};
use ppart_syntax::{
    Code, Diagnostic, Diagnostics, Dialect, MAX_NESTING, NODE_KEYS, Safety, Severity, Source, apply_fixes,
    parse, parse_scene,
};

/// The files that a case may name.
struct Folder;

fn missing(written: &str) -> Missing {
    Missing { message: format!("cannot find `{written}`"), help: "".into() }
}

impl Resolver for Folder {
    fn text(&self, written: &str, _: &Path) -> Result<FileText, Missing> {
        let text =
            "param lift = 1 in 0..5\nparam wind = (0, 0, 0)\nlet hue = rand\nforce = wind + (0, lift, 0)";
        (written == "a.ppart")
            .then(|| FileText { path: written.into(), bytes: text.into() })
            .ok_or_else(|| missing(written))
    }

    fn image(&self, written: &str, _: &Path) -> Result<Image, Missing> {
        matches!(written, "a.png" | "leaf.png")
            .then(|| Image { path: written.into(), size: [64, 32] })
            .ok_or_else(|| missing(written))
    }
}

fn dialect(flags: &str) -> Option<Dialect> {
    let dialects = [("--effect", Dialect::Effect), ("--scene", Dialect::PerroScene)];
    dialects.into_iter().find(|(flag, _)| flags.contains(flag)).map(|(_, dialect)| dialect)
}

fn diagnose(bytes: &[u8], flags: &str) -> Vec<Diagnostic> {
    let (request, portable) = (Request::new(Path::new("case"), bytes, &Folder), flags.contains("--portable"));
    let dimension = if flags.contains("--2d") { Dimension::Two } else { Dimension::Three };
    let own = match dialect(flags) {
        Some(dialect) => compile_effect(&request, dialect, portable).own,
        None => compile_profile(&request, Options::new(dimension, portable)).own,
    };
    own.diagnostics.into_sorted()
}

struct Case<'a> {
    header: &'a str,
    text: String,
    /// Each diagnostic's line, and the parts of its expectation.
    expected: Vec<(usize, Vec<&'a str>)>,
}

/// Runs `fault` on every case with each line ending, and fails with all that it says.
fn each_case(fault: impl Fn(Case<'_>) -> Option<String>) {
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/mistakes")).unwrap();
    let files: Vec<String> = folder.map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap()).collect();
    let cases: Vec<&str> = files.iter().flat_map(|file| file.split("--- ").skip(1)).collect();
    let faults: String = cases
        .iter()
        .filter_map(|case| fault(read(case, "\n")).or_else(|| fault(read(case, "\r\n"))))
        .collect();
    assert!(cases.len() > 50 && faults.is_empty(), "{faults}");
}

fn read<'a>(case: &'a str, line_end: &str) -> Case<'a> {
    let (header, body) = case.split_once('\n').unwrap();
    let (mut lines, mut expected) = (Vec::new(), Vec::new());
    for line in body.lines() {
        match line.strip_prefix("#> ") {
            Some(expectation) => expected.push((lines.len(), expectation.split(" | ").collect())),
            None => lines.push(line),
        }
    }
    Case { header, text: lines.join(line_end), expected }
}

/// What is wrong with one case's diagnostics, if anything.
fn fault(Case { header, text, expected }: Case<'_>) -> Option<String> {
    let source = Source::decode(text.as_bytes());
    let found = diagnose(text.as_bytes(), header);
    let describe = |found: &Diagnostic| {
        (
            source.line_of(found.span.start),
            found.code.name(),
            &text.as_str()[found.span],
            format!("{}: {}", found.message, found.help),
            describe_fix(&text, found),
        )
    };
    let found: Vec<_> = found.iter().map(describe).collect();
    let agree = found.len() == expected.len()
        && found.iter().zip(&expected).all(|((line, code, span, words, fix), (expected_line, parts))| {
            line == expected_line
                && [*code, *span] == parts[..2]
                && words.contains(parts[2])
                && parts.get(3).is_none_or(|wanted| wanted == fix)
        });
    (!agree).then(|| {
        found.iter().fold(format!("{header}:\n"), |listing, found| format!("{listing}    {found:?}\n"))
    })
}

/// `no fix`, or `safe: ` or `guess: ` and the lines that the fix leaves where it was made.
fn describe_fix(text: &str, found: &Diagnostic) -> String {
    let Some(fix) = &found.fix else { return "no fix".into() };
    let fixed = String::from_utf8(apply_fixes(text.as_bytes(), [fix]).bytes).unwrap();
    let source = Source::decode(text.as_bytes());
    let [first, last] =
        [fix.extent().start, fix.extent().end].map(|end| source.line_span(source.line_of(end)));
    let lines: Vec<&str> =
        fixed[first.start..fixed.len() - (text.len() - last.end)].lines().map(str::trim).collect();
    format!("{}: {}", if fix.safety == Safety::Safe { "safe" } else { "guess" }, lines.join(" ⏎ "))
}

#[test]
fn each_mistake_is_told_what_its_case_says() {
    each_case(fault);
}

fn syntax_errors(bytes: &[u8], flags: &str) -> usize {
    let (source, mut out) = (Source::decode(bytes), Diagnostics::default());
    match dialect(flags) {
        Some(dialect) => _ = parse_scene(&source, dialect, &mut out),
        None => _ = parse(&source, &mut out),
    }
    out.errors()
}

#[test]
fn each_fix_removes_its_diagnostic_and_adds_no_syntax_error() {
    each_case(|Case { header, text, .. }| {
        let before = diagnose(text.as_bytes(), header);
        before.iter().find_map(|found| {
            let fixed = apply_fixes(text.as_bytes(), [found.fix.as_ref()?]).bytes;
            let alike =
                |all: &[Diagnostic]| all.iter().filter(|other| other.message == found.message).count();
            let is_sound = alike(&diagnose(&fixed, header)) < alike(&before)
                && syntax_errors(&fixed, header) <= syntax_errors(text.as_bytes(), header);
            (!is_sound).then(|| format!("{header}: {}: {}\n", found.message, describe_fix(&text, found)))
        })
    });
}

#[test]
fn a_new_name_for_a_profiles_key_causes_no_other_mistake() {
    each_case(|Case { header, text, .. }| {
        let faults = |found: &[Diagnostic]| {
            let is_fault = |code: Code| code.severity() == Severity::Error || code == Code::RepeatedKey;
            found.iter().filter(|found| is_fault(found.code)).count()
        };
        let before = diagnose(text.as_bytes(), header);
        let unknown = before.iter().filter(|found| found.message.ends_with("is not a key of a profile"));
        let fixed = apply_fixes(text.as_bytes(), unknown.filter_map(|found| found.fix.as_ref()));
        let after = diagnose(&fixed.bytes, header);
        (faults(&after) + fixed.fixes > faults(&before)).then(|| format!("{header}: {after:?}\n"))
    });
}

#[test]
fn each_key_of_an_emitter_or_a_node_is_told_where_it_belongs() {
    let keys = EmitterKey::ALL.iter().map(|key| key.name()).chain(NODE_KEYS);
    for key in keys.filter(|key| Key::named(key).is_none()) {
        let found = diagnose(format!("{key} = 1").as_bytes(), "");
        assert!(found.len() == 1 && found[0].help.contains("emitter"), "{found:?}");
    }
}

#[test]
fn a_key_with_one_letter_dropped_or_two_swapped_is_recognised() {
    for name in Key::ALL.iter().map(|key| key.name()).filter(|name| name.len() > 3) {
        for at in 1..name.len() {
            let (mut dropped, mut swapped) = (name.as_bytes().to_vec(), name.as_bytes().to_vec());
            dropped.remove(at);
            swapped.swap(at - 1, at);
            for written in [dropped, swapped].map(|bytes| String::from_utf8(bytes).unwrap()) {
                assert!(closest(&written, [name].into_iter()).is_some(), "{written}");
            }
        }
    }
}

#[test]
fn fixes_settle_and_keep_the_line_endings() {
    for limit in [Safety::Safe, Safety::Guess] {
        each_case(|Case { header, text, .. }| {
            let mut bytes = text.clone().into_bytes();
            let has_settled = (0..8).any(|_| {
                let found = diagnose(&bytes, header);
                let fixes = found.iter().filter_map(|found| found.fix.as_ref());
                let round = apply_fixes(&bytes, fixes.filter(|fix| fix.safety <= limit));
                bytes = round.bytes;
                round.fixes == 0
            });
            let fixed = String::from_utf8(bytes).unwrap();
            let carriage_returns = if text.contains('\r') { fixed.matches('\n').count() } else { 0 };
            let is_sound = has_settled
                && fixed.matches('\r').count() == carriage_returns
                && syntax_errors(fixed.as_bytes(), header) <= syntax_errors(text.as_bytes(), header);
            (!is_sound).then(|| format!("{header}: {fixed:?}\n"))
        });
    }
}

#[test]
fn each_wrong_example_draws_only_its_code_and_each_right_one_nothing() {
    for &code in Code::ALL {
        let Some(example) = code.example() else {
            assert_eq!(code.severity(), Severity::Error, "a short file can draw any warning");
            continue;
        };
        let flags = match code {
            Code::NotPortable => "--portable",
            _ if example.is_effect() => "--effect",
            _ => "",
        };
        assert_eq!([example.wrong, example.right].map(|text| codes(text, flags)), [vec![code], vec![]]);
    }
}

fn emitter(name: usize, entries: &str) -> String {
    format!("[E{name}]\n[ParticleEmitter3D]\n{entries}\n[/ParticleEmitter3D]\n[/E{name}]\n")
}

fn codes(text: &str, flags: &str) -> Vec<Code> {
    diagnose(text.as_bytes(), flags).iter().map(|diagnostic| diagnostic.code).collect()
}

fn outcome(text: &str) -> Outcome<LoweredEffect> {
    compile_effect(&Request::new(Path::new("case"), text.as_bytes(), &Folder), Dialect::Effect, false)
}

#[test]
fn seeds_are_exact() {
    for seed in [(1 << 24) + 1, 123_456_789, u32::MAX] {
        let effect = outcome(&emitter(0, &format!("profile = {{}}\nseed = {seed}"))).lowered.unwrap();
        assert_eq!(effect.plan.parts[0].settings.seed, seed);
    }
}

#[test]
fn a_profile_that_both_dimensions_play_is_reported_once() {
    let entry = "profile = \"a.ppart\"";
    assert_eq!(outcome(&(emitter(0, entry) + &emitter(1, entry).replace("3D", "2D"))).named.len(), 1);
}

#[test]
fn a_byte_order_mark_is_reported_once_for_all_inline_profiles() {
    let text = format!("\u{feff}{}{}", emitter(0, "profile = {}"), emitter(1, "profile = {}"));
    assert_eq!(codes(&text, "--scene --portable"), [Code::NotPortable]);
}

#[test]
fn work_that_every_emitter_repeats_is_bounded() {
    let lets: String =
        (0..2000).map(|line| format!("let a{} = noise((a{line}, a{line}, 1))\n", line + 1)).collect();
    let files = [
        (format!("$rate = 1{}\n", " + 1".repeat(50_000)), "profile = {}\nspawn_rate = $rate"),
        (format!("param a0 = 1\n{lets}"), "profile = {}\nspawn_rate = a2000"),
    ];
    for (top, entries) in files {
        let text = (0..1000).fold(top, |text, name| text + &emitter(name, entries));
        assert_eq!(codes(&text, "--effect"), [Code::TooComplex], "{entries}");
    }
}

/// Frames are largest without optimisation. To test that build, add
/// `--config profile.dev.package.ppart-compiler.opt-level=0`.
#[test]
fn the_deepest_values_fit_the_stack_of_a_spawned_thread() {
    let levels = [
        ["true or true and 1 < 2 + 3 * 4 ^ min(5, ", ").x"],
        ["true or true and 1 < 2 + 3 * 4 ^ rgb(5, 5, ", ").x"],
        ["true or true and 1 < 2 + 3 * 4 ^ unknown(", ").x"],
        ["true or true and 1 < 2 + 3 * 4 ^ curve(", ", (0, 1), (1, 0)).x"],
        ["true or true and 1 < 2 + 3 * 4 ^ params[", "].x"],
        ["(1, ", ").x ^ 2 * 3 + 4 < 5 and true or true"],
        ["if true then ", " else 0"],
    ];
    let check = move || {
        for [open, close] in levels {
            let entry = |depth| format!("x = {}t{}", open.repeat(depth), close.repeat(depth));
            assert!(!codes(&entry(MAX_NESTING - 1), "").contains(&Code::TooDeep), "{open}");
            let inline = emitter(0, &format!("profile = {{ {} }}", entry(MAX_NESTING - 2)));
            assert!(!codes(&inline, "--effect").contains(&Code::TooDeep), "{open}");
        }
    };
    thread::Builder::new().stack_size(2 << 20).spawn(check).unwrap().join().unwrap();
}
