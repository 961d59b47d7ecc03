//! When things happen. Rates, bursts and triggers go in, and runs of births and ticks come out. It holds no particles.

mod births;
mod bursts;
mod queue;
mod ramp;
mod schedule;
mod stream;
mod timeline;
mod trigger;

pub use timeline::Pace;

pub(crate) use self::{
    births::{Births, Run, RunKind},
    queue::{Arrival, BirthQueue, Source},
    ramp::Ramp,
    schedule::{BirthTimes, MAX_TIME, Schedule},
    timeline::{Moment, Phase, Timeline, first_tick_from, first_where},
    trigger::{IdSource, Link, ParentParticle},
};
