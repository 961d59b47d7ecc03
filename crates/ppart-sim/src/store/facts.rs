//! The columns that a store keeps only while its particles differ in them: whole ids, birth times and poses.

use std::ops::Range;

use glam::Vec3;
use ppart_ir::{Axis, PosePart, Posture};

use super::{Extra, PoseWord, Store, layout::BirthFacts};
use crate::{clock::Schedule, path::Pose};

impl Store {
    /// The emitter's pose at the last frame.
    #[inline]
    pub fn pose(&self) -> &Pose {
        &self.pose
    }

    /// Where to find one part of the particles' poses at birth.
    #[inline(always)]
    pub fn pose_word(&self, part: PosePart) -> PoseWord {
        let columns = self.layout.pose();
        if columns.start + part.index() < columns.end {
            PoseWord::InColumn(columns.start + part.index())
        } else {
            PoseWord::Shared(self.pose.part(part).to_bits())
        }
    }

    /// One particle's pose at birth, or in local space the emitter's now.
    pub fn birthplace(&self, index: usize) -> Pose {
        bytemuck::cast(PosePart::ALL.map(|part| match self.pose_word(part) {
            PoseWord::InColumn(column) => self.word(column, index),
            PoseWord::Shared(word) => word,
        }))
    }

    /// The posture that covers the emitter's pose, and every particle's.
    #[inline]
    pub fn posture(&self) -> Posture {
        match self.layout.facts {
            BirthFacts::None | BirthFacts::Time | BirthFacts::Position => self.posture,
            BirthFacts::Rotation | BirthFacts::Angle => self.posture.max(Posture::Turned),
            BirthFacts::Scale | BirthFacts::Skew => Posture::Stretched,
        }
    }

    /// Notes that the emitter is in `pose` at `clock`. Particles in world space keep the poses that they have.
    #[inline]
    pub fn set_pose(&mut self, pose: &Pose, clock: f64) {
        if self.leaves_particles_behind && !self.is_empty() {
            self.note_other_pose(pose, pose.position, || clock);
        }
        self.pose = *pose;
        self.posture = pose.posture();
    }

    /// Says what pose some live particles were born in, the last of them at `clock`.
    #[inline(always)]
    pub fn set_birthplace(&mut self, particles: Range<usize>, pose: &Pose, clock: impl FnOnce() -> f64) {
        if self.leaves_particles_behind {
            self.note_other_pose(pose, pose.position, clock);
            self.columns.fill(self.layout.pose(), particles, bytemuck::cast_slice(pose.parts()));
        }
    }

    /// Notes that a particle which is born by `clock` may have this pose at `site`, and not the shared one.
    #[inline(always)]
    pub(super) fn note_other_pose(&mut self, pose: &Pose, site: [f32; 3], clock: impl FnOnce() -> f64) {
        let parts = self.pose.parts_that_differ(pose, site);
        if parts > 0 {
            let level = BirthFacts::level_for(parts);
            self.needed_until[level] = self.needed_until[level].max((clock() as f32).next_up());
            self.store_facts(BirthFacts::OF_POSE[level]);
        }
    }

    /// Moves the emitter, and the place of every birth.
    pub fn shift_origin(&mut self, offset: Vec3) {
        self.prepared = 0;
        self.pose.position = (Vec3::from(self.pose.position) + offset).into();
        for axis in Axis::ALL {
            if let PoseWord::InColumn(column) = self.pose_word(PosePart::Position(axis)) {
                for index in 0..self.len() {
                    self.set_number(column, index, self.number(column, index) + offset[axis as usize]);
                }
            }
        }
    }

    /// Notes that later steady births follow another schedule.
    pub fn set_schedule(&mut self, schedule: Schedule) {
        self.prepared = 0;
        if self.is_empty() {
            self.end_id = schedule.first();
        } else {
            self.store_facts(BirthFacts::Time);
            self.end_id = self.end_id.max(schedule.first());
        }
        self.schedule = schedule;
    }

    /// Makes particles store their whole ids and their birth times from now on. It must come before any birth that is
    /// not the steady one whose number is its id.
    #[inline]
    pub fn store_ids(&mut self) {
        if !self.stores_ids() {
            self.add_id_column();
        }
    }

    /// The same, and their places in their bursts too.
    #[inline]
    pub fn store_bursts(&mut self) {
        self.store_ids();
        self.add_extras(Extra::Burst);
    }

    /// Adds columns of zeros up to `last`. The ids must be stored already.
    #[inline]
    pub(super) fn add_extras(&mut self, last: Extra) {
        let before = self.layout;
        self.layout.add_extras(last);
        for column in before.id_low()..self.layout.id_low() {
            self.prepared = 0;
            self.columns.insert(column);
        }
    }

    #[cold]
    fn add_id_column(&mut self) {
        self.store_facts(BirthFacts::Time);
        let ids: Vec<u64> = (0..self.len()).map(|index| self.id(index)).collect();
        self.columns.insert(self.layout.extra(Extra::IdHigh));
        self.layout.add_extras(Extra::IdHigh);
        self.prepared = 0;
        for (index, id) in ids.into_iter().enumerate() {
            self.set_extra(Extra::IdHigh, index, (id >> 32) as u32);
        }
    }

    #[inline]
    fn store_facts(&mut self, wanted: BirthFacts) {
        if self.layout.facts < wanted {
            self.add_fact_columns(wanted);
        }
    }

    /// Adds columns, and fills them in for the live particles.
    #[cold]
    fn add_fact_columns(&mut self, wanted: BirthFacts) {
        let (before, len) = (self.layout, self.len());
        self.prepared = 0;
        self.layout.facts = wanted;
        self.columns.extend_to(self.layout.count());
        if len == 0 {
            return;
        }
        if let (None, Some([low, high])) = (before.time(), self.layout.time()) {
            for index in 0..len {
                let bits = self.schedule.birth_time(self.id(index)).to_bits();
                self.column_mut(low)[index] = bits as u32;
                self.column_mut(high)[index] = (bits >> 32) as u32;
            }
        }
        for (column, part) in self.layout.pose().zip(*self.pose.parts()).skip(before.pose().len()) {
            self.column_mut(column)[..len].fill(part.to_bits());
        }
    }

    /// Gives up the columns that no live particle needs any more.
    #[inline]
    pub fn drop_unneeded_columns(&mut self) {
        // Where ids are stored, the first particle need not be the oldest.
        if self.layout.facts == BirthFacts::None || self.stores_ids() {
            return;
        }
        let needed = if self.is_empty() {
            BirthFacts::None
        } else if let Some(level) =
            self.needed_until.iter().rposition(|&until| self.birth_time(0) <= until.into())
        {
            BirthFacts::OF_POSE[level]
        } else if !self.schedule.covers(self.id(0)) {
            BirthFacts::Time
        } else {
            BirthFacts::None
        };
        self.layout.facts = self.layout.facts.min(needed);
    }
}
