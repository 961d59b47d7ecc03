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
    assert_has(&test_in(&repository(), "examples", 0), " unchanged");
}

#[test]
fn snapshots_of_version_1_still_pass_on_every_backend() {
    for backend in ["reference", "vm", "jit"] {
        let said = test_in(&repository(), &format!("fixtures/snapshots/v1 --backend {backend}"), 0);
        assert_has(&said, "2 unchanged");
    }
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
    project.test(". --tolerance 0.001", 0);
    assert_has(&project.test(". --tolerance 0.001 --update", 0), "1 unchanged");
    project.write("a.ppart", profile("101"));
    project.test(". --tolerance 0.001", 1);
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
        (1, "ppart snapshot 2", "version 2, and this ppartc reads up to 1"),
        (1, "hello", "expected `ppart snapshot`"),
        (2, "sweep frames=4000000000 every=1", "1 to 1000 frames"),
        (2, "flags --root=elsewhere", "expected emitter flags"),
        (4, "emitter \"open", "a name in double quotes"),
        (5, "draw blend", "expected `key=value`"),
        (7, "time of count colour", "\"colour\" is unknown"),
        (9, "sweep spread 1 2", "but found 2"),
        (9, "<<<<<<< HEAD", "merge conflict"),
        (12, "1e99 mean", "expected a row"),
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
