//! One item of `emitters`.

use std::rc::Rc;

use super::{Library, Particle, Place, Window, Zone, color::read_css};
use crate::{
    json::{Fields, Kind, Node},
    remark::{At, Located, Result},
};

pub(crate) struct Emitter {
    pub at: At,
    pub window: Window,
    /// The particle's key in `data`.
    pub key: String,
    pub particle: Rc<Particle>,
    pub place: Place,
    pub layer: Option<Layer>,
    pub zone: Option<Zone>,
    pub total: f64,
    /// `None` is for ever.
    pub repeat: Option<f64>,
    pub frequency: f64,
    pub delay: Option<Delay>,
    pub force: [f64; 2],
    pub well: Option<Well>,
    pub tween: Option<Tween>,
    /// `None` for an emitter of sprites.
    pub pixels: Option<Pixels>,
}

/// Where it is drawn among the game's characters.
#[derive(Clone, Copy)]
pub(crate) enum Layer {
    Behind,
    Between,
    Over,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Delay {
    pub start: f64,
    pub step: f64,
}

pub(crate) struct Well {
    pub place: Place,
    /// `power` times `gravity`.
    pub strength: f64,
    pub epsilon: f64,
}

pub(crate) struct Tween {
    pub place: Place,
    pub duration: f64,
    pub is_relative: bool,
}

pub(crate) struct Pixels {
    pub at: At,
    pub size: f64,
    pub shrink: Option<Located<f64>>,
    pub is_square: bool,
    pub is_screened: bool,
    pub core: Option<Core>,
    /// How much of a trail goes in each frame.
    pub trail: Option<Located<f64>>,
}

pub(crate) struct Core {
    pub color: [u8; 3],
    pub alpha: f64,
    pub scale: f64,
}

impl Emitter {
    pub(super) fn read(node: &Node<'_>, window: Window, library: &mut Library<'_>) -> Result<Self> {
        let Library { data, zones } = library;
        node.fields(|fields| {
            let (key, particle) = fields.required("emitter_data_key", |key| {
                Ok((key.text()?, data.get(key, |entry| Particle::read(entry, zones).map(Rc::new))?))
            })?;
            fields.pass_over(&["bring_to_top", "send_to_back"], "this changes nothing in the engine");
            if particle.flight.handover.is_none() {
                fields.pass_over(
                    &["transforms"],
                    "the particle has no `transform_control` that can be imported",
                );
            }
            // The particle's own keys say all that this list does.
            fields.optional("transforms", |list| list.list(usize::MAX))?;
            let zone = fields.optional("zone_key", |key| zones.get(key, Zone::read))?;
            if let Some(random) = fields.take("random_in_zone")
                && !random.bool()?
                && zone.is_some()
            {
                random.warn("the engine crashes on this; here the particles are placed at random");
            }
            let layers = [("behind", Layer::Behind), ("between", Layer::Between), ("over", Layer::Over)];
            let force = |axes: &mut Fields<'_>| Ok([axes.number_or("x", 0.0)?, axes.number_or("y", 0.0)?]);
            Ok(Self {
                at: node.at.clone(),
                window,
                place: Place::whole(fields, node)?,
                layer: fields.optional("position", |layer| layer.word(&layers))?.or(window.layer),
                zone,
                total: fields.optional("total", read_count)?.unwrap_or(1.0),
                repeat: fields.optional("repeat", read_repeat)?.unwrap_or(Some(0.0)),
                frequency: fields.optional("frequency", |gap| gap.at_least(0.0))?.unwrap_or(250.0),
                delay: fields.optional("delay", Delay::read)?.flatten(),
                force: fields.optional("force", |axes| axes.fields(force))?.unwrap_or_default(),
                well: fields.optional("gravity_well", Well::read)?,
                tween: fields.optional("tween_emitter", |tween| tween.fields(Tween::among))?,
                pixels: Pixels::among(fields, node, &particle)?,
                key,
                particle,
            })
        })
    }
}

fn read_count(node: &Node<'_>) -> Result<f64> {
    let count = node.at_least(0.0)?;
    if count.fract() != 0.0 {
        node.warn("this is not a whole number, so it is rounded up");
    }
    Ok(count.ceil())
}

fn read_repeat(node: &Node<'_>) -> Result<Option<f64>> {
    if node.number()? == -1.0 { Ok(None) } else { read_count(node).map(Some) }
}

impl Delay {
    fn read(node: &Node<'_>) -> Result<Option<Self>> {
        if node.kind() == Kind::Number {
            return Ok(Some(Self { start: node.number()?, step: 0.0 }).filter(|delay| delay.start != 0.0));
        }
        node.fields(|fields| {
            if let Some(at) = fields.flag("visible")? {
                node.log.warn(&at, "this is left out, and a particle is hidden while it waits");
            }
            Ok(Some(Self { start: fields.number_or("start", 0.0)?, step: fields.number_or("step", 0.0)? }))
        })
    }
}

impl Well {
    fn read(node: &Node<'_>) -> Result<Self> {
        node.fields(|fields| {
            Ok(Self {
                place: Place::whole(fields, node)?,
                strength: fields.number_or("power", 0.0)? * fields.number_or("gravity", 50.0)?,
                epsilon: fields.optional("epsilon", |epsilon| epsilon.at_least(0.01))?.unwrap_or(100.0),
            })
        })
    }
}

impl Tween {
    fn among(fields: &mut Fields<'_>) -> Result<Self> {
        Ok(Self {
            place: Place::among(fields)?,
            duration: fields.required("duration", |duration| duration.at_least(1.0))?,
            is_relative: fields.flag("incremental")?.is_some(),
        })
    }
}

impl Pixels {
    const CORE_KEYS: [&str; 2] = ["core_custom_color", "core_size_factor"];
    const KEYS: [&str; 7] = [
        "pixel_size",
        "pixel_reducing_factor",
        "pixel_is_rect",
        "particles_display_blend_mode",
        "render_white_core",
        "show_trails",
        "trails_clear_factor",
    ];

    fn among(fields: &mut Fields<'_>, node: &Node<'_>, particle: &Particle) -> Result<Option<Self>> {
        let kind = fields.optional("render_type", |kind| {
            Ok(kind.word(&[("pixel", true), ("sprite", false)])?.then(|| kind.at.clone()))
        })?;
        if kind.is_none() {
            node.warn("`render_type` is missing, so it is \"sprite\"");
        }
        let Some(at) = kind.flatten() else {
            const REASON: &str = "the engine ignores this for sprites";
            fields.pass_over(&[&Self::KEYS[..], &Self::CORE_KEYS].concat(), REASON);
            particle
                .for_pixels
                .iter()
                .for_each(|at| node.log.warn(at, format!("{REASON}, so it is left out")));
            return Ok(None);
        };
        for at in &particle.for_sprites {
            node.log.warn(at, "the engine ignores this for pixels, so it is left out");
        }
        let has_core = fields.flag("render_white_core")?.is_some();
        if !has_core {
            fields.pass_over(&Self::CORE_KEYS, "there is no core without `render_white_core`");
        }
        let (color, alpha) = fields.optional("core_custom_color", read_css)?.unwrap_or(([255; 3], 1.0));
        let scale = fields.optional("core_size_factor", |factor| factor.at_least(0.0))?.unwrap_or(1.0);
        let trail = fields.flag("show_trails")?;
        if trail.is_none() {
            fields.pass_over(&["trails_clear_factor"], "there is no trail without `show_trails`");
        }
        let cleared = fields.number_or("trails_clear_factor", 1.0)?;
        let blends = [("screen", true), ("normal", false)];
        Ok(Some(Self {
            at,
            size: fields.number_or("pixel_size", 2.0)?,
            shrink: fields
                .optional("pixel_reducing_factor", |factor| Ok(factor.located(factor.number()?)))?,
            is_square: fields.flag("pixel_is_rect")?.is_some(),
            is_screened: fields.optional("particles_display_blend_mode", |mode| mode.word(&blends))?
                == Some(true),
            core: has_core.then_some(Core { color, alpha, scale }),
            trail: trail.map(|at| Located { value: cleared, at }),
        }))
    }
}
