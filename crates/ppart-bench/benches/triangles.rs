//! What it costs to turn each gallery effect into triangles, when it is 100 and 500 pixels across.

use std::time::Instant;

use ppart::{
    Asset, Dimension, Playing,
    triangles::{Camera, Images, Triangles},
};

fn main() {
    println!("{:18}{:>10}{:>22}{:>22}", "", "particles", "µs, vertices at 100", "at 500");
    for entry in ppart_gallery::GALLERY {
        let asset =
            Asset::load(format!("{}/../../examples/gallery/{}", env!("CARGO_MANIFEST_DIR"), entry.file))
                .unwrap();
        let (images, mut playing) = (Images::load(asset.looks()).unwrap(), asset.play().unwrap());
        let loops = playing.emitters().any(|(_, emitter)| emitter.settings().looping);
        playing.seek(if loops { 2.3 } else { 0.3 }).unwrap();
        let particles: usize = playing.frames().map(|frame| frame.instances.len()).sum();
        print!("{:18}{particles:>10}", entry.name);
        let extent = playing
            .bounds(if playing.dimension() == Dimension::Two { 1.0 } else { 0.0 })
            .map_or(1.0, |bounds| (bounds.max - bounds.min).max_element());
        for pixels in [100.0, 500.0] {
            let (micros, vertices) = cost(&playing, &images, &Camera::flat(pixels / extent));
            print!("{micros:>14.1}{vertices:>8}");
        }
        println!();
    }
}

/// The fastest of many frames in microseconds, and its vertices.
fn cost(playing: &Playing, images: &Images, camera: &Camera) -> (f64, usize) {
    let mut triangles = Triangles::new();
    let frame = |_| {
        let started = Instant::now();
        triangles.clear();
        triangles.add(playing.frames(), images, camera).unwrap();
        started.elapsed().as_secs_f64() * 1e6
    };
    ((0..100).map(frame).fold(f64::INFINITY, f64::min), triangles.vertices().len())
}
