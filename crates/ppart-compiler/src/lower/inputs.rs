//! The value of each name that an expression can read.

use ppart_ir::{Axis, BirthInput, Builder, FrameInput, Input, Value};

use super::{Sparse, birth::Birth, presets::Presets, sum, travel::Travel};
use crate::{
    check::{Keys, Parts},
    context::Context,
    language::{Key, Preset, Variable},
};

pub(super) struct Inputs<'a> {
    b: &'a Builder,
    keys: &'a Keys,
    two_d: bool,
    travel: Travel<'a>,
    pub birth: Birth,
    pub life: Value,
    pub t: Value,
    pub emitter: [Value; 3],
}

impl<'a> Inputs<'a> {
    pub fn new<'c: 'a>(cx: &mut Context<'c>, keys: &'a Keys) -> Self {
        let (b, two_d, birth) = (cx.b, cx.options.two_d, Birth::new(cx, keys));
        let life = b.input(Input::Life);
        // 3D particles stay where they were born, and 2D ones follow the emitter.
        let emitter = Axis::ALL.map(|axis| match (two_d, axis) {
            (false, _) => b.input(Input::Birth(BirthInput::Origin(axis))),
            (true, Axis::Z) => b.float(0.0),
            (true, _) => b.input(Input::Frame(FrameInput::Position(axis))),
        });
        let moves = keys.preset == Preset::Ballistic || keys.given(Key::Velocity).is_some();
        let travel = Travel::new(b, keys, moves.then_some(birth.velocity), two_d);
        Self { b, keys, two_d, travel, t: b.div(life, birth.lifetime), birth, life, emitter }
    }

    /// The offset from the emitter at an age in seconds, before `x`, `y`, `z` and `spin`.
    pub fn at(&self, age: Value) -> Sparse {
        let presets = Presets { b: self.b, keys: self.keys, birth: &self.birth };
        sum(
            self.b,
            if self.two_d { presets.in_2d(age) } else { presets.in_3d(age) },
            self.travel.position(age),
        )
    }

    pub fn get(&self, variable: Variable) -> Parts {
        let Self { b, life, emitter, ref birth, .. } = *self;
        let zero = b.float(0.0);
        let dense = |vector: Sparse| vector.map(|part| part.unwrap_or(zero)).to_vec();
        let previous = |axis: usize| {
            let earlier = self.at(b.max(b.sub(life, b.input(Input::Frame(FrameInput::Dt))), zero));
            earlier[axis].map_or(emitter[axis], |offset| b.add(emitter[axis], offset))
        };
        vec![match variable {
            Variable::Pi | Variable::Tau | Variable::True | Variable::False => {
                unreachable!("constants are not inputs")
            }
            Variable::Origin => return dense(self.travel.origin),
            Variable::Pos => return dense(self.travel.position(life)),
            Variable::Motion => return dense(self.travel.motion(life)),
            Variable::T | Variable::Age01 => self.t,
            Variable::Life => life,
            Variable::Lifetime => birth.lifetime,
            Variable::AgeLeft => b.max(b.sub(birth.lifetime, life), zero),
            Variable::SpawnTime => b.input(Input::Birth(BirthInput::Time)),
            Variable::EmitterTime => b.input(Input::Frame(FrameInput::Time)),
            Variable::Speed => birth.speed,
            Variable::Id | Variable::Seed => birth.id,
            Variable::Index01 => birth.index01,
            Variable::Rand => birth.random[0],
            Variable::Rand2 => birth.random[1],
            Variable::Rand3 => birth.random[2],
            Variable::RingU => birth.ring_u,
            Variable::DirX => birth.direction[0],
            Variable::DirY => birth.direction[1],
            Variable::DirZ => birth.direction[2],
            Variable::VelX => birth.velocity[0],
            Variable::VelY => birth.velocity[1],
            Variable::VelZ => birth.velocity[2],
            Variable::EmitterX => emitter[0],
            Variable::EmitterY => emitter[1],
            Variable::EmitterZ => emitter[2],
            Variable::PrevX => previous(0),
            Variable::PrevY => previous(1),
            Variable::PrevZ => previous(2),
        }]
    }
}
