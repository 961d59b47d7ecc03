//! Which particles of an editable emitter look different from the frame before.

use std::hash::{DefaultHasher, Hash, Hasher};

use glam::Vec3;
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
    axes: [Vec3; 3],
    /// A hash of its extras, and of its place along any ribbon.
    extras: u64,
    /// The box around its position and its trail's points, or in a ribbon its neighbours.
    trail: Option<Bounds>,
    /// Its width, or the most that a ribbon can be across at it and its neighbours.
    widest: f32,
}

impl Drawn {
    fn new(frame: &Frame<'_>, row: usize, id: u64) -> Self {
        let (instance, stride, mut hasher) =
            (frame.instances[row], frame.style.look.extras.stride(), DefaultHasher::new());
        let (extras, along) =
            (&frame.channels.extras[row * stride..][..stride], frame.channels.along.get(row));
        extras.iter().chain(along).for_each(|number| number.to_bits().hash(&mut hasher));
        let (mirrored, axes, trail) = (frame.style.mirrored, frame.extras(row).axes, frame.trail_bounds(row));
        let mut drawn =
            Self { id, instance, mirrored, axes, extras: hasher.finish(), trail, widest: instance.width };
        if along.is_some() {
            let is_joined = |row: usize| usize::from(frame.channels.along.get(row) > Some(&0.0));
            let points = frame.instances[row - is_joined(row)..=row + is_joined(row + 1)].iter();
            drawn.trail = points
                .clone()
                .map(|point| Bounds::new(point.position.into(), point.position.into()))
                .reduce(Bounds::union);
            drawn.widest = 2.0 * points.map(|point| point.width.abs()).fold(0.0, f32::max);
        }
        drawn
    }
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
        self.now.extend(ids.zip(0..frame.instances.len()).map(|(id, row)| Drawn::new(&frame, row, id)));
        self.now.sort_unstable_by_key(|drawn| drawn.id);
    }

    pub fn changes<'a>(&'a self, style: Style<'a>, world_per_pixel: f32) -> impl Iterator<Item = Change> {
        let find = |among: &[Drawn], id| {
            among.binary_search_by_key(&id, |drawn| drawn.id).ok().map(|index| among[index])
        };
        let cover = move |drawn: Drawn| {
            let instance = Instance { width: drawn.widest, ..drawn.instance };
            Style { mirrored: drawn.mirrored, ..style }.cover(
                &instance,
                drawn.axes,
                drawn.trail,
                world_per_pixel,
            )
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
