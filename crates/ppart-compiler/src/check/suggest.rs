//! Finds the name that a misspelling was meant to be.

/// Longer text is no misspelling of any name.
const LONGEST: usize = 48;

/// The likeliest of `names` for `written`, if any is likely.
pub fn closest<'n>(written: &str, names: impl Iterator<Item = &'n str>) -> Option<&'n str> {
    if written.len() > LONGEST {
        return None;
    }
    let words = words(written);
    let (joined, reversed) = (words.concat(), words.iter().rev().cloned().collect::<String>());
    let distances = names.filter_map(|name| {
        let bare = name.replace('_', "");
        let allowed =
            if bare.len().min(joined.len()) < 3 { 0 } else { bare.len().max(joined.len()).div_ceil(4) };
        let shortened =
            joined.len() >= 4 && bare.starts_with(&joined) || bare.len() >= 3 && joined.starts_with(&bare);
        let edits = strsim::osa_distance(&joined, &bare).min(strsim::osa_distance(&reversed, &bare));
        // An edit beats a shortening: `lifetme` is `lifetime`, not `life`.
        (edits <= allowed || shortened).then_some((edits > allowed, edits, name))
    });
    distances.min_by_key(|&(shortened, edits, _)| (shortened, edits)).map(|(.., name)| name)
}

/// `written` in the style of our names: `startColour` gives `start_color`.
pub(crate) fn normalized(written: &str) -> String {
    if written.len() > LONGEST { String::new() } else { words(written).join("_") }
}

fn words(written: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut after_lower_case = false;
    for character in written.chars() {
        if character.is_uppercase() && after_lower_case {
            spaced.push(' ');
        }
        after_lower_case = character.is_lowercase();
        spaced.extend(character.to_lowercase());
    }
    let words = spaced.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(|word| word.replace("colour", "color")).collect()
}
