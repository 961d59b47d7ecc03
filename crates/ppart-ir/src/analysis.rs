//! Range analysis: bounds on every value of a graph, given bounds on what it reads. Lints and culling both rest on it.

use crate::{Graph, Node, Op, Range, Source, Value};

/// Rounding, and the error of `pow`, `exp` and `log`, take no value further past an exact bound than this part of it.
const SLACK: f32 = 3e-5;

/// Fills `ranges` with the range of each value of `graph`. `params` has those of the first slots, and `beyond` of the rest.
pub fn analyze<S: Source>(
    graph: &Graph<S>,
    read: impl Fn(S) -> Range,
    params: (&[Range], Range),
    ranges: &mut Vec<Range>,
) {
    analyze_knowing(graph, read, params, None, ranges);
}

/// The same, given that one value lies within some limits.
pub fn analyze_knowing<S: Source>(
    graph: &Graph<S>,
    read: impl Fn(S) -> Range,
    (params, beyond): (&[Range], Range),
    known: Option<(Value, Range)>,
    ranges: &mut Vec<Range>,
) {
    ranges.clear();
    for (value, node) in graph.iter() {
        let range = match *node {
            Node::Const(ty, bits) => Range::of_constant(ty, bits),
            Node::Input(_, source) => read(source),
            Node::AtBirth(operand) => ranges[operand.index()],
            Node::Texel(_) => Range::WHOLE,
            Node::Param(index) => {
                let index = ranges[index.index()];
                let slots =
                    params.iter().take((index.high as usize).saturating_add(1)).skip(index.low as usize);
                let outside = [
                    (index.nan || index.low < 0.0, Range::only(0.0)),
                    (index.high >= params.len() as f32, beyond),
                ];
                slots
                    .copied()
                    .chain(outside.into_iter().filter_map(|(applies, range)| applies.then_some(range)))
                    .fold(Range::EMPTY, Range::or)
            }
            Node::Op(op, operands) => of_operation(graph, ranges, op, operands),
        };
        ranges.push(
            known.filter(|(known, _)| *known == value).map_or(range, |(_, limits)| range.within(limits)),
        );
    }
}

/// Ranges alone forget that a value occurs twice in a formula, so this knows the commonest formulas where one does.
fn of_operation<S: Source>(graph: &Graph<S>, ranges: &[Range], op: Op, operands: [Value; 4]) -> Range {
    let ([a, b, c, _], of) = (operands, |value: Value| ranges[value.index()]);
    let operands_of = |value: Value, wanted: Op| match graph[value] {
        Node::Op(op, [first, second, ..]) if op == wanted => Some((first, second)),
        _ => None,
    };
    let plain = || Range::of(op, operands.map(of));
    match op {
        Op::Within => of(a).within(with_slack(Range::new(of(b).low, of(c).high))),
        Op::Exp | Op::Log | Op::Pow => {
            let Range { low, high, nan } = plain();
            let ends = [low, high].map(|end| with_slack(Range::only(end)));
            Range { low: ends[0].low, high: ends[1].high, nan }
        }
        Op::Mul if a == b => {
            let size = Range::of_pair(Op::Abs, of(a), of(a));
            Range::of_pair(op, size, size)
        }
        Op::Sub if operands_of(b, Op::Floor).is_some_and(|(whole, _)| whole == a) => {
            plain().within(Range::UNIT)
        }
        Op::Add => match operands_of(b, Op::Mul)
            .and_then(|(span, weight)| Some((operands_of(span, Op::Sub)?, of(weight))))
        {
            Some(((to, from), weight)) if from == a && of(a).or(of(to)).or(weight).is_finite() => {
                // A mix is straight in each of its three values, so it is greatest at some corner.
                let corners = [of(a).low, of(a).high].map(|from| {
                    let from = Range::only(from);
                    Range::of_pair(
                        op,
                        from,
                        Range::of_pair(Op::Mul, Range::of_pair(Op::Sub, of(to), from), weight),
                    )
                });
                let slack = of(a).or(of(to)).magnitude() * weight.magnitude().max(1.0) * SLACK;
                plain().within(corners[0].or(corners[1]).widened(slack))
            }
            _ => plain(),
        },
        _ => plain(),
    }
}

fn with_slack(range: Range) -> Range {
    let slack = range.magnitude() * SLACK;
    if slack.is_finite() { range.widened(slack) } else { range }
}
