//! `ppartc import`, as a user runs it. `ppart-import` has the tests of what an import means.

mod project;

use project::Project;

const SPARK: &str = r#"{
  "data": { "spark": { "image": "leaf", "vy": 1, "glow": true } },
  "emitters": [{ "x": "caster", "y": "targets", "render_type": "sprite", "emitter_data_key": "spark" }],
  "emission_finish": 900
}"#;

#[test]
fn the_files_check_format_play_and_render() {
    let project = Project::new(&[("in/my.spell.json", SPARK)]);
    let run = project.run("import in/my.spell.json -o out --anchor caster=-5,7 --anchor=targets=1,20");
    run.ends(0, "in/my.spell.json:2:58: warning: data.spark.glow: ");
    assert!(run.out.is_empty());
    project.run("check out --deny-warnings").ends(0, "0 errors, 0 warnings");
    project.run("fmt out --check").ends(0, "0 files would change");
    project.run("render out/my.spell.peffect -o spell.png").ends(0, "");

    let particles = project.run("sample out/my.spell.peffect --time 0.5 --format json").json();
    assert_eq!(["x", "y"].map(|axis| particles[0][axis].as_f64().unwrap().round()), [-5.0, -50.0]);
}

#[test]
fn nothing_is_replaced_without_force() {
    let project = Project::new(&[("a.json", SPARK), ("out/a.spark.ppart", "size = 3\n")]);
    project.run("import a.json -o out").ends(2, "a.spark.ppart is there already");
    assert_eq!(project.read("out/a.spark.ppart"), "size = 3\n");
    assert!(!project.path("out/a.peffect").exists());

    project.run("import a.json -o out --force").ends(0, "wrote");
    assert!(project.read("out/a.spark.ppart").contains("velocity = (0, -60)"));
}

#[test]
fn a_sprite_is_copied_and_may_be_shared() {
    let project = Project::new(&[("a.json", SPARK), ("b.json", SPARK)]);
    project.write("art/leaf.png", include_bytes!("../../../examples/gallery/leaf.png"));
    for name in ["a", "b"] {
        project.run(&format!("import {name}.json -o out --sprites art")).ends(0, "wrote");
    }
    assert_eq!(project.bytes("out/leaf.png"), project.bytes("art/leaf.png"));
    assert!(project.read("out/b.spark.ppart").contains("texture = \"leaf.png\""));
    project.run("render out/b.peffect -o b.png").ends(0, "");
}

#[test]
fn a_bad_file_or_flag_writes_nothing() {
    let project = Project::new(&[("bad.json", "{\n  \"data\": oops\n}"), ("a.json", SPARK)]);
    project.run("import bad.json -o out").ends(1, "bad.json:2:11: error: this is not JSON");
    project.run("import gone.json -o out").ends(2, "cannot read gone.json");
    project.run("import a.json -o out --anchor hero=1,2").ends(2, "the anchors are caster");
    project.run("import a.json -o out --anchor caster=nan,2").ends(2, "two numbers");
    project.run("import a.json -o out --sprites gone").ends(2, "not a folder");
    assert!(!project.path("out").exists());
}
