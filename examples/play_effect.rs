//! Plays an effect to its end.

use ppart::{Effect, glam::Vec2};

fn main() -> Result<(), ppart::Error> {
    let effect = Effect::load("examples/gallery/healing.peffect")?; // once, while loading
    let mut player = effect.play()?;
    player.set_named_param("target", Vec2::new(220.0, 40.0))?;

    let mut drawn = 0;
    while !player.is_finished() {
        player.advance(1.0 / 60.0)?;
        for emitter in player.emitters() {
            drawn += emitter.instances().len(); // draw them as `emitter.look()` says
        }
    }
    println!("drew {drawn} sprites in {:.2} s", player.time());
    Ok(())
}
