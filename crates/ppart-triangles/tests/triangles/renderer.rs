//! The plainest renderer that does what `Batch` asks for, with an orthographic camera.

use image::RgbImage;
use ppart::{
    Blend, Filter,
    glam::{IVec2, Mat4, UVec2, Vec2, Vec3, Vec3A, Vec3Swizzles, Vec4},
    triangles::{Batch, Image, Triangles, Vertex},
};

/// It takes this many samples each way in a pixel, in place of mipmaps and smooth edges.
const SAMPLES: u32 = 3;

struct Canvas {
    size: UVec2,
    clip_from_world: Mat4,
    colors: Vec<Vec3>,
    depths: Vec<f32>,
}

pub fn draw(triangles: &Triangles, clip_from_world: Mat4, size: [u32; 2], background: [u8; 3]) -> RgbImage {
    let fine = UVec2::from(size) * SAMPLES;
    let samples = fine.element_product() as usize;
    let colors = vec![Vec3::from(background.map(f32::from)) / 255.0; samples];
    let mut canvas = Canvas { size: fine, clip_from_world, colors, depths: vec![f32::INFINITY; samples] };
    for batch in triangles.batches() {
        for corners in batch.indices.as_chunks::<3>().0 {
            canvas.fill(&batch, corners.map(|index| batch.vertices[usize::from(index)]));
        }
    }
    RgbImage::from_fn(size[0], size[1], |x, y| {
        let sample = |index| {
            canvas.colors[((y * SAMPLES + index / SAMPLES) * fine.x + x * SAMPLES + index % SAMPLES) as usize]
        };
        let mean = (0..SAMPLES * SAMPLES).map(sample).sum::<Vec3>() / (SAMPLES * SAMPLES) as f32;
        ppart_raster::tone_mapped(Vec3A::from(mean)).to_array().map(|part| (part * 255.0 + 0.5) as u8).into()
    })
}

impl Canvas {
    fn fill(&mut self, batch: &Batch<'_>, corners: [Vertex; 3]) {
        let places = corners.map(|corner| self.clip_from_world.project_point3(corner.position.into()));
        let [a, b, c] =
            places.map(|place| ((place.xy() * Vec2::new(0.5, -0.5) + 0.5) * self.size.as_vec2()).as_dvec2());
        let (low, high) = (a.min(b).min(c).as_uvec2(), a.max(b).max(c).ceil().as_uvec2().min(self.size));
        for (x, y) in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| (x, y))) {
            // It is a little off centre, so that it never lies on an edge that two triangles share.
            let point = UVec2::new(x, y).as_dvec2() + ppart::glam::DVec2::new(0.500_13, 0.500_71);
            let areas = [(b, c), (c, a), (a, b)].map(|(from, to)| (from - point).perp_dot(to - point));
            let weights = areas.map(|area| (area / areas.iter().sum::<f64>()) as f32);
            if weights.iter().all(|&weight| weight >= 0.0) {
                let uv: Vec2 = (0..3).map(|corner| Vec2::from(corners[corner].uv) * weights[corner]).sum();
                let color: Vec4 =
                    (0..3).map(|corner| Vec4::from(corners[corner].color) * weights[corner]).sum();
                let depth = (0..3).map(|corner| places[corner].z * weights[corner]).sum();
                self.blend(batch, (y * self.size.x + x) as usize, depth, color * sample(batch.image, uv));
            }
        }
    }

    fn blend(&mut self, batch: &Batch<'_>, index: usize, depth: f32, color: Vec4) {
        if depth > self.depths[index] || (batch.blend == Blend::Opaque && color.w < 0.5) {
            return;
        }
        let (source, under) = (color.truncate(), self.colors[index]);
        self.colors[index] = match batch.blend {
            Blend::Add => source + under,
            Blend::Screen => source + under * (1.0 - source),
            Blend::Multiply => source * under + under * (1.0 - color.w),
            Blend::Opaque => source / color.w,
            _ => source + under * (1.0 - color.w),
        };
        if batch.writes_depth {
            self.depths[index] = depth;
        }
    }
}

fn sample(image: &Image, uv: Vec2) -> Vec4 {
    let size = UVec2::new(image.width(), image.height()).as_ivec2();
    let texel = |place: IVec2| {
        let place = if image.repeats() { place.rem_euclid(size) } else { place.clamp(IVec2::ZERO, size - 1) };
        Vec4::from(image.pixels().as_chunks().0[(place.y * size.x + place.x) as usize].map(f32::from)) / 255.0
    };
    let place = uv * size.as_vec2();
    if image.filter() == Filter::Nearest {
        return texel(place.floor().as_ivec2());
    }
    let (corner, share) = ((place - 0.5).floor().as_ivec2(), (place - 0.5).fract_gl());
    let row = |y| texel(corner + IVec2::new(0, y)).lerp(texel(corner + IVec2::new(1, y)), share.x);
    row(0).lerp(row(1), share.y)
}
