//! Writes the book's reference from the compiler's tables, and fails when the page is stale.

use std::{env, fs};

use ppart_compiler::language::{EmitterKey, Function, Key, Preset, Variable};
use ppart_ir::Rate;
use ppart_syntax::{Code, Severity};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../book/src/reference.md");
const UPDATE: &str = "UPDATE_BOOK=1 cargo test -p ppart-compiler --test reference";

fn table<T: Copy, const N: usize>(
    title: &str,
    header: [&str; N],
    entries: &[T],
    row: impl Fn(T) -> [String; N],
) -> String {
    let rows: String = entries.iter().map(|&entry| format!("| {} |\n", row(entry).join(" | "))).collect();
    format!("\n## {title}\n\n| {} |\n| {} |\n{rows}", header.join(" | "), ["---"; N].join(" | "))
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
            table(title, ["code", "meaning", "example"], &codes, |entry| {
                [
                    code(entry.name()),
                    entry.explanation().into(),
                    entry.example().map(code).unwrap_or_default(),
                ]
            })
        });
    format!(
        "# Reference\n\n<!-- Generated from the compiler's tables by: {UPDATE} -->\n{keys}{presets}{inputs}{functions}{emitter_keys}{errors}{warnings}"
    )
}

#[test]
fn the_reference_is_up_to_date() {
    if env::var_os("UPDATE_BOOK").is_some() {
        fs::write(PAGE, page()).unwrap();
    }
    assert!(fs::read_to_string(PAGE).unwrap().lines().eq(page().lines()), "the page is stale; run {UPDATE}");
}
