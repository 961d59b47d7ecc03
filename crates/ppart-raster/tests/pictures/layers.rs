//! What a layer adds to its sprites: order, trails, clipping and points; and what lies behind it.

use ppart::{Blend, Dimension, Instance, Look, glam::Vec3};
use ppart_raster::Painter;

use crate::stage::*;

#[test]
fn later_instances_and_later_layers_are_on_top() {
    let [red, green, blue] = [(RED, 30.0), (GREEN, 20.0), (BLUE, 10.0)]
        .map(|([r, g, b], side)| Instance { color: [r, g, b, 255], ..sprite(side, side) });
    let look = Look::default();
    let picture = paint_on(BLACK, &[flat(&look, &[red, green]), flat(&look, &[blue])]).unwrap();
    assert_eq!([0, 7, 12].map(|x| at(&picture, x, 0)), [BLUE, GREEN, RED]);
}

#[test]
fn a_trail_fades_and_narrows_in_the_particles_colour() {
    let look = look(|look| (look.trail, look.core) = (1.0, Some([1.0; 4])));
    let instances = [Instance { color: [255, 0, 0, 255], ..sprite(8.0, 8.0) }];
    let picture = paint(flat(&look, &instances).with_trails(&[[-15.0, 0.0, 0.0], [-30.0, 0.0, 0.0]]));
    assert_eq!([0, -8, -23, -31].map(|x| at(&picture, x, 0)), [WHITE, [191, 0, 0], [64, 0, 0], BLACK]);
    assert_eq!((at(&picture, -8, 2), at(&picture, -23, 2)), ([191, 0, 0], BLACK));
}

#[test]
fn a_trails_joints_do_not_show() {
    let (look, instances) = (look(|look| look.blend = Blend::Add), [sprite(8.0, 8.0)]);
    let points: Vec<_> = (1..=10).map(|step| [-3.0 * step as f32, 0.0, 0.0]).collect();
    let [jointed, whole] =
        [&points[..], &points[9..]].map(|trails| paint(flat(&look, &instances).with_trails(trails)));
    for (&found, &wanted) in jointed.pixels().iter().zip(whole.pixels()) {
        assert_near(found, wanted, 1);
    }
}

#[test]
fn each_instance_has_its_own_run_of_trail_points() {
    let instances = [10.0, -10.0].map(|y| Instance { position: [0.0, y, 0.0], ..sprite(4.0, 4.0) });
    let trails = &[[-10.0, 10.0, 0.0], [-20.0, 10.0, 0.0], [10.0, -10.0, 0.0], [20.0, -10.0, 0.0]];
    let picture = paint(flat(&Look::default(), &instances).with_trails(trails));
    let lit = [(-8, 10), (8, 10), (-8, -10), (8, -10)].map(|(x, y)| at(&picture, x, y) != BLACK);
    assert_eq!(lit, [true, false, false, true]);
}

#[test]
fn in_2d_a_clip_cuts_sprites_cores_and_trails() {
    let (look, instances) = (look(|look| look.core = Some([1.0; 4])), [sprite(40.0, 40.0)]);
    let clipped =
        |clip| paint(flat(&look, &instances).with_clip(Some(clip)).with_trails(&[[-30.0, 0.0, 0.0]]));
    assert_eq!(extent(&clipped([[2.0, -3.0, 0.0], [10.0, 7.0, 0.0]])), Some([2, -3, 10, 7]));
    assert_eq!(extent(&clipped([[0.0, 0.0, 0.0], [f32::INFINITY; 3]])), Some([0, 0, 20, 20]));
    assert_eq!(extent(&clipped([[5.0; 3], [-5.0; 3]])), None);
}

#[test]
fn in_3d_a_clip_leaves_out_whole_particles() {
    let instances = [sprite(10.0, 10.0), Instance { position: [0.0, 0.0, 20.0], ..sprite(10.0, 10.0) }];
    let picture = paint(deep(&Look::default(), &instances).with_clip(Some([[-1.0; 3], [1.0; 3]])));
    assert_eq!(extent(&picture), Some([-5, -5, 5, 5]));
}

#[test]
fn a_point_is_one_pixel_with_no_core_or_trail() {
    let look = look(|look| look.core = Some([0.0, 0.0, 1.0, 1.0]));
    let instances = [Instance { position: [3.3, 4.9, 0.0], ..sprite(20.0, 20.0) }];
    let picture = paint(flat(&look, &instances).with_points(true).with_trails(&[[-20.0; 3]]));
    assert_eq!((extent(&picture), at(&picture, 3, 4)), (Some([3, 4, 4, 5]), WHITE));
}

fn painter(blend: Blend) -> Painter {
    Painter::new(camera(Dimension::Two), Vec3::ZERO, [&look(|look| look.blend = blend)]).unwrap()
}

#[test]
fn the_grid_can_be_left_out() {
    let is_plain =
        |painter: Painter| painter.paint(&[]).unwrap().pixels().windows(2).all(|pair| pair[0] == pair[1]);
    assert!(!is_plain(painter(Blend::Alpha)) && is_plain(painter(Blend::Alpha).without_grid()));
}

#[test]
fn an_effect_that_only_darkens_gets_a_light_background() {
    let corner = |blend| painter(blend).paint(&[]).unwrap().pixels()[0][0];
    assert!(corner(Blend::Add) < 50 && corner(Blend::Multiply) > 200);
}
