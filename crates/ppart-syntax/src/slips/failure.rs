//! What to say about a value that the grammar refuses and no other slip accounts for.

use super::IF_FORM;
use crate::{
    Code, Diagnostics, Help, Safety, excerpt,
    lexer::{Lexeme, Token},
};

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
        (_, Some(found)) if found.token == Token::Equals && unfinished_if.is_some() => (
            Code::ForeignSyntax,
            found.span,
            "`=` does not compare".into(),
            Help::write(Safety::safe_if(!text[found.span.end..].starts_with(['=', '!'])), "=="),
        ),
        (Some(before), _) if before.token.ends_value() && unfinished_if.is_some() => {
            let missing = if count("if") > count("then") { "then" } else { "else" };
            let help = IF_FORM.into();
            (
                Code::MissingValue,
                unfinished_if.unwrap_or(before).span,
                format!("this `if` has no `{missing}`"),
                help,
            )
        }
        (Some(before), Some(found)) if before.token.ends_value() && found.token == Token::Keyword("if") => {
            (Code::ForeignSyntax, found.span, "an `if` comes before its values".into(), IF_FORM.into())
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
            "write one `key = value` a line; to compare, write `==`".into(),
        ),
        (Some(before), Some(found)) if before.token.ends_value() && found.token.starts_value() => {
            let (left, right) = (show(before), show(found));
            let help = match (before.token, found.token) {
                (Token::Name("params"), Token::Number(_)) => {
                    let index = text[found.span].trim_start_matches('.');
                    Help::from(format!("write `params[{}]`", excerpt(index))).replacing(Safety::Guess, format!("[{index}]"))
                }
                (Token::Name(_), Token::Number(number)) if before.span.touches(found.span) => {
                    Help::from(format!(
                        "to multiply, write `{left} * {number}`; a vector's parts are `.x`, `.y`, `.z` and `.w`"
                    )).replacing(Safety::Guess, format!(" * {number}"))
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
                    )
                    .into(),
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
                format!("add one, or delete the `{found}`").into(),
            )
        }
    };
    out.report(code, span, message, help);
}
