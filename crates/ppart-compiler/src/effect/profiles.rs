//! Checks the profiles that an effect names, and lowers each for its emitter.

use std::{collections::HashMap, path::PathBuf, sync::Arc};

use ppart_asset::Param;
use ppart_ir::{Builder, Value};
use ppart_syntax::{Code, Diagnostics, Entry, ExprKind, MAX_FILE_BYTES, Role, Source, Span, Tree, excerpt};

use super::{ProfileText, Reader, emitter::Draft, triggers::Link, values::Field};
use crate::{
    Lowered, Options,
    check::{self, Lowering, Place, Scope},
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
    /// By path, by whether the emitter is 2D, and by whether its particles may be invisible.
    known: HashMap<(PathBuf, bool, bool), Checked>,
    diagnostics: Vec<(Arc<ProfileText>, Diagnostics)>,
    bytes: usize,
}

/// A profile that has been read. Even one with errors tells something of the `params` that are given to it.
#[derive(Clone)]
pub(super) struct Checked {
    text: Arc<ProfileText>,
    /// For an emitter with the default settings. `None` if it has an error.
    pub lowered: Option<Arc<Lowered>>,
    pub params: Arc<[Param]>,
    /// Every line has been understood, so a name that seems to be missing from it really is.
    pub is_legible: bool,
}

impl Checked {
    fn new<'s>(cx: &mut Context<'_>, tree: &Tree<'s>, scope: Scope<'s>, text: ProfileText) -> Self {
        let extent = scope.extent;
        let is_parsed = cx.out.errors_in(extent).next().is_none();
        let (keys, scope) = check::read_in(cx, tree, scope);
        lints::check(cx, tree, &keys, &scope);
        let declarations = tree.entries.iter().filter(|entry| entry.role == Role::Param).count();
        let is_legible = is_parsed && !keys.has_unknown && declarations == scope.params.len();
        let params = scope.params[..].into();
        let lowered = lints::lower_and_check(cx, &keys, scope);
        let lowered = lowered.filter(|_| cx.out.errors_in(extent).next().is_none()).map(Arc::new);
        Self { text: Arc::new(text), lowered, params, is_legible }
    }
}

impl Profiles {
    pub fn into_checked(self) -> Vec<(Arc<ProfileText>, Diagnostics)> {
        self.diagnostics
    }

    /// A file that both a 2D and a 3D emitter play is checked twice, and most of what is found is the same.
    fn keep(&mut self, text: &Arc<ProfileText>, found: Diagnostics) {
        match self.diagnostics.iter_mut().find(|(known, _)| known.path == text.path) {
            Some((_, out)) => out.merge(found),
            None => self.diagnostics.push((text.clone(), found)),
        }
    }
}

impl<'a, 's> Reader<'a, 's> {
    pub(super) fn check_profile(&mut self, field: Field<'a, 's>, may_hide: bool) -> Option<Checked> {
        if self.profiles.bytes > MAX_PROFILE_BYTES {
            return None;
        }
        let checked = match &field.expr.kind {
            ExprKind::Text(written) => self.check_file(field, written, may_hide),
            ExprKind::Table(entries) => Some(self.check_inline(entries, field.expr.span, may_hide)),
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

    fn check_file(&mut self, field: Field<'_, '_>, written: &str, may_hide: bool) -> Option<Checked> {
        let (files, options) =
            (self.request.files, Options::new(self.cx.options.two_d, self.request.portable));
        let text = match files.profile(written, self.request.path) {
            Ok(text) => text,
            Err(missing) => {
                self.cx.out.report(Code::MissingFile, field.expr.span, missing.message, missing.help);
                return None;
            }
        };
        self.profiles.bytes += text.bytes.len();
        let identity = (text.path.clone(), options.two_d, may_hide);
        if let Some(known) = self.profiles.known.get(&identity) {
            return Some(known.clone());
        }
        let (source, builder, mut out) =
            (Source::decode(&text.bytes), Builder::default(), Diagnostics::new(self.cx.out.levels().clone()));
        let (tree, images) =
            (ppart_syntax::parse(&source, &mut out), |written: &str| files.image(written, &text.path));
        let mut cx = Context { source: &source, options, images: &images, b: &builder, out: &mut out };
        let mut scope = Scope::new(&tree.entries);
        (scope.place, scope.may_hide) = (Place::Named, may_hide);
        let checked = Checked::new(&mut cx, &tree, scope, text.clone());
        if let Some(help) = help_for_other_kind(written).filter(|_| checked.lowered.is_none()) {
            self.cx.out.report(
                Code::BadValue,
                field.expr.span,
                format!("`{}` is not a profile", excerpt(written)),
                help,
            );
            return None;
        }
        self.effort.spend(builder.size());
        lints::allow_comments::check_profile(&source, options, &images, &mut out);
        self.profiles.keep(&checked.text, out);
        self.profiles.known.insert(identity, checked.clone());
        Some(checked)
    }

    fn check_inline(&mut self, entries: &[Entry<'s>], extent: Span, may_hide: bool) -> Checked {
        let source = self.request.source;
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
        let mut scope = Scope::new(&tree.entries);
        scope.may_hide = may_hide;
        (scope.place, scope.extent, scope.outer) = (Place::Inline, extent, self.scope.outer.clone());
        let bytes: Vec<u8> =
            tree.entries.iter().flat_map(|entry| as_line(source.text(), entry).into_bytes()).collect();
        self.profiles.bytes += bytes.len();
        let checked =
            Checked::new(&mut cx, &tree, scope, ProfileText { path: self.request.path.into(), bytes });
        self.effort.spend(builder.size());
        checked
    }

    /// Lowers an emitter's profile for what the effect asks of it, and fills in its triggers' params.
    pub(super) fn specialize(
        &mut self,
        drafts: &mut [Draft<'a, 's>],
        index: usize,
    ) -> Option<(Arc<ProfileText>, Lowered)> {
        let (draft, Checked { text, lowered, is_legible, .. }) =
            (&drafts[index], drafts[index].profile.clone()?);
        let causes =
            || drafts.iter().flat_map(|parent| &parent.links).filter(|link| link.trigger.target == index);
        let mut features = draft.settings.features(draft.two_d);
        features.triggered = causes().next().is_some();
        features.inherits |= causes().any(|link| link.trigger.inherit_velocity != 0.0);
        features.watched |= !draft.links.is_empty();
        match &lowered {
            _ if self.effort.is_spent() || self.profiles.bytes > MAX_PROFILE_BYTES => return None,
            Some(lowered) if features == lowered.facts.features && draft.unmatched.is_empty() => {
                self.effort.spend(lowered.program.graph().size() / 16);
                return Some((text, Lowered::clone(lowered)));
            }
            None if !is_legible || draft.links.is_empty() && draft.unmatched.is_empty() => return None,
            // Even a profile with errors is read again, for the names that its triggers' params use.
            _ => {}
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
        (scope.place, scope.outer) = (Place::Trigger, self.scope.outer.clone());
        let exports = lower_exports(&mut in_effect, &mut scope, &mut drafts[index].links);
        for field in &drafts[index].unmatched {
            Lowering::new(&mut in_effect, &mut scope, field.key).value(field.expr);
        }
        self.effort.spend(builder.size());
        lowered?;
        let lowered = lower::particle(&mut cx, &keys, scope, &exports, None);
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

/// For a path that names some other kind of file, whose every line would be an error.
fn help_for_other_kind(path: &str) -> Option<&'static str> {
    match path.rsplit('.').next()?.to_ascii_lowercase().as_str() {
        "peffect" | "scn" => {
            Some("an effect cannot hold another: copy its blocks here, or name a `.ppart` file")
        }
        "ppartb" => Some("name the `.ppart` file, and compile the whole effect with `ppartc build`"),
        "png" | "jpg" | "jpeg" => Some("to draw an image, write `profile = { texture = \"…\" }`"),
        _ => None,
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
            lints::check_value(cx, "", assignment.field.expr);
            let (mut lowering, expr) =
                (Lowering::new(cx, scope, assignment.field.key), assignment.field.expr);
            let parts = lowering.value(expr).and_then(|value| lowering.as_numbers(value, expr));
            let parts = parts.filter(|parts| lowering.are_finite(parts, expr.span, "a param"));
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
