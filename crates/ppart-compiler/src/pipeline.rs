//! Takes a profile from its syntax tree to IR. Every profile comes this way: one that is compiled on its own, one that
//! an effect names or holds, and one that an editor asks about.

use std::rc::Rc;

use ppart_asset::{Dimension, Param};
use ppart_ir::{Builder, Value};
use ppart_syntax::{Allows, Role, Tree};

use crate::{
    Lowered, Options, blocks,
    check::{self, DefinitionId, Keys, Place, Scope, Shelf, Surroundings},
    context::Context,
    lints::{self, IdleKey},
    lower::{self, LookOver},
    reporter::Reporter,
    request::{Outcome, Request},
    resolver::{Finder, Resolver},
    sources::SourceFile,
};

/// A profile whose entries have been read. What is left is to [`check`](Self::check) it or to [`lower`](Self::lower) it.
pub(crate) struct Pipeline<'a, 's> {
    cx: Context<'a>,
    tree: &'a Tree<'s>,
    pub keys: Keys,
    /// As it stands below the last entry. More expressions may be lowered in it.
    pub scope: Scope<'s>,
    has_syntax_errors: bool,
}

/// What checking a profile gives. Even one with errors tells something of the `params` that are given to it.
pub(crate) struct Verdict {
    /// `None` if it has an error.
    pub lowered: Option<Lowered>,
    pub params: Vec<Param>,
    /// Every line has been understood, so a name that seems to be missing from it really is.
    pub is_legible: bool,
    /// The IR operations that its own expressions come to.
    pub operations: usize,
    /// What it has used from its effect or from other files.
    pub used: Vec<DefinitionId>,
    /// Those of them that are `param`s, each with its index in `params`.
    pub borrowed_params: Vec<(DefinitionId, usize)>,
    /// For the effect that plays it to report, unless an emitter gives them a use.
    pub idle_keys: Vec<IdleKey>,
}

impl<'a, 's> Pipeline<'a, 's> {
    /// Checks the names and types in each entry, and lowers its value. `scope` must have been made for `tree`.
    pub fn read(mut cx: Context<'a>, tree: &'a Tree<'s>, mut scope: Scope<'s>) -> Self {
        let has_syntax_errors = cx.out.errors_in(scope.surroundings.extent).next().is_some();
        let keys = check::read_profile(&mut cx, tree, &mut scope);
        Self { cx, tree, keys, scope, has_syntax_errors }
    }

    /// Runs the lints, and builds the whole particle.
    pub fn check(self) -> Verdict {
        let Self { mut cx, tree, keys, scope, has_syntax_errors } = self;
        let idle_keys = lints::check(&mut cx, tree, &keys, &scope);
        let params = scope.params.declared().to_vec();
        let param_lines = tree.entries.iter().filter(|entry| entry.role == Role::Param).count();
        let is_legible = !has_syntax_errors
            && !keys.has_unknown
            && param_lines + scope.borrowed.params.len() == params.len()
            && !scope.recovery.is_tainted;
        let operations = cx.b.size() + scope.borrowed.terms;
        let (used, borrowed_params) =
            (scope.borrowed.values.keys().copied().collect(), scope.borrowed.params.clone());

        let (extent, is_tainted) = (scope.surroundings.extent, scope.recovery.is_tainted);
        let has_errors = |cx: &Context<'_>| is_tainted || cx.out.errors_in(extent).next().is_some();
        let check_ranges: LookOver<'_> = &mut |cx, analysis| lints::check_ranges(cx, &keys, analysis);
        // A key with an error has its default, so the ranges would not be the author's.
        let look_over = (!has_errors(&cx)).then_some(check_ranges);
        let lowered = lower::particle(&mut cx, &keys, scope, &[], look_over).filter(|_| !has_errors(&cx));
        Verdict { lowered, params, is_legible, operations, used, borrowed_params, idle_keys }
    }

    /// Builds the whole particle, and runs no lint. [`lower::particle`] describes the arguments.
    pub fn lower(mut self, exports: &[Value], look_over: Option<LookOver<'_>>) -> Option<Lowered> {
        lower::particle(&mut self.cx, &self.keys, self.scope, exports, look_over)
    }
}

/// Compiles a profile on its own.
pub fn compile_profile(request: &Request<'_>, options: Options) -> Outcome<Lowered> {
    request.run(|shelf, resolver, file, out| {
        let (tree, verdict) = check_file(shelf, file, options, Surroundings::at(Place::Alone), resolver, out);
        if let (Some(budget), Some(lowered)) = (request.budget, &verdict.lowered) {
            budget.check_profile(&tree, lowered, out);
        }
        verdict.lowered
    })
}

/// Parses and checks a profile that is a whole file, which must be the current one of `out`.
pub(crate) fn check_file<'s>(
    shelf: &Rc<Shelf<'s>>,
    file: &'s SourceFile,
    options: Options,
    surroundings: Surroundings,
    resolver: &dyn Resolver,
    out: &mut Reporter,
) -> (Tree<'s>, Verdict) {
    let source = file.source();
    let files = Finder { resolver, from: file.path() };
    let check = |options, surroundings, out: &mut Reporter| {
        let tree = blocks::parse_profile(source, out);
        let builder = Builder::default();
        let cx = Context { source, options, files, b: &builder, out };
        let verdict =
            Pipeline::read(cx, &tree, Scope::of_profile(shelf, file.home(), &tree.entries, surroundings))
                .check();
        (tree, verdict)
    };
    let checked = check(options, surroundings, out);

    // Any emitter may play the file, so a comment that silences a warning in the other dimension is in use.
    let is_complete = out.errors() == 0 && checked.1.lowered.is_some();
    let mut elsewhere = Allows::default();
    if is_complete && out.allows().has_unused() {
        let mut other = Reporter::scratch();
        let dimension = if options.is_2d() { Dimension::Three } else { Dimension::Two };
        // What the other dimension makes of its imports is not shown either.
        let (found, imported) = (shelf.found.replace(Reporter::scratch()), shelf.imported.take());
        check(Options::new(dimension, false), Surroundings::at(Place::Alone), &mut other);
        shelf.found.replace(found);
        shelf.imported.replace(imported);
        elsewhere = other.allows().clone();
    }
    lints::allow_comments::check(source, is_complete, &elsewhere, out);
    checked
}
