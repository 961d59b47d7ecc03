//! Single operations and small random graphs, where NaNs and infinities can be compared too.

use bytemuck::Zeroable;
use ppart_ir::{BLOCK, Column, Graph, Io, Node, Op, Range, Register, Stage, Table, Type, Value, analyze};
use proptest::prelude::*;

use crate::{Runner, generate::config};

const AWKWARD: [f32; 16] = [
    0.0,
    1e-45,
    1e-38,
    0.3,
    0.5,
    1.0,
    2.0,
    2.5,
    3.0,
    254.5,
    8_388_607.5,
    1e6,
    1e9,
    3e38,
    f32::INFINITY,
    f32::NAN,
];

/// Four columns. Over its first two, the blocks together hold every pair of awkward values.
fn columns(block: usize) -> Vec<u32> {
    let awkward = |index: usize| AWKWARD[index % 16].to_bits() | ((index / 16 % 2) as u32) << 31;
    let quiet = |bits: u32| bits | u32::from(f32::from_bits(bits).is_nan()) << 22;
    let value = |column: usize, at: usize| match block {
        0..4 => awkward([at, at / 32, at * 7 + at / 32, at * 3 + at / 64][column]),
        _ => quiet(((at * 4 + column) as u32).wrapping_mul(0x9E37_79B9).rotate_left(at as u32)),
    };
    (0..4).flat_map(|column| (0..BLOCK).map(move |lane| value(column, block * BLOCK + lane))).collect()
}

fn assert_runners_agree(stage: &Stage) {
    let results = |runner: Runner| {
        let kernel = runner.kernel(stage);
        let mut registers = vec![Register::zeroed(); kernel.footprint().registers];
        let mut results = Vec::new();
        for (block, lanes) in [BLOCK, BLOCK, BLOCK, BLOCK, BLOCK - 1, 33, 7, 1, 0].into_iter().enumerate() {
            // A pool's live particles start at any lane, so its columns are seldom aligned.
            let shift = block % 4;
            let words = [vec![0; shift], columns(block)].concat();
            let stored = Table { words: &words[shift..], stride: BLOCK };
            kernel.run(Io {
                lanes,
                stored,
                registers: &mut registers,
                feeds: &[],
                shared: &[],
                params: &[1.5, -2.0, 3.0][..(block + 3) % 4],
            });
            for (&output, register) in stage.outputs().iter().zip(&registers) {
                let is_nan =
                    |bits| stage.graph().type_of(output) == Type::F32 && f32::from_bits(bits).is_nan();
                results.extend(register.0[..lanes].iter().map(|&bits| (!is_nan(bits)).then_some(bits)));
            }
        }
        results
    };
    let expected = results(Runner::Reference);
    for runner in Runner::all() {
        let difference = results(runner)
            .into_iter()
            .zip(&expected)
            .enumerate()
            .find(|(_, (got, expected))| got != *expected);
        assert_eq!(difference, None, "{runner:?} on\n{stage}");
    }
}

#[test]
fn every_runner_finds_each_of_many_columns() {
    for count in 1..=40 {
        let mut graph = Graph::default();
        let outputs =
            (0..count).map(|column| graph.push(Node::Input(Type::U32, Column::Stored(column)))).collect();
        let stage = Stage::new(graph, outputs, 0).unwrap();
        let words: Vec<u32> = (0..(count + 1) * 48).collect();
        for runner in Runner::all() {
            let kernel = runner.kernel(&stage);
            let mut registers = vec![Register::zeroed(); kernel.footprint().registers];
            let stored = Table { words: &words, stride: 48 };
            kernel.run(Io {
                lanes: 20,
                stored,
                registers: &mut registers,
                feeds: &[],
                shared: &[],
                params: &[],
            });
            for (column, register) in registers.iter().take(count as usize).enumerate() {
                assert_eq!(
                    register.0[..20],
                    stored.column(column)[..20],
                    "{runner:?}, column {column} of {count}"
                );
            }
        }
    }
}

#[test]
fn choices_that_have_instructions_of_their_own_agree() {
    let mut graph = Graph::default();
    let [a, b] = [0, 1].map(|column| graph.push(Node::Input(Type::F32, Column::Stored(column))));
    let [zero, less] = [Node::Const(Type::F32, 0), Node::op(Op::Less, &[a, b])].map(|node| graph.push(node));
    let not_less = graph.push(Node::op(Op::Not, &[less]));
    let mut outputs = vec![graph.push(Node::op(Op::Max, &[a, zero]))];
    for test in [less, not_less] {
        let sides = [[a, b], [b, a], [zero, a], [a, zero]];
        outputs.extend(sides.map(|[yes, no]| graph.push(Node::op(Op::Select, &[test, yes, no]))));
    }
    assert_runners_agree(&Stage::new(graph, outputs, 0).unwrap());
}

#[test]
fn costly_sides_of_choices_agree_where_a_runner_skips_them() {
    let mut graph = Graph::default();
    let [a, b, c, d] = [0, 1, 2, 3].map(|column| graph.push(Node::Input(Type::F32, Column::Stored(column))));
    let mut op = |op, operands: &[_]| graph.push(Node::op(op, operands));
    // The later columns change slowly, so these fail in whole vectors.
    let [outer, inner] = [op(Op::Less, &[c, d]), op(Op::Less, &[b, c])];
    let both = op(Op::Both, &[outer, inner]);
    // More values than there are registers live across each jump.
    let live: Vec<_> =
        (0..20).scan(a, |sum, _| Some(std::mem::replace(sum, op(Op::Add, &[*sum, b])))).collect();
    let mut outputs = Vec::new();
    let mut chain = a;
    for test in [inner, outer, both, outer, inner] {
        let costly = live.iter().step_by(5).fold(chain, |sum, &term| {
            let sine = op(Op::Sin, &[sum]);
            op(Op::Add, &[sine, term])
        });
        chain = op(Op::Select, &[test, costly, b]);
        outputs.extend((test != inner).then_some(chain));
    }
    outputs.extend(live.into_iter().chain([chain]));
    assert_runners_agree(&Stage::new(graph, outputs, 0).unwrap());
}

#[test]
fn each_operation_agrees_on_every_mix_of_columns_and_constants() {
    for &op in Op::ALL {
        for constants in 0..1 << op.operands().len() {
            let mut graph = Graph::default();
            let operands = op.operands().iter().zip(0..).map(|(&ty, index)| {
                let is_constant = constants >> index & 1 == 1;
                let constant = [2.5_f32, -3.0, 0.5, 300.0][index as usize].to_bits();
                match ty {
                    Type::Bool if is_constant => graph.push(Node::Const(ty, u32::MAX)),
                    Type::Bool => {
                        let sides = [index, 3]
                            .map(|column| graph.push(Node::Input(Type::F32, Column::Stored(column))));
                        graph.push(Node::op(Op::Less, &sides))
                    }
                    _ if is_constant => graph.push(Node::Const(ty, constant)),
                    _ => graph.push(Node::Input(ty, Column::Stored(index))),
                }
            });
            let node = Node::op(op, &operands.collect::<Vec<_>>());
            let result = graph.push(node);
            assert_runners_agree(&Stage::new(graph, vec![result], 0).unwrap());
        }
    }
}

#[derive(Clone, Debug)]
enum Choice {
    Op(Op),
    Const(f32),
    Param,
}

/// A node, and how far back to look for each of its operands.
fn node() -> impl Strategy<Value = (Choice, [usize; 4])> {
    let choice = prop_oneof![
        3 => proptest::sample::select(Op::ALL).prop_map(Choice::Op),
        // The operations that the VM fuses.
        6 => proptest::sample::select(&[Op::Add, Op::Sub, Op::Mul, Op::Mul, Op::Div, Op::Sqrt, Op::Sin, Op::Cos][..]).prop_map(Choice::Op),
        2 => proptest::sample::select(&AWKWARD[..]).prop_map(Choice::Const),
        1 => Just(Choice::Param),
    ];
    (choice, proptest::array::uniform4(0..6_usize))
}

#[test]
fn each_result_lies_in_the_range_that_is_worked_out_for_it() {
    let numbers: Vec<f32> = AWKWARD.iter().flat_map(|&number| [number, -number]).collect();
    let ranges = || numbers.iter().flat_map(|&a| numbers.iter().map(move |&b| [a, b])).step_by(7);
    let takes_numbers =
        |op: &&Op| op.operands().len() <= 2 && op.operands()[0] == Type::F32 && op.result() != Type::U32;
    for &op in Op::ALL.iter().filter(takes_numbers) {
        let mut graph = Graph::default();
        let inputs = [0, 1].map(|input: usize| graph.push(Node::Input(Type::F32, input)));
        graph.push(Node::op(op, &inputs[..op.operands().len()]));
        let mut analyzed = Vec::new();
        for ends in ranges().flat_map(|left| ranges().map(move |right| [left, right])) {
            let given = ends.map(|[a, b]| Range::only(a).or(Range::only(b)));
            analyze(&graph, |input| given[input], (&[], Range::ANY), &mut analyzed);
            let inside = |range: Range| {
                numbers
                    .iter()
                    .copied()
                    .filter(move |&number| range.contains(number) || range.nan && number.is_nan())
            };
            for (a, b) in inside(given[0]).flat_map(|a| inside(given[1]).map(move |b| (a, b))) {
                let bits = op.evaluate([a, b, a, a].map(f32::to_bits));
                let result =
                    if op.result() == Type::Bool { f32::from(bits != 0) } else { f32::from_bits(bits) };
                let range = analyzed[2];
                assert!(
                    range.contains(result) || range.nan && result.is_nan(),
                    "{op:?} of {a:?}, {b:?} is {result:?}: {given:?} gave {range:?}"
                );
            }
        }
    }
}

proptest! {
    #![proptest_config(config(600))]

    #[test]
    fn random_graphs_agree(nodes in proptest::collection::vec(node(), 1..24), outputs in proptest::collection::vec(0..8_usize, 1..5)) {
        let mut graph = Graph::default();
        for (column, ty) in (0..).zip([Type::U32, Type::F32, Type::F32, Type::F32]) {
            graph.push(Node::Input(ty, Column::Stored(3 - column)));
        }
        graph.push(Node::Const(Type::Bool, 0));
        for (choice, distances) in nodes {
            let operand = |ty: Type, back: usize| {
                let fitting: Vec<Value> = graph.iter().rev().map(|(value, _)| value).filter(|&value| graph.type_of(value) == ty).collect();
                fitting[back % fitting.len()]
            };
            graph.push(match choice {
                Choice::Op(op) => Node::op(op, &op.operands().iter().zip(distances).map(|(&ty, back)| operand(ty, back)).collect::<Vec<_>>()),
                Choice::Const(value) => Node::Const(Type::F32, value.to_bits()),
                Choice::Param => Node::Param(operand(Type::F32, distances[0])),
            });
        }
        let outputs = outputs.iter().filter_map(|&back| Some(graph.iter().nth_back(back % graph.size())?.0)).collect();
        assert_runners_agree(&Stage::new(graph, outputs, 0).unwrap());
    }
}
