//! Finds what each word of a document refers to.
//!
//! The compiler does not say which declaration a name reads, so the rules of scope are repeated here. A test checks
//! that the two agree.

mod effect;
mod outside;
mod profile;
mod scope;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    rc::Rc,
};

use ppart_syntax::{Code, Diagnostics, Span};

pub use self::{
    effect::{dimensions_in, emitter_in},
    outside::Outside,
    scope::Scope,
};
use crate::{Document, Swatch, Workspace, vocabulary::BuiltIn};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Let,
    Param,
    Function,
    /// Of a function.
    Parameter,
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

/// A block at the top of an effect.
pub struct Node {
    pub name: String,
    /// Where its tag is.
    pub start: usize,
    /// Empty if the profile cannot be found, and `None` if it has no emitter.
    pub profile: Option<Rc<Scope>>,
    /// The names at the top of the effect that it nests.
    pub nested: Option<Rc<Scope>>,
}

#[derive(Default)]
pub struct Index {
    pub mentions: Vec<Mention>,
    pub swatches: Vec<Swatch>,
    pub nodes: Vec<Node>,
    /// Each file that is named here or in one of those, with the path here that first leads to it.
    pub routes: BTreeMap<PathBuf, Span>,
    /// How many params, blocks and imported names repeat the name of another.
    pub duplicate_names: usize,
    /// Whether the syntax has errors, which may hide mentions.
    pub has_syntax_errors: bool,
}

impl Index {
    pub fn of(workspace: &Workspace, document: &Rc<Document>) -> Self {
        Indexer::read(&Outside::new(workspace), document).0
    }

    /// The mention that the cursor is in, or else just after.
    pub fn at(&self, offset: usize) -> Option<&Mention> {
        let touching =
            self.mentions.iter().filter(|mention| (mention.span.start..=mention.span.end).contains(&offset));
        touching.min_by_key(|mention| mention.span.end == offset)
    }

    /// The first path in the document that leads to a file, directly or through others.
    pub fn path_to(&self, file: &Path) -> Option<Span> {
        self.routes.get(file).copied()
    }
}

/// An index while it is being made.
struct Indexer<'a> {
    outside: &'a Outside<'a>,
    document: &'a Rc<Document>,
    index: Index,
    declarations: usize,
}

impl<'a> Indexer<'a> {
    /// A document's index, and the names at its end.
    fn read(outside: &'a Outside<'a>, document: &'a Rc<Document>) -> (Index, Rc<Scope>) {
        let source = document.source();
        let mut out = Diagnostics::default();
        let mut indexer = Self { outside, document, index: Index::default(), declarations: 0 };
        let scope = match document.dialect() {
            None => {
                Rc::new(indexer.profile(&ppart_syntax::parse(&source, &mut out).entries, Scope::default()))
            }
            Some(dialect) => {
                let root = ppart_syntax::parse_scene(&source, dialect, &mut out);
                effect::read(&mut indexer, &source, &root)
            }
        };
        for &span in out.allows().comments().iter().flat_map(|comment| &comment.names) {
            indexer.built_in(span, Code::named(&source.text()[span]).map(BuiltIn::Code));
        }
        (Index { has_syntax_errors: out.errors() > 0, ..indexer.index }, scope)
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
