//! The edits behind an emitter's bar on the timeline.

use ppart_syntax::Edit;

use super::{EmitterOutline, Form, Section, number::spell};

/// A time of an emitter's that can be dragged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Moment {
    Start,
    /// The end of its `duration`. It counts from the start, as a burst does.
    Duration,
    Burst(usize),
}

impl EmitterOutline {
    fn key_of(&self, moment: Moment) -> Option<(&Section, &'static str)> {
        let (section, key) = match moment {
            Moment::Start => (&self.keys, "start"),
            Moment::Duration if self.is_nested() => return None,
            Moment::Duration => (&self.keys, "duration"),
            Moment::Burst(index) => (self.bursts.get(index)?, "at"),
        };
        let is_written_out = section.row(key).is_none_or(|row| matches!(row.form, Some((Form::Constant, _))));
        is_written_out.then_some((section, key))
    }

    /// A time that is a formula stays as it is.
    pub fn can_move(&self, moment: Moment) -> bool {
        self.key_of(moment).is_some()
    }

    /// Sets a time, to a hundredth of a second.
    pub fn set_time(&self, text: &str, moment: Moment, seconds: f64) -> Option<Edit> {
        let (section, key) = self.key_of(moment)?;
        let least = if moment == Moment::Duration { 0.01 } else { 0.0 };
        let mut value = spell(((seconds * 100.0).round() / 100.0).max(least) as f32);
        if value == "0" {
            return section.row(key).and_then(|row| {
                if moment == Moment::Start { row.remove(text) } else { Some(section.set(text, key, &value)) }
            });
        } else if moment == Moment::Duration
            && ["duration", "looping", "burst"].iter().all(|key| !section.has(key))
        {
            value += "\nlooping = false";
        }
        Some(section.set(text, key, &value))
    }
}
