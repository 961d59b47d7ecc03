//! The type that a game keeps from frame to frame.

use std::fmt;

use ppart_sim::{Frame, in_draw_order};

use crate::{
    Batch, Camera, Images, TriangleError, Vertex,
    buffers::Buffers,
    layer::{Layer, Scratch},
};

/// The triangles of one picture. Keep it from frame to frame: once its buffers have grown, it allocates nothing.
#[derive(Clone, Default)]
pub struct Triangles {
    buffers: Buffers,
    scratch: Scratch,
}

impl Triangles {
    /// The most vertices between two calls of [`clear`](Self::clear). That is two million sprites, in 288 MiB.
    pub const MAX_VERTICES: usize = 1 << 23;

    /// The most indices.
    pub const MAX_INDICES: usize = 1 << 25;

    /// Has no triangles.
    pub fn new() -> Self {
        Self::default()
    }

    /// Removes every triangle, and keeps the memory.
    pub fn clear(&mut self) {
        self.buffers.clear();
    }

    /// Adds the triangles of one playing effect, over those added before: `playing.frames()`, or `[emitter.frame()]`.
    ///
    /// `images` are those of the file that is playing. If a frame's are missing, the other frames are still added.
    pub fn add<'a>(
        &mut self,
        frames: impl IntoIterator<Item = Frame<'a>, IntoIter: Clone>,
        images: &Images,
        camera: &Camera,
    ) -> Result<(), TriangleError> {
        if !camera.is_usable() {
            return Err(TriangleError::Camera);
        }
        let mut outcome = Ok(());
        in_draw_order(frames.into_iter(), |_, frame| {
            if let Err(error) = Layer::new(frame, images, camera).write(&mut self.buffers, &mut self.scratch)
            {
                outcome = Err(error);
            }
        });
        if self.buffers.has_overflowed { Err(TriangleError::TooMany) } else { outcome }
    }

    /// The draw calls, in order: those that write depth, and then the rest. Neighbours that look alike share one.
    pub fn batches(&self) -> impl Iterator<Item = Batch<'_>> {
        let solid = self.buffers.batches().filter(|batch| batch.writes_depth);
        solid.chain(self.buffers.batches().filter(|batch| !batch.writes_depth))
    }

    /// The vertices of all the batches.
    pub fn vertices(&self) -> &[Vertex] {
        &self.buffers.vertices
    }

    /// The indices of all the batches. Each batch's are counted from its own first vertex.
    pub fn indices(&self) -> &[u16] {
        &self.buffers.indices
    }
}

impl fmt::Debug for Triangles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.batches()).finish()
    }
}
