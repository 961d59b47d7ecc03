//! Reads an image whose texels are built into the program.

use ppart_ir::{Builder, Op, Value};

use super::scalar::fract;

/// The colour at a place in an image that repeats, given its first texel and its size. It is not premultiplied.
pub(crate) fn image(
    b: &Builder,
    (first, size): (usize, [u32; 2]),
    [u, v]: [Value; 2],
    is_nearest: bool,
) -> [Value; 4] {
    // Along one axis: the texels on either side, and the share of the second.
    let [(columns, across), (rows, up)] = [(u, size[0] as f32), (v, size[1] as f32)].map(|(share, side)| {
        let place = b.scale(b.clamp(fract(b, share), 0.0, 1.0), side);
        let (zero, last) = (b.float(0.0), b.float(side - 1.0));
        if is_nearest {
            return ([b.min(b.unary(Op::Floor, place), last); 2], zero);
        }
        let place = b.shift(place, -0.5);
        let before = b.unary(Op::Floor, place);
        let sides = [
            b.select(b.less(before, zero), last, before),
            b.select(b.less(before, last), b.shift(before, 1.0), zero),
        ];
        (sides, b.sub(place, before))
    });
    let texel = |column: Value, row: Value| {
        // Rows are stored from the top.
        let bottom = (first + (size[0] * (size[1] - 1)) as usize) as f32;
        let word = b.texel(b.add(b.shift(b.scale(row, -(size[0] as f32)), bottom), column));
        [0, 8, 16, 24].map(|shift| {
            let byte = b.unary(Op::ToFloat, b.op(Op::And, &[word, b.int(0xFF << shift)]));
            b.scale(byte, ((1_u32 << shift) as f32).recip())
        })
    };
    let mix = |from: [Value; 4], to: [Value; 4], weight| {
        [0, 1, 2, 3].map(|part| b.mix(from[part], to[part], weight))
    };
    let row = |row| mix(texel(columns[0], row), texel(columns[1], row), across);
    let bytes = if is_nearest { texel(columns[0], rows[0]) } else { mix(row(rows[0]), row(rows[1]), up) };
    let alpha = b.max(bytes[3], b.float(1e-6));
    [0, 1, 2, 3]
        .map(|part| b.clamp(b.div(bytes[part], if part < 3 { alpha } else { b.float(255.0) }), 0.0, 1.0))
}
