//! Single particles of an editable emitter.

use super::Emitter;
use crate::{
    clock::Phase,
    cpu::{Change, CpuExecutor, Hooks, ParticleMut, SpawnHook, TickHook},
    error::EmitterError,
    frame::Handle,
    path::EmitterPath,
    scratch::with_scratch,
    step::{Context, Executor, Stepper},
};

#[allow(missing_docs)]
impl Emitter {
    pub(super) fn hooks_mut(&mut self) -> Result<&mut Hooks, EmitterError> {
        self.particles
            .cpu_mut()
            .and_then(CpuExecutor::hooks_mut)
            .ok_or(EmitterError::NotEnabled { setting: "editable" })
    }

    pub fn set_spawn_hook(&mut self, hook: SpawnHook) -> Result<(), EmitterError> {
        self.hooks_mut().map(|hooks| hooks.spawn = Some(hook))
    }

    pub fn set_tick_hook(&mut self, hook: TickHook) -> Result<(), EmitterError> {
        self.hooks_mut().map(|hooks| hooks.tick = Some(hook))
    }

    pub fn remove_hooks(&mut self) {
        _ = self.hooks_mut().map(std::mem::take);
    }

    pub fn add(&mut self, edit: &mut dyn FnMut(&mut ParticleMut<'_>)) -> Result<Handle, EmitterError> {
        self.hooks_mut()?;
        if !self.state.settings.active {
            return Err(EmitterError::NotEnabled { setting: "active" });
        } else if !self.state.has_started() {
            let step = self.plan(self.time(), false)?;
            self.take_and_draw(step);
        }
        let (max_particles, state) = (self.state.settings.max_particles, &mut self.state);
        let cpu = self.particles.cpu_mut().filter(|cpu| cpu.len() < max_particles as usize);
        let cpu = cpu.ok_or(EmitterError::PoolFull { max_particles })?;
        state.timeline.phase = Phase::Playing;
        let (id, clock) = (state.births.take_id(), state.timeline.clock());
        let path = EmitterPath::new(&state.motion, state.timeline.time..state.timeline.time);
        with_scratch(|scratch| {
            if cpu.len() == 0 {
                Stepper::new(state, cpu, &mut { path }, &mut scratch.step).jump_to_tick(clock);
            }
            let path = state.own_path(path, &mut scratch.step.values);
            cpu.add(&mut Context::new(state, &path, max_particles as usize, &mut scratch.step), id, edit);
        });
        Ok(Handle::from_id(id))
    }

    pub fn handles(&self, tag: Option<u32>) -> impl Iterator<Item = Handle> {
        self.particles.cpu().into_iter().flat_map(move |cpu| cpu.handles(tag))
    }

    pub fn edit(&mut self, handle: Handle) -> Option<ParticleMut<'_>> {
        self.particles.cpu_mut()?.edit(&self.state, handle)
    }

    pub fn changes(&self, world_per_pixel: f32) -> impl Iterator<Item = Change> {
        self.particles.cpu().into_iter().flat_map(move |cpu| cpu.changes(&self.state, world_per_pixel))
    }
}
