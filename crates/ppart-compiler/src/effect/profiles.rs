//! Checks the profiles that an effect names, and lowers each for its emitter.

use std::{collections::HashMap, path::PathBuf, sync::Arc};

use ppart_asset::{Param, RenderMode};
use ppart_ir::{Builder, Value};
use ppart_syntax::{Code, Diagnostics, ExprKind, FileKind, MAX_FILE_BYTES, Role, Source, Tree, excerpt};

use super::{
    ProfileText, Reader, emitter::Draft, includes, inline, nodes::Origin, sweep::Sweeper, triggers::Link,
    values::Field,
};
use crate::{
    Lowered, Options,
    check::{self, Lowering, Params, Place, Scope, Surroundings},
    context::Context,
    language::EmitterKey,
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
    pub bytes: usize,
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
    /// The operations that its own expressions come to.
    pub operations: usize,
}

impl Checked {
    pub fn new<'s>(cx: &mut Context<'_>, tree: &Tree<'s>, mut scope: Scope<'s>, text: ProfileText) -> Self {
        let extent = scope.surroundings.extent;
        let is_parsed = cx.out.errors_in(extent).next().is_none();
        let keys = check::read_profile(cx, tree, &mut scope);
        lints::check(cx, tree, &keys, &scope);
        let declarations = tree.entries.iter().filter(|entry| entry.role == Role::Param).count();
        let is_legible = is_parsed && !keys.has_unknown && declarations == scope.params.declared().len();
        let params = scope.params.declared().into();
        let operations = cx.b.size();
        let lowered = lints::lower_and_check(cx, &keys, scope);
        let lowered = lowered.filter(|_| cx.out.errors_in(extent).next().is_none()).map(Arc::new);
        Self { text: Arc::new(text), lowered, params, is_legible, operations }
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
    /// Checks an emitter's profile, once its other settings are known.
    pub(super) fn fill_profile(&mut self, draft: &mut Draft<'a, 's>) {
        use EmitterKey as K;
        let uses = [K::OnBirth, K::OnDeath, K::OnCollide, K::WhileAlive, K::Events, K::Editable];
        let may_hide = draft.settings.render_mode == RenderMode::Point
            || uses.iter().any(|&key| draft.field(key).is_some());
        let is_blank = |field: &Field<'_, '_>| match field.expr.kind {
            ExprKind::Text(written) => written.trim().is_empty(),
            ref kind => *kind == ExprKind::Name("null"),
        };
        draft.profile = match draft.field(K::Profile).filter(|field| !(self.is_scene() && is_blank(field))) {
            Some(field) => match self.refuse_mount(field) {
                true => Some(self.leave_out(draft)),
                false => self.check_profile(field, draft.layers(K::Profile), may_hide),
            },
            // Its profile may well be in the scene that could not be included.
            None if self.nodes.lacks_base(draft.node) => Some(self.leave_out(draft)),
            // A script often sets one later.
            None if self.is_scene() => Some(self.default_profile()),
            None if self.effort.is_spent() || self.may_hide_key(draft.node) => None,
            None => {
                let (span, help) = (
                    self.nodes.block(draft.node).name.span,
                    "add a line such as `profile = \"spark.ppart\"`",
                );
                self.cx.out.report(
                    Code::MissingKey,
                    span,
                    format!("`{}` has no profile", excerpt(&draft.name)),
                    help,
                );
                None
            }
        };
    }

    /// Warns of a scene's path that only the running game can follow, and says whether it is one.
    fn refuse_mount(&mut self, field: Field<'a, 's>) -> bool {
        let ExprKind::Text(written) = field.expr.kind else { return false };
        let refusal =
            includes::refuse_mount(written, "this emitter does not play").filter(|_| self.is_scene());
        refusal.map(|refusal| self.warn(field, refusal.code, refusal.message, refusal.help)).is_some()
    }

    /// Switches off an emitter whose profile cannot be had, and returns one to stand in for it.
    fn leave_out(&mut self, draft: &mut Draft<'a, 's>) -> Checked {
        draft.settings.active = false;
        Checked { is_legible: false, ..self.default_profile() }
    }

    fn check_profile(
        &mut self,
        field: Field<'a, 's>,
        layers: &[Field<'a, 's>],
        may_hide: bool,
    ) -> Option<Checked> {
        if self.profiles.bytes > MAX_PROFILE_BYTES {
            return None;
        }
        self.enter(field.origin);
        let checked = match &field.expr.kind {
            ExprKind::Text(written) => match inline::lines_in(written).filter(|_| self.is_scene()) {
                Some(lines) => Some(self.check_quoted_profile(field, lines, may_hide)),
                None => self.check_file(field, written, may_hide),
            },
            ExprKind::Table(_) => self.check_tables(field, layers, may_hide),
            ExprKind::Broken(_) => None,
            _ => self.refuse(field, Code::WrongType, "takes a path in quotes, or a profile's lines in `{ }`"),
        };
        self.enter(field.origin);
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
        let text = match files.profile(written, self.document().path) {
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
        let scope =
            Scope::of_profile(&tree.entries, Surroundings { may_hide, ..Surroundings::at(Place::Named) });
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
        self.effort.spend(checked.operations);
        lints::allow_comments::check_profile(&source, options, &images, &mut out);
        self.profiles.keep(&checked.text, out);
        self.profiles.known.insert(identity, checked.clone());
        Some(checked)
    }

    /// Lowers an emitter's profile for what the effect asks of it, and fills in its triggers' params.
    pub(super) fn specialize(
        &mut self,
        drafts: &mut [Draft<'a, 's>],
        index: usize,
    ) -> Option<(Arc<ProfileText>, Lowered)> {
        let (draft, Checked { text, lowered, is_legible, operations, .. }) =
            (&drafts[index], drafts[index].profile.clone()?);
        let causes =
            || drafts.iter().flat_map(|parent| &parent.links).filter(|link| link.trigger.target == index);
        let mut features = ppart_asset::features_for(&draft.settings, draft.two_d);
        features.triggered = causes().next().is_some();
        features.inherits |= causes().any(|link| link.trigger.inherit_velocity != 0.0);
        features.watched |= !draft.links.is_empty();
        let slots = causes().flat_map(|link| &link.assignments).flat_map(|assignment| assignment.slots());
        let mut own_params: Vec<u16> = slots.map(|slot| slot as u16).collect();
        own_params.sort_unstable();
        own_params.dedup();
        let has_own_code = !(own_params.is_empty() && draft.links.is_empty() && draft.unmatched.is_empty());
        match &lowered {
            _ if self.effort.is_spent() || self.profiles.bytes > MAX_PROFILE_BYTES => return None,
            Some(lowered) if !has_own_code && features == lowered.facts.features => {
                self.effort.spend(lowered.program.graph().size() / 16);
                return Some((text, Lowered::clone(lowered)));
            }
            Some(lowered) if !has_own_code => {
                self.effort.spend(operations);
                return Some((text, lowered.for_features(features)));
            }
            None if !is_legible || draft.links.is_empty() && draft.unmatched.is_empty() => return None,
            // Even a profile with errors is read again, for the names that its triggers' params use.
            _ => {}
        }

        // The profile's own warnings have been heard once already.
        let (source, builder, mut unheard) =
            (Source::decode(&text.bytes), Builder::default(), Diagnostics::default());
        let (files, options) =
            (self.request.files, Options { two_d: draft.two_d, portable: false, features });
        let (tree, images) =
            (ppart_syntax::parse(&source, &mut unheard), |written: &str| files.image(written, &text.path));
        let mut cx = Context { source: &source, options, images: &images, b: &builder, out: &mut unheard };
        let mut scope = Scope::of_profile(&tree.entries, Surroundings::at(Place::Trigger));
        scope.params = Params::with_particle_slots(&own_params);
        let keys = check::read_profile(&mut cx, &tree, &mut scope);
        scope.names.nest_in(&self.scope.names);
        let mut exports = Vec::new();
        for link in &mut drafts[index].links {
            self.enter(link.target.origin);
            let mut in_effect =
                Context { source: self.cx.source, options, images: &images, b: &builder, out: self.cx.out };
            if lower_exports(&mut in_effect, &mut scope, link, &mut exports, &mut self.sweeper).is_none() {
                exports.clear();
                break;
            }
        }
        for field in &drafts[index].unmatched {
            self.enter(field.origin);
            let mut in_effect =
                Context { source: self.cx.source, options, images: &images, b: &builder, out: self.cx.out };
            Lowering::new(&mut in_effect, &mut scope, field.key).value(field.expr);
        }
        self.effort.spend(builder.size());
        let template = lowered?.template.clone();
        let lowered = lower::particle(&mut cx, &keys, scope, &exports, None);
        if let Some(failure) = unheard
            .into_sorted()
            .into_iter()
            .find(|found| found.code.severity() == ppart_syntax::Severity::Error)
        {
            let message = format!("this emitter's profile cannot be used so: {}", failure.message);
            self.enter(Origin::default());
            let span = self.nodes.outermost_name(drafts[index].node).span;
            self.cx.out.report(failure.code, span, message, failure.help);
        }
        // A game that plays this profile on an emitter of its own has none of the triggers.
        Some((text.clone(), Lowered { template, ..lowered? }))
    }
}

/// For a path that names some other kind of file, whose every line would be an error.
fn help_for_other_kind(path: &str) -> Option<&'static str> {
    match FileKind::of(path)? {
        FileKind::Effect | FileKind::Scene => {
            Some("an effect cannot hold another: copy its blocks here, or name a `.ppart` file")
        }
        FileKind::Compiled => {
            Some("name the `.ppart` file, and compile the whole effect with `ppartc build`")
        }
        FileKind::Image => Some("to draw an image, write `profile = { texture = \"…\" }`"),
        _ => None,
    }
}

/// Lowers a trigger's `params` in its parent's scope, and adds them to `exports`. It fails once those are too many.
fn lower_exports<'p, 's: 'p>(
    cx: &mut Context<'_>,
    scope: &mut Scope<'p>,
    link: &mut Link<'_, 's>,
    exports: &mut Vec<Value>,
    sweeper: &mut Sweeper,
) -> Option<()> {
    for assignment in &link.assignments {
        lints::check_value(cx, "", assignment.field.expr);
        let (mut lowering, expr) = (Lowering::new(cx, scope, assignment.field.key), assignment.field.expr);
        let parts = lowering.value(expr).and_then(|value| lowering.as_numbers(value, expr));
        let parts = parts.filter(|parts| lowering.are_finite(parts, expr.span, "a param"));
        let parts = parts.and_then(|parts| assignment.fit(cx, &parts)).unwrap_or_default();
        sweeper.check_handed_on(cx, assignment, &parts);
        link.trigger.params.extend(
            assignment.slots().map(|slot| slot as u16).zip(exports.len()..exports.len() + parts.len()),
        );
        exports.extend(parts);
        if exports.len() > MAX_EXPORTS {
            let message = format!("this emitter hands on more than {MAX_EXPORTS} numbers");
            let help = "set those that never change in the sub-emitter's own block";
            cx.out.report(Code::TooComplex, expr.span, message, help);
            return None;
        }
    }
    Some(())
}
