//! `(0 -9.8, 0)` is a valid tuple of two numbers, and almost always meant as three.

use ppart_syntax::{Code, Edit, Expr, Help, Safety};

use crate::context::Context;

pub(super) fn check(cx: &mut Context<'_>, value: &Expr<'_>) {
    for [first, second] in value.missing_commas(cx.source.text()) {
        let (left, right) = (cx.quote(first), cx.quote(second));
        let help = format!("write `{left}, -{right}` for two numbers, or `{left} - {right}` to subtract");
        let help = Help::from(help).editing(Safety::Guess, "Write `,`", [Edit::insert(first.end, ",")]);
        cx.out.report(Code::MissingComma, first.to(second), "this is one number, not two", help);
    }
}
