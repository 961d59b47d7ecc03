//! Perro's `^` groups to the left and binds more loosely than a sign. Mathematics does neither.

use ppart_syntax::{BinaryOp, Code, Edit, Expr, ExprKind, Help, Safety, Sign};

use crate::context::Context;

pub(super) fn check(cx: &mut Context<'_>, value: &Expr<'_>) {
    value.walk(&mut |expr| {
        let ExprKind::Chain(base, links) = &expr.kind else { return };
        if links[0].op != BinaryOp::Power {
            return;
        }
        let (a, b) = (cx.quote(base.span), cx.quote(links[0].operand.span));
        if let ExprKind::Signed(Sign::Minus, inner) = &base.kind {
            let brackets = Edit::wrap("(", inner.span.to(links[0].operand.span), ")");
            let (span, inner) = (base.span.to(links[0].operand.span), cx.quote(inner.span));
            let help =
                format!("write `-({inner}^{b})` to negate the power, or `({a})^{b}` to keep this meaning");
            // Keeping the meaning would be no safer: it would bury the likely mistake.
            let help = Help::from(help).editing(Safety::Guess, "Negate the power", brackets);
            cx.out.report(Code::SurprisingPower, span, format!("`{a}^{b}` means `({a})^{b}` here"), help);
        }
        if let Some(second) = links.get(1) {
            let (span, c) = (base.span.to(second.operand.span), cx.quote(second.operand.span));
            let power = b.strip_prefix('-').map_or(format!("{b}^{c}"), |b| format!("-({b}^{c})"));
            let help =
                format!("write `{a}^({power})` for the usual meaning, or `({a}^{b})^{c}` to keep this one");
            // A sign or a further power inside the brackets is reported, and mended, in its turn.
            let brackets =
                Edit::wrap("(", links[0].operand.span.to(links[links.len() - 1].operand.span), ")");
            let help = Help::from(help).editing(Safety::Guess, "Group the powers from the right", brackets);
            cx.out.report(
                Code::SurprisingPower,
                span,
                format!("`{a}^{b}^{c}` means `({a}^{b})^{c}` here"),
                help,
            );
        }
    });
}
