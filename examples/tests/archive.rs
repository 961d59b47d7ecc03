//! Loads an effect from a game's own archive.

use std::{
    collections::HashMap,
    io,
    path::{Path, PathBuf},
};

use ppart::{
    Compiler,
    files::{Files, normalize_path},
};

struct Archive(HashMap<PathBuf, &'static str>);

impl Files for Archive {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let text = self.0.get(&normalize_path(path)).ok_or(io::ErrorKind::NotFound)?;
        Ok(text.as_bytes().into())
    }
}

#[test]
fn an_effect_finds_its_profile_in_the_archive() -> Result<(), ppart::Error> {
    let effect =
        "[Sparks]\n[ParticleEmitter3D]\nprofile = \"../spark.ppart\"\n[/ParticleEmitter3D]\n[/Sparks]";
    let archive = Archive([("fx/hit.peffect".into(), effect), ("spark.ppart".into(), "y = life")].into());

    let asset = Compiler::new().load_from(&archive, "fx/hit.peffect")?;
    assert_eq!(asset.files(), ["fx/hit.peffect", "fx/../spark.ppart"].map(Path::new));
    Ok(())
}
