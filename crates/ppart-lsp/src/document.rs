//! One file's text, as an editor or the disk has it.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
    time::Duration,
};

use gen_lsp_types::{
    Location, Position, Range, TextDocumentContentChangeEvent as Change, TextDocumentItem, TextEdit, Uri,
};
use ppart_syntax::{Dialect, Edit, MAX_FILE_BYTES, Source, Span};
use similar::{DiffTag, TextDiff};

use crate::{
    lines::{Encoding, Lines},
    paths,
};

/// After this long, a diff settles for being longer than it need be.
const DIFF_PATIENCE: Duration = Duration::from_millis(200);

#[derive(Debug)]
pub struct Document {
    /// Exactly as the client spells it.
    pub uri: Uri,
    /// What the compiler calls it. Its extension tells its kind, so it is made up where need be.
    pub path: PathBuf,
    /// Its [`paths::identity`], if it is a file.
    pub file: Option<PathBuf>,
    /// `None` for a profile.
    pub dialect: Option<Dialect>,
    /// `None` if it is not open.
    pub version: Option<i32>,
    /// With any byte-order mark, which the client counts and the parser does not.
    contents: String,
    lines: Lines,
}

/// The kind of file that an extension stands for.
fn kind_of(path: &Path) -> Option<Option<Dialect>> {
    let kinds = [("ppart", None), ("peffect", Some(Dialect::Effect)), ("scn", Some(Dialect::PerroScene))];
    kinds.into_iter().find(|(extension, _)| paths::has_extension(path, extension)).map(|(_, kind)| kind)
}

impl Document {
    pub fn opened(
        TextDocumentItem { uri, language_id, version, text }: TextDocumentItem,
        encoding: Encoding,
    ) -> Self {
        // Neovim calls a buffer without a name `file://`.
        let file = paths::of_uri(&uri).filter(|path| path.file_name().is_some());
        let last_part = || {
            uri.as_ref()
                .split(['?', '#'])
                .next()
                .and_then(|path| path.rsplit(['/', ':']).next())
                .filter(|part| !part.is_empty())
        };
        let mut path = file.clone().unwrap_or_else(|| Path::new(".").join(last_part().unwrap_or("untitled")));
        if kind_of(&path).is_none() {
            path.as_mut_os_string().push(if String::from(language_id) == "peffect" {
                ".peffect"
            } else {
                ".ppart"
            });
        }
        let (file, dialect) = (file.as_deref().map(paths::identity), kind_of(&path).flatten());
        Self {
            uri,
            path,
            file,
            dialect,
            version: Some(version),
            lines: Lines::new(&text, encoding),
            contents: text,
        }
    }

    /// Reads a plain file. A pipe or a device could take for ever.
    pub fn read(path: &Path, encoding: Encoding) -> Option<Self> {
        let (file, mut bytes) = (Some(paths::identity(path)).filter(|file| file.is_file())?, Vec::new());
        File::open(&file).ok()?.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes).ok()?;
        // An editor hides a byte-order mark too.
        let contents = Source::decode(&bytes).text().to_owned();
        Some(Self {
            uri: paths::to_uri(&file)?,
            path: path.into(),
            file: Some(file),
            dialect: kind_of(path).flatten(),
            version: None,
            lines: Lines::new(&contents, encoding),
            contents,
        })
    }

    pub fn with_contents(&self, contents: String) -> Self {
        let lines = Lines::new(&contents, self.lines.encoding());
        Self {
            uri: self.uri.clone(),
            path: self.path.clone(),
            file: self.file.clone(),
            contents,
            lines,
            ..*self
        }
    }

    pub fn with_change(&self, change: Change) -> Self {
        self.with_contents(match change {
            Change::TextDocumentContentChangeWholeDocument(whole) => whole.text,
            Change::TextDocumentContentChangePartial(part) => {
                let [start, end] =
                    [part.range.start, part.range.end].map(|end| self.lines.offset(&self.contents, end));
                [&self.contents[..start], &part.text, &self.contents[end.max(start)..]].concat()
            }
        })
    }

    pub fn bytes(&self) -> &[u8] {
        self.contents.as_bytes()
    }

    pub fn source(&self) -> Source<'_> {
        Source::decode(self.bytes())
    }

    /// The text that offsets and spans are in.
    pub fn text(&self) -> &str {
        self.contents.strip_prefix('\u{feff}').unwrap_or(&self.contents)
    }

    pub fn is_scene(&self) -> bool {
        self.dialect == Some(Dialect::PerroScene)
    }

    fn mark_length(&self) -> usize {
        self.contents.len() - self.text().len()
    }

    pub fn offset(&self, position: Position) -> usize {
        self.lines.offset(&self.contents, position).saturating_sub(self.mark_length())
    }

    pub fn span(&self, range: Range) -> Span {
        let [start, end] = [range.start, range.end].map(|end| self.offset(end));
        Span { start: start.min(end), end: start.max(end) }
    }

    pub fn range(&self, span: Span) -> Range {
        let [start, end] = [span.start, span.end].map(|end| self.lines.position(end + self.mark_length()));
        Range { start, end }
    }

    pub fn location(&self, span: Span) -> Location {
        Location { uri: self.uri.clone(), range: self.range(span) }
    }

    pub fn edit(&self, edit: &Edit) -> TextEdit {
        TextEdit { range: self.range(edit.span), new_text: edit.text.clone() }
    }

    /// Edits that turn its text into `new`. They touch only the lines that differ, so cursors and marks stay put.
    pub fn edits_to(&self, new: &str) -> Vec<TextEdit> {
        let diff = TextDiff::configure().timeout(DIFF_PATIENCE).diff_lines(self.text(), new);
        let (mut edits, mut done) = (Vec::new(), 0);
        for (tag, old, new) in diff.ops().iter().map(|op| op.as_tag_tuple()) {
            let start = done;
            done += diff.old_slices()[old].iter().map(|line| line.len()).sum::<usize>();
            if tag != DiffTag::Equal {
                edits.push(self.edit(&Edit::replace((start..done).into(), diff.new_slices()[new].concat())));
            }
        }
        edits
    }
}
