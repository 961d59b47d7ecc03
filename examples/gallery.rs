//! The effects of ppart's gallery, built in so that `ppartc new` needs no files. This crate's API is unstable.

#![forbid(unsafe_code)]

/// One effect.
pub struct Entry {
    /// Its name, which is that of its file without the `.peffect`.
    pub name: &'static str,
    /// The name of its effect file.
    pub file: &'static str,
    /// The text of that file.
    pub text: &'static str,
    /// The name and the bytes of each file that it needs beside it.
    pub named: &'static [(&'static str, &'static [u8])],
}

impl Entry {
    /// What it is, from the comment on its first line.
    pub fn summary(&self) -> &'static str {
        self.text.lines().next().unwrap_or_default().trim_start_matches("# ")
    }

    /// The name and the bytes of its effect file, and then of each file that it needs.
    pub fn files(&self) -> impl Iterator<Item = (&'static str, &'static [u8])> {
        [(self.file, self.text.as_bytes())].into_iter().chain(self.named.iter().copied())
    }
}

macro_rules! gallery {
    ($($name:literal $([$($named:literal),+])?),+) => {
        &[$(Entry {
            name: $name,
            file: concat!($name, ".peffect"),
            text: include_str!(concat!("gallery/", $name, ".peffect")),
            named: &[$($(($named, include_bytes!(concat!("gallery/", $named)))),+)?],
        }),+]
    };
}

/// Every effect, the simplest first.
pub const GALLERY: &[Entry] = gallery! {
    "sparks", "magic_sparks", "rain", "snow", "smoke" ["puff.png"], "campfire", "explosion" ["puff.png"], "shockwave",
    "engine_trail", "clouds" ["cloud.png"], "leaves" ["leaf.png"], "fireworks", "healing", "debris" ["rock.glb"], "swarm",
    "confetti", "dissolving_smoke" ["puff.png"], "missile", "sword_slash", "lightning", "magic_circle", "portal",
    "coins" ["palette.ppart"], "footsteps" ["puff.png"], "logo" ["logo.png", "palette.ppart"],
    "finale" ["explosion.peffect", "puff.png", "shockwave.peffect", "confetti.peffect", "coins.peffect", "palette.ppart"]
};
