//! A game's own edits to single particles.

use std::sync::Arc;

use glam::{Mat3, Vec2, Vec3};
use ppart_ir::{Axis, Role};

use crate::{
    behavior::Behavior,
    frame::Handle,
    path::Pose,
    store::{Extra, LIFETIME, Store},
};

/// Edits each newborn particle.
pub type SpawnHook = Arc<dyn Fn(&mut ParticleMut<'_>) + Send + Sync>;

/// Edits each particle before each tick, and is told the tick's length in seconds.
pub type TickHook = Arc<dyn Fn(&mut ParticleMut<'_>, f32) + Send + Sync>;

/// The hooks that the game has set on an editable emitter.
#[derive(Clone, Default)]
pub(crate) struct Hooks {
    pub spawn: Option<SpawnHook>,
    pub tick: Option<TickHook>,
}

/// How long a particle is hidden after its birth.
#[inline]
pub(super) fn delay(behavior: &Behavior, store: &Store, index: usize) -> f32 {
    behavior.delay_column.map_or(0.0, |column| store.number(column, index))
}

/// How long it lives after that.
pub(super) fn lifetime(behavior: &Behavior, store: &Store, index: usize) -> f32 {
    store.number(behavior.stages.column(Role::Lifetime).unwrap_or(LIFETIME), index)
}

/// Whether the game has removed it. It stays in the store until the dead next go.
#[inline]
pub(super) fn is_removed(store: &Store, index: usize) -> bool {
    store.number(LIFETIME, index) == f32::NEG_INFINITY
}

/// One live particle of an editable emitter. Edits show at the next frame.
///
/// Positions and velocities are the profile's `pos` and `motion`, so they are relative to the emitter, unless a method says `world`. What is set
/// in place of a profile's value lasts until the particle is recycled; its tag and its data outlast that.
pub struct ParticleMut<'a> {
    behavior: &'a Behavior,
    store: &'a mut Store,
    index: usize,
    /// Seconds since its birth.
    age: f32,
    /// Seconds that it has still to move until the tick that its carried values belong to.
    ahead: f32,
    /// The emitter's pose now.
    pose: Pose,
}

impl<'a> ParticleMut<'a> {
    pub(super) fn at_birth(behavior: &'a Behavior, store: &'a mut Store, index: usize, pose: &Pose) -> Self {
        Self { behavior, store, index, age: 0.0, ahead: 0.0, pose: *pose }
    }

    /// The particle at `clock`, which is `ahead` seconds before its tick.
    pub(super) fn at(
        behavior: &'a Behavior,
        store: &'a mut Store,
        index: usize,
        clock: f64,
        ahead: f32,
        pose: &Pose,
    ) -> Self {
        let age = store.age(index, clock);
        let waiting = (delay(behavior, store, index) - age).max(0.0);
        Self { behavior, store, index, age, ahead: (ahead - waiting).max(0.0), pose: *pose }
    }

    fn get(&self, role: Role) -> Option<f32> {
        Some(self.store.number(self.behavior.stages.column(role)?, self.index))
    }

    /// A 2D emitter has no z to set.
    fn set(&mut self, role: Role, value: f32) {
        if let Some(column) = self.behavior.stages.column(role) {
            self.store.set_number(column, self.index, value);
        }
    }

    fn extra(&self, extra: Extra) -> u32 {
        self.store.extra(extra, self.index)
    }

    fn set_extra(&mut self, extra: Extra, word: u32) {
        self.store.set_extra(extra, self.index, word);
    }

    fn delay(&self) -> f32 {
        delay(self.behavior, self.store, self.index)
    }

    fn set_vector(&mut self, role: fn(Axis) -> Role, vector: Vec3) {
        Axis::ALL.into_iter().for_each(|axis| self.set(role(axis), vector[axis as usize]));
    }

    fn vector(&self, role: fn(Axis) -> Role) -> Option<Vec3> {
        self.get(role(Axis::X)).map(|_| Axis::ALL.map(|axis| self.get(role(axis)).unwrap_or(0.0)).into())
    }

    /// A vector of its drift in the emitter's frame, which is zero unless it carries that apart.
    fn drift(&self, vector: Option<Vec3>) -> Vec3 {
        vector.map_or(Vec3::ZERO, |vector| self.to_local(vector))
    }

    /// The frame that its `pos` is in: the emitter's at its birth, or in local space the emitter's now.
    fn frame_of_reference(&self) -> Pose {
        if self.behavior.leaves_particles_behind {
            return self.store.birthplace(self.index);
        }
        let site = self.vector(Role::Site).unwrap_or_default();
        self.pose.at((Vec3::from(self.pose.position) + Vec3::from(self.pose.to_world(site.into()))).into())
    }

    /// A vector of the world in that frame, or zero if the frame is scaled to nothing.
    fn to_local(&self, vector: Vec3) -> Vec3 {
        let pose = self.frame_of_reference();
        let axes =
            Mat3::from_cols_array_2d(&Mat3::IDENTITY.to_cols_array_2d().map(|axis| pose.to_world(axis)));
        Some(axes.inverse() * vector).filter(|local| local.is_finite()).unwrap_or_default()
    }

    /// How far it has still to go until the coming tick.
    fn way_to_go(&self) -> Vec3 {
        let after = self.ahead.min(self.get(Role::Impact).unwrap_or(f32::INFINITY));
        let before = self.ahead - after;
        let straight = |[motion, stride, arrival]: [fn(Axis) -> Role; 3]| {
            self.get(motion(Axis::X))?;
            let stride =
                Axis::ALL.map(|axis| self.get(stride(axis)).or(self.get(motion(axis))).unwrap_or(0.0));
            Some(Vec3::from(stride) * after + self.vector(arrival).unwrap_or_default() * before)
        };
        straight([Role::Motion, Role::Stride, Role::Arrival]).unwrap_or_default()
            + self.drift(straight([Role::DriftMotion, Role::DriftStride, Role::DriftArrival]))
            - self.vector(Role::Bend).unwrap_or_default() * (after * after + before * before) / 2.0
    }

    /// Its handle.
    pub fn handle(&self) -> Handle {
        Handle::from_id(self.store.id(self.index))
    }

    /// Seconds since it appeared.
    pub fn life(&self) -> f32 {
        (self.age - self.delay()).max(0.0)
    }

    /// Seconds from its appearing to its death.
    pub fn lifetime(&self) -> f32 {
        lifetime(self.behavior, self.store, self.index)
    }

    /// Sets the seconds from its appearing to its death, which changes `t` too. Infinity makes it live for ever.
    pub fn set_lifetime(&mut self, seconds: f32) {
        let seconds = seconds.max(0.001);
        self.set(Role::Lifetime, seconds);
        if !is_removed(self.store, self.index) {
            self.store.set_number(LIFETIME, self.index, self.delay() + seconds);
        }
    }

    /// How often it has been recycled.
    pub fn cycle(&self) -> u32 {
        self.extra(Extra::Cycle)
    }

    /// Its offset from the emitter.
    pub fn position(&self) -> Vec3 {
        self.vector(Role::Position).unwrap_or_default() + self.drift(self.vector(Role::DriftPosition))
            - self.way_to_go()
    }

    /// Sets its offset from the emitter.
    pub fn set_position(&mut self, position: Vec3) {
        self.set_vector(Role::Position, position + self.way_to_go());
        self.set_vector(Role::DriftPosition, Vec3::ZERO);
    }

    /// Where [`position`](Self::position) is in the world.
    pub fn world_position(&self) -> Vec3 {
        let pose = self.frame_of_reference();
        Vec3::from(pose.position) + Vec3::from(pose.to_world(self.position().into()))
    }

    /// Puts it at a place in the world.
    pub fn set_world_position(&mut self, position: Vec3) {
        self.set_position(self.to_local(position - Vec3::from(self.frame_of_reference().position)));
    }

    /// [`velocity`](Self::velocity) in the world's axes and units.
    pub fn world_velocity(&self) -> Vec3 {
        self.frame_of_reference().to_world(self.velocity().into()).into()
    }

    /// Changes its velocity to one in the world's axes and units.
    pub fn set_world_velocity(&mut self, velocity: Vec3) {
        self.set_velocity(self.to_local(velocity));
    }

    /// Its velocity.
    pub fn velocity(&self) -> Vec3 {
        self.vector(Role::Motion).unwrap_or_default() + self.drift(self.vector(Role::DriftMotion))
    }

    /// Changes its velocity. Forces go on acting on that.
    pub fn set_velocity(&mut self, velocity: Vec3) {
        let position = self.position();
        for role in [Role::Motion, Role::Stride, Role::Arrival] {
            self.set_vector(role, velocity);
        }
        for role in [Role::DriftMotion, Role::DriftStride, Role::DriftArrival] {
            self.set_vector(role, Vec3::ZERO);
        }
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
        self.extra(Extra::Tag)
    }

    /// Sets the tag that `Emitter::tagged` finds this particle by.
    pub fn set_tag(&mut self, tag: u32) {
        self.set_extra(Extra::Tag, tag);
    }

    /// The game's own data, such as an entity or an index. It is 0 at first.
    pub fn data(&self) -> u64 {
        u64::from(self.extra(Extra::DataHigh)) << 32 | u64::from(self.extra(Extra::DataLow))
    }

    /// Sets the game's own data for this particle.
    pub fn set_data(&mut self, data: u64) {
        self.set_extra(Extra::DataLow, data as u32);
        self.set_extra(Extra::DataHigh, (data >> 32) as u32);
    }

    /// Removes it. This is no death, so it triggers nothing.
    pub fn remove(&mut self) {
        self.store.set_number(LIFETIME, self.index, f32::NEG_INFINITY);
    }
}
