//! Chooses an animation's colours.

use std::collections::{BTreeMap, HashMap};

use ppart::glam::DVec3;

use crate::Picture;

pub type Color = [u8; 3];

/// The entry for the commonest colour, which is kept exact.
pub const BACKGROUND: u8 = 0;
/// The transparent entry, which leaves a pixel as the frame before had it.
pub const UNCHANGED: u8 = 255;

/// The most pixels that are looked at to choose from.
const MAX_SAMPLES: usize = 1 << 21;

pub struct Palette {
    pub colors: [Color; 256],
    nearest: HashMap<Color, u8>,
}

impl Palette {
    /// Splits the pictures' colours into groups, always halving the one with the greatest error, and takes their means.
    pub fn new(pictures: &[Picture]) -> Self {
        let mut counts = count_colors(pictures);
        let background = counts.iter().max_by_key(|(_, count)| **count).map_or([0; 3], |(color, _)| *color);
        counts.remove(&background);
        // The root lets wide, smooth glows have many shades without starving small, bright sparks.
        let weighted =
            |(color, count): (Color, usize)| (DVec3::from(color.map(f64::from)), (count as f64).sqrt());
        let mut groups = Vec::from_iter(Group::new(counts.into_iter().map(weighted).collect()));
        while groups.len() < usize::from(UNCHANGED - 1) {
            let splittable = (0..groups.len()).filter(|&at| groups[at].members.len() > 1);
            let Some(worst) = splittable.max_by(|&a, &b| groups[a].error().total_cmp(&groups[b].error()))
            else {
                break;
            };
            let halves = groups.swap_remove(worst).split();
            groups.extend(halves.into_iter().flatten());
        }
        let mut colors = [background; 256];
        for (color, group) in colors[1..].iter_mut().zip(groups) {
            *color = group.mean.round().as_u8vec3().into();
        }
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

/// In a fixed order, so that the same pictures always give the same file.
fn count_colors(pictures: &[Picture]) -> BTreeMap<Color, usize> {
    let runs = pictures.iter().flat_map(|picture| picture.pixels.chunk_by(|a, b| a == b));
    let stride = runs.clone().count() / MAX_SAMPLES + 1;
    let mut counts = BTreeMap::new();
    for run in runs.step_by(stride) {
        *counts.entry(run[0]).or_default() += run.len();
    }
    counts
}

/// Distinct colours that will share an entry.
struct Group {
    /// Each with its weight.
    members: Vec<(DVec3, f64)>,
    mean: DVec3,
    /// The weighted sum of squared differences from the mean, in each channel.
    spread: DVec3,
}

impl Group {
    fn new(members: Vec<(DVec3, f64)>) -> Option<Self> {
        let weight = members.iter().map(|(_, weight)| *weight).reduce(|a, b| a + b)?;
        let mean = members.iter().map(|&(color, weight)| color * weight).sum::<DVec3>() / weight;
        let spread = members.iter().map(|&(color, weight)| (color - mean) * (color - mean) * weight).sum();
        Some(Self { members, mean, spread })
    }

    /// An error shows more in a dark colour than in a bright one.
    fn error(&self) -> f64 {
        self.spread.element_sum() / (self.mean.max_element() + 32.0)
    }

    fn split(self) -> [Option<Self>; 2] {
        let channel = self.spread.max_position();
        let (low, high) =
            self.members.into_iter().partition(|(color, _)| color[channel] < self.mean[channel]);
        [low, high].map(Self::new)
    }
}
