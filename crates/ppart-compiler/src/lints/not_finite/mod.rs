//! A value that becomes infinite or NaN hides its particle, often for just one frame, which shows as a flicker.
//!
//! Ranges clear most operations at once. They cannot see that two values are related or that an `if` guards one, so for
//! the rest `search` looks for a particle that really has the fault, and only that is reported.

mod search;
mod trial;

use ppart_syntax::Code;

use self::trial::{Trial, Witness};
use crate::{
    check::{Risk, Site},
    context::Context,
    survey::Survey,
};

pub(super) fn check(cx: &mut Context<'_>, survey: &Survey<'_>) {
    let mut suspects =
        survey.marks.sites.iter().filter(|site| !survey.range(site.result).is_finite()).peekable();
    if suspects.peek().is_none() {
        return;
    }
    let (mut trial, mut reported) = (Trial::new(survey), None);
    for site in suspects {
        // The parts of a vector come one after another.
        if reported != Some(site.span)
            && let Some(witness) = search::find(&mut trial, site)
        {
            report(cx, site, witness);
            reported = Some(site.span);
        }
    }
}

fn report(cx: &mut Context<'_>, site: &Site, Witness { critical, result, age }: Witness) {
    let operand = cx.quote(site.critical_span);
    let (cause, help) = match site.risk {
        Risk::Division => {
            ("0".into(), format!("keep it away from 0, as in `max({operand}, 0.001)`, or guard it with `if`"))
        }
        Risk::Power if critical < 0.0 && result.is_nan() => (
            "negative".into(),
            format!("a negative number has only whole powers; raise `abs({operand})` or `max({operand}, 0)`"),
        ),
        Risk::Power if critical == 0.0 => {
            ("0".into(), format!("a negative power divides; raise `max({operand}, 0.001)`"))
        }
        Risk::Logarithm => (
            if critical < 0.0 { "negative" } else { "0" }.into(),
            format!("write `log(max({operand}, 0.001))`"),
        ),
        Risk::Power | Risk::Exponential => {
            (format!("{critical:.0}"), "the result is then too large; cap it with `min`".into())
        }
    };
    let when = match age {
        None => String::new(),
        Some(0.0) => " at birth".into(),
        Some(1.0) => " at death".into(),
        Some(age) => format!(" when `t` is about {age:.2}"),
    };
    let outcome = if result.is_nan() { "NaN" } else { "infinite" };
    let message = format!("`{operand}` can be {cause}{when}, which makes this {outcome}");
    cx.out.report(Code::NotFinite, site.span, message, help);
}
