//! Keys that only adjust another, which is not there.

use ppart_syntax::Code;

use super::report;
use crate::{
    check::Keys,
    context::Context,
    language::{Key, Preset},
};

const PARAMETERS: [Key; 4] = [Key::PresetParamA, Key::PresetParamB, Key::PresetParamC, Key::PresetParamD];

/// Each key, with the one that it adjusts.
const ADJUSTMENTS: [(Key, Key); 3] =
    [(Key::Bounce, Key::Collide), (Key::Friction, Key::Collide), (Key::CoreScale, Key::Core)];

pub(super) fn check(cx: &mut Context<'_>, keys: &Keys) {
    // A misspelt key may be the one that is missing.
    if keys.has_unknown {
        return;
    }
    for (key, needed) in ADJUSTMENTS {
        if let Some(span) = keys.get(key).span.filter(|_| !keys.has(needed) && !keys.get(key).broken) {
            let message = format!("`{}` has no effect, because there is no `{}`", key.name(), needed.name());
            let hint = if key == Key::Friction { "; to slow particles in flight, use `drag`" } else { "" };
            cx.out.report(Code::NoEffect, span, message, format!("add one, or delete this line{hint}"));
        }
    }
    if !keys.get(Key::Preset).broken {
        check_parameters(cx, keys);
    }
}

fn check_parameters(cx: &mut Context<'_>, keys: &Keys) {
    for (index, key) in PARAMETERS.into_iter().enumerate().skip(keys.preset.parameters().len()) {
        let (reason, help) = match keys.preset {
            _ if index >= 2 => ("no preset reads it".into(), "delete this line"),
            Preset::None => {
                ("there is no preset".into(), "add a line such as `preset = spiral`, or delete this one")
            }
            preset => (format!("the `{}` preset does not read it", preset.name()), "delete this line"),
        };
        report(cx, keys, key, &reason, help);
    }
}
