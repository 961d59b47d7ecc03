//! Runs the cases in `fixtures/mistakes`, whose README gives their form.

use std::{fs, path::Path};

use ppart_compiler::{
    Image, Missing, Options, compile,
    effect::{self, Files, ProfileText, Request},
};
use ppart_syntax::{Code, Diagnostic, Diagnostics, Dialect, Source};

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
fn fault(case: &str) -> Option<String> {
    let (header, body) = case.split_once('\n').unwrap();
    let mut lines = Vec::new();
    let mut expected = Vec::new();
    for line in body.lines() {
        match line.strip_prefix("#> ") {
            Some(expectation) => expected.push((lines.len(), expectation.split(" | ").collect::<Vec<_>>())),
            None => lines.push(line),
        }
    }
    let text = lines.join("\n");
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
    let faults: String = cases.iter().filter_map(|case| fault(case)).collect();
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
