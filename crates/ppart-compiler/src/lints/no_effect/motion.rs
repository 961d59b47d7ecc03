//! Keys that shape a motion which the particle does not have.

use ppart_ir::{Axis, Output};
use ppart_syntax::Code;

use super::{IdleKey, Remedy, changed, report};
use crate::{
    analysis::Analysis,
    check::{Collider, Keys, Scope, list},
    context::Context,
    language::{Key, Preset, Variable},
};

/// The files that come with Perro set all of these, whatever their preset reads.
const FULL_LISTING: [Key; 7] =
    [Key::Preset, Key::LifetimeMin, Key::LifetimeMax, Key::SpeedMin, Key::SpeedMax, Key::Spread, Key::Size];

/// Whether the profile itself moves `pos`.
fn flies(cx: &Context<'_>, keys: &Keys) -> bool {
    let mut causes = [Key::Velocity, Key::Accel].into_iter().chain(Key::FORCES);
    keys.preset == Preset::Ballistic || causes.any(|key| changed(cx, keys, key).is_some())
}

/// `speed_min`, `speed_max` and `spread_radians` lack the same line, so together they are one mistake.
pub(super) fn check_launch(cx: &mut Context<'_>, keys: &Keys, scope: &Scope<'_>) {
    use Variable::{DirX, DirY, DirZ, Speed, VelX, VelY, VelZ};
    let reads = |inputs: &[Variable]| scope.inputs.iter().any(|(input, _)| inputs.contains(input));
    let is_launched = keys.preset == Preset::Ballistic
        || keys.preset == Preset::NoiseDrift && cx.options.is_2d()
        || reads(&[VelX, VelY, VelZ]);
    if is_launched || FULL_LISTING.into_iter().all(|key| keys.has(key)) {
        return;
    }
    let needs_no_speed = reads(&[Speed]) || cx.b.constant(keys.number(Key::SpeedMax)) == Some(0.0);
    let idle = [
        (Key::SpeedMin, needs_no_speed),
        (Key::SpeedMax, needs_no_speed),
        (Key::Spread, reads(&[DirX, DirY, DirZ])),
    ];
    let idle: Vec<_> = idle
        .into_iter()
        .filter(|(_, is_excused)| !is_excused)
        .filter_map(|(key, _)| Some((key, changed(cx, keys, key)?)))
        .collect();
    let Some(first) = idle.iter().map(|&(_, span)| span).min() else { return };
    let (reason, help) = match keys.preset {
        Preset::None => {
            ("there is no preset".into(), "add `preset = ballistic`, or give a `velocity` instead")
        }
        preset => (
            format!("the `{}` preset launches nothing", preset.name()),
            "to launch particles as well, give a `velocity` instead",
        ),
    };
    let (names, verb) =
        (list(idle.iter().map(|(key, _)| key.name())), if idle.len() > 1 { "have" } else { "has" });
    cx.out.report(Code::NoEffect, first, format!("{names} {verb} no effect, because {reason}"), help);
}

/// These keys act on `pos`, and not on what a preset or `x`, `y` and `z` add to it.
///
/// A profile with no motion of any kind is most likely made for an emitter with gravity.
pub(super) fn idle_flight_keys(cx: &Context<'_>, keys: &Keys) -> Vec<IdleKey> {
    let follows_age = |key| keys.given(key).is_some_and(|parts| cx.b.follows_age(parts[0]));
    let has_path = keys.preset != Preset::None || Key::POSITIONS.into_iter().any(follows_age);
    if !has_path || flies(cx, keys) {
        return Vec::new();
    }
    // A sphere can push particles that stand still.
    let has_sphere = keys.colliders.iter().any(|collider| matches!(collider, Collider::Sphere { .. }));
    let collide = Some(Key::Collide).filter(|_| !has_sphere);
    let reason = "it does not act on the motion that a preset or `x`, `y` and `z` give";
    let help = "move the particle with `velocity`, `force` or `accel`, or delete this line";
    let flight_keys = [Key::Drag, Key::MaxSpeed, Key::SpeedScale].into_iter().chain(collide);
    flight_keys.filter_map(|key| IdleKey::of(cx, keys, key, reason, help, Remedy::Motion)).collect()
}

pub(super) fn check_spin(cx: &mut Context<'_>, keys: &Keys, analysis: &Analysis<'_>) {
    let is_on_axis =
        [Axis::X, Axis::Z].into_iter().all(|axis| analysis.output(Output::Offset(axis)).magnitude() == 0.0);
    if is_on_axis && !cx.options.is_2d() {
        let reason = "in 3D it swings particles about the Y axis, and these never leave that axis";
        report(cx, keys, Key::Spin, reason, "to turn the sprite, write `rotation = life * …` instead");
    }
}
