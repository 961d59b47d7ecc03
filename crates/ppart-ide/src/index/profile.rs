//! The words of a profile, and of formulas anywhere.

use std::path::PathBuf;

use ppart_compiler::language::{Function, Key, Preset, Shape, Variable};
use ppart_syntax::{Entry, Expr, ExprKind, Name, Role};

use super::{Indexer, Kind, Meaning, Scope};
use crate::{Swatch, vocabulary::BuiltIn};

impl Indexer<'_> {
    pub(super) fn profile(&mut self, entries: &[Entry<'_>]) -> Scope {
        let mut scope = Scope::default();
        for entry in entries {
            if entry.role == Role::Key {
                self.key(entry, &scope);
            } else {
                self.declaration(entry, &mut scope);
            }
        }
        scope
    }

    fn key(&mut self, Entry { key, value, .. }: &Entry<'_>, scope: &Scope) {
        let known = Key::written(key.text);
        self.built_in(key.span, known.map(BuiltIn::Key));
        match known.map(Key::shape) {
            Some(Shape::Preset) => {
                let name = self.document.text()[value.span].trim_matches('"').to_ascii_lowercase();
                self.built_in(value.span, Preset::named(&name).map(BuiltIn::Preset));
            }
            // In `blend = add`, the word never reads a `let` named `add`.
            Some(Shape::Word(_)) => {}
            Some(Shape::Mesh) => _ = self.path(value),
            Some(Shape::Image | Shape::Frames) => {
                value.items().iter().for_each(|item| _ = self.path(item));
                self.formula(value, scope);
            }
            Some(shape @ (Shape::Rgb | Shape::Rgba)) => self.color(value, scope, shape == Shape::Rgba),
            _ => self.formula(value, scope),
        }
    }

    /// A `let` or a `param`. Its own value cannot see it.
    pub(super) fn declaration(&mut self, entry: &Entry<'_>, scope: &mut Scope) {
        let mut extent = entry.key.span;
        for value in [&entry.value].into_iter().chain(entry.range.iter().flat_map(|ends| ends.iter())) {
            self.formula(value, scope);
            extent.end = extent.end.max(value.span.end);
        }
        let kind = if entry.role == Role::Param { Kind::Param } else { Kind::Let };
        let declaration = self.declare(kind, entry.key.span, extent);
        if kind == Kind::Param && scope.params.insert(entry.key.text.into(), declaration.clone()).is_some() {
            self.index.duplicate_names += 1;
        }
        scope.visible.insert(entry.key.text.into(), declaration);
    }

    pub(super) fn formula(&mut self, formula: &Expr<'_>, scope: &Scope) {
        formula.walk(&mut |expr| {
            self.index.swatches.extend(Swatch::of_literal(expr));
            match &expr.kind {
                &ExprKind::Name(text) => self.value(Name { text, span: expr.span }, scope),
                ExprKind::Call(name, arguments) => {
                    self.built_in(name.span, Function::named(name.text).map(BuiltIn::Function));
                    arguments.first().map(|first| self.path(first));
                }
                ExprKind::Index(name, _) => self.value(*name, scope),
                ExprKind::Broken(names) => names.iter().for_each(|&name| self.value(name, scope)),
                _ => {}
            }
        });
    }

    /// A formula whose result is a colour.
    pub(super) fn color(&mut self, formula: &Expr<'_>, scope: &Scope, takes_alpha: bool) {
        let earlier = self.index.swatches.len();
        self.formula(formula, scope);
        Swatch::find_tuples(formula, &mut self.index.swatches);
        self.index.swatches[earlier..].iter_mut().for_each(|swatch| swatch.takes_alpha = takes_alpha);
    }

    fn value(&mut self, Name { text, span }: Name<'_>, scope: &Scope) {
        let built_in =
            || Variable::named(text).map(BuiltIn::Variable).or(Function::named(text).map(BuiltIn::Function));
        match scope.visible.get(text) {
            None => self.built_in(span, built_in()),
            declaration => self.refer(span, declaration),
        }
    }

    /// If a value is a path, records it and returns the identity of its file.
    pub(super) fn path(&mut self, value: &Expr<'_>) -> Option<PathBuf> {
        let ExprKind::Text(written) = value.kind else { return None };
        let file = self.workspace.file_named(written, self.document)?;
        self.mention(value.span, Some(Meaning::File(file.clone())));
        Some(file)
    }
}
