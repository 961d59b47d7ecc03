//! Gives each covered pixel its colour, and puts that on the canvas.

mod ink;
mod light;

use ppart::{
    Blend, Filter, Look,
    glam::{Vec2, Vec3, Vec4},
};
use ppart_ir::{BLOCK, Register};
use ppart_vm::PaintProgram;

pub use self::ink::Ink;
use self::light::light;
use crate::{
    canvas::{Brush, Canvas},
    texture::Cell,
};

/// One particle's part in one pixel.
#[derive(Clone, Copy)]
pub struct Fragment {
    pub pixel: [usize; 2],
    pub coverage: f32,
    pub uv: Vec2,
    /// How much of `uv` the pixel spans.
    pub footprint: Vec2,
    pub position: Vec3,
    /// The surface's normal, of any length and towards either side. Zero is towards the camera.
    pub normal: Vec3,
    /// From the middle of a flat particle to here, with a length of 1 at its edge.
    pub bulge: Vec3,
}

impl Fragment {
    /// The most that a quad's `uv` gets to. At 1, an image that repeats would show its other edge.
    pub const LAST_UV: f32 = 0.99999;

    /// One without a place in an image, on something that faces the camera.
    pub fn plain(pixel: [usize; 2], coverage: f32, position: Vec3) -> Self {
        Self {
            pixel,
            coverage,
            uv: Vec2::ZERO,
            footprint: Vec2::ZERO,
            position,
            normal: Vec3::ZERO,
            bulge: Vec3::ZERO,
        }
    }
}

/// How one part of a layer is coloured.
#[derive(Clone, Copy)]
pub struct Material<'a> {
    pub look: &'a Look,
    pub brush: Brush,
    /// The images of its `program`, or else the cells that its particles show.
    pub cells: &'a [Cell<'a>],
    pub program: Option<&'a PaintProgram>,
    /// The direction that the camera looks in, unless the layer is 2D.
    pub view: Option<Vec3>,
    pub is_lit: bool,
}

impl Material<'_> {
    /// The same without images, for a trail, a core or a point.
    pub fn plain(self, blend: Blend) -> Self {
        Self { brush: Brush { blend, ..self.brush }, cells: &[], program: None, ..self }
    }

    pub fn is_plain(&self) -> bool {
        self.cells.is_empty() && self.program.is_none()
    }

    /// How many plain pixels take as long as one of its own.
    pub fn cost(&self) -> f64 {
        let images = self.program.map_or(4.0 * self.cells.len().min(1) as f64, |program| {
            let (samples, size) = (program.paint().samples().len(), program.paint().graph().size());
            2.0 + 4.0 * samples as f64 + (size * (samples + 1)) as f64 / 100.0
        });
        images.max(1.0) + if self.is_lit { 2.0 } else { 0.0 }
    }

    /// The colour of the particle's cell, not premultiplied.
    #[inline]
    fn texel(&self, fragment: &Fragment, ink: &Ink) -> Vec4 {
        let sample = |frame: usize| {
            let (cell, is_nearest) =
                (self.cells[frame % self.cells.len()], self.look.filter == Filter::Nearest);
            if self.look.mesh.is_some() {
                cell.repeating(fragment.uv, fragment.footprint, is_nearest)
            } else {
                cell.clamped(fragment.uv, fragment.footprint, is_nearest)
            }
        };
        let own = sample(ink.frame);
        straight(if ink.frame_blend > 0.0 { own.lerp(sample(ink.frame + 1), ink.frame_blend) } else { own })
    }

    /// Lights a fragment whose image or `paint` has this colour, and blends it in.
    #[inline]
    fn apply(&self, canvas: &mut Canvas, fragment: &Fragment, ink: &Ink, texel: Vec4) {
        let (mut color, mut alpha) =
            (ink.color.truncate(), (ink.color.w * texel.w).clamp(0.0, 1.0) * fragment.coverage);
        if let Some(view) = self.view {
            let depth = fragment.position.dot(view);
            let gap = canvas.depth(fragment.pixel) - depth;
            if gap < 0.0 {
                return;
            } else if gap < self.look.soft_depth {
                alpha *= gap / self.look.soft_depth;
            } else if self.brush.blend == Blend::Opaque && alpha >= 0.5 {
                canvas.set_depth(fragment.pixel, depth);
            }
            if self.is_lit {
                color *= light(fragment, -view, self.look.mesh.is_some());
            }
        }
        if self.brush.blend == Blend::Opaque {
            alpha = f32::from(alpha >= 0.5);
        }
        if alpha > 0.0 {
            canvas.blend(
                fragment.pixel,
                ((color + ink.emissive) * ink.intensity * texel.truncate()).extend(alpha),
                &self.brush,
            );
        }
    }
}

#[inline]
fn straight(color: Vec4) -> Vec4 {
    (color.truncate() / color.w.max(1e-6)).min(Vec3::ONE).extend(color.w)
}

/// Applies a material to fragments, in the order that they come in. Those of a `paint` wait until they fill a block of the VM.
pub struct Shader<'a> {
    pub material: Material<'a>,
    canvas: &'a mut Canvas,
    waiting: Vec<(Fragment, Ink)>,
    registers: Vec<Register>,
}

impl<'a> Shader<'a> {
    pub fn new(material: Material<'a>, canvas: &'a mut Canvas) -> Self {
        Self { material, canvas, waiting: Vec::new(), registers: Vec::new() }
    }

    #[inline]
    pub fn push(&mut self, fragment: Fragment, ink: &Ink) {
        let material = &self.material;
        match material.program {
            None if material.cells.is_empty() => material.apply(self.canvas, &fragment, ink, Vec4::ONE),
            None => material.apply(self.canvas, &fragment, ink, material.texel(&fragment, ink)),
            Some(_) => {
                self.waiting.push((fragment, *ink));
                if self.waiting.len() == BLOCK {
                    self.flush();
                }
            }
        }
    }

    /// Finishes the fragments that are waiting.
    pub fn flush(&mut self) {
        let Self { material, canvas, waiting, registers } = self;
        let Some(program) = material.program.filter(|_| !waiting.is_empty()) else { return };
        let handed = usize::from(material.look.extras.paint);
        let points = waiting
            .iter()
            .map(|(fragment, ink)| (fragment.uv.to_array(), ink.handed.into_iter().take(handed)));
        let sample = |lane: usize, image: usize, place: [f32; 2]| {
            let (footprint, is_nearest) =
                (waiting[lane].0.footprint, material.look.filter == Filter::Nearest);
            let cell = material.cells.get(image);
            straight(cell.map_or(Vec4::ZERO, |cell| cell.repeating(place.into(), footprint, is_nearest)))
                .to_array()
        };
        for ((fragment, ink), color) in waiting.iter().zip(program.run(registers, points, sample)) {
            material.apply(canvas, fragment, ink, color.into());
        }
        self.waiting.clear();
    }
}
