//! What is reported, where, and when.

use serde_json::json;

use crate::client::{Client, emitter};

#[test]
fn positions_count_utf16_with_any_line_ending() {
    for ending in ["\n", "\r\n", "\r"] {
        let text = format!("\u{feff}# 😀{ending}let fé = 1{ending}x = fé + «lfie»{ending}");
        let client = Client::with("a b/é#.ppart", &text.replace(['«', '»'], ""));
        let found = client.expect("a b/é#.ppart", &["unknown-name"]);
        assert_eq!(client.marked("a b/é#.ppart", &found[0]["range"]), text);
    }
}

#[test]
fn utf8_is_used_if_it_is_offered() {
    for (offered, chosen, column) in
        [(json!(["utf-16", "utf-8"]), "utf-8", 36), (json!(["utf-32"]), "utf-16", 32)]
    {
        let mut client = Client::uninitialized();
        let reply = client.request(
            "initialize",
            json!({ "capabilities": { "general": { "positionEncodings": offered } } }),
        );
        assert_eq!(reply.unwrap()["capabilities"]["positionEncoding"], chosen);
        client.open("a.ppart", "\u{feff}frames = [\"😀.png\", \"nothing\", \"b.png\"]");
        let found = client.expect("a.ppart", &["missing-file"; 3]);
        assert_eq!(found[2]["range"]["start"]["character"], column);
    }
}

#[test]
fn a_change_may_have_a_range() {
    let client = Client::with("a.ppart", "let fé = 1\rx = fé + lfie");
    let range = json!({ "start": { "line": 1, "character": 9 }, "end": { "line": 1, "character": 99 } });
    client.expect("a.ppart", &["unknown-name"]);
    client.change("a.ppart", json!({ "range": range, "text": "life" }));
    assert_eq!(client.expect("a.ppart", &[]), json!([]));
}

#[test]
fn any_uri_will_do() {
    for uri in [
        "untitled:effect-1",
        "file://#effect",
        "file:///c%3A/My%20Game/a.peffect",
        "file://host/share/a.peffect",
    ] {
        let client = Client::with(uri, &emitter("A", "profile = {}\nspawn_rat = 1"));
        assert_eq!(client.expect(uri, &["unknown-key"])[0]["range"]["start"]["line"], 3);
    }
}

#[test]
fn an_effect_follows_its_profiles_and_leaves_nothing_behind() {
    let mut client = Client::new();
    client.save("é a.ppart", "param lift = 1\ny = lift");
    client.open("fx/a.peffect", &emitter("A", "profile = \"../é a.ppart\"\nparams = { lift = 2 }"));
    client.save("fx/other", "");
    client.notify("workspace/didChangeWatchedFiles", json!({ "changes": [] }));
    client.expect("fx/a.peffect", &[]);
    client.open("é a.ppart", "y = 1");
    client.expect("fx/a.peffect", &["unknown-name"]);
    client.change("é a.ppart", json!({ "text": "param lift = 1\ny = sin()" }));
    let found = client.expect("fx/a.peffect", &["wrong-arguments"]);
    assert!(client.marked("fx/a.peffect", &found[0]["range"]).contains("«\"../é a.ppart\"»"));
    assert_eq!(found[0]["relatedInformation"][0]["location"]["uri"], client.uri("é a.ppart"));
    client.close("é a.ppart");
    client.expect("fx/a.peffect", &[]);
    client.change("fx/a.peffect", json!({ "text": "" }));
    client.expect("fx/a.peffect", &["missing-key"]);
    client.close("fx/a.peffect");
    client.expect("fx/a.peffect", &[]);
}

#[test]
fn a_profile_is_checked_for_the_emitter_that_plays_it() {
    // That is too wide a spread for 3D only.
    let (profile, effect) = ("preset = ballistic\nspread_radians = 6", emitter("A", "profile = \"a.ppart\""));
    let mut client = Client::with("a.ppart", profile);
    client.expect("a.ppart", &[]);
    client.save("a.peffect", &effect);
    client.open("a.ppart", profile);
    assert_eq!(client.expect("a.ppart", &["out-of-range"])[0]["severity"], 2);
    client.open("a.peffect", &effect.replace("3D", "2D"));
    client.expect("a.ppart", &[]);
    client.close("a.peffect");
    client.expect("a.ppart", &["out-of-range"]);
}
