//! Version 2 files as an earlier or a later release would write them.

use ppart::{Asset, Backend, Blend, EmitterSettings, Look};
use ppart_asset::compiled::Header;
use serde_json::{Value, json};

use crate::refusal;

/// A profile with no field that has a default. Its particles live for 2 s, are 2 wide, and have `x = life * 2`.
fn bare_profile() -> Value {
    let graph = json!({
        "kinds": [{ "f32": 0 }, { "f32": 2_f32.to_bits() }, { "u32": 0 }, { "input": "life" }, { "op": "mul" }],
        "nodes": [0, 1, 2, 3, 4, 1, 3],
    });
    let outputs = json!({
        "offset": [4, 0, 0], "anchor": [0, 0, 0],
        "width": 1, "height": 1, "rotation": 0, "color": 2, "frame": 2, "lifetime": 1,
    });
    json!({
        "program": { "graph": graph, "roots": { "outputs": outputs } },
        "facts": { "timing": { "lifetime_min": 2, "lifetime_max": 2 }, "look": {} },
    })
}

/// An effect with no field that has a default.
fn bare_effect() -> Value {
    let origin = json!({ "graph": { "kinds": [{ "f32": 0 }], "nodes": [0] }, "outputs": [0, 0, 0] });
    json!({
        "plan": { "parts": [{ "name": "Only", "settings": {}, "position": origin }], "step_order": [0] },
        "profiles": [bare_profile()],
        "uses": [0],
    })
}

fn file(contents: &Value) -> Vec<u8> {
    Header { is_effect: contents.get("plan").is_some(), version: 2 }
        .seal(&rmp_serde::to_vec(contents).unwrap())
}

fn load(contents: &Value) -> Asset {
    Asset::from_compiled("a.ppartb", &file(contents), Backend::Vm).unwrap()
}

#[test]
fn a_field_that_is_left_out_has_its_default() {
    let Asset::Effect(effect) = load(&bare_effect()) else { panic!("it has a plan") };
    let mut player = effect.play().unwrap();
    player.advance(0.5).unwrap();
    let emitter = player.emitter("Only").unwrap();
    assert_eq!(*emitter.look(), Look::default());
    assert_eq!(*emitter.settings(), EmitterSettings::default());
    assert_eq!(emitter.instances().len(), 129);
    assert_eq!(emitter.instances()[0].position, [1.0, 0.0, 0.0]);
}

/// An earlier release can read a file only if it has no name that came later.
#[test]
fn only_a_field_that_differs_from_its_default_is_written() {
    let mut contents = bare_effect();
    contents["profiles"][0]["facts"]["look"] = json!({ "blend": "add", "trail": -0.0, "core_scale": 1 });
    let asset = load(&contents);
    assert_eq!(asset.looks()[0].blend, Blend::Add);

    let bytes = asset.to_compiled("a.ppartb").unwrap();
    let written: Value = rmp_serde::from_slice(Header::unseal(&bytes).unwrap().1).unwrap();
    assert_eq!(written["plan"], contents["plan"]);
    assert_eq!(written["profiles"][0]["facts"]["look"], json!({ "blend": "add", "trail": -0.0 }));
}

#[test]
fn a_name_from_a_later_release_is_refused() {
    let cases = [
        ("/profiles/0/facts/look", json!({ "sparkle": 1 }), "field `sparkle`"),
        ("/profiles/0/facts/look", json!({ "blend": "dodge" }), "variant `dodge`"),
        ("/plan/parts/0/settings", json!({ "wind": [1, 0, 0] }), "field `wind`"),
        ("/profiles/0/program/graph/kinds/4", json!({ "op": "gamma" }), "operation `gamma`"),
        ("/profiles/0/program/graph/kinds/3", json!({ "input": "heat" }), "variant `heat`"),
        ("/profiles/0/program/graph/kinds/3", json!({ "input": { "feature": "windy" } }), "variant `windy`"),
        ("/profiles/0/program/roots", json!({ "fragments": [] }), "field `fragments`"),
        (
            "/profiles/0/program/roots",
            json!({ "carried": [{ "value": { "role": "mass" } }] }),
            "variant `mass`",
        ),
        ("", json!({ "sounds\u{1b}": [] }), "field `sounds\\u{1b}`"),
    ];
    for (place, later, name) in cases {
        let mut contents = bare_effect();
        *contents.pointer_mut(place).unwrap() = later;
        let expected = format!(
            "cannot use a.ppartb: it uses something that this release does not have: unknown {name}; \
             update ppart, or build it again with this release"
        );
        assert_eq!(refusal(&file(&contents)), expected);
    }
}

#[test]
fn a_setting_that_came_after_a_file_is_refused_and_not_ignored() {
    let mut profile = bare_profile();
    profile["open"] = json!(["gravity"]);
    let Asset::Profile(profile) = load(&json!({ "profiles": [profile], "uses": [0] })) else {
        panic!("it has no plan")
    };
    assert!(profile.emitter(EmitterSettings::default().gravity(ppart::glam::Vec3::Y)).is_ok());
    let error = profile.emitter(EmitterSettings::default().editable(true)).unwrap_err();
    assert!(error.to_string().contains("has no code for them"), "{error}");
}

#[test]
fn a_small_file_cannot_ask_for_much_work() {
    let mut contents = bare_effect();
    let nodes = &mut contents["profiles"][0]["program"]["graph"]["nodes"];
    nodes.as_array_mut().unwrap().extend(vec![json!(0); 16_000]);
    contents["uses"] = json!(vec![0; 1024]);
    assert!(refusal(&file(&contents)).contains("past the limit"));
}
