//! What to say about a key of an effect that does not exist, or that stands in the wrong block.

use ppart_syntax::{Code, Dialect, Entry, Help, NODE_KEYS, Name, Role, excerpt};

use crate::{
    check::{closest, list, normalized, profile_key},
    context::Context,
    language::{EmitterKey, Key},
};

pub(super) fn in_emitter(cx: &mut Context<'_>, Name { text, span }: Name<'_>, dialect: Dialect) {
    let keys = || EmitterKey::ALL.iter().map(|key| key.name());
    let misspelt = if cx.out.is_full() { None } else { closest(text, keys().chain(NODE_KEYS)) };
    // Perro's nodes have keys that are nothing to do with particles.
    if dialect == Dialect::PerroScene && misspelt.is_none() {
        return;
    }
    let dotted = text.split_once('.').filter(|(table, _)| EmitterKey::named(table).is_some());
    let help = if cx.out.is_full() {
        "".into()
    } else if let Some(advice) = advice(&normalized(text)) {
        advice
    } else if let Some((table, inner)) = dotted {
        format!("write `{table} = {{ {} = … }}`", excerpt(inner)).into()
    } else if Key::written(text).is_some() {
        "that is a key of a profile; move it there".into()
    } else if let Some(key) = profile_key(text) {
        format!("set `{key}` in the profile").into()
    } else if let Some(key) = misspelt {
        Help::did_you_mean(key)
    } else {
        format!("a profile's params go in `params = {{ … }}`; the keys are {}", list(keys())).into()
    };
    cx.out.report(Code::UnknownKey, span, format!("`{}` is not a key of an emitter", excerpt(text)), help);
}

/// How to say here what Unity or Godot calls `name`.
fn advice(name: &str) -> Option<Help> {
    let words = match name {
        "rate" | "emission_rate" | "rate_over_time" => return Some(Help::did_you_mean("spawn_rate")),
        "delay" | "start_delay" => return Some(Help::did_you_mean("start")),
        "count" | "amount" | "explosiveness" => {
            "write `burst = { count = 40 }` for births all at once, or `spawn_rate` for a steady flow"
        }
        "layer" | "z_index" | "sorting_order" => return Some(Help::did_you_mean("order")),
        "one_shot" | "oneshot" => "write `looping = false`, or give it a `burst`",
        "emitting" | "enabled" | "visible" | "play_on_awake" | "autostart" => {
            return Some(Help::did_you_mean("active"));
        }
        "preprocess" | "warmup" => "write `prewarm = true`",
        "simulation_space" | "local_coords" => "write `space = local` or `space = world`",
        "random_seed" => return Some(Help::did_you_mean("seed")),
        "modulate" => return Some(Help::did_you_mean("tint")),
        "draw_order" | "sort_mode" => return Some(Help::did_you_mean("sort")),
        "visibility_rect" | "visibility_aabb" => return Some(Help::did_you_mean("bounds")),
        "particle" | "particles" | "material" | "process_material" | "file" | "path" => {
            return Some(Help::did_you_mean("profile"));
        }
        "on_spawn" | "on_start" => return Some(Help::did_you_mean("on_birth")),
        "on_die" | "on_kill" | "on_end" => return Some(Help::did_you_mean("on_death")),
        "on_collision" | "on_hit" | "on_bounce" => return Some(Help::did_you_mean("on_collide")),
        "sub_emitter" | "sub_emitters" | "subemitter" => {
            "write `on_death = { emitter = @Name }`, or `on_birth`, `on_collide` or `while_alive`"
        }
        "parent" => "move it up, between the block's name and its emitter",
        _ => return None,
    };
    Some(words.into())
}

/// Our key in a burst, a trigger or bounds, for what other engines call `text`.
pub(super) fn renamed_in_table(text: &str) -> Option<&'static str> {
    Some(match normalized(text).as_str() {
        "time" | "delay" | "start" => "at",
        "cycles" | "cycle_count" | "times" | "loop" => "repeat",
        "interval" | "repeat_interval" | "period" => "every",
        "number" | "particles" => "count",
        "target" | "name" | "effect" | "spawn" => "emitter",
        "spawn_rate" | "frequency" => "rate",
        "keep_velocity" | "velocity" => "inherit_velocity",
        _ => return None,
    })
}

/// Reports entries that stand outside an emitter, in a place that takes only `keys`.
///
/// All those that belong in one other place are one mistake, since one pair of tags mends them.
pub(super) fn outside_emitter(cx: &mut Context<'_>, entries: &[&Entry<'_>], keys: &[&str]) {
    let mut homes = Vec::new();
    for entry in entries {
        let Name { text, span } = entry.key;
        let (is_plural, help) = match (home(entry), closest(text, keys.iter().copied())) {
            (Some(home), _) if homes.contains(&home) => continue,
            (Some(home), _) => {
                homes.push(home);
                let others = entries.iter().filter(|other| self::home(other) == Some(home)).count() - 1;
                (others > 0, format!("move {} {home}", if others > 0 { "them" } else { "it" }).into())
            }
            (None, Some(key)) => (false, Help::did_you_mean(key)),
            (None, None) => (
                false,
                format!(
                    "to name a value, start a line at the top of the file with `let` or `param`; the keys here are {}",
                    list(keys.iter().copied())).into(),
            ),
        };
        let fault = if is_plural { "and the keys like it below do not belong" } else { "is not a key" };
        cx.out.report(Code::UnknownKey, span, format!("`{}` {fault} here", excerpt(text)), help);
    }
}

/// Where an entry belongs, if that is known.
fn home(entry: &Entry<'_>) -> Option<&'static str> {
    Some(match entry.key.text {
        _ if entry.role != Role::Key => "to the top of the file, or into the profile",
        "parent" => "directly below a block's name",
        key if EmitterKey::named(key).is_some() => {
            "into a `[ParticleEmitter2D]` or `[ParticleEmitter3D]` block"
        }
        key if NODE_KEYS.contains(&key) => "into a `[Node2D]` or `[Node3D]` block",
        key if Key::written(key).is_some() => "into a `.ppart` file, or an emitter's `profile = { … }`",
        _ => return None,
    })
}
