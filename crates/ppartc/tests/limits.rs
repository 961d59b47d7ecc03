//! Input past a limit gets a refusal that names the cause.

mod project;

use crate::project::Project;

fn emitters(count: usize, entries: impl Fn(usize) -> String) -> String {
    let block = |index| {
        format!("[E{index}]\n[ParticleEmitter3D]\n{}\n[/ParticleEmitter3D]\n[/E{index}]\n", entries(index))
    };
    (0..count).map(block).collect()
}

#[test]
fn an_absurd_time_or_rate_is_refused() {
    let project = Project::new(&[
        ("plain.ppart", ""),
        ("stepped.ppart", "accel = -pos"),
        ("a.peffect", &format!("param r = 1\n{}", emitters(1, |_| "profile = {}\nspawn_rate = r".into()))),
    ]);
    for command in ["sample", "render -o a.png"] {
        for file in ["plain.ppart", "stepped.ppart", "a.peffect"] {
            project.run(&format!("{command} {file} --time 1e12")).ends(2, "past this emitter's limit");
            let rate = if file == "a.peffect" { "--param r=1e15" } else { "--rate 1e15" };
            project.run(&format!("{command} {file} --time 1 {rate}")).ends(2, "max_particles is 4194304");
        }
    }
}

#[test]
fn a_replay_counts_heavy_ticks_and_idle_emitters() {
    let colliders: String = (0..2000).map(|x| format!("sphere(({x}, 1, 0), 1), ")).collect();
    let link = |index| {
        let children = (index + 1..256.min(index + 17)).map(|child| format!("{{ emitter = @E{child} }}"));
        let deaths = format!("on_death = [{}]", children.collect::<Vec<_>>().join(", "));
        format!(
            "max_particles = 1\nprofile = {{ lifetime = 10 }}\n{}",
            if index < 255 { &deaths } else { "" }
        )
    };
    let project = Project::new(&[
        (
            "a.ppart",
            &format!("lifetime = 100\nvelocity = shell(1)\ncollide = [{colliders}sphere((0, 0, 0), 1)]"),
        ),
        ("a.peffect", &emitters(256, link)),
    ]);
    for file in ["a.ppart", "a.peffect"] {
        project.run(&format!("sample {file} --time 1e6")).ends(2, "too much for one call");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn particles_that_do_not_fit_in_memory_are_refused() {
    use std::process::Command;

    use assert_cmd::cargo::cargo_bin;

    use crate::project::Run;

    let pooled = |blocks| format!("max_particles = 4194304\n{blocks}");
    let triggers = ["{ emitter = @E1 }"; 16].join(", ");
    let family = [format!("burst = {{ count = 2000000 }}\non_birth = [{triggers}]"), String::new()];
    let project = Project::new(&[
        ("plain.ppart", ""),
        ("stepped.ppart", "accel = -pos"),
        ("pools.peffect", &pooled(emitters(100, |_| "profile = {}\nspawn_rate = 2e6".into()))),
        ("children.peffect", &pooled(emitters(2, |index| format!("profile = {{}}\n{}", family[index])))),
        ("for_ever.ppart", "lifetime = forever"),
    ]);
    let capped = |line: &str| {
        let mut command = Command::new("sh");
        command.current_dir(project.path("")).args(["-c", "ulimit -v 2097152 && exec \"$0\" \"$@\""]);
        command.arg(cargo_bin!("ppartc")).args(line.split(' '));
        Run::of(command, "")
    };
    let crowd = "--rate 6e7 --max-particles 100000000";
    for line in [
        &format!("sample plain.ppart {crowd} --time 2"),
        &format!("sample plain.ppart {crowd} --time 2 --step 0.1"),
        &format!("sample stepped.ppart {crowd} --time 0.1"),
        "sample pools.peffect --time 0.001",
        "sample children.peffect --time 0.001",
        "sample for_ever.ppart --max-particles 100000000 --time 1e9",
        "bench stepped.ppart --particles 20000000 --emitters 1000",
        "bench pools.peffect --emitters 200000",
    ] {
        capped(line).ends(2, "more memory");
    }
    capped(&format!("info plain.ppart {crowd}")).ends(0, "");
}

#[test]
fn a_long_file_is_fixed_over_several_runs() {
    let slips: String = (0..600).map(|line| format!("let a{line} = 1.5f\n")).collect();
    let project = Project::new(&[("a.ppart", &format!("{slips}# {}\n", "-".repeat(900_000)))]);
    project.run("check a.ppart --fix").ends(1, "run --fix again");
    project.run("check a.ppart --fix").ends(0, "fixed 100 mistakes");
}

#[test]
fn a_scene_of_any_size_passes_through_fmt() {
    let scene = "# a scene\n".repeat(300_000);
    assert!(Project::new(&[]).pipe(scene.clone(), "fmt - --stdin-name a.scn").text() == scene);
}
