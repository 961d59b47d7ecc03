//! Which particles of an editable emitter look different from the frame before.

use ppart_asset::Bounds;

use crate::frame::{Frame, Handle, Instance, Style};

/// A particle that looks different from the frame before.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Change {
    /// Which particle.
    pub handle: Handle,
    /// What it covered in the frame before, unless it is new.
    pub before: Option<Bounds>,
    /// What it covers now, unless it is gone.
    pub after: Option<Bounds>,
}

/// One particle as it was drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Drawn {
    id: u64,
    instance: Instance,
    mirrored: bool,
    /// The box around its position and its trail's points, if it has a trail.
    trail: Option<Bounds>,
}

/// What was drawn in the last frame and in the one before, each sorted by id.
#[derive(Clone, Debug, Default)]
pub(super) struct History {
    now: Vec<Drawn>,
    before: Vec<Drawn>,
}

impl History {
    /// Notes a new frame, given the id of each of its instances.
    pub fn record(&mut self, frame: Frame<'_>, ids: impl Iterator<Item = u64>) {
        std::mem::swap(&mut self.now, &mut self.before);
        self.now.clear();
        self.now.extend(ids.zip(frame.instances).enumerate().map(|(row, (id, &instance))| Drawn {
            id,
            instance,
            mirrored: frame.style.mirrored,
            trail: frame.trail_bounds(row),
        }));
        self.now.sort_unstable_by_key(|drawn| drawn.id);
    }

    pub fn changes<'a>(&'a self, style: Style<'a>, world_per_pixel: f32) -> impl Iterator<Item = Change> {
        let find = |among: &[Drawn], id| {
            among.binary_search_by_key(&id, |drawn| drawn.id).ok().map(|index| among[index])
        };
        let cover = move |drawn: Drawn| {
            Style { mirrored: drawn.mirrored, ..style }.cover(&drawn.instance, drawn.trail, world_per_pixel)
        };
        let drawn = self.now.iter().map(move |&after| (after.id, find(&self.before, after.id), Some(after)));
        let gone = self.before.iter().filter(move |before| find(&self.now, before.id).is_none());
        drawn
            .chain(gone.map(|&before| (before.id, Some(before), None)))
            .filter(|(_, before, after)| before != after)
            .map(move |(id, before, after)| Change {
                handle: Handle::from_id(id),
                before: before.map(cover),
                after: after.map(cover),
            })
    }
}
