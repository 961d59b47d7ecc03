//! A snapshot test, as a game would write one for its own profiles.

use ppart::{EmitterSettings, Profile};

#[test]
fn the_fountain_looks_as_it_did() -> Result<(), ppart::Error> {
    let profile = Profile::load("fountain.ppart")?;
    let mut emitter = profile.emitter(EmitterSettings::default().spawn_rate(8.0))?;
    emitter.seek(2.0)?;
    insta::assert_snapshot!(emitter.snapshot());
    Ok(())
}
