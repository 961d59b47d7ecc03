//! Reads the emitters of an effect or a Perro scene, and compiles each one's profile for the very job it has there.
//!
//! A profile is checked once, on its own, which gives its diagnostics, its params and its template. That is specialised
//! for each emitter. Its tree is lowered again only for one that has triggers, or that gets params from a trigger.

mod appearance;
mod blocks;
mod document;
mod effort;
mod emitter;
mod expansion;
mod followers;
mod hiding;
mod idle_keys;
mod includes;
mod inline;
mod nested;
mod nodes;
mod params;
mod placement;
mod pointless;
mod portable;
mod profiles;
mod seeds;
mod strays;
mod sweep;
mod transform;
mod triggers;
mod turn;
mod unread;
mod values;
mod world_colliders;

use std::{collections::HashSet, rc::Rc, sync::Arc};

use ppart_asset::{Dimension, EffectPlan};
use ppart_ir::Builder;
use ppart_syntax::{Allows, Code, Dialect, Span};

pub(crate) use self::blocks::dimension_of;
use self::{
    document::Document,
    effort::Effort,
    emitter::Draft,
    includes::Parsed,
    nested::NestedFiles,
    nodes::{Nodes, Origin},
    profiles::Profiles,
    sweep::Sweeper,
};
use crate::{
    Lowered, Options,
    budget::{self, Budget},
    check::{Bindings, Scope, Shelf},
    context::Context,
    lints, prewarm,
    reporter::Reporter,
    request::{Outcome, Request},
    resolver::{FileText, Finder, Resolver},
    sources::SourceFile,
};

/// The most emitters in one file.
const MAX_EMITTERS: usize = EffectPlan::MAX_PARTS;

/// An effect without errors.
#[derive(Clone, Debug)]
pub struct LoweredEffect {
    /// Its emitters.
    pub plan: EffectPlan,
    /// Each one's profile, as the text of a `.ppart` file and lowered.
    pub profiles: Vec<(Arc<FileText>, Lowered)>,
}

/// Everything that reading the blocks of a file, and of the scenes that it includes, shares.
struct Reader<'a, 's> {
    dialect: Dialect,
    /// Whether to report whatever Perro would reject or misread.
    portable: bool,
    budget: Option<Budget>,
    job: &'a Job<'s>,
    resolver: &'s dyn Resolver,
    /// The effect stands in a node that may turn it, or skew it.
    is_turned: bool,
    /// The requested file, and then the scenes that it includes.
    documents: &'a [Document<'a, 's>],
    /// Where the value that is being read stands. That file is the current one of `cx`.
    origin: Origin,
    cx: Context<'a>,
    /// The effect's own `let`s and `param`s.
    scope: Scope<'s>,
    /// The same, as its inline profiles and its triggers see them.
    shared: Rc<Bindings<'s>>,
    /// The names that the values in blocks have read.
    names_read: HashSet<&'s str>,
    nodes: Nodes<'a, 's>,
    profiles: Profiles<'s>,
    effort: &'a Effort,
    sweeper: Sweeper,
}

/// What an effect shares with all that are nested in it.
struct Job<'s> {
    shelf: Rc<Shelf<'s>>,
    resolver: &'s dyn Resolver,
    dialect: Dialect,
    portable: bool,
    effort: Effort,
    nested: NestedFiles,
}

/// Compiles an effect or a scene. If `portable`, whatever Perro would reject or misread is an error.
pub fn compile_effect(request: &Request<'_>, dialect: Dialect, portable: bool) -> Outcome<LoweredEffect> {
    request.run(|shelf, resolver, file, out| {
        let job = Job {
            shelf: shelf.clone(),
            resolver,
            dialect,
            portable,
            effort: Effort::default(),
            nested: NestedFiles::default(),
        };
        let effect = job.read(file, request.budget, false, out);
        job.effort.report_if_spent(out);
        effect
    })
}

impl<'s> Job<'s> {
    /// Reads one effect or scene, which must be the current file of `out`, and is again afterwards.
    fn read(
        &self,
        first: &'s SourceFile,
        budget: Option<Budget>,
        is_turned: bool,
        out: &mut Reporter,
    ) -> Option<LoweredEffect> {
        let Self { resolver, dialect, portable, .. } = *self;
        let (parsed, includes) = includes::load(first, dialect, self.shelf.sources, resolver, out);
        let (builder, files) = (Builder::default(), Finder { resolver, from: first.path() });
        let options = Options { portable, ..Options::default() };
        let mut cx = Context { source: first.source(), options, files, b: &builder, out };
        let mut documents = Vec::new();
        for Parsed { file, whole } in &parsed {
            cx.enter(file);
            if portable {
                lints::check_storage(&mut cx);
            }
            documents.push(Document::read(&mut cx, file, whole, dialect));
        }
        cx.enter(first);
        let nodes = Nodes::new(&documents, &includes, cx.out);

        let mut reader = Reader {
            dialect,
            portable,
            budget,
            job: self,
            resolver,
            is_turned,
            documents: &documents,
            origin: Origin::default(),
            cx: Context { options: Options::default(), ..cx },
            scope: Scope::of_effect(&self.shelf, first.home(), &parsed[0].whole.entries, dialect),
            shared: Rc::default(),
            names_read: HashSet::new(),
            nodes,
            profiles: Profiles::default(),
            effort: &self.effort,
            sweeper: Sweeper::default(),
        };
        let effect = reader.read();
        out.enter(first.id);
        lints::allow_comments::check(
            first.source(),
            effect.is_some() && !out.has_errors_anywhere(),
            &Allows::default(),
            out,
        );
        effect
    }
}

impl<'a, 's> Reader<'a, 's> {
    /// Turns to one copy of a file. This must come before any use of a span or a name from there.
    fn enter(&mut self, origin: Origin) {
        self.origin = origin;
        self.cx.enter(self.document().file);
    }

    fn document(&self) -> &'a Document<'a, 's> {
        &self.documents[self.origin.file]
    }

    fn is_scene(&self) -> bool {
        self.dialect == Dialect::PerroScene
    }

    /// Whether any effect or scene has an error so far. The profile files that they name do not count.
    fn has_errors(&self) -> bool {
        self.scope.recovery.is_tainted
            || self.documents.iter().any(|document| self.cx.out.has_errors_in(document.file.id))
    }

    fn read(&mut self) -> Option<LoweredEffect> {
        let emitters = self.nodes.emitters();
        if let Some(&extra) = emitters.get(MAX_EMITTERS) {
            let (span, message) = (
                self.nodes.outermost_name(extra).span,
                format!("the file has more than {MAX_EMITTERS} emitters"),
            );
            self.cx.out.report(Code::TooComplex, span, message, "split it into several effects");
            return None;
        }
        let hosts = self.nodes.effects();
        let is_2d = emitters.iter().chain(&hosts).all(|&node| self.nodes.typed_block(node).dimension.is_2d());
        self.cx.options.dimension = if is_2d { Dimension::Two } else { Dimension::Three };
        let max_particles = self.top_level();
        // A scene may well have none, but an effect is nothing else.
        if emitters.is_empty() && hosts.is_empty() && !self.is_scene() && !self.has_errors() {
            let help =
                "add `[Name]`, `[ParticleEmitter3D]`, `profile = \"name.ppart\"`, and their closing tags";
            self.cx.out.report(Code::MissingKey, Span::default(), "this effect has no emitter", help);
        }
        self.check_hosts();
        let mut drafts: Vec<Draft<'a, 's>> = emitters.iter().map(|&node| self.emitter(node)).collect();
        let largest_bursts = self.largest_bursts(&drafts);
        drafts.iter_mut().zip(largest_bursts).for_each(|(draft, largest)| self.fill(draft, largest));
        let step_order = self.connect(&mut drafts);
        if !self.is_scene() {
            seeds::separate(&mut drafts);
        }
        let (placements, host_placements) = self.place(&mut drafts, &hosts);
        let nested: Vec<_> = hosts
            .iter()
            .zip(host_placements)
            .map(|(&node, placement)| self.nested(node, placement))
            .collect();
        (0..drafts.len()).for_each(|index| self.check_together(&drafts, index, max_particles));
        let profiles: Vec<_> =
            (0..drafts.len()).map(|index| self.specialize(&mut drafts, index, &placements[index])).collect();
        if self.is_scene() && self.portable {
            self.check_perro_syntax();
        }
        self.check_idle_keys(&drafts);
        self.enter(Origin::default());
        drafts.iter_mut().for_each(|draft| self.hand_over_params(draft));
        if !self.is_scene() && profiles.iter().all(Option::is_some) && nested.iter().all(Option::is_some) {
            self.check_hidden(&drafts);
            self.check_unread(&drafts);
        }

        let mut own = Vec::new();
        for ((mut draft, placement), profile) in drafts.into_iter().zip(placements).zip(profiles) {
            self.end_with_ramp(&mut draft);
            let triggers = draft.links.into_iter().map(|link| link.trigger).collect();
            own.push((
                draft.node,
                self.part(draft.name, draft.settings, placement, &draft.followers, triggers),
                profile?,
            ));
        }
        let nested = nested.into_iter().collect::<Option<_>>()?;
        let (effect, spans) = self.flatten(own, step_order?, nested, max_particles)?;
        if self.effort.is_spent() || self.has_errors() {
            return None;
        }
        let profiles: Vec<&Lowered> = effect.profiles.iter().map(|(_, lowered)| lowered).collect();
        budget::check_effect(&mut self.cx, &effect.plan, &profiles, &spans, self.budget);
        if !self.has_errors() {
            prewarm::check(&mut self.cx, &effect.plan, &profiles, &spans);
        }
        Some(effect)
    }
}
