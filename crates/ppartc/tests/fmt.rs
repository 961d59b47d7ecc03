//! `ppartc fmt`: files, streams and exit status, and its agreement with `check`.

use std::{fs, path::Path};

use assert_cmd::{Command, cargo::cargo_bin};
use ppart::Compiler;
use ppart_compiler::language::Function;
use ppart_syntax::{Dialect, Source, format};
use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};
use tempfile::TempDir;

const UNTIDY: &[u8] = b"x=t*2\n";
const TIDY: &[u8] = b"x = t * 2\n";

struct Project(TempDir);

struct Run {
    status: i32,
    out: Vec<u8>,
    err: String,
}

impl Project {
    fn new(files: &[(&str, &[u8])]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (path, bytes) in files {
            let path = folder.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, bytes).unwrap();
        }
        Self(folder)
    }

    fn run(&self, line: &str) -> Run {
        fmt(self.0.path(), line, b"")
    }

    fn read(&self, path: &str) -> Vec<u8> {
        fs::read(self.0.path().join(path)).unwrap()
    }
}

fn fmt(folder: &Path, line: &str, input: &[u8]) -> Run {
    let mut command = Command::new(cargo_bin!("ppartc"));
    command.current_dir(folder).env_remove("CLICOLOR_FORCE").arg("fmt").args(line.split(' '));
    let output = command.write_stdin(input).output().unwrap();
    Run {
        status: output.status.code().unwrap(),
        out: output.stdout,
        err: String::from_utf8(output.stderr).unwrap(),
    }
}

fn pipe(line: &str, input: &[u8]) -> Run {
    fmt(Project::new(&[]).0.path(), line, input)
}

#[test]
fn a_folder_is_walked_as_check_walks_it() {
    let passed_over = ["a.scn", ".hidden.ppart", "ignored.ppart", "notes.txt"];
    let mut files = passed_over.map(|path| (path, UNTIDY)).to_vec();
    files.extend([("deep/A.PPART", UNTIDY), ("b.ppart", TIDY), (".ignore", b"ignored.ppart")]);
    let project = Project::new(&files);
    let run = project.run(". deep");
    assert_eq!((run.status, &*run.err), (0, "1 file changed, 1 already formatted, 0 left with errors\n"));
    assert_eq!((run.out, project.read("deep/A.PPART")), (vec![], TIDY.into()));
    assert_eq!(passed_over.map(|path| project.read(path)), [UNTIDY; 4]);
}

#[test]
fn a_scene_is_left_even_when_named() {
    let project = Project::new(&[("a.SCN", UNTIDY)]);
    let run = project.run("a.SCN");
    assert!(run.err.contains("a.SCN is a Perro scene"), "{}", run.err);
    assert_eq!((run.status, project.read("a.SCN")), (0, UNTIDY.into()));
    assert_eq!(pipe("- --stdin-name a.scn", UNTIDY).out, UNTIDY);
}

#[test]
fn check_shows_a_diff_and_writes_nothing() {
    let project = Project::new(&[("a.ppart", b"# a\nx=t*2"), ("b.ppart", TIDY)]);
    let run = project.run("a.ppart b.ppart --check");
    assert_eq!(
        String::from_utf8(run.out).unwrap(),
        "--- a.ppart\n+++ a.ppart\n@@ -1,2 +1,2 @@\n # a\n-x=t*2\n\\ No newline at end of file\n+x = t * 2\n"
    );
    assert_eq!((run.status, project.read("a.ppart")), (1, b"# a\nx=t*2".into()));
    assert_eq!(project.run("b.ppart --check").status, 0);
}

#[test]
fn a_file_with_errors_is_left_and_the_rest_are_formatted() {
    let project = Project::new(&[("a.ppart", b"x=(t"), ("b.ppart", b"x=lfie"), ("c.ppart", UNTIDY)]);
    let run = project.run(".");
    assert!(run.err.contains("error[bad-bracket]") && run.err.contains("error[unknown-name]"), "{}", run.err);
    assert_eq!(run.status, 1);
    assert_eq!(
        ["a.ppart", "b.ppart", "c.ppart"].map(|path| project.read(path)),
        [b"x=(t", &b"x=lfie"[..], TIDY]
    );
}

#[test]
fn only_errors_in_its_own_text_stop_a_file() {
    let effect =
        |profile| format!("[A]\n[ParticleEmitter2D]\nprofile=\"{profile}\"\n[/ParticleEmitter2D]\n[/A]");
    let only_2d = b"origin=(1,2)+(1,2,3)";
    assert!(Compiler::new().check("flat.ppart", only_2d).error_count() > 0);
    let project = Project::new(&[
        ("broken.ppart", b"x=lfie"),
        ("a.peffect", effect("broken.ppart").as_bytes()),
        ("b.peffect", effect("nowhere.ppart").as_bytes()),
        ("image.ppart", b"texture=\"nowhere.png\"\nframes=(2,1)\nframe=t"),
        ("flat.ppart", only_2d),
        ("warns.ppart", b"y=-t^2"),
    ]);
    let run = project.run("a.peffect b.peffect image.ppart flat.ppart warns.ppart");
    assert_eq!((run.status, &*run.err), (0, "5 files changed, 0 already formatted, 0 left with errors\n"));
}

#[test]
fn a_warning_that_the_layout_would_silence_is_shown() {
    let run = pipe("-", b"force = (0 -9.8, 0)");
    assert!(run.err.contains("warning[missing-comma]") && run.err.contains("<stdin>:1:10"), "{}", run.err);
    assert_eq!((run.status, run.out), (0, b"force = (0 - 9.8, 0)\n".into()));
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
    let project = Project::new(&[("a.ppart", UNTIDY)]);
    for line in ["--check", "- a.ppart", "a.ppart --stdin-name b.ppart", "nowhere.scn"] {
        assert_eq!((project.run(line).status, project.read("a.ppart")), (2, UNTIDY.into()), "{line}");
    }
    let run = project.run("nowhere.ppart a.ppart");
    assert!(run.err.contains("cannot read nowhere.ppart"), "{}", run.err);
    assert_eq!((run.status, project.read("a.ppart")), (2, TIDY.into()));
}

#[cfg(unix)]
#[test]
fn a_file_is_replaced_only_if_it_changes_and_keeps_its_mode_and_its_symlinks() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};

    let project = Project::new(&[
        ("a.ppart", UNTIDY),
        ("tidy.ppart", TIDY),
        ("locked.ppart", UNTIDY),
        ("a.scn", UNTIDY),
    ]);
    let path = |name: &str| project.0.path().join(name);
    fs::set_permissions(path("a.ppart"), PermissionsExt::from_mode(0o640)).unwrap();
    fs::set_permissions(path("locked.ppart"), PermissionsExt::from_mode(0o444)).unwrap();
    symlink("a.ppart", path("link.ppart")).unwrap();
    symlink("a.scn", path("scene.ppart")).unwrap();
    let inodes = || ["a.ppart", "tidy.ppart"].map(|name| path(name).metadata().unwrap().ino());
    let before = inodes();

    assert_eq!(project.run("link.ppart tidy.ppart scene.ppart").status, 0);
    assert!(path("link.ppart").is_symlink());
    assert_eq!([project.read("a.ppart"), project.read("a.scn")], [TIDY, UNTIDY]);
    assert_eq!(path("a.ppart").metadata().unwrap().mode() & 0o777, 0o640);
    assert!(inodes()[0] != before[0] && inodes()[1] == before[1]);

    let run = project.run("locked.ppart");
    assert!(run.err.contains("read-only"), "{}", run.err);
    assert_eq!((run.status, project.read("locked.ppart")), (2, UNTIDY.into()));
}

#[test]
fn the_examples_are_formatted() {
    let run = fmt(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."), "examples --check", b"");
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
