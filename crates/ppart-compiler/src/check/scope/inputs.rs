//! The inputs that a file has read, such as `life` and `pos`.

use ppart_ir::{Builder, Rate};

use crate::{Options, language::Variable, library::Parts};

/// An input's value depends on keys that may be further down the file. So reading one gives placeholders, which
/// `lower` defines once every key is known.
#[derive(Default)]
pub(crate) struct InputsRead {
    placeholders: Vec<(Variable, Parts)>,
    has_forever: bool,
}

impl InputsRead {
    /// The placeholders of an input. They are the same each time.
    pub fn read(&mut self, b: &Builder, options: Options, variable: Variable) -> Parts {
        if let Some((_, parts)) = self.iter().find(|(known, _)| *known == variable) {
            return parts.clone();
        }
        let follows_emitter = options.features.local
            && match variable {
                Variable::EmitterZ => !options.is_2d(),
                other => matches!(other, Variable::EmitterX | Variable::EmitterY),
            };
        let rate = if follows_emitter { Rate::Frame } else { variable.rate() };
        let parts: Parts = (0..variable.parts()).map(|_| b.placeholder(rate, variable.range())).collect();
        self.placeholders.push((variable, parts.clone()));
        parts
    }

    /// Each input with its placeholders, in the order that they were first read.
    pub fn iter(&self) -> impl Iterator<Item = &(Variable, Parts)> {
        self.placeholders.iter()
    }

    pub fn note_forever(&mut self) {
        self.has_forever = true;
    }

    /// Whether `forever` has been read. Without it, an infinite lifetime is a mistake in the arithmetic.
    pub fn has_forever(&self) -> bool {
        self.has_forever
    }
}
