//! Follows a particle through one tick, and bounces it where and when it meets a collider.

use super::{
    algebra::{Num, Vector},
    obstacles::{Obstacle, Surface},
};

/// The most contacts in one tick, which is enough for the corner of a room. A particle waits at any further one for the next.
const MAX_CONTACTS: usize = 3;

/// A path under a constant acceleration.
#[derive(Clone, Copy)]
pub(super) struct Arc<'a> {
    pub start: Vector<'a>,
    pub velocity: Vector<'a>,
    pub acceleration: Vector<'a>,
    pub duration: Num<'a>,
}

impl<'a> Arc<'a> {
    fn chord(&self, time: Num<'a>) -> Vector<'a> {
        (self.velocity + self.acceleration * (time * 0.5)) * time
    }

    /// What is left of it after some time.
    pub fn after(&self, time: Num<'a>) -> Self {
        Self {
            start: self.start + self.chord(time),
            velocity: self.velocity + self.acceleration * time,
            duration: self.duration - time,
            ..*self
        }
    }

    /// When it meets a surface that it starts to `rise` from at this speed, or its duration if it does not.
    fn time_to(&self, surface: &Surface<'a>, rise: Num<'a>) -> Num<'a> {
        let (height, lift) = (surface.height.max(rise.lift(0.0)), surface.normal.dot(self.acceleration));
        let squared = rise * rise - lift * height * 2.0;
        let (speed, is_falling) = (squared.root(), rise.is_negative());
        // Each form of the root keeps its digits on its own side.
        let time = is_falling.pick(height * 2.0, speed + rise) / is_falling.pick(speed - rise, -lift);
        ((is_falling & !squared.is_negative()) | lift.is_negative())
            .pick(time.min(self.duration), self.duration)
    }
}

/// How a particle responds to a contact.
pub(super) struct Response<'a> {
    pub bounce: Num<'a>,
    /// What is left of the velocity along a surface.
    pub grip: Num<'a>,
    /// The velocity that `accel` gave it at the start of the tick, in place of all through it.
    pub kick: Vector<'a>,
    /// A rebound that is slower than this would be over within a tick, so the particle rests.
    pub press: Vector<'a>,
    /// Whether it touched a collider in the tick before.
    pub was_touching: Num<'a>,
}

/// The contact that counts as a tick's collision: the first that is more than resting or sliding.
#[derive(Clone, Copy)]
pub(super) struct Strike<'a> {
    pub happened: Num<'a>,
    /// How much of the arc's duration has passed.
    pub time: Num<'a>,
    pub position: Vector<'a>,
    pub normal: Vector<'a>,
    pub before: Vector<'a>,
    pub after: Vector<'a>,
    /// Which of the obstacles it is.
    pub index: Num<'a>,
}

/// What a tick came to.
pub(super) struct Sweep<'a> {
    /// The path since the last contact, as far as the particle gets along it.
    pub last: Arc<'a>,
    pub touched: Num<'a>,
    /// Whether a surface holds it up.
    pub is_held: Num<'a>,
    pub strike: Strike<'a>,
}

/// The first surface that an arc meets.
struct Hit<'a> {
    time: Num<'a>,
    surface: Surface<'a>,
    index: Num<'a>,
}

/// A speed below `rounding` must not make a particle meet a surface that it goes along. If it `has_touched` one in this tick, it is
/// taken to leave that much faster than it does.
fn first_hit<'a>(obstacles: &[Obstacle<'a>], arc: &Arc<'a>, rounding: Num<'a>, has_touched: bool) -> Hit<'a> {
    let hits = (0_u16..).zip(obstacles).map(|(index, obstacle)| {
        let surface = obstacle.surface(arc.start, Some(arc.chord(arc.duration)));
        let (rise, slack) = (surface.normal.dot(arc.velocity), rounding * surface.normal.longest());
        let rise = match obstacle.facing() {
            _ if has_touched => rise + slack,
            Some(_) => rise,
            None => rise.abs().less(slack).pick(rise.lift(0.0), rise),
        };
        let time = arc.time_to(&surface, rise);
        Hit { time, surface, index: time.lift(index.into()) }
    });
    let earlier = |first: Hit<'a>, other: Hit<'a>| {
        let is_sooner = other.time.less(first.time);
        Hit {
            time: first.time.min(other.time),
            surface: other.surface.or(is_sooner, first.surface),
            index: is_sooner.pick(other.index, first.index),
        }
    };
    hits.reduce(earlier).expect("a sweep has an obstacle")
}

impl<'a> Response<'a> {
    /// The arc that leaves a surface, given the `arrival` at it in a tick's `free` flight. Also says whether it is held.
    fn rebound(&self, arrival: &Arc<'a>, free: &Arc<'a>, surface: &Surface<'a>) -> (Arc<'a>, Num<'a>) {
        let [zero, half, one] = [0.0, 0.5, 1.0].map(|number| self.bounce.lift(number));
        let speed = -surface.normal.dot(arrival.velocity);
        let rests = (self.bounce.min(one) * speed).at_most(-surface.normal.dot(self.press));
        // A kick makes it too fast early in the tick, and too slow late. It is the true speed that bounces.
        let error = surface.normal.dot(self.kick) * (half - arrival.duration / free.duration);
        let rise = rests.pick(zero, (self.bounce * speed - (one + self.bounce) * error).max(zero));
        let lift = surface.normal.dot(free.acceleration);
        let is_held = rests & lift.is_negative();
        let along = (arrival.velocity + surface.outward * speed) * self.grip;
        let pull = free.acceleration - surface.outward * lift;
        // Friction weakens a pull that speeds the particle up. Weakening one that slows it would let it climb too high.
        let sliding = pull * pull.dot(along).is_negative().pick(one, self.grip);
        let arc = Arc {
            start: arrival.start - surface.outward * surface.height.min(zero),
            velocity: along + surface.outward * rise,
            acceleration: is_held.pick_vector(sliding, free.acceleration),
            duration: arrival.duration,
        };
        (arc, is_held)
    }

    /// Takes a particle along its `free` flight, as far as the obstacles let it.
    pub fn sweep(&self, obstacles: &[Obstacle<'a>], free: Arc<'a>) -> Sweep<'a> {
        let never = free.duration.never();
        let rounding = (free.velocity.longest() + free.acceleration.longest() * free.duration) * 1e-5;
        let (mut arc, mut touched, mut is_held) = (free, never, never);
        let (mut strike, mut resting_on) = (None::<Strike<'a>>, None::<(Surface<'a>, Num<'a>)>);
        for contact in 0..obstacles.len().min(MAX_CONTACTS) {
            let Hit { time, surface, index } = first_hit(obstacles, &arc, rounding, contact > 0);
            let (is_hit, arrival) = (time.less(arc.duration), arc.after(time));
            let (mut rebound, holds) = self.rebound(&arrival, &free, &surface);
            if let Some((floor, was_resting)) = resting_on {
                rebound = along_crease(rebound, (&surface, holds), (&floor, was_resting));
            }
            resting_on = Some((
                surface,
                surface.normal.dot(rebound.velocity).at_most(rounding * surface.normal.longest()),
            ));

            let is_hard =
                (surface.normal.dot(self.press).abs() * 2.0).less(-surface.normal.dot(arrival.velocity));
            let this = Strike {
                happened: is_hit & (is_hard | !(self.was_touching | touched)),
                time: free.duration - arrival.duration,
                position: rebound.start,
                normal: surface.normal,
                before: arrival.velocity,
                after: rebound.velocity,
                index,
            };
            strike = Some(strike.map_or(this, |earlier| earlier.or(this)));
            // With one obstacle, nothing reads the arc of a particle that did not touch it.
            let is_changed = if obstacles.len() == 1 { !never } else { is_hit };
            arc = Arc {
                start: is_changed.pick_vector(rebound.start, arc.start),
                velocity: is_changed.pick_vector(rebound.velocity, arc.velocity),
                acceleration: is_changed.pick_vector(rebound.acceleration, arc.acceleration),
                duration: is_changed.pick(rebound.duration, arc.duration),
            };
            is_held = is_held | (is_hit & holds);
            if contact == 0 {
                touched = is_hit;
            }
        }
        if obstacles.len() > 1 {
            arc.duration = first_hit(obstacles, &arc, rounding, true).time;
        }
        // Nothing happens without a first contact. Saying so lets a backend skip all that follows from one.
        let mut strike = strike.expect("a sweep has an obstacle");
        if obstacles.len() > 1 {
            (strike.happened, is_held) = (touched & strike.happened, touched & is_held);
        }
        Sweep { last: arc, touched, is_held, strike }
    }
}

/// An arc that leaves a wall, kept from going into the floor if it was resting on that. The wall may hold it too.
fn along_crease<'a>(
    arc: Arc<'a>,
    (wall, holds): (&Surface<'a>, Num<'a>),
    (floor, was_resting): (&Surface<'a>, Num<'a>),
) -> Arc<'a> {
    let (outward, exists) = floor.outward_along(wall);
    let (rise, lift) = (floor.normal.dot(arc.velocity), floor.normal.dot(arc.acceleration));
    let sinks = was_resting & exists & (rise + lift * arc.duration * 0.5).is_negative();
    let zero = rise.lift(0.0);
    Arc {
        velocity: arc.velocity - outward * sinks.pick(rise, zero),
        acceleration: arc.acceleration - holds.pick_vector(outward, floor.outward) * sinks.pick(lift, zero),
        ..arc
    }
}

impl<'a> Strike<'a> {
    /// This one if it happened, and otherwise a later one.
    pub fn or(self, later: Self) -> Self {
        let vector = |own, other| self.happened.pick_vector(own, other);
        Self {
            happened: self.happened | later.happened,
            time: self.happened.pick(self.time, later.time),
            position: vector(self.position, later.position),
            normal: vector(self.normal, later.normal),
            before: vector(self.before, later.before),
            after: vector(self.after, later.after),
            index: self.happened.pick(self.index, later.index),
        }
    }
}
