//! The whole window, driven as a user would drive it.

use std::{
    env,
    io::{self, Write},
    path::Path,
    sync::LazyLock,
};

use eframe::{
    egui::{Event, Key, Modifiers, PointerButton, Pos2, Vec2, vec2},
    wgpu,
};
use egui_kittest::{Harness, kittest::Queryable};
use ppart::Dimension;
use ppart_studio::ui::{Editor, Studio};

use crate::until;

pub struct Window(pub Harness<'static, Studio>);

impl Window {
    /// It starts paused. Without an adapter the test is skipped, which in CI is a failure.
    pub fn open(file: Option<&Path>) -> Option<Self> {
        static HAS_ADAPTER: LazyLock<bool> = LazyLock::new(|| {
            let instance =
                wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
            pollster::block_on(instance.request_adapter(&Default::default())).is_ok()
        });
        if !*HAS_ADAPTER {
            assert!(env::var_os("CI").is_none(), "there is no GPU adapter");
            // Not `eprintln`, which the test runner hides.
            writeln!(io::stderr(), "SKIPPED {}: there is no GPU adapter", std::thread::current().name()?)
                .ok()?;
            return None;
        }
        let builder = Harness::builder().with_size(vec2(1400.0, 1100.0)).with_step_dt(0.02).wgpu();
        let mut window = Self(builder.build_eframe(|creation| {
            let mut studio = Studio::new(creation, file, Dimension::Three).unwrap();
            studio.editor().into_iter().for_each(|editor| editor.preview.clock.is_playing = false);
            studio
        }));
        window.settle();
        Some(window)
    }

    pub fn editor(&mut self) -> &mut Editor {
        self.0.state_mut().editor().unwrap()
    }

    pub fn text(&mut self) -> String {
        crate::text(&self.editor().project).into()
    }

    /// Runs frames until the workers have nothing in hand, and the window shows what they did.
    pub fn settle(&mut self) {
        self.0.step();
        until(|| {
            self.0.step();
            self.0.state_mut().editor().is_none_or(|editor| !editor.preview.is_busy())
        });
        self.0.run_steps(2);
    }

    pub fn says(&self, words: &str) -> bool {
        self.0.query_all_by_label_contains(words).next().is_some()
    }

    /// The middle of the last widget with this label. A row's name comes before its controls.
    pub fn place(&self, label: &str) -> Pos2 {
        self.0.get_all_by_label(label).last().unwrap().rect().center()
    }

    pub fn click(&mut self, label: &str) {
        self.click_at(self.place(label), PointerButton::Primary, 1);
    }

    pub fn click_at(&mut self, pos: Pos2, button: PointerButton, times: usize) {
        // Enough frames pass that this does not make a double click with the last.
        self.0.run_steps(if times > 1 { 40 } else { 0 });
        self.0.hover_at(pos);
        for pressed in [true, false].repeat(times) {
            self.0.event(Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE });
        }
        self.settle();
    }

    pub fn drag(&mut self, from: Pos2, by: Vec2) {
        self.0.hover_at(from);
        self.0.drag_at(from);
        (1..=4).for_each(|step| self.0.hover_at(from + by * step as f32 / 4.0));
        self.0.drop_at(from + by);
        self.settle();
    }

    pub fn command(&mut self, key: Key) {
        self.0.key_press_modifiers(Modifiers::COMMAND, key);
        self.settle();
    }

    pub fn type_text(&mut self, text: &str) {
        self.0.event(Event::Text(text.into()));
        self.settle();
    }

    pub fn press(&mut self, key: Key) {
        self.0.key_press(key);
        self.settle();
    }

    /// Replaces what a field has, and leaves it.
    pub fn fill(&mut self, label: &str, text: &str) {
        self.click(label);
        self.command(Key::A);
        self.type_text(text);
        self.press(Key::Enter);
    }

    pub fn right_click(&mut self, label: &str) {
        let name = self.0.get_all_by_label(label).next().unwrap().rect().center();
        self.click_at(name, PointerButton::Secondary, 1);
    }

    pub fn add_key(&mut self, noun: &str, search: &str) {
        self.click(&format!("+ Add {noun} key"));
        self.type_text(search);
        self.press(Key::Enter);
    }

    #[track_caller]
    pub fn assert_has(&mut self, words: &str) {
        assert!(self.text().contains(words), "no `{words}` in\n{}", self.text());
    }

    /// How many pixels in the middle of the viewport are the colour of fire.
    pub fn fiery_pixels(&mut self) -> usize {
        let (area, picture) = (self.0.get_by_label("Viewport").rect().shrink(60.0), self.0.render().unwrap());
        let inside =
            picture.enumerate_pixels().filter(|(x, y, _)| area.contains(Pos2::new(*x as f32, *y as f32)));
        inside.filter(|(.., pixel)| pixel[0] > 200 && pixel[2] < 120).count()
    }
}
