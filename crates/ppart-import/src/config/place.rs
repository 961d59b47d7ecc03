//! Points on the screen, which may be measured from an anchor.

use crate::{
    Anchor,
    json::{Fields, Kind, Node},
    remark::{At, Result},
};

#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub at: At,
    /// The x and the y. One that is not written is `None`.
    pub from: [Option<Coordinate>; 2],
    /// The numbers and the shifts together.
    pub offset: [f64; 2],
    /// Whether it follows its anchors as they move.
    pub is_dynamic: bool,
}

/// What one axis is measured from.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Coordinate {
    Screen,
    Anchor(Anchor),
    /// A number that one of the game's events works out.
    Event(At),
}

impl Place {
    pub(super) fn among(fields: &mut Fields<'_>) -> Result<Self> {
        let (mut from, mut offset) = ([None, None], [0.0; 2]);
        for (axis, (key, shift)) in [("x", "shift_x"), ("y", "shift_y")].into_iter().enumerate() {
            let (coordinate, number) = fields.optional(key, Coordinate::read)?.unzip();
            (from[axis], offset[axis]) = (coordinate, number.unwrap_or(0.0) + fields.number_or(shift, 0.0)?);
        }
        let is_dynamic = fields.optional("dynamic_pos", |node| {
            if node.bool()? {
                node.warn("the game must set the anchors' params in each frame, and then all that reads them follows");
            }
            node.bool()
        })?;
        Ok(Self { at: fields.at.clone(), from, offset, is_dynamic: is_dynamic.unwrap_or(false) })
    }

    /// For a place that should have both an x and a y.
    pub(super) fn whole(fields: &mut Fields<'_>, node: &Node<'_>) -> Result<Self> {
        let place = Self::among(fields)?;
        for (key, _) in ["x", "y"].iter().zip(&place.from).filter(|(_, from)| from.is_none()) {
            node.warn(format!("`{key}` is missing, so it is 0"));
        }
        Ok(place)
    }
}

impl Coordinate {
    fn read(node: &Node<'_>) -> Result<(Self, f64)> {
        match node.kind() {
            Kind::Text => {
                let anchor = node.word(&Anchor::ALL.map(|anchor| (anchor.name(), anchor)))?;
                Ok((Self::Anchor(anchor), 0.0))
            }
            Kind::Object => Ok((Self::Event(node.at.clone()), 0.0)),
            _ => Ok((Self::Screen, node.number()?)),
        }
    }
}
