//! Births that an emitter did not schedule, on their way to it.

use std::ops::Range;

use glam::Vec3;

use crate::path::Pose;

/// Some births at one instant.
#[derive(Clone, Debug)]
pub(crate) struct Arrival {
    /// The effect's time, which is the same for all its emitters.
    pub time: f64,
    /// When they are made, which is at that time or a rounding error later. It is the first time at which their cause is sure
    /// to have been found, so they take the same place among other births and ticks whatever steps are taken.
    pub due: f64,
    pub count: u32,
    pub source: Source,
}

/// Who asked for some births.
#[derive(Clone, Debug)]
pub(crate) enum Source {
    /// The game, while the emitter was in this one of the queue's poses.
    Game(usize),
    /// A particle of another emitter.
    Parent {
        /// The id of its first child.
        first_id: u64,
        /// It is the same for all that one trigger causes in one life of the parent.
        family: u32,
        position: [f32; 3],
        /// The share of its velocity that the children inherit.
        velocity: [f32; 3],
        /// Which of [`BirthQueue::params`] it chose for them.
        params: Range<usize>,
    },
}

impl Source {
    /// Orders the births of one instant: the game's as it asked for them, and then children by their ids.
    fn rank(&self) -> (bool, u64) {
        match *self {
            Self::Game(index) => (false, index as u64),
            Self::Parent { first_id, .. } => (true, first_id),
        }
    }
}

impl Arrival {
    /// The id of the first child, if a particle caused the births.
    pub fn first_child(&self) -> Option<u64> {
        match self.source {
            Source::Game(_) => None,
            Source::Parent { first_id, .. } => Some(first_id),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct BirthQueue {
    arrivals: Vec<Arrival>,
    /// Param slots and their values.
    params: Vec<(u16, f32)>,
    poses: Vec<Pose>,
    /// How many of the arrivals have been taken.
    taken: usize,
    is_sorted: bool,
    /// The count and the pose of each burst that the game asked for at time 0, while they may have to be made again.
    pub first_requests: Vec<(u32, Pose)>,
}

impl BirthQueue {
    /// Starts with room for a few dozen. Arrivals bunch up by chance, so growing from nothing would allocate now and then for minutes.
    #[inline]
    fn make_room(&mut self) {
        const FEWEST: usize = 32;
        if self.arrivals.capacity() == 0 {
            self.arrivals.reserve(FEWEST);
            self.params.reserve(FEWEST);
        }
    }

    #[inline]
    pub fn push(&mut self, arrival: Arrival) {
        self.make_room();
        self.arrivals.push(arrival);
        self.is_sorted = false;
    }

    /// Queues the game's own burst, at the emitter's `time` and `pose`.
    pub fn request(&mut self, time: f64, count: u32, pose: Pose) {
        self.push(Arrival { time, due: time, count, source: Source::Game(self.poses.len()) });
        self.poses.push(pose);
    }

    pub fn poses(&self) -> &[Pose] {
        &self.poses
    }

    /// Moves the places of the game's bursts.
    pub fn shift(&mut self, offset: Vec3) {
        let poses = self.poses.iter_mut().chain(self.first_requests.iter_mut().map(|(_, pose)| pose));
        poses.for_each(|pose| pose.position = (Vec3::from(pose.position) + offset).into());
    }

    /// Stores the params of an arrival that is about to be pushed.
    pub fn push_params(&mut self, params: impl Iterator<Item = (u16, f32)>) -> Range<usize> {
        let first = self.params.len();
        self.params.extend(params);
        first..self.params.len()
    }

    pub fn params(&self) -> &[(u16, f32)] {
        &self.params
    }

    /// Moves everything in `other` to the end of this queue.
    #[inline]
    pub fn append(&mut self, other: &mut Self) {
        if other.arrivals.is_empty() {
            return;
        }
        self.make_room();
        self.is_sorted = false;
        let shift = self.params.len();
        self.params.append(&mut other.params);
        self.arrivals.extend(other.arrivals.drain(..).map(|mut arrival| {
            if let Source::Parent { params, .. } = &mut arrival.source {
                *params = params.start + shift..params.end + shift;
            }
            arrival
        }));
    }

    /// Puts the arrivals in an order that does not depend on how time was cut into steps.
    #[inline]
    pub fn sort(&mut self) {
        if std::mem::replace(&mut self.is_sorted, true) {
            return;
        }
        self.arrivals[self.taken..].sort_unstable_by(|a, b| {
            a.due
                .total_cmp(&b.due)
                .then(a.time.total_cmp(&b.time))
                .then(a.source.rank().cmp(&b.source.rank()))
        });
    }

    /// Those that have not been taken.
    pub fn waiting(&self) -> &[Arrival] {
        &self.arrivals[self.taken..]
    }

    #[inline]
    pub fn peek(&self) -> Option<&Arrival> {
        self.arrivals.get(self.taken)
    }

    /// Takes the next arrival. Its params stay until [`drop_spent`](Self::drop_spent).
    #[inline]
    pub fn take(&mut self) -> Option<Arrival> {
        let arrival = self.peek()?.clone();
        self.taken += 1;
        Some(arrival)
    }

    /// Drops those that have been taken.
    #[inline]
    pub fn drop_spent(&mut self) {
        if self.taken == self.arrivals.len() {
            self.clear();
        } else {
            self.arrivals.drain(..std::mem::take(&mut self.taken));
        }
    }

    pub fn clear(&mut self) {
        self.arrivals.clear();
        self.params.clear();
        self.poses.clear();
        self.taken = 0;
    }

    /// The memory that its arrivals, params and poses have allocated.
    pub fn bytes(&self) -> usize {
        self.arrivals.capacity() * size_of::<Arrival>()
            + self.params.capacity() * size_of::<(u16, f32)>()
            + self.poses.capacity() * size_of::<Pose>()
    }

    /// Makes room for this many arrivals, and says whether the memory could be had.
    pub fn try_reserve(&mut self, arrivals: usize) -> bool {
        self.arrivals.try_reserve_exact(arrivals.saturating_sub(self.arrivals.len())).is_ok()
    }
}
