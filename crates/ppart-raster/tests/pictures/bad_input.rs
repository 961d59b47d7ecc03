//! No input makes the painter panic or run for long.

use image::RgbaImage;
use ppart::{Align, Blend, Dimension, Instance, Look, Outline, SizeUnit, SpriteFrame, glam::Vec3};
use ppart_raster::{Framing, Painter, RasterError};
use proptest::{
    array::{uniform2, uniform3, uniform4},
    collection::vec,
    option,
    prelude::*,
    sample::select,
};

use crate::stage::*;

#[test]
fn a_huge_sprite_covers_the_picture() {
    for shape in [Outline::Square, Outline::Circle, Outline::Soft] {
        let instances = [Instance { rotation: 1.0, ..sprite(f32::MAX, f32::MAX) }];
        let picture = paint(flat(&look(|look| look.shape = shape), &instances));
        assert!(picture.pixels().iter().all(|&pixel| pixel == WHITE), "{shape:?}");
    }
}

#[test]
fn an_instance_that_is_not_finite_is_left_out_with_its_trail() {
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        let good = sprite(8.0, 8.0);
        let instances = [
            sprite(bad, 8.0),
            sprite(8.0, bad),
            Instance { rotation: bad, ..good },
            Instance { position: [bad; 3], ..good },
        ];
        assert_eq!(extent(&paint(flat(&Look::default(), &instances).with_trails(&[[20.0; 3]; 4]))), None);
    }
}

#[test]
fn a_frame_that_would_take_too_long_is_refused() {
    let look = Look::default();
    let (sprites, trails) = (vec![sprite(1e6, 1e6); 60_000], [[-30.0; 3], [30.0; 3]].repeat(30_000));
    for layer in [flat(&look, &sprites), flat(&look, &sprites[..1]).with_trails(&trails)] {
        assert!(matches!(paint_on(BLACK, &[layer]), Err(RasterError::TooMuchToPaint { .. })));
    }
}

#[test]
fn a_picture_needs_a_sane_size() {
    for [width, height] in [[0, 10], [10, 4097], [u32::MAX; 2]] {
        let camera = Framing::new(Dimension::Two).camera(width, height);
        assert!(matches!(Painter::new(camera, Vec3::ZERO, []), Err(RasterError::PictureSize { .. })));
    }
}

fn number() -> impl Strategy<Value = f32> + Clone {
    let awkward =
        [0.0, 0.5, 1e-45, 1e-20, 1e9, -1e20, f32::MAX, f32::MIN, f32::INFINITY, f32::NEG_INFINITY, f32::NAN];
    prop_oneof![4 => -40f32..40.0, 1 => select(awkward.to_vec())]
}

prop_compose! {
    fn any_instance()(
        position in uniform3(number()), [width, height, rotation] in uniform3(number()), color: [u8; 4], frame: u32,
    ) -> Instance {
        Instance { position, width, height, rotation, color, frame }
    }
}

prop_compose! {
    fn any_look()(
        blend in select(vec![Blend::Alpha, Blend::Add, Blend::Screen, Blend::Multiply]),
        shape in select(vec![Outline::Square, Outline::Circle, Outline::Soft]),
        size_unit in select(vec![SizeUnit::Pixels, SizeUnit::World]),
        align in select(vec![Align::View, Align::Velocity]),
        rect in option::of(prop_oneof![uniform4(number()), uniform4(0f32..3.0)]),
        anchor in prop_oneof![uniform2(number()), uniform2(0f32..1.0)],
        core in option::of(uniform4(number())), core_scale in number(), emissive in uniform3(number()),
    ) -> Look {
        look(|look| {
            (look.blend, look.shape, look.size_unit, look.align) = (blend, shape, size_unit, align);
            (look.anchor, look.core, look.core_scale, look.emissive) = (anchor, core, core_scale, emissive);
            look.frames.extend(rect.map(|rect| SpriteFrame::new(0, rect)));
        })
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_layer_can_be_framed_and_painted(
        mut look in any_look(),
        dimension in select(vec![Dimension::Two, Dimension::Three]),
        instances in vec(any_instance(), 0..12),
        velocities in vec(uniform3(number()), 0..12),
        trails in vec(uniform3(number()), 0..30),
        clip in option::weighted(0.3, uniform2(uniform3(number()))),
        origin in uniform3(number()),
        [width, height] in uniform2(1u32..40),
        mirrored: bool,
        points in prop::bool::weighted(0.1),
    ) {
        let folder = tempfile::tempdir().unwrap();
        if !look.frames.is_empty() {
            look.images.push(folder.path().join("image.png"));
            RgbaImage::from_pixel(5, 3, [200; 4].into()).save(&look.images[0]).unwrap();
        }
        let layer = frame(&look, dimension, &instances).with_velocities(&velocities).with_trails(&trails).with_clip(clip).with_mirror(mirrored).with_points(points);
        let mut framing = Framing::new(dimension);
        framing.see(&layer);
        let chosen = framing.camera(width, height);
        prop_assert!(chosen.zoom().is_normal() && chosen.project(Vec3::ZERO).is_finite(), "{chosen:?}");
        for camera in [chosen, camera(dimension)] {
            match Painter::new(camera, origin.into(), [&look]) {
                Ok(painter) => prop_assert!(painter.paint(&[layer]).is_ok()),
                Err(error) => prop_assert!(error.to_string().contains("holds none of its pixels"), "{error}"),
            }
        }
    }
}
