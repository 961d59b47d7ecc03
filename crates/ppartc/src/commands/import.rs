//! `ppartc import`

use std::{
    cell::RefCell,
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use ppart_files::Transaction;
use ppart_import::{Anchor, Request};
use ppart_syntax::MAX_FILE_BYTES;

use crate::{
    Status,
    output::{commit_new, replace_if},
};

const MAX_SPRITE_BYTES: u64 = 16 << 20;

#[derive(clap::Args)]
pub struct Args {
    /// A particle configuration, or an ability with a `particles_sequence`
    #[arg(value_name = "FILE.json")]
    file: PathBuf,
    /// The folder to write the effect and its profiles into
    #[arg(short, long, value_name = "DIR", default_value = ".")]
    output: PathBuf,
    /// Where caster, targets, allies or non_targets is on that engine's screen [default: caster=180,110 targets=60,90]
    #[arg(long, value_name = "NAME=X,Y", value_parser = anchor)]
    anchor: Vec<(Anchor, [f64; 2])>,
    /// The folder with the sprites' PNG files and atlases [default: that of FILE.json]
    #[arg(long, value_name = "DIR")]
    sprites: Option<PathBuf>,
    /// Replace files that are there already
    #[arg(long)]
    force: bool,
}

fn anchor(text: &str) -> Result<(Anchor, [f64; 2]), String> {
    let number = |text: &str| text.trim().parse::<f64>().ok().filter(|number| number.abs() <= 1e9);
    let split = |(name, place): (&str, &str)| {
        let (x, y) = place.split_once(',')?;
        Some((Anchor::named(name.trim()), [number(x)?, number(y)?]))
    };
    match text.split_once('=').and_then(split) {
        Some((Some(anchor), place)) => Ok((anchor, place)),
        Some((None, _)) => Err(format!("the anchors are {}", Anchor::ALL.map(Anchor::name).join(", "))),
        None => Err("write a name and two numbers, as in caster=180,110".into()),
    }
}

pub fn run(args: &Args) -> Result<Status> {
    let shown = args.file.display();
    let json =
        read_past(&args.file, MAX_FILE_BYTES as u64).with_context(|| format!("cannot read {shown}"))?;
    let stem = args.file.file_stem().unwrap_or_default().to_string_lossy();
    if let Some(folder) = &args.sprites {
        ensure!(folder.is_dir(), "cannot read the sprites: {} is not a folder", folder.display());
    }
    let folder = args.sprites.as_deref().or(args.file.parent()).unwrap_or(Path::new(""));
    let inputs = RefCell::new(vec![args.file.clone()]);
    let sprites = &|name: &str| {
        let path = folder.join(name);
        read_sprite(&path).inspect(|_| inputs.borrow_mut().push(path))
    };
    let imported =
        match ppart_import::import(&Request { json: &json, stem: &stem, anchors: &args.anchor, sprites }) {
            Ok(imported) => imported,
            Err(error) => {
                eprintln!("{shown}:{error}");
                return Ok(Status::AssetErrors);
            }
        };

    let output = args.output.strip_prefix(".").unwrap_or(&args.output);
    let mut files = Transaction::default();
    files.protect(inputs.take());
    for image in imported.images {
        files.add_shared(output.join(image.name), image.contents, replace_if(args.force));
    }
    // The effect is the first text. It is written last, so that it is never there without what it names.
    for text in imported.texts.into_iter().rev() {
        files.add(output.join(text.name), text.contents, replace_if(args.force));
    }
    imported.remarks.iter().for_each(|remark| eprintln!("{shown}:{remark}"));
    commit_new(&files)?;
    Ok(Status::Fine)
}

/// Reads one byte past a limit at most, which is enough to refuse a file of any size.
fn read_past(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(limit + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn read_sprite(path: &Path) -> io::Result<Vec<u8>> {
    match fs::metadata(path)? {
        // Reading a pipe could take for ever.
        found if !found.is_file() => Err(io::Error::other("it is not a file")),
        found if found.len() > MAX_SPRITE_BYTES => Err(io::Error::other("it is over the limit of 16 MiB")),
        _ => fs::read(path),
    }
}
