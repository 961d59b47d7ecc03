//! `check` passes just the images that `render` draws.

mod project;

use std::io::Cursor;

use image::{
    ExtendedColorType, GrayImage, ImageEncoder, ImageFormat, Rgb, RgbImage,
    codecs::{jpeg::JpegEncoder, png::PngEncoder},
};
use project::Project;

fn png(width: u32, height: u32) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    let image = GrayImage::from_fn(width, height, |x, y| [(x * 37 + y * y) as u8].into());
    image.write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

#[test]
fn an_image_that_cannot_be_drawn_fails_the_check_at_its_line() {
    let project = Project::new(&[("a.ppart", "size = 4\ntexture = \"a.png\"\n")]);
    let whole = png(64, 64);
    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 1;
    for bytes in [&whole[..whole.len() / 2], &flipped, &png(8200, 1), b"GIF89a", b""] {
        project.write("a.png", bytes);
        let run = project.run("check a.ppart --format json");
        assert_eq!((run.status, &run.json()[0]["line"]), (1, &2.into()), "{}", run.text());
        assert_ne!(project.run("render a.ppart -o out.png").status, 0);
    }
    project.write("a.png", whole);
    project.run("check a.ppart").ends(0, "0 errors");
    project.run("render a.ppart -o out.png").ends(0, "wrote");
}

#[test]
fn the_images_of_an_effect_count_together_and_a_shared_one_once() {
    let emitter = |(index, image)| {
        format!(
            "[E{index}][ParticleEmitter2D]profile = {{ texture = \"{image}\" }}[/ParticleEmitter2D][/E{index}]\n"
        )
    };
    let effect = |images: [&'static str; 3]| images.into_iter().enumerate().map(emitter).collect::<String>();
    let project = Project::new(&[
        ("shares.peffect", &effect(["a.png", "b.png", "a.png"])),
        ("three.peffect", &effect(["a.png", "b.png", "dot.png"])),
    ]);
    let largest = png(4096, 4096);
    project.write("a.png", &largest);
    project.write("b.png", &largest);
    project.write("dot.png", png(1, 1));
    let found = project.run("check . --format json").json();
    assert_eq!(found.as_array().unwrap().len(), 1, "{found}");
    assert!(
        found[0]["file"].as_str().unwrap().ends_with("three.peffect") && found[0]["line"] == 3,
        "{found}"
    );
}

#[test]
fn images_that_do_not_fit_in_one_texture_fail() {
    let project = Project::new(&[("a.ppart", "frames = [\"wide.png\", \"tall.png\"]\nframe = t * 2\n")]);
    project.write("wide.png", png(8192, 1));
    project.write("tall.png", png(1, 8192));
    assert!(project.run("check a.ppart").text().contains("must fit side by side"));
}

#[test]
fn a_compiled_file_is_checked_with_its_images() {
    let project = Project::new(&[]);
    project.run("new smoke").ends(0, "wrote");
    project.run("build smoke.peffect").ends(0, "wrote");
    project.run("check smoke.ppartb").ends(0, "0 errors");
    project.write("puff.png", &project.bytes("puff.png")[..200]);
    let run = project.run("check smoke.ppartb");
    assert!(run.status == 1 && run.text().contains("`puff.png` cannot be drawn"), "{}", run.text());
}

#[test]
fn an_image_is_turned_as_its_exif_data_says() {
    // Stored 32 by 16 with red on the left. Orientation 6 turns it clockwise, which puts the red on top.
    let stored = RgbImage::from_fn(32, 16, |x, _| Rgb(if x < 16 { [255, 0, 0] } else { [0, 0, 255] }));
    let exif = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0";
    fn encode(mut encoder: impl ImageEncoder, exif: &[u8], image: &RgbImage) {
        encoder.set_exif_metadata(exif.into()).unwrap();
        encoder.write_image(image, image.width(), image.height(), ExtendedColorType::Rgb8).unwrap();
    }
    let (mut as_jpeg, mut as_png) = (Vec::new(), Vec::new());
    encode(JpegEncoder::new(&mut as_jpeg), exif, &stored);
    encode(PngEncoder::new(&mut as_png), exif, &stored);

    // This cell is the lower half of the turned image, and does not fit in the stored one.
    let profile = "texture = \"image\"\nframes = [(0, 20, 16, 12)]\nwidth = 50\ncolor = #ffffff\n";
    let project = Project::new(&[("a.ppart", profile)]);
    for bytes in [as_jpeg, as_png] {
        project.write("image", bytes);
        project.run("check a.ppart --2d").ends(0, "0 errors");
        project.run("render a.ppart --2d --no-grid -o out.png").ends(0, "wrote");
        let picture = image::open(project.path("out.png")).unwrap().into_rgb8();
        let [red, _, blue] = picture.get_pixel(320, 200).0;
        assert!(red < 30 && blue > 220, "{red} {blue}");
    }
}
