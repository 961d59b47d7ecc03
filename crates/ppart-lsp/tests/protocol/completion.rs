//! What is offered where.

use ppart_compiler::language::{EmitterKey, Key};
use serde_json::{Value, json};

use crate::client::{Client, emitter};

fn items(client: &Client) -> Vec<Value> {
    serde_json::from_value(client.ask("completion", json!({})).unwrap()).unwrap()
}

fn labels(client: &Client) -> Vec<String> {
    items(client).iter().map(|item| item["label"].as_str().unwrap().into()).collect()
}

fn in_profile(text: &str) -> Vec<String> {
    labels(&Client::with("a.ppart", text))
}

fn in_emitter(lines: &str) -> Vec<String> {
    let others = emitter("B", "profile = { param hue = 1, let other = 2 }") + "[Empty]\n[/Empty]";
    labels(&Client::with("a.peffect", &format!("param power = 1\n{}{others}", emitter("A", lines))))
}

#[track_caller]
fn assert_has(labels: Vec<String>, present: &[&str], absent: &[&str]) {
    let has = |label: &&str| labels.contains(&label.to_string());
    assert!(present.iter().all(has) && !absent.iter().any(has), "{labels:?}");
}

#[test]
fn in_a_profile() {
    assert_has(
        in_profile("x = 1\nli‸"),
        &Key::ALL.iter().map(|key| key.name()).collect::<Vec<_>>(),
        &["sin"],
    );
    assert_has(
        in_profile("let a = 1\nlet b = mix(\n  1, ‸\nlet c = 1"),
        &["a", "life", "sin"],
        &["b", "c", "blend"],
    );
    assert_has(in_profile("preset = ‸"), &["spiral"], &["life"]);
    assert_eq!(in_profile("x = (\nBlend = a‸"), ["alpha", "add", "screen", "multiply", "opaque"]);
    assert_eq!(in_profile("let a = (1, 2)\nx = a.‸"), ["x", "y", "r", "g"]);
    assert_eq!(in_profile("x = pos.‸").len(), 6);
    for text in ["# li‸", "x = 1.‸", "let ‸", "let a‸", "color = #ff‸", "x = t.‸"] {
        assert_eq!(in_profile(text), [""; 0], "{text}");
    }
}

#[test]
fn in_an_effect() {
    assert_eq!(in_emitter("‸").len(), EmitterKey::ALL.len());
    assert_eq!(in_emitter("space = ‸"), ["world", "local"]);
    assert_eq!(in_emitter("clip = ‸"), ["true", "false"]);
    assert_eq!(in_emitter("burst = [{ count = 1 }, { ‸"), ["count", "at", "repeat", "every"]);
    assert_eq!(in_emitter("on_birth = { ‸ }"), ["emitter", "count", "params", "inherit_velocity"]);
    assert_has(in_emitter("while_alive = { ‸ }"), &["rate"], &[]);
    assert_has(in_emitter("spawn_rate = 2 * ‸"), &["power", "pi", "sin"], &["life", "random"]);
    assert_has(in_emitter("profile = { let a = 1, x = ‸"), &["a", "life", "power"], &[]);
    assert_has(in_emitter("profile = { x = min(1, 2), ‸ }"), &["blend"], &["seed"]);
    assert_has(in_emitter("[Node3D]\n‸\n[/Node3D]"), &["position"], &["seed"]);
}

#[test]
fn across_blocks() {
    assert_eq!(in_emitter("on_death = { emitter = @‸"), ["B"]);
    assert_eq!(in_emitter("on_death = { emitter = ‸ }"), ["@B"]);
    assert_eq!(in_emitter("params = { ‸\nprofile = { param lift = 1 }"), ["lift"]);
    assert_eq!(in_emitter("on_death = { emitter = @B, params = { h‸"), ["hue"]);
    assert_eq!(in_emitter("on_death = { params = { ‸ }, emitter = @B }"), ["hue"]);
    assert_has(
        in_emitter("profile = { let a = 1 }\non_death = { params = { hue = ‸"),
        &["a", "life", "power"],
        &["other"],
    );
    assert_eq!(in_emitter("  [‸"), ["Node3D", "/ParticleEmitter3D"]);
    assert_eq!(in_emitter("[/P‸]"), ["ParticleEmitter3D"]);
}

#[test]
fn every_block_and_key_that_is_offered_is_known_to_the_compiler() {
    let kinds = labels(&Client::with("a.peffect", "[A]\n[‸"));
    let keys = in_emitter("[Node3D]\n‸\n[/Node3D]");
    assert_eq!((kinds.len(), keys.len()), (6, 4));
    for (kind, key) in kinds.iter().zip(keys) {
        let report =
            ppart::Compiler::new().check("a.peffect", format!("[A]\n[{kind}]\n{key} = 1\n[/{kind}]\n[/A]"));
        assert!(
            report.diagnostics().iter().all(|found| !["bad-block", "unknown-key"].contains(&found.code)),
            "{report}"
        );
    }
}

#[test]
fn paths() {
    let mut client = Client::new();
    ["art/é.png", "art/b.ppart", "art/c.txt", "d.png"].into_iter().for_each(|name| client.save(name, ""));
    client.open("a.peffect", &emitter("A", "profile = \"‸\""));
    assert_eq!(labels(&client), ["art/"]);
    client.open("a.peffect", &emitter("A", "profile = \"art/‸"));
    assert_eq!(labels(&client), ["b.ppart"]);
    for (text, wanted) in
        [("texture = \"art/x‸\"", "texture = \"art/é.png\""), ("texture = ‸", "texture = \"d.png\"")]
    {
        client.open("a.ppart", text);
        assert_eq!(client.edited("a.ppart", &json!([items(&client)[0]["textEdit"]])), wanted);
    }
}
