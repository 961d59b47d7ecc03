//! Plays an asset as a game would, and checks each frame.

use ppart::{
    Asset, Bounds, Burst, Emitter, EmitterSettings, Forecast, Playing, Sort, Space, Transform,
    glam::{Quat, Vec3},
};
use ppart_asset::Flow;
use ppart_sim::AsEmitter;

const STEPS: [f64; 5] = [0.0, 0.3, 0.016, 0.25, 0.7];

/// No frame is later than this.
const SECONDS: f64 = 1.3;

/// The limits allow minutes of honest work, which would pass for a hang.
const MAX_PARTICLE_TICKS: f64 = 400_000.0;

/// A few particles, with each bit of `mix` turning on a setting that changes what is compiled or run.
pub fn settings(mix: u8) -> EmitterSettings {
    let [local, falls, inherits, bounded, events, editable, sorts, bursts] =
        std::array::from_fn(|bit| mix >> bit & 1 == 1);
    let mut settings = EmitterSettings::default().spawn_rate(29.0).max_particles(80).skip_when_full(true);
    settings.space = local.then_some(Space::Local);
    settings.bounds = bounded.then(|| Bounds::new(Vec3::splat(-5.0), Vec3::splat(6.0)));
    settings.bursts.extend(bursts.then(|| Burst::new(11).at(0.4)));
    settings
        .gravity(Vec3::new(1.0, -4.0, 0.5) * f32::from(falls))
        .inherit_velocity(0.5 * f32::from(inherits))
        .events(events)
        .editable(editable)
        .sort(if sorts { Sort::Depth } else { Sort::None })
}

/// Nothing if the asset refuses the settings. An effect has its own.
pub fn start(asset: &Asset, settings: EmitterSettings) -> Option<Playing> {
    match asset {
        Asset::Profile(profile) => Some(Playing::Profile(profile.emitter(settings).ok()?.into())),
        Asset::Effect(effect) => Some(Playing::Effect(effect.play().expect("a loaded effect plays").into())),
    }
}

/// Forecasts it, and then plays it unless that is a lot of work.
pub fn forecast_and_play(mut playing: Playing) {
    playing.set_floor(true);
    let forecasts = match &playing {
        Playing::Profile(emitter) => vec![emitter.forecast(0.01)],
        Playing::Effect(player) => player.forecasts(0.01),
    };
    for bounds in forecasts.iter().filter_map(|forecast| forecast.bounds) {
        assert!(bounds.min.is_finite() && bounds.max.is_finite(), "{bounds:?}");
    }
    let work = playing.emitters().zip(forecasts).map(|((_, emitter), forecast)| work(emitter, forecast));
    if work.sum::<f64>() <= MAX_PARTICLE_TICKS {
        frames(&mut playing, |_| {});
    }
}

/// About how many times a particle is born or stepped.
fn work(emitter: &Emitter, forecast: Forecast) -> f64 {
    let (facts, settings) = (emitter.as_emitter().behavior().facts(), emitter.settings());
    let seconds = SECONDS + if settings.prewarm { facts.timing.span().into() } else { 0.0 };
    let ticks = emitter.profile().tick_rate().map_or(1.0, |rate| f64::from(rate) * seconds);
    let births = if facts.features.triggered {
        forecast.particles as f64 * (seconds / f64::from(facts.timing.lifetime_max)).max(1.0)
    } else {
        Flow::scheduled(settings, &facts.timing).within(seconds)
    };
    (births + 16.0) * ticks
}

/// Steps, moves and seeks, and shows `watch` each emitter after each frame.
pub fn frames(playing: &mut Playing, mut watch: impl FnMut(&Emitter)) {
    let mut check = |playing: &Playing| {
        for (_, emitter) in playing.emitters() {
            assert_finite(emitter);
            watch(emitter);
        }
    };
    for (frame, dt) in STEPS.into_iter().enumerate() {
        if frame == 3 {
            let place = Transform::new(Vec3::new(3.0, -1.0, 2.0), Quat::from_xyzw(0.2, 0.5, -0.1, 0.8));
            playing.move_to(place).unwrap();
        }
        playing.advance(dt).unwrap();
        check(playing);
    }
    playing.seek(0.4).unwrap();
    check(playing);
}

fn assert_finite(emitter: &Emitter) {
    for instance in emitter.instances() {
        let mut numbers =
            instance.position.iter().chain([&instance.width, &instance.height, &instance.rotation]);
        assert!(numbers.all(|number| number.is_finite()), "{instance:?}");
    }
    assert_eq!(emitter.particles().count(), emitter.instances().len());
}
