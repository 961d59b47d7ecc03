//! The executor that keeps particles in memory and runs their kernels on the CPU.

mod batch;
mod changes;
mod draw;
mod edit;
mod executor;
mod report;
mod ribbon;
mod sort;
mod spawn;
mod succession;
mod tick;
mod world;
mod write;

#[cfg(feature = "rayon")]
pub(crate) use self::draw::Drawing;
pub(crate) use self::{
    batch::Batch,
    edit::Hooks,
    executor::{CpuExecutor, CpuMemory},
    world::WorldScratch,
};
pub use self::{
    changes::Change,
    edit::{ParticleMut, SpawnHook, TickHook},
};

#[cfg(test)]
mod tests {
    use glam::Vec3;
    use ppart_asset::EmitterSettings;

    use super::*;
    use crate::{path::EmitterPath, scratch::StepScratch, state::State, step::Stepper, testing};

    /// Takes a frame, and gives each particle's id, x and age.
    fn frame(state: &mut State, cpu: &mut CpuExecutor, time: f64) -> Vec<(u64, f32, f32)> {
        let (mut path, scratch) =
            (EmitterPath::new(&state.motion, state.timeline.time..time), &mut StepScratch::default());
        let mut stepper = Stepper::new(state, cpu, &mut path, scratch);
        stepper.begin(0.0);
        stepper.run_to(time);
        stepper.finish();
        cpu.draw(state, scratch);
        cpu.particles(state)
            .map(|particle| (particle.id, particle.position().x, particle.position().y))
            .collect()
    }

    #[test]
    fn births_that_were_prepared_ahead_give_way_to_a_move_and_to_a_burst() {
        let mut state = testing::state(EmitterSettings::default().spawn_rate(2.0));
        let mut cpu = CpuExecutor::new(&state);
        assert_eq!(frame(&mut state, &mut cpu, 0.25), [(0, 0.0, 0.25)]);
        assert!(cpu.store().prepared_from(1) > 0);

        state.motion.teleport((Vec3::X * 3.0).into()).unwrap();
        assert_eq!(frame(&mut state, &mut cpu, 0.75), [(0, 0.0, 0.75), (1, 3.0, 0.25)]);
        assert_eq!(frame(&mut state, &mut cpu, 1.125), [(1, 3.0, 0.625), (2, 3.0, 0.125)]);
        assert!(cpu.store().prepared_from(3) > 0);

        state.births.request(1.125, 1, state.pose());
        assert_eq!(frame(&mut state, &mut cpu, 1.625), [(2, 3.0, 0.625), (3, 3.0, 0.5), (4, 3.0, 0.125)]);
    }
}
