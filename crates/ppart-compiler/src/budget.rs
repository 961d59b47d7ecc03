//! Refuses a file whose rates, bursts and sub-emitters multiply to more particles than a frame can hold, or than
//! its project allows.

use ppart_asset::{Cause, Ceilings, EffectPlan, EmitterSettings, Lifespan, steady_room};
use ppart_syntax::{Code, Diagnostics, Role, Span, Tree};

use crate::{Lowered, context::Context, language::Key};

const LOWER_OR_POOL: &str =
    "lower its rate or the counts that lead to it, or give it a fixed pool with `max_particles`";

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
        let Self { max_particles, spawn_rate } = self;
        let most = lifespan(profile).ceiling_at(spawn_rate);
        if most <= max_particles.into() {
            return;
        }
        let message = format!(
            "at {spawn_rate} births a second, {}, and the budget is {max_particles}",
            crowd("this profile", most)
        );
        let help = match most {
            f64::INFINITY => {
                "`forever` and `recycle` set no end to a life; play it from an effect, with a `burst` or a fixed pool \
                 (`max_particles`), and check that"
            }
            _ => "shorten its lifetime, give its real rate with `--rate`, or check the effect that plays it",
        };
        out.report(Code::TooManyParticles, lifetime_span(tree), message, help);
    }

    fn excess(self, plan: &EffectPlan, profiles: &[&Lowered]) -> Option<Excess> {
        let budget = self.max_particles;
        if plan.max_particles.is_some_and(|pool| pool <= budget) {
            return None;
        }
        let lifespans: Vec<Lifespan> = profiles.iter().copied().map(lifespan).collect();
        let mut ceilings = Ceilings::new(plan, &lifespans);
        let (index, total) = first_past(plan, budget, |index| ceilings.alive(index))?;
        let total = plan.max_particles.map_or(total, |pool| total.min(pool.into()));

        let timing = &lifespans[index].timing;
        let is_caused_by = |is_it: &dyn Fn(usize, Cause) -> bool| {
            plan.parts.iter().enumerate().any(|(parent, part)| {
                part.triggers.iter().any(|trigger| trigger.target == index && is_it(parent, trigger.cause))
            })
        };
        let help = if plan.parts[index].settings.spawn_per_distance > 0.0 {
            "its births follow how far the game moves it; give it a fixed pool with `max_particles`"
        } else if ceilings.rate(index).is_infinite() && plan.parts[index].has_ramp() {
            "its rate may grow without end; hold it with `min`, or give it a fixed pool with `max_particles`"
        } else if ceilings.rate(index).is_infinite() {
            "its rate follows a param that may be anything; declare that with a range, as in \
             `param power = 1 in 0..3`, or give it a fixed pool with `max_particles`"
        } else if total.is_infinite() && (timing.recycles || timing.lifetime_max.is_infinite()) {
            "`forever` and `recycle` set no end to a life, even with a `kill`; give it a fixed pool with `max_particles`"
        } else if is_caused_by(&|_, cause| cause == Cause::Collision) {
            "a parent may collide in every tick, unless it has `kill = collided`; give this emitter a fixed pool with `max_particles`"
        } else if is_caused_by(&|parent, cause| cause != Cause::Death && lifespans[parent].timing.recycles) {
            "a parent may be recycled in every tick; give this emitter a fixed pool with `max_particles`"
        } else {
            LOWER_OR_POOL
        };
        let message =
            format!("with this emitter, {}, and the budget is {budget}", crowd("the effect", total));
        Some(Excess { index, message, help })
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

fn lifespan(profile: &Lowered) -> Lifespan {
    Lifespan::of(&profile.program, &profile.facts)
}

fn rounded(count: f64) -> String {
    if count < 1e7 { count.ceil().to_string() } else { format!("{count:.1e}") }
}

fn crowd(subject: &str, most: f64) -> String {
    match most {
        f64::INFINITY => format!("{subject} may pile up particles without end"),
        _ => format!("{subject} may have up to {} particles alive", rounded(most)),
    }
}

/// Reports an effect that is past the budget or the limit. `profiles` has that of each emitter, and `spans` its name.
pub(crate) fn check_effect(
    cx: &mut Context<'_>,
    plan: &EffectPlan,
    profiles: &[&Lowered],
    spans: &[Span],
    budget: Option<Budget>,
) {
    let excess =
        budget.and_then(|budget| budget.excess(plan, profiles)).or_else(|| past_limit(plan, profiles));
    if let Some(Excess { index, message, help }) = excess {
        cx.out.report(Code::TooManyParticles, spans[index], message, help);
    }
}

/// The emitter that takes an effect too far, and what to tell of it.
struct Excess {
    index: usize,
    message: String,
    help: &'static str,
}

/// The limit goes by the estimate, so that it refuses no effect for a worst case that it may never meet.
fn past_limit(plan: &EffectPlan, profiles: &[&Lowered]) -> Option<Excess> {
    if plan.max_particles.is_some() {
        return None;
    }
    let timings: Vec<_> = profiles.iter().map(|profile| profile.facts.timing).collect();
    let (flows, limit) = (plan.flows(&timings), EmitterSettings::DEFAULT_MAX_PARTICLES);
    let peak = |index: usize| {
        let (settings, peak) = (&plan.parts[index].settings, flows[index].peak(&timings[index]));
        if settings.skip_when_full { peak.min(settings.max_particles.into()) } else { peak }
    };
    if let Some((index, total)) = first_past(plan, limit, peak) {
        let total = rounded(total);
        let message = format!(
            "with this emitter, the effect would have about {total} particles alive, and the limit is {limit}"
        );
        return Some(Excess { index, message, help: LOWER_OR_POOL });
    }
    plan.parts.iter().zip(&timings).enumerate().find_map(|(index, (part, timing))| {
        let needed = steady_room(part.settings.spawn_rate, timing.span());
        (needed > limit.into() && !part.settings.skip_when_full).then(|| Excess {
            index,
            message: format!(
                "this emitter's rate times its longest lifetime needs room for {} particles, and the limit is {limit}",
                rounded(needed)
            ),
            help: "lower its rate, write a short stream as a `burst`, or give it a fixed pool with `max_particles`",
        })
    })
}

/// The emitter that takes the sum of the peaks past `most`, and the sum so far.
fn first_past(plan: &EffectPlan, most: u32, mut peak: impl FnMut(usize) -> f64) -> Option<(usize, f64)> {
    let mut total = 0.0;
    plan.step_order.iter().find_map(|&index| {
        total += peak(index);
        (total > most.into()).then_some((index, total))
    })
}
