//! The files that pictures become, read back by a decoder.

use ppart::{Blend, Instance, Look, Outline};
use ppart_raster::{Animation, Picture, RasterError};

use crate::stage::*;

const BACKGROUND: [u8; 3] = [14, 16, 24];

/// Glows of many colours that circle the middle.
fn glows(frame: u8) -> Picture {
    let look = look(|look| (look.blend, look.shape) = (Blend::Add, Outline::Soft));
    let glow = |index: u8| {
        let (sine, cosine) = (f32::from(index) + f32::from(frame) / 5.0).sin_cos();
        let color = [255 - index * 40, index * 50, 120, 255];
        Instance { position: [cosine * 16.0, sine * 16.0, 0.0], color, ..sprite(24.0, 24.0) }
    };
    paint_on(BACKGROUND, &[flat(&look, &[0, 1, 2, 3, 4].map(glow))]).unwrap()
}

fn encode(pictures: &[Picture], frames_a_second: u32) -> Vec<u8> {
    let mut animation = Animation::new(Vec::new(), [SIDE as u16; 2], frames_a_second, pictures).unwrap();
    pictures.iter().for_each(|picture| animation.push(picture).unwrap());
    animation.finish().unwrap()
}

/// What is on show after each frame, and for how many hundredths of a second.
fn play(bytes: &[u8]) -> Vec<(Vec<[u8; 3]>, u16)> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut screen = vec![GREEN; (SIDE * SIDE) as usize];
    let frames = options.read_info(bytes).unwrap().into_iter().map(Result::unwrap);
    frames
        .map(|frame| {
            for (shown, &[red, green, blue, alpha]) in screen.iter_mut().zip(frame.buffer.as_chunks().0) {
                if alpha > 0 {
                    *shown = [red, green, blue];
                }
            }
            (screen.clone(), frame.delay)
        })
        .collect()
}

#[test]
fn a_png_is_exact() {
    let picture = glows(0);
    let decoded = image::load_from_memory(&picture.encode_png().unwrap()).unwrap().into_rgb8();
    assert_eq!(decoded.as_raw(), picture.pixels().as_flattened());
}

#[test]
fn a_gif_stays_close_to_its_pictures_and_leaves_no_smears() {
    let pictures: Vec<_> = (0..30).map(glows).collect();
    let bytes = encode(&pictures, 30);
    let frames = play(&bytes);
    assert_eq!((frames.len(), frames.iter().map(|(_, delay)| delay).sum::<u16>()), (30, 100));
    for ((screen, _), picture) in frames.iter().zip(&pictures) {
        for (&shown, &wanted) in screen.iter().zip(picture.pixels()) {
            assert_near(shown, wanted, if wanted == BACKGROUND { 0 } else { 48 });
        }
        let errors = screen.as_flattened().iter().zip(picture.pixels().as_flattened());
        let error: usize = errors.map(|(shown, &wanted)| usize::from(shown.abs_diff(wanted))).sum();
        assert!(error < 2 * screen.as_flattened().len(), "{error}");
    }
    assert_eq!(bytes, encode(&pictures, 30));
}

#[test]
fn a_few_pixels_keep_their_colours() {
    let dots = [(RED, -9.5), (GREEN, 0.5), ([250, 200, 90], 9.5)].map(|([red, green, blue], x)| Instance {
        position: [x, 0.5, 0.0],
        color: [red, green, blue, 255],
        ..sprite(1.0, 1.0)
    });
    let pictures = [paint(flat(&Look::default(), &dots))];
    for (&shown, &wanted) in play(&encode(&pictures, 25))[0].0.iter().zip(pictures[0].pixels()) {
        assert_near(shown, wanted, 2);
    }
}

#[test]
fn a_still_picture_neither_flickers_nor_takes_room() {
    let pictures = vec![glows(0); 12];
    let bytes = encode(&pictures, 25);
    // The second frame may mend the first.
    assert!(play(&bytes)[1..].windows(2).all(|pair| pair[0] == pair[1]));
    assert!(bytes.len() - encode(&pictures[..2], 25).len() < 10 * 150);
}

#[test]
fn bad_settings_are_errors() {
    let start = |size, frames_a_second| Animation::new(Vec::new(), size, frames_a_second, &[]);
    assert!(matches!(start([0, 8], 25), Err(RasterError::PictureSize { .. })));
    assert!(matches!(start([8, 8], 0), Err(RasterError::FrameRate(0))));
    assert!(matches!(start([8, 8], 25).unwrap().push(&glows(0)), Err(RasterError::FrameSize { .. })));
    assert!(start([64, 64], 25).unwrap().push(&glows(0)).is_ok(), "a palette needs no typical pictures");
}

#[test]
fn a_full_disk_is_an_error() {
    let mut room = [0; 900];
    let mut animation = Animation::new(&mut room[..], [SIDE as u16; 2], 25, &[glows(0)]).unwrap();
    assert!(matches!(animation.push(&glows(0)), Err(RasterError::Encoding(_))));
}
