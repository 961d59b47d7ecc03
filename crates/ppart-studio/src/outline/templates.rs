//! The emitters that an effect can be given to start from.

use ppart_ide::vocabulary::EMITTER_BLOCKS;

use super::{PICKED, Wanted};

/// In its lines, `<a|b>` is `a` in 2D and `b` in 3D.
pub struct Template {
    pub name: &'static str,
    pub help: &'static str,
    pub wants: Option<Wanted>,
    keys: &'static [&'static str],
    profile: &'static [&'static str],
}

const fn emitter(
    name: &'static str,
    help: &'static str,
    keys: &'static [&'static str],
    profile: &'static [&'static str],
) -> Template {
    Template { name, help, wants: None, keys, profile }
}

const IN_THE_WORLD: &str = "<|size_unit = world>";

/// A new file has the first.
pub const TEMPLATES: [Template; 7] = [
    emitter(
        "Sparks",
        "A burst of streaks that fall.",
        &["burst = { count = 40 }", "gravity = <(0, -200)|(0, -4, 0)>"],
        &[
            "lifetime = random(0.4, 0.9)",
            "velocity = shell(1) * <random(80, 260)|random(2, 6)>",
            "drag = 2",
            "color = gradient(t, (0, #fff6d0), (0.5, #ffa030), (1, #c0300000))",
            IN_THE_WORLD,
            "width = <4|0.06>",
            "trail = 0.08",
            "shape = soft",
            "blend = add",
        ],
    ),
    emitter(
        "Flash",
        "One bright glow that is gone at once.",
        &["burst = { count = 1 }"],
        &[
            "lifetime = 0.2",
            "color = #ffe0a0",
            "alpha = curve(t, (0, 1), (1, 0))",
            IN_THE_WORLD,
            "width = <90|1.6>",
            "intensity = 2",
            "shape = soft",
            "blend = add",
        ],
    ),
    emitter(
        "Ring",
        "A circle that widens and fades.",
        &["burst = { count = 1 }"],
        &[
            "lifetime = 0.45",
            "color = #ffd080",
            "alpha = curve(t, (0, 1), (1, 0))",
            IN_THE_WORLD,
            "width = curve(t, <(0, 20), (0.3, 110), (1, 160)|(0, 0.4), (0.3, 2.2), (1, 3.2)>)",
            "paint = smoothstep(0.08, 0, abs(length(uv * 2 - 1) - 0.9))",
            "blend = add",
        ],
    ),
    emitter(
        "Smoke",
        "Puffs that rise and swell.",
        &["burst = { count = 10 }"],
        &[
            "lifetime = random(0.8, 1.4)",
            "origin = sphere(<10|0.2>)",
            "velocity = sphere(<60|1.2>)",
            "force = <(0, 60)|(0, 1.2, 0)>",
            "drag = 2",
            "color = gradient(t, (0, #80808000), (0.15, #808080a0), (1, #50505000))",
            IN_THE_WORLD,
            "width = curve(t, <(0, 25), (1, 70)|(0, 0.5), (1, 1.4)>)",
            "shape = soft",
        ],
    ),
    emitter(
        "Stream",
        "A steady fountain.",
        &["spawn_rate = 80", "gravity = <(0, -300)|(0, -6, 0)>"],
        &[
            "lifetime = random(0.9, 1.3)",
            "velocity = <arc(deg(78), deg(102)) * 220|cone((0, 1, 0), deg(12)) * 4.5>",
            "color = gradient(t, (0, #d0f0ff), (1, #2070ff00))",
            IN_THE_WORLD,
            "width = <8|0.14>",
            "shape = soft",
            "blend = add",
        ],
    ),
    emitter(
        "Debris",
        "Chips that tumble and bounce.",
        &["burst = { count = 14 }", "gravity = <(0, -500)|(0, -9.8, 0)>"],
        &[
            "lifetime = random(1.2, 1.8)",
            "velocity = <arc(deg(50), deg(130)) * random(120, 260)|cone((0, 1, 0), deg(40)) * random(2, 5)>",
            "collide = <plane((0, 1), 0)|plane((0, 1, 0), 0)>",
            "bounce = 0.4",
            "friction = 0.3",
            "color = #a08868",
            "width = <random(4, 9)|random(0.06, 0.16)>",
            "scale = curve(t, (0.8, 1), (1, 0))",
            "rotation = <random(-9, 9)|sphere(9)> * min(life, 1)",
            "<shape = square|mesh = cube>",
        ],
    ),
    Template {
        name: "Nested",
        help: "Another effect's file, played inside this one.",
        wants: Some(Wanted::Effect),
        keys: &[],
        profile: &[],
    },
];

impl Template {
    /// Its text under a name, with a line end.
    pub fn block(&self, name: &str, is_flat: bool) -> String {
        if self.wants.is_some() {
            return format!(
                "[{name}]\n    [Effect]\n        file = \"{PICKED}\"\n    [/Effect]\n[/{name}]\n"
            );
        }
        let lines = |lines: &[&str], depth: usize| -> String {
            let chosen =
                lines.iter().map(|line| for_dimension(line, is_flat)).filter(|line| !line.is_empty());
            chosen.map(|line| format!("{}{line}\n", "    ".repeat(depth))).collect()
        };
        let (kind, keys, profile) =
            (EMITTER_BLOCKS[usize::from(!is_flat)], lines(self.keys, 2), lines(self.profile, 3));
        format!(
            "[{name}]\n    [{kind}]\n{keys}        profile = {{\n{profile}        }}\n    [/{kind}]\n[/{name}]\n"
        )
    }
}

/// Picks from a line's `<a|b>`, if it has one.
pub(super) fn for_dimension(line: &str, is_flat: bool) -> String {
    let picked = || {
        let (before, rest) = line.split_once('<')?;
        let (flat, rest) = rest.split_once('|')?;
        let (deep, after) = rest.split_once('>')?;
        Some([before, if is_flat { flat } else { deep }, after].concat())
    };
    picked().unwrap_or_else(|| line.into())
}
