//! What a tick hands the game's own world, and the planes that it gets back; see [`ppart_ir::world`].

use std::array;

use ppart_ir::{Builder, Role, world};

use super::{
    algebra::{Num, Vector},
    obstacles::Obstacle,
    place::Place,
};
use crate::{
    carrier::{Carrier, Slot},
    check::Collider,
};

pub(super) struct World<'a> {
    b: &'a Builder,
    place: &'a Place<'a>,
    slots: [Slot; world::PARTS as usize],
}

impl<'a> World<'a> {
    pub fn new(b: &'a Builder, place: &'a Place<'a>, carrier: &mut Carrier) -> Self {
        Self { b, place, slots: array::from_fn(|part| carrier.add(b, Role::World(part as u8), b.float(0.0))) }
    }

    /// Whether the game has found anything in the particle's way.
    pub fn is_hit(&self) -> Num<'a> {
        let flag = Num::new(self.b, self.slots[usize::from(world::IS_HIT)].value);
        flag.lift(0.0).less(flag)
    }

    /// What it has found.
    pub fn planes(&self) -> [Obstacle<'a>; 2] {
        world::PLANES.map(|first| {
            let [x, y, z, offset] = array::from_fn(|part| self.slots[usize::from(first) + part].value);
            let normal = [x, y, if self.place.axes > 2 { z } else { self.b.float(0.0) }];
            Obstacle::from_world(self.b, Collider::Plane { normal, offset }, self.place)
        })
    }

    /// Tells where the tick starts and ends in the emitter's frame, and which of the planes it has `struck`.
    pub fn tell(&self, ends: [Vector<'a>; 2], struck: Num<'a>, carrier: &mut Carrier) {
        let in_world = ends.map(|end| {
            (Vector::new(self.b, self.place.position) + end.through(|end| self.place.to_world(end))).values()
        });
        self.slots
            .iter()
            .zip(in_world.as_flattened())
            .for_each(|(&slot, &part)| carrier.set_moved(slot, part));
        carrier.set_moved(self.slots[usize::from(world::STRUCK)], struck.value);
    }
}
