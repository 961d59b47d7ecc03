//! What every command promises about the files that it writes.
#![cfg(unix)]

mod project;

use std::{
    fs,
    os::unix::fs::{PermissionsExt, symlink},
    process::Command,
};

use assert_cmd::cargo::cargo_bin;
use project::{Project, Run};

const UNTIDY: &str = "size=4\n";

/// Runs `ppartc` in a shell, after `setup` and with any redirections that `line` has.
fn in_shell(project: &Project, setup: &str, line: &str) -> Run {
    let mut shell = Command::new("sh");
    shell
        .current_dir(project.0.path())
        .args(["-c", &format!("{setup} exec \"$0\" {line}")])
        .arg(cargo_bin!("ppartc"));
    Run::of(shell, "")
}

/// Every file and folder, hidden ones too, with its bytes.
fn contents(project: &Project) -> Vec<(String, Vec<u8>)> {
    let entries = walkdir::WalkDir::new(project.0.path()).sort_by_file_name().into_iter().flatten();
    entries
        .map(|entry| (entry.path().display().to_string(), fs::read(entry.path()).unwrap_or_default()))
        .collect()
}

#[test]
fn a_link_is_followed_and_its_target_keeps_its_mode() {
    for (line, output) in [
        ("build a.ppart", "a.ppartb"),
        ("render a.ppart -o a.png", "a.png"),
        ("new sparks --force", "sparks.peffect"),
    ] {
        let project = Project::new(&[("a.ppart", UNTIDY), ("ship/target", "")]);
        fs::set_permissions(project.path("ship/target"), PermissionsExt::from_mode(0o640)).unwrap();
        symlink("ship/target", project.path(output)).unwrap();
        project.run(line).ends(0, "wrote");
        let target = project.path("ship/target").metadata().unwrap();
        assert!(project.path(output).is_symlink() && target.len() > 0, "{line}");
        assert_eq!(target.permissions().mode() & 0o777, 0o640, "{line}");
    }
}

#[test]
fn no_output_replaces_an_input_by_any_path() {
    let effect = "[A][ParticleEmitter3D]profile = \"a.ppart\"[/ParticleEmitter3D][/A]";
    let project = Project::new(&[("a.ppart", UNTIDY), ("a.peffect", effect)]);
    project.run("new smoke").ends(0, "wrote");
    project.run("build smoke.peffect").ends(0, "wrote");
    for (link, target) in
        [("image.png", "puff.png"), ("text.png", "a.ppart"), ("text.ppartb", "a.ppart"), ("here", ".")]
    {
        symlink(target, project.path(link)).unwrap();
    }
    let before = contents(&project);
    for line in [
        "render smoke.peffect -o puff.png",
        "render smoke.peffect -o image.png",
        "render smoke.peffect -o here/here/puff.png",
        "render smoke.ppartb -o puff.png",
        "render a.peffect -o text.png",
        "build a.peffect -o text.ppartb",
        "build smoke.ppartb",
    ] {
        project.run(line).ends(2, "which this run reads");
    }
    assert!(contents(&project) == before);
}

/// A limit on the size of files fails a write in the same way as a full disk.
#[test]
fn a_full_disk_leaves_every_file_as_it_was() {
    let long = format!("size: 4\n{}", "# a comment\n".repeat(1000));
    let project = Project::new(&[("fix/a.ppart", "size: 4\n"), ("fix/b.ppart", &long), ("a.png", "old")]);
    project.write("tidy/a.ppart", UNTIDY);
    project.write("tidy/b.ppart", long.replace(": ", "="));
    let before = contents(&project);
    for line in ["fmt tidy", "check fix --fix", "new smoke -o made/here", "render tidy/a.ppart -o a.png"] {
        in_shell(&project, "trap '' XFSZ; ulimit -f 2;", line).ends(2, "cannot write");
        assert!(contents(&project) == before, "{line}");
    }
}

#[test]
fn one_file_that_cannot_be_written_holds_back_the_others() {
    let project = Project::new(&[("a.ppart", UNTIDY), ("b.ppart", UNTIDY)]);
    fs::set_permissions(project.path("b.ppart"), PermissionsExt::from_mode(0o444)).unwrap();
    project.run("fmt .").ends(2, "b.ppart: it is read-only; no file was changed");
    assert_eq!(project.read("a.ppart"), UNTIDY);
}

#[cfg(target_os = "linux")]
#[test]
fn no_command_panics_when_its_output_cannot_be_written() {
    let project = Project::new(&[("a.ppart", "y=-t^2\n"), ("broken.ppart", "sise = 4\n")]);
    let printing = [
        "new",
        "explain",
        "check a.ppart",
        "check a.ppart --format json",
        "fmt a.ppart --check",
        "sample a.ppart --time 1",
        "sample a.ppart --time 1 --format csv",
        "sample a.ppart --time 1 --format json",
        "info a.ppart",
        "test a.ppart",
        "bench a.ppart --particles 10 --frames 1",
        "emit ir a.ppart",
        "completions bash",
    ];
    for line in printing {
        in_shell(&project, "", &format!("{line} > /dev/full")).ends(2, "cannot write to standard output");
    }
    for line in printing.into_iter().chain([
        "build a.ppart",
        "build broken.ppart",
        "render a.ppart -o a.png",
        "check gone",
    ]) {
        let status = in_shell(&project, "", &format!("{line} 2> /dev/full")).status;
        assert_eq!(status, project.run(line).status, "{line}");
    }
}
