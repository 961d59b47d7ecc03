//! Chooses an animation's colours.

use std::collections::HashMap;

use color_quant::NeuQuant;

use crate::Picture;

pub type Color = [u8; 3];

/// The entry for the commonest colour, which is kept exact.
pub const BACKGROUND: u8 = 0;
/// The transparent entry, which leaves a pixel as the frame before had it.
pub const UNCHANGED: u8 = 255;

/// How many pixels the colours are learnt from. Fewer are repeated, as NeuQuant needs many steps to settle.
const SAMPLES: usize = 1 << 17;

pub struct Palette {
    pub colors: [Color; 256],
    nearest: HashMap<Color, u8>,
}

impl Palette {
    pub fn new(pictures: &[Picture]) -> Self {
        // A run of one colour is one sample, so that flat areas do not starve small, bright sparks.
        let runs = pictures.iter().flat_map(|picture| picture.pixels.chunk_by(|a, b| a == b));
        let stride = runs.clone().count() / SAMPLES + 1;
        let runs = runs.step_by(stride);
        let background = commonest(runs.clone());
        let others: Vec<_> = runs.map(|run| run[0]).filter(|&color| color != background).collect();
        let samples = others.iter().cycle().take(SAMPLES);
        let rgba: Vec<_> = samples.flat_map(|&[red, green, blue]| [red, green, blue, 255]).collect();

        let mut colors = [background; 256];
        let free = &mut colors[usize::from(BACKGROUND + 1)..usize::from(UNCHANGED)];
        let learnt = NeuQuant::new(1, free.len(), &rgba).color_map_rgb();
        free.as_flattened_mut().copy_from_slice(&learnt);
        Self { colors, nearest: HashMap::new() }
    }

    #[inline]
    pub fn color(&self, entry: u8) -> Color {
        self.colors[usize::from(entry)]
    }

    pub fn nearest(&mut self, color: Color) -> u8 {
        *self.nearest.entry(color).or_insert_with(|| {
            (0..UNCHANGED)
                .min_by_key(|&entry| distance(color, self.colors[usize::from(entry)]))
                .unwrap_or(BACKGROUND)
        })
    }
}

/// The squared distance between two colours.
#[inline]
pub fn distance(a: Color, b: Color) -> u32 {
    let squared = |channel: usize| u32::from(a[channel].abs_diff(b[channel])).pow(2);
    squared(0) + squared(1) + squared(2)
}

/// Ties go to the greatest colour, so that the same pictures always give the same file.
fn commonest<'a>(runs: impl Iterator<Item = &'a [Color]>) -> Color {
    let mut counts = HashMap::<Color, usize>::new();
    for run in runs {
        *counts.entry(run[0]).or_default() += run.len();
    }
    counts.into_iter().max_by_key(|&(color, count)| (count, color)).map_or([0; 3], |(color, _)| color)
}
