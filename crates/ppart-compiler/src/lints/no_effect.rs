//! A key that nothing reads usually means that another is missing, or that the file is for the other dimension.

use ppart_syntax::Code;

use crate::{
    check::Keys,
    context::Context,
    language::{Key, Preset},
};

const PARAMETERS: [Key; 4] = [Key::PresetParamA, Key::PresetParamB, Key::PresetParamC, Key::PresetParamD];

/// Keys that only adjust another.
const ADJUSTMENTS: [(Key, Key); 3] =
    [(Key::Bounce, Key::Collide), (Key::Friction, Key::Collide), (Key::CoreScale, Key::Core)];

pub(super) fn check(cx: &mut Context<'_>, keys: &Keys) {
    for (key, needed) in ADJUSTMENTS {
        if let Some(span) = keys
            .get(key)
            .span
            .filter(|_| keys.get(needed).span.is_none() && !keys.has_unknown && !keys.get(key).broken)
        {
            let message = format!("`{}` has no effect, because there is no `{}`", key.name(), needed.name());
            let hint = if key == Key::Friction { "; to slow particles in flight, use `drag`" } else { "" };
            cx.out.report(Code::NoEffect, span, message, format!("add one, or delete this line{hint}"));
        }
    }

    // A misspelt key may be the missing `preset`.
    let preset_is_known = !keys.get(Key::Preset).broken && !keys.has_unknown;
    let (preset, used) = (keys.preset.name(), keys.preset.parameters());
    for (index, key) in PARAMETERS.into_iter().enumerate().skip(used.len()).filter(|_| preset_is_known) {
        let setting = keys.get(key);
        // Tools write every key out, so one at its default is no mistake.
        let is_default = cx.b.constant(setting.parts[0]) == key.default_parts().first().copied();
        let Some(span) = setting.span.filter(|_| !setting.broken && !is_default) else { continue };
        let (reason, help) = match keys.preset {
            _ if index >= 2 => ("no preset reads it".into(), "delete this line"),
            Preset::None => {
                ("there is no preset".into(), "add a line such as `preset = spiral`, or delete this one")
            }
            _ => (format!("the `{preset}` preset does not read it"), "delete this line"),
        };
        cx.out.report(
            Code::NoEffect,
            span,
            format!("`{}` has no effect, because {reason}", key.name()),
            help,
        );
    }

    if cx.options.two_d
        && keys.preset == Preset::OrbitY
        && let Some(span) = keys.get(Key::Preset).span
    {
        cx.out.report(
            Code::NoEffect,
            span,
            "`orbit_y` moves nothing in 2D",
            "use `spiral`, or write the orbit in `x` and `y`",
        );
    }
}
