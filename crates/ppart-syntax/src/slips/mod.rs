//! The ways people mistype an entry. Each is reported with its fix, then mended so that checking can go on.

mod brackets;
mod characters;
mod commas;
mod declarations;
mod failure;
mod foreign;
mod head;
mod imports;
mod labels;
mod numbers;
mod quotes;
mod ranges;

pub(crate) use characters::{mend_lookalikes, report_terminal_codes};
pub(crate) use failure::explain_failure;

use crate::{
    Code, Diagnostics, Name, Role, Span, excerpt,
    lexer::{Lexeme, Token},
};

/// The keys of a profile that take text and lists.
const DATA_KEYS: [&str; 5] = ["texture", "frames", "mesh", "source", "collide"];

const IF_FORM: &str = "write `if condition then value else other_value`";

/// Where an entry stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Setting {
    Profile,
    /// In an effect or a scene.
    Block,
    /// Inside `depth` brackets, the table's own among them.
    Table {
        depth: usize,
    },
}

/// An entry whose value is ready for the grammar.
pub(crate) struct Mended<'s> {
    pub role: Role,
    pub key: Name<'s>,
    pub parameters: Option<Box<[Name<'s>]>>,
    /// Never empty.
    pub value: Vec<Lexeme<'s>>,
    /// The value's mistake has been reported and cannot be mended, so only its names are worth checking.
    pub hopeless: bool,
    pub as_written: bool,
}

/// Returns nothing for a line that has no key to speak of.
pub(crate) fn mend<'s>(
    text: &'s str,
    line: &[Lexeme<'s>],
    setting: Setting,
    out: &mut Diagnostics,
) -> Option<Mended<'s>> {
    let errors_before = out.errors();
    let head = head::read(text, line, setting, out)?;
    let takes_data = setting != Setting::Profile
        || head.role == Role::Import
        || head.role == Role::Key && DATA_KEYS.iter().any(|key| key.eq_ignore_ascii_case(head.key.text));

    let value = foreign::without_terminator(&line[head.length..], out);
    let mut value =
        if takes_data { quotes::mend(text, value, out) } else { quotes::remove(text, value, out) };
    value = foreign::mend(text, &value, out);
    value = labels::mend(&value, setting, out);
    if head.role == Role::Param {
        ranges::mend(text, &mut value, out);
    }
    value = numbers::mend(text, &value, out);
    if value.is_empty() {
        let span = line[head.length - 1].span;
        if out.errors() == errors_before {
            let key = excerpt(head.key.text);
            let help = match head.role {
                Role::Key => "give it one, or delete the line to use the default",
                _ => "give it one",
            };
            out.report(Code::MissingValue, span, format!("`{key}` has no value"), help);
        }
        value.push(Lexeme { token: Token::Reported, span });
    }
    // Perro writes an empty list as `()`.
    if let [open, close] = &mut value[..]
        && (open.token, close.token) == (Token::OpenParen, Token::CloseParen)
        && setting != Setting::Profile
    {
        (open.token, close.token) = (Token::OpenSquare, Token::CloseSquare);
    }
    let depth = if let Setting::Table { depth } = setting { depth } else { 0 };
    let hopeless = !(characters::are_known(text, &value, out)
        && brackets::mend(text, &mut value, depth, takes_data, out));
    Some(Mended {
        role: head.role,
        key: head.key,
        parameters: head.parameters,
        value,
        hopeless,
        as_written: out.errors() == errors_before,
    })
}

/// Whether a word is a colour without its `#`.
fn is_bare_color(word: &str) -> bool {
    matches!(word.len(), 6 | 8) && word.bytes().all(|digit| digit.is_ascii_hexdigit())
}

/// The span of some lexemes, which must not be none.
pub(crate) fn span_of(lexemes: &[Lexeme<'_>]) -> Span {
    lexemes[0].span.to(lexemes[lexemes.len() - 1].span)
}

/// `word` for the place of `span`, with a space on each side where it would run into its neighbour.
fn spaced(text: &str, span: Span, word: &str) -> String {
    let space =
        |neighbour: Option<char>| if neighbour.is_some_and(|next| !next.is_whitespace()) { " " } else { "" };
    format!(
        "{}{word}{}",
        space(text[..span.start].chars().next_back()),
        space(text[span.end..].chars().next())
    )
}
