//! Syntax highlighting, from the parser's own tokens.

use ppart_compiler::language::{Function, Variable};
use ppart_syntax::{Mark, Span, scan};

/// What a piece of text is, from which an editor picks its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Highlight {
    /// The left side of an `=`.
    Key,
    /// A word of the syntax, such as `let` or `if`.
    Keyword,
    /// A built-in function or value, such as `sin` or `life`.
    BuiltIn,
    /// Any other word.
    Name,
    /// A number or a colour.
    Literal,
    /// Text in quotes.
    Text,
    /// A block's name, in a tag or after an `@`.
    Block,
    /// A comment.
    Comment,
    /// An operator, a bracket or a stray character.
    Sign,
}

/// The pieces of a profile's or an effect's text, in order and without overlaps. The text need not be valid.
pub fn highlight(text: &str, is_effect: bool) -> Vec<(Span, Highlight)> {
    let marks = scan(text, is_effect);
    let mut pieces: Vec<(Span, Highlight)> = Vec::with_capacity(marks.len());
    for (index, &(mark, span)) in marks.iter().enumerate() {
        // A tag that closes itself has two marks.
        if pieces.last().is_some_and(|(last, _)| span.start < last.end) {
            continue;
        }
        let word = &text[span];
        let next = marks.get(index + 1).map(|&(mark, _)| mark);
        let highlight = match mark {
            Mark::Newline => continue,
            Mark::Word if next == Some(Mark::Sign('=')) => Highlight::Key,
            Mark::Word if ["let", "param", "import"].contains(&word) => Highlight::Keyword,
            Mark::Word if Function::named(word).is_some() || Variable::named(word).is_some() => {
                Highlight::BuiltIn
            }
            Mark::Word => Highlight::Name,
            Mark::Other if word.starts_with(char::is_alphabetic) => Highlight::Keyword,
            Mark::Literal => Highlight::Literal,
            Mark::Text { .. } => Highlight::Text,
            Mark::Reference | Mark::OpeningTag | Mark::ClosingTag => Highlight::Block,
            Mark::Comment => Highlight::Comment,
            Mark::Sign(_) | Mark::Other => Highlight::Sign,
        };
        pieces.push((span, highlight));
    }
    pieces
}
