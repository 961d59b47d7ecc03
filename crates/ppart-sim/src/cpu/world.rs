//! The first half of a tick, for particles that collide with the game's own world.
//!
//! All fly freely, and the game is asked about the segments that they took. Each one that met something then takes the tick again,
//! with a plane there, and the game is asked about the rest of its way. A second hit adds a second plane. After a third it waits
//! where it was, so it never passes through a corner.

use std::{array, ops::Range};

use glam::Vec3;
use ppart_ir::{Axis, BLOCK, Io, Role, world};
use ppart_simd::{Simd, Task};

use crate::{
    feed::{Feeder, Inputs},
    kernels::{Half, TickAge},
    scratch::{Registers, StepScratch},
    step::Context,
    store::Store,
    world::{Hit, Segment},
};

type Columns = [usize; world::PARTS as usize];

/// Working memory.
#[derive(Default)]
pub(crate) struct WorldScratch {
    /// What the free flight has replaced, a column after a column.
    before: Vec<u32>,
    segments: Vec<Segment>,
    /// For each segment: its particle in the first round, and its rebound in later ones.
    owners: Vec<usize>,
    hits: Vec<Option<Hit>>,
    rebounds: Vec<Rebound>,
    /// Which of those have a new plane to meet.
    waiting: Vec<usize>,
}

/// A particle that has met something in this tick.
struct Rebound {
    index: usize,
    /// One for each plane. The second is the first again, until there is another.
    hits: [Hit; 2],
    count: usize,
}

/// How far from a surface a particle stays, so that rounding never starts its next segment on the other side.
fn skin(position: Vec3) -> f32 {
    1e-4 + 1e-6 * position.abs().max_element()
}

/// A hit on a segment, with a unit normal that faces where the segment came from, and a skin's distance off the surface.
fn settled(hit: Hit, segment: &Segment, axes: Vec3) -> Option<Hit> {
    let normal = (hit.normal * axes).try_normalize().filter(|_| hit.position.is_finite())?;
    let normal = if normal.dot(segment.to - segment.from) > 0.0 { -normal } else { normal };
    Some(Hit { position: hit.position + normal * skin(hit.position), normal, ..hit })
}

/// Takes some particles to the timeline's tick.
#[inline(never)]
pub(super) fn move_particles(
    store: &mut Store,
    context: &mut Context<'_>,
    particles: Range<usize>,
    age: TickAge,
) {
    let (inputs, query) = (context.inputs, context.path.world);
    let (behavior, posture) = (inputs.behavior, store.posture().max(inputs.timeline.tick().pose.posture()));
    let halves = behavior.kernels.tick(age, posture)[0].zip(behavior.kernels.rebound(age, posture));
    let Some(((free, rebound), columns)) = halves.zip(behavior.world_columns.as_ref()) else { return };
    let StepScratch { world: scratch, registers, gathered, .. } = context.scratch;
    let mut tick = Tick { store, inputs, columns, free, particles, scratch, registers };
    behavior.isa.dispatch(FreeFlight(&mut tick));
    let Some(query) = query else { return };

    let axes = Vec3::new(1.0, 1.0, if behavior.facts.two_d { 0.0 } else { 1.0 });
    tick.scratch.rebounds.clear();
    for round in 0..=world::PLANES.len() {
        let WorldScratch { segments, owners, hits, rebounds, waiting, .. } = tick.scratch;
        if segments.is_empty() {
            break;
        }
        hits.clear();
        hits.resize(segments.len(), None);
        query(segments, hits);
        waiting.clear();
        for (at, hit) in hits.iter().enumerate() {
            let Some(hit) = hit.and_then(|hit| settled(hit, &segments[at], axes)) else { continue };
            if round == 0 {
                waiting.push(rebounds.len());
                rebounds.push(Rebound { index: owners[at], hits: [hit; 2], count: 1 });
            } else {
                waiting.push(owners[at]);
                let rebound = &mut rebounds[owners[at]];
                (rebound.hits[1], rebound.count) = (hit, rebound.count + 1);
            }
        }
        if round < world::PLANES.len() { tick.bounce(rebound, gathered) } else { tick.hold_back() }
    }
}

/// One call of [`move_particles`].
struct Tick<'a> {
    store: &'a mut Store,
    inputs: Inputs<'a>,
    columns: &'a Columns,
    free: &'a Half,
    particles: Range<usize>,
    scratch: &'a mut WorldScratch,
    registers: &'a mut Registers,
}

/// Runs the free flight, and lists the segments.
struct FreeFlight<'t, 'a>(&'t mut Tick<'a>);

impl Task for FreeFlight<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        let Tick { store, inputs, columns, free, particles, scratch, registers } = self.0;
        let WorldScratch { before, segments, owners, .. } = scratch;
        let (registers, moment) =
            (registers.at_least(inputs.behavior.kernels.registers), &inputs.timeline.tick());
        let outputs = segment_outputs(free, columns);
        before.clear();
        for column in kept(free, columns) {
            before.extend_from_slice(&store.table().column(column)[particles.clone()]);
        }
        segments.clear();
        owners.clear();
        for block in store.blocks(particles.clone()) {
            let feeder = Feeder { inputs: *inputs, store, moment, at_birth: false };
            feeder.run(simd, &free.routine, block.clone(), registers, |kernel, io| kernel.run(io));
            let results = &registers[free.routine.outputs.clone()];
            let parts = outputs.map(|output| &results[output].0[..block.len()]);
            let contacts =
                inputs.behavior.contact_column.map(|column| &store.table().column(column)[block.clone()]);
            for (lane, index) in block.clone().enumerate() {
                let [from, mut to] = [0, 3].map(|first| {
                    Vec3::from(array::from_fn(|axis| f32::from_bits(parts[first + axis][lane])))
                });
                // One that rests on a surface must find it again, even if a tick's fall is thinner than the skin.
                if contacts.is_some_and(|contacts| contacts[lane] != 0) {
                    to -= Vec3::from(array::from_fn(|axis| store.number(columns[axis], index)))
                        * (2.0 * skin(from));
                }
                let squared = from.distance_squared(to);
                if squared > 1e-20 && squared < f32::INFINITY {
                    segments.push(Segment { from, to });
                    owners.push(index);
                }
            }
            for (output, column) in
                free.columns.iter().enumerate().filter(|(output, _)| !outputs.contains(output))
            {
                store.write(simd, &[*column], block.clone(), &results[output..=output]);
            }
        }
    }
}

/// Which of a half's outputs are the parts of the segment.
fn segment_outputs(half: &Half, columns: &Columns) -> [usize; world::SEGMENT as usize] {
    array::from_fn(|part| half.columns.iter().position(|&column| column == columns[part]).unwrap_or(0))
}

/// The columns that the free flight stores.
fn kept<'h>(free: &'h Half, columns: &'h Columns) -> impl Iterator<Item = usize> + use<'h> {
    free.columns.iter().copied().filter(|column| !columns[..world::SEGMENT.into()].contains(column))
}

/// A column of some particles as it was before the tick, if the free flight has replaced it.
fn column_before<'s>(
    before: &'s [u32],
    free: &Half,
    columns: &Columns,
    column: usize,
    particles: usize,
) -> Option<&'s [u32]> {
    kept(free, columns).position(|own| own == column).map(|at| &before[at * particles..][..particles])
}

impl Tick<'_> {
    /// Takes the waiting particles through the tick again with their planes, and lists the rest of each one's way.
    fn bounce(&mut self, half: &Half, gathered: &mut Registers) {
        let Self { store, inputs, columns, free, particles, scratch, registers } = self;
        let WorldScratch { before, segments, owners, rebounds, waiting, .. } = scratch;
        let (registers, moment) =
            (registers.at_least(inputs.behavior.kernels.registers), &inputs.timeline.tick());
        let outputs = segment_outputs(half, columns);
        segments.clear();
        owners.clear();
        for block in waiting.chunks(BLOCK) {
            let (lanes, each) = (gathered.at_least(inputs.behavior.stages.birth.outputs().len()), || {
                block.iter().map(|&which| &rebounds[which]).enumerate()
            });
            for &column in &half.routine.reads {
                let now = &store.table().column(column)[particles.clone()];
                let words = column_before(before, free, columns, column, particles.len()).unwrap_or(now);
                each().for_each(|(lane, rebound)| {
                    lanes[column].0[lane] = words[rebound.index - particles.start]
                });
            }
            for (lane, rebound) in each() {
                Feeder { inputs: *inputs, store, moment, at_birth: false }.fill_one(
                    &half.routine.feeds,
                    rebound.index,
                    registers,
                    lane,
                );
                for (plane, (first, Hit { position, normal, .. })) in
                    world::PLANES.into_iter().zip(rebound.hits).enumerate()
                {
                    let offset = if plane < rebound.count { normal.dot(position) } else { -1e12 };
                    let numbers = normal.extend(offset).to_array();
                    columns[first.into()..]
                        .iter()
                        .zip(numbers)
                        .for_each(|(&column, number)| lanes[column].0[lane] = number.to_bits());
                }
            }
            half.routine.kernel.run(Io {
                lanes: block.len(),
                stored: gathered.table(),
                registers,
                feeds: &[],
                shared: &[],
                params: inputs.params,
            });

            let results = &registers[half.routine.outputs.clone()];
            for (output, &column) in
                half.columns.iter().enumerate().filter(|(output, _)| !outputs.contains(output))
            {
                each().for_each(|(lane, rebound)| {
                    store.set_number(column, rebound.index, f32::from_bits(results[output].0[lane]))
                });
            }
            for (lane, &Rebound { index, hits, count }) in each() {
                let struck = usize::from(store.number(columns[usize::from(world::STRUCK)], index) > 0.0);
                let id = [hits[struck].id as u32, (hits[struck].id >> 32) as u32];
                world::ID.into_iter().zip(id).for_each(|(part, half)| {
                    store.set_number(columns[usize::from(part)], index, f32::from_bits(half))
                });
                (0..3).for_each(|axis| store.set_number(columns[axis], index, hits[0].normal[axis]));

                let (from, to) = (
                    hits[count - 1].position,
                    Vec3::from(array::from_fn(|axis| f32::from_bits(results[outputs[3 + axis]].0[lane]))),
                );
                if (1e-20..f32::INFINITY).contains(&from.distance_squared(to)) {
                    segments.push(Segment { from, to });
                    owners.push(block[lane]);
                }
            }
        }
    }

    /// Puts the waiting particles back where the tick found them.
    fn hold_back(&mut self) {
        let WorldScratch { before, rebounds, waiting, .. } = self.scratch;
        let roles = Axis::ALL.into_iter().flat_map(|axis| [Role::Position(axis), Role::DriftPosition(axis)]);
        for column in roles.filter_map(|role| self.inputs.behavior.stages.column(role)) {
            let Some(words) = column_before(before, self.free, self.columns, column, self.particles.len())
            else {
                continue;
            };
            for index in waiting.iter().map(|&which| rebounds[which].index) {
                self.store.set_number(column, index, f32::from_bits(words[index - self.particles.start]));
            }
        }
    }
}

/// The game's id for the surface that a particle's last tick struck, if that was one of the game's.
pub(super) fn struck_surface(store: &Store, columns: &Columns, index: usize) -> Option<u64> {
    let [low, high] = world::ID.map(|part| u64::from(store.word(columns[usize::from(part)], index)));
    (store.number(columns[usize::from(world::STRUCK)], index) >= 0.0).then_some(high << 32 | low)
}
