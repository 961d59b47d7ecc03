//! The formatter neither hides a diagnostic nor causes one.

use std::path::Path;

use ppart_asset::Dimension;
use ppart_compiler::{FileText, Image, Missing, Options, Request, Resolver, compile_effect, compile_profile};
use ppart_syntax::{Code, Dialect, Source, format};
use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};

struct NoFiles;

impl Resolver for NoFiles {
    fn text(&self, _: &str, _: &Path) -> Result<FileText, Missing> {
        Err(Missing { message: "there are no files".into(), help: "".into() })
    }

    fn image(&self, _: &str, _: &Path) -> Result<Image, Missing> {
        Err(Missing { message: "there are no files".into(), help: "".into() })
    }
}

fn codes(text: &str, dialect: Option<Dialect>, portable: bool) -> Vec<Code> {
    let request = Request::new(Path::new("a"), text.as_bytes(), &NoFiles);
    let own = match dialect {
        Some(dialect) => compile_effect(&request, dialect, portable).own,
        None => compile_profile(&request, Options::new(Dimension::Three, portable)).own,
    };
    own.diagnostics.into_sorted().iter().map(|found| found.code).collect()
}

/// A space stands for any gap inside a bracket, and `~` for one outside.
const ENTRIES: &[&str] = &[
    "force~=~( 0 - 9.8 , 0 )",
    "force~=~( 1 , 0 - 2 * pi - 1 )",
    "velocity~=~cone( ( 0 - 1 , 0 ) , 30 )",
    "x~=~max( - t ^ 2 + 1 , 2 ^ t ^ 2 , )",
    "y~=~max( - t ^ 2 , 1 )~+~min( 1 , - t ^ 2 )",
    "z~=~mix( emitter_time * emitter_time * emitter_time , spawn_time * spawn_time * spawn_time , - t ^ 2 )~+~\
     mix( emitter_time * emitter_time * emitter_time , spawn_time * spawn_time * spawn_time , - t ^ 2 )",
    "rotation~=~pick( 90 , 1 )",
    "color_start~=~( 255 , 0 , 0 , 1 )",
    "size~=~-~2",
    "bounce~=~0.3",
];

const ALLOWS: &[&str] = &[
    " # ppart: allow(surprising-power)\n",
    "\n# ppart: allow(surprising-power, wrong-unit)\n",
    "\n# ppart: allow(missing-comma, no-effect, out-of-range)\n\n",
    " // ppart: allow(wrong-unit, missing-comma, out-of-range)\n",
];

/// Fills in the gaps of some entries, as `choices` decide in turn.
fn spell(entries: &[&str], in_table: bool, choices: &[usize]) -> String {
    let mut choices = choices.iter().cycle();
    let mut pick = |options: &[&'static str]| options[choices.next().unwrap() % options.len()];
    let mut text = String::new();
    for entry in entries {
        for mark in entry.chars() {
            match mark {
                '~' => text += pick(&["", " "]),
                ' ' if pick(&["#", "", "", "", "", "", "", "", "", "", "", "", ""]) == "#" => {
                    text += pick(ALLOWS)
                }
                ' ' => text += pick(&["", "", "", " ", " ", "\t", "\n"]),
                _ => text.push(mark),
            }
        }
        let (allow, plain) = (pick(ALLOWS), if in_table { ", " } else { "\n" });
        text += pick(&[allow, plain, "\n"]);
    }
    text
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_codes_are_the_same_before_and_after(
        entries in vec(select(ENTRIES), 1..4),
        choices in vec(0..10_000_usize, 1..100),
        is_effect: bool,
    ) {
        let (mut before, dialect) = (spell(&entries, is_effect, &choices), is_effect.then_some(Dialect::Effect));
        if is_effect {
            before = format!("[A][ParticleEmitter3D]profile={{{before}}}[/ParticleEmitter3D][/A]");
        }
        let formatted = |text: &str| format(&Source::decode(text.as_bytes()), dialect).unwrap();
        let after = formatted(&before);
        prop_assert_eq!(&formatted(&after), &after, "from\n{}", before);
        prop_assert_eq!(codes(&before, dialect, false), codes(&after, dialect, false), "{}\nbecame\n{}", before, after);

        // Perro cannot read `- 2`, or an entry of several lines. The layout mends those, and must add nothing.
        let is_portable = |text| !codes(text, dialect, true).contains(&Code::NotPortable);
        prop_assert!(is_portable(&after) || !is_portable(&before), "{}\nbecame\n{}", before, after);
    }
}
