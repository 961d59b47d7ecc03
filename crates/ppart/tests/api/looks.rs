//! Frame keys, draw keys, draw order and bounds.

use ppart::{Align, Blend, Outline, SizeUnit, Sort, glam::Vec2};

use crate::*;

/// A profile of this name can use the gallery's images.
const IN_GALLERY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/gallery/test.ppart");

fn textured(text: &str) -> Profile {
    Compiler::new().compile(IN_GALLERY, text).unwrap()
}

#[test]
fn frame_keys_reach_the_instance() {
    let text = "lifetime = 2\ncolor = (1, t, 0)\nalpha = 0.5\nwidth = 0.25\nheight = 4 * t\nscale = (2, 3)\nrotation = life\nframe = life * 3.5";
    let instance = at(emitter(text, burst(1)), 1.0).instances()[0];
    assert_eq!((instance.color, instance.width, instance.height), ([255, 128, 0, 128], 0.5, 6.0));
    assert_eq!((instance.rotation, instance.frame), (1.0, 3));
}

#[test]
fn draw_keys_reach_the_look() {
    let profile = textured(
        "blend = screen\nshape = soft\nanchor = (0.5, 0)\ncore = #ff0000\ncore_scale = 0.25\nsize_unit = world\nalign = velocity\ntrail = 0.5",
    );
    let look = profile.look();
    assert_eq!(
        (look.blend, look.shape, look.size_unit, look.align),
        (Blend::Screen, Outline::Soft, SizeUnit::World, Align::Velocity)
    );
    assert_eq!(
        (look.anchor, look.core, look.core_scale, look.trail),
        ([0.5, 0.0], Some([1.0, 0.0, 0.0, 1.0]), 0.25, 0.5)
    );
}

#[test]
fn a_sprite_is_white_and_has_its_cells_shape() {
    let profile = textured(
        "texture = \"leaf.png\"\nframes = [(0, 0, 10, 20), (10, 0, 20, 5)]\nframe = burst_index\nwidth = 8",
    );
    let emitter = at(profile.emitter(burst(3)).unwrap(), 0.3);
    let seen: Vec<_> =
        emitter.instances().iter().map(|sprite| (sprite.frame, sprite.height, sprite.color)).collect();
    assert_eq!(seen, [(0, 16.0, [255; 4]), (1, 2.0, [255; 4]), (0, 16.0, [255; 4])]);
    let listed = textured("frames = [\"leaf.png\", \"puff.png\"]");
    assert!(listed.look().images[1].is_file() && listed.look().frames[1].image == 1);
}

#[test]
fn a_misspelt_image_is_told_its_likely_name() {
    for written in ["Leaf.png", "laef.png", "leaf"] {
        let report = Compiler::new().check(IN_GALLERY, format!("texture = \"{written}\""));
        // Some file systems ignore letter case.
        assert!(
            report.is_empty() && written == "Leaf.png"
                || report.diagnostics()[0].help == "did you mean `leaf.png`?",
            "{report}"
        );
    }
}

#[test]
fn a_trail_follows_the_path_for_its_length() {
    let emitter = at(
        emitter("lifetime = 9\nx = life\ny = life * life\ntrail = 0.5\nalign = velocity", burst(1)),
        2.004,
    );
    assert_near(emitter.velocities()[0].into(), [1.0, 4.008, 0.0], 1e-4);
    let trail = emitter.trails();
    assert!(
        trail.is_sorted_by(|a, b| a[0] > b[0]) && (trail.last().unwrap()[0] - 1.504).abs() < 0.03,
        "{trail:?}"
    );
    assert!(trail.iter().all(|[x, y, _]| (y - x * x).abs() < 0.003), "{trail:?}");
}

#[test]
fn depth_order_is_stable_with_ties_broken_by_id() {
    let mut emitter =
        emitter("lifetime = 1\nz = pick(0, -0, 1, 2)\nx = rand\ntrail = 0.1", settings().sort(Sort::Depth));
    for view in [Vec3::NEG_Z, Vec3::Z, Vec3::NEG_Z] {
        emitter.set_view(view).unwrap();
        emitter.advance(0.4).unwrap();
        let (particles, points) = (particles(&emitter), emitter.trails().len() / emitter.instances().len());
        assert!(particles.is_sorted_by_key(|particle| (-particle.position().dot(view), particle.id)));
        assert!(
            particles
                .iter()
                .zip(emitter.trails().chunks(points))
                .all(|(particle, trail)| trail[0] == particle.instance.position)
        );
    }
}

#[test]
fn bounds_hold_every_corner_and_every_trail() {
    let text = "velocity = disk(200)\nwidth = random(1, 30)\nheight = random(1, 60)\nrotation = random(0, tau)\nanchor = (0.1, 1.5)\ntrail = 0.3";
    for count in [1, 2, 200] {
        let emitter = at(emitter_2d(text, burst(count)), 0.5);
        let corners = emitter.instances().iter().flat_map(|sprite| {
            [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|corner| {
                let offset = (corner - Vec2::new(0.1, 1.5)) * Vec2::new(sprite.width, sprite.height) * 2.0;
                Vec3::from(sprite.position)
                    + Vec2::from_angle(sprite.rotation).rotate(offset * 0.9999).extend(0.0)
            })
        });
        let bounds = emitter.bounds(2.0).unwrap();
        assert!(
            corners
                .chain(emitter.trails().iter().copied().map(Vec3::from))
                .all(|point| bounds.contains(point))
        );
        assert!(bounds.min.distance(bounds.max) < 800.0);
    }
    let ball = at(emitter("size_unit = world\nwidth = 3\nheight = 4", burst(1)), 0.0);
    assert_eq!(ball.bounds(9.0).unwrap().max, Vec3::splat(2.5));
    assert_eq!(at(ball, 5.0).bounds(1.0), None);
}
