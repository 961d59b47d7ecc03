//! `curve`, `spline` and `gradient`, whose points are pairs and not vectors.

use ppart_ir::Value;
use ppart_syntax::{Code, Expr, ExprKind, Span};

use super::Lowering;
use crate::{
    check::types::{Parts, describe, report_decimal_commas},
    language::Function,
    library,
};

impl Lowering<'_, '_, '_> {
    pub(super) fn curve(&mut self, function: Function, exprs: &[Expr<'_>], span: Span) -> Option<Parts> {
        let b = self.cx.b;
        if pair(&exprs[0]).is_some() {
            let name = function.name();
            let message = format!("`{name}` starts with what it follows, before its points");
            return self.refuse(
                Code::WrongArguments,
                exprs[0].span,
                message,
                format!("write `{name}(t, …)` to follow age"),
            );
        }
        let along = self.number(&exprs[0], "the place on a curve");
        self.check_form(function, &exprs[1..])?;
        let points = self.each(&exprs[1..], |this, expr| this.point(function, expr))?;
        let (places, values): (Vec<Value>, Vec<Parts>) = points.into_iter().unzip();
        for (pair, expr) in places.windows(2).zip(&exprs[2..]) {
            if let (Some(before), Some(place)) = (b.constant(pair[0]), b.constant(pair[1]))
                && place < before
            {
                return self.refuse(
                    Code::BadOrder,
                    expr.span,
                    format!("this point is at {place}, after one at {before}"),
                    "list the points from left to right",
                );
            }
        }
        let along = along?;
        let join = if function == Function::Spline { library::spline } else { library::curve };
        self.partwise(&values, span, |values| join(b, along, &places, values))
    }

    /// Points that are all written in one wrong way are one mistake.
    fn check_form(&mut self, function: Function, points: &[Expr<'_>]) -> Option<()> {
        let is_list = |point: &Expr<'_>| {
            matches!(point.kind, ExprKind::Tuple(_)) && self.cx.source.text()[point.span].starts_with('[')
        };
        let is_swapped =
            |point: &Expr<'_>| pair(point).is_some_and(|[place, _]| matches!(place.kind, ExprKind::Color(_)));
        let is_loose = |point: &Expr<'_>| pair(point).is_none() && !matches!(point.kind, ExprKind::Broken(_));
        let message = match points {
            // The parser has reported its square brackets.
            [only] if is_list(only) && pair(only).is_none_or(|[first, _]| pair(first).is_some()) => {
                return None;
            }
            _ if points.iter().all(is_swapped) => "a point has its place first, and then its colour".into(),
            [_, _, ..] if points.iter().all(is_loose) => not_a_pair(function),
            _ => return Some(()),
        };
        self.refuse(
            Code::WrongType,
            points[0].span.to(points[points.len() - 1].span),
            message,
            example(function),
        )
    }

    fn point(&mut self, function: Function, expr: &Expr<'_>) -> Option<(Value, Parts)> {
        let (is_gradient, example) = (function == Function::Gradient, example(function));
        let Some([place, value]) = pair(expr) else {
            return match &expr.kind {
                ExprKind::Broken(_) => None,
                ExprKind::Tuple(items) if report_decimal_commas(self.cx, items, |count| count == 2) => None,
                _ => self.refuse(Code::WrongType, expr.span, not_a_pair(function), example),
            };
        };
        let (place, mut parts) = (self.number(place, "a point's place"), self.numbers(value)?);
        match parts.len() {
            3 if is_gradient => parts.push(self.cx.b.float(1.0)),
            count @ (1 | 2) if is_gradient => {
                return self.refuse(
                    Code::WrongType,
                    value.span,
                    format!("a colour is 3 or 4 numbers, but this is {}", describe(count)),
                    example,
                );
            }
            _ => {}
        }
        Some((place?, parts))
    }
}

fn pair<'e, 's>(expr: &'e Expr<'s>) -> Option<&'e [Expr<'s>; 2]> {
    if let ExprKind::Tuple(items) = &expr.kind { items[..].try_into().ok() } else { None }
}

fn not_a_pair(function: Function) -> String {
    format!("each point of a `{}` is a pair", function.name())
}

fn example(function: Function) -> &'static str {
    if function == Function::Gradient {
        "write a place and a colour, as in `(0.5, #ff8800)`"
    } else {
        "write a place and a value, as in `(0.5, 1)`"
    }
}
