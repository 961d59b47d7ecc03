//! The order to draw an effect's frames in.

use std::ops::Range;

use arrayvec::ArrayVec;
use glam::Vec3;

use super::{Channels, Frame};

/// The most emitters of one effect that are sorted together. Any further ones are drawn whole.
const MOST_TOGETHER: usize = 16;

impl Frame<'_> {
    /// Some of its instances, with their channels.
    fn part(&self, range: Range<usize>) -> Self {
        fn of<'a, T>(channel: &'a [T], range: &Range<usize>, each: usize) -> &'a [T] {
            channel.get(range.start * each..range.end * each).unwrap_or_default()
        }
        let (Channels { velocities, trails, extras, along }, style) = (self.channels, self.style);
        let channels = Channels {
            velocities: of(velocities, &range, 1),
            trails: of(trails, &range, style.trail_points),
            extras: of(extras, &range, style.look.extras.stride()),
            along: of(along, &range, 1),
        };
        Self { instances: &self.instances[range], channels, style }
    }
}

/// Puts the frames of one effect in the order to draw them in. Those with `sort = together` are cut into runs, which come furthest
/// first, where the last of them stood. `draw` also gets the index of the frame that each is a part of.
pub fn in_draw_order<'a>(
    frames: impl Iterator<Item = Frame<'a>> + Clone,
    mut draw: impl FnMut(usize, Frame<'a>),
) {
    let is_shared = |frame: &Frame<'_>| frame.style.depth_axis.is_some() && !frame.instances.is_empty();
    let mut left = frames.clone().filter(is_shared).count().min(MOST_TOGETHER);
    let mut together = ArrayVec::<(usize, Frame<'a>), MOST_TOGETHER>::new();
    for (index, frame) in frames.enumerate() {
        if left == 0 || !is_shared(&frame) {
            draw(index, frame);
            continue;
        }
        together.push((index, frame));
        left -= 1;
        while left == 0 && !together.is_empty() {
            let (index, run) = take_furthest(&mut together);
            draw(index, run);
        }
    }
}

/// Takes the instances of one frame that are further than any of another.
fn take_furthest<'a>(together: &mut ArrayVec<(usize, Frame<'a>), MOST_TOGETHER>) -> (usize, Frame<'a>) {
    let axis = together[0].1.style.depth_axis.unwrap_or_default();
    let depth = |frame: &Frame<'_>, index: usize| Vec3::from(frame.instances[index].position).dot(axis);
    let first = |place: usize| depth(&together[place].1, 0);
    let furthest =
        (0..together.len()).fold(0, |best, other| if first(other) > first(best) { other } else { best });
    let rival =
        (0..together.len()).filter(|&other| other != furthest).map(first).fold(f32::NEG_INFINITY, f32::max);
    let (index, frame) = together[furthest];
    let len = frame.instances.len();
    let count = (1..len).find(|&next| depth(&frame, next) < rival).unwrap_or(len);
    if count == len {
        together.remove(furthest);
    } else {
        together[furthest].1 = frame.part(count..len);
    }
    (index, frame.part(0..count))
}
