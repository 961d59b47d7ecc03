//! The author's names that a formula at the cursor can use.

use ppart_syntax::{Role, excerpt};

use super::{
    Completion, CompletionKind,
    site::{Holder, Site},
};
use crate::{
    Document, Workspace,
    index::{Declaration, Kind, Outside},
};

/// The nearest come first. The `detail` of a function is its signature.
pub fn names(workspace: &Workspace, document: &Document, site: &Site<'_>) -> Vec<Completion> {
    let (level, outside) = (site.level(), Outside::new(workspace));
    let inline = Some(level).filter(|level| level.holder == Holder::Profile && !site.tables.is_empty());
    let brackets = level.head.and_then(|head| head.signature?.split_once('(')).map_or("", |(_, rest)| rest);
    let parameters = brackets.split([',', ')']).map(str::trim).filter(|name| !name.is_empty());
    let mut items: Vec<_> = parameters.map(|name| Completion::new(name, CompletionKind::Declared)).collect();
    for head in inline.into_iter().chain([&site.file]).flat_map(|level| level.declared.iter().rev()) {
        if head.role == Role::Import {
            let library = workspace.file_named(head.key, document).and_then(|file| outside.exports(&file));
            items.extend(declared(
                library.iter().flat_map(|library| library.scope.declarations()).map(|name| &**name),
                CompletionKind::Declared,
            ));
        } else {
            let kind = head.signature.map_or(CompletionKind::Declared, |_| CompletionKind::Function);
            items.push(Completion {
                detail: head.signature.map(String::from),
                ..Completion::new(head.key, kind)
            });
        }
    }
    items
}

/// An item for each declaration, in the order of the files. Those that are not functions are of `kind`.
pub fn declared<'a>(
    declarations: impl Iterator<Item = &'a Declaration>,
    kind: CompletionKind,
) -> Vec<Completion> {
    let mut declarations: Vec<_> = declarations.collect();
    declarations.sort_by_key(|declaration| (declaration.document.id(), declaration.ordinal));
    let item = |declaration: &Declaration| {
        let written = &declaration.document.text()[declaration.extent];
        let (detail, kind) =
            match written.split_inclusive(')').next().filter(|_| declaration.kind == Kind::Function) {
                Some(signature) => (signature.into(), CompletionKind::Function),
                None => (excerpt(written).into(), kind),
            };
        Completion { detail: Some(detail), ..Completion::new(declaration.name(), kind) }
    };
    declarations.into_iter().map(item).collect()
}

/// The signature of the author's function that a call at `cursor` would mean.
pub fn signature_of(workspace: &Workspace, document: &Document, cursor: usize, name: &str) -> Option<String> {
    let site = Site::after(&document.text()[..cursor], !document.is_profile());
    let mut visible = names(workspace, document, &site).into_iter();
    visible.find(|item| item.kind == CompletionKind::Function && item.label == name)?.detail
}
