//! The stage that gives a particle its emitter's rotation, scale and mirroring.

use std::array;

use super::{Field, ParticleFeed, Turn};
use crate::{Column, Graph, Node, Op, Output, PosePart, Stage, Type, Value, VerifyError};

/// Which parts of an emitter's pose the turn stage applies. It always rotates the offset and resizes the sprite.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Turning {
    /// How many axes of the offset it stretches.
    pub stretched_axes: usize,
    /// Whether the stretch can have a skew.
    pub is_skewed: bool,
    /// Whether the sprite's angle follows the emitter's.
    pub turns_sprites: bool,
}

impl Turning {
    /// What the stage is fed.
    pub(super) fn parts(self) -> Vec<PosePart> {
        let axes = 0..self.stretched_axes;
        let entries = axes.clone().flat_map(|row| axes.clone().map(move |column| (row, column)));
        let stretch = entries
            .filter(|(row, column)| self.is_skewed || row == column)
            .map(|(row, column)| PosePart::of_stretch(row, column));
        let sprite = [PosePart::Width, PosePart::Height].into_iter();
        let angle = self.turns_sprites.then_some(PosePart::Angle);
        (0..4).map(PosePart::Rotation).chain(stretch).chain(sprite).chain(angle).collect()
    }
}

/// Builds the stage, whose registers from `first_feed` on hold these `parts` of the pose.
pub(super) fn build(
    fields: &[Field; Output::DRAWN],
    parts: &[PosePart],
    first_feed: usize,
    first_output: usize,
) -> Result<Turn, VerifyError> {
    let mut graph = Graph::default();
    let [x, y, z, width, height, own_angle] = Turn::OUTPUTS.map(|output| {
        graph.push(match fields[output] {
            Field::Zero => Node::Const(Type::F32, 0),
            Field::In(column) => Node::Input(Type::F32, column),
        })
    });
    let registers = (first_feed as u32..).map(|index| Node::Input(Type::F32, Column::Register(index)));
    let fed: Vec<Value> = registers.take(parts.len()).map(|node| graph.push(node)).collect();
    let find = |part| Some(fed[parts.iter().position(|&known| known == part)?]);
    let pose = |part| find(part).expect("every turn is fed this part");
    let zero = graph.push(Node::Const(Type::F32, 0));
    let mut op = |op, operands: &[Value]| graph.push(Node::op(op, operands));

    let offset = [x, y, z];
    let stretched = array::from_fn(|row| {
        let factors =
            (0..3).filter_map(|column| Some([find(PosePart::of_stretch(row, column))?, offset[column]]));
        let terms: Vec<Value> = factors.map(|pair| op(Op::Mul, &pair)).collect();
        terms.into_iter().reduce(|sum, term| op(Op::Add, &[sum, term])).unwrap_or(offset[row])
    });
    let mut outputs =
        rotate(&mut op, [0, 1, 2, 3].map(|part| pose(PosePart::Rotation(part))), stretched).to_vec();

    let (is_flipped, opposite) = (op(Op::Less, &[pose(PosePart::Width), zero]), op(Op::Neg, &[own_angle]));
    let angle = op(Op::Select, &[is_flipped, opposite, own_angle]);
    outputs.extend([
        op(Op::Mul, &[width, pose(PosePart::Width)]),
        op(Op::Mul, &[height, pose(PosePart::Height)]),
        // Subtracting the opposite keeps an angle of -0 as it is on an upright emitter, which may skip this stage.
        find(PosePart::Angle).map_or(angle, |turn| {
            let back = op(Op::Sub, &[zero, turn]);
            op(Op::Sub, &[angle, back])
        }),
    ]);
    let feeds = parts.iter().map(|&part| ParticleFeed::Pose(part)).collect();
    Ok(Turn { first_feed, feeds, stage: Stage::new(graph, outputs, first_output)? })
}

/// Builds `v + w * t + q × t`, where `t = 2 * q × v`.
fn rotate(
    op: &mut impl FnMut(Op, &[Value]) -> Value,
    [x, y, z, w]: [Value; 4],
    vector: [Value; 3],
) -> [Value; 3] {
    let twist = cross(op, [x, y, z], vector).map(|part| op(Op::Add, &[part, part]));
    let swing = cross(op, [x, y, z], twist);
    array::from_fn(|axis| {
        let along = op(Op::Mul, &[w, twist[axis]]);
        let moved = op(Op::Add, &[vector[axis], along]);
        op(Op::Add, &[moved, swing[axis]])
    })
}

fn cross(op: &mut impl FnMut(Op, &[Value]) -> Value, a: [Value; 3], b: [Value; 3]) -> [Value; 3] {
    [(1, 2), (2, 0), (0, 1)].map(|(i, j)| {
        let products = [[a[i], b[j]], [a[j], b[i]]].map(|pair| op(Op::Mul, &pair));
        op(Op::Sub, &products)
    })
}
