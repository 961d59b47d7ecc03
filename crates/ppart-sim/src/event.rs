//! What happens to particles, and who is told of it.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::clock::Link;

/// Something that happened to a particle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Event {
    /// What it was.
    pub kind: EventKind,
    /// The particle's id.
    pub id: u64,
    /// The emitter's time then.
    pub time: f64,
    /// Where, in world space.
    pub position: Vec3,
    /// The particle's velocity in world space. For a collision, or a death by one, it is the one after the bounce.
    pub velocity: Vec3,
    /// Its velocity just before a collision. For a death, it is the same as `velocity`.
    #[serde(default)]
    pub velocity_before: Vec3,
    /// The unit normal of the surface that it struck, in world space. For a death, it is zero.
    #[serde(default)]
    pub normal: Vec3,
    /// Which collider it struck, counting from 0 through the profile's `collide` and then its block's. `world` counts last.
    #[serde(default)]
    pub collider: Option<u32>,
    /// The game's [`id`](crate::Hit::id) for what it struck, if that was in the game's own world.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub surface: Option<u64>,
}

/// What can happen to a particle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum EventKind {
    /// It struck a collider.
    Collision,
    /// It expired, was killed or left the bounds.
    Death,
}

/// The game and the sub-emitters. Only an emitter whose profile was compiled to report has these.
#[derive(Debug, Default, educe::Educe)]
#[educe(Clone)]
pub(crate) struct Listeners {
    /// What the game is told of the last frame.
    pub events: Vec<Event>,
    pub links: Vec<Link>,
}

impl Listeners {
    /// Forgets whatever has not been delivered.
    pub fn clear(&mut self) {
        self.events.clear();
        self.links.iter_mut().for_each(|link| link.outbox().clear());
    }

    /// Takes the last frame's events from `old`, and any births on their way through a trigger that has not changed.
    pub fn continue_from(&mut self, old: &mut Self) {
        self.events = std::mem::take(&mut old.events);
        for (link, old) in
            self.links.iter_mut().zip(&mut old.links).filter(|(link, old)| link.trigger() == old.trigger())
        {
            link.outbox().append(old.outbox());
        }
    }

    /// Puts the events in an order that does not depend on how the frame was cut up.
    pub fn sort_events(&mut self) {
        self.events
            .sort_unstable_by(|a, b| a.time.total_cmp(&b.time).then((a.id, a.kind).cmp(&(b.id, b.kind))));
    }
}

/// An event whose position and velocity are still to be worked out.
#[derive(Clone, Copy)]
pub(crate) struct PendingEvent {
    /// The particle's index in its store.
    pub index: usize,
    pub clock: f64,
    /// The first clock at which it can be known, whatever steps are taken. Rounding can make that a little later.
    pub due: f64,
    pub is_collision: bool,
    pub audience: Audience,
}

/// Who an event is for.
#[derive(Clone, Copy)]
pub(crate) enum Audience {
    Game,
    /// One of [`Listeners::links`]. `firing` tells this event from the others that the particle gives that link.
    Link {
        link: usize,
        firing: u64,
    },
}
