//! Turns layers into sprites and ribbons, and paints them in order.

use ppart::{
    Blend, Dimension, Frame, Instance, Look, Outline,
    glam::{DVec2, Vec3, Vec4},
};

use crate::{
    Camera, Picture, RasterError,
    canvas::{Brush, Canvas, premultiplied},
    geometry::{Bounds, Quad},
    grid::Grid,
    layer::Layer,
    sprite::{Fill, Sprite},
    texture::{Cell, Textures},
    trail::{Mask, Ribbon},
};

const DARK: [u8; 3] = [14, 16, 24];
const LIGHT: [u8; 3] = [226, 229, 236];

/// The pixels that one frame may paint, which is a few seconds' work.
const PAINT_LIMIT: u64 = 200_000_000;
/// How many times over a picture may be painted, where that comes to more.
const OVERDRAW_LIMIT: u64 = 32;

/// Draws an effect's frames from one camera.
pub struct Painter {
    camera: Camera,
    background: [u8; 3],
    grid: Option<Grid>,
    textures: Textures,
}

enum Mark<'a> {
    Sprite(Sprite<'a>),
    Ribbon(Ribbon<'a>),
}

impl Painter {
    /// Loads the images of all the looks that will be painted. The grid is centred on `origin`.
    ///
    /// The background is dark, unless every look multiplies and so would not show on that.
    pub fn new<'a>(
        camera: Camera,
        dimension: Dimension,
        origin: Vec3,
        looks: impl IntoIterator<Item = &'a Look>,
    ) -> Result<Self, RasterError> {
        Picture::check_size(camera.size.into())?;
        let looks: Vec<_> = looks.into_iter().collect();
        let only_darkens = !looks.is_empty() && looks.iter().all(|look| look.blend == Blend::Multiply);
        Ok(Self {
            camera,
            background: if only_darkens { LIGHT } else { DARK },
            grid: Some(Grid { dimension, origin }),
            textures: Textures::load(looks)?,
        })
    }

    /// Leaves out the grid.
    #[must_use]
    pub fn without_grid(self) -> Self {
        Self { grid: None, ..self }
    }

    /// Paints on this sRGB colour.
    #[must_use]
    pub fn with_background(self, background: [u8; 3]) -> Self {
        Self { background, ..self }
    }

    /// One picture of some emitters' frames, with later ones on top.
    ///
    /// A frame that would paint over 200 million pixels (or 32 times the picture, if that is more) is refused
    /// before any is painted. A textured pixel counts as four.
    pub fn paint(&self, frames: &[Frame]) -> Result<Picture, RasterError> {
        let mut cost = 0.0;
        self.marks(frames, |mark, brush| match mark {
            Mark::Sprite(sprite) => cost += sprite.cost(brush.window),
            Mark::Ribbon(ribbon) => cost += ribbon.cost(brush.window),
        })?;
        let limit = PAINT_LIMIT.max(OVERDRAW_LIMIT * u64::from(self.camera.size.element_product()));
        if cost > limit as f64 {
            return Err(RasterError::TooMuchToPaint { limit });
        }

        let mut canvas = Canvas::new(self.camera.size, self.background);
        if let Some(grid) = &self.grid {
            grid.paint(&mut canvas, &self.camera);
        }
        let mut mask = Mask::new(self.camera.size);
        self.marks(frames, |mark, brush| match mark {
            Mark::Sprite(sprite) => sprite.paint(&mut canvas, brush),
            Mark::Ribbon(ribbon) => ribbon.paint(&mut canvas, brush, &mut mask),
        })?;
        Ok(canvas.finish())
    }

    /// Visits all that a frame draws, from the bottom up.
    fn marks(&self, frames: &[Frame], mut visit: impl FnMut(Mark, &Brush)) -> Result<(), RasterError> {
        for &frame in frames {
            let layer = &Layer(frame);
            let cells = self.textures.cells(layer.style.look)?;
            let brush = Brush { blend: layer.style.look.blend, window: self.window(layer) };
            if brush.window.is_empty() {
                continue;
            }
            if !layer.channels.trails.is_empty() {
                let mut path = Vec::new();
                for (index, _) in layer.shown() {
                    visit(Mark::Ribbon(self.ribbon(layer, index, &mut path)), &brush);
                }
            }
            for sprite in layer.shown().filter_map(|(index, _)| self.body(layer, index, &cells)) {
                visit(Mark::Sprite(sprite), &brush);
            }
            if let Some(color) = layer.style.look.core.filter(|_| !layer.style.points) {
                for sprite in layer.shown().filter_map(|(index, _)| self.core(layer, index, color.into())) {
                    visit(Mark::Sprite(sprite), &Brush { blend: Blend::Alpha, ..brush });
                }
            }
        }
        Ok(())
    }

    fn window(&self, layer: &Layer) -> Bounds {
        let whole = self.camera.whole_picture();
        // A side that is not a number gives way to the picture's.
        layer.scissor().map_or(whole, |Bounds { min, max }| {
            let [min, max] = [min, max].map(|corner| self.camera.place(corner));
            Bounds {
                min: DVec2::new(min.x.max(0.0), min.y.max(0.0)),
                max: DVec2::new(max.x.min(whole.max.x), max.y.min(whole.max.y)),
            }
        })
    }

    fn ribbon<'a>(&self, layer: &Layer, index: usize, path: &'a mut Vec<DVec2>) -> Ribbon<'a> {
        let instance = &layer.instances[index];
        path.clear();
        path.push(self.camera.project(instance.position));
        path.extend(layer.trail(index).map(|point| self.camera.project(point)));
        let width =
            layer.signed_size(index).abs().min_element() * self.camera.scale(layer.style.look.size_unit);
        let soft = layer.style.look.shape == Outline::Soft;
        Ribbon { path, radius: width / 2.0, soft, color: tint(instance, layer.style.look) }
    }

    fn body<'a>(&self, layer: &Layer, index: usize, cells: &[Cell<'a>]) -> Option<Sprite<'a>> {
        let instance = &layer.instances[index];
        let color = tint(instance, layer.style.look);
        if layer.style.points {
            let center = self.camera.project(instance.position).floor() + 0.5;
            let pixel = Quad { center, axis: DVec2::X, half_size: DVec2::splat(0.5) };
            return Sprite::new(pixel, Fill::Shape(Outline::Square), color);
        }
        let fill = match (instance.frame as usize).checked_rem(cells.len()) {
            Some(frame) => Fill::Image { cell: cells[frame], flip: layer.signed_size(index).signum() },
            None => Fill::Shape(layer.style.look.shape),
        };
        Sprite::new(self.quad(layer, index), fill, color)
    }

    fn core(&self, layer: &Layer, index: usize, mut color: Vec4) -> Option<Sprite<'static>> {
        let mut quad = self.quad(layer, index);
        quad.half_size *= f64::from(layer.style.look.core_scale.abs());
        color.w *= f32::from(layer.instances[index].color[3]) / 255.0;
        Sprite::new(quad, Fill::Shape(layer.style.look.shape), premultiplied(color))
    }

    /// Where an instance's sprite is in the picture.
    fn quad(&self, layer: &Layer, index: usize) -> Quad {
        let Quad { center, axis, half_size } = layer.quad(index, &self.camera.view);
        let scale = self.camera.scale(layer.style.look.size_unit);
        let position = self.camera.project(layer.instances[index].position);
        Quad { center: position + center * scale, axis, half_size: half_size * scale }
    }
}

/// A particle's premultiplied colour.
fn tint(instance: &Instance, look: &Look) -> Vec4 {
    premultiplied(Vec4::from(instance.color.map(f32::from)) / 255.0 + Vec3::from(look.emissive).extend(0.0))
}
