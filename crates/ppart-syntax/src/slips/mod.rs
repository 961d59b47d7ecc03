//! The ways people mistype an entry. Each is reported with its fix, then mended so that checking can go on.

mod brackets;
mod characters;
mod foreign;
mod head;
mod numbers;

pub(crate) use characters::mend_lookalikes;

use crate::{
    Code, Diagnostics, Name, Role, Span, excerpt,
    lexer::{Lexeme, Token},
};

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
pub(crate) fn mend<'s>(text: &'s str, line: &[Lexeme<'s>], out: &mut Diagnostics) -> Option<Mended<'s>> {
    let errors_before = out.errors();
    let head = head::read(text, line, out)?;

    let mut value = foreign::mend(text, &line[head.length..], out);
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
    let hopeless = !(characters::are_known(&value, out) && brackets::mend(text, &mut value, out));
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
                _ => "put an operator such as `*`, or a `,`, between them; a comment starts with `#`".into(),
            };
            (Code::MissingOperator, found.span, format!("nothing joins `{left}` to `{right}`"), help)
        }
        (Some(before), Some(found)) if before.token.ends_value() => {
            let help = "only `params` takes `[` and `]`, with one index between them".into();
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
