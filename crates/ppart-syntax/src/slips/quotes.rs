//! Text that is quoted wrongly, or that stands where none can.

use super::{is_bare_color, mend_lookalikes};
use crate::{
    Code, Diagnostics, Edit, Help, Safety, Span, excerpt,
    lexer::{Lexeme, Lexer, Quoted, Quotes, Token},
};

/// For a value that may hold text.
pub(super) fn mend<'s>(text: &str, value: &[Lexeme<'s>], out: &mut Diagnostics) -> Vec<Lexeme<'s>> {
    let mend_one = |&lexeme: &Lexeme<'s>| {
        let Token::Text(Quoted { inner, quotes }) = lexeme.token else { return lexeme };
        let help = || {
            let edit = (!inner.contains('"')).then(|| Edit::replace(lexeme.span, format!("\"{inner}\"")));
            // Where it is not marked, the end of a text with a space in it is a guess.
            let safety = Safety::safe_if(
                quotes == Quotes::Foreign || quotes == Quotes::Missing && !inner.contains(' '),
            );
            Help::from(format!("write `\"{}\"`", excerpt(inner))).editing(
                safety,
                "Put it in straight double quotes",
                edit,
            )
        };
        match quotes {
            Quotes::Plain => {}
            Quotes::Foreign => {
                out.report(Code::ForeignSyntax, lexeme.span, "text takes straight double quotes", help());
            }
            Quotes::Missing => out.report(Code::ForeignSyntax, lexeme.span, "a path needs quotes", help()),
            Quotes::Unclosed => {
                let quote = (lexeme.span.start..inside(text, lexeme, inner).start).into();
                out.report(Code::BadBracket, quote, "this quote is never closed", help());
                // Where it should end is a guess, and a wrong path would be a second error.
                return Lexeme { token: Token::Reported, ..lexeme };
            }
        }
        lexeme
    };
    value.iter().map(mend_one).collect()
}

/// For a value that may not, except as the path of an `image`. One that is all in quotes is read as if it were not.
pub(super) fn remove<'s>(text: &'s str, value: &[Lexeme<'s>], out: &mut Diagnostics) -> Vec<Lexeme<'s>> {
    let mut is_reported = false;
    let mut mended = Vec::with_capacity(value.len());
    for (index, &lexeme @ Lexeme { token, span }) in value.iter().enumerate() {
        let is_path = matches!(
            value[..index],
            [.., Lexeme { token: Token::Name("image"), .. }, Lexeme { token: Token::OpenParen, .. }]
        );
        match token {
            _ if is_path => mended.extend(mend(text, &[lexeme], out)),
            Token::Text(Quoted { inner: path, quotes: Quotes::Missing }) => {
                mended.push(Lexeme { token: Token::Name(path), span })
            }
            Token::Text(Quoted { quotes: Quotes::Unclosed, .. }) => {
                let quote = text[span].chars().next().unwrap_or('"');
                let at_quote = (span.start..span.start + quote.len_utf8()).into();
                out.report(
                    Code::BadCharacter,
                    at_quote,
                    format!("`{quote}` has no meaning here"),
                    Help::from("delete it").replacing(Safety::Guess, ""),
                );
                mended.push(Lexeme { token: Token::Reported, span });
            }
            Token::Text(Quoted { inner, .. }) => {
                let lexemes = Lexer::for_value(text, inside(text, lexeme, inner));
                let is_plain = |inner: Lexeme<'_>| {
                    !matches!(inner.token, Token::Text(_) | Token::Comment | Token::BlockComment)
                };
                let is_whole =
                    value.len() == 1 && !is_bare_color(inner.trim()) && lexemes.clone().all(is_plain);
                if !std::mem::replace(&mut is_reported, true) {
                    let without = |bare: &str| {
                        Help::from(format!("write `{}` without them", excerpt(bare)))
                            .replacing(Safety::safe_if(is_whole), bare)
                    };
                    let help = match inner.trim() {
                        "" => "give the key a value".into(),
                        digits if is_bare_color(digits) => without(&format!("#{digits}")),
                        inner => without(inner),
                    };
                    out.report(Code::ForeignSyntax, span, "values have no quotes", help);
                }
                if is_whole {
                    return mend_lookalikes(text, lexemes, out);
                }
                mended.push(Lexeme { token: Token::Reported, span });
            }
            _ => mended.push(lexeme),
        }
    }
    mended
}

/// The span of `inner`, which follows a lexeme's opening quote.
pub(super) fn inside(text: &str, quoted: Lexeme<'_>, inner: &str) -> Span {
    let quote = match quoted.token {
        Token::Text(Quoted { quotes: Quotes::Missing, .. }) => 0,
        _ => text[quoted.span].chars().next().map_or(0, char::len_utf8),
    };
    (quoted.span.start + quote..quoted.span.start + quote + inner.len()).into()
}
