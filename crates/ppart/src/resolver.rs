//! Follows the paths that a profile or an effect writes, and words the error for one that leads to nothing usable.

use std::{
    cell::{Cell, RefCell},
    collections::HashMap,
    io::{Cursor, ErrorKind},
    path::{Path, PathBuf},
    sync::Arc,
};

use ppart_asset::{
    Look, images,
    mesh::{Model, read_gltf},
};
use ppart_compiler::{FileText, Image, MeshFile, Missing, Resolver, closest};
use ppart_syntax::{
    Code, Diagnostics, Help, MAX_DIAGNOSTICS, MAX_FILE_BYTES, Safety, Span, excerpt, resolve_path,
};

use crate::{
    drawable::{ImageCheck, Verdict, Verdicts},
    files::Files,
};

const IMAGE_HELP: &str = "export it again as a PNG, of at most 4096 by 4096 pixels";

/// What each file gave.
type Found<T> = RefCell<HashMap<PathBuf, Result<T, Missing>>>;

const MESH_HELP: &str = "export it again as a `.glb` of at most 65536 triangles, without compression";

/// The images that one file names, by the path that it writes.
type Images = HashMap<String, Image>;

/// One compilation's view of some [`Files`].
pub(crate) struct FileResolver<'a> {
    files: &'a dyn Files,
    /// What `res://` means, if that has been said.
    root: Option<&'a Path>,
    found: RefCell<HashMap<PathBuf, Images>>,
    /// The profiles and scenes that have been read.
    texts: RefCell<Vec<PathBuf>>,
    /// What the header of each image gave, so that no file is read twice.
    headers: RefCell<HashMap<PathBuf, Verdict>>,
    /// What each image that is built in and each mesh gave. An effect may lower a profile several times.
    texels: Found<Arc<[u32]>>,
    meshes: Found<MeshFile>,
    /// How many files were not there. Each search for a likely name lists a folder, so only the first get one.
    misses: Cell<usize>,
    /// With this, images are decoded whole. Without it, only their headers are.
    image_check: Option<RefCell<ImageCheck>>,
}

impl<'a> FileResolver<'a> {
    pub fn new(files: &'a dyn Files, root: Option<&'a Path>) -> Self {
        Self {
            files,
            root,
            found: RefCell::default(),
            texts: RefCell::default(),
            headers: RefCell::default(),
            texels: RefCell::default(),
            meshes: RefCell::default(),
            misses: Cell::new(0),
            image_check: None,
        }
    }

    /// Makes it decode each image, and refuse one that the renderers would.
    pub fn checking_images(self, verdicts: Verdicts) -> Self {
        Self { image_check: Some(ImageCheck::new(verdicts).into()), ..self }
    }

    /// The profiles and scenes that have been read.
    pub fn texts(&self) -> Vec<PathBuf> {
        self.texts.borrow().clone()
    }

    /// If images are being checked, reports the first look that a renderer would refuse. No one line is at fault.
    pub fn check_looks<'l>(&self, looks: impl IntoIterator<Item = &'l Look>, out: &mut Diagnostics) {
        let Some(check) = &self.image_check else { return };
        if let Err((image, cause)) =
            looks.into_iter().try_for_each(|look| check.borrow_mut().look(self.files, look))
        {
            let message = format!("`{}` cannot be drawn: {cause}", tail(image));
            out.report(
                Code::MissingFile,
                Span::default(),
                message,
                "put the images back as they were, or use fewer or smaller ones",
            );
        }
    }

    fn resolve(&self, written: &str, from: &Path) -> Result<PathBuf, Missing> {
        let res_folder = || self.root.map(PathBuf::from).or_else(|| self.files.res_folder(from));
        resolve_path(written, from, res_folder).ok_or_else(|| Missing {
            message: format!(
                "cannot find `{}`, because this file is not inside a `res` folder",
                excerpt(written)
            ),
            help: "say what `res://` means with `--root`, or write a path relative to this file".into(),
        })
    }

    fn image_size(&self, path: &Path) -> Verdict {
        if let Some(check) = &self.image_check {
            return check.borrow_mut().image(self.files, path);
        }
        let from_header = || -> Verdict { Ok(images::size(Cursor::new(self.files.read(path)?))?) };
        self.headers.borrow_mut().entry(path.into()).or_insert_with(from_header).clone()
    }

    fn read_mesh(&self, written: &str, path: &Path) -> Result<MeshFile, Missing> {
        let unusable = |cause: String| Missing {
            message: format!("`{}` cannot be used as a mesh: {}", excerpt(written), tail(Path::new(&cause))),
            help: MESH_HELP.into(),
        };
        let bytes = self.files.read(path).map_err(|cause| match cause.kind() {
            ErrorKind::NotFound => self.not_found(written, path),
            _ => unusable(cause.to_string()),
        })?;
        let mut paths = vec![path.to_owned()];
        let mesh = read_gltf(&bytes, |name| {
            paths.push(path.with_file_name("").join(name));
            self.files
                .read(&paths[paths.len() - 1])
                .map_err(|cause| format!("cannot read its buffer `{}`: {cause}", excerpt(name)))
        });
        let Model { mesh, size, colors } = mesh.map_err(unusable)?;
        Ok(MeshFile { mesh: mesh.into(), size, colors: colors.into(), paths })
    }

    /// The error for a written path that leads to `path`, where there is no file.
    fn not_found(&self, written: &str, path: &Path) -> Missing {
        self.misses.update(|misses| misses + 1);
        let may_search = self.misses.get() <= MAX_DIAGNOSTICS;
        let help = match may_search.then(|| similar_file(self.files, path)).flatten() {
            Some(name) => {
                let folder = &written[..written.rfind(['/', '\\']).map_or(0, |slash| slash + 1)];
                Help::did_you_mean(&name).replacing(Safety::Guess, format!("\"{folder}{name}\""))
            }
            None => format!("there is no file at `{}`; {}", tail(path), advice(written)).into(),
        };
        Missing { message: format!("cannot find `{}`", excerpt(written)), help }
    }
}

/// What to look for in a path that leads nowhere, where the eye would pass over it.
fn advice(written: &str) -> String {
    let odd_space = written.chars().find(|&character| character.is_whitespace() && character != ' ');
    match (odd_space, written.as_bytes()) {
        (Some(space), _) => format!("it has U+{:04X} in it, which is not a plain space", u32::from(space)),
        (_, [_, b':', b'/' | b'\\', ..]) => "a drive letter suits only one machine, so write a path from this file".into(),
        _ if !written.is_ascii() => {
            "check the spelling and the letter case, or paste the name in, since Unicode has two ways to write an accent".into()
        }
        _ => "check the spelling and the letter case".into(),
    }
}

/// The name of a file in the same folder that this one may be a misspelling of.
fn similar_file(files: &dyn Files, path: &Path) -> Option<String> {
    let entries = files.list(path.parent()?).into_iter();
    // Only stems are compared, because a long extension that they share would make any two names look alike.
    let is_alike = |other: &PathBuf| {
        path.extension()
            .is_none_or(|wanted| other.extension().is_some_and(|found| found.eq_ignore_ascii_case(wanted)))
    };
    let mut files: Vec<PathBuf> = entries.filter(is_alike).collect();
    files.sort();
    let stem =
        closest(path.file_stem()?.to_str()?, files.iter().filter_map(|file| file.file_stem()?.to_str()))?;
    let file = files.iter().find(|file| file.file_stem().is_some_and(|found| found == stem))?;
    Some(file.file_name()?.to_str()?.into())
}

/// The end of a path, fit to stand in a message.
fn tail(path: &Path) -> String {
    const LONGEST: usize = 160;
    let text = path.to_string_lossy().replace(char::is_control, " ");
    let start = text.ceil_char_boundary(text.len().saturating_sub(LONGEST));
    format!("{}{}", if start > 0 { "…" } else { "" }, &text[start..])
}

impl Resolver for FileResolver<'_> {
    fn text(&self, written: &str, from: &Path) -> Result<FileText, Missing> {
        let path = self.resolve(written, from)?;
        match self.files.read(&path) {
            Ok(mut bytes) => {
                // One byte past the limit is enough for the parser to refuse a file of any size.
                bytes.truncate(MAX_FILE_BYTES + 1);
                self.texts.borrow_mut().push(path.clone());
                Ok(FileText { path, bytes })
            }
            Err(cause) if cause.kind() == ErrorKind::NotFound => Err(self.not_found(written, &path)),
            Err(cause) => Err(Missing {
                message: format!("cannot read `{}`: {cause}", excerpt(written)),
                help: "check its permissions".into(),
            }),
        }
    }

    fn image(&self, written: &str, from: &Path) -> Result<Image, Missing> {
        if let Some(known) = self.found.borrow().get(from).and_then(|images| images.get(written)) {
            return Ok(known.clone());
        }
        let path = self.resolve(written, from)?;
        let size = self.image_size(&path).map_err(|fault| match fault.is_missing {
            true => self.not_found(written, &path),
            false => Missing {
                message: format!("`{}` cannot be used as an image: {}", excerpt(written), fault.cause),
                help: IMAGE_HELP.into(),
            },
        })?;
        let image = Image { path, size };
        self.found.borrow_mut().entry(from.into()).or_default().insert(written.into(), image.clone());
        Ok(image)
    }

    fn texels(&self, image: &Image) -> Result<Arc<[u32]>, Missing> {
        let decode = || {
            let bytes = self.files.read(&image.path).map_err(|cause| cause.to_string());
            match bytes.and_then(|bytes| images::decode(&bytes, &mut images::PixelBudget::default())) {
                Ok(pixels) => Ok(pixels.pixels().map(|pixel| u32::from_le_bytes(pixel.0)).collect()),
                Err(cause) => Err(Missing {
                    message: format!("`{}` cannot be used as an image: {cause}", tail(&image.path)),
                    help: IMAGE_HELP.into(),
                }),
            }
        };
        self.texels.borrow_mut().entry(image.path.clone()).or_insert_with(decode).clone()
    }

    fn mesh(&self, written: &str, from: &Path) -> Result<MeshFile, Missing> {
        let path = self.resolve(written, from)?;
        self.meshes.borrow_mut().entry(path).or_insert_with_key(|path| self.read_mesh(written, path)).clone()
    }
}
