//! The text of each open file, with its line numbers and its diagnostics.

use std::ops::Range;

use eframe::egui::{
    Align2, Event, Frame, Id, Key, Modifiers, Panel, Rect, ScrollArea, Sense, Stroke, TextBuffer, TextEdit,
    Tooltip, Ui, pos2,
    text::{CCursor, CCursorRange, LayoutJob},
    text_edit::TextEditOutput,
    vec2,
};
use ppart_syntax::{Edit, Span};

use super::{
    assist::{Completer, hover_text},
    highlight::highlight,
    problems::{self, Problem},
    theme::{ACCENT, DIM, WELL, code},
};
use crate::{
    editing::{DocumentId, Gesture, Language, Project, typing},
    outline::Kind,
    preview::Preview,
};

/// A text field lays out all that it holds, so a large file is shown a page at a time.
const PAGE_BYTES: usize = 48 << 10;
const GUTTER: f32 = 40.0;

/// A pause this long in typing starts a new step to undo.
const PAUSE_SECONDS: f64 = 0.8;

pub struct SourcePane {
    document: DocumentId,
    page: usize,
    /// What the inspector or an undo last touched, and whether it has been scrolled to.
    marked: Option<(Span, bool)>,
    /// Whether the text cursor is to go there too.
    pub moves_cursor: bool,
    /// How many runs of typing there have been, and when the last key came.
    typing: (u64, f64),
    /// The page that was coloured last.
    job: Option<LayoutJob>,
    completer: Completer,
    /// What there is to say of the last offset that the pointer rested on, in some revision.
    hover: Option<((u64, usize), Option<String>)>,
}

impl Default for SourcePane {
    fn default() -> Self {
        Self {
            document: DocumentId::MAIN,
            page: 0,
            marked: None,
            moves_cursor: false,
            typing: (0, 0.0),
            job: None,
            completer: Completer::default(),
            hover: None,
        }
    }
}

/// Each ends at a line's end, if there is one near.
fn pages(text: &str) -> Vec<Range<usize>> {
    let (mut pages, mut start) = (Vec::new(), 0);
    while text.len() - start > PAGE_BYTES + PAGE_BYTES / 2 {
        let [least, most] =
            [PAGE_BYTES, PAGE_BYTES + 1024].map(|length| text.floor_char_boundary(start + length));
        let end = text[least..most].find('\n').map_or(least, |at| least + at + 1);
        pages.push(start..end);
        start = end;
    }
    pages.push(start..text.len());
    pages
}

/// The byte of a text that a cursor is before.
fn offset_of(text: &str, cursor: CCursor) -> usize {
    text.char_indices().nth(cursor.index.into()).map_or(text.len(), |(offset, _)| offset)
}

impl SourcePane {
    pub fn reveal(&mut self, document: DocumentId, span: Span) {
        (self.document, self.marked) = (document, Some((span, false)));
        self.completer.close();
    }

    pub fn show(&mut self, ui: &mut Ui, project: &mut Project, preview: &Preview) {
        let problems = Problem::all(project, preview);
        Panel::bottom("problems").exact_size(110.0).frame(Frame::NONE.inner_margin(2)).show(ui, |ui| {
            if let Some((document, span)) = problems::show(ui, &problems, project, preview) {
                self.reveal(document, span);
            }
        });
        ui.add_space(4.0);
        self.tabs(ui, project);
        let page = self.choose_page(ui, project.document(self.document).text());

        Frame::new().fill(WELL).corner_radius(4).inner_margin(4).show(ui, |ui| {
            let area =
                ScrollArea::both().id_salt((self.document, self.page)).auto_shrink(false).show(ui, |ui| {
                    ui.horizontal_top(|ui| self.text(ui, project, page.clone(), &problems));
                });
            // The field is only as tall as its text.
            let is_clicked = ui.input(|input| input.pointer.primary_clicked())
                && ui.rect_contains_pointer(area.inner_rect);
            if is_clicked && !ui.memory(|memory| memory.has_focus(self.field())) {
                self.put_cursor(ui, project.document(self.document).text().get(page).unwrap_or_default());
            }
        });
    }

    fn tabs(&mut self, ui: &mut Ui, project: &Project) {
        ScrollArea::horizontal().id_salt("tabs").show(ui, |ui| {
            ui.horizontal(|ui| {
                for (id, document) in project.documents() {
                    let name = document.name() + if document.is_unsaved() { " *" } else { "" };
                    if ui
                        .selectable_label(id == self.document, name)
                        .on_hover_text(document.path().to_string_lossy())
                        .clicked()
                    {
                        (self.document, self.marked) = (id, None);
                    }
                }
            });
        });
    }

    fn choose_page(&mut self, ui: &mut Ui, text: &str) -> Range<usize> {
        let pages = pages(text);
        if let Some((span, false)) = self.marked {
            self.page = pages.partition_point(|page| page.end <= span.start);
        }
        if pages.len() > 1 {
            ui.horizontal(|ui| {
                self.page = self.page.saturating_sub(ui.button("Previous page").clicked().into());
                self.page += usize::from(ui.button("Next page").clicked());
                ui.colored_label(DIM, format!("{} of {}", (self.page + 1).min(pages.len()), pages.len()));
            });
        }
        self.page = self.page.min(pages.len() - 1);
        pages[self.page].clone()
    }

    fn field(&self) -> Id {
        Id::new(("source", self.document))
    }

    /// Gives the text field the focus, with its cursor after the start of the page that is `before` it.
    fn put_cursor(&self, ui: &Ui, before: &str) {
        let mut state = TextEdit::load_state(ui.ctx(), self.field()).unwrap_or_default();
        state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(before.chars().count()))));
        state.store(ui.ctx(), self.field());
        ui.memory_mut(|memory| memory.request_focus(self.field()));
    }

    /// Makes an edit on the user's behalf while they type, and leaves the cursor at an offset.
    fn assist(&mut self, ui: &Ui, project: &mut Project, page_start: usize, (edit, cursor): (Edit, usize)) {
        project.edit(self.document, vec![edit], Gesture::Typing(self.typing.0));
        self.put_cursor(
            ui,
            project.document(self.document).text().get(page_start..cursor).unwrap_or_default(),
        );
    }

    /// Indents what has just been typed before `cursor`, and offers what may follow it.
    fn follow_typing(&mut self, ui: &Ui, project: &mut Project, page_start: usize, cursor: usize) {
        let is_effect = project.outline(self.document).top.kind == Kind::Effect;
        let typed = ui.input(|input| {
            input.events.iter().rev().find_map(|event| match event {
                Event::Text(text) => text.chars().next_back(),
                Event::Key { key: Key::Enter, pressed: true, .. } => Some('\n'),
                _ => None,
            })
        });
        let was_open = self.completer.cursor().is_some();
        self.completer.close();
        let text = project.document(self.document).text();
        if !text.is_char_boundary(cursor) {
            return;
        }
        let indent = typed.and_then(|_| typing::indent(text, cursor, is_effect));
        let cursor = indent.as_ref().map_or(cursor, |(_, cursor)| *cursor);
        indent.into_iter().for_each(|indent| self.assist(ui, project, page_start, indent));
        if typed.map_or(was_open, |typed| typed.is_alphabetic() || "_.@\"/[".contains(typed)) {
            self.completer.open(&Language::of(project, self.document), cursor);
        }
    }

    fn show_hover(&mut self, project: &Project, output: &TextEditOutput, text: &str, page_start: usize) {
        let Some(pointer) = output.response.hover_pos().filter(|_| self.completer.cursor().is_none()) else {
            return;
        };
        // A cursor is between characters, and the one under the pointer starts about half its width to the left.
        let cursor = output.galley.cursor_from_pos(pointer - output.galley_pos - vec2(3.5, 0.0));
        let is_on_text =
            output.galley.pos_from_cursor(cursor).expand(8.0).contains(pointer - output.galley_pos.to_vec2());
        if is_on_text && Tooltip::should_show_tooltip(&output.response, false) {
            let place = (project.revision(), page_start + offset_of(text, cursor));
            self.hover.take_if(|(known, _)| *known != place);
            let ask =
                || (place, Language::of(project, self.document).hover(place.1).map(|hover| hover.markdown));
            let answer = self.hover.clone().unwrap_or_else(ask);
            if let (_, Some(markdown)) = self.hover.insert(answer) {
                output.response.response.clone().on_hover_ui_at_pointer(|ui| hover_text(ui, markdown));
            }
        }
    }

    fn text(&mut self, ui: &mut Ui, project: &mut Project, page: Range<usize>, problems: &[Problem]) {
        let has_focus = ui.memory(|memory| memory.has_focus(self.field()));
        let asks = has_focus && ui.input_mut(|input| input.consume_key(Modifiers::CTRL, Key::Space));
        let mut chosen = self.completer.keys(ui, project.document(self.document).text());
        let (whole, is_effect) =
            (project.document(self.document).text(), project.outline(self.document).top.kind == Kind::Effect);
        let (mut text, lines_before) =
            (whole[page.clone()].to_owned(), whole[..page.start].matches('\n').count());
        let (gutter, _) = ui.allocate_exact_size(vec2(GUTTER, 1.0), Sense::hover());
        let id = self.field();
        let mut layouter = |ui: &Ui, text: &dyn TextBuffer, _| {
            let kept = self.job.take().filter(|job| job.text == text.as_str());
            let job = self.job.insert(kept.unwrap_or_else(|| highlight(text.as_str(), is_effect))).clone();
            ui.fonts_mut(|fonts| fonts.layout_job(job))
        };
        let field = TextEdit::multiline(&mut text).id(id).code_editor().frame(Frame::NONE);
        let output =
            field.desired_width(f32::INFINITY).min_size(ui.available_size()).layouter(&mut layouter).show(ui);
        ui.accesskit_node_builder(output.response.id, |node| node.set_label("Source"));

        let own: Vec<&Problem> =
            problems.iter().filter(|problem| problem.document == Some(self.document)).collect();
        annotate(ui, &output, gutter.right(), lines_before, &own);
        let (now, is_pressed) = ui.input(|input| (input.time, input.pointer.any_pressed()));
        self.typing.0 += u64::from(is_pressed || now - self.typing.1 > PAUSE_SECONDS);
        let cursor = output.cursor_range.map(|range| range.primary);
        let offset = cursor.map(|cursor| page.start + offset_of(&text, cursor));
        if output.response.changed() {
            (self.typing.1, self.marked, chosen) = (now, None, None);
            project.edit(
                self.document,
                vec![Edit::replace(page.clone().into(), text)],
                Gesture::Typing(self.typing.0),
            );
            offset.into_iter().for_each(|offset| self.follow_typing(ui, project, page.start, offset));
            ui.request_repaint();
        } else {
            match offset {
                Some(offset) if asks => self.completer.open(&Language::of(project, self.document), offset),
                // A press on the list takes the focus before it counts as a click.
                _ if offset != self.completer.cursor()
                    && !ui.input(|input| input.pointer.any_down() || input.pointer.any_released()) =>
                {
                    self.completer.close()
                }
                _ => {}
            }
            let list = self.completer.cursor().and_then(|cursor| text.get(..cursor.checked_sub(page.start)?));
            let list = list.map(|before| {
                output.galley.pos_from_cursor(CCursor::new(before.chars().count())).left_bottom()
                    + output.galley_pos.to_vec2()
            });
            chosen = chosen.or(list.and_then(|at| self.completer.show(ui, at)));
            self.show_hover(project, &output, &text, page.start);
            self.show_mark(ui, output, &text, page.start);
        }
        if let Some(edit) = chosen {
            let end = edit.span.start + edit.text.len();
            self.assist(ui, project, page.start, (edit, end));
        }
    }

    fn show_mark(&mut self, ui: &mut Ui, mut output: TextEditOutput, text: &str, page_start: usize) {
        let Some((span, was_shown)) = &mut self.marked else { return };
        let cursor =
            |offset: usize| Some(CCursor::new(text.get(..offset.checked_sub(page_start)?)?.chars().count()));
        let ends = cursor(span.start).zip(cursor(span.end));
        if let Some((start, end)) = ends {
            let [from, to] = [start, end]
                .map(|end| output.galley.pos_from_cursor(end).translate(output.galley_pos.to_vec2()));
            ui.painter().rect_filled(
                Rect::from_x_y_ranges(ui.clip_rect().x_range(), from.top()..=to.bottom()),
                0,
                ACCENT.gamma_multiply(0.1),
            );
            if !*was_shown {
                // It scrolls up or down, and leaves the start of the lines in view.
                ui.scroll_to_rect(
                    Rect::from_x_y_ranges(
                        ui.clip_rect().shrink(20.0).x_range(),
                        from.top() - 40.0..=from.bottom() + 40.0,
                    ),
                    None,
                );
            }
            if std::mem::take(&mut self.moves_cursor) {
                output.state.cursor.set_char_range(Some(CCursorRange::one(end)));
                output.state.store(ui.ctx(), output.response.id);
            }
        }
        *was_shown = true;
    }
}

/// Draws the line numbers, and a line under each problem.
fn annotate(ui: &Ui, output: &TextEditOutput, gutter_right: f32, lines_before: usize, problems: &[&Problem]) {
    let mut first_character = 0;
    for (index, row) in output.galley.rows.iter().enumerate() {
        let (rect, line) = (row.rect().translate(output.galley_pos.to_vec2()), lines_before + index + 1);
        if ui.clip_rect().y_range().intersects(rect.y_range()) {
            let mut color = DIM.gamma_multiply(0.6);
            for problem in problems.iter().filter(|problem| problem.diagnostic.line == line) {
                let diagnostic = &problem.diagnostic;
                let x_of = |column: usize| {
                    let cursor = CCursor::new(first_character + (column - 1).min(row.glyphs.len()));
                    output.galley_pos.x + output.galley.pos_from_cursor(cursor).left()
                };
                let from = x_of(diagnostic.column);
                let to = if diagnostic.end_line == line { x_of(diagnostic.end_column) } else { rect.right() }
                    .max(from + 6.0);
                color = problem.color();
                ui.painter().hline(from..=to, rect.bottom(), Stroke::new(1.5, color));
            }
            ui.painter().text(pos2(gutter_right - 4.0, rect.top()), Align2::RIGHT_TOP, line, code(), color);
        }
        first_character += row.glyphs.len() + 1;
    }
}
