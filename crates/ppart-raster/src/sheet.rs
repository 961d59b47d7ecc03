//! The frames of an animation in one picture, and the atlas that says where each is.

use serde_json::json;

use crate::{Camera, Picture, RasterError};

/// The longest side that every desktop GPU takes.
const MAX_SIDE: u32 = 8192;

/// A grid that is filled row by row from the top left.
pub struct Sheet {
    picture: Picture,
    grid: [u32; 2],
    frames: u32,
}

impl Sheet {
    /// An empty one, with this many columns and rows of cells of this size.
    pub fn new(grid: [u16; 2], cell: [u16; 2]) -> Result<Self, RasterError> {
        let size @ [width, height] = [0, 1].map(|axis| u32::from(grid[axis]) * u32::from(cell[axis]));
        if !size.iter().all(|side| (1..=MAX_SIDE).contains(side)) {
            return Err(RasterError::SheetSize { width, height, limit: MAX_SIDE });
        }
        let picture = Picture { size, pixels: vec![[0; 3]; (width * height) as usize], alphas: Vec::new() };
        Ok(Self { picture, grid: grid.map(u32::from), frames: 0 })
    }

    fn cell(&self) -> [u32; 2] {
        [0, 1].map(|axis| self.picture.size[axis] / self.grid[axis])
    }

    fn corner(&self, frame: u32) -> [u32; 2] {
        [frame % self.grid[0] * self.cell()[0], frame / self.grid[0] * self.cell()[1]]
    }

    /// Fills the next cell.
    pub fn push(&mut self, frame: &Picture) -> Result<(), RasterError> {
        if frame.size != self.cell() {
            return Err(RasterError::FrameSize { found: frame.size, wanted: self.cell() });
        } else if self.frames == self.grid[0] * self.grid[1] {
            return Err(RasterError::TooManyFrames { limit: self.frames as usize });
        }
        let ([left, top], width) = (self.corner(self.frames), frame.width() as usize);
        let Picture { size, pixels, alphas } = &mut self.picture;
        let start = |row: usize| (top as usize + row) * size[0] as usize + left as usize;
        frame
            .pixels
            .chunks(width)
            .enumerate()
            .for_each(|(row, own)| pixels[start(row)..][..width].copy_from_slice(own));
        for (row, own) in frame.alphas.chunks(width).enumerate() {
            alphas.resize(pixels.len(), 0);
            alphas[start(row)..][..width].copy_from_slice(own);
        }
        self.frames += 1;
        Ok(())
    }

    /// All of it.
    pub fn picture(&self) -> &Picture {
        &self.picture
    }

    /// JSON in the array form that TexturePacker and Aseprite write, for the sheet saved as `image`. Each pivot is the world's origin.
    pub fn atlas(&self, image: &str, camera: &Camera, fps: f64) -> String {
        let [width, height] = self.cell();
        let pivot = camera.project([0.0; 3]) / camera.size.as_dvec2();
        let frame = |index: u32| {
            let [x, y] = self.corner(index);
            json!({
                "filename": index.to_string(),
                "frame": { "x": x, "y": y, "w": width, "h": height },
                "rotated": false,
                "trimmed": false,
                "spriteSourceSize": { "x": 0, "y": 0, "w": width, "h": height },
                "sourceSize": { "w": width, "h": height },
                "pivot": { "x": pivot.x, "y": pivot.y },
                "duration": (1000.0 / fps).round().max(1.0) as u64,
            })
        };
        let meta = json!({
            "image": image,
            "size": { "w": self.picture.width(), "h": self.picture.height() },
            "scale": "1",
            "columns": self.grid[0],
            "rows": self.grid[1],
            "fps": fps,
            "pixels_per_unit": camera.zoom,
        });
        format!("{:#}\n", json!({ "frames": (0..self.frames).map(frame).collect::<Vec<_>>(), "meta": meta }))
    }
}
