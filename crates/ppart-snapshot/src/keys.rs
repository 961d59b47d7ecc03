//! The settings that change what is seen, but that the particles of a few frames do not show.
//!
//! A key that has nothing to say is left out. Nothing that the compiler only estimates is a key, since a later one may
//! estimate better.

use std::{io, path::Path};

use anyhow::{Context, Result};
use ppart::{Burst, Dimension, Emitter, Look, RenderMode, Sort, Space};
use serde::Serialize;

use crate::snapshot::{KeyLine, Topic, number, quoted};

/// Gives the bytes of an image file, which a snapshot has a checksum of.
pub type ReadImage<'a> = &'a dyn Fn(&Path) -> io::Result<Vec<u8>>;

pub fn keys(emitter: &Emitter, read_image: ReadImage<'_>) -> Result<Vec<KeyLine>> {
    let mut lines = vec![draw(emitter)];
    lines.extend(texture(emitter.look(), read_image)?);
    lines.push(play(emitter));
    lines.extend(emitter.settings().bursts.iter().map(burst));
    Ok(lines)
}

fn draw(emitter: &Emitter) -> KeyLine {
    let (look, settings) = (emitter.look(), emitter.settings());
    let clip = settings.bounds.filter(|_| settings.clip);
    line(
        Topic::Draw,
        [
            ("blend", Some(word(look.blend))),
            ("shape", Some(word(look.shape))),
            ("size_unit", Some(word(look.size_unit))),
            ("align", Some(word(look.align))),
            ("anchor", (look.anchor != [0.5; 2]).then(|| list(&look.anchor))),
            ("core", look.core.map(|color| list(&color))),
            ("core_scale", look.core.map(|_| list(&[look.core_scale]))),
            ("trail", unless_zero(look.trail)),
            ("emissive", (look.emissive != [0.0; 3]).then(|| list(&look.emissive))),
            (
                "render_mode",
                (settings.render_mode != RenderMode::Billboard).then(|| word(settings.render_mode)),
            ),
            ("sort", (settings.sort != Sort::None).then(|| word(settings.sort))),
            ("order", unless_zero(settings.order)),
            ("clip_min", clip.map(|bounds| list(&bounds.min.to_array()))),
            ("clip_max", clip.map(|bounds| list(&bounds.max.to_array()))),
        ],
    )
}

/// The first image's name stands for all, without its folder. The checksums cover every file and every cell.
fn texture(look: &Look, read_image: ReadImage<'_>) -> Result<Option<KeyLine>> {
    let Some(name) = look.images.first().and_then(|path| path.file_name()) else { return Ok(None) };
    let (mut contents, mut layout) = (crc32fast::Hasher::new(), crc32fast::Hasher::new());
    for path in &look.images {
        contents.update(&read_image(path).with_context(|| format!("cannot read {}", path.display()))?);
    }
    for frame in &look.frames {
        layout.update(format!("{},{};", frame.image, list(&frame.rect)).as_bytes());
    }
    let checksum = |hasher: crc32fast::Hasher| Some(format!("#{:08x}", hasher.finalize()));
    let pairs = [
        ("name", Some(quoted(&name.to_string_lossy()))),
        ("files", (look.images.len() > 1).then(|| look.images.len().to_string())),
        ("contents", checksum(contents)),
        ("cells", Some(look.frames.len().to_string())),
        ("layout", checksum(layout)),
    ];
    Ok(Some(line(Topic::Texture, pairs)))
}

/// These tell of what comes after the last frame, and of what happens when a game moves the emitter.
fn play(emitter: &Emitter) -> KeyLine {
    let (settings, dimension) = (emitter.settings(), emitter.profile().dimension());
    let usual_space = if dimension == Dimension::Two { Space::Local } else { Space::World };
    line(
        Topic::Play,
        [
            ("dimension", Some(word(dimension))),
            ("space", Some(word(settings.space.unwrap_or(usual_space)))),
            ("looping", Some(settings.looping.to_string())),
            ("start", unless_zero(settings.start)),
            ("duration", settings.duration.map(number)),
            ("end", settings.end.map(number)),
            ("lifetime", emitter.profile().lifetimes().end().is_infinite().then(|| "forever".into())),
            ("inherit_velocity", unless_zero(settings.inherit_velocity)),
        ],
    )
}

fn burst(burst: &Burst) -> KeyLine {
    let repeat =
        if burst.repeat == Burst::FOREVER { Some("forever".into()) } else { unless_zero(burst.repeat) };
    let every = (burst.repeat > 0).then(|| number(burst.every));
    let pairs = [
        ("count", Some(burst.count.to_string())),
        ("at", Some(number(burst.at))),
        ("repeat", repeat),
        ("every", every),
    ];
    line(Topic::Burst, pairs)
}

fn line<const N: usize>(topic: Topic, pairs: [(&str, Option<String>); N]) -> KeyLine {
    KeyLine {
        topic,
        pairs: pairs.into_iter().filter_map(|(key, value)| Some((key.into(), value?))).collect(),
    }
}

/// A choice as an asset spells it.
fn word(choice: impl Serialize) -> String {
    serde_json::json!(choice).as_str().unwrap_or_default().into()
}

fn list(numbers: &[f32]) -> String {
    numbers.iter().map(|&part| number(part.into())).collect::<Vec<_>>().join(",")
}

fn unless_zero(value: impl Into<f64>) -> Option<String> {
    Some(number(value.into())).filter(|text| text != "0")
}
