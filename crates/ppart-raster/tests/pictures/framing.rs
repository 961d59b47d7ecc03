//! The camera that is chosen for an effect.

use ppart::{Dimension, Instance, Look, SizeUnit, glam::Vec3};
use ppart_raster::{Camera, Framing, Painter};

use crate::stage::*;

fn framed(layer: ppart::Frame) -> Camera {
    let mut framing = Framing::new(layer.style.dimension);
    framing.see(&layer);
    framing.camera(200, 200)
}

fn row(count: u16, spacing: f32, side: f32) -> Vec<Instance> {
    (0..count)
        .map(|at| Instance { position: [5000.0 + f32::from(at) * spacing, -70.0, 0.0], ..sprite(side, side) })
        .collect()
}

#[test]
fn an_effect_of_any_scale_fills_the_picture() {
    for dimension in [Dimension::Two, Dimension::Three] {
        for unit in [SizeUnit::Pixels, SizeUnit::World] {
            for spacing in [0.01, 1.0, 100.0] {
                let (look, instances) = (look(|look| look.size_unit = unit), row(20, spacing, 8.0));
                let layer = frame(&look, dimension, &instances);
                let painter = Painter::new(framed(layer), Vec3::ZERO, [&look]).unwrap();
                let picture = painter.without_grid().with_background(BLACK).paint(&[layer]).unwrap();
                let [left, _, right, _] = extent(&picture).unwrap();
                assert!(
                    [-left, right].iter().all(|edge| (89..=92).contains(edge)),
                    "{dimension:?} {unit:?} {spacing}: {left} {right}"
                );
            }
        }
    }
}

#[test]
fn trails_and_anchors_are_given_room() {
    let (look, instances) = (look(|look| look.anchor = [0.0; 2]), [sprite(50.0, 10.0)]);
    let camera = framed(flat(&look, &instances).with_trails(&[[-130.0, 0.0, 0.0]]));
    assert_eq!([-130.0, 50.0].map(|x| camera.project([x, 0.0, 0.0]).x.round()), [10.0, 190.0]);
}

#[test]
fn strays_washes_and_faint_particles_do_not_shrink_the_rest() {
    let (look, crowd) = (Look::default(), row(1000, 0.1, 4.0));
    let alone = framed(flat(&look, &crowd)).zoom();
    for extra in [
        vec![sprite(4.0, 4.0)],
        vec![Instance { width: 1e5, height: 1e5, ..crowd[500] }],
        vec![Instance { color: [255, 255, 255, 3], ..sprite(4.0, 4.0) }; 100],
    ] {
        assert_eq!(framed(flat(&look, &[&crowd[..], &extra].concat())).zoom(), alone);
    }
}

#[test]
fn only_particles_that_show_count() {
    let (look, mut framing) = (Look::default(), Framing::new(Dimension::Two));
    framing
        .see(&flat(&look, &[sprite(0.0, 4.0), Instance { color: [255, 255, 255, 0], ..sprite(4.0, 4.0) }]));
    framing.see(&flat(&look, &[sprite(4.0, 4.0)]).with_clip(Some([[10.0; 3], [20.0; 3]])));
    assert!(framing.is_empty());
    framing.see(&flat(&look, &[sprite(4.0, 4.0)]));
    assert!(!framing.is_empty());
}

#[test]
fn the_view_direction_is_the_one_that_projects_to_nothing() {
    assert_eq!(Framing::new(Dimension::Two).view_direction(), Vec3::NEG_Z);
    let direction = Framing::new(Dimension::Three).view_direction();
    assert!(direction.is_normalized() && direction.y < 0.0 && direction.z < 0.0);
    assert!((camera(Dimension::Three).project(direction * 100.0) - 32.0).length() < 1e-3);
}
