//! Finds the name that a misspelling was meant to be.

/// Longer text is no misspelling of any name.
const LONGEST: usize = 48;

/// What a name may gain and still mean the same, as in `trails`, `spinning` or `minimum`.
const ENDINGS: [&str; 14] = [
    "ed", "es", "al", "ion", "ing", "ning", "ging", "ly", "ness", "ine", "imum", "olute", "itive", "eration",
];

/// The likeliest of `names` for `written`, if any is likely.
pub fn closest<'n>(written: &str, names: impl Iterator<Item = &'n str>) -> Option<&'n str> {
    if written.len() > LONGEST {
        return None;
    }
    let forwards = words(written);
    let backwards: Vec<String> = forwards.iter().rev().cloned().collect();
    let joined = forwards.concat();
    let distances = names.filter_map(|name| {
        let meant = words(name);
        let slips = [&forwards, &backwards].into_iter().filter_map(|written| slips(written, &meant)).min();
        let bare = meant.concat();
        let is_cut_short = joined.len() >= 4 && bare.starts_with(&joined);
        let has_ending =
            bare.len() >= 3 && joined.strip_prefix(&bare).is_some_and(|rest| ENDINGS.contains(&rest));
        // A slip beats the rest: `lifetme` is `lifetime`, not `lifetime_min`.
        let rank =
            slips.or((is_cut_short || has_ending).then(|| LONGEST + bare.len().abs_diff(joined.len())))?;
        Some((rank, name))
    });
    distances.min_by_key(|&(rank, _)| rank).map(|(_, name)| name)
}

/// How many slips of the finger turn the words `meant` into those `written`, if few enough to be likely.
fn slips(written: &[String], meant: &[String]) -> Option<usize> {
    let (whole, bare) = (written.concat(), meant.concat());
    let allowed = |a: &str, b: &str| (a.len().max(b.len()) / 4).max(1);
    let slips = strsim::osa_distance(&whole, &bare);
    if slips == 0 {
        return Some(0);
    }
    let words_agree = match written.len() == meant.len() {
        // Another word is no slip: `color_mid` is not `color_end`.
        true => written.iter().zip(meant).all(|(a, b)| strsim::osa_distance(a, b) <= allowed(a, b)),
        // Nor is one more word: `scale_x` is not `scale`.
        false => !written.starts_with(meant) && !written.ends_with(meant),
    };
    (words_agree && whole.len().min(bare.len()) >= 3 && slips <= allowed(&whole, &bare)).then_some(slips)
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

/// Names as a message lists them.
pub(crate) fn list<'n>(names: impl Iterator<Item = &'n str>) -> String {
    names.map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}
