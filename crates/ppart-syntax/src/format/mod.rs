//! One layout for profiles and effects.
//!
//! It works on tokens, so numbers, text and comments keep their spelling and their order. Only spaces, line ends,
//! and the commas that end a bracket or part a table's entries ever change. `constraints` asks the tree whether that is
//! safe, `read` gathers the tokens into `rows` with the help of `spacing`, and `print` fits those to the page.
//!
//! A layout never hides a warning. So `(0 -9.8, 0)` keeps its spacing, and `allows` watches over silencing comments.

mod allows;
mod bytes;
mod constraints;
mod perro;
mod print;
mod read;
mod rows;
mod spacing;
mod tokens;

use allows::Version;
pub use bytes::format_bytes;
use constraints::Constraints;
use tokens::Atom;

use crate::{Code, Diagnostics, Dialect, MAX_FILE_BYTES, Source, Span};

/// Lays out an effect, or with no dialect a profile. A Perro scene comes back as it is.
///
/// Every line ends as the first one did. Like [`Source::text`], the result has no byte-order mark, and has U+FFFD
/// for bytes that could not be decoded: to rewrite a file, use [`format_bytes`].
///
/// It fails if the syntax has errors, or if the result would be too large to read back. It does not know which keys
/// and names exist.
///
/// ```
/// let source = ppart_syntax::Source::decode(b"x=sin( t )*- 2#sway");
/// assert_eq!(ppart_syntax::format(&source, None).unwrap(), "x = sin(t) * -2 #sway\n");
/// ```
pub fn format(source: &Source<'_>, dialect: Option<Dialect>) -> Result<String, Diagnostics> {
    let text = source.text();
    if dialect == Some(Dialect::PerroScene) && !source.too_large {
        return Ok(text.into());
    }
    let constraints = Constraints::of(source, dialect)?;
    let atoms = tokens::atoms(text, dialect);
    let formatted = print::file(&read::file(&atoms, &constraints), line_ending(text));
    let formatted = without_new_carriage_returns(text, formatted);
    if formatted == text {
        return Ok(formatted);
    }
    let (new_atoms, new_constraints) = verify(&atoms, &formatted, dialect)?;
    if constraints.allows().is_empty() {
        return Ok(formatted);
    }
    let (before, after) =
        (Version::new(text, &atoms, &constraints), Version::new(&formatted, &new_atoms, &new_constraints));
    let Some(restored) = allows::restore(&before, &after, line_ending(&formatted)) else {
        return Ok(formatted);
    };
    verify(&atoms, &restored, dialect)?;
    Ok(restored)
}

fn line_ending(text: &str) -> &'static str {
    match text.find(['\r', '\n']).map(|at| &text.as_bytes()[at..]) {
        Some([b'\r', b'\n', ..]) => "\r\n",
        Some([b'\r', ..]) => "\r",
        _ => "\n",
    }
}

/// Perro lets a lone CR end a file, but no other line. So it must not spread when a file's only line is broken.
fn without_new_carriage_returns(text: &str, formatted: String) -> String {
    let is_one_line = |text: &str| text.strip_suffix('\r').is_some_and(|line| !line.contains(['\r', '\n']));
    if is_one_line(text) && !is_one_line(&formatted) { formatted.replace('\r', "\n") } else { formatted }
}

/// Reads the result back. Tokens depend on what is around them, and a refusal is better than a damaged file.
fn verify<'f>(
    atoms: &[Atom<'_>],
    formatted: &'f str,
    dialect: Option<Dialect>,
) -> Result<(Vec<Atom<'f>>, Constraints), Diagnostics> {
    let source = Source::decode(formatted.as_bytes());
    if source.too_large {
        return Err(too_large());
    }
    let misread = |span| {
        let help = "write it another way, so that its meaning does not hang on its spacing";
        refusal(Code::TooComplex, span, "this would be read differently once it was laid out", help)
    };
    let new_atoms = tokens::atoms(formatted, dialect);
    if let Some(span) = tokens::first_difference(atoms, &new_atoms) {
        return Err(misread(span));
    }
    let constraints = Constraints::of(&source, dialect).map_err(|_| misread(Span::default()))?;
    Ok((new_atoms, constraints))
}

fn too_large() -> Diagnostics {
    let message = format!("once laid out, the file would be larger than {} MiB", MAX_FILE_BYTES >> 20);
    refusal(Code::FileTooLarge, Span::default(), &message, "split it into several")
}

fn refusal(code: Code, span: Span, message: &str, help: &str) -> Diagnostics {
    let mut out = Diagnostics::default();
    out.report(code, span, message, help);
    out
}
