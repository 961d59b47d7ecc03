//! How to say here what other engines and languages say differently.

use ppart_syntax::excerpt;

use super::{
    other_keys::Meaning,
    suggest::{closest, normalized},
};
use crate::language::{Function, Key};

/// The key of a profile that `text` is, in our spelling or another engine's.
pub(crate) fn profile_key(text: &str) -> Option<&'static str> {
    Key::written(text).or_else(|| Meaning::of(&normalized(text))?.key()).map(Key::name)
}

/// For a key such as `float k` or `parm k`, which was meant to declare its last word.
pub(super) fn for_declaration(text: &str) -> Option<String> {
    let (first, name) = (text.split_once(' ')?.0, text.rsplit(' ').next()?);
    let word = match first {
        "var" | "const" | "float" | "int" | "bool" | "vec2" | "vec3" | "vec4" | "local" | "def" => "let",
        "uniform" | "export" | "public" => "param",
        _ => closest(first, ["let", "param"].into_iter())?,
    };
    Some(match Key::written(name).filter(|_| word == "let") {
        Some(key) => format!("write `{}` alone", key.name()),
        None => format!("write `{word} {} = …` to name a value", excerpt(name)),
    })
}

/// For a swizzle in another spelling, such as `pos.XZ`, or a method such as `pos.length()`.
pub(super) fn for_member(whole: &str, member: &str) -> Option<String> {
    let member = normalized(member);
    if (1..=4).contains(&member.len())
        && ["xyzw", "rgba"].iter().any(|parts| member.chars().all(|part| parts.contains(part)))
    {
        return Some(format!("write `{whole}.{member}`"));
    }
    let function = match member.as_str() {
        "magnitude" | "len" => Function::Length,
        "normalized" => Function::Normalize,
        other => Function::named(other)?,
    };
    let rest = if function.takes(1) { "" } else { ", …" };
    Some(format!("write `{}({whole}{rest})`", function.name()))
}

/// For a value that changes with age, given to `reader`.
pub(super) fn for_aging(reader: &str) -> &'static str {
    match Key::written(reader) {
        Some(Key::Force | Key::ForceX | Key::ForceY | Key::ForceZ) => "for a force that changes, use `accel`",
        Some(Key::Velocity | Key::SpeedMin | Key::SpeedMax) => {
            "change the velocity with `accel`, or its effect with `speed_scale`"
        }
        Some(Key::Drag) => "for drag that changes, write `accel = -motion * …`",
        Some(Key::Size | Key::SizeMin | Key::SizeMax) => "for a size that changes, use `scale` or `width`",
        Some(Key::Spin) => "for an angle that changes, use `rotation`",
        Some(Key::Origin) => "for an offset that changes, use `x`, `y` and `z`",
        _ => {
            "use what is known at birth, such as `rand` or a param; `x`, `y`, `z`, `color`, `alpha` and `scale` can follow age"
        }
    }
}

/// Which of `words` means what `written` does elsewhere.
pub(super) fn word<'w>(written: &str, words: &[&'w str]) -> Option<&'w str> {
    let meanings: &[&str] = match normalized(written).as_str() {
        _ if written.starts_with('-') => return None,
        "1" | "yes" | "on" | "true" => &["true", "depth", "velocity"],
        "0" | "no" | "off" | "false" => &["false", "none", "view"],
        "global" | "meters" | "metres" | "units" => &["world"],
        "self" | "relative" => &["local"],
        "px" | "screen" => &["pixels"],
        "normal" | "mix" | "blend" | "transparent" => &["alpha"],
        "additive" | "lighter" | "plus" => &["add"],
        "mul" | "multiplicative" => &["multiply"],
        "distance" | "by_distance" | "view_depth" => &["depth"],
        "camera" | "billboard" => &["view"],
        "motion" | "direction" | "stretch" | "stretched" => &["velocity"],
        "quad" => &["square", "billboard"],
        "box" => &["cube"],
        "sphere" => &["ball"],
        "cylinder" => &["tube"],
        "point" | "pixelated" => &["nearest"],
        "cutout" | "mask" | "solid" => &["opaque"],
        "round" | "circular" | "disk" | "disc" => &["circle"],
        _ => return None,
    };
    words.iter().copied().find(|word| meanings.contains(word))
}

/// Whether a value of `shape` is the volume that Unity's and Godot's particles start in.
pub(super) fn is_birth_shape(written: &str) -> bool {
    let name = normalized(written.split('(').next().unwrap_or(written));
    matches!(name.as_str(), "sphere" | "hemisphere" | "shell" | "cone" | "box" | "ring" | "line" | "edge")
}

/// Our name for what other languages call `name`, where it can simply take its place.
pub(super) fn renamed_name(name: &str) -> Option<&'static str> {
    Some(match name {
        "infinite" | "never" | "always" | "endless" => "forever",
        "index" | "i" | "n" => "id",
        "two_pi" | "pi2" => "tau",
        _ => return None,
    })
}

/// The function that takes the same arguments as the one that other languages call `name`.
pub(super) fn renamed_function(name: &str) -> Option<&'static str> {
    Some(match name {
        "lerp" => "mix",
        "ln" => "log",
        "rand_range" | "randf_range" | "uniform" => "random",
        "magnitude" => "length",
        "radians" | "deg_to_rad" => "deg",
        "vec2" | "vec3" | "vec4" | "vector2" | "vector3" | "vector4" | "float3" => "",
        _ => return None,
    })
}

/// How to say here what other languages call `name`.
pub(super) fn for_name(name: &str) -> Option<&'static str> {
    Some(match name {
        "pow" | "powf" | "powi" => "write `a ^ b`",
        "e" => "write `exp(1)`",
        "lerp" => "write `mix(from, to, weight)`",
        "ln" => "write `log(a)`",
        "atan" => "write `atan2(a, 1)`",
        "sinh" | "cosh" | "tanh" => "there is no such function; write it with `exp`",
        "mod" | "fmod" => "write `a % b`",
        "saturate" | "clamp01" => "write `clamp(a, 0, 1)`",
        "rnd" | "rand1" | "randf" | "rand_range" | "randf_range" | "range" | "uniform" => {
            "write `random(low, high)`"
        }
        "choose" | "choice" => "write `pick(a, b, …)`",
        "distance" | "distance_to" => "write `length(a - b)`",
        "magnitude" => "write `length(v)`",
        "perlin" | "perlin_noise" | "simplex" | "snoise" => "write `noise(p)`",
        "circle" | "inside_unit_circle" => "write `disk(r)`, or `ring(r, 1)` for its edge",
        "inside_unit_sphere" => "write `sphere(1)`",
        "on_unit_sphere" => "write `shell(1)`",
        "velocity" | "vel" => {
            "`motion` is the velocity now, and `vel_x`, `vel_y` and `vel_z` are that at birth"
        }
        "delta" | "dt" | "delta_time" => {
            "leave it out: velocities and accelerations are already for each second"
        }
        "up" | "down" | "forward" | "zero" => "write a tuple, such as `(0, 1, 0)` for up",
        "center" | "centre" => "write a tuple; the middle of a sprite is `anchor = (0.5, 0.5)`",
        "plane" => "a `plane` can only be the value of `collide`",
        "time" | "age" | "elapsed" => {
            "`life` is the particle's age in seconds, `t` is its age in 0..1, and `emitter_time` is the emitter's"
        }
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
