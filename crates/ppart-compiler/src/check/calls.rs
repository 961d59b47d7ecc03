//! Checks a call's arguments against its function's form. `library` has the formulas.

use ppart_ir::Value;
use ppart_syntax::{Code, Expr, ExprKind, Name, Span};

use super::{
    expr::Lowering,
    names::{self, Usage},
    types::{Parts, Typed, describe, report_decimal_commas},
};
use crate::{
    MAX_FROZEN,
    language::{Form, Function},
    library::{self, Draws},
};

impl Lowering<'_, '_, '_> {
    pub fn call(&mut self, name: Name<'_>, exprs: &[Expr<'_>], span: Span) -> Option<Typed> {
        let function = Function::named(name.text);
        if !function.is_some_and(|function| function.takes(exprs.len())) {
            exprs.iter().for_each(|expr| _ = self.lower(expr));
            match function {
                Some(function) => self.report_count(function, exprs, span),
                None => names::misused(self.cx, self.scope, name, Usage::Called),
            }
            return None;
        }
        let (function, b) = (function?, self.cx.b);
        // The stream is taken before the arguments', so that call sites are numbered as they are read.
        let mut draws = Draws::new(
            b,
            if function.is_random() { self.streams.next_site() } else { 0 },
            self.cx.options.two_d,
        );
        Some(Typed::Numbers(match function.form() {
            Form::Freeze => return self.freeze(function, &exprs[0]),
            Form::Curve => self.curve(function, exprs, span)?,
            Form::Partwise => {
                let arguments = self.each(exprs, Self::numbers)?;
                self.partwise(&arguments, span, |parts| library::partwise(&mut draws, function, parts))?
            }
            Form::Scalars => {
                let arguments = self.each(exprs, |this, expr| {
                    this.number(expr, &format!("each argument of `{}`", name.text))
                })?;
                library::of_scalars(&mut draws, function, &arguments)
            }
            Form::Vectors => {
                let arguments = self.each(exprs, Self::numbers)?;
                library::of_vectors(&mut draws, function, &self.same_size(&arguments, span)?)
            }
            Form::Spatial => {
                let (point, rest) = (self.numbers(&exprs[0]), self.each(&exprs[1..], Self::numbers));
                self.spatial(&mut draws, function, point?, rest?, exprs)?
            }
        }))
    }

    /// Lowers every one of `exprs`, even after a mistake.
    pub fn each<T>(
        &mut self,
        exprs: &[Expr<'_>],
        lower: impl Fn(&mut Self, &Expr<'_>) -> Option<T>,
    ) -> Option<Vec<T>> {
        let lowered: Vec<Option<T>> = exprs.iter().map(|expr| lower(self, expr)).collect();
        lowered.into_iter().collect()
    }

    fn report_count(&mut self, function: Function, exprs: &[Expr<'_>], span: Span) {
        // In `min(1,2,3)` the commas are all alike, so none of them is a decimal point.
        let spaced =
            exprs.len() == 2 || exprs.windows(2).any(|pair| pair[1].span.start > pair[0].span.end + 1);
        if spaced && report_decimal_commas(self.cx, exprs, |count| function.takes(count)) {
            return;
        }
        let wanted = match function.counts() {
            (1, Some(1)) => "1 argument".into(),
            (least, Some(most)) if least == most => format!("{least} arguments"),
            (least, Some(most)) => format!("{least} or {most} arguments"),
            (least, None) => format!("{least} or more arguments"),
        };
        let message = format!("`{}` takes {wanted}, but has {}", function.name(), exprs.len());
        self.cx.out.report(Code::WrongArguments, span, message, format!("write `{}`", function.signature()));
    }

    /// `at_birth` and `keep`.
    fn freeze(&mut self, function: Function, expr: &Expr<'_>) -> Option<Typed> {
        let (b, name, value) = (self.cx.b, function.name(), self.lower(expr)?);
        if !self.is_known_at_birth(value.values(), expr, name) {
            return None;
        }
        self.scope.frozen += value.values().len();
        if self.scope.frozen > MAX_FROZEN {
            return self.exhaust(
                expr.span,
                format!("`{name}` would store more than {MAX_FROZEN} numbers in each particle"),
            );
        }
        let mut freeze = |part| match function {
            Function::Keep => self.scope.carrier.keep(b, part),
            _ => library::frozen(b, part),
        };
        Some(match value {
            Typed::Bool(truth) => {
                let zero = b.float(0.0);
                Typed::Bool(b.less(zero, freeze(b.select(truth, b.float(1.0), zero))))
            }
            Typed::Numbers(parts) => Typed::Numbers(parts.into_iter().map(freeze).collect()),
        })
    }

    fn spatial(
        &mut self,
        draws: &mut Draws<'_>,
        function: Function,
        point: Parts,
        rest: Vec<Parts>,
        exprs: &[Expr<'_>],
    ) -> Option<Parts> {
        let least = if function == Function::Noise { 1 } else { 2 };
        let rest_sizes = if function == Function::Cross { 2..=3 } else { 1..=1 };
        let sizes = [least..=3].into_iter().chain([rest_sizes]);
        for ((parts, expr), sizes) in [&point].into_iter().chain(&rest).zip(exprs).zip(sizes) {
            if !sizes.contains(&parts.len()) {
                let wanted = if sizes.end() == &1 {
                    "one number".into()
                } else {
                    format!("{} to 3 numbers", sizes.start())
                };
                let message = format!(
                    "`{}` wants {wanted} here, but this is {}",
                    function.name(),
                    describe(parts.len())
                );
                return self.refuse(
                    Code::WrongType,
                    expr.span,
                    message,
                    format!("write `{}`", function.signature()),
                );
            }
        }
        Some(library::spatial(draws, function, &point, rest.first().map_or(&[], |second| second)))
    }

    /// `curve` and `gradient`, whose points are pairs and not vectors.
    fn curve(&mut self, function: Function, exprs: &[Expr<'_>], span: Span) -> Option<Parts> {
        let b = self.cx.b;
        let along = self.number(&exprs[0], "the place on a curve");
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
        self.partwise(&values, span, |values| library::curve(b, along, &places, values))
    }

    fn point(&mut self, function: Function, expr: &Expr<'_>) -> Option<(Value, Parts)> {
        let is_gradient = function == Function::Gradient;
        let example = if is_gradient {
            "write a place and a colour, as in `(0.5, #ff8800)`"
        } else {
            "write a place and a value, as in `(0.5, 1)`"
        };
        let (place, value) = match &expr.kind {
            ExprKind::Tuple(pair) if pair.len() == 2 => (&pair[0], &pair[1]),
            ExprKind::Broken(_) => return None,
            _ => {
                return self.refuse(
                    Code::WrongType,
                    expr.span,
                    format!("each point of a `{}` is a pair", function.name()),
                    example,
                );
            }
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
