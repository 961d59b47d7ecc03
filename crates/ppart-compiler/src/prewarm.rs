//! Refuses an effect whose prewarming is more work than the simulation does in one call, so that it could never start.

use ppart_asset::{
    EffectPlan,
    replay::{self, Load, Replay},
};
use ppart_syntax::{Code, Span};

use crate::{Lowered, context::Context};

/// Reports an effect whose first frame would be refused. `profiles` has that of each emitter, and `spans` its name.
pub(crate) fn check(cx: &mut Context<'_>, plan: &EffectPlan, profiles: &[&Lowered], spans: &[Span]) {
    let active: Vec<usize> =
        (0..plan.parts.len()).filter(|&index| plan.parts[index].settings.active).collect();
    if !active.iter().any(|&index| plan.parts[index].settings.prewarm) {
        return;
    }
    let flows = plan.flows(&profiles.iter().map(|profile| profile.facts.timing).collect::<Vec<_>>());
    let children = replay::lookbacks_of_children(plan, |index| replay::memory(&profiles[index].facts));
    let load = |&index: &usize| {
        let (part, Lowered { program, facts, .. }) = (&plan.parts[index], profiles[index]);
        let stages = facts.stages(program).expect("lowering builds valid IR");
        Load {
            settings: &part.settings,
            facts,
            flow: flows[index],
            tick_operations: replay::tick_operations(&stages),
            triggers: part.triggers.iter().filter(|trigger| trigger.count > 0).count(),
            lookback: replay::memory(facts) + children[index],
            head_start: replay::head_start(&part.settings, &facts.timing, children[index]),
            upkeep: Load::CPU_UPKEEP,
            progress: None,
        }
    };
    let loads: Vec<Load<'_>> = active.iter().map(load).collect();
    let births = |load: &Load<'_>| f64::from(load.settings.spawn_rate) * load.head_start;
    if let Some(index) = loads.iter().position(|load| births(load) > replay::MAX_BIRTHS) {
        let message = format!(
            "the effect cannot start, because prewarming this emitter takes {:.1e} births, and the limit is {:.1e}",
            births(&loads[index]),
            replay::MAX_BIRTHS
        );
        cx.out.report(
            Code::TooMuchToPrewarm,
            spans[active[index]],
            message,
            "lower its rate, or do without `prewarm`",
        );
        return;
    }
    let replay = Replay::new(0.0, plan.max_particles, plan.parts.len(), loads.iter().copied());
    let Err(excess) = replay.admit(true, loads.iter().copied()) else { return };

    let message = format!(
        "the effect cannot start, because prewarming it for {:.0} s is {:.1} times the work that one frame may take; \
         this emitter has the largest share",
        excess.seconds,
        (excess.factor * 10.0).ceil() / 10.0
    );
    let help = match loads[excess.heaviest].tick_operations {
        Some(_) => "shorten its lifetime, lower its rate or its `tick_rate`, or do without `prewarm`",
        None => "shorten the effect's longest lifetime, lower this emitter's rate, or do without `prewarm`",
    };
    cx.out.report(Code::TooMuchToPrewarm, spans[active[excess.heaviest]], message, help);
}
