//! The meshes that are built in. Each fills a cube of side 1 about the origin, and stands along Y.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};
use ppart_ir::Op;

use super::{Mesh, MeshVertex};

/// The sides of a round one.
const AROUND: u32 = 24;

/// The cosine and the sine, with the same bits on every platform.
fn direction(angle: f32) -> Vec2 {
    [Op::Cos, Op::Sin].map(|op| f32::from_bits(op.evaluate([angle.to_bits(); 4]))).into()
}

#[derive(Default)]
struct Patches {
    vertices: Vec<MeshVertex>,
    indices: Vec<u32>,
}

impl Patches {
    /// Adds a grid of cells. `place` gives the position and the normal at each `uv`.
    fn add(&mut self, [columns, rows]: [u32; 2], place: impl Fn(Vec2) -> [Vec3; 2]) {
        let first = self.vertices.len() as u32;
        for (row, column) in (0..=rows).flat_map(|row| (0..=columns).map(move |column| (row, column))) {
            let uv = Vec2::new(column as f32 / columns as f32, row as f32 / rows as f32);
            let [position, normal] = place(uv).map(Vec3::into);
            self.vertices.push(MeshVertex { position, normal, uv: uv.into() });
            if row < rows && column < columns {
                let (corner, above) = (first + row * (columns + 1) + column, columns + 1);
                self.indices.extend([0, 1, above + 1, 0, above + 1, above].map(|step| corner + step));
            }
        }
    }

    /// Adds a line that is swept about Y, with its seam at the back. `line` gives its distance from that axis and its height,
    /// and the same parts of its normal.
    fn sweep(&mut self, rows: u32, line: impl Fn(f32) -> [Vec2; 2]) {
        self.add([AROUND, rows], |uv| {
            let around = direction((uv.x - 0.5) * TAU);
            line(uv.y).map(|point| Vec3::new(around.y * point.x, point.y, around.x * point.x))
        });
    }
}

impl Mesh {
    /// The names of those that are built in.
    pub const SHAPES: [&str; 4] = ["cube", "ball", "cone", "tube"];

    /// The one with this name. A cone points up, and a tube is open at both ends.
    pub fn shape(name: &str) -> Option<Self> {
        let mut patches = Patches::default();
        match name {
            "cube" => {
                let sides = [Vec3::Z, Vec3::X, Vec3::NEG_Z, Vec3::NEG_X].map(|normal| (normal, Vec3::Y));
                for (normal, up) in sides.into_iter().chain([(Vec3::Y, Vec3::NEG_Z), (Vec3::NEG_Y, Vec3::Z)])
                {
                    patches.add([1, 1], |uv| {
                        [normal / 2.0 + up.cross(normal) * (uv.x - 0.5) + up * (uv.y - 0.5), normal]
                    });
                }
            }
            "ball" => {
                patches.sweep(AROUND / 2, |v| [0.5, 1.0].map(|radius| direction((v - 0.5) * PI) * radius))
            }
            "cone" => {
                patches.sweep(4, |v| [Vec2::new(0.5 - v / 2.0, v - 0.5), Vec2::new(2.0, 1.0).normalize()]);
                patches.sweep(1, |v| [Vec2::new(v / 2.0, -0.5), Vec2::NEG_Y]);
            }
            "tube" => patches.sweep(1, |v| [Vec2::new(0.5, v - 0.5), Vec2::X]),
            _ => return None,
        }
        Self::new(patches.vertices, patches.indices)
    }
}
