//! Reads the emitters of an effect or a Perro scene, and compiles each one's profile for the very job it has there.
//!
//! A profile is checked once, on its own, which gives its diagnostics and its params. It is lowered again for each
//! emitter that needs more of it: gravity, say, or values for a sub-emitter.

mod budget;
mod effort;
mod emitter;
mod nodes;
mod params;
mod placement;
mod pointless;
mod profiles;
mod strays;
mod triggers;
mod values;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use ppart_asset::{EffectPlan, Part};
use ppart_ir::Builder;
use ppart_syntax::{Block, Code, Diagnostics, Dialect, Source, Span};

pub use self::budget::Budget;
use self::{effort::Effort, emitter::Draft, nodes::Nodes, profiles::Profiles};
use crate::{Image, Lowered, Missing, Options, check::Scope, context::Context, lints};

/// The most emitters in one file.
const MAX_EMITTERS: usize = EffectPlan::MAX_PARTS;

/// Finds the files that others name. `from` is the file that has the path `written` in it.
pub trait Files {
    /// Where a profile is, and its bytes.
    fn profile(&self, written: &str, from: &Path) -> Result<ProfileText, Missing>;

    /// Where an image is, and its size.
    fn image(&self, written: &str, from: &Path) -> Result<Image, Missing>;
}

/// A profile's text, which can be compiled on its own.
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
    /// `None` exactly when the effect or one of its profiles has an error.
    pub effect: Option<LoweredEffect>,
    /// The profile files that it names, with their diagnostics.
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

/// Everything that reading one file's blocks shares.
struct Reader<'a, 's> {
    request: Request<'s>,
    cx: Context<'a>,
    /// The effect's own `let`s and `param`s.
    scope: Scope<'s>,
    nodes: Nodes<'a, 's>,
    profiles: Profiles,
    effort: &'a Effort,
}

/// Compiles an effect or a scene. Its own diagnostics go to `out`.
pub fn compile(request: Request<'_>, out: &mut Diagnostics) -> Outcome {
    let root = ppart_syntax::parse_scene(request.source, request.dialect, out);
    let (builder, images) = (Builder::default(), |written: &str| request.files.image(written, request.path));
    let mut cx =
        Context { source: request.source, options: Options::default(), images: &images, b: &builder, out };
    if request.portable {
        lints::check_storage(&mut cx);
    }
    let effort = &Effort::default();
    let nodes = Nodes::find(&mut cx, &root, request.dialect, effort);
    let mut reader = Reader {
        request,
        cx,
        scope: Scope::of_effect(&root.entries),
        nodes,
        profiles: Profiles::default(),
        effort,
    };
    let effect = reader.read(&root);
    let checked = reader.profiles.into_checked();
    effort.report_if_spent(out);
    let is_sound = out.errors() == 0 && checked.iter().all(|(_, diagnostics)| diagnostics.errors() == 0);
    lints::allow_comments::check_effect(request.source, is_sound, out);
    Outcome { effect: effect.filter(|_| is_sound), checked }
}

impl<'a, 's> Reader<'a, 's> {
    fn read(&mut self, root: &'a Block<'s>) -> Option<LoweredEffect> {
        let emitters = self.nodes.emitters();
        if let Some(&extra) = emitters.get(MAX_EMITTERS) {
            let message = format!("the file has more than {MAX_EMITTERS} emitters");
            self.cx.out.report(
                Code::TooComplex,
                self.nodes[extra].name.span,
                message,
                "split it into several effects",
            );
            return None;
        }
        self.cx.options.two_d = emitters.iter().all(|&node| self.nodes[node].two_d);
        let max_particles = self.top_level(root);
        // A scene may well have none, but an effect is nothing else.
        if emitters.is_empty() && self.request.dialect == Dialect::Effect && self.cx.out.errors() == 0 {
            let help =
                "add `[Name]`, `[ParticleEmitter3D]`, `profile = \"name.ppart\"`, and their closing tags";
            self.cx.out.report(Code::MissingKey, Span::default(), "this effect has no emitter", help);
        }
        let mut drafts: Vec<Draft<'a, 's>> = emitters.iter().map(|&node| self.emitter(node)).collect();
        let step_order = self.connect(&mut drafts);
        drafts.iter().for_each(|draft| self.check_together(draft));
        let placements = self.placements(&emitters);
        let profiles: Vec<_> = (0..drafts.len()).map(|index| self.specialize(&mut drafts, index)).collect();

        let spans: Vec<Span> = drafts.iter().map(|draft| draft.name.span).collect();
        let parts = drafts.into_iter().zip(placements).map(|(draft, placement)| Part {
            name: draft.name.text.into(),
            settings: draft.settings,
            position: self.formula(&placement.position),
            rotation: placement.rotation,
            scale: placement.scale,
            spawn_rate: draft.spawn_rate,
            params: draft.params,
            triggers: draft.links.into_iter().map(|link| link.trigger).collect(),
        });
        let parts = parts.collect();
        let plan =
            EffectPlan { parts, params: self.scope.params.clone(), step_order: step_order?, max_particles };
        let effect = LoweredEffect { plan, profiles: profiles.into_iter().collect::<Option<_>>()? };
        if self.effort.is_spent() {
            return None;
        }
        budget::check(&mut self.cx, &effect, &spans, self.request.budget);
        Some(effect)
    }
}
