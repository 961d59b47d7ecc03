//! The picture of the effect, with the grid, the bounds and the emitter's handle over it.

use eframe::{
    egui::{
        Align2, Color32, FontId, PointerButton, Rect, Response, Sense, TextureId, Ui, WidgetInfo, WidgetType,
        pos2, vec2,
    },
    egui_wgpu::RenderState,
    wgpu::{FilterMode, TextureView},
};
use ppart::glam::Vec2;

use super::{
    handles::Handles,
    overlay::{LIVE_BOUNDS, Overlay, y_up},
    request::Requests,
    theme::{DIM, WARNING},
};
use crate::{
    editing::Project,
    preview::{Camera, Preview},
};

pub struct Viewport {
    pub shows_grid: bool,
    pub shows_bounds: bool,
    pub shows_guides: bool,
    handles: Handles,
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

impl Viewport {
    pub fn new(gpu: &RenderState) -> Self {
        Self {
            shows_grid: true,
            shows_bounds: false,
            shows_guides: true,
            handles: Handles::default(),
            gpu: gpu.clone(),
            texture: None,
        }
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        project: &Project,
        chosen: usize,
        preview: &mut Preview,
        requests: &mut Requests,
    ) {
        let (rect, response) =
            ui.allocate_exact_size(ui.available_size().max(vec2(1.0, 1.0)), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Viewport"));
        preview.camera.size = Vec2::new(rect.width(), rect.height());
        steer(ui, &response, &mut preview.camera);
        let overlay = Overlay { painter: ui.painter_at(rect), middle: rect.center(), camera: preview.camera };
        if let Some(screen) = &mut preview.screen {
            let texture =
                self.register(screen.draw(&preview.camera, &preview.scenery, ui.pixels_per_point()));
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
        if self.shows_guides {
            self.handles.show(ui, &overlay, (project, chosen), preview, requests);
        }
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
