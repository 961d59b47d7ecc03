//! The playhead.

/// A one-shot that has not ended lengthens the timeline, but no further than this.
const LONGEST_GROWN: f64 = 30.0;

#[derive(Clone, Debug)]
pub struct Clock {
    pub is_playing: bool,
    pub repeats: bool,
    pub speed: f64,
    pub length: f64,
    time: f64,
    has_jumped: bool,
}

impl Default for Clock {
    fn default() -> Self {
        Self { is_playing: true, repeats: true, speed: 1.0, length: 10.0, time: 0.0, has_jumped: false }
    }
}

impl Clock {
    pub fn time(&self) -> f64 {
        self.time
    }

    pub fn seek(&mut self, time: f64) {
        (self.time, self.has_jumped) = (time.clamp(0.0, self.length), true);
    }

    pub fn toggle(&mut self) {
        self.is_playing = !self.is_playing;
        if self.is_playing && self.time >= self.length {
            self.seek(0.0);
        }
    }

    /// Lets `dt` real seconds pass. `has_more` is for a one-shot that is not over.
    pub fn tick(&mut self, dt: f64, has_more: bool) {
        if !self.is_playing {
            return;
        }
        self.time += dt * self.speed;
        if self.time < self.length {
        } else if has_more && self.time < LONGEST_GROWN {
            self.length = (self.time * 2.0).floor() / 2.0 + 0.5;
        } else if self.repeats {
            self.seek(0.0);
        } else {
            (self.time, self.is_playing) = (self.length, false);
        }
    }

    pub(super) fn take_jump(&mut self) -> bool {
        std::mem::take(&mut self.has_jumped)
    }
}
