//! `mesh`, and the draw keys that cannot go together or need 3D.

use ppart_asset::{Align, Blend, Mesh, SizeUnit};
use ppart_syntax::{Code, Expr, ExprKind, Span};

use super::{expr::Lowering, keys::Keys};
use crate::{MeshFile, context::Context, language::Key};

impl Lowering<'_, '_, '_> {
    pub(super) fn mesh(&mut self, expr: &Expr<'_>) -> Option<MeshFile> {
        let files = self.cx.files;
        match expr.kind {
            ExprKind::Text(written) if written.contains('.') => {
                match files.resolver.mesh(written, files.from) {
                    Ok(mesh) => Some(mesh),
                    Err(missing) => self.refuse(Code::MissingFile, expr.span, missing.message, missing.help),
                }
            }

            _ => {
                let name = Mesh::SHAPES[self.word(expr, Key::Mesh.name(), &Mesh::SHAPES)?];
                Some(MeshFile {
                    mesh: Mesh::shape(name)?.into(),
                    size: 1.0,
                    colors: [].into(),
                    paths: Vec::new(),
                })
            }
        }
    }
}

/// A key, or one kind of value of a key, as a message names it. It has the place of that value if the file gives it.
type Use = (&'static str, Option<Span>);

impl Keys {
    fn used(&self, name: &'static str, key: Key, holds: bool) -> Use {
        (name, self.get(key).span.filter(|_| holds && !self.get(key).broken))
    }

    pub(super) fn check_drawing(&self, cx: &mut Context<'_>) {
        let is_positive = |key| cx.b.constant(self.number(key)) > Some(0.0);
        let (align, any) =
            (self.choice::<Align>(Key::Align).unwrap_or_default(), |name, key| self.used(name, key, true));
        let [mesh, facing, core] =
            [any("`mesh`", Key::Mesh), any("`facing`", Key::Facing), any("`core`", Key::Core)];
        let ribbon = self.used("`ribbon`", Key::Ribbon, self.is_on(Key::Ribbon));
        let turn = self.used("a vector for `rotation`", Key::Rotation, self.turn().is_some());
        let upright = self.used("`align = upright`", Key::Align, align == Align::Upright);
        let aligned = self.used("`align`", Key::Align, align != Align::View);
        let soft = self.used("`soft_depth`", Key::SoftDepth, is_positive(Key::SoftDepth));
        let trail = self.used("`trail`", Key::Trail, is_positive(Key::Trail));

        let is_deep = self.given(Key::Scale).is_some_and(|parts| parts.len() == 3);
        if let Some(span) = self.get(Key::Scale).span.filter(|_| is_deep && !self.has(Key::Mesh)) {
            let help = "a sprite is flat: write one factor, or `(width, height)`; only a `mesh` has a depth";
            cx.out.report(Code::WrongType, span, "`scale` takes 2 numbers, but this is 3 numbers", help);
        }
        if cx.options.is_2d() {
            let lit = self.used("`lit`", Key::Lit, self.is_on(Key::Lit));
            for (name, span) in [mesh, facing, turn, upright, soft, lit] {
                let help = "delete this line, or play the profile on a 3D emitter";
                span.into_iter().for_each(|span| {
                    cx.out.report(
                        Code::Conflict,
                        span,
                        format!("{name} is for 3D, but this is a 2D profile"),
                        help,
                    )
                });
            }
            return self.report_clash(cx, ribbon, &[aligned, trail, core], RIBBON);
        }

        let pixels = self.used(
            "`size_unit = pixels`",
            Key::SizeUnit,
            self.choice(Key::SizeUnit) == Some(SizeUnit::Pixels),
        );
        let opaque = self
            .choice(Key::Blend)
            .map_or(mesh, |blend: Blend| self.used("`blend = opaque`", Key::Blend, blend == Blend::Opaque));
        let flat = [ribbon, upright, core, pixels, any("`shape`", Key::Shape), any("`anchor`", Key::Anchor)];
        self.report_clash(cx, mesh, &flat, "a mesh has a shape and a pivot of its own, and its size is in world units; delete one of the two");
        self.report_clash(cx, ribbon, &[turn, aligned, trail, core], RIBBON);
        self.report_clash(
            cx,
            facing,
            &[turn, aligned],
            "each says which way the particle lies; keep one, and roll it with a number for `rotation`",
        );
        self.report_clash(cx, turn, &[aligned], "each says which way the particle lies; keep one");
        self.report_clash(cx, opaque, &[soft], "an opaque particle cannot fade; write `blend = alpha`");
    }

    /// Reports the first of `others` that the file has beside `first`.
    fn report_clash(&self, cx: &mut Context<'_>, (name, span): Use, others: &[Use], help: &str) {
        if let Some((span, (other, other_span))) =
            span.zip(others.iter().find_map(|&(name, span)| Some((name, span?))))
        {
            let message =
                format!("{other} cannot be used with {name} on line {}", cx.source.line_of(span.start));
            cx.out.report(Code::Conflict, other_span, message, help);
        }
    }
}

const RIBBON: &str =
    "a ribbon's points lie along it, and only `facing` turns it; for a second strip, add another emitter";
