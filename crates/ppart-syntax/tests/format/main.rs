//! The formatter: what it writes, what it never changes, and what it costs.

mod generated;
mod layout;
mod limits;
mod properties;
mod storage;

use ppart_syntax::{Code, Diagnostics, Dialect, Source, format};

const PROFILE: Option<Dialect> = None;
const EFFECT: Option<Dialect> = Some(Dialect::Effect);

fn codes(errors: Diagnostics) -> Vec<Code> {
    errors.into_sorted().iter().map(|error| error.code).collect()
}

fn formatted(text: &str, dialect: Option<Dialect>) -> Result<String, Vec<Code>> {
    format(&Source::decode(text.as_bytes()), dialect).map_err(codes)
}
