//! Finds and reads the files that a profile or an effect names.

use std::{
    cell::{Cell, RefCell},
    collections::HashMap,
    fs::File,
    io::{self, BufReader, Cursor, Read},
    path::{self, Path, PathBuf},
};

use ppart_asset::{Look, images};
use ppart_compiler::{
    Image, Missing, closest,
    effect::{Files, ProfileText},
};
use ppart_syntax::{Code, Diagnostics, Help, MAX_DIAGNOSTICS, MAX_FILE_BYTES, Safety, Span, excerpt};

use crate::drawable::ImageCheck;

const IMAGE_HELP: &str = "export it again as a PNG, of at most 4096 by 4096 pixels";

/// The images that one file names, by the path that it writes.
type Images = HashMap<String, Image>;

/// Is told of each file that another names, whether or not it exists. It may give text to use in place of the disk's.
pub(crate) type Lookup<'a> = &'a dyn Fn(&Path) -> Option<Vec<u8>>;

/// The file system, for one compilation.
pub(crate) struct Disk<'a> {
    /// What `res://` means, if that has been said.
    root: Option<&'a Path>,
    found: RefCell<HashMap<PathBuf, Images>>,
    /// The profiles and scenes that have been read.
    texts: RefCell<Vec<PathBuf>>,
    /// How many files were not there. Each search for a likely name lists a folder, so only the first get one.
    misses: Cell<usize>,
    pub lookup: Lookup<'a>,
    /// Whether a file that `lookup` does not give may come from the disk.
    pub is_readable: bool,
    /// With this, images are decoded whole. Without it, only their headers are read.
    pub image_check: Option<RefCell<ImageCheck>>,
}

/// Reads one byte past the limit at most, which is enough for the parser to refuse a file of any size.
pub(crate) fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(4096);
    File::open(path)?.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

impl<'a> Disk<'a> {
    pub fn new(root: Option<&'a Path>) -> Self {
        Self {
            root,
            found: RefCell::default(),
            texts: RefCell::default(),
            misses: Cell::new(0),
            lookup: &|_| None,
            is_readable: true,
            image_check: None,
        }
    }

    /// The profiles and scenes that have been read.
    pub fn texts(&self) -> Vec<PathBuf> {
        self.texts.borrow().clone()
    }

    /// If images are being checked, reports the first look that a renderer would refuse. No one line is at fault.
    pub fn check_looks<'l>(&self, looks: impl IntoIterator<Item = &'l Look>, out: &mut Diagnostics) {
        let Some(check) = &self.image_check else { return };
        if let Err((image, cause)) = looks.into_iter().try_for_each(|look| check.borrow_mut().look(look)) {
            let message = format!("`{}` cannot be drawn: {cause}", tail(image));
            out.report(
                Code::MissingFile,
                Span::default(),
                message,
                "put the images back as they were, or use fewer or smaller ones",
            );
        }
    }

    /// Finds a plain file, with any text that stands in for it. Reading a pipe or a device could take for ever.
    fn find(&self, written: &str, from: &Path) -> Result<(PathBuf, Option<Vec<u8>>), Missing> {
        let (shown, portable) = (excerpt(written), written.replace('\\', "/"));
        let path = match portable.strip_prefix("res://") {
            None => from.parent().unwrap_or(from).join(&portable),
            Some(inside) => {
                self.res_folder(from).map(|folder| folder.join(inside)).ok_or_else(|| Missing {
                    message: format!("cannot find `{shown}`, because this file is not inside a `res` folder"),
                    help: "say what `res://` means with `--root`, or write a path relative to this file"
                        .into(),
                })?
            }
        };
        let unsaved = (self.lookup)(&path);
        if unsaved.is_some() || self.is_readable && path.is_file() {
            return Ok((path, unsaved));
        }
        self.misses.update(|misses| misses + 1);
        let may_search = self.is_readable && self.misses.get() <= MAX_DIAGNOSTICS;
        let help = match may_search.then(|| similar_file(&path)).flatten() {
            Some(name) => {
                let folder = &written[..written.rfind(['/', '\\']).map_or(0, |slash| slash + 1)];
                Help::did_you_mean(&name).replacing(Safety::Guess, format!("\"{folder}{name}\""))
            }
            None => format!("there is no file at `{}`; {}", tail(&path), advice(written)).into(),
        };
        Err(Missing { message: format!("cannot find `{shown}`"), help })
    }

    fn res_folder(&self, from: &Path) -> Option<PathBuf> {
        let nearest =
            |file: &Path| file.ancestors().skip(1).find(|folder| folder.ends_with("res")).map(PathBuf::from);
        self.root
            .map(PathBuf::from)
            .or_else(|| nearest(from))
            .or_else(|| nearest(&path::absolute(from).ok()?))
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
fn similar_file(path: &Path) -> Option<String> {
    const MOST_ENTRIES: usize = 500;
    let entries = path::absolute(path)
        .ok()?
        .parent()?
        .read_dir()
        .ok()?
        .take(MOST_ENTRIES)
        .flatten()
        .map(|entry| entry.path());
    // Only stems are compared, because a long extension that they share would make any two names look alike.
    let is_alike = |other: &PathBuf| {
        path.extension()
            .is_none_or(|wanted| other.extension().is_some_and(|found| found.eq_ignore_ascii_case(wanted)))
    };
    let mut files: Vec<PathBuf> = entries.filter(is_alike).collect();
    files.sort();
    let stem =
        closest(path.file_stem()?.to_str()?, files.iter().filter_map(|file| file.file_stem()?.to_str()))?;
    let file =
        files.iter().find(|file| file.file_stem().is_some_and(|found| found == stem) && file.is_file())?;
    Some(file.file_name()?.to_str()?.into())
}

/// The end of a path, fit to stand in a message.
fn tail(path: &Path) -> String {
    const LONGEST: usize = 160;
    let text = path.to_string_lossy().replace(char::is_control, " ");
    let start = text.ceil_char_boundary(text.len().saturating_sub(LONGEST));
    format!("{}{}", if start > 0 { "…" } else { "" }, &text[start..])
}

impl Files for Disk<'_> {
    fn profile(&self, written: &str, from: &Path) -> Result<ProfileText, Missing> {
        let (path, unsaved) = self.find(written, from)?;
        match unsaved.map_or_else(|| read(&path), Ok) {
            Ok(bytes) => {
                self.texts.borrow_mut().push(path.clone());
                Ok(ProfileText { path, bytes })
            }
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
        let (path, given) = self.find(written, from)?;
        let size = match (&self.image_check, given) {
            (Some(check), given) => check.borrow_mut().image(&path, given.as_deref()),
            (None, Some(bytes)) => images::size(Cursor::new(bytes)),
            (None, None) => File::open(&path)
                .map_err(|cause| cause.to_string())
                .and_then(|file| images::size(BufReader::new(file))),
        };
        let size = size.map_err(|cause| Missing {
            message: format!("`{}` cannot be used as an image: {cause}", excerpt(written)),
            help: IMAGE_HELP.into(),
        })?;
        let image = Image { path, size };
        self.found.borrow_mut().entry(from.into()).or_default().insert(written.into(), image.clone());
        Ok(image)
    }
}
