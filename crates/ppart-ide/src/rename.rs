//! Renames a `let`, a `param` or a block, in its own file and in those that use it.

use std::{iter, rc::Rc};

use ppart_compiler::language::{EmitterKey, Function, Variable};
use ppart_syntax::{Edit, Mark, Span, excerpt, scan};

use crate::{
    Document, Workspace,
    index::{Declaration, Index, Kind, Meaning},
    vocabulary::{DECLARATION_WORDS, EFFECT_BLOCK, EMITTER_BLOCKS, NODE_BLOCKS},
};

/// Why a rename is refused. Its text is for the user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum RenameError {
    #[error("only a `let`, a `param` or a named block can be renamed")]
    NotAName,
    #[error("`{name}` is built in")]
    BuiltIn { name: String },
    #[error("`{}` cannot be a name", excerpt(name))]
    InvalidName { name: String },
    #[error("`{}` would clash with a name in {file}", excerpt(name))]
    Clash { name: String, file: String },
    #[error("a Perro scene is never rewritten")]
    InScene,
    #[error("{file} uses this name, and a Perro scene is never rewritten")]
    UsedByScene { file: String },
    #[error("{file} has a syntax error, which may hide a use of this name")]
    SyntaxError { file: String },
}

/// The edits to one document.
#[derive(Clone, Debug)]
pub struct DocumentEdits {
    /// The version that the spans refer to. It need not be open.
    pub document: Rc<Document>,
    /// The edits, in file order. They do not overlap.
    pub edits: Vec<Edit>,
}

/// The span of the name at `offset`, if it is of a kind that can be renamed.
pub fn renamable_at(
    workspace: &Workspace,
    document: &Rc<Document>,
    offset: usize,
) -> Result<Span, RenameError> {
    target(workspace, document, offset).map(|(span, _)| span)
}

/// The edits that give the name at `offset` a new spelling. It is refused if any word would change its meaning.
pub fn rename(
    workspace: &Workspace,
    document: &Rc<Document>,
    offset: usize,
    name: &str,
) -> Result<Vec<DocumentEdits>, RenameError> {
    let (_, declaration) = target(workspace, document, offset)?;
    if name == declaration.name() {
        return Ok(Vec::new());
    }
    check_name(declaration.kind, name)?;
    let home = &declaration.document;
    let mut documents = vec![home.clone()];
    if !matches!(declaration.kind, Kind::Block | Kind::Parameter) {
        // One that has only the new name may clash.
        let may_matter =
            |other: &Rc<Document>| [declaration.name(), name].iter().any(|name| other.text().contains(name));
        let others = workspace.documents().cloned().chain(workspace.closed_near(home).filter(may_matter));
        documents.extend(others.filter(|other| other.id() != home.id()));
    }
    let all_uses: Vec<_> =
        documents.iter().map(|document| Uses::find(workspace, document, &declaration)).collect();
    all_uses.iter().try_for_each(|uses| uses.check_editable(home))?;

    // To find a clash, make the edits in a copy of the workspace, and compare what each word means before and after.
    let mut renamed = workspace.clone();
    let new_versions: Vec<_> = all_uses.iter().map(|uses| renamed.update(uses.renamed(name))).collect();
    for (uses, new_version) in iter::zip(&all_uses, &new_versions) {
        if !uses.means_the_same(&Index::of(&renamed, new_version)) {
            return Err(RenameError::Clash { name: name.into(), file: uses.document.file_name() });
        }
    }
    Ok(all_uses.iter().filter(|uses| !uses.spans.is_empty()).map(|uses| uses.edits(name)).collect())
}

/// The span of the name at `offset`, and its declaration.
fn target(
    workspace: &Workspace,
    document: &Rc<Document>,
    offset: usize,
) -> Result<(Span, Rc<Declaration>), RenameError> {
    if document.is_scene() {
        return Err(RenameError::InScene);
    }
    let index = Index::of(workspace, document);
    let mention = index.at(document.boundary(offset)).ok_or(RenameError::NotAName)?;
    match &mention.meaning {
        Meaning::Declared(declaration) => Ok((mention.span, declaration.clone())),
        Meaning::BuiltIn(_) => Err(RenameError::BuiltIn { name: document.text()[mention.span].into() }),
        Meaning::File(_) | Meaning::Unknown => Err(RenameError::NotAName),
    }
}

fn check_name(kind: Kind, name: &str) -> Result<(), RenameError> {
    let is_one_token =
        |mark, text: &str, is_effect| scan(text, is_effect) == [(mark, (0..text.len()).into())];
    let is_valid = match kind {
        Kind::Block => {
            !name.is_empty()
                && name.trim() == name
                && is_one_token(Mark::Reference, &format!("@{name}"), true)
        }
        _ => is_one_token(Mark::Word, name, false) && !DECLARATION_WORDS.contains(&name),
    };
    let is_built_in = match kind {
        Kind::Block => EMITTER_BLOCKS.contains(&name) || NODE_BLOCKS.contains(&name) || name == EFFECT_BLOCK,
        // A parameter may hide an input, as the `t` of `let ease(t) = …` does.
        Kind::Parameter => false,
        _ => {
            Variable::named(name).is_some()
                || Function::named(name).is_some()
                || name == EmitterKey::Params.name()
        }
    };
    if !is_valid {
        Err(RenameError::InvalidName { name: name.into() })
    } else if is_built_in {
        Err(RenameError::BuiltIn { name: name.into() })
    } else {
        Ok(())
    }
}

/// The places where one document mentions the name that is being renamed. There may be none.
struct Uses<'a> {
    document: &'a Rc<Document>,
    index: Index,
    /// In file order.
    spans: Vec<Span>,
}

impl<'a> Uses<'a> {
    fn find(workspace: &Workspace, document: &'a Rc<Document>, declaration: &Rc<Declaration>) -> Self {
        let index = Index::of(workspace, document);
        let meaning = Meaning::Declared(declaration.clone());
        let mentions = index.mentions.iter().filter(|mention| mention.meaning == meaning);
        let mut spans: Vec<Span> = mentions.map(|mention| mention.span).collect();
        spans.sort();
        spans.dedup();
        Self { document, index, spans }
    }

    /// `home` is the document that declares the name.
    fn check_editable(&self, home: &Document) -> Result<(), RenameError> {
        let file = self.document.file_name();
        let uses_name = !self.spans.is_empty();
        let plays_home = home.file().is_some_and(|file| self.index.path_to(file).is_some());
        if uses_name && self.document.is_scene() {
            Err(RenameError::UsedByScene { file })
        } else if self.index.has_syntax_errors && (uses_name || plays_home) {
            Err(RenameError::SyntaxError { file })
        } else {
            Ok(())
        }
    }

    fn edits(&self, name: &str) -> DocumentEdits {
        let edits = self.spans.iter().map(|&span| Edit::replace(span, name)).collect();
        DocumentEdits { document: self.document.clone(), edits }
    }

    fn renamed(&self, name: &str) -> Document {
        let old = self.document.text();
        let mut new = String::new();
        let mut copied = 0;
        for span in &self.spans {
            new.extend([&old[copied..span.start], name]);
            copied = span.end;
        }
        self.document.with_contents(new + &old[copied..])
    }

    /// Whether the renamed document, whose index is `after`, has the same meanings and no new faults.
    fn means_the_same(&self, after: &Index) -> bool {
        let before = &self.index;
        let [old, new] = [before, after].map(|index| index.mentions.iter().map(|mention| &mention.meaning));
        after.duplicate_names <= before.duplicate_names
            && (before.has_syntax_errors || !after.has_syntax_errors)
            && old.eq(new)
    }
}
