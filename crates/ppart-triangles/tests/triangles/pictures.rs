//! The triangles, against the renderer behind `ppartc render`. `PPART_PICTURES` names a folder to keep both pictures in.

use image::{GenericImage, RgbImage};
use ppart::{
    Asset, Dimension, Frame, Playing, Transform,
    glam::{Quat, Vec3},
    triangles::{Camera, Triangles},
};
use ppart_raster::{Framing, Painter};

use crate::{GALLERY, effect, images_of, renderer};

const SIZE: [u32; 2] = [400, 300];
const BACKGROUND: [u8; 3] = [40, 60, 80];

/// How much the two pictures differ, as a share of what was drawn. There is none if nothing is alive.
fn difference(name: &str, playing: &Playing) -> Option<f64> {
    let frames: Vec<Frame<'_>> = playing.frames().filter(|frame| !frame.instances.is_empty()).collect();
    let mut framing = Framing::new(playing.dimension());
    frames.first()?;
    frames.iter().for_each(|frame| framing.see(frame));
    let chosen = framing.camera(SIZE[0], SIZE[1]);
    let painter = Painter::new(chosen, Vec3::ZERO, frames.iter().map(|frame| frame.style.look)).unwrap();
    let picture = painter.without_grid().without_bloom().with_background(BACKGROUND).paint(&frames).unwrap();
    let wanted = RgbImage::from_raw(SIZE[0], SIZE[1], picture.pixels().concat()).unwrap();

    let [view, projection] = chosen.matrices(1000.0);
    let camera = Camera::new(view, projection, SIZE[1] as f32).pixel_scale(chosen.pixel_scale() as f32);
    let mut triangles = Triangles::new();
    triangles.add(frames, &images_of(playing), &camera).unwrap();
    let found = renderer::draw(&triangles, projection * view, SIZE, BACKGROUND);

    if let Some(folder) = std::env::var_os("PPART_PICTURES") {
        let mut both = RgbImage::new(2 * SIZE[0], SIZE[1]);
        both.copy_from(&wanted, 0, 0).and_then(|()| both.copy_from(&found, SIZE[0], 0)).unwrap();
        both.save(std::path::Path::new(&folder).join(format!("{name}.png"))).unwrap();
    }
    // They are compared at half their size, because each samples a line that is thinner than a pixel in its own way.
    let [wanted, found] =
        [wanted, found].map(|picture| image::imageops::thumbnail(&picture, SIZE[0] / 2, SIZE[1] / 2));
    let distance = |other: &[u8]| {
        wanted.iter().zip(other.iter().cycle()).map(|(a, &b)| f64::from(a.abs_diff(b))).sum::<f64>()
    };
    Some(distance(&found) / distance(&BACKGROUND))
}

/// Each must differ by under a quarter, and by a twelfth on average, both upright and when it is moved, turned, scaled and mirrored. Returns how many were compared.
fn assert_alike(all: impl IntoIterator<Item = (String, Playing)>) -> usize {
    let mut differences = Vec::new();
    for (name, upright) in all {
        let mut moved = upright.clone();
        let axis = if moved.dimension() == Dimension::Two { Vec3::Z } else { Vec3::ONE.normalize() };
        let place = Transform::new(Vec3::new(3.0, -2.0, 0.0), Quat::from_axis_angle(axis, 0.7));
        moved.teleport(place.with_scale(Vec3::new(1.5, 1.2, 1.5))).unwrap();
        moved.set_mirrored(true);
        for (name, mut playing) in [(format!("{name}-moved"), moved), (name, upright)] {
            let loops = playing.emitters().any(|(_, emitter)| emitter.settings().looping);
            playing.seek(if loops { 2.3 } else { 0.3 }).unwrap();
            differences.extend(difference(&name, &playing).map(|share| (name, share)));
        }
    }
    println!("{differences:.3?}");
    let unlike: Vec<_> = differences.iter().filter(|(_, share)| !(0.0..0.25).contains(share)).collect();
    assert!(unlike.is_empty(), "{unlike:.3?}");
    let mean = differences.iter().map(|(_, share)| share).sum::<f64>() / differences.len() as f64;
    assert!(mean < 1.0 / 12.0, "they differ by {mean} on average");
    differences.len() / 2
}

#[test]
fn the_gallery_looks_as_ppartc_draws_it() {
    let load = |entry: &ppart_gallery::Entry| {
        (entry.name.into(), Asset::load(format!("{GALLERY}/{}", entry.file)).unwrap().play().unwrap())
    };
    assert_eq!(assert_alike(ppart_gallery::GALLERY.iter().map(load)), ppart_gallery::GALLERY.len());
}

#[test]
fn every_draw_key_looks_as_ppartc_draws_it() {
    let clip = "bounds = { min = (-20, -15), max = (25, 30) }\nbounds_margin = (99, 99)\nclip = true";
    let boxed =
        "bounds = { min = (-20, -50, -50), max = (20, 50, 50) }\nbounds_margin = (99, 99, 99)\nclip = true";
    let cases = [
        ("screen", 2, "", "blend = screen, shape = square, width = 30, height = 12, rotation = rand * 6"),
        ("multiply", 2, "", "blend = multiply, shape = circle, width = 40, height = 20"),
        ("anchor", 2, "", "anchor = (0.1, 0.9), shape = square, width = 9, height = 40, align = velocity"),
        ("core", 2, "", "anchor = (0, 1), shape = circle, width = 20, core = #ffffff, core_scale = 0.4"),
        ("clip", 2, clip, "width = 25, trail = 0.2"),
        (
            "sheet",
            2,
            "",
            "texture = \"leaf.png\", frames = (2, 1), frame = id, width = 40, scale = (pick(-1, 1), 1)",
        ),
        ("images", 2, "", "frames = [\"leaf.png\", \"cloud.png\", \"puff.png\"], frame = id, width = 45"),
        (
            "cells",
            2,
            "",
            "texture = \"leaf.png\", frames = (2, 1), frame = life * 3, frame_blend = true, width = 40",
        ),
        (
            "ribbon",
            2,
            "",
            "ribbon = true, width = 30 + t * 50, texture = \"cloud.png\", origin = (spawn_time * 120, 0)",
        ),
        (
            "sparks",
            2,
            "burst = { count = 900 }",
            "width = random(0.5, 3), blend = add, origin = arc(0, tau) * rand * 70",
        ),
        (
            "aligned",
            3,
            "",
            "align = velocity, width = 5, height = 30, anchor = (0.5, 0), emissive = (0.2, 0.6, 0)",
        ),
        ("trail", 3, "", "size_unit = world, width = 5, shape = circle, trail = 0.5, force = (0, -150, 0)"),
        ("orbit", 3, "", "size_unit = world, width = 9, shape = soft, trail = 0.5, x = sin(life * 9) * 30"),
        ("boxed", 3, boxed, "width = 14"),
        (
            "facing",
            3,
            "",
            "size_unit = world, width = 14, facing = shell(1), rotation = life, shape = circle",
        ),
        (
            "upright",
            3,
            "",
            "align = upright, width = 12, height = 30, anchor = (0.2, 0), rotation = 0.3, lit = true",
        ),
        ("smoke", 3, "", "width = 50, shape = soft, lit = true, intensity = 1.5"),
        (
            "cut-out",
            3,
            "",
            "rotation = shell(3), width = 30, texture = \"leaf.png\", filter = nearest, blend = opaque",
        ),
        (
            "mesh",
            3,
            "",
            "mesh = cone, width = 25, align = velocity, texture = \"puff.png\", emissive = (0, t, 0)",
        ),
        (
            "paint",
            2,
            "",
            "width = 50, paint = image(\"leaf.png\", uv + life) * smoothstep(t - 0.3, t + 0.3, noise(uv * 3 + rand) + 0.5)",
        ),
        ("painted-clip", 2, clip, "width = 40, paint = (uv.x, uv.y, t, 1)"),
        (
            "painted-ball",
            3,
            "",
            "mesh = ball, width = 30, paint = (0.5 + sin(uv.x * tau * 2) / 2, uv.y, t, 1)",
        ),
        ("tube", 3, "", "ribbon = true, width = 20, lit = true, origin = (spawn_time * 900, 0, 0)"),
    ];
    let compared = assert_alike(cases.map(|(name, dimensions, block, look)| {
        let velocity = if dimensions == 2 { "arc(0, tau) * rand2 * 70" } else { "sphere(70)" };
        let profile = format!("velocity = {velocity}, color = (1, rand, 0.3, 0.8), {look}");
        (name.into(), effect(dimensions, &format!("spawn_rate = 25\n{block}"), &profile))
    }));
    assert_eq!(compared, cases.len());
}
