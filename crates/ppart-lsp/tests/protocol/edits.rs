//! Fixes, formatting and colours.

use serde_json::{Value, json};

use crate::client::{Client, emitter};

/// The text after each action of one kind.
fn outcomes(text: &str, kind: &str) -> Vec<String> {
    let client = Client::with("a.ppart", text);
    let actions =
        client.ask("codeAction", json!({ "context": { "diagnostics": [], "only": [kind] } })).unwrap();
    actions.as_array().unwrap().iter().map(|action| client.after("a.ppart", &action["edit"])).collect()
}

#[test]
fn a_quick_fix_is_for_the_cursors_line() {
    assert_eq!(outcomes("\u{feff}‸x = lfie\ny = lfie", "quickfix"), ["\u{feff}x = life\ny = lfie"]);
}

#[test]
fn a_warning_can_be_silenced() {
    let silenced = outcomes("y = 1\r\n  x = ‸-t^2 # why\r\n", "quickfix").pop().unwrap();
    assert_eq!(silenced, "y = 1\r\n  # ppart: allow(surprising-power)\r\n  x = -t^2 # why\r\n");
    assert!(outcomes(&silenced.replace("-t", "‸-t"), "quickfix").is_empty());
}

#[test]
fn fix_all_makes_no_guesses() {
    assert_eq!(outcomes("‸x = 1;\ny = lfie\nz = 2;\n", "source"), ["x = 1\ny = lfie\nz = 2\n"]);
    assert!(outcomes("‸y = lfie", "source.fixAll").is_empty());
}

fn formatted(name: &str, text: &str) -> Option<String> {
    let client = Client::with(name, &format!("‸{text}"));
    let edits =
        client.ask("formatting", json!({ "options": { "tabSize": 2, "insertSpaces": false } })).unwrap();
    (!edits.is_null()).then(|| client.edited(name, &edits))
}

#[test]
fn formatting_spares_scenes_and_files_with_errors() {
    assert_eq!(
        formatted("a.ppart", "\u{feff}x=1 # 😀\r\ny = 2\r\nz=t*2").unwrap(),
        "\u{feff}x = 1 # 😀\r\ny = 2\r\nz = t * 2\r\n"
    );
    assert_eq!(formatted("a.ppart", "x=1\ry=2\r").unwrap(), "x = 1\ry = 2\r");
    assert!(
        formatted("a.peffect", &emitter("A", "profile=\"b.ppart\""))
            .unwrap()
            .contains("\n        profile = ")
    );
    assert_eq!(formatted("a.scn", &emitter("A", "profile={}")), None);
    assert_eq!(formatted("a.ppart", "x=("), None);
}

#[test]
fn formatting_does_not_hide_a_missing_comma() {
    assert_eq!(formatted("a.ppart", "force=(0 -9.8,0)").unwrap(), "force = (0 -9.8, 0)\n");
}

#[test]
fn a_picked_colour_keeps_its_form() {
    let text = "‸let a = #FF0000\nlet b = rgb(255, 0, 0, 1)\nforce = (1, 0, 0)\nemissive = (1, 0, 0)\n\
                color = gradient(t, (0, (1, 0, 0)), (1, #ff0000ff))\ncore = (2, 0, 0)\nlet c = rgb(t, 0, 0)";
    let client = Client::with("a.ppart", text);
    let swatches = client.ask("documentColor", json!({})).unwrap();
    let picked = |alpha: f32| -> Vec<Value> {
        let pick = |swatch: &Value| {
            assert_eq!(swatch["color"], json!({ "red": 1.0, "green": 0.0, "blue": 0.0, "alpha": 1.0 }));
            let color = json!({ "red": 0.2, "green": 1, "blue": 0, "alpha": alpha });
            client.ask("colorPresentation", json!({ "color": color, "range": swatch["range"] })).unwrap()[0]["textEdit"]["newText"].take()
        };
        swatches.as_array().unwrap().iter().map(pick).collect()
    };
    assert_eq!(picked(1.0), ["#33FF00", "rgb(51, 255, 0, 1)", "(0.2, 1, 0)", "(0.2, 1, 0)", "#33ff00ff"]);
    assert_eq!(
        picked(0.5),
        ["#33FF0080", "rgb(51, 255, 0, 0.5)", "(0.2, 1, 0)", "(0.2, 1, 0, 0.5)", "#33ff0080"]
    );
}
