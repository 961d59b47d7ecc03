//! A profile's emitter or an effect's player, on whichever backend was asked for.

use std::ops::{Deref, DerefMut};

use anyhow::Result;
use ppart::Emitter;

use crate::gpu::Gpu;

/// On a GPU, each frame is read back, so that commands can look at it in the same way.
pub struct Playing {
    inner: ppart::Playing,
    gpu: Option<Gpu>,
}

impl Playing {
    pub fn new(mut inner: ppart::Playing, mut gpu: Option<Gpu>) -> Result<Self> {
        gpu.iter_mut().try_for_each(|gpu| gpu.adopt(&mut inner, true))?;
        Ok(Self { inner, gpu })
    }

    /// Advances to a frame that nothing will look at.
    pub fn pass(&mut self, dt: f64) -> Result<()> {
        self.inner.advance(dt)?;
        self.gpu.iter_mut().try_for_each(|gpu| gpu.run(std::slice::from_mut(&mut self.inner)))
    }

    pub fn advance(&mut self, dt: f64) -> Result<()> {
        self.inner.advance(dt)?;
        self.gpu.iter_mut().try_for_each(|gpu| gpu.read_back(&mut self.inner))
    }

    pub fn seek(&mut self, time: f64) -> Result<()> {
        self.inner.seek(time)?;
        self.gpu.iter_mut().try_for_each(|gpu| gpu.read_back(&mut self.inner))
    }

    pub fn emitters(&self) -> Vec<(&str, &Emitter)> {
        self.inner.emitters().collect()
    }
}

impl ppart_raster::Subject for Playing {
    type Error = anyhow::Error;

    fn step(&mut self, dt: f64) -> Result<()> {
        self.advance(dt)
    }

    fn jump(&mut self, time: f64) -> Result<()> {
        self.seek(time)
    }
}

impl Deref for Playing {
    type Target = ppart::Playing;

    fn deref(&self) -> &ppart::Playing {
        &self.inner
    }
}

impl DerefMut for Playing {
    fn deref_mut(&mut self) -> &mut ppart::Playing {
        &mut self.inner
    }
}
