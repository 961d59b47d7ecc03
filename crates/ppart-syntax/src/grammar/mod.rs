//! Parses values, from the innermost brackets out.
//!
//! The rules take up to 36 KiB of stack for each bracket that they enter. Giving them one bracket at a time keeps
//! the deepest value that is allowed well inside a thread's stack.

mod rules;

use std::cell::RefCell;

use rules::{Parsed, Rule};

use crate::{
    Diagnostics, Entry, Expr, ExprKind, Name,
    lexer::{Lexeme, Token},
    slips::{self, Mended, span_of},
};

/// The entries of each table that has been parsed, until the value that it stands in takes them.
pub(crate) type Tables<'s> = RefCell<Vec<Vec<Entry<'s>>>>;

/// Likewise, each call, index, group and tuple.
type Atoms<'s> = RefCell<Vec<Option<Expr<'s>>>>;

/// Parses each line's value.
pub(crate) fn entries<'s>(
    text: &str,
    lines: &[Mended<'s>],
    tables: &Tables<'s>,
    out: &mut Diagnostics,
) -> Vec<Entry<'s>> {
    let pieces: Vec<Vec<Piece<'s>>> =
        lines.iter().map(|line| if line.hopeless { Vec::new() } else { pieces(&line.value) }).collect();
    let atoms = Atoms::default();
    let grammar = rules::value(tables, &atoms);
    let entries = lines.iter().zip(&pieces).map(|(line, pieces)| {
        let (&Mended { role, key, as_written, .. }, parameters) = (line, line.parameters.clone());
        match parse(&grammar, pieces, &atoms, line.value.len()) {
            Ok((value, range)) => return Entry { role, key, parameters, value, range, as_written },
            Err(_) if line.hopeless => {}
            Err(index) => slips::explain_failure(text, &line.value, index, out),
        }
        let value = Expr { kind: ExprKind::Broken(checkable_names(&line.value)), span: span_of(&line.value) };
        Entry { role, key, parameters, value, range: None, as_written: false }
    });
    entries.collect()
}

/// A bracketed atom or a whole value, with one [`Token::Atom`] for each bracketed atom in it.
#[derive(Default)]
struct Piece<'s> {
    lexemes: Vec<Lexeme<'s>>,
    /// Where each of those starts in the value.
    origins: Vec<usize>,
}

impl<'s> Piece<'s> {
    fn push(&mut self, lexeme: Lexeme<'s>, origin: usize) {
        self.lexemes.push(lexeme);
        self.origins.push(origin);
    }
}

/// Cuts up a value. Each piece comes after those that it holds, so the whole is the last.
fn pieces<'s>(value: &[Lexeme<'s>]) -> Vec<Piece<'s>> {
    let (mut pieces, mut whole) = (Vec::new(), Piece::default());
    // For each open bracket, where its atom starts. A list is not an atom, and is cheap to enter.
    let mut starts: Vec<Option<usize>> = Vec::new();
    for (index, &lexeme) in value.iter().enumerate() {
        if lexeme.token.opens() {
            let is_named = matches!(whole.lexemes.last(), Some(Lexeme { token: Token::Name(_), .. }));
            let is_atom = is_named || lexeme.token == Token::OpenParen;
            starts.push(is_atom.then_some(whole.lexemes.len() - usize::from(is_named)));
        }
        whole.push(lexeme, index);
        if let Some(Some(start)) = starts.pop_if(|_| lexeme.token.closes()) {
            let atom =
                Piece { lexemes: whole.lexemes.split_off(start), origins: whole.origins.split_off(start) };
            whole.push(
                Lexeme { token: Token::Atom(pieces.len()), span: span_of(&atom.lexemes) },
                atom.origins[0],
            );
            pieces.push(atom);
        }
    }
    pieces.push(whole);
    pieces
}

/// The error is the index of the first lexeme that does not fit, or `end` if the value stops short.
fn parse<'t, 's: 't>(
    grammar: &impl Rule<'t, 's, Parsed<'s>>,
    pieces: &'t [Piece<'s>],
    atoms: &Atoms<'s>,
    end: usize,
) -> Result<Parsed<'s>, usize> {
    let parse_piece = |piece: &'t Piece<'s>| {
        let result = grammar.parse(&piece.lexemes).into_result();
        result.map_err(|errors| piece.origins.get(errors[0].span().start).copied().unwrap_or(end))
    };
    let (whole, inner) = pieces.split_last().ok_or(end)?;
    atoms.borrow_mut().clear();
    let mut failures = Vec::new();
    for piece in inner {
        let atom = parse_piece(piece).map_err(|index| failures.push(index)).ok();
        atoms.borrow_mut().push(atom.map(|(atom, _)| atom));
    }
    let result = parse_piece(whole);
    failures.extend(result.as_ref().err());
    failures.into_iter().min().map_or(result, Err)
}

/// The names in a value that did not parse, up to the first name or bracket that follows no operator: from there on
/// it may be prose.
fn checkable_names<'s>(value: &[Lexeme<'s>]) -> Vec<Name<'s>> {
    let mut names = Vec::new();
    let mut last = Token::Equals;
    for &Lexeme { token, span } in value {
        match token {
            Token::Name(text) if last.wants_value() => names.push(Name { text, span }),
            Token::Name(_) => break,
            Token::OpenParen if last.ends_value() && !matches!(last, Token::Name(_)) => break,
            _ => {}
        }
        last = token;
    }
    names
}
