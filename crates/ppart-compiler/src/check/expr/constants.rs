//! Values that the compiler itself reads: words, and constants of a given size.

use ppart_ir::Value;
use ppart_syntax::{Code, Expr, ExprKind, Help, Span};

use super::Lowering;
use crate::check::{
    advice,
    suggest::{closest, list},
    types::describe,
};

impl Lowering<'_, '_, '_> {
    /// The numbers of a value that must be a finite constant.
    pub fn constants(&mut self, parts: &[Value], expr: &Expr<'_>, role: &str) -> Option<Vec<f32>> {
        let Some(numbers) = parts.iter().map(|&part| self.cx.b.constant(part)).collect() else {
            let message = format!("{role} must be a constant, but this changes");
            let help = "write plain numbers here, or a `let` of them; a game can change a `param`, so that is no constant";
            return self.refuse(Code::NotConstant, expr.span, message, help);
        };
        self.are_finite(parts, expr.span, role).then_some(numbers)
    }

    /// Reports a constant among `parts` that is infinite or NaN.
    pub fn are_finite(&mut self, parts: &[Value], span: Span, role: &str) -> bool {
        let bad =
            parts.iter().filter_map(|&part| self.cx.b.constant(part)).find(|number| !number.is_finite());
        if let Some(number) = bad {
            let help = if self.cx.source.text()[span].contains("forever") {
                "only `lifetime` and a burst's `repeat` can be `forever`; for no limit, delete this line"
            } else {
                "look for a division by zero, or a power that is too large"
            };
            self.cx.out.report(
                Code::BadNumber,
                span,
                format!("{role} must be finite, but this is {number}"),
                help,
            );
        }
        bad.is_none()
    }

    /// Lowers a constant of exactly `N` numbers.
    pub fn constant_tuple<const N: usize>(
        &mut self,
        expr: &Expr<'_>,
        role: &str,
        help: &str,
    ) -> Option<[f32; N]> {
        let parts = self.value(expr).and_then(|value| self.as_numbers(value, expr))?;
        if parts.len() != N {
            let message = format!("{role} takes {}, but this is {}", describe(N), describe(parts.len()));
            return self.refuse(Code::WrongType, expr.span, message, help);
        }
        self.constants(&parts, expr, role)?.try_into().ok()
    }

    /// Which of `words` a key's value is. It may be in quotes, and in any letter case.
    pub fn word(&mut self, expr: &Expr<'_>, key: &str, words: &[&str]) -> Option<usize> {
        let written = match expr.kind {
            ExprKind::Text(text) => text,
            ExprKind::Broken(_) => return None,
            _ => &self.cx.source.text()[expr.span],
        };
        words.iter().position(|word| word.eq_ignore_ascii_case(written)).or_else(|| {
            let help = match advice::word(written, words).or_else(|| closest(written, words.iter().copied())) {
                _ if key == "shape" && advice::is_birth_shape(written) => {
                    "`shape` is how a particle looks; for where it starts, write a line such as `origin = sphere(1)`".into()
                }
                Some(word) => Help::did_you_mean(word),
                None => format!("write one of {}", list(words.iter().copied())).into(),
            };
            let message = format!("`{key}` cannot be `{}`", self.cx.quote(expr.span));
            self.refuse(Code::BadValue, expr.span, message, help)
        })
    }
}
