//! Reads the scenes that a scene includes with `root_of`, and those that they include in turn.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use ppart_syntax::{
    Block, Code, Diagnostics, Dialect, ExprKind, FileKind, Help, Source, excerpt, normalize_path, parse_scene,
};

use super::{ProfileText, Request, document::Aliases};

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

/// Files are known by number. The one being compiled is 0, and the rest follow in the order of `texts`.
#[derive(Default)]
pub(super) struct Includes {
    pub texts: Vec<Arc<ProfileText>>,
    /// For each file, where each path that it writes leads. One that is absent was passed over because of a limit.
    targets: Vec<HashMap<String, Result<usize, Refusal>>>,
    numbers: HashMap<PathBuf, usize>,
    bytes: usize,
    is_full: bool,
}

impl Includes {
    /// `whole` is the requested file's tree.
    pub fn load(request: Request<'_>, whole: &Block<'_>) -> Self {
        let mut includes = Self::default();
        if request.dialect == Dialect::PerroScene {
            includes.numbers.insert(normalize_path(request.path), 0);
            includes.follow(request, request.path, whole);
            while let Some(text) = includes.texts.get(includes.targets.len() - 1).cloned() {
                // A tree borrows its text, so this one cannot be kept while `texts` grows.
                let source = Source::decode(&text.bytes);
                let whole = parse_scene(&source, Dialect::PerroScene, &mut Diagnostics::default());
                includes.follow(request, &text.path, &whole);
            }
        }
        includes
    }

    /// The file that `file` means by a path.
    pub fn target(&self, file: usize, written: &str) -> Option<Result<usize, Refusal>> {
        self.targets[file].get(written).cloned()
    }

    fn follow(&mut self, request: Request<'_>, from: &Path, whole: &Block<'_>) {
        let (aliases, mut targets) = (Aliases::of(whole, Dialect::PerroScene), HashMap::new());
        for block in &whole.blocks {
            if let Some(entry) = block.entries.iter().rfind(|entry| entry.key.text == "root_of")
                && let ExprKind::Text(written) = aliases.resolve(&entry.value).kind
                && !self.is_full
                && !targets.contains_key(written)
            {
                targets.insert(written.to_owned(), self.read(request, written, from));
            }
        }
        self.targets.push(targets);
    }

    fn read(&mut self, request: Request<'_>, written: &str, from: &Path) -> Result<usize, Refusal> {
        if let Some(refusal) = refuse_mount(written, "its emitters are left out") {
            return Err(refusal);
        }
        let text = request.files.profile(written, from).map_err(|missing| Refusal {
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
        let known = self.numbers.get(&identity).copied();
        self.is_full = self.bytes > MAX_BYTES || known.is_none() && self.texts.len() == MAX_FILES;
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
            self.texts.push(Arc::new(text));
            self.numbers.insert(identity, self.texts.len());
            self.texts.len()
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
