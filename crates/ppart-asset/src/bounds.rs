//! A box along the axes.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

/// A box whose sides follow the axes. In 2D, z is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bounds {
    /// The corner with the least x, y and z.
    pub min: Vec3,
    /// The corner with the greatest.
    pub max: Vec3,
}

impl Bounds {
    /// The box between two opposite corners, in either order.
    pub fn new(corner: Vec3, opposite: Vec3) -> Self {
        Self { min: corner.min(opposite), max: corner.max(opposite) }
    }

    /// The rectangle between two opposite corners, in either order.
    pub fn new_2d(corner: Vec2, opposite: Vec2) -> Self {
        Self::new(corner.extend(0.0), opposite.extend(0.0))
    }

    /// The least box that holds both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Whether a point is inside, or on the surface.
    pub fn contains(self, point: Vec3) -> bool {
        point.cmpge(self.min).all() && point.cmple(self.max).all()
    }
}
