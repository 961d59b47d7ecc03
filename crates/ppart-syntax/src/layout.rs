//! Groups tokens into entries. Each is parsed alone, so a mistake in one cannot spread to the next.

use std::mem;

use crate::{
    Code, Diagnostics, Edit, Help, Safety, Span,
    lexer::{Lexeme, Token},
    line_break_at,
};

const JOIN: &str = "join the lines, or put the whole value in `(` and `)`: it then goes on until they close";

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
    text: &str,
    lexemes: &[Lexeme<'s>],
    separator: Separator,
    out: &mut Diagnostics,
) -> Vec<Line<'s>> {
    let mut entries: Vec<Line<'s>> = Vec::new();
    let mut depth = 0_usize;
    // However many lines a value runs over, that is one mistake.
    let (mut is_run_on, mut after_backslash) = (false, false);
    for line in lexemes.split(|lexeme| lexeme.token == Token::Newline) {
        let mut line = without_comments(line, out);
        let backslash = line.pop_if(|last| last.token == Token::Other('\\'));
        if let Some(first) = line.first() {
            match entries.last_mut().filter(|_| !starts_entry(&line)) {
                Some(entry) if depth > 0 || after_backslash || is_table_below(entry, first) => {
                    entry.extend(&line)
                }
                Some(entry) if is_cut_short(entry, &line) => {
                    if !mem::replace(&mut is_run_on, true) {
                        out.report(
                            Code::BadEntry,
                            first.span,
                            "a value cannot go on from the line above",
                            JOIN,
                        );
                    }
                    entry.extend(&line);
                }
                _ => {
                    entries.push(line.clone());
                    (depth, is_run_on) = (0, false);
                }
            }
        }
        after_backslash = backslash.is_some();
        for lexeme in &line {
            depth = (depth + usize::from(lexeme.token.opens())).saturating_sub(lexeme.token.closes().into());
        }
        if let Some(backslash) = backslash.filter(|_| !mem::replace(&mut is_run_on, true)) {
            let help = match depth {
                0 => JOIN.into(),
                _ => Help::from("delete it: a value goes on while a bracket is open")
                    .replacing(Safety::Safe, ""),
            };
            out.report(Code::ForeignSyntax, backslash.span, "`\\` does not continue a line", help);
        }
    }
    entries.iter().flat_map(|entry| split_shared_line(text, entry, separator, out)).collect()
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
        || matches!(
            line,
            [Lexeme { token: Token::Name("import"), .. }, Lexeme { token: Token::Text(_), .. }, ..]
        )
        || matches!(
            line,
            [Lexeme { token: Token::Name("let" | "param"), .. }, Lexeme { token: Token::Name(_), .. }, ..]
        )
}

/// A table's `{` may stand on the line below its `=`.
fn is_table_below(entry: &[Lexeme<'_>], next: &Lexeme<'_>) -> bool {
    matches!((entry[entry.len() - 1].token, next.token), (Token::Equals, Token::Table(_)))
}

/// Whether `line` reads as the rest of `entry`'s expression.
fn is_cut_short(entry: &[Lexeme<'_>], line: &[Lexeme<'_>]) -> bool {
    let (last, first) = (entry[entry.len() - 1].token, line[0].token);
    let dashed_comment = line.get(1).is_some_and(|second| second.token == first);
    let goes_on = last.is_operator()
        || matches!(last, Token::Equals | Token::Keyword(_) | Token::Comparison(_))
        || matches!(first, Token::Keyword("then" | "else" | "and" | "or" | "in"))
        || first.is_operator() && !dashed_comment;
    goes_on && starts_entry(&entry[..entry.len().min(4)])
}

/// Takes apart `a = 1, b = 2`.
fn split_shared_line<'s>(
    text: &str,
    line: &[Lexeme<'s>],
    separator: Separator,
    out: &mut Diagnostics,
) -> Vec<Line<'s>> {
    let mut entries = Vec::new();
    let (mut start, mut depth, mut has_key) = (0, 0, false);
    for (index, lexeme) in line.iter().enumerate() {
        depth += i32::from(lexeme.token.opens()) - i32::from(lexeme.token.closes());
        if lexeme.token != Token::Equals || depth != 0 {
            continue;
        }
        let is_declaration = index >= 2 && matches!(line[index - 2].token, Token::Name("let" | "param"));
        let head = index.saturating_sub(1 + usize::from(is_declaration));
        if has_key && head > start && matches!(line[index - 1].token, Token::Name(_)) {
            let (before, key) = (line[head - 1], line[head].span.to(line[index - 1].span));
            let separated = matches!(before.token, Token::Comma | Token::Other(';'));
            if separated || before.token.ends_value() {
                let value_end = if separated { before.span.start } else { before.span.end };
                let gap = (value_end..key.start).into();
                let help = if out.is_full() { "".into() } else { help_to_part(text, gap, separator) };
                out.report(Code::BadEntry, key, "a second key on one line", help);
                entries.push(line[start..head - usize::from(separated)].to_vec());
                start = head;
            }
        }
        has_key = true;
    }
    entries.push(line[start..].to_vec());
    entries
}

/// For two entries with only `gap` between them.
fn help_to_part(text: &str, gap: Span, separator: Separator) -> Help {
    let (words, title, parting) = match separator {
        Separator::LineEnd => ("start a new line here", "Start a new line", line_break_at(text, gap.start)),
        Separator::Comma => {
            ("separate the entries with `,`, or start a new line here", "Write `,`", ", ".into())
        }
    };
    let mark = text[gap].trim();
    let edit = matches!(mark, "" | "," | ";").then(|| Edit::replace(gap, parting));
    // With nothing between them, the first value may be what is unfinished.
    Help::from(words).editing(Safety::safe_if(!mark.is_empty()), title, edit)
}
