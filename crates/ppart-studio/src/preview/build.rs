//! Compiles the text as it stands, saved or not.

use std::{
    cell::RefCell,
    collections::{BTreeSet, HashMap},
    path::{Path, PathBuf},
    time::SystemTime,
};

use ppart::{
    Asset, Backend, Compiler, Dimension, EmitterError, EmitterSettings, Error, Look, Playing, Report,
    SpriteFrame, files::Overlay, gpu::Images,
};
use ppart_files::identity;

/// What simulates the particles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    Cpu(Backend),
    Gpu,
}

/// What the preview needs to know, and no file says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    pub engine: Engine,
    /// These two are for a profile. An effect has its own.
    pub dimension: Dimension,
    pub spawn_rate: f32,
}

impl Options {
    pub fn new(dimension: Dimension) -> Self {
        Self {
            engine: Engine::Cpu(Backend::Auto),
            dimension,
            spawn_rate: EmitterSettings::default().spawn_rate,
        }
    }
}

pub struct Request {
    pub revision: u64,
    pub options: Options,
    pub path: PathBuf,
    pub text: String,
    /// By their real paths.
    pub profiles: HashMap<PathBuf, String>,
}

/// Something that compiled, ready to play.
#[derive(Clone)]
pub struct Show {
    pub asset: Asset,
    pub images: Images,
    pub options: Options,
}

impl Show {
    pub fn play(&self) -> Result<Playing, EmitterError> {
        Ok(match &self.asset {
            Asset::Effect(effect) => preview_of(effect)?,
            Asset::Profile(profile) => Playing::Profile(
                profile.emitter(EmitterSettings::default().spawn_rate(self.options.spawn_rate))?.into(),
            ),
        })
    }
}

/// An effect that has a floor to stand in for the game's world.
pub(super) fn preview_of(effect: &ppart::Effect) -> Result<Playing, EmitterError> {
    let mut player = effect.play()?;
    player.set_floor(true);
    Ok(Playing::Effect(player.into()))
}

pub struct Build {
    pub revision: u64,
    pub show: Option<Show>,
    pub report: Option<Report>,
    /// What went wrong, if it is no line's fault.
    pub failure: Option<String>,
    /// The real path of every file that was asked for, whether or not it is there.
    pub named: BTreeSet<PathBuf>,
}

/// What a look's images are made from.
type Origin = (Vec<(PathBuf, Option<(SystemTime, u64)>)>, Vec<SpriteFrame>);

/// Keeps the last images, since a drag compiles many times a second.
#[derive(Default)]
pub struct Builder {
    images: (Vec<Origin>, Images),
}

impl Builder {
    pub fn build(&mut self, Request { revision, options, path, text, profiles }: Request) -> Build {
        let named = RefCell::new(BTreeSet::new());
        let files = Overlay::new(|path: &Path| {
            let real = identity(path);
            let unsaved = profiles.get(&real).map(|text| text.clone().into_bytes());
            named.borrow_mut().insert(real);
            unsaved
        });
        let backend = if let Engine::Cpu(backend) = options.engine { backend } else { Backend::Auto };
        let compiler = Compiler::new().dimension(options.dimension).backend(backend);
        let compiled = compiler.compile_from(&files, &path, &text);
        let mut build =
            Build { revision, show: None, report: None, failure: None, named: named.into_inner() };
        match compiled {
            Ok(asset) => {
                let (warnings, looks) = match &asset {
                    Asset::Profile(profile) => (profile.warnings(), vec![profile.look()]),
                    Asset::Effect(effect) => (effect.warnings(), effect.looks().collect()),
                };
                build.report = Some(warnings.clone());
                match self.images(looks) {
                    Ok(images) => build.show = Some(Show { asset, images, options }),
                    Err(error) => build.failure = Some(error.to_string()),
                }
            }
            Err(Error::Invalid(report)) => build.report = Some(report),
            Err(error) => build.failure = Some(error.to_string()),
        }
        build
    }

    fn images(&mut self, looks: Vec<&Look>) -> anyhow::Result<Images> {
        let stamp = |path: &PathBuf| {
            (path.clone(), path.metadata().and_then(|file| Ok((file.modified()?, file.len()))).ok())
        };
        let origins: Vec<Origin> =
            looks.iter().map(|look| (look.images.iter().map(stamp).collect(), look.frames.clone())).collect();
        if origins != self.images.0 {
            self.images = (origins, Images::load(looks)?);
        }
        Ok(self.images.1.clone())
    }
}
