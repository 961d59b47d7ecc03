//! Decides which tag closes which. It sees the whole file, so it can tell a misspelt tag from a missing one.

use std::collections::{BTreeSet, HashMap};

use super::{
    outline::{Part, Piece},
    tag::TagKind,
};

/// For each piece that opens a block, the index of the piece that closes it or that was meant to.
pub(super) fn closers(pieces: &[Piece<'_>]) -> Vec<Option<usize>> {
    let mut pairing = Pairing { closers: vec![None; pieces.len()], ..Pairing::default() };
    for (index, piece) in pieces.iter().enumerate() {
        let Part::Tag(tag) = piece.part else { continue };
        let name = tag.name.text;
        match tag.kind {
            TagKind::Open => pairing.push(index, name),
            TagKind::Close if pairing.open_counts.get(name).is_some_and(|&count| count > 0) => {
                pairing.close(index, name);
            }
            TagKind::Empty if pairing.innermost() != Some(name) => {}
            TagKind::Close | TagKind::Empty => drop(pairing.spare.insert(index)),
        }
    }
    while let Some((open, name)) = pairing.pop() {
        pairing.find_stand_in(open, name);
    }
    pairing.closers
}

#[derive(Default)]
struct Pairing<'s> {
    closers: Vec<Option<usize>>,
    open: Vec<(usize, &'s str)>,
    /// How often each name stands in `open`, which can be too long to search for every tag.
    open_counts: HashMap<&'s str, usize>,
    /// Tags that may have been meant to close a block that is still open.
    spare: BTreeSet<usize>,
}

impl<'s> Pairing<'s> {
    fn innermost(&self) -> Option<&'s str> {
        self.open.last().map(|&(_, name)| name)
    }

    fn push(&mut self, index: usize, name: &'s str) {
        self.open.push((index, name));
        *self.open_counts.entry(name).or_default() += 1;
    }

    fn pop(&mut self) -> Option<(usize, &'s str)> {
        let (index, name) = self.open.pop()?;
        self.open_counts.entry(name).and_modify(|count| *count -= 1);
        Some((index, name))
    }

    fn close(&mut self, index: usize, closed: &str) {
        while let Some((open, name)) = self.pop() {
            if name == closed {
                self.closers[open] = Some(index);
                while self.spare.last().is_some_and(|&spare| spare > open) {
                    self.spare.pop_last();
                }
                return;
            }
            self.find_stand_in(open, name);
        }
    }

    /// For a tag that nothing of its name closes.
    fn find_stand_in(&mut self, open: usize, name: &str) {
        if self.innermost() == Some(name) {
            // It is itself a closing tag, without the `/`.
            if let Some((outer, _)) = self.pop() {
                self.closers[outer] = Some(open);
            }
        } else if let Some(&spare) = self.spare.range(open..).next() {
            self.spare.remove(&spare);
            self.closers[open] = Some(spare);
        }
    }
}
