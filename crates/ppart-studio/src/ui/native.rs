//! The system's own dialogs for opening and saving a file.

use std::{
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver},
    thread,
};

use eframe::egui::Context;
use rfd::{AsyncFileDialog, FileHandle};

/// One that may be open. The window goes on drawing meanwhile.
#[derive(Default)]
pub struct FileDialog(Option<Receiver<Option<PathBuf>>>);

fn dialog(folder: &Path, extensions: &[&str]) -> AsyncFileDialog {
    AsyncFileDialog::new().set_directory(folder).add_filter(extensions.join(", "), extensions)
}

impl FileDialog {
    pub fn open(&mut self, context: &Context, folder: &Path, extensions: &[&str]) {
        self.wait_for(context, || dialog(folder, extensions).pick_file());
    }

    /// It starts at the file that is `suggested`, and keeps to its extension.
    pub fn save(&mut self, context: &Context, suggested: &Path) {
        let [name, extension] = [suggested.file_name(), suggested.extension()]
            .map(|part| part.unwrap_or_default().to_string_lossy());
        self.wait_for(context, || {
            dialog(suggested.parent().unwrap_or(suggested), &[&extension]).set_file_name(name).save_file()
        });
    }

    fn wait_for<F: Future<Output = Option<FileHandle>> + Send + 'static>(
        &mut self,
        context: &Context,
        ask: impl FnOnce() -> F,
    ) {
        if self.0.is_none() {
            let ((sender, receiver), answer, context) = (mpsc::channel(), ask(), context.clone());
            thread::spawn(move || {
                _ = sender.send(pollster::block_on(answer).map(PathBuf::from));
                context.request_repaint();
            });
            self.0 = Some(receiver);
        }
    }

    /// The file, once the user has chosen one.
    pub fn poll(&mut self) -> Option<PathBuf> {
        let answer = self.0.as_ref()?.try_recv().ok()?;
        self.0 = None;
        answer
    }
}
