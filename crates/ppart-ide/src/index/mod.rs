//! Finds what each word of a document refers to.
//!
//! The compiler does not say which declaration a name reads, so the rules of scope are repeated here. A test checks
//! that the two agree.

mod effect;
mod profile;

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    rc::Rc,
};

use ppart_syntax::{Code, Diagnostics, Span};

pub use self::effect::{dimensions_in, emitter_in};
use crate::{Document, Swatch, Workspace, vocabulary::BuiltIn};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Let,
    Param,
    Block,
}

/// Where an author gives something a name.
#[derive(Debug)]
pub struct Declaration {
    pub document: Rc<Document>,
    pub kind: Kind,
    /// Of the name.
    pub span: Span,
    /// From the name to the end of its value and range.
    pub extent: Span,
    /// How many of its document's declarations were read before it. Unlike its span, a rename leaves that alone.
    pub ordinal: usize,
}

impl Declaration {
    pub fn name(&self) -> &str {
        &self.document.text()[self.span]
    }
}

impl PartialEq for Declaration {
    fn eq(&self, other: &Self) -> bool {
        self.document.id() == other.document.id() && self.ordinal == other.ordinal
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Meaning {
    /// A name that an author declared, in this document or another.
    Declared(Rc<Declaration>),
    BuiltIn(BuiltIn),
    /// A path, as the [identity](crate::Storage::identity) of its file.
    File(PathBuf),
    Unknown,
}

/// A word or a path in the text.
#[derive(Debug)]
pub struct Mention {
    pub span: Span,
    pub meaning: Meaning,
}

/// The `let`s and `param`s of a profile, or those at the top of an effect.
#[derive(Default)]
pub struct Scope {
    /// The latest of each name.
    pub visible: HashMap<String, Rc<Declaration>>,
    /// A param can be set even where a `let` hides it.
    pub params: HashMap<String, Rc<Declaration>>,
}

/// A block at the top of an effect.
pub struct Node {
    pub name: String,
    /// Where its tag is.
    pub start: usize,
    /// Empty if the profile cannot be found, and `None` if it has no emitter.
    pub profile: Option<Rc<Scope>>,
}

#[derive(Default)]
pub struct Index {
    pub mentions: Vec<Mention>,
    pub swatches: Vec<Swatch>,
    pub nodes: Vec<Node>,
    /// How many params and blocks repeat the name of another.
    pub duplicate_names: usize,
    /// Whether the syntax has errors, which may hide mentions.
    pub has_syntax_errors: bool,
}

impl Index {
    pub fn of(workspace: &Workspace, document: &Rc<Document>) -> Self {
        let source = document.source();
        let mut out = Diagnostics::default();
        let mut indexer = Indexer::new(workspace, document);
        match document.dialect() {
            None => _ = indexer.profile(&ppart_syntax::parse(&source, &mut out).entries),
            Some(dialect) => {
                let root = ppart_syntax::parse_scene(&source, dialect, &mut out);
                effect::read(&mut indexer, &source, &root);
            }
        }
        for &span in out.allows().comments().iter().flat_map(|comment| &comment.names) {
            indexer.built_in(span, Code::named(&source.text()[span]).map(BuiltIn::Code));
        }
        Self { has_syntax_errors: out.errors() > 0, ..indexer.index }
    }

    /// The mention that the cursor is in, or else just after.
    pub fn at(&self, offset: usize) -> Option<&Mention> {
        let touching =
            self.mentions.iter().filter(|mention| (mention.span.start..=mention.span.end).contains(&offset));
        touching.min_by_key(|mention| mention.span.end == offset)
    }

    /// Where the document first names a file.
    pub fn path_to(&self, file: &Path) -> Option<Span> {
        let found = self
            .mentions
            .iter()
            .find(|mention| matches!(&mention.meaning, Meaning::File(named) if named == file));
        found.map(|mention| mention.span)
    }
}

/// An index while it is being made.
struct Indexer<'a> {
    workspace: &'a Workspace,
    document: &'a Rc<Document>,
    index: Index,
    declarations: usize,
}

impl<'a> Indexer<'a> {
    fn new(workspace: &'a Workspace, document: &'a Rc<Document>) -> Self {
        Self { workspace, document, index: Index::default(), declarations: 0 }
    }

    fn mention(&mut self, span: Span, meaning: Option<Meaning>) {
        self.index.mentions.push(Mention { span, meaning: meaning.unwrap_or(Meaning::Unknown) });
    }

    fn built_in(&mut self, span: Span, word: Option<BuiltIn>) {
        self.mention(span, word.map(Meaning::BuiltIn));
    }

    fn refer(&mut self, span: Span, declaration: Option<&Rc<Declaration>>) {
        self.mention(span, declaration.cloned().map(Meaning::Declared));
    }

    fn declare(&mut self, kind: Kind, span: Span, extent: Span) -> Rc<Declaration> {
        let declaration = Rc::new(Declaration {
            document: self.document.clone(),
            kind,
            span,
            extent,
            ordinal: self.declarations,
        });
        self.declarations += 1;
        self.refer(span, Some(&declaration));
        declaration
    }
}
