//! The window: the start screen, or the editor of one file.

mod adding;
mod assist;
mod bars;
mod controls;
mod curves;
mod dialogs;
mod editor;
mod emitters;
mod export;
mod fields;
mod handles;
mod highlight;
mod inspector;
mod native;
mod notices;
mod overlay;
mod picker;
mod problems;
mod request;
mod source;
mod start;
mod theme;
mod timeline;
mod toolbar;
mod viewport;

use std::{path::Path, sync::Arc};

use anyhow::{Context as _, Result};
pub use editor::Editor;
use eframe::{
    CreationContext,
    egui::{Ui, ViewportCommand},
    egui_wgpu::RenderState,
};
use ppart::Dimension;

use self::{dialogs::Leave, start::Start};
use crate::{editing::Project, preview::Wake};

pub struct Studio {
    gpu: RenderState,
    wake: Wake,
    dimension: Dimension,
    start: Start,
    editor: Option<Editor>,
    title: String,
}

impl Studio {
    /// `dimension` is what a profile plays in at first, and what a new effect has.
    pub fn new(creation: &CreationContext<'_>, file: Option<&Path>, dimension: Dimension) -> Result<Self> {
        let gpu = creation.wgpu_render_state.clone().context("the window does not draw with wgpu")?;
        let context = creation.egui_ctx.clone();
        theme::apply(&context);
        let wake: Wake = Arc::new(move || context.request_repaint());
        let mut studio = Self {
            gpu,
            start: Start::new(wake.clone()),
            wake,
            dimension,
            editor: None,
            title: String::new(),
        };
        file.inspect(|file| studio.open(file, dimension));
        Ok(studio)
    }

    pub fn editor(&mut self) -> Option<&mut Editor> {
        self.editor.as_mut()
    }

    fn open(&mut self, path: &Path, dimension: Dimension) {
        match Project::open(path) {
            Ok(mut project) => {
                project.start_if_empty(dimension);
                self.editor = Some(Editor::new(project, dimension, &self.gpu, self.wake.clone()))
            }
            Err(error) => self.start.message = Some(format!("{error:#}")),
        }
    }
}

impl eframe::App for Studio {
    /// Closing is dealt with here, because this runs even while the window is minimised.
    fn logic(&mut self, context: &eframe::egui::Context, _: &mut eframe::Frame) {
        let is_closing = context.input(|input| input.viewport().close_requested());
        if is_closing && self.editor.as_mut().is_some_and(|editor| !editor.may_leave(Leave::Quit)) {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            context.send_viewport_cmd(ViewportCommand::Minimized(false));
        }
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        if let Some(editor) = &mut self.editor {
            if let Some(leave) = editor.show(ui) {
                self.editor = None;
                ui.request_repaint();
                match leave {
                    Leave::Quit => ui.send_viewport_cmd(ViewportCommand::Close),
                    Leave::Open => self.start.browse(ui),
                    Leave::Gallery => {}
                }
            }
        } else if let Some((path, dimension)) = self.start.show(ui) {
            self.open(&path, dimension.unwrap_or(self.dimension));
            ui.request_repaint();
        }
        let title = self.editor.as_ref().map_or("ppart studio".into(), Editor::title);
        if title != self.title {
            self.title.clone_from(&title);
            ui.send_viewport_cmd(ViewportCommand::Title(title));
        }
    }
}
