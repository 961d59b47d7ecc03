//! `texture` and `frames`: which images a profile draws, and the cells in them.

use ppart_asset::SpriteFrame;
use ppart_syntax::{Code, Edit, Expr, ExprKind, Help, Safety, Span};

use super::expr::Lowering;
use crate::{Image, context::Context};

/// The most cells in a sheet.
const MAX_FRAMES: usize = 4096;

/// The value of `frames`.
#[derive(Clone, Debug)]
pub(crate) enum Frames {
    Grid { columns: u32, rows: u32 },
    Rectangles(Vec<([f32; 4], Span)>),
    Images(Vec<Image>),
}

/// The images that a profile draws, and what each value of `frame` shows.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sheet {
    pub images: Vec<Image>,
    pub frames: Vec<SpriteFrame>,
}

impl Lowering<'_, '_, '_> {
    pub(super) fn image(&mut self, expr: &Expr<'_>) -> Option<Image> {
        match expr.kind {
            ExprKind::Text(written) => match self.cx.files.resolver.image(written, self.cx.files.from) {
                Ok(image) => Some(image),
                Err(missing) => self.refuse(Code::MissingFile, expr.span, missing.message, missing.help),
            },
            ExprKind::Broken(_) => None,
            ExprKind::List(_) | ExprKind::BareList(_) | ExprKind::Tuple(_) | ExprKind::Call(..) => {
                let help = "write one path in quotes; for several, write `frames = [\"a.png\", \"b.png\"]` and choose with `frame`";
                self.refuse(Code::WrongType, expr.span, "this is not the path of one image", help)
            }
            _ => {
                let is_plain = !self.cx.source.text()[expr.span].contains(['"', '\r', '\n']);
                let quotes = Edit::wrap("\"", expr.span, "\"").into_iter().filter(|_| is_plain);
                let help = Help::from(format!("write `\"{}\"`", self.cx.quote(expr.span))).editing(
                    Safety::Guess,
                    "Put it in quotes",
                    quotes,
                );
                self.refuse(Code::WrongType, expr.span, "an image's path goes in quotes", help)
            }
        }
    }

    pub(super) fn frames(&mut self, expr: &Expr<'_>) -> Option<Frames> {
        let ExprKind::List(items) = &expr.kind else { return self.grid(expr) };
        if !(1..=MAX_FRAMES).contains(&items.len()) {
            return self.refuse_frame_count(expr.span);
        }
        if matches!(items[0].kind, ExprKind::Text(_)) {
            return self.each(items, Self::image).map(Frames::Images);
        }
        if items.iter().all(|item| matches!(item.kind, ExprKind::Number(_))) {
            let help = "write a grid as `(columns, rows)`, or cells as `[(left, top, width, height), …]`";
            return self.refuse(Code::WrongType, expr.span, "this is a list of numbers, not of cells", help);
        }
        let rectangle = |this: &mut Self, item: &Expr<'_>| {
            let help = "write `(left, top, width, height)` in pixels";
            Some((this.constant_tuple(item, "a cell", help)?, item.span))
        };
        self.each(items, rectangle).map(Frames::Rectangles)
    }

    fn grid(&mut self, expr: &Expr<'_>) -> Option<Frames> {
        const HELP: &str = "write `(columns, rows)` in whole numbers, such as `(4, 2)`";
        let [columns, rows] = self.constant_tuple(expr, "a grid of `frames`", HELP)?;
        if [columns, rows].iter().any(|count| *count < 1.0 || count.fract() != 0.0) {
            return self.refuse(Code::BadValue, expr.span, "a sheet has whole cells, and at least one", HELP);
        }
        if columns * rows > MAX_FRAMES as f32 {
            return self.refuse_frame_count(expr.span);
        }
        Some(Frames::Grid { columns: columns as u32, rows: rows as u32 })
    }

    fn refuse_frame_count<T>(&mut self, span: Span) -> Option<T> {
        let message = format!("a sheet has from 1 to {MAX_FRAMES} cells");
        self.refuse(Code::BadValue, span, message, "write something like `frames = (4, 2)`")
    }
}

impl Sheet {
    /// One cell for each image.
    pub fn of_images(images: Vec<Image>) -> Self {
        let whole = |(index, image): (usize, &Image)| {
            SpriteFrame::new(index, [0.0, 0.0, image.size[0] as f32, image.size[1] as f32])
        };
        Self { frames: images.iter().enumerate().map(whole).collect(), images }
    }

    /// Puts the two keys together. `frames` comes with the span of its value.
    pub(super) fn new(cx: &mut Context<'_>, texture: Option<Image>, frames: Option<(Frames, Span)>) -> Self {
        let (texture, rects) = match (texture, frames) {
            (texture, None) => return Self::of_images(texture.into_iter().collect()),
            (texture, Some((Frames::Images(images), span))) => {
                if texture.is_some() {
                    let message = "a list of images takes the place of `texture`";
                    cx.out.report(Code::Conflict, span, message, "keep one or the other");
                }
                return Self::of_images(images);
            }
            (None, Some((_, span))) => {
                let help = "add a line such as `texture = \"sheet.png\"`";
                cx.out.report(Code::MissingKey, span, "there is no `texture` to cut these frames from", help);
                return Self::default();
            }
            (Some(texture), Some((Frames::Grid { columns, rows }, _))) => {
                let [width, height] =
                    [texture.size[0] as f32 / columns as f32, texture.size[1] as f32 / rows as f32];
                let cell = |index: u32| {
                    [(index % columns) as f32 * width, (index / columns) as f32 * height, width, height]
                };
                (texture, (0..columns * rows).map(cell).collect::<Vec<_>>())
            }
            (Some(texture), Some((Frames::Rectangles(cells), _))) => {
                cells.iter().for_each(|&(rect, span)| check_inside(cx, &texture, rect, span));
                (texture, cells.into_iter().map(|(rect, _)| rect).collect())
            }
        };
        Self {
            images: vec![texture],
            frames: rects.into_iter().map(|rect| SpriteFrame::new(0, rect)).collect(),
        }
    }
}

fn check_inside(cx: &mut Context<'_>, image: &Image, [left, top, width, height]: [f32; 4], span: Span) {
    let [across, down] = image.size.map(|side| side as f32);
    if left < 0.0
        || top < 0.0
        || width <= 0.0
        || height <= 0.0
        || left + width > across
        || top + height > down
    {
        let message = format!("this cell is empty, or does not fit in the {across} by {down} texture");
        cx.out.report(Code::BadValue, span, message, "write `(left, top, width, height)` in pixels");
    }
}
