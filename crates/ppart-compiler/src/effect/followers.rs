//! The values of an emitter that follow the effect's params or the time, and the [`Part`] that it ends up as.

use ppart_asset::{Burst, EmitterSettings, Formula, Param, Part, Trigger};
use ppart_ir::{Range, Value};

use super::{Reader, emitter::Draft, transform::Transform};
use crate::{check::Parts, language::EmitterKey};

/// Each is `None` where it is a constant, which the emitter's settings then hold.
#[derive(Default)]
pub(super) struct Followers {
    pub spawn_rate: Option<Parts>,
    pub burst_counts: Option<Parts>,
    pub gravity: Option<Parts>,
    pub tint: Option<Parts>,
    /// Each param slot with its value.
    pub params: Vec<(usize, Value)>,
}

impl<'a, 's> Reader<'a, 's> {
    pub(super) fn unless_constant(&self, values: Parts) -> Option<Parts> {
        values.iter().any(|&value| self.cx.b.constant(value).is_none()).then_some(values)
    }

    /// What some values are at the start, until a game sets a param.
    pub(super) fn at_first(&self, values: &[Value]) -> Vec<f32> {
        let constants: Option<Vec<f32>> = values.iter().map(|&value| self.cx.b.constant(value)).collect();
        constants.unwrap_or_else(|| {
            let mut numbers: Vec<f32> =
                self.formula(values).evaluate(&self.default_params(), 0.0, &mut Vec::new()).collect();
            numbers.resize(values.len(), 0.0);
            numbers
        })
    }

    /// The highest count of an emitter's bursts, if it has any. It is `u32::MAX` if a param without a range decides.
    pub(super) fn largest_own_burst(&self, draft: &Draft<'a, 's>) -> Option<u32> {
        match &draft.followers.burst_counts {
            Some(counts) => counts.iter().map(|&count| self.cx.b.range(count).high.round() as u32).max(),
            None => draft.settings.bursts.iter().map(|burst| burst.count).max(),
        }
    }

    /// Makes the params that a profile has taken from the effect follow the effect's, unless its block gives them a value.
    pub(super) fn hand_over_params(&mut self, draft: &mut Draft<'a, 's>) {
        let Some(profile) = draft.field(EmitterKey::Profile) else { return };
        self.enter(profile.origin);
        for (id, param) in &draft.borrowed_params {
            if !draft.given_params.iter().any(|given| given.param.slot == param.slot) {
                let value = self.lowering(profile.key).defined_value(*id, profile.expr.span);
                draft.followers.params.extend(
                    (param.slot..).zip(value.iter().flat_map(|value| value.values().iter().copied())),
                );
            }
        }
        if let Some(checked) = draft.profile.as_ref().filter(|_| !draft.borrowed_params.is_empty()) {
            let defaults = Param::defaults(&checked.params).skip(draft.settings.params.len());
            draft.settings.params.extend(defaults);
        }
    }

    /// Gives an emitter that does not loop, and whose rate ends at 0, the `duration` that takes it there.
    pub(super) fn end_with_ramp(&self, Draft { settings, followers, .. }: &mut Draft<'a, 's>) {
        const LONGEST: f32 = 1e6;
        let is_open = !settings.looping
            && settings.duration.is_none()
            && settings.bursts.iter().all(|burst| burst.repeat != Burst::FOREVER);
        let rate = followers.spawn_rate.as_ref().filter(|_| is_open).map(|rate| self.formula(rate));
        let Some(rate) = rate.filter(Formula::follows_time) else { return };
        // With the defaults in place of unknown params, a product with a rate of 0 is known to be 0.
        let ranged = |param: &Param| {
            let (low, high) = param
                .default
                .iter()
                .fold((f32::MAX, f32::MIN), |(low, high), &part| (low.min(part), high.max(part)));
            Param::new(
                &param.name,
                param.slot,
                param.default.clone(),
                param.range.or(Some([low.min(0.0), high.max(1.0)])),
            )
        };
        let params: Vec<Param> = self.scope.params.declared().iter().map(ranged).collect();
        let highest =
            |from, to| rate.ranges(&params, Range::new(from, to)).first().map_or(0.0, |range| range.high);
        let is_over = |time| highest(time, 100.0 * LONGEST) <= 1e-4 * highest(0.0, time).min(1e3);
        if is_over(LONGEST) {
            let (mut before, mut after) = (0.0, LONGEST);
            for _ in 0..48 {
                let middle = f32::midpoint(before, after);
                (before, after) = if is_over(middle) { (before, middle) } else { (middle, after) };
            }
            let bursts = settings
                .bursts
                .iter()
                .map(|burst| burst.at + f64::from(burst.repeat) * burst.every + Burst::MIN_INTERVAL);
            settings.duration = Some(bursts.fold(f64::from(after).max(Burst::MIN_INTERVAL), f64::max));
        }
    }

    /// An emitter, with what its followers come to at first in its settings.
    pub(super) fn part(
        &self,
        name: String,
        mut settings: EmitterSettings,
        placement: Transform,
        followers: &Followers,
        triggers: Vec<Trigger>,
    ) -> Part {
        let at_first = |values: &Option<Parts>| {
            values.iter().flat_map(|values| self.at_first(values)).collect::<Vec<_>>()
        };
        settings
            .bursts
            .iter_mut()
            .zip(at_first(&followers.burst_counts))
            .for_each(|(burst, count)| burst.count = Burst::count_for(count));
        settings.gravity =
            at_first(&followers.gravity).try_into().map_or(settings.gravity, glam::Vec3::from_array);
        settings.tint = at_first(&followers.tint).try_into().unwrap_or(settings.tint);
        let values: Vec<Value> = followers.params.iter().map(|&(_, value)| value).collect();
        for (&(slot, _), number) in followers.params.iter().zip(self.at_first(&values)) {
            settings.params.resize(settings.params.len().max(slot + 1), 0.0);
            settings.params[slot] = number;
        }

        let formula = |values: &Option<Parts>| Some(self.formula(&self.unless_constant(values.clone()?)?));
        let (slots, values): (Vec<usize>, Vec<Value>) = followers
            .params
            .iter()
            .copied()
            .filter(|&(_, value)| self.cx.b.constant(value).is_none())
            .unzip();
        let mut part = Part {
            name,
            settings,
            position: self.formula(&placement.position),
            rotation: placement.rotation,
            stretch: placement.stretch,
            turn: placement.turn.map(|turn| self.formula(&turn.numbers())),
            carries_sprites: !self.is_scene(),
            spawn_rate: followers.spawn_rate.as_ref().map(|rate| self.formula(rate)),
            burst_counts: formula(&followers.burst_counts),
            gravity: formula(&followers.gravity),
            tint: formula(&followers.tint),
            params: if slots.is_empty() { Default::default() } else { (slots, self.formula(&values)) },
            triggers,
        };
        let (params, scratch) = (self.default_params(), &mut Vec::new());
        (part.rotation, part.stretch) = part.turn_at(&params, 0.0, scratch);
        part.settings.spawn_rate = part.rate_with(&params, scratch).unwrap_or(part.settings.spawn_rate);
        part
    }
}
