//! What a tick does to an integrated particle: `accel` kicks it, it flies under its forces and drag, `max_speed` caps it, and
//! it collides.
//!
//! The flight is the closed form's own, so a key that does nothing changes nothing. The kick comes first, which keeps a
//! spring from gaining energy.

use std::array;

use ppart_ir::{Builder, Feature, FrameInput, Input, Op, Role, Value};

use super::{
    algebra::{Num, Vector},
    body::{Body, Slots},
    collide::{Arc, Response, Strike},
    held,
    motion::Motion,
    obstacles::{Obstacle, push_out},
    place::Place,
    sparse::{self, Sparse, dense, sum},
    world::World,
};
use crate::{
    carrier::{Carrier, Slot},
    check::Keys,
    language::Key,
};

/// What a tick makes of a [`Body`], in the emitter's frame.
#[derive(Clone, Copy)]
struct Outcome<'a> {
    moved: Vector<'a>,
    motion: Vector<'a>,
    stride: Vector<'a>,
    arrival: Vector<'a>,
}

impl<'a> Outcome<'a> {
    fn zip(self, other: Self, combine: impl Fn(Vector<'a>, Vector<'a>) -> Vector<'a>) -> Self {
        Self {
            moved: combine(self.moved, other.moved),
            motion: combine(self.motion, other.motion),
            stride: combine(self.stride, other.stride),
            arrival: combine(self.arrival, other.arrival),
        }
    }

    fn map(self, change: impl Fn(Vector<'a>) -> Vector<'a>) -> Self {
        self.zip(self, |vector, _| change(vector))
    }
}

/// What a collision event tells, in the emitter's frame.
pub(super) struct Impact {
    pub normal: [Value; 3],
    pub before: [Value; 3],
    pub after: [Value; 3],
    pub index: Value,
}

/// A tick's collisions.
struct Collisions<'a> {
    /// It holds only if the particle `touched` anything.
    outcome: Outcome<'a>,
    end: Vector<'a>,
    /// The nearest place to that which is outside every obstacle.
    outside: Vector<'a>,
    touched: Num<'a>,
    goes_straight: Num<'a>,
    /// With its velocities and its time in seconds.
    strike: Strike<'a>,
}

impl<'a> Collisions<'a> {
    /// Those of a flight that has nothing in its way.
    fn none(start: Vector<'a>, outcome: Outcome<'a>) -> Self {
        let (end, zero) = (start + outcome.moved, start.0[0].lift(0.0));
        let (never, nowhere) = (zero.never(), Vector([zero; 3]));
        let strike = Strike {
            happened: never,
            time: zero,
            position: nowhere,
            normal: nowhere,
            before: nowhere,
            after: nowhere,
            index: zero,
        };
        Self { outcome, end, outside: end, touched: never, goes_straight: never, strike }
    }

    /// These if a condition holds, and otherwise the others.
    fn or(self, condition: Num<'a>, other: Self) -> Self {
        Self {
            outcome: self.outcome.zip(other.outcome, |own, other| condition.pick_vector(own, other)),
            end: condition.pick_vector(self.end, other.end),
            outside: condition.pick_vector(self.outside, other.outside),
            touched: condition.pick_truth(self.touched, other.touched),
            goes_straight: condition.pick_truth(self.goes_straight, other.goes_straight),
            strike: Strike {
                happened: condition.pick_truth(self.strike.happened, other.strike.happened),
                ..Strike { happened: condition, ..self.strike }.or(other.strike)
            },
        }
    }
}

/// One tick while it is being built.
struct Tick<'a> {
    b: &'a Builder,
    keys: &'a Keys,
    motion: &'a Motion<'a>,
    /// The seconds in a whole tick, and in the particle's share of this one.
    length: f32,
    step: Num<'a>,
    kick: Vector<'a>,
    speed_scale: Vector<'a>,
    /// Whether any delay is over.
    has_begun: Option<Num<'a>>,
}

/// Says what a tick of `length` seconds does. `age` is negative during a delay.
pub(super) fn integrate(
    keys: &Keys,
    motion: &Motion<'_>,
    place: &Place<'_>,
    age: Value,
    length: f32,
    carrier: &mut Carrier,
) -> Option<Impact> {
    let (b, state, tick) = (motion.b, &motion.state, Tick::new(keys, motion, age, length));
    let undo = |slots: Slots| slots.get(b).through(|vector| place.undo(vector));
    let with_drift = |own: Vector<'_>, drift: Vector<'_>| {
        Vector::new(
            b,
            array::from_fn(|axis| {
                b.choose(motion.apart, (own.0[axis] + drift.0[axis]).value, own.0[axis].value)
            }),
        )
    };
    let launches = [state.own.motion.get(b) + tick.kick, undo(state.drift.motion)];
    let mut flights =
        [tick.fly(launches[0], motion.own_force()), tick.fly(launches[1], motion.local_drift.force)];
    let launch = with_drift(launches[0], launches[1]);
    let is_capped = tick.cap(&mut flights, launch, with_drift);
    let [mut own, mut drift] = flights.map(|flight| {
        let stride = flight.motion * tick.speed_scale;
        Outcome { moved: flight.moved * tick.speed_scale, stride, arrival: stride, ..flight }
    });

    let (obstacles, own_start) = (Obstacle::all(b, keys, place), state.own.position.get(b));
    let (mut own_end, mut is_straight, mut impact) = (own_start + own.moved, is_capped, None);
    if keys.collides() {
        let (start, free) = (with_drift(own_start, undo(state.drift.position)), own.zip(drift, with_drift));
        let mut collisions = tick.collide(&obstacles, start, launch, free, is_capped);
        if keys.meets_world {
            let (world, own_count) = (World::new(b, place, carrier), tick.step.lift(obstacles.len() as f32));
            let all = [&obstacles[..], &world.planes()].concat();
            collisions = tick.collide(&all, start, launch, free, is_capped).or(world.is_hit(), collisions);
            world.tell([start, collisions.outside], collisions.strike.index - own_count, carrier);
            // The world counts as one collider, the last.
            collisions.strike.index = collisions.strike.index.min(own_count);
        }
        let Collisions { outcome, end, outside, touched, .. } = collisions;
        // The drift takes its share of each axis, so a particle that only falls has no motion of its own to spin or turn.
        let share = own
            .motion
            .zip(drift.motion, |own, drift| (own.abs() / (own.abs() + drift.abs())).max(own.lift(0.0)));
        let share = share.map(|share| share.within(share.lift(0.0), share.lift(1.0)));
        let split = outcome.map(|whole| whole * share).zip(own, |part, free| touched.pick_vector(part, free));
        drift = outcome
            .map(|whole| whole - whole * share)
            .zip(drift, |part, free| touched.pick_vector(part, free));
        let together = outcome.zip(own, |all, free| touched.pick_vector(all, free));
        let choose = |apart: Vector<'_>, together: Vector<'_>| {
            Vector::new(
                b,
                array::from_fn(|axis| b.choose(motion.apart, apart.0[axis].value, together.0[axis].value)),
            )
        };
        own = split.zip(together, choose);
        own_end = choose(own_start + split.moved + (outside - end), outside);
        is_straight = is_straight | collisions.goes_straight;
        impact = Some(tick.note(&collisions, carrier));
    }

    tick.carry_body(&state.own, own_end, own, carrier);
    let world_drift = drift.map(|vector| vector.through(|vector| place.to_world(vector)));
    tick.carry_body(&state.drift, state.drift.position.get(b) + world_drift.moved, world_drift, carrier);
    let curved = is_straight.pick(tick.step.lift(0.0), tick.step.lift(1.0));
    tick.carry(state.curved.map(|(_, slot)| (slot, curved.value)), carrier);
    tick.carry(state.speed_scale.into_iter().flat_map(|slots| slots.with(tick.speed_scale)), carrier);
    // A game that edits a particle between two ticks needs this to find it.
    let bend =
        Slots::new(b, carrier, (b.feature(Feature::Editable), motion.axes), Role::Bend, [b.float(0.0); 3]);
    tick.carry(bend.with(tick.bend(with_drift(own.motion, drift.motion)) * curved), carrier);
    impact
}

impl<'a> Tick<'a> {
    fn new(keys: &'a Keys, motion: &'a Motion<'a>, age: Value, length: f32) -> Self {
        let b = motion.b;
        let [age, whole] =
            [age, b.input(Input::Frame(FrameInput::WholeTick))].map(|value| Num::new(b, value));
        let [zero, tick] = [0.0, length].map(|number| age.lift(number));
        // Without a delay the age is above zero, because the simulation moves no particle that is born on the tick.
        let has_begun = keys.given(Key::Delay).map(|_| zero.less(age));
        let lived = age.max(zero);
        // A newborn gets all its life so far. That is longer than a tick where a reload has just given it step keys.
        let step = zero.less(whole).pick(if has_begun.is_some() { lived.min(tick) } else { tick }, lived);
        let given = |key, otherwise| {
            let part =
                |axis| keys.given(key).filter(|_| axis < motion.axes).map(|parts: &[Value]| parts[axis]);
            Vector::new(b, array::from_fn(|axis| part(axis).unwrap_or_else(|| b.float(otherwise))))
        };
        let kick = given(Key::Accel, 0.0) * step.min(tick);
        Self { b, keys, motion, length, step, kick, speed_scale: given(Key::SpeedScale, 1.0), has_begun }
    }

    fn held(&self, key: Key) -> Num<'a> {
        Num::new(self.b, held(self.b, self.keys, key))
    }

    /// The whole constant force.
    fn force(&self) -> Sparse {
        sum(self.b, self.motion.travel.force, self.motion.local_drift.force)
    }

    /// How fast the stride changes in free flight, at this motion.
    fn bend(&self, motion: Vector<'a>) -> Vector<'a> {
        Vector::new(self.b, dense(self.b, self.motion.acceleration(self.force(), motion))) * self.speed_scale
    }

    /// Free flight, before any `speed_scale`.
    fn fly(&self, launch: Vector<'a>, force: Sparse) -> Outcome<'a> {
        let velocity = sparse::always(launch.0.map(|part| (!part.is_zero()).then_some(part.value)));
        let travel = self.motion.travel.with(velocity, force);
        let [moved, motion] = [travel.position(self.step.value), travel.motion(self.step.value)]
            .map(|vector| Vector::new(self.b, dense(self.b, vector)));
        Outcome { moved, motion, stride: motion, arrival: motion }
    }

    /// Makes a flight that is too fast at either end go straight at no more than `max_speed`, and says whether it was.
    fn cap(
        &self,
        flights: &mut [Outcome<'a>; 2],
        launch: Vector<'a>,
        with_drift: impl Fn(Vector<'a>, Vector<'a>) -> Vector<'a>,
    ) -> Num<'a> {
        if self.keys.given(Key::MaxSpeed).is_none() {
            return self.step.never();
        }
        let (cap, last) = (self.held(Key::MaxSpeed), with_drift(flights[0].motion, flights[1].motion));
        let is_capped = (cap * cap).less(last.dot(last).max(launch.dot(launch)));
        // Of NaN and 1, this is 1.
        let factor = (cap / last.length()).min(cap.lift(1.0));
        for flight in flights {
            // Two parts of a velocity may each be faster than their sum.
            let hold = |part: Num<'a>, most: Num<'a>| {
                Num::new(self.b, self.b.choose(self.motion.apart, part.value, part.within(-most, most).value))
            };
            let motion = flight.motion * factor;
            flight.moved = is_capped
                .pick_vector(motion * self.step, flight.moved)
                .map(|part| hold(part, cap * self.step));
            flight.motion = motion.map(|part| hold(part, cap));
        }
        is_capped
    }

    /// Sweeps a `free` flight from `start`, which began at the velocity `launch`.
    fn collide(
        &self,
        obstacles: &[Obstacle<'a>],
        start: Vector<'a>,
        launch: Vector<'a>,
        free: Outcome<'a>,
        is_capped: Num<'a>,
    ) -> Collisions<'a> {
        if obstacles.is_empty() {
            return Collisions::none(start, free);
        }
        let (b, step) = (self.b, self.step);
        let [zero, one] = [0.0, 1.0].map(|number| step.lift(number));
        // Drag is a clock that slows down. On that clock the path is nearly a parabola, and with no force it is a line.
        let damping = self.motion.travel.damping(step.value);
        let [decay, glide, fall] = damping
            .map_or([one; 3], |damping| {
                [damping.velocity, damping.glide, damping.fall].map(|value| Num::new(b, value))
            })
            .map(|factor| is_capped.pick(one, factor));
        let (force, kick) =
            (Vector::new(b, dense(b, self.force())) * self.speed_scale, self.kick * self.speed_scale);
        let arc = Arc {
            start,
            velocity: is_capped.pick_vector(free.stride, launch * self.speed_scale),
            acceleration: force * is_capped.pick(zero, fall / (glide * glide)),
            duration: step * glide,
        };
        let contact = self.motion.state.contact.map_or(zero, |slot| Num::new(b, slot.value));
        let response = Response {
            bounce: self.held(Key::Bounce),
            grip: one - self.held(Key::Friction),
            kick,
            press: force * step.lift(0.5 * self.length) + kick * step.lift(1.25),
            was_touching: zero.less(contact),
        };
        let sweep = response.sweep(obstacles, arc);

        let last = sweep.last.after(sweep.last.duration);
        let late_force =
            if damping.is_some() { sweep.last.duration * (glide * glide / fall - decay) } else { zero };
        let (mut end, mut stride) =
            (last.start, last.velocity * decay + sweep.last.acceleration * late_force);
        let mut motion = free.motion;
        for axis in 0..self.motion.axes {
            if response.grip.known() == Some(1.0)
                && !obstacles.iter().any(|obstacle| obstacle.pushes_along(axis))
            {
                (end.0[axis], stride.0[axis]) = (start.0[axis] + free.moved.0[axis], free.stride.0[axis]);
                continue;
            }
            let ([low, high], scale) =
                (limits(obstacles, &response, &arc, &free, axis), self.speed_scale.0[axis]);
            let from = start.0[axis];
            end.0[axis] = sweep
                .touched
                .pick(end.0[axis], from + free.moved.0[axis])
                .within(from + low * step, from + high * step);
            stride.0[axis] = stride.0[axis].within(low, high);
            motion.0[axis] = scale.equals(zero).pick(free.motion.0[axis], stride.0[axis] / scale);
        }

        let mut strike = sweep.strike;
        if let Some(drag) = self.motion.travel.drag {
            let lost = is_capped.pick(zero, Num::new(b, drag)) * strike.time;
            let slowing =
                lost.less(one.lift(0.01)).pick(one + lost * 0.5, -(one - lost).unary(Op::Log) / lost);
            (strike.before, strike.after) = (strike.before * (one - lost), strike.after * (one - lost));
            strike.time = (strike.time * slowing).min(step);
        }
        let goes_straight = if damping.is_some() { sweep.touched } else { sweep.is_held };
        let bend = self.bend(motion) * (goes_straight | is_capped).pick(zero, one);
        // A frame looks back along one arc to the strike, and along another from there. Each is fitted to its two ends.
        let fit = |from: Vector<'a>, to: Vector<'a>, seconds: Num<'a>, otherwise| {
            let is_long = seconds.lift(self.length / 1024.0).less(seconds);
            is_long.pick_vector((to - from) * (one / seconds) + bend * (seconds * 0.5), otherwise)
        };
        let (knot, reached) =
            (strike.happened.pick_vector(strike.position, start), strike.happened.pick(strike.time, zero));
        let outcome = Outcome {
            moved: end - start,
            motion,
            stride: fit(knot, end, step - reached, stride),
            arrival: fit(start, knot, reached, strike.before),
        };
        Collisions {
            outcome,
            end,
            outside: push_out(obstacles, end),
            touched: sweep.touched,
            goes_straight,
            strike,
        }
    }

    /// Carries what the simulation and later ticks need to know of the collisions.
    fn note(&self, Collisions { touched, strike, .. }: &Collisions<'a>, carrier: &mut Carrier) -> Impact {
        let (b, state) = (self.b, &self.motion.state);
        let [zero, one, two, never] = [0.0, 1.0, 2.0, f32::INFINITY].map(|number| self.step.lift(number));
        let contact =
            strike.happened.pick(one.lift(Role::STRUCK), touched.pick(one.lift(Role::RESTING), zero));
        let impact = strike.happened.pick((self.step - strike.time).max(zero), never);
        self.carry(state.contact.map(|slot| (slot, contact.value)), carrier);
        self.carry(state.impact.map(|slot| (slot, impact.within(zero, never).value)), carrier);
        let collided =
            |slot: Slot| zero.less(Num::new(b, slot.value)).pick(two, strike.happened.pick(one, zero));
        self.carry(state.collided.map(|slot| (slot, collided(slot).value)), carrier);

        let mut keep = |number: Num<'a>| {
            if number.known().is_some() {
                return number.value;
            }
            let slot = carrier.add_when(b, b.feature(Feature::Watched), Role::Report, zero.value);
            carrier.set_moved(slot, strike.happened.pick(number, zero).value);
            slot.value
        };
        let [normal, before, after] =
            [strike.normal, strike.before, strike.after].map(|vector| vector.0.map(&mut keep));
        Impact { normal, before, after, index: keep(strike.index) }
    }

    fn carry_body(&self, body: &Body, end: Vector<'a>, outcome: Outcome<'a>, carrier: &mut Carrier) {
        let vectors = [
            (Some(body.position), end),
            (Some(body.motion), outcome.motion),
            (body.stride, outcome.stride),
            (body.arrival, outcome.arrival),
        ];
        self.carry(
            vectors.into_iter().filter_map(|(slots, next)| Some(slots?.with(next))).flatten(),
            carrier,
        );
    }

    /// Gives some slots their next values, unless the particle is still waiting to appear.
    fn carry(&self, values: impl IntoIterator<Item = (Slot, Value)>, carrier: &mut Carrier) {
        for (slot, next) in values {
            carrier.set_moved(
                slot,
                self.has_begun.map_or(next, |begun| self.b.select(begun.value, next, slot.value)),
            );
        }
    }
}

/// The least and the most that a stride can be along an axis during a tick with collisions. Only range analysis reads them.
fn limits<'a>(
    obstacles: &[Obstacle<'a>],
    response: &Response<'a>,
    arc: &Arc<'a>,
    free: &Outcome<'a>,
    axis: usize,
) -> [Num<'a>; 2] {
    let zero = arc.duration.lift(0.0);
    let Some(walls) = obstacles.iter().map(Obstacle::facing).collect::<Option<Vec<_>>>() else {
        return [f32::NEG_INFINITY, f32::INFINITY].map(|limit| zero.lift(limit));
    };
    let (first, last) = (arc.velocity.0[axis], free.stride.0[axis]);
    let (gain, error) = (arc.acceleration.0[axis] * arc.duration, response.kick.0[axis].abs());
    let [mut low, mut high] = [first.min(last).min(zero), first.max(last).max(zero)];
    for (_, side) in walls.iter().chain(&walls).filter(|(facing, _)| *facing == axis) {
        if *side > 0.0 {
            high = high.max(-low * response.bounce + gain.max(zero) + error);
        } else {
            low = low.min(-high * response.bounce + gain.min(zero) - error);
        }
    }
    [low, high]
}
