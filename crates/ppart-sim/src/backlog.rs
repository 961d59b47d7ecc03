//! Puts off the steps of an emitter or an effect that nobody sees.
//!
//! Particles do not depend on how time is cut into steps, and one long step costs much less than many short ones. So
//! while nothing is changed, unseen frames only add up their time.

use crate::{
    behavior::Behavior,
    clock::Phase,
    emitter::Emitter,
    store::{LIFETIME, Store},
};

/// The most seconds that are put off. Making up for those costs about as much as a few frames that are seen.
const LONGEST: f64 = 2.0;

/// The same where every tick on the way has to be computed.
const LONGEST_TICKED: f64 = 0.06;

/// More seconds than the rounding of a lifetime.
const MARGIN: f64 = 1e-3;

/// Steps that have been put off.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Backlog {
    /// The time that they lead to.
    pub time: f64,
    /// The length of the last one that had any, or zero.
    pub dt: f64,
    /// The time at which they have to be taken.
    deadline: f64,
}

impl Backlog {
    /// An empty one for some emitters that play together, and have just stood still through a frame that ended at `time`.
    /// There is none if the game could tell: it hears of their events, or they may be about to finish.
    pub fn open<'e>(
        emitters: impl Iterator<Item = &'e Emitter> + Clone,
        time: f64,
        phase: Phase,
    ) -> Option<Self> {
        let needs_ticks = |behavior: &Behavior| behavior.is_ticked() && behavior.tick_memory.is_infinite();
        let is_ticked = emitters.clone().any(|emitter| needs_ticks(emitter.behavior()));
        let (horizon, mut deadline) = (time + if is_ticked { LONGEST_TICKED } else { LONGEST }, time);
        for emitter in emitters.filter(|emitter| emitter.settings().active) {
            let can_wait = emitter.particles.can_go_unseen() && !emitter.settings().events;
            emitter.state.check_time(horizon, false).ok().filter(|()| can_wait)?;
            if deadline < horizon {
                deadline = deadline.max(busy_until(emitter, horizon));
            }
        }
        let deadline = if phase == Phase::Finished { horizon } else { deadline.min(horizon) };
        (deadline > time).then_some(Self { time, dt: 0.0, deadline })
    }

    /// Adds a step, unless that reaches the deadline, and says whether it did.
    #[inline]
    pub fn add(&mut self, dt: f64) -> bool {
        let can_wait = self.time + dt < self.deadline;
        if can_wait && dt > 0.0 {
            (self.time, self.dt) = (self.time + dt, dt);
        }
        can_wait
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
