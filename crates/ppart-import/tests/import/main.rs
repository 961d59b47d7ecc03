//! Imports configurations, plays what comes out, and compares that with what the engine does.

mod looks;
mod mistakes;
mod model;
mod motion;
mod recorded;

use std::{fs, io};

use ppart::{Backend, Compiler, Effect, Instance};
use ppart_import::{Imported, Remark, Request};
use ppart_syntax::{Dialect, Source};
use serde_json::{Value, json};

fn import_with(json: &[u8], sprites: &[(&str, &[u8])]) -> Result<Imported, Remark> {
    let sprites = &|name: &str| {
        let found = sprites.iter().find(|(known, _)| *known == name);
        found.map(|(_, bytes)| bytes.to_vec()).ok_or_else(|| io::ErrorKind::NotFound.into())
    };
    ppart_import::import(&Request { json, stem: "effect", anchors: &[], sprites })
}

/// One emitter of pixels at (100, 80), with some keys of its own.
fn configuration(particle: Value, emitter: Value) -> Value {
    let plain = json!({ "x": 100, "y": 80, "render_type": "pixel", "emitter_data_key": "spark" });
    json!({ "data": { "spark": particle }, "emitters": [merged(&plain, &emitter)], "emission_finish": 3000 })
}

fn merged(base: &Value, more: &Value) -> Value {
    Value::Object([base, more].iter().flat_map(|part| part.as_object().unwrap().clone()).collect())
}

/// An import that has been written out, and found to be formatted and free of warnings.
struct Played {
    effect: Effect,
    imported: Imported,
}

impl Played {
    fn of(json: &Value) -> Self {
        Self::with_sprites(json, &[])
    }

    fn with_sprites(json: &Value, sprites: &[(&str, &[u8])]) -> Self {
        let imported = import_with(json.to_string().as_bytes(), sprites)
            .unwrap_or_else(|error| panic!("{error}\n{json}"));
        let folder = tempfile::tempdir().unwrap();
        for image in &imported.images {
            fs::write(folder.path().join(&image.name), &image.contents).unwrap();
        }
        for text in &imported.texts {
            let dialect = text.name.ends_with(".peffect").then_some(Dialect::Effect);
            let formatted = ppart_syntax::format(&Source::decode(text.contents.as_bytes()), dialect).unwrap();
            assert_eq!(formatted, text.contents);
            fs::write(folder.path().join(&text.name), &text.contents).unwrap();
        }
        let effect =
            Compiler::new().backend(Backend::Vm).load_effect(folder.path().join("effect.peffect")).unwrap();
        assert!(effect.warnings().is_empty(), "{}", effect.warnings());
        Self { effect, imported }
    }

    /// The particles of one block of the file, in the order of their births.
    fn at(&self, time: f64, block: usize, seed: u32) -> Vec<Instance> {
        let mut player = self.effect.play().unwrap();
        player.set_seed(seed);
        player.seek(time).unwrap();
        let mut names = self.imported.texts[0]
            .contents
            .lines()
            .filter_map(|line| line.strip_prefix("[/")?.strip_suffix(']'));
        let emitter = player.emitter(names.nth(block).unwrap()).unwrap();
        emitter.particles().map(|particle| particle.instance).collect()
    }

    fn after(&self, frames: u32) -> Vec<Instance> {
        self.at(f64::from(frames) / 60.0, 0, 0)
    }

    fn text(&self) -> String {
        self.imported.texts.iter().map(|text| text.contents.as_str()).collect()
    }

    #[track_caller]
    fn warns(&self, path: &str, words: &str) {
        let remarks = &self.imported.remarks;
        assert!(
            remarks.iter().any(|remark| remark.path == path && remark.message.contains(words)),
            "{remarks:#?}"
        );
    }
}

/// Where a particle is on the engine's screen.
fn on_screen(instance: &Instance) -> [f64; 2] {
    [instance.position[0].into(), (-instance.position[1]).into()]
}
