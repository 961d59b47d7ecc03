//! Which pictures a sprite shows.

use std::{collections::HashMap, fmt};

use ppart_syntax::excerpt;

use crate::{
    json::{Fields, Kind, Node},
    remark::{At, Located, Result},
};

/// The most frames of a particle, which is as many as a profile can have.
pub(crate) const MAX_FRAMES: usize = 4096;

/// The most animations of a particle, and the most that it chooses between.
const MAX_ANIMATIONS: usize = 64;

/// The most bytes in a `prefix` or a `suffix`, and the most digits between them.
const MAX_NAME_PART: usize = 100;

#[derive(Debug)]
pub(crate) struct Costume {
    pub image: Option<Located<String>>,
    /// It shows one of these, if it plays nothing.
    pub stills: Option<Located<Vec<Cell>>>,
    /// It plays one of these.
    pub played: Vec<Animation>,
    pub on_kill: Option<Located<Animation>>,
}

/// A frame of an atlas.
#[derive(Clone, Debug)]
pub(crate) enum Cell {
    Named(String),
    Numbered(usize),
}

#[derive(Clone, Debug)]
pub(crate) struct Animation {
    pub at: At,
    pub name: String,
    /// With none, it has every frame of the atlas.
    pub cells: Vec<Cell>,
    pub rate: f64,
    pub replay: Replay,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Replay {
    Once,
    Loop,
    Yoyo,
}

impl Costume {
    pub(super) fn among(fields: &mut Fields<'_>) -> Result<Self> {
        let written = fields.optional("animations", Node::entries)?.unwrap_or_default();
        if let Some((_, extra)) = written.get(MAX_ANIMATIONS) {
            return Err(extra.at.error(format!("the limit is {MAX_ANIMATIONS} animations")));
        }
        let mut animations = HashMap::new();
        for (name, node) in &written {
            animations.insert(name.as_str(), node.fields(|fields| Animation::among(fields, name))?);
            refuse_too_many(animations.values(), &node.at)?;
        }
        let named = |name: &Node<'_>| {
            let found = animations.get(name.text()?.as_str()).cloned();
            if found.is_none() {
                name.warn("`animations` has none of this name, so it is left out");
            }
            Ok(found)
        };
        let played: Vec<Animation> = match fields.take("play") {
            Some(play) => play
                .one_or_more(MAX_ANIMATIONS)?
                .iter()
                .filter_map(|name| named(name).transpose())
                .collect::<Result<_>>()?,
            None => Vec::from_iter(written.first().map(|(name, _)| animations[name.as_str()].clone())),
        };
        refuse_too_many(played.iter(), &fields.at)?;
        Ok(Self {
            image: fields.optional("image", read_image)?.flatten(),
            stills: fields.optional("frame", |list| Ok(list.located(Cell::read_list(list)?)))?,
            played,
            on_kill: fields
                .optional("playOnKill", |name| Ok(named(name)?.map(|found| name.located(found))))?
                .flatten(),
        })
    }
}

fn refuse_too_many<'a>(animations: impl Iterator<Item = &'a Animation>, at: &At) -> Result<()> {
    let frames: usize = animations.map(|animation| animation.cells.len()).sum();
    if frames > MAX_FRAMES {
        Err(at.error(format!("the limit is {MAX_FRAMES} frames in all")))
    } else {
        Ok(())
    }
}

fn read_image(node: &Node<'_>) -> Result<Option<Located<String>>> {
    let images = node.one_or_more(MAX_FRAMES)?;
    images.iter().skip(1).for_each(|more| more.warn("only the first image is imported, so this is left out"));
    images.first().map(|image| Ok(image.located(image.text()?))).transpose()
}

impl Animation {
    fn among(fields: &mut Fields<'_>, name: &str) -> Result<Self> {
        let cells = fields.optional("frames", |frames| match frames.kind() {
            Kind::Object => frames.fields(Cell::series),
            _ => Cell::read_list(frames),
        })?;
        let replay = match (fields.flag("yoyo")?, fields.flag("loop")?) {
            (Some(_), _) => Replay::Yoyo,
            (None, Some(_)) => Replay::Loop,
            (None, None) => Replay::Once,
        };
        let rate = fields.optional("frameRate", |rate| rate.at_least(0.01))?.unwrap_or(60.0);
        Ok(Self {
            at: fields.at.clone(),
            name: excerpt(name).into(),
            cells: cells.unwrap_or_default(),
            rate,
            replay,
        })
    }
}

impl Cell {
    fn read_list(list: &Node<'_>) -> Result<Vec<Self>> {
        let read = |item: &Node<'_>| match item.kind() {
            Kind::Number => Ok(Self::Numbered(item.at_least(0.0)? as usize)),
            _ => item.text().map(Self::Named),
        };
        list.one_or_more(MAX_FRAMES)?.iter().map(read).collect()
    }

    fn series(fields: &mut Fields<'_>) -> Result<Vec<Self>> {
        fields.pass_over(&["sufix"], "the engine reads `suffix`, whatever its wiki says");
        let prefix = fields.optional("prefix", Node::text)?.unwrap_or_default();
        let suffix = fields.optional("suffix", Node::text)?.unwrap_or_default();
        let digits = fields.number_or("zeroPad", 0.0)? as usize;
        let start = fields.required("start", Node::number)? as i64;
        let stop = fields.required("stop", Node::number)? as i64;
        if start.abs_diff(stop) >= MAX_FRAMES as u64 {
            return Err(fields.at.error(format!("the limit is {MAX_FRAMES} frames")));
        } else if prefix.len().max(suffix.len()).max(digits) > MAX_NAME_PART {
            return Err(fields
                .at
                .error(format!("the limit is {MAX_NAME_PART} for `prefix`, `zeroPad` and `suffix`")));
        }
        let numbers = (0..=(stop - start).abs()).map(|step| start + step * (stop - start).signum());
        Ok(numbers.map(|number| Self::Named(format!("{prefix}{number:0digits$}{suffix}"))).collect())
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Named(name) => write!(f, "`{}`", excerpt(name)),
            Self::Numbered(number) => write!(f, "{number}"),
        }
    }
}
