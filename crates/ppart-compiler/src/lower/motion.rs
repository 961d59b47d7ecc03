//! Where `pos` is and how it moves: in closed form, or from values that each tick carries on.

use std::array;

use ppart_ir::{Axis, BirthInput, Builder, FrameInput, Input, Op, Role, Value};

use super::{
    Sparse,
    collide::{collide, is_affected},
    dense, held,
    place::Place,
    sum,
    travel::Travel,
};
use crate::{
    Options,
    carrier::{Carrier, Slot},
    check::Keys,
    language::Key,
    library::{frozen, length},
};

pub(super) struct Motion<'a> {
    b: &'a Builder,
    life: Value,
    /// The profile's own flight.
    pub travel: Travel<'a>,
    /// What gravity and an inherited velocity add, in world space.
    pub drift: Travel<'a>,
    /// The same in the emitter's frame.
    pub local_drift: Travel<'a>,
    state: Option<State>,
    /// `pos`.
    pub position: Sparse,
}

/// The carried vectors of an integrated particle. They belong to the coming tick, and a frame looks back from there.
struct State {
    position: Vector,
    motion: Vector,
    /// How fast the last tick moved it. It has only the axes where that can differ from the motion.
    stride: Vector,
}

type Vector = [Option<Slot>; 3];

impl State {
    fn stride(&self) -> Sparse {
        values(array::from_fn(|axis| self.stride[axis].or(self.motion[axis])))
    }
}

fn values(vector: Vector) -> Sparse {
    vector.map(|slot| Some(slot?.value))
}

impl<'a> Motion<'a> {
    pub fn new(
        keys: &Keys,
        travel: Travel<'a>,
        place: &Place<'a>,
        life: Value,
        Options { two_d, features, .. }: Options,
        carrier: &mut Carrier,
    ) -> Self {
        let b = travel.b;
        let axes = || Axis::ALL.map(|axis| Some(axis).filter(|&axis| !two_d || axis != Axis::Z));
        let read = |wanted: bool, input: fn(Axis) -> Input| {
            axes().map(|axis| Some(b.input(input(axis.filter(|_| wanted)?))))
        };
        let inherited = read(features.inherits, |axis| Input::Birth(BirthInput::Velocity(axis)));
        let gravity = read(features.gravity, |axis| Input::Frame(FrameInput::Gravity(axis)));
        let drift = travel.with(inherited, gravity);
        let local_drift = travel.with(place.to_local(inherited), place.to_local(gravity));

        let has = |key| keys.given(key).is_some() || key == Key::Collide && !keys.colliders.is_empty();
        let state = (features.editable || Key::INTEGRATED.into_iter().any(has)).then(|| {
            let velocity = sum(b, travel.velocity, local_drift.velocity);
            let mut carry = |role: fn(Axis) -> Role, first: Sparse, wanted: &dyn Fn(usize) -> bool| {
                let first = dense(b, first);
                axes().map(|axis| {
                    let axis = axis.filter(|&axis| wanted(axis as usize))?;
                    Some(carrier.add(b, role(axis), frozen(b, first[axis as usize])))
                })
            };
            State {
                position: carry(Role::Position, travel.origin, &|_| true),
                motion: carry(Role::Motion, velocity, &|_| true),
                stride: carry(Role::Stride, velocity, &|axis| {
                    has(Key::SpeedScale) || is_affected(b, keys, axis)
                }),
            }
        });
        let mut motion = Self { b, life, travel, drift, local_drift, state, position: [None; 3] };
        motion.position = motion.position_at(life);
        motion
    }

    pub fn is_integrated(&self) -> bool {
        self.state.is_some()
    }

    /// `pos` at an age that is not far from the present one.
    pub fn position_at(&self, age: Value) -> Sparse {
        let b = self.b;
        let Some(state) = &self.state else {
            return sum(b, self.travel.position(age), self.local_drift.position(age));
        };
        let ahead = b.input(Input::Frame(FrameInput::Ahead));
        let back = if age == self.life { ahead } else { b.add(ahead, b.sub(self.life, age)) };
        let (position, stride) = (values(state.position), state.stride());
        array::from_fn(|axis| Some(b.sub(position[axis]?, b.mul(stride[axis]?, back))))
    }

    /// `motion`.
    pub fn velocity(&self) -> Sparse {
        match &self.state {
            Some(state) => values(state.motion),
            None => sum(self.b, self.travel.motion(self.life), self.local_drift.motion(self.life)),
        }
    }

    /// Each integrated part of `pos`, with how fast it changes.
    pub fn known_rates(&self, keys: &Keys) -> Vec<(Value, Value)> {
        let Some(state) = &self.state else { return Vec::new() };
        // After a bounce, the stride still points into the collider.
        let rates = if keys.given(Key::SpeedScale).is_some() { state.stride() } else { values(state.motion) };
        self.position.into_iter().zip(rates).filter_map(|(part, rate)| part.zip(rate)).collect()
    }

    /// Says what a tick does: accelerate, cap the speed, move and collide. `age` is negative during a delay.
    pub fn integrate(&self, keys: &Keys, age: Value, tick: f32, watched: bool, carrier: &mut Carrier) {
        let (b, Some(state)) = (self.b, &self.state) else { return };
        let given = |key| array::from_fn(|axis| Some(keys.given(key)?[axis]));
        // A particle that appeared during the tick gets only its share of it.
        // Without a delay its age is above zero, because the simulation moves none that is born on the tick.
        let has_begun = keys.given(Key::Delay).map(|_| b.less(b.float(0.0), age));
        let mut step = b.clamp(age, 0.0, tick);
        if has_begun.is_none() {
            step = b.select(
                b.less(b.float(0.0), b.input(Input::Frame(FrameInput::WholeTick))),
                b.float(tick),
                step,
            );
        }
        let force = sum(b, sum(b, self.travel.force, self.local_drift.force), given(Key::Accel));
        let force = array::from_fn(|axis| state.motion[axis].and(force[axis]));
        let mut velocity = dense(b, self.travel.with(values(state.motion), force).motion(step));
        if keys.given(Key::MaxSpeed).is_some() {
            let (cap, speed) = (held(b, keys, Key::MaxSpeed), length(b, &velocity));
            // Of NaN and 1, this is 1.
            let factor = b.min(b.div(cap, speed), b.float(1.0));
            velocity =
                velocity.map(|part| b.op(Op::Within, &[b.mul(part, factor), b.unary(Op::Neg, cap), cap]));
        }
        let scale: Sparse = given(Key::SpeedScale);
        let mut stride =
            array::from_fn(|axis| scale[axis].map_or(velocity[axis], |factor| b.mul(velocity[axis], factor)));
        let start = dense(b, values(state.position));
        let mut position = array::from_fn(|axis| b.add(start[axis], b.mul(stride[axis], step)));

        let unless_waiting =
            |next, waiting| has_begun.map_or(next, |has_begun| b.select(has_begun, next, waiting));
        if let Some(touching) = collide(b, keys, &mut position, &mut velocity) {
            let rate = b.div(b.float(1.0), step);
            stride = array::from_fn(|axis| b.mul(b.sub(position[axis], start[axis]), rate));
            if watched {
                let contact = carrier.add(b, Role::Contact, b.float(0.0));
                let longer = b.min(b.shift(contact.value, Role::STRUCK), b.float(2.0 * Role::STRUCK));
                carrier.set_moved(
                    contact,
                    unless_waiting(b.select(touching, longer, b.float(0.0)), b.float(0.0)),
                );
            }
        }
        for (slots, next) in [(state.position, position), (state.motion, velocity), (state.stride, stride)] {
            for (slot, next) in slots.into_iter().zip(next).filter_map(|(slot, next)| Some((slot?, next))) {
                carrier.set_moved(slot, unless_waiting(next, slot.value));
            }
        }
    }
}
