//! Births from a picture, a mesh or the game's points, and the game's own world.

use std::{io, path::Path};

use image::{ImageFormat, Rgba, RgbaImage};
use ppart::{
    Asset, Compiler, Hit, Player, Segment, SourcePoint, Transform,
    files::Files,
    glam::{Quat, Vec3},
};

use crate::{assert_near, at, blocks, burst, emitter, particles, player, positions};

/// Four pixels by two. The top left is opaque red, and the bottom right is a third as opaque, in green.
struct Picture;

impl Files for Picture {
    fn read(&self, _: &Path) -> io::Result<Vec<u8>> {
        let (mut image, mut bytes) = (RgbaImage::new(4, 2), io::Cursor::default());
        image[(0, 0)] = Rgba([255, 0, 0, 255]);
        image[(3, 1)] = Rgba([0, 255, 0, 85]);
        image.write_to(&mut bytes, ImageFormat::Png).unwrap();
        Ok(bytes.into_inner())
    }
}

#[test]
fn an_image_gives_points_in_proportion_to_alpha() {
    let text = "source = \"a.png\"\norigin = source_position * 4\ncolor = source_color";
    let Asset::Profile(profile) = Compiler::new().compile_from(&Picture, "a.ppart", text).unwrap() else {
        panic!()
    };
    let emitter = at(profile.emitter(burst(4000)).unwrap(), 0.0);
    let within = |middle: Vec3, color: [u8; 3]| {
        emitter
            .instances()
            .iter()
            .filter(|one| Vec3::from(one.position).abs_diff_eq(middle, 0.501) && one.color[..3] == color)
            .count()
    };
    let (red, green) =
        (within(Vec3::new(-1.5, 0.5, 0.0), [255, 0, 0]), within(Vec3::new(1.5, -0.5, 0.0), [0, 255, 0]));
    assert!(red + green == 4000 && red.abs_diff(3000) < 100, "{red} and {green}");
    let bounds = emitter.forecast(0.0).bounds.unwrap();
    assert!(bounds.min.x <= -2.0 && bounds.max.x >= 2.0 && bounds.max.x < 4.0, "{bounds:?}");
}

#[test]
fn a_mesh_gives_points_evenly_with_their_normals() {
    let places =
        positions(&at(emitter("source = cube\norigin = source_position + source_normal", burst(6000)), 0.0));
    for face in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let count = places.iter().filter(|place| (place.dot(face) - 1.5).abs() < 1e-4).count();
        assert!(count.abs_diff(1000) < 120, "{count} on {face}");
    }
}

#[test]
fn the_game_changes_the_points_and_live_particles_keep_theirs() {
    let mut emitter =
        emitter("source = game\nlifetime = 9\nx = source_position.x + source_position.y * life", burst(0));
    for x in [2.0, 5.0] {
        emitter.set_source(&[SourcePoint::from(Vec3::X * x)]).unwrap();
        emitter.burst(1);
        emitter.advance(0.1).unwrap();
    }
    assert_eq!(positions(&emitter), [Vec3::X * 2.0, Vec3::X * 5.0]);
    assert!(emitter.set_source(&[Vec3::NAN.into()]).is_err());
    assert!(crate::emitter("y = t", burst(1)).set_source(&[Vec3::X.into()]).is_err());
}

/// A world of planes, each through `normal * offset`.
pub fn planes(all: &[(Vec3, f32)]) -> impl FnMut(&[Segment], &mut [Option<Hit>]) {
    move |segments, hits| {
        for (Segment { from, to }, hit) in segments.iter().zip(hits) {
            let met = (0..).zip(all).filter_map(|(id, &(normal, offset))| {
                let (before, after) = (from.dot(normal) - offset, to.dot(normal) - offset);
                (before >= 0.0 && after < 0.0).then(|| Hit {
                    position: from.lerp(*to, before / (before - after)),
                    normal,
                    id,
                })
            });
            *hit = met.min_by(|a, b| a.position.distance(*from).total_cmp(&b.position.distance(*from)));
        }
    }
}

fn dropped(keys: &str) -> Player {
    let keys = format!(
        "burst = {{ count = 40 }}\ngravity = (0, -10, 0)\nevents = true\non_collide = {{ emitter = @B }}\n{keys}\n\
         profile = {{ lifetime = 30, origin = (0, 1, 0), velocity = sphere(6), bounce = 0.5, friction = 0.1 }}"
    );
    player(&blocks("3D", &[("A", &keys), ("B", "profile = { lifetime = 30 }")]))
}

#[test]
fn the_world_bounces_as_a_plane_does_wherever_the_effect_is() {
    let turned = Transform::new(Vec3::new(3.0, 2.0, 0.0), Quat::from_rotation_x(0.5))
        .with_scale(Vec3::new(-2.0, 2.0, 2.0));
    for (space, place) in [("world", Transform::IDENTITY), ("world", turned), ("local", turned)] {
        let [mut plane, mut lent, mut preview, mut alone] =
            ["plane((0, 1, 0), 0)", "world", "world", "world"].map(|collider| {
                let mut player = dropped(&format!("collide = {collider}\nspace = {space}"));
                player.teleport(place).unwrap();
                player
            });
        preview.set_floor(true);
        preview.seek(1.0).unwrap();
        plane.seek(1.0).unwrap();
        alone.seek(2.5).unwrap();
        (0..8).for_each(|_| lent.in_world(&mut planes(&[(Vec3::Y, 0.0)])).advance(0.125).unwrap());
        for other in [&lent, &preview] {
            for name in ["A", "B"] {
                let [expected, got] = [&plane, other].map(|player| positions(player.emitter(name).unwrap()));
                assert!(
                    !got.is_empty() && got.len() == expected.len(),
                    "{name}: {} and {}",
                    got.len(),
                    expected.len()
                );
                got.into_iter().zip(expected).for_each(|(got, expected)| assert_near(got, expected, 0.02));
            }
        }
        assert!(positions(alone.emitter("B").unwrap()).is_empty(), "without a query nothing is hit");
    }
}

#[test]
fn nothing_leaks_out_of_a_corner_and_a_seek_agrees() {
    let room = [(Vec3::Y, 0.0), (Vec3::X, -0.5), (Vec3::NEG_X, -0.5), (Vec3::new(0.0, 0.6, 0.8), 0.0)];
    let [mut stepped, mut sought] = [(); 2].map(|()| dropped("collide = [world, plane((0, 0, -1), -1)]"));
    let mut struck = std::collections::BTreeSet::new();
    for _ in 0..300 {
        stepped.in_world(&mut planes(&room)).advance(0.037).unwrap();
        struck.extend(stepped.events().map(|(_, event)| event.surface));
        for place in positions(stepped.emitter("A").unwrap()) {
            assert!(
                place.z < 1.01 && room.iter().all(|&(normal, offset)| place.dot(normal) > offset - 0.01),
                "{place}"
            );
        }
    }
    assert_eq!(Vec::from_iter(struck), [None, Some(0), Some(1), Some(2), Some(3)]);
    sought.in_world(&mut planes(&room)).seek(stepped.time()).unwrap();
    assert_eq!(particles(stepped.emitter("A").unwrap()), particles(sought.emitter("A").unwrap()));
}

#[test]
fn a_senseless_answer_is_passed_over() {
    let mut player = dropped("collide = world");
    for (position, normal) in [(Vec3::NAN, Vec3::Y), (Vec3::ZERO, Vec3::ZERO), (Vec3::ZERO, Vec3::INFINITY)] {
        let mut world =
            |_: &[Segment], hits: &mut [Option<Hit>]| hits.fill(Some(Hit { position, normal, id: 0 }));
        player.in_world(&mut world).advance(0.2).unwrap();
        assert!(player.events().next().is_none() && positions(player.emitter("A").unwrap()).len() == 40);
    }
}
