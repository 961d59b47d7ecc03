//! The ways people mistype an entry. Each is reported with its fix, then mended so that checking can go on.

mod brackets;
mod characters;
mod foreign;
mod head;
mod numbers;
mod quotes;

pub(crate) use characters::mend_lookalikes;

use crate::{
    Code, Diagnostics, Name, Role, Span, excerpt,
    lexer::{Lexeme, Token},
};

/// The keys of a profile that take text and lists.
const DATA_KEYS: [&str; 3] = ["texture", "frames", "collide"];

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
        || head.role == Role::Key && DATA_KEYS.iter().any(|key| key.eq_ignore_ascii_case(head.key.text));

    let value = foreign::without_terminator(&line[head.length..], out);
    let mut value =
        if takes_data { quotes::mend(text, value, out) } else { quotes::remove(text, value, out) };
    value = foreign::mend(text, &value, out);
    value = numbers::mend(text, &value, out);
    if value.is_empty() {
        let span = line[head.length - 1].span;
        if out.errors() == errors_before {
            let key = excerpt(head.key.text);
            out.report(
                Code::MissingValue,
                span,
                format!("`{key}` has no value"),
                "give it one, or delete the line to use the default",
            );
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
    let hopeless =
        !(characters::are_known(&value, out) && brackets::mend(text, &mut value, depth, takes_data, out));
    Some(Mended {
        role: head.role,
        key: head.key,
        value,
        hopeless,
        as_written: out.errors() == errors_before,
    })
}

/// Explains why the grammar stopped at `value[index]`, or at the end if that is past it.
pub(crate) fn explain_failure(text: &str, value: &[Lexeme<'_>], index: usize, out: &mut Diagnostics) {
    let show = |lexeme: &Lexeme<'_>| excerpt(&text[lexeme.span]);
    let before = index.checked_sub(1).map(|index| &value[index]);
    let count = |word| value[..index].iter().filter(|lexeme| lexeme.token == Token::Keyword(word)).count();
    let unfinished_if = value[..index]
        .iter()
        .rfind(|lexeme| lexeme.token == Token::Keyword("if"))
        .filter(|_| count("if") > count("else"));
    let (code, span, message, help) = match (before, value.get(index)) {
        (_, Some(found)) if found.token == Token::Equals && unfinished_if.is_some() => {
            (Code::ForeignSyntax, found.span, "`=` does not compare".into(), "write `==`".into())
        }
        (Some(before), _) if before.token.ends_value() && unfinished_if.is_some() => {
            let missing = if count("if") > count("then") { "then" } else { "else" };
            let help = "write `if condition then value else other_value`".into();
            (
                Code::MissingValue,
                unfinished_if.unwrap_or(before).span,
                format!("this `if` has no `{missing}`"),
                help,
            )
        }
        (Some(_), Some(found)) if matches!(found.token, Token::Keyword("if" | "not")) => (
            Code::BadBracket,
            found.span,
            format!("`{}` cannot stand here", show(found)),
            "start the value with it, or put it and what it covers in `(` and `)`".into(),
        ),
        (_, Some(found)) if found.token == Token::Range => {
            let help =
                "write `random(low, high)` for a value between them; a param's range follows `in`".into();
            (Code::ForeignSyntax, found.span, "a range is not a value".into(), help)
        }
        (Some(before), None) if before.token.ends_value() => (
            Code::MissingValue,
            before.span,
            "this range has only one end".into(),
            "write `in low..high`".into(),
        ),
        (_, Some(found))
            if matches!(found.token, Token::Keyword("then" | "else" | "in") | Token::Field(_))
                && before.is_none_or(|before| before.token.ends_value()) =>
        {
            (
                Code::MissingOperator,
                found.span,
                format!("`{}` cannot stand here", show(found)),
                "delete it; a comment starts with `#`".into(),
            )
        }
        (_, Some(found)) if found.token == Token::Equals => (
            Code::BadEntry,
            found.span,
            "a second `=` in one entry".into(),
            "write one `key = value` a line".into(),
        ),
        (Some(before), Some(found)) if before.token.ends_value() && found.token.starts_value() => {
            let (left, right) = (show(before), show(found));
            let help = match (before.token, found.token) {
                (Token::Name(_), Token::Number(_)) if before.span.touches(found.span) => {
                    format!("put an operator such as `*` between them, or write an index as `{left}[0]`")
                }
                (Token::Text(_) | Token::Reference(_) | Token::Table(_), _) => {
                    "put a `,` between them; a comment starts with `#`".into()
                }
                _ => "put an operator such as `*`, or a `,`, between them; a comment starts with `#`".into(),
            };
            (Code::MissingOperator, found.span, format!("nothing joins `{left}` to `{right}`"), help)
        }
        (Some(before), Some(found))
            if before.token.ends_value() || matches!(found.token, Token::Table(_)) =>
        {
            let is_table = |lexeme: &Lexeme<'_>| matches!(lexeme.token, Token::Table(_));
            let help = if is_table(before) || is_table(found) {
                "a table is a whole value, or an item of a list in `[` and `]`"
            } else if before.token == Token::CloseSquare && found.token == Token::OpenSquare {
                "put a `,` between two lists; `params` takes one index"
            } else if before.token == Token::CloseSquare {
                "`[` and `]` make a list; group a calculation with `(` and `)`"
            } else {
                "only `params` takes `[` and `]`, with one index between them"
            }
            .into();
            (Code::BadBracket, found.span, format!("`{}` cannot stand here", show(found)), help)
        }
        (Some(before), found) => {
            let span = found.map_or(before.span, |found| before.span.to(found.span));
            let (message, help) = match found {
                Some(found) if before.token.opens() && found.token.closes() => {
                    ("these brackets are empty".into(), "put a value between them".into())
                }
                _ => (
                    format!("expected a value after `{}`", show(before)),
                    format!(
                        "add one, or delete the `{}`",
                        show(found.filter(|found| !found.token.closes()).unwrap_or(before))
                    ),
                ),
            };
            (Code::MissingValue, span, message, help)
        }
        (None, _) => {
            let found = show(&value[0]);
            (
                Code::MissingValue,
                value[0].span,
                format!("expected a value before `{found}`"),
                format!("add one, or delete the `{found}`"),
            )
        }
    };
    out.report(code, span, message, help);
}

/// The span of some lexemes, which must not be none.
pub(crate) fn span_of(lexemes: &[Lexeme<'_>]) -> Span {
    lexemes[0].span.to(lexemes[lexemes.len() - 1].span)
}
