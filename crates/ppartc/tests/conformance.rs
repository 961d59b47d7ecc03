//! `ppartc sample` against particles recorded from the Perro engine.

use std::{collections::BTreeMap, fs, path::Path};

use assert_cmd::cargo::cargo_bin_cmd;
use serde::Deserialize;

#[derive(Debug, Deserialize)]
struct Row {
    id: u64,
    life: f64,
    lifetime: f64,
    x: f64,
    y: f64,
    z: f64,
    size: f64,
    r: f64,
    g: f64,
    b: f64,
    a: f64,
}

impl Row {
    /// Rounding decides whether such a particle exists.
    fn is_at_birth_or_death(&self) -> bool {
        self.life.min(self.lifetime - self.life) < 1e-4
    }
}

fn rows(csv: &[u8]) -> BTreeMap<u64, Row> {
    let mut reader = csv::ReaderBuilder::new().comment(Some(b'#')).from_reader(csv);
    reader.deserialize().map(Result::unwrap).map(|row: Row| (row.id, row)).collect()
}

fn within<const N: usize>(tolerance: f64, parts: impl Fn(&Row) -> [f64; N], a: &Row, b: &Row) -> bool {
    parts(a).iter().zip(parts(b)).all(|(a, b)| (a - b).abs() <= tolerance)
}

fn check(case: &Path, backend: &str) -> Vec<u8> {
    let text = fs::read_to_string(case).unwrap();
    let header =
        |name: &str| text.lines().find_map(|line| line.strip_prefix(&format!("# {name}: "))).unwrap();
    let mut command = cargo_bin_cmd!("ppartc");
    command.current_dir(case.parent().unwrap()).arg("sample").args(header("sample").split(' '));
    let output =
        command.args(["--format=csv", "--backend", backend]).assert().success().get_output().stdout.clone();
    let (recorded, ours) = (rows(text.as_bytes()), rows(&output));

    // Perro leaves out the first particle of a looping emitter, and the newest of a one-shot.
    let may_be_extra =
        |row: &Row| row.id == 0 || Some(&row.id) == ours.keys().last() || row.is_at_birth_or_death();
    assert!(
        ours.values().all(|row| recorded.contains_key(&row.id) || may_be_extra(row)),
        "{case:?}: extra particles"
    );
    let mut strays = 0;
    for expected in recorded.values() {
        let Some(got) = ours.get(&expected.id) else {
            assert!(expected.is_at_birth_or_death(), "{case:?}: missing {expected:?}");
            continue;
        };
        let agrees = within(1e-4, |row| [row.life, row.lifetime, row.size], expected, got)
            && within(0.006, |row| [row.r, row.g, row.b, row.a], expected, got);
        assert!(agrees, "{case:?}: {got:?} is not {expected:?}");
        let scale =
            [expected.x, expected.y, expected.z].iter().fold(1.0, |scale, part| part.abs().max(scale));
        let tolerance = scale * header("tolerance").parse::<f64>().unwrap();
        strays += u32::from(!within(tolerance, |row| [row.x, row.y, row.z], expected, got));
    }
    let allowed = header("strays").parse::<f64>().unwrap() * recorded.len() as f64;
    assert!(f64::from(strays) <= allowed, "{case:?}: {strays} positions differ");
    output
}

#[test]
fn every_backend_matches_perro_and_the_others() {
    let folder =
        fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/conformance/cases")).unwrap();
    let cases: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    assert!(cases.len() > 30);
    for case in cases {
        let [reference, vm, jit] = ["reference", "vm", "jit"].map(|backend| check(&case, backend));
        assert!(reference == vm && vm == jit, "{case:?}");
    }
}
