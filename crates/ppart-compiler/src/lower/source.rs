//! Each particle's point of the `source`.
//!
//! The file becomes a table among the profile's texels. A birth picks a pixel or a triangle from that by the alias method: it draws
//! a row, and then takes either that or the one other that the row names. Then it draws a place inside.

use std::array;

use glam::Vec3;
use ppart_asset::SourcePoint;
use ppart_ir::{Builder, Op, Value};

use crate::{
    check::Source,
    language::Variable,
    library::{Draws, Parts, frozen, normalize},
    resolver::MeshFile,
};

/// A larger image is averaged down to at most this many pixels.
const MAX_PIXELS: u64 = 512 * 512;
/// The greatest word that a table holds a number as. An `f32` has every whole number up to it.
const FULL: f32 = ((1 << 24) - 1) as f32;

/// The numbers of a point, in the order of [`SourcePoint::numbers`].
pub(super) struct Point([Value; 12]);

impl Point {
    /// One of the game's points if it has supplied any, and otherwise one of `source`, whose table is added to `texels`.
    pub fn draw(draws: &mut Draws<'_>, source: &Source, texels: &mut Vec<u32>) -> Self {
        let (b, chance) = (draws.b, draws.unit());
        let mut table = Table { b, words: texels };
        let own = match source {
            Source::Game => SourcePoint::default().numbers().map(|number| b.float(number)),
            Source::Image(image, pixels) => table.point_of_image(draws, chance, image.size, pixels),
            Source::Mesh(file) => table.point_of_mesh(draws, chance, file),
        };
        let count = b.param(b.float(SourcePoint::COUNT_SLOT as f32));
        let first = b.scale(row(b, chance, count), own.len() as f32);
        Self(array::from_fn(|part| {
            let supplied = b.param(b.shift(first, (SourcePoint::COUNT_SLOT + 1 + part) as f32));
            let supplied =
                if part < 3 { supplied } else { b.clamp(supplied, if part < 6 { -1.0 } else { 0.0 }, 1.0) };
            frozen(b, b.select(b.less(b.float(0.0), count), supplied, own[part]))
        }))
    }

    pub fn get(&self, variable: Variable) -> Parts {
        let first = match variable {
            Variable::SourcePosition => 0,
            Variable::SourceNormal => 3,
            Variable::SourceColor => 6,
            _ => 10,
        };
        self.0[first..][..variable.parts()].to_vec()
    }
}

/// Which of `count` rows a value in 0..1 falls in.
fn row(b: &Builder, chance: Value, count: Value) -> Value {
    b.max(b.min(b.unary(Op::Floor, b.mul(chance, count)), b.shift(count, -1.0)), b.float(0.0))
}

/// Stores columns of words, and builds the code that reads them.
struct Table<'a> {
    b: &'a Builder,
    words: &'a mut Vec<u32>,
}

impl Table<'_> {
    /// Stores a column, and returns the index of its first word.
    fn column(&mut self, words: impl Iterator<Item = u32>) -> f32 {
        let first = self.words.len();
        self.words.extend(words);
        first as f32
    }

    /// The whole number in one row of a column.
    fn read(&self, column: f32, row: Value) -> Value {
        self.b.unary(Op::ToFloat, self.b.texel(self.b.shift(row, column)))
    }

    /// Stores a column of any numbers, and returns those in some rows.
    fn numbers<const N: usize>(
        &mut self,
        numbers: impl Iterator<Item = f32> + Clone,
        rows: [Value; N],
    ) -> ([Value; N], [f32; 2]) {
        let (b, low, high) =
            (self.b, numbers.clone().fold(f32::MAX, f32::min), numbers.clone().fold(f32::MIN, f32::max));
        if low == high {
            return ([b.float(low); N], [low, high]);
        }
        let step = (f64::from(high) - f64::from(low)) / f64::from(FULL);
        let column =
            self.column(numbers.map(|number| ((f64::from(number) - f64::from(low)) / step).round() as u32));
        (rows.map(|row| b.shift(b.scale(self.read(column, row), step as f32), low)), [low, high])
    }

    /// The four bytes in one row of a column, each in 0..1.
    fn color(&self, column: f32, row: Value) -> [Value; 4] {
        let (b, word) = (self.b, self.b.texel(self.b.shift(row, column)));
        [0, 8, 16, 24].map(|shift| {
            b.div(
                b.unary(Op::ToFloat, b.op(Op::And, &[word, b.int(0xFF << shift)])),
                b.float((0xFF_u32 << shift) as f32),
            )
        })
    }

    /// The index of one of some weights, in proportion to them. Their sum must be above zero.
    fn pick(&mut self, draws: &mut Draws<'_>, chance: Value, weights: &[f64]) -> Value {
        let (b, mean) = (self.b, weights.iter().sum::<f64>() / weights.len() as f64);
        let mut shares: Vec<f64> = weights.iter().map(|weight| weight / mean).collect();
        let mut others: Vec<usize> = (0..shares.len()).collect();
        let (mut light, mut heavy): (Vec<usize>, Vec<usize>) =
            others.iter().partition(|&&row| shares[row] < 1.0);
        // Each light row is filled up from a heavy one, which may then be light itself.
        while let Some((row, &giver)) = light.pop().zip(heavy.last()) {
            others[row] = giver;
            shares[giver] -= 1.0 - shares[row];
            light.extend(heavy.pop_if(|giver| shares[*giver] < 1.0));
        }
        let thresholds = self.column(shares.iter().map(|share| (share.min(1.0) * f64::from(FULL)) as u32));
        let others = self.column(others.iter().map(|&other| other as u32));
        let row = row(b, chance, b.float(weights.len() as f32));
        b.select(b.less(b.scale(draws.unit(), FULL), self.read(thresholds, row)), row, self.read(others, row))
    }

    fn point_of_image(
        &mut self,
        draws: &mut Draws<'_>,
        chance: Value,
        [width, height]: [u32; 2],
        pixels: &[u32],
    ) -> [Value; 12] {
        let b = self.b;
        let fits =
            |side: &u32| u64::from(width.div_ceil(*side)) * u64::from(height.div_ceil(*side)) <= MAX_PIXELS;
        let side = (1..).find(fits).unwrap_or(1);
        let columns = width.div_ceil(side);
        let mut sums = vec![[0_u32; 4]; (columns * height.div_ceil(side)) as usize];
        for (index, pixel) in (0_u32..).zip(pixels) {
            let sum = &mut sums[(index / width / side * columns + index % width / side) as usize];
            sum.iter_mut().zip(pixel.to_le_bytes()).for_each(|(sum, part)| *sum += u32::from(part));
        }
        let cells: Vec<(u32, [u32; 4])> = (0..).zip(sums).filter(|(_, sum)| sum[3] > 0).collect();
        let cell = self.pick(draws, chance, &cells.iter().map(|(_, sum)| sum[3].into()).collect::<Vec<_>>());

        let straight = |&(_, [red, green, blue, alpha]): &(u32, [u32; 4])| {
            let [red, green, blue] =
                [red, green, blue].map(|part| ((part * 255 + alpha / 2) / alpha).min(255) as u8);
            u32::from_le_bytes([red, green, blue, alpha.div_ceil(side * side) as u8])
        };
        let colors = self.column(cells.iter().map(straight));
        let corners = [
            self.column(cells.iter().map(|(index, _)| index % columns)),
            self.column(cells.iter().map(|(index, _)| index / columns)),
        ];
        let [u, down] = [(corners[0], width), (corners[1], height)].map(|(column, whole)| {
            b.clamp(
                b.scale(b.add(self.read(column, cell), draws.unit()), side as f32 / whole as f32),
                0.0,
                1.0,
            )
        });
        let v = b.sub(b.float(1.0), down);
        let [red, green, blue, alpha] = self.color(colors, cell).map(|part| b.within(part, 0.0, 1.0));
        let [x, y, zero] =
            [b.shift(u, -0.5), b.scale(b.shift(v, -0.5), height as f32 / width as f32), b.float(0.0)];
        [x, y, zero, zero, zero, b.float(1.0), red, green, blue, alpha, u, v]
    }

    fn point_of_mesh(
        &mut self,
        draws: &mut Draws<'_>,
        chance: Value,
        MeshFile { mesh, size, colors, .. }: &MeshFile,
    ) -> [Value; 12] {
        let b = self.b;
        let triangle = b.scale(self.pick(draws, chance, &mesh.areas().collect::<Vec<_>>()), 3.0);
        let indices = self.column(mesh.indices().iter().copied());
        let corners = [0.0, 1.0, 2.0].map(|corner| self.read(indices + corner, triangle));
        // The root makes up for the triangle growing wider away from its first corner.
        let (out, across) = (b.unary(Op::Sqrt, draws.unit()), draws.unit());
        let blend = |[first, second, third]: [Value; 3]| b.mix(first, b.mix(second, third, across), out);

        let vertices = mesh.vertices().iter();
        let mut part = |number: &dyn Fn(&ppart_asset::MeshVertex) -> f32| {
            let (corners, [low, high]) = self.numbers(vertices.clone().map(number), corners);
            b.clamp(blend(corners), low, high)
        };
        let [x, y, z] = [0, 1, 2].map(|axis| {
            part(&|vertex| (Vec3::from(vertex.position) * *size).clamp(Vec3::MIN, Vec3::MAX)[axis])
        });
        let normal = normalize(b, &[0, 1, 2].map(|axis| part(&|vertex| vertex.normal[axis])));
        let [u, v] = [0, 1].map(|axis| {
            // An image repeats, so a place outside it is the same as one inside.
            let place = part(&|vertex| vertex.uv[axis]);
            let is_inside = b.op(Op::Equal, &[place, b.clamp(place, 0.0, 1.0)]);
            b.clamp(b.select(is_inside, place, b.sub(place, b.unary(Op::Floor, place))), 0.0, 1.0)
        });
        let [red, green, blue, alpha] = if colors.iter().all(|color| Some(color) == colors.first()) {
            colors.first().unwrap_or(&[255; 4]).map(|byte| b.float(f32::from(byte) / 255.0))
        } else {
            let column = self.column(colors.iter().map(|&color| u32::from_le_bytes(color)));
            let each = corners.map(|corner| self.color(column, corner));
            array::from_fn(|part| b.clamp(blend(each.map(|color| color[part])), 0.0, 1.0))
        };
        [x, y, z, normal[0], normal[1], normal[2], red, green, blue, alpha, u, v]
    }
}
