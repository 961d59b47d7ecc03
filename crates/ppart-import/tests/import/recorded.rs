//! Comparisons with what was recorded from the engine.

use std::{
    collections::HashMap,
    env, fs,
    path::{Path, PathBuf},
};

use serde_json::Value;

use crate::{Played, on_screen};

struct Row(HashMap<String, String>);

impl Row {
    fn all(path: &Path) -> Vec<Self> {
        csv::Reader::from_path(path).unwrap().deserialize().map(|row| Self(row.unwrap())).collect()
    }

    fn number(&self, column: &str) -> f64 {
        self.0[column].parse().unwrap()
    }
}

fn read(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

#[test]
fn every_trace_agrees() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/goldensun");
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let paths: Vec<PathBuf> =
        paths.filter(|path| path.extension().is_some_and(|end| end == "json")).collect();
    assert_eq!(paths.len(), 20);
    for path in paths {
        let (json, rows) = (read(&path), Row::all(&path.with_extension("expected.csv")));
        // A missing sprite is 8 pixels wide.
        let (played, size) = (Played::of(&json), json["emitters"][0]["pixel_size"].as_f64().unwrap_or(8.0));
        for rows in rows.chunk_by(|a, b| a.0["time_s"] == b.0["time_s"]) {
            let particles = played.at(rows[0].number("time_s"), 0, 0);
            assert_eq!(particles.len(), rows.len(), "{}", path.display());
            for (particle, row) in particles.iter().zip(rows) {
                let ([x, y], [red, green, blue, alpha]) =
                    (on_screen(particle), particle.color.map(f64::from));
                for (column, found, tolerance) in [
                    ("x", x, 0.05),
                    ("y", y, 0.05),
                    ("scale_x", f64::from(particle.width) / size, 0.001),
                    ("scale_y", f64::from(particle.height) / size, 0.001),
                    ("rotation_deg", -f64::from(particle.rotation).to_degrees(), 0.05),
                    ("red", red, 1.0),
                    ("green", green, 1.0),
                    ("blue", blue, 1.0),
                    ("alpha", alpha / 255.0, 0.003),
                ] {
                    let is_close = (found - row.number(column)).abs() <= tolerance;
                    assert!(is_close, "{}: {column} is {found} in {:?}", path.display(), row.0);
                }
            }
        }
    }
}

/// As many as the recording has.
const RECORDED_RUNS: f64 = 30.0;
const RUNS: u32 = 60;

/// The count in a run, and then the mean and the deviation of x and of y.
fn summary(played: &Played, time: f64, block: usize) -> (f64, [[f64; 2]; 2]) {
    let places: Vec<[f64; 2]> =
        (0..RUNS).flat_map(|seed| played.at(time, block, seed)).map(|one| on_screen(&one)).collect();
    let count = places.len() as f64;
    let moments = [0, 1].map(|axis| {
        let mean = places.iter().map(|place| place[axis]).sum::<f64>() / count;
        [mean, (places.iter().map(|place| (place[axis] - mean).powi(2)).sum::<f64>() / count).sqrt()]
    });
    (count / f64::from(RUNS), moments)
}

#[test]
#[ignore = "the game's effects are not ours to publish; set GOLDEN_SUN to a folder with `effects/` and `stats.csv`"]
fn every_real_effect_agrees_within_sampling_error_and_one_frame() {
    let folder = PathBuf::from(env::var_os("GOLDEN_SUN").expect("GOLDEN_SUN is not set"));
    let (rows, mut faults) = (Row::all(&folder.join("stats.csv")), Vec::new());
    assert!(!rows.is_empty());
    for rows in rows.chunk_by(|a, b| a.0["effect"] == b.0["effect"]) {
        let name = &rows[0].0["effect"];
        let played = Played::of(&read(&folder.join(format!("effects/{name}.json"))));
        for row in rows {
            let (time, block) = (row.number("time_s"), row.number("emitter_index") as usize);
            let (count, found) = summary(&played, time, block);
            assert_eq!(count, row.number("live_count"), "{name} at {time}");
            // A birth or a death moves the mean by more than motion does, so the smaller change counts.
            let neighbours = [-1.0, 1.0].map(|side| summary(&played, time + side / 60.0, block).1);
            for (axis, moment) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                let column = format!("{}_{}", ["mean", "sd"][moment], ["x", "y"][axis]);
                let value = found[axis][moment];
                let [before, after] = neighbours.map(|other| (other[axis][moment] - value).abs());
                let error =
                    found[axis][1] * ((RECORDED_RUNS.recip() + f64::from(RUNS).recip()) / count).sqrt();
                if (value - row.number(&column)).abs() > 3.0 * error + before.min(after) {
                    faults.push(format!("{name} at {time}: {column} is {value}, not {}", row.0[&column]));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
