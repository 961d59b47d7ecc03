//! The verifier, the optimiser and the split by rate, on programs built by hand.

use ppart_ir::*;

/// A program whose x is `x`, and whose other outputs are constants.
fn program(build: impl FnOnce(&Builder) -> Value) -> Result<Program, VerifyError> {
    let b = Builder::default();
    let mut roots = [build(&b), b.float(0.0), b.int(0), b.float(1.0)];
    let graph = b.finish(&mut roots).unwrap();
    let [x, zero, no_bits, one] = roots;
    Program::new(
        graph,
        Roots::new(Output::ALL.map(|output| match output {
            Output::Offset(Axis::X) => x,
            Output::Lifetime => one,
            Output::Color | Output::Frame => no_bits,
            _ => zero,
        })),
    )
}

fn ops<S: Source>(graph: &Graph<S>) -> Vec<&'static str> {
    let name = |(_, node): (Value, &Node<S>)| match node {
        Node::Op(op, _) => Some(op.name()),
        Node::Param(_) => Some("param"),
        _ => None,
    };
    graph.iter().filter_map(name).collect()
}

fn stages(build: impl FnOnce(&Builder) -> Value) -> Stages {
    Stages::split(&program(build).unwrap().optimized().unwrap(), ppart_ir::Turning::default()).unwrap()
}

fn slot(b: &Builder) -> Value {
    b.input(Input::Birth(BirthInput::Slot))
}

#[test]
fn the_verifier_rejects_wrong_types_and_freezing_age() {
    let wrong_operand = program(|b| b.add(b.int(1), b.float(1.0)));
    assert!(matches!(wrong_operand, Err(VerifyError::WrongType { expected: Type::F32, .. })));
    assert!(matches!(program(|b| b.int(1)), Err(VerifyError::WrongType { .. })));
    assert!(matches!(program(|b| b.at_birth(b.input(Input::Life))), Err(VerifyError::NotKnownAtBirth(_))));
}

#[test]
fn the_verifier_rejects_stages_that_read_what_is_not_there() {
    let mut other = Graph::<Column>::default();
    let later = [0, 0].map(|bits| other.push(Node::Const(Type::F32, bits)))[1];
    let mut graph = Graph::default();
    let value = graph.push(Node::op(Op::Neg, &[later]));
    assert_eq!(Stage::new(graph, vec![value], 0).unwrap_err(), VerifyError::Undefined(later));

    let mut graph = Graph::default();
    let own_output = graph.push(Node::Input(Type::F32, Column::Register(3)));
    assert_eq!(Stage::new(graph, vec![own_output], 3).unwrap_err(), VerifyError::NotInStage(own_output));
}

#[test]
fn the_optimiser_folds_shares_and_drops() {
    let optimized = program(|b| {
        let life = b.input(Input::Life);
        b.op(Op::Hash, &[life]);
        let six = b.mul(b.float(2.0), b.float(3.0));
        b.sub(b.mul(life, six), b.div(b.mul(b.float(6.0), b.input(Input::Life)), b.float(1.0)))
    });
    assert_eq!(ops(optimized.unwrap().optimized().unwrap().graph()), ["mul", "sub"]);
}

#[test]
fn the_optimiser_keeps_what_would_change_bits() {
    let optimized = program(|b| b.div(b.scale(b.add(b.input(Input::Life), b.float(0.0)), 0.0), b.float(3.0)));
    assert_eq!(ops(optimized.unwrap().optimized().unwrap().graph()), ["add", "mul", "div"]);
}

#[test]
fn each_value_is_computed_at_its_own_rate() {
    let stages = stages(|b| {
        let per_frame = b.add(b.param(b.float(1.0)), b.float(8.0));
        let per_birth = b.op(Op::Sqrt, &[slot(b)]);
        b.sub(b.mul(per_frame, per_birth), b.input(Input::Life))
    });
    assert_eq!(ops(&stages.frame), ["param", "add"]);
    assert_eq!(ops(stages.birth.graph()), ["sqrt"]);
    assert_eq!(ops(stages.particle.graph()), ["mul", "sub"]);
}

#[test]
fn a_frozen_value_is_stored_and_not_merged_with_a_live_read() {
    let stages = stages(|b| {
        let value = || b.mul(b.param(b.float(0.0)), slot(b));
        b.sub(value(), b.at_birth(value()))
    });
    assert_eq!(ops(stages.birth.graph()), ["mul"]);
    assert!(stages.birth_feeds.contains(&BirthFeed::Uniform(0)));
    assert_eq!(ops(stages.particle.graph()), ["mul", "sub"]);
}

#[test]
fn a_long_expression_does_not_get_a_column_for_each_term() {
    let stages = stages(|b| {
        (2..500).fold(b.input(Input::Life), |sum, term| b.add(sum, b.scale(slot(b), term as f32)))
    });
    assert_eq!(stages.birth.outputs().len(), 2);
}
