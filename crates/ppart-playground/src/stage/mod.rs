//! Plays the last text that compiled, and draws it.

mod budget;
mod camera;
mod film;
mod grid;
mod limits;
mod screen;
mod show;
mod survey;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use web_sys::OffscreenCanvas;

use self::{
    camera::{Camera, Fit, Orbit},
    screen::Screen,
    show::Show,
};
use crate::{from_json, to_json};

/// What the page wants of a frame. It holds all that the user can change, so a new stage can take over from one that was stopped.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Cue {
    time: f64,
    /// Whether to seek to the time, and not to advance.
    is_jump: bool,
    /// The view's width and height in CSS pixels.
    size: [f32; 2],
    pixel_ratio: f32,
    orbit: Orbit,
    has_grid: bool,
}

/// What there is to say of a frame.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Drawn {
    live: usize,
    /// The particles that were too much to draw.
    left_out: usize,
    /// How many times the picture's sides were halved to keep to the budget.
    halvings: u8,
}

/// The preview. A call that fails leaves the last good effect playing.
#[wasm_bindgen]
pub struct Stage {
    screen: Screen,
    show: Option<Show>,
    fit: Fit,
}

const NOTHING_LOADED: &str = "nothing has been loaded";

#[wasm_bindgen]
impl Stage {
    /// An empty stage that draws on `canvas` with WebGL 2.
    pub async fn open(canvas: OffscreenCanvas) -> Result<Stage, String> {
        Ok(Self { screen: Screen::open(canvas).await?, show: None, fit: Fit::default() })
    }

    /// Compiles a source and plays it from now on. It returns its params, its dimension and its length.
    pub fn load(&mut self, source: &str) -> Result<String, String> {
        let show = Show::new(&from_json(source)?)?;
        Ok(to_json(&self.show.insert(show).summary()))
    }

    /// Sets params by their names, and returns the same as [`load`](Self::load).
    #[wasm_bindgen(js_name = setParams)]
    pub fn set_params(&mut self, values: &str) -> Result<String, String> {
        let values: BTreeMap<String, Vec<f32>> = from_json(values)?;
        let show = self.show.as_mut().ok_or(NOTHING_LOADED)?;
        show.set_params(&values)?;
        Ok(to_json(&show.summary()))
    }

    /// Aims the camera at all that the effect shows over time. It returns whether there was anything to see.
    pub fn fit(&mut self) -> Result<bool, String> {
        self.fit = self.show.as_ref().ok_or(NOTHING_LOADED)?.fit();
        Ok(!self.fit.is_empty())
    }

    /// Moves to a cue's time, and draws that frame on the canvas.
    pub fn draw(&mut self, cue: &str) -> Result<String, String> {
        let cue: Cue = from_json(cue)?;
        let show = self.show.as_mut().ok_or(NOTHING_LOADED)?;
        let camera = Camera::new(&mut self.fit, cue.size.into(), &cue.orbit);
        show.go_to(cue.time, cue.is_jump, camera.direction()).map_err(|error| error.to_string())?;
        self.screen.draw(show, &camera, &cue).map(|drawn| to_json(&drawn))
    }
}
