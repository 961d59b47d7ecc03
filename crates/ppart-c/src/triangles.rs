//! Turning players into triangles.

use ppart::{
    DirectionalLight, Lighting,
    glam::{Mat4, Vec3},
    triangles::{Camera, Triangles},
};

use crate::{
    PpartBatch, PpartPlayer,
    boundary::{Outcome, call, create, exclusive, free, lend, shared},
};

/// The triangles of one picture. Keep it from frame to frame: once its buffers have grown, it allocates nothing.
#[derive(Default)]
pub struct PpartTriangles {
    triangles: Triangles,
    lighting: Lighting,
    /// What was last lent to C.
    batches: Vec<PpartBatch>,
}

/// Where particles are seen from. Triangles are in world space, so the game still draws them with its own matrices.
#[repr(C)]
pub struct PpartCamera {
    /// From the world to the camera's space, where +X is right and +Y is up. It is column by column, so the translation is at 12, 13 and 14.
    pub view: [f32; 16],
    /// From there to clip space, column by column. It may have either handedness and any range of depth.
    pub projection: [f32; 16],
    /// The height of the picture, in pixels.
    pub height: f32,
    /// How many of those make one pixel of a 3D particle's size: 1, or the window's scale factor.
    pub pixel_scale: f32,
}

/// The light on particles that have `lit = true`, as meshes do. Colours are in linear light.
#[repr(C)]
pub struct PpartLight {
    /// What reaches every surface.
    pub ambient: [f32; 3],
    /// The direction towards the sun.
    pub sun_direction: [f32; 3],
    /// How bright the sun makes a white surface that faces it.
    pub sun_color: [f32; 3],
}

impl PpartLight {
    fn lighting(&self) -> Outcome<Lighting> {
        let [ambient, direction, color] = [self.ambient, self.sun_direction, self.sun_color].map(Vec3::from);
        if ![ambient, direction, color].iter().all(|vector| vector.is_finite()) {
            return Err("`light` has a number that is not finite".into());
        }
        let mut lighting = Lighting::ambient(ambient);
        lighting.directional[0] = DirectionalLight { direction: direction.normalize_or_zero(), color };
        Ok(lighting)
    }
}

impl PpartTriangles {
    fn add(&mut self, player: &PpartPlayer, camera: &PpartCamera) -> Outcome {
        let [view, projection] = [&camera.view, &camera.projection].map(Mat4::from_cols_array);
        let camera = Camera::new(view, projection, camera.height)
            .pixel_scale(camera.pixel_scale)
            .lighting(self.lighting);
        Ok(self.triangles.add(player.playing.frames(), &player.loaded.images, &camera)?)
    }

    fn batches(&mut self) -> &[PpartBatch] {
        self.batches.clear();
        self.batches.extend(self.triangles.batches().map(PpartBatch::new));
        &self.batches
    }
}

/// Makes an empty set of triangles.
#[unsafe(no_mangle)]
pub extern "C" fn ppart_triangles_new() -> *mut PpartTriangles {
    create("ppart_triangles_new", || Ok(PpartTriangles::default()))
}

/// Sets the light on whatever is added from now on. Until then it is that of `ppartc render`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ppart_triangles_set_light(
    triangles: *mut PpartTriangles,
    light: *const PpartLight,
) -> bool {
    call("ppart_triangles_set_light", || {
        // SAFETY: the caller passes live triangles and a light, or null.
        let (triangles, light) = unsafe { (exclusive("triangles", triangles)?, shared("light", light)?) };
        triangles.lighting = light.lighting()?;
        Ok(())
    })
}

/// Removes every triangle, and keeps the memory. Call it at the start of each frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ppart_triangles_clear(triangles: *mut PpartTriangles) -> bool {
    call("ppart_triangles_clear", || {
        // SAFETY: the caller passes live triangles or null.
        unsafe { exclusive("triangles", triangles) }.map(|own| own.triangles.clear())
    })
}

/// Adds a player's triangles, over those added before.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ppart_triangles_add(
    triangles: *mut PpartTriangles,
    player: *const PpartPlayer,
    camera: *const PpartCamera,
) -> bool {
    // SAFETY: the caller passes live triangles, a live player and a camera, or null.
    call("ppart_triangles_add", || unsafe {
        exclusive("triangles", triangles)?.add(shared("player", player)?, shared("camera", camera)?)
    })
}

/// Lists the draw calls, in order.
///
/// The list and all that it points at last until the triangles are next cleared, added to or freed, even if the players are freed first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ppart_triangles_batches(
    triangles: *mut PpartTriangles,
    batches: *mut *const PpartBatch,
    count: *mut usize,
) -> bool {
    // SAFETY: the caller passes live triangles and two places to write to, or null.
    call("ppart_triangles_batches", || unsafe {
        lend("batches", batches, count, || Ok(exclusive("triangles", triangles)?.batches()))
    })
}

/// Frees a set of triangles, which may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ppart_triangles_free(triangles: *mut PpartTriangles) {
    // SAFETY: the caller gives up live triangles, or passes null.
    unsafe { free("ppart_triangles_free", triangles) }
}
