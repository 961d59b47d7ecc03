//! Smooth noise: random values at whole coordinates, blended so that the slope and the curvature are continuous.

use ppart_ir::{Builder, Op, Value};

use super::Parts;

/// Spreads each axis's whole coordinate over all 32 bits.
const AXIS_FACTORS: [u32; 3] = [0x8DA6_B343, 0xD816_3841, 0xCB1A_B31F];

/// A point's place along one axis of the lattice.
struct Cell {
    /// The keys of the two walls on either side.
    walls: [Value; 2],
    weight: Value,
    /// How fast the weight changes.
    slope: Value,
}

/// A value in 0..1, and its slope along each axis so far. Slopes that nothing reads are dead code.
struct Sample {
    value: Value,
    slopes: Parts,
}

fn sample(b: &Builder, point: &[Value], field: u32) -> Sample {
    let cells = point.iter().zip(AXIS_FACTORS).map(|(&coordinate, factor)| {
        let whole = b.unary(Op::Floor, coordinate);
        let (u, wall) =
            (b.sub(coordinate, whole), b.op(Op::IntMul, &[b.unary(Op::ToWhole, whole), b.int(factor)]));
        let bump = b.mul(u, b.shift(u, -1.0));
        Cell {
            walls: [wall, b.op(Op::IntAdd, &[wall, b.int(factor)])],
            weight: b.within(
                b.mul(b.mul(b.mul(u, u), u), b.shift(b.mul(u, b.shift(b.scale(u, 6.0), -15.0)), 10.0)),
                0.0,
                1.0,
            ),
            slope: b.within(b.scale(b.mul(bump, bump), 30.0), 0.0, 1.875),
        }
    });
    blend(b, &cells.collect::<Vec<_>>(), b.int(field))
}

fn blend(b: &Builder, cells: &[Cell], key: Value) -> Sample {
    let Some((cell, inner)) = cells.split_last() else {
        return Sample { value: b.unary(Op::Draw2d, key), slopes: Vec::new() };
    };
    let [near, far] = cell.walls.map(|wall| blend(b, inner, b.op(Op::IntAdd, &[key, wall])));
    let mut slopes: Parts =
        near.slopes.iter().zip(&far.slopes).map(|(&near, &far)| b.mix(near, far, cell.weight)).collect();
    slopes.push(b.mul(b.sub(far.value, near.value), cell.slope));
    Sample { value: b.mix(near.value, far.value, cell.weight), slopes }
}

pub(super) fn noise(b: &Builder, point: &[Value]) -> Value {
    let value = b.shift(b.scale(sample(b, point, 0).value, 2.0), -1.0);
    // Rounding can take a weight just past 1. This keeps NaN, which `clamp` would not.
    let (low, high) = (b.float(-1.0), b.float(1.0));
    let held = b.select(b.less(value, low), low, b.select(b.less(high, value), high, value));
    b.within(held, -1.0, 1.0)
}

/// The curl of noise fields. It has no divergence, so particles that follow it neither bunch up nor thin out.
pub(super) fn curl(b: &Builder, point: &[Value]) -> Parts {
    // Slopes vanish on a lattice's walls, so each field has its lattice in another place.
    let slopes = |field: u8| {
        let shifted: Parts = point.iter().map(|&part| b.shift(part, f32::from(field) * 0.37)).collect();
        sample(b, &shifted, u32::from(field).wrapping_mul(0x68E3_1DA4)).slopes
    };
    if point.len() == 2 {
        let [first, second] = [1, 2].map(slopes);
        return vec![b.add(first[1], second[1]), b.unary(Op::Neg, b.add(first[0], second[0]))];
    }
    let fields = [1, 2, 3].map(slopes);
    [(1, 2), (2, 0), (0, 1)].map(|(i, j)| b.sub(fields[j][i], fields[i][j])).to_vec()
}
