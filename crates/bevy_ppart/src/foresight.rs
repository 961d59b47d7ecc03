//! Says where particles can be without measuring them, for those that are on the GPU or out of view.

use bevy::{math::Affine3A, prelude::*};
use ppart::{Bounds, Extent, Playing, Roaming};

/// The least distance from the origin that a moving entity's forecast allows for.
const NEAR: f32 = 1024.0;

/// The forecasts of one entity. They hold only once it has been left alone for as long as its particles live, so whatever
/// changes it starts this afresh.
#[derive(Debug, Default)]
pub(crate) struct Foresight {
    stillness: Option<Stillness>,
    wake: Option<Wake>,
}

/// A forecast that may not have been made, and that may have no box.
#[derive(Clone, Copy, Debug)]
enum Outlook {
    /// It can be made once the particles from before this time have died.
    Awaited(f64),
    Made(Option<Extent>),
}

/// The tight forecast of an entity that stands still.
#[derive(Debug)]
struct Stillness {
    place: Affine3A,
    outlook: Outlook,
}

/// Where an entity has lately been, and how far from there its particles get.
#[derive(Debug)]
struct Wake {
    /// Its scale without signs, and its position and its own time in the last frame.
    size: Vec3,
    position: Vec3,
    time: f64,
    /// The seconds for which a place has a bearing on its particles.
    memory: f64,
    /// Its positions since the time `turned_at`, and in at least the `memory` before that.
    recent: Bounds,
    earlier: Bounds,
    turned_at: f64,
    inherits_velocity: bool,
    /// Twice the most that it has needed, so that they seldom change.
    limits: Roaming,
    /// The time from which it has kept its size.
    since: f64,
    outlook: Outlook,
}

impl Wake {
    fn new(playing: &Playing, size: Vec3) -> Self {
        let (position, time) = (playing.transform().position, playing.time());
        let emitters = || playing.emitters().map(|(_, emitter)| emitter);
        Self {
            size,
            position,
            time,
            memory: emitters().map(|emitter| emitter.longest_stay()).sum(),
            recent: Bounds::new(position, position),
            earlier: Bounds::new(position, position),
            turned_at: time,
            inherits_velocity: emitters().any(|emitter| emitter.settings().inherit_velocity != 0.0),
            limits: Roaming { distance: NEAR.max(2.0 * position.abs().max_element()), speed: 0.0 },
            since: time,
            outlook: Outlook::Awaited(time),
        }
    }

    fn extend(&mut self, position: Vec3, time: f64, has_jumped: bool) {
        let (seconds, distance) = ((time - self.time) as f32, position.abs().max_element());
        let has_speed = self.inherits_velocity && !has_jumped && seconds > 0.0;
        let speed = if has_speed { (position - self.position).abs().max_element() / seconds } else { 0.0 };
        if distance > self.limits.distance || speed > self.limits.speed {
            self.limits.distance = self.limits.distance.max(2.0 * distance);
            self.limits.speed = self.limits.speed.max(2.0 * speed);
            self.outlook = Outlook::Awaited(self.since);
        }
        let here = Bounds::new(position, position);
        self.recent = self.recent.union(here);
        if time - self.turned_at > self.memory {
            self.earlier = std::mem::replace(&mut self.recent, here);
            self.turned_at = time;
        }
        self.position = position;
        self.time = time;
    }

    fn extent(&self) -> Option<Extent> {
        let Outlook::Made(Some(Extent { bounds: offsets, pixels, .. })) = self.outlook else { return None };
        let places = self.recent.union(self.earlier);
        Some(Extent::new(Bounds::new(places.min + offsets.min, places.max + offsets.max), pixels))
    }
}

impl Foresight {
    /// Notes the frame that it has just taken, in this place.
    pub fn observe(&mut self, playing: &Playing, place: Affine3A, has_jumped: bool) {
        let (time, transform) = (playing.time(), playing.transform());
        if self.stillness.as_ref().is_none_or(|stillness| stillness.place != place) {
            self.stillness = Some(Stillness { place, outlook: Outlook::Awaited(time) });
        }
        // A turning entity's scale wavers by rounding, which is far inside a forecast's margin.
        let size = transform.scale.abs();
        let goes_on =
            |wake: &&mut Wake| time >= wake.time && (size - wake.size).abs().cmple(size * 1e-5).all();
        match self.wake.as_mut().filter(goes_on) {
            Some(wake) => wake.extend(transform.position, time, has_jumped),
            None => self.wake = Some(Wake::new(playing, size)),
        }
    }

    /// Whether a forecast of each kind would hold and be of use, and has not been made.
    fn awaited(&self, playing: &Playing) -> [bool; 2] {
        let Some((stillness, wake)) = self.stillness.as_ref().zip(self.wake.as_ref()) else {
            return [false; 2];
        };
        // A forecast can take milliseconds, which an effect that is over within a second never pays.
        let is_due = |outlook| {
            let Outlook::Awaited(since) = outlook else { return false };
            let seconds = playing.time() - since;
            seconds > 1.0 && (since == 0.0 || seconds > wake.memory + 1.0) && !playing.is_finished()
        };
        let has_moved = matches!(stillness.outlook, Outlook::Awaited(since) if since > wake.since);
        [is_due(stillness.outlook), has_moved && wake.memory.is_finite() && is_due(wake.outlook)]
    }

    pub fn awaits_forecast(&self, playing: &Playing) -> bool {
        self.awaited(playing).contains(&true)
    }

    /// Makes a forecast if one is awaited, and gives the extent.
    pub fn forecast(&mut self, playing: &Playing) -> Option<Extent> {
        match (self.awaited(playing), &mut self.stillness, &mut self.wake) {
            ([true, _], Some(stillness), _) => stillness.outlook = Outlook::Made(extent_in_place(playing)),
            ([_, true], _, Some(wake)) => wake.outlook = Outlook::Made(playing.reach(wake.limits)),
            _ => {}
        }
        self.known_extent()
    }

    pub fn known_extent(&self) -> Option<Extent> {
        match self.stillness.as_ref()?.outlook {
            Outlook::Made(extent) => extent,
            Outlook::Awaited(_) => self.wake.as_ref()?.extent(),
        }
    }
}

fn extent_in_place(playing: &Playing) -> Option<Extent> {
    // At that scale a sprite's reach dwarfs any difference between the emitters' boxes.
    let (bare, grown) = (playing.forecast(0.0).bounds?, playing.forecast(1e3).bounds?);
    Some(Extent::new(bare, (grown.max - bare.min).max(bare.max - grown.min).max_element() / 1e3))
}
