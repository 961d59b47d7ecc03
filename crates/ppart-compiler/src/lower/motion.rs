//! Where `pos` is and how it moves: in closed form, or from values that each tick carries on.
//!
//! What gravity and an inherited velocity add is the *drift*. It belongs to the world, and the rest of `pos` to the emitter.
//! In a frame that never turns, the two can be integrated as one. In local space, or under `spin`, they are kept *apart*.

use ppart_ir::{Axis, BirthInput, Builder, Feature, FrameInput, Input, Role, Value, When};

use super::{
    algebra::{Num, Vector},
    body::{Back, Body, Slots, terms, with_any},
    non_zero,
    place::Place,
    sparse::{self, Sparse, dense, sum},
    travel::Travel,
};
use crate::{
    carrier::{Carrier, Slot},
    check::Keys,
    language::Key,
};

pub(super) struct Motion<'a> {
    pub b: &'a Builder,
    pub axes: usize,
    life: Value,
    /// The profile's own flight.
    pub travel: Travel<'a>,
    /// The drift, in world space.
    pub drift: Travel<'a>,
    /// The same in the emitter's frame.
    pub local_drift: Travel<'a>,
    /// The emitters whose particles move tick by tick. Only they have `state`.
    pub integrated: When,
    /// Those of them that keep the drift apart.
    pub apart: When,
    pub state: State,
    /// Each part of `speed_scale` in the last tick.
    speed_scale: Option<Vector<'a>>,
}

/// All that an integrated particle carries.
pub(super) struct State {
    /// In the emitter's frame. It includes the drift, unless that is apart.
    pub own: Body,
    /// In world space.
    pub drift: Body,
    /// 0 if the last tick went straight, whatever the forces: it was capped or held up. Otherwise 1.
    pub curved: Option<(When, Slot)>,
    /// The seconds from the last tick's strike to its end, which are infinite if it had none.
    pub impact: Option<Slot>,
    pub contact: Option<Slot>,
    /// 0 until the first strike, 1 in its tick, and 2 afterwards.
    pub collided: Option<Slot>,
    /// The last tick's `speed_scale`, where a frame needs it and cannot work it out.
    pub speed_scale: Option<Slots>,
}

/// `pos` at one age, in its parts.
#[derive(Clone, Copy)]
pub(super) struct Whereabouts {
    /// The whole of it.
    pub position: Sparse,
    /// All but the drift, for an emitter that has that apart or in closed form.
    pub own: Sparse,
    /// The drift of those emitters, in the emitter's frame and in the world.
    pub local_drift: Sparse,
    pub drift: Sparse,
}

impl<'a> Motion<'a> {
    pub fn new(
        keys: &Keys,
        travel: Travel<'a>,
        place: &Place<'a>,
        life: Value,
        reads_collided: bool,
        carrier: &mut Carrier,
    ) -> Self {
        let (b, axes) = (travel.b, place.axes);
        let read = |input: fn(Axis) -> Input| {
            Axis::ALL.map(|axis| ((axis as usize) < axes).then(|| b.input(input(axis))))
        };
        let inherited = read(|axis| Input::Birth(BirthInput::Velocity(axis)));
        let gravity = read(|axis| Input::Frame(FrameInput::Gravity(axis)));
        let [inherits, falls, local, editable] =
            [Feature::Inherits, Feature::Gravity, Feature::Local, Feature::Editable]
                .map(|feature| b.feature(feature));
        let drift = travel.with(sparse::only(inherits, inherited), sparse::only(falls, gravity));
        let local_drift = travel.with(
            sparse::only(inherits, place.to_local(inherited)),
            sparse::only(falls, place.to_local(gravity)),
        );

        let (collides, has) = (keys.collides(), |key| keys.given(key).is_some());
        let integrated =
            if collides || Key::INTEGRATED.into_iter().any(has) { When::Always } else { editable };
        let spins = axes > 2 && non_zero(b, keys.number(Key::Spin)).is_some();
        let apart =
            b.both(b.both(integrated, b.either(inherits, falls)), if spins { When::Always } else { local });

        let mut body = |when, roles: [fn(Axis) -> Role; 4], origin, velocity| {
            let mut carry =
                |role: usize, first| Slots::new(b, carrier, (when, axes), roles[role], dense(b, first));
            Body {
                position: carry(0, origin),
                motion: carry(1, velocity),
                stride: (collides || has(Key::SpeedScale)).then(|| carry(2, velocity)),
                arrival: collides.then(|| carry(3, velocity)),
            }
        };
        let launch = sum(b, travel.velocity, sparse::choose(b, apart, [None; 3], local_drift.velocity));
        let own = body(
            integrated,
            [Role::Position, Role::Motion, Role::Stride, Role::Arrival],
            travel.origin,
            launch,
        );
        let roles = [Role::DriftPosition, Role::DriftMotion, Role::DriftStride, Role::DriftArrival];
        let drift_body = body(apart, roles, [None; 3], drift.velocity);

        let bends = if travel.drag.is_some() {
            Some(When::Always)
        } else {
            with_any(b, sum(b, travel.force, drift.force))
        };
        let mut carry = |when, role, first| carrier.add_when(b, when, role, b.float(first));
        let curves = bends.filter(|_| collides || has(Key::MaxSpeed));
        let curved = curves.map(|when| (when, carry(when, Role::Curved, 1.0)));
        let impact = collides.then(|| carry(When::Always, Role::Impact, f32::INFINITY));
        let contact = collides.then(|| carry(When::Always, Role::Contact, 0.0));
        let collided = (collides && reads_collided).then(|| carry(When::Always, Role::Collided, 0.0));
        let given = keys.given(Key::SpeedScale).map(|parts| [parts[0], parts[1], parts[2]]);
        let changes = given.is_some_and(|parts| parts.iter().any(|&part| b.follows_age(part)));
        let stored = bends.filter(|_| changes);
        let stored =
            stored.map(|when| Slots::new(b, carrier, (when, axes), Role::SpeedScale, [b.float(1.0); 3]));
        Self {
            b,
            axes,
            life,
            travel,
            drift,
            local_drift,
            integrated,
            apart,
            state: State { own, drift: drift_body, curved, impact, contact, collided, speed_scale: stored },
            speed_scale: stored.map(|slots| slots.get(b)).or(given.map(|parts| Vector::new(b, parts))),
        }
    }

    /// The constant force on the own body.
    pub fn own_force(&self) -> Sparse {
        sum(self.b, self.travel.force, sparse::choose(self.b, self.apart, [None; 3], self.local_drift.force))
    }

    /// How fast a force and drag change a velocity.
    pub fn acceleration(&self, force: Sparse, velocity: Vector<'_>) -> Sparse {
        let Some(drag) = self.travel.drag else { return force };
        sum(self.b, force, terms(velocity * -Num::new(self.b, drag), When::Always, self.axes))
    }

    /// How fast the motion of the own body and of the drift change at the tick, and how fast their strides do.
    fn bends(&self, place: &Place<'_>) -> [[Sparse; 2]; 2] {
        let (b, state) = (self.b, &self.state);
        let bend = |force, body: &Body| {
            sparse::map(self.acceleration(force, body.motion.get(b)), |part| match state.curved {
                Some((when, curved)) => b.choose(when, b.mul(part, curved.value), part),
                None => part,
            })
        };
        let unscaled @ [own, drift] =
            [bend(self.own_force(), &state.own), bend(self.drift.force, &state.drift)];
        let Some(scale) = self.speed_scale else { return [unscaled; 2] };
        let own = [0, 1, 2].map(|axis| Some(own[axis]?.map(|part| b.mul(part, scale.0[axis].value))));
        let scaled =
            (Vector::new(b, place.undo(dense(b, drift))) * scale).through(|bend| place.to_world(bend));
        [unscaled, [own, with_any(b, drift).map_or([None; 3], |when| terms(scaled, when, self.axes))]]
    }

    /// How far an age that is not far from the present one is before the tick.
    fn back(&self, age: Value) -> Back<'a> {
        let b = self.b;
        let ahead = b.input(Input::Frame(FrameInput::Ahead));
        let seconds = if age == self.life { ahead } else { b.add(ahead, b.sub(self.life, age)) };
        let number = |value| Num::new(b, value);
        Back::new(
            number(seconds),
            self.state.impact.map(|slot| number(slot.value)),
            self.travel.drag.map(number),
        )
    }

    /// `carried` for the emitters that integrate, and `closed` for the rest.
    fn or_closed_form(&self, carried: Sparse, closed: Sparse) -> Sparse {
        sparse::choose(self.b, self.integrated, carried, closed)
    }

    /// `pos` at an age that is not far from the present one.
    pub fn whereabouts(&self, place: &Place<'_>, age: Value) -> Whereabouts {
        let (b, back, [_, bends]) = (self.b, self.back(age), self.bends(place));
        let [own, drift] =
            [(&self.state.own, bends[0]), (&self.state.drift, bends[1])].map(|(body, bend)| {
                let (position, rate) =
                    (body.position(b, &back, bend), body.rate(b, &back, bend, self.speed_scale.is_some()));
                position
                    .0
                    .iter()
                    .zip(rate.0)
                    .take(self.axes)
                    .for_each(|(part, rate)| b.define_rate(part.value, rate.value));
                position
            });
        let own = terms(own, When::Always, self.axes);
        let local_drift = terms(drift.through(|drift| place.undo(drift)), self.apart, self.axes);
        let (closed_own, closed_drift) = (self.travel.position(age), self.local_drift.position(age));
        Whereabouts {
            position: self.or_closed_form(sum(b, own, local_drift), sum(b, closed_own, closed_drift)),
            own: self.or_closed_form(own, closed_own),
            local_drift: self.or_closed_form(local_drift, closed_drift),
            drift: self.or_closed_form(terms(drift, self.apart, self.axes), self.drift.position(age)),
        }
    }

    /// `motion`.
    pub fn velocity(&self, place: &Place<'_>) -> Sparse {
        let (b, back, [bends, _]) = (self.b, self.back(self.life), self.bends(place));
        let [own, drift] = [(&self.state.own, bends[0]), (&self.state.drift, bends[1])]
            .map(|(body, bend)| body.motion(b, &back, bend, self.speed_scale.is_some()));
        let drift = terms(drift.through(|drift| place.undo(drift)), self.apart, self.axes);
        let closed = sum(b, self.travel.motion(self.life), self.local_drift.motion(self.life));
        self.or_closed_form(sum(b, terms(own, When::Always, self.axes), drift), closed)
    }

    /// `collided`, as 0 or 1. In the tick of the first strike, it waits for that.
    pub fn has_collided(&self) -> Value {
        let b = self.b;
        let Some((collided, impact)) = self.state.collided.zip(self.state.impact) else {
            return b.float(0.0);
        };
        let is_early = b.less(impact.value, b.input(Input::Frame(FrameInput::Ahead)));
        b.clamp(b.sub(collided.value, b.select(is_early, b.float(1.0), b.float(0.0))), 0.0, 1.0)
    }

    /// The emitters for which `pos` changes along an axis even if the profile's own flight does not, if there are any.
    pub fn is_pushed(&self, axis: usize) -> Option<When> {
        let pushes = [self.local_drift.velocity[axis]?, self.local_drift.force[axis]?];
        Some(pushes.iter().fold(self.integrated, |when, push| self.b.either(when, push.when)))
    }
}
