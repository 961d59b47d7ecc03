//! Paints frames, in the order that a game draws them in.

use std::sync::Arc;

use ppart::{
    Blend, Dimension, Frame, Look,
    glam::{DVec2, Vec3},
    in_draw_order,
};
use ppart_vm::PaintProgram;

use crate::{
    Camera, Picture, RasterError,
    canvas::{Brush, Canvas},
    geometry::Bounds,
    grid::Grid,
    layer::Layer,
    marks::Part,
    material::{Material, Shader},
    texture::{Cell, Textures},
    trail::Mask,
};

const DARK: [u8; 3] = [14, 16, 24];
const LIGHT: [u8; 3] = [226, 229, 236];

/// The pixels that one frame may paint, which is a few seconds' work.
const PAINT_LIMIT: u64 = 200_000_000;
/// How many times over a picture may be painted, where that comes to more.
const OVERDRAW_LIMIT: u64 = 32;

/// Draws an effect's frames from one camera.
pub struct Painter {
    /// It has `samples` pixels each way for each one of the picture.
    camera: Camera,
    samples: u32,
    background: Option<[u8; 3]>,
    grid: Option<Grid>,
    blooms: bool,
    textures: Textures,
    programs: Vec<PaintProgram>,
}

impl Painter {
    /// Loads the images of all the looks that will be painted, and compiles their `paint`. The grid is centred on `origin`.
    ///
    /// The background is dark, unless every look multiplies and so would not show on that.
    pub fn new<'a>(
        camera: Camera,
        origin: Vec3,
        looks: impl IntoIterator<Item = &'a Look>,
    ) -> Result<Self, RasterError> {
        Picture::check_size(camera.size.into())?;
        let looks: Vec<_> = looks.into_iter().collect();
        let only_darkens = !looks.is_empty() && looks.iter().all(|look| look.blend == Blend::Multiply);
        // A mesh has no other way to smooth its edges.
        let has_mesh = looks.iter().any(|look| look.mesh.is_some());
        let samples = if has_mesh && 2 * camera.size.max_element() <= Picture::MAX_SIDE { 2 } else { 1 };
        Ok(Self {
            camera: camera.finer(samples),
            samples,
            background: Some(if only_darkens { LIGHT } else { DARK }),
            grid: Some(Grid { origin }),
            blooms: true,
            programs: looks.iter().filter_map(|look| look.paint.as_ref()).map(PaintProgram::new).collect(),
            textures: Textures::load(looks)?,
        })
    }

    /// Leaves out the grid.
    #[must_use]
    pub fn without_grid(self) -> Self {
        Self { grid: None, ..self }
    }

    /// Leaves out the glow around what is brighter than white.
    #[must_use]
    pub fn without_bloom(self) -> Self {
        Self { blooms: false, ..self }
    }

    /// Paints on this sRGB colour.
    #[must_use]
    pub fn with_background(self, background: [u8; 3]) -> Self {
        Self { background: Some(background), ..self }
    }

    /// Paints on nothing, without the grid.
    #[must_use]
    pub fn transparent(self) -> Self {
        Self { background: None, grid: None, ..self }
    }

    /// One picture of an effect's frames. Those that write depth come first, and then later ones go on top.
    ///
    /// A frame that would take longer than 200 million plain pixels (or 32 times the picture, if that is more) is refused
    /// before any is painted. A textured pixel counts as four.
    pub fn paint(&self, frames: &[Frame]) -> Result<Picture, RasterError> {
        let cells = frames
            .iter()
            .map(|frame| self.textures.cells(frame.style.look))
            .collect::<Result<Vec<_>, _>>()?;
        let mut layers = Vec::new();
        in_draw_order(frames.iter().copied(), |index, frame| layers.push((Layer(frame), &cells[index])));
        layers.sort_by_key(|(layer, _)| !layer.style.writes_depth());
        let parts = layers.iter().flat_map(|(layer, cells)| {
            Part::all(layer, self.material(layer, cells)).map(move |part| (layer, part))
        });
        let parts: Vec<_> = parts.filter(|(_, (_, material))| !material.brush.window.is_empty()).collect();

        let (limit, mut cost) =
            (PAINT_LIMIT.max(OVERDRAW_LIMIT * u64::from(self.camera.size.element_product())), 0.0);
        for &(layer, (part, material)) in &parts {
            part.marks(layer, &self.camera, &material, |mark| {
                cost += mark.cost(material.brush.window) * material.cost();
                cost <= limit as f64
            });
        }
        if cost > limit as f64 {
            return Err(RasterError::TooMuchToPaint { limit });
        }

        let (mut canvas, mut mask) =
            (Canvas::new(self.camera.size, self.background), Mask::new(self.camera.size));
        if let Some(grid) = &self.grid {
            grid.paint(&mut canvas, &self.camera, self.samples.into());
        }
        for (layer, (part, material)) in parts {
            let mut shader = Shader::new(material, &mut canvas);
            part.marks(layer, &self.camera, &material, |mark| {
                mark.paint(&self.camera, &mut shader, &mut mask);
                true
            });
            shader.flush();
        }
        Ok(canvas.finish(self.blooms, self.samples))
    }

    fn material<'a>(&'a self, layer: &Layer<'a>, cells: &'a [Cell<'a>]) -> Material<'a> {
        let look = layer.style.look;
        Material {
            look,
            brush: Brush { blend: look.blend, window: self.window(layer) },
            cells,
            program: look
                .paint
                .as_ref()
                .and_then(|paint| self.programs.iter().find(|program| Arc::ptr_eq(program.paint(), paint))),
            view: (layer.style.dimension == Dimension::Three).then(|| self.camera.view.direction()),
            is_lit: look.lit,
        }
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
}
