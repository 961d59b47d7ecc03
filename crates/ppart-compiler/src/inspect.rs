//! What an editor shows of each expression: its type, its rate and its range.

use std::{path::Path, rc::Rc, sync::Arc};

use ppart_asset::Dimension;
use ppart_ir::{Builder, Range, Rate};
use ppart_syntax::{Block, Diagnostics, Entry, Expr, ExprKind, Levels, Name, Role, Source, Span, Tree};

use crate::{
    FileText, Image, Missing, Options, Resolver,
    check::{Home, Notes, Place, Scope, Shelf, Surroundings, Typed},
    context::Context,
    effect::dimension_of,
    language::{EmitterKey, Key, Shape, Variable},
    pipeline::Pipeline,
    reporter::Reporter,
    resolver::Finder,
    sources::Sources,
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

/// Finds the text of the file that a path leads to, given the file that it is written in.
pub type Imports<'a> = &'a dyn Fn(&str, &Path) -> Option<FileText>;

/// Has one white pixel for every image. No range depends on what an image holds.
struct Blanks<'a>(Imports<'a>);

impl Resolver for Blanks<'_> {
    fn text(&self, written: &str, from: &Path) -> Result<FileText, Missing> {
        self.0(written, from).ok_or(Missing { message: String::new(), help: "".into() })
    }

    fn image(&self, written: &str, _: &Path) -> Result<Image, Missing> {
        Ok(Image { path: written.into(), size: [1, 1] })
    }

    fn texels(&self, _: &Image) -> Result<Arc<[u32]>, Missing> {
        Ok([u32::MAX].into())
    }
}

/// Every expression of a profile that has no mistake in it, inner ones first. The tree may be an inline profile's entries.
pub fn inspect(
    source: &Source<'_>,
    tree: &Tree<'_>,
    options: Options,
    (path, imports): (&Path, Imports<'_>),
) -> Vec<Insight> {
    let sources = Sources::default();
    let shelf = Rc::new(Shelf::new(&sources, Levels::default()));
    let (builder, mut unheard) = (Builder::default(), Reporter::scratch());
    let cx = Context {
        source,
        options,
        files: Finder { resolver: &Blanks(imports), from: path },
        b: &builder,
        out: &mut unheard,
    };
    let mut scope =
        Scope::of_profile(&shelf, Home { source, path }, &tree.entries, Surroundings::at(Place::Alone));
    scope.notes = Notes::for_editor();
    let pipeline = Pipeline::read(cx, tree, scope);
    let rate = |(_, value): &(Span, Typed)| {
        let rates =
            value.values().iter().map(|&part| builder.rate(part)).filter(|&rate| rate != Rate::Constant);
        rates
            .reduce(|a, b| {
                if a == b || a == Rate::Pixel {
                    a
                } else if b == Rate::Pixel {
                    b
                } else {
                    Rate::Particle
                }
            })
            .unwrap_or(Rate::Constant)
    };
    let rates: Vec<Rate> = pipeline.scope.notes.expressions.iter().map(rate).collect();
    let mut insights = Vec::new();
    pipeline.lower(
        &[],
        Some(&mut |_, analysis| {
            insights.extend(analysis.marks.notes.iter().zip(&rates).map(|((span, value), &rate)| Insight {
                span: *span,
                is_condition: matches!(value, Typed::Bool(_)),
                rate,
                parts: value.values().iter().map(|&part| analysis.range(part)).collect(),
            }));
        }),
    );
    insights
}

/// The same for an effect: its own `let`s and `param`s, or the value in a block that holds `offset`.
///
/// It has nothing for a trigger whose parent's profile is in another file.
pub fn inspect_effect<'s>(
    source: &'s Source<'_>,
    root: &Block<'s>,
    offset: usize,
    files: (&Path, Imports<'_>),
) -> Vec<Insight> {
    use EmitterKey::{OnBirth, OnCollide, OnDeath, Profile, WhileAlive};

    let mut entries: Vec<_> = root.entries.iter().filter(|entry| entry.role != Role::Key).cloned().collect();
    let found = entry_at(root, offset);
    if let Some((block, entry)) = found {
        let key = EmitterKey::named(entry.key.text);
        if matches!(key, Some(Profile | OnBirth | OnDeath | OnCollide | WhileAlive)) {
            let profile = block.entries.iter().rfind(|entry| entry.key.text == Profile.name());
            let Some(ExprKind::Table(lines)) = profile.map(|entry| &entry.value.kind) else {
                return Vec::new();
            };
            entries.retain(|entry| entry.parameters.is_some() || Variable::named(entry.key.text).is_none());
            // One of its own params may have the name of one of these.
            entries.retain(|outer| {
                !lines.iter().any(|own| own.role == Role::Param && own.key.text == outer.key.text)
            });
            entries.extend(inline_profile(source, lines));
        }
        if key != Some(Profile) {
            add_as_lets(&entry.value, &mut entries);
        }
    }
    let dimension = found.map_or(Dimension::Three, |(block, _)| dimension_of(block.name.text));
    inspect(source, &Tree { entries, comments: Vec::new() }, Options::new(dimension, false), files)
}

/// The entries of a profile in `{ }`, with the formulas and words that Perro puts in quotes taken out of them.
pub fn inline_profile<'s>(source: &'s Source<'_>, entries: &[Entry<'s>]) -> Vec<Entry<'s>> {
    let mut entries = entries.to_vec();
    for entry in entries.iter_mut().filter(|entry| entry.role == Role::Key) {
        if Key::written(entry.key.text)
            .is_some_and(|key| !matches!(key.shape(), Shape::Image | Shape::Mesh | Shape::Source))
        {
            entry.value = ppart_syntax::parse_quoted(source, entry, &mut Diagnostics::default());
        }
    }
    entries
}

/// The `key = value` that holds a byte, with its block.
fn entry_at<'a, 's>(block: &'a Block<'s>, offset: usize) -> Option<(&'a Block<'s>, &'a Entry<'s>)> {
    let mut keys = block.entries.iter().filter(|entry| entry.role == Role::Key);
    let own = keys.find(|entry| (entry.key.span.start..=entry.value.span.end).contains(&offset));
    own.map(|entry| (block, entry)).or_else(|| block.blocks.iter().find_map(|inner| entry_at(inner, offset)))
}

/// Adds each formula in a value as a `let` that nothing can name, so that it is read after the others.
fn add_as_lets<'s>(value: &Expr<'s>, entries: &mut Vec<Entry<'s>>) {
    match &value.kind {
        ExprKind::Table(fields) => fields.iter().for_each(|field| add_as_lets(&field.value, entries)),
        ExprKind::List(items) => items.iter().for_each(|item| add_as_lets(item, entries)),
        _ => {
            let key = Name { text: "", span: value.span };
            entries.push(Entry {
                role: Role::Let,
                range: None,
                key,
                parameters: None,
                value: value.clone(),
                as_written: true,
            });
        }
    }
}
