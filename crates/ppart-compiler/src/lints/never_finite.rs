//! A constant position that is infinite or NaN hides every particle.

use ppart_syntax::Code;

use crate::{check::Keys, context::Context, language::Key};

pub(super) fn check(cx: &mut Context<'_>, keys: &Keys) {
    for key in Key::POSITIONS {
        let setting = keys.get(key);
        if let (Some(span), [value], false) = (setting.span, &setting.parts[..], setting.broken)
            && let Some(number) = cx.b.constant(*value).filter(|number| !number.is_finite())
        {
            let message = format!("`{}` is always {number}, so no particle is drawn", key.name());
            cx.out.report(
                Code::NeverFinite,
                span,
                message,
                "look for a division by zero, or a root of a negative number",
            );
        }
    }
}
