//! The engine's clock, which moves a frame at a time.

pub(crate) const PER_SECOND: f64 = 60.0;

/// One frame in milliseconds.
pub(crate) const FRAME: f64 = 1000.0 / PER_SECOND;

/// Ten minutes, past which nobody can tell one frame from the next.
pub(crate) const MOST_COUNTED: u32 = 36_000;

/// The frames that it takes for some milliseconds to pass.
pub(crate) fn covering(milliseconds: f64) -> f64 {
    (milliseconds / FRAME - 1e-9).ceil().max(0.0)
}

/// Whether some milliseconds are a whole number of frames.
pub(crate) fn is_whole(milliseconds: f64) -> bool {
    (covering(milliseconds) * FRAME - milliseconds).abs() < 1e-6
}

/// The same as [`covering`], on a clock that starts at 0 and adds up frames, as the engine's does. Such a sum can fall
/// short of a whole number of frames by a rounding error, and then takes one more.
pub(crate) fn counted(milliseconds: f64) -> f64 {
    let frames = covering(milliseconds);
    let is_short =
        frames <= MOST_COUNTED.into() && (0..frames as u32).fold(0.0, |sum, _| sum + FRAME) < milliseconds;
    frames + f64::from(is_short)
}
