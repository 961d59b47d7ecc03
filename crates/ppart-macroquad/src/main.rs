//! Plays effects in macroquad, one after another: `cargo run --release -p ppart-macroquad -- examples/gallery/*.peffect`.
//! Any key skips to the next.

mod convert;

use std::{collections::HashMap, env};

use macroquad::prelude::*;
use ppart::{
    Asset, Bounds, Dimension, Playing,
    triangles::{Batch, Images, Triangles, unsupported_keys},
};

fn window() -> macroquad::conf::Conf {
    let (draw_call_vertex_capacity, draw_call_index_capacity) =
        (Batch::MAX_VERTICES + 1, Batch::MAX_INDICES + 1);
    macroquad::conf::Conf { draw_call_vertex_capacity, draw_call_index_capacity, ..Default::default() }
}

/// A camera that sees most of what an effect covers in its first seconds.
fn framing(playing: &mut Playing) -> Camera3D {
    let boxes = (0..25).filter_map(|_| playing.advance(0.1).ok().and(playing.bounds(0.0)));
    let [min, max] = boxes
        .reduce(Bounds::union)
        .map(|all| [all.min, all.max].map(|corner| Vec3::from(corner.to_array())))
        .unwrap_or_default();
    let (target, size) = ((min + max) / 2.0, (max - min).max_element().max(1.0));
    let height = if playing.dimension() == Dimension::Two { 0.0 } else { 0.5 };
    Camera3D {
        position: target + vec3(0.0, height, 1.4) * size,
        target,
        up: Vec3::Y,
        z_near: size / 99.0,
        ..Default::default()
    }
}

#[macroquad::main(window)]
async fn main() -> anyhow::Result<()> {
    let paths: Vec<String> = env::args().skip(1).collect();
    anyhow::ensure!(!paths.is_empty(), "name some effects, such as examples/gallery/*.peffect");
    // ANCHOR: loop
    let (mut triangles, mut materials, mut textures) = (Triangles::new(), HashMap::new(), HashMap::new());
    for path in paths.iter().cycle() {
        let asset = Asset::load(path)?;
        let (images, mut playing) = (Images::load(asset.looks())?, asset.play()?);
        let title = unsupported_keys(asset.looks())
            .iter()
            .fold(path.clone(), |title, key| title + ", approximate " + key);
        let eye = framing(&mut playing.clone());
        while playing.time() < 4.0 && get_last_key_pressed().is_none() {
            let camera = convert::camera(&eye);
            playing.set_view(camera.direction())?;
            playing.advance(get_frame_time())?;
            triangles.clear();
            triangles.add(playing.frames(), &images, &camera)?;

            clear_background(Color::from_hex(0x12141c));
            set_camera(&eye);
            for batch in triangles.batches() {
                gl_use_material(
                    materials.entry(batch.blend).or_insert_with(|| convert::material(batch.blend)),
                );
                let texture =
                    textures.entry(batch.image.id()).or_insert_with(|| convert::texture(batch.image));
                let vertices = batch.vertices.iter().map(convert::vertex).collect();
                draw_mesh(&Mesh { vertices, indices: batch.indices.into(), texture: Some(texture.clone()) });
            }
            gl_use_default_material();
            set_default_camera();
            draw_text(&title, 10.0, 20.0, 20.0, GRAY);
            next_frame().await;
        }
        next_frame().await;
    }
    // ANCHOR_END: loop
    Ok(())
}
