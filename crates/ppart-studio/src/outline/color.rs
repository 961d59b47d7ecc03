//! A colour that is written out.

use ppart_compiler::language::Function;
use ppart_ide::{Swatch, spellings};
use ppart_syntax::{Edit, Expr, ExprKind, Span};

use super::number::{Number, spell, to_three_places};

#[derive(Clone, Debug)]
pub struct Color {
    pub span: Span,
    /// sRGB, and not multiplied by alpha.
    pub rgba: [u8; 4],
    pub takes_alpha: bool,
    form: Form,
}

#[derive(Clone, Debug)]
enum Form {
    Hex(String),
    /// Each is edited alone, so that what stands between them stays.
    Parts {
        parts: Vec<Number>,
        is_in_bytes: bool,
    },
}

fn to_byte(part: f32) -> u8 {
    (part * 255.0).round() as u8
}

impl Color {
    /// A tuple is a colour only where the caller says that it `may_be_tuple`.
    pub(super) fn of(expr: &Expr<'_>, text: &str, may_be_tuple: bool, takes_alpha: bool) -> Option<Self> {
        let (swatch, form) = match &expr.kind {
            ExprKind::Color(_) => (Swatch::of_literal(expr)?, Form::Hex(text[expr.span].into())),
            ExprKind::Call(_, arguments) => (Swatch::of_literal(expr)?, Form::parts(arguments, true)?),
            ExprKind::Tuple(parts) if may_be_tuple => {
                let mut found = Vec::new();
                Swatch::find_tuples(expr, &mut found);
                (found.pop()?, Form::parts(parts, false)?)
            }
            _ => return None,
        };
        let has_alpha = match &form {
            Form::Hex(written) => written.len() == "#rrggbbaa".len(),
            Form::Parts { parts, .. } => parts.len() == 4,
        };
        Some(Self {
            span: expr.span,
            rgba: swatch.parts().map(to_byte),
            takes_alpha: takes_alpha || has_alpha,
            form,
        })
    }

    /// The first three arguments of an `rgb` whose alpha is a formula.
    pub(super) fn without_alpha(expr: &Expr<'_>, text: &str) -> Option<Self> {
        let ExprKind::Call(name, arguments) = &expr.kind else { return None };
        let channels = arguments.get(..3).filter(|_| name.text == Function::Rgb.name())?;
        let call = Expr {
            kind: ExprKind::Call(*name, channels.into()),
            span: channels[0].span.to(channels[2].span),
        };
        Self::of(&call, text, false, false)
    }

    /// Takes `#rgb`, `#rrggbb` or `#rrggbbaa`, with or without the `#`. The shorter two keep its alpha.
    pub fn parse_hex(&self, typed: &str) -> Option<[u8; 4]> {
        let digits: Vec<u8> = typed
            .trim()
            .trim_start_matches('#')
            .chars()
            .map(|digit| Some(digit.to_digit(16)? as u8))
            .collect::<Option<_>>()?;
        let width = [(3, 1), (6, 2), (8, 2)].into_iter().find(|&(length, _)| length == digits.len())?.1;
        let mut rgba = self.rgba;
        rgba.iter_mut()
            .zip(digits.chunks(width))
            .for_each(|(byte, digits)| *byte = digits[0] * 16 + digits[width - 1]);
        Some(rgba)
    }

    pub fn set(&self, mut rgba: [u8; 4]) -> Vec<Edit> {
        if !self.takes_alpha {
            rgba[3] = self.rgba[3];
        }
        let unit = rgba.map(|byte| f32::from(byte) / 255.0);
        let changed = (0..4).filter(|&index| rgba[index] != self.rgba[index]);
        match &self.form {
            Form::Hex(_) if rgba == self.rgba => Vec::new(),
            Form::Hex(written) => spellings(written, unit, self.takes_alpha)
                .take(1)
                .map(|text| Edit::replace(self.span, text))
                .collect(),
            Form::Parts { parts, is_in_bytes } => {
                let edit = |index: usize| {
                    let value = if *is_in_bytes && index < 3 {
                        rgba[index].into()
                    } else {
                        to_three_places(unit[index])
                    };
                    match parts.get(index) {
                        Some(part) => part.set(value),
                        None => Some(Edit::insert(parts[2].span.end, format!(", {}", spell(value)))),
                    }
                };
                changed.filter_map(edit).collect()
            }
        }
    }
}

impl Form {
    fn parts(parts: &[Expr<'_>], is_in_bytes: bool) -> Option<Self> {
        Some(Self::Parts { parts: parts.iter().map(Number::plain).collect::<Option<_>>()?, is_in_bytes })
    }
}
