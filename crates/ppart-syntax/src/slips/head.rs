//! The start of an entry: `key =`.

use super::{Setting, declarations, imports, quotes, spaced, span_of};
use crate::{
    Code, Diagnostics, Edit, Help, Name, Role, Safety, Span, excerpt,
    lexer::{Lexeme, Quoted, Token},
};

/// One of these on a line of its own lacks only its key.
const PRESETS: [&str; 5] = ["ballistic", "spiral", "orbit_y", "noise_drift", "flat_disk"];

pub(super) struct Head<'s> {
    pub role: Role,
    pub key: Name<'s>,
    pub parameters: Option<Box<[Name<'s>]>>,
    /// How many lexemes stand before the value.
    pub length: usize,
}

impl<'s> Head<'s> {
    pub fn new(role: Role, key: Name<'s>, length: usize) -> Self {
        Self { role, key, parameters: None, length }
    }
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
        out.report(
            Code::BadEntry,
            span,
            format!("`{word}` has no key"),
            Help::write(Safety::Guess, &format!("preset = {word}")),
        );
        return Some(Head::new(Role::Key, Name { text: "preset", span }, 0));
    }
    if let Some(head) = imports::read(text, line, out).or_else(|| declarations::function(text, line, out)) {
        return Some(head);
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
        report_note(text, line, setting, out);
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
        // `Author: Ann` is a note, `size: f32 = 4` has a type, and no `=` does what `+=` does.
        let is_key =
            text[line[0].span].starts_with(char::is_lowercase) && sign == 1 + usize::from(role != Role::Key);
        let safety = Safety::safe_if(is_key && matches!(&text[span], ":" | ":=" | "=="));
        let can_be_equals = (arrow || !line[sign].token.is_operator()) && !line[length..].iter().any(is_sign);
        let edit = can_be_equals.then(|| Edit::replace(span, spaced(text, span, "=")));
        out.report(
            Code::BadEntry,
            span,
            format!("expected `=` after `{name}`, found `{found}`"),
            Help::from(format!("write `{name} = …`")).editing(safety, "Write `=`", edit),
        );
    }
    Some(Head::new(role, key, length))
}

fn is_prose(lexemes: &[Lexeme<'_>]) -> bool {
    lexemes.windows(3).any(|three| three.iter().all(|lexeme| matches!(lexeme.token, Token::Name(_))))
}

fn report_note(text: &str, line: &[Lexeme<'_>], setting: Setting, out: &mut Diagnostics) {
    let message = "this reads as a note, not as `key = value`";
    let start = line[0].span.start;
    let help = to_comment(text, "start the line with `#`", (start..start).into(), setting);
    out.report(Code::BadEntry, span_of(line), message, help);
}

/// Offers a `#` in place of `mark`, where that would not hide the rest of a table.
fn to_comment(text: &str, words: &str, mark: Span, setting: Setting) -> Help {
    let sign = if text[mark.end..].starts_with(' ') { "#" } else { "# " };
    let edit = (!matches!(setting, Setting::Table { .. })).then(|| Edit::replace(mark, sign));
    Help::from(words).editing(Safety::Guess, "Make it a comment", edit)
}

fn report_no_entry(text: &str, line: &[Lexeme<'_>], setting: Setting, out: &mut Diagnostics) {
    let (first, whole) = (line[0], span_of(line));
    let second = line.get(1).map(|lexeme| lexeme.token);
    match (first.token, second) {
        (Token::Other(';' | '\'' | '!') | Token::Percent, _)
        | (Token::Minus, Some(Token::Minus))
        | (Token::Slash, _) => {
            let mark = if first.token == Token::Minus { span_of(&line[..2]) } else { first.span };
            out.report(
                Code::ForeignSyntax,
                first.span,
                "this does not start a comment",
                to_comment(text, "start a comment with `#` or `//`", mark, setting),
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
                to_comment(text, "start a comment with `#` or `//`", quote, setting),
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
        (Token::Name(_), Some(Token::Other('\'' | '’'))) => report_note(text, line, setting, out),
        (Token::Name(_), _) if is_prose(&line[1..]) => report_note(text, line, setting, out),
        (Token::Name(key), _) => {
            let key = excerpt(key);
            let value = line
                .get(1..)
                .filter(|rest| !rest.is_empty())
                .map_or("…".into(), |rest| excerpt(&text[span_of(rest)]));
            let edit = second
                .filter(|&next| next.starts_value() || next == Token::Minus)
                .map(|_| Edit::replace((first.span.end..line[1].span.start).into(), " = "));
            let help =
                Help::from(format!("write `{key} = {value}`, or start the line with `#` if it is a comment"))
                    .editing(Safety::Guess, "Write `=`", edit);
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
