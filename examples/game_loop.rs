//! A game loop without a window: a torch that is carried in a circle and then put out, and a one-shot at each lap.
//!
//! Run it with `cargo run --example game_loop`.

use std::{f32::consts::TAU, path::Path};

use ppart::{Emitter, EmitterSettings, InstanceBuffer, Profile, glam::Vec3};

const FRAMES_A_SECOND: u32 = 60;

fn main() -> Result<(), ppart::Error> {
    // Compile each file once. A broken one ends up as `main`'s error, which prints the whole report.
    let assets = Path::new(env!("CARGO_MANIFEST_DIR"));
    let flame = Profile::load(assets.join("flame.ppart"))?;
    let shockwave = Profile::load(assets.join("shockwave.ppart"))?;

    let mut torch = flame.emitter(EmitterSettings::default().spawn_rate(900.0).prewarm(true))?;
    let mut one_shots: Vec<Emitter> = Vec::new();
    let mut buffer = InstanceBuffer::new();

    for frame in 0..5 * FRAMES_A_SECOND {
        let seconds = frame as f32 / FRAMES_A_SECOND as f32;
        let hand = Vec3::new((seconds * TAU).cos(), 0.0, (seconds * TAU).sin()) * 2.0;
        torch.move_to(hand)?;
        torch.set_param(0, seconds.sin())?; // the profile reads this as wind
        if seconds >= 3.0 {
            torch.set_spawn_rate(0.0)?; // the live particles burn out
        } else if frame % FRAMES_A_SECOND == 0 {
            let mut ring = shockwave.emitter(EmitterSettings::default().looping(false).seed(frame))?;
            ring.teleport(hand)?;
            one_shots.push(ring);
        }

        // ANCHOR: frame
        ppart::advance_all(
            one_shots.iter_mut().chain([&mut torch]),
            1.0 / FRAMES_A_SECOND as f32,
            &mut buffer,
        )?;
        one_shots.retain(|emitter| !emitter.is_finished());

        // A real game would hand these bytes to its renderer, and draw a quad for each 32 of them.
        let upload: &[u8] = bytemuck::cast_slice(buffer.instances());
        // ANCHOR_END: frame
        if frame % (FRAMES_A_SECOND / 2) == 0 {
            let (flames, rings, bytes) = (torch.stats().live, one_shots.len(), upload.len());
            println!(
                "{seconds:.1} s: {flames:3} in the torch, {rings} one-shots playing, {bytes:5} bytes to upload"
            );
        }
    }
    Ok(())
}
