//! A compiled profile.

use std::{fmt, ops::RangeInclusive, path::Path, str::FromStr, sync::Arc};

use ppart_compiler::Lowered;
use ppart_ir::{Stage, Stages};
use ppart_sim::{Behavior, Lifetimes};
use ppart_vm::Bytecode;

use crate::{Backend, Compiler, Dimension, Emitter, EmitterError, EmitterSettings, Error, Report, backend};

/// A compiled profile. Cloning it is cheap, and any number of emitters on any threads can share it.
#[derive(Clone)]
pub struct Profile(Arc<Compiled>);

struct Compiled {
    behavior: Arc<Behavior>,
    backend: Backend,
    dimension: Dimension,
    emissive: [f32; 3],
    warnings: Report,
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
        warnings: Report,
        dimension: Dimension,
        backend: Backend,
    ) -> Result<Self, Error> {
        let stages = lowered.program.optimized().and_then(|program| Stages::split(&program));
        let lifetimes = Lifetimes { min: lowered.lifetime_min, max: lowered.lifetime_max };
        let (backend, behavior) =
            backend::build(backend, stages.expect("passes keep the IR valid"), lifetimes)?;
        Ok(Self(Arc::new(Compiled {
            behavior: Arc::new(behavior),
            backend,
            dimension,
            emissive: lowered.emissive,
            warnings,
        })))
    }

    /// A new emitter at the origin. It compiles nothing, and shows nothing until it is advanced.
    ///
    /// Fails if a setting is out of range, or if the rate needs more than `max_particles`.
    pub fn emitter(&self, settings: EmitterSettings) -> Result<Emitter, EmitterError> {
        Ok(Emitter {
            state: ppart_sim::Emitter::new(self.0.behavior.clone(), settings)?,
            profile: self.clone(),
        })
    }

    /// What the compiler warned of.
    pub fn warnings(&self) -> &Report {
        &self.0.warnings
    }

    /// The kind of emitter that it was compiled for.
    pub fn dimension(&self) -> Dimension {
        self.0.dimension
    }

    /// The backend that runs it. This is never [`Backend::Auto`].
    pub fn backend(&self) -> Backend {
        self.0.backend
    }

    /// The widest instruction set that it uses, as `PPART_SIMD` spells it.
    pub fn instruction_set(&self) -> &'static str {
        self.0.behavior.isa().level().name()
    }

    /// The shortest and the longest that a particle lives, in seconds.
    pub fn lifetimes(&self) -> RangeInclusive<f32> {
        let Lifetimes { min, max } = self.0.behavior.lifetimes();
        min..=max
    }

    /// What a renderer should add to each particle's red, green and blue, where 1 is full. It is zero in 2D.
    pub fn emissive(&self) -> [f32; 3] {
        self.0.emissive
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
        let Compiled { backend, dimension, warnings, .. } = &*self.0;
        let mut profile = f.debug_struct("Profile");
        profile
            .field("file", &warnings.file())
            .field("dimension", dimension)
            .field("backend", backend)
            .finish_non_exhaustive()
    }
}
