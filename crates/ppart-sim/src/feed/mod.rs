//! The one place where each input of a kernel gets its value.
//!
//! [`Inputs::frame`] answers for the emitter, [`births`] for each birth, and [`Feeder`] for live particles.

mod births;
mod frame;
mod particles;

pub(crate) use self::{
    births::{BirthContext, births},
    frame::{Inputs, Uniforms},
    particles::{Feeder, copy_column},
};

#[cfg(test)]
mod tests {
    use bytemuck::Zeroable;
    use glam::Vec3;
    use ppart_asset::EmitterSettings;
    use ppart_ir::{Axis, FrameInput, ParticleFeed, PosePart, Register};
    use ppart_simd::{Simd, Task};

    use super::*;
    use crate::{
        path::{EmitterPath, Pose},
        store::{Newborn, Store},
        testing,
    };

    const FEEDS: [ParticleFeed; 4] = [
        ParticleFeed::Life,
        ParticleFeed::Pose(PosePart::Position(Axis::X)),
        ParticleFeed::Pose(PosePart::Rotation(3)),
        ParticleFeed::Frame(FrameInput::Time),
    ];

    struct FillBlock<'a>(Feeder<'a>, &'a mut [Register]);

    impl Task for FillBlock<'_> {
        type Output = ();

        fn run<S: Simd>(self, simd: S) {
            let Self(feeder, registers) = self;
            feeder.fill(simd, &FEEDS, registers, 0..3);
        }
    }

    #[test]
    fn a_block_and_single_particles_are_fed_the_same_values() {
        // Births at x = 0, 2 and 4, a quarter of a second apart.
        let mut state = testing::state(EmitterSettings::default().spawn_rate(4.0));
        state.motion.end_at(crate::path::Motion::place_of((Vec3::X * 8.0).into()).unwrap());
        let path = state.own_path(EmitterPath::new(&state.motion, 0.0..1.0), &mut Vec::new());
        let newborns = [0, 1, 2].map(|id| Newborn::on_path(id, id as f64 / 4.0, &path, 0.0, &mut Vec::new()));
        let mut store = Store::new(1, None, true, *state.births.schedule());
        newborns.iter().for_each(|newborn| store.expect(newborn));
        store.prepare(newborns.iter().map(Newborn::birth), 3);
        store.admit(3);

        let moment = state.timeline.moment(1.0, &Pose::IDENTITY);
        let feeder = Feeder { inputs: state.inputs(), store: &store, moment: &moment, at_birth: false };
        let (mut block, mut singles) = ([Register::zeroed(); 4], [Register::zeroed(); 4]);
        state.behavior.isa.dispatch(FillBlock(feeder, &mut block));
        (0..3).for_each(|index| feeder.fill_one(&FEEDS, index, &mut singles, index));
        for registers in [block, singles] {
            let values = registers.map(|register| [0, 1, 2].map(|lane| f32::from_bits(register.0[lane])));
            assert_eq!(values, [[1.0, 0.75, 0.5], [0.0, 2.0, 4.0], [1.0; 3], [1.0; 3]]);
        }
    }
}
