//! `let` and `param`.

use ppart_asset::Param;
use ppart_ir::Range;
use ppart_syntax::{Code, Entry, Expr, Help, Safety, excerpt};

use super::{
    expr::Lowering,
    scope::Scope,
    types::{Parts, Typed},
};
use crate::{MAX_PARAM_SLOTS, context::Context};

pub(super) fn read_let<'s>(cx: &mut Context<'_>, scope: &mut Scope<'s>, entry: &Entry<'s>) {
    let value = Lowering::new(cx, scope, entry.key.text).for_pixels().value(&entry.value);
    scope.notes.add_expression(entry.key.span, value.as_ref());
    scope.names.declare(entry.key.text, value);
}

pub(super) fn read_param<'s>(cx: &mut Context<'_>, scope: &mut Scope<'s>, entry: &Entry<'s>) {
    let parts = declare_param(&mut Lowering::new(cx, scope, entry.key.text), entry, entry.key.text);
    let value = parts.map(Typed::Numbers);
    scope.notes.add_expression(entry.key.span, value.as_ref());
    scope.names.declare(entry.key.text, value);
}

/// Gives the param of an entry the next slots, under `name`, and returns what they hold.
pub(super) fn declare_param(
    lowering: &mut Lowering<'_, '_, '_>,
    entry: &Entry<'_>,
    name: &str,
) -> Option<Parts> {
    let default = lowering.value(&entry.value).and_then(|value| lowering.as_numbers(value, &entry.value));
    let default = default.and_then(|parts| lowering.constants(&parts, &entry.value, "a param's default"));
    let range = entry.range.as_ref().map(|ends| read_range(lowering, ends));
    let (default, range) = (default?, range.map_or(Some(None), |range| range.map(Some))?);

    let Lowering { cx, scope, .. } = lowering;
    let slot = scope.params.next_slot();
    if scope.params.declared().iter().any(|param| param.name == name) {
        cx.out.report(
            Code::Conflict,
            entry.key.span,
            format!("there is already a param `{}`", excerpt(name)),
            "rename or delete one of them",
        );
        return None;
    }
    if slot + default.len() > MAX_PARAM_SLOTS {
        if scope.recovery.pass_limit() {
            cx.out.report(
                Code::TooComplex,
                entry.key.span,
                format!("the params take more than {MAX_PARAM_SLOTS} slots"),
                "use `let` for those that never change",
            );
        }
        return None;
    }
    if let Some([low, high]) =
        range.filter(|&[low, high]| default.iter().any(|part| !(low..=high).contains(part)))
    {
        let message = format!("the default is outside the range {low}..{high}");
        cx.out.report(Code::OutOfRange, entry.value.span, message, "widen the range, or change the default");
    }

    let b = cx.b;
    let parts: Parts = (slot..slot + default.len())
        .map(|slot| scope.params.read(b, b.float(slot as f32), &mut scope.carrier))
        .collect();
    if let Some([low, high]) = range {
        parts.iter().for_each(|&part| b.assume(part, Range::new(low, high)));
    }
    scope.params.declare(Param::new(name, slot, default, range));
    Some(parts)
}

fn read_range(lowering: &mut Lowering<'_, '_, '_>, ends: &[Expr<'_>; 2]) -> Option<[f32; 2]> {
    let [low, high] = ends.each_ref().map(|end| {
        let value = lowering.number(end, "each end of a range")?;
        Some(lowering.constants(&[value], end, "each end of a range")?[0])
    });
    let (low, high) = (low?, high?);
    if low > high {
        lowering.cx.out.report(
            Code::BadOrder,
            ends[0].span.to(ends[1].span),
            "this range is backwards",
            Help::write(Safety::Guess, &format!("{high}..{low}")),
        );
        return None;
    }
    Some([low, high])
}
