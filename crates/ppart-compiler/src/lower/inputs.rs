//! The value of each name that an expression can read. What a file does not read is dead code.

use std::f32::consts::{PI, TAU};

use ppart_ir::{Axis, BirthInput, Builder, FrameInput, Input, Value};

use super::{Sparse, birth::Birth, presets::Motion};
use crate::{Options, keys::Keys, language::Variable};

pub(crate) struct Inputs {
    pub(super) birth: Birth,
    pub(super) life: Value,
    pub(super) t: Value,
    pub(super) emitter: [Value; 3],
    /// Where the preset and the force put the particle now.
    pub(super) base: Sparse,
    variables: Vec<Value>,
}

impl Inputs {
    pub fn new(b: &Builder, keys: &Keys, options: Options) -> Self {
        let birth = Birth::new(b, keys, options);
        let (life, zero) = (b.input(Input::Life), b.float(0.0));
        let t = b.div(life, birth.lifetime);
        // 3D particles stay where they were born, and 2D ones follow the emitter.
        let emitter = Axis::ALL.map(|axis| match (options.two_d, axis) {
            (false, _) => b.input(Input::Birth(BirthInput::Origin(axis))),
            (true, Axis::Z) => zero,
            (true, _) => b.input(Input::Frame(FrameInput::Position(axis))),
        });
        let motion = Motion { b, keys, birth: &birth, options };
        let base = motion.at(life);
        let earlier = motion.at(b.max(b.sub(life, b.input(Input::Frame(FrameInput::Dt))), zero));
        let previous =
            |axis: usize| earlier[axis].map_or(emitter[axis], |offset| b.add(emitter[axis], offset));

        let variables = Variable::ALL.iter().map(|variable| match variable {
            Variable::Pi => b.float(PI),
            Variable::Tau => b.float(TAU),
            Variable::T | Variable::Age01 => t,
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
        });
        Self { variables: variables.collect(), birth, life, t, emitter, base }
    }

    pub fn get(&self, variable: Variable) -> Value {
        self.variables[variable as usize]
    }
}
