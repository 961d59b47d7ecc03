//! What stands for `gpu.rs` in a build without the `gpu` feature.

use anyhow::{Result, bail};
use ppart::Playing;

/// There can be none.
pub enum Gpu {}

impl Gpu {
    pub fn open() -> Result<Self> {
        bail!(
            "this ppartc has no gpu backend; install it with `--features gpu`, or choose `auto`, `reference`, `vm` or `jit`"
        )
    }

    pub fn name(&self) -> String {
        match *self {}
    }

    pub fn adopt(&mut self, _: &mut Playing, _: bool) -> Result<()> {
        match *self {}
    }

    pub fn run(&mut self, _: &mut [Playing]) -> Result<()> {
        match *self {}
    }

    pub fn read_back(&mut self, _: &mut Playing) -> Result<()> {
        match *self {}
    }
}
