//! The editors of curves and gradients: drag a stop, double-click to add one, right-click to remove one.

use eframe::egui::{
    Align2, Button, Color32, CursorIcon, FontId, Mesh, Pos2, Rangef, Rect, Sense, Shape, Stroke, Ui,
    UiBuilder, WidgetInfo, WidgetType, color_picker::show_color_at, pos2, remap, remap_clamp, vec2,
};
use ppart_syntax::Edit;

use super::{
    controls::{self, steady},
    theme::{ACCENT, DIM, LINE, TEXT, WELL},
};
use crate::outline::{Curve, StopValue};

/// Between a curve's own units and the screen.
struct Plot {
    rect: Rect,
    places: Rangef,
    values: Rangef,
}

impl Plot {
    fn x_of(&self, place: f32) -> f32 {
        remap(place, self.places, self.rect.x_range())
    }

    fn y_of(&self, value: f32) -> f32 {
        remap(value, self.values, self.rect.bottom()..=self.rect.top())
    }

    /// The place and the value at a point. The value may lie past the edge, which is how a curve is made taller.
    fn read(&self, point: Pos2) -> (f32, f32) {
        let place = remap_clamp(point.x, self.rect.x_range(), self.places);
        let value = remap(point.y, self.rect.bottom()..=self.rect.top(), self.values);
        // Sizes and alphas stop at zero. A curve that is to go below it is given such a value in its field.
        let value = if self.values.min == 0.0 { value.max(0.0) } else { value };
        (tidy(place, self.places), tidy(value, self.values))
    }
}

/// Rounds to about a hundredth of the range, so that the file gets short numbers.
fn tidy(value: f32, range: Rangef) -> f32 {
    let scale = 10_f64.powf((f64::from(range.span()) / 50.0).log10().floor());
    ((f64::from(value) / scale).round() * scale) as f32
}

fn color_of([red, green, blue, alpha]: [f32; 4]) -> Color32 {
    let [red, green, blue, alpha] = [red, green, blue, alpha].map(|part| (part * 255.0).round() as u8);
    Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}

fn ranges(curve: &Curve) -> (Rangef, Rangef) {
    let cover = |range: Rangef, number: f32| Rangef::new(range.min.min(number), range.max.max(number));
    let places = curve.stops.iter().map(|stop| stop.place.value).fold(Rangef::new(0.0, 1.0), cover);
    let values = curve.stops.iter().map(|stop| stop.value.parts()[0]).fold(Rangef::point(0.0), cover);
    (
        places,
        if values.span() > 0.0 {
            Rangef::new(values.min * 1.2, values.max * 1.2)
        } else {
            Rangef::new(0.0, 1.0)
        },
    )
}

pub fn editor(ui: &mut Ui, curve: &Curve, text: &str, label: &str) -> Vec<Edit> {
    let (id, is_gradient, mut edits) = (ui.id().with("curve"), curve.is_gradient(), Vec::new());
    let size = vec2(ui.available_width() - 4.0, if is_gradient { 40.0 } else { 68.0 });
    let (rect, background) = ui.allocate_exact_size(size.max(vec2(40.0, 0.0)), Sense::click());
    background.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, format!("{label} stops")));
    let (places, values) = steady(ui, id.with("ranges"), ranges(curve));
    let plot = Plot { rect: rect.shrink(7.0), places, values };
    let mut chosen = ui.data(|data| data.get_temp::<usize>(id)).filter(|&index| index < curve.stops.len());
    let handles: Vec<Pos2> = (curve.stops.iter())
        .map(|stop| {
            pos2(
                plot.x_of(stop.place.value),
                if is_gradient { plot.rect.bottom() } else { plot.y_of(stop.value.parts()[0]) },
            )
        })
        .collect();
    if is_gradient {
        paint_gradient(ui, curve, &plot, rect.top());
    } else {
        paint_curve(ui, &handles, &plot, rect);
    }

    for (index, (stop, &at)) in curve.stops.iter().zip(&handles).enumerate() {
        let handle = ui.interact(
            Rect::from_center_size(at, vec2(14.0, 14.0)),
            id.with(index),
            Sense::click_and_drag(),
        );
        handle.widget_info(|| {
            WidgetInfo::labeled(WidgetType::Other, true, format!("{label} stop {}", index + 1))
        });
        if handle.clicked() || handle.drag_started() {
            chosen = Some(index);
        }
        if handle.secondary_clicked() {
            edits.extend(curve.remove(text, index));
            chosen = None;
        } else if let Some(pointer) = handle.interact_pointer_pos().filter(|_| handle.dragged()) {
            let (place, value) = plot.read(pointer);
            edits.extend(stop.place.set(place));
            if let StopValue::Number(number) = &stop.value {
                edits.extend(number.set(value));
            }
        }
        let rim =
            Stroke::new(1.5, if chosen == Some(index) || handle.hovered() { Color32::WHITE } else { DIM });
        let fill = if let StopValue::Color(color) = &stop.value {
            Color32::from_rgb(color.rgba[0], color.rgba[1], color.rgba[2])
        } else {
            ACCENT
        };
        ui.painter().with_clip_rect(rect).circle(at, if is_gradient { 6.0 } else { 4.5 }, fill, rim);
        handle.on_hover_cursor(CursorIcon::Grab);
    }
    if let Some(pointer) = background.interact_pointer_pos().filter(|_| background.double_clicked()) {
        let (place, value) = plot.read(pointer);
        edits.push(curve.add(text, place, Some(value)));
        chosen = Some(curve.index_at(place));
    } else if let Some(index) = chosen {
        // Each stop has fields of its own, or what was typed for one would go to the next that is clicked.
        let fields = UiBuilder::new().id(id.with(("fields", index)));
        ui.scope_builder(fields, |ui| {
            ui.horizontal(|ui| edits.extend(stop_fields(ui, curve, index, text, label)))
        });
    }
    background.on_hover_text(
        "Drag a stop, or click it to edit it. Double-click to add one, and right-click one to remove it.",
    );
    ui.data_mut(|data| data.insert_temp(id, chosen.unwrap_or(usize::MAX)));
    edits
}

fn stop_fields(ui: &mut Ui, curve: &Curve, index: usize, text: &str, label: &str) -> Vec<Edit> {
    let stop = &curve.stops[index];
    ui.colored_label(DIM, "at");
    let mut edits = Vec::from_iter(controls::number(ui, &stop.place, text, &format!("{label} place")));
    ui.colored_label(DIM, "is");
    match &stop.value {
        StopValue::Number(number) => {
            edits.extend(controls::number(ui, number, text, &format!("{label} value")))
        }
        StopValue::Color(color) => edits.extend(controls::color(ui, color, label)),
    }
    if ui.add_enabled(curve.stops.len() > 2, Button::new("Remove stop")).clicked() {
        edits = curve.remove(text, index);
    }
    edits
}

fn paint_curve(ui: &Ui, handles: &[Pos2], plot: &Plot, rect: Rect) {
    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, 4, WELL);
    painter.hline(plot.rect.x_range(), plot.y_of(0.0), Stroke::new(1.0, LINE));
    let top = tidy(plot.values.max, plot.values);
    painter.text(
        rect.right_top() + vec2(-5.0, 2.0),
        Align2::RIGHT_TOP,
        top,
        FontId::proportional(10.0),
        TEXT.gamma_multiply(0.4),
    );
    // It holds its value past both ends.
    let (first, last) =
        (pos2(plot.rect.left(), handles[0].y), pos2(plot.rect.right(), handles[handles.len() - 1].y));
    let points: Vec<Pos2> = [first].into_iter().chain(handles.iter().copied()).chain([last]).collect();
    points.windows(2).for_each(|pair| _ = painter.line_segment([pair[0], pair[1]], Stroke::new(1.5, ACCENT)));
}

/// The upper half has the colours alone, and the lower half has them with their alpha.
fn paint_gradient(ui: &Ui, curve: &Curve, plot: &Plot, top: f32) {
    const SLICES: u32 = 96;
    let (middle, bottom) = (top + 14.0, top + 28.0);
    show_color_at(
        ui.painter(),
        Color32::TRANSPARENT,
        Rect::from_x_y_ranges(plot.rect.x_range(), middle..=bottom),
    );
    ui.painter().rect_filled(
        Rect::from_x_y_ranges(plot.rect.x_range(), middle..=bottom),
        0,
        Color32::from_black_alpha(170),
    );
    for (from, to, is_opaque) in [(top, middle, true), (middle, bottom, false)] {
        let mut mesh = Mesh::default();
        for slice in 0..=SLICES {
            let place = plot.places.min + plot.places.span() * slice as f32 / SLICES as f32;
            let [red, green, blue, alpha] = curve.value_at(place);
            let color = color_of([red, green, blue, if is_opaque { 1.0 } else { alpha }]);
            [from, to].into_iter().for_each(|y| mesh.colored_vertex(pos2(plot.x_of(place), y), color));
            if slice > 0 {
                mesh.add_triangle(2 * slice - 2, 2 * slice - 1, 2 * slice);
                mesh.add_triangle(2 * slice - 1, 2 * slice, 2 * slice + 1);
            }
        }
        ui.painter().add(Shape::mesh(mesh));
    }
}
