//! Profiles that are written inside an effect or a scene.

use std::sync::Arc;

use ppart_ir::Builder;
use ppart_syntax::{Diagnostics, Entry, ExprKind, Role, Span, Tree};

use super::{Reader, nodes::Origin, profiles::Checked, values::Field};
use crate::{
    Options,
    check::{Place, Scope, Surroundings},
    context::Context,
    language::{Key, Shape},
    pipeline::Pipeline,
    reporter::Reporter,
    resolver::{FileText, Finder},
    sources::SourceFile,
};

/// The profile's text in a scene's `"inline://…"`.
pub(super) fn lines_in(written: &str) -> Option<&str> {
    written.trim_start().strip_prefix("inline://")
}

/// An entry of a profile whose entries do not stand together, copied to a line of a text of their own.
struct CopiedLine {
    origin: Origin,
    /// Where the key and the value are in their file.
    key: Span,
    value: Span,
    /// Where the value starts in the copy.
    copied_value: usize,
}

impl CopiedLine {
    /// The place in the file of a span of the copy.
    fn original(&self, span: Span) -> Span {
        let moved = |offset: usize| (self.value.start + offset - self.copied_value).min(self.value.end);
        if span.start < self.copied_value { self.key } else { (moved(span.start)..moved(span.end)).into() }
    }
}

impl<'a, 's> Reader<'a, 's> {
    /// The profile of a file with nothing in it.
    pub(super) fn default_profile(&mut self) -> Checked<'s> {
        self.check_in_place(
            Tree::default(),
            Span::default(),
            String::new(),
            Surroundings { may_hide: true, ..Surroundings::at(Place::Inline) },
        )
    }

    /// Checks an `"inline://…"`, which ends with `lines`.
    pub(super) fn check_quoted_profile(
        &mut self,
        field: Field<'a, 's>,
        lines: &str,
        surroundings: Surroundings,
    ) -> Checked<'s> {
        let (source, span) = (self.document().source(), field.expr.span);
        let start = span.start + source.text()[span].rfind(lines).unwrap_or(0);
        let tree = ppart_syntax::parse_part(source, (start..start + lines.len()).into(), self.cx.out);
        self.check_in_place(tree, span, lines.into(), surroundings)
    }

    /// Checks a `{ … }`, which is the last of `layers`.
    pub(super) fn check_tables(
        &mut self,
        field: Field<'a, 's>,
        layers: &[Field<'a, 's>],
        surroundings: Surroundings,
    ) -> Option<Checked<'s>> {
        let (mut entries, mut is_in_place) = (Vec::new(), layers.len() == 1);
        for (origin, written) in self.merged(layers) {
            self.enter(origin);
            let entry = self.as_in_a_file(written);
            let (source, whole) = (self.cx.source, written.key.span.to(written.value.span));
            // Perro writes each entry on one line before it reads a table as a profile.
            let is_wrapped = self.portable && source.line_of(whole.start) != source.line_of(whole.end);
            let is_alias = !(whole.start..=whole.end).contains(&entry.value.span.start);
            is_in_place &= !(self.is_scene() && (is_wrapped || is_alias));
            entries.push((origin, entry));
        }
        self.enter(field.origin);
        if !is_in_place {
            return self.check_copy(&entries, surroundings);
        }
        let tree =
            Tree { entries: entries.into_iter().map(|(_, entry)| entry).collect(), comments: Vec::new() };
        let text = self.cx.source.text();
        let lines = tree
            .entries
            .iter()
            .map(|entry| format!("{}{}\n", head(entry), &text[value_span(entry)]))
            .collect();
        Some(self.check_in_place(tree, field.expr.span, lines, surroundings))
    }

    /// An entry without what only a scene has: a `$name` for its value, and quotes around a formula or a word.
    fn as_in_a_file(&mut self, written: &'a Entry<'s>) -> Entry<'s> {
        let mut entry = written.clone();
        if self.is_scene() && entry.range.is_none() {
            entry.value = self.resolve(&written.value).clone();
        }
        let takes_text = Key::written(entry.key.text)
            .is_none_or(|key| matches!(key.shape(), Shape::Image | Shape::Mesh | Shape::Source));
        if entry.role == Role::Key && !takes_text {
            entry.value = ppart_syntax::parse_quoted(self.document().source(), &entry, self.cx.out);
        }
        entry
    }

    /// Checks entries that stand in `extent` of the present file. `lines` has the same as a profile's text.
    fn check_in_place(
        &mut self,
        tree: Tree<'s>,
        extent: Span,
        lines: String,
        surroundings: Surroundings,
    ) -> Checked<'s> {
        let file = self.document().file;
        let text = Arc::new(FileText { path: file.path().into(), bytes: lines.into_bytes() });
        self.check_inline(file, tree, text, Surroundings { extent, ..surroundings }, None)
    }

    /// Checks a scene's entries that do not stand together, or that Perro would first put on one line each. They are
    /// copied to a text of their own, as Perro does, and each diagnostic is taken back to its entry.
    fn check_copy(
        &mut self,
        entries: &[(Origin, Entry<'s>)],
        surroundings: Surroundings,
    ) -> Option<Checked<'s>> {
        let (mut text, mut lines, mut path) = (String::new(), Vec::new(), self.document().file.path());
        for (origin, entry) in entries {
            self.enter(*origin);
            let value = value_span(entry);
            let has_error = self.cx.out.errors_in((value.start..value.end + 1).into()).next().is_some();
            if has_error || !entry.as_written || matches!(entry.value.kind, ExprKind::Broken(_)) {
                return None;
            }
            // Images are found from the file that names them.
            if matches!(Key::written(entry.key.text), Some(Key::Texture | Key::Frames)) {
                path = self.document().file.path();
            }
            text += &head(entry).replace(['\r', '\n'], " ");
            lines.push(CopiedLine { origin: *origin, key: entry.key.span, value, copied_value: text.len() });
            text += &self.on_one_line(value);
            text += "\n";
        }
        let copy = self.job.shelf.sources.add(FileText { path: path.into(), bytes: text.into_bytes() });
        let mut out = Reporter::scratch();
        let tree = ppart_syntax::parse(copy.source(), &mut out);
        let mut checked = self.check_inline(copy, tree, copy.text.clone(), surroundings, Some(&mut out));
        // Their spans are in the copy, which no report can point into.
        checked.idle_keys.clear();
        for found in out.into_files().into_values().flat_map(Diagnostics::into_sorted) {
            let line = lines.get(copy.source().line_of(found.span.start) - 1).or(lines.last())?;
            let message = self.with_original_line(found.message, &lines);
            self.enter(line.origin);
            self.cx.out.report(found.code, line.original(found.span), message, found.help);
        }
        Some(checked)
    }

    /// A span's text with a space for each byte of its comments and line ends.
    fn on_one_line(&self, span: Span) -> String {
        let (text, comments) = (self.cx.source.text(), &self.document().whole.comments);
        let (mut line, mut done) = (String::new(), span.start);
        let later = &comments[comments.partition_point(|comment| comment.start < span.start)..];
        for comment in later.iter().take_while(|comment| comment.end <= span.end) {
            line += &text[done..comment.start];
            line += &" ".repeat(comment.end - comment.start);
            done = comment.end;
        }
        (line + &text[done..span.end]).replace(['\r', '\n'], " ")
    }

    /// A message that ends with the number of a copied line gets that of the original.
    fn with_original_line(&self, message: String, lines: &[CopiedLine]) -> String {
        let renumbered = message.rsplit_once(" line ").and_then(|(start, number)| {
            let line = lines.get(number.parse::<usize>().ok()?.checked_sub(1)?)?;
            Some(format!(
                "{start} line {}",
                self.documents[line.origin.file].source().line_of(line.key.start)
            ))
        });
        renumbered.unwrap_or(message)
    }

    /// Checks a tree whose spans are in `file`. Its diagnostics go to `out`, or else to those of the current file.
    fn check_inline(
        &mut self,
        file: &'s SourceFile,
        tree: Tree<'s>,
        text: Arc<FileText>,
        surroundings: Surroundings,
        out: Option<&mut Reporter>,
    ) -> Checked<'s> {
        let (builder, resolver) = (Builder::default(), self.resolver);
        let options = Options::new(self.cx.options.dimension, self.portable);
        let files = Finder { resolver, from: &text.path };
        let out = out.unwrap_or(self.cx.out);
        let cx = Context { source: file.source(), options, files, b: &builder, out };
        let mut scope = Scope::of_profile(&self.job.shelf, file.home(), &tree.entries, surroundings);
        scope.names.nest_in(&self.shared);
        let verdict = Pipeline::read(cx, &tree, scope).check();
        self.profiles.bytes += text.bytes.len();
        self.effort.spend(verdict.operations);
        Checked::new(file, surroundings, tree, text, verdict)
    }
}

/// What stands before an entry's value in a profile's file.
fn head(entry: &Entry<'_>) -> String {
    let word = match entry.role {
        Role::Key => "",
        Role::Let => "let ",
        Role::Param => "param ",
        Role::Import => return "import ".into(),
    };
    let names = entry
        .parameters
        .as_ref()
        .map(|names| names.iter().map(|name| name.text).collect::<Vec<_>>().join(", "));
    format!("{word}{}{} = ", entry.key.text, names.map_or(String::new(), |names| format!("({names})")))
}

/// An entry's value with any range.
fn value_span(entry: &Entry<'_>) -> Span {
    entry.range.as_ref().map_or(entry.value.span, |range| entry.value.span.to(range[1].span))
}
