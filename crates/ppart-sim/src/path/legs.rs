//! A path through many frames that were put off. Each question goes to the frame that would have answered it, so the answer has
//! the same bits.

use std::borrow::Cow;

use super::{Course, EmitterPath, Motion, Place};

/// Where whatever the game moves was at the end of a frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Waypoint {
    pub time: f64,
    pub place: Place,
}

impl<'a> EmitterPath<'a> {
    /// This path by way of some waypoints, if there are any. The first is at its start and the last at its end. `lead` is how far
    /// the times that the path was made with are ahead of theirs.
    #[inline]
    pub fn by_way_of(self, waypoints: &'a [Waypoint], lead: f64) -> Self {
        let [.., from, to] = waypoints else { return self };
        let velocity = Motion::between(from.place, to.place).velocity_over(to.time - from.time);
        Self { waypoints, lead, velocity, base_course: Course::Free, course: Course::Free, ..self }
    }

    /// The prepared path of the one frame that first reaches `clock`.
    #[inline(always)]
    pub fn leg(&self, clock: f64, values: &mut Vec<u32>) -> Cow<'_, Self> {
        if self.waypoints.is_empty() { Cow::Borrowed(self) } else { Cow::Owned(self.find_leg(clock, values)) }
    }

    /// How many of some rising clocks, the first of which it answers for, this leg of `whole` answers for.
    #[inline]
    pub(super) fn share_of(&self, whole: &Self, clocks: &[f64]) -> usize {
        if whole.waypoints.is_empty() {
            return clocks.len();
        }
        clocks.partition_point(|&clock| clock <= self.end + self.head_start).max(1)
    }

    #[inline(never)]
    fn find_leg(&self, clock: f64, values: &mut Vec<u32>) -> Self {
        let between = &self.waypoints[1..self.waypoints.len() - 1];
        let index = between.partition_point(|end| end.time + self.lead + self.head_start < clock);
        let [from, to] = [self.waypoints[index], self.waypoints[index + 1]];
        let (motion, times) =
            (Motion::between(from.place, to.place), from.time + self.lead..to.time + self.lead);
        if self.arrival.is_infinite() {
            return Self::on_clock(&motion, self.posing, times);
        }
        let mut leg = Self::new(&motion, times).in_effect(self.in_effect);
        leg.prepare(self.posing, self.mirrored, self.head_start, None, values);
        leg
    }
}
