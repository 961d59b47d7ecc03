//! Files that earlier releases wrote, which are never to be made again, play as they did.
//!
//! `UPDATE_PINS=1` writes their checksums again, for a change to the simulation that is meant to move particles.

use std::{env, fs};

use ppart::Asset;

use crate::{checksum, fixture};

/// The path of each from `fixtures/compiled`.
pub fn names() -> Vec<String> {
    let mut names = Vec::new();
    for folder in ["", "v1/"] {
        let files = fs::read_dir(fixture(folder)).unwrap().map(|entry| entry.unwrap().file_name());
        names.extend(files.map(|file| format!("{folder}{}", file.display())));
    }
    names.retain(|name| name.ends_with(".ppartb"));
    names.sort();
    names
}

#[test]
fn each_plays_as_it_did() {
    let line = |name: &String| {
        let asset = Asset::load(fixture(name)).unwrap();
        format!("{name} {:016x}\n", checksum::of(&asset).unwrap())
    };
    let fresh: String = names().iter().map(line).collect();
    if env::var_os("UPDATE_PINS").is_some() {
        return fs::write(fixture("pins.txt"), fresh).unwrap();
    }
    let stored = fs::read_to_string(fixture("pins.txt")).unwrap();
    let differing: Vec<_> = stored.lines().zip(fresh.lines()).filter(|(old, new)| old != new).collect();
    assert_eq!(differing, []);
    assert_eq!(stored.lines().count(), fresh.lines().count());
}
