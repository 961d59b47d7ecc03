//! Characters that the language does not have.

use std::ops::RangeInclusive;

use super::IF_FORM;
use crate::{
    Code, Diagnostics, Span, excerpt,
    lexer::{Lexeme, Token},
};

/// The full-width forms of ASCII's `!` to `~`, in the same order.
const FULL_WIDTH: RangeInclusive<char> = '！'..='～';

/// What a character from a word processor, a web page or an input method was meant to be.
fn meant(character: char) -> Option<(&'static str, &'static [Token<'static>])> {
    Some(match character {
        '−' | '–' | '—' | '‐' | '‑' | '－' => ("-", &[Token::Minus]),
        '×' | '·' | '⋅' | '∗' | '•' | '＊' => ("*", &[Token::Star]),
        '÷' | '∕' | '⁄' | '／' => ("/", &[Token::Slash]),
        '≤' => ("<=", &[Token::Comparison("<=")]),
        '≥' => (">=", &[Token::Comparison(">=")]),
        '≠' => ("!=", &[Token::Comparison("!=")]),
        '＋' => ("+", &[Token::Plus]),
        'ˆ' | '＾' => ("^", &[Token::Caret]),
        '（' => ("(", &[Token::OpenParen]),
        '）' => (")", &[Token::CloseParen]),
        '［' => ("[", &[Token::OpenSquare]),
        '］' => ("]", &[Token::CloseSquare]),
        '，' | '、' => (",", &[Token::Comma]),
        '＝' => ("=", &[Token::Equals]),
        '²' => ("^2", &[Token::Caret, Token::Number(2.0)]),
        '³' => ("^3", &[Token::Caret, Token::Number(3.0)]),
        '½' => ("0.5", &[Token::Number(0.5)]),
        'π' => ("pi", &[Token::Name("pi")]),
        'τ' => ("tau", &[Token::Name("tau")]),
        _ => return None,
    })
}

fn is_invisible(character: char) -> bool {
    character.is_control()
        || character.is_whitespace()
        || matches!(character, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
}

/// Replaces lookalikes and drops invisible characters. It runs before layout, which has to count brackets.
pub(crate) fn mend_lookalikes<'s>(
    text: &str,
    lexemes: impl Iterator<Item = Lexeme<'s>>,
    out: &mut Diagnostics,
) -> Vec<Lexeme<'s>> {
    let mut mended: Vec<Lexeme<'s>> = Vec::new();
    // One paste brings all the terminal codes, and one input method all of a line's full-width characters.
    let mut has_terminal_codes = false;
    let mut wide: Option<Span> = None;
    for lexeme @ Lexeme { token, span } in lexemes {
        let character = match token {
            Token::Other(character) => character,
            Token::WideNumber => {
                wide = Some(wide.unwrap_or(span).to(span));
                mended.push(Lexeme {
                    token: narrowed(&text[span]).parse().map_or(Token::Reported, Token::Number),
                    span,
                });
                continue;
            }
            Token::TerminalCode => {
                if !std::mem::replace(&mut has_terminal_codes, true) {
                    report_terminal_code(span, out);
                }
                continue;
            }
            _ => {
                report_wide(text, wide.take_if(|_| token == Token::Newline), out);
                mended.push(lexeme);
                continue;
            }
        };
        match meant(character) {
            None if is_invisible(character) => {
                let message = format!("an invisible character, U+{:04X}", u32::from(character));
                out.report(Code::BadCharacter, span, message, "delete it, or type the line again");
            }
            Some((_, tokens)) if FULL_WIDTH.contains(&character) => {
                wide = Some(wide.unwrap_or(span).to(span));
                mended.extend(tokens.iter().map(|&token| Lexeme { token, span }));
            }
            // The whole of `m/s²` is reported as a unit.
            Some(_) if character == '²' && ends_in_speed(&mended) => {}
            Some((plain, tokens)) => {
                let multiplies =
                    tokens[0].starts_value() && mended.last().is_some_and(|last| last.token.ends_value());
                let message =
                    format!("`{character}` (U+{:04X}) is not part of the language", u32::from(character));
                out.report(
                    Code::BadCharacter,
                    span,
                    message,
                    format!("write `{}{plain}`", if multiplies { " * " } else { "" }),
                );
                let star = multiplies.then_some(&Token::Star);
                mended.extend(star.into_iter().chain(tokens).map(|&token| Lexeme { token, span }));
            }
            None => mended.push(lexeme),
        }
    }
    report_wide(text, wide, out);
    mended
}

pub(crate) fn report_terminal_code(span: Span, out: &mut Diagnostics) {
    let help = "delete it and any others, or copy the text from its file and not from a terminal";
    out.report(Code::BadCharacter, span, "this is a terminal's colour code", help);
}

fn ends_in_speed(lexemes: &[Lexeme<'_>]) -> bool {
    let [.., number, unit, slash, time] = lexemes else { return false };
    matches!(
        [number, unit, slash, time].map(|lexeme| lexeme.token),
        [Token::Number(_), Token::Name(_), Token::Slash, Token::Name("s")]
    )
}

fn report_wide(text: &str, span: Option<Span>, out: &mut Diagnostics) {
    let Some(span) = span else { return };
    let message = format!("`{}` has full-width characters in it", excerpt(&text[span]));
    out.report(Code::BadCharacter, span, message, format!("write `{}`", excerpt(&narrowed(&text[span]))));
}

fn narrowed(text: &str) -> String {
    let narrow = |character| {
        if FULL_WIDTH.contains(&character) {
            char::from(b'!' + (u32::from(character) - u32::from(*FULL_WIDTH.start())) as u8)
        } else {
            character
        }
    };
    text.chars().map(narrow).collect()
}

/// Reports the first malformed colour, or character that no other slip accounts for. What follows may be anything.
pub(super) fn are_known(value: &[Lexeme<'_>], out: &mut Diagnostics) -> bool {
    for &Lexeme { token, span } in value {
        match token {
            Token::Hex(digits) => {
                let help = if matches!(digits.len(), 3 | 4)
                    && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
                {
                    format!("write `#{}`", digits.chars().flat_map(|digit| [digit; 2]).collect::<String>())
                } else {
                    "write `#rrggbb` or `#rrggbbaa`; if this is a comment, the value before it is missing"
                        .into()
                };
                out.report(Code::BadColor, span, format!("`#{}` is not a colour", excerpt(digits)), help);
            }
            Token::Other(char::REPLACEMENT_CHARACTER) => {
                out.report(
                    Code::BadEncoding,
                    span,
                    "this is not valid UTF-8",
                    "type it again, and save the file as UTF-8",
                );
            }
            Token::Other(character) if !matches!(character, '{' | '}') => {
                let help = match character {
                    '?' | ':' => IF_FORM,
                    '!' => "write `not`",
                    '&' => "write `and`",
                    '|' => "write `or`, or `abs(…)` for a size",
                    '.' => "take a vector apart with `.x`, `.y`, `.z` or `.w`, one at a time",
                    '"' => "delete it, or add the `\"` that it should close",
                    '@' => "in an effect, `@Name` means a block, with no space after the `@`",
                    '√' => "write `sqrt(…)`",
                    _ => "delete it; the operators are `+`, `-`, `*`, `/`, `%` and `^`",
                };
                out.report(Code::BadCharacter, span, format!("`{character}` has no meaning here"), help);
            }
            _ => continue,
        }

        return false;
    }
    true
}
