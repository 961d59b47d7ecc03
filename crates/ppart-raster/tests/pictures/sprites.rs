//! The keys that shape and colour one untextured sprite.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use ppart::{Align, Blend, Dimension, Instance, Look, Outline, SizeUnit};

use crate::stage::*;

#[test]
fn each_blend_follows_its_formula() {
    let instances = [Instance { color: [255, 100, 0, 102], ..sprite(8.0, 8.0) }];
    for (blend, wanted) in [
        (Blend::Alpha, [162, 100, 30]),
        (Blend::Add, [202, 140, 50]),
        (Blend::Screen, [162, 124, 50]),
        (Blend::Multiply, [100, 76, 30]),
    ] {
        let picture =
            paint_on([100, 100, 50], &[flat(&look(|look| look.blend = blend), &instances)]).unwrap();
        assert_eq!((at(&picture, 0, 0), at(&picture, 4, 0)), (wanted, [100, 100, 50]), "{blend:?}");
    }
}

#[test]
fn light_too_faint_for_a_byte_adds_up() {
    let instances = [Instance { color: [51, 51, 51, 1], ..sprite(8.0, 8.0) }; 500];
    assert_eq!(at(&paint(flat(&look(|look| look.blend = Blend::Add), &instances)), 0, 0), [100; 3]);
}

#[test]
fn emissive_adds_to_the_colour() {
    let look = look(|look| look.emissive = [0.2, 0.0, 0.6]);
    let instances = [Instance { color: [100, 100, 100, 255], ..sprite(8.0, 8.0) }];
    assert_eq!(at(&paint(deep(&look, &instances)), 0, 0), [151, 100, 253]);
}

#[test]
fn a_square_fills_its_width_and_height_where_y_points_up() {
    let picture =
        paint(flat(&Look::default(), &[Instance { position: [5.0, 10.0, 0.0], ..sprite(20.0, 6.0) }]));
    assert_eq!((extent(&picture), area(&picture)), (Some([-5, 7, 15, 13]), 120.0));
}

#[test]
fn a_circle_is_the_ellipse_in_its_rectangle() {
    let picture = paint(flat(&look(|look| look.shape = Outline::Circle), &[sprite(40.0, 20.0)]));
    assert_eq!(extent(&picture), Some([-20, -10, 20, 10]));
    assert_eq!((at(&picture, 17, 0), at(&picture, 17, 8)), (WHITE, BLACK));
    assert!((area(&picture) - f64::from(PI) * 200.0).abs() < 2.0);
}

#[test]
fn a_soft_shape_fades_to_its_edge() {
    let instances = [Instance { position: [0.5, 0.5, 0.0], ..sprite(40.0, 40.0) }];
    let picture = paint(flat(&look(|look| look.shape = Outline::Soft), &instances));
    assert_eq!([0, 10, 15, 20].map(|x| at(&picture, x, 0)[0]), [255, 143, 49, 0]);
}

#[test]
fn a_spark_keeps_its_brightness_as_it_crosses_pixels() {
    for (shape, fill) in [(Outline::Square, 1.0), (Outline::Circle, PI / 4.0), (Outline::Soft, PI / 12.0)] {
        for size in [0.6, 1.0, 2.5] {
            for offset in [0.0, 0.2, 0.5] {
                let spark = Instance { position: [offset, offset, 0.0], rotation: 0.3, ..sprite(size, size) };
                let found = area(&paint(flat(&look(|look| look.shape = shape), &[spark]))) as f32;
                let wanted = fill * size * size;
                assert!(
                    (found / wanted - 1.0).abs() < 0.1,
                    "{shape:?} {size} {offset}: {found}, not {wanted}"
                );
            }
        }
    }
}

#[test]
fn rotation_is_counter_clockwise() {
    let picture = paint(flat(&Look::default(), &[Instance { rotation: FRAC_PI_4, ..sprite(40.0, 4.0) }]));
    assert_eq!((at(&picture, 10, 10), at(&picture, 10, -11)), (WHITE, BLACK));
}

#[test]
fn the_anchor_counts_from_the_bottom_left_and_is_the_pivot() {
    for (anchor, rotation, wanted) in [
        ([0.0, 0.0], 0.0, [0, 0, 20, 10]),
        ([1.0, 1.0], 0.0, [-20, -10, 0, 0]),
        ([0.5, -1.0], 0.0, [-10, 10, 10, 20]),
        ([0.0, 0.0], FRAC_PI_2, [-10, 0, 0, 20]),
    ] {
        let instances = [Instance { rotation, ..sprite(20.0, 10.0) }];
        assert_eq!(extent(&paint(flat(&look(|look| look.anchor = anchor), &instances))), Some(wanted));
    }
}

#[test]
fn mirroring_and_negative_sizes_flip_about_the_anchor() {
    let look = look(|look| look.anchor = [0.0, 0.0]);
    let flipped = |mirrored, instance| extent(&paint(flat(&look, &[instance]).with_mirror(mirrored)));
    assert_eq!(flipped(true, sprite(20.0, 10.0)), Some([-20, 0, 0, 10]));
    assert_eq!(flipped(true, sprite(-20.0, 10.0)), Some([0, 0, 20, 10]));
    assert_eq!(flipped(false, sprite(20.0, -10.0)), Some([0, -10, 20, 0]));
}

#[test]
fn a_core_shares_the_centre_and_takes_the_particles_alpha() {
    let look =
        look(|look| (look.core, look.core_scale, look.anchor) = (Some([0.0, 0.0, 1.0, 1.0]), 0.5, [0.0; 2]));
    let with_alpha =
        |alpha| paint(flat(&look, &[Instance { color: [255, 0, 0, alpha], ..sprite(20.0, 20.0) }]));
    assert_eq!([4, 5, 14, 15].map(|x| at(&with_alpha(255), x, 10)), [RED, BLUE, BLUE, RED]);
    assert_eq!(at(&with_alpha(51), 10, 10), [41, 0, 51]);
}

#[test]
fn cores_lie_over_all_the_particles() {
    let look = look(|look| (look.core, look.core_scale) = (Some([0.0, 0.0, 1.0, 1.0]), 0.25));
    let instances = [sprite(16.0, 16.0), Instance { position: [6.0, 0.0, 0.0], ..sprite(16.0, 16.0) }];
    assert_eq!(at(&paint(flat(&look, &instances)), 0, 0), BLUE);
}

#[test]
fn in_3d_only_world_sizes_follow_the_zoom() {
    let zoom = camera(Dimension::Three).zoom();
    assert!(zoom < 0.9);
    for (unit, side) in [(SizeUnit::Pixels, 20.0), (SizeUnit::World, 20.0 * zoom)] {
        let picture = paint(deep(&look(|look| look.size_unit = unit), &[sprite(20.0, 20.0)]));
        assert!((area(&picture) - side * side).abs() < 0.5, "{unit:?}");
    }
}

#[test]
fn in_3d_an_aligned_sprites_top_points_along_its_velocity() {
    let standing = |align, velocity, rotation| {
        let look = look(|look| (look.align, look.anchor) = (align, [0.5, 0.0]));
        paint(deep(&look, &[Instance { rotation, ..sprite(4.0, 20.0) }]).with_velocities(&[velocity]))
    };
    let (up, down) = (Some([-2, 0, 2, 20]), [0.0, -3.0, 0.0]);
    assert_eq!(extent(&standing(Align::View, down, 0.0)), up);
    assert_eq!(extent(&standing(Align::Velocity, [0.0; 3], 0.0)), up);
    assert_eq!(extent(&standing(Align::Velocity, down, 0.0)), Some([-2, -20, 2, 0]));
    assert_eq!(extent(&standing(Align::Velocity, down, FRAC_PI_2)), Some([0, -2, 20, 2]));

    let velocity = [5.0, 2.0, -3.0];
    let heading = (camera(Dimension::Three).project(velocity) - 32.0).normalize() * 17.0;
    let near_tip = at(&standing(Align::Velocity, velocity, 0.0), heading.x as i32, -heading.y as i32);
    assert_eq!(near_tip, WHITE);
}

#[test]
fn in_2d_the_rotation_already_holds_the_alignment() {
    let look = look(|look| look.align = Align::Velocity);
    let picture = paint(flat(&look, &[sprite(4.0, 20.0)]).with_velocities(&[[1.0, 0.0, 0.0]]));
    assert_eq!(extent(&picture), Some([-2, -10, 2, 10]));
}
