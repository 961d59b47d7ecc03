//! The picture of the effect, with the grid, the bounds and the emitter's handle over it.

use eframe::{
    egui::{
        self, Align2, Color32, CursorIcon, FontId, Painter, PointerButton, Pos2, Rect, Response, Sense,
        Stroke, TextureId, Ui, WidgetInfo, WidgetType, pos2, vec2,
    },
    egui_wgpu::RenderState,
    wgpu::{FilterMode, TextureView},
};
use ppart::{
    Bounds,
    glam::{BVec3, Vec2, Vec3},
};

use super::theme::{ACCENT, DIM, ERROR, TEXT, WARNING, code};
use crate::preview::{Camera, Preview};

const LIVE_BOUNDS: Color32 = Color32::from_rgb(96, 160, 255);

pub struct Viewport {
    pub shows_grid: bool,
    pub shows_bounds: bool,
    gpu: RenderState,
    texture: Option<(TextureView, TextureId)>,
}

/// The least of 1, 2 or 5 times a power of ten that is at least `least`.
pub fn round_step(least: f32) -> f32 {
    let power = 10_f32.powf(least.log10().floor());
    [1.0, 2.0, 5.0]
        .into_iter()
        .map(|factor| factor * power)
        .find(|&step| step >= least)
        .unwrap_or(10.0 * power)
}

fn y_up(points: egui::Vec2) -> Vec2 {
    Vec2::new(points.x, -points.y)
}

impl Viewport {
    pub fn new(gpu: &RenderState) -> Self {
        Self { shows_grid: true, shows_bounds: false, gpu: gpu.clone(), texture: None }
    }

    pub fn show(&mut self, ui: &mut Ui, preview: &mut Preview) {
        let (rect, response) =
            ui.allocate_exact_size(ui.available_size().max(vec2(1.0, 1.0)), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Viewport"));
        preview.camera.size = Vec2::new(rect.width(), rect.height());
        steer(ui, &response, &mut preview.camera);
        let overlay = Overlay { painter: ui.painter_at(rect), middle: rect.center(), camera: preview.camera };
        if let Some(screen) = &mut preview.screen {
            let texture = self.register(screen.draw(&preview.camera, ui.pixels_per_point()));
            overlay.painter.image(
                texture,
                rect,
                Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
                Color32::WHITE,
            );
        }
        let cell = self.shows_grid.then(|| format!("grid {}", overlay.grid()));
        if let Some(status) = preview.status().filter(|_| self.shows_bounds) {
            status.bounds.inspect(|bounds| overlay.cage(bounds, LIVE_BOUNDS));
            status
                .emitters
                .iter()
                .flat_map(|emitter| &emitter.limits)
                .for_each(|limits| overlay.cage(limits, WARNING));
        }
        overlay.handle(ui, &mut preview.position);
        overlay.readout(rect, preview);
        let hint = if preview.camera.is_flat {
            "drag to pan · scroll to zoom"
        } else {
            "drag to orbit · right-drag to pan · scroll to zoom"
        };
        let small = FontId::proportional(11.0);
        overlay.painter.text(
            rect.left_bottom() + vec2(10.0, -8.0),
            Align2::LEFT_BOTTOM,
            hint,
            small.clone(),
            DIM,
        );
        overlay.painter.text(
            rect.right_bottom() + vec2(-10.0, -8.0),
            Align2::RIGHT_BOTTOM,
            cell.unwrap_or_default(),
            small,
            DIM,
        );
    }

    fn register(&mut self, view: TextureView) -> TextureId {
        let (mut renderer, device) = (self.gpu.renderer.write(), &self.gpu.device);
        let id = match &self.texture {
            Some((known, id)) if *known == view => *id,
            Some((_, id)) => {
                renderer.update_egui_texture_from_wgpu_texture(device, &view, FilterMode::Linear, *id);
                *id
            }
            None => renderer.register_native_texture(device, &view, FilterMode::Linear),
        };
        self.texture.insert((view, id)).1
    }
}

impl Drop for Viewport {
    fn drop(&mut self) {
        self.texture.iter().for_each(|(_, id)| self.gpu.renderer.write().free_texture(id));
    }
}

fn steer(ui: &Ui, response: &Response, camera: &mut Camera) {
    let orbits = !camera.is_flat
        && response.dragged_by(PointerButton::Primary)
        && !ui.input(|input| input.modifiers.shift);
    if orbits {
        camera.orbit(y_up(response.drag_delta()));
    } else {
        camera.pan(y_up(response.drag_delta()));
    }
    if let Some(pointer) = response.hover_pos() {
        let factor = ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y * 0.003).exp());
        camera.zoom(factor, y_up(pointer - response.rect.center()));
    }
}

struct Overlay {
    painter: Painter,
    middle: Pos2,
    camera: Camera,
}

impl Overlay {
    fn on_screen(&self, place: Vec2) -> Pos2 {
        self.middle + vec2(place.x, -place.y)
    }

    fn line(&self, from: Vec3, to: Vec3, color: Color32) {
        if let Some(ends) = self.camera.project_line(from, to) {
            self.painter.line_segment(ends.map(|end| self.on_screen(end)), Stroke::new(1.0, color));
        }
    }

    /// It lies in XY in 2D, and is the ground in 3D. Gives the size of a cell.
    fn grid(&self) -> f32 {
        let Camera { is_flat, target, size, .. } = self.camera;
        let cell = round_step(self.camera.world_per_point() * 45.0);
        let (second, cells) =
            if is_flat { (Vec3::Y, (size.max_element() / 90.0) as i32 + 2) } else { (Vec3::Z, 6) };
        let tints = [
            Color32::from_rgb(255, 110, 110),
            if is_flat { Color32::from_rgb(120, 220, 120) } else { LIVE_BOUNDS },
        ];
        for ((along, across), tint) in [(Vec3::X, second), (second, Vec3::X)].into_iter().zip(tints) {
            let [middle, nearest] = [along, across].map(|axis| (target.dot(axis) / cell).round());
            for offset in -cells..=cells {
                let index = nearest + offset as f32;
                let [from, to] =
                    [-cells, cells].map(|end| (across * index + along * (middle + end as f32)) * cell);
                self.line(
                    from,
                    to,
                    if index == 0.0 { tint.gamma_multiply(0.3) } else { Color32::from_white_alpha(14) },
                );
            }
        }
        cell
    }

    fn cage(&self, bounds: &Bounds, color: Color32) {
        // A side may be infinitely far away.
        let far = Vec3::splat(self.camera.reach * 100.0);
        let keep = Vec3::new(1.0, 1.0, if self.camera.is_flat { 0.0 } else { 1.0 });
        let [min, max] = [bounds.min, bounds.max]
            .map(|corner| corner.clamp(self.camera.target - far, self.camera.target + far) * keep);
        let corner = |bits: u8| Vec3::select(BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), max, min);
        for (bits, axis) in
            (0..8).flat_map(|bits| [1, 2, 4].map(|axis| (bits, axis))).filter(|(bits, axis)| bits & axis == 0)
        {
            self.line(corner(bits), corner(bits | axis), color.gamma_multiply(0.5));
        }
    }

    fn handle(&self, ui: &Ui, position: &mut Vec3) {
        let Some(at) = self.camera.project(*position).map(|place| self.on_screen(place)) else { return };
        let area = Rect::from_center_size(at, vec2(24.0, 24.0)).intersect(self.painter.clip_rect());
        let response = ui
            .interact(area, ui.id().with("emitter"), Sense::click_and_drag())
            .on_hover_cursor(CursorIcon::Grab);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Emitter handle"));
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged()) {
            *position += self.camera.across(*position, y_up(self.painter.clip_rect().clamp(pointer) - at));
        } else if response.double_clicked() {
            *position = Vec3::ZERO;
        }
        let color =
            if response.hovered() || response.dragged() { ACCENT } else { Color32::from_white_alpha(170) };
        self.painter.circle_stroke(at, 8.0, Stroke::new(3.0, Color32::from_black_alpha(90)));
        self.painter.circle_stroke(at, 8.0, Stroke::new(1.5, color));
        self.painter.circle_filled(at, 2.0, color);
        response.on_hover_text("Drag to move the effect as a game would. Double-click to put it back.");
    }

    fn readout(&self, rect: Rect, preview: &Preview) {
        let mut lines = Vec::new();
        if let Some(status) = preview.status() {
            let mut backends: Vec<&str> =
                status.emitters.iter().map(|emitter| emitter.runs_on.as_str()).collect();
            backends.sort_unstable();
            backends.dedup();
            let cost = status.cost.as_secs_f64() * 1000.0;
            lines.push((
                TEXT,
                format!(
                    "{} particles · {cost:.2} ms of CPU a frame · {}",
                    status.live(),
                    backends.join(" + ")
                ),
            ));
        }
        lines.extend(preview.is_slow().then(|| (WARNING, "Working out this frame…".into())));
        let left_out = preview.screen.as_ref().map_or(0, |screen| screen.left_out);
        lines.extend(
            (left_out > 0)
                .then(|| (WARNING, format!("{left_out} of them are not drawn, to keep the window quick"))),
        );
        if preview.failure().is_some() || preview.report().is_some_and(|(report, _)| report.error_count() > 0)
        {
            let words = if preview.show().is_some() {
                "Playing the last version that worked"
            } else {
                "Nothing can play until the errors are mended"
            };
            lines.push((ERROR, words.into()));
        }
        let mut at = rect.min + vec2(10.0, 8.0);
        for (color, line) in lines {
            at.y += self.painter.text(at, Align2::LEFT_TOP, line, code(), color).height() + 3.0;
        }
    }
}
