//! Checks the profiles that an effect names, and lowers each for its emitter.

use std::{collections::HashMap, path::PathBuf, sync::Arc};

use ppart_ir::{Builder, Value};
use ppart_syntax::{Code, Diagnostics, Entry, ExprKind, MAX_FILE_BYTES, Role, Source, Tree};

use super::{ProfileText, Reader, emitter::Draft, triggers::Link, values::Field};
use crate::{
    Lowered, Options,
    check::{self, Lowering, Scope},
    context::Context,
    language::{Key, Shape},
    lints, lower,
};

/// The most text in all of an effect's profiles, where each counts once for every emitter that plays it.
const MAX_PROFILE_BYTES: usize = 4 * MAX_FILE_BYTES;

/// The most numbers that an emitter's triggers may hand on.
const MAX_EXPORTS: usize = 256;

/// The profile files that have been checked so far.
#[derive(Default)]
pub(super) struct Profiles {
    /// By path, and by whether the emitter is 2D.
    known: HashMap<(PathBuf, bool), Option<Checked>>,
    diagnostics: Vec<(Arc<ProfileText>, Diagnostics)>,
    bytes: usize,
}

/// A profile that has no errors.
#[derive(Clone)]
pub(super) struct Checked {
    text: Arc<ProfileText>,
    /// For an emitter with the default settings.
    pub lowered: Arc<Lowered>,
}

impl Profiles {
    pub fn into_checked(self) -> Vec<(Arc<ProfileText>, Diagnostics)> {
        self.diagnostics
    }
}

impl<'a, 's> Reader<'a, 's> {
    pub(super) fn check_profile(&mut self, field: Field<'a, 's>) -> Option<Checked> {
        if self.profiles.bytes > MAX_PROFILE_BYTES {
            return None;
        }
        let checked = match &field.expr.kind {
            ExprKind::Text(written) => self.check_file(field, written),
            ExprKind::Table(entries) => self.check_inline(entries),
            ExprKind::Broken(_) => None,
            _ => self.refuse(field, Code::WrongType, "takes a path in quotes, or a profile's lines in `{ }`"),
        };
        if self.profiles.bytes > MAX_PROFILE_BYTES {
            let message =
                format!("the emitters' profiles add up to more than {} MiB", MAX_PROFILE_BYTES >> 20);
            self.cx.out.report(Code::TooComplex, field.expr.span, message, "split the effect into several");
        }
        checked
    }

    fn check_file(&mut self, field: Field<'_, '_>, written: &str) -> Option<Checked> {
        let (files, options) =
            (self.request.files, Options::new(self.cx.options.two_d, self.request.portable));
        let text = match files.profile(written, self.request.path) {
            Ok(text) => Arc::new(text),
            Err(missing) => {
                self.cx.out.report(Code::MissingFile, field.expr.span, missing.message, missing.help);
                return None;
            }
        };
        self.profiles.bytes += text.bytes.len();
        let known = self.profiles.known.entry((text.path.clone(), options.two_d)).or_insert_with(|| {
            let (images, mut out) =
                (|written: &str| files.image(written, &text.path), Diagnostics::default());
            let lowered = crate::compile(&Source::decode(&text.bytes), options, &images, &mut out);
            self.profiles.diagnostics.push((text.clone(), out));
            Some(Checked { text, lowered: Arc::new(lowered?) })
        });
        known.clone()
    }

    fn check_inline(&mut self, entries: &[Entry<'s>]) -> Option<Checked> {
        let (source, errors) = (self.request.source, self.cx.out.errors());
        let mut tree = Tree { entries: entries.to_vec(), comments: Vec::new() };
        for entry in tree.entries.iter_mut().filter(|entry| entry.role == Role::Key) {
            // Perro puts formulas and words in quotes here.
            let takes_text =
                Key::written(entry.key.text).is_none_or(|key| matches!(key.shape(), Shape::Image));
            if matches!(entry.value.kind, ExprKind::Text(_)) && !takes_text {
                entry.value = ppart_syntax::parse_quoted(source, entry, self.cx.out);
            }
        }
        let (builder, options) =
            (Builder::default(), Options::new(self.cx.options.two_d, self.request.portable));
        let mut cx = Context { source, options, images: self.cx.images, b: &builder, out: self.cx.out };
        let (keys, scope) = check::read(&mut cx, &tree, &[]);
        lints::check(&mut cx, &tree, &keys, &scope);
        let lowered = lower::particle(&mut cx, &keys, scope, &[]);

        let bytes: Vec<u8> =
            tree.entries.iter().flat_map(|entry| as_line(source.text(), entry).into_bytes()).collect();
        self.profiles.bytes += bytes.len();
        let is_sound = self.cx.out.errors() == errors && tree.entries.iter().all(|entry| entry.as_written);
        let text = Arc::new(ProfileText { path: self.request.path.into(), bytes });
        lowered.filter(|_| is_sound).map(|lowered| Checked { text, lowered: Arc::new(lowered) })
    }

    /// Lowers an emitter's profile for what the effect asks of it, and fills in its triggers' params.
    pub(super) fn specialize(
        &mut self,
        drafts: &mut [Draft<'a, 's>],
        index: usize,
    ) -> Option<(Arc<ProfileText>, Lowered)> {
        let (draft, Checked { text, lowered }) = (&drafts[index], drafts[index].profile.clone()?);
        let causes =
            || drafts.iter().flat_map(|parent| &parent.links).filter(|link| link.trigger.target == index);
        let mut features = draft.settings.features(draft.two_d);
        features.triggered = causes().next().is_some();
        features.inherits |= causes().any(|link| link.trigger.inherit_velocity != 0.0);
        features.watched |= !draft.links.is_empty();
        if features == lowered.facts.features {
            return Some((text, Lowered::clone(&lowered)));
        }
        let slots = causes().flat_map(|link| &link.assignments).flat_map(|assignment| assignment.slots());
        let mut own_params: Vec<u16> = slots.map(|slot| slot as u16).collect();
        own_params.sort_unstable();
        own_params.dedup();

        // The profile's own warnings have been heard once already.
        let (source, builder, mut unheard) =
            (Source::decode(&text.bytes), Builder::default(), Diagnostics::default());
        let (files, options) =
            (self.request.files, Options { two_d: draft.two_d, portable: false, features });
        let (tree, images) =
            (ppart_syntax::parse(&source, &mut unheard), |written: &str| files.image(written, &text.path));
        let mut cx = Context { source: &source, options, images: &images, b: &builder, out: &mut unheard };
        let (keys, mut scope) = check::read(&mut cx, &tree, &own_params);
        let mut in_effect =
            Context { source: self.cx.source, options, images: &images, b: &builder, out: self.cx.out };
        let exports = lower_exports(&mut in_effect, &mut scope, &mut drafts[index].links);
        let lowered = lower::particle(&mut cx, &keys, scope, &exports);
        if let Some(failure) = unheard
            .into_sorted()
            .into_iter()
            .find(|found| found.code.severity() == ppart_syntax::Severity::Error)
        {
            let message = format!("this emitter's profile cannot be used so: {}", failure.message);
            self.cx.out.report(failure.code, drafts[index].name.span, message, failure.help);
        }
        Some((text.clone(), lowered?))
    }
}

/// Lowers the `params` of some triggers in their parent's scope.
fn lower_exports<'p, 's: 'p>(
    cx: &mut Context<'_>,
    scope: &mut Scope<'p>,
    links: &mut [Link<'_, 's>],
) -> Vec<Value> {
    let mut exports = Vec::new();
    for link in links {
        for assignment in &link.assignments {
            let (mut lowering, expr) =
                (Lowering::new(cx, scope, assignment.field.key), assignment.field.expr);
            let parts = lowering.value(expr).and_then(|value| lowering.as_numbers(value, expr));
            let parts = parts.and_then(|parts| assignment.fit(cx, &parts)).unwrap_or_default();
            link.trigger.params.extend(
                assignment.slots().map(|slot| slot as u16).zip(exports.len()..exports.len() + parts.len()),
            );
            exports.extend(parts);
            if exports.len() > MAX_EXPORTS {
                let message = format!("this emitter hands on more than {MAX_EXPORTS} numbers");
                cx.out.report(
                    Code::TooComplex,
                    expr.span,
                    message,
                    "set those that never change in the sub-emitter's own block",
                );
                return Vec::new();
            }
        }
    }
    exports
}

/// An entry of a table as a line of a profile.
fn as_line(text: &str, entry: &Entry<'_>) -> String {
    let word = match entry.role {
        Role::Key => "",
        Role::Let => "let ",
        Role::Param => "param ",
    };
    let value = entry.range.as_ref().map_or(entry.value.span, |range| entry.value.span.to(range[1].span));
    format!("{word}{} = {}\n", entry.key.text, &text[value])
}
