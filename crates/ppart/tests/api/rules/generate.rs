//! Random effects, whose times often fall exactly on ticks.

use ppart::{
    Backend, Compiler, Effect, Player, Transform,
    glam::{Quat, Vec3},
};

/// A small generator, so that a seed names an effect for good.
pub struct Dice(pub u64);

impl Dice {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ mixed >> 31
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.next() % count as u64) as usize
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.below(10_001) as f32 / 10_000.0
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// A place up to 0.1 along each axis from another. It may be the same, and may be turned, scaled or mirrored.
    pub fn wander(&mut self, mut place: Transform, two_d: bool) -> Transform {
        let step = Vec3::from([(); 3].map(|()| self.between(-0.1, 0.1)));
        let (step, axis) = if two_d { (step.with_z(0.0), Vec3::Z) } else { (step, Vec3::new(0.6, 0.0, 0.8)) };
        if !self.one_in(4) {
            place.position += step;
        }
        if self.one_in(2) {
            place.rotation = (Quat::from_axis_angle(axis, 0.4) * place.rotation).normalize();
        }
        if self.one_in(20) {
            place.scale = Vec3::new(self.pick(&[1.0, -1.0, 2.0]), 1.0, 1.0);
        }
        place
    }

    /// Each of some lines, with a chance of one in `count`.
    fn some(&mut self, count: usize, lines: &[&str]) -> Vec<String> {
        lines.iter().filter(|_| self.one_in(count)).map(|&line| line.into()).collect()
    }
}

/// What a generated effect may have.
#[derive(Clone, Copy, Default)]
pub struct Allowed {
    /// Keys that move or judge a particle tick by tick.
    pub step_keys: bool,
    /// Gravity, a block's colliders and bounds.
    pub the_world: bool,
    /// Fixed pools, `start`, `end` and prewarming.
    pub limits: bool,
}

impl Allowed {
    pub const ALL: Self = Self { step_keys: true, the_world: true, limits: true };
}

#[derive(Clone)]
pub struct Block {
    pub profile: Vec<String>,
    pub keys: Vec<String>,
    pub node: Vec<String>,
}

#[derive(Clone)]
pub struct Generated {
    pub two_d: bool,
    pub top: Vec<String>,
    pub blocks: Vec<Block>,
    /// The keys of an `[Effect]` block that plays all that from another file.
    pub nested: Option<&'static str>,
}

const DECLARATIONS: &str = "param power = 2 in 0..4\nlet sway(p, k) = sin(p * k) * random(0, 0.1) * power\n";

const TIMES: [&str; 7] = ["0.1", "0.25", "0.3", "0.5", "0.7", "0.9", "0.4321"];

impl Generated {
    pub fn new(dice: &mut Dice, allowed: Allowed) -> Self {
        let (two_d, count) = (dice.one_in(2), 1 + dice.below(3));
        let mut blocks: Vec<Block> = (0..count).map(|_| Block::new(dice, allowed, two_d)).collect();
        for index in 0..count {
            let is_child = index > 0 && !dice.one_in(4);
            if is_child {
                let causes = ["on_birth", "on_death", "on_collide", "while_alive"];
                let (parent, cause) = (dice.below(index), dice.pick(&causes));
                let amount =
                    if cause == "while_alive" { "rate = 10" } else { dice.pick(&["count = 1", "count = 2"]) };
                let inherits = dice.pick(&[0.0, 0.5]);
                blocks[parent].keys.retain(|key| !key.starts_with(cause));
                blocks[parent].keys.push(format!(
                    "{cause} = {{ emitter = @B{index}, {amount}, inherit_velocity = {inherits} }}"
                ));
            }
            if !is_child || dice.one_in(4) {
                let at = dice.pick(&TIMES);
                let repeats =
                    format!("burst = {{ count = 4, at = {at}, repeat = 5, every = {} }}", dice.pick(&TIMES));
                let births = [
                    "spawn_rate = 10",
                    "spawn_rate = 30",
                    "spawn_rate = 17.3",
                    "burst = { count = 9 }",
                    "spawn_rate = curve(emitter_time, (0, 0), (0.3, 60), (1.5, 0))",
                    "spawn_rate = 20 + sin(emitter_time * 9) * 30 * power",
                    "burst = { count = 3 * power }",
                    &repeats,
                ];
                blocks[index].keys.push(dice.pick(&births).into());
            }
        }
        let top = if allowed.limits { dice.some(4, &["max_particles = 25"]) } else { Vec::new() };
        // These are drawn last, so that the rest of a seed's effect does not depend on them.
        let turn = if two_d {
            "rotation_deg = emitter_time * 50"
        } else {
            "rotation_deg = (0, emitter_time * 50, 20)"
        };
        for block in &mut blocks {
            if dice.one_in(6) {
                block.node.retain(|line| !line.starts_with("rotation"));
                block.node.push(turn.into());
            }
            let has = |block: &Block, key| block.keys.iter().any(|line| line.starts_with(key));
            if allowed.the_world && has(block, "spawn_rate") && dice.one_in(6) {
                block.keys.push("spawn_per_distance = 7".into());
                block.node.retain(|line| !line.starts_with("position"));
                block.node.push("position = (sin(emitter_time * 3), 0.2|0)".into());
            }
            if allowed.the_world && allowed.step_keys && !has(block, "collide") && dice.one_in(6) {
                block.keys.push("collide = world".into());
            }
        }
        let nested = dice.one_in(5).then(|| dice.pick(&["start = 0.1", "params = { power = power / 2 }"]));
        Self { two_d, top, blocks, nested }
    }

    pub fn text(&self) -> String {
        let kind = if self.two_d { "2D" } else { "3D" };
        let block = |(index, block): (usize, &Block)| {
            let [profile, keys, node] =
                [&block.profile, &block.keys, &block.node].map(|lines| lines.join("\n"));
            format!(
                "[B{index}]\n[ParticleEmitter{kind}]\nprofile = {{\n{profile}\n}}\n{keys}\n[Node{kind}]\n{node}\n[/Node{kind}]\n\
                 [/ParticleEmitter{kind}]\n[/B{index}]\n"
            )
        };
        let text = DECLARATIONS.to_owned()
            + &self.top.join("\n")
            + "\n"
            + &self.blocks.iter().enumerate().map(block).collect::<String>();
        // A vector is written with a `|` before its z, which 2D does not have.
        let part = |(index, part): (usize, &str)| match part.split_once(')') {
            Some((_, rest)) if index > 0 && self.two_d => format!("){rest}"),
            _ if index > 0 => format!(",{part}"),
            _ => part.into(),
        };
        text.split('|').enumerate().map(part).collect()
    }

    /// That of its first emitter, as it plays.
    pub fn first_name(&self) -> &'static str {
        if self.nested.is_some() { "N/B0" } else { "B0" }
    }

    pub fn compile(&self) -> Effect {
        // The harness shows this only if the test fails.
        println!("{}", self.text());
        let compiler = Compiler::new().backend(Backend::Vm);
        let outer = self.nested.map(|keys| {
            format!("{DECLARATIONS}[N]\n[Effect]\nfile = \"inner.peffect\"\n{keys}\n[/Effect]\n[/N]")
        });
        let inner = ppart::files::Overlay::new(|_: &std::path::Path| Some(self.text().into_bytes()));
        match compiler.compile_from(&inner, "test.peffect", outer.unwrap_or_else(|| self.text())) {
            Ok(ppart::Asset::Effect(effect)) => effect,
            other => panic!("{other:?}"),
        }
    }

    pub fn play(&self) -> Player {
        let mut player = self.compile().play().unwrap();
        player.set_floor(true);
        player
    }
}

impl Block {
    fn new(dice: &mut Dice, allowed: Allowed, two_d: bool) -> Self {
        let lifetime = if dice.one_in(3) { "random(0.2, 0.9)" } else { dice.pick(&TIMES) };
        let velocity = dice.pick(&["(1, 2|0.5)", "(random(-3, 3), random(-4, 2)|1)", "(0, -6|0)"]);
        let mut profile = vec![format!("lifetime = {lifetime}"), format!("velocity = {velocity}")];
        profile.extend(["size_unit = world", "width = 0.2", "height = 0.1"].map(String::from));
        let closed_form = [
            "origin = (0.2, 0.4|-0.1)",
            "force = (1, -5|0.5)",
            "drag = 3",
            "spin = 2",
            "x = sin(life * 5) * 0.2",
            "y = sway(life, 4)",
            "rotation = life",
            "delay = 0.1",
            "align = velocity",
            "trail = 0.1",
        ];
        profile.extend(dice.some(3, &closed_form));
        let mut keys = dice.some(2, &[if two_d { "space = world" } else { "space = local" }]);
        if allowed.step_keys {
            let colliders =
                ["plane((0, 1|0), -0.5)", "[plane((0.3, 1|0), -0.5), sphere((0.5, 1.2|0.2), 0.3)]"];
            let collide =
                format!("collide = {}\nbounce = {}", dice.pick(&colliders), dice.pick(&[0.0, 0.6, 1.0]));
            profile.extend(dice.some(2, &[&collide]));
            let others = [
                "accel = -pos * 4",
                "max_speed = 3",
                "speed_scale = 1 - t / 2",
                "friction = 0.2",
                "tick_rate = 20",
            ];
            profile.extend(dice.some(5, &others));
            let fate = dice.pick(&["kill = pos.x > 0.8", "kill = collided", "recycle = collided"]);
            profile.extend(dice.some(4, &[fate]));
        }
        if allowed.the_world {
            keys.extend(dice.some(2, &["gravity = (0, -9.8|0)"]));
            keys.extend(dice.some(6, &["gravity = (1, -4 * power|0)", "tint = (1, 1, 1, power / 4)"]));
            let ticked =
                ["collide = plane((0, 1|0), -1)", "bounds = { min = (-1, -2|-2), max = (2, 1.5|2) }"];
            keys.extend(dice.some(4, if allowed.step_keys { &ticked } else { &[] }));
        }
        if allowed.limits {
            let [start, end] = ["start", "end"].map(|key| format!("{key} = {}", dice.pick(&TIMES)));
            keys.extend(dice.some(5, &["max_particles = 7", &start, &end, "prewarm = true"]));
        }
        let turn = if two_d { "rotation_deg = 40" } else { "rotation_deg = (10, 20, 40)" };
        Self {
            profile,
            keys,
            node: dice.some(3, &["position = (0.3, 0.2|0.1)", turn, "scale = (1.5, 0.75|1)"]),
        }
    }
}
