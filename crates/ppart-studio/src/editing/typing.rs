//! Indents the source while it is typed.

use ppart_syntax::{Edit, Mark, Span, scan};

const INDENT: &str = "    ";

/// What should follow the typing of the character that ends at `cursor`, and where the cursor then goes.
pub fn indent(text: &str, cursor: usize, is_effect: bool) -> Option<(Edit, usize)> {
    let start = text[..cursor].rfind('\n').map_or(0, |end| end + 1);
    let typed = text[start..cursor].trim_start();
    if start == cursor && cursor > 0 {
        let above = text[..cursor - 1].rsplit('\n').next()?;
        let (own, rest) = (indent_of(above), &text[cursor..]);
        let blanks = Span { start, end: start + indent_of(rest).len() };
        let marks = scan(above, is_effect);
        let opens = match marks
            .iter()
            .map(|(mark, _)| *mark)
            .filter(|mark| *mark != Mark::Comment)
            .collect::<Vec<_>>()[..]
        {
            [.., Mark::Sign('(' | '[' | '{')] => true,
            ref marks => marks.contains(&Mark::OpeningTag) && !marks.contains(&Mark::ClosingTag),
        };
        let inner = if opens { format!("{own}{INDENT}") } else { own.into() };
        let closes = opens && text[blanks.end..].starts_with([')', ']', '}']);
        let end = start + inner.len();
        Some((Edit::replace(blanks, if closes { format!("{inner}\n{own}") } else { inner }), end))
    } else if ["}", ")", "]", "[/"].contains(&typed) {
        let own = indent_of(&text[opener(&text[..start], is_effect)?..]);
        Some((Edit::replace((start..cursor - typed.len()).into(), own), start + own.len() + typed.len()))
    } else {
        None
    }
}

fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// The start of the line with the innermost bracket or tag that a text leaves open.
fn opener(text: &str, is_effect: bool) -> Option<usize> {
    let mut open = Vec::new();
    for (mark, span) in scan(text, is_effect) {
        match mark {
            Mark::Sign('(' | '[' | '{') | Mark::OpeningTag => open.push(span.start),
            Mark::Sign(')' | ']' | '}') | Mark::ClosingTag => _ = open.pop(),
            _ => {}
        }
    }
    Some(text[..open.pop()?].rfind('\n').map_or(0, |end| end + 1))
}
