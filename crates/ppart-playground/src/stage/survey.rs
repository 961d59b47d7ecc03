//! Finds how much time and room an effect takes, by playing a copy.

use ppart::{Playing, glam::DVec3};
use ppart_raster::Framing;

use super::camera::Fit;

/// The seconds on the timeline for something that never ends.
const ENDLESS_LENGTH: f64 = 10.0;
/// What has not ended after this many seconds is taken to be endless.
const LONGEST: f64 = 30.0;

/// A larger effect is thinned out to about this many particles, which take the same room.
const SURVEYED_PARTICLES: f32 = 20_000.0;

/// The seconds that the timeline should have.
pub fn length(unplayed: &Playing) -> f64 {
    let end = (!is_endless(unplayed)).then(|| play_through(unplayed, |_| {})).filter(Playing::is_finished);
    end.map_or(ENDLESS_LENGTH, |end| ((end.time() * 4.0).ceil() / 4.0).clamp(0.5, LONGEST))
}

pub fn fit(unplayed: &Playing) -> Fit {
    let mut framing = Framing::new(unplayed.dimension());
    let (mut sum, mut count) = (DVec3::ZERO, 0.0_f64);
    play_through(unplayed, |playing| {
        for frame in playing.frames() {
            framing.see(&frame);
            sum += frame
                .instances
                .iter()
                .map(|instance| DVec3::from(instance.position.map(f64::from)))
                .sum::<DVec3>();
            count += frame.instances.len() as f64;
        }
    });
    Fit::new(framing, unplayed.dimension(), (sum / count.max(1.0)).as_vec3())
}

fn is_endless(playing: &Playing) -> bool {
    playing.emitters().any(|(_, emitter)| emitter.settings().looping && emitter.settings().end.is_none())
}

/// Shows `see` a few dozen moments, and returns the last. The steps grow, since most of a one-shot happens early.
fn play_through(unplayed: &Playing, mut see: impl FnMut(&Playing)) -> Playing {
    let mut playing = unplayed.clone();
    let end = if is_endless(&playing) { ENDLESS_LENGTH } else { LONGEST };
    let scale = (SURVEYED_PARTICLES / playing.forecast(0.0).particles as f32).min(1.0);
    // An error ends the survey, and is reported when the preview gets that far.
    let mut outcome = playing.set_emission_scale(scale);
    let mut step = 0.04;
    while outcome.is_ok() && playing.time() < end && !playing.is_finished() {
        outcome = playing.advance(step);
        see(&playing);
        step *= 1.1;
    }
    playing
}
