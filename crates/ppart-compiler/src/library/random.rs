//! Values that are drawn once for each particle. Snapshots depend on every constant here, and on the order of draws.

use std::{collections::HashMap, f32::consts::TAU};

use ppart_asset::Dimension;
use ppart_ir::{BirthInput, Builder, Input, Op, Value};

use super::{
    Parts,
    vector::{cross, in_3d, normalize},
};
use crate::language::Function;

/// Names the call sites of one entry. They depend on nothing outside it, so editing one line leaves the others' draws alone.
#[derive(Clone, Copy)]
pub(crate) struct Streams {
    entry: u32,
    sites: u32,
}

/// Counts the entries of each name so far, so that two with the same name draw different random values.
#[derive(Default)]
pub(crate) struct StreamNames<'s>(HashMap<&'s str, u32>);

impl<'s> StreamNames<'s> {
    /// The streams of the next entry with this name.
    pub fn for_entry(&mut self, name: &'s str) -> Streams {
        let occurrence = *self.0.entry(name).and_modify(|count| *count += 1).or_insert(0);
        Streams::new(name, occurrence)
    }
}

fn combine(state: u32, word: u32) -> u32 {
    Op::Scramble.evaluate([state.rotate_left(7) ^ word; 4])
}

impl Streams {
    /// For the entry of this name that has `occurrence` namesakes above it.
    fn new(name: &str, occurrence: u32) -> Self {
        Self { entry: name.bytes().map(u32::from).chain([occurrence]).fold(0, combine), sites: 0 }
    }

    pub fn next_site(&mut self) -> u32 {
        self.sites += 1;
        combine(self.entry, self.sites)
    }
}

/// The draws of one call site.
pub(crate) struct Draws<'b> {
    pub b: &'b Builder,
    pub dimension: Dimension,
    site: u32,
    count: u32,
}

impl<'b> Draws<'b> {
    pub fn new(b: &'b Builder, site: u32, dimension: Dimension) -> Self {
        Self { b, dimension, site, count: 0 }
    }

    /// A fresh value in 0..1. The seed is scrambled before it meets the birth number, so that neighbouring
    /// seeds share nothing, as they do in Perro's `rand`.
    pub fn unit(&mut self) -> Value {
        let b = self.b;
        self.count += 1;
        let [seed, number] = [BirthInput::Seed, BirthInput::Number].map(|input| b.input(Input::Birth(input)));
        let particle = b.op(
            Op::IntAdd,
            &[b.unary(Op::Scramble, b.op(Op::Xor, &[b.unary(Op::Scramble, seed), number])), seed],
        );
        b.unary(Op::Draw2d, b.op(Op::Xor, &[particle, b.int(combine(self.site, self.count))]))
    }

    /// In -1..1.
    fn signed(&mut self) -> Value {
        self.b.shift(self.b.scale(self.unit(), 2.0), -1.0)
    }

    /// The point at these radii and a random angle.
    fn around(&mut self, radii: [Value; 2]) -> [Value; 2] {
        let (sin, cos) = self.b.sin_cos(self.b.scale(self.unit(), TAU));
        [self.b.mul(radii[0], cos), self.b.mul(radii[1], sin)]
    }

    /// A direction whose last part is `height`.
    fn on_sphere(&mut self, height: Value) -> [Value; 3] {
        let b = self.b;
        let radius = b.unary(Op::Sqrt, b.max(b.sub(b.float(1.0), b.mul(height, height)), b.float(0.0)));
        let [x, y] = self.around([radius; 2]);
        [x, y, height]
    }

    pub(super) fn line(&mut self, from: &[Value], to: &[Value]) -> Parts {
        let weight = self.unit();
        from.iter().zip(to).map(|(&from, &to)| self.b.mix(from, to, weight)).collect()
    }

    /// One of `choices`, whole.
    pub(super) fn pick(&mut self, choices: &[Parts]) -> Parts {
        let (b, drawn) = (self.b, self.b.scale(self.unit(), choices.len() as f32));
        (1_u32..).zip(&choices[1..]).fold(choices[0].clone(), |earlier, (index, choice)| {
            let is_earlier = b.less(drawn, b.float(index as f32));
            earlier.iter().zip(choice).map(|(&earlier, &part)| b.select(is_earlier, earlier, part)).collect()
        })
    }

    pub(super) fn cone(&mut self, axis: &[Value], half_angle: Value) -> Parts {
        let b = self.b;
        if self.dimension.is_2d() {
            let (sin, cos) =
                b.sin_cos(b.add(b.op(Op::Atan2, &[axis[1], axis[0]]), b.mul(self.signed(), half_angle)));
            return vec![cos, sin];
        }
        let axis = in_3d(b, &normalize(b, axis));
        // Any direction that is not near the axis gives two that are square to it.
        let (zero, one, is_flat) =
            (b.float(0.0), b.float(1.0), b.less(b.unary(Op::Abs, axis[1]), b.float(0.7)));
        let across = in_3d(
            b,
            &normalize(
                b,
                &cross(b, axis, [b.select(is_flat, zero, one), b.select(is_flat, one, zero), zero]),
            ),
        );
        let other = cross(b, axis, across);
        // Equal slices of a sphere have equal areas, so an even height is even over the cap.
        let height = b.mix(one, b.unary(Op::Cos, b.clamp(half_angle, 0.0, TAU / 2.0)), self.unit());
        let [u, v, w] = self.on_sphere(height);
        (0..3)
            .map(|part| b.add(b.add(b.mul(across[part], u), b.mul(other[part], v)), b.mul(axis[part], w)))
            .collect()
    }

    /// A shape whose sizes are single numbers.
    pub(super) fn shape(&mut self, shape: Function, sizes: &[Value]) -> Parts {
        let (b, one) = (self.b, self.b.float(1.0));
        let sqrt = |value| b.unary(Op::Sqrt, value);
        let [x, y] = match shape {
            Function::Box => return sizes.iter().map(|&half| b.mul(half, self.signed())).collect(),
            Function::Sphere | Function::Shell => {
                let depth = if shape == Function::Sphere {
                    b.op(Op::Pow, &[self.unit(), b.float(1.0 / 3.0)])
                } else {
                    one
                };
                let (radius, height) = (b.mul(sizes[0], depth), self.signed());
                return self.on_sphere(height).map(|part| b.mul(radius, part)).to_vec();
            }
            Function::Rect => [0, 1].map(|axis| b.mul(sizes[axis], self.signed())),
            Function::Ellipse | Function::Disk => {
                let out = sqrt(self.unit());
                self.around([sizes[0], sizes[sizes.len() - 1]].map(|radius| b.mul(radius, out)))
            }
            Function::Ring => {
                let inner = b.clamp(sizes[1], 0.0, 1.0);
                let out = sqrt(b.mix(b.mul(inner, inner), one, self.unit()));
                self.around([b.mul(sizes[0], out); 2])
            }
            Function::Gaussian => {
                // The radius's distribution, cut off at the edge and then inverted, so that no draw is thrown away.
                let spread = b.scale(b.mul(sizes[2], sizes[2]), -2.0);
                let beyond = b.mix(one, b.unary(Op::Exp, b.div(one, spread)), self.unit());
                let out = sqrt(b.clamp(b.mul(spread, b.unary(Op::Log, beyond)), 0.0, 1.0));
                self.around([sizes[0], sizes[1]].map(|radius| b.mul(radius, out)))
            }
            Function::Arc => {
                let (sin, cos) = b.sin_cos(b.mix(sizes[0], sizes[1], self.unit()));
                [cos, sin]
            }
            other => unreachable!("{other:?} has another form"),
        };
        if self.dimension.is_2d() { vec![x, y] } else { vec![x, b.float(0.0), y] }
    }
}
