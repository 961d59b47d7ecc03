//! Writes the book's reference from the compiler's tables, and fails when the page is stale.

use std::{env, fs};

use ppart_compiler::language::{EmitterKey, Function, Key, Preset, Variable};
use ppart_ir::Rate;
use ppart_syntax::{Code, Severity};

const BOOK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../book/src");
const UPDATE: &str = "UPDATE_BOOK=1 cargo test -p ppart-compiler --test reference";

const INTRODUCTION: &str = "This page lists every name in the language. [Profiles](profiles.md) and [Effects](effects.md) show them in use.";

/// The paragraph between a section's title and its table.
fn lead(title: &str) -> &'static str {
    match title {
        "Keys" => {
            "A profile sets these. The second column says [when each is read](profiles.md#when-a-key-is-read)."
        }
        "Presets" => {
            "`preset = NAME` chooses one of these built-in motions. [Formulas](formulas.md#presets) defines each."
        }
        "Inputs" => "A profile's expressions can read these.",
        "Functions" => {
            "An argument in `[ ]` may be left out. Those from `random` on give [random values](profiles.md#random-values)."
        }
        "Emitter keys" => "An effect sets these inside a `[ParticleEmitter2D]` or a `[ParticleEmitter3D]`.",
        "Errors" => "A file with an error does not load.",
        "Warnings" => {
            "A file with a warning still loads. A comment can [silence one](checking.md#silencing-a-warning)."
        }
        _ => panic!("the section {title} has no lead"),
    }
}

fn table<T: Copy, const N: usize>(
    title: &str,
    header: [&str; N],
    entries: &[T],
    row: impl Fn(T) -> [String; N],
) -> String {
    let rows: String = entries.iter().map(|&entry| format!("| {} |\n", row(entry).join(" | "))).collect();
    format!(
        "\n## {title}\n\n{}\n\n| {} |\n| {} |\n{rows}",
        lead(title),
        header.join(" | "),
        ["---"; N].join(" | ")
    )
}

fn code(text: impl std::fmt::Display) -> String {
    format!("`{text}`")
}

fn page() -> String {
    let keys = table("Keys", ["key", "read", "default", "meaning"], Key::ALL, |key| {
        let default = match key.default_parts() {
            [] => String::new(),
            [number] => code(number),
            parts => code(format!("({})", parts.iter().map(f32::to_string).collect::<Vec<_>>().join(", "))),
        };
        [code(key.name()), key.read().name().into(), default, key.explanation().into()]
    });
    let presets =
        table("Presets", ["preset", "`preset_param_a`, `preset_param_b`", "motion"], Preset::ALL, |preset| {
            let parameters: Vec<&str> =
                preset.parameters().iter().map(|parameter| parameter.name()).collect();
            [code(preset.name()), parameters.join(", "), preset.explanation().into()]
        });
    let inputs = table("Inputs", ["name", "changes", "meaning"], Variable::ALL, |variable| {
        let changes = match variable.rate() {
            Rate::Constant => "never",
            Rate::Frame => "each frame",
            Rate::Birth => "each birth",
            Rate::Particle => "with age",
            Rate::Pixel => "each pixel",
        };
        [code(variable.name()), changes.into(), variable.explanation().into()]
    });
    let functions = table("Functions", ["call", "meaning"], Function::ALL, |function| {
        [code(function.signature()), function.explanation().into()]
    });
    let emitter_keys = table("Emitter keys", ["key", "example", "meaning"], EmitterKey::ALL, |key| {
        [code(key.name()), code(key.example()), key.explanation().into()]
    });
    let [errors, warnings] =
        [("Errors", Severity::Error), ("Warnings", Severity::Warning)].map(|(title, severity)| {
            let codes: Vec<Code> =
                Code::ALL.iter().copied().filter(|code| code.severity() == severity).collect();
            table(title, ["code", "meaning"], &codes, |entry| {
                [format!("[`{0}`](codes.md#{0})", entry.name()), entry.explanation().into()]
            })
        });
    format!(
        "# Language reference\n\n<!-- Generated from the compiler's tables by: {UPDATE} -->\n\n{INTRODUCTION}\n{keys}{presets}{inputs}{functions}{emitter_keys}{errors}{warnings}"
    )
}

fn codes_page() -> String {
    let sections = [("Errors", Severity::Error), ("Warnings", Severity::Warning)].map(|(title, severity)| {
        let codes = Code::ALL.iter().filter(|code| code.severity() == severity);
        codes.fold(format!("\n## {title}\n"), |section, code| {
            format!("{section}\n### {}\n\n{}", code.name(), code.article())
        })
    });
    format!(
        "# Errors and warnings\n\n<!-- Generated from the compiler's tables by: {UPDATE} -->\n\nEach report from [`ppartc check`](checking.md) has one of these codes. `ppartc explain CODE` prints its entry.\n{}",
        sections.concat()
    )
}

#[test]
fn the_reference_is_up_to_date() {
    for (name, text) in [("reference.md", page()), ("codes.md", codes_page())] {
        let path = format!("{BOOK}/{name}");
        if env::var_os("UPDATE_BOOK").is_some() {
            fs::write(&path, &text).unwrap();
        }
        assert!(fs::read_to_string(&path).unwrap().lines().eq(text.lines()), "{name} is stale; run {UPDATE}");
    }
}
