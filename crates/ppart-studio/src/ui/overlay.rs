//! The lines and words that are drawn over the effect.

use eframe::egui::{
    self, Align2, Color32, CursorIcon, Painter, Pos2, Rect, Sense, Stroke, Ui, WidgetInfo, WidgetType, vec2,
};
use ppart::{
    Bounds,
    glam::{BVec3, Vec2, Vec3},
};

use super::{
    theme::{ACCENT, ERROR, TEXT, WARNING, code},
    viewport::round_step,
};
use crate::preview::{Camera, Preview};

pub const LIVE_BOUNDS: Color32 = Color32::from_rgb(96, 160, 255);

pub fn y_up(points: egui::Vec2) -> Vec2 {
    Vec2::new(points.x, -points.y)
}

/// The twelve of a box.
pub fn edges(min: Vec3, max: Vec3) -> impl Iterator<Item = [Vec3; 2]> {
    let corner = move |bits: u8| Vec3::select(BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), max, min);
    let starts =
        (0..8).flat_map(|bits| [1, 2, 4].map(|axis| (bits, axis))).filter(|(bits, axis)| bits & axis == 0);
    starts.map(move |(bits, axis)| [corner(bits), corner(bits | axis)])
}

pub struct Overlay {
    pub painter: Painter,
    pub middle: Pos2,
    pub camera: Camera,
}

impl Overlay {
    pub fn on_screen(&self, place: Vec2) -> Pos2 {
        self.middle + vec2(place.x, -place.y)
    }

    pub fn line(&self, from: Vec3, to: Vec3, color: Color32) {
        if let Some(ends) = self.camera.project_line(from, to) {
            self.painter.line_segment(ends.map(|end| self.on_screen(end)), Stroke::new(1.0, color));
        }
    }

    /// It lies in XY in 2D, and is the ground in 3D. Gives the size of a cell.
    pub fn grid(&self) -> f32 {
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

    pub fn cage(&self, bounds: &Bounds, color: Color32) {
        // A side may be infinitely far away.
        let far = Vec3::splat(self.camera.reach * 100.0);
        let keep = Vec3::new(1.0, 1.0, if self.camera.is_flat { 0.0 } else { 1.0 });
        let [min, max] = [bounds.min, bounds.max]
            .map(|corner| corner.clamp(self.camera.target - far, self.camera.target + far) * keep);
        edges(min, max).for_each(|[from, to]| self.line(from, to, color.gamma_multiply(0.5)));
    }

    pub fn handle(&self, ui: &Ui, position: &mut Vec3) {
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

    pub fn readout(&self, rect: Rect, preview: &Preview) {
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
