//! A text that compiled, as it plays.

use std::collections::BTreeMap;

use ppart::{Dimension, EmitterError, ParamValue, Playing, files::Files, glam::Vec3, gpu::Images};
use serde_json::{Value, json};

use super::{camera::Fit, limits, survey};
use crate::{files::GalleryFiles, source::Source};

pub struct Show {
    pub playing: Playing,
    pub images: Images,
    /// A copy that has the same params and stays at time 0.
    unplayed: Playing,
}

impl Show {
    pub fn new(source: &Source) -> Result<Self, String> {
        let asset = source.compile()?;
        limits::check_looks(&asset.looks())?;
        let mut playing = asset.play().map_err(|error| error.to_string())?;
        // A floor at y = 0 stands in for the game's world.
        if let Playing::Effect(player) = &mut playing {
            player.set_floor(true);
        }
        limits::check_particles(&playing)?;
        let images = Images::load_with(asset.looks(), |path| GalleryFiles.read(path));
        Ok(Self { unplayed: playing.clone(), playing, images: images.map_err(|error| error.to_string())? })
    }

    /// Sets none of them if the effect would then be past the limits.
    pub fn set_params(&mut self, values: &BTreeMap<String, Vec<f32>>) -> Result<(), String> {
        let set = |playing: &mut Playing| {
            values.iter().try_for_each(|(name, parts)| {
                let value = ParamValue::from_slice(parts).ok_or("a param has one to four numbers")?;
                playing.set_named_param(name, value).map_err(|error| error.to_string())
            })
        };
        let mut trial = self.unplayed.clone();
        set(&mut trial)?;
        limits::check_particles(&trial)?;
        self.unplayed = trial;
        set(&mut self.playing)
    }

    pub fn summary(&self) -> Value {
        let asset = self.playing.asset();
        let params = asset
            .params()
            .iter()
            .map(|param| json!({ "name": param.name, "default": param.default, "range": param.range }));
        json!({
            "params": Value::from_iter(params),
            "isFlat": self.playing.dimension() == Dimension::Two,
            "length": survey::length(&self.unplayed),
        })
    }

    pub fn fit(&self) -> Fit {
        survey::fit(&self.unplayed)
    }

    /// A jump starts afresh, so its frame is the one that the params give when they are set from the start.
    pub fn go_to(&mut self, time: f64, is_jump: bool, view: Vec3) -> Result<(), EmitterError> {
        if is_jump || time < self.playing.time() - 1e-6 {
            self.playing = self.unplayed.clone();
            self.playing.set_view(view)?;
            return self.playing.seek(time);
        }
        self.playing.set_view(view)?;
        self.playing.advance((time - self.playing.time()).max(0.0))
    }
}
