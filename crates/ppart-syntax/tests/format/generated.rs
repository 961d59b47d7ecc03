//! Files that follow the grammar, with marks where their spacing is free.

use proptest::{collection::vec, prelude::*, sample::select};

/// Any spaces or none. A plain space stands for at least one.
const GAP: char = '·';
/// The same, or a line end: it is inside a bracket.
const BREAK: char = '¶';
/// Exactly one space.
const SPACE: char = '␣';
/// A line end that matters.
const END: char = '\n';

const COMMENTS: &[&str] = &["# a, b = (", "// [/A] }", "#", "#facade", "#note", "#f80,", "# \"é  ", "//"];

fn joined(
    parts: impl Strategy<Value = Vec<String>>,
    separator: &'static str,
) -> impl Strategy<Value = String> {
    parts.prop_map(move |parts| parts.join(separator))
}

fn one_of(words: &'static [&'static str]) -> impl Strategy<Value = String> {
    select(words).prop_map(String::from)
}

/// Its gaps become breaks once it is put in a bracket.
fn expression() -> BoxedStrategy<String> {
    let leaf = one_of(&[
        "1",
        "4.",
        ".5",
        "1e-3",
        "t",
        "pos·.·x",
        "#ff8800",
        "#12345678·.·a",
        "f·(·)",
        "a_name_that_takes_up_a_lot_of_room",
    ]);
    // `(a -b, c)` keeps its spacing, so no subtraction is spelt that way.
    let operator =
        || one_of(&["·+·", "-·", "·- ", "·*·", "·/·", "·%·", "·^·", "·<·", "·==·", " and ", " or "]);
    leaf.prop_recursive(5, 40, 4, move |inner| {
        let bracketed = |inside: String| format!("(¶{}¶)", inside.replace(GAP, "¶"));
        let parts = (joined(vec(inner.clone(), 1..6), "·,·"), one_of(&["", "·,"]));
        prop_oneof![
            3 => (inner.clone(), operator(), inner.clone()).prop_map(|(left, op, right)| left + &op + &right),
            1 => (one_of(&["-·", "+·"]), inner.clone()).prop_map(|(sign, operand)| sign + &operand),
            3 => (one_of(&["", "sin·", "mix·"]), parts)
                .prop_map(move |(name, (parts, comma))| name + &bracketed(parts + &comma)),
            1 => inner.clone().prop_map(|index| format!("params[¶{}¶]", index.replace(GAP, "¶"))),
            1 => [inner.clone(), inner.clone(), inner]
                .prop_map(move |[a, b, c]| bracketed(format!("if not {a} then {b} else {c}"))),
        ]
    })
    .boxed()
}

fn list(item: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    joined(vec(item, 0..4), "¶,¶").prop_map(|items| format!("[¶{items}¶]"))
}

fn entry(value: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    prop_oneof![
        4 => (one_of(&["x", "width", "let a"]), value).prop_map(|(key, value)| format!("{key}·=·{value}")),
        1 => [expression(), expression()].prop_map(|[low, high]| format!("param p·=·1 in {low} .. {high}")),
    ]
}

fn lines(line: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    joined(vec((line, one_of(&["\n", "\n", "\n\n"])).prop_map(|(line, end)| line + &end), 0..4), "")
}

pub fn profile() -> impl Strategy<Value = String> {
    lines(
        prop_oneof![4 => entry(expression()), 1 => list(expression()).prop_map(|list| format!("collide·=·{list}"))],
    )
}

pub fn effect() -> impl Strategy<Value = String> {
    let leaf = prop_oneof![expression(), one_of(&["\"a␣#b\"", "@Big␣Sparks", "$v", "(·)", "{·}"])];
    let value = leaf.prop_recursive(3, 8, 3, |inner| {
        let entries = (vec(entry(inner.clone()), 1..4), one_of(&["·,¶", "\n", "\n\n"]));
        let table = entries.prop_map(|(entries, separator)| format!("{{¶{}¶}}", entries.join(&separator)));
        prop_oneof![2 => table, 1 => list(inner.prop_filter("only a whole value may be `()`", |item| item != "(·)"))]
    });
    let line = prop_oneof![4 => entry(value), 1 => one_of(&["[·Node2D·/·]"])];
    lines(line).prop_recursive(2, 4, 2, |inner| {
        lines((one_of(&["A", "t"]), inner).prop_map(|(name, body)| format!("[·{name}·]\n{body}[/·{name}·]")))
    })
}

/// Fills in a file's marks, as `choices` decide in turn.
pub fn spell(marked: &str, choices: &[u8], with_comments: bool) -> String {
    let mut choices = choices.iter().cycle().map(|&choice| usize::from(choice));
    let mut pick = |options: &[&'static str]| options[choices.next().unwrap_or(0) % options.len()];
    let mut text = String::new();
    for mark in marked.chars() {
        match mark {
            GAP => text += pick(&["", "", " ", "\t "]),
            ' ' => text += pick(&[" ", "  "]),
            SPACE => text += " ",
            BREAK | END => {
                let has_comment = with_comments && pick(&["#", "", "", "", "", "", ""]) == "#";
                if has_comment {
                    text += pick(&["", " ", "\n", "\n\n"]);
                    text += pick(COMMENTS);
                }
                // Two breaks may be neighbours, and must not add up to a blank line.
                let may_break = with_comments || !text.trim_end_matches([' ', '\t']).ends_with('\n');
                let ends_line = mark == END || has_comment || may_break && pick(&["\n", "", "", ""]) == "\n";
                text += if ends_line { "\n" } else { "" };
                text += pick(&["", " ", "\t"]);
            }
            _ => text.push(mark),
        }
    }
    text
}
