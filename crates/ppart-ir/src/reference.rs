//! The scalar evaluator: one particle at a time, one node at a time. The other backends must match it.

use bytemuck::Pod;

use crate::{
    Column, Footprint, Graph, Io, Kernel, Node, Op, Register, Source, Stage, Value,
    math::{Lanes, Scalar, Unaligned},
    param,
};

/// Computes every node of `graph` into `values`, which must have room for them.
///
/// There is no time here, so `at_birth` passes its operand through.
pub fn evaluate<S: Source>(graph: &Graph<S>, read: impl Fn(S) -> u32, params: &[f32], values: &mut [u32]) {
    evaluate_lanes(Scalar, graph, read, (params, &[]), values);
}

/// The same for a vector at a time, and with texels. Each node takes a vector's worth of `values`.
#[inline(always)]
pub fn evaluate_lanes<S: Source, L: Lanes<Word: Pod>>(
    lanes: L,
    graph: &Graph<S>,
    read: impl Fn(S) -> L::Word,
    (params, texels): (&[f32], &[u32]),
    values: &mut [u32],
) {
    let values = Unaligned::<L::Word>::all_mut(values);
    for (value, node) in graph.iter() {
        let get = |operand: Value| values[operand.index()].0;
        values[value.index()].0 = match *node {
            Node::Const(_, bits) => lanes.splat(bits),
            Node::Input(_, source) => read(source),
            Node::Op(Op::Add, [a, b, ..]) => lanes.add(get(a), get(b)),
            Node::Op(Op::Mul, [a, b, ..]) => lanes.mul(get(a), get(b)),
            Node::Op(op, [a, b, c, d]) => op.apply_inline(lanes, [get(a), get(b), get(c), get(d)]),
            Node::Param(index) | Node::Texel(index) => {
                let table =
                    if matches!(node, Node::Param(_)) { params } else { bytemuck::cast_slice(texels) };
                let mut word = [get(index)];
                for lane in bytemuck::cast_slice_mut::<_, f32>(&mut word) {
                    *lane = param(table, *lane);
                }
                word[0]
            }
            Node::AtBirth(operand) => get(operand),
        };
    }
}

/// The reference backend.
pub struct Reference {
    stage: Stage,
    own: Footprint,
}

impl Reference {
    /// Wraps a stage; there is nothing to compile.
    pub fn new(stage: &Stage) -> Self {
        Self { stage: stage.clone(), own: stage.footprint() }
    }
}

impl Kernel for Reference {
    fn footprint(&self) -> Footprint {
        let for_values = (self.stage.graph().size() * size_of::<u32>()).div_ceil(size_of::<Register>());
        Footprint { registers: self.own.registers + for_values, ..self.own }
    }

    fn run(&self, mut io: Io<'_>) {
        io.fill_registers();
        let (registers, spare) = io.registers.split_at_mut(self.own.registers);
        let values: &mut [u32] = bytemuck::cast_slice_mut(spare);
        for lane in 0..io.lanes {
            let read = |column| match column {
                Column::Stored(index) => io.stored.column(index as usize)[lane],
                Column::Register(index) => registers[index as usize].0[lane],
            };
            evaluate_lanes(Scalar, self.stage.graph(), read, (io.params, self.stage.texels()), values);
            for (register, value) in
                registers[self.stage.first_output()..].iter_mut().zip(self.stage.outputs())
            {
                register.0[lane] = values[value.index()];
            }
        }
    }
}
