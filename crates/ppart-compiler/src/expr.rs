//! Checks an expression's names and types, and lowers it.

use std::f32::consts::{PI, TAU};

use ppart_ir::{Op, Value};
use ppart_syntax::{BinaryOp, Code, Expr, ExprKind, Link, Name, Sign, Span};

use crate::{
    context::Context,
    language::{Function, Key, Variable},
    lower::Inputs,
    names::{self, PARAMS, Usage},
    types::{MAX_PARTS, Parts, describe, report_decimal_commas},
};

/// What an expression may read.
#[derive(Clone, Copy)]
pub(crate) enum Scope<'a> {
    /// Only constants, because it is the value of this key.
    Constant(Key),
    Particle(&'a Inputs),
}

/// Lowers one entry's value. Each method returns `None` for an expression whose mistakes it has reported,
/// and checks every operand even so.
pub(crate) struct Lowering<'c, 'a> {
    cx: &'c mut Context<'a>,
    scope: Scope<'c>,
    /// Several inputs in one constant key are one mistake.
    refused_input: bool,
}

impl<'c, 'a> Lowering<'c, 'a> {
    pub fn new(cx: &'c mut Context<'a>, scope: Scope<'c>) -> Self {
        Self { cx, scope, refused_input: false }
    }

    pub fn lower(&mut self, expr: &Expr<'_>) -> Option<Parts> {
        let b = self.cx.b;
        match &expr.kind {
            ExprKind::Number(number) => Some(vec![b.float(*number)]),
            ExprKind::Color(bytes) => {
                Some(bytes.iter().map(|&byte| b.float(f32::from(byte) / 255.0)).collect())
            }
            ExprKind::Name(text) => Some(vec![self.variable(Name { text, span: expr.span })?]),
            ExprKind::Call(name, arguments) => self.call(*name, arguments, expr.span),
            ExprKind::Index(name, index) => Some(vec![self.index(*name, index, expr.span)?]),
            ExprKind::Group(inner) | ExprKind::Signed(Sign::Plus, inner) => self.lower(inner),
            ExprKind::Signed(Sign::Minus, inner) => {
                Some(self.lower(inner)?.iter().map(|&part| b.op(Op::Neg, &[part])).collect())
            }
            ExprKind::Tuple(parts) | ExprKind::BareList(parts) => self.tuple(parts, expr.span),
            ExprKind::Chain(first, links) => self.chain(first, links),
            ExprKind::Broken(names) => {
                names.iter().for_each(|&name| names::misused(self.cx, name, Usage::Unclear));
                None
            }
        }
    }

    fn lower_all(&mut self, exprs: &[Expr<'_>]) -> Option<Vec<Parts>> {
        let lowered: Vec<Option<Parts>> = exprs.iter().map(|expr| self.lower(expr)).collect();
        lowered.into_iter().collect()
    }

    /// Lowers an expression that must be one number.
    fn number(&mut self, expr: &Expr<'_>, role: &str) -> Option<Value> {
        let parts = self.lower(expr)?;
        if parts.len() > 1 {
            let message = format!("{role} is one number, but this is {}", describe(parts.len()));
            self.cx.out.report(Code::WrongType, expr.span, message, "take out the inner brackets and commas");
            return None;
        }
        Some(parts[0])
    }

    fn variable(&mut self, name: Name<'_>) -> Option<Value> {
        match Variable::named(name.text) {
            Some(Variable::Pi) => Some(self.cx.b.float(PI)),
            Some(Variable::Tau) => Some(self.cx.b.float(TAU)),
            Some(variable) => Some(self.inputs(name.span)?.get(variable)),
            None => {
                names::misused(self.cx, name, Usage::Read);
                None
            }
        }
    }

    /// The particle's inputs, if the key allows the one at `span`.
    fn inputs(&mut self, span: Span) -> Option<&'c Inputs> {
        let key = match self.scope {
            Scope::Particle(inputs) => return Some(inputs),
            Scope::Constant(key) => key.name(),
        };
        if !std::mem::replace(&mut self.refused_input, true) {
            let message = format!("`{key}` takes a constant, but `{}` changes", self.cx.quote(span));
            self.cx.out.report(
                Code::NotConstant,
                span,
                message,
                "write a number here; only `x`, `y` and `z` can read inputs and params",
            );
        }
        None
    }

    fn index(&mut self, name: Name<'_>, index: &Expr<'_>, span: Span) -> Option<Value> {
        let position = self.number(index, "an index");
        if name.text != PARAMS {
            names::misused(self.cx, name, Usage::Indexed);
            return None;
        }
        self.inputs(span)?;
        if self.cx.b.constant(position?).is_some_and(|position| position < 0.0 || position.is_nan()) {
            self.cx.out.report(
                Code::NoEffect,
                span,
                "this index is never in range, so it always reads 0",
                "params count from 0",
            );
        }
        Some(self.cx.b.param(position?))
    }

    fn tuple(&mut self, exprs: &[Expr<'_>], span: Span) -> Option<Parts> {
        let parts: Vec<Option<Value>> =
            exprs.iter().map(|expr| self.number(expr, "each part of a tuple")).collect();
        let parts: Parts = parts.into_iter().collect::<Option<_>>()?;
        if parts.len() <= MAX_PARTS {
            return Some(parts);
        }
        if !report_decimal_commas(self.cx, exprs, |count| count <= MAX_PARTS) {
            let message = format!("a tuple has {MAX_PARTS} numbers at most, but this has {}", parts.len());
            self.cx.out.report(
                Code::WrongType,
                span,
                message,
                "a colour has 4 parts, and `force` and `emissive` have 3",
            );
        }
        None
    }

    fn chain(&mut self, first: &Expr<'_>, links: &[Link<'_>]) -> Option<Parts> {
        let (b, mut left) = (self.cx.b, self.lower(first));
        for Link { op, operand } in links {
            let op = match op {
                BinaryOp::Add => Op::Add,
                BinaryOp::Subtract => Op::Sub,
                BinaryOp::Multiply => Op::Mul,
                BinaryOp::Divide => Op::Div,
                BinaryOp::Power => Op::Pow,
            };
            let operands = left.zip(self.lower(operand));
            left = operands.and_then(|(left, right)| {
                self.partwise(&[left, right], operand.span, |parts| b.op(op, parts))
            });
        }
        left
    }

    fn call(&mut self, name: Name<'_>, exprs: &[Expr<'_>], span: Span) -> Option<Parts> {
        let arguments = self.lower_all(exprs);
        let Some(function) = Function::named(name.text) else {
            names::misused(self.cx, name, Usage::Called);
            return None;
        };
        let wanted = function.parameters().len();
        if exprs.len() != wanted {
            if !report_decimal_commas(self.cx, exprs, |count| count == wanted) {
                let plural = if wanted == 1 { "" } else { "s" };
                let message =
                    format!("`{}` takes {wanted} argument{plural}, but has {}", name.text, exprs.len());
                self.cx.out.report(
                    Code::WrongArguments,
                    span,
                    message,
                    format!("write `{}`", function.signature()),
                );
            }
            return None;
        }
        let b = self.cx.b;
        self.partwise(&arguments?, span, |parts| crate::lower::call(b, function, parts))
    }

    /// Applies `compute` to each part of vectors of one size. A number spreads over all the parts.
    fn partwise(
        &mut self,
        operands: &[Parts],
        span: Span,
        compute: impl Fn(&[Value]) -> Value,
    ) -> Option<Parts> {
        let size = operands.iter().map(Vec::len).max()?;
        if let Some(odd) = operands.iter().find(|parts| parts.len() != 1 && parts.len() != size) {
            let message = format!("{} cannot be combined with {}", describe(size), describe(odd.len()));
            self.cx.out.report(Code::WrongType, span, message, "give both tuples the same number of parts");
            return None;
        }
        let part = |index: usize| {
            compute(&operands.iter().map(|parts| parts[index % parts.len()]).collect::<Vec<_>>())
        };
        Some((0..size).map(part).collect())
    }
}
