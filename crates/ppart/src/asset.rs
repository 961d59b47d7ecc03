//! A profile or an effect, and the compiled file that holds either.

use std::{
    fs::File,
    io::Read,
    path::{self, Component, Path, PathBuf},
};

use ppart_asset::{
    ProfileTemplate,
    compiled::{self, Compiled, Fault},
};

use crate::{Backend, Effect, Error, Look, Profile};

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
    let limit = compiled::MAX_BYTES;
    #[cfg(feature = "compiler")]
    let limit =
        if crate::files::FileKind::Compiled.matches(path) { limit } else { ppart_syntax::MAX_FILE_BYTES };
    let mut bytes = Vec::with_capacity(4096);
    let outcome = File::open(path).and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes));
    outcome.map(|_| bytes).map_err(|cause| Error::Read { path: path.into(), cause })
}

impl Asset {
    /// Reads a `.ppartb`, or with the `compiler` feature a file of any kind.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        #[cfg(feature = "compiler")]
        return crate::Compiler::new().load_asset(path);
        #[cfg(not(feature = "compiler"))]
        Self::from_compiled(&path, &read(path.as_ref())?, Backend::Auto)
    }

    /// Loads the bytes of a `.ppartb`. Its images are found from `name`, and errors call it that.
    ///
    /// It is verified first, so no bytes at all can make a backend touch wrong memory.
    pub fn from_compiled(name: impl AsRef<Path>, bytes: &[u8], backend: Backend) -> Result<Self, Error> {
        let path = name.as_ref();
        let unusable = |fault| Error::compiled(path, fault);
        let Compiled { plan, mut profiles } = Compiled::decode(bytes).map_err(unusable)?;
        for image in profiles.iter_mut().flat_map(|profile| &mut profile.facts.look.images) {
            *image = path.parent().unwrap_or(path).join(&image);
        }
        let build = |templates: Vec<ProfileTemplate>| {
            let first = templates[0].specialize(templates[0].facts.features).map_err(unusable)?;
            Profile::new(path, first, templates, backend)
        };
        let Some(plan) = plan else { return build(profiles).map(Self::Profile) };
        let profiles = profiles.into_iter().map(|template| build(vec![template]));
        let effect = Effect::new(path, Vec::new(), plan, profiles.collect::<Result<_, _>>()?);
        effect.play().map_err(|cause| unusable(Fault::Damaged(cause.to_string())))?;
        Ok(Self::Effect(effect))
    }

    /// The bytes of a `.ppartb` that is to be saved as `name`. It names its images by their paths from there.
    /// The same asset gives the same bytes on every platform.
    pub fn to_compiled(&self, name: impl AsRef<Path>) -> Result<Vec<u8>, Error> {
        let path = name.as_ref();
        let (plan, mut profiles) = match self {
            Self::Effect(effect) => {
                // Each emitter's features are fixed, so it needs only the code for those.
                let profiles = effect.0.profiles.iter().map(|profile| profile.first_variant().into());
                (Some((*effect.0.plan).clone()), profiles.collect())
            }
            Self::Profile(profile) => (None, profile.templates().to_vec()),
        };
        profiles.iter_mut().for_each(|profile| profile.facts.sources.clear());
        for image in profiles.iter_mut().flat_map(|profile| &mut profile.facts.look.images) {
            *image = relative(image, path).ok_or_else(|| Error::Compiled {
                path: path.into(),
                reason: format!("there is no relative path in Unicode from it to {}", image.display()),
                help: "save it in or near the folder of its images".into(),
            })?;
        }
        Compiled { plan, profiles }.encode().map_err(|fault| Error::compiled(path, fault))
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
