//! A file as the inspector sees it: rows of controls, each of which knows its own characters in the text.

mod color;
mod curve;
mod formula;
mod number;
mod section;
mod starters;

pub use color::Color;
pub use curve::{Curve, Stop, StopValue};
pub use formula::Piece;
pub use number::{Limits, Number};
use ppart_compiler::language::EmitterKey;
use ppart_ide::{emitter_in, vocabulary::NODE_BLOCKS};
use ppart_syntax::{Block, Diagnostics, Dialect, ExprKind, Source, Span, parse, parse_scene};
pub use section::{Kind, Row, Section};
pub use starters::Starter;

use self::section::Reader;

pub struct Outline {
    /// The text that its spans are in.
    pub text: String,
    /// All of a profile, or what an effect has above its blocks.
    pub top: Section,
    pub emitters: Vec<EmitterOutline>,
}

pub struct EmitterOutline {
    pub name: String,
    /// Where its name is.
    pub span: Span,
    pub is_flat: bool,
    pub keys: Section,
    pub placement: Option<Section>,
    pub profile: Option<ProfileOutline>,
    /// The profile's params that the emitter sets, so that their defaults do nothing.
    pub sets: Vec<String>,
}

pub enum ProfileOutline {
    Inline(Section),
    /// The path as it is written.
    File(String),
}

impl Outline {
    /// Without a `dialect`, the text is a profile. What has a mistake in it gets no control.
    pub fn of(text: &str, dialect: Option<Dialect>) -> Self {
        // Decoding drops one mark, which must not be the text's own or every span would be out.
        let marked = format!("{}{text}", if text.starts_with('\u{feff}') { "\u{feff}" } else { "" });
        let (source, mut unheard) = (Source::decode(marked.as_bytes()), Diagnostics::default());
        let Some(dialect) = dialect else {
            let tree = parse(&source, &mut unheard);
            let reader = Reader { source: &source, comments: &tree.comments };
            return Self {
                text: text.into(),
                top: reader.section(Kind::ProfileFile, &tree.entries, text.trim_end().len()),
                emitters: Vec::new(),
            };
        };
        let root = parse_scene(&source, dialect, &mut unheard);
        let reader = Reader { source: &source, comments: &root.comments };
        let emitters = root.blocks.iter().filter_map(|block| emitter(&reader, block, &root)).collect();
        Self { text: text.into(), top: reader.section(Kind::Effect, &root.entries, 0), emitters }
    }

    pub fn profile_paths(&self) -> impl Iterator<Item = &str> {
        self.emitters.iter().filter_map(|emitter| match &emitter.profile {
            Some(ProfileOutline::File(written)) => Some(written.as_str()),
            _ => None,
        })
    }
}

fn emitter<'s>(reader: &Reader<'s>, named: &Block<'s>, root: &Block<'s>) -> Option<EmitterOutline> {
    let block = emitter_in(named)?;
    let value_of = |key: EmitterKey| {
        let value = &block.entries.iter().rfind(|entry| entry.key.text == key.name())?.value;
        let alias =
            |name: &str| root.entries.iter().rfind(|entry| name.starts_with('$') && entry.key.text == name);
        Some(if let ExprKind::Name(name) = value.kind {
            alias(name).map_or(value, |entry| &entry.value)
        } else {
            value
        })
    };
    let profile = value_of(EmitterKey::Profile).and_then(|value| match &value.kind {
        ExprKind::Table(entries) => {
            Some(ProfileOutline::Inline(reader.section(Kind::InlineProfile, entries, value.span.start + 1)))
        }
        ExprKind::Text(written) => Some(ProfileOutline::File((*written).into())),
        _ => None,
    });
    let sets = match value_of(EmitterKey::Params).map(|value| &value.kind) {
        Some(ExprKind::Table(entries)) => entries.iter().map(|entry| entry.key.text.into()).collect(),
        _ => Vec::new(),
    };
    let section = |kind, block: &Block<'s>| {
        let after_name = block.name.span.end;
        let after_tag =
            reader.source.text()[after_name..].find(']').map_or(after_name, |at| after_name + at + 1);
        reader.section(kind, &block.entries, after_tag)
    };
    let node = block.blocks.iter().find(|inner| NODE_BLOCKS.contains(&inner.name.text));
    Some(EmitterOutline {
        name: named.name.text.into(),
        span: named.name.span,
        is_flat: block.name.text.ends_with("2D"),
        keys: section(Kind::Emitter, block),
        placement: node.map(|node| section(Kind::Placement, node)),
        profile,
        sets,
    })
}
