//! `ppartc test` as its users run it, and the snapshots that this repository keeps.

mod project;

use std::{
    fs,
    path::{Path, PathBuf},
};

use crate::project::{Project, Run, command_in};

/// Runs `ppartc test`, checks its exit status, and returns all that it said.
#[track_caller]
fn test_in(folder: &Path, line: &str, status: i32) -> String {
    let run = Run::of(command_in(folder, &format!("test {line}")), "");
    let said = run.text().to_owned() + &run.err;
    assert_eq!(run.status, status, "test {line}\n{said}");
    said
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in\n{text}");
}

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

impl Project {
    fn updated(files: &[(&str, &str)]) -> Self {
        let project = Self::new(files);
        project.test(". --update", 0);
        project
    }

    #[track_caller]
    fn test(&self, line: &str, status: i32) -> String {
        test_in(self.0.path(), line, status)
    }
}

/// A 3D emitter's block. Commas part a profile's lines, and semicolons the emitter's.
fn block(name: &str, keys: &str, profile: &str) -> String {
    let keys = keys.replace(';', "\n");
    format!(
        "[{name}]\n[ParticleEmitter3D]\n{keys}\nprofile = {{ {profile} }}\n[/ParticleEmitter3D]\n[/{name}]\n"
    )
}

#[test]
fn the_examples_look_as_they_did() {
    let said = test_in(&repository(), "examples", 0);
    assert_has(&said, " unchanged");
    assert!(!said.contains("version 1"), "{said}");
}

#[test]
fn snapshots_of_version_1_are_still_compared_on_every_backend() {
    for backend in ["reference", "vm", "jit"] {
        let said = test_in(&repository(), &format!("fixtures/snapshots/v1 --backend {backend}"), 1);
        // That one has a turned 2D emitter, whose sprites did not turn with it when the snapshot was taken.
        assert_has(&said, "changed: fixtures/snapshots/v1/ember.ppart\n  rotation  0 -> 0.5 (+0.5)");
        assert_eq!(said.lines().filter(|line| line.contains(" -> ")).count(), 1, "{said}");
        assert_has(&said, "1 unchanged, 1 changed");
        assert_has(&said, "note: compared 2 snapshots of version 1");
    }
}

#[test]
fn snapshots_of_version_2_still_pass_on_every_backend() {
    for backend in ["reference", "vm", "jit"] {
        let said = test_in(&repository(), &format!("fixtures/snapshots/v2 --backend {backend}"), 0);
        assert_eq!(said, "tested 5 assets: 5 unchanged\n");
    }
}

#[test]
fn version_1_still_fails_on_a_change_and_an_update_upgrades_it() {
    let [asset, snapshot] = ["ember.ppart", "ember.ppart.psnap"]
        .map(|name| fs::read_to_string(repository().join("fixtures/snapshots/v1").join(name)).unwrap());
    let project = Project::new(&[("a.ppart", &format!("{asset}\nx = 7")), ("a.ppart.psnap", &snapshot)]);
    assert_has(&project.test(".", 1), "changed: ");
    project.write("a.ppart", asset);
    assert_has(&project.test(". --update", 0), "upgraded from version 1 to 2");
    assert!(project.read("a.ppart.psnap").starts_with("ppart snapshot 2\nflags "));
    assert_eq!(project.test(".", 0), "tested 1 asset: 1 unchanged\n");
}

#[test]
fn formatting_comments_and_encodings_change_no_snapshot() {
    let names = ["every_form.peffect", "every_key.peffect", "leaf.ppart", "ember.ppart"];
    let project = Project::new(&[]);
    for file in fs::read_dir(repository().join("fixtures/snapshots/v2")).unwrap().map(Result::unwrap) {
        project.write(file.file_name().to_str().unwrap(), fs::read(file.path()).unwrap());
    }
    for name in names {
        let text = project.read(name);
        let lines = text.lines().map(|line| format!("{} # é\r\n", line.trim().replace(" = ", "=")));
        let text = "\u{feff}".to_owned() + &lines.collect::<String>();
        project.write(name, text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    }
    assert_has(&project.test(".", 0), "5 unchanged");
    project.run("fmt .").ends(0, "");
    assert_has(&project.test(". --update", 0), "5 unchanged");
}

#[test]
fn a_compiled_file_is_fingerprinted_by_its_bytes() {
    let project = Project::new(&[]);
    let build = |profile| {
        project.write("a.peffect", block("A", "spawn_rate = 4", profile));
        project.run("build a.peffect -o a.ppartb").ends(0, "");
    };
    build("y = max(emitter_time - 9000, 0)");
    project.test("a.ppartb --update", 0);
    build("Y = max( emitter_time-9e3, 0 )");
    project.test("a.ppartb", 0);
    assert_has(&project.test(".", 1), "1 unchanged, 1 missing");
    build("y = max(emitter_time - 8000, 0)");
    assert_has(&project.test("a.ppartb", 1), "something in its file changed, though no sampled value did");
}

#[test]
fn a_snapshot_is_missing_then_stored_then_changed_then_accepted() {
    let project = Project::new(&[("a.ppart", "lifetime = 1\ny = 2")]);
    assert_has(&project.test("a.ppart", 1), "missing: a.ppart");
    assert!(!project.path("a.ppart.psnap").exists());
    assert_has(&project.test("a.ppart --update", 0), "stored: a.ppart");
    assert_has(&project.test(". a.ppart a.ppart.psnap", 0), "tested 1 asset: 1 unchanged");

    project.write("a.ppart", "lifetime = 1\ny = 2.5");
    assert_has(&project.test(".", 1), "y  2 -> 2.5 (+0.5)");
    project.test(". --update", 0);
    project.test(".", 0);
}

#[test]
fn each_kind_of_edit_is_caught() {
    let (burst, plain) = ("burst = { count = 20 }", "lifetime = 1, velocity = shell(1)");
    let with = |more: &str| format!("{plain}, {more}");
    let of_profile = |old: &str, new: &str| [old, new].map(|profile| block("A", burst, profile));
    let of_emitter = |old: &str, new: &str| [old, new].map(|keys| block("A", keys, plain));
    let [a, b] = ["A", "B"].map(|name| block(name, burst, plain));
    let cases = [
        (of_profile(plain, &with("blend = add")), "alpha -> add"),
        (of_profile(plain, &with("core = #ffffff")), "none -> 1,1,1,1"),
        (of_profile(plain, "lifetime = forever, velocity = shell(1)"), "none -> forever"),
        (of_profile(plain, "lifetime = 2, velocity = shell(1)"), "1 -> 2 (+1)"),
        (of_profile(plain, "lifetime = 1, velocity = -shell(1)"), " x "),
        (of_profile(&with("trail = 0.2"), &with("trail = 0.4")), "trail_x"),
        (of_profile(plain, &with("align = velocity")), "vx"),
        // Between the moments, for one particle, late in a stream, and after a long wait.
        (
            of_profile(&with("width = 1"), &with("width = if abs(t - 0.55) < 0.02 then 2 else 1")),
            "sweep's max",
        ),
        (of_profile(&with("width = 1"), &with("width = if id == 5 then 2 else 1")), "width"),
        (["0", "max(emitter_time - 8, 0)"].map(|y| block("A", "", &format!("y = {y}"))), " y "),
        (["1", "2"].map(|y| block("A", burst, &format!("lifetime = 0.05, delay = 90, y = {y}"))), "at 90."),
        (["1", "2"].map(|y| block("A", &format!("start = 300; {burst}"), &format!("y = {y}"))), " y "),
        (of_emitter("", "end = 5000"), "none -> 5000"),
        (of_emitter(burst, &format!("start = 0.1; {burst}")), "none -> 0.1"),
        (of_emitter(burst, "burst = [{ count = 20 }, { count = 1, at = 50 }]"), "burst 2 at"),
        (of_emitter("", "space = local"), "world -> local"),
        (of_emitter("", "active = false"), "count"),
        ([format!("{a}{b}"), format!("{b}{a}")], r#"draw order: "A", "B" -> "B", "A""#),
        ([format!("{a}{b}"), a.clone()], r#"emitter "B" is gone"#),
        ([a.clone(), format!("{a}{b}")], r#"emitter "B" is new"#),
    ];
    for ([old, new], expected) in cases {
        let project = Project::updated(&[("a.peffect", &old)]);
        project.test(".", 0);
        project.write("a.peffect", new);
        assert_has(&project.test(".", 1), expected);
    }
}

#[test]
fn an_image_counts_by_its_contents_and_not_its_folder() {
    let project = Project::new(&[("res/a.ppart", "texture = \"res://art/a dot.png\"")]);
    let paint = |shade| {
        image::RgbImage::from_pixel(2, 2, image::Rgb([shade; 3])).save(project.path("res/art/a dot.png"))
    };
    fs::create_dir(project.path("res/art")).unwrap();
    paint(0).unwrap();
    project.test(". --update --root res", 0);
    let snapshot = project.read("res/a.ppart.psnap");
    assert!(snapshot.contains("name=\"a dot.png\"") && !snapshot.contains("res"), "{snapshot}");
    project.test(".", 0);
    paint(255).unwrap();
    assert_has(&project.test(".", 1), "texture contents");
}

#[test]
fn a_tolerance_absorbs_noise_and_no_more() {
    let profile = |speed| format!("velocity = shell({speed})");
    let project = Project::updated(&[("a.ppart", &profile("100"))]);
    project.write("a.ppart", profile("100.02"));
    project.test(".", 1);
    assert_has(&project.test(". --tolerance 0.001", 0), "its source has changed");
    assert_has(&project.test(". --tolerance 0.001 --update", 0), "1 unchanged");
    project.write("a.ppart", profile("101"));
    project.test(". --tolerance 0.001", 1);
    project.write("a.ppart", profile("100") + "\nparam new = 1");
    assert_has(&project.test(". --tolerance 0.001", 1), "param \"new\"  is new");
}

#[test]
fn a_tolerance_does_not_hide_a_change_of_paint_light_or_orientation() {
    for (profile, column) in [
        ("paint = step(uv.x, N / 4)", "paint_a"),
        ("paint = (uv.x * N, t, 0, 1)", "paint_r"),
        ("paint = image(\"a.png\", uv / (N + 2))", "paint_g"),
        ("intensity = N * (1 + t)", "intensity"),
        ("emissive = (0, 0, N * t)", "emissive_b"),
        ("rotation = (0, N, 0) * life", "right_z"),
        ("facing = (0, N, 1)", "up_z"),
        ("mesh = cube\nscale = (1, 1, N)", "normal_z"),
        ("ribbon = true\nx = life\nfacing = (0, N, 1)", "normal_y"),
    ] {
        let with = |number| profile.replace('N', number) + "\nsize_unit = world\nwidth = 1";
        let project = Project::new(&[("a.ppart", &with("1"))]);
        image::RgbaImage::new(2, 2).save(project.path("a.png")).unwrap();
        project.test(". --update", 0);
        project.write("a.ppart", with("1.0001"));
        project.test(". --tolerance 0.01", 0);
        project.write("a.ppart", with("2"));
        assert_has(&project.test(". --tolerance 0.01", 1), column);
    }
}

#[test]
fn a_snapshot_has_the_mean_colour_of_a_paint() {
    let project = Project::updated(&[("a.ppart", "paint = (1, 0.5, 0, uv.y)")]);
    let snapshot = project.read("a.ppart.psnap");
    let row = |start: &str| {
        let line = snapshot.lines().find(|line| line.trim_start().starts_with(start)).unwrap();
        line.split_whitespace().rev().take(3).collect::<Vec<_>>()
    };
    assert_eq!(
        [row("time"), row("sweep  mean")],
        [["paint_a", "paint_g", "paint_r"], ["0.5", "0.25", "0.5"]]
    );
}

#[test]
fn a_param_takes_a_value_as_the_language_writes_it() {
    let project = Project::new(&[("a.ppart", "param v = (0, 0, 0, 0)\ncolor = v")]);
    let given = |value: &str| {
        let mut command = project.command("test a.ppart --update --once --rate 1 --param");
        command.arg(value);
        Run::of(command, "")
    };
    for (value, stored) in [
        ("v=#ff0000", "1,0,0,1"),
        ("v = #00ff0033", "0,1,0,0.2"),
        ("v=rgb(0, 0, 255)", "0,0,1,1"),
        ("v=hsv(120,1,1)", "0,1,0,1"),
        ("v=(1, 1/2, 0)", "1,0.5,0"),
        ("v=(1+1)*(1/4)", "0.5"),
        ("v=-deg(180)", "-3.1415927"),
        ("v=1,0,-0.5", "1,0,-0.5"),
    ] {
        given(value).ends(0, "");
        assert_has(&project.read("a.ppart.psnap"), &format!(" --param=v={stored}\n"));
    }
    for (value, expected) in [
        ("v", "write a name and a value"),
        ("=1", "the name is missing"),
        ("v=", "the value is missing"),
        ("v=ff0000", "write `#ff0000`"),
        ("v=#ff00z0", "colour"),
        ("v=red", "unknown name `red`; write a value such as"),
        ("v=2.5f", "write `2.5`"),
        ("v=life", "must be a constant"),
        ("v=random(0, 1)", "must be a constant"),
        ("v=1/0", "must be finite"),
        ("v=true", "a number is wanted"),
        ("v=1,2,3,4,5", "from one to four numbers"),
        ("v=1\ny = 2", "more than one value"),
    ] {
        given(value).ends(2, expected);
    }
}

#[test]
fn flags_are_stored_reused_and_overridden_one_by_one() {
    let project =
        Project::new(&[("a.ppart", "param lift = 1\ny = lift"), ("b.peffect", &block("B", "", ""))]);
    project.test("a.ppart --update --2d --rate 8 --param lift=-3 --backend vm", 0);
    assert_has(&project.read("a.ppart.psnap"), "\nflags --2d --rate=8 --param=lift=-3\n");
    project.test("a.ppart", 0);
    project.test("a.ppart --2d", 0);
    assert_has(&project.test("a.ppart --rate 9", 1), "flags:");

    project.test(". --update --rate 9 --seed 4", 0);
    assert_has(&project.read("a.ppart.psnap"), "\nflags --2d --rate=9 --seed=4 --param=lift=-3\n");
    assert_has(&project.read("b.peffect.psnap"), "\nflags --seed=4\n");

    project.write("a.ppart", "y = 1");
    assert_has(&project.test("a.ppart", 1), "there is no param `lift`");
}

#[test]
fn played_profiles_and_empty_scenes_need_no_snapshot() {
    let effect = "[A]\n[ParticleEmitter2D]\nprofile = \"a.ppart\"\n[/ParticleEmitter2D]\n[/A]";
    let scene = "[Root]\n[Node2D]\n[/Node2D]\n[/Root]";
    let project = Project::updated(&[("a.peffect", effect), ("a.ppart", "y = 1"), ("empty.scn", scene)]);
    assert_has(&project.test(".", 0), "tested 1 asset");
    project.test("a.ppart --update --2d", 0);
    project.write("a.ppart", "y = 2");
    assert_has(&project.test(".", 1), "2 changed");
}

#[test]
fn a_snapshot_that_has_lost_its_asset_is_reported_and_kept() {
    let project = Project::updated(&[("deep/a.ppart", ""), ("b.scn", &block("B", "", ""))]);
    fs::remove_file(project.path("deep/a.ppart")).unwrap();
    project.write("b.scn", "[Root]\n[Node2D]\n[/Node2D]\n[/Root]");
    for line in [".", ". --update"] {
        let said = project.test(line, 1);
        assert_has(&said, "a.ppart.psnap\n  its asset is gone");
        assert_has(&said, "b.scn\n  it has no emitters now");
    }
}

#[test]
fn crlf_and_a_byte_order_mark_are_read_and_left_alone() {
    let project = Project::updated(&[("a.peffect", &block("Étincelles_火", "", ""))]);
    let converted = format!("\u{feff}{}", project.read("a.peffect.psnap").replace('\n', "\r\n"));
    assert_has(&converted, "emitter \"Étincelles_火\"");
    project.write("a.peffect.psnap", &converted);
    project.test(".", 0);
    project.test(". --update", 0);
    assert_eq!(project.read("a.peffect.psnap"), converted);
}

#[test]
fn a_bad_snapshot_is_refused_at_its_line_and_never_replaced() {
    let project = Project::updated(&[("a.ppart", "")]);
    let good = project.read("a.ppart.psnap");
    for (line, text, expected) in [
        (1, "ppart snapshot 3", "version 3, and this ppartc reads up to 2"),
        (1, "hello", "expected `ppart snapshot`"),
        (2, "sweep frames=4000000000 every=1", "1 to 1000 frames"),
        (2, "flags --root=elsewhere", "expected emitter flags"),
        (3, "try late frames=1000 every=1000", "1 to 1000 frames"),
        (4, "try harder", "expected a trial"),
        (4, "try late frames=1 every=1", "this trial is repeated"),
        (6, "emitter \"open", "a name in double quotes"),
        (7, "draw blend", "expected `key=value`"),
        (11, "time of count colour", "\"colour\" is unknown"),
        (13, "sweep spread 1 2", "but found 2"),
        (13, "<<<<<<< HEAD", "merge conflict"),
        (16, "1e99 mean", "expected a row"),
        (16, "heat=1 mean", "expected a row"),
    ] {
        let mut lines: Vec<&str> = good.lines().collect();
        lines[line - 1] = text;
        project.write("a.ppart.psnap", lines.join("\n"));
        for command in [".", ". --update"] {
            let said = project.test(command, 1);
            assert_has(&said, &format!("a.ppart.psnap:{line}: "));
            assert_has(&said, expected);
        }
    }
    for length in (0..good.trim_end().len()).step_by(53) {
        project.write("a.ppart.psnap", &good[..length]);
        assert_has(&project.test(".", 1), "a.ppart.psnap:");
    }
}

#[test]
fn pictures_show_the_kept_before_and_an_after_from_the_same_camera() {
    let profile = |x, color| format!("velocity = shell(1)\nx = {x}\ncolor = {color}");
    let project = Project::new(&[("one/a.ppart", &profile(0, "#ff0000")), ("two/a.ppart", "")]);
    project.test("one --update --keep-pictures", 0);
    project.test("two --update", 0);
    project.test(". --pictures out", 0);
    assert!(!project.path("out").exists());

    let pixels_of = |name: &str, channel: usize| {
        let picture = image::open(project.path(name)).unwrap().into_rgb8();
        picture.pixels().filter(|pixel| pixel[channel] > 200).count()
    };
    project.write("one/a.ppart", profile(0, "#00ff00"));
    project.write("two/a.ppart", "y = 1");
    assert_has(&project.test(". --pictures out", 1), "no before picture was kept");
    assert!(
        project.path("out/two/a.ppart.after.png").exists()
            && !project.path("out/two/a.ppart.before.png").exists()
    );
    let (red, green) =
        (pixels_of("out/one/a.ppart.before.png", 0), pixels_of("out/one/a.ppart.after.png", 1));
    assert!(red > 1000 && red.abs_diff(green) < red / 20, "{red} and {green}");

    // The camera does not follow particles that have moved away, until an update.
    project.write("one/a.ppart", profile(500, "#00ff00"));
    project.test(". --pictures out", 1);
    assert_eq!(pixels_of("out/one/a.ppart.after.png", 1), 0);
    project.test(". --update", 0);
    assert!(pixels_of("one/a.ppart.psnap.png", 1) > 1000);
}

#[test]
fn an_update_writes_every_snapshot_or_none() {
    let project = Project::updated(&[("a.ppart", "y = 1"), ("c.ppart", "y = 1")]);
    let before = project.read("a.ppart.psnap");
    for name in ["a.ppart", "b.ppart", "c.ppart"] {
        project.write(name, "y = 2");
    }
    let mut permissions = fs::metadata(project.path("c.ppart.psnap")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(project.path("c.ppart.psnap"), permissions).unwrap();

    let said = project.test(". --update --keep-pictures", 2);
    assert_has(&said, "c.ppart.psnap: it is read-only; no file was changed");
    assert_has(&said, "3 failed");
    assert_eq!(project.read("a.ppart.psnap"), before);
    assert_eq!(fs::read_dir(project.path("")).unwrap().count(), 5);
}

#[test]
fn no_picture_replaces_an_image_that_an_asset_draws() {
    for (image, line) in [("a.ppart.psnap.png", ". --update"), ("a.ppart.after.png", ". --pictures .")] {
        let project = Project::updated(&[("a.ppart", "y = 1")]);
        project.write("a.ppart", "y = 2");
        // An asset with a mistake in it still has its images.
        project.write("b.ppart", format!("texture = \"{image}\"\nx = lfie"));
        image::RgbImage::new(2, 2).save(project.path(image)).unwrap();
        let before = project.bytes(image);
        assert_has(&project.test(line, 2), "which this run reads");
        assert_eq!(project.bytes(image), before);
    }
}

#[cfg(unix)]
#[test]
fn an_update_writes_through_a_link_and_keeps_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let project = Project::updated(&[("a.ppart", "y = 1")]);
    fs::rename(project.path("a.ppart.psnap"), project.path("kept")).unwrap();
    fs::set_permissions(project.path("kept"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("kept", project.path("a.ppart.psnap")).unwrap();
    project.write("a.ppart", "y = 2");
    assert_has(&project.test(". --update", 0), "1 stored");
    assert!(project.path("a.ppart.psnap").is_symlink());
    assert_eq!(fs::metadata(project.path("kept")).unwrap().permissions().mode() & 0o777, 0o640);
    project.test(".", 0);
}

#[test]
fn an_asset_that_has_grown_too_heavy_is_given_up_on_and_can_be_stored_again() {
    let effect = |count| block("A", &format!("burst = {{ count = {count} }}"), "lifetime = 500, y = life");
    let project = Project::updated(&[("a.peffect", &effect(1))]);
    project.write("a.peffect", effect(500_000));
    assert_has(&project.test(".", 1), "too many to follow");
    assert_has(&project.test(". --update", 0), "covers only the first");
    assert!(project.read("a.peffect.psnap").len() < 2000);
    project.test(".", 0);
}

#[test]
fn one_bad_file_or_flag_gets_its_status_and_stops_no_other() {
    let project =
        Project::new(&[("bad.ppart", "x = lfie"), ("good.ppart", ""), ("e.peffect", &block("E", "", ""))]);
    assert_has(&project.test(". --update", 1), "did you mean `life`");
    assert!(!project.path("bad.ppart.psnap").exists());
    assert_has(&project.test("good.ppart nowhere.ppart", 2), "1 unchanged, 1 failed");
    for line in [
        "good.ppart --backend gpu",
        "good.ppart --tolerance -1",
        "good.ppart --keep-pictures",
        "e.peffect --rate 3",
    ] {
        assert_has(&project.test(line, 2), "error:");
    }
}
