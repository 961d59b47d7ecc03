//! `(0 -9.8, 0)` is a valid tuple of two numbers, and almost always meant as three.

use ppart_syntax::{BinaryOp, Code, Edit, Expr, ExprKind, Help, Safety};

use crate::context::Context;

pub(super) fn check(cx: &mut Context<'_>, value: &Expr<'_>) {
    let ExprKind::Tuple(items) = &value.kind else { return };
    for item in items {
        let is_number = |expr: &Expr<'_>| matches!(expr.kind, ExprKind::Number(_));
        if let ExprKind::Chain(first, links) = &item.kind
            && let [link] = &links[..]
            && link.op == BinaryOp::Subtract
            && is_number(&link.operand)
            && cx.source.text()[first.span.end..link.operand.span.start].ends_with(" -")
        {
            let (left, right) = (cx.quote(first.span), cx.quote(link.operand.span));
            let help = format!("write `{left}, -{right}` for two numbers, or `{left} - {right}` to subtract");
            let help =
                Help::from(help).editing(Safety::Guess, "Write `,`", [Edit::insert(first.span.end, ",")]);
            cx.out.report(Code::MissingComma, item.span, "this is one number, not two", help);
        }
    }
}
