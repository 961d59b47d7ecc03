//! Takes particles through a tick, and acts on its collisions and kills.

use std::ops::Range;

use ppart_ir::Role;
use ppart_simd::{Simd, Task};

use super::{
    edit::delay,
    kernels::run_pass,
    report::{Reporter, strike_clock},
};
use crate::{
    behavior::TickAge,
    clock::Moment,
    feed::{Feeder, Inputs},
    scratch::Registers,
    step::Context,
    store::{LIFETIME, Store},
};

/// Takes every particle to the timeline's tick, from the one at the clock `start`.
pub(super) fn tick_all(store: &mut Store, context: &mut Context<'_>, start: f64) {
    update(store, context, 0..store.len(), TickAge::Whole);
    settle(store, context, 0..store.len(), start);
}

/// Takes newborns to the tick that the others are at.
pub(super) fn tick_newborns(store: &mut Store, context: &mut Context<'_>, newborns: Range<usize>) {
    // Those that are born on the tick have no way to go.
    let is_early = |&index: &usize| store.birth_time(index) < context.inputs.timeline.tick().clock;
    let on_tick = newborns.clone().rfind(is_early).map_or(newborns.start, |last| last + 1);
    let has_trail = context.inputs.behavior.facts.timing.trail_points > 0;
    update(store, context, if has_trail { newborns.start } else { on_tick }..newborns.end, TickAge::Zero);
    update(store, context, newborns.start..on_tick, TickAge::Part);
    settle(store, context, newborns, f64::NEG_INFINITY);
}

/// Starts every particle's trail where it is now, by taking all its points there.
pub(super) fn start_trails(store: &mut Store, context: &mut Context<'_>) {
    let (inputs, registers) = (context.inputs, &mut context.scratch.registers);
    let (points, moment) =
        (inputs.behavior.facts.timing.trail_points, &Moment { tick: 0, ..*inputs.timeline.tick() });
    for _ in (0..=points).filter(|_| points > 0) {
        let particles = 0..store.len();
        inputs.behavior.isa.dispatch(Update {
            store,
            inputs,
            moment,
            particles,
            age: TickAge::Unmoved,
            registers,
        });
    }
}

fn update(store: &mut Store, context: &mut Context<'_>, particles: Range<usize>, age: TickAge) {
    if !particles.is_empty() {
        let (inputs, registers) = (context.inputs, &mut context.scratch.registers);
        inputs.behavior.isa.dispatch(Update {
            store,
            inputs,
            moment: inputs.timeline.tick(),
            particles,
            age,
            registers,
        });
    }
}

/// Acts on the collisions and kills of a tick that began at `start`, or at each particle's birth if that is later.
fn settle(store: &mut Store, context: &mut Context<'_>, mut particles: Range<usize>, start: f64) {
    let (behavior, tick) = (context.inputs.behavior, context.inputs.timeline.tick());
    if let Some(reporter) = Reporter::new(store, context) {
        reporter.untimed_collisions(particles.clone(), start);
    }
    let fates = behavior.stages.column(Role::Fate);
    while let Some(index) = store.find(&mut particles, fates, Role::KILLED) {
        // A tick's verdict counts from its start, or else from the strike that may have led to it.
        let lifetime = match strike_clock(behavior, store, index, tick) {
            Some(clock) => store.age(index, clock),
            None => store.age(index, start).max(delay(behavior, store, index)).next_down(),
        };
        store.set_number(LIFETIME, index, store.number(LIFETIME, index).min(lifetime));
    }
}

/// Runs the tick's kernels over some particles, and stores their new carried values.
struct Update<'a> {
    store: &'a mut Store,
    inputs: Inputs<'a>,
    moment: &'a Moment,
    particles: Range<usize>,
    age: TickAge,
    registers: &'a mut Registers,
}

impl Task for Update<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Self { store, inputs, moment, particles, age, registers } = self;
        let registers = registers.at_least(inputs.behavior.registers);
        for block in store.blocks(particles) {
            for (update, kernel) in inputs.behavior.tick(age) {
                let feeder = Feeder { inputs, store, moment, at_birth: age == TickAge::Zero };
                let outputs = run_pass(simd, &feeder, (&update.pass, kernel), block.clone(), registers);
                for (&column, output) in update.columns.iter().zip(outputs) {
                    copy_out(simd, &mut store.column_mut(column)[block.clone()], &output.0);
                }
            }
        }
    }
}

/// Fills `lanes` from the start of a register. At this size it is faster than a call to `memcpy`.
#[inline(always)]
fn copy_out<S: Simd>(simd: S, lanes: &mut [u32], register: &[u32]) {
    let (whole, rest) = lanes.split_at_mut(lanes.len() / (4 * S::WIDTH) * (4 * S::WIDTH));
    for (to, from) in whole.chunks_exact_mut(4 * S::WIDTH).zip(register.chunks_exact(4 * S::WIDTH)) {
        let words = [0, 1, 2, 3].map(|vector| simd.load(&from[vector * S::WIDTH..]));
        for (vector, word) in words.into_iter().enumerate() {
            simd.store(&mut to[vector * S::WIDTH..], word);
        }
    }
    if !rest.is_empty() {
        rest.copy_from_slice(&register[whole.len()..][..rest.len()]);
    }
}
