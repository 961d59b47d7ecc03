//! How triangles are cut into batches, and what is refused.

use ppart::{
    Blend, Dimension, Frame, Instance, Look, Mesh, MeshVertex, Style,
    glam::Mat4,
    triangles::{Batch, Camera, Images, TriangleError, Triangles, unsupported_keys},
};
use proptest::prelude::*;

use crate::{burst, images_of, triangles_of};

fn assert_sound(triangles: &Triangles) {
    for batch in triangles.batches() {
        assert!((1..=Batch::MAX_VERTICES).contains(&batch.vertices.len()));
        assert!((3..=Batch::MAX_INDICES).contains(&batch.indices.len()) && batch.indices.len() % 3 == 0);
        assert!(batch.indices.iter().all(|&index| usize::from(index) < batch.vertices.len()));
        assert_eq!(triangles.vertices()[batch.first_vertex..].as_ptr(), batch.vertices.as_ptr());
        assert_eq!(triangles.indices()[batch.first_index..].as_ptr(), batch.indices.as_ptr());
    }
    assert!(bytemuck::cast_slice::<_, f32>(triangles.vertices()).iter().all(|number| number.is_finite()));
}

#[test]
fn effects_that_look_alike_share_a_batch_and_solids_come_first() {
    let mut triangles = Triangles::new();
    for keys in ["texture = \"puff.png\"", "texture = \"puff.png\", width = 9", "blend = add", "mesh = cube"]
    {
        let playing = burst(3, 2, keys);
        triangles.add(playing.frames(), &images_of(&playing), &Camera::flat(1.0)).unwrap();
    }
    let found: Vec<_> =
        triangles.batches().map(|batch| (batch.blend, batch.writes_depth, batch.indices.len())).collect();
    assert_eq!(found, [(Blend::Opaque, true, 72), (Blend::Alpha, false, 24), (Blend::Add, false, 12)]);
    assert_sound(&triangles);
}

#[test]
fn an_images_id_follows_its_pixels_and_its_sampling() {
    let id = |keys: &str| {
        let playing = burst(3, 1, keys);
        let id = triangles_of(&playing, &Camera::flat(1.0)).batches().next().unwrap().image.id();
        assert!(images_of(&playing).iter().any(|image| image.id() == id) && id as f64 as u64 == id);
        id
    };
    let puff = "texture = \"puff.png\"";
    assert_eq!(id(puff), id("texture = \"../gallery/puff.png\", blend = add"));
    let others = [
        "texture = \"leaf.png\"",
        "texture = \"puff.png\", filter = nearest",
        "texture = \"puff.png\", mesh = ball",
        "shape = soft",
    ];
    assert!(others.iter().all(|keys| id(keys) != id(puff)));
}

#[test]
fn a_crowd_and_a_large_mesh_are_cut_to_fit_16_bit_indices() {
    let crowd = triangles_of(&burst(2, 40_000, "width = 2"), &Camera::flat(1.0));
    assert_eq!((crowd.batches().count(), crowd.indices().len()), (3, 6 * 40_000));
    assert_sound(&crowd);

    let corners = 3 * Mesh::MAX_TRIANGLES as u32;
    let vertex = |index| MeshVertex { position: [index as f32, 0.0, 0.0], normal: [0.0; 3], uv: [0.0; 2] };
    let mesh = Mesh::new((0..corners).map(vertex).collect(), (0..corners).rev().collect());
    let (playing, mut triangles) = (burst(3, 1, "mesh = cube, width = 1"), Triangles::new());
    let mut frame = playing.frames().next().unwrap();
    let mut look = frame.style.look.clone();
    look.mesh = mesh.map(Into::into);
    frame.style.look = &look;
    triangles.add([frame], &Images::default(), &Camera::flat(1.0)).unwrap();
    assert_sound(&triangles);
    let places = triangles
        .batches()
        .flat_map(|batch| batch.indices.iter().map(move |&index| batch.vertices[usize::from(index)]));
    assert!(places.map(|vertex| vertex.position[0] as u32).eq((0..corners).rev()));
}

#[test]
fn too_many_triangles_are_refused_and_clearing_makes_room() {
    let vertex = MeshVertex { position: [0.0; 3], normal: [0.0; 3], uv: [0.0; 2] };
    let mut look = Look::default();
    look.mesh = Mesh::new(vec![vertex], vec![0; 3 * Mesh::MAX_TRIANGLES]).map(Into::into);
    let instances = vec![Instance { color: [255; 4], ..Instance::default() }; 1_000_000];
    let frame = Frame::new(Style::new(&look, Dimension::Three), &instances);
    let (mut triangles, camera) = (Triangles::new(), Camera::flat(1.0));
    assert!(matches!(triangles.add([frame], &Images::default(), &camera), Err(TriangleError::TooMany)));
    assert_eq!(triangles.batches().count(), Triangles::MAX_INDICES / Batch::MAX_INDICES);
    triangles.clear();

    // Meshes that come to nothing count too, or a million of them would take minutes.
    let (mut unseen, axes) = (look.clone(), vec![f32::NAN; 9 * instances.len()]);
    unseen.extras.axes = 3;
    let mut overflowed = Frame::new(Style::new(&unseen, Dimension::Three), &instances);
    overflowed.channels.extras = &axes;
    let outcome = triangles.add([overflowed], &Images::default(), &camera);
    assert!(matches!(outcome, Err(TriangleError::TooMany)) && triangles.indices().is_empty());

    triangles.clear();
    triangles.add([frame.with_instances(&instances[..1])], &Images::default(), &camera).unwrap();
}

#[test]
fn it_names_the_keys_that_it_cannot_carry() {
    let keys = |profile| unsupported_keys(burst(3, 1, profile).asset().looks());
    assert_eq!(keys("paint = image(\"leaf.png\", uv), soft_depth = 1"), ["paint", "soft_depth"]);
    assert!(keys("mesh = cube, trail = 1").is_empty());
}

#[test]
fn images_of_another_file_and_a_camera_that_sees_nothing_are_errors() {
    let (playing, mut triangles) = (burst(2, 1, "texture = \"leaf.png\""), Triangles::new());
    let error =
        triangles.add(playing.frames(), &Images::default(), &Camera::flat(1.0)).unwrap_err().to_string();
    assert!(
        error.contains("leaf.png") && error.contains("load them for the file that is playing"),
        "{error}"
    );
    let error = Images::load_with(playing.asset().looks(), |_| Ok(b"GIF89a".into())).unwrap_err().to_string();
    assert!(error.contains("leaf.png") && error.contains("only PNG and JPEG"), "{error}");
    for camera in [
        Camera::flat(0.0),
        Camera::flat(1.0).pixel_scale(f32::NAN),
        Camera::new(Mat4::ZERO, Mat4::IDENTITY, 100.0),
        Camera::new(Mat4::IDENTITY, Mat4::NAN, 100.0),
    ] {
        assert!(matches!(
            triangles.add(playing.frames(), &images_of(&playing), &camera),
            Err(TriangleError::Camera)
        ));
    }
}

fn any_number() -> impl Strategy<Value = f32> {
    prop_oneof![6 => -9.0_f32..9.0, 1 => Just(0.0), 1 => Just(f32::MAX), 1 => proptest::num::f32::ANY]
}

#[test]
fn any_frame_gives_sound_triangles() {
    let looks = [
        (2, "trail = 1, core = #ffffff"),
        (2, "ribbon = true, texture = \"leaf.png\", frames = (2, 1), frame = life, frame_blend = true"),
        (3, "ribbon = true, lit = true, facing = (0, 1, 0)"),
        (3, "trail = 1, align = velocity, lit = true"),
        (3, "mesh = cube, intensity = 1 + t"),
        (2, "ribbon = true, paint = image(\"leaf.png\", uv * life) / uv.x"),
    ];
    let looks = looks
        .map(|(dimensions, keys)| burst(dimensions, 3, keys))
        .map(|playing| (images_of(&playing), playing));
    let camera = Camera::new(Mat4::IDENTITY, Mat4::perspective_rh(1.0, 1.0, 0.1, 9.0), 500.0);
    proptest!(|(look in 0..looks.len(), numbers in prop::collection::vec(any_number(), 24..120), cell: u32, is_clipped: bool)| {
        let instance = |&[x, y, z, width, height, rotation]: &[f32; 6]| {
            Instance { position: [x, y, z], width, height, rotation, color: [200; 4], frame: cell }
        };
        let instances: Vec<Instance> = numbers.as_chunks().0.iter().map(instance).collect();
        let (images, playing) = &looks[look];
        let mut frame = playing.frames().next().unwrap().with_instances(&instances);
        frame.channels.trails = numbers[1..].as_chunks().0;
        frame.channels.velocities = numbers[2..].as_chunks().0;
        frame.channels.extras = &numbers[3..];
        frame.channels.along = &numbers[20..];
        frame.style.clip = is_clipped.then(|| ppart::Bounds::new([-3.0; 3].into(), [4.0, f32::INFINITY, 4.0].into()));
        let mut triangles = Triangles::new();
        triangles.add([frame], images, &camera).unwrap();
        assert_sound(&triangles);
    });
}

#[test]
fn paint_is_cut_finely_enough_for_its_size_and_within_a_budget() {
    let vertices = |count, zoom| {
        triangles_of(&burst(2, count, "width = 30, paint = uv.x"), &Camera::flat(zoom)).vertices().len()
    };
    // Two triangles, whose sides are cut into 15.
    assert_eq!(vertices(1, 0.99), 2 * 136);
    assert!(vertices(1, 1e6) < 20_000 && vertices(200, 1e6) < 25_000);

    let (playing, other) = (burst(2, 1, "paint = uv.x"), burst(2, 1, "paint = uv.y"));
    let outcome = Triangles::new().add(playing.frames(), &images_of(&other), &Camera::flat(1.0));
    assert!(matches!(outcome, Err(TriangleError::Paint)));
}
