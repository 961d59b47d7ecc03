//! The keys that a section could have and does not, each with a value to start from.

use ppart_compiler::language::{EmitterKey, Key, NESTED_KEYS, Shape};
use ppart_ide::vocabulary::{BuiltIn, NODE_BLOCKS, is_trigger, tuple};

use super::{Change, EmitterOutline, Kind, Outline, PICKED, Section, Wanted, templates::for_dimension};

/// The keys of each group, in the order that they are offered in. A key is in the first group that has it.
const PROFILE_GROUPS: [(&str, &str); 6] = [
    (
        "Common",
        "lifetime origin velocity force drag color alpha width scale rotation texture blend shape trail",
    ),
    ("Motion", "x y z spin accel max_speed speed_scale collide bounce friction"),
    ("Birth and death", "delay source kill recycle tick_rate"),
    (
        "Look",
        "height size_unit intensity paint mesh ribbon facing align anchor lit soft_depth core core_scale emissive",
    ),
    ("Sprite sheets", "frames frame frame_blend filter"),
    (NAMES, "let param"),
];
const EMITTER_GROUPS: [(&str, &str); 3] = [
    ("Common", "spawn_rate burst start duration looping gravity position rotation_deg scale"),
    ("Timing", "spawn_per_distance end prewarm max_particles"),
    ("Place", "space collide inherit_velocity bounds bounds_margin clip"),
];
const NAMES: &str = "Names";

pub struct Starter {
    pub name: &'static str,
    pub group: &'static str,
    pub help: String,
    pub change: Change,
}

impl Starter {
    fn new(name: &'static str, help: impl Into<String>, change: impl Into<Change>) -> Self {
        Self { name, group: NAMES, help: help.into(), change: change.into() }
    }

    /// Whether it adds a name, which nothing will read yet.
    pub fn is_a_name(&self) -> bool {
        self.group == NAMES
    }

    /// How well it answers a search, if at all. The least is the best.
    pub fn rank(&self, search: &str) -> Option<u8> {
        let search = search.trim().to_lowercase().replace("colour", "color");
        let help = self.help.to_lowercase().replace("colour", "color");
        [
            self.name == search,
            self.name.starts_with(&search),
            self.name.contains(&search),
            help.contains(&search),
        ]
        .iter()
        .position(|&fits| fits)
        .map(|rank| rank as u8)
    }
}

fn grouped(mut starters: Vec<Starter>, groups: &[(&'static str, &str)], rest: &'static str) -> Vec<Starter> {
    let place = |starter: &Starter| {
        let within = |(index, (_, keys)): (usize, &(_, &str))| {
            Some((index, keys.split(' ').position(|key| key == starter.name)?))
        };
        groups.iter().enumerate().find_map(within).unwrap_or((groups.len(), 0))
    };
    starters.sort_by_key(place);
    for starter in &mut starters {
        starter.group = groups.get(place(starter).0).map_or(rest, |(group, _)| group);
    }
    starters
}

/// A plane a little below the origin.
pub(super) fn floor(is_flat: bool) -> String {
    for_dimension("plane(<(0, 1), -50|(0, 1, 0), -0.5>)", is_flat)
}

impl Outline {
    /// For a section of this document that is a profile. A key takes the place of those that do the same job.
    pub fn profile_starters(&self, profile: &Section, is_flat: bool) -> Vec<Starter> {
        let word = |key| profile.row(key).map(|row| &self.text.as_str()[row.value]);
        let is_in_pixels = is_flat || word("size_unit") != Some("world") && !profile.has("mesh");
        let starter = |&key: &Key| {
            let is_rival = |other: &&Key| {
                let is_both = |a, b| [(a, b), (b, a)].contains(&(key, **other));
                key.replaces().contains(other)
                    || is_both(Key::Size, Key::Width)
                    || is_both(Key::Texture, Key::Shape)
                    || is_both(Key::Mesh, Key::Shape)
            };
            let rivals = Key::ALL.iter().filter(is_rival).filter_map(|other| profile.row(other.name()));
            let mut lines = vec![format!(
                "{} = {}",
                key.name(),
                for_dimension(&first_value(key, is_flat, is_in_pixels), is_flat)
            )];
            let companion = match key {
                Key::Frames => Some(("frame", "t * 4")),
                Key::Source => Some(("origin", "<source_position.xy * 200|source_position>")),
                // A mesh is measured in the world's units.
                Key::Mesh if is_in_pixels => Some(("width", "0.2")),
                _ => None,
            };
            let mut replaced: Vec<_> = rivals.collect();
            if let Some((other, value)) = companion {
                let its_rivals = Key::named(other).map_or(&[][..], Key::replaces);
                replaced.extend(
                    [other]
                        .into_iter()
                        .chain(its_rivals.iter().map(|key| key.name()))
                        .filter_map(|name| profile.row(name)),
                );
                lines.push(format!("{other} = {}", for_dimension(value, is_flat)));
            }
            let wants = match key.shape() {
                Shape::Image => Some(Wanted::Image),
                Shape::Source => Some(Wanted::ImageOrMesh),
                _ => None,
            };
            let change = Change::from(profile.put_in_place_of(&self.text, &lines.join("\n"), &replaced));
            Starter::new(key.name(), BuiltIn::Key(key).explanation(), change.wanting(wants))
        };
        let mut starters: Vec<_> = Key::ALL
            .iter()
            .filter(|key| !(profile.has(key.name()) || is_flat && key.needs_3d()))
            .map(starter)
            .collect();
        let name = self.free_name("amount");
        starters.push(Starter::new(
            "let",
            "Names a value or a formula, for the lines below it.",
            profile.prepend(&self.text, &format!("let {name} = 1")),
        ));
        let param = profile.prepend(&self.text, &format!("param {name} = 1"));
        starters.push(Starter::new(
            "param",
            "A value that the emitter's block or a parent's trigger sets.",
            param,
        ));
        grouped(starters, &PROFILE_GROUPS, "Perro's keys")
    }

    /// For the top of an effect.
    pub fn effect_starters(&self, is_flat: bool) -> Vec<Starter> {
        let declared = |word, wish, value| {
            self.declare(&format!("{word} {} = {}", self.free_name(wish), for_dimension(value, is_flat)))
        };
        let import = format!("import \"{PICKED}\"");
        let import = if self.top.rows.is_empty() {
            self.declare(&import)
        } else {
            self.top.prepend(&self.text, &import)
        };
        vec![
            Starter::new(
                "a number param",
                "A number that the game sets.",
                declared("param", "power", "1 in 0..3"),
            ),
            Starter::new(
                "a place param",
                "A vector that the game sets.",
                declared("param", "target", "<(100, 50)|(1, 1, 0)>"),
            ),
            Starter::new(
                "a colour param",
                "A colour that the game sets.",
                declared("param", "shade", "#ffa030"),
            ),
            Starter::new(
                "let",
                "Names a value or a formula, for every emitter.",
                declared("let", "amount", "1"),
            ),
            Starter::new(
                "import",
                "Brings in the lets of another file.",
                Change::from(import).wanting(Wanted::Profile),
            ),
        ]
    }

    pub fn emitter_starters(&self, emitter: &EmitterOutline) -> Vec<Starter> {
        let (keys, is_flat) = (&emitter.keys, emitter.is_flat);
        let add = |name: &str, value: &str| {
            keys.add(&self.text, &format!("{name} = {}", for_dimension(value, is_flat)))
        };
        let own = |&key: &EmitterKey| {
            let value = match key {
                EmitterKey::Profile | EmitterKey::Params => "{ }",
                EmitterKey::Bounds => {
                    "<{ min = (-320, -200), max = (320, 200) }|{ min = (-3, -3, -3), max = (3, 3, 3) }>"
                }
                EmitterKey::BoundsMargin => "<16|0.3>",
                EmitterKey::Gravity => "<(0, -100)|(0, -9.8, 0)>",
                EmitterKey::Collide => &floor(is_flat),
                EmitterKey::Space => "<world|local>",
                EmitterKey::SpawnPerDistance => "<0.4|20>",
                EmitterKey::Active => "true",
                EmitterKey::Looping if keys.has("burst") => {
                    if keys.has("duration") {
                        "true"
                    } else {
                        "true\nduration = 1"
                    }
                }
                EmitterKey::Duration if keys.has("burst") && !keys.has("looping") => "2\nlooping = true",
                EmitterKey::Duration if !keys.has("looping") => "2\nlooping = false",
                _ => key.example(),
            };
            Starter::new(key.name(), key.explanation(), add(key.name(), value))
        };
        let mut starters: Vec<_> = if keys.kind == Kind::Nested {
            let nested = |(name, example)| {
                Starter::new(
                    name,
                    format!("Such as {example}."),
                    add(name, if name == "params" { "{ }" } else { example }),
                )
            };
            NESTED_KEYS.into_iter().filter(|(name, _)| !keys.has(name)).map(nested).collect()
        } else {
            // A trigger needs a second emitter, and is made by linking the two.
            EmitterKey::ALL
                .iter()
                .filter(|&&key| !keys.has(key.name()) && !is_trigger(key))
                .map(own)
                .collect()
        };
        for (name, help, value) in [
            ("position", "Where it is in the effect.", "<(0, 0)|(0, 0, 0)>"),
            ("rotation_deg", "How it is turned, in degrees.", "<0|(0, 0, 0)>"),
            ("scale", "A factor on its places, speeds and sizes.", "<(1, 1)|(1, 1, 1)>"),
        ] {
            let has = |name| emitter.placement.as_ref().is_some_and(|node| node.has(name));
            if !(has(name) || has(name.trim_end_matches("_deg"))) {
                starters.push(Starter::new(
                    name,
                    help,
                    emitter.place(&self.text, name, &for_dimension(value, is_flat)),
                ));
            }
        }
        grouped(starters, &EMITTER_GROUPS, "Other")
    }
}

impl EmitterOutline {
    /// Sets a key of its node, which is added if there is none.
    pub(super) fn place(&self, text: &str, key: &str, value: &str) -> ppart_syntax::Edit {
        let kind = NODE_BLOCKS[usize::from(!self.is_flat)];
        match &self.placement {
            Some(node) => node.set(text, key, value),
            None => self.keys.add_last(text, &format!("[{kind}]\n    {key} = {value}\n[/{kind}]")),
        }
    }
}

/// Something that shows at once, and has a control worth dragging. `<a|b>` is `a` in 2D and `b` in 3D.
fn first_value(key: Key, is_flat: bool, is_in_pixels: bool) -> String {
    let value = match (key, key.shape()) {
        (Key::Lifetime, _) => "random(0.6, 1.4)",
        (Key::Origin, _) => "disk(<20|0.3>)",
        (Key::Velocity, _) => "<arc(deg(70), deg(110)) * 100|cone((0, 1, 0), deg(20)) * 2>",
        (Key::Force, _) => "<(0, 100)|(0, 2, 0)>",
        (Key::X | Key::Y | Key::Z, _) => "sin(life * 6 + rand * tau) * <10|0.2>",
        (Key::Accel, _) => "curl(<pos / 50) * 200|pos) * 4>",
        (Key::Color, _) => "gradient(t, (0, #ffffff), (1, #ff661a00))",
        (Key::Alpha | Key::Scale, _) => "curve(t, (0, 1), (1, 0))",
        (Key::Width, _) => {
            if is_in_pixels {
                "12"
            } else {
                "0.2"
            }
        }
        (Key::Height, _) => {
            if is_in_pixels {
                "18"
            } else {
                "0.3"
            }
        }
        (Key::Size, _) => {
            if is_in_pixels {
                "6"
            } else {
                "0.1"
            }
        }
        (Key::Rotation, _) => "random(0, tau) + life * 2",
        (Key::Frame, _) => "t * 4",
        (Key::Delay, _) => "random(0, 0.2)",
        (Key::Drag | Key::Spin | Key::Intensity, _) => "2",
        (Key::Trail | Key::SoftDepth | Key::Friction, _) => "0.2",
        (Key::SpeedScale, _) => "curve(t, (0, 1), (1, 0.2))",
        (Key::Facing, _) => "(0, 1, 0)",
        (Key::Ribbon | Key::Lit | Key::FrameBlend, _) => "true",
        (Key::Blend, _) => "add",
        (Key::Shape, _) => "soft",
        (Key::Align, _) => "velocity",
        (Key::MaxSpeed, _) => "<100|2>",
        (_, Shape::Paint) => "1 - length(uv * 2 - 1)",
        (_, Shape::Mesh) => "cube",
        (_, Shape::Preset) => "ballistic",
        (_, Shape::Word(words)) => words[0],
        _ if !key.default_parts().is_empty() => {
            let parts =
                key.default_parts().iter().take(if is_flat && key.shape() == Shape::Vector { 2 } else { 4 });
            return tuple(parts.map(f32::to_string).collect());
        }
        (_, Shape::Number | Shape::Turn) => "0",
        (_, Shape::Factor | Shape::Stretch) => "1",
        (_, Shape::Vector) => "<(0, 0)|(0, 0, 0)>",
        (_, Shape::Pair | Shape::Frames) => "(2, 2)",
        (_, Shape::Rgb | Shape::Rgba) => "#ffffff",
        (_, Shape::Condition) => "length(pos) > <100|2>",
        (_, Shape::Image | Shape::Source) => return format!("\"{PICKED}\""),
        (_, Shape::Colliders) => return floor(is_flat),
    };
    value.into()
}
