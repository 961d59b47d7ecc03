//! The presets. `ballistic` has no formula here: it only makes the velocity move the particle, which is `travel`'s job.

use std::f32::consts::TAU;

use ppart_ir::{Builder, Op, Value};

use super::birth::Birth;
use crate::{
    check::Keys,
    language::{Key, Preset},
};

/// The golden angle, which spreads a disk's slots like a sunflower's seeds.
const GOLDEN_ANGLE: f32 = 2.399_963_1;

pub(super) struct Presets<'a> {
    pub b: &'a Builder,
    pub keys: &'a Keys,
    pub birth: &'a Birth,
}

impl Presets<'_> {
    /// The preset's two parameters, without their signs where a sign means nothing.
    fn parameters(&self) -> [Value; 2] {
        let mut values = [Key::PresetParamA, Key::PresetParamB].map(|key| self.keys.number(key));
        for (value, parameter) in values.iter_mut().zip(self.keys.preset.parameters()) {
            if !parameter.is_signed() {
                *value = self.b.op(Op::Abs, &[*value]);
            }
        }
        values
    }

    /// `radius * (cos angle, sin angle)`.
    fn on_circle(&self, radius: Value, angle: Value) -> [Option<Value>; 2] {
        let (sin, cos) = self.b.sin_cos(angle);
        [cos, sin].map(|part| Some(self.b.mul(radius, part)))
    }

    /// The offset at an age in seconds.
    pub fn in_3d(&self, age: Value) -> [Option<Value>; 3] {
        let (b, birth) = (self.b, self.birth);
        let ([first, second], [h0, h1, h2, h3]) = (self.parameters(), birth.random);
        let flat = |[x, z]: [Option<Value>; 2]| [x, None, z];
        let orbit = |phase| flat(self.on_circle(second, b.add(b.mul(first, age), b.scale(phase, TAU))));
        match self.keys.preset {
            Preset::None | Preset::Ballistic => [None; 3],
            Preset::Spiral => orbit(h0),
            Preset::OrbitY => orbit(h1),
            Preset::NoiseDrift => {
                let p = b.op(Op::Sin, &[b.add(b.mul(second, age), b.scale(h2, 37.0))]);
                let q = b.op(Op::Cos, &[b.add(b.mul(b.scale(second, 1.37), age), b.scale(h1, 17.0))]);
                [p, q, b.mul(p, q)].map(|part| Some(b.mul(first, part)))
            }
            Preset::FlatDisk => {
                let share = b.within(
                    b.op(Op::Sqrt, &[b.div(b.add(birth.slot, b.float(0.5)), birth.budget)]),
                    0.0,
                    1.0,
                );
                let radius = b.div(b.mul(b.mul(first, share), age), birth.lifetime);
                flat(self.on_circle(radius, b.add(b.scale(birth.slot, GOLDEN_ANGLE), b.scale(h3, 0.35))))
            }
        }
    }

    /// The offset at an age in seconds.
    pub fn in_2d(&self, age: Value) -> [Option<Value>; 3] {
        let (b, birth) = (self.b, self.birth);
        let ([first, second], [h0, h1, _, h3]) = (self.parameters(), birth.random);
        let [x, y] = match self.keys.preset {
            Preset::None | Preset::Ballistic | Preset::OrbitY => [None; 2],
            Preset::Spiral => self.on_circle(
                b.mul(second, b.div(age, birth.lifetime)),
                b.add(b.mul(first, age), b.scale(h3, TAU)),
            ),
            Preset::NoiseDrift => {
                let wave =
                    |op, phase| b.mul(first, b.op(op, &[b.add(b.mul(second, age), b.scale(phase, 10.0))]));
                [Some(wave(Op::Sin, h0)), Some(b.add(b.mul(birth.velocity[1], age), wave(Op::Cos, h1)))]
            }
            Preset::FlatDisk => self.on_circle(b.mul(first, h0), b.scale(h3, TAU)),
        };
        [x, y, None]
    }
}
