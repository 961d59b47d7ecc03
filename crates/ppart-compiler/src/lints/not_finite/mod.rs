//! A value that becomes infinite or NaN hides its particle, often for just one frame, which shows as a flicker.
//!
//! Ranges clear most operations at once. They cannot see that two values are related or that an `if` guards one, so for
//! the rest `search` looks for a particle that really has the fault, and only that is reported.

mod search;
mod trial;

use ppart_syntax::Code;

use self::trial::{Trial, Witness};
use crate::{
    analysis::Analysis,
    check::{Risk, Site},
    context::Context,
};

pub(super) fn check(cx: &mut Context<'_>, analysis: &Analysis<'_>) {
    let mut suspects =
        analysis.marks.sites.iter().filter(|site| !analysis.range(site.result).is_finite()).peekable();
    if suspects.peek().is_none() {
        return;
    }
    let (mut trial, mut reported) = (Trial::new(analysis), None);
    for site in suspects {
        // The parts of a vector come one after another.
        if reported != Some(site.span)
            && let Some(witness) = search::find(&mut trial, site)
        {
            // Ranges leave a little room for rounding.
            let range = analysis.range(site.critical);
            report(cx, site, range.low < -1e-3 * range.magnitude().min(1.0), witness);
            reported = Some(site.span);
        }
    }
}

fn report(
    cx: &mut Context<'_>,
    site: &Site,
    may_be_negative: bool,
    Witness { critical, result, age }: Witness,
) {
    if site.is_borrowed {
        let (cause, help) = match site.risk {
            Risk::Division => (
                "a divisor can be 0",
                "keep it away from 0 there, as in `max(…, 0.001)`, or change the arguments",
            ),
            Risk::Logarithm => (
                "a logarithm can be taken of 0 or less",
                "write `log(max(…, 0.001))` there, or change the arguments",
            ),
            Risk::Power | Risk::Exponential => (
                "a power can be infinite or NaN",
                "hold its base with `max` or `min` there, or change the arguments",
            ),
        };
        return cx.out.report(
            Code::NotFinite,
            site.span,
            format!("inside this, {cause}, which hides the particle"),
            help,
        );
    }
    let quoted = cx.quote(site.critical_span);
    let bare = quoted
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'))
        .filter(|inside| !inside.contains(')'));
    let operand = bare.unwrap_or(&quoted);
    let (cause, help) = match site.risk {
        Risk::Division if operand.starts_with("length(") => (
            "0",
            format!(
                "write `max({operand}, 0.001)`, or for a direction use `normalize`, which leaves zero as it is"
            ),
        ),
        Risk::Division if may_be_negative => {
            ("0", format!("guard it, as in `if abs({operand}) > 0.001 then … else 0`"))
        }
        Risk::Division => ("0", format!("keep it away from 0, as in `max({operand}, 0.001)`")),
        Risk::Power if critical < 0.0 && result.is_nan() => (
            "negative",
            format!("a negative number has only whole powers; raise `abs({operand})` or `max({operand}, 0)`"),
        ),
        Risk::Power if critical == 0.0 => {
            ("0", format!("a negative power divides; raise `max({operand}, 0.001)`"))
        }
        Risk::Logarithm => {
            (if critical < 0.0 { "negative" } else { "0" }, format!("write `log(max({operand}, 0.001))`"))
        }
        Risk::Power | Risk::Exponential => {
            return cx.out.report(
                Code::NotFinite,
                site.span,
                "this can grow too large, and become infinite",
                "cap it with `min`",
            );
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
