//! Runs the cases in `fixtures/mistakes`, whose README gives their form.

use std::fs;

use ppart_compiler::{Options, compile};
use ppart_syntax::{Code, Diagnostic, Diagnostics, Source};

fn diagnose(source: &Source<'_>, options: Options) -> Vec<Diagnostic> {
    let mut diagnostics = Diagnostics::default();
    compile(source, options, &mut diagnostics);
    diagnostics.into_sorted()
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
    let found = diagnose(
        &source,
        Options { two_d: header.contains("--2d"), portable: header.contains("--portable") },
    );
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
            Options { two_d: false, portable: code == Code::NotPortable },
        );
        assert_eq!(found.iter().map(|diagnostic| diagnostic.code).collect::<Vec<_>>(), [code]);
    }
}
