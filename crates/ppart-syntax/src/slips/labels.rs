//! Names on the parts of a tuple or a call, as in `(r=1, g=0, b=0)`.

use super::Setting;
use crate::{
    Code, Diagnostics,
    lexer::{Lexeme, Token, partners},
};

/// Reports each bracket with labels in it once. Their order says nothing, so the whole of it is set aside.
pub(super) fn mend<'s>(value: &[Lexeme<'s>], setting: Setting, out: &mut Diagnostics) -> Vec<Lexeme<'s>> {
    let closers = partners(value);
    let mut mended: Vec<Lexeme<'s>> = Vec::with_capacity(value.len());
    // Where each open bracket stands in `value`, and in `mended`.
    let mut open: Vec<(usize, usize)> = Vec::new();
    let mut index = 0;
    while let Some(&lexeme) = value.get(index) {
        if let Some((bracket, mut start)) = open.pop_if(|_| is_label(value, index)) {
            let help = match setting {
                Setting::Profile => "write the values alone, in order, as in `(1, 0, 0)`",
                _ => "write the values alone, in order, or write a table in `{` and `}`",
            };
            out.report(
                Code::ForeignSyntax,
                lexeme.span.to(value[index + 1].span),
                "these parts take no names",
                help,
            );
            start -=
                usize::from(matches!(mended[..start].last(), Some(Lexeme { token: Token::Name(_), .. })));
            let end = closers[bracket].unwrap_or(value.len() - 1);
            let span = mended[start].span.to(value[end].span);
            mended.truncate(start);
            mended.push(Lexeme { token: Token::Reported, span });
            index = end + 1;
            continue;
        }
        if lexeme.token.opens() {
            open.push((index, mended.len()));
        } else if lexeme.token.closes() {
            open.pop();
        }
        mended.push(lexeme);
        index += 1;
    }
    mended
}

fn is_label(value: &[Lexeme<'_>], index: usize) -> bool {
    let token =
        |offset| index.checked_add_signed(offset).and_then(|at| value.get(at)).map(|lexeme| lexeme.token);
    // In `if (t = 0)` a comparison was meant.
    let starts_part = token(-1) == Some(Token::Comma)
        || token(-1).is_some_and(Token::opens) && !matches!(token(-2), Some(Token::Keyword(_)));
    starts_part
        && matches!((token(0), token(1)), (Some(Token::Name(_)), Some(Token::Equals | Token::Other(':'))))
}
