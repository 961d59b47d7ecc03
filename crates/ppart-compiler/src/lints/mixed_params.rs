//! `param`s take the first slots of `params`, so an index beside them may read one of them by accident.

use ppart_syntax::Code;

use crate::{check::Scope, context::Context};

pub(super) fn check(cx: &mut Context<'_>, scope: &Scope<'_>) {
    if let Some(span) = scope.params.first_index().filter(|_| !scope.params.declared().is_empty()) {
        let message = "this reads the slots that the file's `param`s take";
        cx.out.report(
            Code::MixedParams,
            span,
            message,
            "declare this one with `param` too, and read it by name",
        );
    }
}
