//! Where each of a frame's sprites lies around its particle.

use std::ops::Deref;

use ppart::{
    Align, Dimension, Frame, Instance,
    glam::{DMat3, DVec2, DVec3, Vec2, Vec3},
};

use crate::{
    camera::View,
    geometry::{Bounds, Quad},
};

/// One emitter's frame, with the geometry that painting and framing need of it.
///
/// The frame may have been put together by hand, so a number that is not finite, or a channel that is too short, is
/// passed over.
#[derive(Clone, Copy, Debug)]
pub struct Layer<'a>(pub Frame<'a>);

impl<'a> Deref for Layer<'a> {
    type Target = Frame<'a>;

    fn deref(&self) -> &Frame<'a> {
        &self.0
    }
}

impl Layer<'_> {
    /// The instances that may show, with their indices.
    pub(crate) fn shown(&self) -> impl Iterator<Item = (usize, &Instance)> + Clone {
        self.instances.iter().enumerate().filter(|(_, instance)| {
            let has_area = self.style.points
                || self.style.look.mesh.is_some()
                || (instance.width != 0.0 && instance.height != 0.0);
            let position = Vec3::from(instance.position);
            let is_finite = position.is_finite()
                && Vec3::new(instance.width, instance.height, instance.rotation).is_finite();
            has_area && instance.color[3] > 0 && is_finite && !self.leaves_out(position)
        })
    }

    pub(crate) fn leaves_out(&self, position: Vec3) -> bool {
        let clip = self.style.clip.filter(|_| self.style.dimension == Dimension::Three);
        clip.is_some_and(|clip| (position.cmplt(clip.min) | position.cmpgt(clip.max)).any())
    }

    /// The flattened rectangle at which a 2D layer's drawing is cut off.
    pub(crate) fn scissor(&self) -> Option<Bounds> {
        let ppart::Bounds { min, max } =
            self.style.clip.filter(|_| self.style.dimension == Dimension::Two)?;
        // Not through the view's matrix, which would make NaN of an infinite side.
        Some(Bounds { min: Vec2::new(min.x, -max.y).as_dvec2(), max: Vec2::new(max.x, -min.y).as_dvec2() })
    }

    /// Where an instance has been.
    pub(crate) fn trail(&self, index: usize) -> impl Iterator<Item = Vec3> {
        let points = if self.style.points { &[] } else { self.0.trail(index) };
        points.iter().map(|&point| Vec3::from(point)).filter(|point| point.is_finite())
    }

    /// An instance's width and height, each negative if the sprite is flipped that way.
    pub(crate) fn signed_size(&self, index: usize) -> DVec2 {
        self.style.signed_size(&self.instances[index]).as_dvec2()
    }

    /// Whether an instance is a point of a ribbon that is joined to the one before it.
    pub(crate) fn is_joined(&self, index: usize) -> bool {
        (1..self.instances.len()).contains(&index)
            && self.channels.along.get(index).is_some_and(|&along| along > 0.0)
    }

    /// Whether its quads or meshes lie in the world, and do not simply face the camera.
    pub(crate) fn has_axes(&self) -> bool {
        self.style.look.is_oriented() || self.style.look.align == Align::Upright
    }

    /// How such an instance lies, in the look's size unit.
    pub(crate) fn axes(&self, index: usize, view: &View) -> DMat3 {
        if self.style.look.is_oriented() {
            return DMat3::from_cols_array_2d(&self.extras(index).axes.map(|axis| axis.as_dvec3().into()));
        }
        let upright = DMat3::from_cols(view.unflatten(DVec2::X).as_dvec3(), DVec3::Y, DVec3::ZERO);
        upright
            * DMat3::from_rotation_z(self.instances[index].rotation.into())
            * DMat3::from_diagonal(self.signed_size(index).extend(0.0))
    }

    /// An instance's sprite, relative to its position, in the look's size unit and with y pointing down.
    pub(crate) fn quad(&self, index: usize, view: &View) -> Quad {
        let turn = DVec2::from_angle(-f64::from(self.instances[index].rotation));
        let axis = self.heading(index, view).map_or(turn, |top| top.perp().rotate(turn));
        let size = self.signed_size(index);
        let [anchor_x, anchor_y] = self.style.look.anchor.map(f64::from);
        let center = axis.rotate(DVec2::new(0.5 - anchor_x, anchor_y - 0.5) * size);
        Quad { center, axis, half_size: size.abs() / 2.0 }
    }

    fn heading(&self, index: usize, view: &View) -> Option<DVec2> {
        view.flatten(*self.channels.velocities.get(index).filter(|_| self.style.has_velocity)?)
            .try_normalize()
    }
}
