//! `ppartc check` and `ppartc explain` as CI and editors use them.

mod project;

use std::{
    fs,
    io::{BufRead, BufReader},
    process::{Child, Stdio},
    sync::mpsc::{self, Receiver},
    thread,
    time::Duration,
};

use serde_json::json;

use crate::project::Project;

fn emitter(name: &str, entries: &str) -> String {
    format!("[{name}]\n[ParticleEmitter3D]\n{entries}\n[/ParticleEmitter3D]\n[/{name}]\n")
}

#[test]
fn fix_settles_and_guesses_only_when_asked() {
    let project =
        Project::new(&[("a.ppart", "lifetime_min: \"0,5\";\nx = lfie ** 2\n"), ("b.ppart", "x = t")]);
    let modified = || fs::metadata(project.path("b.ppart")).unwrap().modified().unwrap();
    let before = modified();
    project.run("check .").ends(1, "--fix would mend 5, and with --unsafe-fixes guess at 1 more");
    project.run("check . --fix").ends(1, "fixed 5 mistakes in 1 file\nchecked 2 files: 1 error");
    assert_eq!(project.read("a.ppart"), "lifetime_min = 0.5\nx = lfie ^ 2\n");
    project.run("check . --fix --unsafe-fixes").ends(0, "fixed 1 mistake in");
    assert_eq!(project.read("a.ppart"), "lifetime_min = 0.5\nx = life ^ 2\n");
    assert!(!project.run("check . --fix").err.contains("fixed") && modified() == before);
}

#[test]
fn fix_goes_past_the_hundred_that_are_shown() {
    let lines = |suffix| (0..250).map(|line| format!("let a{line} = 1.5{suffix}\n")).collect::<String>();
    let project = Project::new(&[("a.ppart", &lines("f"))]);
    project.run("check a.ppart --fix").ends(0, "fixed 250 mistakes");
    assert_eq!(project.read("a.ppart"), lines(""));
}

#[test]
fn fix_keeps_every_other_byte() {
    let encodings: [fn(&str) -> Vec<u8>; 4] = [
        |text| format!("\u{feff}# 🔥\r\n{text}").into(),
        |text| {
            [b"# \xe2\x82 \xef\xbf\xbd\xff\r\n".to_vec(), text.chars().map(|latin| latin as u8).collect()]
                .concat()
        },
        |text| format!("\u{feff}# 🔥\r\n{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| {
            [0xfeff, 35, 0xd800, 13, 10]
                .into_iter()
                .chain(text.encode_utf16())
                .flat_map(u16::to_be_bytes)
                .collect()
        },
    ];
    for encode in encodings {
        let project = Project::new(&[]);
        project.write("a.ppart", encode("# café\r\nforce = [0, # é\r\n 1]\r\nsize = 2f; spin = 1 # é"));
        project.run("check a.ppart --fix").ends(0, "fixed 3 mistakes");
        let fixed = encode("# café\r\nforce = (0, # é\r\n 1)\r\nsize = 2\r\nspin = 1 # é");
        assert_eq!(fs::read(project.path("a.ppart")).unwrap(), fixed);
    }
}

#[test]
fn a_fix_that_would_lose_a_byte_is_not_offered() {
    let text = b"size = 5 # caf\xe9\n";
    let run = Project::new(&[]).pipe(text, "check - --portable --fix");
    assert!(run.out == text && run.status == 1 && !run.err.contains("--fix"), "{}", run.err);
}

#[test]
fn fix_follows_an_effect_to_the_profiles_that_are_its_to_change() {
    let effect = emitter("A", "profile = a.ppart") + &emitter("B", "profile = \"../vendor/b.ppart\"");
    let scene = emitter("A", "profile = {}\nspawn_rate = 2f");
    let project = Project::new(&[
        ("fx/e.peffect", &effect),
        ("fx/a.ppart", "size: 4"),
        ("fx/s.scn", &scene),
        ("fx/locked.ppart", "size: 4"),
        ("vendor/b.ppart", "size: 4"),
    ]);
    let mut permissions = fs::metadata(project.path("fx/locked.ppart")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(project.path("fx/locked.ppart"), permissions).unwrap();
    let run = project.run("check fx --fix");
    for says in [
        "in 2 files",
        "s.scn: it is a Perro scene",
        "locked.ppart: it is read-only",
        "b.ppart: an effect names it",
    ] {
        run.ends(1, says);
    }
    assert!(project.read("fx/e.peffect").contains("\"a.ppart\""));
    let files = ["fx/a.ppart", "fx/s.scn", "fx/locked.ppart", "vendor/b.ppart"];
    assert_eq!(files.map(|path| project.read(path)), ["size = 4", &scene, "size: 4", "size: 4"]);
}

#[cfg(unix)]
#[test]
fn fix_keeps_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let project = Project::new(&[("real.ppart", "size: 4")]);
    fs::set_permissions(project.path("real.ppart"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real.ppart", project.path("link.ppart")).unwrap();
    project.run("check link.ppart --fix").ends(0, "fixed 1");
    assert!(project.path("link.ppart").is_symlink() && project.read("real.ppart") == "size = 4");
    assert_eq!(fs::metadata(project.path("real.ppart")).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_misspelt_path_is_mended_in_place() {
    let project =
        Project::new(&[("e.peffect", &emitter("A", "profile = \"fx/smoek.ppart\"")), ("fx/smoke.ppart", "")]);
    project.run("check . --fix --unsafe-fixes").ends(0, "checked 2 files");
    assert!(project.read("e.peffect").contains("\"fx/smoke.ppart\""));
}

#[test]
fn json_has_the_fixes() {
    let found = Project::new(&[]).pipe("# é\nforce = 0, 1, 0\nx = t +", "check - --format json").json();
    let edit = |column, text| json!({ "line": 2, "column": column, "end_line": 2, "end_column": column, "text": text });
    let fix = json!({ "title": "Put it in brackets", "safe": true, "edits": [edit(9, "("), edit(16, ")")] });
    assert!(
        found[0]["fix"] == fix && found[0]["file"] == "<stdin>" && found[1].get("fix").is_none(),
        "{found:#}"
    );
}

#[test]
fn allow_and_deny_reach_past_the_hundred_that_are_shown() {
    let flood = "let a = -t^2\n".repeat(600) + "rotation = 90";
    let project = Project::new(&[("a.ppart", &flood), ("e.peffect", &emitter("A", "profile = \"a.ppart\""))]);
    for file in ["a.ppart", "e.peffect"] {
        let allowed = project.run(&format!("check {file} --allow surprising-power --format json"));
        allowed.ends(0, "0 errors, 1 warning");
        assert_eq!(allowed.json()[0]["code"], "wrong-unit");
        let denied = project.run(&format!("check {file} --deny wrong-unit --format json"));
        denied.ends(1, "1 error, 600 warnings");
        assert_eq!(denied.json()[99]["severity"], "error");
    }
    project.run("check . --allow surprising-power,wrong-unit --deny-warnings").ends(0, "0 warnings");
}

#[test]
fn a_comment_wins_over_deny_and_works_outside_check() {
    let project = Project::new(&[
        ("a.ppart", "y = -t^2 # ppart: allow(surprising-power)\npreset = orbit_y # ppart: allow(no-effect)"),
        ("e.peffect", &emitter("A", "profile = \"a.ppart\"")),
    ]);
    for flag in ["--deny", "--allow"] {
        project.run(&format!("check . {flag} surprising-power")).ends(0, "0 errors, 0 warnings");
    }
    assert_eq!(project.run("sample a.ppart --time 0").err, "");
}

#[test]
fn wrong_usage_is_refused_with_the_cause() {
    let project = Project::new(&[("a.ppart", "")]);
    for (line, says) in [
        ("check . --allow wrong-units", "did you mean `wrong-unit`?"),
        ("check . --deny E501", "`ppartc explain` lists them"),
        ("check . --allow unknown-key", "only warnings"),
        ("check . --allow no-effect --deny no-effect", "both"),
        ("check . --unsafe-fixes", "--fix"),
        ("check . --rate 5", "--max-particles"),
        ("check . --max-particles 5 --rate -1", "zero or more"),
        ("check . --stdin-name a.ppart", "give `-`"),
        ("check - --watch", "standard input"),
        ("explain suprising-power", "did you mean `surprising-power`?"),
    ] {
        project.run(line).ends(2, says);
    }
}

#[test]
fn a_budget_counts_sub_emitters_and_pools() {
    let shells = emitter(
        "Shells",
        "profile = \"a.ppart\"\nburst = { count = 10 }\non_death = { emitter = @Stars, count = 100 }",
    );
    let effect = shells + &emitter("Stars", "profile = { lifetime = 1 }");
    let project = Project::new(&[("a.ppart", "size = 2\nlifetime = 10"), ("e.peffect", &effect)]);
    project.run("check . --max-particles 1010").ends(0, "2 files");
    let found = project.run("check . --max-particles 1009 --format json").json();
    assert!(
        found[0]["line"] == 8 && found[0]["message"].as_str().unwrap().contains("up to 1010"),
        "{found:#}"
    );
    project.write("e.peffect", format!("max_particles = 500\n{effect}"));
    assert_eq!([500, 499].map(|most| project.run(&format!("check . --max-particles {most}")).status), [0, 1]);

    let found = project.run("check a.ppart --max-particles 2000 --format json").json();
    assert!(found[0]["line"] == 2 && found[0]["code"] == "too-many-particles", "{found:#}");
    project.run("check a.ppart --max-particles 2000 --rate 100").ends(0, "0 errors");
    assert!(
        project.pipe("lifetime = forever", "check - --max-particles 1000000").text().contains("without end")
    );
}

#[cfg(unix)]
#[test]
fn github_annotations_escape_what_users_wrote() {
    let project = Project::new(&[("fx/a,b::c%\n.ppart", "size = 50%"), ("fx/b.ppart", "rotation = 90")]);
    let mut command = project.command("check . --format github");
    let output =
        command.current_dir(project.path("fx")).env("GITHUB_WORKSPACE", project.path("")).output().unwrap();
    let lines: Vec<&str> = str::from_utf8(&output.stdout).unwrap().lines().collect();
    assert_eq!(
        lines[0],
        "::error file=fx/a%2Cb%3A%3Ac%25%0A.ppart,line=1,endLine=1,col=8,endColumn=11,title=ppartc (bad-number)\
        ::fx/a,b::c%25%0A.ppart:1:8: `50%25` is not a number that a profile can use%0Awrite `0.5`"
    );
    assert!(lines.len() == 2 && lines[1].starts_with("::warning file=fx/b.ppart,"), "{lines:?}");
}

#[test]
fn standard_input_stands_in_for_its_file() {
    let effect = emitter("A", "profile = \"a.ppart\"");
    let project = Project::new(&[("fx/a.ppart", "x = t"), ("fx/e.peffect", &effect)]);
    project.pipe(&*effect, "check - --stdin-name fx/new.peffect").ends(0, "2 files");
    project.pipe("x = lfie", "check fx - --stdin-name fx/a.ppart").ends(1, "2 files: 1 error");
    let run = project.pipe("size: 4\nx = lfie", "check - --stdin-name fx/a.ppart --fix");
    run.ends(1, "unknown name `lfie`");
    assert_eq!([run.text(), &project.read("fx/a.ppart")], ["size = 4\nx = lfie", "x = t"]);
    let huge = "# a line\n".repeat(200_000);
    let run = project.pipe(&*huge, "check - --fix");
    assert!(run.text() == huge && run.err.contains("file-too-large"));
}

#[test]
fn ignore_files_are_obeyed_unless_a_file_is_named() {
    let project =
        Project::new(&[(".git/HEAD", ""), (".gitignore", "built/"), (".ppartignore", "old*\n!older.ppart")]);
    for path in ["a.ppart", "built/b.ppart", "fx/old.ppart", "fx/older.ppart", ".hidden/c.ppart"] {
        project.write(path, "");
    }
    for (paths, says) in
        [(".", "2 files"), ("fx", "1 file"), ("fx/old.ppart", "1 file"), (". --no-ignore", "4 files")]
    {
        project.run(&format!("check {paths}")).ends(0, says);
    }
}

#[test]
fn explain_prints_what_the_book_has() {
    let project = Project::new(&[]);
    let book = fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../book/src/codes.md")).unwrap();
    let run = project.run("explain surprising-power");
    let article = run.text().strip_prefix("# surprising-power (warning)\n").unwrap();
    assert!(article.contains("y = -(t^2)") && book.replace('\r', "").contains(article));
    assert_eq!(project.run("explain").text().lines().count(), book.matches("\n### ").count());
}

/// A running `--watch`, and the lines of its standard error.
struct Watch(Child, Receiver<String>);

impl Watch {
    fn start(project: &Project, line: &str) -> Self {
        let mut child = project.command(line).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let (lines, (sender, receiver)) =
            (BufReader::new(child.stderr.take().unwrap()).lines(), mpsc::channel());
        thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Self(child, receiver)
    }

    /// The time limit only keeps a failure from hanging.
    #[track_caller]
    fn says(&self, words: &str) {
        while !self.1.recv_timeout(Duration::from_secs(60)).expect(words).contains(words) {}
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[test]
fn watch_follows_named_profiles_new_files_and_renames() {
    let project = Project::new(&[("fx/e.peffect", &emitter("A", "profile = \"../shared/deep/a.ppart\""))]);
    let watch = Watch::start(&project, "check fx --watch");
    watch.says("1 file: 1 error");
    project.write("shared/deep/a.ppart", "x = t");
    watch.says("2 files: 0 errors, 0 warnings");
    for (text, says) in [("x = lfie", "2 files: 1 error"), ("y = -t^2", "2 files: 0 errors, 1 warning")] {
        project.write("shared/deep/a.tmp", text);
        fs::rename(project.path("shared/deep/a.tmp"), project.path("shared/deep/a.ppart")).unwrap();
        watch.says(says);
    }
    for _ in 0..2 {
        project.write("fx/new/b.ppart", "");
        watch.says("3 files: 0 errors");
        project.write("fx/new/b.ppart", "x =");
        watch.says("3 files: 1 error");
        fs::remove_dir_all(project.path("fx/new")).unwrap();
        watch.says("2 files: 0 errors");
    }
}

#[test]
fn watch_fixes_each_save() {
    let project = Project::new(&[("a.ppart", "size: 4")]);
    let watch = Watch::start(&project, "check a.ppart --watch --fix");
    watch.says("fixed 1 mistake");
    project.write("a.ppart", "size: 5;");
    watch.says("fixed 2 mistakes");
    assert_eq!(project.read("a.ppart"), "size = 5");
}

#[test]
fn a_profiles_file_that_reads_its_effects_name_is_told_how_to_get_it() {
    let effect = |entries| format!("param heat = 1\nlet twice(x) = x * 2\n{}", emitter("A", entries));
    let project =
        Project::new(&[("p.ppart", "width = twice(heat)"), ("a.peffect", &effect("profile = \"p.ppart\""))]);
    let run = project.run("check .");
    run.ends(1, "2 errors");
    assert!(run.text().contains("add `param heat = …` here, and `params = { heat = heat }`"));
    assert!(run.text().contains("define it in a file that both of them `import`"));

    project.write("p.ppart", "param heat = 1\nwidth = 2 * heat");
    project.write("a.peffect", effect("profile = \"p.ppart\"\nparams = { heat = heat }"));
    project.run("check .").ends(0, "0 errors");
}
