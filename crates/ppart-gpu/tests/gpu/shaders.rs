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
