//! Groups tokens into entries. Each is parsed alone, so a mistake in one cannot spread to the next.

use crate::{
    Code, Diagnostics,
    lexer::{Lexeme, Token},
};

/// The tokens of one entry, never none.
pub(crate) type Line<'s> = Vec<Lexeme<'s>>;

/// What a second entry on a line lacks.
#[derive(Clone, Copy)]
pub(crate) enum Separator {
    LineEnd,
    Comma,
}

/// Splits tokens into entries, and drops the comments.
pub(crate) fn entries<'s>(
    lexemes: &[Lexeme<'s>],
    separator: Separator,
    out: &mut Diagnostics,
) -> Vec<Line<'s>> {
    let mut entries: Vec<Line<'s>> = Vec::new();
    let mut depth = 0_usize;
    for line in lexemes.split(|lexeme| lexeme.token == Token::Newline) {
        let line = without_comments(line, out);
        let Some(first) = line.first() else { continue };
        let open_entry = entries.last_mut().filter(|_| !starts_entry(&line));
        match open_entry {
            Some(entry) if depth > 0 => entry.extend(&line),
            Some(entry) if is_cut_short(entry, &line) => {
                let help =
                    "join the lines, or put the whole value in `(` and `)`: it then goes on until they close";
                out.report(Code::BadEntry, first.span, "a value cannot go on from the line above", help);
                entry.extend(&line);
            }
            _ => {
                entries.push(line.clone());
                depth = 0;
            }
        }
        for lexeme in &line {
            depth = (depth + usize::from(lexeme.token.opens())).saturating_sub(lexeme.token.closes().into());
        }
    }
    entries.iter().flat_map(|entry| split_shared_line(entry, separator, out)).collect()
}

fn without_comments<'s>(line: &[Lexeme<'s>], out: &mut Diagnostics) -> Line<'s> {
    let mut kept = Vec::with_capacity(line.len());
    for &lexeme in line {
        match lexeme.token {
            Token::Comment => {}
            Token::BlockComment => {
                let opening = (lexeme.span.start..lexeme.span.start + 2).into();
                let help = "start each line of the comment with `#` or `//`";
                out.report(Code::ForeignSyntax, opening, "there are no `/* */` comments", help);
            }
            _ => kept.push(lexeme),
        }
    }
    kept
}

/// Such a line ends any open bracket above it, so that one missing bracket is one error.
fn starts_entry(line: &[Lexeme<'_>]) -> bool {
    line.iter().any(|lexeme| matches!(lexeme.token, Token::Equals | Token::Other(':')))
        || matches!(line, [Lexeme { token: Token::Name(_), .. }, Lexeme { token: Token::Number(_), .. }, ..])
}

/// Whether `line` reads as the rest of `entry`'s expression.
fn is_cut_short(entry: &[Lexeme<'_>], line: &[Lexeme<'_>]) -> bool {
    let (last, first) = (entry[entry.len() - 1].token, line[0].token);
    let dashed_comment = line.get(1).is_some_and(|second| second.token == first);
    let goes_on = last.is_operator() || last == Token::Equals || first.is_operator() && !dashed_comment;
    goes_on && starts_entry(&entry[..entry.len().min(4)])
}

/// Takes apart `a = 1, b = 2`.
fn split_shared_line<'s>(line: &[Lexeme<'s>], separator: Separator, out: &mut Diagnostics) -> Vec<Line<'s>> {
    let mut entries = Vec::new();
    let (mut start, mut depth, mut has_key) = (0, 0, false);
    for (index, lexeme) in line.iter().enumerate() {
        depth += i32::from(lexeme.token.opens()) - i32::from(lexeme.token.closes());
        if lexeme.token != Token::Equals || depth != 0 {
            continue;
        }
        if let [.., before, key] = &line[start..index]
            && has_key
            && matches!(key.token, Token::Name(_))
        {
            let separated = matches!(before.token, Token::Comma | Token::Other(';'));
            if separated || before.token.ends_value() {
                let help = match separator {
                    Separator::LineEnd => "start a new line here",
                    Separator::Comma => "separate the entries with `,`, or start a new line here",
                };
                out.report(Code::BadEntry, key.span, "a second key on one line", help);
                entries.push(line[start..index - 1 - usize::from(separated)].to_vec());
                start = index - 1;
            }
        }
        has_key = true;
    }
    entries.push(line[start..].to_vec());
    entries
}
