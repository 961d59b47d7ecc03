//! `ppartc fmt`: files, streams and exit status, and its agreement with `check`.

mod project;

use std::path::Path;

use ppart::Compiler;
use ppart_compiler::language::Function;
use ppart_syntax::{Dialect, Source, format};
use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};

use crate::project::{Project, Run, command_in};

const UNTIDY: &[u8] = b"x=t*2\n";
const TIDY: &[u8] = b"x = t * 2\n";

fn project(files: &[(&str, &[u8])]) -> Project {
    let project = Project::new(&[]);
    files.iter().for_each(|(path, bytes)| project.write(path, bytes));
    project
}

fn fmt(project: &Project, line: &str) -> Run {
    project.run(&format!("fmt {line}"))
}

fn pipe(line: &str, input: &[u8]) -> Run {
    Project::new(&[]).pipe(input, &format!("fmt {line}"))
}

#[test]
fn a_folder_is_walked_as_check_walks_it() {
    let passed_over = ["a.scn", ".hidden.ppart", "ignored.ppart", "notes.txt"];
    let mut files = passed_over.map(|path| (path, UNTIDY)).to_vec();
    files.extend([("deep/A.PPART", UNTIDY), ("b.ppart", TIDY), (".ignore", b"ignored.ppart")]);
    let project = project(&files);
    let run = fmt(&project, ". deep");
    assert_eq!((run.status, &*run.err), (0, "1 file changed, 1 already formatted, 0 left with errors\n"));
    assert_eq!((run.out, project.bytes("deep/A.PPART")), (vec![], TIDY.into()));
    assert_eq!(passed_over.map(|path| project.bytes(path)), [UNTIDY; 4]);
}

#[test]
fn a_scene_is_left_even_when_named() {
    let project = project(&[("a.SCN", UNTIDY)]);
    let run = fmt(&project, "a.SCN");
    assert!(run.err.contains("a.SCN is a Perro scene"), "{}", run.err);
    assert_eq!((run.status, project.bytes("a.SCN")), (0, UNTIDY.into()));
    assert_eq!(pipe("- --stdin-name a.scn", UNTIDY).out, UNTIDY);
}

#[test]
fn check_shows_a_diff_and_writes_nothing() {
    let project = project(&[("a.ppart", b"# a\nx=t*2"), ("b.ppart", TIDY)]);
    let run = fmt(&project, "a.ppart b.ppart --check");
    assert_eq!(
        String::from_utf8(run.out).unwrap(),
        "--- a.ppart\n+++ a.ppart\n@@ -1,2 +1,2 @@\n # a\n-x=t*2\n\\ No newline at end of file\n+x = t * 2\n"
    );
    assert_eq!((run.status, project.bytes("a.ppart")), (1, b"# a\nx=t*2".into()));
    assert_eq!(fmt(&project, "b.ppart --check").status, 0);
}

#[test]
fn a_file_with_errors_is_left_and_the_rest_are_formatted() {
    let project = project(&[("a.ppart", b"x=(t"), ("b.ppart", b"x=lfie"), ("c.ppart", UNTIDY)]);
    let run = fmt(&project, ".");
    assert!(run.err.contains("error[bad-bracket]") && run.err.contains("error[unknown-name]"), "{}", run.err);
    assert_eq!(run.status, 1);
    assert_eq!(
        ["a.ppart", "b.ppart", "c.ppart"].map(|path| project.bytes(path)),
        [b"x=(t", &b"x=lfie"[..], TIDY]
    );
}

#[test]
fn only_errors_in_its_own_text_stop_a_file() {
    let effect =
        |profile| format!("[A]\n[ParticleEmitter2D]\nprofile=\"{profile}\"\n[/ParticleEmitter2D]\n[/A]");
    let only_2d = b"origin=(1,2)+(1,2,3)";
    assert!(Compiler::new().check("flat.ppart", only_2d).error_count() > 0);
    let project = project(&[
        ("broken.ppart", b"x=lfie"),
        ("a.peffect", effect("broken.ppart").as_bytes()),
        ("b.peffect", effect("nowhere.ppart").as_bytes()),
        ("image.ppart", b"texture=\"nowhere.png\"\nframes=(2,1)\nframe=t"),
        ("flat.ppart", only_2d),
        ("warns.ppart", b"y=-t^2"),
    ]);
    let run = fmt(&project, "a.peffect b.peffect image.ppart flat.ppart warns.ppart");
    assert_eq!((run.status, &*run.err), (0, "5 files changed, 0 already formatted, 0 left with errors\n"));
}

#[test]
fn a_missing_comma_still_draws_its_warning_afterwards() {
    let project = project(&[("a.ppart", b"preset=ballistic\nforce=(0 -9.8, 0)")]);
    fmt(&project, "a.ppart").ends(0, "1 file changed");
    assert!(project.run("check a.ppart").text().contains("warning[missing-comma]"));
}

#[test]
fn standard_input_goes_to_standard_output() {
    for (line, input, status, output) in [
        ("-", &b"x=1#\xe9\x1b[0m\r\n"[..], 0, &b"x = 1 #\xe9\x1b[0m\r\n"[..]),
        ("-", TIDY, 0, TIDY),
        ("-", b"x=(", 1, b""),
        ("- --check", TIDY, 0, b""),
        ("- --check", UNTIDY, 1, b"--- <stdin>\n+++ <stdin>\n@@ -1 +1 @@\n-x=t*2\n+x = t * 2\n"),
        (
            "- --stdin-name a.peffect",
            b"[A][ParticleEmitter2D]profile={}[/ParticleEmitter2D][/A]",
            0,
            b"[A]\n    [ParticleEmitter2D]\n        profile = {}\n    [/ParticleEmitter2D]\n[/A]\n",
        ),
    ] {
        let run = pipe(line, input);
        assert_eq!((run.status, &*run.out), (status, output), "{line}: {}", run.err);
    }
}

#[test]
fn damaged_utf16_is_refused_by_name() {
    let run = pipe("-", b"\xff\xfe#\0\0\xd8");
    assert!(run.status == 1 && run.err.contains("not valid UTF-16"), "{}", run.err);
}

#[test]
fn wrong_usage_and_unreadable_paths_exit_with_2() {
    let project = project(&[("a.ppart", UNTIDY)]);
    for line in ["--check", "- a.ppart", "a.ppart --stdin-name b.ppart", "nowhere.scn"] {
        assert_eq!((fmt(&project, line).status, project.bytes("a.ppart")), (2, UNTIDY.into()), "{line}");
    }
    let run = fmt(&project, "nowhere.ppart a.ppart");
    assert!(run.err.contains("cannot read nowhere.ppart"), "{}", run.err);
    assert_eq!((run.status, project.bytes("a.ppart")), (2, TIDY.into()));
}

#[cfg(unix)]
#[test]
fn a_file_is_replaced_only_if_it_changes_and_keeps_its_mode_and_its_symlinks() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

    let project =
        project(&[("a.ppart", UNTIDY), ("tidy.ppart", TIDY), ("locked.ppart", UNTIDY), ("a.scn", UNTIDY)]);
    let path = |name: &str| project.0.path().join(name);
    std::fs::set_permissions(path("a.ppart"), PermissionsExt::from_mode(0o640)).unwrap();
    std::fs::set_permissions(path("locked.ppart"), PermissionsExt::from_mode(0o444)).unwrap();
    symlink("a.ppart", path("link.ppart")).unwrap();
    symlink("a.scn", path("scene.ppart")).unwrap();
    let inodes = || ["a.ppart", "tidy.ppart"].map(|name| path(name).metadata().unwrap().ino());
    let before = inodes();

    assert_eq!(fmt(&project, "link.ppart tidy.ppart scene.ppart").status, 0);
    assert!(path("link.ppart").is_symlink());
    assert_eq!([project.bytes("a.ppart"), project.bytes("a.scn")], [TIDY, UNTIDY]);
    assert_eq!(path("a.ppart").metadata().unwrap().mode() & 0o777, 0o640);
    assert!(inodes()[0] != before[0] && inodes()[1] == before[1]);

    let run = fmt(&project, "locked.ppart");
    assert!(run.err.contains("read-only"), "{}", run.err);
    assert_eq!((run.status, project.bytes("locked.ppart")), (2, UNTIDY.into()));
}

#[test]
fn the_examples_are_formatted() {
    let run =
        Run::of(command_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."), "fmt examples --check"), "");
    assert_eq!(run.status, 0, "run `ppartc fmt examples`\n{}{}", String::from_utf8_lossy(&run.out), run.err);
    assert!(run.err.starts_with("0 files would change"), "{}", run.err);
}

/// The formatter cannot see the compiler's table, so it has a list of its own.
#[test]
fn a_long_formula_stays_whole_just_when_perro_has_its_function() {
    for function in Function::ALL {
        let line = format!("x = {}({}t)\n", function.name(), "t + ".repeat(40));
        let is_whole = format(&Source::decode(line.as_bytes()), None).unwrap() == line;
        assert_eq!(is_whole, function.is_portable(), "{}", function.name());
    }
}

fn portable_entry() -> impl Strategy<Value = String> {
    let leaf = select(&["t", "life", "2.", ".5", "params [ 1 ]", "emitter_time", "- rand"][..])
        .prop_map(String::from);
    let formula = leaf.prop_recursive(6, 80, 3, |inner| {
        let operator = select(&["+", " -", "- ", "*", " / ", "^"][..]);
        prop_oneof![
            (inner.clone(), operator, inner.clone()).prop_map(|(left, op, right)| left + op + &right),
            (select(&["", "-", "sin", "abs "][..]), inner.clone())
                .prop_map(|(name, a)| format!("{name}( {a})")),
            [inner.clone(), inner.clone(), inner].prop_map(|[a, b, c]| format!("clamp({a},{b} ,{c})")),
        ]
    });
    let number = || "[-+]?0\\.[0-9]{1,60}(e-1)?";
    prop_oneof![
        3 => (select(&["x", "Y", "z"][..]), formula).prop_map(|(key, formula)| format!("{key}={formula}")),
        1 => [number(), number(), number()].prop_map(|parts| format!("force =( {} )", parts.join(","))),
        1 => number().prop_map(|number| format!("\tspin= {number}")),
        1 => Just(" # a note ".into()),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_portable_file_stays_portable(entries in vec(portable_entry(), 1..5), ending in "\r?\n") {
        let profile = entries.join(&ending);
        let effect = format!("[A][ParticleEmitter3D]profile={{{profile}{ending}}}[/ParticleEmitter3D][/A]");
        for (name, before, dialect) in [("a.ppart", profile, None), ("a.peffect", effect, Some(Dialect::Effect))] {
            let after = format(&Source::decode(before.as_bytes()), dialect).unwrap();
            for text in [before, after] {
                let report = Compiler::new().portable(true).check(name, &text);
                prop_assert_eq!(report.error_count(), 0, "{}\n{}", text, report);
            }
        }
    }
}
