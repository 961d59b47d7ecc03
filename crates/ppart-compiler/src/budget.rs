//! Refuses a file whose rates, bursts and sub-emitters multiply to more particles than a frame can hold, or than
//! its project allows.

use ppart_asset::{EffectPlan, EmitterSettings, Flow};
use ppart_ir::Timing;
use ppart_syntax::{Code, Diagnostics, Role, Span, Tree};

use crate::{Lowered, context::Context, language::Key};

/// The most particles that a project lets one file have alive.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// The most alive at once.
    pub max_particles: u32,
    /// The births a second to assume for a profile that no effect plays.
    pub spawn_rate: f32,
}

impl Budget {
    /// Reports a profile that a looping emitter would take past the budget.
    pub(crate) fn check_profile(self, tree: &Tree<'_>, profile: &Lowered, out: &mut Diagnostics) {
        let (Self { max_particles, spawn_rate }, timing) = (self, &profile.facts.timing);
        let peak =
            lasting_peak(Flow::scheduled(&EmitterSettings::default().spawn_rate(spawn_rate), timing), timing);
        if peak <= max_particles.into() {
            return;
        }
        let message = format!(
            "at {spawn_rate} births a second, {}, and the budget is {max_particles}",
            crowd("this profile", peak)
        );
        let help =
            "shorten its lifetime, give its real rate with `--rate`, or check the effect that plays it";
        out.report(Code::TooManyParticles, lifetime_span(tree), message, help);
    }
}

/// Where a profile sets its longest lifetime, or else its start.
fn lifetime_span(tree: &Tree<'_>) -> Span {
    let last = |key| {
        tree.entries
            .iter()
            .rfind(|entry| entry.role == Role::Key && Key::written(entry.key.text) == Some(key))
    };
    let entry = [Key::Lifetime, Key::LifetimeMax, Key::LifetimeMin].into_iter().find_map(last);
    entry.map_or(Span::default(), |entry| entry.key.span)
}

/// The most alive at once, however long it plays. Unlike the limit, a budget takes no chance on a `kill`.
fn lasting_peak(flow: Flow, timing: &Timing) -> f64 {
    flow.within(timing.lifetime_max.into())
}

fn crowd(subject: &str, peak: f64) -> String {
    match peak {
        f64::INFINITY => format!("{subject} may pile up particles without end, since they live for ever"),
        ..1e6 => format!("{subject} would have about {} particles alive", peak.ceil()),
        _ => format!("{subject} would have about {peak:.1e} particles alive"),
    }
}

/// Reports an effect that is past the budget or the limit. `timings` has that of each emitter, and `spans` its name.
pub(crate) fn check_effect(
    cx: &mut Context<'_>,
    plan: &EffectPlan,
    timings: &[Timing],
    spans: &[Span],
    budget: Option<Budget>,
) {
    let (pool, limit) = (plan.max_particles, EmitterSettings::DEFAULT_MAX_PARTICLES);
    let over_budget = budget
        .map(|budget| budget.max_particles)
        .filter(|&most| pool.is_none_or(|pool| pool > most))
        .and_then(|most| Some((first_past(plan, timings, most, lasting_peak)?, "budget", most)));
    let over_limit =
        || Some((first_past(plan, timings, limit, Flow::peak).filter(|_| pool.is_none())?, "limit", limit));
    if let Some(((index, total), bound, most)) = over_budget.or_else(over_limit) {
        let message = format!("with this emitter, {}, and the {bound} is {most}", crowd("the effect", total));
        let help =
            "lower its rate or the counts that lead to it, or give it a fixed pool with `max_particles`";
        cx.out.report(Code::TooManyParticles, spans[index], message, help);
    }
}

/// The emitter that takes the sum of the peaks past `most`, and the sum so far.
fn first_past(
    plan: &EffectPlan,
    timings: &[Timing],
    most: u32,
    peak: fn(Flow, &Timing) -> f64,
) -> Option<(usize, f64)> {
    let (flows, mut total) = (plan.flows(timings), 0.0);
    plan.step_order.iter().find_map(|&index| {
        let (settings, peak) = (&plan.parts[index].settings, peak(flows[index], &timings[index]));
        total += if settings.skip_when_full { peak.min(settings.max_particles.into()) } else { peak };
        (total > most.into()).then_some((index, total))
    })
}
