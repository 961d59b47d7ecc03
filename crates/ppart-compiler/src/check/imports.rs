//! `import "file"`.

use std::rc::Rc;

use ppart_ir::Builder;
use ppart_syntax::{
    Code, Entry, ExprKind, FileKind, Help, MAX_FILE_BYTES, Role, Span, excerpt, normalize_path,
};

use super::{
    entries,
    scope::{Binding, Bindings, DefinitionId, Exports, Place, Scope, Surroundings},
};
use crate::{
    Options, blocks, context::Context, lints, reporter::Reporter, resolver::Finder, sources::SourceFile,
};

/// The longest chain of files that import each other.
const MAX_DEPTH: usize = 16;
/// The most text that one compilation imports, where a file counts for every line that names it.
const MAX_BYTES: usize = 16 * MAX_FILE_BYTES;
/// The least that a file counts for, since it has to be found and opened.
const LEAST_BYTES: usize = 4096;

/// Brings the names of the file that an entry names into a scope, and returns them.
pub(super) fn import<'s>(
    cx: &mut Context<'_>,
    scope: &mut Scope<'s>,
    entry: &Entry<'s>,
) -> Option<Rc<Exports<'s>>> {
    let exports = match entry.value.kind {
        ExprKind::Text(written) => load(cx, scope, written, entry.value.span),
        _ => None,
    };
    scope.recovery.is_tainted |= exports.as_ref().is_none_or(|exports| exports.has_errors);
    scope.recovery.lacks_import |= exports.as_ref().is_none_or(|exports| exports.may_lack_names);
    let exports = exports?;
    if scope.borrowed.imports.contains(&exports.paths[0]) {
        cx.out.report(Code::NoEffect, entry.value.span, "this file is imported already", "delete this line");
        return Some(exports);
    }
    report_clash(cx, scope, &exports.names, entry.value.span);
    scope.borrowed.imports.push(exports.paths[0].clone());
    for path in &exports.paths {
        if !scope.borrowed.paths.contains(path) {
            scope.borrowed.paths.push(path.clone());
        }
    }
    scope.names.own.values.extend(exports.names.values.clone());
    scope.names.own.functions.extend(&exports.names.functions);
    Some(exports)
}

/// Reports the first of `names` that already means something else.
fn report_clash(cx: &mut Context<'_>, scope: &Scope<'_>, names: &Bindings<'_>, span: Span) {
    let (own, definitions) = (&scope.names.own, &scope.shelf.definitions);
    // The definition that the name has now, if it has a meaning.
    let earlier = |name: &str, id: DefinitionId| match definitions.get(id).entry.parameters {
        Some(_) => own.functions.get(name).map(|&id| Some(id)),
        None => own
            .values
            .get(name)
            .map(|binding| if let Binding::Defined(id) = binding { Some(*id) } else { None }),
    };
    let clashes = names
        .defined()
        .filter_map(|(name, id)| Some((id, name, earlier(name, id).filter(|&other| other != Some(id))?)));
    let Some((_, name, other)) = clashes.min() else { return };
    let file = other.map(|other| definitions.get(other).home.path).filter(|&path| path != scope.home.path);
    let (message, help) = match file.and_then(|path| path.file_name()) {
        Some(file) => (
            format!(
                "`{}` is imported twice: from this file, and from `{}`",
                excerpt(name),
                excerpt(&file.to_string_lossy())
            ),
            "rename it in one of the two, or move it to a third file that both import",
        ),
        None => (
            format!("this would replace the `{}` that is declared above", excerpt(name)),
            "move the import to the top, so that this file's own name hides the imported one",
        ),
    };
    cx.out.report(Code::Conflict, span, message, help);
}

fn load<'s>(
    cx: &mut Context<'_>,
    scope: &mut Scope<'s>,
    written: &str,
    span: Span,
) -> Option<Rc<Exports<'s>>> {
    let shelf = scope.shelf.clone();
    let mut refuse = |code, message: String, help: Help| {
        cx.out.report(code, span, message, help);
        None
    };
    if shelf.imported_bytes.get() > MAX_BYTES {
        let message = format!(
            "the imports add up to more than {} MiB or {} files",
            MAX_BYTES >> 20,
            MAX_BYTES / LEAST_BYTES
        );
        return if scope.recovery.pass_limit() {
            refuse(Code::TooComplex, message, "import fewer or smaller files".into())
        } else {
            None
        };
    }
    shelf.imported_bytes.update(|bytes| bytes + LEAST_BYTES);
    let text = match cx.files.resolver.text(written, scope.home.path) {
        Ok(text) => text,
        Err(missing) => return refuse(Code::MissingFile, missing.message, missing.help),
    };
    shelf.imported_bytes.update(|bytes| bytes + text.bytes.len().saturating_sub(LEAST_BYTES));
    let (own, written) = (normalize_path(scope.home.path), excerpt(written));
    if let Some(kind) = FileKind::of(&text.path).filter(|&kind| kind != FileKind::Profile) {
        let help = match kind {
            FileKind::Effect => "to play it inside this effect, write an `[Effect]` block with a `file`",
            _ => "name a `.ppart` file of `let`s",
        };
        return refuse(Code::BadValue, format!("`{written}` cannot be imported"), help.into());
    } else if shelf.is_importing(&text.path) || normalize_path(&text.path) == own {
        let help = "move what the files share to another, which imports none of them";
        return refuse(Code::Cycle, format!("`{written}` would import itself for ever"), help.into());
    } else if shelf.importing.borrow().len() >= MAX_DEPTH {
        let message = format!("files import each other more than {MAX_DEPTH} deep");
        return refuse(Code::TooDeep, message, "import it from a file nearer the top".into());
    }
    let file = shelf.file(text);
    let key = (file.id, cx.options.dimension);
    if let Some(known) = shelf.imported.borrow().get(&key) {
        return Some(known.clone());
    }
    shelf.importing.borrow_mut().push(own);
    let exports = Rc::new(read_library(cx, scope, file));
    shelf.importing.borrow_mut().pop();
    shelf.imported.borrow_mut().insert(key, exports.clone());
    Some(exports)
}

/// Checks a file's declarations on their own, so that a mistake is reported where it stands. Its keys are not read.
fn read_library<'s>(importer: &Context<'_>, outer: &Scope<'s>, file: &'s SourceFile) -> Exports<'s> {
    let mut out = Reporter::new(file.id, outer.shelf.found.borrow().levels().clone());
    let tree = blocks::parse_profile(file.source(), &mut out);
    let may_lack_names =
        out.may_hide_key((0..usize::MAX).into()) || tree.entries.is_empty() && out.errors() > 0;
    let mut cx = Context {
        source: file.source(),
        options: Options::new(importer.options.dimension, false),
        files: Finder { from: file.path(), ..importer.files },
        b: &Builder::default(),
        out: &mut out,
    };
    let mut scope =
        Scope::of_profile(&outer.shelf, file.home(), &tree.entries, Surroundings::at(Place::Named));
    let mut names = Bindings::default();
    for entry in tree.entries.iter().filter(|entry| entry.role != Role::Key) {
        entries::declare_shared(&mut cx, &mut scope, entry, &mut names);
        lints::check_value(&mut cx, "", &entry.value);
    }
    outer.shelf.imported_bytes.update(|bytes| bytes + scope.borrowed.terms + cx.b.size());
    let has_errors = out.errors() > 0 || scope.recovery.is_tainted;
    outer.shelf.found.borrow_mut().absorb(out);
    let paths = [file.path().to_owned()].into_iter().chain(scope.borrowed.paths).collect();
    Exports { names, paths, has_errors, may_lack_names: may_lack_names || scope.recovery.lacks_import }
}
