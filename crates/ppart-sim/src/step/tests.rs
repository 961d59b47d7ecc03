use ppart_asset::{Burst, EmitterSettings};

use super::*;
use crate::{clock::Run, error::EmitterError, path::EmitterPath, state::State, testing};

/// An executor whose particles never die, and which notes what it is asked to do.
#[derive(Default)]
struct Recorder {
    /// The clock at the end of each slice.
    slices: Vec<f64>,
    /// The first id and the count of each run.
    runs: Vec<(u64, u32)>,
    len: usize,
    /// It says that it needs a terabyte, and cannot have it.
    is_out_of_memory: bool,
}

impl Executor for Recorder {
    fn can_skip_ticks(&self) -> bool {
        false
    }

    fn len(&self) -> usize {
        self.len
    }

    fn room(&self) -> usize {
        usize::MAX
    }

    fn bytes_to_hold(&self, _: &State, _: usize) -> u64 {
        u64::from(self.is_out_of_memory) << 40
    }

    fn try_reserve(&mut self, _: &State, _: usize) -> bool {
        !self.is_out_of_memory
    }

    fn remove_all(&mut self) {
        self.len = 0;
    }

    fn spawn(&mut self, _: &mut Context<'_>, run: Run) {
        self.runs.push((run.first_id, run.count));
        self.len += run.count as usize;
    }

    fn begin_slice(&mut self, _: &mut Context<'_>, slice: Slice) {
        self.slices.push(slice.until);
    }

    fn shift_origin(&mut self, _: glam::Vec3) {}

    fn begin_frame(&mut self, _: &mut Context<'_>) {}
    fn end_slice(&mut self, _: &mut Context<'_>, _: Slice, _: usize) {}
    fn before_tick(&mut self, _: &mut Context<'_>) {}
    fn tick(&mut self, _: &mut Context<'_>, _: f64) {}
    fn end_frame(&mut self, _: &mut Context<'_>) {}
}

struct Recorded {
    state: State,
    recorder: Recorder,
}

impl Member for Recorded {
    fn parts(&mut self) -> (&mut State, &mut dyn Executor) {
        (&mut self.state, &mut self.recorder)
    }
}

impl Recorded {
    fn new(settings: EmitterSettings) -> Self {
        Self { state: testing::state(settings), recorder: Recorder::default() }
    }

    /// Takes a frame that ends at `time`, and says whether the emitter is over.
    fn take(&mut self, time: f64) -> Result<bool, EmitterError> {
        let path = EmitterPath::new(&self.state.motion, self.state.timeline.time..time);
        let members = std::slice::from_mut(self);
        let plan = StepPlan::new(members, Ensemble::ALONE, time, false)?;
        Ok(take_frame(members, Ensemble::ALONE, &plan, path, &mut Default::default(), |_, _| {}))
    }
}

fn four_a_second() -> EmitterSettings {
    EmitterSettings::default().spawn_rate(4.0)
}

#[test]
fn a_frame_is_cut_into_stretches() {
    let mut emitter = Recorded::new(four_a_second());
    assert_eq!(emitter.take(0.6), Ok(false));
    assert_eq!(
        (emitter.recorder.slices, emitter.recorder.runs),
        (vec![0.25, 0.5, 0.6], vec![(0, 2), (2, 1)])
    );
}

#[test]
fn a_long_frame_replays_only_the_last_lifetime() {
    let mut emitter = Recorded::new(four_a_second());
    emitter.take(1e6 + 0.1).unwrap();
    assert_eq!((emitter.recorder.runs[0].0, emitter.recorder.len), (3_999_997, 4));
    assert!(emitter.recorder.slices.len() <= 5);
}

#[test]
fn an_end_removes_every_particle_and_every_later_birth() {
    let mut emitter = Recorded::new(EmitterSettings::bursting([Burst::new(5).repeating(9, 0.3)]).end(0.5));
    assert_eq!([emitter.take(0.4), emitter.take(0.7)], [Ok(false), Ok(true)]);
    assert_eq!((emitter.recorder.len, emitter.recorder.runs), (0, vec![(0, 5), (5, 5)]));
}

#[test]
fn a_frame_without_memory_is_refused_before_it_starts() {
    let mut emitter = Recorded::new(four_a_second());
    emitter.recorder.is_out_of_memory = true;
    assert_eq!(emitter.take(0.5), Err(EmitterError::OutOfMemory { bytes: 1 << 40 }));
    assert!(!emitter.state.has_started() && emitter.recorder.slices.is_empty());
}
