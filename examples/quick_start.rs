//! From a path to particles.

use ppart::{EmitterSettings, Profile};

fn main() -> Result<(), ppart::Error> {
    let profile = Profile::load("examples/fountain.ppart")?;
    let mut emitter = profile.emitter(EmitterSettings::default().spawn_rate(600.0))?;
    emitter.advance(1.0 / 60.0)?; // once a frame
    let instances = emitter.instances(); // 32 bytes each, ready to upload
    println!("{} particles, the oldest at {:?}", instances.len(), instances[0].position);
    Ok(())
}
