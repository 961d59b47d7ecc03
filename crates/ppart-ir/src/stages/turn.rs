//! The stage that rotates a particle's offset by a quaternion.

use std::array;

use super::{Field, Turn};
use crate::{Column, Graph, Node, Op, Output, Stage, Type, Value, VerifyError};

/// Builds `v + w * t + q × t`, where `t = 2 * q × v`.
pub(super) fn build(
    fields: &[Field; Output::DRAWN],
    rotation: usize,
    first_output: usize,
) -> Result<Turn, VerifyError> {
    let mut graph = Graph::default();
    let offset: [Value; 3] = array::from_fn(|axis| {
        graph.push(match fields[axis] {
            Field::Zero => Node::Const(Type::F32, 0),
            Field::In(column) => Node::Input(Type::F32, column),
        })
    });
    let [x, y, z, w] =
        array::from_fn(|part| graph.push(Node::Input(Type::F32, Column::Register((rotation + part) as u32))));

    let half_twist = cross(&mut graph, [x, y, z], offset);
    let twist = half_twist.map(|part| graph.push(Node::op(Op::Add, &[part, part])));
    let swing = cross(&mut graph, [x, y, z], twist);
    let turned = (0..3).map(|axis| {
        let along = graph.push(Node::op(Op::Mul, &[w, twist[axis]]));
        let moved = graph.push(Node::op(Op::Add, &[offset[axis], along]));
        graph.push(Node::op(Op::Add, &[moved, swing[axis]]))
    });
    let outputs = turned.collect();
    Ok(Turn { rotation, stage: Stage::new(graph, outputs, first_output)? })
}

fn cross(graph: &mut Graph<Column>, a: [Value; 3], b: [Value; 3]) -> [Value; 3] {
    [(1, 2), (2, 0), (0, 1)].map(|(i, j)| {
        let products = [[a[i], b[j]], [a[j], b[i]]].map(|pair| graph.push(Node::op(Op::Mul, &pair)));
        graph.push(Node::op(Op::Sub, &products))
    })
}
