//! A node's position, rotation and scale.

use std::array;

use ppart_asset::{
    Dimension, Stretch,
    quaternion::{self, UPRIGHT},
};
use ppart_ir::{Builder, Value};
use ppart_syntax::{Code, NodeKey};

use super::{
    Reader,
    sweep::Limit,
    turn::{Quaternion, Turn},
    values::Field,
};
use crate::{library::normalize, lower::algebra::Vector};

/// A quaternion whose length is further than this from 1 is more than a rounded one.
const LENGTH_TOLERANCE: f64 = 0.1;

#[derive(Clone, Copy)]
pub(super) struct Transform {
    pub position: [Value; 3],
    pub rotation: [f32; 4],
    pub stretch: Stretch,
    /// What takes the place of those two where either is not a constant.
    pub turn: Option<Turn>,
    /// Where it takes the X, Y and Z axes, in a scene that has dropped their skew from `stretch`.
    skewed_axes: Option<[[f32; 3]; 3]>,
}

impl Transform {
    pub fn identity(b: &Builder) -> Self {
        Self {
            position: [b.float(0.0); 3],
            rotation: UPRIGHT,
            stretch: Stretch::NONE,
            turn: None,
            skewed_axes: None,
        }
    }

    /// One that has these parts. `turn` takes the place of the two before it.
    pub fn new(position: [Value; 3], rotation: [f32; 4], stretch: Stretch, turn: Option<Turn>) -> Self {
        Self { position, rotation, stretch, turn, skewed_axes: None }
    }

    fn as_turn(&self, b: &Builder) -> Turn {
        self.turn.unwrap_or_else(|| Turn::constant(b, self.rotation, &self.stretch))
    }

    /// Whether its stretch has a skew, or would have one if the game scaled the effect unevenly.
    pub fn can_skew(&self, b: &Builder) -> bool {
        self.turn.map_or(self.rotation != UPRIGHT || self.stretch.skew != [0.0; 6], |turn| turn.can_skew(b))
    }

    fn axes(&self) -> [[f32; 3]; 3] {
        let image = |axis| quaternion::rotate(self.rotation, self.stretch.image(axis));
        self.skewed_axes.unwrap_or_else(|| array::from_fn(image))
    }

    /// The same place, seen from outside `parent`. It is the product of their matrices.
    pub fn within(self, b: &Builder, parent: Self) -> Self {
        if self.turn.or(parent.turn).is_some() {
            let outer = parent.as_turn(b);
            let position = Vector::new(b, parent.position) + outer.apply(b, Vector::new(b, self.position));
            return Self {
                position: position.values(),
                turn: Some(self.as_turn(b).within(b, &outer)),
                ..self
            };
        }
        let images = parent.axes();
        let along = |axis: usize| {
            let terms = images.iter().zip(self.position).filter(|(image, _)| image[axis] != 0.0);
            terms.fold(parent.position[axis], |sum, (image, part)| b.add(sum, b.scale(part, image[axis])))
        };
        Self {
            position: array::from_fn(along),
            rotation: quaternion::normalized(quaternion::compose(parent.rotation, self.rotation)),
            stretch: self.stretch.within(self.rotation, &parent.stretch),
            turn: None,
            skewed_axes: None,
        }
    }

    /// The same as Perro has it, which makes a rotation and a scale of that product, and so loses any skew.
    pub fn within_scene(self, b: &Builder, parent: Self, dimension: Dimension) -> Self {
        let mut placed = self.within(b, parent);
        placed.stretch = self.stretch.within(UPRIGHT, &parent.stretch);
        let [x, y, z] = parent.stretch.scale;
        let is_even = x == y && (dimension.is_2d() || y == z);
        if parent.skewed_axes.is_none() && (is_even || self.rotation == UPRIGHT) {
            return placed;
        }
        let outer = parent.axes();
        let through = |inner: [f32; 3]| {
            array::from_fn(|part| (0..3).fold(0.0, |sum, axis| finite(sum + outer[axis][part] * inner[axis])))
        };
        let axes @ [[right_x, right_y, _], [up_x, up_y, _], _] = self.axes().map(through);
        placed.skewed_axes = Some(axes);
        let length =
            |x: f32, y: f32| finite(quaternion::dot([x, y, 0.0, 0.0], [x, y, 0.0, 0.0]).sqrt() as f32);
        let (width, height) = (length(right_x, right_y), length(up_x, up_y));
        if dimension.is_2d() && width > 0.0 {
            // Halfway between the X axis and its image, which for half a turn is the Y axis.
            let (sin, cos) = (right_y / width, right_x / width);
            let halfway = if cos > 0.0 { [0.0, 0.0, sin, 1.0 + cos] } else { [0.0, 0.0, 1.0 - cos, sin] };
            let is_mirrored = cos * up_y < sin * up_x;
            placed.rotation = quaternion::normalized(halfway);
            placed.stretch = [width, if is_mirrored { -height } else { height }, 1.0].into();
        }
        placed
    }
}

fn finite(number: f32) -> f32 {
    number.clamp(f32::MIN, f32::MAX)
}

impl<'a, 's> Reader<'a, 's> {
    /// Reads `position`, a rotation or `scale`.
    pub(super) fn read_transform(
        &mut self,
        key: NodeKey,
        field: Field<'a, 's>,
        own: &mut Transform,
    ) -> Option<()> {
        match key {
            NodeKey::Position => {
                let (b, parts) = (self.cx.b, self.following_params(field)?);
                own.position = self.three(field, &parts, b.float(0.0), |z| b.constant(z) == Some(0.0))?;
                self.check_extremes(field, &own.position, Limit::None);
            }
            NodeKey::Scale => {
                let (b, parts) = (self.cx.b, self.in_own_unit(field)?);
                let scale = match parts[..] {
                    [all] => [all; 3],
                    _ => self.three(field, &parts, b.float(1.0), |z| b.constant(z) == Some(1.0))?,
                };
                let constants: Option<Vec<f32>> = scale.iter().map(|&part| b.constant(part)).collect();
                match constants.filter(|_| own.turn.is_none()) {
                    Some(scale) => own.stretch = [scale[0], scale[1], scale[2]].into(),
                    None => own.turn = Some(own.as_turn(b).scaled(b, scale)),
                }
            }
            _ => {
                let (b, parts) = (self.cx.b, self.in_own_unit(field)?);
                match parts
                    .iter()
                    .map(|&part| b.constant(part))
                    .collect::<Option<Vec<_>>>()
                    .filter(|_| own.turn.is_none())
                {
                    Some(constants) => own.rotation = self.rotation(field, &constants)?,
                    None => {
                        own.turn =
                            Some(Turn { rotation: self.changing_rotation(field, &parts)?, ..own.as_turn(b) })
                    }
                }
            }
        }
        Some(())
    }

    /// The same as [`rotation`](Self::rotation), for values that need not be constants.
    fn changing_rotation(&mut self, field: Field<'a, 's>, parts: &[Value]) -> Option<[Value; 4]> {
        // An upright one of the same size has the same mistakes.
        let upright: Vec<f32> = UPRIGHT.into_iter().take(parts.len()).collect();
        self.rotation(field, &upright)?;
        let (b, unit) = (self.cx.b, if field.key == "rotation" { 1.0 } else { 1_f32.to_radians() });
        if parts.len() == 4 {
            return normalize(b, parts).try_into().ok();
        }
        let turns = (3 - parts.len()..)
            .zip(parts)
            .map(|(axis, &angle)| Quaternion::about(b, axis, b.scale(angle, unit)));
        turns.reduce(|earlier, turn| turn.after(earlier)).map(Quaternion::values)
    }

    /// One angle in 2D. In 3D, a quaternion, or angles about the fixed X, Y and Z axes in that order.
    fn rotation(&mut self, field: Field<'a, 's>, parts: &[f32]) -> Option<[f32; 4]> {
        let unit = if field.key == "rotation" { 1.0 } else { 1_f32.to_radians() };
        let turn = |earlier, (axis, &angle): (usize, &f32)| {
            quaternion::compose(quaternion::about(axis, angle * unit), earlier)
        };
        let written = match (parts, self.cx.options.is_2d()) {
            (&[angle], true) => quaternion::about(2, angle * unit),
            (_, true) => {
                return self.refuse(Field { example: "0.5", ..field }, Code::WrongType, "is one angle in 2D");
            }
            (angles @ [_, _, _], false) => angles.iter().enumerate().fold(UPRIGHT, turn),
            (&[x, y, z, w], false) if unit == 1.0 => [x, y, z, w],
            _ => return self.refuse(field, Code::WrongType, "takes angles about X, Y and Z in 3D"),
        };
        let rotation = quaternion::normalized(written);
        if !rotation.iter().all(|part| part.is_finite()) {
            let field = Field { example: "(0, 0, 0, 1)", ..field };
            return self.refuse(field, Code::BadValue, "is a quaternion of no length");
        }
        if !self.is_scene() && (quaternion::dot(written, written).sqrt() - 1.0).abs() > LENGTH_TOLERANCE {
            let [x, y, z, w] = rotation;
            let message =
                format!("a quaternion has a length of 1, so ({x:.3}, {y:.3}, {z:.3}, {w:.3}) is used");
            self.warn(field, Code::OutOfRange, message, "for angles about X, Y and Z, write three numbers");
        }
        Some(rotation)
    }
}
