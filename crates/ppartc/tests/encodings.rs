//! Files as people save them: each works, or gets a message that names the cause.

mod project;

use crate::project::Project;

const EFFECT: &str = "# café\n[A]\n    [ParticleEmitter2D]\n    spawn_rate = 4\n    profile = \"a.ppart\"\n    [/ParticleEmitter2D]\n[/A]\n";

fn latin1(text: &str) -> Vec<u8> {
    text.chars().map(|character| character as u8).collect()
}

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

#[test]
fn every_readable_form_gives_the_same_particles() {
    let project = Project::new(&[("a.ppart", "x = t"), ("a.peffect", EFFECT)]);
    let (expected, marked) = (project.run("sample a.peffect --time 1").out, format!("\u{feff}{EFFECT}"));
    let swapped = [("\n", "\r\n"), ("\n", "\r"), (" ", "\t"), (" ", "\u{a0}")];
    let forms =
        [latin1(EFFECT), utf16(&marked, u16::to_le_bytes), utf16(&marked, u16::to_be_bytes), marked.into()];
    for bytes in forms.into_iter().chain(swapped.map(|(from, to)| EFFECT.replace(from, to).into())) {
        for file in ["é.PEFFECT", "é.SCN"] {
            project.write(file, &bytes);
            project.run(&format!("fmt {file}")).ends(0, "");
            assert!(project.run(&format!("sample {file} --time 1")).out == expected, "{file}: {bytes:?}");
        }
    }
}

#[test]
fn bytes_that_are_not_text_are_named_and_left_alone() {
    let project = Project::new(&[("a.ppart", "x = t"), ("é.ppart", "x = t")]);
    let utf32 = format!("\u{feff}{EFFECT}")
        .chars()
        .flat_map(|character| u32::from(character).to_le_bytes())
        .collect();
    for (bytes, cause) in [
        (utf32, "UTF-32"),
        (utf16(EFFECT, u16::to_le_bytes), "UTF-16 without a byte-order mark"),
        (latin1(&EFFECT.replace(' ', "\u{a0}")), "as UTF-8"),
        (latin1(&EFFECT.replace("a.ppart", "é.ppart")), "not UTF-8"),
        (latin1(&EFFECT.replace("spawn_rate", "spawn_raté")), "not UTF-8"),
    ] {
        for file in ["a.peffect", "a.scn"] {
            project.write(file, &bytes);
            project.run(&format!("sample {file} --time 1")).ends(1, cause);
            project.run(&format!("check {file} --fix"));
            assert!(project.bytes(file) == bytes, "{file}: {cause}");
        }
    }
}

#[test]
fn a_path_may_have_spaces_accents_and_backslashes() {
    let project = Project::new(&[("mes effets/fumée.PPART", "x = t")]);
    for (path, status, says) in [
        ("mes effets/fumée.PPART", 0, ""),
        ("mes effets\\fumée.PPART", 0, ""),
        ("mes\u{a0}effets/fumée.PPART", 1, "U+00A0"),
        ("mes effets/brûlée.PPART", 1, "accent"),
        ("Q:\\mes effets\\smoke.ppart", 1, "drive letter"),
    ] {
        project.write("a.peffect", EFFECT.replace("a.ppart", path));
        project.run("info a.peffect").ends(status, says);
    }
}

#[test]
fn a_snapshot_survives_being_saved_again() {
    let project = Project::new(&[("a.ppart", "x = t")]);
    project.run("test a.ppart --update --rate 4").ends(0, "1 stored");
    let stored = project.read("a.ppart.psnap");
    std::fs::remove_file(project.path("a.ppart.psnap")).unwrap();
    let swapped =
        [("\n", "\r"), (" ", "\t"), (" ", "\u{a0}")].map(|(from, to)| stored.replace(from, to).into_bytes());
    for bytes in swapped.into_iter().chain([utf16(&format!("\u{feff}{stored}"), u16::to_be_bytes)]) {
        project.write("a.ppart.PSNAP", bytes);
        project.run("test .").ends(0, "1 unchanged");
    }
    project.write("a.ppart.PSNAP", utf16(&stored, u16::to_le_bytes));
    project.run("test .").ends(1, "without a byte-order mark");
    project.write("a.ppart.PSNAP", stored.replace("flags", &format!("flags {}", "--once ".repeat(700_000))));
    project.run("test .").ends(1, "at most 4 MiB");
}
