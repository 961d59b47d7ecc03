//! Runs a look's `paint` on the SIMD VM, a block of pixels at a time.

use std::sync::Arc;

use ppart::{
    Filter,
    glam::{Vec2, Vec4},
};
use ppart_ir::{BLOCK, Io, Kernel, Paint, PaintInput, Register, Table};
use ppart_simd::Isa;
use ppart_vm::Bytecode;

use super::{Fragment, Ink, Material, straight};

pub struct Program {
    pub paint: Arc<Paint>,
    /// One for the place of each sample, and one for the colour.
    kernels: Vec<Box<dyn Kernel>>,
}

impl Program {
    pub fn new(paint: &Arc<Paint>) -> Self {
        let kernels = paint
            .stages()
            .iter()
            .map(|stage| ppart_vm::kernel(&Bytecode::compile(stage), Isa::widest(None)))
            .collect();
        Self { paint: paint.clone(), kernels }
    }

    /// How many plain pixels take as long as one of its own.
    pub(super) fn cost(&self) -> f64 {
        2.0 + 4.0 * self.paint.samples().len() as f64
            + (self.paint.graph().size() * self.kernels.len()) as f64 / 100.0
    }
}

/// A program with its registers.
pub(super) struct Batch<'a> {
    program: &'a Program,
    registers: Vec<Register>,
}

impl<'a> Batch<'a> {
    pub fn new(program: &'a Program) -> Self {
        let count = program.kernels.iter().map(|kernel| kernel.footprint().registers).max().unwrap_or(0);
        Self { program, registers: vec![Register([0; _]); count] }
    }

    fn set(&mut self, input: PaintInput, lane: usize, number: f32) {
        self.registers[input.register()].0[lane] = number.to_bits();
    }

    /// One lane of the last stage's outputs. As on a GPU, what is not a number counts as 0.
    fn outputs<const N: usize>(&self, lane: usize) -> [f32; N] {
        let first = PaintInput::Sampled(self.program.paint.samples().len() as u8, 0).register();
        std::array::from_fn(|part| {
            Some(f32::from_bits(self.registers[first + part].0[lane]))
                .filter(|number| !number.is_nan())
                .unwrap_or(0.0)
        })
    }

    /// The colour of each of up to [`BLOCK`] fragments, not premultiplied.
    pub fn run(
        &mut self,
        fragments: &[(Fragment, Ink)],
        material: &Material<'_>,
    ) -> impl Iterator<Item = Vec4> + use<'_, 'a> {
        let (program, lanes) = (self.program, fragments.len().min(BLOCK));
        for (lane, (fragment, ink)) in fragments.iter().enumerate() {
            (0..)
                .zip(fragment.uv.to_array())
                .for_each(|(axis, part)| self.set(PaintInput::Uv(axis), lane, part));
            (0..material.look.extras.paint)
                .zip(ink.handed)
                .for_each(|(index, number)| self.set(PaintInput::Handed(index), lane, number));
        }
        for (index, kernel) in program.kernels.iter().enumerate() {
            kernel.run(Io {
                lanes,
                stored: Table::default(),
                registers: &mut self.registers,
                feeds: &[],
                shared: &[],
                params: &[],
            });
            let Some(sample) = program.paint.samples().get(index) else { break };
            for (lane, (fragment, _)) in fragments.iter().enumerate() {
                let (place, is_nearest) =
                    (Vec2::from(self.outputs(lane)), material.look.filter == Filter::Nearest);
                let color = material
                    .cells
                    .get(sample.image)
                    .map_or(Vec4::ZERO, |cell| cell.repeating(place, fragment.footprint, is_nearest));
                (0..).zip(straight(color).to_array()).for_each(|(part, number)| {
                    self.set(PaintInput::Sampled(index as u8, part), lane, number)
                });
            }
        }
        (0..lanes).map(|lane| Vec4::from(self.outputs(lane)).clamp(Vec4::ZERO, Vec4::splat(1e4)))
    }
}
