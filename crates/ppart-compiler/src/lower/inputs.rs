//! The value of each name that an expression can read.

use ppart_ir::{Axis, BirthInput, Builder, Feature, FrameInput, Input, Op, Optional, Role, Value, When};

use super::{
    birth::Birth,
    held,
    motion::{Motion, Whereabouts},
    paint,
    place::Place,
    presets::Presets,
    source::Point,
    sparse::{self, Sparse, dense, sum},
    travel::Travel,
};
use crate::{
    carrier::Carrier,
    check::{Keys, Parts, Scope, Source},
    context::Context,
    language::{Key, Preset, Variable},
    library::Draws,
};

pub(super) struct Inputs<'a> {
    b: &'a Builder,
    keys: &'a Keys,
    two_d: bool,
    pub birth: Birth,
    pub place: Place<'a>,
    pub motion: Motion<'a>,
    /// `pos` now.
    pub whereabouts: Whereabouts,
    pub delay: Option<Value>,
    /// Seconds since the particle appeared. It is negative during a delay, which `life` is not.
    pub age: Value,
    pub life: Value,
    /// The lifetime as it is now, which a game may have changed since birth.
    lifetime: Value,
    pub t: Value,
    /// There is none unless something reads it.
    pub point: Option<Point>,
}

impl<'a> Inputs<'a> {
    pub fn new<'c: 'a>(cx: &mut Context<'c>, keys: &'a Keys, scope: &mut Scope<'_>) -> Self {
        let (b, options, birth) = (cx.b, cx.options, Birth::new(cx, keys, scope));
        let point = scope.inputs.iter().any(|(input, _)| input.is_of_source()).then(|| {
            let mut draws =
                Draws::new(b, scope.streams.for_entry("source point").next_site(), options.dimension);
            Point::draw(&mut draws, keys.source.as_ref().unwrap_or(&Source::Game), &mut scope.images.texels)
        });
        let reads_collided = scope.inputs.iter().any(|(input, _)| *input == Variable::Collided);
        let (carrier, since_birth) = (&mut scope.carrier, b.input(Input::Life));
        let delay = keys.given(Key::Delay).map(|_| held(b, keys, Key::Delay));
        let age =
            delay.map_or(since_birth, |delay| b.sub(since_birth, carrier.add(b, Role::Delay, delay).value));
        let life = if delay.is_some() { b.max(age, b.float(0.0)) } else { age };
        let is_carried = if delay.is_some() { When::Always } else { b.feature(Feature::Editable) };
        let carried = carrier.add_when(b, is_carried, Role::Lifetime, birth.lifetime);
        let lifetime = b.choose(is_carried, carried.value, birth.lifetime);

        let place = Place::new(b, options.is_2d(), carrier);
        let moves = keys.preset == Preset::Ballistic || keys.given(Key::Velocity).is_some();
        let travel = Travel::new(b, keys, moves.then_some(birth.velocity), options.is_2d());
        let motion = Motion::new(keys, travel, &place, life, reads_collided, carrier);
        Self {
            whereabouts: motion.whereabouts(&place, life),
            point,
            b,
            keys,
            two_d: options.is_2d(),
            birth,
            place,
            motion,
            delay,
            age,
            life,
            lifetime,
            t: b.within(b.div(life, lifetime), 0.0, 1.0),
        }
    }

    /// The preset's offset at an age in seconds.
    pub fn preset(&self, age: Value) -> Sparse {
        let presets = Presets { b: self.b, keys: self.keys, birth: &self.birth };
        sparse::always(if self.two_d { presets.in_2d(age) } else { presets.in_3d(age) })
    }

    pub fn get(&self, variable: Variable, carrier: &mut Carrier) -> Parts {
        let Self { b, life, ref birth, ref motion, .. } = *self;
        let (zero, emitter) = (b.float(0.0), self.place.position);
        let previous = |axis: usize| {
            let age = b.max(b.sub(life, b.input(Input::Frame(FrameInput::Dt))), zero);
            let earlier = sum(b, self.preset(age), motion.whereabouts(&self.place, age).position);
            b.or_zero(b.sum(Some(Optional::always(emitter[axis])), earlier[axis]))
        };
        // A mirror makes the lowest corner the highest.
        let corner = |pick: Op| {
            let sides = Axis::ALL.map(|axis| {
                [FrameInput::BoundsMin(axis), FrameInput::BoundsMax(axis)].map(|side| {
                    self.place
                        .unscaled(axis as usize, b.sub(b.input(Input::Frame(side)), emitter[axis as usize]))
                })
            });
            sides.map(|sides| b.op(pick, &sides)).to_vec()
        };
        vec![match variable {
            Variable::Pi | Variable::Tau | Variable::Forever | Variable::True | Variable::False => {
                unreachable!("constants are not inputs")
            }
            Variable::Origin => return dense(b, motion.travel.origin).to_vec(),
            Variable::Pos => return dense(b, self.whereabouts.position).to_vec(),
            Variable::Motion => return dense(b, motion.velocity(&self.place)).to_vec(),
            Variable::Uv => return paint::any_numbers(b, 0..2),
            Variable::SourcePosition
            | Variable::SourceNormal
            | Variable::SourceColor
            | Variable::SourceUv => {
                return self.point.as_ref().map(|point| point.get(variable)).unwrap_or_default();
            }
            Variable::Collided => motion.has_collided(),
            Variable::BoundsMin => return corner(Op::Min),
            Variable::BoundsMax => return corner(Op::Max),
            Variable::BurstIndex => carrier.keep(b, b.input(Input::Birth(BirthInput::BurstIndex))),
            Variable::BurstCount => carrier.keep(b, b.input(Input::Birth(BirthInput::BurstCount))),
            Variable::Cycle => b.input(Input::Birth(BirthInput::Cycle)),
            Variable::T | Variable::Age01 => self.t,
            Variable::Life => life,
            Variable::Lifetime => birth.lifetime,
            Variable::AgeLeft => b.max(b.sub(self.lifetime, life), zero),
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
