//! Everything past a steady stream of closed-form particles: bursts, ticks, events, edits and the rest.
//!
//! A plain emitter has none of this state and runs none of this code. It becomes a full one when its profile, its
//! settings or a call first needs that. Both kinds share the pool, the deaths and the drawing.
//!
//! `drive` cuts a frame into stretches and takes each emitter through them. `step` cuts a stretch at the ticks. In
//! each slice, `events` reports on the old particles, the dead are removed, and `arrivals` and `spawn` add the new.
//! `show` then makes the instances.

mod arrivals;
mod control;
mod course;
mod cover;
pub(crate) mod drive;
mod edit;
mod events;
mod moment;
mod record;
mod show;
mod spawn;
mod step;
mod ticks;
mod timetable;

pub(crate) use course::Course;
pub use cover::Change;
pub use edit::{Handle, ParticleMut, SpawnHook, TickHook};
pub use events::{Event, EventKind};
pub(crate) use events::{Link, Occurrence};
pub(crate) use moment::Moment;
use ppart_asset::Flow;
pub(crate) use spawn::Newborn;

use self::{arrivals::Mail, cover::Footprint, show::Dress, timetable::Timetable};
use crate::{Emitter, playback::Phase, pool::Remembered};

/// The columns that a full emitter keeps beside its program's. It has the first, or all.
#[derive(Clone, Copy)]
pub(crate) enum Raw {
    IdHigh,
    Cycle,
    Tag,
    DataLow,
    DataHigh,
}

/// What a full emitter has beside a plain one's state.
#[derive(Clone)]
pub(crate) struct Full {
    /// The clock that its particles have been brought to.
    progress: f64,
    /// The tick that their carried values belong to. It is never behind `progress`.
    tick: Moment,
    /// What the last frame was computed for.
    pub moment: Moment,
    /// Births that it scheduled or the game asked for, which numbers them.
    own_births: u64,
    /// Births that other emitters caused.
    caused_births: u64,
    timetables: Vec<Timetable>,
    inbox: Mail,
    /// It schedules no more births.
    stopped: bool,
    /// It takes no more births of any kind.
    ended: bool,
    pub role: Casting,
    pub dress: Dress,
    hooks: (Option<SpawnHook>, Option<TickHook>),
    events: Vec<Event>,
    velocities: Vec<[f32; 3]>,
    trails: Vec<[f32; 3]>,
    /// What an editable emitter drew in the last frame and in the one before, by id.
    footprints: [Vec<Footprint>; 2],
}

/// An emitter's place among others.
#[derive(Clone)]
pub(crate) struct Casting {
    pub links: Vec<Link>,
    /// How many sources of births share its ids. Its own births are source 0.
    pub sources: u64,
    /// Nothing that is born longer ago than this has any bearing on the present, here or in its sub-emitters.
    pub lookback: f64,
    pub flow: Flow,
    /// Its effect may have more particles than `max_particles` lets it.
    pub is_crowded: bool,
}

impl Full {
    pub fn births(&self) -> u64 {
        self.own_births.saturating_add(self.caused_births)
    }

    /// Goes back to before the first frame. What the game has set stays.
    pub fn restart(&mut self) {
        (self.progress, self.own_births, self.caused_births) = (f64::NEG_INFINITY, 0, 0);
        (self.stopped, self.ended, self.dress.fade) = (false, false, None);
        self.timetables.iter_mut().for_each(Timetable::restart);
        self.role.links.iter_mut().for_each(|link| link.outbox.clear());
        self.inbox.clear();
        self.events.clear();
    }

    pub fn release(&mut self) {
        (self.velocities, self.trails, self.inbox) = Default::default();
        self.role.links.iter_mut().for_each(|link| link.outbox = Mail::default());
    }

    pub fn clear_sides(&mut self) {
        self.velocities.clear();
        self.trails.clear();
    }
}

impl Emitter {
    /// Whether its settings or its profile are beyond a plain emitter.
    pub(crate) fn needs_full(&self) -> bool {
        let settings = &self.settings;
        let has_timing = settings.start > 0.0
            || settings.duration.or(settings.end).is_some()
            || !settings.bursts.is_empty();
        let is_dressed = settings.sort != ppart_asset::Sort::None || settings.tint != [1.0; 4];
        !self.behavior.is_plain || has_timing || is_dressed || settings.skip_when_full
    }

    /// The full state, which a plain emitter gains here without losing its particles.
    pub(crate) fn full_mut(&mut self) -> &mut Full {
        let full = self.full.take().unwrap_or_else(|| self.become_full());
        self.full.insert(full)
    }

    #[cold]
    fn become_full(&mut self) -> Box<Full> {
        let facts = &self.behavior.facts;
        let (timing, has_all) = (facts.timing, facts.features.editable || facts.timing.recycles);
        self.remember(Remembered::Time);
        let ids: Vec<u64> = (0..self.pool.len()).map(|index| self.birth_number(index)).collect();
        self.pool.add_raw_columns(if has_all { Raw::DataHigh } else { Raw::IdHigh } as usize + 1);
        for (index, id) in ids.into_iter().enumerate() {
            self.pool.set(self.pool.raw_column(Raw::IdHigh), index, (id >> 32) as u32);
        }
        let (moment, flow) = (self.plain_moment(), Flow::scheduled(&self.settings, &timing));
        Box::new(Full {
            progress: if self.phase == Phase::Ready { f64::NEG_INFINITY } else { self.clock() },
            tick: moment,
            moment,
            own_births: self.next_number,
            caused_births: 0,
            timetables: self
                .settings
                .bursts
                .iter()
                .filter(|burst| burst.count > 0)
                .map(|&burst| Timetable::new(burst, &self.settings))
                .collect(),
            inbox: Mail::default(),
            stopped: false,
            ended: false,
            role: Casting {
                links: Vec::new(),
                sources: 1,
                lookback: self.behavior.memory(),
                flow,
                is_crowded: false,
            },
            dress: Dress::default(),
            hooks: (None, None),
            events: Vec::new(),
            velocities: Vec::new(),
            trails: Vec::new(),
            footprints: Default::default(),
        })
    }
}
