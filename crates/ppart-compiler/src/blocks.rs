//! A profile that is written in `[Block] … [/Block]`s, as an effect or one of Perro's older resources is.

use ppart_syntax::{Code, Diagnostics, EMITTER_BLOCKS, Source, Span, Tree};

/// Parses a profile's file. One that is in blocks gets a single error, because its lines are in another format.
pub(crate) fn parse_profile<'s>(source: &'s Source<'_>, out: &mut Diagnostics) -> Tree<'s> {
    let Some(tag) = outermost_tag(source.text()) else { return ppart_syntax::parse(source, out) };
    let help = if EMITTER_BLOCKS.iter().any(|block| source.text().contains(block)) {
        "blocks belong in an effect or a scene: rename the file to end in `.peffect`, or keep only the profile's own lines"
    } else {
        "delete the block's tags, and write each setting as one `key = value` line, such as `preset = spiral`"
    };
    out.report(Code::BadEntry, tag, "this file is written in blocks, and a profile has none", help);
    Tree::default()
}

/// The `[Name]` that the last `[/Name]` closes, where each has a line to itself. No valid profile has the second.
fn outermost_tag(text: &str) -> Option<Span> {
    let is_name = |name: &&str| {
        !name.is_empty() && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
    };
    let name = text
        .rsplit(['\r', '\n'])
        .find_map(|line| line.trim().strip_prefix("[/")?.strip_suffix(']').filter(is_name))?;
    let tag = format!("[{name}]");
    let mut start = 0;
    for line in text.split_inclusive(['\r', '\n']) {
        if line.trim() == tag {
            let start = start + line.len() - line.trim_start().len();
            return Some((start..start + tag.len()).into());
        }
        start += line.len();
    }
    None
}
