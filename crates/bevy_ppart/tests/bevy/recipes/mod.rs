//! The recipes on the book's Bevy page. It includes the code from here, and the effects are read from its listings.

mod exhaust;
mod impact;
mod recentre;
mod sound;
mod team;

use crate::Game;

/// A game whose assets are the page's listings, each named by the comment on its first line.
fn game() -> Game {
    let blocks = include_str!("../../../../../book/src/bevy.md").split("```");
    let listings = blocks.filter_map(|block| block.strip_prefix("peffect")).map(str::trim_start);
    let files: Vec<_> =
        listings.map(|text| (text.lines().next().unwrap().trim_start_matches("# "), text)).collect();
    Game::new(&files)
}
