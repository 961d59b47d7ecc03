//! Tokens that hold free text. Each function is given the rest of the file, and returns a token and its length.
//!
//! A search that fails stops at the next place where one could start, which keeps lexing linear.

use super::{Quoted, Quotes, Token};

const DOUBLE_QUOTES: [char; 4] = ['"', '“', '”', '„'];
const SINGLE_QUOTES: [char; 4] = ['\'', '`', '‘', '’'];
const LINE_ENDS: [char; 2] = ['\r', '\n'];

/// A word that ends in one of these is a file's name, not a field or a module's member.
const EXTENSIONS: &[&str] = &[
    "glb", "gltf", "ppart", "peffect", "scn", "png", "jpg", "jpeg", "gif", "webp", "bmp", "tga", "svg",
    "dds", "ktx2",
];

pub(super) fn is_quote(character: char) -> bool {
    DOUBLE_QUOTES.contains(&character) || SINGLE_QUOTES.contains(&character)
}

/// Text in any kind of quotes. Where a value is wanted, the closing one may be missing.
pub(super) fn quoted(rest: &str, is_wanted: bool) -> Option<(Token<'_>, usize)> {
    let opening = rest.chars().next()?;
    let body = &rest[opening.len_utf8()..];
    let until = |quotes: &[char]| {
        let (end, found) =
            body.char_indices().find(|(_, found)| quotes.contains(found) || LINE_ENDS.contains(found))?;
        is_quote(found).then(|| (&body[..end], found, &body[end + found.len_utf8()..]))
    };
    let closed = match opening {
        '"' => until(&['"']).or_else(|| until(&DOUBLE_QUOTES)),
        _ if DOUBLE_QUOTES.contains(&opening) => until(&DOUBLE_QUOTES),
        _ => until(&SINGLE_QUOTES),
    };
    match closed.filter(|(inner, _, after)| !opens_next_text(inner, after)) {
        Some((inner, closing, after)) => {
            let quotes = if [opening, closing] == ['"'; 2] { Quotes::Plain } else { Quotes::Foreign };
            Some((Token::Text(Quoted { inner, quotes }), rest.len() - after.len()))
        }
        None if is_wanted => {
            let inner = body.split([',', ')', ']', '}', '\r', '\n']).next()?.trim_end();
            Some((Token::Text(Quoted { inner, quotes: Quotes::Unclosed }), opening.len_utf8() + inner.len()))
        }
        None => None,
    }
}

/// Whether the quote between these opens a second text, as in `["a.png, "b.png"]`.
fn opens_next_text(before: &str, after: &str) -> bool {
    before.trim_end().ends_with(['=', ',']) && after.starts_with(char::is_alphanumeric)
}

/// Perro's text, which may hold `\"` and line ends.
pub(super) fn with_escapes(rest: &str) -> Option<(Token<'_>, usize)> {
    let mut escaped = false;
    let end = 1 + rest[1..].bytes().position(|byte| {
        let closes = byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        closes
    })?;
    let (inner, after) = (&rest[1..end], rest[end + 1..].trim_start_matches([' ', '\t']));
    // A quote that is never closed must not swallow the lines up to the next text.
    let ends_value = after.is_empty() || after.starts_with(['\r', '\n', ',', ')', ']', '}', '[', '#', '/']);
    let is_whole = !inner.contains(LINE_ENDS) || ends_value && !inner.trim_end_matches(' ').ends_with('=');
    is_whole.then_some((Token::Text(Quoted { inner, quotes: Quotes::Plain }), end + 1))
}

/// `res://a.ppart` or `art/fire.png`, without the quotes that it needs.
pub(super) fn bare_path(rest: &str) -> Option<(Token<'_>, usize)> {
    let after_word = rest.trim_start_matches(|character: char| character.is_ascii_alphabetic());
    let after_root = ["://", ":\\"].iter().find_map(|mark| after_word.strip_prefix(mark));
    let body = after_root.unwrap_or(rest);
    let in_path = |character: char| character.is_alphanumeric() || "_-./\\~ ".contains(character);
    let run = body.split(|character| !in_path(character)).next()?.split("//").next()?.trim_end();
    let has_extension = |path: &str| {
        let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
        EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(extension))
    };
    let first_word = run.split(' ').next()?;
    let path = [first_word, run].into_iter().find(|path| has_extension(path));
    let length = rest.len() - body.len() + path.or(after_root.map(|_| first_word))?.len();
    Some((Token::Text(Quoted { inner: &rest[..length], quotes: Quotes::Missing }), length))
}

/// `@Name`. A block's name may be several words, so it goes on to the next keyword, key or punctuation.
pub(super) fn reference(rest: &str) -> Option<(Token<'_>, usize)> {
    let after_word = |text| str::trim_start_matches(text, |letter| is_word(letter) || letter == '-');
    let mut after = after_word(&rest[1..]);
    if after.len() + 1 == rest.len() {
        return None;
    }
    while let Some(next) = after.strip_prefix(' ').filter(|next| next.starts_with(is_word)) {
        let beyond = after_word(next);
        let is_keyword = matches!(&next[..next.len() - beyond.len()], "then" | "else" | "in");
        if is_keyword || beyond.trim_start_matches(' ').starts_with(['=', ':']) {
            break;
        }
        after = beyond;
    }
    let length = rest.len() - after.len();
    Some((Token::Reference(&rest[1..length]), length))
}

/// `$name`, which is a name with the `$` in it.
pub(super) fn variable(rest: &str) -> Option<(Token<'_>, usize)> {
    let length = rest.len() - rest[1..].trim_start_matches(is_word).len();
    (length > 1).then(|| (Token::Name(&rest[..length]), length))
}

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}
