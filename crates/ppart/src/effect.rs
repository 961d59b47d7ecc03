//! A compiled effect.

use std::{
    fmt,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use ppart_asset::EffectPlan;
use ppart_sim::Prototype;

#[cfg(feature = "compiler")]
use crate::Report;
use crate::{Emitter, EmitterError, Error, Look, Param, Player, Profile};

/// A compiled `.peffect` file or Perro scene: emitters that play together. Cloning it is cheap, and any number of
/// players on any threads can share it.
///
/// ```
/// let text = r#"
///     [Pop]
///         [ParticleEmitter2D]
///             profile = { velocity = arc(0, tau) * 80, lifetime = 0.5 }
///             burst = { count = 30 }
///         [/ParticleEmitter2D]
///     [/Pop]"#;
/// let effect = ppart::Compiler::new().compile_effect("pop.peffect", text)?; // or Effect::load(path)?
/// let mut player = effect.play()?;
/// player.advance(0.1)?;
/// assert_eq!(player.emitters().map(|emitter| emitter.instances().len()).sum::<usize>(), 30);
/// # Ok::<(), ppart::Error>(())
/// ```
#[derive(Clone)]
pub struct Effect(pub(crate) Arc<Compiled>);

pub(crate) struct Compiled {
    pub plan: Arc<EffectPlan>,
    /// One for each of the plan's parts, built for that part.
    pub profiles: Vec<Profile>,
    pub draw_order: Vec<usize>,
    /// The name of each part, which its emitters share.
    names: Vec<Arc<str>>,
    /// Made for its first player.
    pub prototype: OnceLock<Prototype<Emitter>>,
    path: PathBuf,
    /// The profiles and scenes that it names.
    texts: Vec<PathBuf>,
    #[cfg(feature = "compiler")]
    warnings: Report,
}

impl Effect {
    /// Reads and compiles an effect or a scene with its profiles, or loads a `.ppartb`. `Compiler` has the other choices.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        #[cfg(feature = "compiler")]
        return crate::Compiler::new().load_effect(path);
        #[cfg(not(feature = "compiler"))]
        crate::Asset::load(&path)?.into_effect(path.as_ref())
    }

    /// For an effect that has just been made.
    #[cfg(feature = "compiler")]
    pub(crate) fn with_warnings(mut self, warnings: Report) -> Self {
        Arc::get_mut(&mut self.0).expect("nothing shares it yet").warnings = warnings;
        self
    }

    pub(crate) fn new(path: &Path, texts: Vec<PathBuf>, plan: EffectPlan, profiles: Vec<Profile>) -> Self {
        let mut draw_order: Vec<usize> = (0..profiles.len()).collect();
        draw_order.sort_by_key(|&index| plan.parts[index].settings.order);
        Self(Arc::new(Compiled {
            names: plan.parts.iter().map(|part| part.name.as_str().into()).collect(),
            plan: Arc::new(plan),
            profiles,
            draw_order,
            prototype: OnceLock::new(),
            path: path.into(),
            texts,
            #[cfg(feature = "compiler")]
            warnings: crate::compiler::no_warnings(path),
        }))
    }

    /// A new player at the origin. It compiles nothing, and shows nothing until it is advanced.
    ///
    /// It reuses the memory of players that have finished or been dropped, so a game needs no pool of its own.
    pub fn play(&self) -> Result<Player, EmitterError> {
        let prototype = match self.0.prototype.get() {
            Some(prototype) => prototype,
            None => self.new_prototype().map(|prototype| self.0.prototype.get_or_init(|| prototype))?,
        };
        Ok(Player { state: prototype.play(), effect: self.clone() })
    }

    fn new_prototype(&self) -> Result<Prototype<Emitter>, EmitterError> {
        let Compiled { plan, profiles, names, .. } = &*self.0;
        let members = plan.parts.iter().zip(profiles).zip(names).map(|((part, profile), name)| {
            let mut settings = part.settings.clone();
            settings.skip_when_full |= plan.max_particles.is_some();
            let state = ppart_sim::Emitter::new(profile.behavior().clone(), settings)?;
            Ok(Emitter { state, profile: profile.clone(), name: Some(name.clone()) })
        });
        Ok(Prototype::new(ppart_sim::Player::new(plan.clone(), members.collect::<Result<_, _>>()?)))
    }

    /// Its own `param`s.
    pub fn params(&self) -> &[Param] {
        &self.0.plan.params
    }

    /// The names of its emitters, in the order of [`Player::emitters`].
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.0.draw_order.iter().map(|&index| self.0.plan.parts[index].name.as_str())
    }

    /// How to draw each of them, in the same order.
    pub fn looks(&self) -> impl ExactSizeIterator<Item = &Look> {
        self.0.draw_order.iter().map(|&index| self.0.profiles[index].look())
    }

    /// Every file that it was made from or draws with, its own first. A file may be listed more than once.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let named = self.0.draw_order.iter().flat_map(|&index| self.0.profiles[index].files().skip(1));
        [&self.0.path].into_iter().chain(&self.0.texts).map(PathBuf::as_path).chain(named)
    }

    /// What the compiler warned of, in the effect and in its profiles.
    #[cfg(feature = "compiler")]
    pub fn warnings(&self) -> &Report {
        &self.0.warnings
    }
}

impl fmt::Debug for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<&str> = self.names().collect();
        f.debug_struct("Effect").field("file", &self.0.path).field("emitters", &names).finish_non_exhaustive()
    }
}
