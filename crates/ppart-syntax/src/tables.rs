//! Finds the `{ … }` tables among a scene's tokens, and the entries in each.

use crate::{
    Code, Diagnostics, Span,
    layout::{self, Line, Separator},
    lexer::{Lexeme, Token, partners},
    source::indent_at,
};

/// A table's place among those that [`lift`] returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TableId(pub usize);

/// The keys of an emitter that take a table.
pub(crate) const TABLE_KEYS: [&str; 8] =
    ["profile", "params", "burst", "bounds", "on_birth", "on_death", "on_collide", "while_alive"];

const OPEN: Token<'_> = Token::Other('{');
const CLOSE: Token<'_> = Token::Other('}');

struct OpenBrace {
    /// Where it stands in [`Lifter::outside`].
    index: usize,
    /// That of its line.
    indent: usize,
    /// How many `(` and `[` are open directly in it.
    brackets: usize,
    /// False for `{1, 2}`, which is left for `slips` to call a tuple.
    is_table: bool,
    /// False if its first entry is on a line that is no further in, so that indentation says nothing of its end.
    is_indented: bool,
    /// Its first entry is on a later line, so its `}` should start one.
    is_tall: bool,
}

#[derive(Default)]
struct Lifter<'s> {
    outside: Vec<Lexeme<'s>>,
    interiors: Vec<Vec<Lexeme<'s>>>,
    open: Vec<OpenBrace>,
}

/// Puts one [`Token::Table`] in the place of each table. Returns what is left, and what stood in each.
pub(crate) fn lift<'s>(
    text: &str,
    lexemes: &[Lexeme<'s>],
    out: &mut Diagnostics,
) -> (Vec<Lexeme<'s>>, Vec<Vec<Lexeme<'s>>>) {
    let lexemes = &with_opening_braces(text, lexemes, out)[..];
    // Layout only decides where a table ends when there are too few `}` to go round, or too many.
    let (mut missing, mut spare) = (0_usize, 0_usize);
    for lexeme in lexemes {
        match lexeme.token {
            OPEN => missing += 1,
            CLOSE if missing > 0 => missing -= 1,
            CLOSE => spare += 1,
            _ => {}
        }
    }
    let mut lifter = Lifter::default();
    let (mut indent, mut last) = (0, Token::Newline);
    for (index, &lexeme) in lexemes.iter().enumerate() {
        let starts_line = last == Token::Newline && !lexeme.token.is_blank();
        if starts_line {
            indent = indent_at(text, lexeme.span.start);
        }
        while missing > 0
            && lifter
                .open
                .last()
                .is_some_and(|open| open.ends_before(lexeme.token, last, starts_line, indent))
        {
            lifter.close_unclosed(out);
            missing -= 1;
        }
        if lexeme.token == OPEN {
            let first = lexemes[index + 1..].iter().position(|next| !next.token.is_blank());
            let (gap, first) = (first.unwrap_or(0), first.map(|gap| lexemes[index + 1 + gap]));
            lifter.open.push(OpenBrace {
                index: lifter.outside.len(),
                indent,
                brackets: 0,
                is_table: !first.is_some_and(|first| matches!(first.token, Token::Number(_) | Token::Minus)),
                is_indented: gap == 0
                    || first.is_some_and(|first| indent_at(text, first.span.start) > indent),
                is_tall: gap > 0,
            });
        }
        let is_early = !starts_line && lifter.open.last().is_some_and(|open| open.is_tall);
        if lexeme.token == CLOSE && spare > 0 && is_early {
            lifter.outside.push(lexeme);
            spare -= 1;
        } else {
            lifter.push(lexeme);
        }
        last = lexeme.token;
    }
    while !lifter.open.is_empty() {
        lifter.close_unclosed(out);
    }
    (lifter.outside, lifter.interiors)
}

/// Reports and adds the `{` that `burst = count = 4` lacks. It has an empty span.
fn with_opening_braces<'s>(text: &str, lexemes: &[Lexeme<'s>], out: &mut Diagnostics) -> Vec<Lexeme<'s>> {
    let mut mended = Vec::with_capacity(lexemes.len());
    for (index, &lexeme) in lexemes.iter().enumerate() {
        mended.push(lexeme);
        if let [.., Lexeme { token: Token::Name(key), span }, Lexeme { token: Token::Equals, .. }] =
            lexemes[..=index]
            && TABLE_KEYS.contains(&key)
            && starts_table(text, &lexemes[index + 1..], indent_at(text, span.start))
        {
            let help = format!("write `{key} = {{ … }}`");
            out.report(Code::BadBracket, span.to(lexeme.span), "this table has no `{`", help);
            mended.push(Lexeme { token: OPEN, span: (lexeme.span.end..lexeme.span.end).into() });
        }
    }
    mended
}

/// Whether an entry comes first in `value`: on the same line, or below and further in than `indent`.
fn starts_table(text: &str, value: &[Lexeme<'_>], indent: usize) -> bool {
    let gap = value.iter().take_while(|lexeme| lexeme.token.is_blank()).count();
    let [first, second, ..] = value[gap..] else { return false };
    let is_entry = matches!(
        (first.token, second.token),
        (Token::Name(_), Token::Equals) | (Token::Name("let" | "param"), Token::Name(_))
    );
    is_entry && (gap == 0 || indent_at(text, first.span.start) > indent)
}

impl OpenBrace {
    /// Whether `token` looks to be outside this table.
    fn ends_before(&self, token: Token<'_>, last: Token<'_>, starts_line: bool, indent: usize) -> bool {
        let is_outdented = indent < self.indent || indent == self.indent && token != CLOSE;
        let is_next_item = token == OPEN && last == Token::Comma;
        starts_line && self.is_indented && is_outdented
            || self.brackets == 0 && (token == Token::CloseSquare || is_next_item)
    }
}

impl<'s> Lifter<'s> {
    fn push(&mut self, lexeme: Lexeme<'s>) {
        match (lexeme.token, self.open.last_mut()) {
            (CLOSE, Some(open)) if open.is_table => return self.close(lexeme.span),
            (CLOSE, _) => drop(self.open.pop()),
            (Token::OpenParen | Token::OpenSquare, Some(open)) => open.brackets += 1,
            (token, Some(open)) if token.closes() => open.brackets = open.brackets.saturating_sub(1),
            _ => {}
        }
        self.outside.push(lexeme);
    }

    fn close(&mut self, end: Span) {
        let Some(open) = self.open.pop() else { return };
        let token = Token::Table(TableId(self.interiors.len()));
        self.interiors.push(self.outside.split_off(open.index + 1));
        let brace = &mut self.outside[open.index];
        *brace = Lexeme { token, span: brace.span.to(end) };
    }

    fn close_unclosed(&mut self, out: &mut Diagnostics) {
        if self.open.pop_if(|open| !open.is_table).is_some() {
            return;
        }
        let Some(open) = self.open.last() else { return };
        let brace = self.outside[open.index].span;
        if brace.start < brace.end {
            out.report(Code::BadBracket, brace, "this `{` is never closed", "add `}` where it should end");
        }

        // What follows its last value separates it from the next thing outside. Only a list wants the comma.
        let is_content = |lexeme: &Lexeme<'_>| !lexeme.token.is_blank() && lexeme.token != Token::Comma;
        let last = self.outside.iter().rposition(is_content).unwrap_or(open.index);
        let in_list = self.outside[..open.index]
            .iter()
            .rfind(|lexeme| !lexeme.token.is_blank())
            .is_some_and(|before| matches!(before.token, Token::OpenSquare | Token::Comma));
        let after = self.outside.split_off(last + 1);
        let end = self.outside[last].span;
        self.close(end);
        let kept = [Token::Comma, Token::Newline].into_iter().skip((!in_list).into());
        self.outside.extend(kept.filter_map(|token| after.iter().find(|lexeme| lexeme.token == token)));
    }
}

/// Splits a table's interior into entries, at commas as well as line ends.
pub(crate) fn entries<'s>(text: &str, interior: &[Lexeme<'s>], out: &mut Diagnostics) -> Vec<Line<'s>> {
    let closers = partners(interior);
    let mut entries = Vec::new();
    let (mut start, mut index, mut has_unclosed) = (0, 0, false);
    while let Some(lexeme) = interior.get(index) {
        if lexeme.token.opens() {
            has_unclosed |= closers[index].is_none();
            index = closers[index].unwrap_or(index);
        } else if lexeme.token == Token::Equals {
            has_unclosed = false;
        } else if lexeme.token == Token::Comma && separates(&interior[index + 1..], has_unclosed) {
            entries.extend(layout::entries(text, &interior[start..index], Separator::Comma, out));
            start = index + 1;
        }
        index += 1;
    }
    entries.extend(layout::entries(text, &interior[start..], Separator::Comma, out));
    mend_colons(&mut entries);
    entries
}

/// Whether the comma before `after` ends an entry. The others are in a value, as in `at = 0,5`.
fn separates(after: &[Lexeme<'_>], has_unclosed: bool) -> bool {
    let mut next = after.iter().map(|lexeme| lexeme.token).filter(|token| !token.is_blank());
    match (next.next(), next.next()) {
        (Some(Token::Name("let" | "param")), _) | (_, Some(Token::Equals)) | (None, _) => true,
        (Some(Token::Number(_) | Token::Minus | Token::OpenParen | Token::Comma), _) => false,
        (Some(Token::Keyword(_) | Token::Color(_)), _) => false,
        (Some(Token::Name(_)), Some(next))
            if next.is_operator()
                || matches!(next, Token::OpenParen | Token::CloseParen | Token::Other('.')) =>
        {
            false
        }
        _ => !has_unclosed,
    }
}

/// A table written with `:` throughout is one mistake, so only the first is left to be reported.
fn mend_colons(entries: &mut [Line<'_>]) {
    let signs = entries.iter_mut().filter_map(|entry| entry.get_mut(1));
    signs.filter(|sign| sign.token == Token::Other(':')).skip(1).for_each(|sign| sign.token = Token::Equals);
}
