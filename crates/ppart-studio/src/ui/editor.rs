//! The panels around one open file, and what passes between them.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use eframe::{
    egui::{CentralPanel, Key, KeyboardShortcut, Modifiers, Panel, Ui},
    egui_wgpu::RenderState,
    wgpu::DeviceType,
};
use ppart::{Dimension, gpu::Simulator};
use ppart_files::identity;

use super::{
    bars,
    dialogs::{Dialog, Leave},
    inspector::Inspector,
    picker::Picker,
    request::Requests,
    source::SourcePane,
    timeline,
    viewport::Viewport,
};
use crate::{
    editing::{DocumentId, Gesture, Project, Watch},
    preview::{Export, Options, Preview, Screen, Wake},
};

/// After a hitch, the effect goes on from about where it was.
const LONGEST_STEP: f32 = 0.25;

pub struct Editor {
    pub project: Project,
    pub preview: Preview,
    pub(super) inspector: Inspector,
    pub(super) source: SourcePane,
    pub(super) viewport: Viewport,
    pub(super) dialog: Option<Dialog>,
    pub(super) export: Option<Export>,
    /// What came of the last save or export.
    pub(super) notice: Option<Result<String, String>>,
    pub(super) wake: Wake,
    /// The files that are watched, or why they cannot be.
    pub(super) watch: Option<(BTreeSet<PathBuf>, Result<Watch, String>)>,
    main_file: PathBuf,
    presses: u64,
    is_scrubbing: bool,
}

impl Editor {
    pub(super) fn new(project: Project, dimension: Dimension, gpu: &RenderState, wake: Wake) -> Self {
        let screen =
            Screen::new(&gpu.device, &gpu.queue, gpu.adapter.get_info().device_type == DeviceType::Cpu);
        let (device, queue) = (gpu.device.clone(), gpu.queue.clone());
        // Its shaders compile when the stage adopts an effect, which is on a worker already.
        let simulator = Box::new(move || {
            let simulator = Simulator::new(&device, &queue).map_err(|error| error.to_string())?;
            Ok(simulator.compile_in_background(false))
        });
        Self {
            main_file: identity(project.document(DocumentId::MAIN).path()),
            project,
            preview: Preview::new(Options::new(dimension), Some(screen), simulator, wake.clone()),
            inspector: Inspector::default(),
            source: SourcePane::default(),
            viewport: Viewport::new(gpu),
            dialog: None,
            export: None,
            notice: None,
            wake,
            watch: None,
            presses: 0,
            is_scrubbing: false,
        }
    }

    pub(super) fn title(&self) -> String {
        let mark = if self.project.is_unsaved() { "*" } else { "" };
        format!("{}{mark} - ppart studio", self.project.document(DocumentId::MAIN).name())
    }

    /// Says where to go, once the user has chosen to leave.
    pub(super) fn show(&mut self, ui: &mut Ui) -> Option<Leave> {
        self.follow_disk();
        if self.project.catch_up() {
            ui.request_repaint_after_secs(0.05);
        }
        if let Some(outcome) = self.export.as_mut().and_then(Export::poll) {
            (self.export, self.notice) =
                (None, Some(outcome.map_err(|error| format!("Nothing was exported: {error:#}"))));
        }
        if self.dialog.is_none() {
            self.shortcuts(ui);
        }
        let dt = if self.is_scrubbing { 0.0 } else { ui.input(|input| input.stable_dt).min(LONGEST_STEP) };
        self.preview.update(&self.project, dt.into());

        // All that happens between a press and its release is one step to undo.
        self.presses += u64::from(ui.input(|input| input.pointer.any_pressed()));
        let is_held = ui.input(|input| input.pointer.any_down() || input.pointer.any_released());
        let gesture = if is_held { Gesture::Drag(self.presses) } else { Gesture::Single };

        let leave = Panel::top("toolbar").show(ui, |ui| self.toolbar(ui)).inner;
        let side = ui.available_width() * 0.4;
        let mut requests = Requests::default();
        Panel::left("inspector").default_size(390.0).size_range(300.0..=side.max(300.0)).show(ui, |ui| {
            self.inspector.show(ui, &self.project, &mut self.preview, &mut requests);
        });
        let (outline, chosen) = (self.project.outline(DocumentId::MAIN), self.inspector.chosen());
        let source = Panel::right("source").default_size(480.0).size_range(200.0..=side.max(200.0));
        let revision = self.project.revision();
        source.show(ui, |ui| self.source.show(ui, &mut self.project, &self.preview));
        Panel::bottom("timeline").show(ui, |ui| {
            let ruler = timeline::show(
                ui,
                &mut self.preview.clock,
                if outline.emitters.is_empty() { 0.0 } else { bars::NAME_WIDTH },
            );
            self.is_scrubbing = ruler.is_pointer_button_down_on();
            bars::show(ui, timeline::track(ruler.rect), &outline, chosen, &self.preview, &mut requests);
        });
        let view = CentralPanel::no_frame()
            .show(ui, |ui| self.viewport.show(ui, &self.project, chosen, &mut self.preview, &mut requests));
        self.banners(ui, view.response.rect);
        // Typing has moved the spans that the other panels went by.
        if revision == self.project.revision() {
            self.carry_out(requests, gesture);
        }
        let leave = self.dialogs(ui).or(leave);

        // What the panels have changed is set going now, and not at the next event.
        self.preview.update(&self.project, 0.0);
        if self.preview.clock.is_playing && self.preview.status().is_some() && !self.preview.is_slow() {
            ui.request_repaint();
        } else if self.preview.is_busy() || self.export.is_some() {
            ui.request_repaint_after_secs(0.2);
        }
        leave
    }

    fn carry_out(
        &mut self,
        Requests { mut changes, mut reveal, choice, wants_fit, refusal }: Requests,
        gesture: Gesture,
    ) {
        changes.retain(|(document, _)| self.project.is_outlined(*document));
        while let Some((document, mut change)) = changes.pop() {
            if let Some(wanted) = change.wants {
                self.dialog = Some(Dialog::Pick(Picker::new(
                    &self.project,
                    document,
                    change,
                    wanted,
                    self.wake.clone(),
                )));
                continue;
            }
            let others =
                changes.extract_if(.., |(other, change)| *other == document && change.wants.is_none());
            change.edits.extend(others.flat_map(|(_, other)| other.edits));
            let first = change.edits.iter().min_by_key(|edit| edit.span);
            reveal = first
                .map(|edit| (document, (edit.span.start..edit.span.start + edit.text.len()).into()))
                .or(reveal);
            self.project.edit(document, change.edits, gesture);
        }
        reveal.into_iter().for_each(|(document, span)| self.source.reveal(document, span));
        self.preview.wants_fit |= wants_fit;
        choice.into_iter().for_each(|name| self.inspector.choose(name));
        self.notice = refusal.map(Err).or(self.notice.take());
    }

    /// The keys are taken before any text field sees them, so that there is one history.
    fn shortcuts(&mut self, ui: &Ui) {
        let pressed = |modifiers, key| {
            ui.input_mut(|input| input.consume_shortcut(&KeyboardShortcut::new(modifiers, key)))
        };
        if pressed(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z) || pressed(Modifiers::COMMAND, Key::Y) {
            self.step_history(Project::redo);
        } else if pressed(Modifiers::COMMAND, Key::Z) {
            self.step_history(Project::undo);
        } else if pressed(Modifiers::COMMAND, Key::S) {
            self.save();
        } else if !ui.egui_wants_keyboard_input() {
            if pressed(Modifiers::NONE, Key::Space) {
                self.preview.clock.toggle();
            }
            self.preview.wants_fit |= pressed(Modifiers::NONE, Key::F);
        }
    }

    pub(super) fn step_history(
        &mut self,
        step: fn(&mut Project) -> Option<(DocumentId, ppart_syntax::Span)>,
    ) {
        if let Some((document, span)) = step(&mut self.project) {
            self.source.reveal(document, span);
            self.source.moves_cursor = true;
        }
    }

    pub(super) fn save(&mut self) -> bool {
        self.notice = self.project.save().err().map(|error| Err(format!("{error:#}")));
        self.notice.is_none()
    }

    pub(super) fn save_as(&mut self, path: &Path) -> bool {
        self.notice = self.project.save_as(path).err().map(|error| Err(format!("{error:#}")));
        self.main_file = identity(self.project.document(DocumentId::MAIN).path());
        self.notice.is_none()
    }

    /// If leaving would lose work, it asks, and the answer comes from `show`.
    pub(super) fn may_leave(&mut self, leave: Leave) -> bool {
        let is_free = !self.project.is_unsaved() && self.export.is_none();
        if !is_free {
            self.dialog = Some(Dialog::Leave(leave));
        }
        is_free
    }

    fn follow_disk(&mut self) {
        let files: BTreeSet<PathBuf> = self.preview.named_files().chain([&self.main_file]).cloned().collect();
        let is_quiet = |(watched, watch): &(_, Result<Watch, _>)| {
            *watched == files && !watch.as_ref().is_ok_and(Watch::has_news)
        };
        if !self.watch.as_ref().is_some_and(is_quiet) {
            // Watching starts before reading, so that no change falls between the two.
            let wake = self.wake.clone();
            let watch = Watch::new(&files, move || wake()).map_err(|error| error.to_string());
            self.watch = Some((files, watch));
            self.project.refresh();
        }
    }
}
