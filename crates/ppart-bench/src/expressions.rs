//! Bare expressions over three columns, on our kernels and on other evaluators. There is no simulation here, and
//! nothing is hoisted to a slower rate: every contestant computes every operation for every point.

use std::fmt;

use bytemuck::Zeroable;
use exmex::Express;
use fasteval::{Compiler, Evaler};
use fidget::{
    context::{Context, Tree},
    eval::{BulkEvaluator, Function, MathFunction},
    jit::JitFunction,
    var::Var,
};
use ppart_ir::{BLOCK, Column, Graph, Io, Kernel, Node, Op, Reference, Register, Stage, Table, Type, Value};
use ppart_simd::Isa;
use ppart_syntax::{BinaryOp, Diagnostics, Expr, ExprKind, Source};
use ppart_vm::Bytecode;

/// How many points each contestant evaluates.
pub const POINTS: usize = 40 * BLOCK;

const VARIABLES: [&str; 3] = ["life", "rand", "t"];

/// An expression of `life`, `rand` and `t`, in a syntax that all the contestants share.
#[derive(Clone, Copy, Debug)]
pub struct Expression(&'static str, &'static str);

impl Expression {
    /// One with arithmetic only, and one with sines like the torch's.
    pub const ALL: [Self; 2] = [
        Self(
            "arithmetic",
            "(life * 3 + rand) * (1 - t) * (1 - t) + life * life * (rand - 0.5) * 4.9 - t / (rand + 1)",
        ),
        Self("sines", "sin(life * 11 + rand * 6.28) * 0.1 + cos(life * 9 + rand * 6.28) * 0.4 + t * 1.8"),
    ];

    /// Folds the syntax tree with `node`, which gets each number, name or operation and its operands.
    fn fold<T>(self, node: &mut impl FnMut(Step, Vec<T>) -> T) -> T {
        fn fold<T>(expr: &Expr<'_>, node: &mut impl FnMut(Step, Vec<T>) -> T) -> T {
            match &expr.kind {
                ExprKind::Number(number) => node(Step::Number(*number), Vec::new()),
                ExprKind::Name(name) => {
                    node(Step::Variable(variable(name).expect("a known variable")), Vec::new())
                }
                ExprKind::Group(inner) => fold(inner, node),
                ExprKind::Call(name, arguments) => {
                    let operand = fold(&arguments[0], node);
                    node(Step::Op(if name.text == "sin" { Op::Sin } else { Op::Cos }), vec![operand])
                }
                ExprKind::Chain(first, links) => links.iter().fold(fold(first, node), |left, link| {
                    let op = match link.op {
                        BinaryOp::Add => Op::Add,
                        BinaryOp::Subtract => Op::Sub,
                        BinaryOp::Multiply => Op::Mul,
                        _ => Op::Div,
                    };
                    let right = fold(&link.operand, node);
                    node(Step::Op(op), vec![left, right])
                }),
                other => unreachable!("the expressions have no {other:?}"),
            }
        }
        let text = format!("x = {}", self.1);
        fold(
            &ppart_syntax::parse(&Source::decode(text.as_bytes()), &mut Diagnostics::default()).entries[0]
                .value,
            node,
        )
    }
}

impl fmt::Display for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

enum Step {
    Number(f32),
    Variable(usize),
    Op(Op),
}

fn variable(name: &str) -> Option<usize> {
    VARIABLES.iter().position(|&variable| variable == name)
}

/// The three columns, one after another.
pub fn inputs() -> Vec<f32> {
    (0..3 * POINTS).map(|index| (index * 7919 % 10_007) as f32 / 10_007.0).collect()
}

/// Evaluates an expression on [`inputs`], into one result for each point.
pub type Evaluator = Box<dyn FnMut(&[f32], &mut [f32])>;

fn ours(expression: Expression, backend: impl FnOnce(&Stage) -> Box<dyn Kernel>) -> Evaluator {
    let mut graph = Graph::default();
    let result = expression.fold(&mut |step, operands: Vec<Value>| {
        graph.push(match step {
            Step::Number(number) => Node::Const(Type::F32, number.to_bits()),
            Step::Variable(index) => Node::Input(Type::F32, Column::Stored(index as u32)),
            Step::Op(op) => Node::op(op, &operands),
        })
    });
    let kernel = backend(&Stage::new(graph, vec![result], 0).expect("the graph is valid"));
    let mut registers = vec![Register::zeroed(); kernel.footprint().registers];
    Box::new(move |inputs, results| {
        let columns = Table { words: bytemuck::cast_slice(inputs), stride: POINTS };
        for (block, results) in results.chunks_mut(BLOCK).enumerate() {
            kernel.run(Io {
                lanes: BLOCK,
                stored: columns.skip(block * BLOCK),
                registers: &mut registers,
                feeds: &[],
                shared: &[],
                params: &[],
            });
            results.copy_from_slice(bytemuck::cast_slice(&registers[0].0[..BLOCK]));
        }
    })
}

/// Our scalar evaluator.
pub fn reference(expression: Expression) -> Evaluator {
    ours(expression, |stage| Box::new(Reference::new(stage)))
}

/// Our VM.
pub fn vm(expression: Expression, isa: Isa) -> Evaluator {
    ours(expression, |stage| ppart_vm::kernel(&Bytecode::compile(stage), isa))
}

/// Our JIT.
pub fn jit(expression: Expression, isa: Isa) -> Evaluator {
    ours(expression, |stage| ppart_jit::kernel(stage, isa.level()).expect("the JIT can run"))
}

/// fidget's JIT, through its evaluator for slices.
pub fn fidget(expression: Expression) -> Evaluator {
    let axes = [Var::X, Var::Y, Var::Z];
    let tree = expression.fold(&mut |step, operands: Vec<Tree>| match (step, &operands[..]) {
        (Step::Number(number), _) => Tree::constant(number.into()),
        (Step::Variable(index), _) => axes[index].into(),
        (Step::Op(Op::Sin), [a]) => a.sin(),
        (Step::Op(Op::Add), [a, b]) => a.clone() + b.clone(),
        (Step::Op(Op::Sub), [a, b]) => a.clone() - b.clone(),
        (Step::Op(Op::Mul), [a, b]) => a.clone() * b.clone(),
        (Step::Op(Op::Div), [a, b]) => a.clone() / b.clone(),
        _ => operands[0].cos(),
    });
    let mut context = Context::new();
    let root = context.import(&tree);
    let function = JitFunction::new(&context, &[root]).expect("the node is the context's");
    let slots = axes.map(|axis| function.vars().get(&axis).expect("each variable is used"));
    let (tape, mut evaluator) =
        (function.float_slice_tape(Default::default()), JitFunction::new_float_slice_eval());
    Box::new(move |inputs, results| {
        let mut columns = [inputs; 3];
        slots.iter().zip(inputs.chunks(POINTS)).for_each(|(&slot, column)| columns[slot] = column);
        results.copy_from_slice(&evaluator.eval(&tape, &columns).expect("the columns match")[0]);
    })
}

/// exmex's flat expressions in `f32`. It takes its variables in alphabetical order, as ours are.
pub fn exmex(expression: Expression) -> Evaluator {
    let parsed = exmex::parse::<f32>(expression.1).expect("the expression parses");
    Box::new(move |inputs, results| {
        for (point, result) in results.iter_mut().enumerate() {
            *result = parsed
                .eval(&[0, 1, 2].map(|column| inputs[column * POINTS + point]))
                .expect("three variables");
        }
    })
}

/// fasteval's compiled expressions, which are always `f64`.
pub fn fasteval(expression: Expression) -> Evaluator {
    let mut slab = fasteval::Slab::new();
    let parsed = fasteval::Parser::new().parse(expression.1, &mut slab.ps).expect("the expression parses");
    let compiled = parsed.from(&slab.ps).compile(&slab.ps, &mut slab.cs);
    Box::new(move |inputs, results| {
        for (point, result) in results.iter_mut().enumerate() {
            let mut look_up = |name: &str, _: Vec<f64>| Some(inputs[variable(name)? * POINTS + point].into());
            *result = compiled.eval(&slab, &mut look_up).expect("known variables") as f32;
        }
    })
}
