//! The handles that edit an emitter's place and the vector params, and the outlines of its shapes.

use std::f32::consts::TAU;

use eframe::egui::{
    Align2, Color32, CursorIcon, FontId, Id, Pos2, Rect, Sense, Stroke, Ui, WidgetInfo, WidgetType, vec2,
};
use ppart::{
    Asset, Dimension,
    glam::{Affine3A, Quat, Vec2, Vec3},
};

use super::{
    controls::steady,
    highlight::DECLARED,
    overlay::{LIVE_BOUNDS, Overlay, edges, y_up},
    request::Requests,
    theme::{ACCENT, ERROR},
};
use crate::{
    editing::{DocumentId, Guide, Project, Shape, guides},
    outline::{EmitterOutline, Outline},
    preview::Preview,
};

const GREEN: Color32 = Color32::from_rgb(120, 220, 120);
const AXES: [(Vec3, &str, Color32); 3] =
    [(Vec3::X, "x", ERROR), (Vec3::Y, "y", GREEN), (Vec3::Z, "z", LIVE_BOUNDS)];
/// The lengths on the screen of an axis's arm, and of the one that turns the emitter.
const ARM: f32 = 46.0;
const LEVER: f32 = 76.0;
/// Working out the shapes of a larger file would hold up a drag.
const MAX_GUIDED_BYTES: usize = 64 << 10;

#[derive(Default)]
pub struct Handles {
    guides: Vec<Guide>,
    /// The revision, the emitter and the dimension that they are for.
    found_for: Option<(u64, usize, Dimension)>,
}

impl Handles {
    pub fn show(
        &mut self,
        ui: &Ui,
        overlay: &Overlay,
        (project, chosen): (&Project, usize),
        preview: &Preview,
        requests: &mut Requests,
    ) {
        let Some(status) = preview.status() else { return };
        let (outline, wanted) =
            (project.outline(DocumentId::MAIN), Some((project.revision(), chosen, status.dimension)));
        let emitter = outline.emitters.get(chosen);
        if std::mem::replace(&mut self.found_for, wanted) != wanted {
            self.guides = if outline.text.len() <= MAX_GUIDED_BYTES {
                guides(project, emitter, status.dimension)
            } else {
                Vec::new()
            };
        }
        let (effect, played) = (
            Affine3A::from_translation(status.position),
            emitter.and_then(|emitter| played_place(preview, emitter)),
        );
        for guide in &self.guides {
            let frame =
                if guide.is_in_world { Affine3A::IDENTITY } else { effect * played.unwrap_or_default() };
            draw_shape(
                overlay,
                guide.shape,
                frame,
                if guide.is_collider { ERROR } else { GREEN }.gamma_multiply(0.45),
            );
        }
        for row in &outline.top.rows {
            let Some(place) = row.place() else { continue };
            let (id, shown) = (ui.id().with(("param", &row.name)), status.position + place);
            let first = steady(ui, id, place);
            if let Some(moved) = knob(ui, overlay, id, shown, &format!("{} handle", row.name), DECLARED) {
                let place = first + overlay.camera.across(status.position + first, moved);
                requests.change(
                    DocumentId::MAIN,
                    Vec::from_iter(row.move_to(place, overlay.camera.world_per_point() * 2.0)),
                );
            }
            if let Some(at) = point(overlay, shown) {
                overlay.painter.text(
                    at + vec2(9.0, 0.0),
                    Align2::LEFT_CENTER,
                    &row.name,
                    FontId::proportional(11.0),
                    DECLARED,
                );
            }
        }
        if let Some(emitter) = emitter
            && let Some(parent) = steady(ui, ui.id().with("parent"), parent_of(emitter, played))
        {
            place_emitter(ui, overlay, (&outline, emitter), effect * parent, requests);
        }
    }
}

/// Where the effect that is playing has put an emitter.
fn played_place(preview: &Preview, emitter: &EmitterOutline) -> Option<Affine3A> {
    let Asset::Effect(effect) = &preview.show()?.asset else { return None };
    let (_, place) = effect.names().zip(effect.transforms()).find(|(name, _)| *name == emitter.name)?;
    Some(Affine3A::from_scale_rotation_translation(place.scale, place.rotation, place.position))
}

/// The frame that an emitter's own position is in.
fn parent_of(emitter: &EmitterOutline, played: Option<Affine3A>) -> Option<Affine3A> {
    if !emitter.has_parent {
        return Some(Affine3A::IDENTITY);
    }
    let own =
        Affine3A::from_scale_rotation_translation(emitter.scale()?, emitter.rotation()?, emitter.position()?);
    Some(played? * own.inverse()).filter(|parent| parent.inverse().is_finite())
}

fn point(overlay: &Overlay, place: Vec3) -> Option<Pos2> {
    overlay.camera.project(place).map(|place| overlay.on_screen(place))
}

/// Gives how far it has been dragged across the screen, while it is.
fn knob(ui: &Ui, overlay: &Overlay, id: Id, place: Vec3, label: &str, color: Color32) -> Option<Vec2> {
    let at = point(overlay, place)?;
    let response = ui.interact(
        Rect::from_center_size(at, vec2(14.0, 14.0)).intersect(overlay.painter.clip_rect()),
        id,
        Sense::drag(),
    );
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, label));
    overlay.painter.circle(
        at,
        if response.hovered() { 6.0 } else { 4.5 },
        color,
        Stroke::new(1.0, Color32::BLACK),
    );
    let moved = response.total_drag_delta().filter(|moved| response.dragged() && moved.length() > 0.0);
    response.on_hover_cursor(CursorIcon::Grab).on_hover_text(label);
    moved.map(y_up)
}

/// An arm for each axis of `frame`, and a lever along the emitter's own Y. A formula gets none.
fn place_emitter(
    ui: &Ui,
    overlay: &Overlay,
    (outline, emitter): (&Outline, &EmitterOutline),
    frame: Affine3A,
    requests: &mut Requests,
) {
    let Some(position) = emitter.position() else { return };
    let (camera, origin, step) =
        (&overlay.camera, frame.transform_point3(position), overlay.camera.world_per_point());
    let first = steady(ui, ui.id().with("position"), position);
    let has_place = !outline.is_triggered(&emitter.name);
    for (axis, name, color) in AXES.into_iter().take(3 - usize::from(camera.is_flat)).filter(|_| has_place) {
        let (along, start) = (frame.transform_vector3(axis), frame.transform_point3(first));
        let arm = along.normalize_or_zero() * ARM * step;
        overlay.line(origin, origin + arm, color.gamma_multiply(0.7));
        let moved = knob(ui, overlay, ui.id().with(name), origin + arm, &format!("Move along {name}"), color);
        if let (Some(moved), Some(from), Some(to)) =
            (moved, camera.project(start), camera.project(start + arm))
        {
            // An axis that points at the camera would fly off at a touch.
            let arms = moved.dot(to - from) / from.distance_squared(to).max(100.0);
            let position = first + axis * arms * arm.length() / along.length();
            requests.change(
                DocumentId::MAIN,
                emitter.move_to(&outline.text, position, step * 2.0 / along.length()),
            );
        }
    }
    let Some(rotation) = emitter.rotation() else { return };
    let lever =
        |rotation: Quat| frame.transform_vector3(rotation * Vec3::Y).normalize_or_zero() * LEVER * step;
    let first = steady(ui, ui.id().with("rotation"), rotation);
    overlay.line(origin, origin + lever(rotation), ACCENT.gamma_multiply(0.4));
    if let Some(moved) = knob(ui, overlay, ui.id().with("turn"), origin + lever(rotation), "Turn", ACCENT)
        && let Some(up) =
            frame.inverse().transform_vector3(lever(first) + camera.across(origin, moved)).try_normalize()
    {
        let turned = if camera.is_flat {
            Quat::from_rotation_z(Vec2::Y.angle_to(up.truncate()))
        } else {
            Quat::from_rotation_arc(first * Vec3::Y, up) * first
        };
        requests.change(DocumentId::MAIN, emitter.turn_to(&outline.text, turned));
    }
}

fn draw_shape(overlay: &Overlay, shape: Shape, frame: Affine3A, color: Color32) {
    const SIDES: u8 = 40;
    let is_flat = overlay.camera.is_flat;
    let flattened = Vec3::new(1.0, 1.0, if is_flat { 0.0 } else { 1.0 });
    let line = |from: Vec3, to: Vec3| {
        overlay.line(frame.transform_point3(from * flattened), frame.transform_point3(to * flattened), color)
    };
    let circle = |centre: Vec3, [first, second]: [Vec3; 2], radius: f32| {
        let corner = |side: u8| Vec2::from_angle(f32::from(side) / f32::from(SIDES) * TAU) * radius;
        let corner = |side| centre + first * corner(side).x + second * corner(side).y;
        (0..SIDES).for_each(|side| line(corner(side), corner(side + 1)));
    };
    let planes = [[Vec3::X, Vec3::Y], [Vec3::X, Vec3::Z], [Vec3::Y, Vec3::Z]];
    match shape {
        Shape::Ball { centre, radius } => planes
            .into_iter()
            .take(if is_flat { 1 } else { 3 })
            .for_each(|plane| circle(centre, plane, radius)),
        Shape::Circle { centre, radius } => circle(centre, planes[usize::from(!is_flat)], radius),
        Shape::Line { from, to } => line(from, to),
        Shape::Box { min, max } => edges(min, max).for_each(|[from, to]| line(from, to)),
        Shape::Plane { point, normal } => {
            let reach = overlay.camera.reach * 0.8;
            let along = normal.cross(Vec3::Z).normalize_or(Vec3::X) * reach;
            let across = if is_flat { Vec3::ZERO } else { normal.cross(along) };
            let corners = [along + across, across - along, -along - across, along - across, along + across];
            corners.windows(2).for_each(|pair| line(point + pair[0], point + pair[1]));
            line(point, point + normal * reach / 8.0);
        }
    }
}
