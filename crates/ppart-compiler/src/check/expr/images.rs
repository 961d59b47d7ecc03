//! `image(path, place)`.

use ppart_ir::{Paint, Range, Rate, Sample, Value};
use ppart_syntax::{Code, Expr, Span};

use super::Lowering;
use crate::{
    Image,
    check::types::{Parts, describe},
    library,
};

/// The most pixels that are built into one profile.
const MAX_TEXELS: u64 = 1024 * 1024;

impl Lowering<'_, '_, '_> {
    pub(super) fn image_color(&mut self, path: &Expr<'_>, place: &Expr<'_>, span: Span) -> Option<Parts> {
        if !self.scope.surroundings.place.has_particle() {
            let help = "call it in the emitter's profile";
            return self.refuse(Code::WrongArguments, span, "only a profile can read an image", help);
        }
        let (image, parts) = (self.image(path), self.numbers(place)?);
        let Ok(at) = <[Value; 2]>::try_from(&parts[..]) else {
            let message = format!("a place in an image is 2 numbers, but this is {}", describe(parts.len()));
            return self.refuse(
                Code::WrongType,
                place.span,
                message,
                "write `uv`, or a pair such as `(t, 0.5)`",
            );
        };
        if at.iter().any(|&part| self.cx.b.rate(part) == Rate::Pixel) {
            return self.sample(image?, at, span);
        }
        let size = image.as_ref()?.size;
        let first = self.build_in(image?, path.span)?;
        Some(library::image(self.cx.b, (first, size), at, self.scope.reads_nearest).into())
    }

    /// A colour that the renderer looks up for each pixel.
    fn sample(&mut self, image: Image, at: [Value; 2], span: Span) -> Option<Parts> {
        if self.scope.images.samples.len() == Paint::MAX_SAMPLES {
            return self.exhaust(
                span,
                format!("each pixel would read images more than {} times", Paint::MAX_SAMPLES),
            );
        }
        let images = &mut self.scope.images;
        let image = images.sampled.iter().position(|known| *known == image).unwrap_or_else(|| {
            images.sampled.push(image);
            images.sampled.len() - 1
        });
        let color = [(); 4].map(|()| self.cx.b.placeholder(Rate::Pixel, Range::UNIT));
        images.samples.push((Sample { image, at }, color));
        Some(color.into())
    }

    /// The index of an image's first texel.
    fn build_in(&mut self, image: Image, span: Span) -> Option<usize> {
        if let Some(&(_, first)) = self.scope.images.built_in.iter().find(|(known, _)| *known == image) {
            return Some(first);
        }
        let (first, [width, height]) = (self.scope.images.texels.len(), image.size);
        if first as u64 + u64::from(width) * u64::from(height) > MAX_TEXELS {
            let message = format!(
                "this image is {width}x{height}, and those that are read without `uv` may have {MAX_TEXELS} pixels in all"
            );
            return self.refuse(Code::TooComplex, span, message, "use a smaller copy of it here");
        }
        match self.cx.files.resolver.texels(&image) {
            Ok(texels) => self.scope.images.texels.extend_from_slice(&texels),
            Err(missing) => return self.refuse(Code::MissingFile, span, missing.message, missing.help),
        }
        self.scope.images.built_in.push((image, first));
        Some(first)
    }
}
