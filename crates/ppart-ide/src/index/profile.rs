//! The words of a profile, and of formulas anywhere.

use std::{path::PathBuf, rc::Rc};

use ppart_compiler::language::{Function, Key, Preset, Shape, Variable};
use ppart_syntax::{Entry, Expr, ExprKind, FileKind, Name, Role};

use super::{Indexer, Kind, Meaning, Scope};
use crate::{Swatch, vocabulary::BuiltIn};

impl Indexer<'_> {
    pub(super) fn profile(&mut self, entries: &[Entry<'_>], mut scope: Scope) -> Scope {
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
            Some(Shape::Mesh | Shape::Source) => _ = self.path(value),
            Some(Shape::Image | Shape::Frames) => {
                value.items().iter().for_each(|item| _ = self.path(item));
                self.formula(value, scope);
            }
            Some(shape @ (Shape::Rgb | Shape::Rgba)) => self.color(value, scope, shape == Shape::Rgba),
            _ => self.formula(value, scope),
        }
    }

    /// A `let`, a `param` or an `import`. Its own value cannot see it.
    pub(super) fn declaration(&mut self, entry: &Entry<'_>, scope: &mut Scope) {
        let kind = match entry.role {
            Role::Import => return self.import(&entry.value, scope),
            Role::Param => Kind::Param,
            _ if entry.parameters.is_some() => Kind::Function,
            _ => Kind::Let,
        };
        let mut hidden = Vec::new();
        for name in entry.parameters.iter().flatten() {
            let earlier = scope.add(&self.declare(Kind::Parameter, name.span, name.span));
            self.index.duplicate_names +=
                usize::from(earlier.as_ref().is_some_and(|other| other.kind == Kind::Parameter));
            hidden.push((name.text, earlier));
        }
        let mut extent = entry.key.span;
        for value in [&entry.value].into_iter().chain(entry.range.iter().flat_map(|ends| ends.iter())) {
            self.formula(value, scope);
            extent.end = extent.end.max(value.span.end);
        }
        for (name, earlier) in hidden.into_iter().rev() {
            scope.values.remove(name);
            scope.values.extend(earlier.map(|earlier| (name.into(), earlier)));
        }
        self.index.duplicate_names +=
            usize::from(kind == Kind::Param && scope.params.contains_key(entry.key.text));
        scope.add(&self.declare(kind, entry.key.span, extent));
    }

    fn import(&mut self, path: &Expr<'_>, scope: &mut Scope) {
        for declaration in
            self.follow(path, FileKind::Profile).iter().flat_map(|library| library.declarations())
        {
            self.index.duplicate_names +=
                usize::from(scope.add(declaration).is_some_and(|other| other != *declaration));
        }
    }

    pub(super) fn formula(&mut self, formula: &Expr<'_>, scope: &Scope) {
        formula.walk(&mut |expr| {
            self.index.swatches.extend(Swatch::of_literal(expr));
            match &expr.kind {
                &ExprKind::Name(text) => self.value(Name { text, span: expr.span }, scope),
                ExprKind::Call(name, arguments) => {
                    match scope.function(name.text) {
                        None => self.built_in(name.span, Function::named(name.text).map(BuiltIn::Function)),
                        declaration => self.refer(name.span, declaration),
                    }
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
        match scope.value(text) {
            None => self.built_in(span, built_in()),
            declaration => self.refer(span, declaration),
        }
    }

    /// If a value is a path, records it and returns the identity of its file.
    pub(super) fn path(&mut self, value: &Expr<'_>) -> Option<PathBuf> {
        let ExprKind::Text(written) = value.kind else { return None };
        let file = self.outside.workspace.file_named(written, self.document)?;
        self.index.routes.entry(file.clone()).or_insert(value.span);
        self.mention(value.span, Some(Meaning::File(file.clone())));
        Some(file)
    }

    /// Records a path, and returns the names of its file unless that is of another `kind`.
    pub(super) fn follow(&mut self, value: &Expr<'_>, kind: FileKind) -> Option<Rc<Scope>> {
        let file = self.path(value).filter(|file| FileKind::of(file).unwrap_or(FileKind::Profile) == kind)?;
        let exports = self.outside.exports(&file)?;
        for file in &exports.files {
            self.index.routes.entry(file.clone()).or_insert(value.span);
        }
        Some(exports.scope.clone())
    }
}
