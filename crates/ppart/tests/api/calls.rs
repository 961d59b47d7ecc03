//! The calls that a game can make, as data, for tests that make them in any order.

use ppart::{
    Bounds, Emitter, EmitterError, Player, Transform,
    glam::{Quat, Vec2, Vec3},
};

/// A call that an emitter and a player both have, or one for a single emitter.
#[derive(Clone, Copy, Debug)]
pub enum Call {
    Advance(f32),
    Seek(f32),
    Restart,
    MoveTo(Transform),
    Teleport(Transform),
    SetEmissionScale(f32),
    SetTimeScale(f32),
    SetPaused(bool),
    Stop,
    Clear,
    FadeOut(f32),
    SetTint([f32; 4]),
    SetMirrored(bool),
    SetView(Vec3),
    SetOpacity(f32),
    SetFixedDt(Option<f32>),
    SetSeed(u32),
    /// Sets every part of the first named param.
    SetNamedParam(f32),
    /// Reloads the file that is playing.
    Reload,
    OnEmitter(EmitterCall),
}

/// A call that only an emitter has.
#[derive(Clone, Copy, Debug)]
pub enum EmitterCall {
    SetSpawnRate(f32),
    SetParam(f32),
    SetParams([f32; 2]),
    SetActive(bool),
    Burst(u32),
    SetBounds(Bounds),
    AddWithVelocity(Vec3),
    RemoveOldest,
    EditOldest(f32, f32),
    SetHooks(f32),
}

impl Call {
    /// How many kinds [`Call::new`] knows. Those past it advance.
    pub const KINDS: u8 = 31;

    /// A call of some kind, with arguments made from two numbers that are usually in 0..2.
    /// The pins depend on these numbers, so a new kind goes last.
    pub fn new(kind: u8, a: f32, b: f32) -> Self {
        use EmitterCall::*;

        match kind {
            0 => Self::Seek(a),
            1 => Self::Restart,
            2 => Self::MoveTo(Vec3::new(a, b, -a).into()),
            3 => Self::MoveTo(Transform::new(Vec3::splat(a), Quat::from_xyzw(b, 0.0, a, 1.0))),
            4 => Self::Teleport(Vec3::splat(a).into()),
            5 => Self::Teleport(
                Transform::new(Vec3::ZERO, Quat::from_xyzw(0.0, 0.0, a, 1.0)).with_scale(Vec3::splat(b)),
            ),
            6 => Self::SetEmissionScale(a),
            7 => Self::SetTimeScale(a),
            8 => Self::SetPaused(a < 0.5),
            9 => Self::Stop,
            10 => Self::Clear,
            11 => Self::FadeOut(a),
            12 => Self::SetTint([a, b, 1.0, a]),
            13 => Self::SetMirrored(a < 1.0),
            14 => Self::SetView(Vec3::new(a, b, 0.0)),
            15 => Self::SetOpacity(a),
            16 => Self::SetFixedDt((b < 1.5).then_some(a)),
            17 => Self::SetSeed(a.to_bits()),
            18 => Self::SetNamedParam(a),
            19 => Self::Reload,
            20 | 21 => Self::OnEmitter(SetSpawnRate(a * 100.0)),
            22 => Self::OnEmitter(SetParam(a)),
            23 => Self::OnEmitter(SetParams([a, b])),
            24 => Self::OnEmitter(SetActive(a > 0.5)),
            25 => Self::OnEmitter(Burst(((a * 20.0) as u8).into())),
            26 => Self::OnEmitter(SetBounds(Bounds { min: Vec3::splat(-a), max: Vec3::splat(b) })),
            27 => Self::OnEmitter(AddWithVelocity(Vec3::new(a, b, 0.0))),
            28 => Self::OnEmitter(RemoveOldest),
            29 => Self::OnEmitter(EditOldest(a, b)),
            30 => Self::OnEmitter(SetHooks(a)),
            _ => Self::Advance(a),
        }
    }
}

/// Makes a call on `$on`, whose params are `$params`. The other two arguments handle what the types do not share.
macro_rules! make {
    ($call:expr, $on:ident, $params:expr, $reload:expr, $emitter:expr) => {{
        match $call {
            Call::Advance(dt) => $on.advance(dt)?,
            Call::Seek(time) => $on.seek(time)?,
            Call::Restart => $on.restart(),
            Call::MoveTo(transform) => $on.move_to(transform)?,
            Call::Teleport(transform) => $on.teleport(transform)?,
            Call::SetEmissionScale(scale) => $on.set_emission_scale(scale)?,
            Call::SetTimeScale(scale) => $on.set_time_scale(scale)?,
            Call::SetPaused(paused) => $on.set_paused(paused),
            Call::Stop => $on.stop(),
            Call::Clear => $on.clear(),
            Call::FadeOut(seconds) => $on.fade_out(seconds)?,
            Call::SetTint(tint) => $on.set_tint(tint)?,
            Call::SetMirrored(mirrored) => $on.set_mirrored(mirrored),
            Call::SetView(direction) => $on.set_view(direction)?,
            Call::SetOpacity(opacity) => $on.set_opacity(opacity)?,
            Call::SetFixedDt(dt) => $on.set_fixed_dt(dt)?,
            Call::SetSeed(seed) => $on.set_seed(seed),
            Call::SetNamedParam(value) => {
                if let Some(param) = $params.first().cloned() {
                    let parts = ppart::ParamValue::from_slice(&vec![value; param.default.len()]).unwrap();
                    $on.set_named_param(&param.name, parts)?;
                }
            }
            Call::Reload => $reload?,
            Call::OnEmitter(call) => call.make($emitter)?,
        }
        Ok(())
    }};
}

impl Call {
    pub fn on_emitter(self, emitter: &mut Emitter) -> Result<(), EmitterError> {
        let profile = emitter.profile().clone();
        make!(self, emitter, profile.params(), emitter.set_profile(&profile), emitter)
    }

    /// A call for a single emitter goes to the one with this name.
    pub fn on_player(self, player: &mut Player, name: &str) -> Result<(), EmitterError> {
        let effect = player.effect().clone();
        make!(self, player, effect.params(), player.set_effect(&effect), player.emitter_mut(name).unwrap())
    }
}

impl EmitterCall {
    fn make(self, emitter: &mut Emitter) -> Result<(), EmitterError> {
        let oldest = emitter.handles().next();
        match self {
            Self::SetSpawnRate(rate) => emitter.set_spawn_rate(rate)?,
            Self::SetParam(value) => emitter.set_param(0, value)?,
            Self::SetParams(values) => emitter.set_params(&values)?,
            Self::SetActive(active) => emitter.set_active(active),
            Self::Burst(count) => emitter.burst(count),
            Self::SetBounds(bounds) => emitter.set_bounds(bounds)?,
            Self::AddWithVelocity(velocity) => _ = emitter.add(|particle| particle.set_velocity(velocity))?,
            Self::RemoveOldest => _ = oldest.map(|handle| emitter.remove(handle)),
            Self::EditOldest(a, b) => {
                if let Some(mut particle) = oldest.and_then(|handle| emitter.edit(handle)) {
                    particle.set_lifetime(a);
                    particle.set_size(Vec2::splat(b));
                    particle.set_position(Vec3::splat(b));
                    particle.set_rotation(a);
                    particle.set_tint([a, b, a, b]);
                }
            }
            Self::SetHooks(push) => {
                emitter.set_spawn_hook(|particle| particle.set_tag(particle.handle().id() as u32 % 3))?;
                emitter.set_tick_hook(move |particle, seconds| {
                    let gain = push * seconds * (particle.tag() + particle.cycle()) as f32;
                    particle.set_velocity(particle.velocity() + Vec3::Y * gain);
                })?;
            }
        }
        Ok(())
    }
}
