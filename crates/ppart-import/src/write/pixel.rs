//! Particles that the engine draws as plain circles and squares.

use super::{channel::drawn, look::Look, profile::Profile, timing};
use crate::{
    config::{Emitter, Pixels},
    expr::{Expr, call, curve, name, pair},
    frames::{self, MOST_COUNTED, PER_SECOND},
    remark::{Located, Log},
};

/// The most bends in the curve of a size that shrinks by fits and starts.
const MAX_BENDS: usize = 128;

/// A trail counts as gone when this much of its brightness is left.
const FAINT: f64 = 0.05;

pub(super) fn write(emitter: &Emitter, pixels: &Pixels, mut look: Look, profile: &mut Profile, log: &Log) {
    log.note(&pixels.at, "the engine snaps these particles to whole pixels, and here they move smoothly");
    let diameter = diameter(emitter, pixels, profile, log);
    let page = &mut profile.body;
    // The engine draws one pixel however small the size is, so the scale has to come before that floor.
    match std::mem::replace(&mut look.scale, 1.0.into()) {
        Expr::Pair(scale) => {
            log.warn(
                &emitter.particle.at,
                "the engine gives a pixel one size; here `scaleX` and `scaleY` stretch it",
            );
            let diameter = page.share("diameter", diameter);
            for (key, scale) in ["width", "height"].into_iter().zip(*scale) {
                page.set(key, (diameter.clone() * scale).at_least(1.0));
            }
        }
        scale if scale.is(1.0) && pixels.size >= 1.0 && diameter == name("size") => {
            page.set("width", diameter)
        }
        scale => page.set("width", (diameter * scale).at_least(1.0)),
    }
    look.write(page);
    if pixels.is_square {
        page.word("shape", "square");
        page.set("anchor", pair(0.0, 1.0));
    }
    if let Some(core) = &pixels.core {
        let parts = core.color.map(f64::from).into_iter().chain([core.alpha]).map(Expr::from);
        page.set("core", if core.alpha == 1.0 { Expr::Color(core.color) } else { call("rgb", parts) });
        page.set("core_scale", core.scale);
    }
    if let Some(trail) = &pixels.trail {
        page.set_unless_zero("trail", trail_seconds(emitter, trail, log).into());
    }
    if pixels.is_screened {
        page.word("blend", "screen");
    }
}

fn trail_seconds(emitter: &Emitter, cleared: &Located<f64>, log: &Log) -> f64 {
    if cleared.value >= 1.0 {
        log.warn(
            &cleared.at,
            "without a `trails_clear_factor` below 1 the engine leaves no trail, so this is left out",
        );
        return 0.0;
    }
    let fading =
        if cleared.value > 0.0 { FAINT.ln() / (-cleared.value).ln_1p() / PER_SECOND } else { f64::INFINITY };
    let seconds = (fading.min(emitter.particle.lifespan.high / 1000.0).min(60.0) * 100.0).ceil() / 100.0;
    log.warn(
        &cleared.at,
        format!("the engine's trail is a picture that darkens; here it is a ribbon of {seconds} s"),
    );
    seconds
}

fn diameter(emitter: &Emitter, pixels: &Pixels, profile: &mut Profile, log: &Log) -> Expr {
    let particle = &emitter.particle;
    let shrink = pixels.shrink.as_ref().filter(|shrink| shrink.value != 0.0);
    if let Some(own) = particle.pixel_size {
        shrink.inspect(|shrink| {
            log.warn(&shrink.at, "the particle's `pixelSize` takes its place, so it is left out")
        });
        return drawn(Some(own)) - name("life") * (particle.pixel_shrink * PER_SECOND);
    }
    let size = profile.param("size", pixels.size.into(), "the diameter in pixels");
    let Some(shrink) = shrink else { return size };
    let rate = profile.param(
        "shrink",
        (shrink.value * PER_SECOND).into(),
        "pixels a second, for all the particles together",
    );
    // It has been shrinking since the effect began, which is before the emitter's own clock did.
    let head_start = rounded((timing::first_frame(emitter) - 1.0) / PER_SECOND);
    let Some(delay) = emitter.delay else { return size - rate * (name("emitter_time") + head_start) };

    let mut bends = bends(emitter, delay.start, (pixels.size - 1.0) / shrink.value);
    if bends.len() > MAX_BENDS {
        log.warn(&shrink.at, "this pauses too often to write out, so the size follows its average");
        let (stride, last) = (bends.len().div_ceil(MAX_BENDS), bends.pop());
        bends = bends.into_iter().step_by(stride).chain(last).collect();
    }
    let seconds = |frames: u32| rounded(f64::from(frames) / PER_SECOND);
    let points = bends.into_iter().map(|(frame, shrunk)| (seconds(frame), seconds(shrunk) + head_start));
    profile.body.comment("Seconds of shrinking so far. Each burst pauses it until its particles appear.");
    size - rate * profile.body.define("shrunk", curve(name("emitter_time"), points))
}

fn rounded(seconds: f64) -> f64 {
    (seconds * 1e3).round() / 1e3
}

/// Where shrinking stops or starts, as frames since the emitter started and how many of those have shrunk. Each burst
/// stops it, and has it start again `pause` later, if that is any time at all. It is followed for `enough` such frames.
fn bends(emitter: &Emitter, pause: f64, enough: f64) -> Vec<(u32, u32)> {
    let length =
        emitter.window.finish.map_or(f64::INFINITY, frames::covering).min(MOST_COUNTED.into()) as usize;
    let (mut changes, pause) = (vec![None; length], frames::covering(pause) as usize);
    let bursts = (0..=emitter.repeat.unwrap_or(f64::INFINITY) as usize)
        .map(|burst| frames::covering(burst as f64 * timing::interval(emitter)) as usize);
    for frame in bursts.take_while(|&frame| frame < length) {
        changes[frame] = Some(false);
        if let Some(change) = changes.get_mut(frame + pause).filter(|_| pause > 0) {
            *change = Some(true);
        }
    }
    let (mut bends, mut is_shrinking, mut now, mut shrunk) = (vec![(0, 0)], false, 0, 0);
    for change in changes {
        if change.is_some_and(|next| next != is_shrinking) {
            is_shrinking = !is_shrinking;
            bends.push((now, shrunk));
        }
        (now, shrunk) = (now + 1, shrunk + u32::from(is_shrinking));
        // Far past one pixel, so that an edit of the size or the rate still finds some curve left.
        if enough > 0.0 && f64::from(shrunk) > 4.0 * enough {
            break;
        }
    }
    bends.push((now, shrunk));
    bends.dedup();
    bends
}
