//! Refuses an effect whose rates, bursts and sub-emitters multiply to more particles than a frame can hold.

use ppart_asset::EmitterSettings;
use ppart_syntax::{Code, Span};

use super::LoweredEffect;
use crate::context::Context;

/// `spans` has the name of each emitter.
pub(super) fn check(cx: &mut Context<'_>, effect: &LoweredEffect, spans: &[Span]) {
    let plan = &effect.plan;
    if plan.max_particles.is_some() || cx.out.errors() > 0 {
        return;
    }
    let timings: Vec<_> = effect.profiles.iter().map(|(_, lowered)| lowered.facts.timing).collect();
    let (flows, limit) = (plan.flows(&timings), EmitterSettings::DEFAULT_MAX_PARTICLES);
    let mut total = 0.0;
    for &index in &plan.step_order {
        let (settings, peak) = (&plan.parts[index].settings, flows[index].peak(&timings[index]));
        total += if settings.skip_when_full { peak.min(settings.max_particles.into()) } else { peak };
        if total > f64::from(limit) {
            let message = format!(
                "with this emitter, the effect would have about {total:.1e} particles alive, and the limit is {limit}"
            );
            let help =
                "lower its rate or the counts that lead to it, or give it a fixed pool with `max_particles`";
            return cx.out.report(Code::TooManyParticles, spans[index], message, help);
        }
    }
}
