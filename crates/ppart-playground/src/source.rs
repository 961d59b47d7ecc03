//! The text in the editor, and how it is compiled.

use std::path::Path;

use ppart::{Asset, Compiler, Dimension, Error, Severity};
use ppart_syntax::{Mark, scan};
use serde::Deserialize;

use crate::files::GalleryFiles;

/// What a profile is compiled as. No file of the gallery has this name, or the effect's.
pub const PROFILE_PATH: &str = "playground.ppart";
const EFFECT_PATH: &str = "playground.peffect";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Source {
    pub text: String,
    /// Whether a profile is played in 2D. An effect's blocks say their own.
    pub is_flat: bool,
}

impl Source {
    /// There is no extension to go by, so a text is an effect if it has a block.
    pub fn is_effect(&self) -> bool {
        scan(&self.text, true).iter().any(|&(mark, _)| mark == Mark::OpeningTag)
    }

    pub fn path(&self) -> &'static Path {
        Path::new(if self.is_effect() { EFFECT_PATH } else { PROFILE_PATH })
    }

    /// The error is one line, since the editor has the whole report.
    pub fn compile(&self) -> Result<Asset, String> {
        let dimension = if self.is_flat { Dimension::Two } else { Dimension::Three };
        let compiled =
            Compiler::new().dimension(dimension).compile_from(&GalleryFiles, self.path(), &self.text);
        compiled.map_err(|error| {
            let diagnostics = if let Error::Invalid(report) = &error { report.diagnostics() } else { &[] };
            match diagnostics.iter().find(|found| found.severity == Severity::Error) {
                Some(first) if Path::new(&first.file) == self.path() => {
                    format!("line {}: {}", first.line, first.message)
                }
                Some(first) => format!("{}, line {}: {}", first.file, first.line, first.message),
                None => error.to_string(),
            }
        })
    }
}
