//! Cuts a value into what can be tuned and the words between.

use ppart_compiler::language::Function;
use ppart_ide::Swatch;
use ppart_syntax::{BinaryOp, Expr, ExprKind, Span};

use super::{Color, Curve, Limits, Number, section::Reader};

/// The rest of a longer formula is left to the source.
const MAX_CONTROLS: usize = 48;
const LONGEST_WORDS: usize = 200;

/// The keys, and the fields of a burst or a trigger, that count something.
const COUNTS: [&str; 5] = ["count", "repeat", "seed", "max_particles", "frames"];

#[derive(Clone, Debug)]
pub enum Piece {
    /// Text without its comments and line ends.
    Words(String),
    Number(Number),
    Color(Color),
    Curve(Curve),
    /// One of a few words. The span leaves out any quotes.
    Choice {
        span: Span,
        options: Vec<&'static str>,
    },
    /// What stands between a path's quotes.
    Path(Span),
}

/// What a key says of its value.
#[derive(Clone, Copy, Default)]
pub(super) struct Expected {
    pub limits: Limits,
    pub is_color: bool,
    pub is_opaque: bool,
}

pub(super) fn limits_of_name(name: &str) -> Limits {
    let is_count = COUNTS.contains(&name);
    let is_unsigned =
        is_count || ["spawn_rate", "rate", "start", "at", "end", "duration", "every"].contains(&name);
    Limits { floor: is_unsigned.then_some(0.0), ceiling: None, is_whole: is_count || name == "order" }
}

struct Cutter<'a, 's> {
    reader: &'a Reader<'s>,
    /// The tuples that are colours.
    swatches: Vec<Swatch>,
    takes_alpha: bool,
    controls: Vec<(Span, Piece)>,
}

pub(super) fn pieces(reader: &Reader<'_>, value: &Expr<'_>, expected: Expected) -> Vec<Piece> {
    let mut cutter =
        Cutter { reader, swatches: Vec::new(), takes_alpha: !expected.is_opaque, controls: Vec::new() };
    if expected.is_color {
        Swatch::find_tuples(value, &mut cutter.swatches);
    }
    cutter.visit(value, false, expected.limits);
    let (mut pieces, mut done) = (Vec::new(), value.span.start);
    for (span, control) in cutter.controls {
        pieces.extend(words(reader, (done..span.start).into()));
        pieces.push(control);
        done = span.end;
    }
    pieces.extend(words(reader, (done..value.span.end).into()));
    pieces
}

pub(super) fn words(reader: &Reader<'_>, span: Span) -> Option<Piece> {
    let text = reader.source.text();
    let end = text.floor_char_boundary(span.end.min(span.start + LONGEST_WORDS));
    let first = reader.comments.partition_point(|comment| comment.start < span.start);
    let (mut kept, mut done) = (Vec::new(), span.start);
    for comment in reader.comments[first..].iter().take_while(|comment| comment.start < end) {
        kept.extend(text.get(done..comment.start).unwrap_or_default().split_whitespace());
        done = comment.end;
    }
    kept.extend(text.get(done..end).unwrap_or_default().split_whitespace());
    kept.extend((end < span.end).then_some("…"));
    (!kept.is_empty()).then(|| Piece::Words(kept.join(" ")))
}

impl Cutter<'_, '_> {
    fn visit_all<'e>(&mut self, all: impl IntoIterator<Item = &'e Expr<'e>>, limits: Limits) {
        all.into_iter().for_each(|expr| self.visit(expr, false, limits));
    }

    /// `limits` are for the value itself, so they do not reach into a sum or most calls.
    fn visit(&mut self, expr: &Expr<'_>, is_base: bool, limits: Limits) {
        if self.controls.len() >= MAX_CONTROLS {
            return;
        }
        let (text, free) = (self.reader.source.text(), Limits::default());
        let may_be_tuple = self.swatches.iter().any(|swatch| swatch.span == expr.span);
        if let Some(number) = Number::in_formula(expr, text, is_base, limits) {
            return self.controls.push((expr.span, Piece::Number(number)));
        } else if let Some(color) = Color::of(expr, text, may_be_tuple, self.takes_alpha) {
            return self.controls.push((expr.span, Piece::Color(color)));
        }
        match &expr.kind {
            ExprKind::Call(name, arguments) => {
                let function = Function::named(name.text);
                if let Some(curve) =
                    function.and_then(|function| Curve::of(function, arguments.get(1..)?, text))
                {
                    self.visit(&arguments[0], false, free);
                    self.controls.push((curve.span(), Piece::Curve(curve)));
                } else if let Some(color) = Color::without_alpha(expr, text) {
                    self.controls.push((color.span, Piece::Color(color)));
                    self.visit_all(&arguments[3..], free);
                } else {
                    let picks = matches!(function, Some(Function::Random | Function::Pick));
                    self.visit_all(arguments, if picks { limits } else { free });
                }
            }
            ExprKind::Tuple(parts) | ExprKind::List(parts) => self.visit_all(parts, limits),
            ExprKind::Table(fields) => fields.iter().for_each(|field| {
                // A param may be called anything, `count` included.
                let is_params = text[..expr.span.start].trim_end_matches([' ', '=']).ends_with("params");
                self.visit(&field.value, false, if is_params { free } else { limits_of_name(field.key.text) })
            }),
            ExprKind::Group(inner)
            | ExprKind::Not(inner)
            | ExprKind::Field(inner, _)
            | ExprKind::Signed(_, inner) => self.visit(inner, false, free),
            ExprKind::If(arms, otherwise) => {
                self.visit_all(arms.iter().flatten().chain([&**otherwise]), free)
            }
            ExprKind::Chain(first, links) => {
                self.visit(first, links.first().is_some_and(|link| link.op == BinaryOp::Power), free);
                self.visit_all(links.iter().map(|link| &link.operand), free);
            }
            ExprKind::Text(path)
                if text[expr.span].len() == path.len() + 2 && text[expr.span].starts_with('"') =>
            {
                self.controls.push((expr.span, Piece::Path((expr.span.start + 1..expr.span.end - 1).into())))
            }
            ExprKind::Name("true" | "false") => self
                .controls
                .push((expr.span, Piece::Choice { span: expr.span, options: vec!["true", "false"] })),
            // The `0` of `params[0]` is a name, and not an amount.
            _ => {}
        }
    }
}
