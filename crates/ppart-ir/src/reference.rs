//! The scalar evaluator: one particle at a time, one node at a time. The other backends must match it.

use crate::{Column, Footprint, Graph, Io, Kernel, Node, Register, Source, Stage, param};

/// Computes every node of `graph` into `values`, which must have room for them.
///
/// There is no time here, so `at_birth` passes its operand through.
pub fn evaluate<S: Source>(graph: &Graph<S>, read: impl Fn(S) -> u32, params: &[f32], values: &mut [u32]) {
    for (value, node) in graph.iter() {
        values[value.index()] = match *node {
            Node::Const(_, bits) => bits,
            Node::Input(_, source) => read(source),
            Node::Op(op, operands) => op.evaluate(operands.map(|operand| values[operand.index()])),
            Node::Param(index) => param(params, f32::from_bits(values[index.index()])).to_bits(),
            Node::AtBirth(operand) => values[operand.index()],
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

    fn run(&self, io: Io<'_>) {
        let (registers, spare) = io.registers.split_at_mut(self.own.registers);
        let values: &mut [u32] = bytemuck::cast_slice_mut(spare);
        for lane in 0..io.lanes {
            let read = |column| match column {
                Column::Stored(index) => io.stored.column(index as usize)[lane],
                Column::Register(index) => registers[index as usize].0[lane],
            };
            evaluate(self.stage.graph(), read, io.params, values);
            for (register, value) in
                registers[self.stage.first_output()..].iter_mut().zip(self.stage.outputs())
            {
                register.0[lane] = values[value.index()];
            }
        }
    }
}
