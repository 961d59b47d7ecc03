//! Takes any bytes through the compiler, away from the disk.

use std::{io, path::Path};

use ppart::{
    Asset, Backend, Compiler, Dimension, Error, Report,
    files::{FileKind, Files},
};

use crate::play;

/// Has a file at every path.
struct Everywhere;

impl Files for Everywhere {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let bytes: &[u8] = match FileKind::of(path) {
            Some(FileKind::Image) => include_bytes!("../../../examples/gallery/puff.png"),
            Some(FileKind::Mesh) => include_bytes!("../../../examples/gallery/rock.glb"),
            Some(FileKind::Effect) => include_bytes!("../../../examples/gallery/coins.peffect"),
            _ if path.ends_with("palette.ppart") => include_bytes!("../../../examples/gallery/palette.ppart"),
            _ if path.ends_with("broken.ppart") => b"sizee = (1",
            _ => include_bytes!("../../../examples/fountain.ppart"),
        };
        Ok(bytes.into())
    }
}

/// The extension of `name` says what kind of file it is.
pub fn compile(compiler: &Compiler, name: &str, bytes: &[u8]) -> Result<Asset, Error> {
    compiler.compile_from(&Everywhere, Path::new("/res").join(name), bytes)
}

/// Checks a file, prints its report, compiles it and plays it.
pub fn exercise(name: &str, bytes: &[u8]) {
    // The choices come from the length, so that an input stays a plain file that `ppartc` can be given.
    let dimension = if bytes.len() % 3 == 0 { Dimension::Two } else { Dimension::Three };
    let compiler = Compiler::new().backend(Backend::Vm).dimension(dimension).portable(bytes.len() % 11 == 0);
    let report = compiler.check_from(&Everywhere, Path::new("/res").join(name), bytes);
    assert_printable(&report);
    match compile(&compiler, name, bytes) {
        Ok(asset) => {
            assert_eq!(report.error_count(), 0, "it compiled despite\n{report}");
            play::start(&asset, play::settings(bytes.len() as u8)).map(play::forecast_and_play);
        }
        Err(Error::Invalid(errors)) => assert!(errors.error_count() > 0 && report.error_count() > 0),
        Err(other) => panic!("{other}"),
    }
}

fn assert_printable(report: &Report) {
    let printed = report.to_string();
    assert_eq!(printed.is_empty(), report.is_empty());
    assert!(
        !printed.contains(|letter: char| letter.is_control() && !matches!(letter, '\n' | '\t')),
        "{printed:?}"
    );
    for diagnostic in report.diagnostics() {
        let (start, end) =
            ((diagnostic.line, diagnostic.column), (diagnostic.end_line, diagnostic.end_column));
        assert!(start <= end && !diagnostic.message.is_empty(), "{diagnostic:?}");
    }
}
