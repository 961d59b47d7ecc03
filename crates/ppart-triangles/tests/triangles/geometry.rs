//! Places, sizes and colours that can be worked out on paper.

use std::f32::consts::FRAC_PI_2;

use ppart::{
    Lighting, PointLight,
    glam::{Mat4, Vec2, Vec3, Vec4},
    triangles::{Camera, Images, Triangles, Vertex},
};

use crate::{burst, effect, triangles_of};

/// At the origin, looking along -Z with a quarter turn of view. One unit at a distance of 1 takes 100 pixels.
fn perspective() -> Camera {
    Camera::new(Mat4::IDENTITY, Mat4::perspective_rh(FRAC_PI_2, 2.0, 0.1, 100.0), 200.0)
}

#[track_caller]
fn assert_corners(triangles: &Triangles, wanted: [[f32; 3]; 4]) {
    let found: Vec<Vec3> = triangles.vertices().iter().map(|vertex| vertex.position.into()).collect();
    let is_near = |(found, wanted): (&Vec3, [f32; 3])| found.abs_diff_eq(wanted.into(), 1e-4);
    assert!(found.len() == 4 && found.iter().zip(wanted).all(is_near), "{found:?}");
}

fn square(middle: [f32; 3], half: f32) -> [[f32; 3]; 4] {
    [[-half, -half], [half, -half], [-half, half], [half, half]]
        .map(|[x, y]| [middle[0] + x, middle[1] + y, middle[2]])
}

#[test]
fn sizes_in_pixels_grow_with_distance_and_sizes_in_the_world_do_not() {
    let sprite = |keys: &str, camera| triangles_of(&burst(3, 1, keys), &camera);
    assert_corners(&sprite("origin = (1, 0, -5), width = 20", perspective()), square([1.0, 0.0, -5.0], 0.5));
    assert_corners(
        &sprite("z = -10, width = 20", perspective().pixel_scale(2.0)),
        square([0.0, 0.0, -10.0], 2.0),
    );
    assert_corners(
        &sprite("z = -10, width = 3, size_unit = world", perspective()),
        square([0.0, 0.0, -10.0], 1.5),
    );
    assert!(sprite("z = 10, width = 20", perspective()).vertices().is_empty());
}

#[test]
fn every_convention_for_a_projection_gives_the_same_triangles() {
    let playing = burst(
        3,
        9,
        "origin = sphere(1) - (0, 0, 6), width = 20, lit = true, trail = 0.1, velocity = sphere(3)",
    );
    let flip = |x, y, z| Mat4::from_scale(Vec3::new(x, y, z));
    let wanted = triangles_of(&playing, &perspective());
    for (view, projection) in [
        (Mat4::IDENTITY, Mat4::perspective_rh_gl(FRAC_PI_2, 1.0, 1.0, 9.0)),
        (Mat4::IDENTITY, Mat4::perspective_infinite_reverse_rh(FRAC_PI_2, 1.0, 0.1)),
        (Mat4::IDENTITY, flip(1.0, -1.0, 1.0) * Mat4::perspective_rh(FRAC_PI_2, 1.0, 0.1, 9.0)),
        (flip(1.0, 1.0, -1.0), Mat4::perspective_lh(FRAC_PI_2, 1.0, 0.1, 9.0)),
    ] {
        assert_eq!(
            triangles_of(&playing, &Camera::new(view, projection, 200.0)).vertices(),
            wanted.vertices()
        );
    }
}

#[test]
fn a_sprite_points_the_way_that_it_crosses_the_screen() {
    // Flying straight ahead on the right of the view, it moves left on the screen.
    let playing = burst(
        3,
        1,
        "origin = (4, 0, -4), velocity = (0, 0, -10), align = velocity, size_unit = world, width = 2",
    );
    let corners = [[5.0, -1.0, -5.0], [5.0, 1.0, -5.0], [3.0, -1.0, -5.0], [3.0, 1.0, -5.0]];
    assert_corners(&triangles_of(&playing, &perspective()), corners);
}

#[test]
fn a_2d_sprite_lies_at_its_emitters_z_and_follows_the_zoom() {
    let mut playing = effect(2, "spawn_rate = 0.1", "width = 8");
    playing.teleport(Vec3::new(10.0, 0.0, 3.0)).unwrap();
    playing.advance(0.1).unwrap();
    for zoom in [0.5, 4.0] {
        assert_corners(&triangles_of(&playing, &Camera::flat(zoom)), square([10.0, 0.0, 3.0], 4.0));
    }
}

#[test]
fn a_point_is_one_pixel_and_a_speck_is_drawn_that_large_and_fainter() {
    let mut points = effect(3, "spawn_rate = 0.1\nrender_mode = point", "z = -2");
    points.advance(0.1).unwrap();
    assert_corners(&triangles_of(&points, &perspective()), square([0.0, 0.0, -2.0], 0.01));
    let speck = triangles_of(&burst(3, 1, "z = -2, width = 0.5, color = #ffffff"), &perspective());
    assert_corners(&speck, square([0.0, 0.0, -2.0], 0.01));
    assert!((speck.vertices()[0].color[3] - 0.25).abs() < 1e-4);
}

#[test]
fn a_clip_box_leaves_exactly_the_area_inside_it() {
    let block = "spawn_rate = 0.1\nbounds = { min = (-2, -30), max = (30, 1) }\nclip = true";
    let mut playing = effect(2, block, "width = 10, shape = square");
    playing.advance(0.1).unwrap();
    let triangles = triangles_of(&playing, &Camera::flat(1.0));
    let place = |vertex: Vertex| Vec3::from(vertex.position).truncate();
    let area = |corners: &[u16; 3]| {
        let [a, b, c] = corners.map(|index| place(triangles.vertices()[usize::from(index)]));
        (b - a).perp_dot(c - a).abs() / 2.0
    };
    assert!((triangles.indices().as_chunks().0.iter().map(area).sum::<f32>() - 7.0 * 6.0).abs() < 1e-3);
    for &vertex in triangles.vertices() {
        assert!(Vec2::from(vertex.uv).abs_diff_eq(place(vertex) * Vec2::new(0.1, -0.1) + 0.5, 1e-5));
    }
}

#[test]
fn colours_are_premultiplied_and_may_pass_white() {
    let playing = burst(2, 1, "color = (1, 0.4, 0, 0.6), intensity = 5");
    let vertex = triangles_of(&playing, &Camera::flat(1.0)).vertices()[0];
    assert!(Vec4::from(vertex.color).abs_diff_eq(Vec4::new(3.0, 1.2, 0.0, 0.6), 1e-4));
    assert_eq!(vertex.color_bytes(), [255, 102, 0, 153]);
}

#[test]
fn linear_images_and_colours_are_premultiplied_in_linear_light() {
    let (playing, mut triangles) = (burst(2, 1, "color = (1, 0.4, 0, 0.6), shape = soft"), Triangles::new());
    let images = Images::load_linear(playing.asset().looks(), |path| std::fs::read(path)).unwrap();
    triangles.add(playing.frames(), &images, &Camera::flat(1.0)).unwrap();
    assert!(
        Vec4::from(triangles.vertices()[0].color).abs_diff_eq(Vec4::new(0.6, 0.1329 * 0.6, 0.0, 0.6), 1e-4)
    );
    // White at an alpha of a fifth is a fifth of the light, which sRGB writes as 124.
    let batch = triangles.batches().next().unwrap();
    let pixels = batch.image.pixels().as_chunks::<4>().0;
    assert_eq!(pixels.iter().find(|pixel| pixel[3] == 51), Some(&[124, 124, 124, 51]));
}

#[test]
fn a_lamp_lights_the_middle_of_a_quad_by_the_square_of_its_distance() {
    let mut lighting = Lighting::ambient(Vec3::ZERO);
    lighting.points[0] = PointLight { position: Vec3::NEG_Z * 3.0, color: Vec3::X, range: 1e4 };
    let playing = burst(3, 1, "z = -5, lit = true, color = #ffffff");
    let middle = triangles_of(&playing, &perspective().lighting(lighting)).vertices()[4];
    assert!(Vec4::from(middle.color).abs_diff_eq(Vec4::new(0.25_f32.powf(1.0 / 2.2), 0.0, 0.0, 1.0), 1e-4));
}
