//! What the viewport puts around the effect. No file has it.

use ppart::{
    Burst, Compiler, DirectionalLight, Emitter, EmitterSettings, Lighting,
    glam::{Quat, Vec3},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scenery {
    /// In sRGB.
    pub background: [u8; 3],
    /// Whether there is solid ground at y = 0, in 3D.
    pub has_floor: bool,
    pub has_bloom: bool,
    /// Where the sun is, in degrees: round from +Z towards +X, and up from the horizon.
    pub sun: [f32; 2],
    /// A factor on all the light.
    pub brightness: f32,
}

impl Default for Scenery {
    /// It is what `ppartc render` has.
    fn default() -> Self {
        Self {
            background: [16, 17, 22],
            has_floor: false,
            has_bloom: true,
            sun: [-37.0, 53.0],
            brightness: 1.0,
        }
    }
}

impl Scenery {
    pub(super) fn lighting(&self) -> Lighting {
        let (mut lighting, [round, up]) = (Lighting::default(), self.sun.map(f32::to_radians));
        let direction = Quat::from_rotation_y(round) * Quat::from_rotation_x(-up) * Vec3::Z;
        lighting.directional[0] =
            DirectionalLight { direction, color: lighting.directional[0].color * self.brightness };
        lighting.ambient *= self.brightness;
        lighting
    }
}

/// The ground is one opaque particle, so it is lit as the others are, and soft ones fade into it. It lies just under what is drawn at y = 0.
pub(super) fn floor() -> Result<Emitter, ppart::Error> {
    const PROFILE: &str = "lifetime = forever\norigin = (0, -0.004, 0)\nfacing = (0, 1, 0)\nsize_unit = world\nwidth = 200\ncolor = #484a50\nlit = true\nblend = opaque";
    let mut floor = Compiler::new()
        .compile("floor.ppart", PROFILE)?
        .emitter(EmitterSettings::bursting([Burst::new(1)]))?;
    floor.advance(0.0)?;
    Ok(floor)
}
