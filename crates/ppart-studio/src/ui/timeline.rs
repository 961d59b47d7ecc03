//! The transport buttons, and the ruler that is scrubbed.

use eframe::egui::{
    Align, Align2, Button, DragValue, FontId, Layout, Rect, Response, RichText, Sense, Stroke, Ui,
    WidgetInfo, WidgetType, pos2, remap_clamp, vec2,
};

use super::{
    theme::{ACCENT, DIM, LINE, WELL},
    viewport::round_step,
};
use crate::preview::Clock;

const FRAME: f64 = 1.0 / 60.0;

fn button(ui: &mut Ui, icon: &str, name: &str) -> Response {
    let response = ui.add(Button::new(icon).min_size(vec2(28.0, 22.0)));
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, name));
    response.on_hover_text(name)
}

/// The part of the ruler that the timeline's length is spread over.
pub fn track(ruler: Rect) -> Rect {
    ruler.shrink2(vec2(6.0, 0.0))
}

/// Gives the ruler, which has a `margin` on its left.
pub fn show(ui: &mut Ui, clock: &mut Clock, margin: f32) -> Response {
    ui.add_space(6.0);
    ui.horizontal(|ui| {
        if button(ui, "⏮", "Restart").clicked() {
            clock.seek(0.0);
        }
        let (icon, name) = if clock.is_playing { ("⏸", "Pause") } else { ("▶", "Play") };
        if button(ui, icon, name).clicked() {
            clock.toggle();
        }
        for (icon, name, step) in [("⏪", "A frame back", -FRAME), ("⏩", "A frame on", FRAME)] {
            if button(ui, icon, name).clicked() {
                clock.is_playing = false;
                clock.seek(clock.time() + step);
            }
        }
        ui.label(RichText::new(format!("{:5.2} /", clock.time())).monospace());
        let length = DragValue::new(&mut clock.length)
            .range(0.1..=600.0)
            .speed(0.05)
            .suffix(" s")
            .update_while_editing(false);
        ui.add(length).on_hover_text("The timeline's length");
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.toggle_value(&mut clock.repeats, "Loop");
            let speed = ui.add(DragValue::new(&mut clock.speed).range(0.05..=8.0).speed(0.01).suffix("×"));
            speed.labelled_by(ui.label("Speed").id);
        });
    });
    ui.horizontal(|ui| {
        ui.add_space(margin);
        ruler(ui, clock)
    })
    .inner
}

fn ruler(ui: &mut Ui, clock: &mut Clock) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 32.0), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::slider(true, clock.time(), "Timeline"));
    let (track, length) = (track(rect), clock.length as f32);
    if let Some(pointer) = response.interact_pointer_pos() {
        clock.seek(remap_clamp(pointer.x, track.x_range(), 0.0..=length).into());
    }
    let (painter, x_of) = (ui.painter_at(rect), |time: f32| remap_clamp(time, 0.0..=length, track.x_range()));
    let playhead = x_of(clock.time() as f32);
    painter.rect_filled(rect, 4, WELL);
    painter.rect_filled(
        Rect::from_x_y_ranges(rect.left()..=playhead, rect.y_range()),
        4,
        ACCENT.gamma_multiply(0.08),
    );
    let step = round_step(length * 40.0 / track.width().max(40.0));
    for tick in 0..=(length / step * 5.0) as u32 {
        let (time, is_major) = (tick as f32 * step / 5.0, tick % 5 == 0);
        painter.vline(
            x_of(time),
            rect.bottom() - if is_major { 14.0 } else { 6.0 }..=rect.bottom(),
            Stroke::new(1.0, LINE),
        );
        if is_major && x_of(time) < track.right() - 16.0 {
            let label = (time * 1000.0).round() / 1000.0;
            painter.text(
                pos2(x_of(time), rect.top() + 3.0),
                Align2::LEFT_TOP,
                label,
                FontId::proportional(11.0),
                DIM,
            );
        }
    }
    painter.vline(playhead, rect.y_range(), Stroke::new(2.0, ACCENT));
    painter.circle_filled(pos2(playhead, rect.bottom() - 6.0), 5.0, ACCENT);
    response
}
