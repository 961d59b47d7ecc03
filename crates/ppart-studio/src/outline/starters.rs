//! The keys that a section could have and does not, each with a value to start from.

use ppart_compiler::language::{EmitterKey, Key, Shape};
use ppart_ide::vocabulary::{BuiltIn, NODE_BLOCKS, is_trigger, tuple};

use super::{EmitterOutline, Outline, Section};

pub struct Starter {
    pub name: &'static str,
    pub help: String,
    /// The text to add, or why it cannot be added.
    pub entry: Result<String, String>,
}

impl Section {
    fn has(&self, key: &str) -> bool {
        self.keys.iter().any(|own| own == key)
    }

    /// For a section that is a profile.
    pub fn profile_starters(&self, is_flat: bool) -> Vec<Starter> {
        let starter = |&key: &Key| {
            let clashes = |other: &&Key| {
                self.has(other.name()) && (other.replaces().contains(&key) || key.replaces().contains(other))
            };
            let entry = match Key::ALL.iter().find(clashes) {
                Some(other) => Err(format!("`{}` does this job already.", other.name())),
                None => Ok(format!(
                    "{} = {}",
                    key.name(),
                    first_value(key, is_flat, self.sizes_are_pixels(is_flat))
                )),
            };
            Starter { name: key.name(), help: BuiltIn::Key(key).explanation(), entry }
        };
        Key::ALL
            .iter()
            .filter(|key| !(self.has(key.name()) || is_flat && key.needs_3d()))
            .map(starter)
            .collect()
    }

    /// In 3D, sizes in world units are some fifty times smaller than sizes in pixels.
    fn sizes_are_pixels(&self, is_flat: bool) -> bool {
        is_flat || !self.has(Key::SizeUnit.name())
    }
}

/// The key's default where it has one. Otherwise it is something that shows, and has a control worth dragging.
fn first_value(key: Key, is_flat: bool, is_in_pixels: bool) -> String {
    let by_dimension = |flat: &'static str, deep: &'static str| if is_flat { flat } else { deep };
    let value = match (key, key.shape()) {
        _ if !key.default_parts().is_empty() => {
            return tuple(key.default_parts().iter().map(f32::to_string).collect());
        }
        (Key::Lifetime, _) => "random(0.6, 1.4)",
        (Key::Origin, _) => by_dimension("disk(20)", "disk(0.3)"),
        (Key::Velocity, _) => by_dimension("arc(deg(70), deg(110)) * 100", "cone((0, 1, 0), deg(20)) * 2"),
        (Key::Color, _) => "gradient(t, (0, #ffffff), (1, #ff661a00))",
        (Key::Alpha, _) => "curve(t, (0, 1), (1, 0))",
        (Key::Scale, _) => "curve(t, (0, 1), (1, 1))",
        (Key::Width | Key::Height, _) => {
            if is_in_pixels {
                "6"
            } else {
                "0.1"
            }
        }
        (Key::Facing, _) => "(0, 1, 0)",
        (Key::Ribbon | Key::Lit | Key::FrameBlend, _) => "true",
        (_, Shape::Paint) => "1 - length(uv * 2 - 1)",
        (_, Shape::Mesh | Shape::Source) => "cube",
        (Key::MaxSpeed, _) => by_dimension("200", "4"),
        (_, Shape::Preset) => "ballistic",
        (_, Shape::Word(words)) => words[0],
        (_, Shape::Number | Shape::Turn) => "0",
        (_, Shape::Factor | Shape::Stretch) => "1",
        (_, Shape::Vector) => by_dimension("(0, 0)", "(0, 0, 0)"),
        (_, Shape::Pair | Shape::Frames) => "(1, 1)",
        (_, Shape::Rgb | Shape::Rgba) => "#ffffff",
        (_, Shape::Condition) => by_dimension("length(pos) > 300", "length(pos) > 5"),
        (_, Shape::Image) => "\"image.png\"",
        (_, Shape::Colliders) => by_dimension("plane((0, 1), -50)", "plane((0, 1, 0), -0.5)"),
    };
    value.into()
}

impl EmitterOutline {
    /// `effect` has the emitters that a trigger could name.
    pub fn starters(&self, effect: &Outline) -> Vec<Starter> {
        let target = effect.emitters.iter().rev().find(|other| other.name != self.name);
        let starter = |&key: &EmitterKey| {
            let value = match key {
                EmitterKey::Profile | EmitterKey::Params => Ok("{ }".into()),
                EmitterKey::Bounds if !self.is_flat => Ok("{ min = (-3, -3, -3), max = (3, 3, 3) }".into()),
                EmitterKey::Gravity if self.is_flat => Ok("(0, -100)".into()),
                _ if is_trigger(key) => {
                    let amount = if key == EmitterKey::WhileAlive { "rate = 10" } else { "count = 1" };
                    let value = target.map(|target| format!("{{ emitter = @{}, {amount} }}", target.name));
                    value.ok_or("It needs another emitter to make births in.".into())
                }
                _ => Ok(key.example().into()),
            };
            Starter {
                name: key.name(),
                help: key.explanation().into(),
                entry: value.map(|value: String| format!("{} = {value}", key.name())),
            }
        };
        let mut starters: Vec<_> =
            EmitterKey::ALL.iter().filter(|key| !self.keys.has(key.name())).map(starter).collect();
        if self.placement.is_none() {
            let (node, zero) =
                if self.is_flat { (NODE_BLOCKS[0], "(0, 0)") } else { (NODE_BLOCKS[1], "(0, 0, 0)") };
            let turn = if self.is_flat { "0" } else { zero };
            let entry = Ok(format!("[{node}]\n    position = {zero}\n    rotation_deg = {turn}\n[/{node}]"));
            starters.push(Starter {
                name: "position",
                help: "Where it is in the effect, and how it is turned.".into(),
                entry,
            });
        }
        starters
    }
}
