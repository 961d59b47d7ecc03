//! Turns what happens to a particle into births in a sub-emitter.

use glam::Vec3;
use ppart_asset::{Cause, Trigger};
use ppart_ir::Timing;

use super::queue::{Arrival, BirthQueue, Source};

/// Children's ids leave room for this many cycles of a parent, and its square of firings where there is no bound.
const MANY: u64 = 1 << 20;

/// One of the sources of an emitter's births. They take turns in its ids, so that no two give the same one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct IdSource {
    pub index: u64,
    /// How many sources the emitter has.
    pub count: u64,
}

/// A particle at the instant when it fires a trigger.
#[derive(Clone, Copy)]
pub(crate) struct ParentParticle {
    pub id: u64,
    /// How often it has been recycled, if its profile recycles.
    pub cycle: Option<u32>,
    pub position: Vec3,
    pub velocity: Vec3,
    /// The time of the firing, and the first at which it can be known.
    pub time: f64,
    pub due: f64,
}

/// One trigger of a playing emitter, with the births that it has caused and not yet delivered.
#[derive(Debug, educe::Educe)]
#[educe(Clone)]
pub(crate) struct Link {
    trigger: Trigger,
    source: IdSource,
    /// The most times that it fires for one particle in one cycle.
    firings: u64,
    /// Children born before this time would be gone by the end of the frame.
    horizon: f64,
    /// How many more births its target could take in this stretch.
    room: u64,
    outbox: BirthQueue,
}

impl Link {
    pub fn new(trigger: Trigger, source: IdSource, parent: &Timing) -> Self {
        let in_a_life =
            |rate: f64| ((f64::from(parent.lifetime_max + parent.delay_max) * rate) as u64).saturating_add(3);
        let firings = match trigger.cause {
            Cause::Birth | Cause::Death => 1,
            _ if parent.lifetime_max.is_infinite() => MANY * MANY,
            Cause::Collision => in_a_life(parent.tick_rate.into()),
            Cause::Living(rate) => in_a_life(rate),
        };
        Self {
            trigger,
            source,
            firings,
            horizon: f64::NEG_INFINITY,
            room: u64::MAX,
            outbox: BirthQueue::default(),
        }
    }

    pub fn trigger(&self) -> &Trigger {
        &self.trigger
    }

    pub fn outbox(&mut self) -> &mut BirthQueue {
        &mut self.outbox
    }

    /// Says which births its target has a use for in the coming stretch: at most `room`, from the time `horizon` on.
    pub fn aim(&mut self, room: u64, horizon: f64) {
        self.room = room;
        self.horizon = horizon;
    }

    pub fn horizon(&self) -> f64 {
        self.horizon
    }

    pub fn has_room(&self) -> bool {
        self.room > 0
    }

    /// Takes room for a firing at `time`, unless its target has no use for it.
    pub fn claim(&mut self, time: f64) -> bool {
        let is_wanted = time >= self.horizon && self.has_room();
        if is_wanted {
            self.room = self.room.saturating_sub(self.trigger.count.into());
        }
        is_wanted
    }

    /// Queues the children of one firing. `export` gives each value that the parent's profile hands on.
    ///
    /// A child's id follows from its parent's, so it is the same however the frame was reached.
    pub fn fire(&mut self, firing: u64, parent: ParentParticle, export: impl Fn(usize) -> f32) {
        let Trigger { count, inherit_velocity, ref params, .. } = self.trigger;
        let life = parent
            .cycle
            .map_or(parent.id, |cycle| parent.id.wrapping_mul(MANY - 1).wrapping_add(cycle.into()));
        let first = life.wrapping_mul(self.firings).wrapping_add(firing).wrapping_mul(count.into());
        let source = Source::Parent {
            first_id: first.wrapping_mul(self.source.count).wrapping_add(self.source.index),
            family: life.wrapping_mul(self.source.count).wrapping_add(self.source.index) as u32,
            position: parent.position.into(),
            velocity: (parent.velocity * inherit_velocity).into(),
            params: self.outbox.push_params(params.iter().map(|&(slot, index)| (slot, export(index)))),
        };
        self.outbox.push(Arrival { time: parent.time.min(parent.due), due: parent.due, count, source });
    }
}
