//! What a frame holds for ribbons, oriented particles, meshes and `paint`.

use std::fs;

use ppart::{
    Burst, Compiler, Emitter, EmitterSettings, Profile, Space, Transform,
    glam::{Affine3A, Quat, Vec3},
};

use crate::{assert_near, at, blocks, burst, emitter, player, settings};

/// How many points each strip of a ribbon has.
fn strips(emitter: &Emitter) -> Vec<usize> {
    emitter.frame().channels.along.chunk_by(|_, &next| next > 0.0).map(<[f32]>::len).collect()
}

#[test]
fn a_ribbon_has_a_strip_for_the_steady_births_and_for_each_burst() {
    let settings = settings().spawn_rate(10.0).bursts([Burst::new(3).at(0.12), Burst::new(4).at(0.32)]);
    let mut ribbon = at(emitter("ribbon = true\nlifetime = 5\nx = spawn_time", settings), 0.55);
    assert_eq!(strips(&ribbon), [6, 3, 4]);
    assert_eq!(ribbon.frame().channels.along[..6], [0.0, 0.2, 0.4, 0.6, 0.8, 1.0]);
    assert!(ribbon.instances()[..6].is_sorted_by(|a, b| a.position[0] < b.position[0]));
    ribbon.burst(2);
    ribbon.advance(0.01).unwrap();
    assert_eq!(strips(&ribbon), [6, 3, 4, 2]);
}

#[test]
fn a_ribbon_breaks_at_a_teleport_and_stays_whole_through_moves_shifts_and_reloads() {
    let text = "ribbon = true\nlifetime = 5";
    let mut ribbon = at(emitter(text, settings().spawn_rate(10.0)), 0.25);
    ribbon.move_to(Vec3::X).unwrap();
    ribbon.advance(0.2).unwrap();
    ribbon.shift_origin(Vec3::Y).unwrap();
    ribbon.set_profile(&format!("{text}\ncolor = #ff0000").parse().unwrap()).unwrap();
    ribbon.advance(0.2).unwrap();
    assert_eq!(strips(&ribbon), [7]);
    ribbon.teleport(Vec3::Z * 50.0).unwrap();
    ribbon.advance(0.3).unwrap();
    assert_eq!(strips(&ribbon), [7, 3]);
}

#[test]
fn a_reload_can_turn_a_ribbon_on_and_off() {
    let mut ribbon = at(emitter("lifetime = 5", settings().spawn_rate(10.0)), 0.25);
    for (keys, wanted) in [
        ("ribbon = true", vec![5]),
        ("facing = (0, 1, 0)", vec![]),
        ("ribbon = true\nintensity = t", vec![9]),
    ] {
        ribbon.set_profile(&format!("lifetime = 5\n{keys}").parse().unwrap()).unwrap();
        ribbon.advance(0.2).unwrap();
        assert_eq!(strips(&ribbon), wanted);
    }
}

#[test]
fn each_parent_has_its_own_strip() {
    let parent = "burst = { count = 3 }\nwhile_alive = { emitter = @Tail, rate = 20 }\nprofile = { lifetime = 0.5, velocity = shell(1) }";
    let mut effect =
        player(&blocks("3D", &[("Head", parent), ("Tail", "profile = { ribbon = true, lifetime = 3 }")]));
    effect.seek(1.0).unwrap();
    let tail = effect.emitter("Tail").unwrap();
    assert_eq!(strips(tail), [tail.instances().len() / 3; 3]);
    for strip in tail.instances().chunks(tail.instances().len() / 3) {
        assert!(
            strip
                .windows(2)
                .all(|pair| (Vec3::from(pair[0].position).distance(pair[1].position.into()) - 0.05).abs()
                    < 1e-3)
        );
    }
}

#[test]
fn axes_turn_scale_and_mirror_with_their_emitter_and_stay_in_the_bounds() {
    let (scale, rotation) = (Vec3::new(-2.0, 2.0, 2.0), Quat::from_xyzw(0.5, 0.1, -0.7, 0.5));
    let matrix = Affine3A::from_scale_rotation_translation(scale, rotation, Vec3::Y);
    for keys in [
        "facing = shell(1)\nrotation = life",
        "rotation = shell(2) * life",
        "mesh = cube\nalign = velocity\nscale = (1, 2, 3)",
    ] {
        for space in [Space::World, Space::Local] {
            let text = format!("lifetime = 2\nvelocity = shell(1)\nsize_unit = world\nwidth = 0.5\n{keys}");
            let [plain, mut placed] = [(); 2].map(|()| emitter(&text, burst(20).space(space)));
            placed.teleport(Transform::new(Vec3::Y, rotation).with_scale(scale)).unwrap();
            let forecast = placed.forecast(1.0).bounds.unwrap();
            let (plain, placed) = (at(plain, 0.7), at(placed, 0.7));
            let boxes = [forecast, placed.frame().extent().unwrap().bounds, placed.bounds(1.0).unwrap()];
            for (index, instance) in placed.instances().iter().enumerate() {
                let [before, after @ [x, y, z]] =
                    [&plain, &placed].map(|emitter| emitter.frame().extras(index).axes);
                (0..3)
                    .for_each(|axis| assert_near(after[axis], matrix.transform_vector3(before[axis]), 1e-4));
                let corner = Vec3::from(instance.position) + (x - y + z) * 0.4999;
                assert!(boxes.iter().all(|bounds| bounds.contains(corner)), "{keys}");
            }
        }
    }
}

#[test]
fn a_trail_in_local_space_follows_the_emitter_but_not_its_teleports() {
    let mut comet = emitter("lifetime = 9\ntrail = 0.35", burst(1).space(Space::Local));
    for frame in 0..=60_u8 {
        comet.move_to(Vec3::X * f32::from(frame) / 6.0).unwrap();
        comet.advance(if frame == 0 { 0.0 } else { 1.0 / 60.0 }).unwrap();
    }
    assert_near(comet.trails()[5].into(), [6.0, 0.0, 0.0], 0.01);
    comet.teleport(Vec3::new(10.0, 50.0, 0.0)).unwrap();
    comet.advance(0.01).unwrap();
    assert!(comet.trails().iter().all(|point| (point[1] - 50.0).abs() < 1e-3));
}

#[test]
fn paint_is_handed_only_what_its_pixels_read() {
    let handed =
        |paint: &str| emitter(&format!("paint = {paint}"), EmitterSettings::default()).look().extras.paint;
    assert_eq!(
        ["uv.x * sin(2)", "uv.x * (sin(t * 9) + noise(rand))", "uv.x * t + uv.y * t + rand"].map(handed),
        [0, 1, 2]
    );
}

#[test]
fn files_that_had_the_new_names_for_their_own_keep_them() {
    let text = "param image = 2\nlet uv = image * 3\nlet intensity = uv + 1\nx = intensity";
    assert_eq!(at(emitter(text, burst(1)), 0.1).instances()[0].position[0], 7.0);
}

/// One right triangle with sides of 4 and 2, under a node that moves it along X by 4.
const TRIANGLE: &str = r#"{"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[{"children":[1],"translation":[4,0,0]},{"mesh":0}],
"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],"buffers":[{"byteLength":36,"uri":"my%20data.bin"}],"bufferViews":[{"buffer":0,"byteLength":36}],
"accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3","min":[0,0,0],"max":[4,2,0]}]}"#;

fn load_mesh(name: &str, bytes: &[u8]) -> Result<Profile, ppart::Error> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), bytes).unwrap();
    fs::write(
        folder.path().join("my data.bin"),
        bytemuck::cast_slice(&[0.0_f32, 0.0, 0.0, 4.0, 0.0, 0.0, 0.0, 2.0, 0.0]),
    )
    .unwrap();
    Compiler::new().compile(folder.path().join("a.ppart"), format!("lifetime = 1\nmesh = \"{name}\""))
}

#[test]
fn a_mesh_file_is_placed_by_its_nodes_and_scaled_to_one_unit() {
    let profile =
        load_mesh("a.gltf", format!("\u{feff}{}", TRIANGLE.replace('\n', "\r\n")).as_bytes()).unwrap();
    let corners: Vec<_> = profile
        .look()
        .mesh
        .as_ref()
        .unwrap()
        .vertices()
        .iter()
        .map(|corner| (corner.position, corner.normal))
        .collect();
    assert_eq!(
        corners,
        [[1.0, 0.0, 0.0], [2.0, 0.0, 0.0], [1.0, 0.5, 0.0]].map(|position| (position, [0.0, 0.0, 1.0]))
    );
    assert!(profile.files().any(|path| path.ends_with("my data.bin")));
}

#[test]
fn a_mesh_that_cannot_be_used_says_why_at_its_line() {
    for (sound, broken, says) in [
        ("my%20data", "gone", "cannot read its buffer `gone.bin`"),
        (r#""count":3"#, r#""count":4"#, "cut short"),
        (r#""count":3"#, r#""count":900000"#, "more than 65536 triangles"),
        (r#""POSITION":0"#, r#""POSITION":7"#, "an accessor that it does not have"),
        (r#"{"mesh":0}"#, r#"{"children":[0]}"#, "form a loop"),
        (r#"{"mesh":0}"#, "{}", "no triangles"),
        (
            r#"{"asset""#,
            r#"{"extensionsRequired":["KHR_draco_mesh_compression"],"asset""#,
            "without compression",
        ),
        ("{", "solid ", "not a sound glTF 2 file"),
    ] {
        let error =
            format!("{:?}", load_mesh("a.gltf", TRIANGLE.replacen(sound, broken, 1).as_bytes()).unwrap_err());
        assert!(error.contains(says) && error.contains("a.ppart:2:"), "{error}");
    }
}

#[test]
fn no_damage_to_a_mesh_panics() {
    let rock = include_bytes!("../../../../examples/gallery/rock.glb");
    let read =
        |bytes: &[u8]| ppart_asset::mesh::read_gltf(bytes, |_| Err(String::new())).map(|model| model.mesh);
    assert_eq!(read(rock).unwrap().indices().len(), 60);
    for at in 0..rock.len() {
        assert!(read(&rock[..at]).is_err());
        for byte in [0, 1, b'0', b'1', b'9', b'-', 255] {
            let mut bytes = rock.to_vec();
            bytes[at] = byte;
            assert!(read(&bytes).map_or_else(|cause| !cause.is_empty(), |mesh| mesh.reach().is_finite()));
        }
    }
}

#[test]
fn the_table_of_a_frame_has_each_particles_axes_and_light() {
    let text =
        "lifetime = 1\nsize_unit = world\nwidth = 2\nfacing = (0, 1, 0)\nintensity = 1 + burst_index + t";
    let table = at(emitter(text, burst(2)), 0.5).snapshot();
    let ends = Vec::from_iter(table.lines().skip(1).map(|line| line.split_once(" | ").unwrap().1));
    let axes = " 2.000  0.000  0.000  0.000  0.000 -2.000";
    assert_eq!(ends, ["axes | intensity", &format!("{axes} |  1.500"), &format!("{axes} |  2.500")]);
}

#[test]
fn a_turn_keeps_its_angle_and_its_lengths_over_many_revolutions() {
    let text = "lifetime = 1\nmesh = cube\nwidth = 1\nrotation = (0, 0, burst_index * 0.0625)";
    let cubes = at(emitter(text, burst(600)), 0.5);
    for index in 0..600 {
        let (angle, [x, y, z]) = (index as f32 * 0.0625, cubes.frame().extras(index).axes);
        let error = 3e-6 + 2e-7 * angle;
        assert!(x.abs_diff_eq(Vec3::new(angle.cos(), angle.sin(), 0.0), error), "{angle}: {x}");
        assert!((y.length() - 1.0).abs() < 3e-6 && z.abs_diff_eq(Vec3::Z, 1e-6), "{angle}: {y} {z}");
    }
}

#[test]
fn a_turn_is_the_same_however_its_vector_is_written() {
    let vector = Vec3::new(1.0, -2.0, 0.5);
    for (written, turn) in [
        ("(1, -2, 0.5) * life * 6", vector * 3.0),
        ("-4 * (life * (1, -2, 0.5))", vector * -2.0),
        ("(1, -2, 0.5) * life / 0.25", vector * 2.0),
        ("(1, -2, 0.5) * life + (0, 1, 0)", vector * 0.5 + Vec3::Y),
        ("(1, -2, 0.5) * (life - 0.5)", Vec3::ZERO),
        ("(0, 0, 0) * life", Vec3::ZERO),
    ] {
        let text = format!("lifetime = 1\nmesh = cube\nwidth = 1\nscale = (2, -3, 4)\nrotation = {written}");
        let cube = at(emitter(&text, settings().spawn_rate(0.1)), 0.5);
        let wanted =
            [Vec3::X * 2.0, Vec3::Y * -3.0, Vec3::Z * 4.0].map(|axis| Quat::from_scaled_axis(turn) * axis);
        let found = cube.frame().extras(0).axes;
        assert!(
            found.iter().zip(wanted).all(|(found, wanted)| found.abs_diff_eq(wanted, 1e-4)),
            "{written}: {found:?}"
        );
    }
}
