//! Draws instances as a game would: alpha-blended, oldest first, at their size in pixels.

use ppart::{
    Dimension, Emitter, Instance, RenderMode,
    glam::{DVec2, DVec3, Vec3},
};
use tiny_skia::{Color, FillRule, Paint, Path, PathBuilder, Pixmap, Rect, Stroke, Transform};

use crate::Camera;

pub(crate) const BACKGROUND: [u8; 3] = [14, 16, 24];
const GRID: [u8; 3] = [150, 170, 220];
/// Grid cells from the emitter to where the grid has faded out.
const GRID_REACH: i32 = 7;

/// Draws one emitter's frames from one camera.
pub struct Painter {
    camera: Camera,
    backdrop: Pixmap,
    /// One particle, a unit across.
    shape: Path,
    points: bool,
    emissive: [f32; 3],
}

impl Painter {
    /// Returns `None` for a camera without pixels.
    pub fn new(camera: Camera, emitter: &Emitter) -> Option<Self> {
        let profile = emitter.profile();
        let mut backdrop = Pixmap::new(camera.size.x as u32, camera.size.y as u32)?;
        let [red, green, blue] = BACKGROUND;
        backdrop.fill(Color::from_rgba8(red, green, blue, 255));
        let (shape, depth) = match profile.dimension() {
            Dimension::Two => (PathBuilder::from_circle(0.0, 0.0, 0.5)?, DVec3::Y),
            Dimension::Three => (PathBuilder::from_rect(Rect::from_xywh(-0.5, -0.5, 1.0, 1.0)?), DVec3::Z),
        };
        draw_grid(&mut backdrop, &camera, emitter.transform().position.as_dvec3(), [DVec3::X, depth]);
        let points =
            profile.dimension() == Dimension::Three && emitter.settings().render_mode == RenderMode::Point;
        Some(Self { camera, backdrop, shape, points, emissive: profile.emissive() })
    }

    /// One frame.
    pub fn paint(&self, instances: &[Instance]) -> Pixmap {
        let mut picture = self.backdrop.clone();
        let mut paint = Paint::default();
        // Anything wider covers the picture anyway, and would overflow the rasteriser's fixed point.
        let widest = 2.0 * self.camera.size.max_element() as f32;
        for instance in instances {
            let mut center = self.camera.project(Vec3::from(instance.position).as_dvec3());
            let mut size = [instance.width, instance.height].map(|side| side.min(widest));
            if self.points {
                (center, size) = (center.floor() + 0.5, [1.0; 2]);
            }
            let reach = f64::from(size[0].max(size[1]));
            if center.min_element() < -reach || (center - self.camera.size).max_element() > reach {
                continue;
            }
            let [red, green, blue] = [0, 1, 2]
                .map(|part| (f32::from(instance.color[part]) + 255.0 * self.emissive[part]).round() as u8);
            paint.set_color_rgba8(red, green, blue, instance.color[3]);
            let place = Transform::from_translate(center.x as f32, center.y as f32)
                .pre_rotate(-instance.rotation.to_degrees() % 360.0)
                .pre_scale(size[0], size[1]);
            picture.fill_path(&self.shape, &paint, FillRule::Winding, place, None);
        }
        picture
    }
}

/// A faint grid that fades away from the emitter. It shows where the emitter is, and which way is up.
fn draw_grid(picture: &mut Pixmap, camera: &Camera, origin: DVec3, [first, second]: [DVec3; 2]) {
    let spacing = camera.size.min_element() / 10.0 / camera.zoom;
    let mut paint = Paint::default();
    for (along, across) in [(first, second), (second, first)] {
        for (line, cell) in (-GRID_REACH..=GRID_REACH)
            .flat_map(|line| (-GRID_REACH..GRID_REACH).map(move |cell| (line, cell)))
        {
            let (line, cell) = (f64::from(line), f64::from(cell));
            let fade = 1.0 - DVec2::new(line, cell + 0.5).length() / f64::from(GRID_REACH);
            let [from, to] = [cell, cell + 1.0]
                .map(|cell| camera.project(origin + (across * line + along * cell) * spacing));
            if fade <= 0.0 || from.abs().max_element() > 4.0 * camera.size.max_element() {
                continue;
            }
            let mut path = PathBuilder::new();
            path.move_to(from.x as f32, from.y as f32);
            path.line_to(to.x as f32, to.y as f32);
            paint.set_color_rgba8(
                GRID[0],
                GRID[1],
                GRID[2],
                (fade * if line == 0.0 { 70.0 } else { 40.0 }) as u8,
            );
            if let Some(path) = path.finish() {
                picture.stroke_path(&path, &paint, &Stroke::default(), Transform::identity(), None);
            }
        }
    }
}
