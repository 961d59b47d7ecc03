//! Simulating and drawing with wgpu, on the game's own device and queue.
//!
//! A [`Renderer`] draws any emitter. A [`Simulator`] is needed only to move particles onto the GPU. The game's own
//! dependency on wgpu chooses the backends.
//!
//! ```no_run
//! use ppart::{Effect, SimMode, gpu::*};
//!
//! # fn frame(device: wgpu::Device, queue: wgpu::Queue, pass: &mut wgpu::RenderPass, camera: Camera, target: Target)
//! # -> Result<(), Box<dyn std::error::Error>> {
//! let (mut simulator, mut renderer) = (Simulator::new(&device, &queue)?, Renderer::new(&device, &queue));
//! let effect = Effect::load("campfire.peffect")?;
//! let (images, mut player) = (Images::load(effect.looks())?, effect.play()?);
//! simulator.adopt(&mut player, SimMode::Gpu)?;
//!
//! // Each frame:
//! player.advance(1.0 / 60.0)?;
//! simulator.run([&mut player]);
//! renderer.clear();
//! renderer.add(&player, &images)?;
//! let view = renderer.view(&camera, &target);
//! renderer.upload();
//! renderer.draw(pass, view, Layers::ALL);
//! # Ok(()) }
//! ```

use ppart_gpu::EmitterAccess;
pub use ppart_gpu::{
    Camera, Emitters, Falloff, Fog, GpuError, Images, Layers, Renderer, Simulator, Target, View, wgpu,
};
use ppart_sim::{Emitter as State, gpu::Offer};

use crate::{Emitter, EmitterError, Frame, Player, Playing, in_draw_order};

impl Emitters for Emitter {}
impl Emitters for Player {}
impl Emitters for Playing {}

impl EmitterAccess for Emitter {
    fn each(&self, visit: &mut dyn FnMut(&State)) {
        visit(&self.state);
    }

    fn each_frame(&self, visit: &mut dyn FnMut(&State, Frame<'_>)) {
        visit(&self.state, self.frame());
    }

    fn each_mut(&mut self, visit: &mut dyn FnMut(&mut State)) {
        visit(&mut self.state);
    }

    fn offer(&mut self, offer: Offer) -> Result<(), EmitterError> {
        match (self.state.consider(offer), self.state.has_started()) {
            (true, true) => {
                // Particles cannot pass between the CPU and a GPU, so they are made again. Where a seek is refused as too
                // much work, the reload has flown each to its place in one step.
                self.set_profile(&self.profile.clone())?;
                _ = self.seek(self.time());
            }
            (true, false) => self.state.place(),
            (false, _) => {}
        }
        Ok(())
    }
}

impl EmitterAccess for Player {
    fn each(&self, visit: &mut dyn FnMut(&State)) {
        self.emitters().for_each(|emitter| visit(&emitter.state));
    }

    fn each_frame(&self, visit: &mut dyn FnMut(&State, Frame<'_>)) {
        in_draw_order(self.frames(), |index, frame| {
            self.emitters().nth(index).into_iter().for_each(|emitter| visit(&emitter.state, frame));
        });
    }

    fn each_mut(&mut self, visit: &mut dyn FnMut(&mut State)) {
        // Lending them out would end any putting off of steps, and the simulator has nothing to do with the CPU's.
        if self.emitters().any(Emitter::is_on_gpu) {
            self.state.members_mut().iter_mut().for_each(|emitter| visit(&mut emitter.state));
        }
    }

    fn offer(&mut self, offer: Offer) -> Result<(), EmitterError> {
        let members = self.state.members_mut().iter_mut();
        let moves = members.fold(false, |moves, emitter| moves | emitter.state.consider(offer));
        match (moves, self.state.has_started()) {
            (true, true) => {
                self.set_effect(&self.effect.clone())?;
                _ = self.seek(self.time());
            }
            (true, false) => self.state.members_mut().iter_mut().for_each(|emitter| emitter.state.place()),
            (false, _) => {}
        }
        Ok(())
    }
}

impl EmitterAccess for Playing {
    fn each(&self, visit: &mut dyn FnMut(&State)) {
        self.emitters().for_each(|(_, emitter)| visit(&emitter.state));
    }

    fn each_frame(&self, visit: &mut dyn FnMut(&State, Frame<'_>)) {
        match self {
            Self::Profile(emitter) => emitter.each_frame(visit),
            Self::Effect(player) => player.each_frame(visit),
        }
    }

    fn each_mut(&mut self, visit: &mut dyn FnMut(&mut State)) {
        match self {
            Self::Profile(emitter) => emitter.each_mut(visit),
            Self::Effect(player) => player.each_mut(visit),
        }
    }

    fn offer(&mut self, offer: Offer) -> Result<(), EmitterError> {
        match self {
            Self::Profile(emitter) => emitter.offer(offer),
            Self::Effect(player) => player.offer(offer),
        }
    }
}
