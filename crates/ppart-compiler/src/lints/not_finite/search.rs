//! Looks for a particle that makes an operation fail: first at the ends of each range, then downhill from the likeliest.

use ppart_ir::Op;

use super::trial::{Choice, Trial, Witness};
use crate::check::{Risk, Site};

const SAMPLES: u32 = 40;
const DESCENTS: usize = 2;

/// An operand that gets this near to 0, as a part of its usual size, is taken to reach it.
const NEAR_ZERO: f32 = 2e-6;

type Point = Vec<(Choice, f32)>;

pub(super) fn find(trial: &mut Trial<'_>, site: &Site) -> Option<Witness> {
    if trial.is_spent() {
        return None;
    }
    let choices = trial.choices(site)?;
    let mut tried: Vec<(f32, Point)> = Vec::new();
    for sample in 0..if choices.is_empty() { 1 } else { SAMPLES } {
        let point: Point =
            choices.iter().zip(0..).map(|(&choice, index)| (choice, share(sample, index))).collect();
        let critical = trial.run(site, &point, false);
        if let Some(witness) = trial.witness(site, &point) {
            return Some(witness);
        } else if trial.is_spent() {
            return None;
        }
        tried.push((distance(site, critical), point));
    }
    tried.sort_by(|a, b| a.0.total_cmp(&b.0));
    // The quartile and not the greatest, because a value such as `id * id` has no usual size near its greatest.
    let usual = tried[tried.len() / 4].0.clamp(0.0, 1e3).max(tried[tried.len() / 2].0.min(1.0));
    tried.into_iter().take(DESCENTS).find_map(|(nearest, point)| descend(trial, site, point, nearest, usual))
}

/// One choice of one sample. The first two samples are all one end and all the other, and the rest mix ends and insides.
fn share(sample: u32, choice: u32) -> f32 {
    let drawn = f32::from_bits(Op::Draw2d.evaluate([sample << 8 | choice; 4]));
    match sample {
        0 | 1 => sample as f32,
        _ if sample.is_multiple_of(2) => (drawn * 2.0 - 0.5).clamp(0.0, 1.0),
        _ => drawn,
    }
}

/// How far an operand is from making the operation fail.
fn distance(site: &Site, critical: f32) -> f32 {
    match site.risk {
        _ if critical.is_nan() => f32::INFINITY,
        Risk::Division => critical.abs(),
        Risk::Power | Risk::Logarithm => critical,
        Risk::Exponential => -critical,
    }
}

/// Moves one choice at a time for as long as that helps, in ever smaller steps.
fn descend(
    trial: &mut Trial<'_>,
    site: &Site,
    mut point: Point,
    mut nearest: f32,
    usual: f32,
) -> Option<Witness> {
    for step in (2..26).map(|halvings| 0.5_f32.powi(halvings)) {
        for (index, step) in
            (0..point.len()).flat_map(|index| [step, step, -step, -step].map(|step| (index, step)))
        {
            let before = point[index].1;
            point[index].1 = (before + step).clamp(0.0, 1.0);
            let reached = if point[index].1 == before {
                nearest
            } else {
                distance(site, trial.run(site, &point, false))
            };
            if reached >= nearest {
                point[index].1 = before;
            } else if let Some(witness) = trial.witness(site, &point) {
                return Some(witness);
            }
            nearest = nearest.min(reached);
            if trial.is_spent() {
                return None;
            }
        }
    }
    (site.risk != Risk::Exponential && nearest.abs() <= usual * NEAR_ZERO)
        .then(|| trial.run(site, &point, true))?;
    trial.witness(site, &point)
}
