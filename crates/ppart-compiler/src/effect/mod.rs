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
mod idle_keys;
mod includes;
mod inline;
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
mod unread;
mod values;
mod world_colliders;

use std::{collections::HashSet, sync::Arc};

use ppart_asset::{Dimension, EffectPlan, Part};
use ppart_ir::Builder;
use ppart_syntax::{Allows, Code, Dialect, Span};

pub(crate) use self::blocks::dimension_of;
use self::{
    document::Document,
    effort::Effort,
    emitter::Draft,
    includes::Parsed,
    nodes::{Nodes, Origin},
    profiles::Profiles,
    sweep::Sweeper,
};
use crate::{
    Lowered, Options,
    budget::{self, Budget},
    check::Scope,
    context::Context,
    lints, prewarm,
    request::{Outcome, Request},
    resolver::Finder,
    resolver::{FileText, Resolver},
    sources::Sources,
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
    sources: &'s Sources,
    resolver: &'s dyn Resolver,
    /// The requested file, and then the scenes that it includes.
    documents: &'a [Document<'a, 's>],
    /// Where the value that is being read stands. That file is the current one of `cx`.
    origin: Origin,
    cx: Context<'a>,
    /// The effect's own `let`s and `param`s.
    scope: Scope<'s>,
    /// The names that the values in blocks have read.
    names_read: HashSet<&'s str>,
    nodes: Nodes<'a, 's>,
    profiles: Profiles<'s>,
    effort: &'a Effort,
    sweeper: Sweeper,
}

/// Compiles an effect or a scene. If `portable`, whatever Perro would reject or misread is an error.
pub fn compile_effect(request: &Request<'_>, dialect: Dialect, portable: bool) -> Outcome<LoweredEffect> {
    let Request { resolver, budget, .. } = *request;
    request.run(|sources, first, out| {
        let (parsed, includes) = includes::load(first, dialect, sources, resolver, out);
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

        let effort = &Effort::default();
        let mut reader = Reader {
            dialect,
            portable,
            budget,
            sources,
            resolver,
            documents: &documents,
            origin: Origin::default(),
            cx: Context { options: Options::default(), ..cx },
            scope: Scope::of_effect(&parsed[0].whole.entries, dialect),
            names_read: HashSet::new(),
            nodes,
            profiles: Profiles::default(),
            effort,
            sweeper: Sweeper::default(),
        };
        let effect = reader.read();
        out.enter(first.id);
        effort.report_if_spent(out);
        let is_complete = !out.has_errors_anywhere();
        lints::allow_comments::check(first.source(), is_complete, &Allows::default(), out);
        effect
    })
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
        self.documents.iter().any(|document| self.cx.out.has_errors_in(document.file.id))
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
        let is_2d = emitters.iter().all(|&node| self.nodes.typed_block(node).dimension.is_2d());
        self.cx.options.dimension = if is_2d { Dimension::Two } else { Dimension::Three };
        let max_particles = self.top_level();
        // A scene may well have none, but an effect is nothing else.
        if emitters.is_empty() && !self.is_scene() && !self.has_errors() {
            let help =
                "add `[Name]`, `[ParticleEmitter3D]`, `profile = \"name.ppart\"`, and their closing tags";
            self.cx.out.report(Code::MissingKey, Span::default(), "this effect has no emitter", help);
        }
        self.check_hosts();
        let mut drafts: Vec<Draft<'a, 's>> = emitters.iter().map(|&node| self.emitter(node)).collect();
        let step_order = self.connect(&mut drafts);
        if !self.is_scene() {
            seeds::separate(&mut drafts);
        }
        let placements = self.place(&mut drafts);
        (0..drafts.len()).for_each(|index| self.check_together(&drafts, index, max_particles));
        let profiles: Vec<_> =
            (0..drafts.len()).map(|index| self.specialize(&mut drafts, index, &placements[index])).collect();
        if self.is_scene() && self.portable {
            self.check_perro_syntax();
        }
        self.check_idle_keys(&drafts);
        self.enter(Origin::default());
        if !self.is_scene() && profiles.iter().all(Option::is_some) {
            self.check_unread(&drafts);
        }

        let spans: Vec<Span> = emitters.iter().map(|&node| self.nodes.outermost_name(node).span).collect();
        let parts = drafts.into_iter().zip(placements).map(|(draft, placement)| Part {
            name: draft.name,
            settings: draft.settings,
            position: self.formula(&placement.position),
            rotation: placement.rotation,
            stretch: placement.stretch,
            carries_sprites: !self.is_scene(),
            spawn_rate: draft.spawn_rate,
            params: draft.params,
            triggers: draft.links.into_iter().map(|link| link.trigger).collect(),
        });
        let parts = parts.collect();
        let plan = EffectPlan {
            parts,
            params: self.scope.params.declared().into(),
            step_order: step_order?,
            max_particles,
        };
        let effect = LoweredEffect { plan, profiles: profiles.into_iter().collect::<Option<_>>()? };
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
