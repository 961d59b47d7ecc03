//! Keys that only adjust another, which is not there.

use ppart_syntax::Code;

use super::{IdleKey, Remedy, report};
use crate::{
    check::Keys,
    context::Context,
    language::{Key, Preset},
};

const PARAMETERS: [Key; 4] = [Key::PresetParamA, Key::PresetParamB, Key::PresetParamC, Key::PresetParamD];

const ADD_ONE: &str = "add one, or delete this line";

/// Each key, with the one that it adjusts and the help if that is missing.
const ADJUSTMENTS: [(Key, Key, &str); 3] = [
    (Key::Bounce, Key::Collide, ADD_ONE),
    (Key::Friction, Key::Collide, "add one, or delete this line; to slow particles in flight, use `drag`"),
    (Key::CoreScale, Key::Core, ADD_ONE),
];

/// Returns those that the `collide` of an emitter's block would give a use.
pub(super) fn check(cx: &mut Context<'_>, keys: &Keys) -> Vec<IdleKey> {
    let mut idle_keys = Vec::new();
    // A misspelt key may be the one that is missing.
    if keys.has_unknown {
        return idle_keys;
    }
    for (key, needed, help) in ADJUSTMENTS {
        let Some(span) = keys.get(key).span.filter(|_| !keys.has(needed) && !keys.get(key).broken) else {
            continue;
        };
        let message = format!("`{}` has no effect, because there is no `{}`", key.name(), needed.name());
        match needed {
            Key::Collide => idle_keys.push(IdleKey { span, message, help, remedy: Remedy::Colliders }),
            _ => cx.out.report(Code::NoEffect, span, message, help),
        }
    }
    if !keys.get(Key::Preset).broken {
        check_parameters(cx, keys);
    }
    idle_keys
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
