//! Signs, binary operators and `if`, and how they spread over vectors.

use ppart_ir::{Builder, Op, Value};
use ppart_syntax::{BinaryOp, Code, Expr, Link, Sign, Span};

use super::Lowering;
use crate::{
    check::{
        scope::Place,
        sites::Risk,
        types::{Parts, Typed, describe},
    },
    library,
};

/// An operand's value, unless it has a mistake, and its text.
type Operand<'e, 's> = (Option<Typed>, &'e Expr<'s>);

impl Lowering<'_, '_, '_> {
    pub(super) fn signed(&mut self, sign: Sign, inner: &Expr<'_>) -> Option<Typed> {
        let mut parts = self.numbers(inner)?;
        if sign == Sign::Minus {
            parts.iter_mut().for_each(|part| *part = self.cx.b.unary(Op::Neg, *part));
        }
        Some(Typed::Numbers(parts))
    }

    pub(super) fn negation(&mut self, inner: &Expr<'_>) -> Option<Typed> {
        let condition = self.condition(inner)?;
        Some(Typed::Bool(self.cx.b.unary(Op::Not, condition)))
    }

    /// One bracket can hold a chain of every precedence, so this too keeps its frame small.
    pub(super) fn chain(&mut self, first: &Expr<'_>, links: &[Link<'_>]) -> Option<Typed> {
        let mut left = self.lower(first);
        if links.len() > 1 && is_comparison(links[0].op) {
            return self.refuse_comparisons(first, links);
        }
        for link in links {
            let right = self.lower(&link.operand);
            left = self.binary(link.op, (left, first), (right, &link.operand));
            self.scope.notes.add_expression(first.span.to(link.operand.span), left.as_ref());
        }
        left
    }

    fn refuse_comparisons(&mut self, first: &Expr<'_>, links: &[Link<'_>]) -> Option<Typed> {
        for link in links {
            self.lower(&link.operand);
        }
        let help = "join two comparisons with `and`, as in `a < b and b < c`";
        self.refuse(Code::WrongType, first.span.to(links[1].operand.span), "comparisons do not chain", help)
    }

    fn binary(&mut self, op: BinaryOp, left: Operand<'_, '_>, right: Operand<'_, '_>) -> Option<Typed> {
        let (b, first_span, span) = (self.cx.b, left.1.span, right.1.span);
        if is_comparison(op) {
            return self.comparison(op, left, right).map(Typed::Bool);
        }
        let Some(compute) = arithmetic(op) else {
            let [left, right] = [left, right].map(|(value, expr)| self.as_condition(value?, expr));
            return Some(Typed::Bool(
                b.op(if op == BinaryOp::And { Op::Both } else { Op::Either }, &[left?, right?]),
            ));
        };
        let [left, right] = [left, right].map(|(value, expr)| self.as_numbers(value?, expr));
        let (left, right) = (left?, right?);
        if op == BinaryOp::Divide
            && right.iter().any(|&part| b.constant(part) == Some(0.0))
            && left.iter().any(|&part| b.constant(part).is_none())
        {
            let help = "a particle whose position is not finite is not drawn; divide by something else";
            self.cx.out.report(Code::NeverFinite, span, "this divides by zero", help);
        }
        let operands = [left, right];
        let (results, whole) =
            (self.partwise(&operands, span, |parts| compute(b, parts[0], parts[1]))?, first_span.to(span));
        match op {
            BinaryOp::Divide | BinaryOp::Remainder => {
                self.note_risk(Risk::Division, whole, (&operands[1], span), &operands[0], &results)
            }
            BinaryOp::Power => {
                self.note_risk(Risk::Power, whole, (&operands[0], first_span), &operands[1], &results)
            }
            _ => {}
        }
        Some(Typed::Numbers(results))
    }

    fn comparison(&mut self, op: BinaryOp, left: Operand<'_, '_>, right: Operand<'_, '_>) -> Option<Value> {
        let (message, help) = match (&left.0, &right.0) {
            (Some(Typed::Bool(_)), Some(Typed::Bool(_))) => {
                ("conditions cannot be compared", "use the condition as it is, or with `not`, `and` and `or`")
            }
            (Some(Typed::Numbers(left)), Some(Typed::Numbers(right))) if left.len().min(right.len()) > 1 => {
                ("vectors cannot be compared", "compare one part of each, such as `.y`, or their `length(…)`")
            }
            _ => {
                let [left, right] = [left, right]
                    .map(|(value, expr)| self.as_number(value?, expr, "each side of a comparison"));
                return Some(compare(self.cx.b, op, left?, right?));
            }
        };
        self.refuse(Code::WrongType, left.1.span.to(right.1.span), message, help)
    }

    pub(super) fn choice(&mut self, arms: &[[Expr<'_>; 2]], otherwise: &Expr<'_>) -> Option<Typed> {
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
        if least != most && !(self.cx.options.is_2d() && most == 3) {
            let message = format!("{} cannot be combined with {}", describe(most), describe(least));
            let help = match (most, least, self.scope.surroundings.place) {
                (4, 3, _) => "give both the same number of parts: a colour gets an alpha with `(colour, 1)`",
                (3, _, Place::Alone) => {
                    "give both tuples the same number of parts; if the profile is for a 2D emitter, say so with `--2d`"
                }
                (3, ..) => {
                    "give both tuples the same number of parts; only a `ParticleEmitter2D` drops the z"
                }
                _ => "give both tuples the same number of parts",
            };
            return self.refuse(Code::WrongType, span, message, help);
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

fn is_comparison(op: BinaryOp) -> bool {
    arithmetic(op).is_none() && !matches!(op, BinaryOp::And | BinaryOp::Or)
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
