//! Animated GIFs.

mod palette;

use std::io::Write;

use gif::{DisposalMethod, Encoder, Frame, Repeat};
use palette::{BACKGROUND, Color, Palette, UNCHANGED, distance};

use crate::{Picture, RasterError};

/// How far a pixel may stray from its true colour to make the file smaller, in levels of 255 over all three
/// channels. Errors show most in dark, smooth areas, so the tolerance grows with brightness and with contrast.
const BASE_TOLERANCE: f32 = 3.0;
const BRIGHTNESS_TOLERANCE: f32 = 0.03;
const CONTRAST_TOLERANCE: f32 = 0.25;

/// A looping GIF, written a frame at a time.
///
/// All frames share a palette, and a pixel whose true colour holds still is never redrawn, so nothing flickers.
pub struct Animation<W: Write> {
    encoder: Encoder<W>,
    palette: Palette,
    /// The true colours of the last frame, and the palette entries that are on show for them.
    previous: Vec<Color>,
    shown: Vec<u8>,
    size: [u16; 2],
    frames: u64,
    frames_a_second: u64,
}

/// The colours that are acceptable for one pixel.
struct Target {
    color: Color,
    /// The palette entry to draw unless one that compresses better is close enough.
    best: u8,
    /// The greatest acceptable [`distance`] from `color`, or `None` if only `best` is acceptable.
    tolerance: Option<u32>,
}

impl<W: Write> Animation<W> {
    /// Starts a GIF of `[width, height]` pixels, whose palette suits the `typical` pictures.
    pub fn new(
        out: W,
        size: [u16; 2],
        frames_a_second: u32,
        typical: &[Picture],
    ) -> Result<Self, RasterError> {
        Picture::check_size(size.map(u32::from))?;
        if !(1..=100).contains(&frames_a_second) {
            return Err(RasterError::FrameRate(frames_a_second));
        }
        let palette = Palette::new(typical);
        let mut encoder = Encoder::new(out, size[0], size[1], palette.colors.as_flattened())
            .map_err(RasterError::encoding)?;
        encoder.set_repeat(Repeat::Infinite).map_err(RasterError::encoding)?;
        let frames_a_second = frames_a_second.into();
        Ok(Self {
            encoder,
            palette,
            previous: Vec::new(),
            shown: Vec::new(),
            size,
            frames: 0,
            frames_a_second,
        })
    }

    /// Appends a frame.
    pub fn push(&mut self, picture: &Picture) -> Result<(), RasterError> {
        let wanted = self.size.map(u32::from);
        if picture.size != wanted {
            return Err(RasterError::FrameSize { found: picture.size, wanted });
        }
        let indices = self.choose_indices(picture);
        self.shown.resize(indices.len(), BACKGROUND);
        for (shown, &index) in self.shown.iter_mut().zip(&indices).filter(|(_, index)| **index != UNCHANGED) {
            *shown = index;
        }
        self.previous.clone_from(&picture.pixels);

        let mut frame = Frame::from_indexed_pixels(self.size[0], self.size[1], indices, Some(UNCHANGED));
        // Delays are in hundredths of a second. Rounding their running total keeps the true speed.
        let elapsed = |frames: u64| frames * 100 / self.frames_a_second;
        frame.delay = (elapsed(self.frames + 1) - elapsed(self.frames)) as u16;
        frame.dispose = DisposalMethod::Keep;
        self.frames += 1;
        self.encoder.write_frame(&frame).map_err(RasterError::encoding)
    }

    /// Ends the file.
    pub fn finish(self) -> Result<W, RasterError> {
        self.encoder.into_inner().map_err(RasterError::encoding)
    }

    /// A palette index for each pixel. Runs of one index compress well, so a pixel repeats the index before it, or
    /// else stays transparent, wherever the colour that results is acceptable.
    fn choose_indices(&mut self, picture: &Picture) -> Vec<u8> {
        let mut indices = Vec::with_capacity(picture.pixels.len());
        let mut last = UNCHANGED;
        for at in 0..picture.pixels.len() {
            let target = self.target(picture, at);
            let cheap = [last, UNCHANGED].into_iter().find(|&index| self.is_acceptable(&target, at, index));
            last = cheap.unwrap_or(target.best);
            indices.push(last);
        }
        indices
    }

    fn target(&mut self, picture: &Picture, at: usize) -> Target {
        let color = picture.pixels[at];
        // The background is exact, or particles would leave smears on it.
        if color == self.palette.color(BACKGROUND) {
            return Target { color, best: BACKGROUND, tolerance: None };
        }
        let best = self.palette.nearest(color);
        let least_error = distance(color, self.palette.color(best));
        let base_tolerance = least_error + BASE_TOLERANCE.powi(2) as u32;
        if self.previous.get(at) == Some(&color) {
            // An error that was hidden by motion would show once the pixel holds still, so it is corrected once.
            let good_enough = distance(color, self.palette.color(self.shown[at])) <= base_tolerance;
            return Target { color, best: if good_enough { self.shown[at] } else { best }, tolerance: None };
        }
        let row = usize::from(self.size[0]);
        let neighbours = [at.wrapping_sub(1), at + 1, at.wrapping_sub(row), at + row];
        let contrasts =
            neighbours.iter().filter_map(|&at| picture.pixels.get(at)).map(|&near| distance(color, near));
        let contrast = (contrasts.sum::<u32>() as f32 / 4.0).sqrt();
        let brightness = f32::from(color[0].max(color[1]).max(color[2]));
        let slack = BASE_TOLERANCE + BRIGHTNESS_TOLERANCE * brightness + CONTRAST_TOLERANCE * contrast;
        Target { color, best, tolerance: Some(least_error + (slack * slack) as u32) }
    }

    /// Whether drawing `index` in the pixel `at` gives a colour that its target accepts.
    fn is_acceptable(&self, target: &Target, at: usize, index: u8) -> bool {
        let entry = if index == UNCHANGED { self.shown.get(at).copied() } else { Some(index) };
        entry.is_some_and(|entry| match target.tolerance {
            Some(tolerance) => distance(target.color, self.palette.color(entry)) <= tolerance,
            None => entry == target.best,
        })
    }
}
