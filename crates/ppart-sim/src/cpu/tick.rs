//! Takes particles through a tick, and acts on its collisions and kills.

use std::ops::Range;

use ppart_ir::Role;
use ppart_simd::{Simd, Task};

use super::{
    edit::delay,
    report::{Reporter, strike_clock},
    world,
};
use crate::{
    clock::Moment,
    feed::{Feeder, Inputs},
    kernels::{Half, TickAge},
    scratch::Registers,
    step::Context,
    store::Store,
};

/// Takes every particle to the timeline's tick, from the one at the clock `start`. Says whether any has met a fate.
#[inline]
pub(super) fn tick_all(store: &mut Store, context: &mut Context<'_>, start: f64) -> bool {
    let Inputs { behavior, timeline, .. } = context.inputs;
    let timing = &behavior.facts.timing;
    let is_quiet = timing.trail_points > 0 && timeline.tick().tick % i64::from(timing.trail_ticks) != 0;
    update(store, context, 0..store.len(), if is_quiet { TickAge::Quiet } else { TickAge::Whole });
    settle(store, context, 0..store.len(), start)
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
        (inputs.behavior.facts.timing.trail_points, &Moment { tick: 0, ..inputs.timeline.tick() });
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

#[inline]
fn update(store: &mut Store, context: &mut Context<'_>, particles: Range<usize>, mut age: TickAge) {
    if !particles.is_empty() {
        if context.inputs.behavior.meets_world() && age != TickAge::Zero {
            world::move_particles(store, context, particles.clone(), age);
            age = TickAge::Unmoved;
        }
        let (inputs, registers) = (context.inputs, &mut context.scratch.registers);
        inputs.behavior.isa.dispatch(Update {
            store,
            inputs,
            moment: &inputs.timeline.tick(),
            particles,
            age,
            registers,
        });
    }
}

/// Acts on the collisions and kills of a tick that began at `start`, or at each particle's birth if that is later. Says
/// whether any particle has been killed or is to be recycled.
#[inline]
fn settle(store: &mut Store, context: &mut Context<'_>, mut particles: Range<usize>, start: f64) -> bool {
    let behavior = context.inputs.behavior;
    if behavior.impact_column.is_none()
        && let Some(reporter) = Reporter::new(store, context)
    {
        reporter.untimed_collisions(particles.clone(), start);
    }
    let mut has_fate = false;
    while let Some(index) = store.find_nonzero(behavior.isa, &mut particles, behavior.fate_column) {
        has_fate = true;
        if behavior.fate_column.is_none_or(|column| store.number(column, index) != Role::KILLED) {
            continue;
        }
        let tick = &context.inputs.timeline.tick();
        // A tick's verdict counts from its start, or else from the strike that may have led to it.
        let lifetime = match strike_clock(behavior, store, index, tick) {
            Some(clock) => store.age(index, clock),
            None => store.age(index, start).max(delay(behavior, store, index)).next_down(),
        };
        store.cut_short(index, lifetime);
    }
    has_fate
}

/// Runs the tick's kernels over some particles, and stores their new carried values.
struct Update<'a> {
    store: &'a mut Store,
    inputs: Inputs<'a>,
    moment: &'a Moment<'a>,
    particles: Range<usize>,
    age: TickAge,
    registers: &'a mut Registers,
}

impl Task for Update<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Self { store, inputs, moment, particles, age, registers } = self;
        let kernels = &inputs.behavior.kernels;
        let halves = kernels.tick(age, store.posture().max(moment.pose.posture()));
        let registers = registers.at_least(kernels.registers);
        for block in store.blocks(particles) {
            for half in &halves {
                let Some(Half { routine, columns }) = half else { continue };
                let feeder = Feeder { inputs, store, moment, at_birth: age == TickAge::Zero };
                feeder.run(simd, routine, block.clone(), registers, |kernel, io| kernel.run(io));
                store.write(simd, columns, block.clone(), &registers[routine.outputs.clone()]);
            }
        }
    }
}
