//! The game's own world, which `collide = world` bounces particles off.

use std::cell::RefCell;

use glam::Vec3;

/// The straight way that one particle is about to take, in world space. Its ends are finite, and are never the same.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Segment {
    /// Where it starts.
    pub from: Vec3,
    /// Where it would end.
    pub to: Vec3,
}

/// The first surface that a [`Segment`] meets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// Where, in world space.
    pub position: Vec3,
    /// The surface's normal. It may have any length, and point to either side. A hit whose normal is zero or not finite is passed over.
    pub normal: Vec3,
    /// The game's own name for the surface, which [`Event::surface`](crate::Event::surface) hands back.
    pub id: u64,
}

/// What a game lends to an effect that has `collide = world`. A closure with the arguments of [`cast`](Self::cast) is one.
pub trait WorldQuery {
    /// Sets `hits[i]` for each of `segments` that meets something. All are `None` to begin with.
    ///
    /// Each tick makes one call for all an emitter's particles. Smaller ones follow for the rest of the way of those that have bounced,
    /// and for newborns.
    fn cast(&mut self, segments: &[Segment], hits: &mut [Option<Hit>]);
}

impl<F: FnMut(&[Segment], &mut [Option<Hit>])> WorldQuery for F {
    fn cast(&mut self, segments: &[Segment], hits: &mut [Option<Hit>]) {
        self(segments, hits);
    }
}

/// A query for the length of one call, which all the emitters of an effect take turns with.
pub(crate) type World<'a> = Option<&'a dyn Fn(&[Segment], &mut [Option<Hit>])>;

/// Runs `work` with the game's query, or else with the floor of a preview if it `has_floor`.
#[inline]
pub(crate) fn lend<R>(
    query: Option<&mut (dyn WorldQuery + '_)>,
    has_floor: bool,
    work: impl FnOnce(World<'_>) -> R,
) -> R {
    let query = query.map(RefCell::new);
    let cast = query.as_ref().map(|query| {
        |segments: &[Segment], hits: &mut [Option<Hit>]| query.borrow_mut().cast(segments, hits)
    });
    work(match &cast {
        Some(cast) => Some(cast),
        None => preview(has_floor),
    })
}

/// The world where no query is lent.
pub(crate) fn preview(has_floor: bool) -> World<'static> {
    if has_floor { Some(&floor) } else { None }
}

/// The plane at y = 0, from above.
fn floor(segments: &[Segment], hits: &mut [Option<Hit>]) {
    for (&Segment { from, to }, hit) in
        segments.iter().zip(hits).filter(|(segment, _)| segment.from.y >= 0.0 && segment.to.y < 0.0)
    {
        *hit = Some(Hit {
            position: from.lerp(to, from.y / (from.y - to.y)).with_y(0.0),
            normal: Vec3::Y,
            id: 0,
        });
    }
}
