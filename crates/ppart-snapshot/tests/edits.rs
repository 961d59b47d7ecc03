//! Which edits fail a snapshot, and which do not.

use std::{io, path::Path};

use ppart::{Backend, Compiler};
use ppart_snapshot::{Differences, Setup, Snapshot, Subject};

/// An asset and the files that it names. The first is the asset.
type Files<'a> = &'a [(&'a str, &'a str)];

fn with_subject<T>(files: Files<'_>, action: impl FnOnce(Subject<'_>) -> T) -> T {
    let read = |path: &Path| {
        let found = files.iter().find(|(name, _)| path == Path::new(name));
        found.map(|(_, text)| text.as_bytes().to_vec()).ok_or(io::ErrorKind::NotFound.into())
    };
    let (path, text) = files[0];
    let compiler = Compiler::new().backend(Backend::Vm);
    let subject =
        Subject::load(&compiler, path.as_ref(), text.as_bytes(), &Setup::from_words([]).unwrap(), &read);
    action(subject.unwrap_or_else(|error| panic!("{error}")).unwrap())
}

/// A new snapshot, after it has been through its text.
fn snapshot(files: Files<'_>) -> Snapshot {
    let fresh = with_subject(files, |subject| subject.record().unwrap().snapshot);
    let read_back = Snapshot::parse("test.psnap".as_ref(), fresh.to_string().as_bytes()).unwrap();
    assert_eq!(read_back, fresh);
    read_back
}

fn compare(before: Files<'_>, after: Files<'_>) -> Differences {
    let stored = snapshot(before);
    with_subject(after, |subject| subject.compare(&stored, 0.0).unwrap())
}

fn report(before: &str, after: &str) -> String {
    compare(&[("a.peffect", before)], &[("a.peffect", after)]).lines.join("\n")
}

#[track_caller]
fn assert_told(before: &str, after: &str, expected: &str) {
    let said = report(before, after);
    let words = said.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(words.contains(expected), "expected {expected:?}, from\n{before}\nto\n{after}\nbut got\n{said}");
}

/// A 3D emitter's block. Semicolons part the lines of its keys and of its profile.
fn block(name: &str, keys: &str, profile: &str) -> String {
    format!("[{name}]\n[ParticleEmitter3D]\n{keys}\nprofile = {{\n{profile}\n}}\n[/ParticleEmitter3D]\n[/{name}]\n")
        .replace(';', "\n")
}

const FEW: &str = "burst = { count = 6 }";

/// No sample reaches anything in an emitter that is switched off.
const OFF: &str = "active = false";

const UNSAMPLED: &str = "changed, though no sampled value did";

#[test]
fn a_profile_may_be_rewritten_in_ways_that_change_nothing() {
    for (before, after) in [
        ("y = 1 + t", "# up;   y=1+t // and away"),
        ("y = t * 1", "Y = t * 1.0"),
        ("y = 0.5 * 100 * t", "y = .50 * 1e2 * t"),
        ("y = t + life + 1", "y = ((t + life) + (+1))"),
        ("y = t; x = random(0, 1); z = random(0, 1)", "z = random(0, 1); y = t; x = random(0, 1)"),
        ("let a = t * 2; y = a + a", "let height = t * 2; y = height + height"),
        ("let a = t * 2; y = a + 1", "y = t * 2 + 1"),
        ("let a = random(0, 1); let b = a * 2; y = b", "let a = random(0, 1); y = a * 2"),
        ("y = t", "let unused = random(0, 1); y = t"),
        ("y = 5; y = t", "y = t"),
        ("force_x = 9; force = (1, 2, 3)", "force = (1, 2, 3)"),
        ("color = #ff0000; y = origin.g", "color = (1, 0, 0, 1); y = origin.y"),
        ("preset = spiral; blend = add", "preset = \"Spiral\"; blend = ADD"),
        ("y = t", "y = \"t\"; blend = alpha; shape = square"),
        (
            "y = if t < 0.2 then 1 else if t < 0.5 then 2 else 3",
            "y = if t < 0.2 then 1 else (if t < 0.5 then 2 else 3)",
        ),
    ] {
        let [before, after] = [before, after].map(|profile| block("A", FEW, profile));
        assert_eq!(report(&before, &after), "", "from\n{before}\nto\n{after}");
    }
}

#[test]
fn an_effect_may_be_rewritten_in_ways_that_change_nothing() {
    let child = block("B", "", "param hue = 0; y = hue");
    let family = |keys: &str, profile: &str| block("A", &format!("{FEW}; {keys}"), profile) + &child;
    let driven = |top: &str, rate: &str| format!("param p = 1 in 0..2\n{top}\n{}", block("A", rate, ""));
    for (before, after) in [
        (
            block("A", FEW, ""),
            block("A", "start = 0; events = false; burst = [{ at = 0, count = 2 * 3 }]", ""),
        ),
        (driven("", "spawn_rate = 4 * p"), driven("let n = 4", "spawn_rate = n * p")),
        (driven("", "spawn_rate = 4 * p"), driven("$rate = 4 * p", "spawn_rate = $rate")),
        (
            family("on_death = { emitter = @B, params = { hue = h } }", "let h = id * 2"),
            family("on_death = [{ params = { hue = g }, emitter = B }]", "let g = id * 2"),
        ),
        (
            block("A", FEW, ""),
            block("A", FEW, "") + "[Unused]\n[Node3D]\nposition = (1, 2, 3)\n[/Node3D]\n[/Unused]",
        ),
    ] {
        assert_eq!(report(&before, &after), "", "from\n{before}\nto\n{after}");
    }
}

#[test]
fn a_profile_may_move_into_a_file_but_not_change_there() {
    let named = "[A]\n[ParticleEmitter3D]\nactive = false\nprofile = \"p.ppart\"\n[/ParticleEmitter3D]\n[/A]";
    let inline = block("A", OFF, "y = t");
    assert!(compare(&[("a.peffect", &inline)], &[("a.peffect", named), ("p.ppart", "y=t")]).lines.is_empty());
    let changed = compare(&[("a.peffect", &inline)], &[("a.peffect", named), ("p.ppart", "y = life")]);
    assert_eq!(changed.lines, ["emitter \"A\"", &format!("  source  something in its profile {UNSAMPLED}")]);
}

#[test]
fn the_fingerprint_notices_what_no_sample_reaches() {
    for (before, after) in [
        ("y = 1", "y = 1.0000001"),
        ("y = t - life - 1", "y = t - (life - 1)"),
        ("y = -t^2", "y = -(t^2)"),
        ("y = t", "x = t"),
        ("y = t", "y = t; kill = life > 900"),
        ("y = 5; y = t", "y = t; y = 5"),
        ("force = (1, 2, 3); force_x = 9", "force_x = 9; force = (1, 2, 3)"),
        ("let t = 1; y = t", "y = t; let t = 1"),
        ("preset = spiral", "preset = orbit_y"),
        // Each of these draws other random values.
        ("let a = random(0, 1); y = a", "let b = random(0, 1); y = b"),
        ("let a = random(0, 1); y = a", "y = random(0, 1)"),
        ("let a = random(0, 1); y = a + a", "let a = random(0, 1); let b = random(0, 1); y = a + b"),
        ("y = 0; y = random(0, 1)", "y = random(0, 1)"),
        ("let y = 1; y = random(0, 1)", "y = random(0, 1); let y = 1"),
    ] {
        assert_told(&block("A", OFF, before), &block("A", OFF, after), &format!("its profile {UNSAMPLED}"));
    }
}

#[test]
fn the_fingerprint_covers_triggers_and_formulas() {
    let effect = |top: &str, keys: &str, profile: &str| {
        let children = ["B", "C"].map(|name| block(name, "", "param hue = 0; y = hue")).concat();
        let group = "[G]\n[Node3D]\nposition = (0, max(emitter_time - 9000, 0) * far, 0)\n[/Node3D]\n[/G]\n";
        let parent = block("A", &format!("{OFF}; {keys}"), profile).replace("[A]", "[A]\nparent = @G");
        format!("param p = 0\nlet far = 1\n{top}\n{parent}{children}{group}")
    };
    let with_keys = |keys| effect("", keys, "param q = 0; y = q");
    let handing_on = |profile| effect("", "on_death = { emitter = @B, params = { hue = h } }", profile);
    for [before, after] in [
        ["on_death = { emitter = @B }", "on_birth = { emitter = @B }"].map(with_keys),
        ["on_death = { emitter = @B }", "on_death = { emitter = @B, count = 2 }"].map(with_keys),
        [
            "on_death = [{ emitter = @B }, { emitter = @C }]",
            "on_death = [{ emitter = @C }, { emitter = @B }]",
        ]
        .map(with_keys),
        ["spawn_rate = 5 + max(p - 7, 0)", "spawn_rate = 5"].map(with_keys),
        ["params = { q = p }", "params = { q = p * 2 }"].map(with_keys),
        ["let h = 1", "let h = 2"].map(handing_on),
        ["", "let far = 2"].map(|top| effect(top, "", "")),
    ] {
        assert_told(&before, &after, &format!("emitter \"A\" source something in its block {UNSAMPLED}"));
    }

    // The draw order stays, but the two take their turns at the pool the other way round.
    let [a, b] = [("A", "order = 1"), ("B", "order = 2; seed = 77")]
        .map(|(name, order)| block(name, &format!("{FEW}; {order}"), ""));
    assert_eq!(report(&format!("{a}{b}"), &format!("{b}{a}")), "");
    assert_told(
        &format!("max_particles = 99\n{a}{b}"),
        &format!("max_particles = 99\n{b}{a}"),
        "its file changed",
    );
}

#[test]
fn every_constant_of_a_block_is_in_the_interface() {
    let bounds = "bounds = { min = (-9, -9), max = (9, 9) }";
    for (before, after, expected) in [
        ("", "active = true", "active false -> none"),
        ("", "looping = false", "looping true -> false"),
        ("", "prewarm = true", "prewarm none -> true"),
        ("", "spawn_rate = 256.0001", "spawn_rate 256 -> 256.0001"),
        ("seed = 16777216", "seed = 16777217", "seed 16777216 -> 16777217"),
        ("", "params = (0, 0.00001)", "params none -> 0,0.00001"),
        ("", "render_mode = point", "render_mode none -> point"),
        ("", "sim_mode = gpu", "sim_mode none -> gpu"),
        ("", "start = 0.00001", "start none -> 0.00001"),
        (FEW, "burst = { count = 6, repeat = 1, every = 0.00101 }", "every none -> 0.00101"),
        ("", "duration = 2", "duration none -> 2"),
        ("", "end = 2", "end none -> 2"),
        ("", "max_particles = 4194304", "max_particles none -> 4194304"),
        ("", "space = local", "space world -> local"),
        ("", "gravity = (0, -1)", "gravity none -> 0,-1,0"),
        ("", "inherit_velocity = 0.5", "inherit_velocity none -> 0.5"),
        ("", bounds, "bounds_max none -> 9,9,3.4028235e38"),
        (bounds, &format!("{bounds}; bounds_margin = 1"), "bounds_margin none -> 1,1,1"),
        (bounds, &format!("{bounds}; clip = true"), "clip_min none ->"),
        ("", "order = 1", "order none -> 1"),
        ("", "sort = depth", "sort none -> depth"),
        ("", "tint = (1, 0.5, 1)", "tint none -> 1,0.5,1,1"),
        ("", "events = true", "events none -> true"),
        ("", "editable = true", "editable none -> true"),
        ("", "position = (1, 2, 3)", "position none -> 1,2,3"),
        ("", "rotation_deg = (0, 90, 0)", "rotation none -> 0,0.7071,0,0.7071"),
    ] {
        let [before, after] = [before, after].map(|keys| block("A", &format!("{OFF}; {keys}"), ""));
        assert_told(&before, &after, expected);
    }
}

#[test]
fn params_are_in_the_interface() {
    let effect = |top: &str| format!("{}\n{}", top.replace(';', "\n"), block("A", FEW, ""));
    for (before, after, expected) in [
        ("param power = 1", "param strength = 1", "param \"power\" is gone param \"strength\" is new"),
        ("param a = 1", "param a = 2", "param \"a\" default 1 -> 2"),
        ("param a = 1 in 0..2", "param a = 1 in 0..3", "param \"a\" range 0,2 -> 0,3"),
        ("param a = 1; param b = 1", "param b = 1; param a = 1", "param \"a\" slot 0 -> 1"),
        ("", "max_particles = 99", "max_particles none -> 99"),
    ] {
        assert_told(&effect(before), &effect(after), expected);
    }
    let [before, after] = ["param a = 1", "param b = 1"].map(|profile| block("A", FEW, profile));
    assert_told(&before, &after, "emitter \"A\" param \"a\" is gone");
}

#[test]
fn trials_say_what_changed_late_on_the_move_or_with_a_param() {
    let drifting = "lifetime = forever; origin = (-300, 0, 0); velocity = (20, 0, 0)";
    let recycled = format!("{drifting}; recycle = pos.x > 300");
    assert_told(
        &block("A", FEW, &recycled),
        &block("A", FEW, drifting),
        "in the mean over its first 590.84 s",
    );

    let following = |share| block("A", "spawn_rate = 9", &format!("y = emitter_x * {share}"));
    assert_told(&following(1), &following(2), "in the mean while it moves");

    for (range, expected) in
        [(" in 0..3", "with boost=3"), (" in -2..0", "with boost=-2"), ("", "with boost=1")]
    {
        let [before, after] = [1, 2].map(|y| {
            format!("param boost = 0{range}\n")
                + &block("A", "spawn_rate = 9 * abs(boost)", &format!("y = {y}"))
        });
        assert_told(&before, &after, &format!("y 1 -> 2 (+1) in the mean {expected}"));
    }
}

#[test]
fn a_trial_that_cannot_be_played_is_left_out_with_a_reason_or_fails_later() {
    let effect = |rate: &str| {
        "param p = 0 in 0..1\n".to_owned() + &block("A", &format!("spawn_rate = 5 + p * {rate}"), "")
    };
    for (rate, expected) in
        [("1e9", "it cannot be played with p=1: a spawn rate"), ("2e6", "too long to sample it with p=1")]
    {
        let recording = with_subject(&[("a.peffect", &effect(rate))], |subject| subject.record().unwrap());
        assert!(recording.gaps.concat().contains(expected), "{:?}", recording.gaps);
        assert!(!recording.snapshot.to_string().contains("p=1"));
    }
    assert_told(&effect("1"), &effect("1e9"), "with p=1: a spawn rate");
}

#[test]
fn a_scene_changes_only_with_its_emitters_and_what_places_them() {
    let scene = |place: &str, others: &str, x: &str| {
        format!(
            "$root = @Root\n[Root]\n[Node3D]\nposition = {place}\n[/Node3D]\n[/Root]\n{others}\n[E]\nparent = @Root\n\
            [ParticleEmitter3D]\nactive = false\nprofile = {{ x = \"{x}\" }}\n[/ParticleEmitter3D]\n[/E]\n"
        )
    };
    let lamp = "[Lamp]\nparent = @Root\nscript = \"res://lamp.rs\"\n[PointLight3D]\nrange = 4\n\
        [Node3D]\nposition = (5, 5, 5)\n[/Node3D]\n[/PointLight3D]\n[/Lamp]";
    let before = scene("(1, 0, 0)", "", "t");
    let after = |text: String| compare(&[("a.scn", &before)], &[("a.scn", &text)]).lines.concat();
    assert_eq!(after(scene("(1.0, 0, 0)", lamp, " t ")), "");
    assert!(after(scene("(2, 0, 0)", "", "t")).contains("1,0,0 -> 2,0,0"));
    assert!(after(scene("(1, 0, 0)", "", "life")).contains(UNSAMPLED));
}

#[test]
fn lets_and_aliases_that_multiply_are_hashed_once_each() {
    let lets: String = (0..200).map(|n| format!("let a{} = min(a{n}, a{n} + 1);", n + 1)).collect();
    let aliases = "$loop = [$loop, $loop]\n$burst = { count = 1, every = $loop }\n";
    let effect =
        aliases.to_owned() + &block("A", "burst = [$burst, $burst]", &format!("let a0 = t; {lets} y = a200"));
    assert_eq!(report(&effect, &effect), "");
}

#[test]
fn the_scale_of_a_3d_block_is_recorded_only_where_it_has_one() {
    let (plain, scaled) =
        (block("A", OFF, "size = 2"), block("A", &format!("{OFF};scale = (2, 2, -3)"), "size = 2"));
    assert_told(&plain, &scaled, "2,2,-3");
    assert!(!snapshot(&[("a.peffect", &plain)]).to_string().contains("scale"));
}

#[test]
fn an_edit_in_an_imported_or_nested_file_is_noticed_where_no_sample_reaches() {
    let inner = format!(
        "import \"b.ppart\"\nparam n = 1\n{}",
        block("A", &format!("{OFF};spawn_rate = n * rate"), "x = wave(t)")
    );
    let changes = |library: &str, params: &str| {
        let files = |library: &str, params: &str| {
            [
                format!("[L]\n[Effect]\nfile = \"b.peffect\"\nparams = {params}\n[/Effect]\n[/L]"),
                library.into(),
            ]
        };
        let [before, after] =
            [files("let rate = 2\nlet wave(a) = sin(a)", "{ n = 1 }"), files(library, params)];
        let [before, after] = [&before, &after]
            .map(|[outer, library]| [("a.peffect", &**outer), ("b.peffect", &*inner), ("b.ppart", library)]);
        compare(&before, &after).lines.len()
    };
    assert_eq!(changes("let unused = 7\nlet rate = 2.0\nlet wave(b) = sin(b)", "{ n = 1 }"), 0);
    assert!(changes("let rate = 2\nlet wave(a) = cos(a)", "{ n = 1 }") > 0);
    assert!(changes("let rate = 3\nlet wave(a) = sin(a)", "{ n = 1 }") > 0);
    assert!(changes("let rate = 2\nlet wave(a) = sin(a)", "{ n = 2 }") > 0);
}
