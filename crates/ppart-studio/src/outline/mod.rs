//! A file as the inspector sees it: rows of controls, each of which knows its own characters in the text.

mod blocks;
mod change;
mod color;
mod curve;
mod forms;
mod formula;
mod number;
mod placement;
mod section;
mod starters;
mod templates;
mod timing;

use std::collections::HashSet;

pub use change::{Change, PICKED, Wanted};
pub use color::Color;
pub use curve::{Curve, Stop, StopValue};
pub use forms::Form;
pub use formula::Piece;
pub use number::{Limits, Number};
use ppart_compiler::language::EmitterKey;
use ppart_ide::{
    emitter_in,
    vocabulary::{EFFECT_BLOCK, NODE_BLOCKS},
};
use ppart_syntax::{
    Block, Diagnostics, Dialect, Edit, ExprKind, Mark, Role, Source, Span, parse, parse_scene, scan,
};
pub use section::{Kind, Row, Section};
pub use starters::Starter;
pub use templates::{TEMPLATES, Template};
pub use timing::Moment;

use self::{blocks::Link, section::Reader};

pub struct Outline {
    /// The text that its spans are in.
    pub text: String,
    /// All of a profile, or what an effect has above its blocks.
    pub top: Section,
    /// Those with an `[Effect]` count too.
    pub emitters: Vec<EmitterOutline>,
    /// A Perro scene has no params and no imports.
    pub is_scene: bool,
    /// Of every named block, whatever is in it.
    block_names: HashSet<String>,
    links: Vec<Link>,
    /// Where the first of them starts.
    first_block: Option<usize>,
}

pub struct EmitterOutline {
    pub name: String,
    /// Where its name is.
    pub span: Span,
    /// All of its block.
    extent: Option<Span>,
    pub is_flat: bool,
    pub has_parent: bool,
    bursts: Vec<Section>,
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
                is_scene: false,
                block_names: HashSet::new(),
                links: Vec::new(),
                first_block: None,
            };
        };
        let root = parse_scene(&source, dialect, &mut unheard);
        let reader = Reader { source: &source, comments: &root.comments };
        let extents = blocks::extents(text, &root.blocks);
        let mut emitters: Vec<_> = root
            .blocks
            .iter()
            .zip(&extents)
            .filter_map(|(block, &extent)| emitter(&reader, block, extent, &root))
            .collect();
        // A nested effect without a node is taken to be as flat as the emitters beside it.
        let is_flat = emitters.iter().any(|emitter| emitter.is_flat);
        emitters
            .iter_mut()
            .filter(|emitter| emitter.is_nested() && emitter.placement.is_none())
            .for_each(|emitter| emitter.is_flat = is_flat);
        Self {
            text: text.into(),
            top: reader.section(Kind::Effect, &root.entries, 0),
            emitters,
            is_scene: dialect == Dialect::PerroScene,
            block_names: root.blocks.iter().map(|block| block.name.text.into()).collect(),
            links: root.blocks.iter().flat_map(|block| Link::in_block(block, emitter_in(block))).collect(),
            first_block: extents.first().copied().flatten().map(|extent| extent.start),
        }
    }

    /// Some of its text, without comments or line ends.
    pub fn on_one_line(&self, span: Span) -> String {
        // A `#` is a colour only where a value is wanted.
        let (entry, mut line) = (format!("x = {}", &self.text.as_str()[span]), String::new());
        let mut done = "x = ".len();
        for (_, comment) in
            scan(&entry, self.top.kind == Kind::Effect).into_iter().filter(|(mark, _)| *mark == Mark::Comment)
        {
            line += &entry[done..comment.start];
            done = comment.end;
        }
        (line + &entry[done..]).lines().map(str::trim).collect::<Vec<_>>().join(" ")
    }

    /// Adds a `let`, a `param` or an import where all of the file can read it.
    fn declare(&self, entry: &str) -> Edit {
        match self.first_block {
            _ if self.top.kind == Kind::ProfileFile => self.top.prepend(&self.text, entry),
            Some(start) if self.top.rows.iter().all(|row| row.span.start > start) => {
                Edit::insert(start, format!("{entry}\n\n"))
            }
            _ => self.top.add(&self.text, entry),
        }
    }

    /// Those that its emitters play, and those that it imports.
    pub fn profile_paths(&self) -> impl Iterator<Item = &str> {
        let played = self.emitters.iter().filter_map(|emitter| match &emitter.profile {
            Some(ProfileOutline::File(written)) => Some(written.as_str()),
            _ => None,
        });
        let sections =
            [&self.top].into_iter().chain(self.emitters.iter().filter_map(EmitterOutline::inline_profile));
        let imports = sections.flat_map(|section| &section.rows).filter(|row| row.role == Role::Import);
        played.chain(imports.map(|row| self.text.as_str()[row.value].trim_matches('"')))
    }
}

impl EmitterOutline {
    /// Whether it plays another effect.
    pub fn is_nested(&self) -> bool {
        self.keys.kind == Kind::Nested
    }

    pub fn inline_profile(&self) -> Option<&Section> {
        if let Some(ProfileOutline::Inline(section)) = &self.profile { Some(section) } else { None }
    }

    /// Whether it is, or holds, the playing emitter of this name.
    pub fn plays(&self, name: &str) -> bool {
        name.split('/').next() == Some(&self.name)
    }
}

fn emitter<'s>(
    reader: &Reader<'s>,
    named: &Block<'s>,
    extent: Option<Span>,
    root: &Block<'s>,
) -> Option<EmitterOutline> {
    let block =
        emitter_in(named).or_else(|| named.blocks.iter().find(|inner| inner.name.text == EFFECT_BLOCK))?;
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
    let bursts =
        value_of(EmitterKey::Burst).into_iter().flat_map(|value| value.items()).map_while(
            |burst| match &burst.kind {
                ExprKind::Table(fields) => Some(reader.section(Kind::Table, fields, burst.span.start + 1)),
                _ => None,
            },
        );
    Some(EmitterOutline {
        name: named.name.text.into(),
        span: named.name.span,
        extent,
        is_flat: [Some(block), node].into_iter().flatten().any(|block| block.name.text.ends_with("2D")),
        has_parent: named.entries.iter().any(|entry| entry.key.text == ppart_ide::vocabulary::PARENT),
        bursts: bursts.collect(),
        keys: section(if block.name.text == EFFECT_BLOCK { Kind::Nested } else { Kind::Emitter }, block),
        placement: node.map(|node| section(Kind::Placement, node)),
        profile,
        sets,
    })
}
