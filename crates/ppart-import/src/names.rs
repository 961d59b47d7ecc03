//! A user's text as the name of a block or a file. Only letters and digits get through.

use std::collections::HashSet;

/// In bytes, so that two such names fit in a file's.
const LONGEST: usize = 80;

fn words(text: &str) -> impl Iterator<Item = &str> {
    let start = &text[..text.floor_char_boundary(LONGEST)];
    start.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// `small chunks` gives `small_chunks`.
pub(crate) fn for_file(text: &str) -> String {
    let name = words(text).collect::<Vec<_>>().join("_");
    if name.is_empty() { "unnamed".into() } else { name }
}

/// `small_chunks` gives `SmallChunks`.
pub(crate) fn for_block(text: &str) -> String {
    let capitalized = |word: &str| {
        let mut letters = word.chars();
        letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect::<String>()
    };
    let name: String = words(text).map(capitalized).collect();
    // A name such as `Node2D` would be taken for a kind of block.
    let is_kind = ["2d", "3d"].iter().any(|ending| name.to_lowercase().ends_with(ending));
    if name.is_empty() || is_kind { name + "Particles" } else { name }
}

/// Names that are in use. Letter case does not tell them apart, since it does not on every disk.
#[derive(Default)]
pub(crate) struct Taken(HashSet<String>);

impl Taken {
    /// The name itself, or else the name with the lowest number that is free.
    pub fn claim(&mut self, wanted: &str) -> String {
        let (mut name, mut number) = (wanted.to_owned(), 1);
        while !self.0.insert(name.to_lowercase()) {
            number += 1;
            name = format!("{wanted}_{number}");
        }
        name
    }
}
