//! The start screen: the gallery, and a field for a file's path.

use std::{env, path::PathBuf};

use eframe::egui::{
    Align2, Button, CentralPanel, Color32, ColorImage, CursorIcon, FontId, Frame, Id, Key, Modal, Rect,
    RichText, ScrollArea, Sense, Stroke, StrokeKind, TextEdit, TextureHandle, TextureOptions, Ui, WidgetInfo,
    WidgetType, pos2, vec2,
};
use ppart_gallery::{Entry, GALLERY};
use ppart_raster::Picture;

use super::theme::{ACCENT, DIM, ERROR, LINE, TEXT, WELL, banner};
use crate::{
    editing::copy_from_gallery,
    preview::{Wake, Worker, thumbnail},
};

const PICTURE: [u16; 2] = [264, 165];

/// A gallery effect that is about to be copied.
struct Choice {
    entry: &'static Entry,
    path: String,
    refusal: Option<String>,
    is_new: bool,
}

pub struct Start {
    pub message: Option<String>,
    path: String,
    choice: Option<Choice>,
    painter: Worker<&'static Entry, anyhow::Result<Picture>>,
    /// For as many of the gallery's effects as have been drawn.
    pictures: Vec<Result<TextureHandle, String>>,
}

impl Start {
    pub fn new(wake: Wake) -> Self {
        let painter = Worker::new(wake, |entry| thumbnail(entry, PICTURE));
        Self { message: None, path: String::new(), choice: None, painter, pictures: Vec::new() }
    }

    /// Gives the file to open, once there is one.
    pub fn show(&mut self, ui: &mut Ui) -> Option<PathBuf> {
        self.fetch_pictures(ui);
        let frame = Frame::central_panel(ui.style()).inner_margin(32);
        let typed = CentralPanel::default().frame(frame).show(ui, |ui| {
            ui.label(RichText::new("ppart studio").size(26.0).color(ACCENT));
            ui.add_space(4.0);
            let typed = ui.horizontal(|ui| self.path_field(ui)).inner;
            self.message.iter().for_each(|message| banner(ui, ERROR, message, |_| {}));
            ui.add_space(12.0);
            ui.heading("Or start from the gallery");
            ui.add_space(4.0);
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                ui.spacing_mut().item_spacing = vec2(16.0, 16.0);
                ui.horizontal_wrapped(|ui| {
                    GALLERY.iter().enumerate().for_each(|(index, entry)| self.card(ui, index, entry))
                });
            });
            typed
        });
        self.ask_for_name(ui).or(typed.inner).inspect(|_| self.message = None)
    }

    fn fetch_pictures(&mut self, ui: &Ui) {
        if let Some(picture) = self.painter.poll() {
            let texture = picture.map(|picture| {
                let image = ColorImage::from_rgb(PICTURE.map(usize::from), picture.pixels().as_flattened());
                ui.load_texture("gallery", image, TextureOptions::LINEAR)
            });
            self.pictures.push(texture.map_err(|error| format!("{error:#}")));
        }
        if let Some(entry) = GALLERY.get(self.pictures.len()).filter(|_| !self.painter.is_busy()) {
            self.painter.start(entry);
        }
    }

    fn path_field(&mut self, ui: &mut Ui) -> Option<PathBuf> {
        let label = ui.label("File");
        let field = TextEdit::singleline(&mut self.path)
            .hint_text("the path of a .ppart or a .peffect, or of a new one");
        let is_entered = ui.add(field.desired_width(460.0)).labelled_by(label.id).lost_focus()
            && ui.input(|input| input.key_pressed(Key::Enter));
        let path = self.path.trim();
        (ui.add_enabled(!path.is_empty(), Button::new("Open")).clicked() || is_entered && !path.is_empty())
            .then(|| path.into())
    }

    fn card(&mut self, ui: &mut Ui, index: usize, entry: &'static Entry) {
        let size = vec2(PICTURE[0].into(), PICTURE[1].into());
        let (rect, response) = ui.allocate_exact_size(size + vec2(0.0, 88.0), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, entry.name));
        let (painter, picture) = (ui.painter_at(rect), Rect::from_min_size(rect.min, size));
        let words =
            |text: &str, color| painter.layout(text.into(), FontId::proportional(12.0), color, size.x - 20.0);
        painter.rect_filled(rect, 4, WELL);
        match self.pictures.get(index) {
            Some(Ok(texture)) => {
                _ = painter.image(
                    texture.id(),
                    picture,
                    Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
                    Color32::WHITE,
                )
            }
            Some(Err(reason)) => painter.galley(picture.min + vec2(10.0, 10.0), words(reason, ERROR), ERROR),
            None => {}
        }
        let corner = picture.left_bottom() + vec2(10.0, 6.0);
        painter.text(corner, Align2::LEFT_TOP, entry.name, FontId::proportional(15.0), TEXT);
        painter.galley(corner + vec2(0.0, 20.0), words(entry.summary(), DIM), DIM);
        painter.rect_stroke(
            rect,
            4,
            Stroke::new(1.0, if response.hovered() || response.has_focus() { ACCENT } else { LINE }),
            StrokeKind::Inside,
        );
        if response.on_hover_cursor(CursorIcon::PointingHand).clicked() {
            let path = env::current_dir().unwrap_or_default().join(entry.name).with_extension("peffect");
            self.choice =
                Some(Choice { entry, path: path.display().to_string(), refusal: None, is_new: true });
        }
    }

    fn ask_for_name(&mut self, ui: &Ui) -> Option<PathBuf> {
        let choice = self.choice.as_mut()?;
        let modal = Modal::new(Id::new("copy")).show(ui.ctx(), |ui| {
            ui.set_width(480.0);
            ui.heading(format!("Your own {}", choice.entry.name));
            let label = ui.label("Save it as");
            let field = ui
                .add(TextEdit::singleline(&mut choice.path).desired_width(f32::INFINITY))
                .labelled_by(label.id);
            if std::mem::take(&mut choice.is_new) {
                field.request_focus();
            }
            let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            for (image, _) in choice.entry.files().skip(1) {
                ui.colored_label(DIM, format!("{image} goes beside it."));
            }
            choice.refusal.iter().for_each(|refusal| _ = ui.colored_label(ERROR, refusal));
            ui.add_space(8.0);
            let buttons = ui.horizontal(|ui| (ui.button("Create").clicked(), ui.button("Cancel").clicked()));
            let (creates, cancels) = buttons.inner;
            if cancels {
                ui.close();
            }
            let copied = (creates || is_entered)
                .then(|| copy_from_gallery(choice.entry, choice.path.trim().as_ref()))?;
            copied.inspect_err(|error| choice.refusal = Some(format!("{error:#}"))).ok()
        });
        if modal.should_close() || modal.inner.is_some() {
            self.choice = None;
        }
        modal.inner
    }
}
