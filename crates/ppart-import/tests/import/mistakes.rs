//! Files that are wrong, odd or too large.

use ppart_import::Severity;
use serde_json::{Value, json};

use crate::{Played, configuration, import_with, merged};

fn error(json: impl AsRef<[u8]>) -> String {
    import_with(json.as_ref(), &[]).unwrap_err().to_string()
}

#[test]
fn errors_say_where_they_are() {
    assert_eq!(error("{\n  \"é\": 1,\n}"), "3:1: error: this is not JSON: no comma may come before `}`");
    assert_eq!(error("[1, NaN]"), "1:5: error: this is not JSON: expected value at `NaN]`");
    for (json, words) in [
        ("{\n\u{a0}\"a\": 1}", "2:1: error: this is not JSON: U+00A0 is a non-breaking space"),
        ("{\"a\":\u{a0}1}", "1:6: error: this is not JSON: U+00A0"),
        ("{“a”: 1}", "1:2: error: this is not JSON: this quote is curly"),
        ("{\0}\0", "UTF-16 without a byte-order mark"),
    ] {
        assert!(error(json).contains(words), "{}", error(json));
    }
    assert!(error("").starts_with("1:1: error: this is not JSON"));
    assert!(error(b"{\"a\":\n \"\xe9\"}").starts_with("2:3: error: this is not UTF-8"));
    assert_eq!(
        error("{\"emitters\": [],\n \"emission_delay\": \"soon\"}"),
        "2:20: error: emission_delay: expected a number, but found `\"soon\"`"
    );
    let cases = [
        (json!({ "vx": { "min": 1 } }), json!({}), "data.spark.vx: a range needs both"),
        (json!({ "vx": 1e30 }), json!({}), "data.spark.vx: expected a number within"),
        (
            json!({ "ay": { "control": [{ "x": 1, "y": 0 }, { "x": 0, "y": 0 }] } }),
            json!({}),
            "ay.control[1]: this point",
        ),
        (json!({ "color": "#ééé" }), json!({}), "data.spark.color: expected"),
        (json!({}), json!({ "x": "hero" }), "emitters[0].x: expected one of \"caster\""),
        (json!({}), json!({ "zone_key": "pond" }), "emitters[0].zone_key: `zones` has no `pond`"),
        (json!({}), json!({ "total": 1e9 }), "this cannot be played"),
    ];
    for (particle, emitter, words) in cases {
        let said = error(configuration(particle, emitter).to_string());
        assert!(said.contains(words), "{said}");
    }
}

#[test]
fn input_past_a_limit_is_refused() {
    assert!(error(" ".repeat(2 << 20)).contains("1 MiB"));
    assert!(error("[".repeat(200_000) + &"]".repeat(200_000)).contains("[0]: expected an object"));
    let many = vec![configuration(json!({}), json!({})); 257];
    assert!(error(json!(many).to_string()).contains("the limit is 256"));
    let long = json!({ "animations": { "a": { "frames": { "start": 0, "stop": 1e9 } } } });
    assert!(error(configuration(long, json!({})).to_string()).contains("the limit is 4096 frames"));

    let unknown = Value::Object((0..600).map(|index| (format!("key{index}"), json!(1))).collect());
    let remarks = Played::of(&configuration(unknown, json!({}))).imported.remarks;
    assert_eq!(remarks.last().unwrap().message, "100 more warnings are not shown");
}

#[test]
fn what_does_not_carry_over_is_named() {
    let particle = json!({
        "lifespn": 5, "sendToBack": true, "vx": { "control": [{ "x": 0.5, "y": 1 }], "wobble": 1 },
        "velocity": { "initial": 1, "value": 2, "radial": { "arcStart": 0, "arcEnd": 9 }, "control": "yoyo" },
        "transform_control": [], "alpha": 0, "scale": null,
    });
    let emitter = json!({
        "x": "allies", "y": { "type": "storage" }, "delay": { "start": 50, "visible": true }, "zone_key": "spot",
        "random_in_zone": false, "total": 2.5, "bring_to_top": true,
    });
    let zones =
        json!({ "zones": { "spot": { "type": "point", "points": [{ "x": 1, "y": 2 }] }, "no use": {} } });
    let played = Played::of(&merged(&configuration(particle, emitter), &zones));
    for (path, words) in [
        ("data.spark", "fully transparent"),
        ("data.spark.lifespn", "did you mean `lifespan`?"),
        ("data.spark.scale", "`null`"),
        ("data.spark.sendToBack", "on top"),
        ("data.spark.transform_control", "only one switch"),
        ("data.spark.velocity", "keyword"),
        ("data.spark.velocity.value", "from `initial`"),
        ("data.spark.vx.control[0]", "starts after 0"),
        ("data.spark.vx.wobble", "does not know"),
        ("emitters[0]", "--anchor allies="),
        ("emitters[0].bring_to_top", "changes nothing"),
        ("emitters[0].delay.visible", "hidden"),
        ("emitters[0].random_in_zone", "crashes"),
        ("emitters[0].total", "rounded up"),
        ("emitters[0].y", "`event_1`"),
        ("zones.spot.points", "crashes"),
        ("zones[\"no use\"]", "no emitter uses"),
    ] {
        played.warns(path, words);
    }
}

#[test]
fn an_exact_import_has_no_warning() {
    let played = Played::of(&configuration(json!({ "red": 255, "vx": 1 }), json!({})));
    assert!(played.imported.remarks.iter().all(|remark| remark.severity == Severity::Note));
}

#[test]
fn names_stay_text() {
    let keys = [
        "../../up",
        "a\"]\n[b",
        "Node2D",
        "ParticleEmitter2D",
        "",
        "A",
        "a",
        "if",
        "7",
        "火 ²",
        &"x".repeat(900),
    ];
    let data = keys
        .map(|key| (key.to_owned(), json!({ "image": key, "animations": { key: {} }, "playOnKill": key })));
    let emitters =
        keys.map(|key| json!({ "x": 0, "y": 0, "render_type": "sprite", "emitter_data_key": key }));
    let played =
        Played::of(&json!({ "data": Value::Object(data.into_iter().collect()), "emitters": emitters }));
    assert_eq!([played.effect.names().len(), played.imported.texts.len() - 1], [2 * keys.len(); 2]);
    let is_plain =
        |name: &str| name.len() < 200 && name.chars().all(|c| c.is_alphanumeric() || "._".contains(c));
    assert!(played.imported.texts.iter().all(|text| is_plain(&text.name)));
}

/// The JSON pointer of each value inside another.
fn pointers(value: &Value, own: &str) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Object(entries) => entries.iter().map(|(key, child)| (key.clone(), child)).collect(),
        Value::Array(items) => {
            items.iter().enumerate().map(|(index, child)| (index.to_string(), child)).collect()
        }
        _ => Vec::new(),
    };
    let inside = children.into_iter().flat_map(|(key, child)| pointers(child, &format!("{own}/{key}")));
    inside.chain([own.to_owned()]).collect()
}

#[test]
fn any_value_anywhere_gives_clean_files_or_an_error_with_a_path() {
    let control = json!([{ "x": 0, "y": 1, "refresh_target": true, "duration": 90 }, { "x": 0.8, "y": 2 }]);
    let particle = json!({
        "lifespan": { "min": 300, "max": 500 }, "delay": 40, "red": { "value": 9, "delta": 1 },
        "scale": 2, "rotation": 3,
        "velocity": { "initial": 2, "radial": { "arcStart": 0, "arcEnd": 90 } },
        "target": { "x": 5, "y": "caster", "zone_key": "area", "control": control },
    });
    let emitter = json!({
        "total": 3, "repeat": 2, "frequency": 40, "delay": { "start": 30, "step": 9 }, "pixel_size": 5,
        "pixel_reducing_factor": 0.1, "show_trails": true, "trails_clear_factor": 0.2,
        "gravity_well": { "x": 0, "y": 0, "power": 1, "epsilon": 9 }, "tween_emitter": { "x": 9, "duration": 50 },
    });
    let more = json!({ "emission_delay": 20, "zones": { "area": { "type": "circle", "radius": 4 } } });
    let whole = merged(&configuration(particle, emitter), &more);
    for pointer in pointers(&whole, "").into_iter().filter(|pointer| !pointer.is_empty()) {
        for odd in
            [json!(0), json!(-1), json!(1e9), json!(1e-30), json!("NaN"), json!(null), json!([]), json!({})]
        {
            let mut changed = whole.clone();
            *changed.pointer_mut(&pointer).unwrap() = odd;
            match import_with(changed.to_string().as_bytes(), &[]) {
                Ok(imported) => assert_eq!(imported.texts.len(), 2),
                Err(error) => {
                    // The compiler may refuse too many particles, and anything else is a fault in what was written.
                    let is_too_many =
                        ["particles", "`count`"].iter().any(|word| error.message.contains(word));
                    let is_ours = error.message.contains("cannot be") && !is_too_many;
                    assert!(
                        !is_ours && (!error.path.is_empty() || pointer == "/emitters"),
                        "{error}\n{changed}"
                    );
                }
            }
        }
    }
}
