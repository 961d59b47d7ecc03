//! Refuses what is too large for a web page, before any of it is simulated or sent to the GPU.
//!
//! The page can stop a worker that takes too long, but not the browser's GPU process, which compiles the shaders.

use ppart::{Look, Playing};

const MAX_PARTICLES: u64 = 500_000;
/// Each emitter may need shaders of its own.
const MAX_EMITTERS: usize = 64;
/// The operations in the shader of one `paint`, and in those of all together. The gallery's largest has about 800.
const MAX_PAINT: usize = 3000;
const MAX_PAINTS: usize = 10_000;

pub fn paint_operations(look: &Look) -> usize {
    look.paint.as_ref().map_or(0, |paint| paint.shader_size())
}

pub fn check_looks(looks: &[&Look]) -> Result<(), String> {
    let paints = || looks.iter().map(|look| paint_operations(look));
    let (emitters, largest, all) = (looks.len(), paints().max().unwrap_or(0), paints().sum::<usize>());
    if emitters > MAX_EMITTERS {
        Err(format!("it has {emitters} emitters, and the playground plays up to {MAX_EMITTERS}; remove some"))
    } else if largest > MAX_PAINT {
        Err(format!(
            "a `paint` has {largest} operations, and the playground compiles up to {MAX_PAINT}; simplify it"
        ))
    } else if all > MAX_PAINTS {
        Err(format!(
            "its `paint` keys have {all} operations in all, and the playground compiles up to {MAX_PAINTS}; simplify them"
        ))
    } else {
        Ok(())
    }
}

pub fn check_particles(playing: &Playing) -> Result<(), String> {
    match playing.forecast(0.0).particles {
        ..=MAX_PARTICLES => Ok(()),
        particles => Err(format!(
            "it may have {particles} particles at once, and the playground plays up to {MAX_PARTICLES}; \
             lower a rate, a count, a lifetime or `max_particles`"
        )),
    }
}
