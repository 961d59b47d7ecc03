//! Writes the JavaScript and the TypeScript declarations that a web page needs to call a WebAssembly module.
//!
//! It stands in for the `wasm-bindgen` command, whose version must be the very one that the module was built with.
//! Here the workspace's lock file sees to that, and there is nothing to install.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [module, folder] = &arguments[..] else {
        bail!("usage: ppart-playground-bindgen MODULE.wasm FOLDER")
    };
    Bindgen::new().input_path(module).web(true)?.typescript(true).remove_name_section(true).generate(folder)
}
