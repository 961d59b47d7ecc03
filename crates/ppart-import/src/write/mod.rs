//! Says what a configuration says, in this language: a block and a profile for each emitter.

mod channel;
mod course;
mod look;
mod motion;
mod page;
mod pixel;
mod profile;
mod sprite;
mod stage;
mod timing;

use ppart_syntax::excerpt;

use self::{
    look::Look,
    motion::Motion,
    page::Page,
    profile::Profile,
    sprite::Wardrobe,
    stage::{Stage, Vector},
};
use crate::{
    File, Request,
    atlas::Sheets,
    config::{Emitter, Layer, Sequence},
    expr::Expr,
    names::{self, Taken},
    remark::{Located, Log},
};

/// Files that have been neither checked nor formatted.
pub(crate) struct Draft<'a> {
    /// The effect, and then its profiles.
    pub pages: Vec<File<Page>>,
    pub sheets: Sheets<'a>,
}

struct Writer<'a, 'r> {
    stem: String,
    log: &'a Log,
    stage: Stage<'a>,
    sheets: Sheets<'r>,
    blocks: Page,
    /// These come last, so that the other blocks are in the same places as in `emitters`.
    sub_blocks: Page,
    profiles: Vec<File<Page>>,
    block_names: Taken,
    file_names: Taken,
}

/// What plays where a particle dies.
struct Remains {
    block: String,
    profile: Profile,
    has_pictures: bool,
}

pub(crate) fn draft<'r>(sequence: &Sequence, request: &Request<'r>, log: &Log) -> Draft<'r> {
    let mut writer = Writer {
        stem: names::for_file(request.stem),
        log,
        stage: Stage::new(request.anchors, sequence.element, log),
        sheets: Sheets::new(request.sprites),
        blocks: Page::new(&sequence.at),
        sub_blocks: Page::new(&sequence.at),
        profiles: Vec::new(),
        block_names: Taken::default(),
        file_names: Taken::default(),
    };
    (1..).zip(&sequence.emitters).for_each(|(seed, emitter)| writer.add(emitter, seed));

    let mut effect = Page::new(&sequence.at);
    effect.comment(
        "Imported from Golden Sun HTML5. Its screen runs from (0, 0) at the top left to (240, -160).",
    );
    effect
        .comment("Each `start` is a hair past one of its frames, so that every 1/60 s shows what it showed.");
    effect.gap();
    writer.stage.declare(&mut effect);
    effect.append(writer.blocks);
    effect.append(writer.sub_blocks);
    let effect = File { name: format!("{}.peffect", request.stem), contents: effect };
    Draft { pages: [effect].into_iter().chain(writer.profiles).collect(), sheets: writer.sheets }
}

impl Writer<'_, '_> {
    fn add(&mut self, emitter: &Emitter, seed: u32) {
        let name = self.block_names.claim(&names::for_block(&emitter.key));
        let position = self.stage.express(&Vector::to(&emitter.place), &emitter.at);
        let (profile, remains) = self.profile_of(emitter);
        let (profile, params) = profile.finish();

        let mut block = self.open_block(emitter, &name, &emitter.key, profile);
        params.inspect(|params| block.word("params", params));
        timing::write_burst(emitter, &mut block);
        write_shared_keys(emitter, &mut block);
        if seed > 1 {
            block.word("seed", seed);
        }
        if let Some(Remains { block: sub_name, profile, has_pictures }) = remains {
            let (profile, params) = profile.finish();
            let params = params.map(|params| format!(", params = {params}")).unwrap_or_default();
            block.word("on_death", format!("{{ emitter = @{sub_name}{params} }}"));
            let mut sub_block =
                self.open_block(emitter, &sub_name, &format!("{} end", excerpt(&emitter.key)), profile);
            if !has_pictures {
                sub_block.line("active = false # until it has its sprite");
            }
            write_shared_keys(emitter, &mut sub_block);
            self.sub_blocks.append(close_block(sub_block, &sub_name, None));
        }
        self.blocks.append(close_block(block, &name, Some(position)));
    }

    fn profile_of(&mut self, emitter: &Emitter) -> (Profile, Option<Remains>) {
        let (particle, log) = (&emitter.particle, self.log);
        let mut profile =
            Profile::new(&particle.at, format!("Imported from `{}`, for a 2D emitter.", particle.at.path));
        let moments = timing::write_life(emitter, &mut profile.body, log);
        profile.body.gap();
        Motion { emitter, moments: &moments, stage: &mut self.stage, profile: &mut profile, log }.write();
        profile.body.gap();
        let mut look = Look::of(emitter, &moments.waited, &mut self.stage, &mut profile, log);
        if let Some(pixels) = &emitter.pixels {
            pixel::write(emitter, pixels, look, &mut profile, log);
            return (profile, None);
        }
        let wardrobe = Wardrobe::new(particle, &mut self.sheets, log);
        let remains = particle.costume.on_kill.as_ref().map(|Located { value: animation, at }| {
            let mut last =
                Profile::new(at, format!("Imported from `{}`. It plays where a particle dies.", at.path));
            let has_pictures =
                wardrobe.write_last(animation, look.bequeath(&mut profile.body, &mut last), &mut last);
            if !has_pictures {
                log.warn(
                    at,
                    "there are no pictures for this, so its emitter is written with `active = false`",
                );
            }
            let block = self
                .block_names
                .claim(&(names::for_block(&emitter.key) + &names::for_block(&animation.name)));
            Remains { block, profile: last, has_pictures }
        });
        wardrobe.write(look, &mut profile);
        (profile, remains)
    }

    /// Starts a block that plays a profile. Emitters whose profiles come out the same share one file.
    fn open_block(&mut self, emitter: &Emitter, name: &str, key: &str, profile: Page) -> Page {
        let text = profile.text();
        let mut alike = self.profiles.iter().filter(|known| known.contents.origin == profile.origin);
        let file = alike.find(|known| known.contents.text() == text).map(|known| known.name.clone());
        let file = file.unwrap_or_else(|| {
            let name = format!("{}.{}.ppart", self.stem, self.file_names.claim(&names::for_file(key)));
            self.profiles.push(File { name: name.clone(), contents: profile });
            name
        });
        let mut block = Page::new(&emitter.at);
        block.gap();
        block.line(format!("[{name}]"));
        block.line("[ParticleEmitter2D]");
        block.word("profile", format!("\"{file}\""));
        block
    }
}

/// The keys that a sub-emitter needs too.
fn write_shared_keys(emitter: &Emitter, block: &mut Page) {
    timing::write_window(emitter, block);
    block.word("space", "world");
    match emitter.layer {
        Some(Layer::Behind) => block.line("order = -1 # behind the characters"),
        Some(Layer::Between) => block.line("order = 0 # among the characters"),
        Some(Layer::Over) => block.line("order = 1 # over the characters"),
        None => {}
    }
}

fn close_block(mut block: Page, name: &str, position: Option<Expr>) -> Page {
    if let Some(position) = position {
        block.line("[Node2D]");
        block.set("position", position);
        block.line("[/Node2D]");
    }
    block.line("[/ParticleEmitter2D]");
    block.line(format!("[/{name}]"));
    block
}
