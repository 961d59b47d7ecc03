//! The start of an entry: `key =`.

use super::{Setting, declarations, quotes, span_of};
use crate::{
    Code, Diagnostics, Name, Role, excerpt,
    lexer::{Lexeme, Quoted, Token},
};

/// One of these on a line of its own lacks only its key.
const PRESETS: [&str; 5] = ["ballistic", "spiral", "orbit_y", "noise_drift", "flat_disk"];

pub(super) struct Head<'s> {
    pub role: Role,
    pub key: Name<'s>,
    /// How many lexemes stand before the value.
    pub length: usize,
}

pub(super) fn read<'s>(
    text: &'s str,
    line: &[Lexeme<'s>],
    setting: Setting,
    out: &mut Diagnostics,
) -> Option<Head<'s>> {
    if let [Lexeme { token: Token::Name(word), span }] = *line
        && setting != Setting::Block
        && PRESETS.iter().any(|preset| preset.eq_ignore_ascii_case(word))
    {
        out.report(Code::BadEntry, span, format!("`{word}` has no key"), format!("write `preset = {word}`"));
        return Some(Head { role: Role::Key, key: Name { text: "preset", span }, length: 0 });
    }
    let role = declarations::role(line);
    if role != Role::Key && !declarations::is_well_formed(line) {
        return declarations::mend(text, line, role, out);
    }

    let is_sign = |lexeme: &Lexeme<'_>| {
        matches!(lexeme.token, Token::Equals | Token::Other(':') | Token::Comparison("=="))
    };
    let arrow = line.get(1..3).is_some_and(|pair| matches!(&text[span_of(pair)], "<-" | "->"));
    let sign = if arrow { Some(1) } else { line.iter().position(is_sign) };
    let starts_like_key = matches!(
        line[0].token,
        Token::Name(_) | Token::Keyword(_) | Token::Text(_) | Token::Other('"' | '\'')
    ) || matches!(line[0].token, Token::Other(letter) if letter.is_alphabetic());
    let Some(mut sign) = sign.filter(|_| starts_like_key) else {
        report_no_entry(text, line, setting, out);
        return None;
    };

    if line[sign].token != Token::Equals && is_prose(&line[sign..]) {
        report_note(line, out);
        return None;
    }

    // `:=`, `==`, `=>`, `<-` and `+=` are all one wrong sign.
    let mut length = sign + 1;
    if arrow || line.get(length).is_some_and(|next| is_sign(next) || next.token == Token::Comparison(">")) {
        length += 1;
    }
    if line[sign - 1].token.is_operator() {
        sign -= 1;
    }
    let key = span_of(&line[usize::from(role != Role::Key)..sign]);
    let key = match line[0].token {
        Token::Text(Quoted { inner, .. }) if sign == 1 && setting != Setting::Profile => {
            quotes::mend(text, &line[..1], out);
            Name { text: inner, span: quotes::inside(text, line[0], inner) }
        }
        _ => Name { text: &text[key], span: key },
    };
    if length > sign + 1 || line[sign].token != Token::Equals {
        let span = span_of(&line[sign..length]);
        let (name, found) = (excerpt(&text[line[0].span.to(line[sign - 1].span)]), excerpt(&text[span]));
        out.report(
            Code::BadEntry,
            span,
            format!("expected `=` after `{name}`, found `{found}`"),
            format!("write `{name} = …`"),
        );
    }
    Some(Head { role, key, length })
}

fn is_prose(lexemes: &[Lexeme<'_>]) -> bool {
    lexemes.windows(3).any(|three| three.iter().all(|lexeme| matches!(lexeme.token, Token::Name(_))))
}

fn report_note(line: &[Lexeme<'_>], out: &mut Diagnostics) {
    let message = "this reads as a note, not as `key = value`";
    out.report(Code::BadEntry, span_of(line), message, "start the line with `#`");
}

fn report_no_entry(text: &str, line: &[Lexeme<'_>], setting: Setting, out: &mut Diagnostics) {
    let (first, whole) = (line[0], span_of(line));
    let second = line.get(1).map(|lexeme| lexeme.token);
    match (first.token, second) {
        (Token::Other(';' | '\'' | '!') | Token::Percent, _)
        | (Token::Minus, Some(Token::Minus))
        | (Token::Slash, _) => {
            out.report(
                Code::ForeignSyntax,
                first.span,
                "this does not start a comment",
                "start a comment with `#` or `//`",
            );
        }
        (Token::OpenSquare, _) if setting == Setting::Profile && text[whole].ends_with(']') => {
            let help = "delete this line: a profile is only `key = value` lines, and emitter blocks belong in a scene";
            out.report(Code::BadEntry, whole, "a profile has no sections", help);
        }
        (Token::Text(_), _) if setting == Setting::Profile && text[whole].starts_with('\'') => {
            let quote = (whole.start..whole.start + 1).into();
            out.report(
                Code::ForeignSyntax,
                quote,
                "this does not start a comment",
                "start a comment with `#` or `//`",
            );
        }
        (Token::Equals, _) => {
            out.report(
                Code::BadEntry,
                first.span,
                "expected a key before `=`",
                "write `key = value`, such as `size = 6`",
            );
        }
        (Token::Name(_), Some(Token::Other('\'' | '’'))) => report_note(line, out),
        (Token::Name(_), _) if is_prose(&line[1..]) => report_note(line, out),
        (Token::Name(key), _) => {
            let key = excerpt(key);
            let value = line
                .get(1..)
                .filter(|rest| !rest.is_empty())
                .map_or("…".into(), |rest| excerpt(&text[span_of(rest)]));
            let help = format!("write `{key} = {value}`, or start the line with `#` if it is a comment");
            out.report(Code::BadEntry, first.span, format!("expected `=` after `{key}`"), help);
        }
        _ => {
            let help = "delete it, or start the line with `#` if it is a comment";
            out.report(
                Code::BadEntry,
                whole,
                format!("expected `key = value`, found `{}`", excerpt(&text[whole])),
                help,
            );
        }
    }
}
