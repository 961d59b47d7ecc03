//! The widgets of one value. A formula is shown as it is written, with a widget in place of each number and colour.

use std::cell::RefCell;

use eframe::egui::{
    Color32, ComboBox, DragValue, Id, Popup, PopupCloseBehavior, Response, RichText, Sense, Slider,
    SliderClamping, StrokeKind, Ui, WidgetInfo, WidgetType,
    color_picker::{Alpha, color_picker_hsva_2d, show_color_at},
    ecolor::Hsva,
    vec2,
};
use ppart_syntax::{Edit, Role, Span};

use super::{curves, fields, theme::DIM, viewport::round_step};
use crate::outline::{Change, Color, Number, Piece, Row};

/// The edits that the user has just asked for. `note` goes after the value.
pub fn value(ui: &mut Ui, row: &Row, text: &str, note: Option<&str>) -> Change {
    let (mut edits, mut pick) = (Vec::new(), None);
    if let Some(parts) = parts_of_param(row).filter(|_| note.is_none()) {
        for (part, axis) in parts.into_iter().zip(["x", "y", "z", "w"]) {
            ui.push_id(axis, |ui| {
                ui.horizontal_wrapped(|ui| {
                    let label = format!("{} {axis}", row.name);
                    ui.label(RichText::new(axis).monospace().color(DIM));
                    edits.extend(
                        slider(ui, part, &label, true).into_iter().chain(number(ui, part, text, &label)),
                    );
                })
            });
        }
        return edits.into();
    }
    // A curve needs the whole width, so the formula breaks around it.
    for (line, pieces) in row.pieces.split_inclusive(|piece| matches!(piece, Piece::Curve(_))).enumerate() {
        let is_only_brackets = |piece: &Piece| matches!(piece, Piece::Words(words) if words.chars().all(|sign| ") ,".contains(sign)));
        if line > 0 && pieces.iter().all(is_only_brackets) {
            continue;
        }
        ui.push_id(line, |ui| {
            ui.horizontal_wrapped(|ui| {
                (ui.spacing_mut().item_spacing, ui.spacing_mut().button_padding.x) = (vec2(3.0, 3.0), 4.0);
                if let ([Piece::Number(number)], None) = (&row.pieces[..], note) {
                    edits.extend(slider(ui, number, &row.name, row.role == Role::Param));
                }
                for piece in pieces {
                    match piece {
                        Piece::Words(words) => _ = ui.label(RichText::new(words).monospace().color(DIM)),
                        Piece::Number(literal) => edits.extend(number(ui, literal, text, &row.name)),
                        Piece::Color(literal) => edits.extend(color(ui, literal, &row.name)),
                        Piece::Choice { span, options } => {
                            edits.extend(choice(ui, *span, text, options, &row.name))
                        }
                        Piece::Path(span) => edits.extend(path(ui, *span, text, &row.name)),
                        Piece::Curve(_) => {}
                    }
                }
                if let Some(change) = row.pick_file().filter(|_| line == 0) {
                    let button = ui.button("Pick…");
                    name(ui, &button, &format!("Pick the file of {}", row.name));
                    pick = button.clicked().then_some(change);
                }
                note.inspect(|note| _ = ui.label(RichText::new(*note).italics()));
            });
            if let Some(Piece::Curve(curve)) = pieces.last() {
                edits.extend(curves::editor(ui, curve, text, &row.name));
            }
        });
    }
    pick.unwrap_or(edits.into())
}

/// The numbers of a param that is a plain vector, each of which gets a slider.
fn parts_of_param(row: &Row) -> Option<Vec<&Number>> {
    let mut parts = Vec::new();
    for piece in &row.pieces {
        match piece {
            Piece::Number(number) => parts.push(number),
            Piece::Words(words) if ["(", ",", ")"].contains(&words.as_str()) => {}
            _ => return None,
        }
    }
    (row.role == Role::Param && (2..=4).contains(&parts.len())).then_some(parts)
}

/// A value that follows `now`, except that it holds still while the pointer is down.
pub fn steady<T: Clone + Send + Sync + 'static>(ui: &Ui, id: Id, now: T) -> T {
    let is_held = ui.input(|input| input.pointer.any_down() || input.pointer.any_released());
    ui.data_mut(|data| {
        let value = data.get_temp(id).filter(|_| is_held).unwrap_or(now);
        data.insert_temp(id, value.clone());
        value
    })
}

/// Tells a screen reader, and a test, which key a widget belongs to.
fn name(ui: &Ui, response: &Response, label: &str) {
    ui.accesskit_node_builder(response.id, |node| node.set_label(label));
}

/// Where a number has no limit, the slider reaches a little past its value, and further once it is let go.
/// A param's slider spans its whole range, but a key's ceiling is far beyond any useful value.
fn slider(ui: &mut Ui, number: &Number, label: &str, is_param: bool) -> Option<Edit> {
    let (limits, reach) = (
        number.limits,
        if number.value == 0.0 {
            1.0
        } else {
            round_step(number.value.abs() * 1.5).clamp(if is_param { 1.0 } else { 1e-6 }, 1e30)
        },
    );
    let low = limits.floor.unwrap_or(if number.value > 0.0 && !is_param { 0.0 } else { -reach });
    let high = limits.ceiling.filter(|&ceiling| is_param || ceiling <= reach.max(1.0));
    let (low, high) =
        steady(ui, ui.id().with("reach"), (low, high.unwrap_or(reach.max(low + reach.min(1.0)))));
    let mut value = number.value;
    ui.spacing_mut().slider_width = (ui.available_width() - 66.0).max(40.0);
    let response =
        ui.add(Slider::new(&mut value, low..=high).show_value(false).clamping(SliderClamping::Never));
    name(ui, &response, &format!("{label} slider"));
    ui.add_space(4.0);
    number.set(value).filter(|_| response.changed())
}

/// What is typed in it and is no number goes in as a formula.
pub fn number(ui: &mut Ui, number: &Number, text: &str, label: &str) -> Option<Edit> {
    let (mut value, formula) = (number.value, RefCell::new(None));
    let usual = if value == 0.0 { 1.0 } else { value.abs().max(0.01) };
    let speed = steady(
        ui,
        ui.next_auto_id().with("speed"),
        (usual * 0.01).max(if number.limits.is_whole { 0.1 } else { 0.0 }),
    );
    // The value is shown in full, since whatever is shown is read back when the field is left.
    let field =
        DragValue::new(&mut value).speed(speed).custom_formatter(|value, _| (value as f32).to_string());
    let parse = |typed: &str| {
        let plain = typed.trim().parse().ok().filter(|number: &f64| number.is_finite());
        formula
            .replace((plain.is_none() && !typed.trim().is_empty()).then(|| number.set_formula(text, typed)));
        plain
    };
    let response = ui.add(field.custom_parser(parse).update_while_editing(false));
    name(ui, &response, label);
    if !response.has_focus() {
        // egui would read what was typed once more in the next frame, even after Escape.
        ui.data_mut(|data| data.remove::<String>(response.id));
    }
    formula.take().or(number.set(value))
}

pub fn color(ui: &mut Ui, color: &Color, label: &str) -> Vec<Edit> {
    let [red, green, blue, mut alpha] = color.rgba;
    let mut rgb = [red, green, blue];
    let (rect, swatch) = ui.allocate_exact_size(vec2(34.0, 20.0), Sense::click());
    swatch.widget_info(|| WidgetInfo::labeled(WidgetType::ColorButton, true, format!("{label} colour")));
    let (left, right) = rect.split_left_right_at_fraction(0.5);
    show_color_at(ui.painter(), Color32::from_rgb(red, green, blue), left);
    show_color_at(ui.painter(), Color32::from_rgba_unmultiplied(red, green, blue, alpha), right);
    ui.painter().rect_stroke(
        rect,
        2,
        (1.0, if swatch.hovered() { Color32::WHITE } else { DIM }),
        StrokeKind::Inside,
    );

    let popup =
        Popup::from_toggle_button_response(&swatch).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    popup.show(|ui| {
        rgb_picker(ui, swatch.id, &mut rgb);
        let hex: String = color.rgba[..3 + usize::from(color.rgba[3] < 255)]
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect();
        let typed = fields::draft(ui, swatch.id.with("hex"), "Hex", &format!("#{hex}"), 90.0);
        if let Some([red, green, blue, opacity]) = typed.and_then(|typed| color.parse_hex(&typed)) {
            (rgb, alpha) = ([red, green, blue], opacity);
        }
        if color.takes_alpha {
            ui.spacing_mut().slider_width = 140.0;
            ui.add(Slider::new(&mut alpha, 0..=255).text("alpha"));
        }
    });
    color.set([rgb[0], rgb[1], rgb[2], alpha])
}

pub fn rgb_picker(ui: &mut Ui, id: Id, rgb: &mut [u8; 3]) {
    // The picker's own state is kept for as long as it gives these bytes, because grey has no hue to go back to.
    let kept = ui.data(|data| data.get_temp::<Hsva>(id)).filter(|kept| kept.to_srgb() == *rgb);
    let mut picked = kept.unwrap_or(Hsva::from_srgb(*rgb));
    ui.spacing_mut().slider_width = 220.0;
    // Alpha is kept out of egui's picker, which multiplies by it and so shifts the colour of something faint.
    if color_picker_hsva_2d(ui, &mut picked, Alpha::Opaque) {
        *rgb = picked.to_srgb();
    }
    ui.data_mut(|data| data.insert_temp(id, picked));
}

fn choice(ui: &mut Ui, span: Span, text: &str, options: &[&str], label: &str) -> Option<Edit> {
    let current = text[span].to_ascii_lowercase();
    if options == ["true", "false"] && options.contains(&current.as_str()) {
        let mut is_on = current == "true";
        let response = ui.checkbox(&mut is_on, "");
        name(ui, &response, label);
        return response.changed().then(|| Edit::replace(span, is_on.to_string()));
    }
    let list = ComboBox::from_id_salt(ui.next_auto_id()).selected_text(&current).show_ui(ui, |ui| {
        let chosen =
            options.iter().filter(|&&option| ui.selectable_label(option == current, option).clicked());
        chosen.fold(None, |_, option| Some(*option))
    });
    name(ui, &list.response, label);
    list.inner.flatten().filter(|option| *option != current).map(|option| Edit::replace(span, option))
}

/// It is taken when the field is left, since half a path names no file.
fn path(ui: &mut Ui, span: Span, text: &str, label: &str) -> Option<Edit> {
    let typed = fields::draft(ui, ui.next_auto_id().with("path"), label, &text[span], 150.0)?;
    Some(Edit::replace(span, typed.replace('"', "")))
}
