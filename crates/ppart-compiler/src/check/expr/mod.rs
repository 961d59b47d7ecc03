//! Checks an expression's names and types, and lowers it.
//!
//! [`Lowering::lower`] hands each kind of expression to the file for it, which calls it again for the operands.

mod borrowed;
mod calls;
mod constants;
mod curves;
mod images;
mod operators;

use std::f32::consts::{PI, TAU};

use ppart_ir::{Rate, Value};
use ppart_syntax::{Code, Expr, ExprKind, Help, Name, Safety, Span, excerpt};

use super::{
    advice,
    scope::{Binding, PARAMS, Place, Scope},
    sites::{Risk, Site},
    types::{MAX_PARTS, Parts, Typed, describe, help_for_bare_list, report_decimal_commas},
    unknown_name::{self, Usage},
};
use crate::{MAX_OPERATIONS, context::Context, language::Variable, library::Streams};

/// Lowers one entry's value. Each method returns `None` for an expression whose mistakes it has reported,
/// and checks every operand even so.
pub(crate) struct Lowering<'c, 'a, 's> {
    pub cx: &'c mut Context<'a>,
    pub scope: &'c mut Scope<'s>,
    streams: Streams,
    entry: &'s str,
    may_read_uv: bool,
    /// It is in the body of a function, or in a value from elsewhere.
    is_borrowed: bool,
}

impl<'c, 'a, 's> Lowering<'c, 'a, 's> {
    /// For the value of the entry with this name.
    pub fn new(cx: &'c mut Context<'a>, scope: &'c mut Scope<'s>, entry: &'s str) -> Self {
        let streams = scope.streams.for_entry(entry);
        Self { cx, scope, streams, entry, may_read_uv: false, is_borrowed: false }
    }

    /// For a value that may change from pixel to pixel.
    pub fn for_pixels(self) -> Self {
        Self { may_read_uv: true, ..self }
    }

    /// Reports a mistake, for a caller that then has no value.
    pub fn refuse<T>(
        &mut self,
        code: Code,
        span: Span,
        message: impl Into<String>,
        help: impl Into<Help>,
    ) -> Option<T> {
        self.cx.out.report(code, span, message, help);
        None
    }

    /// Lowers a `let`'s or a param's whole value, where any size of tuple will do.
    pub fn value(&mut self, expr: &Expr<'_>) -> Option<Typed> {
        let value = self.lower(expr)?;
        let ExprKind::BareList(list) = &expr.kind else { return Some(value) };
        if report_decimal_commas(self.cx, list, |count| count == 1) {
            return None;
        }
        self.refuse_bare_list(expr.span)
    }

    pub fn refuse_bare_list<T>(&mut self, span: Span) -> Option<T> {
        self.refuse(
            Code::BadBracket,
            span,
            "a tuple needs `(` and `)` around it",
            help_for_bare_list(self.cx, span),
        )
    }

    /// Each level of a tree holds a frame of this on the stack, so all the work is in other functions.
    pub fn lower(&mut self, expr: &Expr<'_>) -> Option<Typed> {
        if self.cx.b.size() > MAX_OPERATIONS {
            return self.refuse_size(expr.span);
        }
        let value = match &expr.kind {
            ExprKind::Call(name, arguments) => self.call(*name, arguments, expr.span),
            ExprKind::Index(name, index) => self.index(*name, index, expr.span),
            ExprKind::Field(whole, field) => self.field(whole, *field),
            ExprKind::Group(inner) => self.lower(inner),
            ExprKind::Signed(sign, inner) => self.signed(*sign, inner),
            ExprKind::Not(inner) => self.negation(inner),
            ExprKind::If(arms, otherwise) => self.choice(arms, otherwise),
            ExprKind::Tuple(parts) | ExprKind::BareList(parts) => self.tuple(parts, expr.span),
            ExprKind::Chain(first, links) => self.chain(first, links),
            _ => self.leaf(expr),
        };
        self.scope.notes.add_expression(expr.span, value.as_ref());
        value
    }

    /// Keeps each part of an operation for range analysis.
    fn note_risk(
        &mut self,
        risk: Risk,
        span: Span,
        (critical, critical_span): (&[Value], Span),
        other: &[Value],
        results: &[Value],
    ) {
        for ((&result, &critical), &other) in
            results.iter().zip(critical.iter().cycle()).zip(other.iter().cycle())
        {
            // Constants have been reported already, and a pixel that is not finite is merely clear.
            let is_constant =
                self.cx.b.constant(if risk == Risk::Division { critical } else { result }).is_some();
            if !is_constant && self.cx.b.rate(result) != Rate::Pixel {
                self.scope.notes.sites.push(Site {
                    risk,
                    span,
                    critical,
                    critical_span,
                    other,
                    result,
                    is_borrowed: false,
                });
            }
        }
    }

    fn leaf(&mut self, expr: &Expr<'_>) -> Option<Typed> {
        let b = self.cx.b;
        let (what, help) = match &expr.kind {
            ExprKind::Number(number) => return Some(Typed::Numbers(vec![b.float(*number)])),
            ExprKind::Color(bytes) => {
                return Some(Typed::Numbers(bytes.map(|byte| b.float(f32::from(byte) / 255.0)).into()));
            }
            ExprKind::Name(text) => return self.name(Name { text, span: expr.span }),
            ExprKind::Broken(names) => {
                names
                    .iter()
                    .for_each(|&name| unknown_name::report(self.cx, self.scope, name, Usage::Unclear));
                return None;
            }
            ExprKind::Text(_) => ("text", "leave the quotes out"),
            ExprKind::Reference(_) => ("a block's name", "write a number"),
            ExprKind::Table(_) => ("a table", "write the values alone, in order, as in `(1, 0, 0)`"),
            _ => ("a list", "write a tuple in `(` and `)`"),
        };
        self.refuse(Code::WrongType, expr.span, format!("this is {what}, but a number is wanted"), help)
    }

    fn refuse_size(&mut self, span: Span) -> Option<Typed> {
        self.exhaust(span, format!("the file needs more than {MAX_OPERATIONS} operations"))
    }

    /// Reports a limit that has been passed, unless one has been already.
    pub fn exhaust<T>(&mut self, span: Span, message: String) -> Option<T> {
        if self.scope.recovery.pass_limit() {
            self.cx.out.report(Code::TooComplex, span, message, "work out what is repeated once, with `let`");
        }
        None
    }

    pub fn as_numbers(&mut self, value: Typed, expr: &Expr<'_>) -> Option<Parts> {
        match value {
            Typed::Numbers(parts) => Some(parts),
            Typed::Bool(_) => {
                let help = match expr.kind {
                    ExprKind::Name("true") => "write a number, such as `1`".into(),
                    ExprKind::Name("false") => "write a number, such as `0`".into(),
                    _ => format!("write `if {} then 1 else 0`", self.cx.quote(expr.span)),
                };
                self.refuse(Code::WrongType, expr.span, "this is true or false, but a number is wanted", help)
            }
        }
    }

    /// Lowers a number or a vector.
    pub fn numbers(&mut self, expr: &Expr<'_>) -> Option<Parts> {
        let value = self.lower(expr)?;
        self.as_numbers(value, expr)
    }

    /// Lowers an expression that must be one number.
    pub fn number(&mut self, expr: &Expr<'_>, role: &str) -> Option<Value> {
        let value = self.lower(expr)?;
        self.as_number(value, expr, role)
    }

    pub fn as_number(&mut self, value: Typed, expr: &Expr<'_>, role: &str) -> Option<Value> {
        match self.as_numbers(value, expr)?[..] {
            [number] => Some(number),
            ref parts => {
                let message = format!("{role} is one number, but this is {}", describe(parts.len()));
                self.refuse(
                    Code::WrongType,
                    expr.span,
                    message,
                    "take one part with `.x`, or the size with `length(…)`",
                )
            }
        }
    }

    /// Lowers an expression that must be true or false.
    pub fn condition(&mut self, expr: &Expr<'_>) -> Option<Value> {
        let value = self.lower(expr)?;
        self.as_condition(value, expr)
    }

    pub fn as_condition(&mut self, value: Typed, expr: &Expr<'_>) -> Option<Value> {
        match value {
            Typed::Bool(condition) => Some(condition),
            Typed::Numbers(parts) => {
                let message = format!("a condition is true or false, but this is {}", describe(parts.len()));
                let help = match (&expr.kind, parts.len()) {
                    (ExprKind::Number(_), _) => {
                        "write `true` or `false`, or a comparison such as `pos.y < 0`".into()
                    }
                    (_, 1) => format!("compare it, as in `{} > 0`", self.cx.quote(expr.span)),
                    _ => format!("compare it, as in `length({}) > 0`", self.cx.quote(expr.span)),
                };
                self.refuse(Code::WrongType, expr.span, message, help)
            }
        }
    }

    /// Reports a value that cannot be read at birth, at the first name in it that changes with age.
    pub fn is_known_at_birth(&mut self, parts: &[Value], expr: &Expr<'_>, reader: &str) -> bool {
        let b = self.cx.b;
        if !parts.iter().any(|&part| b.follows_age(part)) {
            return true;
        }
        let mut names = Vec::new();
        expr.walk(&mut |inner| {
            names.extend(if let ExprKind::Name(text) = inner.kind {
                Some(Name { text, span: inner.span })
            } else {
                None
            })
        });
        let ages = |name: &Name<'_>| {
            self.name(*name).is_some_and(|value| value.values().iter().any(|&part| b.follows_age(part)))
        };
        let span = names.into_iter().find(ages).map_or(expr.span, |name| name.span);
        let message =
            format!("`{reader}` is read once, at birth, but `{}` changes with age", self.cx.quote(span));
        self.cx.out.report(Code::ChangesWithAge, span, message, advice::for_aging(reader));
        false
    }

    fn name(&mut self, name: Name<'_>) -> Option<Typed> {
        let value = self.look_up(name)?;
        if self.may_read_uv || value.values().iter().all(|&part| self.cx.b.rate(part) != Rate::Pixel) {
            return Some(value);
        }
        let message = format!(
            "`{}` changes from pixel to pixel, so `{}` cannot read it",
            self.cx.quote(name.span),
            excerpt(self.entry)
        );
        let help = "only `paint` can depend on `uv`; write a line such as `paint = 1 - length(uv * 2 - 1)`";
        self.refuse(Code::WrongType, name.span, message, help)
    }

    fn look_up(&mut self, name: Name<'_>) -> Option<Typed> {
        match self.scope.names.value(name.text) {
            Some(_) if self.scope.is_trial => return None,
            Some(Binding::Value(value)) => return value.clone(),
            Some(&Binding::Defined(id)) => return self.defined_value(id, name.span),
            None => {}
        }
        let (b, place) = (self.cx.b, self.scope.surroundings.place);
        Some(match Variable::named(name.text) {
            Some(Variable::Pi) => Typed::Numbers(vec![b.float(PI)]),
            Some(Variable::Tau) => Typed::Numbers(vec![b.float(TAU)]),
            Some(Variable::Forever) => {
                self.scope.inputs.note_forever();
                Typed::Numbers(vec![b.float(f32::INFINITY)])
            }
            Some(truth @ (Variable::True | Variable::False)) => Typed::Bool(b.bool(truth == Variable::True)),
            Some(variable) if !place.has_particle() && variable != Variable::EmitterTime => {
                let message = format!("`{}` belongs to a particle, so only a profile can read it", name.text);
                let help = match place {
                    Place::Scene => "write a number here, or read it in the emitter's profile",
                    _ => {
                        "here you can read the effect's `param`s and `let`s, and `emitter_time`; a function may read a particle where a profile calls it"
                    }
                };
                return self.refuse(Code::UnknownName, name.span, message, help);
            }
            Some(Variable::Collided) => {
                let flag = self.scope.inputs.read(b, self.cx.options, Variable::Collided)[0];
                Typed::Bool(b.less(b.float(0.5), flag))
            }
            Some(variable) => Typed::Numbers(self.scope.inputs.read(b, self.cx.options, variable)),
            None => {
                unknown_name::report(self.cx, self.scope, name, Usage::Read);
                return None;
            }
        })
    }

    fn index(&mut self, name: Name<'_>, index: &Expr<'_>, span: Span) -> Option<Typed> {
        let position = self.number(index, "an index");
        if name.text != PARAMS || self.scope.names.is_declared(PARAMS) {
            unknown_name::report(self.cx, self.scope, name, Usage::Indexed);
            return None;
        }
        self.scope.params.note_index(span);
        if self.cx.b.rate(position?) == Rate::Pixel {
            let message = "a param's index cannot change from pixel to pixel";
            return self.refuse(
                Code::WrongType,
                index.span,
                message,
                "choose between them with `if` or `mix`",
            );
        }
        if self.cx.b.constant(position?).is_some_and(|position| position < 0.0 || position.is_nan()) {
            self.cx.out.report(
                Code::NoEffect,
                span,
                "this index is never in range, so it always reads 0",
                "params count from 0",
            );
        }
        Some(Typed::Numbers(vec![self.scope.params.read(self.cx.b, position?, &mut self.scope.carrier)]))
    }

    fn field(&mut self, whole: &Expr<'_>, field: Name<'_>) -> Option<Typed> {
        if let ExprKind::Name(stem) = whole.kind
            && self.scope.names.first_declaration(stem).is_none()
            && !self.scope.names.is_declared(stem)
            && let Some(meant) = Variable::named(&format!("{stem}_{}", field.text))
        {
            return self.refuse_dotted(whole.span.to(field.span), meant);
        }
        let parts = self.numbers(whole)?;
        self.part(&parts, whole, field)
    }

    fn refuse_dotted(&mut self, span: Span, meant: Variable) -> Option<Typed> {
        let message = format!("unknown name `{}`", self.cx.quote(span));
        self.refuse(Code::UnknownName, span, message, Help::write(Safety::Guess, meant.name()))
    }

    fn part(&mut self, parts: &[Value], whole: &Expr<'_>, field: Name<'_>) -> Option<Typed> {
        let span = whole.span.to(field.span);
        let indices = field.text.chars().map(|letter| "xyzwrgba".find(letter).unwrap_or(0) % MAX_PARTS);
        if parts.len() == 1 || indices.clone().any(|index| index >= parts.len()) {
            let message = format!(
                "`{}` is {}, so it has no `.{}`",
                self.cx.quote(whole.span),
                describe(parts.len()),
                field.text
            );
            let help = if parts.len() == 1 {
                "use it as it is"
            } else {
                "the parts are `.x .y .z .w` in order, or `.r .g .b .a`"
            };
            return self.refuse(Code::WrongType, span, message, help);
        }
        Some(Typed::Numbers(indices.map(|index| parts[index]).collect()))
    }

    /// A vector among a tuple's items gives all its parts, so `(v, 1)` adds one to `v`.
    fn tuple(&mut self, exprs: &[Expr<'_>], span: Span) -> Option<Typed> {
        let parts: Parts = self.each(exprs, Self::numbers)?.concat();
        if parts.len() <= MAX_PARTS {
            return Some(Typed::Numbers(parts));
        }
        if report_decimal_commas(self.cx, exprs, |count| count <= MAX_PARTS) {
            return None;
        }
        let message = format!("a tuple has {MAX_PARTS} numbers at most, but this has {}", parts.len());
        self.refuse(Code::WrongType, span, message, "a colour has 4 parts, and a position or a force has 3")
    }
}
