//! `include/ppart.h` is what cbindgen makes of the source. `UPDATE_HEADER=1` writes it again.

use std::{env, fs, path::Path};

#[test]
fn the_header_is_fresh() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
    let bindings =
        cbindgen::Builder::new().with_config(config).with_src(folder.join("src/lib.rs")).generate().unwrap();
    let (mut fresh, path) = (Vec::new(), folder.join("include/ppart.h"));
    bindings.write(&mut fresh);
    if env::var_os("UPDATE_HEADER").is_some() {
        fs::write(&path, &fresh).unwrap();
    }
    let (stored, fresh) = (fs::read_to_string(path).unwrap(), String::from_utf8(fresh).unwrap());
    assert!(
        stored.lines().eq(fresh.lines()),
        "the header is stale; run `UPDATE_HEADER=1 cargo test --test header`"
    );
}
