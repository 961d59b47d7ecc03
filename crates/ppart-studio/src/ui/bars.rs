//! A bar for each emitter under the timeline's ruler, with its start, its duration and its bursts.

use eframe::egui::{
    Align2, Color32, CursorIcon, FontId, Rangef, Rect, Response, ScrollArea, Sense, Shape, Stroke, Ui,
    WidgetInfo, WidgetType, pos2, vec2,
};
use ppart::{Asset, Burst, EmitterSettings};

use super::{
    controls::steady,
    request::Requests,
    theme::{ACCENT, DIM, TEXT, WELL},
};
use crate::{
    editing::DocumentId,
    outline::{EmitterOutline, Moment, Outline},
    preview::Preview,
};

pub const NAME_WIDTH: f32 = 76.0;
const HEIGHT: f32 = 16.0;
/// There is always room for this many, so that adding an emitter moves nothing.
const ROWS_SHOWN: f32 = 5.0;
const MAX_REPEATS_SHOWN: u32 = 200;

struct Bar<'a> {
    outline: &'a Outline,
    emitter: &'a EmitterOutline,
    rect: Rect,
    /// The seconds that it spans.
    length: f64,
    color: Color32,
    requests: &'a mut Requests,
}

pub fn show(
    ui: &mut Ui,
    track: Rect,
    outline: &Outline,
    chosen: usize,
    preview: &Preview,
    requests: &mut Requests,
) {
    if outline.emitters.is_empty() {
        return ui.add_space(4.0);
    }
    let playing: Vec<_> = match (preview.show().map(|show| &show.asset), preview.status()) {
        (Some(Asset::Effect(effect)), Some(status)) => {
            effect.names().zip(effect.settings()).zip(&status.emitters).collect()
        }
        _ => Vec::new(),
    };
    let length = preview.clock.length;
    ui.spacing_mut().item_spacing.y = 2.0;
    let height = ROWS_SHOWN * (HEIGHT + 2.0);
    ScrollArea::vertical().auto_shrink(false).min_scrolled_height(height).max_height(height).show_rows(
        ui,
        HEIGHT,
        outline.emitters.len(),
        |ui, rows| {
            for index in rows {
                let (emitter, (row, _)) = (
                    &outline.emitters[index],
                    ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::hover()),
                );
                let (color, rect) = (
                    if index == chosen { ACCENT } else { DIM },
                    Rect::from_x_y_ranges(track.x_range(), row.y_range()),
                );
                let name = ui.painter_at(row.with_max_x(row.left() + NAME_WIDTH));
                name.text(
                    row.left_center(),
                    Align2::LEFT_CENTER,
                    &emitter.name,
                    FontId::proportional(11.0),
                    color,
                );
                ui.painter().rect_filled(rect, 2, WELL);
                let own: Vec<_> = playing
                    .iter()
                    .filter(|((name, _), _)| emitter.plays(name))
                    .map(|((_, settings), status)| (*settings, status.stay))
                    .collect();
                Bar { outline, emitter, rect, length, color, requests }.show(ui, &own);
                ui.painter().vline(
                    rect.left() + (preview.clock.time() / length) as f32 * rect.width(),
                    row.y_range(),
                    Stroke::new(1.0, ACCENT.gamma_multiply(0.6)),
                );
            }
        },
    );
}

/// When an emitter's own births end.
fn last_birth(settings: &EmitterSettings, stay: f64) -> f64 {
    let last = |burst: &Burst| {
        if burst.repeat == Burst::FOREVER {
            f64::INFINITY
        } else {
            burst.at + burst.every * f64::from(burst.repeat)
        }
    };
    let steady = if settings.spawn_rate > 0.0 { stay } else { 0.0 };
    let duration = settings.duration.unwrap_or(settings.bursts.iter().map(last).fold(steady, f64::max));
    settings.start
        + if settings.looping { f64::INFINITY } else { duration }.min(settings.end.unwrap_or(f64::INFINITY))
}

impl Bar<'_> {
    fn x_of(&self, time: f64) -> f32 {
        self.rect.left() + (time / self.length).clamp(0.0, 1.0) as f32 * self.rect.width()
    }

    fn between(&self, from: f64, to: f64) -> Rect {
        Rect::from_x_y_ranges(Rangef::new(self.x_of(from), self.x_of(to)), self.rect.y_range())
    }

    /// `playing` has the settings and the longest life of each emitter that the block plays.
    fn show(&mut self, ui: &Ui, playing: &[(&EmitterSettings, f64)]) {
        let Some(&(settings, stay)) = playing.first() else { return };
        if self.outline.is_triggered(&self.emitter.name)
            && settings.spawn_rate == 0.0
            && settings.bursts.is_empty()
        {
            ui.painter().text(
                self.rect.left_center() + vec2(6.0, 0.0),
                Align2::LEFT_CENTER,
                "born from another emitter's particles",
                FontId::proportional(10.0),
                DIM,
            );
            return;
        }
        let start = playing.iter().map(|(settings, _)| settings.start).fold(f64::INFINITY, f64::min);
        let [births, lives] = [false, true].map(|lives| {
            playing
                .iter()
                .map(|&(settings, stay)| last_birth(settings, stay) + if lives { stay } else { 0.0 })
                .fold(start, f64::max)
        });
        ui.painter().rect_filled(self.between(start, lives), 2, self.color.gamma_multiply(0.2));
        ui.painter().rect_filled(self.between(start, births), 2, self.color.gamma_multiply(0.45));
        self.grip(ui, self.between(start, lives).expand2(vec2(4.0, 0.0)), Moment::Start, start, "start");
        if self.emitter.is_nested() {
            return;
        }
        if settings.duration.is_some() || settings.bursts.is_empty() {
            let duration =
                settings.duration.unwrap_or(if settings.looping { self.length - start } else { stay });
            let edge = self.between(start + duration, start + duration).expand2(vec2(4.0, 0.0));
            let response = self.grip(ui, edge, Moment::Duration, duration, "duration");
            ui.painter().rect_filled(
                edge.shrink2(vec2(2.5, 0.0)),
                1,
                if response.hovered() { TEXT } else { self.color },
            );
        }
        for (index, burst) in settings.bursts.iter().enumerate() {
            let times = (0..=burst.repeat.min(MAX_REPEATS_SHOWN))
                .map(|repeat| burst.at + burst.every * f64::from(repeat));
            for time in times.skip(1).take_while(|&time| {
                time < settings.duration.unwrap_or(f64::INFINITY) && start + time <= self.length
            }) {
                self.diamond(ui, start + time, 3.0, self.color);
            }
            let area = self.between(start + burst.at, start + burst.at).expand2(vec2(6.0, 0.0));
            let response =
                self.grip(ui, area, Moment::Burst(index), burst.at, &format!("burst {}", index + 1));
            self.diamond(
                ui,
                start + burst.at,
                6.0,
                if response.hovered() { Color32::WHITE } else { self.color },
            );
        }
    }

    fn diamond(&self, ui: &Ui, time: f64, size: f32, color: Color32) {
        let middle = pos2(self.x_of(time), self.rect.center().y);
        let corners = [vec2(0.0, -size), vec2(size, 0.0), vec2(0.0, size), vec2(-size, 0.0)]
            .map(|corner| middle + corner);
        ui.painter().add(Shape::convex_polygon(corners.into(), color, Stroke::NONE));
    }

    /// An area that drags a time, which is `seconds` now.
    fn grip(&mut self, ui: &Ui, area: Rect, moment: Moment, seconds: f64, label: &str) -> Response {
        let (name, can_move) = (&self.emitter.name, self.emitter.can_move(moment));
        let id = ui.id().with((name, moment));
        let response = ui.interact(area, id, if can_move { Sense::click_and_drag() } else { Sense::click() });
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, format!("{name} {label}")));
        // What plays lags behind the text, so a drag goes by how things were when it began.
        let (first, length) = steady(ui, id, (seconds, self.length));
        if let Some(moved) = response.total_drag_delta().filter(|_| response.dragged()) {
            let seconds = first + f64::from(moved.x / self.rect.width()) * length;
            self.requests.change(
                DocumentId::MAIN,
                Vec::from_iter(self.emitter.set_time(&self.outline.text, moment, seconds)),
            );
        }
        if response.clicked() || response.drag_started() {
            self.requests.choice = Some(name.clone());
        }
        let cursor = if can_move { CursorIcon::ResizeHorizontal } else { CursorIcon::Default };
        response.on_hover_cursor(cursor).on_hover_text(format!("{label}: {seconds:.2} s"))
    }
}
