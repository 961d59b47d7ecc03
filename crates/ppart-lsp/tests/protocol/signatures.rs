//! Signature help.

use ppart_compiler::language::Function;
use serde_json::json;

use crate::client::{Client, emitter};

/// The signature with its active parameter in `«»`, or nothing.
fn shown(name: &str, text: &str) -> String {
    let help = Client::with(name, text).ask("signatureHelp", json!({})).unwrap();
    let signature = &help["signatures"][0];
    let mut label = signature["label"].as_str().unwrap_or_default().to_owned();
    if let Some(active) = help["activeParameter"].as_u64() {
        let ends = &signature["parameters"][active as usize]["label"];
        label.insert(ends[1].as_u64().unwrap() as usize, '»');
        label.insert(ends[0].as_u64().unwrap() as usize, '«');
    }
    label
}

#[test]
fn in_a_profile() {
    for (text, wanted) in [
        ("x = mix(‸)", "mix(«from», to, weight)"),
        ("x = mix(1‸, 2, t)", "mix(«from», to, weight)"),
        ("\u{feff}# 😀\r\nx = mix(1, ‸\r\ny = 2", "mix(from, «to», weight)"),
        ("x = mix(sin(t), (1, 2).x, ‸", "mix(from, to, «weight»)"),
        ("x = mix(1, sin(t‸), 3)", "sin(«radians»)"),
        ("x = mix(1, params[‸], 3)", "mix(from, «to», weight)"),
        ("x = mix(\n    1, # a, b (\n    ‸\n)", "mix(from, «to», weight)"),
        ("x = mix(if (t == 1) then 1 else 2, ‸", "mix(from, «to», weight)"),
        ("velocity = cone((0, 1, ‸", "cone(«axis», half_angle)"),
        ("color = mix(#ff0000, #00‸", "mix(from, «to», weight)"),
        ("let a = rgb(1, 2, 3, ‸", "rgb(r, g, b, «[a]»)"),
        ("y = curve(t, (0, 1), (1, 2), (2, ‸", "curve(u, «(x, y)», …)"),
        ("y = pick(1, 2, ‸", "pick(«a», …)"),
        ("y = sin(1, ‸", "sin(radians)"),
        ("x = mix(1,\ny = max(1, ‸", "max(a, «b»)"),
        ("origin = sphere(‸", "sphere(«r»)"),
        ("collide = [plane((0, 1, 0), 0), sphere((0, 0, 0), ‸", "sphere(centre, «radius»)"),
        ("collide = plane(sphere(‸", "sphere(«r»)"),
        ("collide = plane(‸", "plane(«normal», offset)"),
    ] {
        assert_eq!(shown("a.ppart", text), wanted, "{text}");
    }
}

#[test]
fn outside_a_call_there_is_none() {
    for text in [
        "x = sin‸(t)",
        "x = sin(t)‸",
        "x = (1, ‸",
        "x = unknown(‸",
        "x = sin( # why‸",
        "# sin(‸",
        "x = sin(\ny = ‸",
        "x = sin(\nsi‸ze = 2",
        "texture = \"sin(‸\"",
    ] {
        assert_eq!(shown("a.ppart", text), "", "{text}");
    }
}

#[test]
fn in_an_effect() {
    for (lines, wanted) in [
        ("spawn_rate = max(1, ‸", "max(a, «b»)"),
        ("profile = { size = 2, x = mix(1, ‸ }", "mix(from, «to», weight)"),
        ("profile = { x = \"mix(1, ‸2, t)\" }", "mix(from, «to», weight)"),
        ("profile = { x = \"mix(1, ‸", "mix(from, «to», weight)"),
        ("profile = { x = \"mix(1, \"‸ }", ""),
        ("profile = { x = sin(t), ‸ }", ""),
        ("profile = \"sin(‸\"", ""),
        ("on_death = { emitter = @A, params = { a = hsv(1, ‸", "hsv(degrees, «s», v, [a])"),
        ("spawn_rate = max(1,\n[Node3D]\n‸\n[/Node3D]", ""),
    ] {
        assert_eq!(shown("a.peffect", &emitter("A", lines)), wanted, "{lines}");
    }
}

#[test]
fn every_function_has_a_parameter_for_each_argument_that_it_takes() {
    for function in Function::ALL {
        for count in 1..6 {
            let label = shown("a.ppart", &format!("x = {}({}‸", function.name(), "1, ".repeat(count - 1)));
            assert_eq!(label.replace(['«', '»'], ""), function.signature());
            assert_eq!(label.contains('«'), function.counts().1.is_none_or(|most| count <= most), "{label}");
        }
    }
}
