//! A `let` or a `param` that does not go on with `name =`: a function, or a mistake.

use super::{head::Head, span_of};
use crate::{
    Code, Diagnostics, Help, Name, Role, Safety, excerpt,
    lexer::{Lexeme, Token},
};

/// What a line's first word makes it, in any letter case.
pub(super) fn role(line: &[Lexeme<'_>]) -> Role {
    match line[0].token {
        Token::Name(word) if word.eq_ignore_ascii_case("let") => Role::Let,
        Token::Name(word) if word.eq_ignore_ascii_case("param") => Role::Param,
        _ => Role::Key,
    }
}

/// Whether it has one name and then a sign. A wrong sign is the same slip as it is after a key.
pub(super) fn is_well_formed(line: &[Lexeme<'_>]) -> bool {
    let token = |index: usize| line.get(index).map(|lexeme| lexeme.token);
    let has_sign = match token(2) {
        Some(Token::Other(':')) => equals(line).is_none_or(|equals| equals == 3),
        sign => matches!(sign, Some(Token::Equals | Token::Comparison("=="))),
    };
    has_sign && matches!((line[0].token, token(1)), (Token::Name("let" | "param"), Some(Token::Name(_))))
}

fn equals(line: &[Lexeme<'_>]) -> Option<usize> {
    line.iter().position(|lexeme| lexeme.token == Token::Equals)
}

/// Reads `let name(a, b) =`, if that is how a line starts.
pub(super) fn function<'s>(text: &str, line: &[Lexeme<'s>], out: &mut Diagnostics) -> Option<Head<'s>> {
    let [Token::Name("let"), Token::Name(name), Token::OpenParen] =
        line.first_chunk()?.map(|lexeme| lexeme.token)
    else {
        return None;
    };
    let after_bracket =
        line.windows(2).position(|pair| [pair[0].token, pair[1].token] == [Token::CloseParen, Token::Equals]);
    let sign = after_bracket.map(|bracket| bracket + 1).or_else(|| equals(line));
    let end = sign.unwrap_or(line.len());
    let close = line[..end].iter().position(|lexeme| lexeme.token == Token::CloseParen).unwrap_or(end);

    let items = line[3..close].split_inclusive(|lexeme| lexeme.token == Token::Comma);
    let items = items.map(|item| {
        item.split_last().filter(|(last, _)| last.token == Token::Comma).map_or(item, |(_, rest)| rest)
    });
    let is_plain = items.clone().all(|item| matches!(item, [Lexeme { token: Token::Name(_), .. }]));
    // The name is the first word of `a: float` and of `a = 1`, and the last of `float a`.
    let parameters: Box<[Name<'s>]> =
        items.filter_map(|item| item.iter().map_while(name_of).last()).collect();
    if !is_plain || close + 1 != end || sign.is_none() {
        let names: Vec<&str> = parameters.iter().map(|name| name.text).collect();
        let span = span_of(&line[1..end]);
        let (message, advice) = match is_plain {
            true => (
                format!("expected `) =` after the parameters of `{}`", excerpt(name)),
                "a function is one expression",
            ),
            false => (
                format!("`{}` is not a list of names", excerpt(&text[span_of(&line[2..end])])),
                "a parameter has no type and no default",
            ),
        };
        let help = format!("write `let {}({}) = …`; {advice}", excerpt(name), excerpt(&names.join(", ")));
        out.report(Code::BadEntry, span, message, help);
    }
    let key = Name { text: name, span: line[1].span };
    Some(Head {
        parameters: Some(parameters),
        ..Head::new(Role::Let, key, sign.map_or(end, |sign| sign + 1))
    })
}

fn name_of<'s>(lexeme: &Lexeme<'s>) -> Option<Name<'s>> {
    if let Token::Name(text) = lexeme.token { Some(Name { text, span: lexeme.span }) } else { None }
}

/// Declares the name that was most likely meant, so that the lines that read it are not errors too.
pub(super) fn mend<'s>(
    text: &str,
    line: &[Lexeme<'s>],
    role: Role,
    out: &mut Diagnostics,
) -> Option<Head<'s>> {
    let word = if role == Role::Let { "let" } else { "param" };

    let Some(equals) = equals(line) else {
        let key = line.get(1).and_then(name_of);
        let help = format!("write `{word} {} = value`", excerpt(key.map_or("name", |key| key.text)));
        out.report(Code::BadEntry, span_of(line), format!("this `{word}` has no `=`"), help);
        return Some(Head::new(role, key?, line.len()));
    };

    let between = &line[1..equals];
    // The name is the first word of `a: float` and of `a in 0..1`, and the last of `mut a` and of `float a`.
    let key = match between.get(1).map(|second| second.token) {
        Some(Token::Other(':') | Token::Keyword("in")) => name_of(&between[0]),
        _ => between.iter().rev().find_map(name_of),
    };
    let plain = format!("write `{word} {} = …`", excerpt(key.map_or("name", |key| key.text)));
    let (span, message, help) = match between {
        [] => (line[0].span, format!("this `{word}` has no name"), plain.into()),
        [Lexeme { token: Token::Name(_), .. }] => {
            (line[0].span, format!("`{word}` is lower case"), Help::from(plain).replacing(Safety::Safe, word))
        }
        [Lexeme { token: Token::Keyword(keyword), span }] => {
            (*span, format!("`{keyword}` is a word of the language"), "choose another name".into())
        }
        _ => {
            let span = span_of(between);
            let mut help = Help::from(format!(
                "{plain}; a name is one word of letters, digits and `_`, and has no type"
            ));
            // A range that stands before the `=` would be lost.
            if let Some(key) =
                key.filter(|_| between.iter().all(|lexeme| lexeme.token != Token::Keyword("in")))
            {
                help = help.replacing(Safety::Guess, key.text);
            }
            (span, format!("`{}` is not a name", excerpt(&text[span])), help)
        }
    };
    out.report(Code::BadEntry, span, message, help);
    Some(Head::new(role, key?, equals + 1))
}
