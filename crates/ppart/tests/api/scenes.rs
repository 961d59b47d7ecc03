//! A `.scn` file means what it does in Perro.

use std::fs;

use ppart::{Compiler, Effect, Error, Instance, Player, RenderMode, glam::Vec3};
use tempfile::TempDir;

use crate::assert_near;

/// One white particle that stands at `(params[0], params[5])`.
const STILL: &str =
    "lifetime_min = 9\nlifetime_max = 9\ncolor_end = (1, 1, 1, 1)\nx = params[0]\ny = params[5]";

/// A named block. `links` stand below its name, and `fields` in a block of the type `kind`, unless that is empty.
fn node(name: &str, links: &str, kind: &str, fields: &str) -> String {
    let typed = if kind.is_empty() { String::new() } else { format!("[{kind}]\n{fields}\n[/{kind}]\n") };
    format!("[{name}]\n{links}\n{typed}[/{name}]\n")
}

fn still(name: &str, links: &str, dimension: &str, fields: &str) -> String {
    let fields = format!("profile = \"res://still.ppart\"\nspawn_rate = 0.01\n{fields}");
    node(name, links, &format!("ParticleEmitter{dimension}"), &fields)
}

fn root_of(file: &str) -> String {
    format!("root_of = \"res://{file}.scn\"")
}

/// A `res` folder, whose scene `main` is the one that is played.
struct Project(TempDir);

impl Project {
    fn new(scenes: &[(&str, String)]) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        project.write("still.ppart", STILL);
        scenes.iter().for_each(|(name, text)| project.write(&format!("{name}.scn"), text));
        project
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.0.path().join("res").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn load(&self) -> Result<Effect, Error> {
        Effect::load(self.0.path().join("res/main.scn"))
    }

    fn play(&self) -> Player {
        let mut player = self.load().unwrap().play().unwrap();
        player.advance(0.1).unwrap();
        player
    }

    /// Each diagnostic as `file:line code`.
    fn said(&self, compiler: Compiler) -> Vec<String> {
        let report = compiler.check_file(self.0.path().join("res/main.scn")).unwrap();
        let said = report.diagnostics().iter().map(|found| {
            format!("{}:{} {}", found.file.rsplit(['/', '\\']).next().unwrap(), found.line, found.code)
        });
        said.collect()
    }
}

fn play(scene: String) -> Player {
    Project::new(&[("main", scene)]).play()
}

#[track_caller]
fn particle(player: &Player, name: &str) -> Instance {
    let [only] = player.emitter(name).unwrap().instances() else { panic!("`{name}` has not one particle") };
    *only
}

#[track_caller]
fn assert_at(player: &Player, name: &str, place: [f32; 3]) {
    assert_near(Vec3::from(particle(player, name).position), place, 1e-4);
}

#[test]
fn an_emitter_has_perros_defaults() {
    for (dimension, mode) in [("3D", RenderMode::Point), ("2D", RenderMode::Billboard)] {
        let scene = play(format!("[E][ParticleEmitter{dimension}/][/E]"));
        let mut effect = crate::player(&crate::blocks(dimension, &[("E", "profile = {}")]));
        effect.advance(0.1).unwrap();
        let [in_scene, in_effect] = [&scene, &effect].map(|player| player.emitter("E").unwrap());
        assert_eq!(
            [in_scene, in_effect].map(|emitter| emitter.settings().render_mode),
            [mode, RenderMode::Billboard]
        );
        assert!(!in_scene.instances().is_empty());
        crate::assert_same_frame(in_scene, in_effect);
    }
}

#[test]
fn params_go_by_slot() {
    for params in ["{ 0: 3, 5: 7 }", "{ p5 = 7 p0 = 3 }", "{\n\"0\": 3\n\"p5\": $seven\n}"] {
        let player = play(format!("$seven = 7\n{}", still("E", "", "3D", &format!("params = {params}"))));
        assert_at(&player, "E", [3.0, 7.0, 0.0]);
    }
}

#[test]
fn a_seed_goes_through_f32_and_i32() {
    for (written, seed) in [("16777217", 1 << 24), ("7.9", 7), ("-3", 0), ("4294967295", i32::MAX as u32)] {
        let player = play(still("E", "", "3D", &format!("seed = {written}")));
        assert_eq!(player.emitter("E").unwrap().settings().seed, seed);
    }
}

#[test]
fn an_inline_profile_takes_each_of_perros_forms() {
    let forms = [
        "{ color_start: $red, color_end: $red, x: \"1 + 1\" }",
        "{ \"color_start\" = $red color_end = (1, 0, 0, 1) x = $two }",
        "$whole",
        "\"inline://color_start = (1, 0, 0, 1)\n# a note\ncolor_end = (1, 0, 0, 1)\nx = 1 + 1\n\"",
    ];
    let top = "$red = (1, 0, 0, 1)\n$two = \"1 + 1\"\n$whole = {\n  color_start: $red\n  color_end: $red\n  x: 2\n}\n";
    for form in forms {
        // Gravity has the profile compiled again from its text.
        for extra in ["", "gravity = (0, 0, 1e-9)"] {
            let fields = format!("spawn_rate = 0.01\nprofile = {form}\n{extra}");
            let player = play(top.to_owned() + &node("E", "", "ParticleEmitter3D", &fields));
            assert_at(&player, "E", [2.0, 0.0, 0.0]);
            assert_eq!(particle(&player, "E").color, [255, 0, 0, 255], "{form}");
        }
    }
}

#[test]
fn a_variable_has_the_value_from_above() {
    let emitter = |name| still(name, "", "3D", "position = $at");
    let player =
        play(format!("{}$at = (1, 0, 0)\n{}$at = (2, 0, 0)\n{}", emitter("A"), emitter("B"), emitter("C")));
    assert_eq!(["A", "B", "C"].map(|name| particle(&player, name).position[0]), [2.0, 1.0, 2.0]);
}

#[test]
fn a_name_may_start_with_an_at_sign() {
    let player =
        play(node("@P", "", "Node3D", "position = (4, 0, 0)") + &still("@E", "parent = @@P", "3D", ""));
    assert_at(&player, "@E", [4.0, 0.0, 0.0]);
}

#[test]
fn hiding_reaches_every_emitter_below() {
    let player = play(
        [
            node("Hidden", "", "Sprite2D", "[Node2D] visible = false [/Node2D]"),
            node("Plain", "parent = @Hidden", "Node", ""),
            node("Panel", "", "UiPanel", "visible = false"),
            still("Own", "", "3D", "visible = false"),
            still("Deep", "parent = @Plain", "2D", "visible = true\ntop_level = true"),
            still("InPanel", "parent = @Panel", "2D", ""),
            still("Shown", "", "3D", "visible = true\n[Node3D] visible = false [/Node3D]"),
        ]
        .concat(),
    );
    let counts =
        ["Own", "Deep", "InPanel", "Shown"].map(|name| player.emitter(name).unwrap().instances().len());
    assert_eq!(counts, [0, 0, 0, 1]);
}

#[test]
fn colours_multiply() {
    let cases = [
        ("", "modulate = (1, 0, 0, 0.5)", [255, 0, 0, 128]),
        ("", "tint = (1, 0, 1)", [255, 0, 255, 255]),
        ("", "tint = (0, 0, 0)\nmodulate = (0, 1, 0)", [0, 255, 0, 255]),
        ("", "modulate = \"#ff8000\"\nself_modulate = \"8ff8\"", [136, 128, 0, 136]),
        ("", "children_modulate = (0, 0, 0)", [255; 4]),
        ("self_modulate = (0, 0, 0)", "", [255; 4]),
        ("modulate = (0.5, 1, 1)\nchildren_modulate = (0.5, 0, 1)", "top_level = true", [64, 0, 255, 255]),
        ("tint = (4, 1, 1)", "self_tint = (0.5, 1, 1)", [128, 255, 255, 255]),
    ];
    for dimension in ["2D", "3D"] {
        for (above, own, color) in cases {
            let parents =
                node("Top", "", &format!("Node{dimension}"), above) + &node("Mid", "parent = @Top", "", "");
            let player = play(parents + &still("E", "parent = @Mid", dimension, own));
            assert_eq!(particle(&player, "E").color, color, "{above} / {own}");
        }
    }
}

#[test]
fn z_index_orders_2d_emitters_and_is_not_inherited() {
    let scene = [
        node("P", "", "Node2D", "z_index = 9"),
        still("Front", "", "2D", "[Node2D] z_index = 2 [/Node2D]"),
        still("Middle", "parent = @P", "2D", ""),
        still("Back", "", "2D", "z_index = -1.5"),
    ];
    let player = play(scene.concat());
    assert!(player.emitters().map(|emitter| emitter.settings().order).eq([-1, 0, 2]));
}

#[test]
fn the_outer_block_wins() {
    let inner = "[Node3D] position = (5, 5, 5) rotation_deg = (0, 0, 90) [/Node3D]";
    let mesh = node("P", "", "MeshInstance3D", &format!("position = (100, 0, 0)\n{inner}"));
    let player = play(
        mesh + &still(
            "E",
            "parent = @P",
            "3D",
            "position = (1, 0, 0)\n[Node3D] position = (9, 9, 9) [/Node3D]",
        ),
    );
    assert_at(&player, "E", [100.0, 1.0, 0.0]);
}

#[test]
fn a_transform_is_inherited_only_through_nodes_that_have_one() {
    let far = node("Far", "", "Node3D", "position = (100, 0, 0)");
    let cases = [
        ("Camera3D", "", "", 101.0),
        ("Camera3D", "", "top_level = true", 1.0),
        ("Node3D", "top_level = true\nposition = (10, 0, 0)", "", 11.0),
        ("Node2D", "position = (10, 0)", "", 1.0),
        ("AnimationPlayer", "[Node3D] position = (10, 0, 0) [/Node3D]", "", 1.0),
        ("Node", "", "", 1.0),
        ("", "", "", 1.0),
    ];
    for (kind, fields, own, x) in cases {
        let emitter = still("E", "parent = @Mid", "3D", &format!("position = (1, 0, 0)\n{own}"));
        assert_at(
            &play(far.clone() + &node("Mid", "parent = @Far", kind, fields) + &emitter),
            "E",
            [x, 0.0, 0.0],
        );
    }
}

#[test]
fn scale_changes_no_size_and_in_3d_no_place() {
    for (dimension, scale, place) in [("3D", "(2, 3, 4)", [1.0, 1.0, 0.0]), ("2D", "(2, 3)", [2.0, 3.0, 0.0])]
    {
        let (params, scale) = ("params = { 0: 1, 5: 1 }", format!("scale = {scale}"));
        let scene = [
            node("P", "", &format!("Node{dimension}"), &scale),
            still("Plain", "", dimension, params),
            still("Own", "", dimension, &format!("{params}\n{scale}")),
            still("Below", "parent = @P", dimension, params),
        ];
        let player = play(scene.concat());
        let size = |name| [particle(&player, name).width, particle(&player, name).height];
        for name in ["Own", "Below"] {
            assert_at(&player, name, place);
            assert_eq!(size(name), size("Plain"));
        }
    }
}

#[test]
fn a_parent_stretches_a_rotated_child_along_its_own_axes() {
    let wide = node("Wide", "", "Node2D", "scale = (2, 1)");
    let player =
        play(wide + &still("E", "parent = @Wide", "2D", "rotation_deg = 90\nparams = { 0: 1, 5: 3 }"));
    assert_at(&player, "E", [-6.0, 1.0, 0.0]);

    let parents = node("Wide", "", "Node3D", "scale = (2, 1, 1)")
        + &node("Turned", "parent = @Wide", "Node3D", "rotation_deg = (0, 0, 90)");
    assert_at(
        &play(parents + &still("E", "parent = @Turned", "3D", "position = (1, 3, 0)")),
        "E",
        [-6.0, 1.0, 0.0],
    );
}

/// A scene whose root is an emitter, with another below it.
fn torch() -> (&'static str, String) {
    let flame = still(
        "Flame",
        "",
        "3D",
        "params = { 0: 1, 5: 2 }\nseed = 5\n[Node3D] position = (0, 0, 3) [/Node3D]",
    );
    (
        "torch",
        format!("$root = @Flame\n{flame}{}", still("Smoke", "parent = $root", "3D", "position = (0, 10, 0)")),
    )
}

#[test]
fn root_of_lays_the_blocks_fields_over_the_included_root() {
    let over = |fields| node("H", &root_of("torch"), "ParticleEmitter3D", fields);
    let cases = [
        (node("H", &root_of("torch"), "", ""), [1.0, 2.0, 3.0], 3.0),
        (over("[Node3D] position = (0, 0, 7) [/Node3D]"), [1.0, 2.0, 7.0], 7.0),
        (over("params = { 5: 9 }"), [1.0, 9.0, 3.0], 3.0),
        (over("params = (4, 0)"), [4.0, 0.0, 3.0], 3.0),
        (over("params = { 0: __unset__ }\nposition = __unset__"), [0.0, 2.0, 0.0], 0.0),
    ];
    for (host, flame, z) in cases {
        let project = Project::new(&[torch(), ("main", host + &still("Child", "parent = @H", "3D", ""))]);
        assert_eq!(project.said(Compiler::new().portable(true)), [""; 0]);
        let player = project.play();
        assert!(player.effect().names().eq(["H", "H/Smoke", "Child"]));
        assert_eq!(player.emitter("H").unwrap().settings().seed, 5);
        assert_at(&player, "H", flame);
        assert_at(&player, "H/Smoke", [0.0, 10.0, z]);
        assert_at(&player, "Child", [0.0, 0.0, z]);
    }
}

#[test]
fn a_block_of_another_type_replaces_the_included_root() {
    let project =
        Project::new(&[torch(), ("main", node("H", &root_of("torch"), "Node3D", "modulate = (0, 1, 0)"))]);
    assert_eq!(project.said(Compiler::new()), ["main.scn:3 no-effect"]);
    let player = project.play();
    assert!(player.effect().names().eq(["H/Smoke"]));
    assert_at(&player, "H/Smoke", [0.0, 10.0, 0.0]);
    assert_eq!(particle(&player, "H/Smoke").color, [0, 255, 0, 255]);
}

#[test]
fn inline_profiles_merge_and_each_line_reads_its_own_files_variables() {
    let emitter = |name, links: &str, lines| {
        node(name, links, "ParticleEmitter3D", &format!("spawn_rate = 0.01\nprofile = {{\n{lines}\n}}"))
    };
    let prefab = |lines| ("prefab", format!("$root = @E\n$n = 1\n{}", emitter("E", "", lines)));
    let main = |lines| ("main", format!("$n = 2\n{}", emitter("H", &root_of("prefab"), lines)));
    let player = Project::new(&[prefab("x: $n, y: 5, z: 5"), main("y: $n, z: __unset__")]).play();
    assert_at(&player, "H", [1.0, 2.0, 0.0]);

    let project = Project::new(&[prefab("x: \"lfie\""), main("y: 1\nsise: 2")]);
    assert_eq!(project.said(Compiler::new()), ["main.scn:8 unknown-key", "prefab.scn:8 unknown-name"]);
}

#[test]
fn includes_nest_and_each_copy_has_its_own_nodes() {
    let at = |name, links: &str, x| node(name, links, "Node3D", &format!("position = ({x}, 0, 0)"));
    let below_root = format!("parent = $root\n{}", root_of("torch"));
    let camp = format!(
        "$root = @Camp\n{}{}{}",
        at("Camp", "", 10),
        node("T", &below_root, "", ""),
        still("Loose", "", "3D", "")
    );
    let variant = format!("$root = @V\n{}", at("V", &root_of("camp"), 20));
    let main = at("A", &root_of("camp"), 100) + &node("B", &root_of("variant"), "", "");
    let project = Project::new(&[torch(), ("camp", camp), ("variant", variant), ("main", main)]);
    let player = project.play();
    assert_at(&player, "A/T/Smoke", [100.0, 10.0, 3.0]);
    assert_at(&player, "B/V/T", [21.0, 2.0, 3.0]);
    assert_at(&player, "A/Loose", [0.0; 3]);
    assert_eq!(project.said(Compiler::new().portable(true)), ["variant.scn:3 not-portable"]);
}

#[test]
fn a_scene_without_emitters_still_places_what_is_below_its_root() {
    let rig = format!("$root = @Rig\n[Other/]\n{}", node("Rig", "", "Camera3D", "position = (8, 0, 0)"));
    let main = node("H", &root_of("rig"), "", "") + &still("E", "parent = @H", "3D", "");
    assert_at(&Project::new(&[("rig", rig), ("main", main)]).play(), "E", [8.0, 0.0, 0.0]);
}

#[test]
fn an_included_scene_finds_files_from_its_own_folder() {
    let prefab = format!(
        "$root = @E\n{}",
        node("E", "", "ParticleEmitter3D", "spawn_rate = 0.01\nprofile = \"own.ppart\"")
    );
    let project = Project::new(&[("fx/prefab", prefab), ("main", node("H", &root_of("fx/prefab"), "", ""))]);
    project.write("fx/own.ppart", "x = 6");
    assert_at(&project.play(), "H", [6.0, 0.0, 0.0]);
}

#[test]
fn a_mistake_is_reported_once_in_the_file_that_has_it() {
    let twice = node("A", &root_of("prefab"), "", "") + &node("B", &root_of("prefab"), "", "");
    let rooted = |text: String| format!("$root = @E\n{text}");
    let cases = [
        (rooted(still("E", "", "3D", "looping = maybe")), "prefab.scn:7 bad-value"),
        (rooted(still("E", "", "3D", "params = { 0: (1, 2) }")), "prefab.scn:7 wrong-type"),
        (rooted(still("E", "", "3D", "on_death = { emitter = @A }")), "prefab.scn:7 unknown-name"),
        (rooted(node("E", &root_of("nowhere"), "", "")), "prefab.scn:3 missing-file"),
        (rooted(node("E", &root_of("main"), "", "")), "prefab.scn:3 cycle"),
        (rooted(node("E", "root_of = \"../res/./prefab.scn\"", "", "")), "prefab.scn:3 cycle"),
        (rooted("[E]".into()), "prefab.scn:2 bad-block"),
    ];
    for (prefab, said) in cases {
        let project = Project::new(&[("prefab", prefab), ("main", twice.clone())]);
        assert_eq!(project.said(Compiler::new()), [said]);
        assert!(matches!(project.load(), Err(Error::Invalid(_))));
    }
    let rootless =
        Project::new(&[("prefab", "[E/]".into()), ("main", node("A", &root_of("prefab"), "", ""))]);
    assert_eq!(rootless.said(Compiler::new()), ["main.scn:2 missing-key"]);
}

/// Scenes that each include the next `copies` times, down to `last`.
fn chain(levels: usize, copies: usize, last: &str) -> Project {
    let project = Project::new(&[("main", node("H", &root_of("0"), "", ""))]);
    for level in 0..levels {
        let copy = |copy| node(&format!("C{copy}"), &root_of(&(level + 1).to_string()), "", "");
        project.write(
            &format!("{level}.scn"),
            &format!("$root = @R\n[R/]\n{}", (0..copies).map(copy).collect::<String>()),
        );
    }
    project.write(&format!("{levels}.scn"), &format!("$root = @E\n{last}"));
    project
}

#[test]
fn includes_have_limits() {
    let emitter = still("E", "", "3D", "");
    let said = |project: Project| project.said(Compiler::new());
    assert_eq!(chain(4, 2, &emitter).play().emitters().len(), 16);
    assert_eq!(said(chain(11, 2, &emitter)), ["main.scn:1 too-complex"]);
    assert_eq!(said(chain(60, 2, &emitter)), ["main.scn:2 too-complex"]);
    assert_eq!(said(chain(60, 2, "[E/]")), [""; 0]);
    assert_eq!(said(chain(127, 1, &emitter)), [""; 0]);
    assert_eq!(said(chain(128, 1, &emitter)), ["127.scn:4 too-deep"]);
}

#[test]
fn a_dlc_path_leaves_the_rest_playing() {
    let scene = [
        node("Profile", "", "ParticleEmitter3D", "profile = \"dlc://pack/a.ppart\""),
        node("Scene", "root_of = \"dlc://pack/a.scn\"", "ParticleEmitter3D", "seed = 2"),
        still("E", "parent = @Scene", "3D", ""),
    ];
    let player = play(scene.concat());
    assert_eq!(player.effect().warnings().warning_count(), 2);
    assert!(player.emitters().map(|emitter| emitter.instances().len()).eq([0, 0, 1]));
}
