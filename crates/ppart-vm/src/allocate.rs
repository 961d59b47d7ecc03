//! Gives each value a register, reusing them so that a block's working set stays in the L1 cache.

#![forbid(unsafe_code)]

use ppart_ir::{Column, Node, Stage};

use crate::{
    Bytecode,
    bytecode::{Code, Instruction, Operand},
    select::Selected,
};

pub(crate) fn allocate(stage: &Stage, selected: &[Selected]) -> Bytecode {
    let mut footprint = stage.footprint();
    let first_temporary = footprint.registers as u32;
    let outputs = || (stage.first_output() as u32..).zip(stage.outputs());

    // `None` until a computed value gets a temporary. Outputs are computed in place.
    let mut places: Vec<Option<Operand>> = (stage.graph().iter())
        .map(|(_, node)| match *node {
            Node::Const(ty, bits) => Some(Operand::Const(ty, bits)),
            Node::Input(_, column) => Some(Operand::Column(column)),
            _ => None,
        })
        .collect();
    let mut copies = Vec::new();
    for (register, value) in outputs() {
        match places[value.index()] {
            Some(place) => {
                copies.push(Instruction { code: Code::Copy, results: vec![register], operands: vec![place] })
            }
            None => places[value.index()] = Some(Operand::Column(Column::Register(register))),
        }
    }

    let mut reads_left = vec![0_u32; places.len()];
    selected
        .iter()
        .flat_map(|instruction| &instruction.operands)
        .for_each(|value| reads_left[value.index()] += 1);

    let mut free = Vec::new();
    let mut instructions = Vec::with_capacity(selected.len() + copies.len());
    for Instruction { code, results, operands } in selected {
        let operands = operands.iter().map(|value| {
            let place = places[value.index()].expect("selection keeps the verified order");
            reads_left[value.index()] -= 1;
            // A result may take an operand's register, because each lane is read before it is written.
            if let Operand::Column(Column::Register(register)) = place
                && register >= first_temporary
                && reads_left[value.index()] == 0
            {
                free.push(register);
            }
            place
        });
        let operands = operands.collect();
        let results = results.iter().map(|value| match places[value.index()] {
            Some(Operand::Column(Column::Register(output))) => output,
            _ => {
                let register = free.pop().unwrap_or_else(|| {
                    footprint.registers += 1;
                    footprint.registers as u32 - 1
                });
                places[value.index()] = Some(Operand::Column(Column::Register(register)));
                register
            }
        });
        instructions.push(Instruction { code: *code, results: results.collect(), operands });
    }
    instructions.append(&mut copies);
    Bytecode { instructions, footprint, texels: stage.texels().clone() }
}
