//! Images, their cells, and the errors for those that cannot be used.

use std::{
    f32::consts::FRAC_PI_2,
    fs,
    path::{Path, PathBuf},
};

use image::{GrayImage, Luma, Rgb, RgbImage, Rgba, RgbaImage};
use ppart::{Instance, Look, SpriteFrame};
use ppart_raster::Picture;
use tempfile::{TempDir, tempdir};

use crate::stage::*;

/// 16 pixels a side: red and green above, blue and white below.
fn quarters(folder: &TempDir) -> PathBuf {
    let path = folder.path().join("quarters.png");
    RgbImage::from_fn(16, 16, |x, y| Rgb([RED, GREEN, BLUE, WHITE][(y / 8 * 2 + x / 8) as usize]))
        .save(&path)
        .unwrap();
    path
}

fn sheet(path: &Path, rects: &[[f32; 4]]) -> Look {
    look(|look| {
        look.images = vec![path.to_owned()];
        look.frames = rects.iter().map(|&rect| SpriteFrame::new(0, rect)).collect();
    })
}

const WHOLE: [f32; 4] = [0.0, 0.0, 16.0, 16.0];

/// In reading order.
fn corners(picture: &Picture) -> [[u8; 3]; 4] {
    [(-8, 7), (7, 7), (-8, -8), (7, -8)].map(|(x, y)| at(picture, x, y))
}

#[test]
fn a_texture_stands_upright_and_turns_and_flips_with_its_sprite() {
    let folder = tempdir().unwrap();
    let look = sheet(&quarters(&folder), &[WHOLE]);
    let shown = |mirrored, instance| corners(&paint(flat(&look, &[instance]).with_mirror(mirrored)));
    let upright = sprite(16.0, 16.0);
    assert_eq!(shown(false, upright), [RED, GREEN, BLUE, WHITE]);
    assert_eq!(shown(true, upright), [GREEN, RED, WHITE, BLUE]);
    assert_eq!(shown(false, sprite(16.0, -16.0)), [BLUE, WHITE, RED, GREEN]);
    assert_eq!(shown(false, Instance { rotation: FRAC_PI_2, ..upright }), [GREEN, WHITE, RED, BLUE]);
}

#[test]
fn the_particles_colour_multiplies_the_texture() {
    let folder = tempdir().unwrap();
    let instances = [Instance { color: [255, 100, 0, 102], ..sprite(16.0, 16.0) }];
    let picture = paint(flat(&sheet(&quarters(&folder), &[WHOLE]), &instances));
    assert_eq!(corners(&picture), [[102, 0, 0], [0, 40, 0], BLACK, [102, 40, 0]]);
}

#[test]
fn the_cells_of_a_grid_wrap_round_and_never_bleed() {
    let folder = tempdir().unwrap();
    let cells = [[0.0, 0.0], [8.0, 0.0], [0.0, 8.0], [8.0, 8.0]].map(|[x, y]| [x, y, 8.0, 8.0]);
    let look = sheet(&quarters(&folder), &cells);
    for (frame, color) in [(0, RED), (1, GREEN), (2, BLUE), (3, WHITE), (5, GREEN), (u32::MAX, WHITE)] {
        for side in [2.0, 8.0, 60.0] {
            let picture = paint(flat(&look, &[Instance { frame, ..sprite(side, side) }]));
            let pure = picture.pixels().iter().filter(|&&pixel| pixel == color).count();
            assert_eq!(pure as f32, side * side, "frame {frame}");
        }
    }
}

#[test]
fn a_rectangle_of_any_shape_is_stretched_over_the_sprite() {
    let folder = tempdir().unwrap();
    let picture = paint(flat(&sheet(&quarters(&folder), &[[6.0, 10.0, 4.0, 1.0]]), &[sprite(16.0, 16.0)]));
    assert_eq!(corners(&picture), [BLUE, WHITE, BLUE, WHITE]);
}

#[test]
fn frames_can_come_from_several_images_png_or_jpeg() {
    let folder = tempdir().unwrap();
    let jpeg = folder.path().join("orange.jpg");
    RgbImage::from_pixel(16, 16, Rgb([240, 130, 20])).save(&jpeg).unwrap();
    // The content tells the format, whatever the name says.
    let misnamed = jpeg.with_extension("png");
    fs::rename(jpeg, &misnamed).unwrap();
    let look = look(|look| {
        look.images = vec![quarters(&folder), misnamed];
        look.frames = vec![SpriteFrame::new(0, WHOLE), SpriteFrame::new(1, WHOLE)];
    });
    let top_left = |frame| corners(&paint(flat(&look, &[Instance { frame, ..sprite(16.0, 16.0) }])))[0];
    assert_eq!(top_left(0), RED);
    assert_near(top_left(1), [240, 130, 20], 3);
}

#[test]
fn the_colour_of_clear_pixels_leaves_no_fringe() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("half.png");
    RgbaImage::from_fn(16, 16, |x, _| Rgba(if x < 8 { [255, 0, 0, 255] } else { [0, 255, 0, 0] }))
        .save(&path)
        .unwrap();
    let picture = paint(flat(&sheet(&path, &[WHOLE]), &[sprite(60.0, 60.0)]));
    assert_eq!((at(&picture, -20, 0), at(&picture, 20, 0)), (RED, BLACK));
    assert!(picture.pixels().iter().all(|pixel| pixel[1] == 0));
}

#[test]
fn a_long_strip_of_fine_detail_shrinks_to_its_mean() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("stripes.png");
    GrayImage::from_fn(8000, 2, |x, _| Luma([if x % 2 == 0 { 0 } else { 200 }])).save(&path).unwrap();
    let picture = paint(flat(&sheet(&path, &[[0.0, 0.0, 8000.0, 2.0]]), &[sprite(14.0, 14.0)]));
    (-7..7).for_each(|x| assert_near(at(&picture, x, 0), [100; 3], 1));
}

fn error(look: &Look) -> String {
    paint_on(BLACK, &[flat(look, &[])]).unwrap_err().to_string()
}

#[test]
fn an_unusable_image_is_named_with_the_reason() {
    let folder = tempdir().unwrap();
    let file = |name: &str, bytes: &[u8]| {
        let path = folder.path().join(name);
        fs::write(&path, bytes).unwrap();
        path
    };
    let png = fs::read(quarters(&folder)).unwrap();
    let huge = folder.path().join("huge.png");
    GrayImage::new(4097, 4096).save(&huge).unwrap();
    for (path, reason) in [
        (folder.path().join("missing.png"), "os error 2"),
        (folder.path().to_owned(), "it is not a file"),
        (file("moving.gif", b"GIF89a"), "only PNG and JPEG are read"),
        (file("words.png", b"not a picture"), "only PNG and JPEG"),
        (file("cut.png", &png[..png.len() / 2]), "end of file"),
        (file("empty.jpg", b""), "only PNG and JPEG"),
        (huge, "4097x4096"),
    ] {
        let message = error(&sheet(&path, &[WHOLE]));
        assert!(message.contains(path.to_str().unwrap()) && message.contains(reason), "{message}");
    }
}

#[test]
fn a_frame_must_show_part_of_an_image() {
    let folder = tempdir().unwrap();
    let path = quarters(&folder);
    for rect in [[16.0, 0.0, 8.0, 8.0], [0.0, 0.0, 0.0, 8.0], [-9.0, 0.0, 8.0, 8.0], [f32::NAN; 4]] {
        assert!(error(&sheet(&path, &[rect])).contains("holds none of its pixels"), "{rect:?}");
    }
    assert!(error(&look(|look| look.frames = vec![SpriteFrame::new(3, WHOLE)])).contains("image 3"));
}
