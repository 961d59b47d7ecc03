//! Which files a command finds in a folder.

mod project;

use project::Project;

const BROKEN: &str = "sise = 4\n";

/// The files that `check` finds fault with.
fn found(project: &Project, paths: &str) -> Vec<String> {
    let run = project.run(&format!("check {paths} --format json"));
    assert!(run.status < 2, "{}", run.err);
    run.json()
        .as_array()
        .unwrap()
        .iter()
        .map(|found| found["file"].as_str().unwrap().replace('\\', "/"))
        .collect()
}

#[cfg(unix)]
#[test]
fn linked_folders_are_searched_once_and_circles_end() {
    use std::os::unix::fs::symlink;

    let project = Project::new(&[
        ("assets/real/a.ppart", BROKEN),
        ("assets/.ppartignore", "draft*\n"),
        ("elsewhere/b.ppart", BROKEN),
        ("elsewhere/draft.ppart", BROKEN),
        ("outside.ppart", BROKEN),
    ]);
    for (link, target) in [
        ("assets/alias", "real"),
        ("assets/more", "../elsewhere"),
        ("assets/more_again", "../elsewhere"),
        ("assets/up", ".."),
        ("assets/itself", "itself"),
        ("elsewhere/back", "../assets"),
    ] {
        symlink(target, project.path(link)).unwrap();
    }
    // Followed blindly, these are 2^40 paths.
    for level in 0..40 {
        project.write(&format!("maze/{level}/.keep"), "");
        for side in ["left", "right"] {
            symlink(format!("../{}", level + 1), project.path(&format!("maze/{level}/{side}"))).unwrap();
        }
    }
    assert_eq!(found(&project, "assets"), ["assets/more/b.ppart", "assets/real/a.ppart"]);
    project.write("maze/30/deep.ppart", BROKEN);
    assert_eq!(found(&project, "maze/0").len(), 1);
}

#[test]
fn a_ppartignore_may_be_saved_in_any_way_that_a_profile_may() {
    let project =
        Project::new(&[("in/old/a.ppart", BROKEN), ("in/é.ppart", BROKEN), ("in/kept.ppart", BROKEN)]);
    let text = "old/\r\né.ppart\r\n";
    let utf16 =
        |to_bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(to_bytes).collect();
    let forms: [Vec<u8>; 5] = [
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        format!("\u{feff}{text}").into(),
        text.replace('\n', "").into(),
        [b"# caf\xe9\n", text.as_bytes()].concat(),
    ];
    for bytes in forms {
        project.write(".ppartignore", &bytes);
        assert_eq!(found(&project, "in"), ["in/kept.ppart"], "{bytes:?}");
    }
    project.write(".ppartignore", b"old/\n\xe9.ppart\n");
    project.run("check in").ends(2, ".ppartignore:2: this line is not UTF-8");
}

#[test]
fn a_ppartignore_can_bring_back_what_another_file_leaves_out() {
    let project = Project::new(&[
        (".ignore", "made/\ntemp*\n"),
        (".ppartignore", "!made/\n"),
        ("made/a.ppart", BROKEN),
        ("made/temp.ppart", BROKEN),
    ]);
    assert_eq!(found(&project, "."), ["./made/a.ppart"]);
}
