//! What a game can ask an asset about, and the settings that the particles of a few frames do not show.
//!
//! A key is left out while it has its default, so that a later release can add one without failing the snapshots of
//! assets that do not use it. Nothing that the compiler only estimates is a key, since a later one may estimate better.

use std::{
    fmt::{Display, LowerExp},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use ppart::{
    Burst, Dimension, Effect, Emitter, EmitterSettings, Filter, Mesh, Param, RenderMode, SimMode, Sort,
    Space, Transform, files::FileKind,
};
use serde::Serialize;

use crate::{
    ReadFile,
    snapshot::{KeyLine, Topic, exact, exact_list, number, quoted},
};

/// What an effect has beside its emitters.
pub fn of_effect(effect: &Effect) -> Vec<KeyLine> {
    let mut lines: Vec<KeyLine> = effect.params().iter().map(param).collect();
    lines.push(KeyLine::new(
        Topic::Play,
        [("max_particles", effect.max_particles().map(|most| most.to_string()))],
    ));
    lines
}

/// One emitter, for a snapshot of some version.
pub struct Interface<'a> {
    pub version: u32,
    /// After it has been played.
    pub emitter: &'a Emitter,
    /// As its block or its flags give them.
    pub settings: &'a EmitterSettings,
    /// Where its effect puts it.
    pub transform: Transform,
}

impl Interface<'_> {
    pub fn lines(&self, read: ReadFile<'_>) -> Result<Vec<KeyLine>> {
        let mut lines = vec![self.draw()];
        lines.extend(texture(self.emitter, read)?);
        lines.push(self.play());
        lines.extend(self.settings.bursts.iter().map(|burst| self.burst(burst)));
        if self.version >= 2 {
            lines.push(self.emit());
            lines.push(self.place());
            lines.extend(self.emitter.profile().params().iter().map(param));
        }
        Ok(lines)
    }

    fn draw(&self) -> KeyLine {
        let (look, settings) = (self.emitter.look(), self.settings);
        // These are in world space, so that a picture can be framed from them.
        let clip = self.emitter.settings().bounds.filter(|_| settings.clip);
        let is_tinted = self.version >= 2 && settings.tint != [1.0; 4];
        KeyLine::new(
            Topic::Draw,
            [
                ("blend", Some(word(look.blend))),
                ("shape", Some(word(look.shape))),
                ("size_unit", Some(word(look.size_unit))),
                ("align", Some(word(look.align))),
                ("anchor", (look.anchor != [0.5; 2]).then(|| rounded_list(&look.anchor))),
                ("core", look.core.map(|color| rounded_list(&color))),
                ("core_scale", look.core.map(|_| rounded_list(&[look.core_scale]))),
                ("trail", unless("0", rounded_list(&[look.trail]))),
                ("emissive", (look.emissive != [0.0; 3]).then(|| rounded_list(&look.emissive))),
                ("intensity", unless("1", rounded_list(&[look.intensity]))),
                ("ribbon", unless("false", look.ribbon.to_string())),
                ("lit", unless("false", look.lit.to_string())),
                ("soft_depth", unless("0", rounded_list(&[look.soft_depth]))),
                ("filter", (look.filter != Filter::Linear).then(|| word(look.filter))),
                ("frame_blend", unless("false", look.extras.frame_blend.to_string())),
                ("mesh", look.mesh.as_deref().map(mesh_checksum)),
                (
                    "render_mode",
                    (settings.render_mode != RenderMode::Billboard).then(|| word(settings.render_mode)),
                ),
                ("sort", (settings.sort != Sort::None).then(|| word(settings.sort))),
                ("order", unless("0", self.spell(settings.order))),
                ("clip_min", clip.map(|bounds| rounded_list(&bounds.min.to_array()))),
                ("clip_max", clip.map(|bounds| rounded_list(&bounds.max.to_array()))),
                ("tint", is_tinted.then(|| exact_list(&settings.tint))),
            ],
        )
    }

    /// These tell of what comes after the last frame, and of what happens when a game moves the emitter.
    fn play(&self) -> KeyLine {
        let (settings, profile) = (self.settings, self.emitter.profile());
        let usual_space = if profile.dimension() == Dimension::Two { Space::Local } else { Space::World };
        KeyLine::new(
            Topic::Play,
            [
                ("dimension", Some(word(profile.dimension()))),
                ("space", Some(word(settings.space.unwrap_or(usual_space)))),
                ("looping", Some(settings.looping.to_string())),
                ("start", unless("0", self.spell(settings.start))),
                ("duration", settings.duration.map(|seconds| self.spell(seconds))),
                ("end", settings.end.map(|seconds| self.spell(seconds))),
                ("lifetime", profile.lifetimes().end().is_infinite().then(|| "forever".into())),
                ("inherit_velocity", unless("0", self.spell(settings.inherit_velocity))),
            ],
        )
    }

    fn burst(&self, burst: &Burst) -> KeyLine {
        let repeat = if burst.repeat == Burst::FOREVER { "forever".into() } else { self.spell(burst.repeat) };
        KeyLine::new(
            Topic::Burst,
            [
                ("count", Some(burst.count.to_string())),
                ("at", Some(self.spell(burst.at))),
                ("repeat", unless("0", repeat)),
                ("every", (burst.repeat > 0).then(|| self.spell(burst.every))),
            ],
        )
    }

    fn emit(&self) -> KeyLine {
        let settings = self.settings;
        let has_limit =
            settings.skip_when_full || settings.max_particles != EmitterSettings::DEFAULT_MAX_PARTICLES;
        KeyLine::new(
            Topic::Emit,
            [
                ("spawn_rate", Some(exact(settings.spawn_rate))),
                ("active", unless("true", settings.active.to_string())),
                ("prewarm", unless("false", settings.prewarm.to_string())),
                ("seed", unless("1", settings.seed.to_string())),
                ("max_particles", has_limit.then(|| settings.max_particles.to_string())),
                ("params", self.given_params()),
                ("sim_mode", (settings.sim_mode != SimMode::Default).then(|| word(settings.sim_mode))),
                ("events", unless("false", settings.events.to_string())),
                ("editable", unless("false", settings.editable.to_string())),
            ],
        )
    }

    /// The value of each slot, up to the last one that does not have its default.
    fn given_params(&self) -> Option<String> {
        let declared = self.emitter.profile().params();
        let defaults: Vec<f32> = declared.iter().flat_map(|param| param.default.iter().copied()).collect();
        let given = &self.settings.params;
        let last =
            (0..given.len()).rfind(|&slot| given[slot] != defaults.get(slot).copied().unwrap_or(0.0))?;
        Some(exact_list(&given[..=last]))
    }

    /// A transform is worked out from those of several blocks, so it is rounded as samples are.
    fn place(&self) -> KeyLine {
        let (settings, transform) = (self.settings, self.transform);
        let scale = match self.emitter.profile().dimension() {
            Dimension::Two => unless("1,1", rounded_list(&transform.scale.truncate().to_array())),
            Dimension::Three => unless("1,1,1", rounded_list(&transform.scale.to_array())),
        };
        let margin = settings.bounds.map(|_| exact_list(&settings.bounds_margin.to_array()));
        KeyLine::new(
            Topic::Place,
            [
                ("position", unless("0,0,0", rounded_list(&transform.position.to_array()))),
                ("rotation", unless("0,0,0,1", rounded_list(&transform.rotation.to_array()))),
                ("scale", scale),
                ("gravity", unless("0,0,0", exact_list(&settings.gravity.to_array()))),
                ("bounds_min", settings.bounds.map(|bounds| exact_list(&bounds.min.to_array()))),
                ("bounds_max", settings.bounds.map(|bounds| exact_list(&bounds.max.to_array()))),
                ("bounds_margin", margin.and_then(|margin| unless("0,0,0", margin))),
            ],
        )
    }

    /// Version 1 rounds a setting. Later ones leave it out of the fingerprint, so they need all of it.
    fn spell(&self, value: impl Copy + Display + LowerExp + Into<f64>) -> String {
        if self.version == 1 { number(value.into()) } else { exact(value) }
    }
}

fn param(param: &Param) -> KeyLine {
    KeyLine::new(
        Topic::Param,
        [
            ("name", Some(quoted(&param.name))),
            ("slot", Some(param.slot.to_string())),
            ("default", Some(exact_list(&param.default))),
            ("range", param.range.map(|ends| exact_list(&ends))),
        ],
    )
}

/// The first image's name stands for all, without its folder. The checksums cover every file and every cell.
fn texture(emitter: &Emitter, read: ReadFile<'_>) -> Result<Option<KeyLine>> {
    let look = emitter.look();
    let is_built_in =
        |path: &&Path| FileKind::Image.matches(path) && !look.images.iter().any(|own| own == path);
    let images: Vec<_> = look
        .images
        .iter()
        .map(PathBuf::as_path)
        .chain(emitter.profile().files().filter(is_built_in))
        .collect();
    let Some(name) = images.first().and_then(|path| path.file_name()) else { return Ok(None) };
    let (mut contents, mut layout) = (crc32fast::Hasher::new(), crc32fast::Hasher::new());
    for path in &images {
        contents.update(&read(path).with_context(|| format!("cannot read {}", path.display()))?);
    }
    for frame in &look.frames {
        layout.update(format!("{},{};", frame.image, rounded_list(&frame.rect)).as_bytes());
    }
    let checksum = |hasher: crc32fast::Hasher| Some(format!("#{:08x}", hasher.finalize()));
    let pairs = [
        ("name", Some(quoted(&name.to_string_lossy()))),
        ("files", (images.len() > 1).then(|| images.len().to_string())),
        ("contents", checksum(contents)),
        ("cells", Some(look.frames.len().to_string())),
        ("layout", checksum(layout)),
    ];
    Ok(Some(KeyLine::new(Topic::Texture, pairs)))
}

fn mesh_checksum(mesh: &Mesh) -> String {
    let mut hasher = crc32fast::Hasher::new();
    for vertex in mesh.indices().iter().map(|&index| mesh.vertices()[index as usize]) {
        hasher.update(rounded_list(&[&vertex.position[..], &vertex.normal, &vertex.uv].concat()).as_bytes());
    }
    format!("#{:08x}", hasher.finalize())
}

/// A choice as an asset spells it.
fn word(choice: impl Serialize) -> String {
    serde_json::json!(choice).as_str().unwrap_or_default().into()
}

fn rounded_list(numbers: &[f32]) -> String {
    numbers.iter().map(|&part| number(part.into())).collect::<Vec<_>>().join(",")
}

fn unless(default: &str, value: String) -> Option<String> {
    (value != default).then_some(value)
}
