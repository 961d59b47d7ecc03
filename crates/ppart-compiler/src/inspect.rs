//! What an editor shows of each expression: its type, its rate and its range.

use ppart_ir::{Builder, Range, Rate};
use ppart_syntax::{Diagnostics, Source, Span, Tree};

use crate::{
    Images, Options,
    check::{self, Scope, Typed},
    context::Context,
    lower,
};

/// What is known of one expression, or of the name that a `let` or a `param` declares.
#[derive(Clone, Debug, PartialEq)]
pub struct Insight {
    /// Where it is.
    pub span: Span,
    /// Whether it is true or false, which its range gives as 1 and 0.
    pub is_condition: bool,
    /// How often it changes.
    pub rate: Rate,
    /// The range of each part. An end may be a few parts in 100,000 too wide, and is `f32::MAX` or more where none is known.
    pub parts: Vec<Range>,
}

/// Every expression of a profile that has no mistake in it, inner ones first. The tree may be an inline profile's entries.
pub fn inspect(source: &Source<'_>, tree: &Tree<'_>, options: Options, images: Images<'_>) -> Vec<Insight> {
    let (builder, mut unheard) = (Builder::default(), Diagnostics::default());
    let mut cx = Context { source, options, images, b: &builder, out: &mut unheard };
    let mut scope = Scope::new(&tree.entries);
    scope.notes = Some(Vec::new());
    let (keys, scope) = check::read_in(&mut cx, tree, scope);
    let rate = |(_, value): &(Span, Typed)| {
        let rates =
            value.values().iter().map(|&part| builder.rate(part)).filter(|&rate| rate != Rate::Constant);
        rates.reduce(|a, b| if a == b { a } else { Rate::Particle }).unwrap_or(Rate::Constant)
    };
    let rates: Vec<Rate> = scope.notes.iter().flatten().map(rate).collect();
    let mut insights = Vec::new();
    lower::surveyed(&mut cx, &keys, scope, &[], |_, survey| {
        insights.extend(survey.marks.notes.iter().zip(rates).map(|((span, value), rate)| Insight {
            span: *span,
            is_condition: matches!(value, Typed::Bool(_)),
            rate,
            parts: value.values().iter().map(|&part| survey.range(part)).collect(),
        }));
    });
    insights
}
