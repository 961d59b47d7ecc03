//! The light that a preview casts on particles with `lit = true`.

use std::sync::LazyLock;

use ppart::{Lighting, glam::Vec3};

use super::Fragment;

/// The factor on a fragment's sRGB colour. `toward` points at the camera.
pub(super) fn light(fragment: &Fragment, toward: Vec3, is_mesh: bool) -> Vec3 {
    static LIGHTING: LazyLock<Lighting> = LazyLock::new(Lighting::default);
    let front =
        fragment.normal.normalize_or(toward) * if fragment.normal.dot(toward) < 0.0 { -1.0 } else { 1.0 };
    let normal = (fragment.bulge + front * (1.0 - fragment.bulge.length_squared()).max(0.0).sqrt())
        .normalize_or(front);
    // Light reaches a little way round a ball of smoke.
    let wrap = if is_mesh { 0.0 } else { 0.5 };
    let suns = LIGHTING
        .directional
        .iter()
        .map(|sun| sun.color * ((normal.dot(sun.direction) + wrap) / (1.0 + wrap)).max(0.0));
    (LIGHTING.ambient + suns.sum::<Vec3>()).powf(1.0 / 2.2)
}
