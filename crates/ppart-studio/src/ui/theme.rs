//! Colours and spacing. It is always dark, since effects are judged against a dark stage.

use eframe::egui::{
    Color32, Context, FontId, Frame, Margin, RichText, TextStyle, Theme, Ui, style::ScrollStyle, vec2,
};

pub const ACCENT: Color32 = Color32::from_rgb(255, 158, 74);
pub const ERROR: Color32 = Color32::from_rgb(255, 110, 110);
pub const WARNING: Color32 = Color32::from_rgb(240, 200, 90);
pub const TEXT: Color32 = Color32::from_rgb(208, 212, 222);
pub const DIM: Color32 = Color32::from_rgb(130, 137, 154);
pub const PANEL: Color32 = Color32::from_rgb(29, 31, 38);
pub const WELL: Color32 = Color32::from_rgb(20, 21, 27);
pub const LINE: Color32 = Color32::from_rgb(52, 56, 68);

pub fn code() -> FontId {
    FontId::monospace(12.0)
}

pub fn apply(context: &Context) {
    context.set_theme(Theme::Dark);
    context.style_mut_of(Theme::Dark, |style| {
        style.spacing.item_spacing = vec2(6.0, 5.0);
        style.spacing.button_padding = vec2(7.0, 2.0);
        style.spacing.interact_size = vec2(30.0, 20.0);
        style.spacing.scroll = ScrollStyle::thin();
        style.interaction.selectable_labels = false;
        style.text_styles.insert(TextStyle::Monospace, code());
        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, PANEL, WELL);
        visuals.selection.bg_fill = Color32::from_rgb(140, 84, 38);
        visuals.selection.stroke.color = Color32::from_rgb(255, 228, 200);
        visuals.slider_trailing_fill = true;
        let widgets = &mut visuals.widgets;
        (widgets.noninteractive.fg_stroke.color, widgets.inactive.fg_stroke.color) = (TEXT, TEXT);
        (widgets.noninteractive.bg_stroke.color, widgets.inactive.bg_fill) = (LINE, LINE);
        widgets.inactive.weak_bg_fill = Color32::from_rgb(45, 48, 59);
    });
}

/// A strip that says something which must not be missed.
pub fn banner(ui: &mut Ui, color: Color32, words: &str, buttons: impl FnOnce(&mut Ui)) {
    let frame = Frame::new()
        .fill(PANEL.lerp_to_gamma(color, 0.14))
        .inner_margin(Margin::symmetric(8, 5))
        .corner_radius(4);
    frame.show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.horizontal_wrapped(|ui| {
            ui.label(RichText::new(words).color(color));
            buttons(ui);
        });
    });
}

/// The tables' Markdown, for a tooltip.
pub fn plain(markdown: &str) -> String {
    markdown.replace('`', "")
}
