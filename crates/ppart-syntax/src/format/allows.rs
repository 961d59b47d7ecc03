//! Keeps each `# ppart: allow(…)` comment over the same text.
//!
//! Such a comment is about a line, so to join or break lines around it could hide a warning, or uncover one. Where the
//! layout would do that, the entry stays as it was written.

use std::ops::Range;

use super::{
    constraints::Constraints,
    tokens::{Atom, Kind},
};
use crate::{AllowComment, Span, lexer::Token, scene::TagKind};

/// A file before or after its layout. The two have the same atoms, so an index means the same in both.
pub(super) struct Version<'a> {
    text: &'a str,
    /// Without commas and line ends.
    atoms: Vec<Atom<'a>>,
    allows: &'a [AllowComment],
}

impl<'a> Version<'a> {
    pub fn new(text: &'a str, atoms: &[Atom<'a>], constraints: &'a Constraints) -> Self {
        Self {
            text,
            atoms: atoms.iter().copied().filter(Atom::is_fixed).collect(),
            allows: constraints.allows(),
        }
    }

    /// The indices of the atoms that start in `span`.
    fn atoms_in(&self, span: Span) -> Range<usize> {
        let first_from = |offset| self.atoms.partition_point(|atom| atom.span.start < offset);
        first_from(span.start)..first_from(span.end)
    }

    fn starts_line(&self, index: usize) -> bool {
        self.text[self.atoms[index - 1].span.end..self.atoms[index].span.start].contains(['\r', '\n'])
    }

    fn span_of(&self, atoms: &Range<usize>) -> Span {
        self.atoms[atoms.start].span.to(self.atoms[atoms.end - 1].span)
    }
}

/// The text of `after`, with some entries as `before` has them. `None` if no comment needs that.
pub(super) fn restore(before: &Version<'_>, after: &Version<'_>, line_ending: &str) -> Option<String> {
    let mut disturbed = disturbed_atoms(before, after);
    if disturbed.is_empty() {
        return None;
    }
    disturbed.sort_by_key(|atoms| atoms.start);
    let mut disturbed = disturbed.into_iter().peekable();
    let (mut restored, mut copied, mut disturbed_until) = (String::new(), 0, 0);
    for entry in entries(before, after) {
        while let Some(atoms) = disturbed.next_if(|atoms| atoms.start < entry.end) {
            disturbed_until = disturbed_until.max(atoms.end);
        }
        if entry.start < disturbed_until {
            let written = before.text[before.span_of(&entry)].replace("\r\n", "\n");
            let lines: Vec<&str> =
                written.split(['\r', '\n']).map(|line| line.trim_end_matches([' ', '\t'])).collect();
            let laid_out = after.span_of(&entry);
            restored += &after.text[copied..laid_out.start];
            restored += &lines.join(line_ending);
            copied = laid_out.end;
        }
    }
    Some(restored + &after.text[copied..])
}

/// For each comment whose line has gained or lost something: the comment, and all that either version has on that line.
fn disturbed_atoms(before: &Version<'_>, after: &Version<'_>) -> Vec<Range<usize>> {
    let suspects: Vec<usize> =
        (0..before.atoms.len()).filter(|&index| may_draw_warning(&before.atoms[index])).collect();
    let suspects_in = |atoms: &Range<usize>| {
        let [start, end] = [atoms.start, atoms.end].map(|end| suspects.partition_point(|&index| index < end));
        (start < end).then_some(start..end)
    };
    let disturbed = before.allows.iter().zip(after.allows).filter_map(|(old, new)| {
        let (comment, old, new) =
            (before.atoms_in(old.span), before.atoms_in(old.line), after.atoms_in(new.line));
        let whole = comment.start.min(old.start).min(new.start)..comment.end.max(old.end).max(new.end);
        (suspects_in(&old) != suspects_in(&new)).then_some(whole)
    });
    disturbed.collect()
}

/// Whether a warning can start at an atom.
fn may_draw_warning(atom: &Atom<'_>) -> bool {
    match atom.kind {
        Kind::Token(token) => token != Token::Comment && !token.closes(),
        Kind::Tag(kind) => kind != TagKind::Close,
    }
}

/// Cuts the atoms wherever both versions start a line outside every bracket.
fn entries(before: &Version<'_>, after: &Version<'_>) -> Vec<Range<usize>> {
    let (mut entries, mut start, mut depth) = (Vec::new(), 0, 0_usize);
    for (index, atom) in before.atoms.iter().enumerate() {
        if let Kind::Token(token) = atom.kind {
            depth = (depth + usize::from(token.opens())).saturating_sub(token.closes().into());
        }
        let next = index + 1;
        if next == before.atoms.len() || depth == 0 && before.starts_line(next) && after.starts_line(next) {
            entries.push(start..next);
            start = next;
        }
    }
    entries
}
