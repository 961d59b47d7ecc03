//! Each mistake in an effect draws one error. A profile's cases, which need the compiler, are in `fixtures/mistakes`.

use ppart_syntax::{
    Code::{
        self, BadBlock, BadBracket, BadCharacter, BadEntry, ForeignSyntax, MissingOperator, MissingValue,
    },
    Diagnostic, Diagnostics, Dialect, Source, parse, parse_scene,
};

/// A file, its error's code, the text that is underlined, and words of the message or the help.
type Case = (&'static str, Code, &'static str, &'static str);

fn assert_one(text: &str, found: &[Diagnostic], (_, code, underlined, words): Case) {
    let [only] = found else { panic!("{text}\n{found:#?}") };
    let said = format!("{}: {}", only.message, only.help);
    assert_eq!((only.code, &text[only.span]), (code, underlined), "{text}");
    assert!(said.contains(words) && !said.contains(char::is_control), "{text}\n{said:?}");
}

fn in_scene(text: &str, dialect: Dialect) -> Vec<Diagnostic> {
    let mut out = Diagnostics::default();
    parse_scene(&Source::decode(text.as_bytes()), dialect, &mut out);
    out.into_sorted()
}

const TAGS: &[Case] = &[
    ("[A]\n  [B]\n    a = 1\n[/A]", BadBlock, "[B]", "add `[/B]`"),
    ("[A]\n  [B/]\n[C]\n[/C]", BadBlock, "[A]", "add `[/A]`"),
    ("[A]\n  [B]\n[/A]\n  [/B]", BadBlock, "[B]", "never closed"),
    ("[Node2D]\n[/Node3D]", BadBlock, "[/Node3D]", "write `[/Node2D]`"),
    ("[ParticleEmiter2D]\n[/ParticleEmitter2D]", BadBlock, "[ParticleEmiter2D]", "`[ParticleEmitter2D]`"),
    ("[A]\na = 1\n[A]", BadBlock, "[A]", "write `[/A]`"),
    ("[A]\na = 1\n[A/]", BadBlock, "[A/]", "write `[/A]`"),
    ("[A]\na = 1\n[/]", BadBlock, "[/]", "write `[/A]`"),
    ("[A]\na = 1\n[\\A]", BadBlock, "[\\A]", "write `[/A]`"),
    ("[A]\na = 1\n[/A", BadBlock, "[/A", "write `[/A]`"),
    ("[A\na = 1\n[/A]", BadBlock, "[A", "write `[A]`"),
    ("[/A]", BadBlock, "[/A]", "closes nothing"),
    ("\x1b[31m[A]\x1b[0m\n\x1b[1ma\x1b[0m = 1\n\x1b[31m[/A]", BadCharacter, "\x1b[31m", "terminal"),
];

#[test]
fn tags() {
    for dialect in [Dialect::Effect, Dialect::PerroScene] {
        TAGS.iter().for_each(|&case| assert_one(case.0, &in_scene(case.0, dialect), case));
    }
}

const ENTRIES: &[Case] = &[
    ("profile = res://a/b.ppart", ForeignSyntax, "res://a/b.ppart", "write `\"res://a/b.ppart\"`"),
    ("profile = 'a.ppart'", ForeignSyntax, "'a.ppart'", "write `\"a.ppart\"`"),
    ("profile = \"a.ppart\nsim_mode = \"cpu\"", BadBracket, "\"", "write `\"a.ppart\"`"),
    ("profile =", MissingValue, "=", "has no value"),
    ("position = (1, 2", BadBracket, "(", "add `)`"),
    ("burst = { count = 4, at = 0\nseed = 1", BadBracket, "{", "add `}`"),
    ("burst = { count = 4; at = 0 }", BadEntry, "at", "separate the entries with `,`"),
    ("burst = { count = 4,, at = 0 }", ForeignSyntax, ",", "delete it"),
    ("burst = { count = , at = 0 }", MissingValue, "=", "`count` has no value"),
    ("burst = (count = 4, at = 0)", ForeignSyntax, "count =", "a table in `{` and `}`"),
    ("burst { count = 4 }", BadEntry, "burst", "write `burst = { count = 4 }`"),
    ("burst = [{ count = 4 } { count = 2 }]", MissingOperator, "{ count = 2 }", "put a `,`"),
    ("burst = [{ count = 4, { count = 2 }]", BadBracket, "{", "add `}`"),
    ("burst = [{ count = 4 }, { count = 2 }\nseed = 1", BadBracket, "[", "add `]`"),
    ("profile = {\n  x = sin(t\n  let a = 1\n}", BadBracket, "(", "add `)`"),
    ("profile = {\n  ballistic\n}", BadEntry, "ballistic", "write `preset = ballistic`"),
];

#[test]
fn entries_of_an_emitter() {
    for dialect in [Dialect::Effect, Dialect::PerroScene] {
        for &case in ENTRIES {
            let text = format!("[A]\n[ParticleEmitter2D]\n{}\n[/ParticleEmitter2D]\n[/A]\n[B/]", case.0);
            assert_one(&text, &in_scene(&text, dialect), case);
        }
    }
}

#[test]
fn only_a_perro_scene_has_colons_and_tables_without_commas() {
    let cases: [Case; 2] = [
        ("burst = { count: 4, at: 0 }", BadEntry, ":", "write `count = …`"),
        ("burst = { count = 4 at = 0 }", BadEntry, "at", "separate the entries with `,`"),
    ];
    for case in cases {
        let text = format!("[A]\n[ParticleEmitter2D]\n{}\n[/ParticleEmitter2D]\n[/A]", case.0);
        assert_one(&text, &in_scene(&text, Dialect::Effect), case);
        assert_eq!(in_scene(&text, Dialect::PerroScene), []);
    }
}

#[test]
fn the_same_entries_elsewhere_in_a_perro_scene_are_passed_over() {
    for (entry, ..) in ENTRIES {
        let text = format!("[A]\n[Sprite2D]\n{entry}\n[/Sprite2D]\n[/A]\n[B/]");
        assert_eq!(in_scene(&text, Dialect::PerroScene), [], "{entry}");
    }
}

const PROFILES: &[Case] = &[
    ("texture = art/fire.png", ForeignSyntax, "art/fire.png", "write `\"art/fire.png\"`"),
    ("frames = [\"a.png, \"b.png\"]", BadBracket, "\"", "write `\"a.png\"`"),
    ("frames = [\"a.png\" \"b.png\"]", MissingOperator, "\"b.png\"", "put a `,`"),
    ("let texture = \"t\"", ForeignSyntax, "\"t\"", "no quotes"),
    ("\x1b[31msize\x1b[0m = \x1b[1;32m4\x1b(B\n\x1b[2Aspin = 2", BadCharacter, "\x1b[31m", "terminal"),
    ("size = 4 \x1b]0;title\x07", BadCharacter, "\x1b]0;title\x07", "terminal"),
    ("size = ^[[1m4^[[0m", BadCharacter, "^[[1m", "terminal"),
];

#[test]
fn text_and_terminal_codes_in_a_profile() {
    for &case in PROFILES {
        let mut out = Diagnostics::default();
        parse(&Source::decode(case.0.as_bytes()), &mut out);
        assert_one(case.0, &out.into_sorted(), case);
    }
}
