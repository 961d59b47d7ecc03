//! Builds the loop that runs a stage over a block.

#![forbid(unsafe_code)]

use std::collections::HashMap;

use cranelift_codegen::{
    ir::{
        AbiParam, Function, InstBuilder, MemFlagsData, Signature, Type, UserFuncName, Value,
        condcodes::{FloatCC, IntCC},
        types::{F32, F32X4, I32X4},
    },
    isa::TargetIsa,
};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use ppart_ir::{
    Column, Node, Op, Register, Stage,
    math::{self, Float, Lanes, Pair},
};

use super::emitter::{Emitter, WIDTH, Word};
use crate::{JitError, MAX_INSTRUCTIONS};

const VECTOR_BYTES: usize = WIDTH * size_of::<u32>();

/// The vectors of one turn of the loop.
trait Strip: Copy {
    const VECTORS: usize;

    fn from_fn(vector: &mut dyn FnMut(usize) -> Word) -> Self;
    fn vector(self, index: usize) -> Word;
}

impl Strip for Word {
    const VECTORS: usize = 1;

    fn from_fn(vector: &mut dyn FnMut(usize) -> Word) -> Self {
        vector(0)
    }

    fn vector(self, _: usize) -> Word {
        self
    }
}

impl<S: Strip> Strip for [S; 2] {
    const VECTORS: usize = 2 * S::VECTORS;

    fn from_fn(vector: &mut dyn FnMut(usize) -> Word) -> Self {
        [0, S::VECTORS].map(|first| S::from_fn(&mut |index| vector(first + index)))
    }

    fn vector(self, index: usize) -> Word {
        self[index / S::VECTORS].vector(index % S::VECTORS)
    }
}

/// A function with the signature of `code::Entry`.
pub(crate) fn translate(stage: &Stage, isa: &dyn TargetIsa) -> Result<Function, JitError> {
    let pointer = isa.pointer_type();
    let mut signature = Signature::new(isa.default_call_conv());
    signature.params = vec![AbiParam::new(pointer); 8];
    let mut function = Function::with_name_signature(UserFuncName::default(), signature);
    let mut context = FunctionBuilderContext::new();
    let mut builder = FunctionBuilder::new(&mut function, &mut context);

    let [entry, body, exit] = [(); 3].map(|()| builder.create_block());
    builder.append_block_params_for_function_params(entry);
    let [registers, stored, stride, lanes, params, param_count, texels, texel_count] =
        std::array::from_fn(|index| builder.block_params(entry)[index]);
    builder.switch_to_block(entry);
    builder.ins().jump(body, &[registers.into(), stored.into(), lanes.into()]);

    let [registers, stored, lanes_left] = [(); 3].map(|()| builder.append_block_param(body, pointer));
    builder.switch_to_block(body);
    let emitter = Emitter::new(builder, isa.has_round());
    let lacks_avx =
        isa.isa_flags().iter().any(|flag| flag.name == "has_avx" && flag.as_bool() == Some(false));
    // Cranelift folds a float load into SSE's `cmpps` even when it is not aligned, which faults. It folds none
    // through a change of type.
    let unaligned = if lacks_avx { I32X4 } else { F32X4 };
    let turn = Body {
        emitter: &emitter,
        pointer,
        unaligned,
        registers,
        stored,
        stride,
        params: [params, param_count],
        texels: [texels, texel_count],
    };
    // SSE overwrites an operand, so it needs spare registers for copies, and has room for only two vectors.
    let vectors =
        if lacks_avx { turn.emit(Pair(&emitter), stage)? } else { turn.emit(Pair(Pair(&emitter)), stage)? };

    let mut builder = emitter.into_builder();
    let bytes = builder.ins().iconst(pointer, (vectors * VECTOR_BYTES) as i64);
    let done = builder.ins().iconst(pointer, (vectors * WIDTH) as i64);
    let next = [
        builder.ins().iadd(registers, bytes),
        builder.ins().iadd(stored, bytes),
        builder.ins().isub(lanes_left, done),
    ];
    let more = builder.ins().icmp(IntCC::UnsignedGreaterThan, lanes_left, done);
    builder.ins().brif(more, body, &next.map(Into::into), exit, &[]);
    builder.switch_to_block(exit);
    builder.ins().return_(&[]);
    builder.seal_all_blocks();
    builder.finalize(isa.frontend_config());
    Ok(function)
}

/// One turn of the loop. `registers` and `stored` point at its first lane.
struct Body<'e, 'f> {
    emitter: &'e Emitter<'f>,
    pointer: Type,
    /// The type to load the stored columns as.
    unaligned: Type,
    registers: Value,
    stored: Value,
    stride: Value,
    /// The address and the length of each.
    params: [Value; 2],
    texels: [Value; 2],
}

impl Body<'_, '_> {
    /// Returns how many vectors a turn covers.
    fn emit<S: Strip>(&self, lanes: impl Lanes<Word = S>, stage: &Stage) -> Result<usize, JitError> {
        let graph = stage.graph();
        let mut values: Vec<Option<S>> = Vec::with_capacity(graph.size());
        let mut sines_and_cosines = HashMap::new();
        // A column is loaded again for each use, which is cheaper than keeping it in a register.
        let read = |values: &[Option<S>], value: ppart_ir::Value| match graph[value] {
            Node::Input(_, column) => self.load(column),
            _ => values[value.index()].expect("only inputs have no strip"),
        };
        for (value, node) in graph.iter() {
            let strip = match *node {
                Node::Input(..) => None,
                Node::Const(_, bits) => Some(lanes.splat(bits)),
                // Both share one reduction, and Cranelift drops the half that nothing reads.
                Node::Op(op @ (Op::Sin | Op::Cos), [angle, ..]) => {
                    let both = sines_and_cosines
                        .entry(angle)
                        .or_insert_with(|| math::sin_cos(Float::new(lanes, read(&values, angle))));
                    Some(both[usize::from(op == Op::Cos)].word())
                }
                Node::Op(op, _) => {
                    let mut operands = [lanes.splat(0); ppart_ir::MAX_OPERANDS];
                    operands
                        .iter_mut()
                        .zip(node.operands())
                        .for_each(|(strip, &operand)| *strip = read(&values, operand));
                    Some(op.apply(lanes, operands))
                }
                Node::Param(index) | Node::Texel(index) => {
                    let table = if matches!(node, Node::Param(_)) { self.params } else { self.texels };
                    let indices = read(&values, index);
                    Some(S::from_fn(&mut |part| self.look_up(table, indices.vector(part))))
                }
                Node::AtBirth(operand) => Some(read(&values, operand)),
            };
            values.push(strip);
            for (register, _) in
                (stage.first_output()..).zip(stage.outputs()).filter(|(_, output)| **output == value)
            {
                self.store(register, read(&values, value));
            }
            if self.emitter.builder().func.dfg.num_insts() > MAX_INSTRUCTIONS {
                return Err(JitError::TooLarge);
            }
        }
        Ok(S::VECTORS)
    }

    /// The address of a column's first lane in this turn.
    fn address(&self, column: Column) -> Value {
        let mut builder = self.emitter.builder();
        match column {
            Column::Register(index) => {
                let offset =
                    builder.ins().iconst(self.pointer, i64::from(index) * size_of::<Register>() as i64);
                builder.ins().iadd(self.registers, offset)
            }
            Column::Stored(index) => {
                let bytes = builder.ins().iconst(self.pointer, i64::from(index) * size_of::<u32>() as i64);
                let offset = builder.ins().imul(self.stride, bytes);
                builder.ins().iadd(self.stored, offset)
            }
        }
    }

    fn load<S: Strip>(&self, column: Column) -> S {
        let address = self.address(column);
        let (ty, flags) = match column {
            Column::Register(_) => (F32X4, MemFlagsData::trusted()),
            Column::Stored(_) => (self.unaligned, MemFlagsData::new().with_notrap()),
        };
        S::from_fn(&mut |part| {
            Word::Vector(self.emitter.builder().ins().load(ty, flags, address, (part * VECTOR_BYTES) as i32))
        })
    }

    fn store<S: Strip>(&self, register: usize, strip: S) {
        let address = self.address(Column::Register(register as u32));
        for part in 0..S::VECTORS {
            let vector = self.emitter.vector(strip.vector(part), F32X4);
            self.emitter.builder().ins().store(
                MemFlagsData::trusted(),
                vector,
                address,
                (part * VECTOR_BYTES) as i32,
            );
        }
    }

    /// [`ppart_ir::param`] for each lane. There is no gather, so it goes one lane at a time.
    fn look_up(&self, [table, length]: [Value; 2], indices: Word) -> Word {
        let indices = self.emitter.vector(indices, F32X4);
        let mut builder = self.emitter.builder();
        let (zero, first) = (builder.ins().f32const(0.0), builder.ins().iconst(self.pointer, 0));
        let param_bytes = builder.ins().iconst(self.pointer, size_of::<f32>() as i64);
        let mut found = indices;
        for lane in 0..WIDTH as u8 {
            let index = builder.ins().extractlane(indices, lane);
            let not_negative = builder.ins().fcmp(FloatCC::GreaterThanOrEqual, index, zero);
            let index = builder.ins().fcvt_to_sint_sat(self.pointer, index);
            let below_end = builder.ins().icmp(IntCC::UnsignedLessThan, index, length);
            let in_range = builder.ins().band(not_negative, below_end);
            let index = builder.ins().select(in_range, index, first);
            let offset = builder.ins().imul(index, param_bytes);
            let address = builder.ins().iadd(table, offset);
            let param = builder.ins().load(F32, MemFlagsData::trusted(), address, 0);
            let param = builder.ins().select(in_range, param, zero);
            found = builder.ins().insertlane(found, param, lane);
        }
        Word::Vector(found)
    }
}
