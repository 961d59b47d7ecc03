//! The language's own words, and what to say of each.
//!
//! They come from the compiler's tables, but for the constants here, which have no table.

use ppart_asset::{Choice, RenderMode, SimMode, Sort, Space};
use ppart_compiler::language::{EmitterKey, Function, Key, Preset, Variable};
use ppart_syntax::{Code, Mark, scan};
pub use ppart_syntax::{EFFECT_BLOCK, EMITTER_BLOCKS, NODE_BLOCKS, NODE_KEYS};

/// The key of a named block.
pub const PARENT: &str = "parent";
/// The key of a trigger that names its target.
pub const TARGET: &str = "emitter";

/// The key of an `[Effect]` block that names its file.
pub const FILE: &str = "file";

/// The words that start a declaration.
pub(crate) const DECLARATION_WORDS: [&str; 3] = ["let", "param", "import"];
/// The operators that are spelt as words.
pub(crate) const OPERATOR_WORDS: [&str; 6] = ["if", "then", "else", "and", "or", "not"];

/// A shape that `collide` takes.
pub(crate) struct Collider {
    pub name: &'static str,
    pub signature: &'static str,
    pub explanation: &'static str,
}

/// The `sphere` here is not the function of that name.
pub(crate) const COLLIDERS: [Collider; 2] = [
    Collider {
        name: "plane",
        signature: "plane(normal, offset)",
        explanation: "A floor or a wall that faces along `normal`. `offset` is how far along `normal` it lies, or a point on it.",
    },
    Collider {
        name: "sphere",
        signature: "sphere(centre, radius)",
        explanation: "A ball that particles stay outside of.",
    },
];

/// A word of the language.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum BuiltIn {
    Key(Key),
    EmitterKey(EmitterKey),
    Preset(Preset),
    Variable(Variable),
    Function(Function),
    Code(Code),
}

impl BuiltIn {
    /// How a file spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Key(key) => key.name(),
            Self::EmitterKey(key) => key.name(),
            Self::Preset(preset) => preset.name(),
            Self::Variable(variable) => variable.name(),
            Self::Function(function) => function.name(),
            Self::Code(code) => code.name(),
        }
    }

    /// One line that shows how it is written.
    pub fn usage(self) -> String {
        match self {
            Self::EmitterKey(key) => format!("{} = {}", key.name(), key.example()),
            Self::Function(function) => function.signature(),
            _ => self.name().into(),
        }
    }

    /// What it means, in Markdown.
    pub fn explanation(self) -> String {
        match self {
            Self::Key(key) => {
                let default = match key.default_parts() {
                    [] => String::new(),
                    parts => format!(" Default: `{}`.", tuple(parts.iter().map(f32::to_string).collect())),
                };
                format!("{}\n\nRead {}.{default}", key.explanation(), key.read().name())
            }
            Self::Preset(preset) => {
                let parameters = [Key::PresetParamA, Key::PresetParamB].into_iter().zip(preset.parameters());
                parameters.fold(preset.explanation().into(), |text, (key, parameter)| {
                    format!("{text} `{}` is its {}.", key.name(), parameter.name())
                })
            }
            Self::EmitterKey(key) => key.explanation().into(),
            Self::Variable(variable) => variable.explanation().into(),
            Self::Function(function) => function.explanation().into(),
            Self::Code(code) => code.article(),
        }
    }
}

/// One part alone, or several in brackets.
pub fn tuple(parts: Vec<String>) -> String {
    if parts.len() == 1 { parts.concat() } else { format!("({})", parts.join(", ")) }
}

/// The words that an emitter's key takes, if that is what it takes.
pub fn words_of(key: EmitterKey) -> Option<&'static [&'static str]> {
    let choices = [&["true", "false"], RenderMode::NAMES, SimMode::NAMES, Space::NAMES, Sort::NAMES];
    choices.into_iter().find(|words| words.contains(&key.example()))
}

/// Whether a key makes births in another emitter.
pub fn is_trigger(key: EmitterKey) -> bool {
    key.example().contains('@')
}

/// The keys of the table that an emitter's key takes.
pub fn fields_of(key: EmitterKey) -> Vec<&'static str> {
    // The fields are read from the key's example. The examples of these two triggers have all that triggers share.
    let shared = [EmitterKey::OnDeath, EmitterKey::OnCollide].into_iter().filter(|_| is_trigger(key));
    let mut fields = Vec::new();
    for example in [key].into_iter().chain(shared).map(EmitterKey::example) {
        let mut depth = 0;
        for pair in scan(example, true).windows(2) {
            match (pair[0].0, pair[1].0, &example[pair[0].1]) {
                (Mark::Sign('{'), ..) => depth += 1,
                (Mark::Sign('}'), ..) => depth -= 1,
                (Mark::Word, Mark::Sign('='), field) if depth == 1 && !fields.contains(&field) => {
                    fields.push(field)
                }
                _ => {}
            }
        }
    }
    fields
}
