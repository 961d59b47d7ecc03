//! Puts off the steps of an emitter or an effect that nobody sees.
//!
//! Particles do not depend on how time is cut into steps, and one long step costs much less than many short ones. So
//! while nothing but its place is changed, unseen frames only note their time and that place.

use crate::{
    behavior::Behavior,
    clock::{Phase, Ramp},
    emitter::Emitter,
    path::{Motion, Place, Waypoint},
    store::{LIFETIME, Store},
};

/// The most seconds that are put off. Making up for those costs about as much as a few frames that are seen.
const LONGEST: f64 = 2.0;

/// The same where every tick on the way has to be computed.
const LONGEST_TICKED: f64 = 0.06;

/// More seconds than the rounding of a lifetime.
const MARGIN: f64 = 1e-3;

/// The longest step that is put off.
const LONGEST_STEP: f64 = 0.25;

const MOST_WAYPOINTS: usize = 128;

/// Steps that have been put off. It is closed unless the last step was an unseen one.
#[derive(Debug, Default, educe::Educe)]
#[educe(Clone)]
pub(crate) struct Backlog {
    open: Option<Open>,
    /// Where it opened and where each step has ended, once any has moved.
    waypoints: Vec<Waypoint>,
}

#[derive(Clone, Copy, Debug)]
struct Open {
    /// The time at which it opened, and the one that its steps lead to.
    start: f64,
    time: f64,
    /// The length of the last step that had any, or zero.
    dt: f64,
    /// The time at which they have to be taken.
    deadline: f64,
    can_move: bool,
}

/// The steps of a backlog, as one.
pub(crate) struct LongStep {
    pub time: f64,
    pub last_dt: f64,
    pub waypoints: Vec<Waypoint>,
    /// Where the game has put the emitter for the step after it.
    destination: Place,
}

impl Backlog {
    /// Opens it for some emitters that play together, and have just taken an unseen frame that ended at `time`. It stays closed
    /// if the game could tell: it hears of their events, they need its query, or they may be about to finish.
    pub fn open<'e>(
        &mut self,
        emitters: impl Iterator<Item = &'e Emitter> + Clone,
        time: f64,
        phase: Phase,
        has_moved: bool,
    ) {
        let needs_ticks = |behavior: &Behavior| behavior.is_ticked() && behavior.tick_memory.is_infinite();
        let is_ticked = emitters.clone().any(|emitter| needs_ticks(emitter.behavior()));
        // The first move of all may make particles again, with a velocity to inherit.
        let counts_distance =
            emitters.clone().any(|emitter| emitter.state.births.ramp().is_some_and(Ramp::counts_distance));
        let can_move = !is_ticked && !counts_distance && time > 0.0;
        let (horizon, mut deadline) = (time + if is_ticked { LONGEST_TICKED } else { LONGEST }, time);
        for emitter in emitters.filter(|emitter| emitter.settings().active) {
            let can_wait = emitter.particles.can_go_unseen()
                && !emitter.settings().events
                && !emitter.behavior().meets_world();
            if !can_wait
                || has_moved && !can_move
                || emitter.state.check_time(horizon + LONGEST_STEP, false).is_err()
            {
                return;
            } else if deadline < horizon {
                deadline = deadline.max(busy_until(emitter, horizon));
            }
        }
        let deadline = if phase == Phase::Finished { horizon } else { deadline.min(horizon) };
        self.open = (deadline > time).then_some(Open { start: time, time, dt: 0.0, deadline, can_move });
    }

    #[inline]
    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    /// The time that its steps lead to, if it is open.
    #[inline]
    pub fn time(&self) -> Option<f64> {
        self.open.as_ref().map(|open| open.time)
    }

    /// Adds a step that ends where `motion` does, if it can, and says whether it did.
    #[inline]
    pub fn add(&mut self, dt: f64, motion: &Motion) -> bool {
        let Some(open) = self.open.as_mut().filter(|_| dt <= LONGEST_STEP) else { return false };
        let moves = motion.to() != self.waypoints.last().map_or(motion.from(), |last| &last.place);
        if moves && (dt == 0.0 || !open.can_move) {
            return false;
        } else if dt == 0.0 {
            return true;
        }
        if moves && self.waypoints.is_empty() {
            self.waypoints.reserve_exact(MOST_WAYPOINTS);
            let times = [open.start].into_iter().chain((open.time > open.start).then_some(open.time));
            self.waypoints.extend(times.map(|time| Waypoint { time, place: *motion.from() }));
        }
        open.time += dt;
        open.dt = dt;
        if !self.waypoints.is_empty() {
            self.waypoints.push(Waypoint { time: open.time, place: *motion.to() });
        }
        true
    }

    /// Whether it is open, and has room for another step.
    #[inline]
    pub fn can_wait(&self) -> bool {
        self.open.as_ref().is_some_and(|open| open.time < open.deadline)
            && self.waypoints.len() < MOST_WAYPOINTS
    }

    /// Closes it, and forgets its steps.
    pub fn clear(&mut self) {
        self.open = None;
        self.waypoints.clear();
    }

    /// Closes it, and gives any steps that it had. `motion` then ends where they do, until they are [given back](Self::give_back).
    pub fn take(&mut self, motion: &mut Motion) -> Option<LongStep> {
        let Open { time, dt, .. } = self.open.take().filter(|open| open.dt > 0.0)?;
        let destination = *motion.to();
        motion.end_at(self.waypoints.last().map_or(*motion.from(), |last| last.place));
        Some(LongStep { time, last_dt: dt, waypoints: std::mem::take(&mut self.waypoints), destination })
    }

    /// Keeps the memory of a step that has been taken, and sends `motion` where it was going. Says whether that is a move.
    pub fn give_back(&mut self, step: LongStep, motion: &mut Motion) -> bool {
        self.waypoints = step.waypoints;
        self.waypoints.clear();
        motion.end_at(step.destination);
        motion.has_moved()
    }
}

/// A time before which an emitter is sure to have particles or births to come. It need not look past `horizon`.
fn busy_until(Emitter { state, particles, .. }: &Emitter, horizon: f64) -> f64 {
    let ((_, vanishes), head_start) = (state.goal(horizon), state.timeline.head_start());
    if vanishes {
        return f64::NEG_INFINITY;
    } else if state.settings.looping && !state.births.is_stopped() {
        return horizon;
    }
    let next_birth = Some(state.births.upcoming(head_start)).filter(|clock| clock.is_finite());
    let store = particles.cpu().filter(|_| !state.behavior.may_die_young()).map(|cpu| cpu.store());
    let clocks = next_birth.into_iter().chain(store.map(last_death));
    clocks.fold(f64::NEG_INFINITY, f64::max) - head_start - MARGIN
}

/// The clock at which the last of the live particles expires.
fn last_death(store: &Store) -> f64 {
    let deaths =
        (0..store.len()).map(|index| store.birth_time(index) + f64::from(store.number(LIFETIME, index)));
    deaths.fold(f64::NEG_INFINITY, f64::max)
}
