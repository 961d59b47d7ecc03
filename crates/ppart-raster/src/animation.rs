//! Animated GIFs.

use std::{collections::HashMap, io::Write};

use color_quant::NeuQuant;
use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};
use tiny_skia::Pixmap;

use crate::painter::BACKGROUND;

/// Palette entries that the quantiser chooses. The two after them are the exact background, and "unchanged".
const CHOSEN: usize = 126;
const BACKGROUND_INDEX: u8 = CHOSEN as u8;
const UNCHANGED_INDEX: u8 = CHOSEN as u8 + 1;

/// A looping GIF, written a frame at a time. All frames share a palette, so colours do not flicker.
pub struct Animation<W: Write> {
    encoder: Encoder<W>,
    quantizer: NeuQuant,
    indices: HashMap<[u8; 4], u8>,
    shown: Vec<u8>,
    size: [u16; 2],
    frames: u32,
    frames_a_second: u32,
}

impl<W: Write> Animation<W> {
    /// Starts a GIF of `[width, height]` pixels, whose palette suits the `typical` pictures.
    pub fn new(
        out: W,
        size: [u16; 2],
        frames_a_second: u32,
        typical: &[Pixmap],
    ) -> Result<Self, EncodingError> {
        let background = [BACKGROUND[0], BACKGROUND[1], BACKGROUND[2], 255];
        let pixels = typical.iter().flat_map(|picture| picture.data().as_chunks::<4>().0);
        // The background would take most of the palette. It stands once, so that there is always a sample.
        let samples: Vec<u8> =
            pixels.filter(|&&pixel| pixel != background).chain([&background]).flatten().copied().collect();
        let quantizer = NeuQuant::new((samples.len() / 400_000).clamp(1, 30) as i32, CHOSEN, &samples);

        let palette = [quantizer.color_map_rgb(), BACKGROUND.repeat(2)].concat();
        let mut encoder = Encoder::new(out, size[0], size[1], &palette)?;
        encoder.set_repeat(Repeat::Infinite)?;
        let indices = HashMap::from([(background, BACKGROUND_INDEX)]);
        Ok(Self { encoder, quantizer, indices, shown: Vec::new(), size, frames: 0, frames_a_second })
    }

    /// Appends a frame.
    pub fn push(&mut self, picture: &Pixmap) -> Result<(), EncodingError> {
        let mut indices = Vec::with_capacity(self.shown.len());
        for run in picture.data().as_chunks::<4>().0.chunk_by(|a, b| a == b) {
            let index = self.indices.entry(run[0]).or_insert_with(|| self.quantizer.index_of(&run[0]) as u8);
            indices.resize(indices.len() + run.len(), *index);
        }
        let changes = indices
            .iter()
            .enumerate()
            .map(|(at, &index)| if self.shown.get(at) == Some(&index) { UNCHANGED_INDEX } else { index });
        let mut frame = Frame::from_indexed_pixels(
            self.size[0],
            self.size[1],
            changes.collect::<Vec<_>>(),
            Some(UNCHANGED_INDEX),
        );
        // Delays are in hundredths of a second. Rounding their running total keeps the true speed.
        let elapsed = |frames: u32| frames * 100 / self.frames_a_second;
        frame.delay = (elapsed(self.frames + 1) - elapsed(self.frames)) as u16;
        frame.dispose = DisposalMethod::Keep;
        (self.shown, self.frames) = (indices, self.frames + 1);
        self.encoder.write_frame(&frame)
    }

    /// Ends the file.
    pub fn finish(self) -> Result<W, EncodingError> {
        self.encoder.into_inner()
    }
}
