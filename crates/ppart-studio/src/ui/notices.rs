//! The banners over the viewport. They float, so that none moves a control.

use eframe::egui::{Align2, Area, Id, Order, Rect, Ui, vec2};

use super::{
    Editor,
    theme::{ERROR, TEXT, WARNING, banner},
};
use crate::editing::Disk;

impl Editor {
    pub(super) fn banners(&mut self, ui: &Ui, viewport: Rect) {
        let is_quiet = self.notice.is_none()
            && !matches!(self.watch, Some((_, Err(_))))
            && self.project.documents().all(|(_, document)| *document.disk() == Disk::Same);
        if !is_quiet {
            Area::new(Id::new("banners"))
                .order(Order::Middle)
                .pivot(Align2::LEFT_BOTTOM)
                .fixed_pos(viewport.left_bottom() + vec2(8.0, -28.0))
                .show(ui.ctx(), |ui| {
                    ui.set_width((viewport.width() - 16.0).max(120.0));
                    self.each_banner(ui);
                });
        }
    }

    fn each_banner(&mut self, ui: &mut Ui) {
        let documents = self.project.documents().filter(|(_, document)| *document.disk() != Disk::Same);
        let troubled: Vec<_> =
            documents.map(|(id, document)| (id, document.name(), document.disk().clone())).collect();
        for (id, name, disk) in troubled {
            match disk {
                Disk::Same => {}
                Disk::Missing => {
                    banner(ui, WARNING, &format!("{name} is not on disk. Saving will make it."), |_| {})
                }
                Disk::Unreadable(reason) => {
                    banner(ui, ERROR, &format!("{name} can no longer be read: {reason}"), |_| {})
                }
                Disk::Changed(_) => banner(
                    ui,
                    WARNING,
                    &format!("{name} has changed on disk, and you have unsaved edits."),
                    |ui| {
                        if ui
                            .button("Keep mine")
                            .on_hover_text("The next save replaces what is on disk")
                            .clicked()
                        {
                            self.project.keep_mine(id);
                            self.notice = None;
                        }
                        if ui.button("Load theirs").on_hover_text("Undo brings your edits back").clicked() {
                            self.project.load_theirs(id);
                            self.notice = None;
                        }
                    },
                ),
            }
        }
        if let Some((_, Err(reason))) = &self.watch {
            banner(ui, WARNING, &format!("Changes on disk will not show until you save: {reason}"), |_| {});
        }
        if let Some(notice) = self.notice.clone() {
            let (color, words) = notice.map_or_else(|words| (ERROR, words), |words| (TEXT, words));
            banner(ui, color, &words, |ui| {
                if ui.button("Dismiss").clicked() {
                    self.notice = None;
                }
            });
        }
    }
}
