//! What every part of one compilation shares.

use std::borrow::Cow;

use ppart_ir::Builder;
use ppart_syntax::{Diagnostics, Source, Span, excerpt};

use crate::{Images, Options};

pub(crate) struct Context<'a> {
    pub source: &'a Source<'a>,
    pub options: Options,
    pub images: Images<'a>,
    pub b: &'a Builder,
    pub out: &'a mut Diagnostics,
}

impl<'a> Context<'a> {
    /// The text of a span, fit to stand in a message.
    pub fn quote(&self, span: Span) -> Cow<'a, str> {
        excerpt(&self.source.text()[span])
    }
}
