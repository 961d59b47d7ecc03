//! Checks a call's arguments against its function's form. `library` has the formulas.

use ppart_syntax::{Code, Expr, ExprKind, Name, Span};

use super::Lowering;
use crate::{
    MAX_FROZEN,
    check::{
        sites::Risk,
        types::{Parts, Typed, describe, report_decimal_commas},
        unknown_name::{self, Usage},
    },
    language::{Form, Function},
    library::{self, Draws},
};

impl Lowering<'_, '_, '_> {
    pub fn call(&mut self, name: Name<'_>, exprs: &[Expr<'_>], span: Span) -> Option<Typed> {
        match self.scope.names.function(name.text) {
            Some(id) => self.call_defined(id, exprs, span),
            None => self.call_built_in(name, exprs, span),
        }
    }

    fn call_built_in(&mut self, name: Name<'_>, exprs: &[Expr<'_>], span: Span) -> Option<Typed> {
        let function = Function::named(name.text);
        if !function.is_some_and(|function| function.takes(exprs.len())) {
            // The function may be a misspelt `gradient`, whose points are no vectors.
            for expr in exprs {
                match &expr.kind {
                    ExprKind::Tuple(items) => _ = self.each(items, Self::lower),
                    ExprKind::Text(_) => {}
                    _ => _ = self.lower(expr),
                }
            }
            match function {
                Some(function) => self.report_count(function, exprs, span),
                None => unknown_name::report(self.cx, self.scope, name, Usage::Called),
            }
            return None;
        }
        let (function, b) = (function?, self.cx.b);
        // The stream is taken before the arguments', so that call sites are numbered as they are read.
        let mut draws = Draws::new(
            b,
            if function.is_random() { self.streams.next_site() } else { 0 },
            self.cx.options.dimension,
        );
        Some(Typed::Numbers(match function.form() {
            Form::Freeze => return self.freeze(function, &exprs[0]),
            Form::Image => self.image_color(&exprs[0], &exprs[1], span)?,
            Form::Curve => self.curve(function, exprs, span)?,
            Form::Turn => self.rotate(exprs)?,
            Form::Partwise => {
                let arguments = self.each(exprs, Self::numbers)?;
                let results =
                    self.partwise(&arguments, span, |parts| library::partwise(&mut draws, function, parts))?;
                if let Some(risk) = Risk::of(function) {
                    self.note_risk(risk, span, (&arguments[0], exprs[0].span), &arguments[0], &results);
                }
                results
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
        // Without optimisation, an iterator's adapters would add a dozen frames to each level of the tree.
        let mut lowered = Vec::with_capacity(exprs.len());
        for expr in exprs {
            lowered.extend(lower(self, expr));
        }
        (lowered.len() == exprs.len()).then_some(lowered)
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
        let help = match function {
            Function::Noise | Function::Curl => {
                format!("write the place as one tuple: `{}((x, y))`", function.name())
            }
            Function::Cone => "write `cone(axis, half_angle)`, as in `cone((0, 1, 0), deg(15))`".into(),
            _ => format!("write `{}`", function.signature()),
        };
        self.cx.out.report(Code::WrongArguments, span, message, help);
    }

    /// `at_birth` and `keep`.
    fn freeze(&mut self, function: Function, expr: &Expr<'_>) -> Option<Typed> {
        let (b, name, value) = (self.cx.b, function.name(), self.lower(expr)?);
        if !self.is_known_at_birth(value.values(), expr, name) {
            return None;
        }
        self.scope.frozen_numbers += value.values().len();
        if self.scope.frozen_numbers > MAX_FROZEN {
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

    /// `rotate(v, angle)` and `rotate(v, axis, angle)`.
    fn rotate(&mut self, exprs: &[Expr<'_>]) -> Option<Parts> {
        let (arguments, b) = (self.each(exprs, Self::numbers)?, self.cx.b);
        for (index, (parts, expr)) in arguments.iter().zip(exprs).enumerate() {
            let (wanted, sizes) =
                if index + 1 == exprs.len() { ("one angle", 1..=1) } else { ("2 or 3 numbers", 2..=3) };
            if !sizes.contains(&parts.len()) {
                let message = format!("`rotate` wants {wanted} here, but this is {}", describe(parts.len()));
                return self.refuse(
                    Code::WrongType,
                    expr.span,
                    message,
                    "write `rotate(v, angle)` or `rotate(v, axis, angle)`",
                );
            }
        }
        let (vector, angle) = (&arguments[0], arguments[exprs.len() - 1][0]);
        Some(match exprs.len() {
            2 => library::rotate_flat(b, vector, angle, self.cx.options.dimension),
            _ => library::rotate_about(b, vector, &arguments[1], angle),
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
}
