//! Tests assets against their snapshots with no file system, so that `.ci/portability` can run it on any target.
//!
//! It is given a JSON array of a backend's name and an object with the bytes of each file. It answers with the instruction
//! set, and then a line for each asset. Snapshots are rounded, so that line also has a checksum of the very bits.

#[cfg(target_family = "wasm")]
mod wasm;

use std::{
    collections::BTreeMap,
    io,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use ppart::{
    Backend, Compiler, Playing,
    files::{FileKind, normalize_path},
};
use ppart_snapshot::{Setup, Snapshot, Subject};

struct Files(BTreeMap<PathBuf, Vec<u8>>);

impl Files {
    fn read(&self, path: &Path) -> Option<Vec<u8>> {
        self.0.get(&normalize_path(path)).cloned()
    }

    /// A compiled file has no snapshot, and only gets its checksum.
    fn test(&self, path: &Path, backend: Backend) -> Result<u32> {
        let snapshot = path.with_added_extension("psnap");
        let stored = self.read(&snapshot).map(|bytes| Snapshot::parse(&snapshot, &bytes)).transpose()?;
        let setup = Setup::from_words(stored.iter().flat_map(|stored| &stored.flags))?;
        let compiler = Compiler::new().backend(backend).dimension(setup.dimension());
        let read = |path: &Path| self.read(path).ok_or(io::ErrorKind::NotFound.into());
        let subject =
            Subject::load(&compiler, path, &self.0[path], &setup, &read)?.context("it has no emitters")?;
        if let Some(stored) = stored {
            let changes = subject.compare(&stored, 0.0)?.lines;
            ensure!(changes.is_empty(), "{}", changes.join("\n"));
        }
        checksum(subject.playing())
    }
}

/// Of every number that a renderer gets, over two seconds in which the asset moves and turns.
fn checksum(mut playing: Playing) -> Result<u32> {
    let mut hasher = crc32fast::Hasher::new();
    playing.restart();
    for frame in 0..40_u8 {
        playing.move_to(ppart::Transform::new_2d(
            ppart::glam::Vec2::splat(f32::from(frame) * 0.03),
            f32::from(frame) * 0.02,
        ))?;
        playing.advance(0.05)?;
        for (_, emitter) in playing.emitters() {
            // JSON spells each `f32` exactly.
            hasher.update(&serde_json::to_vec(&(
                emitter.instances(),
                emitter.trails(),
                emitter.velocities(),
                emitter.frame().channels.extras,
                emitter.frame().channels.along,
            ))?);
        }
    }
    Ok(hasher.finalize())
}

fn answer(request: &[u8]) -> Result<String> {
    let (backend, files): (Backend, _) = serde_json::from_slice(request)?;
    let (files, probe) = (Files(files), Compiler::new().backend(backend).compile("probe", "")?);
    let mut lines = vec![format!("{} {}", probe.backend(), probe.instruction_set())];
    let is_asset = |path: &&PathBuf| {
        FileKind::of(path).is_some_and(|kind| kind.is_source() || kind == FileKind::Compiled)
    };
    for path in files.0.keys().filter(is_asset) {
        let checksum = files.test(path, backend).with_context(|| path.display().to_string())?;
        lines.push(format!("{checksum:08x} {}", path.display()));
    }
    Ok(lines.join("\n"))
}

fn main() -> Result<()> {
    println!("{}", answer(io::read_to_string(io::stdin())?.as_bytes())?);
    Ok(())
}
