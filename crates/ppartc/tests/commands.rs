//! The command line as scripts use it: output, streams and exit status.

mod project;

use std::{fs, process::Stdio};

use serde_json::json;

use crate::project::{Project, Run};

fn project() -> Project {
    Project::new(&[
        ("good.ppart", "preset = ballistic\nx = prev_y + params[1]\ncolor_end = (1, 0, 0, 1)"),
        ("warns.ppart", "y = -t^2"),
        ("bad/deep/TYPO.PPART", "# é\nx = 1 + é2 + lfie"),
        ("bad/notes.txt", "not a profile"),
    ])
}

#[test]
fn the_exit_status_tells_bad_assets_from_bad_usage() {
    let project = project();
    for (status, line, says) in [
        (0, "check good.ppart warns.ppart", "2 files: 0 errors, 1 warning"),
        (1, "check warns.ppart --deny-warnings", "1 warning"),
        (1, "check .", "3 files"),
        (2, "check missing.ppart bad", "cannot read missing.ppart"),
        (1, "sample bad/deep/TYPO.PPART --time 1", "did you mean `life`?"),
        (2, "sample bad --time 1", "cannot read bad"),
        (2, "sample good.ppart --time -1", "zero or more"),
        (2, "sample good.ppart --time nan", "zero or more"),
        (2, "sample good.ppart --time 1e12", "limit"),
        (2, "sample good.ppart --time 1 --rate -5", "spawn_rate is -5"),
        (2, "sample good.ppart --time 1 --rate 1e15", "max_particles"),
        (2, "sample good.ppart --time 1 --step 0", "more than zero"),
        (2, "sample good.ppart --time 1e6 --step 1e-6", "steps"),
        (2, "sample good.ppart --time 1 --params 1,x", "finite number"),
        (2, "sample good.ppart --time 1 --rotation 0,0,0,0", "rotation"),
        (2, "sample good.ppart --time 1 --rotation 0.5", "--2d"),
        (2, "sample good.ppart --time 1 --scale 1,2,3,4", "--scale takes"),
        #[cfg(not(feature = "gpu"))]
        (2, "sample good.ppart --time 1 --backend gpu", "no gpu backend"),
        (2, "test good.ppart --backend gpu", "exact bits"),
        (2, "render good.ppart -o out.jpg", ".png or .gif"),
        (2, "render good.ppart -o nowhere/out.png", "cannot write"),
        (2, "render good.ppart -o out.gif --duration 1e9", "at most"),
    ] {
        let run = project.run(line);
        assert!(run.status == status && run.err.contains(says), "{line}: status {}\n{}", run.status, run.err);
    }
}

#[test]
fn check_gives_one_json_array() {
    let project = project();
    let found = project.run("check good.ppart bad --format json").json();
    assert_eq!(found.as_array().unwrap().len(), 2);
    let expected = json!({
        "file": found[1]["file"], "line": 2, "column": 14, "end_line": 2, "end_column": 18, "severity": "error",
        "code": "unknown-name", "message": "unknown name `lfie`", "help": "did you mean `life`?",
        "fix": found[1]["fix"],
    });
    assert!(found[1] == expected && found[1]["file"].as_str().unwrap().ends_with("TYPO.PPART"), "{found:#}");
    assert_eq!(project.run("check good.ppart --format=json").json(), json!([]));
}

#[test]
fn colour_goes_only_where_it_is_wanted() {
    let project = project();
    assert!(!project.run("check warns.ppart").text().contains('\u{1b}'));
    let mut forced = project.command("check warns.ppart");
    forced.env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1");
    assert!(Run::of(forced, "").text().contains('\u{1b}'));
}

#[test]
fn stepping_prints_what_seeking_does() {
    let project = project();
    let sample = "sample good.ppart --time 2.3 --dt 1/30 --params -1,-2 --position -1,2 --format csv";
    let sought = project.run(sample).text().to_owned();
    assert!(sought.starts_with("id,life,lifetime,x,y,z,size,r,g,b,a") && sought.lines().count() > 200);
    for step in ["0.1", "1/144", "1.7", "10"] {
        assert!(project.run(&format!("{sample} --step {step}")).text() == sought, "{step}");
    }
}

#[test]
fn an_empty_sample_keeps_its_shape() {
    let project = project();
    assert_eq!(project.run("sample good.ppart --time 1 --rate 0 --format csv").text().lines().count(), 1);
    assert_eq!(project.run("sample good.ppart --time 1 --rate 0 --format json").json(), json!([]));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let project = project();
    for format in ["table", "csv", "json"] {
        let mut command =
            project.command(&format!("sample good.ppart --time 1 --rate 20000 --format {format}"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    }
}

#[test]
fn the_instruction_set_can_be_capped() {
    let project = project();
    let capped = |cap: &str, backend: &str| {
        let mut command =
            project.command(&format!("bench good.ppart --frames 1 --format json --backend {backend}"));
        command.env("PPART_SIMD", cap);
        Run::of(command, "")
    };
    let (scalar, narrow) = (capped("scalar", "auto").json(), capped("sse2", "auto").json());
    assert_eq!([&scalar["simd"], &scalar["backend"], &narrow["backend"]], ["scalar", "vm", "jit"]);
    assert!(capped("scalar", "jit").err.contains("the jit backend cannot run"));
    assert!(capped("mmx", "vm").err.contains("PPART_SIMD"));
}

#[test]
fn bench_keeps_about_as_many_particles_as_asked() {
    let report = project()
        .run("bench good.ppart --particles 5000 --emitters 50 --frames 7 --threads 2 --backend jit --format json")
        .json();
    assert!((4800..5200).contains(&report["live"].as_u64().unwrap()), "{report}");
    assert!(report["frames"] == 7 && report["backend"] == "jit", "{report}");
    assert!(report["ns_per_particle"].as_f64() > Some(0.0) && report["compile_ms"].as_f64() > Some(0.0));
}

#[test]
fn bench_moves_a_one_shot_and_keeps_enough_copies_of_it() {
    let project = project();
    project.run("new healing -o fx");
    let report =
        project.run("bench fx/healing.peffect --particles 5000 --frames 30 --moving --format json").json();
    assert!((4000..6000).contains(&report["live"].as_u64().unwrap()) && report["moving"] == true, "{report}");
}

#[test]
fn emit_lists_each_emitter_of_an_effect() {
    let project = project();
    project.run("new campfire -o fx");
    let run = project.run("emit bytecode fx/campfire.peffect");
    assert!(
        run.status == 0 && run.text().contains("Flames") && run.text().matches("birth:").count() == 3,
        "{}",
        run.text()
    );
}

#[test]
fn a_picture_is_framed_around_the_particles() {
    let project = project();
    for flags in ["--position 5000,-70,3", "--2d --params 0,1e4"] {
        assert_eq!(
            project.run(&format!("render good.ppart -o out.png --width 200 --height 200 {flags}")).status,
            0
        );
        let picture = image::load_from_memory(&project.bytes("out.png")).unwrap().into_rgb8();
        let lit: Vec<usize> = (0..200 * 200).filter(|&at| picture.as_raw()[at * 3] > 200).collect();
        let spread = |place: fn(&usize) -> usize| {
            lit.iter().map(place).max().unwrap() - lit.iter().map(place).min().unwrap()
        };
        assert!((160..196).contains(&spread(|at| at % 200).max(spread(|at| at / 200))), "{flags}");
    }
}

#[test]
fn an_animation_runs_at_true_speed() {
    let project = project();
    assert_eq!(
        project.run("render good.ppart -o out.GIF --width 64 --height 48 --duration 1 --fps 30").status,
        0
    );
    let bytes = project.bytes("out.GIF");
    let frames: Vec<_> = gif::Decoder::new(&bytes[..]).unwrap().into_iter().map(Result::unwrap).collect();
    assert_eq!((frames.len(), frames.iter().map(|frame| frame.delay).sum::<u16>()), (30, 100));
    assert!(frames.windows(2).all(|pair| pair[0].buffer != pair[1].buffer));
}

#[test]
fn an_empty_picture_comes_with_a_warning() {
    let run = project().run("render good.ppart -o out.gif --once --time 60 --width 32 --height 32");
    assert!(run.status == 0 && run.err.contains("no particle can be seen"), "{}", run.err);
}

#[test]
fn emit_prints_each_form() {
    let project = project();
    for (form, has) in [("ir", "pack_color"), ("bytecode", "fade"), ("clif", "f32x4")] {
        let run = project.run(&format!("emit {form} good.ppart"));
        assert!(run.status == 0 && run.text().contains("birth:") && run.text().contains(has), "{form}");
    }
}

#[test]
fn a_gallery_effect_is_copied_out_and_every_command_takes_it() {
    let project = project();
    assert!(
        project.run("new").text().lines().any(|line| line.starts_with("campfire") && line.contains("Flames"))
    );
    assert_eq!(
        ["new explosion -o fx", "new explosion -o fx", "new explosion -o fx --force"]
            .map(|line| project.run(line).status),
        [0, 2, 0]
    );
    assert!(project.run("check fx --deny-warnings").err.contains("1 file: 0 errors"));
    let rows = project.run("sample fx/explosion.peffect --time 0.1 --format json").json();
    assert_eq!(rows.as_array().unwrap().iter().filter(|row| row["emitter"] == "Fireball").count(), 60);
    assert!(
        project.run("bench fx/explosion.peffect --frames 9 --format json").json()["live"].as_u64() > Some(0)
    );
    assert_eq!(project.run("render fx/explosion.peffect -o out.gif --width 32 --height 32").status, 0);
    assert!(
        project.run("sample fx/explosion.peffect --time 1 --rate 5").err.contains("--rate is for a profile")
    );

    fs::remove_file(project.0.path().join("fx/puff.png")).unwrap();
    let found = project.run("check fx --format json").json();
    let text = String::from_utf8(project.bytes("fx/explosion.peffect")).unwrap();
    let line = text.lines().nth(found[0]["line"].as_u64().unwrap() as usize - 1).unwrap();
    assert!(found[0]["code"] == "missing-file" && line.contains("puff.png"));
}

#[test]
fn a_second_effect_can_be_copied_beside_one_that_shares_its_image() {
    let project = project();
    assert_eq!(["new smoke", "new explosion"].map(|line| project.run(line).status), [0, 0]);
}

#[test]
fn a_built_file_stands_in_for_its_text() {
    let project = project();
    project.run("new smoke -o fx");
    for (file, flags) in [("fx/smoke.peffect", "--param wind=1,0,0"), ("good.ppart", "--rate 9 --params 0,2")]
    {
        assert_eq!(project.run(&format!("build {file} -o bad/out.ppartb")).status, 0);
        let [text, built] = [file, "bad/out.ppartb"].map(|file| {
            project.run(&format!("sample {file} --time 1 --format csv {flags}")).text().to_owned()
        });
        assert!(text == built && text.lines().count() > 5);
        assert_eq!(project.run("render bad/out.ppartb -o out.png --width 32 --height 32").status, 0);
    }
    fs::write(project.0.path().join("cut.ppartb"), &project.bytes("bad/out.ppartb")[..99]).unwrap();
    let run = project.run("sample cut.ppartb --time 1");
    assert!(run.status == 1 && run.err.contains("cut short"), "{}", run.err);
    assert_eq!(project.run("build good.ppart -o good.ppart").status, 2);

    assert!(project.run("check cut.ppartb").text().contains("bad-compiled-file"));
    project.run("test fx --update");
    for line in [
        "build fx/smoke.peffect",
        "check fx/smoke.ppartb",
        "check fx",
        "fmt fx --check",
        "test fx",
        "build good.ppart -o a/b/c.ppartb",
    ] {
        assert_eq!(project.run(line).status, 0, "{line}");
    }
    assert!(project.run("sample a/b/c.ppartb --time 1 --2d").err.contains("compiled for 3D"));
}

#[test]
fn info_tells_the_bounds_the_count_and_the_params() {
    let project = project();
    let text = "param lift = 1 in 0..4\nparam idle = 2\nlifetime = 2\ny = lift * t\nwidth = 0.001\nsize_unit = world";
    fs::write(project.0.path().join("rise.ppart"), text).unwrap();
    let info = project.run("info rise.ppart --rate 50 --position 0,10 --format json").json();
    let [low, high] = ["min", "max"].map(|end| info["bounds"][end][1].as_f64().unwrap());
    assert!((9.99..10.0).contains(&low) && (14.0..14.01).contains(&high), "{info}");
    assert!(
        info["particles"] == 102 && info["params"][0]["read"] == true && info["params"][1]["read"] == false,
        "{info}"
    );
    assert!(project.run("info good.ppart").text().contains("params[1]"));
}

#[test]
fn completions_know_the_commands_and_flags() {
    assert!(project().run("completions bash").text().contains("--deny-warnings"));
}

#[test]
fn the_scale_flag_stretches_and_mirrors_and_a_snapshot_keeps_it() {
    let project = Project::new(&[("a.ppart", "lifetime = 9\norigin = (1, 2)\nvelocity = (0, 0)")]);
    for (scale, expected) in [("3", [3.0, 6.0]), ("-2", [-2.0, -4.0]), ("-1,0.5", [-1.0, 1.0])] {
        let found =
            project.run(&format!("sample a.ppart --2d --time 0 --format json --scale {scale}")).json();
        assert_eq!(["x", "y"].map(|axis| found[0][axis].as_f64().unwrap()), expected, "{scale}");
    }
    assert_eq!(project.run("test a.ppart --update --2d --scale -1,0.5").status, 0);
    assert!(project.read("a.ppart.psnap").contains("--scale=-1,0.5"));
    assert_eq!(project.run("test a.ppart").status, 0);
}
