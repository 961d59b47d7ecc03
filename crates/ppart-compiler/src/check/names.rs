//! What to say about a key, a preset or a name that does not exist.

use ppart_syntax::{Code, Entry, ExprKind, Name, Span, excerpt};

use super::{
    scope::Scope,
    suggest::{closest, normalized},
};
use crate::{
    context::Context,
    language::{EmitterKey, Function, Key, Preset, Variable},
};

/// The one name that takes an index.
pub(crate) const PARAMS: &str = "params";

pub(crate) fn unknown_key(cx: &mut Context<'_>, entry: &Entry<'_>) {
    let Name { text, span } = entry.key;
    if text.contains(char::REPLACEMENT_CHARACTER) {
        return cx.out.report(
            Code::BadEncoding,
            span,
            "this is not valid UTF-8",
            "type it again, and save the file as UTF-8",
        );
    }
    let name = normalized(text);
    let declaring = text
        .split_once(' ')
        .filter(|(first, _)| matches!(*first, "var" | "const" | "float" | "local" | "def"));
    let let_word = declaring.map(|(_, word)| word.trim());
    let help = match name.as_str() {
        _ if is_emitter_setting(&name) => {
            "that is a setting of the emitter: set it in an effect or a scene, in the game, or with a `ppartc` flag".into()
        }
        "spread_degrees" | "spread_deg" => match entry.value.kind {
            ExprKind::Number(degrees) => format!("write `spread_radians = {}`", degrees.to_radians()),
            _ => "write `spread_radians`, which is degrees * pi / 180".into(),
        },
        "speed" => "set both `speed_min` and `speed_max`, or give a `velocity`".into(),
        _ if let_word.is_some() => match Key::written(let_word.unwrap_or(text)) {
            Some(key) => format!("write `{}` alone", key.name()),
            None => format!("write `let {} = …` to name a value", excerpt(let_word.unwrap_or(text))),
        },
        "radius" | "angular_velocity" | "amplitude" | "frequency" => {
            "a preset takes its numbers from `preset_param_a` and `preset_param_b`".into()
        }
        _ if text.contains(|character: char| character.is_alphabetic() && character > '\u{17f}') => {
            "it has a letter from another alphabet; type it again".into()
        }
        _ => match renamed_key(&name).or_else(|| closest(text, Key::ALL.iter().map(|key| key.name()))) {
            Some(key) => format!("did you mean `{key}`?"),
            None => format!(
                "to name a value, start the line with `let`; the keys are {}",
                list(Key::ALL.iter().map(|key| key.name()))
            ),
        },
    };
    cx.out.report(Code::UnknownKey, span, format!("`{}` is not a key of a profile", excerpt(text)), help);
}

fn is_emitter_setting(name: &str) -> bool {
    let elsewhere =
        matches!(name, "loop" | "one_shot" | "rate" | "emission_rate" | "position" | "amount" | "count");
    elsewhere || EmitterKey::named(name).is_some() && renamed_key(name).is_none()
}

/// Our key for what other engines, or older versions of Perro, call `name`.
fn renamed_key(name: &str) -> Option<&'static str> {
    let key = match name {
        "point_size" | "particle_size" => Key::Size,
        "life" | "lifespan" | "duration" => Key::Lifetime,
        "tint" => Key::Color,
        "opacity" => Key::Alpha,
        "damping" => Key::Drag,
        "offset" => Key::Origin,
        "gravity" | "acceleration" => Key::Force,
        "image" | "sprite" => Key::Texture,
        "blend_mode" | "blending" => Key::Blend,
        "pivot" => Key::Anchor,
        "restitution" | "elasticity" => Key::Bounce,
        "gravity_x" => Key::ForceX,
        "gravity_y" => Key::ForceY,
        "gravity_z" => Key::ForceZ,
        "angle" | "spread_angle" | "cone" => Key::Spread,
        "rotation_speed" | "spin_angular_velocity" => Key::Spin,
        "emission" | "glow" => Key::Emissive,
        "mode" | "path" | "type" | "motion" => Key::Preset,
        "param_a" => Key::PresetParamA,
        "param_b" => Key::PresetParamB,
        "life_min" | "min_life" => Key::LifetimeMin,
        "life_max" | "max_life" => Key::LifetimeMax,
        "velocity_min" => Key::SpeedMin,
        "velocity_max" => Key::SpeedMax,
        "expr_x" | "x_expr" | "pos_x" | "position_x" => Key::X,
        "expr_y" | "y_expr" | "pos_y" | "position_y" => Key::Y,
        "expr_z" | "z_expr" | "pos_z" | "position_z" => Key::Z,
        _ => return None,
    };
    Some(key.name())
}

pub(crate) fn unknown_preset(cx: &mut Context<'_>, span: Span) {
    let names = || Preset::ALL.iter().map(|preset| preset.name());
    let text = &cx.source.text()[span];
    let by_word =
        || names().find(|name| name.split('_').any(|word| word == normalized(text).replace("disc", "disk")));
    let help = match closest(text, names()).or_else(by_word) {
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("the presets are {}", list(names())),
    };
    cx.out.report(Code::UnknownPreset, span, format!("`{}` is not a preset", excerpt(text)), help);
}

/// How an expression uses a name.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Usage {
    Read,
    Called,
    Indexed,
    /// The expression did not parse, so it could be any of those.
    Unclear,
}

/// Reports a name that does not exist, or that exists and cannot be used this way.
pub(crate) fn misused(cx: &mut Context<'_>, scope: &Scope<'_>, name: Name<'_>, usage: Usage) {
    let Name { text, span } = name;
    let is_value = scope.declared.contains_key(text) || Variable::named(text).is_some();
    let (code, message, help) = if is_value {
        let help =
            format!("write `{0}` alone, `{0}.x` for a part, or `{0} * (…)` to multiply", excerpt(text));
        (Code::WrongArguments, format!("`{}` is a value, so it takes no brackets", excerpt(text)), help)
    } else if let Some(later) = scope.first_declared.get(text) {
        let message =
            format!("`{}` is not known until after line {}", excerpt(text), cx.source.line_of(later.start));
        (Code::UnknownName, message, "a `let` or a `param` names a value only for the lines below it".into())
    } else if let Some(function) = Function::named(text) {
        (Code::WrongArguments, format!("`{text}` is a function"), format!("write `{}`", function.signature()))
    } else if text == PARAMS {
        (
            Code::WrongArguments,
            "`params` needs an index in square brackets".into(),
            "write `params[0]` for the first".into(),
        )
    } else if scope.invented.contains(text) {
        return;
    } else if matches!(normalized(text).as_str(), "nan" | "inf" | "infinity") {
        (
            Code::BadNumber,
            format!("`{}` is not a number that a profile can use", excerpt(text)),
            "write a finite number, such as `1`".into(),
        )
    } else {
        let kind = if usage == Usage::Called { "function" } else { "name" };
        (
            Code::UnknownName,
            format!("unknown {kind} `{}`", excerpt(text)),
            if cx.out.is_full() { String::new() } else { help_for_name(scope, text, usage) },
        )
    };
    if usage != Usage::Unclear || code != Code::WrongArguments {
        cx.out.report(code, span, message, help);
    }
}

fn help_for_name(scope: &Scope<'_>, text: &str, usage: Usage) -> String {
    let functions = || Function::ALL.iter().map(|function| function.name());
    let mut declared: Vec<&str> = scope.declared.keys().copied().collect();
    declared.sort_unstable();
    let inputs = || Variable::ALL.iter().map(|variable| variable.name());
    let variables = || declared.iter().copied().chain(inputs());
    if matches!(text.len(), 6 | 8) && text.bytes().all(|digit| digit.is_ascii_hexdigit()) {
        return format!("for a colour, write `#{text}`");
    }
    if let Some((first, rest)) = text.split_once(' ') {
        let (first, rest) = (excerpt(first), excerpt(rest.trim()));
        if Function::named(&first).is_some() {
            return format!("write `{first}({rest})`");
        } else if Variable::named(&first).is_some() && Variable::named(&normalized(text)).is_none() {
            return format!("to multiply, write `{first} * {rest}`; a comment starts with `#`");
        }
    }
    // In `Math.sin` the last word is the name, and in `dir.x` both are.
    let last_word = text.rsplit(['.', ':']).next().unwrap_or(text);
    let name = normalized(last_word);
    if let Some(advice) = advice(&name) {
        return advice.into();
    }
    if let Some(index) = name.strip_prefix("param").map(|rest| rest.trim_start_matches(['s', '_']))
        && index.parse::<u32>().is_ok()
    {
        return format!("write `params[{index}]`");
    }
    let candidates = || {
        let functions = functions().filter(move |_| usage != Usage::Read);
        functions.chain(variables().filter(move |_| usage != Usage::Called)).chain([PARAMS])
    };
    match closest(last_word, candidates()).or_else(|| closest(text, candidates())) {
        Some(known) if known.eq_ignore_ascii_case(text) => {
            format!("names in expressions are lower case: write `{known}`")
        }
        _ if Key::written(text).is_some() => {
            "an expression cannot read a key; name the value with `let`, and use that in both".into()
        }
        Some(known) => format!("did you mean `{known}`?"),
        None if usage == Usage::Called => format!("the functions are {}", list(functions())),
        None => format!("the inputs are {} and `params[i]`", list(inputs())),
    }
}

/// How to say here what other languages call `name`.
fn advice(name: &str) -> Option<&'static str> {
    Some(match name {
        "pow" | "powf" | "powi" => "write `a ^ b`",
        "e" => "write `exp(1)`",
        "lerp" => "write `mix(from, to, weight)`",
        "ln" => "write `log(a)`",
        "atan" => "write `atan2(a, 1)`",
        "sinh" | "cosh" | "tanh" => "there is no such function; write it with `exp`",
        "mod" | "fmod" => "write `a % b`",
        "saturate" | "clamp01" => "write `clamp(a, 0, 1)`",
        "rnd" | "rand1" | "randf" | "rand_range" => "write `random(low, high)`",
        "plane" => "a `plane` can only be the value of `collide`",
        "time" | "age" | "elapsed" => {
            "`life` is the particle's age in seconds, `t` is its age in 0..1, and `emitter_time` is the emitter's"
        }
        "index" | "i" | "n" => "did you mean `id`?",
        "two_pi" | "pi2" => "did you mean `tau`?",
        "radians" | "rad" | "deg_to_rad" => "write `deg(degrees)`",
        "rgba" => "write `rgb(r, g, b, a)`",
        "vec2" | "vec3" | "vec4" | "vector2" | "vector3" | "vector4" | "float3" | "color" | "new" => {
            "write a tuple with nothing before its brackets, such as `(1, 0.5, 0)`; colour parts are in 0..1"
        }
        "red" | "green" | "blue" | "white" | "black" | "yellow" | "orange" | "transparent" => {
            "colours have no names: write a tuple such as `(1, 0.5, 0, 1)`, or `#ff8000`"
        }
        "on" | "off" | "yes" | "no" => "write a number",
        _ => return None,
    })
}

/// Names as a message lists them.
pub(crate) fn list<'n>(names: impl Iterator<Item = &'n str>) -> String {
    names.map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}
