//! Animated GIFs.

mod palette;
mod phrases;

use std::io::Write;

use gif::{DisposalMethod, Encoder, Frame, Repeat};

use crate::{Picture, RasterError};
use palette::{BACKGROUND, Color, Palette, UNCHANGED, distance};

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

/// What may be shown in one pixel.
struct Wish {
    color: Color,
    /// The entry to draw when nothing cheaper will do.
    best: u8,
    /// The greatest [`distance`] from `color` that will do, or `None` if only `best` will.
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
        let wishes: Vec<_> = (0..picture.pixels.len()).map(|at| self.wish(picture, at)).collect();
        let indices = phrases::choose(
            wishes.len(),
            |at| [UNCHANGED, wishes[at].best],
            |at, index| self.error(&wishes[at], at, index),
        );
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

    fn wish(&mut self, picture: &Picture, at: usize) -> Wish {
        let color = picture.pixels[at];
        // The background is exact, or particles would leave smears on it.
        if color == self.palette.color(BACKGROUND) {
            return Wish { color, best: BACKGROUND, tolerance: None };
        }
        let best = self.palette.nearest(color);
        let least_error = distance(color, self.palette.color(best));
        let base_tolerance = least_error + BASE_TOLERANCE.powi(2) as u32;
        if self.previous.get(at) == Some(&color) {
            // An error that passed while the pixel was changing would be seen if it stayed, so it is mended once.
            let good_enough = distance(color, self.palette.color(self.shown[at])) <= base_tolerance;
            return Wish { color, best: if good_enough { self.shown[at] } else { best }, tolerance: None };
        }
        let row = usize::from(self.size[0]);
        let neighbours = [at.wrapping_sub(1), at + 1, at.wrapping_sub(row), at + row];
        let contrasts =
            neighbours.iter().filter_map(|&at| picture.pixels.get(at)).map(|&near| distance(color, near));
        let contrast = (contrasts.sum::<u32>() as f32 / 4.0).sqrt();
        let brightness = f32::from(color[0].max(color[1]).max(color[2]));
        let slack = BASE_TOLERANCE + BRIGHTNESS_TOLERANCE * brightness + CONTRAST_TOLERANCE * contrast;
        Wish { color, best, tolerance: Some(least_error + (slack * slack) as u32) }
    }

    /// How wrong a pixel would be with this index, or `None` if too wrong.
    #[inline]
    fn error(&self, wish: &Wish, at: usize, index: u8) -> Option<u32> {
        let entry = if index == UNCHANGED { *self.shown.get(at)? } else { index };
        let Some(tolerance) = wish.tolerance else { return (entry == wish.best).then_some(0) };
        Some(distance(wish.color, self.palette.color(entry))).filter(|&error| error <= tolerance)
    }
}
