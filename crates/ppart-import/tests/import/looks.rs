//! Colours, sizes and sprites.

use std::io::Cursor;

use serde_json::{Value, json};

use crate::{Played, configuration, merged};

fn color_after(frames: u32, particle: Value, render_type: &str) -> [u8; 4] {
    Played::of(&configuration(particle, json!({ "render_type": render_type }))).after(frames)[0].color
}

#[test]
fn colours_are_worked_out_as_in_the_engine() {
    assert_eq!(color_after(1, json!({}), "pixel"), [0, 0, 0, 255]);
    assert_eq!(color_after(1, json!({}), "sprite"), [255; 4]);
    assert_eq!(color_after(1, json!({ "green": 99.9 }), "sprite"), [0, 99, 0, 255]);
    let changing =
        json!({ "red": { "delta": 3 }, "green": { "value": 9, "delta": -5 }, "blue": { "initial": 300 } });
    assert_eq!(color_after(9, changing, "pixel"), [30, 0, 255, 255]);
    assert_eq!(color_after(1, json!({ "color": "#80f8f8", "red": 3 }), "pixel"), [0x80, 0xf8, 0xf8, 255]);
    assert_eq!(color_after(1, json!({ "color": "element" }), "pixel"), [0xc6, 0xc6, 0xc6, 255]);
    assert_eq!(
        color_after(50, json!({ "hsv": { "value": 300, "delta": 2 }, "blue": 9 }), "pixel"),
        [255, 0, 0, 255]
    );

    let sequence = [configuration(json!({ "color": "element" }), json!({}))];
    let ability = Played::of(&json!({ "element": "mars", "particles_sequence": sequence }));
    assert_eq!(ability.after(1)[0].color, [0xf8, 0x70, 0x38, 255]);
}

fn widths<const N: usize>(json: &Value, frames: [u32; N]) -> [f32; N] {
    let played = Played::of(json);
    frames.map(|frame| (played.after(frame)[0].width * 10.0).round() / 10.0)
}

#[test]
fn pixels_shrink_together_from_the_start_of_the_effect() {
    let emitter = json!({ "pixel_size": 10, "pixel_reducing_factor": 0.1 });
    let late =
        merged(&configuration(json!({ "scale": 2 }), emitter.clone()), &json!({ "emission_delay": 490 }));
    assert_eq!(widths(&late, [30, 50, 120]), [14.0, 10.0, 1.0]);

    // The bursts are in frames 1 and 31, and each stops the shrinking for 10 frames.
    let pausing = merged(&emitter, &json!({ "repeat": 1, "frequency": 500, "delay": { "start": 160 } }));
    assert_eq!(widths(&configuration(json!({}), pausing), [10, 20, 30, 40, 50]), [10.0, 9.0, 8.0, 8.0, 7.0]);

    let own = configuration(json!({ "pixelSize": 6, "pixelReducingFactor": 0.2 }), emitter);
    assert_eq!(widths(&merged(&own, &json!({ "emission_delay": 490 })), [39, 90]), [4.0, 1.0]);
}

#[test]
fn a_pixel_keeps_its_shape_core_trail_and_blend() {
    let emitter = json!({
        "pixel_is_rect": true, "particles_display_blend_mode": "screen", "show_trails": true,
        "trails_clear_factor": 0.3,
        "render_white_core": true, "core_custom_color": "rgba(255, 250, 200, 0.5)", "core_size_factor": 0.4,
    });
    let played = Played::of(&configuration(json!({ "red": 200, "blendMode": "ADD" }), emitter));
    let lines = "shape = square\nanchor = (0, 1)\ncore = rgb(255, 250, 200, 0.5)\n\
        core_scale = 0.4\ntrail = 0.14\nblend = screen\n";
    assert!(played.text().ends_with(lines), "{}", played.text());
    played.warns("emitters[0].show_trails", "ribbon");
    played.warns("data.spark.blendMode", "ignores this for pixels");
}

/// Plays a particle with a sheet whose frames `f/00` to `f/03` are 4, 5, 6 and 7 pixels wide.
fn with_sheet(particle: Value) -> Played {
    let mut png = Cursor::new(Vec::new());
    image::RgbaImage::new(32, 8).write_to(&mut png, image::ImageFormat::Png).unwrap();
    let frame = |index: u32| {
        (format!("f/0{index}"), json!({ "frame": { "x": index * 8, "y": 0, "w": 4 + index, "h": 8 } }))
    };
    let atlas = json!({ "frames": Value::Object((0..4).map(frame).collect()) }).to_string();
    let particle = merged(&json!({ "image": "leaf_battle_animation" }), &particle);
    let json = configuration(particle, json!({ "render_type": "sprite", "total": 40 }));
    Played::with_sprites(&json, &[("leaf.png", png.get_ref()), ("leaf.json", atlas.as_bytes())])
}

fn animation(start: u32, stop: u32, more: Value) -> Value {
    let frames = json!({ "prefix": "f/", "start": start, "stop": stop, "zeroPad": 2 });
    merged(&json!({ "frames": frames, "frameRate": 10 }), &more)
}

#[test]
fn animations_show_their_frames_at_their_own_sizes() {
    let shown = |animation: Value| {
        let played = with_sheet(json!({ "animations": { "a": animation, "b": { "frames": ["f/00"] } } }));
        [3, 9, 15, 21, 27].map(|frame| played.after(frame)[0].width)
    };
    assert_eq!(shown(animation(1, 3, json!({}))), [5.0, 6.0, 7.0, 7.0, 7.0]);
    assert_eq!(shown(animation(3, 1, json!({ "loop": true }))), [7.0, 6.0, 5.0, 7.0, 6.0]);
    assert_eq!(shown(animation(0, 2, json!({ "yoyo": true }))), [4.0, 5.0, 6.0, 5.0, 4.0]);
}

#[test]
fn each_particle_picks_a_frame_or_an_animation() {
    let kinds = |particle: Value| {
        let mut widths: Vec<u32> = with_sheet(particle).after(9).iter().map(|one| one.width as u32).collect();
        widths.sort_unstable();
        widths.dedup();
        widths
    };
    let animations = json!({ "a": animation(0, 1, json!({})), "b": animation(2, 3, json!({})) });
    assert_eq!(kinds(json!({ "frame": ["f/00", "f/03", "f/02"] })), [4, 6, 7]);
    assert_eq!(kinds(json!({ "animations": animations, "play": ["a", "b"] })), [5, 7]);
    assert_eq!(kinds(json!({ "animations": animations, "play": [], "frame": "f/02" })), [6]);
    with_sheet(json!({ "frame": ["f/00", "f/09"] })).warns("data.spark.frame", "no frame `f/09`");
}

#[test]
fn an_animation_plays_where_a_particle_dies() {
    let played = with_sheet(json!({
        "lifespan": 490, "vx": 2, "scale": { "value": 1, "control": "reverse", "initial": 1 },
        "animations": { "pop": animation(1, 2, json!({})) }, "play": [], "playOnKill": "pop",
    }));
    let remains =
        |time| played.at(time, 1, 0).first().map(|one| [one.position[0], one.width].map(f32::round));
    assert_eq!([0.4, 0.55, 0.65, 0.75].map(remains), [None, Some([159.0, 10.0]), Some([159.0, 12.0]), None]);
}

#[test]
fn a_missing_sprite_is_a_plain_shape() {
    let particle = json!({ "image": "leaf", "frame": ["a"], "scale": 2 });
    let played = Played::of(&configuration(particle, json!({ "render_type": "sprite" })));
    played.warns("data.spark.image", "no `leaf.png`");
    played.warns("data.spark.frame", "left out");
    assert_eq!(played.after(1)[0].width, 16.0);
}
