//! The value of `source`.

use std::{path::PathBuf, sync::Arc};

use ppart_asset::Mesh;
use ppart_syntax::{Code, Expr, ExprKind, FileKind, excerpt};

use super::expr::Lowering;
use crate::resolver::{Image, MeshFile};

/// What a profile's particles take their points from, until a game supplies others.
#[derive(Clone)]
pub(crate) enum Source {
    Game,
    /// With its premultiplied pixels, of which some can be seen.
    Image(Image, Arc<[u32]>),
    /// It has some area.
    Mesh(MeshFile),
}

impl Source {
    /// The files that it was read from.
    pub fn paths(&self) -> Vec<PathBuf> {
        match self {
            Self::Game => Vec::new(),
            Self::Image(image, _) => vec![image.path.clone()],
            Self::Mesh(file) => file.paths.clone(),
        }
    }
}

impl Lowering<'_, '_, '_> {
    pub(super) fn source(&mut self, expr: &Expr<'_>) -> Option<Source> {
        let written = match expr.kind {
            ExprKind::Text(written) if written.contains('.') => written,
            _ => {
                let words: Vec<&str> = ["game"].into_iter().chain(Mesh::SHAPES).collect();
                return match self.word(expr, "source", &words)? {
                    0 => Some(Source::Game),
                    _ => self.mesh(expr).map(Source::Mesh),
                };
            }
        };
        let (fault, help) = match FileKind::of(written) {
            Some(FileKind::Mesh) => {
                let file = self.mesh(expr)?;
                if file.mesh.areas().any(|area| area > 0.0) {
                    return Some(Source::Mesh(file));
                }
                ("has no area", "its triangles are all lines or points; export it again with faces")
            }
            Some(FileKind::Image) => {
                let image = self.image(expr)?;
                match self.cx.files.resolver.texels(&image) {
                    Ok(pixels) if pixels.iter().any(|pixel| pixel >> 24 > 0) => {
                        return Some(Source::Image(image, pixels));
                    }
                    Ok(_) => (
                        "is fully transparent",
                        "points are drawn in proportion to alpha, so paint where they should be",
                    ),
                    Err(missing) => {
                        return self.refuse(Code::MissingFile, expr.span, missing.message, missing.help);
                    }
                }
            }
            _ => ("is not an image or a mesh", "name a `.png`, `.jpg`, `.glb` or `.gltf` file"),
        };
        self.refuse(Code::BadValue, expr.span, format!("`{}` {fault}", excerpt(written)), help)
    }
}
