//! Which colour each piece of a text gets.

use ppart_ide::{Highlight, Highlight::*, highlight};

fn pieces(text: &str, is_effect: bool) -> Vec<(&str, Highlight)> {
    highlight(text, is_effect).into_iter().map(|(span, highlight)| (&text[span], highlight)).collect()
}

#[test]
fn a_colour_is_told_from_a_comment_and_a_key_from_a_value() {
    assert_eq!(
        pieces("let glow = #ff8000 # é\nx = life * glow", false),
        [
            ("let", Keyword),
            ("glow", Key),
            ("=", Sign),
            ("#ff8000", Literal),
            ("# é", Comment),
            ("x", Key),
            ("=", Sign),
            ("life", BuiltIn),
            ("*", Sign),
            ("glow", Name),
        ]
    );
}

#[test]
fn a_tag_that_closes_itself_is_one_piece() {
    let blocks =
        pieces("[A]\n[Node3D/]\n[/A]", true).into_iter().filter(|&(_, highlight)| highlight == Block);
    assert_eq!(blocks.map(|(text, _)| text).collect::<Vec<_>>(), ["A", "Node3D", "A"]);
}
