//! Text fields that several panels share.

use std::path::{Path, PathBuf};

use eframe::egui::{Id, Key, Popup, PopupCloseBehavior, Response, TextEdit, Ui};

use super::native::FileDialog;

/// A field that shows `now` until it is typed in. It gives what was typed once it is left, unless that was with Escape.
pub fn draft(ui: &mut Ui, id: Id, label: &str, now: &str, width: f32) -> Option<String> {
    let mut typed = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| now.into());
    let response = ui.add(TextEdit::singleline(&mut typed).id(id).desired_width(width));
    ui.accesskit_node_builder(response.id, |node| node.set_label(label));
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, typed.clone()));
    }
    (response.lost_focus() && typed != now && !ui.input(|input| input.key_pressed(Key::Escape)))
        .then_some(typed)
}

/// The menu of a right-click, which stays open while its fields are used.
pub fn context_menu(response: &Response, contents: impl FnOnce(&mut Ui)) {
    Popup::context_menu(response).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(contents);
}

/// The same for a button.
pub fn menu(response: &Response, contents: impl FnOnce(&mut Ui)) {
    Popup::menu(response).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(contents);
}

/// Where a file is to be written. It can be typed, or chosen in the system's dialog.
pub struct Destination {
    pub typed: String,
    /// What a bare name is in.
    folder: PathBuf,
    dialog: FileDialog,
    is_new: bool,
}

impl Destination {
    pub fn new(suggested: &Path) -> Self {
        let folder = suggested.parent().map(PathBuf::from).unwrap_or_default();
        Self { typed: suggested.display().to_string(), folder, dialog: FileDialog::default(), is_new: true }
    }

    /// What has been typed, with `extension` added if it does not end in that.
    pub fn path(&self, extension: &str) -> PathBuf {
        let path = self.folder.join(self.typed.trim());
        if path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension)) {
            path
        } else {
            path.with_added_extension(extension)
        }
    }

    pub fn has_name(&self) -> bool {
        !self.typed.trim().is_empty() && !self.folder.join(self.typed.trim()).is_dir()
    }

    /// Says whether Enter was pressed in it.
    pub fn show(&mut self, ui: &mut Ui, label: &str, extension: &str) -> bool {
        if let Some(path) = self.dialog.poll() {
            self.typed = path.display().to_string();
        }
        let label = ui.label(label);
        let row = ui.horizontal(|ui| {
            let field = ui
                .add(TextEdit::singleline(&mut self.typed).desired_width(ui.available_width() - 84.0))
                .labelled_by(label.id);
            if std::mem::take(&mut self.is_new) {
                field.request_focus();
            }
            if ui.button("Browse…").clicked() {
                let suggested = self.path(extension);
                self.dialog.save(ui.ctx(), &suggested);
            }
            field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))
        });
        row.inner
    }
}
