//! What a particle is born with. The constants are Perro's, so that a file looks the same in both.

use std::f32::consts::{FRAC_1_SQRT_2, TAU};

use ppart_ir::{BirthInput, Builder, Input, Op, Range, Value};

use super::lifetime::lifetime;
use crate::{
    check::{Keys, Scope},
    context::Context,
    language::Key,
    library::{length, normalize},
};

/// What is added to the seed, and what multiplies the birth number, for each of the four random values.
const STREAMS: [(u32, u32); 4] = [(0, 1), (0x9E37_79B9, 3), (0x7F4A_7C15, 7), (0x94D0_49BB, 11)];

pub(crate) struct Birth {
    pub random: [Value; 4],
    pub lifetime: Value,
    pub lifetimes: Range,
    pub speed: Value,
    pub size: Value,
    pub id: Value,
    pub slot: Value,
    pub budget: Value,
    pub ring_u: Value,
    pub index01: Value,
    pub direction: [Value; 3],
    pub velocity: [Value; 3],
}

/// The two ends of a range after correction, given the key of its lower end.
pub(crate) fn held_range(b: &Builder, keys: &Keys, min: Key) -> [Value; 2] {
    let low = b.max(keys.number(min), b.float(keys.floor(min).unwrap_or(f32::MIN)));
    [low, b.max(keys.number(min.upper_end().unwrap_or(min)), low)]
}

impl Birth {
    pub fn new(cx: &mut Context<'_>, keys: &Keys, scope: &Scope<'_>) -> Self {
        let (b, two_d) = (cx.b, cx.options.is_2d());
        let [number, seed, slot, budget] =
            [BirthInput::Number, BirthInput::Seed, BirthInput::Slot, BirthInput::Budget]
                .map(|input| b.input(Input::Birth(input)));
        let times = |factor| b.op(Op::IntMul, &[number, b.int(factor)]);
        let random = STREAMS.map(|(salt, factor)| {
            let (seed, number) = if factor == 1 {
                (seed, number)
            } else {
                (b.op(Op::IntAdd, &[seed, b.int(salt)]), times(factor))
            };
            b.op(if two_d { Op::Draw2d } else { Op::Draw3d }, &[b.op(Op::Xor, &[seed, number])])
        });
        let [h0, h1, h2, h3] = random;
        let within = |min, weight| {
            let [low, high] = held_range(b, keys, min);
            b.mix(low, high, weight)
        };
        let spread = b.clamp(keys.number(Key::Spread), 0.0, Key::widest_spread(cx.options.dimension));
        let one = b.float(1.0);

        let (size, direction, ring_u, index01);
        let base_size = held_range(b, keys, Key::Size)[0];
        if two_d {
            size = b.max(
                b.mul(base_size, within(Key::SizeMin, h3)),
                b.float(keys.floor(Key::Size).unwrap_or(0.0)),
            );
            let (sin, cos) = b.sin_cos(b.mul(b.sub(h2, b.float(0.5)), spread));
            direction = [sin, cos, b.float(0.0)];
            ring_u = h3;
            index01 = b.div(slot, budget);
        } else {
            size = b.mul(base_size, within(Key::SizeMin, h2));
            direction = direction_3d(b, b.scale(h0, TAU), b.mul(spread, b.sub(b.scale(h2, 2.0), one)));
            // The golden-ratio sequence in integers, which stays even however old the emitter gets.
            let golden = b.scale(b.op(Op::ToFloat, &[times(0x9E37_7900)]), 1.0 / 4_294_967_296.0);
            let jittered = b.add(golden, b.scale(h3, 0.1234567));
            ring_u = b.sub(jittered, b.op(Op::Floor, &[jittered]));
            index01 = b.div(slot, b.sub(budget, one));
        }
        let (speed, direction, velocity) = match keys.given(Key::Velocity) {
            Some(given) => {
                let velocity = [given[0], given[1], if two_d { b.float(0.0) } else { given[2] }];
                let direction = normalize(b, &velocity);
                (length(b, &velocity), std::array::from_fn(|axis| direction[axis]), velocity)
            }
            None => {
                let speed = within(Key::SpeedMin, h1);
                (speed, direction, direction.map(|part| b.mul(part, speed)))
            }
        };
        let (lifetime, lifetimes) = lifetime(cx, keys, h0, scope);
        Self {
            random,
            lifetime,
            lifetimes,
            speed,
            size,
            id: b.op(Op::ToFloat, &[b.op(Op::And, &[number, b.int((1 << 24) - 1)])]),
            slot,
            budget,
            ring_u,
            index01: b.within(index01, 0.0, 1.0),
            direction,
            velocity,
        }
    }
}

/// A 45° cone, tipped by `pitch`. Files are tuned to this shape, though it is not the cone that the key suggests.
fn direction_3d(b: &Builder, yaw: Value, pitch: Value) -> [Value; 3] {
    let ((sin_yaw, cos_yaw), (sin_pitch, cos_pitch)) = (b.sin_cos(yaw), b.sin_cos(pitch));
    let along =
        [sin_yaw, b.sub(cos_pitch, b.mul(cos_yaw, sin_pitch)), b.add(sin_pitch, b.mul(cos_yaw, cos_pitch))];
    // That vector's length is always the square root of two.
    along.map(|part| b.scale(part, FRAC_1_SQRT_2))
}
