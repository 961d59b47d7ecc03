//! What births take from a path: the emitter's pose and its velocity, at many instants.

use std::array;

use ppart_asset::Formula;
use ppart_ir::math::Pair;
use ppart_simd::{Isa, Simd, Task};

use super::{EmitterPath, InEffect, Pose};

/// How far to either side of an instant a `position` formula is evaluated to find its velocity.
const NUDGE: f64 = 1.0 / 128.0;

impl EmitterPath<'_> {
    /// The most clocks in one call of [`sample`](Self::sample).
    pub const SAMPLES: usize = 16;

    /// The emitter's velocity at a reading of its clock.
    pub fn velocity_on_clock(&self, clock: f64, values: &mut Vec<u32>) -> [f32; 3] {
        let time = clock - self.head_start;
        let mut local =
            |time| if self.moves_by_itself { self.local_position(time, values) } else { [0.0; 3] };
        self.velocity_given(clock, [local(time - NUDGE), local(time + NUDGE)])
    }

    /// The same, given its block's `position` just before and just after.
    #[inline(always)]
    fn velocity_given(&self, clock: f64, [before, after]: [[f32; 3]; 2]) -> [f32; 3] {
        // Prewarming and seeking go back to before the frame.
        let carried = if clock >= self.start + self.head_start { self.velocity } else { [0.0; 3] };
        let [before, after] = if self.moves_by_itself {
            let base = self.base_pose(&self.base(clock - self.head_start));
            [base.to_world(before), base.to_world(after)]
        } else {
            [[0.0; 3]; 2]
        };
        array::from_fn(|axis| (carried[axis] + f64::from(after[axis] - before[axis]) / (2.0 * NUDGE)) as f32)
    }

    /// Hands `each` the pose at every one of up to [`Self::SAMPLES`] rising clocks, with the velocity if that is `wanted`. It gives
    /// what asking for them one by one would, and evaluates a block's `position` a vector at a time.
    #[inline]
    pub fn sample(
        &self,
        mut clocks: &[f64],
        wanted: bool,
        isa: Isa,
        values: &mut Vec<u32>,
        mut each: impl FnMut(f64, Pose, [f32; 3]),
    ) {
        while let Some(&first) = clocks.first() {
            let leg = self.leg(first, values);
            let (own, later) = clocks.split_at(leg.share_of(self, clocks));
            leg.sample_frame(own, wanted, isa, values, &mut each);
            clocks = later;
        }
    }

    #[inline(always)]
    fn sample_frame(
        &self,
        clocks: &[f64],
        wanted: bool,
        isa: Isa,
        values: &mut Vec<u32>,
        mut each: impl FnMut(f64, Pose, [f32; 3]),
    ) {
        let Some(InEffect { part, params }) =
            self.in_effect.filter(|place| self.moves_by_itself && place.part.turn.is_none())
        else {
            for &clock in clocks {
                let velocity = if wanted { self.velocity_on_clock(clock, values) } else { [0.0; 3] };
                each(clock, self.pose_on_clock(clock, values), velocity);
            }
            return;
        };
        let (mut times, mut positions, count) =
            ([0.0; 3 * EmitterPath::SAMPLES], [[0.0; 3]; 3 * EmitterPath::SAMPLES], clocks.len());
        for (index, time) in clocks.iter().map(|clock| clock - self.head_start).enumerate() {
            for (row, time) in [time, time - NUDGE, time + NUDGE].into_iter().enumerate() {
                times[row * count + index] = time - part.settings.start;
            }
        }
        let times = &times[..if wanted { 3 * count } else { count }];
        isa.dispatch(Positions { formula: &part.position, params, times, positions: &mut positions, values });
        for (index, &clock) in clocks.iter().enumerate() {
            let nearby = [positions[count + index], positions[2 * count + index]];
            let velocity = if wanted { self.velocity_given(clock, nearby) } else { [0.0; 3] };
            each(clock, self.pose_given(clock - self.head_start, true, || positions[index]), velocity);
        }
    }
}

/// Evaluates a block's `position` at many times.
struct Positions<'a> {
    formula: &'a Formula,
    params: &'a [f32],
    times: &'a [f64],
    positions: &'a mut [[f32; 3]],
    values: &'a mut Vec<u32>,
}

impl Task for Positions<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        self.formula.evaluate_each(Pair(simd), self.params, self.times, self.positions, self.values);
    }
}
