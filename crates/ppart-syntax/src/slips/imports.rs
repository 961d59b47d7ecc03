//! `import "file"`, and the ways that other languages write it.

use super::{head::Head, span_of};
use crate::{
    Code, Diagnostics, Help, Name, Role, Safety, excerpt,
    lexer::{Lexeme, Token},
};

/// Reads the start of a line, if that is an import.
pub(super) fn read<'s>(text: &str, line: &[Lexeme<'s>], out: &mut Diagnostics) -> Option<Head<'s>> {
    let Token::Name(word) = line[0].token else { return None };
    let path = line
        .iter()
        .find_map(|lexeme| if let Token::Text(path) = lexeme.token { Some(path.inner) } else { None });
    let is_foreign = matches!(word, "include" | "use" | "require" | "from")
        && path.is_some_and(|path| path.ends_with(".ppart"));
    if !word.eq_ignore_ascii_case("import") && !is_foreign {
        return None;
    }
    let key = Name { text: "import", span: line[0].span };
    let rest =
        line.split_last().filter(|(last, _)| last.token == Token::Other(';')).map_or(line, |(_, rest)| rest);
    if word == key.text && matches!(rest, [_, Lexeme { token: Token::Text(_), .. }]) {
        return Some(Head::new(Role::Import, key, 1));
    }
    let bare = rest
        .get(1..)
        .filter(|rest| !rest.is_empty())
        .map(|rest| text[span_of(rest)].trim_start_matches(['=', ' ']));
    let help = match path.or(bare).filter(|path| !path.contains('"')) {
        Some(path) => {
            let extension = if path.contains('.') { "" } else { ".ppart" };
            Help::from(format!(
                "write `import \"{}{extension}\"`, which brings in all its `let`s",
                excerpt(path)
            ))
            .replacing(Safety::Guess, format!("import \"{path}{extension}\""))
        }
        None => "write something like `import \"palette.ppart\"`".into(),
    };
    out.report(Code::BadEntry, span_of(line), "an import is `import` and one path in quotes", help);
    Some(Head::new(Role::Import, key, line.len()))
}
