//! Compiled files. These tests also run without the `compiler` feature.

mod checksum;
mod damaged;
mod frozen;
mod growth;
#[cfg(feature = "compiler")]
mod text;

use ppart::{Asset, Backend};

fn fixture(name: &str) -> String {
    format!("{}/../../fixtures/compiled/{name}", env!("CARGO_MANIFEST_DIR"))
}

fn refusal(bytes: &[u8]) -> String {
    Asset::from_compiled("a.ppartb", bytes, Backend::Vm).unwrap_err().to_string()
}

/// An asset after it has been written and read again, and the file.
fn round_trip(asset: &Asset) -> (Asset, Vec<u8>) {
    let elsewhere = fixture("../out/a.ppartb");
    let bytes = asset.to_compiled(&elsewhere).unwrap();
    (Asset::from_compiled(&elsewhere, &bytes, Backend::Auto).unwrap(), bytes)
}
