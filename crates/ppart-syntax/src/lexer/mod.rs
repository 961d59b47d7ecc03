//! Text to tokens. Lexing never fails: what the language lacks becomes [`Token::Other`], for `slips` to explain.

mod text;
mod token;

use logos::Logos;
pub(crate) use token::{Lexeme, Quoted, Quotes, Token, partners};

use crate::Span;

/// The little that differs between the tokens of each kind of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    Profile,
    /// Adds `@Name` and `$name`.
    Effect,
    /// Also lets text hold escapes and line ends, so that any value of Perro's can be stepped over.
    Perro,
}

#[derive(Clone)]
pub(crate) struct Lexer<'s> {
    /// The file, up to the end of the part that is being read.
    text: &'s str,
    mode: Mode,
    inner: logos::Lexer<'s, Token<'s>>,
    /// The last token that is not a comment or a line end.
    last: Token<'s>,
    at_line_start: bool,
    open_brackets: Vec<Token<'s>>,
    last_block_comment_end: usize,
}

impl<'s> Lexer<'s> {
    pub fn new(text: &'s str, part: Span, mode: Mode) -> Self {
        let text = &text[..part.end];
        let mut inner = Token::lexer(text);
        inner.bump(part.start);
        Self {
            text,
            mode,
            inner,
            last: Token::Newline,
            at_line_start: true,
            open_brackets: Vec::new(),
            last_block_comment_end: text[part].rfind("*/").map_or(0, |index| part.start + index),
        }
    }

    /// Reads a part that stands where a value is wanted.
    pub fn for_value(text: &'s str, part: Span) -> Self {
        Self { last: Token::Equals, at_line_start: false, ..Self::new(text, part, Mode::Profile) }
    }

    /// Goes on from a later byte, outside any value.
    pub fn restart_at(&mut self, offset: usize) {
        self.extend_to(offset);
        self.last = Token::Newline;
        self.open_brackets.clear();
    }

    fn extend_to(&mut self, end: usize) {
        self.inner.bump(end.saturating_sub(self.inner.span().end));
    }

    fn wants_value(&self) -> bool {
        let innermost = self.open_brackets.last().copied();
        let in_table = innermost == Some(Token::Other('{'));
        let wants_key = in_table && matches!(self.last, Token::Comma | Token::Other('{'));
        self.last.wants_value() && !wants_key && (!self.at_line_start || innermost.is_some() && !in_table)
    }

    /// The token and its length, where those depend on more than the patterns in [`Token`] can see.
    fn in_context(&self, token: Token<'s>, start: usize) -> Option<(Token<'s>, usize)> {
        let rest = &self.text[start..];
        let line_length = || rest.find(['\r', '\n']).unwrap_or(rest.len());
        let follows_word =
            || self.text[..start].ends_with(|last: char| last.is_alphanumeric() || last == '\\');
        match token {
            Token::Comment => Some(self.color(rest).unwrap_or_else(|| (token, line_length()))),
            Token::BlockComment => {
                let end = if start < self.last_block_comment_end { rest[2..].find("*/") } else { None };
                Some((token, end.map_or_else(line_length, |end| end + 4)))
            }
            Token::Other('"') if self.mode == Mode::Perro && !follows_word() => {
                text::with_escapes(rest).or_else(|| text::quoted(rest, self.wants_value()))
            }
            Token::Other(quote) if text::is_quote(quote) && !follows_word() => {
                text::quoted(rest, self.wants_value())
            }
            Token::Other('@') if self.mode != Mode::Profile => text::reference(rest),
            Token::Other('$') if self.mode != Mode::Profile => text::variable(rest),
            _ if matches!(
                self.last,
                Token::Equals | Token::Other(':') | Token::Comma | Token::OpenSquare
            ) && self.wants_value() =>
            {
                text::bare_path(rest)
            }
            _ => None,
        }
    }

    fn color(&self, rest: &'s str) -> Option<(Token<'s>, usize)> {
        let after = rest.strip_prefix('#').filter(|_| self.wants_value())?;
        let word = after.split(|character: char| !character.is_ascii_alphanumeric()).next()?;
        let token = match (u32::from_str_radix(word, 16), word.len()) {
            (Ok(value), 6) => Token::Color((value << 8 | 0xFF).to_be_bytes()),
            (Ok(value), 8) => Token::Color(value.to_be_bytes()),
            _ if word.is_empty() || self.mode == Mode::Perro => return None,
            // On a line of its own among a tuple's parts, `#fading` is a comment and `#f80,` is not.
            (digits, _)
                if self.at_line_start && !(digits.is_ok() && after[word.len()..].starts_with([',', ')'])) =>
            {
                return None;
            }
            _ => Token::Hex(word),
        };
        Some((token, 1 + word.len()))
    }

    fn note(&mut self, token: Token<'s>) {
        match token {
            Token::Newline => self.at_line_start = true,
            Token::Comment | Token::BlockComment | Token::TerminalCode => {}
            _ => (self.last, self.at_line_start) = (token, false),
        }
        if token.opens() {
            self.open_brackets.push(token);
        } else if token.closes() {
            self.open_brackets.pop();
        }
    }
}

impl<'s> Iterator for Lexer<'s> {
    type Item = Lexeme<'s>;

    fn next(&mut self) -> Option<Lexeme<'s>> {
        let token = self.inner.next()?;
        let start = self.inner.span().start;
        let first_character = || self.text[start..].chars().next().unwrap_or(char::REPLACEMENT_CHARACTER);
        let mut token = token.unwrap_or_else(|()| Token::Other(first_character()));
        if let Some((longer, length)) = self.in_context(token, start) {
            token = longer;
            self.extend_to(start + length);
        }
        self.note(token);
        Some(Lexeme { token, span: self.inner.span().into() })
    }
}
