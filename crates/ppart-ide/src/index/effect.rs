//! The words of an effect or a scene, some of which are declared in the profiles that it names.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    iter,
    path::Path,
    rc::Rc,
};

use ppart::Dimension;
use ppart_asset::EffectPlan;
use ppart_compiler::{inline_profile, language::EmitterKey};
use ppart_syntax::{Block, Diagnostics, Entry, Expr, ExprKind, FileKind, Mark, Role, Source, Span, scan};

use super::{Declaration, Indexer, Kind, Node, Scope};
use crate::{
    Document, Workspace,
    vocabulary::{self, BuiltIn, EFFECT_BLOCK, EMITTER_BLOCKS, FILE, PARENT, TARGET},
};

/// The longest chain of `$name`s that is followed.
const MAX_ALIASES: usize = 16;

/// The value of each `$name`.
struct Aliases<'a, 's>(HashMap<&'s str, &'a Expr<'s>>);

impl<'a, 's> Aliases<'a, 's> {
    fn of(root: &'a Block<'s>) -> Self {
        let entries = root.entries.iter().filter(|entry| entry.key.text.starts_with('$'));
        Self(entries.map(|entry| (entry.key.text, &entry.value)).collect())
    }

    /// What a `$name` stands for. Any other value stands for itself.
    fn resolve(&self, value: &'a Expr<'s>) -> &'a Expr<'s> {
        (0..MAX_ALIASES).fold(value, |value, _| match value.kind {
            ExprKind::Name(name) => self.0.get(name).copied().unwrap_or(value),
            _ => value,
        })
    }

    /// The value of the last entry that has a key, which is the one that the compiler uses.
    fn value_of(&self, entries: &'a [Entry<'s>], key: &str) -> Option<&'a Expr<'s>> {
        entries.iter().rfind(|entry| entry.key.text == key).map(|entry| self.resolve(&entry.value))
    }
}

/// The emitter's block in a named one, at any depth.
pub fn emitter_in<'a, 's>(block: &'a Block<'s>) -> Option<&'a Block<'s>> {
    if EMITTER_BLOCKS.contains(&block.name.text) {
        Some(block)
    } else {
        block.blocks.iter().find_map(emitter_in)
    }
}

/// The dimension of each of a document's emitters that plays the profile in `file`.
pub fn dimensions_in(workspace: &Workspace, document: &Document, file: &Path) -> Vec<Dimension> {
    let Some(dialect) = document.dialect() else { return Vec::new() };
    let source = document.source();
    let root = ppart_syntax::parse_scene(&source, dialect, &mut Diagnostics::default());
    let aliases = Aliases::of(&root);
    let dimension = |emitter| {
        let emitter: &Block<'_> = emitter;
        let ExprKind::Text(written) = aliases.value_of(&emitter.entries, EmitterKey::Profile.name())?.kind
        else {
            return None;
        };
        let dimension = if emitter.name.text.ends_with("2D") { Dimension::Two } else { Dimension::Three };
        (workspace.file_named(written, document)? == file).then_some(dimension)
    };
    root.blocks.iter().filter_map(emitter_in).take(EffectPlan::MAX_PARTS).filter_map(dimension).collect()
}

struct Reader<'r, 'd, 'a, 's> {
    indexer: &'r mut Indexer<'d>,
    source: &'s Source<'s>,
    aliases: Aliases<'a, 's>,
    /// The values that have been read. A `$name`'s is read once, however often it is used.
    read: BTreeSet<Span>,
    /// The names that each value of a `profile` or a `file` key leads to.
    profiles: BTreeMap<Span, Rc<Scope>>,
    /// The names at the top of the file.
    top: Rc<Scope>,
    /// The first block of each name, with its emitter's profile.
    blocks: HashMap<&'s str, (Rc<Declaration>, Option<Rc<Scope>>)>,
}

pub(super) fn read<'s>(indexer: &mut Indexer<'_>, source: &'s Source<'s>, root: &Block<'s>) -> Rc<Scope> {
    let mut top = Scope::default();
    for entry in &root.entries {
        match (entry.role, EmitterKey::named(entry.key.text)) {
            (Role::Let | Role::Param | Role::Import, _) => indexer.declaration(entry, &mut top),
            (_, key @ Some(_)) => {
                indexer.built_in(entry.key.span, key.map(BuiltIn::EmitterKey));
                indexer.formula(&entry.value, &top);
            }
            _ => {}
        }
    }
    let top = Rc::new(top);
    let mut reader = Reader {
        indexer,
        source,
        aliases: Aliases::of(root),
        read: BTreeSet::new(),
        profiles: BTreeMap::new(),
        top: top.clone(),
        blocks: HashMap::new(),
    };
    // A trigger may name a block further down, so all are declared first.
    reader.declare_blocks(&root.blocks);
    root.blocks.iter().for_each(|block| reader.block(block, &top));
    top
}

impl<'a, 's> Reader<'_, '_, 'a, 's> {
    fn declare_blocks(&mut self, blocks: &'a [Block<'s>]) {
        let text = self.source.text();
        let marks = scan(text, true);
        let mut closing_tags =
            marks.iter().filter(|(mark, _)| *mark == Mark::ClosingTag).map(|&(_, span)| span).peekable();
        for (number, block @ Block { name, .. }) in blocks.iter().enumerate() {
            let end = blocks.get(number + 1).map_or(text.len(), |next| next.name.span.start);
            let inside = iter::from_fn(|| closing_tags.next_if(|tag| tag.start < end));
            let closing = inside.filter(|&tag| tag != name.span && text[tag] == *name.text).last();
            let profile = emitter_in(block).map(|emitter| self.profile_of(emitter));
            let nested = block
                .blocks
                .iter()
                .find(|inner| inner.name.text == EFFECT_BLOCK)
                .and_then(|inner| self.nested(inner));
            self.indexer.index.nodes.push(Node {
                nested,
                name: name.text.into(),
                start: name.span.start,
                profile: profile.clone(),
            });
            if EMITTER_BLOCKS.contains(&name.text) {
                continue;
            }
            let declaration = self.indexer.declare(Kind::Block, name.span, name.span);
            closing.inspect(|&tag| self.indexer.refer(tag, Some(&declaration)));
            self.indexer.index.duplicate_names += usize::from(self.blocks.contains_key(name.text));
            self.blocks.entry(name.text).or_insert((declaration, profile));
        }
    }

    fn profile_of(&mut self, emitter: &'a Block<'s>) -> Rc<Scope> {
        let value = self.aliases.value_of(&emitter.entries, EmitterKey::Profile.name());
        value.map(|value| self.profile(value)).unwrap_or_default()
    }

    fn profile(&mut self, value: &Expr<'s>) -> Rc<Scope> {
        if let Some(known) = self.profiles.get(&value.span) {
            return known.clone();
        }
        let scope = match &value.kind {
            ExprKind::Table(entries) => Rc::new(
                self.indexer
                    .profile(&inline_profile(self.source, entries), Scope::inside(&self.top, entries)),
            ),
            _ => self.indexer.follow(value, FileKind::Profile).unwrap_or_default(),
        };
        self.profiles.entry(value.span).or_insert(scope).clone()
    }

    /// The names at the top of the file that an `[Effect]` block names.
    fn nested(&mut self, block: &'a Block<'s>) -> Option<Rc<Scope>> {
        let file = self.aliases.value_of(&block.entries, FILE)?;
        if !self.profiles.contains_key(&file.span) {
            let scope = self.indexer.follow(file, FileKind::Effect).unwrap_or_default();
            self.profiles.insert(file.span, scope);
        }
        self.profiles.get(&file.span).cloned()
    }

    /// What a value stands for, unless that has been read already.
    fn unread(&mut self, value: &'a Expr<'s>) -> Option<&'a Expr<'s>> {
        let meant = self.aliases.resolve(value);
        self.read.insert(meant.span).then_some(meant)
    }

    fn block(&mut self, block: &'a Block<'s>, top: &Scope) {
        let profile = EMITTER_BLOCKS.contains(&block.name.text).then(|| self.profile_of(block));
        for entry in &block.entries {
            let Some(value) = self.unread(&entry.value) else { continue };
            match profile.as_ref().zip(EmitterKey::named(entry.key.text)) {
                Some((profile, key)) => {
                    self.indexer.built_in(entry.key.span, Some(BuiltIn::EmitterKey(key)));
                    self.emitter_value(key, value, profile, top);
                }
                None if block.name.text == EFFECT_BLOCK && entry.key.text == EmitterKey::Params.name() => {
                    let nested = self.nested(block);
                    self.params(value, nested.as_deref(), top);
                }
                None if entry.key.text == PARENT => self.reference(value),
                None => self.indexer.formula(value, top),
            }
        }
        block.blocks.iter().for_each(|inner| self.block(inner, top));
    }

    fn emitter_value(&mut self, key: EmitterKey, value: &'a Expr<'s>, profile: &Scope, top: &Scope) {
        match key {
            EmitterKey::Profile => _ = self.profile(value),
            EmitterKey::Params => self.params(value, Some(profile), top),
            EmitterKey::Tint => self.indexer.color(value, top, true),
            _ if vocabulary::words_of(key).is_some() => {}
            _ => {
                for item in value.items() {
                    let item = if item.span == value.span { Some(item) } else { self.unread(item) };
                    match item.map(|item| (item, &item.kind)) {
                        Some((_, ExprKind::Table(fields))) => self.fields(key, fields, profile, top),
                        Some((item, _)) => self.indexer.formula(item, top),
                        None => {}
                    }
                }
            }
        }
    }

    /// The table of a burst, of bounds or of a trigger.
    fn fields(&mut self, key: EmitterKey, fields: &'a [Entry<'s>], profile: &Scope, top: &Scope) {
        let target = self.aliases.value_of(fields, TARGET).and_then(block_name);
        let target = target.and_then(|name| self.blocks.get(name)?.1.clone());
        for field in fields {
            self.indexer.built_in(field.key.span, Some(BuiltIn::EmitterKey(key)));
            let Some(value) = self.unread(&field.value) else { continue };
            if field.key.text == TARGET {
                self.reference(value);
            } else if field.key.text == EmitterKey::Params.name() {
                self.params(value, target.as_deref(), profile);
            } else {
                self.indexer.formula(value, top);
            }
        }
    }

    /// Its keys are the params of `target`, and its values read `scope`.
    fn params(&mut self, value: &'a Expr<'s>, target: Option<&Scope>, scope: &Scope) {
        let ExprKind::Table(entries) = &value.kind else { return self.indexer.formula(value, scope) };
        for Entry { key, value, .. } in entries {
            self.indexer.refer(key.span, target.and_then(|target| target.params.get(key.text)));
            self.unread(value).inspect(|value| self.indexer.formula(value, scope));
        }
    }

    fn reference(&mut self, value: &Expr<'s>) {
        let Some(name) = block_name(value) else { return };
        let Some(inset) = self.source.text()[value.span].find(name) else { return };
        let start = value.span.start + inset;
        self.indexer.refer((start..start + name.len()).into(), self.blocks.get(name).map(|(block, _)| block));
    }
}

fn block_name<'s>(value: &Expr<'s>) -> Option<&'s str> {
    match value.kind {
        ExprKind::Reference(name) | ExprKind::Name(name) | ExprKind::Text(name) => Some(name),
        _ => None,
    }
}
