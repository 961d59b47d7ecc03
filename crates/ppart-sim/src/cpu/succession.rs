//! Gives live particles the columns of the code that a reload has brought.

use ppart_ir::{Axis, BLOCK, BirthInput, Posture, Role};

use super::{
    edit::is_removed,
    tick::{start_trails, tick_newborns},
};
use crate::{
    feed::{self, BirthContext},
    reload::Succession,
    step::Context,
    store::{LIFETIME, Newborn, Store},
};

/// Fills the kernel columns of `store`, which has the particles of `old` in the same order.
pub(super) fn fill(store: &mut Store, old: &Store, succession: &Succession, context: &mut Context<'_>) {
    let (behavior, before) = (context.inputs.behavior, &*succession.old);
    if succession.columns.contains(&None) {
        compute(store, old, succession, context, false);
        // A later cycle reads what it has kept from the first.
        if behavior.facts.timing.recycles {
            compute(store, old, succession, context, true);
        }
    }
    for (column, source) in succession.columns.iter().enumerate() {
        if let Some(source) = *source {
            store.column_mut(column)[..old.len()].copy_from_slice(&old.table().column(source)[..old.len()]);
        }
    }
    let is_killed =
        |index| before.stages.column(Role::Fate).is_some_and(|fate| old.number(fate, index) == Role::KILLED);
    for index in (0..old.len()).filter(|&index| is_killed(index) || is_removed(old, index)) {
        store.cut_short(index, old.number(LIFETIME, index));
    }
    if succession.flies_again {
        tick_newborns(store, context, 0..old.len());
    }
    if succession.flies_again || succession.starts_trails {
        start_trails(store, context);
    }
}

/// Runs the birth kernel again for every particle, in its first cycle or in its `present` one.
fn compute(
    store: &mut Store,
    old: &Store,
    succession: &Succession,
    context: &mut Context<'_>,
    present: bool,
) {
    let (inputs, before) = (context.inputs, &*succession.old);
    let behavior = inputs.behavior;
    let velocity = Axis::ALL.map(|axis| before.stages.column_of_input(BirthInput::Velocity(axis)));
    // The params that parents chose, as the new slot of each and its old column.
    let chosen: Vec<(u16, usize)> = (behavior.facts.params.iter())
        .filter_map(|param| Some((param, before.facts.params.iter().find(|known| known.name == param.name)?)))
        .flat_map(|(param, known)| {
            (param.slot..).zip(known.slot..).take(param.default.len().min(known.default.len()))
        })
        .filter_map(|(slot, known)| {
            Some((slot as u16, before.stages.column_of_input(BirthInput::Param(known as u16))?))
        })
        .collect();

    for block in (0..old.len()).step_by(BLOCK).map(|first| first..old.len().min(first + BLOCK)) {
        let of = |index| chosen.iter().map(move |&(slot, column)| (slot, old.number(column, index)));
        let queued_params: Vec<(u16, f32)> = block.clone().flat_map(of).collect();
        let newborns = block.clone().enumerate().map(|(lane, index)| {
            let born = old.newborn(index);
            Newborn {
                velocity: velocity.map(|column| column.map_or(0.0, |column| old.number(column, index))),
                params: (lane * chosen.len(), (lane + 1) * chosen.len()),
                cycle: if present { born.cycle } else { 0 },
                reborn: present.then_some(index),
                ..born
            }
        });
        let newborns: Vec<Newborn> = newborns.collect();
        let outputs = feed::births(
            BirthContext {
                inputs,
                store,
                budget: context.births.schedule().budget,
                queued_params: &queued_params,
            },
            newborns.iter().map(Newborn::birth),
            Posture::Stretched,
            context.scratch.registers.at_least(behavior.kernels.registers),
        );
        for (column, register) in outputs.iter().enumerate() {
            store.column_mut(column)[block.clone()].copy_from_slice(&register.0[..block.len()]);
        }
    }
}
