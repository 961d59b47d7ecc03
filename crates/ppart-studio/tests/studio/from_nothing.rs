//! Making an effect in the window, from its start screen to an exported sheet.

use eframe::egui::{Key, PointerButton, vec2};
use egui_kittest::kittest::Queryable;

use crate::{folder, harness::Window, until};

#[test]
fn a_hit_effect_is_built_saved_and_exported_without_the_source() {
    let (folder, _) = folder(&[("notes.txt", b"")]);
    let Some(mut window) = Window::open(None) else { return };
    window.click("New 3D effect");
    window.command(Key::A);
    window.type_text(folder.path().join("hit").to_str().unwrap());
    window.press(Key::Enter);
    window.editor().preview.clock.is_playing = false;
    for template in ["Flash", "Smoke"] {
        window.click("+ Add an emitter");
        window.click(template);
    }
    window.add_key("a profile", "texture");
    window.click("puff.png");
    window.fill("drag", "2*1.5");
    window.assert_has("drag = 2 * 1.5");
    window.right_click("lifetime");
    window.click("Make it a param");
    window.assert_has("param smoke_lifetime = 1.1 in");
    window.drag(window.place("Move along y"), vec2(0.0, -30.0));
    window.assert_has("position = (0, 0.");
    window.drag(window.place("Turn"), vec2(40.0, 0.0));
    window.assert_has("rotation_deg = (");
    window.drag(window.place("Smoke start"), vec2(30.0, 0.0));
    window.assert_has("start = 0.");
    window.click("Change Smoke");
    window.fill("Emitter name", "Dust");
    window.click("Flash");
    window.click("color colour");
    window.fill("Hex", "8cf");
    window.assert_has("color = #88ccff");
    window.press(Key::Escape);

    window.click("Change Flash");
    ["Make it a sub-emitter of ⏵", "Sparks ⏵", "at each death"]
        .into_iter()
        .for_each(|item| window.click(item));
    window.assert_has("on_death = { emitter = @Flash, count = 1 }");
    window.command(Key::Z);
    window.click("+ Add a param or an import");
    window.click("a place param");
    window.drag(window.place("target handle"), vec2(0.0, 40.0));
    assert!(window.text().contains("param target = (") && !window.text().contains("target = (1, 1, 0)"));
    [Key::Z; 2].into_iter().for_each(|key| window.command(key));

    let undo = window.place("Undo");
    window.click("Save");
    assert_eq!(window.place("Undo"), undo);
    let (path, text) = (folder.path().join("hit.peffect"), window.text());
    let effect = ppart::Effect::load(&path).unwrap();
    assert!(effect.warnings().is_empty(), "{}", effect.warnings());
    assert_eq!(effect.names().collect::<Vec<_>>(), ["Sparks", "Flash", "Dust"]);
    assert_eq!(
        ppart_syntax::format_bytes(text.as_bytes(), Some(ppart_syntax::Dialect::Effect)).unwrap(),
        text.as_bytes()
    );

    let (viewport, slider) = (window.0.get_by_label("Viewport").rect(), window.place("lifetime slider"));
    window.click("Export…");
    window.click("A transparent sprite sheet");
    window.click("Export");
    until(|| {
        window.settle();
        window.says("16 frames")
    });
    assert_eq!(
        (window.0.get_by_label("Viewport").rect(), window.place("lifetime slider")),
        (viewport, slider),
        "the notice moves nothing"
    );
    let sheet = image::open(path.with_extension("png")).unwrap().into_rgba8();
    assert!(
        sheet.dimensions() == (1024, 1024)
            && sheet[(0, 0)][3] == 0
            && sheet.pixels().any(|pixel| pixel[3] > 200)
    );
    assert!(path.with_extension("json").is_file());
}

#[test]
fn the_source_takes_a_click_anywhere_and_completes_and_indents() {
    let (_folder, path) = folder(&[("a.ppart", b"")]);
    let Some(mut window) = Window::open(Some(&path)) else { return };
    window.click_at(eframe::egui::pos2(window.place("Source").x, 800.0), PointerButton::Primary, 1);
    window.type_text("velo");
    window.press(Key::Enter);
    window.type_text(" = sphe");
    window.click("sphere");
    window.type_text("(");
    window.press(Key::Enter);
    window.type_text("t");
    window.press(Key::Enter);
    window.type_text(")");
    assert_eq!(window.text(), "velocity = sphere(\n    t\n)");

    window.0.hover_at(window.0.get_by_label("Source").rect().min + vec2(20.0, 8.0));
    window.0.run_steps(80);
    assert!(window.says("The velocity at birth"));
}

#[test]
fn the_scene_has_a_floor_and_a_path_and_neither_touches_the_text() {
    let (_folder, path) = folder(&[("a.ppart", b"lifetime = 2\ncolor = #ff8000")]);
    let Some(mut window) = Window::open(Some(&path)) else { return };
    window.click("Timeline");
    let width = |window: &mut Window| {
        window.editor().preview.status().unwrap().bounds.map(|bounds| bounds.max.x - bounds.min.x).unwrap()
    };
    let still = width(&mut window);
    window.click("Move");
    assert!(width(&mut window) > still + window.editor().preview.roaming);

    let corner = window.0.get_by_label("Viewport").rect().right_bottom() - vec2(9.0, 40.0);
    let red = |window: &mut Window| window.0.render().unwrap()[(corner.x as u32, corner.y as u32)][0];
    window.editor().preview.scenery.background = [200, 0, 0];
    window.click("Grid");
    assert_eq!(red(&mut window), 200);
    window.click("Scene");
    window.click("Solid floor");
    let lit = red(&mut window);
    window.editor().preview.scenery.brightness = 0.2;
    window.click("Bloom");
    assert!((50..90).contains(&lit) && red(&mut window) < lit - 20, "{lit}");
    assert!(!window.editor().project.can_undo());
}

#[test]
fn a_formula_goes_in_once_however_its_field_is_left() {
    let (_folder, path) = folder(&[("a.ppart", b"x = min(t, 1)\ny = min(t, 1)\nz = min(t, 1)\n")]);
    let Some(mut window) = Window::open(Some(&path)) else { return };
    window.fill("x", "2*3");
    for (key, last) in [("y", None), ("z", Some(Key::Escape))] {
        window.click(key);
        window.command(Key::A);
        window.type_text("random(3,6)");
        last.into_iter().for_each(|key| window.press(key));
        window.click("Viewport");
    }
    assert_eq!(window.text(), "x = min(t, 2 * 3)\ny = min(t, random(3, 6))\nz = min(t, 1)\n");
}

#[test]
fn a_file_that_a_nested_effect_imports_is_watched() {
    let inner = "import \"c.ppart\"\n[A]\n[ParticleEmitter3D]\nburst = { count = n }\nprofile = { y = t }\n[/ParticleEmitter3D]\n[/A]";
    let outer = b"[In]\n[Effect]\nfile = \"b.peffect\"\n[/Effect]\n[/In]";
    let (folder, path) =
        folder(&[("a.peffect", outer), ("b.peffect", inner.as_bytes()), ("c.ppart", b"let n = 3")]);
    let Some(mut window) = Window::open(Some(&path)) else { return };
    assert_eq!(window.editor().preview.status().unwrap().live(), 3);
    std::fs::write(folder.path().join("c.ppart"), "let n = 8").unwrap();
    until(|| {
        window.settle();
        window.editor().preview.status().unwrap().live() == 8
    });
}

#[test]
fn a_duration_and_a_burst_are_dragged_on_the_timeline() {
    let text = b"[A]\n[ParticleEmitter2D]\nspawn_rate = 9\nburst = { count = 3 }\nduration = 1\nprofile = { y = t }\n[/ParticleEmitter2D]\n[/A]";
    let (_folder, path) = folder(&[("a.peffect", text)]);
    let Some(mut window) = Window::open(Some(&path)) else { return };
    window.drag(window.place("A duration"), vec2(40.0, 0.0));
    window.assert_has("duration = 1.");
    window.drag(window.place("A burst 1"), vec2(40.0, 0.0));
    window.assert_has("{ count = 3, at = 0.");
    [Key::Z; 2].into_iter().for_each(|key| window.command(key));
    assert_eq!(window.text().as_bytes(), text);
}
