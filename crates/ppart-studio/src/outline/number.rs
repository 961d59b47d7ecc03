//! A number that is written out, with its sign.

use ppart_syntax::{Edit, Expr, ExprKind, Mark, Sign, Span, scan};

/// The values that a number may be given.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Limits {
    pub floor: Option<f32>,
    pub ceiling: Option<f32>,
    pub is_whole: bool,
}

#[derive(Clone, Debug)]
pub struct Number {
    pub span: Span,
    pub value: f32,
    pub limits: Limits,
    /// Whether a minus needs brackets here: `-2 ^ x` and `a--2` both read as something else.
    shields_sign: bool,
}

impl Number {
    /// For a place where any number can stand as it is, such as between commas.
    pub(super) fn plain(expr: &Expr<'_>) -> Option<Self> {
        let value = match &expr.kind {
            &ExprKind::Number(value) => value,
            ExprKind::Signed(sign, inner) => match inner.kind {
                ExprKind::Number(value) => {
                    if *sign == Sign::Minus {
                        -value
                    } else {
                        value
                    }
                }
                _ => return None,
            },
            _ => return None,
        };
        Some(Self { span: expr.span, value, limits: Limits::default(), shields_sign: false })
    }

    /// The brackets that `set` puts round a minus count as part of the number, so that they go again with it.
    pub(super) fn in_formula(expr: &Expr<'_>, text: &str, is_base: bool, limits: Limits) -> Option<Self> {
        let shields_sign = is_base || text[..expr.span.start].ends_with(['-', '+']);
        let number = match &expr.kind {
            ExprKind::Group(inner)
                if shields_sign
                    && inner.span.start == expr.span.start + 1
                    && inner.span.end + 1 == expr.span.end =>
            {
                Self::plain(inner).filter(|number| number.value < 0.0)
            }
            _ => Self::plain(expr),
        };
        number.map(|number| Self { span: expr.span, limits, shields_sign, ..number })
    }

    /// Puts a formula in its place, in brackets where an operator beside it could otherwise split that.
    pub fn set_formula(&self, text: &str, formula: &str) -> Edit {
        let (formula, mut depth) = (formula.trim().trim_start_matches('=').trim_start(), 0);
        let (before, after) =
            (text[..self.span.start].trim_end(), text[self.span.end..].trim_start_matches([' ', '\t']));
        let stands_alone = before.ends_with(['=', '(', '[', ','])
            && (after.is_empty() || after.starts_with([',', ')', ']', '}', '#', '\n']));
        let has_operator = scan(formula, false).into_iter().any(|(mark, _)| {
            depth += i32::from(mark == Mark::Sign('(')) - i32::from(mark == Mark::Sign(')'));
            depth == 0 && mark == Mark::Other
        });
        Edit::replace(
            self.span,
            if has_operator && !stands_alone { format!("({formula})") } else { formula.into() },
        )
    }

    /// There is no edit for the value that it has, so `1.0` is not respelt by a mere click.
    pub fn set(&self, value: f32) -> Option<Edit> {
        let Limits { floor, ceiling, is_whole } = self.limits;
        let held = if is_whole { value.round() } else { value };
        let held = held.max(floor.unwrap_or(f32::MIN)).min(ceiling.unwrap_or(f32::MAX));
        let written = spell(held);
        let written = if self.shields_sign && held < 0.0 { format!("({written})") } else { written };
        (value.is_finite() && value != self.value && held != self.value)
            .then(|| Edit::replace(self.span, written))
    }
}

/// The shortest text that reads back the same. Adding zero drops the sign of `-0`.
pub(super) fn spell(value: f32) -> String {
    (value + 0.0).to_string()
}

/// Three places tell all 256 levels of a colour apart.
pub(super) fn to_three_places(value: f32) -> f32 {
    ((f64::from(value) * 1000.0).round() / 1000.0) as f32
}
