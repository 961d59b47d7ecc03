//! The compiled code of a text, for people to read.

use ppart::{Listing, Profile};
use serde_json::{Value, json};

use crate::source::Source;

/// A listing is cut after this many bytes.
const LONGEST: usize = 1 << 20;

/// The names of the text's emitters, which of them is listed, and its listing. That is the first, unless one is called `wanted`.
pub fn listing(source: &Source, form: &str, wanted: &str) -> Result<Value, String> {
    let playing = source.compile()?.play().map_err(|error| error.to_string())?;
    let names: Vec<&str> = playing.emitters().map(|(name, _)| name).collect();
    let chosen = playing.emitters().find(|&(name, _)| name == wanted).or(playing.emitters().next());
    let (name, emitter) = chosen.ok_or("there is no emitter to list")?;
    let mut text = print(emitter.profile(), form).map_err(|error| error.to_string())?;
    if text.len() > LONGEST {
        text.truncate(text.floor_char_boundary(LONGEST));
        text += "\n\n// The first MiB ends here. `ppartc emit` prints it all.";
    }
    Ok(json!({ "emitters": names, "emitter": name, "text": text }))
}

fn print(profile: &Profile, form: &str) -> Result<String, ppart::Error> {
    match form {
        "ir" => profile.listing(Listing::Ir),
        "bytecode" => profile.listing(Listing::Bytecode),
        _ if profile.look().paint.is_none() => profile.listing(Listing::Wgsl),
        _ => Ok(format!(
            "{}\n// The `paint`, which is part of a fragment shader.\n\n{}",
            profile.listing(Listing::Wgsl)?,
            profile.listing(Listing::Paint)?
        )),
    }
}
