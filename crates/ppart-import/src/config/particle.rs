//! One entry of `data`.

use super::{Channel, Costume, Flight, Paint, Range, Shelf, Zone};
use crate::{
    json::Node,
    remark::{At, Located, Result},
};

#[derive(Debug)]
pub(crate) struct Particle {
    pub at: At,
    pub lifespan: Range,
    pub delay: Range,
    pub flight: Flight,
    /// One channel for both axes, or one for each.
    pub scale: Vec<Channel>,
    pub rotation: Option<Located<Channel>>,
    pub paint: Paint,
    pub alpha: Channel,
    pub costume: Costume,
    /// From the top left.
    pub anchor: [f64; 2],
    /// `None` is the normal one.
    pub blend: Option<&'static str>,
    pub pixel_size: Option<Range>,
    pub pixel_shrink: f64,
    /// The keys that only a sprite reads, and those that only a pixel does.
    pub for_sprites: Vec<At>,
    pub for_pixels: Vec<At>,
}

impl Particle {
    pub(super) fn read(node: &Node<'_>, zones: &mut Shelf<'_, Zone>) -> Result<Self> {
        let entries = node.entries()?;
        let places_of = |keys: &[&str]| {
            let written = entries.iter().filter(|(key, _)| keys.contains(&key.as_str()));
            written.map(|(_, node)| node.at.clone()).collect()
        };
        node.fields(|fields| {
            fields.pass_over(&["bringToFront", "bringToTop"], "this changes nothing in the engine");
            if let Some(at) = fields.flag("sendToBack")? {
                node.log.warn(&at, "this is left out, and the newest particle is drawn on top");
            }
            let scale = match fields.optional("scale", Channel::read)? {
                Some(both) => {
                    fields.pass_over(&["scaleX", "scaleY"], "`scale` takes its place");
                    vec![both]
                }
                None => match [
                    fields.optional("scaleX", Channel::read)?,
                    fields.optional("scaleY", Channel::read)?,
                ] {
                    [None, None] => vec![Channel::default()],
                    axes => axes.map(Option::unwrap_or_default).into(),
                },
            };
            let pixel_size = fields.optional("pixelSize", Range::read)?;
            if pixel_size.is_none() {
                fields.pass_over(&["pixelReducingFactor"], "the engine reads this only beside `pixelSize`");
            }
            Ok(Self {
                at: node.at.clone(),
                lifespan: fields.optional("lifespan", read_lifespan)?.unwrap_or(Range::exactly(2000.0)),
                delay: fields.optional("delay", Range::read)?.unwrap_or_default(),
                flight: Flight::among(fields, node, zones)?,
                scale,
                rotation: fields.optional("rotation", |angle| Ok(angle.located(Channel::read(angle)?)))?,
                paint: Paint::among(fields)?,
                alpha: fields.optional("alpha", Channel::read)?.unwrap_or_default(),
                costume: Costume::among(fields)?,
                anchor: [fields.number_or("anchorX", 0.5)?, fields.number_or("anchorY", 0.5)?],
                blend: fields.optional("blendMode", read_blend)?.flatten(),
                pixel_size,
                pixel_shrink: fields.number_or("pixelReducingFactor", 0.0)?,
                for_sprites: places_of(&[
                    "image",
                    "frame",
                    "animations",
                    "play",
                    "playOnKill",
                    "anchorX",
                    "anchorY",
                    "blendMode",
                ]),
                for_pixels: places_of(&["pixelSize", "pixelReducingFactor"]),
            })
        })
    }
}

fn read_lifespan(node: &Node<'_>) -> Result<Range> {
    let Range { low, high } = Range::read(node)?;
    if low < 1.0 {
        node.warn("a lifespan is at least 1 ms here, so this is raised to that");
    }
    Ok(Range { low: low.max(1.0), high: high.max(1.0) })
}

fn read_blend(node: &Node<'_>) -> Result<Option<&'static str>> {
    let mode = node.text()?.to_ascii_lowercase();
    let blend = ["screen", "add", "multiply"].into_iter().find(|known| *known == mode);
    if blend.is_none() && mode != "normal" {
        node.warn("there is no such blend mode here, so it is the normal one");
    }
    Ok(blend)
}
