//! Numbers that are drawn at random, and that change over a particle's life.

use crate::{
    json::{Fields, Kind, Node},
    remark::Result,
};

/// The most points in a `control`. Each can add a level to a nest of conditions.
pub(super) const MAX_POINTS: usize = 100;

/// A number that is drawn once for each particle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Range {
    pub low: f64,
    pub high: f64,
}

impl Range {
    pub fn exactly(number: f64) -> Self {
        Self { low: number, high: number }
    }

    pub fn between(from: f64, to: f64) -> Self {
        Self { low: from.min(to), high: from.max(to) }
    }

    pub fn single(self) -> Option<f64> {
        (self.low == self.high).then_some(self.low)
    }

    pub(super) fn read(node: &Node<'_>) -> Result<Self> {
        let wrong = || node.expected("a number, or an object with `min` and `max`");
        match node.kind() {
            Kind::Number => node.number().map(Self::exactly),
            Kind::Object => node.fields(|fields| Self::among(fields)?.ok_or_else(wrong)),
            _ => Err(wrong()),
        }
    }

    fn among(fields: &mut Fields<'_>) -> Result<Option<Self>> {
        match (fields.optional("min", Node::number)?, fields.optional("max", Node::number)?) {
            (Some(min), Some(max)) => Ok(Some(Self::between(min, max))),
            (None, None) => Ok(None),
            _ => Err(fields.at.error("a range needs both `min` and `max`")),
        }
    }
}

/// `initial + value * control(t)`, where `value` gains `delta` in each frame. A part that is not written is `None`.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Channel {
    pub initial: Option<Range>,
    pub value: Option<Range>,
    pub delta: Option<Range>,
    pub control: Option<Control>,
}

impl Channel {
    pub(super) fn read(node: &Node<'_>) -> Result<Self> {
        match node.kind() {
            Kind::Number => Ok(Self { value: Some(Range::read(node)?), ..Self::default() }),
            Kind::Object => node.fields(Self::among),
            _ => Err(node.expected("a number or an object")),
        }
    }

    pub(super) fn among(fields: &mut Fields<'_>) -> Result<Self> {
        let range = Range::among(fields)?;
        if range.is_some() {
            fields.pass_over(&["value"], "`min` and `max` take its place");
        }
        Ok(Self {
            value: range.or(fields.optional("value", Range::read)?),
            initial: fields.optional("initial", Range::read)?,
            delta: fields.optional("delta", Range::read)?,
            control: fields.optional("control", |control| Control::read(control, false))?,
        })
    }
}

/// A factor that follows the particle's age.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Control {
    /// The engine's `linear`.
    Falling,
    /// Its `reverse`.
    Rising,
    Yoyo,
    /// At least one, and none before the one before it.
    Points(Vec<Point>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Point {
    pub x: f64,
    pub y: f64,
    /// Whether the particle aims at its target afresh in each frame, from here to the next point.
    pub aims: bool,
    /// The time that it aims to arrive in, from here on.
    pub duration: Option<f64>,
}

impl Control {
    pub(super) fn keyword(node: &Node<'_>) -> Result<Self> {
        let keywords = [("linear", &Self::Falling), ("reverse", &Self::Rising), ("yoyo", &Self::Yoyo)];
        node.word(&keywords).cloned()
    }

    pub(super) fn read(node: &Node<'_>, may_aim: bool) -> Result<Self> {
        if node.kind() == Kind::Text {
            return Self::keyword(node);
        }
        let mut points: Vec<Point> = Vec::new();
        for item in node.list(MAX_POINTS)? {
            let point = item.fields(|fields| Point::among(fields, may_aim))?;
            match points.last() {
                Some(last) if point.x < last.x => {
                    return Err(item.at.error("this point's `x` is below the one before; put them in order"));
                }
                None if point.x > 0.0 => item.warn(
                    "the engine crashes on a list that starts after 0; here the first point holds until then",
                ),
                _ => {}
            }
            points.push(point);
        }
        if points.is_empty() {
            Err(node.at.error("this needs at least one point"))
        } else {
            Ok(Self::Points(points))
        }
    }

    pub fn points(&self) -> &[Point] {
        if let Self::Points(points) = self { points } else { &[] }
    }

    /// The factor at birth.
    pub fn first(&self) -> f64 {
        self.points().first().map_or(f64::from(*self == Self::Falling), |point| point.y)
    }

    /// The last point, if a particle outlives it. From there on the engine gives its `y` alone, without the `value`.
    pub fn early_end(&self) -> Option<Point> {
        self.points().last().copied().filter(|last| last.x < 1.0)
    }
}

impl Point {
    fn among(fields: &mut Fields<'_>, may_aim: bool) -> Result<Self> {
        let (x, y) = (fields.required("x", Node::number)?, fields.required("y", Node::number)?);
        let aims = may_aim && fields.flag("refresh_target")?.is_some();
        if !aims {
            fields.pass_over(&["duration"], "the engine reads this only beside a target's `refresh_target`");
        }
        Ok(Self { x, y, aims, duration: fields.optional("duration", read_duration)?.flatten() })
    }
}

/// A time to arrive in. The engine takes 0 for none.
pub(super) fn read_duration(node: &Node<'_>) -> Result<Option<f64>> {
    if node.number()? == 0.0 { Ok(None) } else { node.at_least(1.0).map(Some) }
}
