//! The start screen: the gallery, and a field for a file's path.

use std::{env, path::PathBuf};

use eframe::egui::{
    Align2, Button, CentralPanel, Color32, ColorImage, CursorIcon, FontId, Frame, Id, Key, Modal, Rect,
    RichText, ScrollArea, Sense, Stroke, StrokeKind, TextEdit, TextureHandle, TextureOptions, Ui, WidgetInfo,
    WidgetType, pos2, vec2,
};
use ppart::Dimension;
use ppart_gallery::{Entry, GALLERY};
use ppart_raster::Picture;

use super::{
    fields::Destination,
    native::FileDialog,
    theme::{ACCENT, DIM, ERROR, LINE, TEXT, WELL, banner},
};
use crate::{
    editing::copy_from_gallery,
    preview::{Wake, Worker, thumbnail},
};

const PICTURE: [u16; 2] = [264, 165];

/// What a new effect starts as.
#[derive(Clone, Copy)]
enum Origin {
    Copy(&'static Entry),
    Blank(Dimension),
}

/// An effect that is about to be given a name.
struct Choice {
    origin: Origin,
    destination: Destination,
    refusal: Option<String>,
}

impl Choice {
    fn new(origin: Origin, name: &str) -> Self {
        let path = env::current_dir().unwrap_or_default().join(name).with_extension("peffect");
        Self { origin, destination: Destination::new(&path), refusal: None }
    }

    fn create(&self) -> anyhow::Result<Opening> {
        let path = self.destination.path("peffect");
        anyhow::ensure!(self.destination.has_name(), "give the file a name");
        match self.origin {
            Origin::Copy(entry) => Ok((copy_from_gallery(entry, &path)?, None)),
            Origin::Blank(_) if path.exists() => {
                anyhow::bail!("{} is there already; choose another name", path.display())
            }
            Origin::Blank(dimension) => Ok((path, Some(dimension))),
        }
    }
}

/// A file to open, with the dimension that the user has chosen for it.
pub type Opening = (PathBuf, Option<Dimension>);

pub struct Start {
    pub message: Option<String>,
    path: String,
    choice: Option<Choice>,
    dialog: FileDialog,
    painter: Worker<&'static Entry, anyhow::Result<Picture>>,
    /// For as many of the gallery's effects as have been drawn.
    pictures: Vec<Result<TextureHandle, String>>,
}

impl Start {
    pub fn new(wake: Wake) -> Self {
        let painter = Worker::new(wake, |entry| thumbnail(entry, PICTURE));
        Self {
            message: None,
            path: String::new(),
            choice: None,
            dialog: FileDialog::default(),
            painter,
            pictures: Vec::new(),
        }
    }

    /// Brings up the system's dialog for opening a file.
    pub fn browse(&mut self, ui: &Ui) {
        self.dialog.open(ui.ctx(), &env::current_dir().unwrap_or_default(), &["peffect", "ppart", "scn"]);
    }

    /// Gives the file to open, once there is one.
    pub fn show(&mut self, ui: &mut Ui) -> Option<Opening> {
        self.fetch_pictures(ui);
        let frame = Frame::central_panel(ui.style()).inner_margin(32);
        let typed = CentralPanel::default().frame(frame).show(ui, |ui| {
            ui.label(RichText::new("ppart studio").size(26.0).color(ACCENT));
            ui.add_space(4.0);
            ui.horizontal(|ui| {
                for (label, dimension) in
                    [("New 3D effect", Dimension::Three), ("New 2D effect", Dimension::Two)]
                {
                    if ui.button(label).clicked() {
                        self.choice = Some(Choice::new(Origin::Blank(dimension), "effect"));
                    }
                }
                if ui.button("Open a file…").clicked() {
                    self.browse(ui);
                }
            });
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
        self.ask_for_name(ui)
            .or(typed.inner.or(self.dialog.poll()).map(|path| (path, None)))
            .inspect(|_| self.message = None)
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
            self.choice = Some(Choice::new(Origin::Copy(entry), entry.name));
        }
    }

    fn ask_for_name(&mut self, ui: &Ui) -> Option<Opening> {
        let choice = self.choice.as_mut()?;
        let modal = Modal::new(Id::new("copy")).show(ui.ctx(), |ui| {
            ui.set_width(480.0);
            let entry = if let Origin::Copy(entry) = choice.origin { Some(entry) } else { None };
            ui.heading(entry.map_or("A new effect".into(), |entry| format!("Your own {}", entry.name)));
            let is_entered = choice.destination.show(ui, "Save it as", "peffect");
            for (file, _) in entry.iter().flat_map(|entry| entry.named) {
                ui.colored_label(DIM, format!("{file} goes beside it."));
            }
            choice.refusal.iter().for_each(|refusal| _ = ui.colored_label(ERROR, refusal));
            ui.add_space(8.0);
            let buttons = ui.horizontal(|ui| (ui.button("Create").clicked(), ui.button("Cancel").clicked()));
            let (creates, cancels) = buttons.inner;
            if cancels {
                ui.close();
            }
            let copied = (creates || is_entered).then(|| choice.create())?;
            copied.inspect_err(|error| choice.refusal = Some(format!("{error:#}"))).ok()
        });
        if modal.should_close() || modal.inner.is_some() {
            self.choice = None;
        }
        modal.inner
    }
}
