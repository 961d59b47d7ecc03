//! Writes out a function where it is called, and a value from elsewhere where it is first read.

use std::{collections::BTreeSet, mem};

use ppart_syntax::{Code, Diagnostics, Expr, Role, Severity, Span, excerpt};

use super::Lowering;
use crate::{
    check::{
        declarations,
        scope::{Binding, Bindings, Definition, DefinitionId, MAX_TERMS},
        types::Typed,
    },
    context::Context,
    reporter::Reporter,
    resolver::Finder,
};

impl<'s> Lowering<'_, '_, 's> {
    /// A call of a function that a `let` defines. Its draws are those of the entry that the call stands in.
    pub(super) fn call_defined(&mut self, id: DefinitionId, exprs: &[Expr<'_>], span: Span) -> Option<Typed> {
        let definition = self.scope.shelf.definitions.get(id);
        let (parameters, arguments) =
            (definition.entry.parameters.as_deref()?, self.each(exprs, Self::lower));
        if parameters.len() != exprs.len() && definition.entry.as_written {
            let plural = if parameters.len() == 1 { "" } else { "s" };
            let name = excerpt(definition.entry.key.text);
            let message =
                format!("`{name}` takes {} argument{plural}, but has {}", parameters.len(), exprs.len());
            return self.refuse(
                Code::WrongArguments,
                span,
                message,
                format!("write `{}`", excerpt(&definition.signature())),
            );
        }
        let arguments = arguments.filter(|_| !self.scope.is_trial)?;
        self.borrow(id, span)?;
        // What it calls in turn is counted with it.
        if !self.is_borrowed {
            self.spend(definition.terms, span)?;
        }
        let mut names = definition.captured.clone();
        names.values.extend(
            parameters.iter().zip(arguments).map(|(name, value)| (name.text, Binding::Value(Some(value)))),
        );
        self.inside(&definition, names, span, |inner| inner.lower(&definition.entry.value))
    }

    /// The value of a `let` or a `param` from elsewhere, which is read at `span`.
    pub fn defined_value(&mut self, id: DefinitionId, span: Span) -> Option<Typed> {
        self.borrow(id, span)?;
        self.scope.borrowed.values.get(&id)?.clone()
    }

    /// Lowers each value that a definition needs and that has not been lowered here, oldest first. A chain of them may be as
    /// long as a file, so this does not recurse.
    fn borrow(&mut self, id: DefinitionId, span: Span) -> Option<()> {
        let shelf = self.scope.shelf.clone();
        if shelf.definitions.get(id).is_broken {
            self.scope.recovery.is_tainted = true;
            return None;
        }
        let (mut missing, mut waiting) = (BTreeSet::new(), vec![id]);
        while let Some(id) = waiting.pop() {
            if !self.scope.borrowed.values.contains_key(&id) && missing.insert(id) {
                waiting.extend(shelf.definitions.get(id).needs());
            }
        }
        for id in missing {
            let value = self.lower_definition(id, &shelf.definitions.get(id), span);
            self.scope.borrowed.values.insert(id, value);
        }
        Some(())
    }

    fn lower_definition(
        &mut self,
        id: DefinitionId,
        definition: &Definition<'s>,
        span: Span,
    ) -> Option<Typed> {
        let entry = &definition.entry;
        if definition.reads_effect_slots {
            let message = format!(
                "`{}` reads the effect's `params[i]`, which a profile cannot",
                excerpt(entry.key.text)
            );
            return self.refuse(
                Code::UnknownName,
                span,
                message,
                "declare that slot with `param`, and read it by name",
            );
        } else if entry.parameters.is_some() {
            return None;
        }
        self.spend(definition.terms, span)?;
        let is_taken = self.scope.names.has_param(entry.key.text)
            || self.scope.params.declared().iter().any(|param| param.name == entry.key.text);
        let mut own = Lowering::new(self.cx, self.scope, entry.key.text).for_pixels();
        own.inside(definition, definition.captured.clone(), span, |inner| {
            if entry.role != Role::Param {
                return inner.lower(&entry.value);
            }
            let index = inner.scope.params.declared().len();
            let stem = definition.home.path.file_stem().unwrap_or_default().to_string_lossy();
            let name = if is_taken { format!("{stem}.{}", entry.key.text) } else { entry.key.text.into() };
            let parts = declarations::declare_param(inner, entry, &name)?;
            inner.scope.borrowed.params.push((id, index));
            Some(Typed::Numbers(parts))
        })
    }

    fn spend(&mut self, terms: usize, span: Span) -> Option<()> {
        self.scope.borrowed.terms = self.scope.borrowed.terms.saturating_add(terms);
        if self.scope.borrowed.terms > MAX_TERMS {
            return self.exhaust(
                span,
                format!("written out, the functions that this file calls have more than {MAX_TERMS} terms"),
            );
        }
        Some(())
    }

    /// Runs `lower` in the file and among the `names` of a definition. Whatever it finds is shown at `span`, in this file.
    fn inside(
        &mut self,
        definition: &Definition<'s>,
        names: Bindings<'s>,
        span: Span,
        lower: impl FnOnce(&mut Lowering<'_, '_, 's>) -> Option<Typed>,
    ) -> Option<Typed> {
        let (notes, index) = (&self.scope.notes, self.scope.params.first_index());
        let (sites, expressions) = (notes.sites.len(), notes.expressions.len());
        let (mut found, outer) = (Reporter::scratch(), mem::replace(&mut self.scope.names, names.into()));
        let files = Finder { from: definition.home.path, ..self.cx.files };
        let mut cx = Context {
            source: definition.home.source,
            options: self.cx.options,
            files,
            b: self.cx.b,
            out: &mut found,
        };
        let mut inner = Lowering {
            cx: &mut cx,
            scope: self.scope,
            streams: self.streams,
            entry: self.entry,
            may_read_uv: self.may_read_uv,
            is_borrowed: true,
        };
        let value = lower(&mut inner);
        self.streams = inner.streams;

        self.scope.names = outer;
        self.scope.params.move_index(index, span);
        self.scope.notes.expressions.truncate(expressions);
        for site in &mut self.scope.notes.sites[sites..] {
            (site.span, site.critical_span, site.is_borrowed) = (span, span, true);
        }
        if found.errors() + found.warnings() > 0 {
            self.show_at(span, definition, found);
        }
        value
    }

    /// Reports the first error that a definition gave, or else its first warning, where it is used.
    #[cold]
    fn show_at(&mut self, span: Span, definition: &Definition<'s>, found: Reporter) {
        let all: Vec<_> = found.into_files().into_values().flat_map(Diagnostics::into_sorted).collect();
        let Some(first) = all.into_iter().min_by_key(|found| found.code.severity() != Severity::Error) else {
            return;
        };
        let (source, name) = (definition.home.source, excerpt(definition.entry.key.text));
        // The innermost definition has said where the fault is.
        if first.message.starts_with(INSIDE) {
            return self.cx.out.report(first.code, span, first.message, first.help);
        }
        let mut place = format!("line {}", source.line_of(first.span.start));
        if let Some(file) =
            definition.home.path.file_name().filter(|_| definition.home.path != self.scope.home.path)
        {
            place += &format!(" of {}", excerpt(&file.to_string_lossy()));
        }
        let message = format!(
            "{INSIDE}{name}`, at `{}` on {place}: {}",
            excerpt(&source.text()[first.span]),
            first.message
        );
        self.cx.out.report(first.code, span, message, first.help);
    }
}

/// How a message about the inside of a definition starts.
const INSIDE: &str = "inside `";
