//! What is drawn, and where each sprite lies around its particle.

use ppart::{
    Align, Dimension, Emitter, Instance, Look, RenderMode,
    glam::{DVec2, Vec2, Vec3},
};

use crate::{
    camera::View,
    geometry::{Bounds, Quad},
};

/// One emitter's frame.
#[derive(Clone, Copy, Debug)]
pub struct Layer<'a> {
    /// How to draw it.
    pub look: &'a Look,
    /// The emitter's dimension.
    pub dimension: Dimension,
    /// In draw order. A negative width or height flips the sprite about its anchor. An instance that holds a
    /// number that is not finite is left out.
    pub instances: &'a [Instance],
    /// One for each instance when the look aligns to velocity in 3D, and otherwise empty. The sprite's top points
    /// along the projected velocity, and the instance's rotation adds to that.
    pub velocities: &'a [[f32; 3]],
    /// The same number of world points for each instance, or none: where it was, from lately to longest ago.
    pub trails: &'a [[f32; 3]],
    /// The least and greatest corner of a box in the world. In 2D, drawing is cut off at its x and y. In 3D,
    /// particles whose position is outside it are left out, with their trails.
    pub clip: Option<[[f32; 3]; 2]>,
    /// Whether to flip the sprites and their anchor left to right. Positions and rotations are drawn as given.
    pub mirrored: bool,
    /// Whether each particle is a single pixel, without texture, core or trail.
    pub points: bool,
}

impl<'a> Layer<'a> {
    /// Plain sprites: no velocities, trails or clip, and not mirrored.
    pub fn new(look: &'a Look, dimension: Dimension, instances: &'a [Instance]) -> Self {
        Self {
            look,
            dimension,
            instances,
            velocities: &[],
            trails: &[],
            clip: None,
            mirrored: false,
            points: false,
        }
    }

    /// An emitter's last frame, as its settings say to draw it.
    pub fn of(emitter: &'a Emitter) -> Self {
        let (settings, dimension) = (emitter.settings(), emitter.profile().dimension());
        Self {
            velocities: emitter.velocities(),
            trails: emitter.trails(),
            clip: settings
                .bounds
                .filter(|_| settings.clip)
                .map(|bounds| [bounds.min.into(), bounds.max.into()]),
            mirrored: emitter.is_mirrored(),
            points: dimension == Dimension::Three && settings.render_mode == RenderMode::Point,
            ..Self::new(emitter.look(), dimension, emitter.instances())
        }
    }

    /// The instances that may show, with their indices.
    pub(crate) fn shown(&self) -> impl Iterator<Item = (usize, &Instance)> + Clone {
        self.instances.iter().enumerate().filter(|(_, instance)| {
            let has_area = self.points || (instance.width != 0.0 && instance.height != 0.0);
            let position = Vec3::from(instance.position);
            let is_finite = position.is_finite()
                && Vec3::new(instance.width, instance.height, instance.rotation).is_finite();
            has_area && instance.color[3] > 0 && is_finite && !self.leaves_out(position)
        })
    }

    fn leaves_out(&self, position: Vec3) -> bool {
        self.dimension == Dimension::Three
            && self
                .clip
                .is_some_and(|[min, max]| (position.cmplt(min.into()) | position.cmpgt(max.into())).any())
    }

    /// The flattened rectangle at which a 2D layer's drawing is cut off.
    pub(crate) fn scissor(&self) -> Option<Bounds> {
        let [min, max] = self.clip.filter(|_| self.dimension == Dimension::Two)?;
        // Not through the view's matrix, which would make NaN of an infinite side.
        Some(Bounds {
            min: Vec2::new(min[0], -max[1]).as_dvec2(),
            max: Vec2::new(max[0], -min[1]).as_dvec2(),
        })
    }

    /// Where an instance has been.
    pub(crate) fn trail(&self, index: usize) -> impl Iterator<Item = Vec3> {
        let each = if self.points { 0 } else { self.trails.len() / self.instances.len() };
        self.trails[index * each..][..each]
            .iter()
            .map(|&point| Vec3::from(point))
            .filter(|point| point.is_finite())
    }

    /// An instance's width and height, each negative if the sprite is flipped that way.
    pub(crate) fn signed_size(&self, index: usize) -> DVec2 {
        let Instance { width, height, .. } = self.instances[index];
        Vec2::new(if self.mirrored { -width } else { width }, height).as_dvec2()
    }

    /// An instance's sprite, relative to its position, in the look's size unit and with y pointing down.
    pub(crate) fn quad(&self, index: usize, view: &View) -> Quad {
        let turn = DVec2::from_angle(-f64::from(self.instances[index].rotation));
        let axis = self.heading(index, view).map_or(turn, |top| top.perp().rotate(turn));
        let size = self.signed_size(index);
        let [anchor_x, anchor_y] = self.look.anchor.map(f64::from);
        let center = axis.rotate(DVec2::new(0.5 - anchor_x, anchor_y - 0.5) * size);
        Quad { center, axis, half_size: size.abs() / 2.0 }
    }

    fn heading(&self, index: usize, view: &View) -> Option<DVec2> {
        let aligned = self.look.align == Align::Velocity && self.dimension == Dimension::Three;
        view.flatten(*self.velocities.get(index).filter(|_| aligned)?).try_normalize()
    }
}
