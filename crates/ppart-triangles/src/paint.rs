//! The `paint` of some looks, compiled, with the images that it reads.

use std::{io, path::Path, sync::Arc};

use glam::{IVec2, Vec2, Vec3, Vec4, Vec4Swizzles};
use image::RgbaImage;
use ppart_asset::{
    Filter, Look,
    atlas::{Sheet, Sheets},
};
use ppart_vm::PaintProgram;

use crate::TriangleError;

#[derive(Debug, Default)]
pub(crate) struct Paints {
    programs: Vec<PaintProgram>,
    sheets: Sheets<RgbaImage>,
}

/// One look's `paint`.
#[derive(Clone, Copy)]
pub(crate) struct Painting<'a> {
    pub program: &'a PaintProgram,
    sheet: Option<&'a Sheet<RgbaImage>>,
    filter: Filter,
}

impl Paints {
    pub fn load(
        looks: &[&Look],
        read: impl FnMut(&Path) -> io::Result<Vec<u8>>,
    ) -> Result<Self, TriangleError> {
        let sheets =
            Sheets::load(looks.iter().copied().filter(|look| look.paint.is_some()), read, |atlas| atlas)?;
        let mut programs = Vec::<PaintProgram>::new();
        for paint in looks.iter().filter_map(|look| look.paint.as_ref()) {
            if !programs.iter().any(|program| Arc::ptr_eq(program.paint(), paint)) {
                programs.push(PaintProgram::new(paint));
            }
        }
        Ok(Self { programs, sheets })
    }

    /// That of a look, unless it has none.
    pub fn of(&self, look: &Look) -> Result<Option<Painting<'_>>, TriangleError> {
        let Some(paint) = &look.paint else { return Ok(None) };
        let is_its_own =
            |program: &&PaintProgram| Arc::ptr_eq(program.paint(), paint) || program.paint() == paint;
        let program = self.programs.iter().find(is_its_own).ok_or(TriangleError::Paint)?;
        let sheet = (!look.images.is_empty()).then(|| self.sheets.of(look)).transpose()?;
        Ok(Some(Painting { program, sheet, filter: look.filter }))
    }
}

impl Painting<'_> {
    /// The colour of one of its images, not premultiplied. `uv` is from the bottom left, and repeats.
    pub fn sample(&self, image: usize, uv: Vec2) -> Vec4 {
        let Some((atlas, &edges)) =
            self.sheet.and_then(|sheet| Some((&sheet.atlas, sheet.cells.get(image)?)))
        else {
            return Vec4::ZERO;
        };
        let edges = Vec4::from(edges);
        let (corner, size) = (edges.xy().as_ivec2(), edges.zw() - edges.xy());
        let texel = |place: IVec2| {
            let place = (corner + place.rem_euclid(size.as_ivec2())).as_uvec2();
            Vec4::from(atlas.get_pixel(place.x, place.y).0.map(f32::from)) / 255.0
        };
        let place = if uv.is_finite() { Vec2::new(uv.x, -uv.y).fract_gl() * size } else { Vec2::ZERO };
        let color = if self.filter == Filter::Nearest {
            texel(place.as_ivec2())
        } else {
            let (first, share) = ((place - 0.5).floor().as_ivec2(), (place - 0.5).fract_gl());
            let row = |y| texel(first + IVec2::new(0, y)).lerp(texel(first + IVec2::new(1, y)), share.x);
            row(0).lerp(row(1), share.y)
        };
        (color.truncate() / color.w.max(1e-6)).min(Vec3::ONE).extend(color.w)
    }
}
