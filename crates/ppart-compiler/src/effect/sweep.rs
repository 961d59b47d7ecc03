//! Looks for values of an effect's params that take a formula out of its range, or make it infinite.
//!
//! Bounds alone cannot see that an `if` guards a division. So only a fault that some setting really has is reported.

use std::iter;

use ppart_asset::Param;
use ppart_ir::{Builder, Graph, Input, Node, Op, Value, evaluate};
use ppart_syntax::{Code, excerpt};

use super::{Reader, params::Assignment, values::Field};
use crate::context::Context;

/// The most operations that one effect's searches may take. What is left draws no warning.
const MAX_OPERATIONS: usize = 4_000_000;

/// The most slots whose ends are tried in every combination.
const MAX_COMBINED: usize = 6;

/// Enough to find the exact zero of a divisor such as `n - 3`.
const HALVINGS: usize = 48;

/// What a formula must stay within, beside being finite.
pub(super) enum Limit {
    None,
    /// It must not be negative.
    Rate,
    /// A param of the profile, and the range that it declares.
    Declared(String, [f32; 2]),
}

impl Limit {
    fn allows(&self, number: f32) -> bool {
        match self {
            Self::None => true,
            Self::Rate => number >= 0.0,
            Self::Declared(_, range) => is_within(*range, number),
        }
    }
}

/// Whether a number is in a range, give or take rounding.
fn is_within([low, high]: [f32; 2], number: f32) -> bool {
    let slack = 1e-5 * low.abs().max(high.abs());
    (low - slack..=high + slack).contains(&number)
}

/// The searches of one effect, which share a limit.
#[derive(Default)]
pub(super) struct Sweeper {
    operations: usize,
}

impl Sweeper {
    /// The graph of some values, which are changed to their places in it.
    fn graph(&mut self, b: &Builder, values: &mut [Value]) -> Option<Graph<Input>> {
        let graph = (self.operations < MAX_OPERATIONS).then(|| b.finish(values).ok())??;
        self.operations += graph.size() + b.size() / 128;
        Some(graph)
    }

    /// Every value of a graph for one setting of the params.
    fn evaluate(&mut self, graph: &Graph<Input>, params: &[f32]) -> Option<Vec<f32>> {
        self.operations += graph.size() + params.len();
        let mut bits = (self.operations < MAX_OPERATIONS).then(|| vec![0; graph.size()])?;
        evaluate(graph, |_| 0, params, &mut bits);
        Some(bits.into_iter().map(f32::from_bits).collect())
    }

    /// A setting and the output that it gives, where that is not finite or not within the limit.
    fn find_fault(&mut self, search: &Search<'_>, limit: &Limit) -> Option<(Vec<f32>, f32)> {
        let mut settings = search.ends();
        for (slot, range) in search.ranged() {
            for divisor in search.divisors() {
                settings.extend(self.find_zero(search, divisor, slot, range));
                if self.operations >= MAX_OPERATIONS {
                    return None;
                }
            }
        }
        settings.into_iter().find_map(|setting| {
            let values = self.evaluate(&search.graph, &setting)?;
            let mut outputs = search.outputs.iter().map(|output| values[output.index()]);
            Some((setting, outputs.find(|&output| !output.is_finite() || !limit.allows(output))?))
        })
    }

    /// The setting where a divisor changes sign as one slot goes through its range.
    fn find_zero(
        &mut self,
        search: &Search<'_>,
        divisor: Value,
        slot: usize,
        range: [f32; 2],
    ) -> Option<Vec<f32>> {
        let mut at =
            |number| Some(self.evaluate(&search.graph, &search.with(slot, number))?[divisor.index()]);
        let [mut low, mut high] = range;
        let starts_negative = at(low)? < 0.0;
        if starts_negative == (at(high)? < 0.0) {
            return None;
        }
        for _ in 0..HALVINGS {
            let middle = low.midpoint(high);
            match at(middle)? {
                0.0 => return Some(search.with(slot, middle)),
                value if (value < 0.0) == starts_negative => low = middle,
                _ => high = middle,
            }
        }
        None
    }

    /// Warns if a trigger hands on a value that can leave the range that the sub-emitter's profile declares.
    pub fn check_handed_on(
        &mut self,
        cx: &mut Context<'_>,
        assignment: &Assignment<'_, '_>,
        parts: &[Value],
    ) {
        let Some(declared @ [low, high]) = assignment.param.range else { return };
        let reach = parts.iter().filter(|&&part| cx.b.constant(part).is_none()).find_map(|&part| {
            let bounds = cx.b.range(part);
            let end = [bounds.low, bounds.high].into_iter().find(|&end| !is_within(declared, end))?;
            let is_known = bounds.is_finite() && bounds.magnitude() < f32::MAX;
            (is_known && reaches_its_bounds(&self.graph(cx.b, &mut [part])?)).then_some(end)
        });
        if let Some(end) = reach {
            let message = format!(
                "this can be {end}, outside the range {low}..{high} that `{}` declares",
                assignment.name()
            );
            let help = format!("write `clamp(…, {low}, {high})`, or widen the range where it is declared");
            cx.out.report(Code::OutOfRange, assignment.field.expr.span, message, help);
        }
    }
}

/// Whether the bounds on a graph's result are exact, as they are for sums and products of values that occur once each.
fn reaches_its_bounds(graph: &Graph<Input>) -> bool {
    // For each value: whether it varies, and whether another has read it.
    let (mut varies, mut is_read) = (Vec::new(), vec![false; graph.size()]);
    graph.iter().all(|(_, node)| {
        let is_exact = match node {
            Node::Op(Op::Add | Op::Sub | Op::Mul | Op::Div | Op::Neg, _) => {
                node.operands().iter().all(|operand| {
                    !varies.get(operand.index()).copied().unwrap_or(false)
                        || !std::mem::replace(&mut is_read[operand.index()], true)
                })
            }
            _ => true,
        };
        varies.push(match *node {
            // An input that has not been defined yet stands as a NaN.
            Node::Const(_, bits) => f32::from_bits(bits).is_nan(),
            Node::Op(..) => node.operands().iter().any(|operand| varies[operand.index()]),
            _ => true,
        });
        is_exact
    })
}

/// A formula of the effect's params.
struct Search<'p> {
    graph: Graph<Input>,
    outputs: Vec<Value>,
    defaults: Vec<f32>,
    /// The slots that it reads, each with its param.
    slots: Vec<(usize, &'p Param)>,
}

impl<'p> Search<'p> {
    fn new(graph: Graph<Input>, outputs: Vec<Value>, params: &'p [Param]) -> Self {
        let slot_of = |node: &Node<Input>| {
            let Node::Param(index) = *node else { return None };
            let Node::Const(_, bits) = graph[index] else { return None };
            let slot = f32::from_bits(bits) as usize;
            Some((
                slot,
                params.iter().find(|param| (param.slot..param.slot + param.default.len()).contains(&slot))?,
            ))
        };
        let mut slots: Vec<_> = graph.iter().filter_map(|(_, node)| slot_of(node)).collect();
        slots.sort_by_key(|&(slot, _)| slot);
        slots.dedup_by_key(|&mut (slot, _)| slot);
        Self { graph, outputs, defaults: Param::defaults(params).collect(), slots }
    }

    /// The slots that it reads and that have a range. The others keep their defaults.
    fn ranged(&self) -> impl Iterator<Item = (usize, [f32; 2])> {
        self.slots.iter().filter_map(|&(slot, param)| Some((slot, param.range?)))
    }

    fn divisors(&self) -> impl Iterator<Item = Value> {
        self.graph.iter().filter_map(|(_, node)| match *node {
            Node::Op(Op::Div, [_, divisor, ..]) => Some(divisor),
            _ => None,
        })
    }

    fn with(&self, slot: usize, number: f32) -> Vec<f32> {
        let mut setting = self.defaults.clone();
        setting[slot] = number;
        setting
    }

    /// The defaults, then each slot alone at 0 and at its ends, and then the ends together.
    fn ends(&self) -> Vec<Vec<f32>> {
        let alone = self.ranged().flat_map(|(slot, [low, high])| {
            [0_f32.clamp(low, high), low, high].map(|number| self.with(slot, number))
        });
        let combined = self.ranged().count().min(MAX_COMBINED);
        let together = (0..1_usize << combined).map(|choice| {
            let mut setting = self.defaults.clone();
            for (index, (slot, ends)) in self.ranged().enumerate() {
                setting[slot] = ends[choice >> (index % MAX_COMBINED) & 1];
            }
            setting
        });
        iter::once(self.defaults.clone()).chain(alone).chain(together).collect()
    }

    /// Says when a setting applies, as in "when `n` is 0".
    fn describe(&self, setting: &[f32]) -> String {
        let clause = |&(slot, param): &(usize, &Param)| {
            let part = if param.default.len() > 1 { [".x", ".y", ".z", ".w"][slot - param.slot] } else { "" };
            format!("`{}{part}` is {}", excerpt(&param.name), setting[slot])
        };
        match &self.slots.iter().take(MAX_COMBINED).map(clause).collect::<Vec<_>>()[..] {
            [] => "at the start".into(),
            clauses => format!("when {}", clauses.join(" and ")),
        }
    }
}

impl Reader<'_, '_> {
    /// Warns if some setting of the effect's params makes a part of a field infinite, or takes it past a limit.
    pub(super) fn check_extremes(&mut self, field: Field<'_, '_>, parts: &[Value], limit: Limit) {
        let mut outputs: Vec<Value> =
            parts.iter().copied().filter(|&part| self.cx.b.constant(part).is_none()).collect();
        if outputs.is_empty() {
            return;
        }
        self.define_time();
        let Some(graph) = self.sweeper.graph(self.cx.b, &mut outputs) else { return };
        let search = Search::new(graph, outputs, self.scope.params.declared());
        let Some((setting, number)) = self.sweeper.find_fault(&search, &limit) else { return };
        let (key, when) = (excerpt(field.key), search.describe(&setting));
        let (code, message, help) = match limit {
            Limit::Declared(name, [low, high]) if number.is_finite() => (
                Code::OutOfRange,
                format!("{when}, this is {number}, outside the range {low}..{high} that `{name}` declares"),
                format!("make the two ranges agree, or write `clamp(…, {low}, {high})`"),
            ),
            _ if number.is_finite() => (
                Code::OutOfRange,
                format!("{when}, `{key}` is {number}, so 0 is used"),
                "write `max(…, 0)` if that is meant, or narrow the param's range".into(),
            ),
            _ => (
                Code::NotFinite,
                format!(
                    "{when}, `{key}` is {}, so 0 is used",
                    if number.is_nan() { "NaN" } else { "infinite" }
                ),
                "keep a divisor away from 0, as in `max(…, 0.001)`, or narrow the param's range".into(),
            ),
        };
        self.warn(field, code, message, help);
    }
}
