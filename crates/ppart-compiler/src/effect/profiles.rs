//! Checks the profiles that an effect names, and lowers each for its emitter.

use std::{collections::HashMap, path::PathBuf, rc::Rc, sync::Arc};

use ppart_asset::{Dimension, Param, RenderMode, features_for};
use ppart_ir::{Builder, Value};
use ppart_syntax::{Code, Diagnostics, ExprKind, FileKind, MAX_FILE_BYTES, Severity, Tree, excerpt};

use super::{
    Reader, emitter::Draft, includes, inline, nodes::Origin, sweep::Sweeper, transform::Transform,
    triggers::Link, values::Field,
};
use crate::{
    Lowered, Options,
    check::{DefinitionId, Lowering, Params, Place, Scope, Surroundings},
    context::Context,
    language::EmitterKey,
    lints::{self, IdleKey},
    pipeline::{self, Pipeline, Verdict},
    reporter::Reporter,
    resolver::{FileText, Finder},
    sources::SourceFile,
};

/// The most text in all of an effect's profiles, where each counts once for every emitter that plays it.
const MAX_PROFILE_BYTES: usize = 4 * MAX_FILE_BYTES;

/// The most numbers that an emitter's triggers may hand on.
const MAX_EXPORTS: usize = 256;

/// The profile files that have been read so far.
#[derive(Default)]
pub(super) struct Profiles<'s> {
    checked: HashMap<Use, Rc<Checked<'s>>>,
    /// Counts towards [`MAX_PROFILE_BYTES`].
    pub bytes: usize,
}

/// All that the check of a profile's file depends on.
#[derive(PartialEq, Eq, Hash)]
struct Use {
    path: PathBuf,
    dimension: Dimension,
    may_hide: bool,
    largest_burst: Option<u32>,
}

/// An emitter's profile, checked for the default settings. The fields from `lowered` on are those of a [`Verdict`].
pub(super) struct Checked<'s> {
    /// The file that its entries stand in, and how they stand there.
    pub file: &'s SourceFile,
    pub surroundings: Surroundings,
    pub tree: Tree<'s>,
    /// The same entries as a `.ppart` file, for `Profile::source`. Its images are found from this path.
    text: Arc<FileText>,
    pub lowered: Option<Lowered>,
    pub params: Vec<Param>,
    pub is_legible: bool,
    operations: usize,
    used: Vec<DefinitionId>,
    pub borrowed_params: Vec<(DefinitionId, usize)>,
    pub idle_keys: Vec<IdleKey>,
}

impl<'s> Checked<'s> {
    pub fn new(
        file: &'s SourceFile,
        surroundings: Surroundings,
        tree: Tree<'s>,
        text: Arc<FileText>,
        verdict: Verdict,
    ) -> Self {
        let Verdict { lowered, params, is_legible, operations, used, borrowed_params, idle_keys } = verdict;
        Self {
            file,
            surroundings,
            tree,
            text,
            lowered,
            params,
            is_legible,
            operations,
            used,
            borrowed_params,
            idle_keys,
        }
    }

    /// Whether it is written inside its effect, and so sees that one's names.
    pub fn is_inline(&self) -> bool {
        self.surroundings.place == Place::Inline
    }
}

impl<'a, 's> Reader<'a, 's> {
    /// Checks an emitter's profile, once its other settings are known.
    pub(super) fn fill_profile(&mut self, draft: &mut Draft<'a, 's>, largest_burst: Option<u32>) {
        use EmitterKey as K;
        let uses = [K::OnBirth, K::OnDeath, K::OnCollide, K::WhileAlive, K::Events, K::Editable];
        let may_hide = draft.settings.render_mode == RenderMode::Point
            || uses.iter().any(|&key| draft.field(key).is_some());
        let surroundings = Surroundings { may_hide, largest_burst, ..Surroundings::at(Place::Inline) };
        let is_blank = |field: &Field<'_, '_>| match field.expr.kind {
            ExprKind::Text(written) => written.trim().is_empty(),
            ref kind => *kind == ExprKind::Name("null"),
        };
        draft.profile = match draft.field(K::Profile).filter(|field| !(self.is_scene() && is_blank(field))) {
            Some(field) => match self.refuse_mount(field) {
                true => Some(self.leave_out(draft)),
                false => self.check_profile(field, draft.layers(K::Profile), surroundings),
            },
            // Its profile may well be in the scene that could not be included.
            None if self.nodes.lacks_base(draft.node) => Some(self.leave_out(draft)),
            // A script often sets one later.
            None if self.is_scene() => Some(Rc::new(self.default_profile())),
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
        if let Some(profile) = draft.profile.as_ref().filter(|profile| profile.is_inline()) {
            self.note_used(profile.used.iter().copied());
            draft.borrowed_params = profile
                .borrowed_params
                .iter()
                .map(|&(id, index)| (id, profile.params[index].clone()))
                .collect();
        }
    }

    /// Warns of a scene's path that only the running game can follow, and says whether it is one.
    fn refuse_mount(&mut self, field: Field<'a, 's>) -> bool {
        let ExprKind::Text(written) = field.expr.kind else { return false };
        let refusal =
            includes::refuse_mount(written, "this emitter does not play").filter(|_| self.is_scene());
        refusal.map(|refusal| self.warn(field, refusal.code, refusal.message, refusal.help)).is_some()
    }

    /// Switches off an emitter whose profile cannot be had, and returns one to stand in for it.
    fn leave_out(&mut self, draft: &mut Draft<'a, 's>) -> Rc<Checked<'s>> {
        draft.settings.active = false;
        Rc::new(Checked { is_legible: false, ..self.default_profile() })
    }

    fn check_profile(
        &mut self,
        field: Field<'a, 's>,
        layers: &[Field<'a, 's>],
        surroundings: Surroundings,
    ) -> Option<Rc<Checked<'s>>> {
        if self.profiles.bytes > MAX_PROFILE_BYTES {
            return None;
        }
        self.enter(field.origin);
        let checked = match &field.expr.kind {
            ExprKind::Text(written) => match inline::lines_in(written).filter(|_| self.is_scene()) {
                Some(lines) => Some(Rc::new(self.check_quoted_profile(field, lines, surroundings))),
                None => self.check_file(field, written, surroundings),
            },
            ExprKind::Table(_) => self.check_tables(field, layers, surroundings).map(Rc::new),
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

    fn check_file(
        &mut self,
        field: Field<'_, '_>,
        written: &str,
        mut surroundings: Surroundings,
    ) -> Option<Rc<Checked<'s>>> {
        let text = match self.resolver.text(written, self.document().file.path()) {
            Ok(text) => text,
            Err(missing) => {
                self.cx.out.report(Code::MissingFile, field.expr.span, missing.message, missing.help);
                return None;
            }
        };
        self.profiles.bytes += text.bytes.len();
        let file = self.job.shelf.file(text);
        // Most files have no use for the size of a burst, and are then checked once for all their emitters.
        let may_read_burst = ["burst_", "import"].iter().any(|word| file.source().text().contains(word));
        surroundings.largest_burst = surroundings.largest_burst.filter(|_| may_read_burst);
        surroundings.place = Place::Named;
        let Surroundings { may_hide, largest_burst, .. } = surroundings;
        let usage =
            Use { path: file.path().into(), dimension: self.cx.options.dimension, may_hide, largest_burst };
        if let Some(known) = self.profiles.checked.get(&usage) {
            return Some(known.clone());
        }

        let options = Options::new(usage.dimension, self.portable);

        // The file may have been checked for another kind of emitter, and this check must not see those diagnostics.
        let mut out = Reporter::new(file.id, self.cx.out.levels().clone());
        let (tree, verdict) =
            pipeline::check_file(&self.job.shelf, file, options, surroundings, self.resolver, &mut out);
        if let Some(help) = help_for_other_kind(written).filter(|_| verdict.lowered.is_none()) {
            let message = format!("`{}` is not a profile", excerpt(written));
            self.cx.out.report(Code::BadValue, field.expr.span, message, help);
            return None;
        }
        out.advise(Code::UnknownName, |span| self.help_for_own_name(&file.source().text()[span], &tree));
        self.cx.out.absorb(out);
        self.effort.spend(verdict.operations);
        let checked = Rc::new(Checked::new(file, surroundings, tree, file.text.clone(), verdict));
        self.profiles.checked.insert(usage, checked.clone());
        Some(checked)
    }

    /// What to tell a profile's file that reads one of this effect's names, and does not declare that itself.
    fn help_for_own_name(&self, name: &str, profile: &Tree<'_>) -> Option<String> {
        if profile.entries.iter().any(|entry| entry.key.text == name) {
            return None;
        }
        let advice = if self.scope.names.is_declared(name) {
            format!(
                "add `param {0} = …` here, and `params = {{ {0} = {0} }}` to the emitter's block",
                excerpt(name)
            )
        } else {
            self.scope.names.function(name)?;
            "define it in a file that both of them `import`".into()
        };
        Some(format!("a profile's file cannot read its effect's names: {advice}"))
    }

    /// Lowers an emitter's profile for what the effect asks of it, and fills in its triggers' params.
    pub(super) fn specialize(
        &mut self,
        drafts: &mut [Draft<'a, 's>],
        index: usize,
        placement: &Transform,
    ) -> Option<(Arc<FileText>, Lowered)> {
        let draft = &drafts[index];
        let profile = draft.profile.clone()?;
        if self.effort.is_spent() || self.profiles.bytes > MAX_PROFILE_BYTES {
            return None;
        }
        let causes =
            || drafts.iter().flat_map(|parent| &parent.links).filter(|link| link.trigger.target == index);
        let mut features = features_for(&draft.settings, draft.dimension.is_2d());
        features.triggered = causes().next().is_some();
        features.inherits |= causes().any(|link| link.trigger.inherit_velocity != 0.0);
        features.skewed = self.is_turned || placement.can_skew(self.cx.b);
        features.gravity |= draft.followers.gravity.is_some();
        features.watched |= !draft.links.is_empty();
        let slots = causes().flat_map(|link| &link.assignments).flat_map(|assignment| assignment.slots());
        let mut particle_slots: Vec<u16> = slots.map(|slot| slot as u16).collect();
        particle_slots.sort_unstable();
        particle_slots.dedup();

        let has_triggers = !draft.links.is_empty() || !draft.unmatched.is_empty();
        let has_own_code =
            has_triggers || !particle_slots.is_empty() || !draft.colliders.is_empty() || draft.meets_world;
        let lowered = match &profile.lowered {
            Some(lowered) if !has_own_code && features == lowered.facts.features => {
                self.effort.spend(lowered.program.graph().size() / 16);
                lowered.clone()
            }
            Some(lowered) if !has_own_code => {
                self.effort.spend(profile.operations);
                lowered.for_features(features)
            }
            None if !profile.is_legible || !has_triggers => return None,
            // Even a profile with errors is read again, for the names that its triggers' params use.
            _ => {
                let options = Options { dimension: draft.dimension, portable: false, features };
                self.lower_with_triggers(&mut drafts[index], &profile, options, &particle_slots)?
            }
        };
        Some((profile.text.clone(), lowered))
    }

    /// Lowers a profile again, with its block's colliders and the values that its own triggers hand on. The triggers that
    /// cause its births fill the params in `particle_slots`.
    fn lower_with_triggers(
        &mut self,
        draft: &mut Draft<'a, 's>,
        profile: &Checked<'s>,
        options: Options,
        particle_slots: &[u16],
    ) -> Option<Lowered> {
        let (builder, resolver) = (Builder::default(), self.resolver);
        let files = Finder { resolver, from: &profile.text.path };
        let surroundings = Surroundings { place: Place::Trigger, may_hide: false, ..profile.surroundings };
        let mut scope =
            Scope::of_profile(&self.job.shelf, profile.file.home(), &profile.tree.entries, surroundings);
        if profile.is_inline() {
            scope.names.nest_in(&self.shared);
        }
        scope.params = Params::with_particle_slots(particle_slots);
        // The profile's own mistakes have been reported already.
        let mut repeated = Reporter::scratch();
        let cx = Context { source: profile.file.source(), options, files, b: &builder, out: &mut repeated };
        let mut pipeline = Pipeline::read(cx, &profile.tree, scope);

        pipeline.keys.world_colliders =
            draft.colliders.iter().map(|collider| collider.build(&builder)).collect();
        pipeline.keys.meets_world = draft.meets_world;
        let scope = &mut pipeline.scope;
        scope.names.nest_in(&self.shared);
        let mut exports = Vec::new();
        for link in &mut draft.links {
            self.enter(link.target.origin);
            let mut in_effect =
                Context { source: self.cx.source, options, files, b: &builder, out: self.cx.out };
            if lower_exports(&mut in_effect, scope, link, &mut exports, &mut self.sweeper).is_none() {
                exports.clear();
                break;
            }
        }
        for field in &draft.unmatched {
            self.enter(field.origin);
            let mut in_effect =
                Context { source: self.cx.source, options, files, b: &builder, out: self.cx.out };
            Lowering::new(&mut in_effect, scope, field.key).value(field.expr);
        }
        self.effort.spend(builder.size() + scope.borrowed.terms);
        self.note_used(scope.borrowed.values.keys().copied());
        let of_triggers = scope.borrowed.params.iter().filter(|&&(_, index)| index >= profile.params.len());
        draft
            .borrowed_params
            .extend(of_triggers.map(|&(id, index)| (id, scope.params.declared()[index].clone())));

        let template = profile.lowered.as_ref()?.template.clone();
        let lowered = pipeline.lower(&exports, None);
        let mut found = repeated.into_files().into_values().flat_map(Diagnostics::into_sorted);
        if let Some(failure) = found.find(|found| found.code.severity() == Severity::Error) {
            let message = format!("this emitter's profile cannot be used so: {}", failure.message);
            self.enter(Origin::default());
            let span = self.nodes.outermost_name(draft.node).span;
            self.cx.out.report(failure.code, span, message, failure.help);
        }
        // A game that plays this profile on an emitter of its own has none of the triggers.
        Some(Lowered { template, ..lowered? })
    }
}

/// For a path that names some other kind of file, whose every line would be an error.
fn help_for_other_kind(path: &str) -> Option<&'static str> {
    match FileKind::of(path)? {
        FileKind::Effect | FileKind::Scene => {
            Some("to play another effect, write an `[Effect]` block with a `file` in place of this emitter")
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
