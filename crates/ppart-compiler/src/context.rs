//! What checking and lowering need wherever they are in a file.

use std::borrow::Cow;

use ppart_ir::Builder;
use ppart_syntax::{Source, Span, excerpt};

use crate::{Options, reporter::Reporter, resolver::Finder, sources::SourceFile};

pub(crate) struct Context<'a> {
    /// The text of the current file, which is the one that spans refer to.
    pub source: &'a Source<'a>,
    pub options: Options,
    pub files: Finder<'a>,
    pub b: &'a Builder,
    pub out: &'a mut Reporter,
}

impl<'a> Context<'a> {
    /// Makes a file the current one. This must come before any use of a span from it.
    pub fn enter(&mut self, file: &'a SourceFile) {
        self.source = file.source();
        self.out.enter(file.id);
    }

    /// The text of a span, fit to stand in a message.
    pub fn quote(&self, span: Span) -> Cow<'a, str> {
        excerpt(&self.source.text()[span])
    }
}
