//! A warm frame of triangles allocates nothing. The count is the whole process's, so this runs without the test harness's threads.

use std::alloc::System;

use ppart::{
    Asset,
    triangles::{Camera, Images, Triangles},
};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

fn main() {
    let (mut triangles, camera) = (Triangles::new(), Camera::flat(50.0));
    for entry in ppart_gallery::GALLERY {
        let asset =
            Asset::load(format!("{}/../../examples/gallery/{}", env!("CARGO_MANIFEST_DIR"), entry.file))
                .unwrap();
        let (images, mut playing) = (Images::load(asset.looks()).unwrap(), asset.play().unwrap());
        let mut allocations_of_a_run = || {
            playing.restart();
            let (mut allocations, mut indices) = (0, 0);
            for _ in 0..20 {
                playing.advance(0.1).unwrap();
                let region = Region::new(ALLOCATOR);
                triangles.clear();
                triangles.add(playing.frames(), &images, &camera).unwrap();
                indices += triangles.batches().map(|batch| batch.indices.len()).sum::<usize>();
                allocations += region.change().allocations + region.change().reallocations;
            }
            assert!(indices > 0, "{} drew nothing", entry.name);
            allocations
        };
        allocations_of_a_run();
        assert_eq!(allocations_of_a_run(), 0, "{}", entry.name);
    }
}
