//! Functions, imports, an effect's names in its profiles, and effects inside effects.

use std::{io, path::Path};

use ppart::{
    Asset, Backend, Compiler, Player, Report,
    files::{Files, normalize_path},
    glam::Vec3,
};

use crate::{assert_near, at, blocks, burst, emitter, particles, player, positions};

/// Paths with their texts. The first is the one to compile.
struct Folder<'a>(&'a [(&'a str, &'a str)]);

impl Files for Folder<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let found = self.0.iter().find(|(name, _)| normalize_path(path) == Path::new(name));
        Ok(found.ok_or(io::ErrorKind::NotFound)?.1.into())
    }
}

impl Folder<'_> {
    fn check(&self) -> Report {
        Compiler::new().check_from(self, self.0[0].0, self.0[0].1)
    }

    fn asset(&self) -> Asset {
        assert!(self.check().is_empty(), "{}", self.check());
        Compiler::new().compile_from(self, self.0[0].0, self.0[0].1).unwrap()
    }

    fn play(&self) -> Player {
        let Asset::Effect(effect) = self.asset() else { panic!("it is no effect") };
        effect.play().unwrap()
    }

    /// The file, the line and the code of its one diagnostic.
    #[track_caller]
    fn only_fault(&self) -> (String, usize, &'static str) {
        let report = self.check();
        assert_eq!(report.diagnostics().len(), 1, "{report}");
        let file = report.split().find(|file| !file.is_empty()).unwrap();
        (file.file().into(), file.diagnostics()[0].line, file.diagnostics()[0].code)
    }
}

fn nest(name: &str, keys: &str) -> String {
    format!("[{name}]\n[Effect]\n{keys}\n[/Effect]\n[/{name}]\n")
}

fn first_place(text: &str) -> Vec3 {
    positions(&at(emitter(&format!("lifetime = 1\n{text}"), burst(1)), 0.5))[0]
}

#[test]
fn a_function_is_its_text_written_out() {
    let called = "let wobble(p, k) = noise(p * k) * 0.2 + random(0, 1)\nx = wobble(life, 3) - wobble(t, rand)\norigin = wobble((1, 2, 3), 2) * (1, 1, 0)";
    let written = "x = (noise(life * 3) * 0.2 + random(0, 1)) - (noise(t * rand) * 0.2 + random(0, 1))\n\
                   origin = (noise((1, 2, 3) * 2) * 0.2 + random(0, 1)) * (1, 1, 0)";
    let [called, written] = [called, written].map(|text| at(emitter(text, burst(50)), 0.3));
    assert_eq!(particles(&called), particles(&written));
    assert_ne!(first_place("let r() = random(0, 1)\nx = r() - r()").x, 0.0);
    assert_eq!(first_place("let same(a) = a - a\nx = same(random(0, 1))").x, 0.0);
    assert_eq!(first_place("let k = 2\nlet f(t) = t * k\nlet k = 5\nx = f(k)").x, 10.0);
}

#[test]
fn swizzles_and_the_new_functions_give_what_paper_does() {
    assert_eq!(first_place("let v = (1, 2, 3, 4)\norigin = (v.wx * 2, v.bgr.x)"), Vec3::new(8.0, 2.0, 3.0));
    assert_near(first_place("origin = rotate((1, 0, 0), (0, 0, 2), deg(90))"), Vec3::Y, 1e-5);
    assert_near(first_place("origin = rotate((1, 2, 0), deg(90))"), [0.0, 2.0, 1.0], 1e-5);
    assert_near(first_place("origin = (rotate((1, 0), deg(90)), 0)"), Vec3::Y, 1e-5);
    assert_near(
        first_place(
            "x = bezier(t, 0, 8, 16, 8)\ny = spline(t / 2, (0, 0), (1, 32))\nz = spline(t, (0, 0), (0.5, 3), (1, 9))",
        ),
        [10.0, 5.0, 3.0],
        1e-4,
    );
}

#[test]
fn a_constant_count_bounds_burst_index() {
    let mut player = player(&blocks(
        "3D",
        &[("A", "burst = { count = 5 }\nprofile = { lifetime = 1 + burst_index * 0.1 }")],
    ));
    player.seek(1.35).unwrap();
    assert_eq!(player.stats().live, 1);
}

#[test]
fn an_inline_profile_reads_its_effect_unless_an_input_or_its_own_param_hides_the_name() {
    let keys = "burst = { count = 1 }\nparams = { own = own + 1 }\nprofile = { param own = 0, x = twice, y = own, lifetime = 9 }";
    let mut player = player(&format!(
        "param power = 2\nparam own = 5\nlet twice = power * 2\n{}",
        blocks("3D", &[("A", keys)])
    ));
    player.set_named_param("power", 4.0).unwrap();
    player.advance(0.1).unwrap();
    assert_eq!(positions(player.emitter("A").unwrap()), [Vec3::new(8.0, 6.0, 0.0)]);
}

#[test]
fn imports_follow_their_own_folder_and_are_kept_in_a_compiled_file() {
    let effect = format!(
        "import \"lib/a.ppart\"\n{}",
        blocks("3D", &[("A", "burst = { count = 1 }\nprofile = \"p.ppart\"\nparams = { up = one }")])
    );
    let folder = Folder(&[
        ("a.peffect", &effect),
        ("p.ppart", "import \"lib/a.ppart\"\nimport \"lib/b.ppart\"\nparam up = 0\nx = more(one)\ny = up"),
        ("lib/a.ppart", "import \"b.ppart\"\nlet more(a) = a + one"),
        ("lib/b.ppart", "let one = 1"),
    ]);
    let compiled = folder.asset().to_compiled("a.ppartb").unwrap();
    let Asset::Effect(stored) = Asset::from_compiled("a.ppartb", &compiled, Backend::Vm).unwrap() else {
        panic!()
    };
    for mut player in [folder.play(), stored.play().unwrap()] {
        player.advance(0.1).unwrap();
        assert_eq!(positions(player.emitter("A").unwrap()), [Vec3::new(2.0, 1.0, 0.0)]);
    }
    assert!(folder.play().effect().files().any(|file| file.ends_with("b.ppart")));
    assert!(Folder(&folder.0[2..]).check().is_empty(), "a library draws no warning");
}

#[test]
fn each_mistake_across_files_is_reported_once_in_its_place() {
    let fault = |files: &[(&str, &str)]| Folder(files).only_fault();
    let user = ("a.ppart", "import \"b.ppart\"\nimport \"c.ppart\"\nx = b + b");
    assert_eq!(fault(&[user, ("b.ppart", "let b = 1")]), ("a.ppart".into(), 2, "missing-file"));
    assert_eq!(
        fault(&[user, ("b.ppart", "let b = 1"), ("c.ppart", "let b = 2")]),
        ("a.ppart".into(), 2, "conflict")
    );
    assert_eq!(
        fault(&[user, ("b.ppart", "\n\nlet b = lfie"), ("c.ppart", "import \"b.ppart\"")]),
        ("b.ppart".into(), 3, "unknown-name")
    );
    assert_eq!(
        fault(&[user, ("b.ppart", "let b = 1"), ("c.ppart", "import \"a.ppart\"")]),
        ("c.ppart".into(), 1, "cycle")
    );

    let (outer, back) = (
        nest("L", "file = \"b.peffect\"") + &nest("R", "file = \"b.peffect\""),
        nest("A", "file = \"a.peffect\""),
    );
    assert_eq!(fault(&[("a.peffect", &outer), ("b.peffect", &back)]), ("b.peffect".into(), 3, "cycle"));
    assert_eq!(fault(&[("a.peffect", &back)]), ("a.peffect".into(), 3, "cycle"));
    let broken = blocks("3D", &[("A", "profile = { x = lfie }")]);
    assert_eq!(
        fault(&[("a.peffect", &outer), ("b.peffect", &broken)]),
        ("b.peffect".into(), 3, "unknown-name")
    );
}

#[test]
fn what_doubles_sixty_times_is_refused() {
    let functions: String =
        (1..=60).map(|n| format!("let f{n}(a) = f{0}(a) + f{0}(a + 1)\n", n - 1)).collect();
    assert_eq!(
        Folder(&[("a.ppart", &format!("let f0(a) = sin(a)\n{functions}x = f60(t)"))]).only_fault().2,
        "too-complex"
    );

    let twice =
        |n: usize| ["L", "R"].map(|name| nest(name, &format!("file = \"{}.peffect\"", n + 1))).concat();
    let mut texts: Vec<_> = (0..15).map(|n| (format!("{n}.peffect"), twice(n))).collect();
    texts.push(("15.peffect".into(), blocks("3D", &[("A", "profile = { y = t }")])));
    let files: Vec<_> = texts.iter().map(|(name, text)| (&**name, &**text)).collect();
    assert_eq!(Folder(&files).only_fault().2, "too-complex");
}

#[test]
fn a_nested_effect_is_placed_delayed_and_given_params_and_has_its_own_draws() {
    let inner = format!(
        "param power = 1\n{}",
        blocks(
            "3D",
            &[
                (
                    "Sparks",
                    "burst = { count = power }\non_death = { emitter = @Ash }\nprofile = { lifetime = 0.5, origin = (power, 0, 0), width = random(1, 2) }"
                ),
                ("Ash", "profile = { lifetime = 9 }"),
            ]
        )
    );
    let node = "[Node3D]\nposition = (-1, 0, 0)\nrotation_deg = (0, 0, 90)\nscale = (2, 2, 2)\n[/Node3D]";
    let outer = format!(
        "param power = 1\n{}{}{}",
        nest("Left", &format!("file = \"b.peffect\"\nstart = 0.2\nparams = {{ power = power * 2 }}\n{node}")),
        nest("Mid", "file = \"b.peffect\""),
        nest("Right", "file = \"b.peffect\"")
    );
    let mut player = Folder(&[("a.peffect", &outer), ("b.peffect", &inner)]).play();
    assert_eq!(
        player.effect().names().take(3).collect::<Vec<_>>(),
        ["Left/Sparks", "Left/Ash", "Mid/Sparks"]
    );
    player.set_named_param("power", 1.5).unwrap();
    player.advance(0.1).unwrap();
    let width = |name| player.emitter(name).unwrap().instances()[0].width;
    assert!(
        player.emitter("Left/Sparks").unwrap().instances().is_empty()
            && width("Mid/Sparks") != width("Right/Sparks")
    );
    player.advance(0.7).unwrap();
    let ash = positions(player.emitter("Left/Ash").unwrap());
    assert_eq!(ash.len(), 3);
    assert_near(ash[0], [-1.0, 6.0, 0.0], 1e-4);
}
