//! Hover, go to definition and rename.

use serde_json::json;

use crate::client::{Client, emitter};

fn assert_hover(name: &str, text: &str, wanted: &[&str]) {
    let hover = Client::with(name, text).ask("hover", json!({})).unwrap();
    let shown = hover["contents"]["value"].as_str().unwrap_or_default();
    assert!(wanted.iter().all(|part| shown.contains(part)), "{text}\n{shown}");
}

#[test]
fn hover_in_a_profile() {
    assert_hover("a.ppart", "‸BOUNCE = 1", &["The part of its speed", "each tick", "`0.5`"]);
    assert_hover("a.ppart", "preset = ‸spiral", &["`preset_param_b` is its radius"]);
    assert_hover(
        "a.ppart",
        "x = ‸sin(life * 99) * 2",
        &["sin(radians)", "number", "each particle, each frame", "`-1..1`"],
    );
    assert_hover(
        "a.ppart",
        "let a = (random(1, 2), 3)\nforce = ‸a",
        &["let a = (random", "vector of 2", "at birth", "(1..2, 3)"],
    );
    assert_hover("a.ppart", "kill = t ‸> 0.5", &["condition", "true or false"]);
    assert_hover("a.ppart", "texture = \"no.png\"\ny = (\nx = ‸t", &["`0..1`"]);
    assert_hover("a.ppart", "x = -t^2 # ppart: allow(‸surprising-power)", &["^"]);
}

#[test]
fn hover_in_an_effect() {
    let effect = |lines| format!("param power = 1 in 0..3\n{}", emitter("A", lines));
    assert_hover("a.peffect", &effect("‸seed = 1"), &["Chooses the random values"]);
    assert_hover("a.peffect", &effect("spawn_rate = ‸power"), &["param power = 1 in 0..3", "once a frame"]);
    assert_hover("a.peffect", &effect("params = { a = 10 ‸* power }"), &["`0..30`"]);
    assert_hover("a.peffect", &effect("profile = { x = \"t ‸* 4\" }"), &["`0..4`"]);
    assert_hover(
        "a.peffect",
        &effect("profile = { let a = rand }\non_death = { params = { b = a ‸+ 1 } }"),
        &["`1..2`"],
    );
}

/// Checks that `‸` leads to what is in `«»`.
fn assert_leads(name: &str, text: &str) {
    let client = Client::with(name, &text.replace(['«', '»'], ""));
    let location = client.ask("definition", json!({})).unwrap();
    assert_eq!(client.marked(name, &location["range"]), text.replace('‸', ""));
}

#[test]
fn definitions_in_one_file() {
    assert_leads("a.ppart", "let a = 1\nlet «a» = 2\nlet a = a‸ + 1\nx = a");
    assert_leads("a.ppart", "param «t» = 1\nx = ‸t");
    let inline = "profile = { param «a» = 1, let a = 2 }\nparams = { ‸a = a }";
    assert_leads("a.peffect", &format!("param a = 1\n{}", emitter("A", inline)));
    assert_leads(
        "a.peffect",
        &format!("param «a» = 1\n{}", emitter("A", "profile = { param a = 1 }\nparams = { a = ‸a }")),
    );
    assert_leads("a.peffect", &emitter("A", "on_death = { params = { a = ‸a } }\nprofile = { let «a» = 1 }"));
    assert_leads("a.scn", "$root = @‸Main\n[«Main»]\n[/Main]\n[B]\nparent = $root\n[/B]");
}

#[test]
fn definitions_in_another_file() {
    let mut client = Client::new();
    client.save("res/é.ppart", "# 😀\nparam a = 1");
    for (lines, wanted) in [
        ("profile = \"res://é.ppart\"\nparams = { ‸a = 1 }", "# 😀\nparam «a» = 1"),
        ("profile = \"‸é.ppart\"", "«»# 😀\nparam a = 1"),
    ] {
        client.open("res/a.peffect", &emitter("A", lines));
        let location = client.ask("definition", json!({})).unwrap();
        assert_eq!(location["uri"], client.uri("res/é.ppart"));
        assert_eq!(client.marked("res/é.ppart", &location["range"]), wanted);
    }
}

fn renamed(name: &str, text: &str, new: &str) -> Result<String, String> {
    let client = Client::with(name, text);
    let edit = client.ask("rename", json!({ "newName": new })).map_err(|error| error.message)?;
    Ok(client.after(name, &edit))
}

#[test]
fn rename_follows_shadowing() {
    let text = "let ‸add = 1\nblend = add\nlet add = add * 2 # add\nx = add";
    assert_eq!(
        renamed("a.ppart", text, "fé").unwrap(),
        "let fé = 1\nblend = add\nlet add = fé * 2 # add\nx = add"
    );
    let client = Client::with("a.ppart", text);
    assert!(
        client.marked("a.ppart", &client.ask("prepareRename", json!({})).unwrap()).starts_with("let «add»")
    );
}

#[test]
fn rename_takes_both_tags_of_a_block() {
    let effect = |name, reference| {
        emitter("A", &format!("on_death = {{ emitter = @{reference} }}")) + &emitter(name, "")
    };
    assert_eq!(
        renamed("a.peffect", &effect("B", "‸B"), "Big Stars").unwrap(),
        effect("Big Stars", "Big Stars")
    );
    for name in ["A", "Node2D", "a]", "", " a"] {
        assert!(renamed("a.peffect", &effect("B", "‸B"), name).is_err(), "{name}");
    }
}

#[test]
fn rename_refuses_what_would_change_the_meaning() {
    for (text, new, reason) in [
        ("x = ‸life", "a", "built in"),
        ("let ‸a = 1", "life", "built in"),
        ("let ‸a = 1", "if", "cannot be a name"),
        ("let ‸a = 1", "b c", "cannot be a name"),
        ("let b = 1\nlet ‸a = 2\nx = b", "b", "clash"),
        ("let ‸a = 1\nlet b = 2\nx = a", "b", "clash"),
        ("param ‸a = 1\nparam b = 2", "b", "clash"),
        ("let ‸a = 1\nx = (a +", "b", "syntax error"),
    ] {
        assert!(renamed("a.ppart", text, new).unwrap_err().contains(reason), "{text}");
    }
    assert!(renamed("a.scn", "[‸A]\n[/A]", "B").unwrap_err().contains("scene"));
}

#[test]
fn renaming_a_param_reaches_open_effects_but_no_scene() {
    let effect = |name| {
        emitter("A", &format!("profile = \"a.ppart\"\nparams = {{ {name} = 1 }}"))
            + &emitter(
                "B",
                &format!(
                    "profile = {{ let lift = 1 }}\non_birth = {{ emitter = @A, params = {{ {name} = lift }} }}"
                ),
            )
    };
    let mut client = Client::new();
    client.save("a.ppart", "param lift = 1\ny = lift");
    client.open("a.peffect", &effect("‸lift"));
    let edit = client.ask("rename", json!({ "newName": "up" })).unwrap();
    assert_eq!(client.after("a.ppart", &edit), "param up = 1\ny = up");
    assert_eq!(client.after("a.peffect", &edit), effect("up"));
    client.open("b.peffect", &emitter("A", "profile = \"a.ppart\"\nparams = ( lift = 1"));
    assert!(client.ask("rename", json!({ "newName": "up" })).unwrap_err().message.contains("syntax error"));
    client.close("b.peffect");
    client.open("a.scn", &effect("lift"));
    assert!(client.ask("rename", json!({ "newName": "up" })).unwrap_err().message.contains("scene"));
}
