//! The window, through egui_kittest.

use std::fs;

use eframe::egui::{Key, PointerButton, ViewportCommand, ViewportEvent, ViewportId, accesskit::Role, vec2};
use egui_kittest::kittest::Queryable;

use crate::{LINKED, campfire, folder, harness::Window, until};

#[test]
fn a_drag_changes_one_value_and_undo_covers_it_and_typing() {
    let (_folder, path) = folder(&[("a.peffect", campfire().as_bytes())]);
    let Some(mut window) = Window::open(Some(&path)) else { return };
    assert_eq!(window.text(), campfire(), "looking changes nothing");
    window.drag(window.place("heat slider"), vec2(300.0, 0.0));
    let hotter = campfire().replace("heat = 1 in", "heat = 2 in");
    assert_eq!(window.text(), hotter);

    window.0.get_by_label("Source").focus();
    window.settle();
    window.type_text("x = (");
    assert!(window.text() != hotter && window.says("a.peffect:"));
    assert!(window.editor().preview.status().unwrap().live() > 40, "the last good effect plays on");
    window.command(Key::Z);
    assert!(window.text() == hotter && window.says("No problems"));
    window.command(Key::Z);
    assert_eq!(window.text(), campfire());
    window.click("Redo");
    window.command(Key::S);
    assert_eq!(fs::read_to_string(path).unwrap(), hotter);
}

#[test]
fn curves_choices_and_new_keys_edit_the_text() {
    let (_folder, path) = folder(&[("a.ppart", b"scale = curve(t, (0, 1), (1, 1)) # flat\nblend = add\n")]);
    let Some(mut window) = Window::open(Some(&path)) else { return };
    window.click_at(window.place("scale stops"), PointerButton::Primary, 2);
    assert!(
        window.text().starts_with("scale = curve(t, (0, 1), (0.5, 0.6), (1, 1)) # flat"),
        "{}",
        window.text()
    );
    window.drag(window.place("scale stop 2"), vec2(-300.0, 200.0));
    assert!(window.text().contains("(0, 1), (0, 0), (1, 1)"), "{}", window.text());
    window.click_at(window.place("scale stop 1"), PointerButton::Secondary, 1);
    window.click("blend");
    window.click("screen");
    window.add_key("a profile", "x");
    assert_eq!(
        window.text(),
        "scale = curve(t, (0, 0), (1, 1)) # flat\nblend = screen\nx = sin(life * 6 + rand * tau) * 0.2\n"
    );
    window.click("2D");
    assert!(window.editor().preview.camera.is_flat);
}

#[test]
fn the_viewport_draws_on_each_backend_and_follows_solo_and_mute() {
    let sorted = campfire().replace("spawn_rate = 12", "spawn_rate = 12\nsort = depth");
    let (_folder, path) = folder(&[("a.peffect", sorted.as_bytes())]);
    let Some(mut window) = Window::open(Some(&path)) else { return };
    window.click("Handles");
    let on_cpu = window.fiery_pixels();
    assert!(on_cpu > 2000, "{on_cpu}");
    window.click("Mute Flames");
    assert!(window.fiery_pixels() < on_cpu / 5);
    window.click("Mute Flames");
    window.click("Solo Smoke");
    assert_eq!(window.fiery_pixels(), 0);
    window.click("Solo Smoke");

    window.0.get_by_role_and_label(Role::ComboBox, "Backend").click();
    window.settle();
    window.click("GPU");
    assert_eq!(window.editor().preview.status().unwrap().emitters[1].runs_on, "gpu");
    assert!(window.says("On the CPU: it has a sort"));
    assert!(window.fiery_pixels().abs_diff(on_cpu) < on_cpu / 20);
}

#[test]
fn the_timeline_the_camera_and_the_emitter_are_dragged_without_touching_the_text() {
    let text = campfire().replace("spawn_rate = 12", "spawn_rate = 12\nsort = depth");
    let (_folder, path) = folder(&[("a.peffect", text.as_bytes())]);
    let Some(mut window) = Window::open(Some(&path)) else { return };
    window.drag(window.place("Timeline"), vec2(2000.0, 0.0));
    assert_eq!(window.editor().preview.status().unwrap().time, 10.0);
    window.click("Timeline");
    assert!((window.editor().preview.status().unwrap().time - 5.0).abs() < 0.01);

    let (handle, before) =
        (window.place("Emitter handle"), window.editor().preview.status().unwrap().bounds.unwrap());
    window.drag(handle, vec2(80.0, 0.0));
    assert!(window.place("Emitter handle").distance(handle + vec2(80.0, 0.0)) < 1.0);
    assert!(window.editor().preview.status().unwrap().bounds.unwrap().min.x > before.min.x + 0.1);
    let direction = window.editor().preview.camera.direction();
    window.drag(window.place("Viewport") - vec2(0.0, 300.0), vec2(100.0, 0.0));
    assert!(window.editor().preview.camera.direction().distance(direction) > 0.3);
    assert!(!window.editor().project.can_undo());
}

#[test]
fn a_profile_in_another_file_is_edited_and_watched() {
    let (folder, path) = folder(&[("a.peffect", LINKED.as_bytes()), ("spark.ppart", b"x = 1")]);
    let Some(mut window) = Window::open(Some(&path)) else { return };
    let spark = folder.path().join("spark.ppart");
    let change = |text: &str, sign: &str, window: &mut Window| {
        fs::write(spark.with_extension("tmp"), text).unwrap();
        fs::rename(spark.with_extension("tmp"), &spark).unwrap();
        until(|| {
            window.settle();
            window.says(sign)
        });
    };
    change("drag = 1", "drag slider", &mut window);
    window.drag(window.place("drag slider"), vec2(-300.0, 0.0));
    change("drag = 7", "spark.ppart has changed on disk", &mut window);
    window.click("Keep mine");
    window.click("Save");
    assert_eq!(fs::read_to_string(spark).unwrap(), "drag = 0");
}

#[test]
fn closing_asks_first() {
    let (_folder, path) = folder(&[("a.ppart", b"drag = 1")]);
    let Some(mut window) = Window::open(Some(&path)) else { return };
    let is_held_open = |window: &mut Window| {
        window.0.input_mut().viewports.get_mut(&ViewportId::ROOT).unwrap().events.push(ViewportEvent::Close);
        window.0.step();
        let is_cancelled = window.0.output().viewport_output[&ViewportId::ROOT]
            .commands
            .contains(&ViewportCommand::CancelClose);
        window.settle();
        is_cancelled
    };
    assert!(!is_held_open(&mut window));
    window.drag(window.place("drag slider"), vec2(-300.0, 0.0));
    assert!(is_held_open(&mut window));
    window.click("Cancel");
    assert_eq!((window.text(), fs::read_to_string(&path).unwrap()), ("drag = 0".into(), "drag = 1".into()));
    assert!(is_held_open(&mut window));
    window.click("Save and close");
    assert!(window.0.state_mut().editor().is_none() && fs::read(path).unwrap() == b"drag = 0");
}

#[test]
fn a_file_that_cannot_be_opened_leads_to_the_gallery() {
    let (folder, path) = folder(&[("notes.txt", b"")]);
    let Some(mut window) = Window::open(Some(&path)) else { return };
    assert!(window.says("cannot edit"));
    window.click("campfire");
    window.command(Key::A);
    window.type_text(folder.path().join("mine").to_str().unwrap());
    window.0.get_by_label("Create").click();
    window.0.run_steps(2);
    assert_eq!(window.text(), campfire());
    assert!(folder.path().join("mine.peffect").is_file());
}

#[test]
fn the_picker_keeps_the_colour_of_a_stop_that_is_fully_transparent() {
    let (_folder, path) = folder(&[("a.ppart", b"color = gradient(t, (0, #ff902800), (1, #ffffff))")]);
    let Some(mut window) = Window::open(Some(&path)) else { return };
    window.click("color stop 1");
    window.click("color colour");
    window.drag(window.0.get_by_role_and_label(Role::Slider, "alpha").rect().center(), vec2(600.0, 0.0));
    assert_eq!(window.text(), "color = gradient(t, (0, #ff9028ff), (1, #ffffff))");
}
