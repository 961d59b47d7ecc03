//! Tells effects from profiles.

use std::{fs::File, io::Read, path::Path};

use ppart::files::FileKind;
use ppart_asset::compiled;
use ppart_syntax::Dialect;

/// More bytes than a compiled file's header has.
const HEADER_BYTES: u64 = 64;

/// Whether a file is an effect or a scene. A compiled file's header says, and any other file's extension.
pub fn is_effect(path: &Path) -> bool {
    if !FileKind::Compiled.matches(path) {
        return Dialect::of_file(path).is_some();
    }
    let mut header = Vec::new();
    let read = File::open(path).and_then(|file| file.take(HEADER_BYTES).read_to_end(&mut header));
    read.is_ok() && compiled::is_effect(&header)
}
