//! Effects and Perro scenes: entries in nested blocks.

mod nesting;
mod outline;
mod pairing;
mod perro;
mod tag;

use nesting::RawBlock;
pub use perro::NodeKey;
use tag::BlockKind;
pub(crate) use tag::{Tag, TagKind};

use crate::{
    Block, Diagnostics, Source,
    lexer::{Lexer, Mode},
    parser::{is_readable, scene_entries},
    slips,
};

/// The blocks that are emitters, for 2D and for 3D.
pub const EMITTER_BLOCKS: [&str; 2] = ["ParticleEmitter2D", "ParticleEmitter3D"];
/// The block that holds another effect.
pub const EFFECT_BLOCK: &str = "Effect";
/// The blocks that place them, in the same order.
pub const NODE_BLOCKS: [&str; 2] = ["Node2D", "Node3D"];
/// The keys of those.
pub const NODE_KEYS: [&str; 4] = ["position", "rotation", "rotation_deg", "scale"];

/// Which kind of file holds the blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// A `.peffect` file. Everything in it is read.
    Effect,
    /// A `.scn` file. Its blocks and emitters are read, with what affects them: `$name`s, `parent`, `root_of` and
    /// each [`NodeKey`]. All else is passed over in silence, whatever its syntax.
    PerroScene,
}

/// Parses an effect or a scene, as a block with an empty name. There is always one, whatever the mistakes.
pub fn parse_scene<'s>(source: &'s Source<'_>, dialect: Dialect, out: &mut Diagnostics) -> Block<'s> {
    let text = if is_readable(source, out) { source.text() } else { "" };
    let outline = outline::read(text, if dialect == Dialect::Effect { Mode::Effect } else { Mode::Perro });
    slips::report_terminal_codes(text, &outline.terminal_codes, out);
    let root = read_block(text, nesting::nest(&outline.pieces, out), dialect, false, out);
    out.end_parsing(source, &outline.comments);
    Block { comments: outline.comments, ..root }
}

/// An effect's tags, in file order.
pub(crate) fn tags(text: &str) -> impl Iterator<Item = Tag<'_>> {
    outline::read(text, Mode::Effect).pieces.into_iter().filter_map(|piece| match piece.part {
        outline::Part::Tag(tag) => Some(tag),
        outline::Part::Entry(_) => None,
    })
}

fn read_block<'s>(
    text: &'s str,
    raw: RawBlock<'s>,
    dialect: Dialect,
    is_under_emitter: bool,
    out: &mut Diagnostics,
) -> Block<'s> {
    let is_in_emitter = is_under_emitter || BlockKind::of(raw.name.text) == BlockKind::Emitter;
    let mut entries = Vec::new();
    for run in &raw.runs {
        match dialect {
            Dialect::Effect => {
                let lexemes = Lexer::new(text, run[0].to(run[run.len() - 1]), Mode::Effect);
                entries.extend(scene_entries(text, lexemes, out));
            }
            // One by one, because Perro lets them share a line.
            Dialect::PerroScene if is_in_emitter => {
                entries.extend(run.iter().flat_map(|&span| perro::in_emitter(text, span, out)))
            }
            Dialect::PerroScene => {
                entries.extend(run.iter().filter_map(|&span| perro::elsewhere(text, span, out)))
            }
        }
    }
    let blocks = raw.blocks.into_iter().map(|block| read_block(text, block, dialect, is_in_emitter, out));
    Block { name: raw.name, entries, blocks: blocks.collect(), comments: Vec::new() }
}
