//! A compiled profile.

#[cfg(feature = "compiler")]
mod source;

use std::{
    fmt,
    ops::RangeInclusive,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use ppart_asset::{ProfileTemplate, Variant, features_for};
#[cfg(feature = "compiler")]
use ppart_compiler::FileText;
use ppart_ir::{BirthInput, Features, Input, Node, Range, Stage, analyze};
use ppart_sim::Behavior;
use ppart_vm::Bytecode;

#[cfg(feature = "compiler")]
use crate::Report;
use crate::{Backend, Dimension, Emitter, EmitterError, EmitterSettings, Error, Look, Param, backend};

const NO_CODE: &str = "its compiled file has no code for them; load the profile from its text, or give these settings in an effect";

/// A compiled profile. Cloning it is cheap, and any number of emitters on any threads can share it.
#[derive(Clone)]
pub struct Profile(Arc<Compiled>);

struct Compiled {
    path: PathBuf,
    behavior: Arc<Behavior>,
    backend: Backend,
    #[cfg(feature = "compiler")]
    warnings: Report,
    /// `None` if it came from a compiled file.
    #[cfg(feature = "compiler")]
    text: Option<Arc<FileText>>,
    #[cfg(feature = "compiler")]
    prelude: String,
    /// Where the code for an emitter with other features comes from. There is one, unless it was a version 1 file.
    templates: Vec<ProfileTemplate>,
    /// What has been built from them so far.
    variants: Mutex<Vec<Arc<Behavior>>>,
}

/// A form of a compiled profile, for people to read. The text may change in any release.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Listing {
    /// The optimised IR, split by rate.
    Ir,
    /// The VM's instructions.
    Bytecode,
    /// The JIT's Cranelift IR.
    Clif,
    /// The compute shader that simulates it on a GPU.
    #[cfg(feature = "wgsl")]
    Wgsl,
    /// Its `paint` as a WGSL function, for a fragment shader. It is empty if there is none.
    #[cfg(feature = "wgsl")]
    Paint,
}

impl Profile {
    /// Reads and compiles a file for 3D emitters, or loads a `.ppartb`. `Compiler` has the other choices.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        #[cfg(feature = "compiler")]
        return crate::Compiler::new().load(path);
        #[cfg(not(feature = "compiler"))]
        crate::Asset::load(&path)?.into_profile(path.as_ref())
    }

    pub(crate) fn new(
        path: &Path,
        first: Variant,
        templates: Vec<ProfileTemplate>,
        backend: Backend,
    ) -> Result<Self, Error> {
        let (backend, behavior) = backend::build(backend, first, path)?;
        Ok(Self(Arc::new(Compiled {
            path: path.into(),
            behavior: Arc::new(behavior),
            backend,
            #[cfg(feature = "compiler")]
            warnings: crate::compiler::no_warnings(path),
            #[cfg(feature = "compiler")]
            text: None,
            #[cfg(feature = "compiler")]
            prelude: String::new(),
            templates,
            variants: Mutex::default(),
        })))
    }

    /// For a profile that has just been made.
    #[cfg(feature = "compiler")]
    pub(crate) fn with_source(mut self, text: Arc<FileText>, prelude: String, warnings: Report) -> Self {
        let compiled = Arc::get_mut(&mut self.0).expect("nothing shares it yet");
        compiled.text = Some(text);
        compiled.prelude = prelude;
        compiled.warnings = warnings;
        self
    }

    /// The code that it was first built with.
    pub(crate) fn first_variant(&self) -> Variant {
        Variant { program: self.0.behavior.program().clone(), facts: self.0.behavior.facts().clone() }
    }

    pub(crate) fn templates(&self) -> &[ProfileTemplate] {
        &self.0.templates
    }

    pub(crate) fn behavior(&self) -> &Arc<Behavior> {
        &self.0.behavior
    }

    /// A new emitter at the origin. It shows nothing until it is advanced.
    ///
    /// It compiles nothing, except the first time that a new mix of `space`, `gravity`, `inherit_velocity`, `bounds`,
    /// `events` and `editable` is in use. Make one such emitter while loading, to keep that out of a frame.
    ///
    /// Fails if a setting is out of range, or if the rate needs more than `max_particles`.
    pub fn emitter(&self, settings: EmitterSettings) -> Result<Emitter, EmitterError> {
        let behavior = self.variant(features_for(&settings, self.0.behavior.facts().two_d))?;
        Ok(Emitter { state: ppart_sim::Emitter::new(behavior, settings)?, profile: self.clone(), name: None })
    }

    fn variant(&self, features: Features) -> Result<Arc<Behavior>, EmitterError> {
        let Compiled { path, behavior, backend, templates, variants, .. } = &*self.0;
        if behavior.facts().features == features {
            return Ok(behavior.clone());
        }
        let mut variants = variants.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = variants.iter().find(|variant| variant.facts().features == features) {
            return Ok(known.clone());
        }
        let template = templates.iter().find(|template| template.suits(features));
        let template = template.ok_or_else(|| ppart_sim::uncompilable(NO_CODE))?;
        let code = template.specialize(features).map_err(|fault| Error::compiled(path, fault));
        let (_, built) =
            code.and_then(|code| backend::build(*backend, code, path)).map_err(ppart_sim::uncompilable)?;
        let variant = Arc::new(built);
        variants.push(variant.clone());
        Ok(variant)
    }

    /// How to draw its particles.
    pub fn look(&self) -> &Look {
        &self.0.behavior.facts().look
    }

    /// Its own file, and then each one that it imports, reads or draws with.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        [&self.0.path]
            .into_iter()
            .chain(&self.look().images)
            .chain(&self.0.behavior.facts().sources)
            .map(PathBuf::as_path)
    }

    /// Its `param`s, in the order of their slots.
    pub fn params(&self) -> &[Param] {
        &self.0.behavior.facts().params
    }

    /// The slots that can affect a particle, in order, whether it reads them through a `param` or as `params[i]`.
    pub fn params_read(&self) -> Vec<usize> {
        let (program, mut ranges) = (self.0.behavior.program(), Vec::new());
        let needed = program.graph().needed(&program.roots().all(), |_| false);
        analyze(program.graph(), |_| Range::ANY, (&[], Range::ANY), &mut ranges);
        let mut is_read = vec![false; EmitterSettings::MAX_PARAMS];
        for (_, node) in program.graph().iter().filter(|(value, _)| needed[value.index()]) {
            let (low, high) = match *node {
                Node::Param(index) if ranges[index.index()].high >= 0.0 => {
                    (ranges[index.index()].low as usize, ranges[index.index()].high as usize)
                }
                Node::Input(_, Input::Birth(BirthInput::Param(slot))) => (slot.into(), slot.into()),
                _ => continue,
            };
            is_read.iter_mut().take(high.saturating_add(1)).skip(low).for_each(|is_read| *is_read = true);
        }
        (0..is_read.len()).filter(|&slot| is_read[slot]).collect()
    }

    /// What the compiler warned of.
    #[cfg(feature = "compiler")]
    pub fn warnings(&self) -> &Report {
        &self.0.warnings
    }

    /// The kind of emitter that it was compiled for.
    pub fn dimension(&self) -> Dimension {
        if self.0.behavior.facts().two_d { Dimension::Two } else { Dimension::Three }
    }

    /// The backend that runs it. This is never [`Backend::Auto`].
    pub fn backend(&self) -> Backend {
        self.0.backend
    }

    /// The widest instruction set that it uses, as `PPART_SIMD` spells it.
    pub fn instruction_set(&self) -> &'static str {
        self.0.behavior.isa().level().name()
    }

    /// The shortest and the longest that a particle lives, in seconds. `forever` is infinite.
    pub fn lifetimes(&self) -> RangeInclusive<f32> {
        let timing = self.0.behavior.facts().timing;
        timing.lifetime_min..=timing.lifetime_max
    }

    /// How many times a second each particle is stepped, for keys such as `accel` and `collide`.
    /// It is `None` if no key needs steps, so that a seek costs no more than a frame.
    pub fn tick_rate(&self) -> Option<f32> {
        self.0.behavior.is_ticked().then(|| self.0.behavior.facts().timing.tick_rate)
    }

    /// The compiled code as text. Only [`Listing::Clif`] can fail, where the JIT cannot run.
    pub fn listing(&self, listing: Listing) -> Result<String, Error> {
        let stages = self.0.behavior.stages();
        let each_stage = |list: &dyn Fn(&Stage) -> Result<String, Error>| {
            let tailored = self.0.behavior.tailored_stages();
            let parts =
                tailored.iter().map(|(name, stage)| Ok::<_, Error>(format!("{name}:\n{}", list(stage)?)));
            Ok(parts.into_iter().collect::<Result<Vec<_>, _>>()?.join("\n"))
        };
        match listing {
            Listing::Ir => Ok(self
                .look()
                .paint
                .iter()
                .fold(stages.to_string(), |text, paint| format!("{text}\npixel:\n{paint}"))),
            Listing::Bytecode => each_stage(&|stage| Ok(Bytecode::compile(stage).to_string())),
            Listing::Clif => each_stage(&|stage| backend::jit::clif(stage, self.0.behavior.isa().level())),
            #[cfg(feature = "wgsl")]
            Listing::Wgsl => Ok(ppart_wgsl::shader(&self.0.behavior)),
            #[cfg(feature = "wgsl")]
            Listing::Paint => Ok(self.look().paint.as_deref().map(ppart_wgsl::paint).unwrap_or_default()),
        }
    }
}

/// Compiles text for 3D emitters.
#[cfg(feature = "compiler")]
impl std::str::FromStr for Profile {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        crate::Compiler::new().compile("<text>", text)
    }
}

impl fmt::Debug for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Compiled { backend, path, .. } = &*self.0;
        let mut profile = f.debug_struct("Profile");
        profile
            .field("file", path)
            .field("dimension", &self.dimension())
            .field("backend", backend)
            .finish_non_exhaustive()
    }
}
