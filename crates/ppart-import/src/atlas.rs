//! Sprite sheets: a PNG, and perhaps a TexturePacker atlas that names its cells.

use std::{collections::HashMap, io, rc::Rc};

use ppart_syntax::{Source, excerpt};

use crate::{
    File,
    config::Cell,
    json::{Fields, Kind, Node},
    names::{self, Taken},
    remark::{Log, Result},
};

/// Reads a file from wherever the sprites are kept. The name that it is given has no folder in it.
pub type Sprites<'a> = &'a dyn Fn(&str) -> io::Result<Vec<u8>>;

/// The engine adds this to a file's name to make the key of a battle sprite.
const BATTLE_SUFFIX: &str = "_battle_animation";

pub(crate) struct Sheet {
    pub file: File<Vec<u8>>,
    pub size: [u32; 2],
    /// Its frames, or why it has none.
    pub atlas: std::result::Result<Atlas, String>,
}

pub(crate) struct Atlas {
    pub frames: Vec<Frame>,
    by_name: HashMap<String, usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Frame {
    /// Left, top, width and height.
    pub rect: [f64; 4],
    /// Whether the packer turned it or cut its margins off.
    pub is_altered: bool,
}

/// Each image that has been asked for, or why it cannot be had.
pub(crate) struct Sheets<'a> {
    read: Sprites<'a>,
    known: Vec<(String, std::result::Result<Rc<Sheet>, String>)>,
    names: Taken,
}

impl<'a> Sheets<'a> {
    pub fn new(read: Sprites<'a>) -> Self {
        Self { read, known: Vec::new(), names: Taken::default() }
    }

    pub fn get(&mut self, key: &str) -> std::result::Result<Rc<Sheet>, String> {
        if let Some((_, sheet)) = self.known.iter().find(|(known, _)| known == key) {
            return sheet.clone();
        }
        let sheet = self.load(key).map(Rc::new);
        self.known.push((key.into(), sheet.clone()));
        sheet
    }

    pub fn found(&self) -> impl Iterator<Item = &Sheet> {
        self.known.iter().filter_map(|(_, sheet)| sheet.as_deref().ok())
    }

    fn load(&mut self, key: &str) -> std::result::Result<Sheet, String> {
        if !key.chars().all(|letter| letter.is_alphanumeric() || "_-. ".contains(letter)) {
            return Err("this is not the name of a file".into());
        }
        let (stem, image) = match ((self.read)(&format!("{key}.png")), key.strip_suffix(BATTLE_SUFFIX)) {
            (Err(error), Some(short)) if error.kind() == io::ErrorKind::NotFound => {
                (short, (self.read)(&format!("{short}.png")))
            }
            (image, _) => (key, image),
        };
        let unreadable = |extension: &str, error: io::Error| match error.kind() {
            io::ErrorKind::NotFound => {
                format!("there is no `{}.{extension}` among the sprites", excerpt(stem))
            }
            _ => format!("`{}.{extension}` cannot be read ({error})", excerpt(stem)),
        };
        let contents = image.map_err(|error| unreadable("png", error))?;
        let size = ppart_asset::images::size(io::Cursor::new(&contents))
            .map_err(|_| format!("`{}.png` is not an image", excerpt(stem)))?;
        let atlas = (self.read)(&format!("{stem}.json")).map_err(|error| unreadable("json", error)).and_then(
            |json| {
                Atlas::read(&json, size)
                    .map_err(|why| format!("`{}.json` is not its atlas ({why})", excerpt(stem)))
            },
        );
        let name = format!("{}.png", self.names.claim(&names::for_file(stem)));
        Ok(Sheet { file: File { name, contents }, size, atlas })
    }
}

impl Atlas {
    fn read(json: &[u8], size: [u32; 2]) -> std::result::Result<Self, String> {
        // A packer writes much that is of no use here, so its unknown keys are not worth a warning.
        let (source, unheard) = (Source::decode(json), Log::default());
        let read = |root: Node<'_>| root.fields(|root| root.required("frames", |list| Self::of(list, size)));
        Node::root(&source, &unheard).and_then(read).map_err(|error| error.placed(&source).to_string())
    }

    fn of(list: &Node<'_>, size: [u32; 2]) -> Result<Self> {
        let named = |item: Node<'_>| item.fields(|fields| fields.required("filename", Node::text));
        let entries = match list.kind() {
            Kind::List => list
                .list(usize::MAX)?
                .into_iter()
                .map(|item| Ok((named(item.clone())?, item)))
                .collect::<Result<_>>()?,
            _ => list.entries()?,
        };
        let frames: Vec<Frame> = entries
            .iter()
            .map(|(_, item)| item.fields(|fields| Frame::among(fields, size)))
            .collect::<Result<_>>()?;
        if frames.is_empty() {
            return Err(list.at.error("this is empty"));
        }
        Ok(Self { frames, by_name: entries.into_iter().map(|(name, _)| name).zip(0..).collect() })
    }

    pub fn find(&self, cell: &Cell) -> Option<Frame> {
        let index = match cell {
            Cell::Named(name) => self.by_name.get(name)?,
            Cell::Numbered(number) => number,
        };
        self.frames.get(*index).copied()
    }
}

impl Frame {
    fn among(fields: &mut Fields<'_>, size: [u32; 2]) -> Result<Self> {
        let [left, top, mut width, mut height] = fields.required("frame", |rect| {
            rect.fields(|rect| {
                let mut side = |key| rect.required(key, Node::number);
                Ok([side("x")?, side("y")?, side("w")?, side("h")?])
            })
        })?;
        let is_turned = fields.flag("rotated")?.is_some();
        if is_turned {
            (width, height) = (height, width);
        }
        let fits = |start: f64, length: f64, most: u32| {
            start >= 0.0 && length >= 1.0 && start + length <= most.into()
        };
        if !fits(left, width, size[0]) || !fits(top, height, size[1]) {
            return Err(fields.at.error("this frame is not inside the image"));
        }
        Ok(Self {
            rect: [left, top, width, height],
            is_altered: is_turned || fields.flag("trimmed")?.is_some(),
        })
    }
}
