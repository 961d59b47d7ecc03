//! The engine's `initial + value * control(t)` as an expression of a particle's age.

use super::page::Page;
use crate::{
    config::{Channel, Control, Range},
    expr::{Expr, call, curve, name, random, until},
    frames::PER_SECOND,
};

/// Half a frame, in seconds.
const JUST_APPEARED: f64 = 0.008;

/// How one key reads a channel.
pub(super) struct Reading<'a> {
    /// What to call it in the name of a `let`.
    pub name: &'a str,
    /// The `value` if none is written.
    pub default: f64,
    /// What the engine holds the first `value` to, from 0, before it adds anything.
    pub most: Option<f64>,
    /// The factor from the engine's unit to ours.
    pub unit: f64,
    /// Whether the particle waited, for a channel that is seen. `None` for one that moves it.
    pub waited: Option<&'a Expr>,
}

pub(super) fn drawn(range: Option<Range>) -> Expr {
    range.map_or(Expr::Number(0.0), |range| random(range.low, range.high))
}

pub(super) fn factor(control: Option<&Control>) -> Expr {
    let one = Expr::Number(1.0);
    match control {
        None => one,
        Some(Control::Falling) => one - name("t"),
        Some(Control::Rising) => name("t"),
        Some(Control::Yoyo) => one - call("abs", [Expr::Number(2.0) * name("t") - 1.0]),
        Some(Control::Points(points)) if points.iter().all(|point| point.y == points[0].y) => {
            points[0].y.into()
        }
        Some(Control::Points(points)) => curve(name("t"), points.iter().map(|point| (point.x, point.y))),
    }
}

impl Reading<'_> {
    pub fn of(&self, channel: &Channel, page: &mut Page) -> Expr {
        let control = channel.control.as_ref();
        let value = self.value(channel, page);
        // At a list's two ends the engine forgets the `value`, which shows unless that is 1 or the point is 0.
        let shows = |y: f64| y != 0.0 && !value.is(self.unit);
        let mut out = value.clone() * factor(control);
        if let Some(end) = control.and_then(Control::early_end).filter(|end| shows(end.y)) {
            out = until("t", end.x, out, (end.y * self.unit).into());
        }
        // Only a particle that has waited is ever drawn at age 0.
        if let Some((first, waited)) = control.map(Control::first).filter(|&y| shows(y)).zip(self.waited) {
            out = until("life", waited.clone() * JUST_APPEARED, (first * self.unit).into(), out);
        }
        drawn(channel.initial) * self.unit + out
    }

    fn value(&self, channel: &Channel, page: &mut Page) -> Expr {
        let range = channel.value.unwrap_or(Range::exactly(self.default));
        let is_plain = *channel == Channel { value: channel.value, ..Channel::default() };
        let first = match (self.most, range.single()) {
            (Some(most), Some(value)) => value.clamp(0.0, most).into(),
            (Some(most), None) if !is_plain && (range.low < 0.0 || range.high > most) => {
                call("clamp", [drawn(Some(range)), 0.0.into(), most.into()])
            }
            _ => drawn(Some(range)),
        };
        // What is seen gains a `delta` when the particle is made, before its first frame.
        let head_start = self.waited.map_or(Expr::Number(0.0), |waited| waited.clone() + 1.0);
        let delta = drawn(channel.delta) * self.unit;
        if delta.constant().is_some() || head_start.is_zero() {
            return first * self.unit + delta.clone() * head_start + delta * PER_SECOND * name("life");
        }
        let rate = page.define(&format!("{}_rate", self.name), delta * PER_SECOND);
        first * self.unit + rate * (name("life") + head_start / PER_SECOND)
    }
}
