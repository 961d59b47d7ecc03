//! Checks what the compiler makes sure of and the simulation takes on trust. A checksum cannot, since anyone can write one.
//!
//! Memory safety does not rest on this: the backends take only verified stages, and check their columns at each run.

use ppart_ir::{Paint, Role, Roots, Timing, verify_formula, world};

use super::{Compiled, Fault};
use crate::{Cause, EffectPlan, EmitterSettings, Formula, Look, Param, Part, Variant, quaternion};

type Verdict = Result<(), Fault>;

/// Far more than any profile carries, and few enough that a particle stays small.
const MAX_COLUMNS: usize = 1024;

fn require(holds: bool, part: &str) -> Verdict {
    if holds { Ok(()) } else { Err(Fault::impossible(part)) }
}

fn are_finite<'a>(numbers: impl IntoIterator<Item = &'a f32>) -> bool {
    numbers.into_iter().all(|number| number.is_finite())
}

/// Checks the plan and each profile's first variant. Any other variant is checked when it is made.
pub(super) fn compiled(Compiled { plan, profiles }: &Compiled) -> Verdict {
    require(
        (1..=EffectPlan::MAX_PARTS).contains(&profiles.len())
            || plan.as_ref().is_some_and(|plan| plan.parts.is_empty()),
        "the number of profiles",
    )?;
    let first_variants = profiles.iter().map(|profile| profile.specialize(profile.facts.features));
    let variants = first_variants.collect::<Result<Vec<_>, _>>()?;
    plan.iter().try_for_each(|plan| effect(plan, &variants))
}

pub(crate) fn variant(Variant { program, facts }: &Variant) -> Verdict {
    let (Roots { carried, probes, sides, .. }, timing) = (program.roots(), &facts.timing);
    let lives = 0.001 <= timing.lifetime_min && timing.lifetime_min <= timing.lifetime_max;
    let ticks = (1.0..=1000.0).contains(&timing.tick_rate) && timing.trail_ticks > 0;
    require(lives && ticks && (0.0..=600.0).contains(&timing.delay_max), "a profile's timing")?;
    require(carried.len().max(probes.len()).max(sides.len()) <= MAX_COLUMNS, "a particle's size")?;
    look(&facts.look, facts.two_d)?;
    let vectors = (sides.len() / 3).checked_sub(timing.trail_points + facts.look.extras.stride() / 3);
    let is_short = timing.trail_points <= Timing::MAX_TRAIL_POINTS;
    require(is_short && sides.len() % 3 == 0 && matches!(vectors, Some(0 | 1)), "a trail")?;
    let has_impacts = carried.iter().any(|carried| carried.role == Role::Impact);
    let world = carried.iter().filter(|carried| matches!(carried.role, Role::World(_)));
    let has_world = |part| {
        carried.iter().any(|carried| {
            carried.role == Role::World(part) && carried.moved.is_some() == world::is_output(part)
        })
    };
    let is_whole = has_impacts && (0..world::PARTS).all(has_world);
    require(world.count() == if is_whole { world::PARTS.into() } else { 0 }, "a collision with the world")?;
    let impact_probes = if has_impacts { Roots::IMPACT_PROBES } else { 0 };
    require(!facts.features.watched || probes.len() >= Roots::FIRST_EXPORT + impact_probes, "an event")?;
    params(&facts.params)
}

fn look(look: &Look, two_d: bool) -> Verdict {
    let axes: &[u8] = match (&look.mesh, look.ribbon) {
        (None, _) if two_d => &[0],
        (Some(_), false) if !two_d => &[3],
        (Some(_), _) => &[],
        (None, true) => &[0, 1],
        (None, false) => &[0, 2],
    };
    let mut samples = look.paint.iter().flat_map(|paint| paint.samples());
    let has_room = axes.contains(&look.extras.axes) && usize::from(look.extras.paint) <= Paint::MAX_HANDED;
    require(has_room && samples.all(|sample| sample.image < look.frames.len()), "a particle's extras")?;
    let cells = look.frames.iter().all(|frame| frame.image < look.images.len() && are_finite(&frame.rect));
    let numbers = look.anchor.iter().chain(look.core.iter().flatten()).chain(&look.emissive).chain([
        &look.core_scale,
        &look.trail,
        &look.intensity,
        &look.soft_depth,
    ]);
    require(cells && look.frames.is_empty() == look.images.is_empty() && are_finite(numbers), "a draw key")
}

fn params(params: &[Param]) -> Verdict {
    let mut slot = 0;
    for param in params {
        let has_range = param.range.is_none_or(|[low, high]| low <= high && are_finite([&low, &high]));
        require(
            param.slot == slot
                && (1..=4).contains(&param.default.len())
                && are_finite(&param.default)
                && has_range,
            "a param",
        )?;
        slot += param.default.len();
    }
    require(slot <= Param::MAX_SLOTS, "the number of params")
}

fn formula(formula: &Formula, outputs: usize) -> Verdict {
    require(
        formula.outputs.len() == outputs && verify_formula(&formula.graph, &formula.outputs).is_ok(),
        "a formula",
    )
}

fn effect(plan: &EffectPlan, variants: &[Variant]) -> Verdict {
    params(&plan.params)?;
    let mut sorted = plan.step_order.clone();
    sorted.sort_unstable();
    require(
        plan.parts.len() == variants.len() && sorted.into_iter().eq(0..variants.len()),
        "the order of the emitters",
    )?;
    for (place, &index) in plan.step_order.iter().enumerate() {
        part(&plan.parts[index], &variants[index], &plan.step_order[place + 1..])?;
    }
    let timings: Vec<_> = variants.iter().map(|variant| variant.facts.timing).collect();
    let peaks = plan
        .flows(&timings)
        .into_iter()
        .zip(&timings)
        .zip(&plan.parts)
        .map(|((flow, timing), part)| flow.peak(timing).min(plan.room(part).into()));
    let peak = peaks.sum::<f64>().min(plan.max_particles.map_or(f64::INFINITY, f64::from));
    require(peak <= EmitterSettings::DEFAULT_MAX_PARTICLES.into(), "the number of particles")
}

/// `later` has the emitters that are stepped after this one.
fn part(part: &Part, Variant { program, facts }: &Variant, later: &[usize]) -> Verdict {
    formula(&part.position, 3)?;
    formula(&part.params.1, part.params.0.len())?;
    let optional = [
        (&part.spawn_rate, 1),
        (&part.turn, Part::TURN_NUMBERS),
        (&part.burst_counts, part.settings.bursts.len()),
        (&part.gravity, 3),
        (&part.tint, 4),
    ];
    optional
        .iter()
        .try_for_each(|(given, outputs)| given.iter().try_for_each(|given| formula(given, *outputs)))?;
    require(part.params.0.iter().all(|&slot| slot < EmitterSettings::MAX_PARAMS), "a param's slot")?;
    require(
        (quaternion::dot(part.rotation, part.rotation) - 1.0).abs() < 0.001
            && are_finite(part.stretch.scale.iter().chain(&part.stretch.skew)),
        "a transform",
    )?;
    require(part.settings.max_particles <= EmitterSettings::DEFAULT_MAX_PARTICLES, "a pool's size")?;
    require(
        part.settings.editable == facts.features.editable
            && part.settings.bounds.is_some() == facts.features.bounded,
        "a setting",
    )?;
    require(facts.features.watched || !part.settings.events && part.triggers.is_empty(), "an event")?;
    let most = f64::from(EmitterSettings::DEFAULT_MAX_PARTICLES);
    for trigger in &part.triggers {
        let rate = if let Cause::Living(rate) = trigger.cause { rate } else { 0.0 };
        let exports = program.roots().probes.len() - Roots::FIRST_EXPORT;
        let numbers = (0.0..=most).contains(&rate)
            && f64::from(trigger.count) <= most
            && trigger.inherit_velocity.is_finite();
        require(
            numbers
                && later.contains(&trigger.target)
                && trigger.params.iter().all(|&(_, export)| export < exports),
            "a trigger",
        )?;
    }
    Ok(())
}
