//! Where `pos` is and how it moves: in closed form, or from values that each tick carries on.

use std::array;

use ppart_ir::{Axis, BirthInput, Builder, Feature, FrameInput, Input, Op, Role, Value, When};

use super::{
    collide::{collide, is_affected},
    held,
    place::Place,
    sparse::{self, Sparse, dense, sum},
    travel::Travel,
};
use crate::{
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
    /// The emitters whose particles move tick by tick. Only they have `state`.
    pub integrated: When,
    state: State,
    /// `pos` for those emitters.
    integrated_position: [Option<Value>; 3],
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
    fn stride(&self) -> [Option<Value>; 3] {
        values(array::from_fn(|axis| self.stride[axis].or(self.motion[axis])))
    }

    /// The position at an age that is not far from `life`, the present one.
    fn position_at(&self, b: &Builder, life: Value, age: Value) -> [Option<Value>; 3] {
        let ahead = b.input(Input::Frame(FrameInput::Ahead));
        let back = if age == life { ahead } else { b.add(ahead, b.sub(life, age)) };
        let (position, stride) = (values(self.position), self.stride());
        array::from_fn(|axis| Some(b.sub(position[axis]?, b.mul(stride[axis]?, back))))
    }
}

fn values(vector: Vector) -> [Option<Value>; 3] {
    vector.map(|slot| Some(slot?.value))
}

impl<'a> Motion<'a> {
    pub fn new(
        keys: &Keys,
        travel: Travel<'a>,
        place: &Place<'a>,
        life: Value,
        two_d: bool,
        carrier: &mut Carrier,
    ) -> Self {
        let b = travel.b;
        let axes = || Axis::ALL.map(|axis| Some(axis).filter(|&axis| !two_d || axis != Axis::Z));
        let read = |input: fn(Axis) -> Input| axes().map(|axis| Some(b.input(input(axis?))));
        let inherited = read(|axis| Input::Birth(BirthInput::Velocity(axis)));
        let gravity = read(|axis| Input::Frame(FrameInput::Gravity(axis)));
        let [inherits, falls] = [Feature::Inherits, Feature::Gravity].map(|feature| b.feature(feature));
        let drift = travel.with(sparse::only(inherits, inherited), sparse::only(falls, gravity));
        let local_drift = travel.with(
            sparse::only(inherits, place.to_local(inherited)),
            sparse::only(falls, place.to_local(gravity)),
        );

        let has = |key| keys.given(key).is_some() || key == Key::Collide && !keys.colliders.is_empty();
        let integrated =
            if Key::INTEGRATED.into_iter().any(has) { When::Always } else { b.feature(Feature::Editable) };
        let velocity = sum(b, travel.velocity, local_drift.velocity);
        let mut carry = |role: fn(Axis) -> Role, first: Sparse, wanted: &dyn Fn(usize) -> bool| {
            let first = dense(b, first);
            axes().map(|axis| {
                let axis = axis.filter(|&axis| wanted(axis as usize))?;
                Some(carrier.add_when(b, integrated, role(axis), frozen(b, first[axis as usize])))
            })
        };
        let state = State {
            position: carry(Role::Position, travel.origin, &|_| true),
            motion: carry(Role::Motion, velocity, &|_| true),
            stride: carry(Role::Stride, velocity, &|axis| has(Key::SpeedScale) || is_affected(b, keys, axis)),
        };
        let integrated_position = state.position_at(b, life, life);
        let mut motion = Self {
            b,
            life,
            travel,
            drift,
            local_drift,
            integrated,
            state,
            integrated_position,
            position: [None; 3],
        };
        motion.position = motion.or_closed_form(integrated_position, Travel::position, life);
        motion
    }

    /// `carried` for the emitters that integrate. The rest get the sum of what `formula` gives for each flight at `age`.
    fn or_closed_form(
        &self,
        carried: [Option<Value>; 3],
        formula: fn(&Travel<'a>, Value) -> Sparse,
        age: Value,
    ) -> Sparse {
        let closed = sum(self.b, formula(&self.travel, age), formula(&self.local_drift, age));
        sparse::choose(self.b, self.integrated, sparse::always(carried), closed)
    }

    /// `pos` at an age that is not far from the present one.
    pub fn position_at(&self, age: Value) -> Sparse {
        self.or_closed_form(self.state.position_at(self.b, self.life, age), Travel::position, age)
    }

    /// `motion`.
    pub fn velocity(&self) -> Sparse {
        self.or_closed_form(values(self.state.motion), Travel::motion, self.life)
    }

    /// The emitters for which `pos` changes along an axis even if the profile's own flight does not, if there are any.
    pub fn is_pushed(&self, axis: usize) -> Option<When> {
        let pushes = [self.local_drift.velocity[axis]?, self.local_drift.force[axis]?];
        Some(pushes.iter().fold(self.integrated, |when, push| self.b.either(when, push.when)))
    }

    /// Each integrated part of `pos`, with how fast it changes.
    pub fn known_rates(&self, keys: &Keys) -> Vec<(Value, Value)> {
        let state = &self.state;
        // After a bounce, the stride still points into the collider.
        let rates = if keys.given(Key::SpeedScale).is_some() { state.stride() } else { values(state.motion) };
        self.integrated_position.into_iter().zip(rates).filter_map(|(part, rate)| part.zip(rate)).collect()
    }

    /// Says what a tick does: accelerate, cap the speed, move and collide. `age` is negative during a delay.
    pub fn integrate(&self, keys: &Keys, age: Value, tick: f32, carrier: &mut Carrier) {
        let (b, state) = (self.b, &self.state);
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
        let force =
            sum(b, sum(b, self.travel.force, self.local_drift.force), sparse::always(given(Key::Accel)));
        let force = array::from_fn(|axis| state.motion[axis].and(force[axis]));
        let mut velocity =
            dense(b, self.travel.with(sparse::always(values(state.motion)), force).motion(step));
        if keys.given(Key::MaxSpeed).is_some() {
            let (cap, speed) = (held(b, keys, Key::MaxSpeed), length(b, &velocity));
            // Of NaN and 1, this is 1.
            let factor = b.min(b.div(cap, speed), b.float(1.0));
            velocity =
                velocity.map(|part| b.op(Op::Within, &[b.mul(part, factor), b.unary(Op::Neg, cap), cap]));
        }
        let scale: [Option<Value>; 3] = given(Key::SpeedScale);
        let mut stride =
            array::from_fn(|axis| scale[axis].map_or(velocity[axis], |factor| b.mul(velocity[axis], factor)));
        let start = dense(b, sparse::always(values(state.position)));
        let mut position = array::from_fn(|axis| b.add(start[axis], b.mul(stride[axis], step)));

        let unless_waiting =
            |next, waiting| has_begun.map_or(next, |has_begun| b.select(has_begun, next, waiting));
        if let Some(touching) = collide(b, keys, &mut position, &mut velocity) {
            let rate = b.div(b.float(1.0), step);
            stride = array::from_fn(|axis| b.mul(b.sub(position[axis], start[axis]), rate));
            let contact = carrier.add_when(b, b.feature(Feature::Watched), Role::Contact, b.float(0.0));
            let longer = b.min(b.shift(contact.value, Role::STRUCK), b.float(2.0 * Role::STRUCK));
            carrier
                .set_moved(contact, unless_waiting(b.select(touching, longer, b.float(0.0)), b.float(0.0)));
        }
        for (slots, next) in [(state.position, position), (state.motion, velocity), (state.stride, stride)] {
            for (slot, next) in slots.into_iter().zip(next).filter_map(|(slot, next)| Some((slot?, next))) {
                carrier.set_moved(slot, unless_waiting(next, slot.value));
            }
        }
    }
}
