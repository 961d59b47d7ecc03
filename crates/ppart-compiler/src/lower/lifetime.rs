//! How long a particle lives, and the bounds on that which the simulation needs.

use ppart_ir::{Range, Value};
use ppart_syntax::Code;

use super::held_range;
use crate::{
    check::{Keys, Scope},
    context::Context,
    language::{Key, Variable},
};

/// A particle's lifetime, given the random value that places it in a range, and bounds that it never passes.
pub(super) fn lifetime(cx: &mut Context<'_>, keys: &Keys, drawn: Value, scope: &Scope<'_>) -> (Value, Range) {
    let b = cx.b;
    let [low, high] = held_range(b, keys, Key::LifetimeMin);
    let floor = Key::LifetimeMin.floor().unwrap_or(0.0);
    let (value, bounds) = match keys.given(Key::Lifetime) {
        None => (b.mix(low, high, drawn), Range::new(b.range(low).low, b.range(high).high)),
        Some(given) => {
            let cap = keys.get(Key::LifetimeMax).span.map(|_| keys.number(Key::LifetimeMax));
            let value = b.max(cap.map_or(given[0], |cap| b.min(given[0], cap)), b.float(floor));
            (value, b.range(value))
        }
    };
    let mut bounds = Range::new(bounds.low.max(floor), bounds.high);
    if let Some(size) = scope.surroundings.largest_burst.filter(|_| !bounds.high.is_finite()) {
        let size = size.max(1) as f32;
        let in_burst = scope.inputs.iter().filter_map(|(input, parts)| match input {
            Variable::BurstIndex => Some((parts[0], Range::new(0.0, size - 1.0))),
            Variable::BurstCount => Some((parts[0], Range::new(1.0, size))),
            _ => None,
        });
        bounds.high = b.range_given(value, &in_burst.collect::<Vec<_>>()).high.max(bounds.low);
    }
    let culprits = [Key::LifetimeMax, Key::Lifetime, Key::LifetimeMin].map(|key| keys.get(key));
    let is_forever = scope.inputs.has_forever() && keys.given(Key::Lifetime).is_some();
    if !bounds.high.is_finite() && !is_forever && culprits.iter().all(|setting| !setting.broken) {
        let unbounded = culprits
            .iter()
            .filter(|setting| setting.parts.iter().any(|&part| !b.range(part).high.is_finite()));
        let span = unbounded.filter_map(|setting| setting.span).next().unwrap_or_default();
        let help = "cap it with a constant `lifetime_max` beside `lifetime`, or declare the param with a range: `param name = 1 in 0..3`";
        cx.out.report(
            Code::UnboundedLifetime,
            span,
            "the longest lifetime cannot be worked out from this",
            help,
        );
    }
    let is_plain_range = keys.given(Key::Lifetime).is_none() && b.constant(high).is_some();
    // A game may set a param outside its declared range.
    (if is_plain_range { value } else { b.clamp(value, bounds.low, bounds.high) }, bounds)
}
