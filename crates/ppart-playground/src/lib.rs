//! The WebAssembly module of the playground, a web page that edits and plays effects.
//!
//! The page runs it twice, each time in a worker that it can stop: once for [`Language`], which answers the editor,
//! and once for [`Stage`], which plays and draws. Values with fields cross as JSON, and `page/protocol.ts` has their types.
//!
//! A call that refuses its input throws a string, and the module can be used again. A panic throws an `Error`, and it cannot.

#[cfg(all(target_family = "wasm", not(target_feature = "simd128")))]
compile_error!(
    "build this with `npm run build`; if RUSTFLAGS is set, it must have `-C target-feature=+simd128`"
);

mod files;
mod language;
mod source;
mod stage;

pub use files::{gallery, gallery_file};
pub use language::Language;
use serde::Serialize;
pub use stage::Stage;
use wasm_bindgen::prelude::*;

/// Makes a panic throw its message, where it would otherwise be a bare trap.
#[wasm_bindgen(start)]
pub fn start() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("every key is a string")
}

fn from_json<T: serde::de::DeserializeOwned>(json: &str) -> Result<T, String> {
    serde_json::from_str(json).map_err(|error| error.to_string())
}
