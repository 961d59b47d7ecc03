//! The printed WGSL, checked by naga. These tests need no adapter.

use naga::valid::{Capabilities, ValidationFlags, Validator};
use ppart::Listing;
use ppart_ir::Op;

fn validate(name: &str, text: &str) {
    let module = naga::front::wgsl::parse_str(text)
        .unwrap_or_else(|error| panic!("{name}: {}", error.emit_to_string(text)));
    // No optional capability, so that any device with compute shaders takes it.
    let outcome = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module);
    outcome.unwrap_or_else(|error| panic!("{name}: {}", error.emit_to_string(text)));
}

#[test]
fn every_operation_is_valid() {
    validate("maths", &ppart_wgsl::maths(Op::ALL.iter().copied()));
}

#[test]
fn every_profile_of_the_gallery_is_valid() {
    for (name, playing) in crate::gallery() {
        playing
            .emitters()
            .for_each(|(_, emitter)| validate(&name, &emitter.profile().listing(Listing::Wgsl).unwrap()));
    }
}

#[test]
fn numbers_that_wgsl_cannot_spell_and_users_names_stay_out() {
    let text = "param fn_main = 1 # */ }\nlet loop_ = min(1/0, life) + fn_main\nx = max(0/0, loop_)\ny = life * 1e-42\nz = params[life]";
    let shader = text.parse::<ppart::Profile>().unwrap().listing(Listing::Wgsl).unwrap();
    validate("awkward", &shader);
    assert!(!shader.contains("fn_main") && !shader.contains("loop_"));
}

pub const SAMPLE_IMAGE: &str = "fn sample_image(image: u32, at: vec2<f32>, footprint: vec2<f32>) -> vec4<f32> { return vec4(at, footprint); }";

#[test]
fn every_paint_of_the_gallery_is_valid() {
    let gallery = crate::gallery();
    let all = gallery.iter().flat_map(|(name, playing)| {
        playing.emitters().map(move |(_, emitter)| (name, emitter.profile().listing(Listing::Paint).unwrap()))
    });
    let painted: Vec<_> = all.filter(|(_, text)| !text.is_empty()).collect();
    assert!(painted.len() >= 10);
    painted.into_iter().for_each(|(name, text)| validate(name, &(text + SAMPLE_IMAGE)));
}

#[test]
fn a_paint_has_only_the_work_of_a_pixel_and_none_of_the_files_names() {
    let text = "param scroll_speed = 3\nlet fade_edge = sin(t * pi) # */ }\n\
        paint = image(\"puff.png\", uv + (life * scroll_speed, 0)) * step(fade_edge, uv.y)";
    let profile = ppart::Compiler::new().compile(crate::examples().join("gallery/a.ppart"), text).unwrap();
    let shader = profile.listing(Listing::Paint).unwrap();
    validate("scroll", &format!("{shader}{SAMPLE_IMAGE}"));
    assert!(["scroll_speed", "fade_edge", "puff"].iter().all(|name| !shader.contains(name)));
    insta::assert_snapshot!(shader.split("\n\n").next().unwrap());
}
