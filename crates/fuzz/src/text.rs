//! Takes any bytes through the compiler, away from the disk.

use std::path::Path;

use ppart::{Asset, Backend, Compiler, Dimension, Error, Report};

use crate::play;

/// Every name is answered, so that the compiler never goes on to the disk.
fn lookup(path: &Path) -> Option<Vec<u8>> {
    let bytes: &[u8] = match path.extension().and_then(|extension| extension.to_str()) {
        Some("png") => include_bytes!("../../../examples/gallery/puff.png"),
        _ if path.ends_with("broken.ppart") => b"sizee = (1",
        _ => include_bytes!("../../../examples/fountain.ppart"),
    };
    Some(bytes.into())
}

/// The extension of `name` says what kind of file it is.
pub fn compile(compiler: &Compiler, name: &str, bytes: &[u8]) -> Result<Asset, Error> {
    compiler.compile_with(&Path::new("/res").join(name), bytes, &lookup, false)
}

/// Checks a file, prints its report, compiles it and plays it.
pub fn exercise(name: &str, bytes: &[u8]) {
    // The choices come from the length, so that an input stays a plain file that `ppartc` can be given.
    let dimension = if bytes.len() % 3 == 0 { Dimension::Two } else { Dimension::Three };
    let compiler = Compiler::new().backend(Backend::Vm).dimension(dimension).portable(bytes.len() % 11 == 0);
    let report = compiler.check_with(&Path::new("/res").join(name), bytes, &lookup);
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
