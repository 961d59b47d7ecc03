//! The three profiles by hand, with every operation in the compiler's order.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_3, TAU};

use ppart_ir::math::{Bits, Float, Lanes, cos, draw_3d, hash, pack_color, sin, sin_cos};

use crate::{DT, PARAMS};

/// A profile that stores `N` columns. The first three are the birth number's bits, the lifetime and the size.
pub(super) trait Effect<const N: usize> {
    fn birth<L: Lanes>(number: Bits<L>) -> [Float<L>; N];
    fn particle<L: Lanes>(life: Float<L>, t: Float<L>, stored: [Float<L>; N]) -> ([Float<L>; 3], Bits<L>);
}

#[inline(always)]
fn draws<L: Lanes>(number: Bits<L>) -> [Float<L>; 4] {
    [
        draw_3d(number ^ 1),
        draw_3d((number * 3) ^ 0x9E37_79BA),
        draw_3d((number * 7) ^ 0x7F4A_7C16),
        draw_3d((number * 11) ^ 0x94D0_49BC),
    ]
}

#[inline(always)]
fn mix<L: Lanes>(from: f32, to: f32, weight: Float<L>) -> Float<L> {
    weight * (to - from) + from
}

#[inline(always)]
fn fade<L: Lanes>(start: [f32; 4], end: [f32; 4], t: Float<L>) -> Bits<L> {
    let mut parts = [t; 4];
    for (index, part) in parts.iter_mut().enumerate() {
        *part = mix(start[index] * 255.0, end[index] * 255.0, t);
    }
    pack_color(parts)
}

#[inline(always)]
fn spun<L: Lanes>([x, y, z]: [Float<L>; 3], angle: Float<L>) -> [Float<L>; 3] {
    let [sin, cos] = sin_cos(angle);
    [x * cos - z * sin, y, x * sin + z * cos]
}

pub(super) struct Fountain;

impl Effect<6> for Fountain {
    #[inline(always)]
    fn birth<L: Lanes>(number: Bits<L>) -> [Float<L>; 6] {
        let [h0, h1, h2, _] = draws(number);
        let ([sin_yaw, cos_yaw], [sin, cos]) = (sin_cos(h0 * TAU), sin_cos((h2 * 2.0 - 1.0) * FRAC_PI_3));
        let speed = mix(1.0, 3.0, h1);
        let (y, z) = ((cos - cos_yaw * sin) * FRAC_1_SQRT_2, (sin + cos_yaw * cos) * FRAC_1_SQRT_2);
        [
            number.float(),
            mix(0.8, 1.6, h0),
            mix(0.65, 1.35, h2) * 6.0,
            sin_yaw * FRAC_1_SQRT_2 * speed,
            y * speed,
            z * speed,
        ]
    }

    #[inline(always)]
    fn particle<L: Lanes>(
        life: Float<L>,
        t: Float<L>,
        [.., x, y, z]: [Float<L>; 6],
    ) -> ([Float<L>; 3], Bits<L>) {
        ([x * life, y * life + life * life * -4.905, z * life], fade([1.0; 4], [1.0, 0.4, 0.1, 0.0], t))
    }
}

pub(super) struct Torch;

impl Effect<4> for Torch {
    #[inline(always)]
    fn birth<L: Lanes>(number: Bits<L>) -> [Float<L>; 4] {
        let [h0, _, h2, _] = draws(number);
        [number.float(), mix(0.5, 1.2, h0), mix(0.65, 1.35, h2) * 7.0, h0 * TAU]
    }

    #[inline(always)]
    fn particle<L: Lanes>(
        life: Float<L>,
        t: Float<L>,
        [.., phase]: [Float<L>; 4],
    ) -> ([Float<L>; 3], Bits<L>) {
        let (orbit, wobble) = (sin_cos(life * 9.0 + phase), sin_cos(life * 11.0 + phase));
        let local =
            [orbit[1] * 0.4 + wobble[0] * 0.1, life * life + t * PARAMS[0], orbit[0] * 0.4 + wobble[1] * 0.1];
        (spun(local, life * 6.0), fade([1.0, 0.5, 0.1, 1.0], [0.3, 0.0, 0.0, 0.0], t))
    }
}

pub(super) struct Vortex;

impl Effect<8> for Vortex {
    #[inline(always)]
    fn birth<L: Lanes>(number: Bits<L>) -> [Float<L>; 8] {
        let [h0, h1, h2, h3] = draws(number);
        let (id, ring) = (
            (number & 0xFF_FFFF).to_float(),
            (number * 0x9E37_7900).to_float() / 4_294_967_296.0 + h3 * 0.1234567,
        );
        let (size, jitter) = (mix(0.65, 1.35, h2) * 6.0, hash(id * 0.5 + id) - 0.5);
        [number.float(), mix(0.9, 1.8, h0), size, id, h1 * TAU, (ring - ring.floor()) * TAU, h2 * TAU, jitter]
    }

    #[inline(always)]
    fn particle<L: Lanes>(life: Float<L>, t: Float<L>, stored: [Float<L>; 8]) -> ([Float<L>; 3], Bits<L>) {
        let [_, lifetime, _, id, phase, ring, bob, jitter] = stored;
        let (now, before) =
            (sin_cos(life * 7.0 + phase), sin_cos((life - DT as f32).greater(0.0) * 7.0 + phase));
        let (left, reach) = ((lifetime - life).greater(0.0), 0.1 + PARAMS[0] * 0.2);
        let x = cos(life * (5.0 + PARAMS[1]) + ring + before[0] * 1.3 * 0.3) * reach
            + (hash(id + life) - 0.5) * left * 0.2;
        let y = t * (0.5 + PARAMS[2]) + sin(left * 6.0 + bob) * 0.15;
        let z = sin(life * (6.5 + PARAMS[1]) + phase + before[1] * 1.3 * 0.3) * reach + jitter * t * 0.2;
        let local = [now[1] * 1.3 + x, life * life * 0.75 + y, now[0] * 1.3 + z];
        (spun(local, life * 3.0), fade([0.4, 0.9, 1.0, 1.0], [0.6, 0.1, 1.0, 0.0], t))
    }
}
