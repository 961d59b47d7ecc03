//! Takes a stretch of text through every stage, to entries.

use std::cell::RefCell;

use crate::{
    Code, Diagnostics, Entry, MAX_FILE_BYTES, Source, Span, Tree, grammar,
    layout::{self, Separator},
    lexer::{Lexeme, Lexer, Mode, Token},
    slips::{self, Mended, Setting},
    tables::{self, TableId},
};

/// Parses a profile. There is always a tree; the entries with mistakes in them are mended or marked as broken.
pub fn parse<'s>(source: &'s Source<'_>, out: &mut Diagnostics) -> Tree<'s> {
    if !is_readable(source, out) {
        return Tree::default();
    }
    let tree = parse_part(source, (0..source.text().len()).into(), out);
    out.end_parsing(source, &tree.comments);
    tree
}

/// Parses a profile that is only a part of its file, as in a scene's `"inline://…"`.
pub fn parse_part<'s>(source: &'s Source<'_>, part: Span, out: &mut Diagnostics) -> Tree<'s> {
    let text = source.text();
    let lexemes = slips::mend_lookalikes(text, Lexer::new(text, part, Mode::Profile), out);
    let comments = lexemes.iter().filter(|lexeme| lexeme.token == Token::Comment);
    let comments: Vec<Span> = comments.map(|comment| comment.span).collect();
    let lines = mend_all(text, &lexemes, Setting::Profile, out);
    let entries = grammar::entries(text, &lines, &RefCell::default(), out);
    Tree { entries, comments }
}

/// Parses entries of an effect or a scene, with no tags among them.
///
/// Tables are lifted out first and read as files of their own, so that a mistake stays within its entry.
pub(crate) fn scene_entries<'s>(
    text: &'s str,
    lexemes: impl Iterator<Item = Lexeme<'s>>,
    out: &mut Diagnostics,
) -> Vec<Entry<'s>> {
    // Terminal codes are reported once for the whole file.
    let lexemes = lexemes.filter(|lexeme| lexeme.token != Token::TerminalCode);
    let lexemes = slips::mend_lookalikes(text, lexemes, out);
    let (outside, interiors) = tables::lift(text, &lexemes, out);

    // Outermost first, because a table's depth depends on the brackets around it.
    let mut groups = vec![(None, 0, mend_all(text, &outside, Setting::Block, out))];
    let mut next = 0;
    while let Some((_, depth, lines)) = groups.get(next) {
        let inner: Vec<_> = lines.iter().flat_map(|line| tables_in(line, *depth)).collect();
        for (table, depth) in inner {
            groups.push((
                Some(table),
                depth,
                mend_all(text, &interiors[table.0], Setting::Table { depth }, out),
            ));
        }
        next += 1;
    }

    // Innermost first, because a value takes in its tables' entries.
    let parsed = RefCell::new(vec![Vec::new(); interiors.len()]);
    let mut outermost = Vec::new();
    for (table, _, lines) in groups.iter().rev() {
        let entries = grammar::entries(text, lines, &parsed, out);
        match table {
            Some(table) => parsed.borrow_mut()[table.0] = entries,
            None => outermost = entries,
        }
    }
    outermost
}

fn mend_all<'s>(
    text: &'s str,
    lexemes: &[Lexeme<'s>],
    setting: Setting,
    out: &mut Diagnostics,
) -> Vec<Mended<'s>> {
    let lines = match setting {
        Setting::Table { .. } => tables::entries(text, lexemes, out),
        Setting::Profile | Setting::Block => layout::entries(text, lexemes, Separator::LineEnd, out),
    };
    lines.iter().filter_map(|line| slips::mend(text, line, setting, out)).collect()
}

/// The tables that stand directly in a value, each with the depth of its entries.
fn tables_in(line: &Mended<'_>, mut depth: usize) -> impl Iterator<Item = (TableId, usize)> {
    line.value.iter().filter(|_| !line.hopeless).filter_map(move |&Lexeme { token, .. }| {
        depth = depth + usize::from(token.opens()) - usize::from(token.closes());
        if let Token::Table(table) = token { Some((table, depth + 1)) } else { None }
    })
}

/// Refuses, with one error, a file whose every line would be an error.
pub(crate) fn is_readable(source: &Source<'_>, out: &mut Diagnostics) -> bool {
    if source.too_large {
        let message = format!("the file is larger than {} MiB", MAX_FILE_BYTES >> 20);
        out.report(
            Code::FileTooLarge,
            Span::default(),
            message,
            "a profile is a few lines of text; is this the right file?",
        );
    } else if let Some(zero) = source.text().find('\0') {
        let message =
            "the file has zero bytes in it: it is binary, UTF-32, or UTF-16 without a byte-order mark";
        out.report(Code::BadEncoding, (zero..zero + 1).into(), message, "save it as UTF-8 text");
    } else {
        return true;
    }
    false
}
