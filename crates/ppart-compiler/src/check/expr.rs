//! Checks an expression's names and types, and lowers it.

use std::f32::consts::{PI, TAU};

use ppart_ir::{Builder, Op, Value};
use ppart_syntax::{BinaryOp, Code, Expr, ExprKind, Link, Name, Sign, Span};

use super::{
    names::{self, PARAMS, Usage},
    scope::Scope,
    types::{MAX_PARTS, Parts, Typed, describe, report_decimal_commas},
};
use crate::{
    MAX_OPERATIONS,
    context::Context,
    language::Variable,
    library::{self, Streams},
};

/// Lowers one entry's value. Each method returns `None` for an expression whose mistakes it has reported,
/// and checks every operand even so.
pub(crate) struct Lowering<'c, 'a, 's> {
    pub cx: &'c mut Context<'a>,
    pub scope: &'c mut Scope<'s>,
    pub streams: Streams,
}

impl<'c, 'a, 's> Lowering<'c, 'a, 's> {
    /// For the value of the entry with this name.
    pub fn new(cx: &'c mut Context<'a>, scope: &'c mut Scope<'s>, entry: &'s str) -> Self {
        let occurrence = *scope.occurrences.entry(entry).and_modify(|count| *count += 1).or_insert(0);
        Self { cx, scope, streams: Streams::new(entry, occurrence) }
    }

    /// Reports a mistake, for a caller that then has no value.
    pub fn refuse<T>(
        &mut self,
        code: Code,
        span: Span,
        message: impl Into<String>,
        help: impl Into<String>,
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
            format!("write `({})`", self.cx.quote(span)),
        )
    }

    pub fn lower(&mut self, expr: &Expr<'_>) -> Option<Typed> {
        let b = self.cx.b;
        if b.size() > MAX_OPERATIONS {
            return self.exhaust(expr.span, format!("the file needs more than {MAX_OPERATIONS} operations"));
        }
        Some(Typed::Numbers(match &expr.kind {
            ExprKind::Number(number) => vec![b.float(*number)],
            ExprKind::Color(bytes) => bytes.iter().map(|&byte| b.float(f32::from(byte) / 255.0)).collect(),
            ExprKind::Name(text) => return self.name(Name { text, span: expr.span }),
            ExprKind::Call(name, arguments) => return self.call(*name, arguments, expr.span),
            ExprKind::Index(name, index) => vec![self.index(*name, index, expr.span)?],
            ExprKind::Field(whole, field) => vec![self.field(whole, *field)?],
            ExprKind::Group(inner) => return self.lower(inner),
            ExprKind::Signed(Sign::Plus, inner) => self.numbers(inner)?,
            ExprKind::Signed(Sign::Minus, inner) => {
                self.numbers(inner)?.iter().map(|&part| b.unary(Op::Neg, part)).collect()
            }
            ExprKind::Not(inner) => return Some(Typed::Bool(b.unary(Op::Not, self.condition(inner)?))),
            ExprKind::If(arms, otherwise) => return self.choice(arms, otherwise),
            ExprKind::Tuple(parts) | ExprKind::BareList(parts) => self.tuple(parts, expr.span)?,
            ExprKind::Chain(first, links) => return self.chain(first, links),
            ExprKind::Text(_) | ExprKind::List(_) | ExprKind::Table(_) | ExprKind::Reference(_) => {
                let (what, help) = match expr.kind {
                    ExprKind::Text(_) => ("text", "leave the quotes out"),
                    ExprKind::Reference(_) => ("a block's name", "write a number"),
                    _ => ("a list", "write a tuple in `(` and `)`"),
                };
                return self.refuse(
                    Code::WrongType,
                    expr.span,
                    format!("this is {what}, but a number is wanted"),
                    help,
                );
            }
            ExprKind::Broken(names) => {
                names.iter().for_each(|&name| names::misused(self.cx, self.scope, name, Usage::Unclear));
                return None;
            }
        }))
    }

    /// Reports a limit that has been passed, unless one has been already.
    pub fn exhaust<T>(&mut self, span: Span, message: String) -> Option<T> {
        if !std::mem::replace(&mut self.scope.exhausted, true) {
            self.cx.out.report(Code::TooComplex, span, message, "work out what is repeated once, with `let`");
        }
        None
    }

    pub fn as_numbers(&mut self, value: Typed, expr: &Expr<'_>) -> Option<Parts> {
        match value {
            Typed::Numbers(parts) => Some(parts),
            Typed::Bool(_) => {
                let help = format!("write `if {} then 1 else 0`", self.cx.quote(expr.span));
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
        match self.numbers(expr)?[..] {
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
        match self.lower(expr)? {
            Typed::Bool(condition) => Some(condition),
            Typed::Numbers(parts) => {
                let message = format!("a condition is true or false, but this is {}", describe(parts.len()));
                self.refuse(
                    Code::WrongType,
                    expr.span,
                    message,
                    format!("compare it, as in `{} > 0`", self.cx.quote(expr.span)),
                )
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
        let help = "use what is known at birth, such as `rand` or a param; `x`, `y`, `z`, `color`, `alpha` and `scale` can follow age";
        self.cx.out.report(Code::ChangesWithAge, span, message, help);
        false
    }

    fn name(&mut self, name: Name<'_>) -> Option<Typed> {
        if let Some(value) = self.scope.declared.get(name.text) {
            return value.clone();
        }
        let b = self.cx.b;
        Some(match Variable::named(name.text) {
            Some(Variable::Pi) => Typed::Numbers(vec![b.float(PI)]),
            Some(Variable::Tau) => Typed::Numbers(vec![b.float(TAU)]),
            Some(Variable::Forever) => {
                self.scope.reads_forever = true;
                Typed::Numbers(vec![b.float(f32::INFINITY)])
            }
            Some(truth @ (Variable::True | Variable::False)) => Typed::Bool(b.bool(truth == Variable::True)),
            Some(variable) if self.scope.is_effect && variable != Variable::EmitterTime => {
                let message = format!("`{}` belongs to a particle, so only a profile can read it", name.text);
                let help = "here you can read the effect's own `param`s and `let`s, and a `position` can read `emitter_time`";
                return self.refuse(Code::UnknownName, name.span, message, help);
            }
            Some(variable) => Typed::Numbers(self.scope.input(b, self.cx.options, variable)),
            None => {
                names::misused(self.cx, self.scope, name, Usage::Read);
                return None;
            }
        })
    }

    fn index(&mut self, name: Name<'_>, index: &Expr<'_>, span: Span) -> Option<Value> {
        let position = self.number(index, "an index");
        if name.text != PARAMS || self.scope.declared.contains_key(PARAMS) {
            names::misused(self.cx, self.scope, name, Usage::Indexed);
            return None;
        }
        self.scope.first_index.get_or_insert(span);
        if self.cx.b.constant(position?).is_some_and(|position| position < 0.0 || position.is_nan()) {
            self.cx.out.report(
                Code::NoEffect,
                span,
                "this index is never in range, so it always reads 0",
                "params count from 0",
            );
        }
        Some(self.scope.param(self.cx.b, position?))
    }

    fn field(&mut self, whole: &Expr<'_>, field: Name<'_>) -> Option<Value> {
        let span = whole.span.to(field.span);
        if let ExprKind::Name(stem) = whole.kind
            && !self.scope.first_declared.contains_key(stem)
            && let Some(meant) = Variable::named(&format!("{stem}_{}", field.text))
        {
            return self.refuse(
                Code::UnknownName,
                span,
                format!("unknown name `{}`", self.cx.quote(span)),
                format!("write `{}`", meant.name()),
            );
        }
        let parts = self.numbers(whole)?;
        let index = "xyzwrgba".find(field.text).unwrap_or(0) % MAX_PARTS;
        if parts.len() == 1 || index >= parts.len() {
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
        Some(parts[index])
    }

    /// A vector among a tuple's items gives all its parts, so `(v, 1)` adds one to `v`.
    fn tuple(&mut self, exprs: &[Expr<'_>], span: Span) -> Option<Parts> {
        let items: Vec<Option<Parts>> = exprs.iter().map(|expr| self.numbers(expr)).collect();
        let parts: Parts = items.into_iter().collect::<Option<Vec<_>>>()?.concat();
        if parts.len() <= MAX_PARTS {
            return Some(parts);
        }
        if report_decimal_commas(self.cx, exprs, |count| count <= MAX_PARTS) {
            return None;
        }
        let message = format!("a tuple has {MAX_PARTS} numbers at most, but this has {}", parts.len());
        self.refuse(Code::WrongType, span, message, "a colour has 4 parts, and a position or a force has 3")
    }

    fn chain(&mut self, first: &Expr<'_>, links: &[Link<'_>]) -> Option<Typed> {
        let b = self.cx.b;
        let operands = || [first].into_iter().chain(links.iter().map(|link| &link.operand));
        match links[0].op {
            op @ (BinaryOp::And | BinaryOp::Or) => {
                let conditions: Vec<Option<Value>> =
                    operands().map(|operand| self.condition(operand)).collect();
                let op = if op == BinaryOp::And { Op::Both } else { Op::Either };
                conditions
                    .into_iter()
                    .reduce(|left, right| Some(b.op(op, &[left?, right?])))?
                    .map(Typed::Bool)
            }
            op if arithmetic(op).is_none() => {
                let sides: Vec<Option<Value>> =
                    operands().map(|side| self.number(side, "each side of a comparison")).collect();
                if let Some(extra) = links.get(1) {
                    let help = "join two comparisons with `and`, as in `a < b and b < c`";
                    return self.refuse(
                        Code::WrongType,
                        first.span.to(extra.operand.span),
                        "comparisons do not chain",
                        help,
                    );
                }
                Some(Typed::Bool(compare(b, op, sides[0]?, sides[1]?)))
            }
            _ => {
                let mut left = self.numbers(first);
                for Link { op, operand } in links {
                    let (right, compute) = (self.numbers(operand), arithmetic(*op)?);
                    if *op == BinaryOp::Divide
                        && right.iter().flatten().any(|&part| b.constant(part) == Some(0.0))
                        && left.iter().flatten().any(|&part| b.constant(part).is_none())
                    {
                        self.cx.out.report(
                            Code::NeverFinite,
                            operand.span,
                            "this divides by zero",
                            "a particle whose position is not finite is not drawn; divide by something else",
                        );
                    }
                    left = left.zip(right).and_then(|(left, right)| {
                        self.partwise(&[left, right], operand.span, |parts| compute(b, parts[0], parts[1]))
                    });
                }
                left.map(Typed::Numbers)
            }
        }
    }

    fn choice(&mut self, arms: &[[Expr<'_>; 2]], otherwise: &Expr<'_>) -> Option<Typed> {
        let b = self.cx.b;
        let lowered: Vec<_> = arms
            .iter()
            .map(|[condition, value]| (self.condition(condition), self.lower(value), value.span))
            .collect();
        let mut result = self.lower(otherwise)?;
        for (condition, value, span) in lowered.into_iter().rev() {
            let condition = condition?;
            result = match (value?, result) {
                (Typed::Numbers(yes), Typed::Numbers(no)) => {
                    Typed::Numbers(
                        self.partwise(&[yes, no], span, |parts| b.select(condition, parts[0], parts[1]))?,
                    )
                }
                (Typed::Bool(yes), Typed::Bool(no)) => {
                    let arms = [[condition, yes], [b.unary(Op::Not, condition), no]];
                    Typed::Bool(b.op(Op::Either, &arms.map(|arm| b.op(Op::Both, &arm))))
                }
                _ => {
                    return self.refuse(
                        Code::WrongType,
                        span,
                        "one side of this `if` is a number and the other is true or false",
                        "give both the same type",
                    );
                }
            };
        }
        Some(result)
    }

    /// Gives vectors one size. A number spreads over all the parts, and in 2D a z beside a vector without one is dropped.
    pub fn same_size(&mut self, operands: &[Parts], span: Span) -> Option<Vec<Parts>> {
        let sizes = || operands.iter().map(Vec::len).filter(|&size| size > 1);
        let (least, most) = (sizes().min().unwrap_or(1), sizes().max().unwrap_or(1));
        if least != most && !(self.cx.options.two_d && most == 3) {
            let message = format!("{} cannot be combined with {}", describe(most), describe(least));
            let hint =
                if most == 3 { "; if the profile is for a 2D emitter, say so with `--2d`" } else { "" };
            return self.refuse(
                Code::WrongType,
                span,
                message,
                format!("give both tuples the same number of parts{hint}"),
            );
        }
        Some(
            operands
                .iter()
                .map(|parts| (0..least).map(|index| parts[index % parts.len()]).collect())
                .collect(),
        )
    }

    /// Applies `compute` to each part of some vectors.
    pub fn partwise(
        &mut self,
        operands: &[Parts],
        span: Span,
        mut compute: impl FnMut(&[Value]) -> Value,
    ) -> Option<Parts> {
        let operands = self.same_size(operands, span)?;
        Some(
            (0..operands[0].len())
                .map(|index| compute(&operands.iter().map(|parts| parts[index]).collect::<Vec<_>>()))
                .collect(),
        )
    }
}

fn arithmetic(op: BinaryOp) -> Option<fn(&Builder, Value, Value) -> Value> {
    Some(match op {
        BinaryOp::Add => Builder::add,
        BinaryOp::Subtract => Builder::sub,
        BinaryOp::Multiply => Builder::mul,
        BinaryOp::Divide => Builder::div,
        BinaryOp::Remainder => library::remainder,
        BinaryOp::Power => |b, base, exponent| b.op(Op::Pow, &[base, exponent]),
        _ => return None,
    })
}

fn compare(b: &Builder, op: BinaryOp, left: Value, right: Value) -> Value {
    match op {
        BinaryOp::Less => b.less(left, right),
        BinaryOp::Greater => b.less(right, left),
        BinaryOp::LessOrEqual => b.op(Op::LessOrEqual, &[left, right]),
        BinaryOp::GreaterOrEqual => b.op(Op::LessOrEqual, &[right, left]),
        BinaryOp::NotEqual => b.unary(Op::Not, b.op(Op::Equal, &[left, right])),
        _ => b.op(Op::Equal, &[left, right]),
    }
}
