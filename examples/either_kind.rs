//! Plays a profile and an effect with the same code.

fn main() -> Result<(), ppart::Error> {
    for file in ["examples/fountain.ppart", "examples/gallery/campfire.peffect"] {
        let mut playing = ppart::Asset::load(file)?.play()?;
        playing.advance(0.5)?;
        for frame in playing.frames() {
            println!("{} sprites, blended with {:?}", frame.instances.len(), frame.style.look.blend);
        }
    }
    Ok(())
}
