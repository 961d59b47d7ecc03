//! Areas that a particle is born in or flies to, as offsets.

use super::{Coordinate, Place};
use crate::{
    json::{Fields, Node},
    remark::Result,
};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Zone {
    Circle {
        radius: f64,
    },
    /// Like an ellipse, it hangs from its top left.
    Rectangle {
        size: [f64; 2],
    },
    Ellipse {
        size: [f64; 2],
    },
    Line {
        ends: [[f64; 2]; 2],
    },
    Point {
        offset: [f64; 2],
    },
}

type Reader = fn(&mut Fields<'_>) -> Result<Zone>;

impl Zone {
    pub(super) fn read(node: &Node<'_>) -> Result<Self> {
        let readers: [(&str, Reader); 5] = [
            ("circle", |fields| Ok(Self::Circle { radius: fields.required("radius", |r| r.at_least(0.0))? })),
            ("rectangle", |fields| Ok(Self::Rectangle { size: size(fields)? })),
            ("ellipse", |fields| Ok(Self::Ellipse { size: size(fields)? })),
            ("line", |fields| fields.required("points", Self::line)),
            ("point", |fields| fields.required("points", Self::point)),
        ];
        node.fields(|fields| fields.required("type", |kind| kind.word(&readers))?(fields))
    }

    fn line(points: &Node<'_>) -> Result<Self> {
        let end = |point: &Node<'_>| {
            point.fields(|fields| {
                fields.pass_over(&["shift_x", "shift_y"], "the engine ignores this on a line");
                offset(fields, point)
            })
        };
        let [from, to] = first(points)?;
        Ok(Self::Line { ends: [end(&from)?, end(&to)?] })
    }

    fn point(points: &Node<'_>) -> Result<Self> {
        points.warn("the engine crashes on a point zone; here it is an offset");
        let [point] = first(points)?;
        Ok(Self::Point { offset: point.fields(|fields| offset(fields, &point))? })
    }
}

fn size(fields: &mut Fields<'_>) -> Result<[f64; 2]> {
    Ok([fields.required("width", Node::number)?, fields.required("height", Node::number)?])
}

fn first<'a, const N: usize>(points: &Node<'a>) -> Result<[Node<'a>; N]> {
    let mut items = points.list(usize::MAX)?;
    items
        .drain(N.min(items.len())..)
        .for_each(|more| more.warn("the engine ignores this point, so it is left out"));
    items.try_into().map_err(|_| points.at.error(format!("this zone needs {N} of these")))
}

fn offset(fields: &mut Fields<'_>, point: &Node<'_>) -> Result<[f64; 2]> {
    let place = Place::whole(fields, point)?;
    if place.from.iter().flatten().any(|from| *from != Coordinate::Screen) {
        point.warn("anchors do not work in the engine's zones, whose points are offsets; here the anchor counts as 0");
    }
    Ok(place.offset)
}
