//! Finds the zoom at which footprints fill a picture.

use ppart::glam::DVec2;

use super::footprint::Footprint;
use crate::geometry::Bounds;

/// The share of the picture's width or height that particles fill.
const FILL: f64 = 0.9;

/// The share of particles at each edge that may be left out. A few strays should not shrink the rest to a dot.
const STRAYS: f64 = 0.002;
/// How far beyond the rest a particle must be to count as a stray, as a share of their spread.
const STRAY_DISTANCE: f64 = 0.2;

/// The fewest pixels that zooming out leaves to the largest 2D particle, so that the picture is never blank.
const LEAST_VISIBLE_SIZE: f64 = 3.0;

/// The share of the picture's shorter side that a 3D particle sized in pixels may take.
const LARGEST_SHARE: f64 = 0.6;
/// The most that 3D sizes in pixels shrink to keep to that.
const MIN_PIXEL_SCALE: f64 = 0.125;

pub struct Fit {
    pub center: DVec2,
    pub zoom: f64,
    pub pixel_scale: f64,
}

/// Both lists, less the few particles that lie far from the rest.
pub fn without_strays(samples: &[Footprint], largest: &[Footprint]) -> Vec<Footprint> {
    let mut all = [samples, largest].concat();
    let [min, max] = [STRAYS, 1.0 - STRAYS].map(|share| {
        DVec2::from([0, 1].map(|axis| quantile(all.iter().map(|footprint| footprint.position[axis]), share)))
    });
    let slack = (max - min).max_element() * STRAY_DISTANCE;
    let crowd = Bounds { min: min - slack, max: max + slack };
    all.retain(|footprint| crowd.contains(footprint.position));
    all
}

/// The fit in 2D.
pub fn flat(mut footprints: Vec<Footprint>, clips: Option<Bounds>, picture: DVec2) -> Fit {
    if let Some(clips) = clips {
        let zoom = (picture / clips.size()).min_element();
        return Fit { center: clips.center(), zoom, pixel_scale: zoom };
    }
    let spread = union(&footprints, |footprint| Bounds::point(footprint.position)).size().max_element();
    let usual_size = quantile(footprints.iter().map(|footprint| footprint.pixel_size), 0.5);
    let largest =
        ignore_washes(&mut footprints, 2.0 * spread.max(picture.max_element()).max(2.0 * usual_size));

    let world = union(&footprints, |footprint| footprint.world);
    let zoom = (picture * FILL / world.size()).min_element();
    let zoom = if zoom.is_finite() { zoom } else { 1.0 };
    let pixel_scale = if largest > 0.0 { zoom.max((LEAST_VISIBLE_SIZE / largest).min(1.0)) } else { 1.0 };
    Fit { center: world.center(), zoom, pixel_scale }
}

/// The fit in 3D.
pub fn deep(mut footprints: Vec<Footprint>, clips: Option<Bounds>, picture: DVec2) -> Fit {
    let allowed = picture.min_element() * LARGEST_SHARE;
    let pixel_scale = (allowed / ignore_washes(&mut footprints, allowed / MIN_PIXEL_SCALE)).min(1.0);
    if let Some(clips) = clips {
        return Fit { center: clips.center(), zoom: (picture / clips.size()).min_element(), pixel_scale };
    }

    let room = picture * FILL;
    let world = union(&footprints, |footprint| footprint.world);
    // Relative to the middle, so that pixels are not rounded away far from the world's origin.
    let recenter = Bounds::point(-world.center());
    let covered = |zoom: f64| {
        union(&footprints, |footprint| {
            footprint.world.swept(recenter).scaled(zoom).swept(footprint.pixels.scaled(pixel_scale))
        })
    };
    let tightest = (room / world.size()).min_element();
    let zoom = if tightest.is_finite() {
        // Which particles are outermost depends on the zoom, so it is found by halving.
        let (mut fits, mut overflows) = (tightest / 16.0, tightest);
        for _ in 0..12 {
            let zoom = fits.midpoint(overflows);
            if covered(zoom).size().cmple(room).all() { fits = zoom } else { overflows = zoom }
        }
        fits
    } else {
        room.min_element() / 2.0
    };
    Fit { center: world.center() + covered(zoom).center() / zoom, zoom, pixel_scale }
}

/// A particle of more than `limit` pixels, such as a flash over the whole screen, is meant to overflow the picture.
/// This makes no room for those, and returns the size of the largest of the others.
fn ignore_washes(footprints: &mut [Footprint], limit: f64) -> f64 {
    footprints.iter_mut().filter(|footprint| footprint.pixel_size > limit).for_each(Footprint::ignore_size);
    footprints.iter().map(|footprint| footprint.pixel_size).fold(0.0, f64::max)
}

fn union(footprints: &[Footprint], bounds: impl Fn(&Footprint) -> Bounds) -> Bounds {
    footprints.iter().map(bounds).reduce(Bounds::union).unwrap_or(Bounds::point(DVec2::ZERO))
}

/// The value that `share` of them lie below, or 0 if there are none.
fn quantile(values: impl Iterator<Item = f64>, share: f64) -> f64 {
    let mut values: Vec<_> = values.collect();
    let Some(last) = values.len().checked_sub(1) else { return 0.0 };
    *values.select_nth_unstable_by((last as f64 * share).round() as usize, f64::total_cmp).1
}
