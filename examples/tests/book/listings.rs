//! Every profile and effect in the README and the book is clean.

use std::fs;

use ppart::{Compiler, Dimension};
use ppart_gallery::GALLERY;

#[test]
fn each_listing_checks_without_a_warning() {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in GALLERY.iter().flat_map(|entry| entry.files()) {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    let mut checked = 0;
    let book = fs::read_dir("../book/src").unwrap().map(|page| page.unwrap().path());
    for page in book.filter(|page| page.is_file()).chain(["../README.md".into()]) {
        for block in fs::read_to_string(&page).unwrap().split("```").skip(1).step_by(2) {
            let (language, text) = block.split_once('\n').unwrap();
            // A page's latest profile is the `star.ppart` that the tutorial's effects name.
            let (name, dimension) = match language.trim() {
                "ppart" => ("star.ppart", Dimension::Three),
                "ppart,2d" => ("star.ppart", Dimension::Two),
                "peffect" => ("listing.peffect", Dimension::Three),
                _ => continue,
            };
            fs::write(folder.path().join(name), text).unwrap();
            let report = Compiler::new().dimension(dimension).check_file(folder.path().join(name)).unwrap();
            assert!(report.is_empty(), "{}:\n{report}", page.display());
            checked += 1;
        }
    }
    assert!(checked > 10);
}
