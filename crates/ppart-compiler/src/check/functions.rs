//! `let name(a, b) = …`, and the declarations that other files or an effect's profiles may use.

use std::{collections::HashSet, mem};

use ppart_ir::Builder;
use ppart_syntax::{Code, Entry, ExprKind, Role, excerpt};

use super::{
    expr::Lowering,
    scope::{Binding, Bindings, MAX_DEPTH, MAX_TERMS, Place, Scope},
};
use crate::{context::Context, language::Function};

/// Checks what can be known of a function without a call, and defines it for the lines below.
pub(super) fn define<'s>(cx: &mut Context<'_>, scope: &mut Scope<'s>, entry: &Entry<'s>) {
    let errors = cx.out.errors();
    check_parameters(cx, entry);
    if !calls_itself(cx, scope, entry) {
        try_body(cx, scope, entry);
    }
    let names = &scope.names;
    let mut definition = scope.shelf.definitions.capture(
        scope.home,
        entry,
        |name| names.value(name),
        |name| names.function(name),
    );
    let name = excerpt(entry.key.text);
    let excess = if definition.terms > MAX_TERMS {
        Some((
            Code::TooComplex,
            format!("written out, `{name}` would have more than {MAX_TERMS} terms"),
            "call a function once, and hand its result to another as an argument",
        ))
    } else {
        (definition.depth > MAX_DEPTH).then(|| {
            (
                Code::TooDeep,
                format!("written out, `{name}` would nest more than {MAX_DEPTH} deep"),
                "write it with fewer functions inside each other",
            )
        })
    };
    if let Some((code, message, help)) = excess.clone().filter(|_| !definition.is_broken) {
        cx.out.report(code, entry.key.span, message, help);
    }
    let has_error =
        cx.out.errors() > errors || cx.out.errors_in(entry.key.span.to(entry.value.span)).next().is_some();
    definition.is_broken |= excess.is_some() || has_error || !entry.as_written || scope.recovery.lacks_import;
    scope.names.own.define(entry, scope.shelf.definitions.add(definition));
}

fn check_parameters(cx: &mut Context<'_>, entry: &Entry<'_>) {
    let mut seen = HashSet::new();
    if let Some(again) = entry.parameters.iter().flatten().find(|name| !seen.insert(name.text)) {
        let message = format!("there is already a parameter `{}`", excerpt(again.text));
        cx.out.report(Code::Conflict, again.span, message, "give each a name of its own");
    }
}

/// Reports a call of the function in its own body. Where an earlier or a built-in one has that name, the call means that one.
fn calls_itself(cx: &mut Context<'_>, scope: &Scope<'_>, entry: &Entry<'_>) -> bool {
    let (own, mut call) = (entry.key.text, None);
    entry.value.walk(&mut |expr| {
        if matches!(expr.kind, ExprKind::Call(name, _) if name.text == own) {
            call.get_or_insert(expr.span);
        }
    });
    let Some(span) = call.filter(|_| scope.names.function(own).is_none() && Function::named(own).is_none())
    else {
        return false;
    };
    let help =
        "a function is written out where it is called, so write each step: `let twice(x) = once(once(x))`";
    cx.out.report(Code::Cycle, span, format!("`{}` cannot call itself", excerpt(own)), help);
    true
}

/// Checks the body with every name's value unknown, in a graph that is thrown away.
fn try_body<'s>(cx: &mut Context<'_>, scope: &mut Scope<'s>, entry: &Entry<'s>) {
    let mut trial = Scope {
        is_trial: true,
        names: mem::take(&mut scope.names),
        recovery: mem::take(&mut scope.recovery),
        ..scope.blank(Place::Alone)
    };
    let parameters = entry.parameters.iter().flatten();
    let hidden: Vec<_> = parameters
        .map(|name| (name.text, trial.names.own.values.insert(name.text, Binding::Value(None))))
        .collect();
    let mut cx = Context {
        source: cx.source,
        options: cx.options,
        files: cx.files,
        b: &Builder::default(),
        out: cx.out,
    };
    Lowering::new(&mut cx, &mut trial, entry.key.text).for_pixels().value(&entry.value);
    for (name, earlier) in hidden.into_iter().rev() {
        trial.names.own.values.remove(name);
        trial.names.own.values.extend(earlier.map(|binding| (name, binding)));
    }
    (scope.names, scope.recovery) = (trial.names, trial.recovery);
}

/// Adds a `let` or a `param` that `scope` has just read to the names that its file offers to others.
pub(super) fn share<'s>(scope: &mut Scope<'s>, entry: &Entry<'s>, shared: &mut Bindings<'s>) {
    let (definitions, name) = (&scope.shelf.definitions, entry.key.text);
    let mut definition = definitions.capture(
        scope.home,
        entry,
        |name| shared.values.get(name),
        |name| shared.functions.get(name).copied(),
    );
    let value = match scope.names.value(name) {
        Some(Binding::Value(value)) if entry.parameters.is_none() => value.clone(),
        _ => None,
    };
    definition.is_broken |= match entry.parameters {
        Some(_) => scope.names.function(name).is_none_or(|own| definitions.get(own).is_broken),
        None => value.is_none() || !entry.as_written,
    };
    if scope.surroundings.place == Place::Effect && entry.role == Role::Let {
        entry
            .value
            .walk(&mut |expr| definition.reads_effect_slots |= matches!(expr.kind, ExprKind::Index(..)));
    }
    let id = definitions.add(definition);
    scope.borrowed.values.insert(id, value);
    shared.define(entry, id);
}
