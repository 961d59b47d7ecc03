//! `ppart::triangles`, through the public API.

mod batches;
mod geometry;
mod pictures;
mod renderer;

use ppart::{
    Compiler, Playing,
    triangles::{Camera, Images, Triangles},
};

const GALLERY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/gallery");

/// An effect of one emitter, beside the gallery's images. `block` has one key a line.
fn effect(dimensions: u8, block: &str, profile: &str) -> Playing {
    let tag = format!("ParticleEmitter{dimensions}D");
    let text = format!("[A]\n[{tag}]\n{block}\nprofile = {{ {profile} }}\n[/{tag}]\n[/A]");
    Compiler::new().compile_effect(format!("{GALLERY}/test.peffect"), text).unwrap().play().unwrap().into()
}

/// Some particles that were born together a tenth of a second ago.
fn burst(dimensions: u8, count: u32, profile: &str) -> Playing {
    let mut playing = effect(dimensions, &format!("spawn_rate = 0\nburst = {{ count = {count} }}"), profile);
    playing.advance(0.1).unwrap();
    playing
}

fn images_of(playing: &Playing) -> Images {
    Images::load(playing.asset().looks()).unwrap()
}

fn triangles_of(playing: &Playing, camera: &Camera) -> Triangles {
    let mut triangles = Triangles::new();
    triangles.add(playing.frames(), &images_of(playing), camera).unwrap();
    triangles
}
