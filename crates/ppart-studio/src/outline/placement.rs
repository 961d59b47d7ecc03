//! The edits behind the viewport's handles.

use ppart::glam::{EulerRot, Quat, Vec3};
use ppart_ide::vocabulary::tuple;
use ppart_syntax::{Edit, Role};

use super::{EmitterOutline, Form, Row, forms::Constant, number::spell};

/// A vector, rounded to the greatest power of ten that is no more than `step`.
fn written(vector: &[f32], step: f32) -> String {
    let scale = 10_f64.powf(-f64::from(step).log10().floor());
    tuple(vector.iter().map(|&part| spell(((f64::from(part) * scale).round() / scale) as f32)).collect())
}

impl Row {
    fn numbers(&self) -> Option<&[f32]> {
        if let Some((Form::Constant, Constant::Numbers(parts))) = &self.form { Some(parts) } else { None }
    }

    fn vector(&self) -> Option<Vec3> {
        match *self.numbers()? {
            [x, y] => Some(Vec3::new(x, y, 0.0)),
            [x, y, z] => Some(Vec3::new(x, y, z)),
            _ => None,
        }
    }

    /// The default of a param that is a vector.
    pub fn place(&self) -> Option<Vec3> {
        self.vector().filter(|_| self.role == Role::Param)
    }

    /// `step` is the least move that can be seen.
    pub fn move_to(&self, place: Vec3, step: f32) -> Option<Edit> {
        Some(Edit::replace(self.value, written(place.to_array().get(..self.numbers()?.len())?, step)))
    }
}

impl EmitterOutline {
    fn node_row(&self, key: &str) -> Option<&Row> {
        self.placement.as_ref()?.row(key)
    }

    /// Its own `position`, unless that is a formula.
    pub fn position(&self) -> Option<Vec3> {
        self.node_row("position").map_or(Some(Vec3::ZERO), Row::vector)
    }

    /// Its own `scale`, unless that is a formula.
    pub fn scale(&self) -> Option<Vec3> {
        let scale = self
            .node_row("scale")
            .map_or(Some(Vec3::ONE), |row| row.vector().or(Some(Vec3::splat(*row.numbers()?.first()?))))?;
        Some(if self.is_flat { scale.with_z(1.0) } else { scale })
    }

    /// Its own rotation, unless that is a formula.
    pub fn rotation(&self) -> Option<Quat> {
        let (row, unit) = match self.node_row("rotation_deg") {
            Some(row) => (row, 1_f32.to_radians()),
            None => match self.node_row("rotation") {
                Some(row) => (row, 1.0),
                None => return Some(Quat::IDENTITY),
            },
        };
        match *row.numbers()? {
            [angle] => Some(Quat::from_rotation_z(angle * unit)),
            [x, y, z] => Some(Quat::from_euler(EulerRot::ZYX, z * unit, y * unit, x * unit)),
            [x, y, z, w] => Some(Quat::from_xyzw(x, y, z, w).normalize()).filter(|turn| turn.is_finite()),
            _ => None,
        }
    }

    /// `step` is the least move that can be seen.
    pub fn move_to(&self, text: &str, position: Vec3, step: f32) -> Edit {
        self.place(text, "position", &written(&position.to_array()[..3 - usize::from(self.is_flat)], step))
    }

    /// Writes it in whole degrees, however it was written.
    pub fn turn_to(&self, text: &str, rotation: Quat) -> Edit {
        let (z, y, x) = rotation.to_euler(EulerRot::ZYX);
        let value = written(&[x, y, z].map(f32::to_degrees)[2 * usize::from(self.is_flat)..], 1.0);
        match self.node_row("rotation").filter(|_| self.node_row("rotation_deg").is_none()) {
            Some(row) => Edit::replace(row.span, format!("rotation_deg = {value}")),
            None => self.place(text, "rotation_deg", &value),
        }
    }
}
