//! A compiled profile.

use std::{
    fmt,
    ops::RangeInclusive,
    path::Path,
    str::FromStr,
    sync::{Arc, Mutex, PoisonError},
};

use ppart_compiler::{Lowered, Missing, Options, effect::ProfileText};
use ppart_ir::{Features, Stage};
use ppart_sim::Behavior;
use ppart_syntax::{Diagnostics, Source};
use ppart_vm::Bytecode;

use crate::{
    Backend, Compiler, Dimension, Emitter, EmitterError, EmitterSettings, Error, Look, Param, Report,
    backend, files::Images,
};

/// A compiled profile. Cloning it is cheap, and any number of emitters on any threads can share it.
#[derive(Clone)]
pub struct Profile(Arc<Compiled>);

struct Compiled {
    behavior: Arc<Behavior>,
    backend: Backend,
    warnings: Report,
    /// What it takes to compile it again, for an emitter that needs more than `behavior` was built for.
    text: Arc<ProfileText>,
    images: Images,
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
}

impl Profile {
    /// Reads and compiles a file for 3D emitters. [`Compiler`] has the other choices.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Compiler::new().load(path)
    }

    pub(crate) fn new(
        lowered: &Lowered,
        text: Arc<ProfileText>,
        images: Images,
        warnings: Report,
        backend: Backend,
    ) -> Result<Self, Error> {
        let (backend, behavior) = backend::build(backend, lowered)?;
        Ok(Self(Arc::new(Compiled {
            behavior: Arc::new(behavior),
            backend,
            warnings,
            text,
            images,
            variants: Mutex::default(),
        })))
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
        let behavior = self
            .variant(settings.features(self.0.behavior.facts().two_d))
            .map_err(EmitterError::uncompilable)?;
        Ok(Emitter { state: ppart_sim::Emitter::new(behavior, settings)?, profile: self.clone() })
    }

    fn variant(&self, features: Features) -> Result<Arc<Behavior>, Error> {
        let Compiled { behavior, backend, text, images, variants, .. } = &*self.0;
        if behavior.facts().features == features {
            return Ok(behavior.clone());
        }
        let mut variants = variants.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = variants.iter().find(|variant| variant.facts().features == features) {
            return Ok(known.clone());
        }
        let image = |written: &str| {
            images.get(written).cloned().ok_or_else(|| Missing {
                message: "this image was not there at first".into(),
                help: "load the profile again".into(),
            })
        };
        let (source, mut diagnostics) = (Source::decode(&text.bytes), Diagnostics::default());
        let options = Options { two_d: behavior.facts().two_d, portable: false, features };
        let Some(lowered) = ppart_compiler::compile(&source, options, &image, &mut diagnostics) else {
            return Err(Error::Invalid(Report::new(&text.path, &source, diagnostics)));
        };
        let variant = Arc::new(backend::build(*backend, &lowered)?.1);
        variants.push(variant.clone());
        Ok(variant)
    }

    /// How to draw its particles.
    pub fn look(&self) -> &Look {
        &self.0.behavior.facts().look
    }

    /// Its `param`s, in the order of their slots.
    pub fn params(&self) -> &[Param] {
        &self.0.behavior.facts().params
    }

    /// What the compiler warned of.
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

    /// Ticks a second, if it has any. `ppartc` tells from this how costly it is to play.
    #[doc(hidden)]
    pub fn tick_rate(&self) -> Option<f32> {
        self.0.behavior.is_ticked().then(|| self.0.behavior.facts().timing.tick_rate)
    }

    /// The compiled code as text. Only [`Listing::Clif`] can fail, where the JIT cannot run.
    pub fn listing(&self, listing: Listing) -> Result<String, Error> {
        let stages = self.0.behavior.stages();
        let each_stage = |list: &dyn Fn(&Stage) -> Result<String, Error>| {
            let parts =
                stages.kernels().map(|(name, stage)| Ok::<_, Error>(format!("{name}:\n{}", list(stage)?)));
            Ok(parts.into_iter().collect::<Result<Vec<_>, _>>()?.join("\n"))
        };
        match listing {
            Listing::Ir => Ok(stages.to_string()),
            Listing::Bytecode => each_stage(&|stage| Ok(Bytecode::compile(stage).to_string())),
            Listing::Clif => each_stage(&|stage| backend::jit::clif(stage, self.0.behavior.isa().level())),
        }
    }
}

/// Compiles text for 3D emitters.
impl FromStr for Profile {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Compiler::new().compile("<text>", text)
    }
}

impl fmt::Debug for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Compiled { backend, warnings, .. } = &*self.0;
        let mut profile = f.debug_struct("Profile");
        profile
            .field("file", &warnings.file())
            .field("dimension", &self.dimension())
            .field("backend", backend)
            .finish_non_exhaustive()
    }
}
