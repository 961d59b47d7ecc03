//! Characters that the language does not have.

use std::ops::RangeInclusive;

use super::{IF_FORM, spaced, span_of};
use crate::{
    Code, Diagnostics, Edit, Help, Safety, Span, excerpt,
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
    let (mut terminal_codes, mut wide) = (Vec::new(), Vec::new());
    for lexeme @ Lexeme { token, span } in lexemes {
        let character = match token {
            Token::Other(character) => character,
            Token::WideNumber => {
                wide.push(lexeme);
                mended.push(Lexeme {
                    token: narrowed(&text[span]).parse().map_or(Token::Reported, Token::Number),
                    span,
                });
                continue;
            }
            Token::TerminalCode => {
                terminal_codes.push(span);
                continue;
            }
            _ => {
                if token == Token::Newline {
                    report_wide(text, &std::mem::take(&mut wide), out);
                }
                mended.push(lexeme);
                continue;
            }
        };
        match meant(character) {
            None if is_invisible(character) => {
                let message = format!("an invisible character, U+{:04X}", u32::from(character));
                // Only one that takes up no room leaves the line looking as it did.
                let safety = Safety::safe_if(!character.is_control() && !character.is_whitespace());
                let help = Help::from("delete it, or type the line again")
                    .replacing(safety, if character.is_whitespace() { " " } else { "" });
                out.report(Code::BadCharacter, span, message, help);
            }
            Some((_, tokens)) if FULL_WIDTH.contains(&character) => {
                wide.push(lexeme);
                mended.extend(tokens.iter().map(|&token| Lexeme { token, span }));
            }
            // The whole of `m/s²` is reported as a unit.
            Some(_) if character == '²' && ends_in_speed(&mended) => {}
            Some((plain, tokens)) => {
                let multiplies =
                    tokens[0].starts_value() && mended.last().is_some_and(|last| last.token.ends_value());
                let message =
                    format!("`{character}` (U+{:04X}) is not part of the language", u32::from(character));
                let (plain, after) =
                    (format!("{}{plain}", if multiplies { " * " } else { "" }), &text[span.end..]);
                let runs_on =
                    tokens[tokens.len() - 1].ends_value() && after.starts_with(char::is_alphanumeric);
                let help = Help::from(format!("write `{plain}`")).replacing(
                    Safety::safe_if(!runs_on && has_one_reading(character, &mended, after)),
                    if runs_on { plain + " * " } else { plain },
                );
                out.report(Code::BadCharacter, span, message, help);
                let star = multiplies.then_some(&Token::Star);
                mended.extend(star.into_iter().chain(tokens).map(|&token| Lexeme { token, span }));
            }
            None => mended.push(lexeme),
        }
    }
    report_wide(text, &wide, out);
    report_terminal_codes(text, &terminal_codes, out);
    mended
}

/// Whether a lookalike can only be what [`meant`] takes it for, between these lexemes and this text.
fn has_one_reading(character: char, before: &[Lexeme<'_>], after: &str) -> bool {
    let back =
        |count: usize| before.len().checked_sub(count).map_or(Token::Newline, |index| before[index].token);
    match character {
        // `1–3` may be a range, `1·5` a decimal and `1½` a sum. A dash or a dot may also start a note.
        '–' | '—' | '‐' | '‑' | '½' => back(1).wants_value(),
        '·' | '•' => false,
        // `-t²` is not `-t^2`.
        '²' | '³' => {
            matches!(back(1), Token::Name(_) | Token::Number(_))
                && back(2).wants_value()
                && back(2) != Token::Caret
                && (back(2) != Token::Minus || back(3).ends_value())
                && !after.starts_with(['(', '.'])
        }
        _ => true,
    }
}

pub(crate) fn report_terminal_codes(text: &str, spans: &[Span], out: &mut Diagnostics) {
    let Some(&first) = spans.first() else { return };
    // As an editor shows one, `^[[0m`, it could be a slip in an expression.
    let safety = Safety::safe_if(spans.iter().all(|&span| text[span].starts_with('\x1b')));
    let help = Help::from("delete it and any others, or copy the text from its file and not from a terminal")
        .editing(safety, "Delete every colour code", spans.iter().map(|&span| Edit::replace(span, "")));
    out.report(Code::BadCharacter, first, "this is a terminal's colour code", help);
}

fn ends_in_speed(lexemes: &[Lexeme<'_>]) -> bool {
    let [.., number, unit, slash, time] = lexemes else { return false };
    matches!(
        [number, unit, slash, time].map(|lexeme| lexeme.token),
        [Token::Number(_), Token::Name(_), Token::Slash, Token::Name("s")]
    )
}

fn report_wide(text: &str, wide: &[Lexeme<'_>], out: &mut Diagnostics) {
    if wide.is_empty() {
        return;
    }
    let span = span_of(wide);
    // One by one, because a path in quotes between them may have such characters by right.
    let edits = wide.iter().map(|lexeme| Edit::replace(lexeme.span, narrowed(&text[lexeme.span])));
    let help = Help::from(format!("write `{}`", excerpt(&narrowed(&text[span])))).editing(
        Safety::Safe,
        "Write them in ASCII",
        edits,
    );
    let message = format!("`{}` has full-width characters in it", excerpt(&text[span]));
    out.report(Code::BadCharacter, span, message, help);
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
pub(super) fn are_known(text: &str, value: &[Lexeme<'_>], out: &mut Diagnostics) -> bool {
    for &Lexeme { token, span } in value {
        match token {
            Token::Hex(digits) => {
                let help = if matches!(digits.len(), 3 | 4)
                    && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
                {
                    // `#100` and `#add` may be comments.
                    let is_mixed = digits.contains(char::is_numeric) && digits.contains(char::is_alphabetic);
                    let is_grey = digits.bytes().all(|digit| digit == digits.as_bytes()[0]);
                    let doubled: String = digits.chars().flat_map(|digit| [digit; 2]).collect();
                    Help::write(Safety::safe_if(is_mixed || is_grey), &format!("#{doubled}"))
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
                    '.' => "take a vector apart with `.x`, `.y`, `.z`, `.w`, or several at once as in `.xz`",
                    '"' => "delete it, or add the `\"` that it should close",
                    '@' => "in an effect, `@Name` means a block, with no space after the `@`",
                    '√' => "write `sqrt(…)`",
                    _ => "delete it; the operators are `+`, `-`, `*`, `/`, `%` and `^`",
                };
                let word = [('!', "not"), ('&', "and")].into_iter().find(|&(sign, _)| sign == character);
                let edit = word.map(|(_, word)| Edit::replace(span, spaced(text, span, word)));
                let help = Help::from(help).editing(Safety::Guess, "Write it as a word", edit);
                out.report(Code::BadCharacter, span, format!("`{character}` has no meaning here"), help);
            }
            _ => continue,
        }

        return false;
    }
    true
}
