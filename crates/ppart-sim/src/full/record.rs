//! Writes down the births and ticks of an emitter that is on a GPU.

use ppart_ir::FrameInput;

use super::{Moment, Newborn, step::Stepper};
use crate::remote::{Batch, Birthplace, Instant, Remote, Run};

/// A moving emitter's path is followed in straight pieces of this many seconds, or from birth to birth if that is longer.
const PIECE: f64 = 1.0 / 2048.0;

/// The most ticks, runs, and ticks of single particles in one batch. A system resets a GPU whose dispatch takes seconds.
const MAX_TICKS: usize = 256;
const MAX_RUNS: usize = 4096;
const MAX_WORK: usize = 1 << 26;

impl Newborn {
    fn as_end(&self) -> Birthplace {
        Birthplace { position: self.site, rotation: self.pose.rotation, velocity: self.velocity }
    }
}

impl Stepper<'_> {
    fn remote(&mut self) -> &mut Remote {
        self.emitter.remote.as_mut().expect("only an emitter on a GPU records")
    }

    fn instant(&self, moment: &Moment, velocity: [f32; 3]) -> Instant {
        let inputs = FrameInput::ALL.map(|input| self.emitter.input_at(moment, input));
        Instant { clock: moment.clock, inputs, velocity }
    }

    /// Makes sure that a batch is open, and has room for more.
    fn open_batch(&mut self) {
        let Remote { orders, roll, .. } = self.remote();
        let is_full = |batch: &Batch| {
            let ticks = batch.ticks.len();
            ticks >= MAX_TICKS || batch.runs.len() >= MAX_RUNS || (ticks - 1) * roll.len() >= MAX_WORK
        };
        if orders.is_open && !orders.batches.last().is_some_and(is_full) {
            return;
        }
        self.close_batch();
        let (tick, emitter) = (self.instant(&self.full.tick, [0.0; 3]), &mut *self.emitter);
        let Remote { orders, roll, .. } = &mut **emitter.remote.as_mut().expect("it has been seen above");
        // One that only drew has been overtaken.
        if let Some(idle) = orders.batches.pop_if(|last| last.runs.is_empty() && last.ticks.len() == 1) {
            orders.words.truncate(idle.uniforms.start);
            orders.ticks.truncate(idle.ticks.start);
        }
        let uniforms = orders.words.len()..orders.words.len() + emitter.uniforms.len();
        orders.words.extend(&emitter.uniforms);
        orders.words.extend(emitter.settings.params.iter().map(|param| param.to_bits()));
        orders.batches.push(Batch {
            places: roll.places(),
            first_birth: roll.places().end,
            params: uniforms.end..orders.words.len(),
            uniforms,
            ticks: orders.ticks.len()..orders.ticks.len() + 1,
            runs: orders.runs.len()..orders.runs.len(),
            seed: emitter.settings.seed,
            budget: emitter.schedule.budget,
            epoch: emitter.head_start + emitter.settings.start,

            frame: tick,
            tint: [1.0; 4],
            mirrored: self.full.dress.mirrored,
            next_id: self.full.own_births,
        });
        orders.ticks.push(tick);
        orders.is_open = true;
    }

    fn batch(&mut self) -> &mut Batch {
        self.remote().orders.batches.last_mut().expect("a batch has been opened")
    }

    fn close_batch(&mut self) {
        if std::mem::take(&mut self.remote().orders.is_open) {
            self.batch().places = self.remote().places();
        }
    }

    /// Takes the particles to `clock`, which is not past their tick.
    pub(super) fn slice_remotely(&mut self, clock: f64) {
        let horizon = clock - self.emitter.behavior.memory();
        self.remote().roll.retire(horizon);
        self.admit(clock);
        self.remote().roll.retire(horizon);
        self.full.progress = clock;
    }

    /// Takes every particle from the tick that the clock has reached to the next.
    pub(super) fn tick_remotely(&mut self) {
        let Moment { clock, tick, .. } = self.full.tick;
        self.open_batch();
        self.set_tick(tick + 1, clock);
        self.record_tick(clock);
    }

    /// Adds the tick that has just been set to the open batch. It began at `start`.
    fn record_tick(&mut self, start: f64) {
        let recycles = self.emitter.behavior.facts.timing.recycles;
        let velocity = if recycles { self.newborn(start, None).velocity } else { [0.0; 3] };
        let tick = self.instant(&self.full.tick, velocity);
        self.remote().orders.ticks.push(tick);
        self.batch().ticks.end += 1;
    }

    /// The steady births from number `first` on.
    pub(super) fn record_steady(&mut self, first: u64, count: u64) {
        let (schedule, end) = (self.emitter.schedule, first + count);
        let each =
            if self.course.is_still() { count.max(1) } else { ((PIECE / schedule.interval()) as u64).max(2) };
        for start in (first..end).step_by(each as usize) {
            let last = end.min(start + each) - 1;
            let ends = [start, last].map(|number| self.newborn(schedule.birth_time(number), None));
            self.record_run(ends, (last + 1 - start) as u32, schedule.interval());
            self.full.own_births += last + 1 - start;
        }
    }

    /// `count` births from the first of `ends` to the last.
    pub(super) fn record_run(&mut self, ends: [Newborn; 2], count: u32, interval: f64) {
        if count == 0 {
            return;
        }
        self.open_batch();
        let [first, last] = ends;
        // With nothing alive, the ticks may have jumped.
        if self.remote().len() == 0 && self.emitter.behavior.is_ticked() {
            self.record_tick(first.clock);
        }
        let early = [first, last].map(|end| end.clock < self.full.tick.clock);
        let run = Run {
            place: self.remote().places().end,
            id: first.id,
            count,
            clock: first.clock,
            interval,
            burst: first.burst.map(|(_, size)| size),
            tick: self.batch().ticks.len() - 1,
            early: if early[0] { count - u32::from(!early[1]) } else { 0 },
            ends: ends.each_ref().map(Newborn::as_end),
        };
        self.batch().runs.end += 1;
        let remote = self.remote();
        remote.orders.runs.push(run);
        remote.roll.enrol(first.clock, interval, count.into());
    }

    /// Ends the frame's last batch with what drawing needs.
    pub(super) fn record_frame(&mut self) {
        self.open_batch();
        let (frame, next_id) = (self.instant(&self.full.moment, [0.0; 3]), self.full.own_births);
        let tint = self.full.dress.tint_of(self.emitter);
        let batch = self.batch();
        (batch.frame, batch.tint, batch.next_id) = (frame, tint, next_id);
        self.close_batch();
    }
}
