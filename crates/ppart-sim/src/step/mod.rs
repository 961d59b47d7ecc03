//! Takes emitters through a frame. An emitter on its own goes as an effect of one.
//!
//! A [`StepPlan`] skips whatever can have no bearing on the frame's end, and cuts the rest into *stretches*, so that
//! neither time nor memory grows with the length of a step. Every emitter goes through one stretch, parents first, before
//! any starts the next. A [`Stepper`] cuts a stretch into *slices* at the ticks, and hands each slice's runs of births to
//! the emitter's [`Executor`]. While a fixed pool may be full, `pool` takes all the emitters through a stretch together.

mod executor;
mod frame;
mod plan;
mod pool;
pub(crate) mod simple;
mod stepper;

pub(crate) use self::{
    executor::{Context, Executor, Member, Slice},
    frame::take_frame,
    plan::{Ensemble, StepPlan},
    pool::Ledger,
    stepper::Stepper,
};

#[cfg(test)]
mod tests;
