//! Effects and Perro scenes: entries in nested blocks.

mod nesting;
mod outline;
mod pairing;
mod tag;

use nesting::RawBlock;
use tag::BlockKind;
pub(crate) use tag::{Tag, TagKind};

use crate::{
    Block, Diagnostics, Entry, Expr, ExprKind, Name, Role, Source, Span,
    lexer::{Lexeme, Lexer, Mode, Token},
    parser::{is_readable, scene_entries},
    slips,
};

/// The blocks that are emitters, for 2D and for 3D.
pub const EMITTER_BLOCKS: [&str; 2] = ["ParticleEmitter2D", "ParticleEmitter3D"];
/// The blocks that place them, in the same order.
pub const NODE_BLOCKS: [&str; 2] = ["Node2D", "Node3D"];
/// The keys of those.
pub const NODE_KEYS: [&str; 4] = ["position", "rotation", "rotation_deg", "scale"];

/// Which kind of file holds the blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// A `.peffect` file. Everything in it is read.
    Effect,
    /// A `.scn` file. Its blocks and emitters are read, with what places them: `$name`s, `parent`s and
    /// transforms. All else is passed over in silence, whatever its syntax.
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
    let kind = BlockKind::of(raw.name.text);
    let is_in_emitter = is_under_emitter || kind == BlockKind::Emitter;
    let mut entries = Vec::new();
    for run in &raw.runs {
        let mut read = |span| scene_entries(text, Lexer::new(text, span, Mode::Effect), out);
        match dialect {
            Dialect::Effect => entries.extend(read(run[0].to(run[run.len() - 1]))),
            // One by one, because Perro lets them share a line.
            Dialect::PerroScene if is_in_emitter => entries.extend(run.iter().copied().flat_map(read)),
            Dialect::PerroScene => {
                entries.extend(run.iter().filter_map(|&span| placement(text, span, kind, out)))
            }
        }
    }
    let blocks = raw.blocks.into_iter().map(|block| read_block(text, block, dialect, is_in_emitter, out));
    Block { name: raw.name, entries, blocks: blocks.collect(), comments: Vec::new() }
}

/// Reads an entry of Perro's, outside any emitter, if it is one that can place an emitter.
fn placement<'s>(text: &'s str, span: Span, block: BlockKind, out: &mut Diagnostics) -> Option<Entry<'s>> {
    // Perro makes nothing of line ends.
    let lexemes = Lexer::new(text, span, Mode::Perro).filter(|lexeme| !lexeme.token.is_blank());
    let mut after_key = lexemes.clone();
    let Lexeme { token: Token::Name(name), span: key_span } = after_key.next()? else { return None };
    let in_silence = |lexemes| {
        let mut unheard = Diagnostics::default();
        scene_entries(text, lexemes, &mut unheard).pop().filter(|_| unheard.errors() == 0)
    };
    match name {
        "parent" => scene_entries(text, lexemes, out).into_iter().next(),
        _ if NODE_KEYS.contains(&name) && block == BlockKind::Transform => {
            in_silence(lexemes).or_else(|| {
                let span = after_key.nth(1).map_or(span, |first| first.span.to(span));
                let (key, value) =
                    (Name { text: name, span: key_span }, Expr { kind: ExprKind::Broken(Vec::new()), span });
                Some(Entry { role: Role::Key, range: None, key, value, as_written: false })
            })
        }
        _ if name.starts_with('$') => in_silence(lexemes),
        _ => None,
    }
}
