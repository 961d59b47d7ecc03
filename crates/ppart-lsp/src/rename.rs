//! Renames a `let`, a `param` or a block, in its own file and in the open effects.

use std::{collections::HashMap, iter, rc::Rc};

use gen_lsp_types::{Range, RenameParams, TextDocumentPositionParams, WorkspaceEdit};
use ppart_compiler::language::{EmitterKey, Function, Variable};
use ppart_syntax::{Edit, Mark, Span, excerpt, scan};

use crate::{
    Answer, Refusal,
    document::Document,
    index::{Declaration, Index, Kind, Meaning},
    vocabulary::{EMITTER_BLOCKS, NODE_BLOCKS},
    workspace::Workspace,
};

/// A document that may mention the name.
struct Reach<'a> {
    document: &'a Rc<Document>,
    index: Index,
    /// In file order.
    spans: Vec<Span>,
}

pub fn prepare(workspace: &Workspace, place: TextDocumentPositionParams) -> Answer<Range> {
    target(workspace, &place).map(|(range, _)| range)
}

pub fn rename(workspace: &Workspace, params: RenameParams) -> Answer<WorkspaceEdit> {
    let ((_, declaration), name) =
        (target(workspace, &params.text_document_position_params)?, &params.new_name);
    if name == declaration.name() {
        return Ok(WorkspaceEdit::default());
    }
    check_name(declaration.kind, name)?;
    let home = &declaration.document;
    let effects = workspace.documents().filter(|other| home.dialect.is_none() && other.dialect.is_some());
    let reaches: Vec<_> = iter::once(home)
        .chain(effects)
        .map(|document| Reach::new(workspace, document, &declaration))
        .collect();

    let (mut renamed, mut changes) = (workspace.clone(), HashMap::new());
    reaches.iter().try_for_each(|reach| reach.check_editable(home))?;
    for reach @ Reach { document, spans, .. } in reaches.iter().filter(|reach| !reach.spans.is_empty()) {
        renamed.insert(reach.renamed(name));
        changes.insert(
            document.uri.clone(),
            spans.iter().map(|&span| document.edit(&Edit::replace(span, name))).collect(),
        );
    }
    // Rather than list the ways in which a name can be captured, see whether any word has changed its meaning.
    for Reach { document, index, .. } in &reaches {
        let after = Index::of(&renamed, renamed.get(&document.uri)?);
        let [old, new] = [index, &after].map(|index| index.mentions.iter().map(|mention| &mention.meaning));
        if after.clashes > index.clashes || after.has_gaps && !index.has_gaps || old.ne(new) {
            return Err(Refusal(format!(
                "`{}` would clash with a name in {}",
                excerpt(name),
                file_name(document)
            )));
        }
    }
    Ok(WorkspaceEdit { changes: Some(changes), ..Default::default() })
}

fn target(workspace: &Workspace, place: &TextDocumentPositionParams) -> Answer<(Range, Rc<Declaration>)> {
    let (document, offset) = workspace.locate(place)?;
    if document.is_scene() {
        return Err(Refusal("a Perro scene is never rewritten".into()));
    }
    match Index::of(workspace, document).at(offset).map(|mention| (mention.span, &mention.meaning)) {
        Some((span, Meaning::Declared(declaration))) => Ok((document.range(span), declaration.clone())),
        Some((span, Meaning::BuiltIn(_))) => Err(built_in(&document.text()[span])),
        _ => Err(Refusal("only a `let`, a `param` or a named block can be renamed".into())),
    }
}

fn built_in(name: &str) -> Refusal {
    Refusal(format!("`{name}` is built in"))
}

fn check_name(kind: Kind, name: &str) -> Answer<()> {
    let is_one = |mark, text: &str, is_effect| scan(text, is_effect) == [(mark, (0..text.len()).into())];
    let (is_valid, is_built_in) = match kind {
        Kind::Block => (
            !name.is_empty() && is_one(Mark::Reference, &format!("@{name}"), true) && name.trim() == name,
            EMITTER_BLOCKS.contains(&name) || NODE_BLOCKS.contains(&name),
        ),
        Kind::Let | Kind::Param => (
            is_one(Mark::Word, name, false) && !matches!(name, "let" | "param"),
            Variable::named(name).is_some()
                || Function::named(name).is_some()
                || name == EmitterKey::Params.name(),
        ),
    };
    if !is_valid {
        return Err(Refusal(format!("`{}` cannot be a name", excerpt(name))));
    }
    if is_built_in { Err(built_in(name)) } else { Ok(()) }
}

fn file_name(document: &Document) -> String {
    document.path.file_name().unwrap_or_default().to_string_lossy().into()
}

impl<'a> Reach<'a> {
    fn new(workspace: &Workspace, document: &'a Rc<Document>, declaration: &Rc<Declaration>) -> Self {
        let (index, meaning) = (Index::of(workspace, document), Meaning::Declared(declaration.clone()));
        let mentions = index.mentions.iter().filter(|mention| mention.meaning == meaning);
        let mut spans: Vec<Span> = mentions.map(|mention| mention.span).collect();
        spans.sort();
        spans.dedup();
        Self { document, index, spans }
    }

    fn check_editable(&self, home: &Document) -> Answer<()> {
        let (file, uses_name) = (file_name(self.document), !self.spans.is_empty());
        let plays_home = home.file.as_ref().is_some_and(|file| self.index.path_to(file).is_some());
        if uses_name && self.document.is_scene() {
            Err(Refusal(format!("{file} uses this name, and a Perro scene is never rewritten")))
        } else if self.index.has_gaps && (uses_name || plays_home) {
            Err(Refusal(format!("{file} has a syntax error, which may hide a use of this name")))
        } else {
            Ok(())
        }
    }

    fn renamed(&self, name: &str) -> Document {
        let (old, mut new, mut done) = (self.document.text(), String::new(), 0);
        for span in &self.spans {
            new.extend([&old[done..span.start], name]);
            done = span.end;
        }
        self.document.with_contents(new + &old[done..])
    }
}
