//! How a particle moves.

use super::{
    Channel, Control, Place, Range, Shelf, Zone,
    value::{MAX_POINTS, read_duration},
};
use crate::{
    json::{Fields, Kind, Node},
    remark::{Located, Result},
};

#[derive(Debug)]
pub(crate) struct Flight {
    /// What `velocity` gives both axes. With an `arc`, its `value` is the speed.
    pub shared: Channel,
    /// Degrees clockwise from straight up.
    pub arc: Option<Range>,
    /// `vx` and `vy`. Each part that they have replaces the shared one.
    pub own: [Channel; 2],
    pub acceleration: [Channel; 2],
    pub target: Option<Target>,
    /// The part of its life at which the target takes over from the velocity. Without it, the target sets the velocity.
    pub handover: Option<Located<f64>>,
}

#[derive(Debug)]
pub(crate) struct Target {
    pub place: Place,
    pub zone: Option<Located<Zone>>,
    pub duration: Option<f64>,
    pub control: Option<Control>,
    /// 2 with a `speed` curve, whose mean is a half.
    pub haste: f64,
}

/// The `transform_key` of the velocity or the target.
type TransformKey = Option<Located<String>>;

#[derive(Default)]
struct Velocity {
    channel: Channel,
    arc: Option<Range>,
    key: TransformKey,
}

impl Flight {
    pub(super) fn among(
        fields: &mut Fields<'_>,
        node: &Node<'_>,
        zones: &mut Shelf<'_, Zone>,
    ) -> Result<Self> {
        let velocity = fields.optional("velocity", Velocity::read)?;
        let (target, target_key) = fields.optional("target", |target| Target::read(target, zones))?.unzip();
        if target.is_some() && velocity.is_none() {
            fields.pass_over(&["vx", "vy"], "`target` takes its place");
        }
        let Velocity { channel: shared, arc, key } = velocity.unwrap_or_default();
        let keys = [key, target_key.flatten()];
        let handover = fields.optional("transform_control", |list| read_handover(list, &keys))?;
        for key in keys.iter().flatten().filter(|_| handover.is_none()) {
            node.log
                .warn(&key.at, "there is no `transform_control` to choose this transform, so it is left out");
        }
        let mut channel = |key| fields.optional(key, Channel::read).map(Option::unwrap_or_default);
        let (own, acceleration) = ([channel("vx")?, channel("vy")?], [channel("ax")?, channel("ay")?]);
        Ok(Self { shared, arc, own, acceleration, target, handover: handover.flatten() })
    }
}

impl Velocity {
    fn read(node: &Node<'_>) -> Result<Self> {
        if node.kind() != Kind::Object {
            return Ok(Self { channel: Channel::read(node)?, ..Self::default() });
        }
        node.fields(|fields| {
            let arc = fields.optional("radial", |radial| {
                radial.fields(|ends| {
                    Ok(Range::between(
                        ends.required("arcStart", Node::number)?,
                        ends.required("arcEnd", Node::number)?,
                    ))
                })
            })?;
            if arc.is_some() {
                fields
                    .pass_over(&["value", "min", "max"], "a radial velocity takes its speed from `initial`");
            }
            let mut channel = Channel::among(fields)?;
            if arc.is_some() {
                channel.value = channel.initial.take();
            }
            if channel.control.as_ref().is_some_and(|control| control.points().is_empty()) {
                node.warn(
                    "the engine crashes on a keyword `control` here; it is read as it would be on `vx`",
                );
            }
            Ok(Self { channel, arc, key: transform_key(fields)? })
        })
    }
}

impl Target {
    fn read(node: &Node<'_>, zones: &mut Shelf<'_, Zone>) -> Result<(Self, TransformKey)> {
        node.fields(|fields| {
            let speed = fields.optional("speed", Control::keyword)?;
            if speed.is_some() {
                fields.pass_over(&["control"], "`speed` takes its place");
            }
            let target = Self {
                place: Place::whole(fields, node)?,
                zone: fields.optional("zone_key", |key| Ok(key.located(zones.get(key, Zone::read)?)))?,
                duration: fields.optional("duration", read_duration)?.flatten(),
                haste: if speed.is_some() { 2.0 } else { 1.0 },
                control: speed.or(fields.optional("control", |control| Control::read(control, true))?),
            };
            Ok((target, transform_key(fields)?))
        })
    }
}

fn transform_key(fields: &mut Fields<'_>) -> Result<TransformKey> {
    fields.optional("transform_key", |key| Ok(key.located(key.text()?)))
}

/// One item of a `transform_control`.
struct Switch {
    x: f64,
    shown: Vec<String>,
    copies: Vec<[String; 2]>,
}

impl Switch {
    fn among(fields: &mut Fields<'_>) -> Result<Self> {
        let copy = |copy: &Node<'_>| {
            copy.fields(|ends| Ok([ends.required("from", Node::text)?, ends.required("to", Node::text)?]))
        };
        Ok(Self {
            x: fields.required("x", Node::number)?,
            shown: fields
                .required("transforms", |list| list.list(MAX_POINTS)?.iter().map(Node::text).collect())?,
            copies: fields
                .optional("copy", |list| list.list(MAX_POINTS)?.iter().map(copy).collect())?
                .unwrap_or_default(),
        })
    }
}

/// A particle here has one position, so the only switch that it can make is from flying out to homing in.
fn read_handover(list: &Node<'_>, keys: &[TransformKey; 2]) -> Result<Option<Located<f64>>> {
    let switches: Vec<Switch> =
        list.list(MAX_POINTS)?.iter().map(|item| item.fields(Switch::among)).collect::<Result<_>>()?;
    if let ([first, second], [Some(out), Some(back)]) = (&switches[..], keys)
        && out.value != back.value
        && first.shown == [out.value.as_str()]
        && second.shown == [back.value.as_str()]
    {
        if !second.copies.iter().any(|[from, to]| *from == out.value && *to == back.value) {
            list.warn("without a `copy`, the engine's particle jumps at the switch; here it goes on from where it is");
        }
        return Ok(Some(list.located(second.x.clamp(0.0, 1.0))));
    }
    list.warn("only one switch, from the velocity's transform to the target's, can be imported; so this is left out");
    Ok(None)
}
