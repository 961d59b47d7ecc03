//! What to say about a key of an effect that does not exist, or that stands in the wrong block.

use std::collections::HashSet;

use ppart_syntax::{
    Block, Code, Dialect, Entry, ExprKind, Help, NODE_KEYS, Name, NodeKey, Role, Span, excerpt,
};

use crate::{
    check::{closest, list, normalized, profile_key},
    context::Context,
    language::{EmitterKey, Key},
};

/// The keys that a block or a table has, or has been offered. Renaming another to one of them would repeat it.
pub(super) struct GivenKeys<'s>(HashSet<&'s str>);

impl<'s> GivenKeys<'s> {
    pub fn of<'e>(entries: impl IntoIterator<Item = &'e Entry<'s>>) -> Self
    where
        's: 'e,
    {
        Self(entries.into_iter().map(|entry| one_spelling(entry.key.text)).collect())
    }

    /// Those of a block and of all the blocks in it.
    pub fn in_block(block: &Block<'s>) -> Self {
        let (mut given, mut waiting) = (HashSet::new(), vec![block]);
        while let Some(block) = waiting.pop() {
            given.extend(Self::of(&block.entries).0);
            waiting.extend(&block.blocks);
        }
        Self(given)
    }

    pub fn has(&self, key: &str) -> bool {
        self.0.contains(key)
    }

    /// The help for a key that looks like `key`.
    pub fn suggest(&mut self, key: &'s str) -> Help {
        if self.0.insert(one_spelling(key)) {
            return Help::did_you_mean(key);
        }
        format!("the nearest is `{}`, which another line sets; delete one of the two", excerpt(key)).into()
    }
}

fn one_spelling(key: &str) -> &str {
    if key == "rotation_deg" { "rotation" } else { key }
}

/// Warns that the key at `span` replaces the `earlier` value of `key`.
pub(super) fn report_repeat(cx: &mut Context<'_>, key: &str, earlier: Span, span: Span) {
    let message =
        format!("this replaces the `{}` on line {}", excerpt(key), cx.source.line_of(earlier.start));
    let help = if key == "burst" || key == "while_alive" || key.starts_with("on_") {
        "only the later one counts; to have both, write one list: `[{ … }, { … }]`"
    } else {
        "delete one of the two; the later one counts"
    };
    cx.out.report(Code::RepeatedKey, span, message, help);
}

/// For a key that a scene's node does not have. Perro has many that are nothing to do with particles.
pub(super) fn in_scene_node(cx: &mut Context<'_>, Name { text, span }: Name<'_>, given: &mut GivenKeys<'_>) {
    if let Some(key) = closest(text, NodeKey::SPELLINGS.into_iter().map(|(name, _)| name)) {
        let message = format!("`{}` is not a key of a node, so it is passed over", excerpt(text));
        cx.out.report(Code::NoEffect, span, message, given.suggest(key));
    }
}

pub(super) fn in_emitter(cx: &mut Context<'_>, name: Name<'_>, dialect: Dialect, given: &mut GivenKeys<'_>) {
    let Name { text, span } = name;
    let keys = || EmitterKey::ALL.iter().map(|key| key.name());
    let misspelt = if cx.out.is_full() { None } else { closest(text, keys().chain(NODE_KEYS)) };
    // A scene loads in Perro whatever its keys, so only a misspelling of one of ours is an error there.
    let is_passed_over = dialect == Dialect::PerroScene && misspelt.is_none();
    let plain = normalized(text);
    let dotted = text.split_once('.').filter(|(table, _)| EmitterKey::named(table).is_some());
    let help = if cx.out.is_full() {
        "".into()
    } else if let Some(key) = renamed(&plain) {
        given.suggest(key)
    } else if let Some(advice) = advice(&plain) {
        advice.into()
    } else if let Some((table, inner)) = dotted.or_else(|| flattened(&plain)) {
        format!("write `{table} = {{ {} = … }}`", excerpt(inner)).into()
    } else if Key::written(text).is_some() {
        "that is a key of a profile; move it there".into()
    } else if let Some(key) = profile_key(text) {
        format!("set `{key}` in the profile").into()
    } else if let Some(key) = misspelt {
        given.suggest(key)
    } else if is_passed_over {
        return in_scene_node(cx, name, given);
    } else {
        format!("a profile's params go in `params = {{ … }}`; the keys are {}", list(keys())).into()
    };
    let (code, outcome) =
        if is_passed_over { (Code::NoEffect, ", so it is passed over") } else { (Code::UnknownKey, "") };
    cx.out.report(code, span, format!("`{}` is not a key of an emitter{outcome}", excerpt(text)), help);
}

/// The table and the key in it that a name such as `burst_count` stands for.
fn flattened(name: &str) -> Option<(&str, &str)> {
    let (table, inner) = name.split_once('_')?;
    match (table, renamed_in_any_table(inner).unwrap_or(inner)) {
        ("burst", inner @ ("count" | "at" | "repeat" | "every")) | ("bounds", inner @ ("min" | "max")) => {
            Some((table, inner))
        }
        _ => None,
    }
}

/// Our key for what Unity or Godot calls `name`.
fn renamed(name: &str) -> Option<&'static str> {
    Some(match name {
        "rate" | "emission_rate" | "rate_over_time" => "spawn_rate",
        "delay" | "start_delay" => "start",
        "layer" | "z_index" | "sorting_order" | "sort_order" => "order",
        "emitting" | "enabled" | "visible" | "play_on_awake" | "autostart" => "active",
        "random_seed" => "seed",
        "modulate" | "self_modulate" => "tint",
        "draw_order" | "sort_mode" => "sort",
        "visibility_rect" | "visibility_aabb" => "bounds",
        "particle" | "particles" | "material" | "process_material" | "file" | "path" => "profile",
        "on_spawn" | "on_start" => "on_birth",
        "on_die" | "on_kill" | "on_end" => "on_death",
        "on_collision" | "on_hit" | "on_bounce" => "on_collide",
        _ => return None,
    })
}

/// How to say here what they call `name`, where no one key does.
fn advice(name: &str) -> Option<&'static str> {
    Some(match name {
        "count" | "amount" | "explosiveness" => {
            "write `burst = { count = 40 }` for births all at once, or `spawn_rate` for a steady flow"
        }
        "one_shot" | "oneshot" => "write `looping = false`, or give it a `burst`",
        "preprocess" | "warmup" => "write `prewarm = true`",
        "simulation_space" | "local_coords" => "write `space = local` or `space = world`",
        "sub_emitter" | "sub_emitters" | "subemitter" => {
            "write `on_death = { emitter = @Name }`, or `on_birth`, `on_collide` or `while_alive`"
        }
        "parent" => "move it up, between the block's name and its emitter",
        _ => return None,
    })
}

/// Our key in a burst, a trigger or bounds, for what other engines call this entry's.
pub(super) fn renamed_in_table(entry: &Entry<'_>) -> Option<&'static str> {
    // None of those keys takes a vector, so `velocity = (0, 1, 0)` is not one of them.
    let is_vector = matches!(entry.value.kind, ExprKind::Tuple(_));
    renamed_in_any_table(&normalized(entry.key.text)).filter(|_| !is_vector)
}

fn renamed_in_any_table(name: &str) -> Option<&'static str> {
    Some(match name {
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
pub(super) fn outside_emitter(
    cx: &mut Context<'_>,
    entries: &[&Entry<'_>],
    keys: &[&'static str],
    given: &mut GivenKeys<'_>,
) {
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
            (None, Some(key)) => (false, given.suggest(key)),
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
