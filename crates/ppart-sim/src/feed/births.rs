//! The inputs of the birth kernel.

use ppart_ir::{BirthFeed, BirthInput, FrameInput, Io, PosePart, Posture, Register, Stages, Table};

use super::frame::Inputs;
use crate::store::{Birth, Store};

/// What births read beside their own [`Birth`].
#[derive(Clone, Copy)]
pub(crate) struct BirthContext<'a> {
    pub inputs: Inputs<'a>,
    /// It has the earlier cycle of each particle that is being recycled.
    pub store: &'a Store,
    /// The budget of the steady births.
    pub budget: u32,
    /// The param slots and values that parents have chosen.
    pub queued_params: &'a [(u16, f32)],
}

/// Runs the birth kernel for up to a block of newborns, whose poses are at most in this `posture`. Returns its outputs.
#[inline]
pub(crate) fn births<'b, 'r>(
    context: BirthContext<'_>,
    newborns: impl ExactSizeIterator<Item = Birth<'b>> + Clone,
    posture: Posture,
    registers: &'r mut [Register],
) -> &'r [Register] {
    let BirthContext { inputs, store, budget, queued_params } = context;
    let is_triggered = inputs.behavior.facts.features.triggered;
    let routine = inputs.behavior.kernels.birth(posture);

    for (feed, register) in routine.feeds.iter().zip(&mut *registers) {
        let lanes = Lanes { register, newborns: newborns.clone() };
        match *feed {
            BirthFeed::Uniform(index) => lanes.words(|_| inputs.uniforms[index]),
            BirthFeed::Frame(FrameInput::Pose(part)) => lanes.numbers(|newborn| newborn.rest.pose.part(part)),
            BirthFeed::Frame(input) => {
                lanes.words(|newborn| {
                    inputs.frame(&inputs.timeline.moment(newborn.clock, &newborn.rest.pose), input)
                });
            }
            BirthFeed::Input(input) => match input {
                BirthInput::Number => lanes.words(|newborn| newborn.id as u32),
                BirthInput::Seed => lanes.words(|newborn| {
                    // A child's id is made from its parent's, so its high half tells particles apart too.
                    let high = if is_triggered { (newborn.id >> 32) as u32 } else { 0 };
                    inputs.settings.seed
                        ^ high.wrapping_mul(0x9E37_79B1)
                        ^ newborn.rest.cycle.wrapping_mul(0x85EB_CA6B)
                }),
                // A burst is its own budget, so that `index01` and `flat_disk` spread over it.
                BirthInput::Slot => lanes.numbers(|newborn| {
                    newborn
                        .rest
                        .burst
                        .map_or_else(|| (newborn.id % u64::from(budget)) as u32, |burst| burst.index)
                        as f32
                }),
                BirthInput::Budget => lanes
                    .numbers(|newborn| newborn.rest.burst.map_or(budget, |burst| burst.size.max(2)) as f32),
                BirthInput::Time => lanes.numbers(|newborn| newborn.clock as f32),
                BirthInput::TimePart(part) => lanes.words(|newborn| part.of(newborn.clock)),
                BirthInput::Pose(PosePart::Position(axis)) => {
                    lanes.numbers(|newborn| newborn.rest.site[axis as usize])
                }
                BirthInput::Pose(part) => lanes.numbers(|newborn| newborn.rest.pose.part(part)),
                BirthInput::Velocity(axis) => lanes.numbers(|newborn| newborn.rest.velocity[axis as usize]),
                BirthInput::BurstIndex => {
                    lanes.numbers(|newborn| newborn.rest.burst.map_or(0, |burst| burst.index) as f32)
                }
                BirthInput::BurstCount => {
                    lanes.numbers(|newborn| newborn.rest.burst.map_or(1, |burst| burst.size) as f32)
                }
                BirthInput::Cycle => lanes.numbers(|newborn| newborn.rest.cycle as f32),
                BirthInput::Kept(slot) => lanes.words(|newborn| {
                    newborn
                        .rest
                        .reborn
                        .map_or(0, |earlier| store.word(Stages::carried_column(slot.into()), earlier))
                }),
                BirthInput::Param(slot) => lanes.numbers(|newborn| {
                    let (start, end) = newborn.rest.params;
                    let chosen = queued_params[start..end].iter().rfind(|(chosen, _)| *chosen == slot);
                    chosen.map_or_else(|| ppart_ir::param(inputs.params, slot.into()), |&(_, value)| value)
                }),
            },
        }
    }
    let (lanes, params) = (newborns.len(), inputs.params);
    routine.kernel.run(Io { lanes, stored: Table::default(), registers, feeds: &[], shared: &[], params });
    &registers[routine.outputs.clone()]
}

/// One register, and the birth for each of its lanes.
struct Lanes<'a, I> {
    register: &'a mut Register,
    newborns: I,
}

impl<'b, I: Iterator<Item = Birth<'b>>> Lanes<'_, I> {
    #[inline(always)]
    fn words(self, word: impl Fn(&Birth<'_>) -> u32) {
        self.register.0.iter_mut().zip(self.newborns).for_each(|(lane, newborn)| *lane = word(&newborn));
    }

    #[inline(always)]
    fn numbers(self, number: impl Fn(&Birth<'_>) -> f32) {
        self.words(|newborn| number(newborn).to_bits());
    }
}
