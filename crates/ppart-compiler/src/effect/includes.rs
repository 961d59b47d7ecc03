//! Reads the scenes that a scene includes with `root_of`, and those that they include in turn.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use ppart_syntax::{Block, Code, Dialect, ExprKind, FileKind, Help, excerpt, normalize_path, parse_scene};

use super::document::Aliases;
use crate::{
    reporter::Reporter,
    resolver::Resolver,
    sources::{SourceFile, Sources},
};

/// The most scenes that one may include, directly or not.
const MAX_FILES: usize = 4096;

/// The most text in them, where each counts once for every file that names it.
const MAX_BYTES: usize = 32 << 20;

/// Why a `root_of` is not followed.
#[derive(Clone)]
pub(super) struct Refusal {
    pub code: Code,
    pub message: String,
    pub help: Help,
}

/// An effect or a scene, with its syntax tree.
pub(super) struct Parsed<'s> {
    pub file: &'s SourceFile,
    pub whole: Block<'s>,
}

/// For each document, which document each `root_of` path in it leads to.
pub(super) struct Includes(Vec<Targets>);

/// By the path as it is written. One that is absent was passed over because of a limit.
type Targets = HashMap<String, Result<usize, Refusal>>;

impl Includes {
    /// The document that the one at index `file` means by a path.
    pub fn target(&self, file: usize, written: &str) -> Option<Result<usize, Refusal>> {
        self.0[file].get(written).cloned()
    }
}

/// Parses `first`, and every scene that it includes. Their order is that of the documents, so `first` is at index 0.
pub(super) fn load<'s>(
    first: &'s SourceFile,
    dialect: Dialect,
    sources: &'s Sources,
    resolver: &dyn Resolver,
    out: &mut Reporter,
) -> (Vec<Parsed<'s>>, Includes) {
    let indices = HashMap::from([(normalize_path(first.path()), 0)]);
    let mut loader = Loader { sources, resolver, files: vec![first], indices, bytes: 0, is_full: false };
    let (mut parsed, mut targets) = (Vec::new(), Vec::new());
    while let Some(&file) = loader.files.get(parsed.len()) {
        let whole = parse_scene(file.source(), dialect, out.of(file.id));
        targets.push(match dialect {
            Dialect::PerroScene => loader.follow(file.path(), &whole),
            Dialect::Effect => Targets::new(),
        });
        parsed.push(Parsed { file, whole });
    }
    (parsed, Includes(targets))
}

struct Loader<'r, 's> {
    sources: &'s Sources,
    resolver: &'r dyn Resolver,
    /// Those that have been read, whether or not they have been parsed yet.
    files: Vec<&'s SourceFile>,
    /// The index in `files` of each normalised path.
    indices: HashMap<PathBuf, usize>,
    bytes: usize,
    is_full: bool,
}

impl Loader<'_, '_> {
    fn follow(&mut self, from: &Path, whole: &Block<'_>) -> Targets {
        let (aliases, mut targets) = (Aliases::of(whole, Dialect::PerroScene), Targets::new());
        for block in &whole.blocks {
            if let Some(entry) = block.entries.iter().rfind(|entry| entry.key.text == "root_of")
                && let ExprKind::Text(written) = aliases.resolve(&entry.value).kind
                && !self.is_full
                && !targets.contains_key(written)
            {
                targets.insert(written.to_owned(), self.read(written, from));
            }
        }
        targets
    }

    fn read(&mut self, written: &str, from: &Path) -> Result<usize, Refusal> {
        if let Some(refusal) = refuse_mount(written, "its emitters are left out") {
            return Err(refusal);
        }
        let text = self.resolver.text(written, from).map_err(|missing| Refusal {
            code: Code::MissingFile,
            message: missing.message,
            help: missing.help,
        })?;
        if !FileKind::Scene.matches(&text.path) {
            let message = format!("`{}` is not a scene", excerpt(written));
            return Err(Refusal { code: Code::BadValue, message, help: "name a `.scn` file".into() });
        }
        self.bytes += text.bytes.len();
        let identity = normalize_path(&text.path);
        let known = self.indices.get(&identity).copied();
        self.is_full = self.bytes > MAX_BYTES || known.is_none() && self.files.len() > MAX_FILES;
        if self.is_full {
            let message =
                format!("the included scenes are more than {MAX_FILES} files or {} MiB", MAX_BYTES >> 20);
            return Err(Refusal {
                code: Code::TooComplex,
                message,
                help: "split the scene into several".into(),
            });
        }
        Ok(known.unwrap_or_else(|| {
            let index = self.files.len();
            self.files.push(self.sources.add(text));
            self.indices.insert(identity, index);
            index
        }))
    }
}

/// The warning for a path into a folder that only the running game knows. `outcome` says what happens instead.
pub(super) fn refuse_mount(written: &str, outcome: &str) -> Option<Refusal> {
    let scheme = ["dlc://", "user://"].into_iter().find(|scheme| written.trim_start().starts_with(scheme))?;
    Some(Refusal {
        code: Code::NoEffect,
        message: format!("`{}` cannot be followed, so {outcome}", excerpt(written)),
        help: format!("only the running game knows where `{scheme}` is; check that file on its own").into(),
    })
}
