//! A profile or an effect, and the compiled file that holds either.

use std::{
    fs::File,
    io::Read,
    path::{self, Component, Path, PathBuf},
};

use ppart_asset::compiled::{self, Blueprint, Compiled, Fault};
use ppart_ir::Features;

use crate::{Backend, Effect, Error, Look, Profile, recipe::Recipe};

/// A profile of more operations than this is stored for the default settings alone.
const MAX_VARIED_OPERATIONS: usize = 20_000;

/// A file of either kind.
#[derive(Clone, Debug)]
pub enum Asset {
    /// A profile.
    Profile(Profile),
    /// An effect or a scene.
    Effect(Effect),
}

/// Reads one byte past the limit at most, which is enough to refuse a file of any size.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>, Error> {
    #[cfg(feature = "compiler")]
    if !Asset::is_compiled(path) {
        return crate::files::read(path).map_err(|cause| Error::Read { path: path.into(), cause });
    }
    let mut bytes = Vec::new();
    let outcome =
        File::open(path).and_then(|file| file.take(compiled::MAX_BYTES as u64 + 1).read_to_end(&mut bytes));
    outcome.map(|_| bytes).map_err(|cause| Error::Read { path: path.into(), cause })
}

fn unusable(path: &Path, fault: Fault) -> Error {
    Error::Compiled { path: path.into(), reason: fault.to_string() }
}

impl Asset {
    /// Reads a `.ppartb`, or with the `compiler` feature a file of any kind.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        #[cfg(feature = "compiler")]
        return crate::Compiler::new().load_asset(path);
        #[cfg(not(feature = "compiler"))]
        Self::from_compiled(&path, &read(path.as_ref())?, Backend::Auto)
    }

    #[cfg(feature = "compiler")]
    pub(crate) fn is_compiled(path: &Path) -> bool {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ppartb"))
    }

    /// Loads the bytes of a `.ppartb`. Its images are found from `name`, and errors call it that.
    ///
    /// It is verified first, so no bytes at all can make a backend touch wrong memory.
    pub fn from_compiled(name: impl AsRef<Path>, bytes: &[u8], backend: Backend) -> Result<Self, Error> {
        let path = name.as_ref();
        let Compiled { plan, mut blueprints } =
            Compiled::decode(bytes).map_err(|fault| unusable(path, fault))?;
        for image in blueprints.iter_mut().flat_map(|blueprint| &mut blueprint.facts.look.images) {
            *image = path.parent().unwrap_or(path).join(&image);
        }
        let Some(plan) = plan else {
            return Profile::new(path, blueprints[0].clone(), Recipe::Stored(blueprints), backend)
                .map(Self::Profile);
        };
        let profiles = blueprints
            .into_iter()
            .map(|blueprint| Profile::new(path, blueprint, Recipe::Stored(Vec::new()), backend));
        let effect = Effect::new(path, Vec::new(), plan, profiles.collect::<Result<_, _>>()?);
        effect.play().map_err(|cause| unusable(path, Fault::Damaged(cause.to_string())))?;
        Ok(Self::Effect(effect))
    }

    /// The bytes of a `.ppartb` that is to be saved as `name`. It names its images by their paths from there.
    /// The same asset gives the same bytes on every platform.
    pub fn to_compiled(&self, name: impl AsRef<Path>) -> Result<Vec<u8>, Error> {
        let path = name.as_ref();
        let (plan, mut blueprints) = match self {
            Self::Effect(effect) => {
                (Some((*effect.0.plan).clone()), effect.0.profiles.iter().map(Profile::blueprint).collect())
            }
            Self::Profile(profile) => (None, for_any_settings(profile)),
        };
        for image in blueprints.iter_mut().flat_map(|blueprint| &mut blueprint.facts.look.images) {
            *image = relative(image, path).ok_or_else(|| Error::Compiled {
                path: path.into(),
                reason: format!("there is no relative path in Unicode from it to {}", image.display()),
            })?;
        }
        Compiled { plan, blueprints }.encode().map_err(|fault| unusable(path, fault))
    }

    /// How to draw each of its emitters.
    pub fn looks(&self) -> Vec<&Look> {
        match self {
            Self::Profile(profile) => vec![profile.look()],
            Self::Effect(effect) => effect.looks().collect(),
        }
    }

    /// Every file that it was made from or draws with, its own first. A file may be listed more than once.
    pub fn files(&self) -> Vec<&Path> {
        match self {
            Self::Profile(profile) => profile.files().collect(),
            Self::Effect(effect) => effect.files().collect(),
        }
    }

    pub(crate) fn into_profile(self, path: &Path) -> Result<Profile, Error> {
        if let Self::Profile(profile) = self {
            Ok(profile)
        } else {
            Err(Error::WrongKind { path: path.into(), is_effect: true })
        }
    }

    pub(crate) fn into_effect(self, path: &Path) -> Result<Effect, Error> {
        if let Self::Effect(effect) = self {
            Ok(effect)
        } else {
            Err(Error::WrongKind { path: path.into(), is_effect: false })
        }
    }
}

/// A profile's own blueprint, and then one for each other mix of the settings that are compiled in.
fn for_any_settings(profile: &Profile) -> Vec<Blueprint> {
    let own = profile.blueprint();
    let mixes = (0..64).map(|bits: u8| {
        let [local, gravity, inherits, bounded, watched, editable] =
            std::array::from_fn(|bit| bits >> bit & 1 == 1);
        Features { local, gravity, inherits, bounded, watched, editable, triggered: false }
    });
    let wanted =
        mixes.filter(|&mix| mix != own.facts.features && own.program.graph().size() <= MAX_VARIED_OPERATIONS);
    // A mix that cannot be compiled is refused when an emitter asks for it, just as it is from text.
    let others: Vec<_> = wanted.filter_map(|mix| profile.blueprint_for(mix).ok()).collect();
    [own].into_iter().chain(others).collect()
}

/// The path to `image` from the folder of `file`, with `/` between its parts.
fn relative(image: &Path, file: &Path) -> Option<PathBuf> {
    // `..` leads out of the real folder, not out of a link to it. One that is still to be made is taken as it is written.
    let folder = |path: &Path| {
        let folder = path::absolute(path).ok()?.parent()?.to_owned();
        let existing = folder
            .ancestors()
            .find_map(|above| Some((above.canonicalize().ok()?, folder.strip_prefix(above).ok()?)));
        let (mut real, rest) = existing?;
        rest.components()
            .for_each(|part| if part == Component::ParentDir { _ = real.pop() } else { real.push(part) });
        Some(real)
    };
    let path = pathdiff::diff_paths(folder(image)?.join(image.file_name()?), folder(file)?)
        .filter(|path| path.is_relative())?;
    Some(path.iter().map(|part| part.to_str()).collect::<Option<Vec<_>>>()?.join("/").into())
}
