//! A game's own edits to single particles.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use ppart_ir::{Axis, Role};
use serde::{Deserialize, Serialize};

use super::{Course, Moment, Raw};
use crate::{
    Emitter, EmitterError, advance::advance_to, playback::Phase, pool::LIFETIME, scratch::with_scratch,
};

/// Names one particle of one emitter for as long as it lives, through any recycling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Handle(u64);

impl Handle {
    /// The handle of the particle with this [`id`](crate::Particle::id).
    pub fn from_id(id: u64) -> Self {
        Self(id)
    }

    /// The particle's [`id`](crate::Particle::id).
    pub fn id(self) -> u64 {
        self.0
    }
}

/// Edits each newborn particle.
pub type SpawnHook = Arc<dyn Fn(&mut ParticleMut<'_>) + Send + Sync>;

/// Edits each particle before each tick, and is told the tick's length in seconds.
pub type TickHook = Arc<dyn Fn(&mut ParticleMut<'_>, f32) + Send + Sync>;

/// One live particle of an editable emitter. Edits show at the next frame.
///
/// Positions and velocities are the profile's `pos` and `motion`, so they are relative to the emitter. What is set
/// in place of a profile's value lasts until the particle is recycled; its tag and its data outlast that.
pub struct ParticleMut<'a> {
    emitter: &'a mut Emitter,
    index: usize,
    /// Seconds since its birth, and until the tick that its carried values belong to.
    since_birth: f32,
    ahead: f32,
}

impl<'a> ParticleMut<'a> {
    /// The particle at a moment, or at its birth.
    pub(super) fn new(emitter: &'a mut Emitter, index: usize, moment: Option<&Moment>) -> Self {
        let since_birth = moment.map_or(0.0, |moment| (moment.clock - emitter.birth_time(index)) as f32);
        let waiting = (emitter.delay(index) - since_birth).max(0.0);
        Self {
            ahead: moment.map_or(0.0, |moment| (moment.ahead - waiting).max(0.0)),
            emitter,
            index,
            since_birth,
        }
    }

    fn get(&self, role: Role) -> Option<f32> {
        Some(self.emitter.pool.number(self.emitter.behavior.stages.column(role)?, self.index))
    }

    /// A 2D emitter has no z to set.
    fn set(&mut self, role: Role, value: f32) {
        if let Some(column) = self.emitter.behavior.stages.column(role) {
            self.emitter.pool.set(column, self.index, value.to_bits());
        }
    }

    fn raw(&self, raw: Raw) -> u32 {
        self.emitter.pool.get(self.emitter.pool.raw_column(raw), self.index)
    }

    fn set_raw(&mut self, raw: Raw, word: u32) {
        self.emitter.pool.set(self.emitter.pool.raw_column(raw), self.index, word);
    }

    fn set_vector(&mut self, role: fn(Axis) -> Role, vector: Vec3) {
        Axis::ALL.into_iter().for_each(|axis| self.set(role(axis), vector[axis as usize]));
    }

    /// How far it has still to go until the coming tick.
    fn way_to_go(&self) -> Vec3 {
        let stride = |axis| self.get(Role::Stride(axis)).or(self.get(Role::Motion(axis))).unwrap_or(0.0);
        Vec3::from(Axis::ALL.map(stride)) * self.ahead
    }

    /// Its handle.
    pub fn handle(&self) -> Handle {
        Handle(self.emitter.birth_number(self.index))
    }

    /// Seconds since it appeared.
    pub fn life(&self) -> f32 {
        (self.since_birth - self.emitter.delay(self.index)).max(0.0)
    }

    /// Seconds from its appearing to its death.
    pub fn lifetime(&self) -> f32 {
        self.emitter.lifetime(self.index)
    }

    /// Changes that, which changes `t` too. Infinity makes it live for ever.
    pub fn set_lifetime(&mut self, seconds: f32) {
        let seconds = seconds.max(0.001);
        self.set(Role::Lifetime, seconds);
        if !self.emitter.is_removed(self.index) {
            self.emitter.pool.set(LIFETIME, self.index, (self.emitter.delay(self.index) + seconds).to_bits());
        }
    }

    /// How often it has been recycled.
    pub fn cycle(&self) -> u32 {
        self.raw(Raw::Cycle)
    }

    /// Its offset from the emitter.
    pub fn position(&self) -> Vec3 {
        Vec3::from(Axis::ALL.map(|axis| self.get(Role::Position(axis)).unwrap_or(0.0))) - self.way_to_go()
    }

    /// Moves it.
    pub fn set_position(&mut self, position: Vec3) {
        self.set_vector(Role::Position, position + self.way_to_go());
    }

    /// Its velocity.
    pub fn velocity(&self) -> Vec3 {
        Axis::ALL.map(|axis| self.get(Role::Motion(axis)).unwrap_or(0.0)).into()
    }

    /// Changes its velocity. Forces go on acting on that.
    pub fn set_velocity(&mut self, velocity: Vec3) {
        let position = self.position();
        self.set_vector(Role::Motion, velocity);
        self.set_vector(Role::Stride, velocity);
        self.set_position(position);
    }

    fn chosen(&self, role: Role) -> Option<f32> {
        self.get(role).filter(|value| !value.is_nan())
    }

    /// The width and height that the game has set, if it has.
    pub fn size(&self) -> Option<Vec2> {
        Some(Vec2::new(self.chosen(Role::Width)?, self.chosen(Role::Height)?))
    }

    /// The angle that the game has set, if it has.
    pub fn rotation(&self) -> Option<f32> {
        self.chosen(Role::Rotation)
    }

    /// The cell that the game has set, if it has.
    pub fn frame(&self) -> Option<u32> {
        self.chosen(Role::Frame).map(|frame| frame as u32)
    }

    /// The factor on its red, green, blue and alpha.
    pub fn tint(&self) -> [f32; 4] {
        [0, 1, 2, 3].map(|part| self.get(Role::Tint(part)).unwrap_or(1.0))
    }

    /// Sets its width and height in place of the profile's. The profile's `scale` still applies.
    pub fn set_size(&mut self, size: Vec2) {
        self.set(Role::Width, size.x);
        self.set(Role::Height, size.y);
    }

    /// Sets its sprite's angle in place of the profile's.
    pub fn set_rotation(&mut self, radians: f32) {
        self.set(Role::Rotation, radians);
    }

    /// Sets its cell, or its image in a list of them, in place of the profile's.
    pub fn set_frame(&mut self, frame: u32) {
        self.set(Role::Frame, frame as f32);
    }

    /// Sets a factor on its red, green, blue and alpha.
    pub fn set_tint(&mut self, tint: [f32; 4]) {
        (0..).zip(tint).for_each(|(part, factor)| self.set(Role::Tint(part), factor));
    }

    /// The game's label for it, which is 0 at first.
    pub fn tag(&self) -> u32 {
        self.raw(Raw::Tag)
    }

    /// Changes that.
    pub fn set_tag(&mut self, tag: u32) {
        self.set_raw(Raw::Tag, tag);
    }

    /// The game's own data, such as an entity or an index. It is 0 at first.
    pub fn data(&self) -> u64 {
        u64::from(self.raw(Raw::DataHigh)) << 32 | u64::from(self.raw(Raw::DataLow))
    }

    /// Changes that.
    pub fn set_data(&mut self, data: u64) {
        self.set_raw(Raw::DataLow, data as u32);
        self.set_raw(Raw::DataHigh, (data >> 32) as u32);
    }

    /// Removes it. This is no death, so it triggers nothing.
    pub fn remove(&mut self) {
        self.emitter.pool.set(LIFETIME, self.index, f32::NEG_INFINITY.to_bits());
    }
}

#[allow(missing_docs)]
impl Emitter {
    fn is_removed(&self, index: usize) -> bool {
        self.pool.number(LIFETIME, index) == f32::NEG_INFINITY
    }

    fn check_editable(&self) -> Result<(), EmitterError> {
        if self.behavior.facts.features.editable {
            Ok(())
        } else {
            Err(EmitterError::NotEnabled { setting: "editable" })
        }
    }

    pub fn set_spawn_hook(&mut self, hook: SpawnHook) -> Result<(), EmitterError> {
        self.check_editable().map(|()| self.full_mut().hooks.0 = Some(hook))
    }

    pub fn set_tick_hook(&mut self, hook: TickHook) -> Result<(), EmitterError> {
        self.check_editable().map(|()| self.full_mut().hooks.1 = Some(hook))
    }

    pub fn remove_hooks(&mut self) {
        self.full.iter_mut().for_each(|full| full.hooks = (None, None));
    }

    pub fn add(&mut self, edit: &mut dyn FnMut(&mut ParticleMut<'_>)) -> Result<Handle, EmitterError> {
        self.check_editable()?;
        if !self.settings.active {
            return Err(EmitterError::NotEnabled { setting: "active" });
        } else if self.phase == Phase::Ready {
            self.route(self.time, false)?;
            advance_to(self, self.time);
        }
        if self.pool.len() >= self.settings.max_particles as usize {
            return Err(EmitterError::PoolFull { max_particles: self.settings.max_particles });
        }
        let course = Course::new(&self.motion, self.time, self.time);
        Ok(with_scratch(|scratch| {
            self.stepping(course, &mut scratch.step, |stepper| {
                stepper.emitter.phase = Phase::Playing;
                if stepper.emitter.pool.is_empty() {
                    stepper.jump_to_tick(stepper.goal);
                }
                let newborn = stepper.newborn(stepper.goal, None);
                stepper.full.own_births += 1;
                stepper.scratch.newborns.push(newborn);
                stepper.flush_newborns(Some(edit));
                let added = stepper.emitter.pool.len() - 1;
                stepper.report(added..added + 1, f64::NEG_INFINITY, stepper.goal, false);
                Handle(newborn.id)
            })
        }))
    }

    /// The indices of the particles that a game can edit.
    fn editable(&self) -> impl Iterator<Item = usize> {
        (0..self.pool.len()).filter(|&index| self.behavior.facts.features.editable && !self.is_removed(index))
    }

    pub fn handles(&self, tag: Option<u32>) -> impl Iterator<Item = Handle> {
        let has_tag = move |&index: &usize| {
            tag.is_none_or(|tag| self.pool.get(self.pool.raw_column(Raw::Tag), index) == tag)
        };
        self.editable().filter(has_tag).map(|index| Handle(self.birth_number(index)))
    }

    pub fn edit(&mut self, handle: Handle) -> Option<ParticleMut<'_>> {
        let index = self.editable().find(|&index| self.birth_number(index) == handle.0)?;
        let full = self.full_mut();
        let moment =
            Moment { clock: full.progress, ahead: (full.tick.clock - full.progress) as f32, ..full.tick };
        Some(ParticleMut::new(self, index, Some(&moment)))
    }
}
