//! Reads the emitters of an effect or a Perro scene, and compiles each one's profile for the very job it has there.
//!
//! A profile is checked once, on its own, which gives its diagnostics, its params and its template. That is specialised
//! for each emitter. It is lowered again only for one that has triggers, or that gets params from a trigger.

mod appearance;
mod blocks;
mod budget;
mod document;
mod effort;
mod emitter;
mod expansion;
mod includes;
mod inline;
mod nodes;
mod params;
mod placement;
mod pointless;
mod portable;
mod profiles;
mod strays;
mod sweep;
mod transform;
mod triggers;
mod unread;
mod values;

use std::{
    collections::HashSet,
    mem,
    path::{Path, PathBuf},
    sync::Arc,
};

use ppart_asset::{EffectPlan, Part};
use ppart_ir::Builder;
use ppart_syntax::{Block, Code, Diagnostics, Dialect, Source, Span, parse_scene};

pub use self::budget::Budget;
use self::{
    document::Document,
    effort::Effort,
    emitter::Draft,
    includes::Includes,
    nodes::{Nodes, Origin},
    profiles::Profiles,
    sweep::Sweeper,
};
use crate::{Image, Lowered, Missing, Options, check::Scope, context::Context, lints};

/// The most emitters in one file.
const MAX_EMITTERS: usize = EffectPlan::MAX_PARTS;

/// Finds the files that others name. `from` is the file that has the path `written` in it.
pub trait Files {
    /// Where a profile or an included scene is, and its bytes.
    fn profile(&self, written: &str, from: &Path) -> Result<ProfileText, Missing>;

    /// Where an image is, and its size.
    fn image(&self, written: &str, from: &Path) -> Result<Image, Missing>;
}

/// The text of a profile, which can be compiled on its own, or of an included scene.
#[derive(Clone, Debug)]
pub struct ProfileText {
    /// The file that it is in.
    pub path: PathBuf,
    /// Its bytes.
    pub bytes: Vec<u8>,
}

/// An effect without errors.
#[derive(Clone, Debug)]
pub struct LoweredEffect {
    /// Its emitters.
    pub plan: EffectPlan,
    /// Each one's profile, and what that was lowered to.
    pub profiles: Vec<(Arc<ProfileText>, Lowered)>,
}

/// What compiling an effect gives.
pub struct Outcome {
    /// `None` exactly when the effect or a file that it names has an error.
    pub effect: Option<LoweredEffect>,
    /// The scenes and the profile files that it names, with their diagnostics.
    pub checked: Vec<(Arc<ProfileText>, Diagnostics)>,
}

/// The file to compile.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// Its text.
    pub source: &'a Source<'a>,
    /// Where it is.
    pub path: &'a Path,
    /// What kind it is.
    pub dialect: Dialect,
    /// Report whatever Perro would reject or misread.
    pub portable: bool,
    /// Refuse more particles than this allows.
    pub budget: Option<Budget>,
    /// The files that it may name.
    pub files: &'a dyn Files,
}

/// Everything that reading the blocks of a file, and of the scenes that it includes, shares.
struct Reader<'a, 's> {
    request: Request<'s>,
    /// The requested file, and then the scenes that it includes.
    documents: &'a [Document<'a, 's>],
    /// Where the value that is being read stands. `cx` has that file's text and diagnostics.
    origin: Origin,
    cx: Context<'a>,
    /// Each file's diagnostics, but for those in `cx`.
    diagnostics: Vec<Diagnostics>,
    /// The effect's own `let`s and `param`s.
    scope: Scope<'s>,
    /// The names that the values in blocks have read.
    names_read: HashSet<&'s str>,
    nodes: Nodes<'a, 's>,
    profiles: Profiles,
    effort: &'a Effort,
    sweeper: Sweeper,
}

/// Compiles an effect or a scene. Its own diagnostics go to `out`.
pub fn compile(request: Request<'_>, out: &mut Diagnostics) -> Outcome {
    let whole = parse_scene(request.source, request.dialect, out);
    let includes = Includes::load(request, &whole);
    let sources: Vec<Source<'_>> = includes.texts.iter().map(|text| Source::decode(&text.bytes)).collect();
    let fresh = Diagnostics::new(out.levels().clone());
    let mut diagnostics = vec![fresh; sources.len() + 1];
    mem::swap(out, &mut diagnostics[0]);
    let trees: Vec<Block<'_>> = (sources.iter().zip(&mut diagnostics[1..]))
        .map(|(source, out)| parse_scene(source, Dialect::PerroScene, out))
        .collect();

    let (builder, images) = (Builder::default(), |written: &str| request.files.image(written, request.path));
    let options = Options { portable: request.portable, ..Options::default() };
    let included = (sources.iter().zip(&includes.texts).zip(&trees))
        .map(|((source, text), tree)| (source, text.path.as_path(), tree));
    let files = [(request.source, request.path, &whole)].into_iter().chain(included);
    let documents: Vec<Document<'_, '_>> = (files.zip(&mut diagnostics))
        .map(|((source, path, tree), out)| {
            let mut cx = Context { source, options, images: &images, b: &builder, out };
            if request.portable {
                lints::check_storage(&mut cx);
            }
            Document::read(&mut cx, source, path, tree, request.dialect)
        })
        .collect();
    let nodes = Nodes::new(&documents, &includes, &mut diagnostics);
    mem::swap(out, &mut diagnostics[0]);

    let effort = &Effort::default();
    let mut reader = Reader {
        request,
        documents: &documents,
        origin: Origin::default(),
        cx: Context {
            source: request.source,
            options: Options::default(),
            images: &images,
            b: &builder,
            out,
        },
        diagnostics,
        scope: Scope::of_effect(&whole.entries, request.dialect),
        names_read: HashSet::new(),
        nodes,
        profiles: Profiles::default(),
        effort,
        sweeper: Sweeper::default(),
    };
    let effect = reader.read();
    reader.enter(Origin::default());
    let scenes = includes.texts.iter().cloned().zip(reader.diagnostics.into_iter().skip(1));
    let checked: Vec<_> = scenes.chain(reader.profiles.into_checked()).collect();
    effort.report_if_spent(out);
    let is_sound = out.errors() == 0 && checked.iter().all(|(_, diagnostics)| diagnostics.errors() == 0);
    lints::allow_comments::check_effect(request.source, is_sound, out);
    Outcome { effect: effect.filter(|_| is_sound), checked }
}

impl<'a, 's> Reader<'a, 's> {
    /// Turns to a file. It must come before any use of a span from there.
    fn enter(&mut self, origin: Origin) {
        if origin.file != self.origin.file {
            mem::swap(self.cx.out, &mut self.diagnostics[self.origin.file]);
            mem::swap(self.cx.out, &mut self.diagnostics[origin.file]);
            self.cx.source = self.documents[origin.file].source;
        }
        self.origin = origin;
    }

    fn document(&self) -> &'a Document<'a, 's> {
        &self.documents[self.origin.file]
    }

    fn is_scene(&self) -> bool {
        self.request.dialect == Dialect::PerroScene
    }

    /// Whether any effect or scene has an error so far.
    fn has_errors(&self) -> bool {
        self.cx.out.errors() > 0 || self.diagnostics.iter().any(|out| out.errors() > 0)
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
        self.cx.options.two_d = emitters.iter().all(|&node| self.nodes.typed_block(node).two_d);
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
        let placements = self.place(&mut drafts);
        (0..drafts.len()).for_each(|index| self.check_together(&drafts, index, max_particles));
        let profiles: Vec<_> = (0..drafts.len()).map(|index| self.specialize(&mut drafts, index)).collect();
        if self.is_scene() && self.request.portable {
            self.check_perro_syntax();
        }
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
            scale: placement.scale,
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
        budget::check(&mut self.cx, &effect, &spans, self.request.budget);
        Some(effect)
    }
}
