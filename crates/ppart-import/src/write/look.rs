//! A particle's scale, angle and colour.

use super::{channel::Reading, page::Page, profile::Profile, stage::Stage};
use crate::{
    config::{Channel, Emitter, Paint, Range},
    expr::{Expr, call, pair},
    remark::Log,
};

const HAIR_IN_FRAMES: f64 = 0.02;

const WHITE: Expr = Expr::Color([255; 3]);

pub(super) struct Look {
    pub scale: Expr,
    pub rotation: Expr,
    pub color: Expr,
    pub alpha: Expr,
}

impl Look {
    pub fn of(
        emitter: &Emitter,
        waited: &Expr,
        stage: &mut Stage<'_>,
        profile: &mut Profile,
        log: &Log,
    ) -> Self {
        let particle = &emitter.particle;
        let reading = |name, default, most| Reading { name, default, most, unit: 1.0, waited: Some(waited) };
        let page = &mut profile.body;
        let scale = match &particle.scale[..] {
            [x, y] => {
                pair(reading("scale_x", 1.0, None).of(x, page), reading("scale_y", 1.0, None).of(y, page))
            }
            both => reading("scale", 1.0, None).of(&both[0], page),
        };
        let degrees = match &particle.rotation {
            Some(angle) if emitter.pixels.as_ref().is_some_and(|pixels| pixels.is_square) => {
                log.warn(&angle.at, "the engine does not turn square pixels, so this is left out");
                0.0.into()
            }
            Some(angle) => Reading { unit: -1.0, ..reading("turn", 0.0, None) }.of(&angle.value, page),
            None => 0.0.into(),
        };
        let alpha = reading("alpha", 1.0, Some(1.0)).of(&particle.alpha, page);
        let color = match &particle.paint {
            Paint::Unpainted if emitter.pixels.is_some() => Expr::Color([0; 3]),
            Paint::Unpainted => WHITE,
            Paint::Fixed(color) => Expr::Color(*color),
            Paint::Element => {
                let (element, default) = stage.element();
                profile.given("element", &element, default, "the colour of the ability's element")
            }
            Paint::Channels(channels) => mixed(channels, |name| reading(name, 0.0, Some(255.0)), page),
            Paint::Hue(hue) => {
                let hue = match reading("hue", 0.0, Some(359.0)).of(hue, page) {
                    Expr::Number(degrees) => degrees.floor().clamp(0.0, 359.0).into(),
                    degrees => call("clamp", [rounded_down(degrees, hue), 0.0.into(), 359.0.into()]),
                };
                // The engine's 359 is a whole turn.
                call("hsv", [page.define("hue", hue) * 360.0 / 359.0, 1.0.into(), 1.0.into()])
            }
        };
        let rotation = if degrees.is_zero() { degrees } else { call("deg", [degrees]) };
        Self { scale, rotation, color, alpha }
    }

    pub fn write(self, page: &mut Page) {
        if !self.scale.is(1.0) {
            page.set("scale", self.scale);
        }
        page.set_unless_zero("rotation", self.rotation);
        page.set("color", self.color);
        if !self.alpha.is(1.0) {
            page.set("alpha", self.alpha);
        }
    }

    /// The look that this particle dies with, for one that takes its place. What varies is handed over as params.
    pub fn bequeath(&mut self, page: &mut Page, heir: &mut Profile) -> Self {
        let mut hand_over = |name: &str, value: &mut Expr, default: Expr| {
            if value.is_literal() {
                return value.clone();
            }
            *value = page.define(name, value.clone());
            heir.given(name, value, default, "as the particle had it when it died")
        };
        Self {
            scale: hand_over("stretch", &mut self.scale, pair(1.0, 1.0)),
            rotation: hand_over("angle", &mut self.rotation, 0.0.into()),
            color: hand_over("paint", &mut self.color, WHITE),
            alpha: hand_over("opacity", &mut self.alpha, 1.0.into()),
        }
    }
}

/// The engine rounds a channel down, whereas a colour here is rounded to the nearest byte.
fn mixed<'a>(channels: &[Channel; 3], reading: impl Fn(&'a str) -> Reading<'a>, page: &mut Page) -> Expr {
    const NAMES: [&str; 3] = ["red", "green", "blue"];
    let parts = [0, 1, 2].map(|part| match reading(NAMES[part]).of(&channels[part], page) {
        Expr::Number(level) => level.floor().clamp(0.0, 255.0).into(),
        level => page.define(NAMES[part], rounded_down(level, &channels[part])),
    });
    match parts.each_ref().map(Expr::constant) {
        [Some(red), Some(green), Some(blue)] => Expr::Color([red, green, blue].map(|level| level as u8)),
        _ => call("rgb", parts),
    }
}

/// A `delta` often lands right on a whole number, which an age that is a hair off must not fall short of.
fn rounded_down(level: Expr, channel: &Channel) -> Expr {
    let delta = channel.delta.and_then(Range::single).unwrap_or(0.0);
    call("floor", [level + delta.abs() * HAIR_IN_FRAMES])
}
