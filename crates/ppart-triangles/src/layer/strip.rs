//! Bands that follow a row of points: ribbons, and the pieces that trails are made of too.

use glam::{Vec2, Vec3A};

use super::{
    Layer, SMOKE_WRAP,
    pass::{Corner, Pass},
    quad::TWO_BY_TWO,
};
use crate::color::Ink;

/// The triangles between two rows of three corners.
const TWO_BY_THREE: [u32; 12] = [0, 1, 3, 3, 1, 4, 1, 2, 4, 4, 2, 5];

/// One of the points that a band follows.
#[derive(Clone, Copy)]
pub(super) struct Joint {
    pub position: Vec3A,
    /// The step from the point before, and the step to the next. Each is zero at an end.
    pub steps: [Vec3A; 2],
    /// The band's normal here.
    pub normal: Vec3A,
    /// Half the band's width, in the world.
    pub half_width: f32,
    /// How many times wider it may be at a corner, so that it keeps its width on either side.
    pub widest_mitre: f32,
    /// Where it is in the image, from left to right.
    pub u: f32,
    pub ink: Ink,
}

/// The corners across a band at one joint: one at each side, and one in the middle.
pub(super) type Rung = [Corner; 3];

impl Layer<'_> {
    /// A point that is clear or has no width still shapes the ribbon, and one that is clipped away is clear.
    pub(super) fn ribbon(&self, pass: &mut Pass<'_>) {
        let (frame, look) = (&self.frame, self.frame.style.look);
        let along = |index: usize| frame.channels.along.get(index).copied().unwrap_or(0.0);
        let is_joined = |index: usize| (1..frame.instances.len()).contains(&index) && along(index) > 0.0;
        let step_to = |index| {
            if is_joined(index) { self.position(index) - self.position(index - 1) } else { Vec3A::ZERO }
        };
        let mut before = None;
        for (index, instance) in frame.instances.iter().enumerate() {
            if pass.is_full() {
                return;
            }
            let position = self.position(index);
            let joint = Joint {
                position,
                steps: [step_to(index), step_to(index + 1)],
                normal: if look.extras.axes > 0 {
                    frame.extras(index).axes[0].into()
                } else {
                    self.facing_at(position)
                },
                half_width: instance.width.abs() / 2.0 * self.unit_at(position),
                widest_mitre: 2.0,
                // The middle column of a shape's image has its profile from side to side.
                u: if pass.is_plain() { 0.5 } else { along(index) },
                ink: self.ink(index).faded(if self.is_clipped_away(instance) { 0.0 } else { 1.0 }),
            };
            let rung = self.rung(pass, joint, look.lit);
            if let Some(before) = before.replace(rung).filter(|_| is_joined(index)) {
                band(pass, index - 1, [&before, &rung], look.lit);
            }
        }
    }

    /// With `is_round`, it is lit as a tube.
    #[inline(always)]
    pub(super) fn rung(&self, pass: &Pass<'_>, joint: Joint, is_round: bool) -> Rung {
        let side_of = |step: Vec3A| joint.normal.cross(step).normalize_or_zero();
        let (before, after) = (side_of(joint.steps[0]), side_of(joint.steps[1]));
        let across = (before + after).normalize_or(after);
        let mitre = across / across.dot(before).max(across.dot(after)).max(joint.widest_mitre.recip());
        let half_width = joint.half_width.max(pass.thinnest() * self.camera.pixel_at(joint.position));
        let ink = if half_width > 0.0 { joint.ink.faded(joint.half_width / half_width) } else { joint.ink };
        let unlit = pass.color(ink);
        let corner = |side: f32| {
            let position = joint.position + mitre * (side * half_width);
            let color = if is_round {
                let normal = (across * side).normalize_or(self.front(position, joint.normal));
                pass.color(ink.lit(&self.camera.lighting, position, normal, SMOKE_WRAP))
            } else {
                unlit
            };
            Corner::new(position, Vec2::new(joint.u, 0.5 + side / 2.0), color)
        };
        [corner(-1.0), corner(0.0), corner(1.0)]
    }
}

/// Writes the band between two rungs, with the cell of the instance at `index`. It uses their middle corners only if `is_split`.
#[inline]
pub(super) fn band(pass: &mut Pass<'_>, index: usize, rungs: [&Rung; 2], is_split: bool) {
    if rungs.iter().all(|rung| rung[1].color.w == 0.0) {
        return;
    }
    let corner = |rung: usize, place: usize| Corner { onward: rung as f32, ..rungs[rung][place] };
    if is_split {
        pass.piece(index, 6, &TWO_BY_THREE, |place| corner(place / 3, place % 3));
    } else {
        pass.piece(index, 4, &TWO_BY_TWO, |place| corner(place / 2, place % 2 * 2));
    }
}
