//! Signature help. It reads tokens, because a half-typed line has no syntax tree.

use ppart_compiler::language::{Function, Key, Shape};
use ppart_syntax::{Mark, Span, scan};

use crate::{Document, Workspace, completion, vocabulary::COLLIDERS};

/// Stands for any more arguments, at the end of a signature.
const ELLIPSIS: &str = "…";

/// A function, and which of its arguments is being typed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    /// Such as `mix(from, to, weight)`.
    pub label: String,
    /// What the function does, in Markdown.
    pub explanation: &'static str,
    /// Where each parameter is in `label`.
    pub parameters: Vec<Span>,
    /// An index into `parameters`. `None` if the cursor is past the last argument that the function takes.
    pub active: Option<usize>,
}

/// Gives the signature of the author's function of some name.
type Defined<'a> = &'a dyn Fn(&str) -> Option<String>;

/// A bracket that is open at the cursor.
struct Bracket<'t> {
    /// The name before it, if it starts a call's arguments.
    callee: Option<&'t str>,
    commas: usize,
}

/// The entry that the cursor is in, as far as the cursor.
#[derive(Default)]
struct OpenEntry<'t> {
    key: Option<Key>,
    /// Outermost first.
    brackets: Vec<Bracket<'t>>,
}

/// The signature of the innermost call whose brackets hold `offset`, whether or not they have been closed.
pub fn signature_help(workspace: &Workspace, document: &Document, offset: usize) -> Option<Signature> {
    if document.is_too_large() {
        return None;
    }
    let cursor = document.boundary(offset);
    let defined = |name: &str| completion::signature_of(workspace, document, cursor, name);
    Signature::at(document.text(), !document.is_profile(), cursor, &defined)
}

impl Signature {
    fn at(text: &str, is_effect: bool, cursor: usize, defined: Defined<'_>) -> Option<Self> {
        let marks = scan(text, is_effect);
        let (before, after) = marks.split_at(marks.partition_point(|(_, span)| span.start < cursor));
        let mut entry = OpenEntry::default();
        entry.read(text, before);
        match before.last() {
            Some((Mark::Comment, span)) if cursor <= span.end => return None,
            _ if is_in_key(before, after) => return None,
            _ => {}
        }
        // Perro puts an inline profile's formulas in quotes.
        let takes_formula = is_effect
            && entry
                .key
                .is_some_and(|key| !matches!(key.shape(), Shape::Image | Shape::Mesh | Shape::Source));
        if let Some(formula) = open_quotation(text, before, cursor).filter(|_| takes_formula) {
            let line = format!("{} = {formula}", entry.key?.name());
            return Self::at(&line, false, line.len(), defined);
        }
        entry.innermost_call(defined)
    }

    fn new(label: String, explanation: &'static str, argument: usize) -> Self {
        let mut parameters = parameters_of(&label);
        let repeats = parameters.pop_if(|last| &label.as_str()[*last] == ELLIPSIS).is_some();
        let last = parameters.len().checked_sub(1);
        let active = last.filter(|&last| argument <= last || repeats).map(|last| argument.min(last));
        Self { label, explanation, parameters, active }
    }
}

impl<'t> OpenEntry<'t> {
    fn read(&mut self, text: &'t str, marks: &[(Mark, Span)]) {
        let mut last_word = None;
        for &(mark, span) in marks {
            match mark {
                // This also gets past a bracket that an earlier line left open.
                Mark::Sign('=') => {
                    *self = Self { key: last_word.and_then(Key::written), brackets: Vec::new() }
                }
                Mark::Sign('{' | '}') | Mark::OpeningTag | Mark::ClosingTag => *self = Self::default(),
                Mark::Sign('(') => self.brackets.push(Bracket { callee: last_word, commas: 0 }),
                Mark::Sign('[') => self.brackets.push(Bracket { callee: None, commas: 0 }),
                Mark::Sign(')' | ']') => _ = self.brackets.pop(),
                Mark::Sign(',') => {
                    if let Some(bracket) = self.brackets.last_mut() {
                        bracket.commas += 1;
                    }
                }
                Mark::Comment | Mark::Newline => continue,
                _ => {}
            }
            last_word = (mark == Mark::Word).then(|| &text[span]);
        }
    }

    fn innermost_call(&self, defined: Defined<'_>) -> Option<Signature> {
        let mut calls =
            self.brackets.iter().rev().filter_map(|bracket| Some((bracket.callee?, bracket.commas)));
        let (name, argument) = calls.next()?;
        let is_collider = self.key == Some(Key::Collide) && calls.next().is_none();
        let collider = COLLIDERS.iter().find(|collider| collider.name == name);
        match collider.filter(|_| is_collider) {
            Some(collider) => Some(Signature::new(collider.signature.into(), collider.explanation, argument)),
            None => defined(name).map(|label| Signature::new(label, "", argument)).or_else(|| {
                Function::named(name)
                    .map(|known| Signature::new(known.signature(), known.explanation(), argument))
            }),
        }
    }
}

/// Whether the cursor is at the start of a line that has an `=`. A bracket that is left open above ends there.
fn is_in_key(before: &[(Mark, Span)], after: &[(Mark, Span)]) -> bool {
    let is_no_word = |mark: &Mark| *mark != Mark::Word;
    before.iter().rev().map(|(mark, _)| *mark).find(is_no_word) == Some(Mark::Newline)
        && after.iter().map(|(mark, _)| *mark).find(is_no_word) == Some(Mark::Sign('='))
}

/// The text from an opening quote to the cursor, if the cursor is in quotes.
fn open_quotation<'t>(text: &'t str, before: &[(Mark, Span)], cursor: usize) -> Option<&'t str> {
    let mut line = before.iter().rev().take_while(|(mark, _)| *mark != Mark::Newline);
    let (_, quoted) = line.find(|&&(mark, span)| match mark {
        Mark::Text { is_closed } => cursor < span.end || !is_closed,
        _ => false,
    })?;
    Some(&text[text.ceil_char_boundary(quoted.start + 1)..cursor])
}

/// Splits what is in a signature's brackets. A parameter may have brackets of its own, as `(x, y)` does.
fn parameters_of(signature: &str) -> Vec<Span> {
    let mut parameters = Vec::new();
    let mut start = 0;
    let mut depth = 0;
    for (offset, character) in signature.char_indices() {
        match (character, depth) {
            ('(', 0) => start = offset + "(".len(),
            (',' | ')', 1) => {
                let name = signature[start..offset].trim_start();
                parameters
                    .extend((!name.is_empty()).then_some(Span { start: offset - name.len(), end: offset }));
                start = offset + ",".len();
            }
            _ => {}
        }
        depth += i32::from(character == '(') - i32::from(character == ')');
    }
    parameters
}
