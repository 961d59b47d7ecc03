//! When particles are born, appear and die.
//!
//! The engine's frame `n` ends at `n / 60` seconds. A particle moves in the frame of its birth, so here it is born when
//! the frame before ends. That moment must not show it yet, so births come a hair late. A particle that has waited
//! does show at age 0, so delays end a hair early.

use super::page::Page;
use crate::{
    config::{Emitter, Range},
    expr::{Expr, call, name, random, until},
    frames::{self, FRAME, PER_SECOND},
    remark::Log,
};

/// The least that a birth is late by, in seconds, which is enough for a time that is rounded to five decimals.
const LATE: f64 = 0.00002;

/// How much a delay is cut by. It makes up for the latest birth, with a margin.
const EARLY: f64 = 0.0002;

/// More than either, and less than the third of a millisecond that whole milliseconds are away from a frame.
const HAIR: f64 = 0.0003;

/// The longest `delay` that the language has, in milliseconds.
const LONGEST_WAIT: f64 = 600_000.0;

/// What the rest of a profile needs to know of its timing.
pub(super) struct Moments {
    /// The emitter's time in the frame of the particle's birth, to be read at birth.
    pub born: Expr,
    /// 1 for a particle that waits, and otherwise 0. The frame in which it appears is an extra one for its `delta`s.
    pub waited: Expr,
    /// How long it waits, if a well is there to need that.
    pub wait: Expr,
}

/// The frame of the first burst.
pub(super) fn first_frame(emitter: &Emitter) -> f64 {
    frames::counted(emitter.window.delay).max(1.0)
}

/// The milliseconds between bursts, of which a frame has one at most.
pub(super) fn interval(emitter: &Emitter) -> f64 {
    emitter.frequency.max(FRAME)
}

/// Writes `start` and `end`.
pub(super) fn write_window(emitter: &Emitter, block: &mut Page) {
    let start = (first_frame(emitter) - 1.0) / PER_SECOND;
    block.set("start", ((start + LATE) * 1e4).ceil() / 1e4);
    if let Some(finish) = emitter.window.finish {
        block.set("end", (frames::covering(finish) / PER_SECOND * 1e3 - 1e-6).ceil() / 1e3);
    }
}

pub(super) fn write_burst(emitter: &Emitter, block: &mut Page) {
    let seconds = interval(emitter) / 1000.0;
    let every = if emitter.frequency <= FRAME { "1 / 60".into() } else { Expr::Number(seconds).to_string() };
    let again = match emitter.repeat {
        Some(0.0) => String::new(),
        Some(repeat) => format!(", repeat = {repeat}, every = {every}"),
        None => format!(", repeat = forever, every = {every}"),
    };
    block.word("burst", format!("{{ count = {}{again} }}", emitter.total));
}

/// Writes `lifetime` and `delay`.
pub(super) fn write_life(emitter: &Emitter, page: &mut Page, log: &Log) -> Moments {
    let Wait { first, step, range } = Wait::of(emitter);
    if range.high > LONGEST_WAIT {
        log.warn(&emitter.at, "a delay is at most 600 s here, so longer ones are cut to that");
    }
    let is_between_frames = emitter.repeat != Some(0.0) && !frames::is_whole(interval(emitter));
    let snap = if is_between_frames {
        page.comment("A burst that is due between two frames waits for the second.");
        page.define(
            "snap",
            call("fract", [Expr::Number(0.002) - name("emitter_time") * PER_SECOND]) / PER_SECOND,
        )
    } else {
        Expr::Number(0.0)
    };
    let (mut wait, waited) = if range.high <= 0.0 {
        (Expr::Number(0.0), Expr::Number(0.0))
    } else if let Some(milliseconds) = range.single() {
        let seconds = frames::counted(milliseconds.min(LONGEST_WAIT)) / PER_SECOND;
        (Expr::Number(((seconds - EARLY) * 1e4).round() / 1e4), Expr::Number(1.0))
    } else {
        let asked = page
            .define("wait", random(first.low, first.high) * 0.001 + name("burst_index") * (step / 1000.0));
        let whole = call("ceil", [asked * PER_SECOND - 0.001]) / PER_SECOND - EARLY;
        if range.low > 0.0 {
            (whole, 1.0.into())
        } else {
            (whole.at_least(0.0), until("wait", 0.00002, 0.0.into(), 1.0.into()))
        }
    };
    if emitter.well.is_some() {
        wait = page.share("hidden_for", wait);
    }
    page.gap();
    write_lifetime(emitter.particle.lifespan, range, page);
    page.set_unless_zero("delay", wait.clone() + snap.clone());
    Moments { born: name("emitter_time") + snap, waited, wait }
}

/// A life of a whole number of frames ends right on one. The engine's rounding decides whether that frame shows it.
fn write_lifetime(lifespan: Range, wait: Range, page: &mut Page) {
    let lifetime = random(lifespan.low, lifespan.high) * 0.001;
    let shows_last_frame = (lifespan.single().filter(|&span| frames::is_whole(span)))
        .map(|span| frames::counted(span) > frames::covering(span));
    match shows_last_frame {
        Some(true) if wait.high > 0.0 => {
            page.line(format!("lifetime = {lifetime} + {HAIR} # still there in the frame at this age"))
        }
        Some(false) if wait.low <= 0.0 => {
            page.line(format!("lifetime = {lifetime} - {HAIR} # gone just before the frame at this age"))
        }
        _ => page.set("lifetime", lifetime),
    }
}

/// The milliseconds that a burst's particles wait.
struct Wait {
    first: Range,
    step: f64,
    /// Over the whole burst.
    range: Range,
}

impl Wait {
    fn of(emitter: &Emitter) -> Self {
        let (own, delay) = (emitter.particle.delay, emitter.delay.unwrap_or_default());
        let first = Range { low: own.low + delay.start, high: own.high + delay.start };
        let step = if emitter.total > 1.0 { delay.step } else { 0.0 };
        let spread = step * (emitter.total - 1.0);
        Self {
            first,
            step,
            range: Range { low: first.low + spread.min(0.0), high: first.high + spread.max(0.0) },
        }
    }
}
