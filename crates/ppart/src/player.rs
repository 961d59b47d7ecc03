//! One playing copy of an effect.

use std::fmt;

use glam::Vec3;

use crate::{
    Bounds, Effect, Emitter, EmitterError, Event, Extent, Forecast, Frame, InWorld, ParamValue, Roaming,
    SourcePoint, Stats, Transform, WorldQuery, emitter::changed_params,
};

/// Plays an [`Effect`]. Make one with [`Effect::play`].
///
/// Each frame, move it if it has moved, [`advance`](Self::advance) it, and draw each of its
/// [`emitters`](Self::emitters). A call that fails changes nothing, and a steady frame allocates nothing.
/// Each call does for the whole effect what the one of the same name does for an [`Emitter`].
#[derive(Clone)]
pub struct Player {
    pub(crate) state: ppart_sim::Player<Emitter>,
    pub(crate) effect: Effect,
}

impl Player {
    /// Moves time on by `dt` seconds and computes the frame.
    pub fn advance(&mut self, dt: impl Into<f64>) -> Result<(), EmitterError> {
        self.state.advance(dt.into(), None)
    }

    /// Moves time on for an effect that no camera sees, and leaves its frames empty; see [`Emitter::advance_unseen`].
    ///
    /// While it puts steps off, its emitters' own [`time`](Emitter::time) lags too.
    pub fn advance_unseen(&mut self, dt: impl Into<f64>) -> Result<(), EmitterError> {
        self.state.advance_unseen(dt.into(), None)
    }

    /// Computes the frame that [`advance_unseen`](Self::advance_unseen) left out.
    pub fn reveal(&mut self) {
        self.state.reveal();
    }

    /// Jumps forwards or backwards to `time`, as if the present params and transform had always held.
    pub fn seek(&mut self, time: impl Into<f64>) -> Result<(), EmitterError> {
        self.state.seek(time.into(), None)
    }

    /// Lends the game's world for one call, to the emitters that have `collide = world`. Without it they hit nothing.
    pub fn in_world<'a>(&'a mut self, query: &'a mut dyn WorldQuery) -> InWorld<'a> {
        InWorld::of_player(self, query)
    }

    /// Whether any of its emitters has `collide = world`.
    pub fn needs_world(&self) -> bool {
        self.emitters().any(|emitter| emitter.state.behavior().meets_world())
    }

    /// Gives `collide = world` a floor at y = 0 in each call that lends no query, as a preview does.
    pub fn set_floor(&mut self, has_floor: bool) {
        self.state.has_floor = has_floor;
    }

    /// Supplies the points of every emitter whose profile reads a `source`; see [`Emitter::set_source`]. It fails if none does.
    pub fn set_source(&mut self, points: &[SourcePoint]) -> Result<(), EmitterError> {
        let reads = |emitter: &Emitter| emitter.state.behavior().facts().has_source;
        let has_reader = self.emitters().any(reads);
        self.each(|emitter| if reads(emitter) || !has_reader { emitter.set_source(points) } else { Ok(()) })
    }

    /// Removes every particle and goes back to time 0.
    pub fn restart(&mut self) {
        self.state.restart();
    }

    /// Its emitters, in the order to draw them in.
    pub fn emitters(&self) -> impl ExactSizeIterator<Item = &Emitter> + Clone {
        self.effect.0.draw_order.iter().map(|&index| &self.state.members()[index])
    }

    /// The last frame of each of those.
    pub fn frames(&self) -> impl ExactSizeIterator<Item = Frame<'_>> + Clone {
        self.emitters().map(Emitter::frame)
    }

    /// The emitter whose block has this name.
    pub fn emitter(&self, name: &str) -> Option<&Emitter> {
        Some(&self.state.members()[self.index_of(name)?])
    }

    /// The same, for a burst, a hook or an edit. Leave its time, its place and its profile to the player.
    pub fn emitter_mut(&mut self, name: &str) -> Option<&mut Emitter> {
        self.index_of(name).map(|index| &mut self.state.members_mut()[index])
    }

    fn index_of(&self, name: &str) -> Option<usize> {
        self.effect.0.plan.parts.iter().position(|part| part.name == name)
    }

    /// Makes one call on every emitter. They all take the same arguments, so only the first can refuse.
    fn each(
        &mut self,
        call: impl FnMut(&mut Emitter) -> Result<(), EmitterError>,
    ) -> Result<(), EmitterError> {
        self.state.members_mut().iter_mut().try_for_each(call)
    }

    /// Moves the effect during the next step, spreading that step's births along the way.
    pub fn move_to(&mut self, transform: impl Into<Transform>) -> Result<(), EmitterError> {
        self.state.move_to(transform.into())
    }

    /// Moves the effect at once, leaving no particles along the way.
    pub fn teleport(&mut self, transform: impl Into<Transform>) -> Result<(), EmitterError> {
        self.state.teleport(transform.into())
    }

    /// Moves the effect by `offset` together with its live particles and its bounds, for a world that re-centres.
    ///
    /// A block's `collide` moves too, unless it reads a param: the game then sets that to where the collider is now.
    pub fn shift_origin(&mut self, offset: impl Into<Vec3>) -> Result<(), EmitterError> {
        self.state.shift_origin(offset.into())
    }

    /// Sets one of the effect's own `param`s, which its emitters' places, rates, bursts, gravity, tints and params may follow.
    pub fn set_named_param(&mut self, name: &str, value: impl Into<ParamValue>) -> Result<(), EmitterError> {
        self.state.set_named_param(name, value.into())
    }

    /// Varies every emitter's random values. With 0, the default, each has the seed that its block gives it.
    pub fn set_seed(&mut self, seed: u32) {
        self.state.set_seed(seed);
    }

    /// While it is paused, advancing takes no time.
    pub fn set_paused(&mut self, paused: bool) {
        self.state.pace.paused = paused;
    }

    /// Sets a factor on the length of each step.
    pub fn set_time_scale(&mut self, scale: f32) -> Result<(), EmitterError> {
        self.state.pace.set_scale(scale)
    }

    /// Sets every emitter's [`fixed_dt`](field@crate::EmitterSettings::fixed_dt).
    pub fn set_fixed_dt(&mut self, dt: Option<f32>) -> Result<(), EmitterError> {
        self.each(|emitter| emitter.set_fixed_dt(dt))
    }

    /// Sets a factor on every steady rate and scheduled burst. Sub-emitters follow their parents.
    pub fn set_emission_scale(&mut self, scale: f32) -> Result<(), EmitterError> {
        self.each(|emitter| emitter.state.check_emission_scale(scale))?;
        self.each(|emitter| emitter.set_emission_scale(scale))
    }

    /// Makes `count` births now in each emitter that no other triggers. Sub-emitters follow their parents.
    pub fn burst(&mut self, count: u32) {
        self.state.burst(count);
    }

    /// Ends every scheduled birth. Live particles finish, and still trigger their sub-emitters.
    pub fn stop(&mut self) {
        self.state.members_mut().iter_mut().for_each(Emitter::stop);
    }

    /// Removes every particle at once, triggering nothing. Births go on.
    pub fn clear(&mut self) {
        self.state.members_mut().iter_mut().for_each(Emitter::clear);
    }

    /// Fades to nothing over `seconds`, and then finishes.
    pub fn fade_out(&mut self, seconds: impl Into<f64>) -> Result<(), EmitterError> {
        let seconds = seconds.into();
        self.each(|emitter| emitter.fade_out(seconds))
    }

    /// Sets a factor on every colour, on top of each emitter's own `tint`.
    pub fn set_tint(&mut self, tint: [f32; 4]) -> Result<(), EmitterError> {
        self.each(|emitter| emitter.state.change_appearance(|appearance| appearance.set_effect_tint(tint)))
    }

    /// Sets a factor on every alpha.
    pub fn set_opacity(&mut self, opacity: f32) -> Result<(), EmitterError> {
        self.each(|emitter| emitter.set_opacity(opacity))
    }

    /// Swaps left and right about the effect's position.
    pub fn set_mirrored(&mut self, mirrored: bool) {
        self.state.members_mut().iter_mut().for_each(|emitter| emitter.set_mirrored(mirrored));
        self.state.place_members();
    }

    /// Sets the direction that the camera looks in, for the emitters that have `sort = depth`.
    pub fn set_view(&mut self, direction: Vec3) -> Result<(), EmitterError> {
        self.state.set_view(direction)
    }

    /// Plays another effect from the time that this one has reached, such as the same file after an edit.
    ///
    /// All that the game has set carries over, unless the file changes the same thing. Each emitter that keeps its name keeps
    /// its live particles, which take on whatever the edit changes. A new one joins in as if it had been playing. Nothing is
    /// replayed, so it costs the same however long the effect has played.
    pub fn set_effect(&mut self, effect: &Effect) -> Result<(), EmitterError> {
        self.state.catch_up();
        let (mut next, pristine) = (self.play_alike(effect)?, self.play_alike(&self.effect)?);
        for (emitter, part) in next.state.members_mut().iter_mut().zip(&effect.0.plan.parts) {
            if let Some((old, pristine)) = self.emitter(&part.name).zip(pristine.emitter(&part.name)) {
                emitter.state.take_settings_from(&old.state, &pristine.state)?;
            }
            // A new emitter takes after the first, since the game's calls went to all of them.
            let model = self.emitter(&part.name).or(self.state.members().first());
            model.map_or(Ok(()), |model| emitter.state.take_over_from(&model.state))?;
        }
        next.state.succeed(&mut self.state);
        *self = next;
        Ok(())
    }

    /// A new player of an effect, with this one's seed and the params that the game has changed.
    fn play_alike(&self, effect: &Effect) -> Result<Self, EmitterError> {
        let mut player = effect.play()?;
        for (name, value) in changed_params(self.effect.params(), self.state.params(), effect.params()) {
            player.set_named_param(name, value)?;
        }
        player.set_seed(self.state.seed());
        Ok(player)
    }

    /// The box that holds every particle with its size and its trail; see [`Emitter::bounds`].
    pub fn bounds(&self, world_per_pixel: f32) -> Option<Bounds> {
        self.emitters().filter_map(|emitter| emitter.bounds(world_per_pixel)).reduce(Bounds::union)
    }

    /// Its greatest extent, count and memory; see [`Emitter::forecast`]. Only the effect's own params are taken to vary.
    pub fn forecast(&self, world_per_pixel: f32) -> Forecast {
        self.state.forecast(world_per_pixel).0
    }

    /// How far its sprites can get from the places that it has been in; see [`Emitter::reach`]. A place counts for the sum of its
    /// emitters' longest stays, since one's particles may cause another's.
    pub fn reach(&self, roaming: Roaming) -> Option<Extent> {
        self.state.reach(roaming)
    }

    /// The forecast of each of its [`emitters`](Self::emitters), with the births that the others cause in it.
    pub fn forecasts(&self, world_per_pixel: f32) -> Vec<Forecast> {
        let each = self.state.forecast(world_per_pixel).1;
        self.effect.0.draw_order.iter().map(|&index| each[index]).collect()
    }

    /// The deaths and collisions of the last step, each with its emitter's name, from the blocks that have `events = true`.
    /// They come emitter by emitter in the order of [`emitters`](Self::emitters), and earliest first within each.
    pub fn events(&self) -> impl Iterator<Item = (&str, &Event)> {
        self.emitters().flat_map(|emitter| emitter.events().iter().map(|event| (emitter.name(), event)))
    }

    /// Whether no emitter has a particle or will ever have one.
    pub fn is_finished(&self) -> bool {
        self.state.is_finished()
    }

    /// Whether it finished in the last frame. This is true once for each time it plays.
    pub fn just_finished(&self) -> bool {
        self.state.just_finished()
    }

    /// Seconds since it started.
    pub fn time(&self) -> f64 {
        self.state.time()
    }

    /// Where it was last put.
    pub fn transform(&self) -> Transform {
        self.state.transform()
    }

    /// The sums of its emitters' counts.
    pub fn stats(&self) -> Stats {
        self.emitters().map(Emitter::stats).sum()
    }

    /// The effect that it plays.
    pub fn effect(&self) -> &Effect {
        &self.effect
    }
}

impl Drop for Player {
    fn drop(&mut self) {
        if let Some(prototype) = self.effect.0.prototype.get() {
            prototype.take_back(&mut self.state);
        }
    }
}

impl fmt::Debug for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut player = f.debug_struct("Player");
        player
            .field("effect", &self.effect)
            .field("time", &self.time())
            .field("stats", &self.stats())
            .finish_non_exhaustive()
    }
}
