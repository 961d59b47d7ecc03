//! What a path means: the kind of file that its extension names, and where a path that is written in a file leads.
//!
//! Nothing here touches the disk.

use std::path::{Component, Path, PathBuf};

use crate::Dialect;

/// What a file holds, going by its extension. Letter case does not matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FileKind {
    /// A profile: `.ppart`.
    Profile,
    /// An effect: `.peffect`.
    Effect,
    /// A Perro scene: `.scn`.
    Scene,
    /// A compiled profile or effect: `.ppartb`.
    Compiled,
    /// An image: `.png`, `.jpg` or `.jpeg`.
    Image,
    /// A mesh: `.glb` or `.gltf`.
    Mesh,
}

impl FileKind {
    const ALL: [Self; 6] =
        [Self::Profile, Self::Effect, Self::Scene, Self::Compiled, Self::Image, Self::Mesh];

    /// The kind that a path's extension names, if it names one.
    pub fn of(path: impl AsRef<Path>) -> Option<Self> {
        let extension = path.as_ref().extension()?;
        let has_it = |kind: &Self| kind.extensions().iter().any(|own| extension.eq_ignore_ascii_case(own));
        Self::ALL.into_iter().find(has_it)
    }

    /// The extensions of this kind, in lower case and without a dot. The usual one is first.
    pub const fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Profile => &["ppart"],
            Self::Effect => &["peffect"],
            Self::Scene => &["scn"],
            Self::Compiled => &["ppartb"],
            Self::Image => &["png", "jpg", "jpeg"],
            Self::Mesh => &["glb", "gltf"],
        }
    }

    /// Whether a path has one of this kind's extensions.
    pub fn matches(self, path: impl AsRef<Path>) -> bool {
        Self::of(path) == Some(self)
    }

    /// Whether it is text that the compiler reads: a profile, an effect or a scene.
    pub fn is_source(self) -> bool {
        matches!(self, Self::Profile | Self::Effect | Self::Scene)
    }
}

impl Dialect {
    /// The dialect of an effect or a scene, going by its extension. No other file has one.
    pub fn of_file(path: impl AsRef<Path>) -> Option<Self> {
        match FileKind::of(path)? {
            FileKind::Effect => Some(Self::Effect),
            FileKind::Scene => Some(Self::PerroScene),
            _ => None,
        }
    }
}

/// The nearest folder named `res` in a file's path.
pub fn nearest_res_folder(file: &Path) -> Option<&Path> {
    file.ancestors().skip(1).find(|folder| folder.ends_with("res"))
}

/// Where a path leads that is written in the file `from`. `\` means the same as `/`.
///
/// A path that starts with `res://` is inside the folder that `res_folder` gives, and leads nowhere if there is none.
/// Any other is relative to the folder of `from`.
pub fn resolve_path(
    written: &str,
    from: &Path,
    res_folder: impl FnOnce() -> Option<PathBuf>,
) -> Option<PathBuf> {
    let written = written.replace('\\', "/");
    Some(match written.strip_prefix("res://") {
        Some(inside) => res_folder()?.join(inside),
        None => from.parent().unwrap_or(from).join(written),
    })
}

/// A path without `.`, and without each `folder/..`. It goes by the text alone, so it follows no links.
pub fn normalize_path(path: &Path) -> PathBuf {
    let mut direct = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if direct.file_name().is_some() => drop(direct.pop()),
            _ => direct.push(part),
        }
    }
    direct
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kind_goes_by_the_last_extension_in_any_case() {
        assert_eq!(FileKind::of("fire.PEffect"), Some(FileKind::Effect));
        assert_eq!(FileKind::of("a.ppart/puff.jpeg"), Some(FileKind::Image));
        assert_eq!(FileKind::of("fire.ppart.psnap"), None);
        assert_eq!(FileKind::of("ppart"), None);
    }

    #[test]
    fn a_written_path_starts_from_its_file_or_from_the_res_folder() {
        let from = Path::new("res/game/res/fx/fire.peffect");
        let resolve = |written| resolve_path(written, from, || nearest_res_folder(from).map(PathBuf::from));
        assert_eq!(resolve("parts\\a.ppart"), Some("res/game/res/fx/parts/a.ppart".into()));
        assert_eq!(resolve("res://a.ppart"), Some("res/game/res/a.ppart".into()));
        assert_eq!(resolve_path("res://a.ppart", from, || None), None);
    }

    #[test]
    fn normalizing_keeps_the_steps_that_lead_out() {
        assert_eq!(normalize_path("./a/../../b/./c".as_ref()), Path::new("../b/c"));
    }
}
