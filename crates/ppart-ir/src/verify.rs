//! Checks the invariants that passes and backends rely on.

use crate::{
    BirthInput, Column, FrameInput, Graph, Input, Node, Output, PosePart, Program, Rate, Source, Type, Value,
    rate::dependencies,
};

/// A broken invariant: a fault in whatever built the graph or in a compiled file, never in a user's text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum VerifyError {
    #[error("{0} is used before it is computed")]
    Undefined(Value),
    #[error("{value} should be {expected}")]
    WrongType { value: Value, expected: Type },
    #[error("{0} must be known at birth, but changes later")]
    NotKnownAtBirth(Value),
    #[error("{0} has no meaning in a stage: it freezes a value, or reads a register that the stage writes")]
    NotInStage(Value),
    #[error("{0} must be a condition on the emitter's features")]
    NotOfFeatures(Value),
}

pub(crate) fn program(program: &Program) -> Result<(), VerifyError> {
    let Program { graph, roots } = program;
    let all = roots.all();
    structure(graph, &all)?;
    let depends = dependencies(graph);
    for (value, node) in graph.iter() {
        match *node {
            Node::Input(_, Input::Carried(slot) | Input::Birth(BirthInput::Kept(slot)))
                if usize::from(slot) >= roots.carried.len() =>
            {
                return Err(VerifyError::Undefined(value));
            }
            Node::Input(_, Input::Frame(FrameInput::Pose(part)) | Input::Birth(BirthInput::Pose(part)))
                if !PosePart::ALL.contains(&part) =>
            {
                return Err(VerifyError::Undefined(value));
            }
            Node::Input(_, Input::Feature(_)) => return Err(VerifyError::Undefined(value)),
            Node::Input(_, input) => has_type(graph, value, input.ty())?,
            Node::AtBirth(operand) if depends[operand.index()].age => {
                return Err(VerifyError::NotKnownAtBirth(operand));
            }
            _ => {}
        }
    }
    let mut at_birth =
        roots.carried.iter().map(|carried| carried.first).chain([roots.outputs[Output::DRAWN]]);
    if let Some(late) =
        at_birth.find(|value| matches!(depends[value.index()].rate(), Rate::Frame | Rate::Particle))
    {
        return Err(VerifyError::NotKnownAtBirth(late));
    }
    all[Output::ALL.len()..].iter().try_for_each(|&value| has_type(graph, value, Type::F32))?;
    program.outputs().try_for_each(|(output, value)| has_type(graph, value, output.ty()))
}

/// Verifies a graph of numbers that is evaluated on its own.
pub fn formula(graph: &Graph<Input>, outputs: &[Value]) -> Result<(), VerifyError> {
    structure(graph, outputs)?;
    outputs.iter().try_for_each(|&value| has_type(graph, value, Type::F32))
}

pub(crate) fn stage(
    graph: &Graph<Column>,
    outputs: &[Value],
    first_output: usize,
) -> Result<(), VerifyError> {
    structure(graph, outputs)?;
    graph.iter().try_for_each(|(value, node)| match *node {
        Node::AtBirth(_) => Err(VerifyError::NotInStage(value)),
        Node::Input(_, Column::Register(index)) if index as usize >= first_output => {
            Err(VerifyError::NotInStage(value))
        }
        _ => Ok(()),
    })
}

/// Every use follows its definition, and every operand has the type that its node wants.
pub(crate) fn structure<S: Source>(graph: &Graph<S>, outputs: &[Value]) -> Result<(), VerifyError> {
    for (value, node) in graph.iter() {
        let (read, types): (&[Value], &[Type]) = match node {
            Node::Op(op, padded) => (padded, op.operands()),
            Node::Param(_) | Node::Texel(_) => (node.operands(), &[Type::F32]),
            _ => (node.operands(), &[]),
        };
        if let Some(&operand) = read.iter().find(|&&operand| operand >= value) {
            return Err(VerifyError::Undefined(operand));
        }
        if matches!(*node, Node::Const(Type::Bool, bits) if bits != 0 && bits != u32::MAX) {
            return Err(VerifyError::WrongType { value, expected: Type::Bool });
        }
        if let Node::AtBirth(operand) = *node {
            has_type(graph, operand, Type::F32)?;
        }
        read.iter().zip(types).try_for_each(|(&operand, &ty)| has_type(graph, operand, ty))?;
    }
    match outputs.iter().find(|output| output.index() >= graph.size()) {
        Some(&output) => Err(VerifyError::Undefined(output)),
        None => Ok(()),
    }
}

pub(crate) fn has_type<S: Source>(graph: &Graph<S>, value: Value, expected: Type) -> Result<(), VerifyError> {
    if graph.type_of(value) == expected { Ok(()) } else { Err(VerifyError::WrongType { value, expected }) }
}
