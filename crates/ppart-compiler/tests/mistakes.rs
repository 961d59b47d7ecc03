//! Runs the cases in `fixtures/mistakes`, whose README gives their form.

use std::{fs, path::Path, thread};

use ppart_compiler::{
    Image, Missing, Options, compile,
    effect::{self, Files, ProfileText, Request},
};
use ppart_syntax::{Code, Diagnostic, Diagnostics, Dialect, MAX_NESTING, Source};

/// The files that a case may name.
struct Folder;

fn missing(written: &str) -> Missing {
    Missing { message: format!("cannot find `{written}`"), help: String::new() }
}

impl Files for Folder {
    fn profile(&self, written: &str, _: &Path) -> Result<ProfileText, Missing> {
        let text =
            "param lift = 1 in 0..5\nparam wind = (0, 0, 0)\nlet hue = rand\nforce = wind + (0, lift, 0)";
        (written == "a.ppart")
            .then(|| ProfileText { path: written.into(), bytes: text.into() })
            .ok_or_else(|| missing(written))
    }

    fn image(&self, written: &str, _: &Path) -> Result<Image, Missing> {
        (written == "a.png")
            .then(|| Image { path: written.into(), size: [64, 32] })
            .ok_or_else(|| missing(written))
    }
}

fn diagnose(source: &Source<'_>, flags: &str) -> Vec<Diagnostic> {
    let (mut out, path, portable) = (Diagnostics::default(), Path::new("case"), flags.contains("--portable"));
    let dialects = [("--effect", Dialect::Effect), ("--scene", Dialect::PerroScene)];
    match dialects.into_iter().find(|(flag, _)| flags.contains(flag)) {
        Some((_, dialect)) => {
            _ = effect::compile(Request { source, path, dialect, portable, files: &Folder }, &mut out)
        }
        None => {
            _ = compile(
                source,
                Options::new(flags.contains("--2d"), portable),
                &|written| Folder.image(written, path),
                &mut out,
            )
        }
    }
    out.into_sorted()
}

/// What is wrong with one case's diagnostics, if anything.
fn fault(case: &str, line_end: &str) -> Option<String> {
    let (header, body) = case.split_once('\n').unwrap();
    let mut lines = Vec::new();
    let mut expected = Vec::new();
    for line in body.lines() {
        match line.strip_prefix("#> ") {
            Some(expectation) => expected.push((lines.len(), expectation.split(" | ").collect::<Vec<_>>())),
            None => lines.push(line),
        }
    }
    let text = lines.join(line_end);
    let source = Source::decode(text.as_bytes());
    let found = diagnose(&source, header);
    let describe = |found: &Diagnostic| {
        (
            source.line_of(found.span.start),
            found.code.name(),
            &text.as_str()[found.span],
            format!("{}: {}", found.message, found.help),
        )
    };
    let found: Vec<_> = found.iter().map(describe).collect();
    let agree = found.len() == expected.len()
        && found.iter().zip(&expected).all(|((line, code, span, words), (expected_line, parts))| {
            line == expected_line && [*code, *span] == parts[..2] && words.contains(parts[2])
        });
    (!agree).then(|| {
        found.iter().fold(format!("{header}:\n"), |listing, found| format!("{listing}    {found:?}\n"))
    })
}

#[test]
fn each_mistake_is_told_what_its_case_says() {
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/mistakes")).unwrap();
    let files: Vec<String> = folder.map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap()).collect();
    let cases: Vec<&str> = files.iter().flat_map(|file| file.split("--- ").skip(1)).collect();
    let faults: String =
        cases.iter().filter_map(|case| fault(case, "\n").or_else(|| fault(case, "\r\n"))).collect();
    assert!(cases.len() > 50 && faults.is_empty(), "{faults}");
}

#[test]
fn each_example_draws_its_own_code_and_no_other() {
    for &code in Code::ALL {
        let Some(example) = code.example() else { continue };
        let found = diagnose(
            &Source::decode(example.as_bytes()),
            match code {
                Code::NotPortable => "--portable",
                _ if example.starts_with('[') => "--effect",
                _ => "",
            },
        );
        assert_eq!(found.iter().map(|diagnostic| diagnostic.code).collect::<Vec<_>>(), [code]);
    }
}

fn emitter(name: usize, entries: &str) -> String {
    format!("[E{name}]\n[ParticleEmitter3D]\n{entries}\n[/ParticleEmitter3D]\n[/E{name}]\n")
}

fn codes(text: &str, flags: &str) -> Vec<Code> {
    diagnose(&Source::decode(text.as_bytes()), flags).iter().map(|diagnostic| diagnostic.code).collect()
}

fn outcome(text: &str) -> effect::Outcome {
    let (source, path) = (&Source::decode(text.as_bytes()), Path::new("case"));
    let request = Request { source, path, dialect: Dialect::Effect, portable: false, files: &Folder };
    effect::compile(request, &mut Diagnostics::default())
}

#[test]
fn seeds_are_exact() {
    for seed in [(1 << 24) + 1, 123_456_789, u32::MAX] {
        let effect = outcome(&emitter(0, &format!("profile = {{}}\nseed = {seed}"))).effect.unwrap();
        assert_eq!(effect.plan.parts[0].settings.seed, seed);
    }
}

#[test]
fn a_profile_that_both_dimensions_play_is_reported_once() {
    let entry = "profile = \"a.ppart\"";
    assert_eq!(outcome(&(emitter(0, entry) + &emitter(1, entry).replace("3D", "2D"))).checked.len(), 1);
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
