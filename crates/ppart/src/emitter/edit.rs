//! Single particles, for an emitter whose settings have [`editable`](field@crate::EmitterSettings::editable).

use std::sync::Arc;

use crate::{Change, Emitter, EmitterError, Handle, ParticleMut};

impl Emitter {
    /// Adds one particle now, as the profile makes it and as `edit` then changes it.
    /// Like any edit, it is lost on a restart or a seek.
    ///
    /// ```
    /// use ppart::{EmitterSettings, Profile, glam::Vec3};
    ///
    /// let profile: Profile = "lifetime = forever".parse()?;
    /// let mut sky = profile.emitter(EmitterSettings::default().spawn_rate(0.0).editable(true))?;
    /// let cloud = sky.add(|cloud| cloud.set_velocity(Vec3::X))?;
    /// sky.advance(2.0)?;
    /// assert!(sky.edit(cloud).is_some_and(|cloud| cloud.position().x > 1.99));
    /// # Ok::<(), ppart::Error>(())
    /// ```
    pub fn add(&mut self, mut edit: impl FnMut(&mut ParticleMut<'_>)) -> Result<Handle, EmitterError> {
        self.state.add(&mut edit)
    }

    /// The particle with this handle, unless it is gone. This looks through all of them, so it suits a few hundred.
    pub fn edit(&mut self, handle: Handle) -> Option<ParticleMut<'_>> {
        self.state.edit(handle)
    }

    /// Removes a particle, and says whether it was there.
    pub fn remove(&mut self, handle: Handle) -> bool {
        self.edit(handle).map(|mut particle| particle.remove()).is_some()
    }

    /// The handle of every live particle.
    pub fn handles(&self) -> impl Iterator<Item = Handle> {
        self.state.handles(None)
    }

    /// The handles of those with this tag.
    pub fn tagged(&self, tag: u32) -> impl Iterator<Item = Handle> {
        self.state.handles(Some(tag))
    }

    /// Has `hook` edit each particle as it is born or recycled.
    pub fn set_spawn_hook(
        &mut self,
        hook: impl Fn(&mut ParticleMut<'_>) + Send + Sync + 'static,
    ) -> Result<(), EmitterError> {
        self.state.set_spawn_hook(Arc::new(hook))
    }

    /// Has `hook` edit each particle before each tick. It is told the tick's length in seconds, which does not
    /// depend on the frame rate.
    pub fn set_tick_hook(
        &mut self,
        hook: impl Fn(&mut ParticleMut<'_>, f32) + Send + Sync + 'static,
    ) -> Result<(), EmitterError> {
        self.state.set_tick_hook(Arc::new(hook))
    }

    /// Removes both hooks.
    pub fn remove_hooks(&mut self) {
        self.state.remove_hooks();
    }

    /// What each particle that changed in the last frame covered before and after it, for a renderer that redraws
    /// only those places. `world_per_pixel` is as for [`bounds`](Self::bounds).
    pub fn changes(&self, world_per_pixel: f32) -> impl Iterator<Item = Change> {
        self.state.changes(world_per_pixel)
    }
}
