//! Runs a look's `paint` on the VM, a block of points at a time.

use std::{array, fmt, sync::Arc};

use ppart_ir::{BLOCK, Io, Kernel, Paint, PaintInput, Register, Table};
use ppart_simd::Isa;

use crate::{Bytecode, kernel};

/// A compiled [`Paint`].
pub struct PaintProgram {
    paint: Arc<Paint>,
    /// One for the place of each sample, and one for the colour.
    kernels: Vec<Box<dyn Kernel>>,
    registers: usize,
}

impl PaintProgram {
    /// Compiles it for the widest vectors that the CPU has.
    pub fn new(paint: &Arc<Paint>) -> Self {
        let kernels: Vec<_> =
            paint.stages().iter().map(|stage| kernel(&Bytecode::compile(stage), Isa::widest(None))).collect();
        let registers = kernels.iter().map(|kernel| kernel.footprint().registers).max().unwrap_or(0);
        Self { paint: paint.clone(), kernels, registers }
    }

    /// What it was compiled from.
    pub fn paint(&self) -> &Arc<Paint> {
        &self.paint
    }

    /// The colour of each of up to [`BLOCK`] points, not premultiplied. A point is its `uv` and the numbers that its particle hands on.
    ///
    /// `sample` takes a point's index, an image's and a place in that image, and gives a colour that is not premultiplied.
    /// `registers` is working memory.
    pub fn run<
        'a,
        H: IntoIterator<Item = f32>,
        P: Iterator<Item = ([f32; 2], H)>,
        S: Fn(usize, usize, [f32; 2]) -> [f32; 4],
    >(
        &self,
        registers: &'a mut Vec<Register>,
        points: P,
        sample: S,
    ) -> impl Iterator<Item = [f32; 4]> + use<'a, H, P, S> {
        registers.resize(self.registers.max(registers.len()), Register([0; _]));
        let set = |registers: &mut [Register], input: PaintInput, lane: usize, number: f32| {
            registers[input.register()].0[lane] = number.to_bits();
        };
        let mut lanes = 0;
        for (uv, handed) in points.take(BLOCK) {
            (0..).zip(uv).for_each(|(axis, part)| set(registers, PaintInput::Uv(axis), lanes, part));
            for (index, number) in (0..Paint::MAX_HANDED as u8).zip(handed) {
                set(registers, PaintInput::Handed(index), lanes, number);
            }
            lanes += 1;
        }
        let first_output = PaintInput::Sampled(self.paint.samples().len() as u8, 0).register();
        for (index, kernel) in self.kernels.iter().enumerate() {
            kernel.run(Io {
                lanes,
                stored: Table::default(),
                registers,
                feeds: &[],
                shared: &[],
                params: &[],
            });
            let Some(taken) = self.paint.samples().get(index) else { break };
            for lane in 0..lanes {
                for (part, number) in
                    (0..).zip(sample(lane, taken.image, outputs(&registers[first_output..], lane)))
                {
                    set(registers, PaintInput::Sampled(index as u8, part), lane, number);
                }
            }
        }
        let colors = &registers[first_output..];
        (0..lanes).map(move |lane| outputs(colors, lane).map(|part| part.clamp(0.0, 1e4)))
    }
}

/// One lane of a stage's outputs. As on a GPU, what is not a number counts as 0.
#[inline]
fn outputs<const N: usize>(registers: &[Register], lane: usize) -> [f32; N] {
    array::from_fn(|part| {
        Some(f32::from_bits(registers[part].0[lane])).filter(|number| !number.is_nan()).unwrap_or(0.0)
    })
}

impl fmt::Debug for PaintProgram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("PaintProgram").field(&self.paint).finish()
    }
}
