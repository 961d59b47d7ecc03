//! Chooses a view that holds the effect.

mod fit;
mod footprint;

use footprint::Footprint;
use ppart::{
    Dimension, Frame,
    glam::{UVec2, Vec3},
};

use crate::{Angle, Camera, camera::View, geometry::Bounds, layer::Layer};

/// A particle with less than this share of its layer's greatest alpha is too faint to make room for.
const FAINTEST: u8 = 16;

/// How many particles of a layer are sampled, until there are `MAX_SAMPLES` and all are thinned.
const SAMPLES_A_LAYER: usize = 2048;
const MAX_SAMPLES: usize = 1 << 17;
/// How many of a layer's largest particles are kept whether or not sampling picks them.
const LARGEST_A_LAYER: usize = 8;

/// Gathers where the particles go.
///
/// In 2D a unit of the world is taken to be a pixel of the game, so the picture is a scaled screenshot: sizes in
/// `pixels` follow the zoom, until even the largest would shrink below three pixels. In 3D they are drawn as they
/// are, unless the largest would crowd the picture; then all shrink alike. [`Camera::pixel_scale`] tells what was
/// chosen.
pub struct Framing {
    dimension: Dimension,
    view: View,
    samples: Vec<Footprint>,
    samples_a_layer: usize,
    largest: Vec<Footprint>,
    /// The union of the flattened clip boxes, as long as every layer has had a finite one.
    clips: Option<Bounds>,
}

impl Framing {
    /// A framing that has seen nothing.
    pub fn new(dimension: Dimension) -> Self {
        Self {
            dimension,
            view: View::new(dimension, Angle::Oblique),
            samples: Vec::new(),
            samples_a_layer: SAMPLES_A_LAYER,
            largest: Vec::new(),
            clips: Some(Bounds::NOTHING),
        }
    }

    /// The same from another side. A 2D view has only one.
    pub fn from_angle(dimension: Dimension, angle: Angle) -> Self {
        Self { view: View::new(dimension, angle), ..Self::new(dimension) }
    }

    /// The unit direction that the camera looks in. What lies further along it is further away.
    pub fn view_direction(&self) -> Vec3 {
        self.view.direction()
    }

    /// Takes in one frame of one emitter.
    pub fn see(&mut self, frame: &Frame) {
        let layer = &Layer(*frame);
        self.clips = self.clips.zip(self.clip_outline(layer)).map(|(seen, clip)| seen.union(clip));

        let faintest = layer.shown().map(|(_, instance)| instance.color[3]).max().unwrap_or(0) / FAINTEST;
        let bright = layer.shown().filter(|(_, instance)| instance.color[3] > faintest);
        let mut indices: Vec<_> = bright.map(|(index, _)| index).collect();
        let footprint = |&index: &usize| Footprint::new(layer, index, &self.view);

        let stride = indices.len() / self.samples_a_layer + 1;
        self.samples.extend(indices.iter().step_by(stride).filter_map(footprint));
        if indices.len() > LARGEST_A_LAYER {
            let size = |&index: &usize| layer.signed_size(index).abs().max_element();
            indices.select_nth_unstable_by(LARGEST_A_LAYER, |a, b| size(b).total_cmp(&size(a)));
        }
        self.largest.extend(indices.iter().take(LARGEST_A_LAYER).filter_map(footprint));

        if self.samples.len() > MAX_SAMPLES {
            self.samples = self.samples.iter().step_by(2).copied().collect();
            self.samples_a_layer = self.samples_a_layer.div_ceil(2);
        }
    }

    /// Whether it has seen no particle that would show.
    pub fn is_empty(&self) -> bool {
        self.samples.is_empty() && self.largest.is_empty()
    }

    /// The view for a picture of this many pixels. If every layer had a finite clip box, it fits those with no margin.
    pub fn camera(&self, width: u32, height: u32) -> Camera {
        let size = UVec2::new(width, height);
        let picture = size.max(UVec2::ONE).as_dvec2();
        let footprints = fit::without_strays(&self.samples, &self.largest);
        let clips = self.clips.filter(|clips| clips.size().max_element() > 0.0);
        let fit::Fit { center, zoom, pixel_scale } = match self.dimension {
            Dimension::Two => fit::flat(footprints, clips, picture),
            Dimension::Three => fit::deep(footprints, clips, picture),
        };
        Camera { view: self.view, center, zoom, pixel_scale, size }
    }

    /// The view that is given, whatever has been seen.
    pub fn fixed_camera(
        &self,
        width: u32,
        height: u32,
        crate::Aim { target, zoom, pixel_scale }: crate::Aim,
    ) -> Camera {
        let pixel_scale = pixel_scale.unwrap_or(if self.dimension == Dimension::Two { zoom } else { 1.0 });
        Camera {
            view: self.view,
            center: self.view.flatten(target),
            zoom,
            pixel_scale,
            size: UVec2::new(width, height),
        }
    }

    fn clip_outline(&self, layer: &Layer) -> Option<Bounds> {
        let [min, max] = layer.style.clip.map(|clip| [clip.min.to_array(), clip.max.to_array()])?;
        let outline = layer.scissor().or_else(|| {
            let corner =
                |bits: usize| [0, 1, 2].map(|axis| if bits >> axis & 1 == 0 { min } else { max }[axis]);
            (0..8).try_fold(Bounds::NOTHING, |outline, bits| {
                let corner = self.view.flatten(corner(bits));
                corner.is_finite().then(|| outline.union(Bounds::point(corner)))
            })
        })?;
        (outline.min.is_finite() && outline.max.is_finite()).then_some(outline)
    }
}
