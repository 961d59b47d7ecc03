//! One parsed effect or scene.

use std::{
    cell::RefCell,
    collections::{HashMap, HashSet},
};

use ppart_syntax::{Block, Code, Dialect, Entry, Expr, ExprKind, Source, excerpt};

use super::blocks::NamedBlock;
use crate::{context::Context, sources::SourceFile};

/// The longest chain of `$name`s that is followed.
const MAX_ALIASES: usize = 16;

/// The `$name` that says which block is a scene's root.
pub(super) const ROOT: &str = "$root";

pub(super) struct Document<'a, 's> {
    pub file: &'s SourceFile,
    pub whole: &'a Block<'s>,
    pub blocks: Vec<NamedBlock<'a, 's>>,
    pub aliases: Aliases<'a, 's>,
    /// The first block of each name.
    by_name: HashMap<&'s str, usize>,
    /// The blocks that have been reported as being of no known kind.
    pub misplaced: HashSet<&'s str>,
}

impl<'a, 's> Document<'a, 's> {
    pub fn read(cx: &mut Context<'_>, file: &'s SourceFile, whole: &'a Block<'s>, dialect: Dialect) -> Self {
        let (mut blocks, mut by_name) = (Vec::<NamedBlock<'a, 's>>::new(), HashMap::new());
        // A tag starts before its name.
        let start = |block: &Block<'_>| block.name.span.start.saturating_sub(1);
        for (index, block) in whole.blocks.iter().enumerate() {
            let extent = start(block)..whole.blocks.get(index + 1).map_or(usize::MAX, start);
            blocks.push(NamedBlock::read(cx, block, extent.into(), dialect));
            let first = *by_name.entry(block.name.text).or_insert(index);
            if first != index && (dialect == Dialect::Effect || cx.options.portable) {
                let code = if dialect == Dialect::Effect { Code::Conflict } else { Code::NotPortable };
                let line = file.source().line_of(blocks[first].name.span.start);
                let message = format!("line {line} already has a block named `{}`", excerpt(block.name.text));
                cx.out.report(code, block.name.span, message, "give each a name of its own");
            }
        }
        let misplaced = blocks.iter().flat_map(|block| &block.misplaced).copied().collect();
        Self { file, whole, blocks, aliases: Aliases::of(whole, dialect), by_name, misplaced }
    }

    pub fn source(&self) -> &'s Source<'s> {
        self.file.source()
    }

    /// The name that a value such as `@Name` gives.
    pub fn written_name(&self, expr: &'a Expr<'s>) -> Option<&'s str> {
        match self.aliases.resolve(expr).kind {
            ExprKind::Reference(name) | ExprKind::Name(name) | ExprKind::Text(name) => Some(name),
            _ => None,
        }
    }

    /// The block that such a value means. `@Name` finds a block `[@Name]` too.
    pub fn block_named(&self, expr: &'a Expr<'s>) -> Option<usize> {
        let name = self.written_name(expr)?;
        let marked = || self.by_name.get(format!("@{name}").as_str()).copied();
        self.by_name
            .get(name)
            .copied()
            .or_else(|| marked().filter(|_| self.aliases.dialect == Dialect::PerroScene))
    }

    /// The block that `$root` names.
    pub fn root(&self) -> Option<usize> {
        self.block_named(self.aliases.last(ROOT)?)
    }
}

/// A file's `$name`s.
pub(super) struct Aliases<'a, 's> {
    dialect: Dialect,
    /// Each name's entries, in file order.
    entries: HashMap<&'s str, Vec<&'a Entry<'s>>>,
    read: RefCell<HashSet<&'s str>>,
}

impl<'a, 's> Aliases<'a, 's> {
    pub fn of(whole: &'a Block<'s>, dialect: Dialect) -> Self {
        let mut entries = HashMap::<_, Vec<_>>::new();
        for entry in whole.entries.iter().filter(|entry| entry.key.text.starts_with('$')) {
            entries.entry(entry.key.text).or_default().push(entry);
        }
        Self { dialect, entries, read: RefCell::default() }
    }

    /// What a `$name` stands for. Any other value stands for itself.
    pub fn resolve(&self, expr: &'a Expr<'s>) -> &'a Expr<'s> {
        let steps = std::iter::successors(Some(expr), |expr| self.follow(expr));
        steps.take(MAX_ALIASES + 1).last().unwrap_or(expr)
    }

    fn follow(&self, expr: &Expr<'s>) -> Option<&'a Expr<'s>> {
        let ExprKind::Name(name) = expr.kind else { return None };
        let entries = self.entries.get(name)?;
        self.read.borrow_mut().insert(name);
        // A scene may give a name a new value for the lines below.
        let above = entries.partition_point(|entry| entry.value.span.end <= expr.span.start);
        let nearest = entries[..above].last().filter(|_| self.dialect == Dialect::PerroScene);
        nearest.or(entries.last()).map(|entry| &entry.value)
    }

    pub fn last(&self, name: &str) -> Option<&'a Expr<'s>> {
        self.entries.get(name)?.last().map(|entry| &entry.value)
    }

    /// Whether any value has stood for this name so far.
    pub fn is_read(&self, name: &str) -> bool {
        self.read.borrow().contains(name)
    }
}
