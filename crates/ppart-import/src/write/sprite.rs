//! Particles that show a picture, or a plain shape in place of one that is not there.

use std::rc::Rc;

use super::{look::Look, page::Page, profile::Profile};
use crate::{
    atlas::{Atlas, Frame, Sheet, Sheets},
    config::{Animation, Cell, MAX_FRAMES, Particle, Replay},
    expr::{Binding, Expr, call, curve, name, pair, random},
    remark::{At, Log},
};

/// The width of the shape that stands in for a sprite, in pixels.
const PLACEHOLDER: f64 = 8.0;

pub(super) struct Wardrobe<'a> {
    particle: &'a Particle,
    sheet: Option<Rc<Sheet>>,
    log: &'a Log,
}

impl<'a> Wardrobe<'a> {
    pub fn new(particle: &'a Particle, sheets: &mut Sheets<'_>, log: &'a Log) -> Self {
        let image = particle.costume.image.as_ref();
        let found = image.map_or(Err("`image` is missing".into()), |image| sheets.get(&image.value));
        let at = image.map_or(&particle.at, |image| &image.at);
        let sheet = found
            .map_err(|why| log.warn(at, format!("{why}, so a plain circle stands in for the sprite")))
            .ok();
        Self { particle, sheet, log }
    }

    /// Writes what a living particle shows.
    pub fn write(&self, look: Look, profile: &mut Profile) {
        let (costume, mut frames) = (&self.particle.costume, Vec::new());
        let mut choices: Vec<Expr> =
            costume.played.iter().filter_map(|played| self.play(played, &mut frames)).collect();
        let cell = match (&costume.stills, choices.len()) {
            (Some(stills), 0) => {
                frames = self.find(&stills.value, &stills.at);
                if frames.len() > 1 { call("floor", [random(0.0, frames.len() as f64)]) } else { 0.0.into() }
            }
            (_, 0 | 1) => choices.pop().unwrap_or(0.0.into()),
            _ => call("pick", choices),
        };
        self.dress(frames, cell, look, profile);
    }

    /// Writes a profile that plays an animation once, and says whether there are pictures for that.
    pub fn write_last(&self, animation: &Animation, look: Look, profile: &mut Profile) -> bool {
        if animation.replay != Replay::Once {
            self.log.warn(&animation.at, "this never ends in the engine; after a death here, it plays once");
        }
        let mut frames = Vec::new();
        let cell = self.play(&Animation { replay: Replay::Once, ..animation.clone() }, &mut frames);
        let length = if frames.is_empty() { animation.cells.len().max(1) } else { frames.len() };
        profile.body.set("lifetime", Expr::Number(length as f64) / animation.rate);
        profile.body.gap();
        self.dress(frames, cell.clone().unwrap_or(0.0.into()), look, profile);
        cell.is_some()
    }

    fn atlas(&self, asker: &At) -> Option<&Atlas> {
        let atlas = self
            .sheet
            .as_ref()
            .map_or(Err("the sprite is not there"), |sheet| sheet.atlas.as_ref().map_err(String::as_str));
        atlas.map_err(|why| self.log.warn(asker, format!("{why}, so this is left out"))).ok()
    }

    fn find(&self, cells: &[Cell], asker: &At) -> Vec<Frame> {
        let Some(atlas) = self.atlas(asker) else { return Vec::new() };
        let find = |cell| {
            let frame = atlas.find(cell);
            match frame {
                None => self.log.warn(asker, format!("the atlas has no frame {cell}, so it is left out")),
                Some(Frame { is_altered: true, .. }) => self.log.warn(
                    asker,
                    "the atlas has trimmed or rotated frames, which are drawn as they are packed",
                ),
                Some(_) => {}
            }
            frame
        };
        cells.iter().filter_map(find).collect()
    }

    /// Adds an animation's frames to a list, and gives its place in that at each age.
    fn play(&self, animation: &Animation, frames: &mut Vec<Frame>) -> Option<Expr> {
        let first = frames.len();
        match &animation.cells[..] {
            [] => frames.extend(&self.atlas(&animation.at)?.frames),
            cells => frames.extend(self.find(cells, &animation.at)),
        }
        if frames.len() > MAX_FRAMES {
            self.log
                .warn(&animation.at, format!("frames past the limit of {MAX_FRAMES} in all are left out"));
            frames.truncate(MAX_FRAMES);
        }
        let last = (frames.len() - first).checked_sub(1)? as f64;
        let step = call("floor", [name("life") * animation.rate]);
        let wrapped = |period: f64| Expr::Text(format!("{step} % {period}"), Binding::Sum);
        let within = match animation.replay {
            _ if last == 0.0 => 0.0.into(),
            Replay::Once => call("min", [step.clone(), last.into()]),
            Replay::Loop => wrapped(last + 1.0),
            Replay::Yoyo => Expr::Number(last) - call("abs", [wrapped(2.0 * last) - last]),
        };
        Some(within + first as f64)
    }

    fn dress(&self, frames: Vec<Frame>, cell: Expr, look: Look, profile: &mut Profile) {
        match &self.sheet {
            Some(sheet) => write_picture(sheet, frames, cell, &mut profile.body),
            None => {
                let size = profile.param("size", PLACEHOLDER.into(), "the width in pixels");
                profile.body.comment(
                    "The sprite was not found. Give it a `texture`, or import again with `--sprites`.",
                );
                profile.body.set("width", size);
            }
        }
        let (page, [x, y]) = (&mut profile.body, self.particle.anchor);
        look.write(page);
        if [x, y] != [0.5; 2] {
            page.set("anchor", pair(x, 1.0 - y));
        }
        self.particle.blend.inspect(|blend| page.word("blend", blend));
    }
}

fn write_picture(sheet: &Sheet, mut frames: Vec<Frame>, mut cell: Expr, page: &mut Page) {
    page.word("texture", format!("\"{}\"", sheet.file.name));
    if frames.is_empty() {
        // The engine starts a sprite on its atlas's first frame.
        frames.extend(sheet.atlas.iter().map(|atlas| atlas.frames[0]));
    }
    let Some(first) = frames.first() else { return page.set("width", f64::from(sheet.size[0])) };
    let rects: Vec<String> =
        frames.iter().map(|frame| call("", frame.rect.map(Expr::from)).to_string()).collect();
    page.word("frames", format!("[{}]", rects.join(", ")));
    let width = if frames.iter().all(|frame| frame.rect[2] == first.rect[2]) {
        first.rect[2].into()
    } else {
        cell = page.share("cell", cell);
        curve(cell.clone(), (0..).map(f64::from).zip(frames.iter().map(|frame| frame.rect[2])))
    };
    page.set_unless_zero("frame", cell);
    page.set("width", width);
}
